//! Reading and writing whole files.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Read, Write};
use std::path::{Path, PathBuf};

use super::error::{InputError, Parsed, bail};
use super::text::{self, Encoding};

/// The decoded text of a file of at most `max_bytes`.
pub(crate) fn read(path: &Path, max_bytes: usize) -> Parsed<String> {
    read_as(path, max_bytes, None)
}

/// As `read`, in the encoding that the user has named.
pub(crate) fn read_as(path: &Path, max_bytes: usize, encoding: Option<Encoding>) -> Parsed<String> {
    let located = |error: io::Error| InputError::new(explain(&error)).in_file(path);
    let file = File::open(path).map_err(|error| {
        match similar_name(path).filter(|_| error.kind() == ErrorKind::NotFound) {
            Some(name) => InputError::new(format!("there is no such file\ndid you mean `{name}`?"))
                .in_file(path),
            None => located(error),
        }
    })?;
    let len = file.metadata().map_err(located)?.len();
    let bytes = read_bytes(file, len, max_bytes).map_err(|error| error.in_file(path))?;
    text::decode(&bytes, encoding).map_err(|error| error.in_file(path))
}

/// A file beside this one whose name differs only in case, or by an extension that an editor added.
fn similar_name(path: &Path) -> Option<String> {
    let wanted = path.file_name()?.to_str()?.to_lowercase();
    let names = fs::read_dir(folder_of(path))
        .ok()?
        .flatten()
        .filter_map(|entry| entry.file_name().into_string().ok());
    let is_ending = |rest: &str| rest.is_empty() || rest.starts_with('.');
    names.filter(|name| name.to_lowercase().strip_prefix(&wanted).is_some_and(is_ending)).min()
}

pub(crate) fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| *folder != "").unwrap_or(Path::new("."))
}

/// Reads and decodes at most `max_bytes`. `len` is only the expected size, since a pipe or a device
/// does not report one.
pub(crate) fn read_from(source: impl Read, len: u64, max_bytes: usize) -> Parsed<String> {
    text::decode(&read_bytes(source, len, max_bytes)?, None)
}

fn read_bytes(source: impl Read, len: u64, max_bytes: usize) -> Parsed<Vec<u8>> {
    let mut bytes = Vec::new();
    if len <= max_bytes as u64 {
        bytes.reserve_exact(len as usize + 1);
        let mut source = source.take(max_bytes as u64 + 1);
        source.read_to_end(&mut bytes).map_err(|error| InputError::new(explain(&error)))?;
    }
    if len > max_bytes as u64 || bytes.len() > max_bytes {
        bail!("the file is too large to load within the memory limit");
    }
    Ok(bytes)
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

/// The number of the open stream that a path such as `/dev/stdout` or `/dev/fd/3` stands for.
fn descriptor(path: &Path) -> Option<u32> {
    let follow = |link: &PathBuf| Some(folder_of(link).join(fs::read_link(link).ok()?));
    let descriptors = fs::canonicalize("/dev/fd").ok()?;
    std::iter::successors(Some(path.to_owned()), follow)
        .take(MAX_LINKS)
        .find(|link| fs::canonicalize(folder_of(link)).is_ok_and(|folder| folder == descriptors))
        .and_then(|link| link.file_name()?.to_str()?.parse().ok())
}

/// As many links as Linux follows, so that a circle of them ends.
const MAX_LINKS: usize = 40;

fn write_atomically(path: &Path, bytes: &[u8]) -> io::Result<()> {
    // A stream goes on where it is, even if the shell has sent it to a file.
    match descriptor(path) {
        Some(1) => return io::stdout().write_all(bytes).and_then(|()| io::stdout().flush()),
        Some(2) => return io::stderr().write_all(bytes),
        Some(_) => return File::options().append(true).open(path)?.write_all(bytes),
        None => {}
    }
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
    let folder = folder_of(&target);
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

pub(super) fn explain(error: &io::Error) -> String {
    match error.kind() {
        ErrorKind::NotFound => "there is no such file".to_owned(),
        ErrorKind::IsADirectory => "this is a folder, not a file".to_owned(),
        ErrorKind::PermissionDenied => "permission is denied".to_owned(),
        _ => error.to_string(),
    }
}
