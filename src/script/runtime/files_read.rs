//! The files that a script reads, so that a journal can tell when one has changed.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, BufRead, BufReader};
use std::path::{Path, PathBuf};

use xxhash_rust::xxh3::Xxh3;

/// The digest of what is not an ordinary file that can be read.
const ABSENT: &str = "none";

/// By path: the file's digest when it was first read, or `None` if the script had made it by then.
type Watch = BTreeMap<PathBuf, Option<String>>;

#[derive(Default)]
pub(crate) struct FilesRead {
    /// The innermost is last.
    watches: RefCell<Vec<Watch>>,
}

impl FilesRead {
    /// To be called before a file is read, or asked about.
    pub(crate) fn reading(&self, path: &Path) {
        for watch in self.watches.borrow_mut().iter_mut() {
            watch.entry(path.to_owned()).or_insert_with(|| Some(file_digest(path)));
        }
    }

    pub(crate) fn writing(&self, path: &Path) {
        for watch in self.watches.borrow_mut().iter_mut() {
            watch.entry(path.to_owned()).or_default().take_if(|digest| digest == ABSENT);
        }
    }

    pub(crate) fn begin_watch(&self) {
        self.watches.borrow_mut().push(Watch::new());
    }

    /// Each file that has been read since the innermost watch began, with its digest. A path starts at
    /// the working directory where it can, so that it still serves once the folder has moved.
    pub(crate) fn end_watch(&self) -> Vec<(String, String)> {
        let watch = self.watches.borrow_mut().pop().into_iter().flatten();
        let entry = |(path, digest): (PathBuf, Option<String>)| {
            let here = std::env::current_dir().unwrap_or_default();
            Some((path.strip_prefix(here).unwrap_or(&path).display().to_string(), digest?))
        };
        watch.filter_map(entry).collect()
    }
}

/// Journals keep these, so they may never change.
pub(crate) fn file_digest(path: &Path) -> String {
    let digest = || {
        let (mut file, mut hasher) = (BufReader::new(File::open(path)?), Xxh3::new());
        while let part @ [_, ..] = file.fill_buf()? {
            let len = part.len();
            hasher.update(part);
            file.consume(len);
        }
        io::Result::Ok(format!("{:016x}", hasher.digest()))
    };
    // Reading a pipe would take its text from the script.
    path.is_file().then(digest).and_then(Result::ok).unwrap_or_else(|| ABSENT.to_owned())
}
