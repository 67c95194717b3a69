//! Pattern tables: from memory if they are there, else from the disk, else built.

use std::cell::RefCell;
use std::io::{self, ErrorKind};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::home;
use crate::domains::tiles::{Pattern, PatternTable, build_bytes, build_table};
use crate::formats::pattern_files;
use crate::search::{Monitor, Searched};

/// A smaller table is built about as fast as it is read.
pub(super) const STORED_FROM_ENTRIES: f64 = 1e6;

#[derive(Default)]
pub(crate) struct PatternTables(RefCell<Vec<(Pattern, PatternTable)>>);

pub(super) fn folder() -> Option<PathBuf> {
    home::cache().map(|home| home.join("tables"))
}

fn folder_for(pattern: &Pattern) -> Option<PathBuf> {
    folder().filter(|_| pattern.entries() >= STORED_FROM_ENTRIES)
}

pub(super) fn unless_damaged<T>(
    loaded: io::Result<T>,
    path: &Path,
    note: &dyn Fn(String),
) -> Option<T> {
    if loaded.as_ref().is_err_and(|error| error.kind() == ErrorKind::InvalidData) {
        note(format!("{} is damaged, and is being built again", path.display()));
    }
    loaded.ok()
}

pub(super) fn note_failure(stored: io::Result<()>, folder: &Path, note: &dyn Fn(String)) {
    if let Err(error) = stored {
        note(format!(
            "tables cannot be kept in {} ({error}), so each run builds them",
            folder.display()
        ));
    }
}

impl PatternTables {
    fn in_memory(&self, pattern: &Pattern) -> Option<PatternTable> {
        self.0
            .borrow()
            .iter()
            .find(|(known, _)| known == pattern)
            .map(|(_, table)| Arc::clone(table))
    }

    pub(crate) fn are_loaded(&self, patterns: &[Pattern]) -> bool {
        patterns.iter().all(|pattern| self.in_memory(pattern).is_some())
    }

    /// How many entries would have to be built.
    pub(crate) fn missing_entries(&self, patterns: &[Pattern]) -> f64 {
        patterns.iter().filter(|pattern| self.must_build(pattern)).map(Pattern::entries).sum()
    }

    fn must_build(&self, pattern: &Pattern) -> bool {
        let is_stored = folder_for(pattern)
            .is_some_and(|folder| pattern_files::path(&folder, pattern).is_file());
        !is_stored && self.in_memory(pattern).is_none()
    }

    /// The most memory that getting these tables takes.
    pub(crate) fn bytes_needed(&self, patterns: &[Pattern]) -> f64 {
        let absent = || patterns.iter().filter(|pattern| self.in_memory(pattern).is_none());
        let scratch = absent()
            .filter(|pattern| self.must_build(pattern))
            .map(|p| build_bytes(p) - p.table_bytes());
        absent().map(Pattern::table_bytes).sum::<f64>() + scratch.fold(0.0, f64::max)
    }

    /// Frees the tables that are not among these, unless a heuristic still holds them.
    pub(crate) fn keep_only(&self, patterns: &[Pattern]) {
        self.0.borrow_mut().retain(|(pattern, _)| patterns.contains(pattern));
    }

    /// Trouble with the disk costs time, and is told to `note`; it never changes an answer.
    pub(crate) fn get_all(
        &self,
        patterns: &[Pattern],
        threads: usize,
        monitor: &mut Monitor,
        note: &dyn Fn(String),
    ) -> Searched<Vec<PatternTable>> {
        let missing = self.missing_entries(patterns).max(1.0);
        let (mut tables, mut done) = (Vec::new(), 0.0);
        for pattern in patterns {
            let before = done;
            done += self.missing_entries(std::slice::from_ref(pattern)) / missing;
            tables.push(self.get(pattern, threads, before..done, monitor, note)?);
        }
        Ok(tables)
    }

    fn get(
        &self,
        pattern: &Pattern,
        threads: usize,
        share: Range<f64>,
        monitor: &mut Monitor,
        note: &dyn Fn(String),
    ) -> Searched<PatternTable> {
        if let Some(table) = self.in_memory(pattern) {
            return Ok(table);
        }
        let folder = folder_for(pattern);
        let stored = folder.as_ref().and_then(|folder| {
            unless_damaged(
                pattern_files::load(folder, pattern),
                &pattern_files::path(folder, pattern),
                note,
            )
        });
        let table: PatternTable = match stored {
            Some(table) => table,
            None => {
                monitor.reserve(build_bytes(pattern) as usize)?;
                let entries = build_table(pattern, threads, share, monitor)?;
                if let Some(folder) = folder {
                    note_failure(pattern_files::store(&folder, pattern, &entries), &folder, note);
                }
                Arc::new(entries)
            }
        };
        self.0.borrow_mut().push((pattern.clone(), Arc::clone(&table)));
        Ok(table)
    }
}
