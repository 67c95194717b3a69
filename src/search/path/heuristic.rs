//! Estimates of the cost from a state to the goal.

use std::sync::Arc;

use super::problem::Problem;
use super::sweep::{Incremental, Regular, Sweeper};
use crate::search::cost::Cost;
use crate::search::stop::Searched;

pub(crate) trait Heuristic<P: Problem> {
    type Value: Cost;

    /// Whether `update` is as `Problem::IS_CHEAP` says of `successors`.
    const IS_CHEAP: bool = false;

    fn estimate(&self, state: &P::State) -> Searched<Self::Value>;

    /// The estimate of `state`, which `action` reached from a state estimated at `before`.
    #[inline]
    fn update(
        &self,
        _before: Self::Value,
        _action: P::Action,
        state: &P::State,
    ) -> Searched<Self::Value> {
        self.estimate(state)
    }

    /// A faster way for IDA* through subtrees without a goal, on any number of threads.
    fn sweeper<'a>(&'a self, _problem: &'a P) -> Option<Box<dyn Sweeper<P> + 'a>> {
        None
    }
}

impl<P: Problem, H: Heuristic<P>> Heuristic<P> for Arc<H> {
    type Value = H::Value;

    #[inline]
    fn estimate(&self, state: &P::State) -> Searched<H::Value> {
        H::estimate(self, state)
    }

    #[inline]
    fn update(&self, before: H::Value, action: P::Action, state: &P::State) -> Searched<H::Value> {
        H::update(self, before, action, state)
    }

    fn sweeper<'a>(&'a self, problem: &'a P) -> Option<Box<dyn Sweeper<P> + 'a>> {
        H::sweeper(self, problem)
    }
}

/// Vouches that a heuristic has no side effects, so that it can be swept by its `update`.
pub(crate) struct Pure<'a, H>(pub(crate) &'a H);

impl<P: Regular, H: Heuristic<P, Value: Send + Sync> + Sync> Incremental<P> for Pure<'_, H> {
    type Value = H::Value;
    /// `None` after an error or a dead end.
    type Memo = Option<H::Value>;

    const IS_SLOW: bool = true;

    fn begin(&self, state: &P::State) -> Self::Memo {
        self.0.estimate(state).ok()
    }

    #[inline(always)]
    fn advance(&self, memo: &mut Self::Memo, _: P::Key, action: P::Action, state: &P::State) {
        *memo = memo.and_then(|before| self.0.update(before, action, state).ok());
    }

    #[inline(always)]
    fn settle(&self, memo: &mut Self::Memo) -> Option<H::Value> {
        memo.filter(|h| !h.is_dead_end())
    }
}

pub(crate) struct Zero;

impl<P: Problem> Heuristic<P> for Zero {
    type Value = P::Cost;

    #[inline]
    fn estimate(&self, _: &P::State) -> Searched<P::Cost> {
        Ok(P::Cost::ZERO)
    }
}

type EstimateFn<'a, S> = dyn Fn(&S) -> Searched<f64> + 'a;

/// Any heuristic behind one type, so that only the hot ones need algorithms compiled for them.
/// An infinite estimate marks a dead end.
pub(crate) struct Estimator<'a, S>(Box<EstimateFn<'a, S>>);

impl<'a, S: 'a> Estimator<'a, S> {
    pub(crate) fn new(estimate: impl Fn(&S) -> Searched<f64> + 'a) -> Self {
        Self(Box::new(estimate))
    }

    pub(crate) fn of<P: Problem<State = S>>(heuristic: impl Heuristic<P> + 'a) -> Self {
        Self::new(move |state| heuristic.estimate(state).map(Into::into))
    }

    pub(crate) fn max_of(parts: Vec<Self>) -> Self {
        Self::new(move |state| {
            parts.iter().try_fold(0.0, |most: f64, part| Ok(most.max(part.0(state)?)))
        })
    }

    pub(crate) fn weighted(self, weight: f64) -> Self {
        if weight == 1.0 {
            return self;
        }
        Self::new(move |state| self.0(state).map(|h| if h.is_dead_end() { h } else { h * weight }))
    }
}

impl<P: Problem> Heuristic<P> for Estimator<'_, P::State> {
    type Value = f64;

    #[inline]
    fn estimate(&self, state: &P::State) -> Searched<f64> {
        self.0(state)
    }
}
