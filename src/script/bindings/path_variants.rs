//! Path searches that save work by meeting in the middle, or by forgetting states.

use crate::script::interface::{Options, Registry, functions};
use crate::script::runtime::Fallible;
use crate::script::solving::AnyProblem;
use crate::script::solving::{Heuristic, PathJob, PathMethod, Run};

pub(super) fn register(registry: &mut Registry) {
    registry.functions(bindings());
}

functions!(
    /// Uniform cost search from the start and from the goal at once: finds the cheapest path, and
    /// each side need go only half way. A problem of one's own needs a `goal` and `predecessors`.
    /// ```
    /// let p = puzzle("724506831");
    /// assert(bidirectional(p).steps == 20 && bidirectional(p).expanded < bfs(p).expanded / 10);
    /// ```
    #[options(max_nodes, max_seconds, compile, trace)]
    #[method(PathMethod::Bidirectional)]
    fn bidirectional(problem: AnyProblem, options: Options) -> Fallible<Run> {
        problem.search(&PathJob::new(None, &options)?)
    }

    /// Beam search: goes level by level, and keeps only the `width` states of least g + h in each.
    /// It needs little memory, but may miss the cheapest path, or be stuck where there is one.
    /// ```
    /// assert(beam(random_puzzles(4, 4, 1)[0], linear_conflict, #{ width: 1000 }).solved);
    /// ```
    #[options(max_steps, max_nodes, max_seconds, weight, width, compile, trace)]
    #[method(PathMethod::Beam)]
    fn beam(problem: AnyProblem, heuristic: Option<Heuristic>, options: Options) -> Fallible<Run> {
        problem.search(&PathJob::new(heuristic, &options)?)
    }
);
