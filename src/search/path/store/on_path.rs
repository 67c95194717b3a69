//! The set of the states on the current path of a depth-first search.

use std::hash::{BuildHasher, Hash};

use foldhash::fast::FixedState;

/// A chained hash table of depths. The states stay with the caller, so none is cloned. They leave
/// in the reverse order of their coming, so the one that leaves is always the head of its chain.
#[derive(Default)]
pub(crate) struct OnPath {
    /// By bucket: the depth of its newest entry, or `END`. The length is 0 or a power of two.
    heads: Vec<usize>,
    /// By depth: the state's hash, and the depth of the next entry in its chain.
    entries: Vec<(u64, usize)>,
}

const END: usize = usize::MAX;
/// Chains are nearly always empty with this many, so the branch that tests them is predictable.
const MIN_BUCKETS_PER_ENTRY: usize = 4;

impl OnPath {
    #[inline(always)]
    pub(crate) fn hash(state: &impl Hash) -> u64 {
        FixedState::default().hash_one(state)
    }

    /// `is_it` says whether the state at a depth is the one that is sought.
    #[inline(always)]
    pub(crate) fn contains(&self, hash: u64, is_it: impl Fn(usize) -> bool) -> bool {
        let mut depth = self.heads.get(self.bucket(hash)).copied().unwrap_or(END);
        while let Some(&(other, next)) = self.entries.get(depth) {
            if other == hash && is_it(depth) {
                return true;
            }
            depth = next;
        }
        false
    }

    #[inline]
    pub(crate) fn push(&mut self, hash: u64) {
        if self.entries.len() * MIN_BUCKETS_PER_ENTRY >= self.heads.len() {
            self.grow();
        }
        self.link(hash);
    }

    #[inline]
    pub(crate) fn pop(&mut self) {
        if let Some((hash, next)) = self.entries.pop() {
            let bucket = self.bucket(hash);
            self.heads[bucket] = next;
        }
    }

    pub(crate) fn clear(&mut self) {
        while !self.entries.is_empty() {
            self.pop();
        }
    }

    #[inline(always)]
    fn bucket(&self, hash: u64) -> usize {
        (hash >> 32) as usize & self.heads.len().wrapping_sub(1)
    }

    #[inline]
    fn link(&mut self, hash: u64) {
        let bucket = self.bucket(hash);
        let next = std::mem::replace(&mut self.heads[bucket], self.entries.len());
        self.entries.push((hash, next));
    }

    #[cold]
    fn grow(&mut self) {
        self.heads = vec![END; (2 * self.heads.len()).max(256)];
        for (hash, _) in std::mem::take(&mut self.entries) {
            self.link(hash);
        }
    }
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};

    use super::*;
    use crate::search::Rng;

    #[test]
    fn it_agrees_with_a_scan_of_the_path_even_when_hashes_collide() {
        let hash = |state: u32| OnPath::hash(&(state / 3));
        let (mut set, mut path) = (OnPath::default(), Vec::new());
        let mut rng = Rng::seed_from_u64(1);
        for turn in 0..6000 {
            let state = rng.random_range(0..900);
            let is_on_path = set.contains(hash(state), |depth| path[depth] == state);
            assert_eq!(is_on_path, path.contains(&state));
            if turn == 3000 {
                assert!(set.heads.len() > 256);
                set.clear();
                path.clear();
            } else if rng.random_bool(0.3) {
                set.pop();
                path.pop();
            } else if !is_on_path {
                set.push(hash(state));
                path.push(state);
            }
        }
    }
}
