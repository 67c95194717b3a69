//! Pattern tables on disk. A file is believed only if all of it checks out.
//!
//! ```text
//! heurpad pattern table\n  version 1\n  <pattern>\n  <XXH3 of the entries, 16 hex digits>\n
//! <entries>
//! ```

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use memmap2::Mmap;
use xxhash_rust::xxh3::xxh3_64;

use crate::domains::tiles::{Pattern, PatternTable};

const VERSION: u32 = 1;
const DRAFT_PREFIX: &str = "draft-";

/// The version is in the name too, so that two releases do not overwrite each other's tables.
pub(crate) fn path(folder: &Path, pattern: &Pattern) -> PathBuf {
    folder.join(format!("{pattern}.v{VERSION}.table"))
}

fn header(pattern: &Pattern, checksum: u64) -> String {
    format!("heurpad pattern table\nversion {VERSION}\n{pattern}\n{checksum:016x}\n")
}

struct Mapped {
    file: Mmap,
    header_len: usize,
}

impl AsRef<[u8]> for Mapped {
    fn as_ref(&self) -> &[u8] {
        &self.file[self.header_len..]
    }
}

/// Fails with `InvalidData` if the file is cut short, damaged, or another pattern's.
pub(crate) fn load(folder: &Path, pattern: &Pattern) -> io::Result<PatternTable> {
    let file = File::open(path(folder, pattern))?;
    let header_len = header(pattern, 0).len();
    if file.metadata()?.len() != header_len as u64 + pattern.table_bytes() as u64 {
        return Err(io::ErrorKind::InvalidData.into());
    }
    #[allow(unsafe_code)]
    // SAFETY: a mapped file must not change. heurpad never writes to a table's file: it renames a
    // new one over it, which leaves this one as it is.
    let file = unsafe { Mmap::map(&file)? };
    // Huge pages make reads at random much quicker. Both hints may be refused, which costs only time.
    #[cfg(target_os = "linux")]
    let _ = [memmap2::Advice::HugePage, memmap2::Advice::PopulateRead]
        .map(|advice| file.advise(advice));
    let (found, entries) = file.split_at(header_len);
    if found != header(pattern, xxh3_64(entries)).as_bytes() {
        return Err(io::ErrorKind::InvalidData.into());
    }
    Ok(Arc::new(Mapped { file, header_len }))
}

pub(crate) fn store(folder: &Path, pattern: &Pattern, entries: &[u8]) -> io::Result<()> {
    write_whole(folder, &path(folder, pattern), &|file| {
        file.write_all(header(pattern, xxh3_64(entries)).as_bytes())?;
        file.write_all(entries)
    })
}

/// Writes a file in a folder atomically. It does not wait for the disk, since a table's checksum reveals a file
/// that a crash has damaged.
pub(super) fn write_whole(
    folder: &Path,
    path: &Path,
    write: &dyn Fn(&mut File) -> io::Result<()>,
) -> io::Result<()> {
    fs::create_dir_all(folder)?;
    remove_old_drafts(folder);
    let mut draft = tempfile::Builder::new()
        .prefix(DRAFT_PREFIX)
        .make_in(folder, |name| File::create_new(name))?;
    write(draft.as_file_mut())?;
    draft.persist(path).map(drop).map_err(|failure| failure.error)
}

/// Removes temporary files over an hour old, which a process leaves if it is killed while writing.
fn remove_old_drafts(folder: &Path) {
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        let age = entry
            .metadata()
            .and_then(|file| file.modified())
            .ok()
            .and_then(|time| time.elapsed().ok());
        if entry.file_name().to_string_lossy().starts_with(DRAFT_PREFIX)
            && age > Some(Duration::from_secs(3600))
        {
            let _ = fs::remove_file(entry.path());
        }
    }
}
