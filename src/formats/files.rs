//! Reading and writing whole files.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Read, Write};
use std::path::Path;

use super::error::{InputError, Parsed};
use super::text;

/// The decoded text of a file of at most `max_bytes`.
pub(crate) fn read(path: &Path, max_bytes: usize) -> Parsed<String> {
    let located = |error: io::Error| InputError::new(explain(&error)).in_file(path);
    let file = File::open(path).map_err(located)?;
    let len = file.metadata().map_err(located)?.len();
    read_from(file, len, max_bytes).map_err(|error| error.in_file(path))
}

/// `len` is a guess: a pipe or a device does not know its own.
pub(crate) fn read_from(source: impl Read, len: u64, max_bytes: usize) -> Parsed<String> {
    let mut bytes = Vec::new();
    if len <= max_bytes as u64 {
        bytes.reserve_exact(len as usize + 1);
        let mut source = source.take(max_bytes as u64 + 1);
        source.read_to_end(&mut bytes).map_err(|error| InputError::new(explain(&error)))?;
    }
    if len > max_bytes as u64 || bytes.len() > max_bytes {
        return Err(InputError::new("the file is too large to load within the memory limit"));
    }
    text::decode(&bytes)
}

/// Replaces a file all at once, or not at all.
pub(crate) fn write(path: &Path, bytes: &[u8]) -> Parsed<()> {
    write_atomically(path, bytes).map_err(|error| {
        let cause = match error.kind() {
            ErrorKind::NotFound => "its folder does not exist".to_owned(),
            _ => explain(&error),
        };
        InputError::new(format!("cannot write the file: {cause}")).in_file(path)
    })
}

fn write_atomically(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let existing = fs::metadata(path).ok();
    if existing.as_ref().is_some_and(|file| !file.is_file()) {
        // A device or a pipe can only be written to; renaming over it would destroy it.
        return fs::write(path, bytes);
    }
    if existing.as_ref().is_some_and(|file| file.permissions().readonly()) {
        return Err(ErrorKind::PermissionDenied.into());
    }
    // Follow a link, so that it stays a link.
    let target = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
    let folder = target.parent().filter(|folder| *folder != "").unwrap_or(Path::new("."));
    let mut draft = tempfile::Builder::new().make_in(folder, |name| File::create_new(name))?;
    draft.as_file_mut().write_all(bytes)?;
    if let Some(file) = existing {
        draft.as_file().set_permissions(file.permissions())?;
    }
    draft.as_file().sync_all()?;
    draft.persist(&target).map(drop).map_err(|failure| failure.error)
}

/// The extension in lower case; empty if there is none.
pub(crate) fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

fn explain(error: &io::Error) -> String {
    match error.kind() {
        ErrorKind::NotFound => "there is no such file".to_owned(),
        ErrorKind::IsADirectory => "this is a folder, not a file".to_owned(),
        ErrorKind::PermissionDenied => "permission is denied".to_owned(),
        _ => error.to_string(),
    }
}
