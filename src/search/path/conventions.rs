//! The choices on which courses differ, beyond the frontier's `TieBreak`.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::store::{Frontier, NodeId};

/// When breadth-first search tests a state for the goal.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum GoalTest {
    #[default]
    Expanded,
    Generated,
}

/// The place of a state in alphabetical order.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Rank {
    /// The nearest float, as an integer of the same order; and the whole part, for integers that round alike.
    Number(i64, i64),
    /// In lower case, and as written.
    Text(String, String),
    List(Vec<Rank>),
}

impl Rank {
    pub(crate) fn number(nearest: f64, whole: i64) -> Self {
        let bits = (nearest + 0.0).to_bits() as i64;
        Self::Number(if bits < 0 { bits ^ i64::MAX } else { bits }, whole)
    }

    pub(crate) fn text(text: String) -> Self {
        Self::Text(text.to_lowercase(), text)
    }
}

/// Ranks the states, if ties are to be broken alphabetically.
pub(crate) type Alphabet<'a, S> = Option<&'a dyn Fn(&S) -> Rank>;

/// Puts successors in alphabetical order, if there is an alphabet.
#[inline(always)]
pub(super) fn sort_successors<A, S>(successors: &mut [(A, S)], alphabet: Alphabet<S>) {
    if let Some(rank) = alphabet {
        successors.sort_by_cached_key(|(_, state)| rank(state));
    }
}

/// Gives out the nodes of a frontier by f, then alphabetically, then the oldest first.
#[derive(Default)]
pub(super) struct Alphabetical(BinaryHeap<Reverse<(u64, Rank, NodeId)>>);

impl Alphabetical {
    /// Takes over the nodes that have joined `frontier`, and gives the next one that is open, with its f.
    pub(super) fn pop(
        &mut self,
        frontier: &mut Frontier,
        rank: &dyn Fn(NodeId) -> Rank,
        is_open: &dyn Fn(NodeId) -> bool,
    ) -> Option<(f64, NodeId)> {
        while let Some((f, id)) = frontier.pop::<f64>(|_| true) {
            // Floats that are not negative have the order of their bits.
            self.0.push(Reverse(((f + 0.0).to_bits(), rank(id), id)));
        }
        let mut leaving =
            std::iter::from_fn(|| self.0.pop()).map(|Reverse((f, _, id))| (f64::from_bits(f), id));
        leaving.find(|&(_, id)| is_open(id))
    }
}
