//! The numbers of facts.

use std::ops::Range;
use std::sync::Arc;

use foldhash::HashMap;

use super::model::Object;

/// A predicate with objects for its arguments, by its number in `Facts`.
pub(crate) type Fact = u32;

/// Facts, each known by its key: the number of its predicate, and then its objects.
#[derive(Default)]
pub(crate) struct Facts {
    keys: Vec<Arc<[u32]>>,
    numbers: HashMap<Arc<[u32]>, Fact>,
}

impl Facts {
    pub(crate) fn len(&self) -> usize {
        self.keys.len()
    }

    #[inline]
    pub(crate) fn find(&self, key: &[u32]) -> Option<Fact> {
        self.numbers.get(key).copied()
    }

    pub(super) fn insert(&mut self, key: &[u32]) -> Fact {
        self.find(key).unwrap_or_else(|| {
            let fact = self.keys.len() as Fact;
            self.keys.push(key.into());
            self.numbers.insert(Arc::clone(&self.keys[fact as usize]), fact);
            fact
        })
    }

    #[inline]
    pub(crate) fn predicate(&self, fact: Fact) -> u32 {
        self.keys[fact as usize][0]
    }

    #[inline]
    pub(crate) fn objects(&self, fact: Fact) -> &[Object] {
        &self.keys[fact as usize][1..]
    }

    /// Numbers the facts afresh in the order of their keys, and gives the old number of each.
    pub(super) fn sort(&mut self) -> Vec<Fact> {
        self.keys.sort_unstable();
        let renumber = |(key, fact)| self.numbers.insert(Arc::clone(key), fact);
        self.keys.iter().zip(0..).filter_map(renumber).collect()
    }

    /// The facts of a predicate, once they are sorted.
    pub(crate) fn of(&self, predicate: u32) -> Range<Fact> {
        let first = |predicate: u32| self.keys.partition_point(|key| key[0] < predicate) as Fact;
        first(predicate)..first(predicate + 1)
    }
}
