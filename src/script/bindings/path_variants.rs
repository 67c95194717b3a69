//! Path searches that save work by meeting in the middle, by forgetting states, or by settling for a dearer path.

use crate::script::interface::{Options, Registry, functions};
use crate::script::runtime::Fallible;
use crate::script::solving::AnyProblem;
use crate::script::solving::{Heuristic, PathAlgorithm, PathJob, Run};

pub(super) fn register(registry: &mut Registry) {
    registry.functions(bindings());
}

functions!(
    /// Searches from the start and from the goal at once: finds the cheapest path, and each side need
    /// go only half way. A problem of one's own needs a `goal` and `predecessors`. It uses a heuristic
    /// only if it is given one, which must never overestimate, and which going backwards gets the start as its `goal`.
    /// It trusts `predecessors` to give every step.
    /// ```
    /// let p = puzzle("724506831");
    /// assert(bidirectional(p).steps == 20 && bidirectional(p).expanded < bfs(p).expanded / 10);
    /// assert(bidirectional(p, manhattan).expanded < bidirectional(p).expanded / 4);
    /// ```
    #[options(max_nodes, max_seconds, compile, trace)]
    #[method(PathAlgorithm::Bidirectional)]
    fn bidirectional(
        problem: AnyProblem,
        heuristic: Option<Heuristic>,
        options: Options,
    ) -> Fallible<Run> {
        problem.search(&PathJob::new(heuristic, &options)?)
    }

    /// Recursive best-first search: finds a path as cheap as that of `astar`, in almost no memory. It
    /// forgets a subtree whenever another looks better, and so may expand a state many times.
    /// ```
    /// assert_eq(rbfs(puzzle("724506831"), manhattan).steps, 20);
    /// ```
    #[options(max_steps, max_nodes, max_seconds, compile, trace)]
    #[method(PathAlgorithm::RecursiveBestFirst)]
    fn rbfs(problem: AnyProblem, heuristic: Option<Heuristic>, options: Options) -> Fallible<Run> {
        problem.search(&PathJob::new(heuristic, &options)?)
    }

    /// Budgeted tree search: finds a path as cheap as that of `ida_star`, in as little memory. It raises its
    /// bound so that each pass is several times as large as the last, and so needs few where costs are real numbers.
    /// ```
    /// let p = problem(#{ start: [0, 0], goal: [4, 4], successors: |s| [0, 1].map(|i| { let t = s; t[i] += 1; step(t, i, sqrt(2.0 + s[0] * i + s[1])) }) });
    /// assert(budgeted(p).cost == ida_star(p).cost && budgeted(p).expanded < ida_star(p).expanded / 10);
    /// ```
    #[options(max_steps, max_nodes, max_seconds, weight, prune, compile, trace)]
    #[method(PathAlgorithm::Budgeted)]
    fn budgeted(
        problem: AnyProblem,
        heuristic: Option<Heuristic>,
        options: Options,
    ) -> Fallible<Run> {
        problem.search(&PathJob::new(heuristic, &options)?)
    }

    /// Focal search: of the states whose f is within `weight` times the least f, expands the one that
    /// looks nearest to the goal. The path costs at most `weight` times the least, if the heuristic
    /// never overestimates.
    /// ```
    /// let run = focal(puzzle("867254301"), manhattan, #{ weight: 1.5 });
    /// assert(run.bound <= 31 && run.cost <= 1.5 * run.bound);
    /// ```
    #[options(max_steps, max_nodes, max_seconds, weight, compile, trace)]
    #[method(PathAlgorithm::Focal)]
    fn focal(problem: AnyProblem, heuristic: Option<Heuristic>, options: Options) -> Fallible<Run> {
        problem.search(&PathJob::new(heuristic, &options)?)
    }

    /// Anytime A*: finds a first path soon, by weighted A*, and then cheaper ones, until the cheapest
    /// is proved or a limit comes. It is solved if it has any path; its `bound` says how much
    /// cheaper one might be, and its `improvements` lists them all.
    /// ```
    /// let run = anytime(puzzle("867254301"), manhattan, #{ weight: 5 });
    /// assert(run.improvements[0].cost > 31 && run.cost == 31 && run.bound == 31);
    /// ```
    #[options(max_steps, max_nodes, max_seconds, weight, compile, trace)]
    #[method(PathAlgorithm::Anytime)]
    fn anytime(
        problem: AnyProblem,
        heuristic: Option<Heuristic>,
        options: Options,
    ) -> Fallible<Run> {
        problem.search(&PathJob::new(heuristic, &options)?)
    }

    /// Beam search: goes level by level, and keeps only the `width` states of least g + h in each.
    /// It needs little memory, but may miss the cheapest path, or be stuck where there is one.
    /// ```
    /// assert(beam(random_puzzles(4, 4, 1)[0], linear_conflict, #{ width: 1000 }).solved);
    /// ```
    #[options(max_steps, max_nodes, max_seconds, weight, width, compile, trace)]
    #[method(PathAlgorithm::Beam)]
    fn beam(problem: AnyProblem, heuristic: Option<Heuristic>, options: Options) -> Fallible<Run> {
        problem.search(&PathJob::new(heuristic, &options)?)
    }
);
