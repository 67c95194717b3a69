//! What a problem and a heuristic promise in order to be compiled into a tuned search.

use crate::search::cost::Cost;
use crate::search::path::problem::Problem;

/// A problem whose `successors` has no side effects and takes less time than a read from main
/// memory, so that a search may call it merely to learn what to prefetch.
pub(crate) trait Cheap: Problem {
    /// No state has more successors than this.
    const MAX_SUCCESSORS: usize;
}

/// A heuristic in its own type of number. It has no side effects, cannot fail and marks no dead
/// ends. Its values must equal the estimates of the `Heuristic` that offers the tuned search.
pub(crate) trait Inlined<P: Problem>: Sync {
    /// It must hold any cost of the problem exactly.
    type Value: Cost + Send + Sync;

    fn value(&self, state: &P::State) -> Self::Value;

    /// The value of `state`, which `action` reached from a state of value `before`.
    #[inline(always)]
    fn value_after(
        &self,
        _before: Self::Value,
        _action: P::Action,
        state: &P::State,
    ) -> Self::Value {
        self.value(state)
    }
}
