//! The answer, with no choices to make.

use rhai::Dynamic;

use crate::domains::queens::Queens;
use crate::script::interface::{Argument, Call, Options, Registry, functions, option};
use crate::script::rules::ScriptCsp;
use crate::script::runtime::{Fallible, fail};
use crate::script::solving::AnyProblem;
use crate::script::solving::repair_queens;
use crate::script::solving::{PathAlgorithm, PathJob, Run};

pub(super) fn register(registry: &mut Registry) {
    registry.functions(bindings());
}

functions!(
    /// Finds an optimal solution by the fastest exact method. For a puzzle that is IDA* on all cores,
    /// with pattern tables chosen by the puzzle's size and difficulty and by what is cached. So the
    /// answer repeats from run to run, but the counts may not, and they are not printed. A problem written
    /// in script is searched from both ends if its rules only move values about. `predecessors` is not used.
    /// A constraint problem is searched with strong propagation, for as many `solutions` as are wanted.
    /// ```
    /// assert_eq(solve(puzzle("2 8 3 4 / 1 6 7 x / 5 10 11 12 / 9 13 14 15")).status, "solved");
    /// ```
    #[options(max_steps, max_nodes, max_seconds, threads, solutions, compile)]
    #[method(PathAlgorithm::Fastest)]
    fn solve(call: &Call, subject: &Dynamic, options: Options) -> Fallible<Run> {
        if let Some(csp) = ScriptCsp::read(subject, call)? {
            return csp.solve(&options);
        }
        if options.get(&option::solutions)?.is_some() {
            return fail(
                "solve would ignore the option `solutions`, which is for constraint problems",
            );
        }
        if let Some(queens) = subject.read_lock::<Queens>() {
            return repair_queens(
                &Dynamic::from(queens.rows().len() as i64),
                &PathJob::new(None, &options)?,
                true,
            );
        }
        match AnyProblem::read(subject, call)? {
            Some(problem) => problem.search(&PathJob::new(None, &options)?),
            None => call.reject("solve needs a problem", subject),
        }
    }
);
