//! A priority queue of nodes, in which the small costs index buckets.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::relaxation::Node;

const BUCKETS: usize = 64 * 64;

pub(super) struct Queue {
    /// By cost: 1 more than the index of its newest entry, or 0.
    newest: Box<[u32; BUCKETS]>,
    /// Each node, with the entry that was the newest before it.
    entries: Vec<(Node, u32)>,
    /// A bit for each bucket that is in use, and one for each word of those that is not 0.
    in_use: [u64; 64],
    words_in_use: u64,
    dearer: BinaryHeap<Reverse<(u64, Node)>>,
}

impl Default for Queue {
    fn default() -> Self {
        Self {
            newest: Box::new([0; BUCKETS]),
            entries: Vec::new(),
            in_use: [0; 64],
            words_in_use: 0,
            dearer: BinaryHeap::new(),
        }
    }
}

impl Queue {
    pub(super) fn clear(&mut self) {
        while let Some(cost) = self.least_bucket() {
            self.newest[cost] = 0;
            self.release(cost);
        }
        self.entries.clear();
        self.dearer.clear();
    }

    #[inline(always)]
    pub(super) fn push(&mut self, cost: u64, node: Node) {
        if cost >= BUCKETS as u64 {
            return self.dearer.push(Reverse((cost, node)));
        }
        let cost = cost as usize;
        self.entries.push((node, self.newest[cost]));
        self.newest[cost] = self.entries.len() as u32;
        self.in_use[cost / 64] |= 1 << (cost % 64);
        self.words_in_use |= 1 << (cost / 64);
    }

    /// The cheapest node, and its cost. It skips the entries of nodes that have since become cheaper.
    #[inline(always)]
    pub(super) fn pop_current(&mut self, costs: &[u64]) -> Option<(u64, Node)> {
        loop {
            let (cost, node) = self.pop()?;
            if cost == costs[node as usize] {
                return Some((cost, node));
            }
        }
    }

    #[inline(always)]
    fn pop(&mut self) -> Option<(u64, Node)> {
        let Some(cost) = self.least_bucket() else { return self.dearer.pop().map(|it| it.0) };
        let (node, older) = self.entries[self.newest[cost] as usize - 1];
        self.newest[cost] = older;
        if older == 0 {
            self.release(cost);
        }
        Some((cost as u64, node))
    }

    #[inline(always)]
    fn least_bucket(&self) -> Option<usize> {
        let word = self.words_in_use.trailing_zeros() as usize;
        Some((64 * word + self.in_use.get(word)?.trailing_zeros() as usize) % BUCKETS)
    }

    #[inline(always)]
    fn release(&mut self, cost: usize) {
        self.in_use[cost / 64] &= !(1 << (cost % 64));
        self.words_in_use &= !(u64::from(self.in_use[cost / 64] == 0) << (cost / 64));
    }
}
