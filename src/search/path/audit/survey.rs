//! States with their distances to the goal, and the moves between them.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, VecDeque};
use std::hash::Hash;

use foldhash::HashMap;
use rand::seq::IndexedRandom;

use crate::search::path::problem::Problem;
use crate::search::{Monitor, Rng, Searched};

/// Enough for the 8-puzzle. A problem that numbers its states, as a graph does, has no limit.
const DEFAULT_STATES: u64 = 250_000;

/// About the memory that each state takes in a survey, apart from the two copies of the state
/// itself.
const BYTES_PER_STATE: usize = 200;

/// The steps in each random walk beyond the states that were enumerated.
pub(super) const WALK: usize = 100;

#[derive(Clone)]
pub(crate) struct Scope {
    /// The most states to enumerate.
    pub(crate) states: Option<u64>,
    /// How many walks to take beyond them.
    pub(crate) samples: u64,
    /// The time after which no more states or walks are added.
    pub(crate) seconds: Option<f64>,
    pub(crate) rng: Rng,
}

impl Scope {
    pub(super) fn has_time(&self, monitor: &Monitor) -> bool {
        self.seconds.is_none_or(|seconds| monitor.elapsed().as_secs_f64() < seconds)
    }

    /// Whether one more state may be expanded.
    #[inline]
    pub(super) fn allows<P: Problem>(
        &self,
        problem: &P,
        expanded: usize,
        monitor: &Monitor,
    ) -> bool {
        let default = if problem.numbered_states().is_some() { u64::MAX } else { DEFAULT_STATES };
        let bytes = expanded * (BYTES_PER_STATE + 2 * size_of::<P::State>());
        (expanded as u64) < self.states.unwrap_or(default).min(1 << 28)
            && self.has_time(monitor)
            && (!expanded.is_multiple_of(1024) || monitor.reserve(bytes).is_ok())
    }
}

/// A move between two of the survey's states.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Link {
    pub(crate) from: u32,
    pub(crate) to: u32,
    pub(crate) cost: f64,
}

pub(crate) struct Survey<S> {
    pub(crate) states: Vec<S>,
    /// Infinite where no way to the goal is known.
    pub(crate) distances: Vec<f64>,
    pub(super) links: Vec<Link>,
    /// Whether it has every state and every move, so that what holds here is proved.
    pub(crate) is_complete: bool,
    /// If not, a distance is only the cost of the best path that was seen.
    pub(crate) is_exact: bool,
    /// Whether the scope's time ran out before its states and walks did.
    pub(crate) was_hurried: bool,
    pub(super) ids: HashMap<S, u32>,
}

impl<S: Clone + Eq + Hash> Survey<S> {
    /// It begins with one state, number 0.
    pub(crate) fn new(first: S) -> Self {
        let (states, distances, links, ids) = Default::default();
        let mut survey = Self {
            states,
            distances,
            links,
            ids,
            is_complete: true,
            is_exact: true,
            was_hurried: false,
        };
        survey.id(first);
        survey
    }

    /// The number of a state, which is added if it is new.
    #[inline]
    pub(super) fn id(&mut self, state: S) -> u32 {
        *self.ids.entry(state).or_insert_with_key(|state| {
            self.states.push(state.clone());
            self.distances.push(f64::INFINITY);
            self.states.len() as u32 - 1
        })
    }

    /// Adds the successors of a state, and the moves to them, which it returns. For a problem that
    /// was reversed, each move is recorded the right way round.
    #[inline]
    pub(super) fn expand<P: Problem<State = S>>(
        &mut self,
        problem: &P,
        id: u32,
        is_reversed: bool,
    ) -> Searched<&[Link]> {
        let (first, state) = (self.links.len(), self.states[id as usize].clone());
        problem.successors(&state, None, |action, next| {
            let (other, cost) = (self.id(next), problem.cost(action).into());
            let (from, to) = if is_reversed { (other, id) } else { (id, other) };
            self.links.push(Link { from, to, cost });
        })?;
        Ok(&self.links[first..])
    }

    /// Expands the states of a random walk, which does not step straight back, and returns them.
    pub(super) fn wander<P: Problem<State = S>>(
        &mut self,
        problem: &P,
        start: u32,
        is_reversed: bool,
        rng: &mut Rng,
    ) -> Searched<Vec<u32>> {
        let mut walk = vec![start];
        while walk.len() <= WALK {
            let (here, before) = (walk[walk.len() - 1], walk[walk.len().saturating_sub(2)]);
            let ends = self.expand(problem, here, is_reversed)?.iter();
            let ends = ends.map(|link| if is_reversed { link.from } else { link.to });
            match ends.filter(|&end| end != before).collect::<Vec<_>>().choose(rng) {
                Some(&next) => walk.push(next),
                None => break,
            }
        }
        Ok(walk)
    }
}

/// Dijkstra's queue. Entries that come in order, as all do when costs are equal, skip the heap.
#[derive(Default)]
pub(super) struct Nearest {
    /// A distance is never negative, so its bits have its order.
    in_order: VecDeque<(u64, u32)>,
    others: BinaryHeap<Reverse<(u64, u32)>>,
}

impl Nearest {
    /// Queues a state if this is the best way to it so far.
    #[inline]
    pub(super) fn offer(&mut self, id: u32, distance: f64, distances: &mut [f64]) {
        if distance < distances[id as usize] {
            distances[id as usize] = distance;
            let entry = (distance.to_bits(), id);
            match self.in_order.back() {
                Some(last) if last.0 > entry.0 => self.others.push(Reverse(entry)),
                _ => self.in_order.push_back(entry),
            }
        }
    }

    #[inline]
    pub(super) fn pop(&mut self, distances: &[f64]) -> Option<(u32, f64)> {
        loop {
            let (bits, id) = match (self.in_order.front(), self.others.peek()) {
                (Some(first), Some(other)) if other.0 < *first => self.others.pop()?.0,
                (Some(_), _) => self.in_order.pop_front()?,
                (None, _) => self.others.pop()?.0,
            };
            if bits == distances[id as usize].to_bits() {
                return Some((id, f64::from_bits(bits)));
            }
        }
    }
}
