//! The tables that were derived from users' rules, kept for problems that differ only in their start.
//! Large tables of abstractions are kept on disk too.

use std::cell::RefCell;
use std::sync::Arc;

use super::pattern_tables::{STORED_FROM_ENTRIES, folder, note_failure, unless_damaged};
use crate::formats::abstraction_files;
use crate::search::derived::{Distances, Perimeter, Reader};

const ABSTRACTIONS_KEPT: usize = 16;

pub(crate) struct DerivedTables {
    /// The most bytes that are kept of each kind.
    budget: usize,
    perimeter: RefCell<Option<Perimeter>>,
    /// Each with the digest of what it was made from, the latest first.
    abstractions: RefCell<Vec<(String, Arc<Distances>)>>,
}

impl DerivedTables {
    pub(super) fn new(memory_limit: usize) -> Self {
        Self {
            budget: memory_limit / 16,
            perimeter: RefCell::default(),
            abstractions: RefCell::default(),
        }
    }

    pub(crate) fn take_perimeter(&self) -> Option<Perimeter> {
        self.perimeter.take()
    }

    pub(crate) fn keep_perimeter(&self, perimeter: Perimeter) {
        self.perimeter.replace(Some(perimeter).filter(|it| it.size_in_bytes() <= self.budget));
    }

    /// Trouble with the disk costs time, and is told to `note`; it never changes an answer.
    pub(crate) fn abstraction(
        &self,
        digest: &str,
        read: Reader,
        room: usize,
        note: &dyn Fn(String),
    ) -> Option<Arc<Distances>> {
        if let Some((_, table)) = self.abstractions.borrow().iter().find(|kept| kept.0 == digest) {
            return Some(Arc::clone(table));
        }
        let folder = folder()?;
        let path = abstraction_files::path(&folder, digest);
        // One that does not fit is refused when it is to be built.
        path.metadata().ok().filter(|file| file.len() <= room as u64)?;
        let (description, words) =
            unless_damaged(abstraction_files::load(&folder, digest), &path, note)?;
        Distances::of_parts(&description, words, read).map(Arc::new)
    }

    pub(crate) fn store_abstraction(&self, digest: &str, table: &Distances, note: &dyn Fn(String)) {
        if table.states as f64 >= STORED_FROM_ENTRIES
            && let Some((folder, (description, words))) = folder().zip(table.parts())
        {
            note_failure(
                abstraction_files::store(&folder, digest, &description, words),
                &folder,
                note,
            );
        }
    }

    pub(crate) fn keep_abstraction(&self, digest: String, table: &Arc<Distances>) {
        let (mut all, mut left) = (self.abstractions.borrow_mut(), self.budget);
        all.retain(|kept| kept.0 != digest);
        all.insert(0, (digest, Arc::clone(table)));
        all.retain(|kept| {
            left.checked_sub(kept.1.size_in_bytes()).map(|rest| left = rest).is_some()
        });
        all.truncate(ABSTRACTIONS_KEPT);
    }
}
