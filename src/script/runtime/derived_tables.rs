//! The tables that were derived from users' rules, kept for problems that differ only in their start.

use std::cell::RefCell;
use std::sync::Arc;

use crate::search::derived::{Distances, Perimeter};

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

    pub(crate) fn abstraction(&self, digest: &str) -> Option<Arc<Distances>> {
        self.abstractions
            .borrow()
            .iter()
            .find(|kept| kept.0 == digest)
            .map(|kept| Arc::clone(&kept.1))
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
