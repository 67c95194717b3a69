//! `verify`.

use rhai::Dynamic;

use crate::script::interface::{Call, Options, Registry, functions};
use crate::script::runtime::Fallible;
use crate::script::solving::AnyProblem;
use crate::script::solving::{PathAlgorithm, PathJob, Run, Verdict};

pub(super) fn register(registry: &mut Registry) {
    registry.value::<Verdict>();
    registry.functions(bindings());
}

functions!(
    /// Checks an answer that any program made: an array of states from the start on, or of moves. It
    /// finds the first step that is not legal, or else whether any cheaper solution exists; every
    /// optimal answer passes. The options limit the search for a cheaper one.
    /// ```
    /// let p = puzzle("1 2 3 / 4 5 6 / x 7 8");
    /// assert(verify(p, ["right", "right"]).optimal);
    /// assert(verify(p, ["up", "down", "right", "right"]).valid);
    /// assert(!verify(p, ["left"]).valid);
    /// ```
    #[options(max_nodes, max_seconds)]
    #[method(PathAlgorithm::Fastest)]
    fn verify(
        call: &Call,
        problem: AnyProblem,
        answer: &Dynamic,
        options: Options,
    ) -> Fallible<Verdict> {
        let of_run = answer.read_lock::<Run>().map(|run| run.states());
        let Some(answer) = of_run.or_else(|| answer.flatten_clone().into_array().ok()) else {
            return call.reject("an answer is an array of states or of moves", answer);
        };
        let search = PathJob::new(None, &options)?;
        match problem.follow(&answer, call)? {
            Ok(cost) => Ok(Verdict::of_solution(cost, &problem.search(&search)?)),
            Err(reason) => Ok(Verdict::invalid(reason)),
        }
    }
);
