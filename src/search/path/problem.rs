//! What a path search needs to know about a domain.

use std::hash::Hash;

use crate::search::cost::Cost;
use crate::search::monitor::Monitor;
use crate::search::stop::{Limit, Searched, Stop};

/// A search problem, as in Russell and Norvig, *Artificial Intelligence: A Modern Approach*, 4th
/// edition, section 3.1. The first four methods define it. The rest are optional knowledge.
pub(crate) trait Problem {
    type State: Clone + Eq + Hash + 'static;
    /// One step. It holds enough to tell its cost and the state that it left.
    type Action: Copy;
    type Cost: Cost;

    fn start(&self) -> Self::State;

    fn is_goal(&self, state: &Self::State) -> Searched<bool>;

    /// Visits the successors of `state` in the domain's fixed order, leaving out the state from
    /// which `last` came.
    fn successors(
        &self,
        state: &Self::State,
        last: Option<Self::Action>,
        visit: impl FnMut(Self::Action, Self::State),
    ) -> Searched<()>;

    fn cost(&self, action: Self::Action) -> Self::Cost;

    /// As `successors`, but may leave out detours: states that the previous state reaches in one
    /// step, at no more than the two steps would cost. Returns the number of all successors,
    /// including those left out, so that the counts do not depend on it.
    #[inline(always)]
    fn successors_without_detours(
        &self,
        state: &Self::State,
        last: Option<Self::Action>,
        mut visit: impl FnMut(Self::Action, Self::State),
    ) -> Searched<u64> {
        let mut count = 0;
        self.successors(
            state,
            last,
            #[inline(always)]
            |action, state| {
                count += 1;
                visit(action, state);
            },
        )?;
        Ok(count)
    }

    /// Shows the successors of a state that will be expanded soon, so that their entries in the
    /// reached set can be loaded early. It must have no side effects, and is worth implementing
    /// only if it takes less time than a read from main memory.
    #[inline(always)]
    fn preview_successors(
        &self,
        _state: &Self::State,
        _last: Option<Self::Action>,
        _visit: impl FnMut(&Self::State),
    ) {
    }

    /// Starts to load what `successors` and `cost` will read, for a state that has just been reached.
    #[inline(always)]
    fn prefetch(&self, _state: &Self::State) {}

    /// Whether `successors` does leave out the state from which `last` came. If not, because an action
    /// cannot tell that state, the search itself leaves it out.
    #[inline(always)]
    fn skips_parent(&self) -> bool {
        true
    }

    /// Whether a path can soon return to a state that it has passed, other than by stepping
    /// straight back. If so, IDA* and iterative deepening skip the states on the current path. A
    /// domain may say no only if every step has a cost and `is_solvable` recognises every hopeless
    /// start.
    #[inline(always)]
    fn has_short_cycles(&self) -> bool {
        true
    }

    /// No step costs less than this.
    fn least_step(&self) -> f64 {
        0.0
    }

    /// The cost of a whole path, as it is reported.
    fn total_cost(&self, actions: &[Self::Action]) -> f64 {
        actions.iter().fold(0.0, |sum, &action| sum + self.cost(action).into())
    }

    /// A bound or an estimate, in the terms of `total_cost`.
    fn as_reported(&self, cost: f64) -> f64 {
        cost
    }

    /// The problem run backwards, if it can be: from the goal to the start, with every move turned
    /// round at the same cost.
    fn reversed(&self) -> Option<Self>
    where
        Self: Sized,
    {
        None
    }

    /// Does beforehand whatever would make `reversed` take long.
    fn prepare_to_reverse(&self, _: &mut Monitor) -> Searched<()> {
        Ok(())
    }

    /// A proof that there is no solution, if one can be had at next to no cost.
    fn disproof(&self) -> Option<&'static str> {
        None
    }

    /// Whether a solution exists, if the domain can tell. This may take a pass over the problem,
    /// which is given up if the monitor's search has to stop.
    fn is_solvable(&self, _: &Monitor) -> Option<bool> {
        None
    }

    /// How many states there are, if `number` gives each a different value below that.
    fn numbered_states(&self) -> Option<usize> {
        None
    }

    /// The number of a state. It is asked only of a problem that has `numbered_states`.
    fn number(&self, _state: &Self::State) -> usize {
        0
    }
}

/// States from the start on, and the actions between them.
pub(crate) struct Path<P: Problem> {
    pub(crate) states: Vec<P::State>,
    pub(crate) actions: Vec<P::Action>,
}

impl<P: Problem> Path<P> {
    pub(crate) fn at_start(problem: &P) -> Self {
        Self { states: vec![problem.start()], actions: Vec::new() }
    }

    pub(crate) fn last(&self) -> &P::State {
        &self.states[self.actions.len()]
    }

    pub(crate) fn push(&mut self, action: P::Action, state: P::State) {
        self.actions.push(action);
        self.states.push(state);
    }

    pub(crate) fn cost(&self, problem: &P) -> f64 {
        problem.total_cost(&self.actions)
    }
}

/// What a search left untried, which decides what it may claim when it runs out of states.
#[derive(Clone, Copy, Default)]
pub(super) struct Untried {
    /// The limit on steps, if it cut a path short.
    pub(super) beyond_steps: Option<u64>,
    pub(super) dead_ends: bool,
}

impl Untried {
    /// Why a search that has run out of states has no path.
    pub(super) fn reason(self, problem: &impl Problem, monitor: &Monitor) -> Stop {
        match self.beyond_steps {
            Some(steps) => Stop::Limit(Limit::Steps(steps)),
            // The heuristic may be wrong about its dead ends, so they prove nothing.
            None if self.dead_ends && problem.is_solvable(monitor) != Some(false) => Stop::DeadEnds,
            None => Stop::Exhausted,
        }
    }
}
