//! What a path search needs to know about a domain.

use std::hash::Hash;

use crate::search::cost::Cost;
use crate::search::stop::{Limit, Searched, Stop};

/// See `Problem::IS_CHEAP`.
pub(super) const MAX_CHEAP_SUCCESSORS: usize = 8;

pub(crate) trait Problem {
    type State: Clone + Eq + Hash + 'static;
    /// One step. It holds enough to tell its cost and the state that it left.
    type Action: Copy;
    type Cost: Cost;

    /// Whether a method without memory must keep a path from crossing itself. A domain may say no
    /// if every step has a cost, cycles are long, and `disproof` catches every hopeless start.
    const CHECK_CYCLES: bool = true;

    /// Whether `successors` has no side effects, takes less time than a read from memory, and visits
    /// at most `MAX_CHEAP_SUCCESSORS`. A search may then call it just to load ahead.
    const IS_CHEAP: bool = false;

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

    /// As `successors`, but may leave out those that the state before has a step to, at no more
    /// than the two steps would cost. Gives the number of all successors, visited or not.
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

    fn cost(&self, action: Self::Action) -> Self::Cost;

    /// The cost of a whole path, as it is reported.
    fn total_cost(&self, actions: &[Self::Action]) -> f64 {
        actions.iter().fold(0.0, |sum, &action| sum + self.cost(action).into())
    }

    /// The problem run backwards, if it can be: from the goal to the start, with every move turned
    /// round at the same cost.
    fn reversed(&self) -> Option<Self>
    where
        Self: Sized,
    {
        None
    }

    /// A proof that there is no solution, if one can be had at next to no cost.
    fn disproof(&self) -> Option<&'static str> {
        None
    }

    /// Whether a solution exists, if the domain can tell. This may take a pass over the problem.
    fn is_solvable(&self) -> Option<bool> {
        None
    }

    /// How many states there are, if `number` gives each a different value below that.
    fn numbered_states(&self) -> Option<usize> {
        None
    }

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
    pub(super) fn verdict(self, problem: &impl Problem) -> Stop {
        match self.beyond_steps {
            Some(steps) => Stop::Limit(Limit::Steps(steps)),
            // A heuristic's word is no proof.
            None if self.dead_ends && problem.is_solvable() != Some(false) => Stop::DeadEnds,
            None => Stop::Exhausted,
        }
    }
}
