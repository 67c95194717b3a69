//! The index from states to the nodes of a tree, for a problem that numbers its states.

use std::cell::Cell;

/// An array from the number of a state to its node.
///
/// A short search on a large map would spend its time clearing the array. So each thread keeps its
/// last one, and the next search raises `first` above all the old entries, which then count as
/// empty.
#[derive(Default)]
pub(super) struct Numbered {
    /// By state: `first` plus its node.
    entries: Vec<u32>,
    first: u32,
}

thread_local! {
    static SPARE: Cell<Numbered> = Cell::default();
}

/// An index of more states than this is freed after its search, and not kept for the next.
const MAX_KEPT: usize = 1 << 22;

impl Numbered {
    /// An empty index, which has room for any node below 2^31.
    pub(super) fn new(states: usize) -> Self {
        match SPARE.take() {
            spare if spare.entries.len() >= states && (1..1 << 31).contains(&spare.first) => spare,
            _ => Self { entries: vec![0; states], first: 1 },
        }
    }

    #[inline(always)]
    pub(super) fn get(&self, number: usize) -> Option<u32> {
        self.entries[number].checked_sub(self.first)
    }

    #[inline(always)]
    pub(super) fn set(&mut self, number: usize, id: u32) {
        self.entries[number] = self.first + id;
    }

    /// Keeps the index for this thread's next search. `nodes` is how many this search has made.
    pub(super) fn retire(self, nodes: usize) {
        if (1..=MAX_KEPT).contains(&self.entries.len()) {
            SPARE.set(Self { first: self.first + nodes as u32, ..self });
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_spare_index_is_empty_even_when_its_numbers_run_out() {
        for nodes in [1, 5, 1 << 30, 1 << 30, 1 << 30, 1 << 30, 1 << 30] {
            let mut index = Numbered::new(2);
            assert_eq!([index.get(0), index.get(1)], [None, None]);
            index.set(0, 0);
            index.set(1, nodes - 1);
            assert_eq!([index.get(0), index.get(1)], [Some(0), Some(nodes - 1)]);
            index.retire(nodes as usize);
        }
    }
}
