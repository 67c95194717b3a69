//! The priority queue of best-first search.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, VecDeque};

use super::tree::NodeId;

/// Which of the nodes with equal f leaves the frontier first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum TieBreak {
    /// The larger g, then the newest.
    #[default]
    Deepest,
    Lifo,
    Fifo,
}

/// Buckets for as long as every f and g is a small whole number, and a heap from then on. Both
/// give the same order.
pub(super) struct Frontier {
    tie_break: TieBreak,
    buckets: Buckets,
    heap: Option<Heap>,
}

const BUCKET_LIMIT: u32 = 1024;

impl Frontier {
    pub(super) fn new(tie_break: TieBreak) -> Self {
        Self { tie_break, buckets: Buckets::default(), heap: None }
    }

    #[inline]
    pub(super) fn push(&mut self, f: f64, g: f64, node: NodeId) {
        let g = if self.tie_break == TieBreak::Deepest { g } else { 0.0 };
        match (&self.heap, small(f), small(g)) {
            (None, Some(f), Some(g)) => self.buckets.push(f, g, node),
            _ => self.push_on_heap(f, g, node),
        }
    }

    /// The next node, and its f.
    #[inline]
    pub(super) fn pop(&mut self) -> Option<(f64, NodeId)> {
        match &mut self.heap {
            None => self.buckets.pop(self.tie_break),
            Some(heap) => heap.pop(),
        }
    }

    fn push_on_heap(&mut self, f: f64, g: f64, node: NodeId) {
        let oldest_first = self.tie_break == TieBreak::Fifo;
        let buckets = &mut self.buckets;
        let heap = self.heap.get_or_insert_with(|| std::mem::take(buckets).into_heap(oldest_first));
        heap.push(f, g, node);
    }
}

#[inline]
fn small(x: f64) -> Option<usize> {
    let whole = x as u32;
    (f64::from(whole) == x && whole < BUCKET_LIMIT).then_some(whole as usize)
}

#[derive(Default)]
struct Buckets {
    by_f: Vec<Level>,
    /// No level below this holds a node.
    least_f: usize,
}

/// The nodes of one f.
#[derive(Default)]
struct Level {
    by_g: Vec<VecDeque<NodeId>>,
    /// No bucket from this one on holds a node.
    end: usize,
}

impl Buckets {
    #[inline]
    fn push(&mut self, f: usize, g: usize, node: NodeId) {
        if f >= self.by_f.len() {
            self.by_f.resize_with(f + 1, Level::default);
        }
        let level = &mut self.by_f[f];
        if g >= level.by_g.len() {
            level.by_g.resize_with(g + 1, VecDeque::new);
        }
        level.by_g[g].push_back(node);
        level.end = level.end.max(g + 1);
        self.least_f = self.least_f.min(f);
    }

    #[inline]
    fn pop(&mut self, tie_break: TieBreak) -> Option<(f64, NodeId)> {
        loop {
            let level = self.by_f.get_mut(self.least_f)?;
            while let Some(bucket) = level.by_g[..level.end].last_mut() {
                let fifo = tie_break == TieBreak::Fifo;
                if let Some(node) = if fifo { bucket.pop_front() } else { bucket.pop_back() } {
                    return Some((self.least_f as f64, node));
                }
                level.end -= 1;
            }
            self.least_f += 1;
        }
    }

    fn into_heap(self, oldest_first: bool) -> Heap {
        let mut heap = Heap { entries: BinaryHeap::new(), pushed: 0, oldest_first };
        for (f, level) in self.by_f.into_iter().enumerate() {
            for (g, bucket) in level.by_g.into_iter().enumerate() {
                bucket.into_iter().for_each(|node| heap.push(f as f64, g as f64, node));
            }
        }
        heap
    }
}

struct Heap {
    entries: BinaryHeap<Entry>,
    pushed: u32,
    oldest_first: bool,
}

/// The greatest entry leaves first. Floats that are not negative sort as their bits do.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Entry {
    f: Reverse<u64>,
    g: u64,
    turn: u32,
    node: NodeId,
}

impl Heap {
    fn push(&mut self, f: f64, g: f64, node: NodeId) {
        self.pushed = self.pushed.wrapping_add(1);
        let turn = if self.oldest_first { !self.pushed } else { self.pushed };
        self.entries.push(Entry {
            f: Reverse(f.abs().to_bits()),
            g: g.abs().to_bits(),
            turn,
            node,
        });
    }

    fn pop(&mut self) -> Option<(f64, NodeId)> {
        self.entries.pop().map(|entry| (f64::from_bits(entry.f.0), entry.node))
    }
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};

    use super::*;
    use crate::search::Rng;

    #[test]
    fn buckets_and_heap_keep_the_documented_order() {
        for tie_break in [TieBreak::Deepest, TieBreak::Lifo, TieBreak::Fifo] {
            let mut rng = Rng::seed_from_u64(1);
            let mut frontier = Frontier::new(tie_break);
            let mut waiting: Vec<(i64, i64, NodeId)> = Vec::new();
            for node in 0..2000 {
                // Half way, a key too large for the buckets moves everything to the heap.
                let f = if node == 1000 { 5000 } else { rng.random_range(0..6) };
                let g = rng.random_range(0..4);
                frontier.push(f as f64, g as f64, node);
                waiting.push((f, g, node));
                if rng.random_bool(0.7) {
                    waiting.sort_by_key(|&(f, g, node)| match tie_break {
                        TieBreak::Deepest => (-f, g, i64::from(node)),
                        TieBreak::Lifo => (-f, 0, i64::from(node)),
                        TieBreak::Fifo => (-f, 0, -i64::from(node)),
                    });
                    let expected = waiting.pop().map(|(f, _, node)| (f as f64, node));
                    assert_eq!(frontier.pop(), expected);
                }
            }
            assert!(frontier.heap.is_some());
        }
    }
}
