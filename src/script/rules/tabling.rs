//! Makes the table of an abstraction, in the least memory that its states allow.
//!
//! Proved moves fill a ranked table at once. Other rules begin by storing the states that they meet, and change to a
//! ranked table if those turn out to be arrays that fill a simple space.

use std::collections::VecDeque;

use rand::{RngExt, SeedableRng};

use super::permuting::{integers_in, key_of_integers};
use super::problem::RunningProblem;
use super::tuned::shared_rules;
use crate::jit::{Item, Unpacker, identity};
use crate::script::interface::{Key, abort};
use crate::script::runtime::context;
use crate::search::derived::{
    ByteSet, Distances, Ends, Extent, Goal, MAX_NUMBERS, Moves, Rules, SharedRules, StepGraph,
    Unbuilt,
};
use crate::search::path::Problem;
use crate::search::{Limit, Monitor, Rng, Searched, Stop};

/// A ranked table is first considered at this many states, and again whenever they have doubled.
const FIRST_TRY: usize = 1 << 11;
/// It is tried once it would have at most this many entries for each state so far.
const MAX_ENTRIES_PER_STATE: f64 = 256.0;

/// At this many stored states, random walks look whether all of them can fit.
const SURVEY_AT: usize = 1 << 17;
const WALK_STEPS: usize = 100;
/// A state that is stored takes at least so much memory, with its steps and its distance.
const LEAST_BYTES_PER_STATE: usize = 64;

pub(super) fn numbers_in<'n>(
    packed: &[u8],
    buffer: &'n mut [i64; MAX_NUMBERS],
) -> Option<&'n [i64]> {
    let Item::Numbers(numbers) = Unpacker::new(packed).item() else { return None };
    let used = buffer.get_mut(..numbers.len())?;
    used.iter_mut().zip(numbers.iter()).for_each(|(place, n)| *place = n);
    Some(used)
}

/// The problem on simpler states.
pub(super) struct Simpler<'p, 'a> {
    pub(super) problem: &'p RunningProblem<'a>,
    pub(super) start: Key,
    /// `None` if there is a goal test.
    pub(super) goal: Option<Key>,
    /// The moves on such states, if they are proved.
    pub(super) moves: Option<Moves>,
}

impl<'a> Simpler<'_, 'a> {
    /// It fails only with `TooLarge`, `TooMany` or `Stopped`. Backwards, it finds the states that can reach the goal. Forwards, it
    /// finds those that either end can reach.
    pub(super) fn table(&self, monitor: &mut Monitor) -> Result<Distances, Unbuilt> {
        let goal =
            self.goal.as_ref().and_then(integers_in).filter(|goal| goal.len() <= MAX_NUMBERS);
        if let Some((moves, goal)) = self.moves.as_ref().zip(goal) {
            match Distances::of_moves(moves, &goal, numbers_in, self.threads(), monitor) {
                Err(Unbuilt::Unsuited) => {}
                built => return built,
            }
        }
        let backward = self.problem.reversed();
        let mut stored = Stored::new(self, backward.as_ref(), monitor)?;
        self.explore(&mut stored, monitor).map_err(|unbuilt| match unbuilt {
            Unbuilt::Stopped(Stop::Limit(Limit::Memory)) => Unbuilt::TooMany(stored.found),
            Unbuilt::Stopped(stop) => Unbuilt::Stopped(on_simpler_state(stop)),
            other => other,
        })
    }

    fn threads(&self) -> usize {
        self.problem.executor.script_call().session.threads()
    }

    fn explore(
        &self,
        stored: &mut Stored<'_, 'a>,
        monitor: &mut Monitor,
    ) -> Result<Distances, Unbuilt> {
        let buffer = &mut [0; MAX_NUMBERS];
        let mut extent = numbers_in(stored.states.get(0), buffer).map(Extent::of);
        let (mut covered, mut next_try) = (0, FIRST_TRY);
        while !stored.expand_until(next_try, monitor)? {
            for number in std::mem::replace(&mut covered, stored.found)..covered {
                // The start is left to the sweep, since it may lie far from the states that are known.
                let is_start =
                    stored.states.get(number) == identity(self.start.packed()) && number > 0;
                let state = numbers_in(stored.states.get(number), buffer);
                extent.take_if(|it| !is_start && state.and_then(|state| it.cover(state)).is_none());
            }
            let is_dense =
                |it: &&mut Extent| it.entries() <= MAX_ENTRIES_PER_STATE * covered as f64;
            if let Some(dense) = extent.as_mut().filter(is_dense) {
                match self.ranked(stored, (dense, covered), monitor) {
                    Err(Unbuilt::Sparse) => monitor.share_done = None,
                    Err(Unbuilt::Unsuited) => (extent, monitor.share_done) = (None, None),
                    built => return built,
                }
            }
            if next_try == SURVEY_AT {
                self.refuse_if_vast(stored, extent.as_ref(), monitor)?;
            }
            next_try *= 2;
        }
        Ok(stored.finish(monitor)?)
    }

    fn ranked(
        &self,
        stored: &Stored<'_, 'a>,
        known: (&mut Extent, usize),
        monitor: &mut Monitor,
    ) -> Result<Distances, Unbuilt> {
        let (start, goal) = (
            integers_in(&self.start).unwrap_or_default(),
            self.goal.as_ref().and_then(integers_in),
        );
        let test = |state: &[i64]| self.problem.is_goal(&key_of_integers(state));
        let goal = match &goal {
            Some(goal) if stored.is_backward => Goal::Behind(goal),
            Some(goal) => Goal::Ahead(goal),
            None => Goal::Test(&test),
        };
        let ends = Ends { start: &start, goal };
        Distances::of_rules(stored.rules, ends, known, numbers_in, self.threads(), monitor)
    }

    /// Fails if the states can be neither ranked nor stored within the memory limit. If there were few enough to store,
    /// then of so many random walks two would end in the same one, but for a chance of one in a billion.
    fn refuse_if_vast(
        &self,
        stored: &Stored,
        extent: Option<&Extent>,
        monitor: &mut Monitor,
    ) -> Result<(), Unbuilt> {
        let limit = self.problem.executor.script_call().session.memory_limit();
        if extent.is_some_and(|extent| extent.entries() * 0.625 < limit as f64) {
            return Ok(());
        }
        let (most, mut ends) = (limit / LEAST_BYTES_PER_STATE, ByteSet::default());
        // The script's own generator is left as it was.
        let rng = &mut Rng::seed_from_u64(0);
        while ends.len() * ends.len() / 2 < 21 * most {
            let mut state = self.goal.as_ref().unwrap_or(&self.start).clone();
            let mut before = state.clone();
            for _ in 0..WALK_STEPS {
                monitor.pulse()?;
                let mut steps = stored.rules.expand(&state)?;
                steps.retain(|step| step.1 != before);
                if !steps.is_empty() {
                    let next = steps.swap_remove(rng.random_range(0..steps.len())).1;
                    before = std::mem::replace(&mut state, next);
                }
                steps.clear();
                stored.rules.recycle(steps);
            }
            if !ends.insert(identity(state.packed()), monitor)?.1 {
                return Ok(());
            }
        }
        Err(Unbuilt::TooMany(most))
    }
}

/// A breadth-first search that stores every state and step.
struct Stored<'p, 'a> {
    rules: &'p RunningProblem<'a>,
    is_backward: bool,
    states: ByteSet,
    /// The number of the states, which outlasts them.
    found: usize,
    queue: VecDeque<Key>,
    steps: StepGraph,
    goals: Vec<usize>,
}

impl<'p, 'a> Stored<'p, 'a> {
    fn new(
        simpler: &Simpler<'p, 'a>,
        backward: Option<&'p RunningProblem<'a>>,
        monitor: &Monitor,
    ) -> Searched<Self> {
        let (mut states, mut queue) = (ByteSet::default(), VecDeque::new());
        for root in simpler.goal.iter().chain(backward.is_none().then_some(&simpler.start)) {
            if states.insert(identity(root.packed()), monitor)?.1 {
                queue.push_back(root.clone());
            }
        }
        Ok(Self {
            rules: backward.unwrap_or(simpler.problem),
            is_backward: backward.is_some(),
            found: states.len(),
            states,
            queue,
            steps: StepGraph::default(),
            goals: Vec::from_iter(simpler.goal.is_some().then_some(0)),
        })
    }

    /// Goes on until it has found so many states, and says whether it has finished first.
    fn expand_until(&mut self, states: usize, monitor: &mut Monitor) -> Searched<bool> {
        while self.found < states {
            let Some(state) = self.queue.pop_front() else { return Ok(true) };
            monitor.expand()?;
            if self.rules.rules.is_goal.is_some() && self.rules.is_goal(&state)? {
                self.goals.push(self.found - self.queue.len() - 1);
            }
            let mut all = self.rules.expand(&state)?;
            monitor.counts.generated += all.len() as u64;
            for (action, next) in all.drain(..) {
                let (number, is_new) = self.states.insert(identity(next.packed()), monitor)?;
                self.steps.add(number, self.rules.cost(action), monitor)?;
                self.queue.extend(is_new.then_some(next));
            }
            self.rules.recycle(all);
            self.steps.end_state(monitor)?;
            self.found = self.states.len();
        }
        Ok(false)
    }

    fn finish(&mut self, monitor: &mut Monitor) -> Searched<Distances> {
        let (states, steps) = (std::mem::take(&mut self.states), std::mem::take(&mut self.steps));
        let steps = if self.is_backward { steps } else { steps.reversed(monitor)? };
        let distances = steps.distances(&self.goals, monitor)?;
        Distances::of_states(states, &distances, self.is_backward, numbers_in, monitor)
    }
}

impl Rules for RunningProblem<'_> {
    fn neighbors(&self, state: &[i64]) -> Searched<Option<Vec<(Vec<i64>, f64)>>> {
        let steps = self.expand(&key_of_integers(state))?;
        Ok(steps
            .iter()
            .map(|(action, next)| Some((integers_in(next)?, self.cost(*action))))
            .collect())
    }

    fn shared(&self) -> Option<SharedRules<'_>> {
        self.rules.successors.repeatable().map(shared_rules)
    }
}

fn on_simpler_state(stop: Stop) -> Stop {
    let Stop::Abort(cause) = stop else { return stop };
    let remark = "an abstraction runs the problem's own rules on the states that `project` makes";
    cause.downcast().map_or_else(Stop::Abort, |error| abort(context(error, remark.to_owned())))
}
