//! The algorithms that find a path.

use rhai::{Array, Dynamic};

use super::graphs::SharedGraph;
use crate::domains::graph::Route;
use crate::script::interface::{Argument, Call, Options, Registry, functions};
use crate::script::runtime::Fallible;
use crate::script::solving::AnyProblem;
use crate::script::solving::{Heuristic, PathAlgorithm, PathJob, PathSubject, Run, Step};

pub(super) fn register(registry: &mut Registry) {
    registry.value::<Run>();
    registry.value::<Step>();
    registry.functions(bindings());
}

functions!(
    /// Breadth-first search: finds the path with the fewest moves, whatever they cost.
    /// ```
    /// let g = graph([["s", "g", 5], ["s", "a", 1], ["a", "g", 1]]);
    /// assert_eq(bfs(route(g, "s", "g")).path, ["s", "g"]);
    /// ```
    #[options(max_steps, max_nodes, max_seconds, tie_break, goal_test, tree_search, compile, trace)]
    #[method(PathAlgorithm::BreadthFirst)]
    fn bfs(problem: AnyProblem, options: Options) -> Fallible<Run> {
        problem.search(&PathJob::new(None, &options)?)
    }

    /// Depth-first search: follows the first move as far as it goes, and never returns to a state.
    /// Its path may be very long.
    /// ```
    /// let g = graph([[0, 1], [1, 2], [2, 3], [0, 3]]);
    /// assert_eq(dfs(route(g)).path, [0, 1, 2, 3]);
    /// ```
    #[options(max_steps, max_nodes, max_seconds, tie_break, tree_search, compile, trace)]
    #[method(PathAlgorithm::DepthFirst)]
    fn dfs(problem: AnyProblem, options: Options) -> Fallible<Run> {
        problem.search(&PathJob::new(None, &options)?)
    }

    /// Uniform cost search, or Dijkstra's algorithm: finds the cheapest path.
    /// ```
    /// let g = graph([["s", "g", 5], ["s", "a", 1], ["a", "g", 1]]);
    /// assert_eq(ucs(route(g, "s", "g")).cost, 2);
    /// ```
    #[options(max_steps, max_nodes, max_seconds, tie_break, tree_search, compile, trace)]
    #[method(PathAlgorithm::UniformCost)]
    fn ucs(problem: AnyProblem, options: Options) -> Fallible<Run> {
        problem.search(&PathJob::new(None, &options)?)
    }

    /// Iterative deepening: finds the path with the fewest moves, in almost no memory.
    /// ```
    /// assert_eq(iddfs(puzzle("x13425786")).steps, 4);
    /// ```
    #[options(max_steps, max_nodes, max_seconds, tie_break, compile, trace)]
    #[method(PathAlgorithm::IterativeDeepening)]
    fn iddfs(problem: AnyProblem, options: Options) -> Fallible<Run> {
        problem.search(&PathJob::new(None, &options)?)
    }

    /// Greedy best-first search: expands the state that looks nearest to the goal. It is quick,
    /// and its path is seldom the cheapest.
    /// ```
    /// assert(greedy(puzzle("724506831"), manhattan).steps >= 20);
    /// ```
    #[options(max_steps, max_nodes, max_seconds, tie_break, tree_search, preferred, compile, trace)]
    #[method(PathAlgorithm::Greedy)]
    fn greedy(
        problem: AnyProblem,
        heuristic: Option<Heuristic>,
        options: Options,
    ) -> Fallible<Run> {
        problem.search(&PathJob::new(heuristic, &options)?)
    }

    /// A* search: finds the cheapest path if the heuristic never overestimates. Without a heuristic
    /// it uses the domain's standard one.
    /// ```
    /// let run = astar(puzzle("724506831"), manhattan);
    /// assert_eq([run.steps, run.expanded], [20, 99]);
    /// ```
    #[options(
        max_steps,
        max_nodes,
        max_seconds,
        weight,
        tie_break,
        reopen,
        tree_search,
        compile,
        trace
    )]
    #[method(PathAlgorithm::AStar)]
    fn astar(problem: AnyProblem, heuristic: Option<Heuristic>, options: Options) -> Fallible<Run> {
        problem.search(&PathJob::new(heuristic, &options)?)
    }

    /// Iterative deepening A*: finds a path as cheap as that of `astar`, in almost no memory. It
    /// suits problems with few different costs, such as the 15-puzzle; for others, see `budgeted`.
    /// ```
    /// assert_eq(ida_star(puzzle("867254301"), linear_conflict).steps, 31);
    /// ```
    #[options(max_steps, max_nodes, max_seconds, weight, prune, threads, compile, trace)]
    #[method(PathAlgorithm::IdaStar)]
    fn ida_star(
        problem: AnyProblem,
        heuristic: Option<Heuristic>,
        options: Options,
    ) -> Fallible<Run> {
        problem.search(&PathJob::new(heuristic, &options)?)
    }

    /// The steps that lead from a state of a problem, or from a vertex of a graph, in the order in
    /// which searches try them.
    /// ```
    /// let p = puzzle("1 2 3 / 4 5 6 / 7 8 x");
    /// assert_eq(successors(p, p.start).map(|step| step.label), ["up", "left"]);
    /// ```
    fn successors(call: &Call, problem: &Dynamic, state: &Dynamic) -> Fallible<Array> {
        if let Some(graph) = problem.read_lock::<SharedGraph>() {
            return Route { graph: graph.clone(), from: 0, to: 0 }.steps_from(state, call);
        }
        match AnyProblem::read(problem, call)? {
            Some(subject) => subject.steps_from(state, call),
            None => call.reject("successors needs a problem or a graph", problem),
        }
    }
);
