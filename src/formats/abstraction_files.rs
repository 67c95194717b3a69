//! The tables of abstractions on disk. A file is believed only if all of it checks out.
//!
//! ```text
//! heurpad abstraction table\n  version 1\n  <digest of the rules>\n  <description, as JSON>\n
//! <entries, as little-endian words of 8 bytes>  <XXH3 of all before it, as one more word>
//! ```

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, ErrorKind, Read, Write};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use xxhash_rust::xxh3::Xxh3Default;

use super::pattern_files::write_whole;

const VERSION: u32 = 1;
const PREFIX: &str = "abstraction-";

/// Each edit of the rules leaves a file behind, so those that were used longest ago are removed beyond this size.
const MAX_BYTES_KEPT: u64 = 4 << 30;

const WORDS_AT_A_TIME: usize = 1 << 13;

/// The rows of numbers that say how the entries are to be read.
type Description = Vec<Vec<i64>>;

pub(crate) fn path(folder: &Path, digest: &str) -> PathBuf {
    folder.join(format!("{PREFIX}{digest}.v{VERSION}.table"))
}

fn header(digest: &str) -> String {
    format!("heurpad abstraction table\nversion {VERSION}\n{digest}\n")
}

/// Fails with `InvalidData` if the file is cut short, damaged, or made from other rules.
pub(crate) fn load(folder: &Path, digest: &str) -> io::Result<(Description, Vec<u64>)> {
    let file = File::open(path(folder, digest))?;
    let (size, mut reader, mut text) = (file.metadata()?.len(), BufReader::new(&file), Vec::new());
    (0..4).try_for_each(|_| reader.read_until(b'\n', &mut text).map(drop))?;
    let json = text.strip_prefix(header(digest).as_bytes()).ok_or(ErrorKind::InvalidData)?;
    let description = serde_json::from_slice(json).or(Err(ErrorKind::InvalidData))?;
    let len = (size.saturating_sub(text.len() as u64) / 8)
        .checked_sub(1)
        .ok_or(ErrorKind::InvalidData)? as usize;

    let (mut words, mut hasher) = (Vec::with_capacity(len), Xxh3Default::new());
    crate::hardware::prefer_huge_pages(&words);
    hasher.update(&text);
    let buffer = &mut vec![[0; 8]; WORDS_AT_A_TIME];
    while words.len() < len {
        let part = &mut buffer[..WORDS_AT_A_TIME.min(len - words.len())];
        reader.read_exact(part.as_flattened_mut())?;
        hasher.update(part.as_flattened());
        words.extend(part.iter().copied().map(u64::from_le_bytes));
    }
    let mut checksum = Vec::new();
    reader.read_to_end(&mut checksum)?;
    (checksum == hasher.digest().to_le_bytes()).then_some(()).ok_or(ErrorKind::InvalidData)?;
    // If this is refused, the file only seems to have been unused for longer.
    let _ = file.set_modified(SystemTime::now());
    Ok((description, words))
}

pub(crate) fn store(
    folder: &Path,
    digest: &str,
    description: &Description,
    words: impl Iterator<Item = u64> + Clone,
) -> io::Result<()> {
    let path = path(folder, digest);
    write_whole(folder, &path, &|file| {
        let (mut words, mut hasher) = (words.clone(), Xxh3Default::new());
        let mut bytes =
            format!("{}{}\n", header(digest), serde_json::json!(description)).into_bytes();
        while !bytes.is_empty() {
            hasher.update(&bytes);
            file.write_all(&bytes)?;
            bytes.clear();
            bytes.extend(words.by_ref().take(WORDS_AT_A_TIME).flat_map(u64::to_le_bytes));
        }
        file.write_all(&hasher.digest().to_le_bytes())
    })?;
    remove_oldest(folder, &path, MAX_BYTES_KEPT);
    Ok(())
}

/// Leaves the file `newest`, and as many of the others as fit in `bytes` beside it.
fn remove_oldest(folder: &Path, newest: &Path, bytes: u64) {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let mut files: Vec<_> = entries
        .filter(|entry| entry.file_name().to_string_lossy().starts_with(PREFIX))
        .filter_map(|entry| {
            let file = entry.metadata().ok()?;
            Some((entry.path() == newest, file.modified().ok()?, file.len(), entry.path()))
        })
        .collect();
    files.sort_unstable();
    let mut total = 0;
    for (is_newest, _, size, path) in files.into_iter().rev() {
        total += size;
        if total > bytes && !is_newest {
            let _ = fs::remove_file(path);
        }
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;

    #[test]
    fn any_change_to_a_file_is_noticed() {
        let (folder, description) = (tempfile::tempdir().unwrap(), vec![vec![-1, 2], vec![]]);
        let (folder, words) = (folder.path(), vec![10, u64::MAX, 0]);
        store(folder, "ab", &description, words.iter().copied()).unwrap();
        assert_eq!(load(folder, "ab").unwrap(), (description, words));
        let whole = fs::read(path(folder, "ab")).unwrap();
        for at in 0..whole.len() {
            let mut changed = whole.clone();
            changed[at] ^= 1;
            for damaged in [&changed[..], &whole[..at], &[&whole[..], &whole[at..]].concat()] {
                fs::write(path(folder, "ab"), damaged).unwrap();
                assert_eq!(load(folder, "ab").unwrap_err().kind(), ErrorKind::InvalidData);
            }
        }
    }

    #[test]
    fn the_files_that_were_used_longest_ago_make_room() {
        let folder = tempfile::tempdir().unwrap();
        let (folder, names) = (folder.path(), ["a", "b", "c", "d"]);
        for (name, hours) in names.into_iter().zip(1..) {
            store(folder, name, &Vec::new(), [0; 100].into_iter()).unwrap();
            let file = File::options().write(true).open(path(folder, name)).unwrap();
            file.set_modified(SystemTime::now() - Duration::from_secs(3600 * hours)).unwrap();
        }
        fs::write(folder.join("tiles.table"), [0; 5000]).unwrap();
        remove_oldest(folder, &path(folder, "d"), 2000);
        assert_eq!(names.map(|name| path(folder, name).exists()), [true, false, false, true]);
        assert!(folder.join("tiles.table").exists());
    }
}
