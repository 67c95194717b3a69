//! The sequences of moves that a search may leave out (Taylor and Korf, "Pruning duplicate nodes in
//! depth-first search", 1993; Burch and Holte, "Automatic move pruning revisited", 2012).
//!
//! Sequences are put in order by their length, and then by the numbers of their moves. One is left out if an
//! earlier one has the same effect and costs no more. Putting that one in its place brings a whole path forward
//! in the same order. So of the cheapest paths within any limit on steps, the first is never lost.

use foldhash::HashMap;
use xxhash_rust::xxh3::xxh3_128;

use super::moves::{Move, Moves};

/// Pairs of moves are always compared, and triples too if that takes no more than this many steps.
const MAX_WORK: usize = 8 << 20;
/// The steps that a sequence takes apart from its tables.
const WORK_PER_SEQUENCE: usize = 200;

/// The last one or two moves of a path, which decide what may follow.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(crate) struct History(u32);

impl History {
    pub(crate) const START: Self = Self(0);
}

/// A finite automaton over the numbers of the moves.
pub(crate) struct Pruning {
    moves: usize,
    /// For each history in turn, the history after each move that may follow.
    next: Vec<Option<History>>,
    /// The same without the gaps, and with the moves' numbers.
    followers: Vec<Vec<(usize, History)>>,
}

struct Sequence {
    effect: Move,
    cost: f64,
    len: usize,
    /// The sequence without its first move.
    tail: History,
}

impl Pruning {
    pub(crate) fn of(all: &Moves) -> Self {
        let (moves, effect) = (all.forward.len(), all.standstill());
        let work = moves.pow(3) * (WORK_PER_SEQUENCE + effect.sources.len() + effect.tables.len());
        let longest = if work <= MAX_WORK { 3 } else { 2 };
        let digest = |it: &Move| xxh3_128(&[&it.sources[..], &it.tables].concat());
        let mut least_costs = HashMap::from_iter([(digest(&effect), 0.0)]);
        let mut kept = vec![Sequence { effect, cost: 0.0, len: 0, tail: History::START }];
        let mut next: Vec<Option<History>> = Vec::new();
        while let Some(before) = kept.get(next.len() / moves) {
            let number = next.len() % moves;
            let tail = match before.len {
                0 => Some(History::START),
                _ => next[before.tail.0 as usize * moves + number],
            };
            let longer = tail.and_then(|tail| {
                let effect = before.effect.then(&all.forward[number]);
                let cost = before.cost + all.costs[number];
                let least = least_costs.entry(digest(&effect)).or_insert(f64::NAN);
                (least.is_nan() || cost < *least).then(|| *least = cost)?;
                Some(Sequence { effect, cost, len: before.len + 1, tail })
            });
            next.push(longer.map(|longer| {
                if longer.len == longest {
                    return longer.tail;
                }
                kept.push(longer);
                History(kept.len() as u32 - 1)
            }));
        }
        let allowed = |row: &[Option<History>]| {
            row.iter().enumerate().filter_map(|(number, it)| Some((number, (*it)?))).collect()
        };
        Self { moves, followers: next.chunks(moves).map(allowed).collect(), next }
    }

    /// The history after a move; `None` if the move is left out.
    #[inline]
    pub(crate) fn after(&self, history: History, number: usize) -> Option<History> {
        self.next[history.0 as usize * self.moves + number]
    }

    /// The numbers of the moves that may come next, each with the history after it.
    #[inline]
    pub(crate) fn followers(&self, history: History) -> impl Iterator<Item = (usize, History)> {
        self.followers[history.0 as usize].iter().copied()
    }

    /// How many sequences of at most `depth` moves are left, the empty one included.
    pub(super) fn sequences(&self, depth: usize) -> f64 {
        let longer = |counts: Vec<f64>, _| {
            let count = |next: &Vec<(usize, History)>| {
                1.0 + next.iter().map(|(_, it)| counts[it.0 as usize]).sum::<f64>()
            };
            self.followers.iter().map(count).collect()
        };
        (0..depth).fold(vec![1.0; self.followers.len()], longer)[0]
    }
}
