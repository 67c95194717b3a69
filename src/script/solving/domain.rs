//! What a path problem needs in order to meet scripts.

use std::sync::Arc;

use rhai::{Array, Dynamic};

use super::heuristic::{BuiltIn, GoalTables};
use super::results::{Outcome, Step, Trail};
use super::sums::{Sum, may_be_rounded};

use crate::jit::{Input, Runner};
use crate::script::interface::Call;
use crate::script::runtime::Fallible;
use crate::search::path::{Batches, Heuristic, Path, Problem, TieBreak};
use crate::search::{Monitor, Searched};

/// A heuristic that runs no script code.
pub(crate) type SharedHeuristic<P> = Arc<dyn Heuristic<P> + Send + Sync>;

/// A heuristic that is ready for one search.
pub(crate) type Estimator<'a, P> = Arc<dyn Heuristic<P> + 'a>;

/// A `Problem` whose states and moves scripts can see. Only the first six items are required.
pub(crate) trait Domain: Problem + Sized {
    /// For messages: "sliding tiles".
    const NAME: &'static str;

    /// Whether its costs are lengths that are rounded at any scale, so that nobody expects an exact sum.
    const COSTS_ARE_ROUNDED: bool = false;

    fn state_value(&self, state: &Self::State) -> Dynamic;

    fn state_of(&self, value: &Dynamic, call: &Call) -> Fallible<Self::State>;

    /// The label of the move that led to `state`.
    fn label(&self, action: Self::Action, state: &Self::State) -> Dynamic;

    /// `()` if there is only a goal test.
    fn goal_value(&self) -> Dynamic;

    /// The built-in heuristic for a search that is given none. It never overestimates.
    fn standard_heuristic(&self) -> BuiltIn;

    /// Whether a built-in heuristic is consistent here, whichever state it is aimed at, and backwards too.
    fn is_consistent(&self, which: BuiltIn) -> bool {
        which == self.standard_heuristic()
    }

    /// Whether every step is known to have a step back at the same cost.
    fn is_undirected(&self) -> bool {
        false
    }

    /// Whether the steps backward come from a user's code, which may not match the steps forward.
    const IS_REVERSED_BY_USER: bool = false;

    /// What a user can do if `bidirectional` finds that it cannot be reversed.
    const HOW_TO_REVERSE: &'static str = "give it a `goal` state and `predecessors`; if every step can be undone, they are its successors";

    /// The value of a state that a move from `before` led to. It may show what that move changed.
    fn state_value_after(&self, _before: &Self::State, state: &Self::State) -> Dynamic {
        self.state_value(state)
    }

    /// The problem that path searches are given, if it lacks moves that no best path needs.
    fn without_useless_moves(&self) -> Option<Self> {
        None
    }

    /// For `verify`: why a move is not legal in a state, or without a move, what the goal lacks there.
    fn unmet_condition(
        &self,
        _state: &Self::State,
        _label: Option<&Dynamic>,
        _monitor: &mut Monitor,
    ) -> Searched<Option<String>> {
        Ok(None)
    }

    /// A built-in heuristic other than `zero`; `None` if it does not suit this domain.
    fn built_in(&self, _which: BuiltIn, _call: &Call) -> Fallible<Option<SharedHeuristic<Self>>> {
        Ok(None)
    }

    /// Likewise for a `Special` heuristic, from what it prepared for the goal.
    fn special(&self, _prepared: &GoalTables) -> Option<SharedHeuristic<Self>> {
        None
    }

    /// For a domain that makes every heuristic itself, the user's too.
    fn estimator(
        &self,
        _heuristic: &super::heuristic::Heuristic,
    ) -> Option<Fallible<Estimator<'_, Self>>> {
        None
    }

    /// Whether a heuristic that was made for `other` serves this problem too.
    fn shares_heuristics_with(&self, _other: &Self) -> bool {
        false
    }

    /// How compiled code sees a state. The default serves numbers and arrays of them.
    fn input(&self) -> Option<Input> {
        Input::like(&self.state_value(&self.start()))
    }

    /// Lends the words of a state, if it fits the description. Overriding this saves making the
    /// state's script value.
    fn with_words<R>(
        &self,
        state: &Self::State,
        input: &Input,
        read: impl FnOnce(&[i64]) -> R,
    ) -> Option<R> {
        let mut words = Vec::new();
        input.write(&self.state_value(state), &mut words).map(|()| read(&words))
    }

    /// IDA*'s batches for a compiled heuristic, if the domain has them.
    fn batches<'a>(&'a self, _code: &'a Runner) -> Option<Box<dyn Batches<Self> + 'a>> {
        None
    }

    /// For a domain whose paths take longer to turn into script values than to find.
    fn trail(&self, _path: &Path<Self>) -> Option<Box<dyn Trail>> {
        None
    }

    /// An optimal path, if the domain has a faster way to one than A* with its standard heuristic.
    /// There is no `call` on a worker's thread.
    fn fastest(
        &self,
        _threads: usize,
        _call: Option<&Call>,
        _monitor: &mut Monitor,
    ) -> Option<Searched<Path<Self>>> {
        None
    }

    /// A* on a smaller form of the states, with the same path and counts.
    fn own_astar(
        &self,
        _heuristic: &dyn Heuristic<Self>,
        _tie_break: TieBreak,
        _reopen: bool,
        _monitor: &mut Monitor,
    ) -> Option<Searched<Path<Self>>> {
        None
    }

    /// Greedy search with the option `preferred`, if the domain is a planning task.
    fn preferred_greedy(&self, _monitor: &mut Monitor) -> Option<Searched<Path<Self>>> {
        None
    }

    /// Leaves out, from now on, the sequences of moves that are proved needless in a search without a reached set.
    /// The error is a clause that says why none can be.
    fn prune(&self) -> Result<(), &'static str> {
        Err(
            "the proof needs a problem made by `problem(...)`, whose moves do the same in every state",
        )
    }

    /// Jump point search, if the domain is a grid.
    fn jump_points(
        &self,
        _heuristic: &dyn Heuristic<Self>,
        _tie_break: TieBreak,
        _reopen: bool,
        _monitor: &mut Monitor,
    ) -> Option<Searched<Path<Self>>> {
        None
    }
}

/// About what a state and a label take as script values.
pub(super) const BYTES_PER_STEP: usize = 256;

/// Adds a path to a result, as script values.
pub(super) fn with_path<D: Domain>(
    outcome: Outcome,
    domain: &D,
    path: &Path<D>,
    call: &Call,
) -> Fallible<Outcome> {
    call.session.reserve(path.states.len(), BYTES_PER_STEP)?;
    let measures = outcome.measures.with_path(domain, path);
    if measures.cost.is_some_and(may_be_rounded::<D>) {
        let costs = path.actions.iter().map(|&action| domain.total_cost(&[action]));
        costs.fold(Sum::ZERO, Sum::plus).checked::<D>(call)?;
    }
    let trail = domain.trail(path);
    let states = if trail.is_some() { &[] } else { &path.states[..] };
    let steps = path.actions.iter().zip(states.iter().skip(1));
    let later = states.windows(2).map(|pair| domain.state_value_after(&pair[0], &pair[1]));
    Ok(Outcome {
        path: states.iter().take(1).map(|start| domain.state_value(start)).chain(later).collect(),
        moves: steps.map(|(&action, state)| domain.label(action, state)).collect(),
        trail,
        measures,
        state: domain.state_value(path.last()),
        ..outcome
    })
}

/// The successors of a state, as `step`s.
pub(crate) fn steps_from<D: Domain>(domain: &D, state: &Dynamic, call: &Call) -> Fallible<Array> {
    let (state, mut steps) = (domain.state_of(state, call)?, Array::new());
    let keep = |action: D::Action, next: D::State| {
        let (label, cost) = (domain.label(action, &next), domain.total_cost(&[action]));
        let state = domain.state_value_after(&state, &next);
        steps.push(Dynamic::from(Step { state, label, cost }));
    };
    call.to_the_end(|_| domain.successors(&state, None, keep))?;
    Ok(steps)
}
