//! The priority queue of best-first search.

use super::ladder::Ladder;
use super::tree::{NodeId, Tree};
use crate::search::cost::Cost;
use crate::search::path::problem::Problem;

/// Which of the nodes with equal f leaves the frontier first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum TieBreak {
    /// The larger g, then the newest.
    #[default]
    Deepest,
    Lifo,
    Fifo,
}

/// Nodes leave in order of f, and then as the `TieBreak` says.
///
/// While every f and g is a small whole number, they index an array of buckets (Burns, Hatem,
/// Leighton and Ruml, "Implementing fast heuristic search code", 2012). The first other cost moves
/// all the nodes to a `Ladder`, which gives the same order.
pub(crate) struct Frontier {
    tie_break: TieBreak,
    buckets: Buckets,
    ladder: Option<Ladder>,
}

const BUCKET_LIMIT: u32 = 1024;

impl Frontier {
    pub(crate) fn new(tie_break: TieBreak) -> Self {
        Self { tie_break, buckets: Buckets::default(), ladder: None }
    }

    #[inline(always)]
    pub(crate) fn push<G: Cost>(&mut self, f: impl Cost, g: G, node: NodeId) {
        let g = if self.tie_break == TieBreak::Deepest { g } else { G::ZERO };
        if let Some(ladder) = &mut self.ladder {
            return ladder.push(f.into(), g.into(), node);
        }
        match (f.whole(), g.whole()) {
            (Some(f), Some(g)) if f.max(g) < BUCKET_LIMIT => {
                self.buckets.push(f as usize, g as usize, node)
            }
            _ => self.push_on_ladder(f.into(), g.into(), node),
        }
    }

    /// The next node that is not closed, and its f. A node that a cheaper path has replaced is
    /// closed but stays in the queue, which is quicker than finding and removing it.
    #[inline(always)]
    pub(crate) fn pop_open<P: Problem>(&mut self, tree: &Tree<P>) -> Option<(f64, NodeId)> {
        loop {
            let (f, id) = self.pop(|id| !tree.is_closed(id))?;
            if tree.waits_for_memory()
                && let Some([near, far]) = self.upcoming()
            {
                tree.prefetch_node(far);
                tree.prefetch_successors(near);
            }
            if !tree.is_closed(id) {
                return Some((f, id));
            }
        }
    }

    /// The next node, and its f. A node that is not `wanted` may be either returned or dropped.
    #[inline(always)]
    pub(crate) fn pop<F: Cost>(&mut self, wanted: impl Fn(NodeId) -> bool) -> Option<(F, NodeId)> {
        match &mut self.ladder {
            None => self.buckets.pop(self.tie_break).map(|(f, node)| (F::of(f), node)),
            Some(ladder) => ladder.pop(wanted).map(|(f, node)| (F::of(f), node)),
        }
    }

    /// A guess at nodes that will leave soon: one that is a few turns away, and one further off.
    #[inline(always)]
    pub(crate) fn upcoming(&self) -> Option<[NodeId; 2]> {
        let level = self.buckets.by_f.get(self.buckets.least_f)?;
        let bucket = level.by_g.get(level.end.checked_sub(1)?)?;
        let far = bucket.peek(4, self.tie_break)?;
        Some([bucket.peek(1, self.tie_break)?, far])
    }

    #[cold]
    fn push_on_ladder(&mut self, f: f64, g: f64, node: NodeId) {
        let oldest_first = self.tie_break == TieBreak::Fifo;
        let buckets = &mut self.buckets;
        let ladder =
            self.ladder.get_or_insert_with(|| std::mem::take(buckets).into_ladder(oldest_first));
        ladder.push(f, g, node);
    }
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
    by_g: Vec<Bucket>,
    /// No bucket from this one on holds a node.
    end: usize,
}

#[derive(Default)]
struct Bucket {
    nodes: Vec<NodeId>,
    /// Those before this one have left from the front.
    first: usize,
}

impl Bucket {
    /// A bucket grows by at least 128 nodes. With `Vec`'s smaller first steps, a short search would
    /// spend a tenth of its time on growing.
    #[inline(always)]
    fn push(&mut self, node: NodeId) {
        if self.nodes.len() == self.nodes.capacity() {
            self.nodes.reserve(128);
        }
        self.nodes.push(node);
    }

    /// The node that would leave after so many others.
    #[inline(always)]
    fn peek(&self, turns: usize, tie_break: TieBreak) -> Option<NodeId> {
        let index = if tie_break == TieBreak::Fifo {
            self.first + turns
        } else {
            self.nodes.len().wrapping_sub(1 + turns)
        };
        self.nodes.get(index).copied()
    }

    #[inline(always)]
    fn pop(&mut self, tie_break: TieBreak) -> Option<NodeId> {
        if tie_break != TieBreak::Fifo {
            return self.nodes.pop();
        }
        self.peek(0, tie_break).inspect(|_| self.first += 1)
    }
}

impl Buckets {
    #[inline(always)]
    fn push(&mut self, f: usize, g: usize, node: NodeId) {
        self.least_f = self.least_f.min(f);
        loop {
            if let Some(level) = self.by_f.get_mut(f)
                && let Some(bucket) = level.by_g.get_mut(g)
            {
                bucket.push(node);
                level.end = level.end.max(g + 1);
                return;
            }
            self.make_bucket(f, g);
        }
    }

    #[inline(always)]
    fn pop(&mut self, tie_break: TieBreak) -> Option<(u32, NodeId)> {
        loop {
            let level = self.by_f.get_mut(self.least_f)?;
            while let Some(bucket) = level.by_g[..level.end].last_mut() {
                if let Some(node) = bucket.pop(tie_break) {
                    return Some((self.least_f as u32, node));
                }
                level.end -= 1;
            }
            self.least_f += 1;
        }
    }

    #[cold]
    fn make_bucket(&mut self, f: usize, g: usize) {
        self.by_f.resize_with(self.by_f.len().max(f + 1), Level::default);
        self.by_f[f].by_g.resize_with((g + 1).next_multiple_of(32), Bucket::default);
    }

    fn into_ladder(self, oldest_first: bool) -> Ladder {
        let mut ladder = Ladder::new(oldest_first);
        for (f, level) in self.by_f.into_iter().enumerate() {
            for (g, bucket) in level.by_g.into_iter().enumerate() {
                bucket.nodes[bucket.first..]
                    .iter()
                    .for_each(|&node| ladder.push(f as f64, g as f64, node));
            }
        }
        ladder
    }
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};

    use super::*;
    use crate::search::Rng;

    #[test]
    fn buckets_and_ladder_keep_the_documented_order() {
        for tie_break in [TieBreak::Deepest, TieBreak::Lifo, TieBreak::Fifo] {
            let mut rng = Rng::seed_from_u64(1);
            let mut frontier = Frontier::new(tie_break);
            let mut waiting: Vec<(i64, i64, NodeId)> = Vec::new();
            for node in 0..2000 {
                // Half way, a key too large for the buckets moves everything to the ladder.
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
                    assert_eq!(frontier.pop(|_| true), expected);
                }
            }
            assert!(frontier.ladder.is_some());
        }
    }
}
