//! An experiment's journal: JSON Lines, with a header and then a line for each finished run.
//!
//! Each line is appended by one write, so killing the process can damage only the last line.

use std::fs::{File, TryLockError};
use std::io::{self, ErrorKind, Read, Write};
use std::path::{Path, PathBuf};

use serde_json::{Map, Value as Json};

use super::error::{InputError, Parsed};
use super::files;

const VERSION_KEY: &str = "heurpad_journal";
const VERSION: u64 = 1;
const RUN_KEY: &str = "run";
/// A run that ended at a limit says which. Journals of release 0.1.0 do not.
pub(crate) const LIMIT_KEY: &str = "limit";
/// The digest of each file that a run read, by its path. Journals of release 0.1.0 lack it.
pub(crate) const FILES_KEY: &str = "heurpad_files";

pub(crate) type Fields = Map<String, Json>;

pub(crate) struct Record {
    pub(crate) line: usize,
    /// The run's place in the experiment.
    pub(crate) run: usize,
    pub(crate) fields: Fields,
    pub(crate) limit: Option<String>,
    pub(crate) files: Option<Fields>,
}

impl Record {
    pub(crate) fn damaged(&self) -> InputError {
        damaged(self.line)
    }
}

#[derive(Default)]
pub(crate) struct Contents {
    pub(crate) header: Json,
    pub(crate) rows: Vec<Record>,
    /// The length of the file in bytes, without a last line that was cut short.
    whole: usize,
}

fn damaged(line: usize) -> InputError {
    InputError::at(
        line,
        "this line of the journal is damaged\ndelete it, and its run is done again",
    )
}

pub(super) fn is_journal(text: &str) -> bool {
    text.lines().next().is_some_and(|line| line.contains(&format!("\"{VERSION_KEY}\"")))
}

/// `None` for a journal that was cut off before the end of its header.
pub(super) fn parse(bytes: &[u8]) -> Parsed<Option<Contents>> {
    let body = bytes.strip_prefix(b"\xef\xbb\xbf").unwrap_or(bytes);
    let mut contents = Contents { whole: bytes.len(), ..Contents::default() };
    for (text, line) in body.split_inclusive(|&byte| byte == b'\n').zip(1..) {
        let is_cut = !text.ends_with(b"\n");
        match serde_json::from_slice::<Fields>(text) {
            _ if text.trim_ascii().is_empty() => {}
            Ok(header) if contents.header.is_null() => contents.header = checked(header)?,
            Ok(mut fields) => {
                let run = fields.shift_remove(RUN_KEY).and_then(|run| run.as_u64());
                let run = run.ok_or_else(|| damaged(line))? as usize;
                let limit = fields
                    .shift_remove(LIMIT_KEY)
                    .and_then(|limit| Some(limit.as_str()?.to_owned()));
                let files = fields.shift_remove(FILES_KEY).map(serde_json::from_value).transpose();
                let files = files.map_err(|_| damaged(line))?;
                contents.rows.push(Record { line, run, fields, limit, files });
            }
            Err(_) if contents.header.is_null() => {
                let opening = format!("{{\"{VERSION_KEY}\"");
                let is_ours = opening.bytes().zip(text).all(|(ours, &found)| ours == found);
                return if is_cut && is_ours { Ok(None) } else { Err(not_a_journal()) };
            }
            Err(_) if is_cut => contents.whole -= text.len(),
            Err(_) => return Err(damaged(line)),
        }
    }
    Ok((!contents.header.is_null()).then_some(contents))
}

fn checked(header: Fields) -> Parsed<Json> {
    match header.get(VERSION_KEY) {
        Some(version) if version == VERSION => Ok(header.into()),
        Some(version) => Err(InputError::new(format!(
            "this journal has format version {version}, and this heurpad reads version {VERSION}\n\
             use a newer heurpad"
        ))),
        None => Err(not_a_journal()),
    }
}

fn not_a_journal() -> InputError {
    InputError::new("this file is not a journal, and is left as it is\nchoose another name")
}

fn failure(path: &Path, error: &io::Error) -> InputError {
    let cause = match error.kind() {
        ErrorKind::NotFound => "its folder does not exist".to_owned(),
        _ => files::explain(error),
    };
    InputError::new(format!("cannot keep a journal here: {cause}")).in_file(path)
}

fn bytes_of(file: &File, max_bytes: usize) -> io::Result<Vec<u8>> {
    let about = file.metadata()?;
    if !about.is_file() {
        return Err(io::Error::other("this is not an ordinary file"));
    }
    if about.len() > max_bytes as u64 {
        return Err(io::Error::other("the file is too large to load within the memory limit"));
    }
    let mut bytes = Vec::new();
    file.take(about.len()).read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// Reads a journal that another process may be writing. `None` if there is none yet.
pub(crate) fn read(path: &Path, max_bytes: usize) -> Parsed<Option<Contents>> {
    match File::open(path).and_then(|file| bytes_of(&file, max_bytes)) {
        Ok(bytes) => parse(&bytes).map_err(|error| error.in_file(path)),
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        Err(error) => Err(failure(path, &error)),
    }
}

/// A journal that this process alone may write.
pub(crate) struct Journal {
    path: PathBuf,
    file: File,
    /// How many bytes of the file to keep, and whether a newline must be added after them.
    kept: (usize, bool),
}

impl Journal {
    /// Opens and locks a journal, creating the file if necessary. An existing file is not changed.
    pub(crate) fn open(path: &Path, max_bytes: usize) -> Parsed<(Self, Option<Contents>)> {
        let failed = |error: io::Error| failure(path, &error);
        let file =
            File::options().read(true).append(true).create(true).open(path).map_err(failed)?;
        // Some network file systems have no locks, and must do without.
        if let Err(TryLockError::WouldBlock) = file.try_lock() {
            return Err(failed(io::Error::other("another run is writing this one")));
        }
        let bytes = bytes_of(&file, max_bytes).map_err(failed)?;
        let contents = parse(&bytes).map_err(|error| error.in_file(path))?;
        let whole = contents.as_ref().map_or(0, |contents| contents.whole);
        let kept = (whole, whole > 0 && bytes[whole - 1] != b'\n');
        Ok((Self { path: path.to_owned(), file, kept }, contents))
    }

    /// Drops a line that was cut short, and gives a new journal its header.
    pub(crate) fn begin(&mut self, header: &Fields) -> Parsed<()> {
        let (whole, is_open_ended) = self.kept;
        // Some systems cannot truncate a file through a handle that was opened for appending.
        let shortened = File::options().write(true).open(&self.path);
        shortened.and_then(|f| f.set_len(whole as u64)).map_err(|e| failure(&self.path, &e))?;
        match whole {
            0 => self.write_line(VERSION_KEY, VERSION, header),
            _ if is_open_ended => self.write(b"\n"),
            _ => Ok(()),
        }
    }

    pub(crate) fn append(&mut self, run: usize, fields: &Fields) -> Parsed<()> {
        self.write_line(RUN_KEY, run as u64, fields)
    }

    /// Makes what has been appended outlast a loss of power.
    pub(crate) fn sync(&self) -> Parsed<()> {
        self.file.sync_data().map_err(|error| failure(&self.path, &error))
    }

    fn write_line(&mut self, key: &str, number: u64, fields: &Fields) -> Parsed<()> {
        let line: Fields =
            [(key.to_owned(), number.into())].into_iter().chain(fields.clone()).collect();
        self.write(format!("{}\n", Json::from(line)).as_bytes())
    }

    fn write(&mut self, bytes: &[u8]) -> Parsed<()> {
        self.file.write_all(bytes).map_err(|error| failure(&self.path, &error))
    }
}

/// What stands before and after `I-of-N` in the names of a journal's shards.
fn around_shard(path: &Path) -> (String, String) {
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    let extension = path.extension().map(|extension| format!(".{}", extension.display()));
    (format!("{stem}.shard-"), extension.unwrap_or_default())
}

/// The path of one shard's journal: `runs.jsonl` gives, for example, `runs.shard-2-of-8.jsonl`.
pub(crate) fn shard_path(path: &Path, index: usize, count: usize) -> PathBuf {
    let (before, after) = around_shard(path);
    path.with_file_name(format!("{before}{index}-of-{count}{after}"))
}

/// The shards that lie beside a journal, whatever their number.
pub(crate) fn shards_of(path: &Path) -> Vec<PathBuf> {
    let (before, after) = around_shard(path);
    let shard = |name: &str| {
        let (index, count) =
            name.strip_prefix(&before)?.strip_suffix(&after)?.split_once("-of-")?;
        Some(shard_path(path, index.parse().ok()?, count.parse().ok()?))
    };
    let entries = std::fs::read_dir(files::folder_of(path)).into_iter().flatten().flatten();
    let mut shards: Vec<PathBuf> =
        entries.filter_map(|entry| shard(entry.file_name().to_str()?)).collect();
    shards.sort();
    shards
}
