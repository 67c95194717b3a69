//! Perimeter search (Dillenburg and Nelson, "Perimeter search", 1994), for moves that all cost the same.
//!
//! A table holds every state within some number of moves of the goal, its *radius*. Iterative deepening
//! from the start has only to reach the table. The radius grows whenever that takes less work than
//! the searches have done, so the table pays for itself, and it serves any number of starts.

use super::byte_set::ByteSet;
use super::moves::{Move, Moves};
use super::pruning::{History, Pruning};
use crate::search::{Limit, Monitor, Searched, Stop};

/// Once the table has filled the memory, a search may visit this many states for each one in it. A
/// search with no solution must end somewhere.
const MAX_VISITS_PER_STATE: f64 = 200.0;

/// A search that needs more work than this first asks whether there is a solution at all.
const SHORT_SEARCH: f64 = 20_000.0;

pub(crate) struct Perimeter {
    moves: Moves,
    goal: Vec<u8>,
    pruning: Pruning,
    /// In the order of their distances.
    states: ByteSet,
    /// For each distance up to the radius, the number of states within it.
    within: Vec<usize>,
    /// How many of the states have had their predecessors added.
    expanded: usize,
    /// The states that searches have visited since the table last grew.
    spent: f64,
}

impl Perimeter {
    pub(crate) fn new(moves: Moves, goal: Vec<u8>, monitor: &Monitor) -> Searched<Self> {
        let mut states = ByteSet::default();
        states.insert(&goal, monitor)?;
        Ok(Self {
            pruning: Pruning::of(&moves),
            moves,
            goal,
            states,
            within: vec![1],
            expanded: 0,
            spent: 0.0,
        })
    }

    pub(crate) fn serves(&self, moves: &Moves, goal: &[u8]) -> bool {
        self.moves == *moves && self.goal == goal
    }

    pub(crate) fn size_in_bytes(&self) -> usize {
        self.states.size_in_bytes()
    }

    /// The numbers of the moves on a shortest path. Of several it gives the first in their order, so the
    /// answer does not depend on the radius.
    pub(crate) fn solve(&mut self, start: &[u8], monitor: &mut Monitor) -> Searched<Vec<usize>> {
        // No path has fewer than `least` moves.
        let (mut least, mut is_full, mut is_checked) = (0, false, false);
        loop {
            let known = self.distance(start);
            least = known.unwrap_or(least.max(self.radius() + 1));
            let outermost = self.within[self.radius()] - self.expanded;
            if known.is_none() && self.expanded == self.states.len() {
                return Err(Stop::Exhausted);
            }
            monitor.prove(self.moves.common_cost().map_or(0.0, |cost| cost * least as f64));
            if let Some(most) = monitor.limits.steps.filter(|&most| least as u64 > most) {
                return Err(Stop::Limit(Limit::Steps(most)));
            }
            if known.is_some() {
                return Ok(self.descend(start.to_vec(), Vec::new()));
            }
            monitor.bound = self.moves.common_cost().map(|cost| cost * least as f64);
            let depth = least - self.radius();
            let work = self.pruning.sequences(depth);
            if !is_checked && work.max(monitor.counts.generated as f64) > SHORT_SEARCH {
                self.moves.check_reachable(start, &self.goal, monitor)?;
                is_checked = true;
            }
            if !is_full && self.spent + work >= (outermost * self.moves.backward.len()) as f64 {
                match self.grow(monitor) {
                    Err(Stop::Limit(Limit::Memory)) => is_full = true,
                    grown => grown?,
                }
                continue;
            }
            if is_full && self.spent + work > MAX_VISITS_PER_STATE * self.states.len() as f64 {
                return Err(Stop::Limit(Limit::Memory));
            }
            self.spent += work;
            let (mut path, mut stack) = (Vec::new(), start.repeat(depth + 1));
            if self.reaches(&mut stack, History::START, &mut path, monitor)? {
                return Ok(self.descend(stack.split_off(depth * start.len()), path));
            }
            least += 1;
        }
    }

    fn radius(&self) -> usize {
        self.within.len() - 1
    }

    /// `None` beyond the radius.
    #[inline]
    fn distance(&self, state: &[u8]) -> Option<usize> {
        let number = self.states.find(state)?;
        Some(self.within.partition_point(|&count| count <= number))
            .filter(|&it| it <= self.radius())
    }

    /// Adds one to the radius. If it is stopped, it can go on later.
    fn grow(&mut self, monitor: &mut Monitor) -> Searched<()> {
        let (mut state, mut before) = (self.goal.clone(), self.goal.clone());
        while self.expanded < self.within[self.radius()] {
            monitor.expand()?;
            state.copy_from_slice(self.states.get(self.expanded));
            for undoing in &self.moves.backward {
                undoing.write_after(&state, &mut before);
                self.states.insert(&before, monitor)?;
            }
            monitor.counts.generated += self.moves.backward.len() as u64;
            self.expanded += 1;
        }
        self.within.push(self.states.len());
        self.spent = 0.0;
        Ok(())
    }

    /// Looks for a way into the table from the first state in `stack`, with one move for each further
    /// state that there is room for. It leaves those states there, and the moves in `path`.
    fn reaches(
        &self,
        stack: &mut [u8],
        history: History,
        path: &mut Vec<usize>,
        monitor: &mut Monitor,
    ) -> Searched<bool> {
        let (state, rest) = stack.split_at_mut(self.goal.len());
        monitor.expand()?;
        for (number, history) in self.pruning.followers(history) {
            self.moves.forward[number].write_after(state, rest);
            monitor.counts.generated += 1;
            path.push(number);
            let is_last = rest.len() == state.len();
            if if is_last {
                self.distance(rest).is_some()
            } else {
                self.reaches(rest, history, path, monitor)?
            } {
                return Ok(true);
            }
            path.pop();
        }
        Ok(false)
    }

    /// Continues a path from a state in the table to the goal.
    fn descend(&self, mut state: Vec<u8>, mut path: Vec<usize>) -> Vec<usize> {
        for left in (0..self.distance(&state).expect("it is in the table")).rev() {
            let is_nearer = |next: &Move| self.distance(&next.after(&state)) == Some(left);
            let number = self
                .moves
                .forward
                .iter()
                .position(is_nearer)
                .expect("a move led here from the goal");
            state = self.moves.forward[number].after(&state);
            path.push(number);
        }
        path
    }
}
