//! The built-in heuristics, and ways to combine any.
//!
//! A search recognises these functions and runs the core's own code. The bodies here serve direct
//! calls.

use std::rc::Rc;

use rhai::{Dynamic, FnPtr};

use super::points::{point_of, required_point};
use super::tiles::AnyBoard;
use crate::domains::graph::distance;
use crate::domains::grid::Metric;
use crate::domains::tiles::{self, Board, Puzzle};
use crate::script::experiment::fingerprint_and_sources;
use crate::script::interface::{Argument, Call, List, Registry, Text, functions};
use crate::script::rules::{Abstraction, ScriptProblem};
use crate::script::runtime::{Fallible, OrFail, count, fail, number};
use crate::script::solving::Heuristic;

pub(super) fn register(registry: &mut Registry) {
    registry.functions(bindings());
}

fn measure(
    board: AnyBoard,
    goal: Option<AnyBoard>,
    heuristic: fn(&Board, &Board) -> u32,
) -> Fallible<u32> {
    let puzzle = Puzzle::new(board.0, goal.map(|goal| goal.0)).or_fail()?;
    Ok(heuristic(puzzle.start(), puzzle.goal()))
}

fn across(metric: Metric, from: &Dynamic, to: &Dynamic, call: &Call) -> Fallible<Dynamic> {
    let ([x, y], [u, v]) = (required_point(from, call)?, required_point(to, call)?);
    Ok(number(metric.across(x - u, y - v)))
}

functions!(
    /// Always 0, on any problem. A* with it is uniform cost search.
    /// ```
    /// let p = puzzle("x13425786");
    /// assert_eq(astar(p, zero).expanded, ucs(p).expanded);
    /// ```
    fn zero(_state: &Dynamic, _goal: Option<&Dynamic>) -> i64 {
        0
    }

    /// The number of tiles that are out of place. The blank is not a tile.
    /// ```
    /// assert_eq(misplaced(board("123450786"), board("123456780")), 1);
    /// ```
    fn misplaced(board: AnyBoard, goal: Option<AnyBoard>) -> Fallible<u32> {
        measure(board, goal, tiles::misplaced)
    }

    /// The rows and columns between each tile and its place, summed. It is the standard heuristic
    /// for sliding tiles, and for a grid with four moves, where it takes two cells `[x, y]`.
    /// ```
    /// assert_eq(manhattan(board("780654123"), board("123456780")), 14);
    /// assert_eq(manhattan([0, 0], [3, 4]), 7);
    /// ```
    fn manhattan(call: &Call, state: &Dynamic, goal: Option<&Dynamic>) -> Fallible<Dynamic> {
        let board = |value: &Dynamic| {
            let wrong = || call.reject("manhattan takes boards, or two cells [x, y]", value);
            AnyBoard::read(value, call)?.map_or_else(wrong, Ok)
        };
        match goal {
            Some(goal) if point_of(state).is_some() => across(Metric::Manhattan, state, goal, call),
            _ => measure(board(state)?, goal.map(board).transpose()?, tiles::manhattan).map(count),
        }
    }

    /// The distance between two cells by straight and diagonal steps, with no walls in the way. It
    /// is the standard heuristic for a grid with eight moves.
    /// ```
    /// assert_eq(octile([0, 0], [3, 1]), 2 + sqrt(2));
    /// ```
    fn octile(call: &Call, cell: &Dynamic, goal: &Dynamic) -> Fallible<Dynamic> {
        across(Metric::Octile, cell, goal, call)
    }

    /// `manhattan`, plus two moves for each tile that must leave its own row or column to let
    /// others pass.
    /// ```
    /// assert_eq(linear_conflict(board("780654123"), board("123456780")), 24);
    /// ```
    fn linear_conflict(board: AnyBoard, goal: Option<AnyBoard>) -> Fallible<u32> {
        measure(board, goal, tiles::linear_conflict)
    }

    /// The distance as the crow flies. It is the standard heuristic for a scene, and for a graph with
    /// positions unless some edge costs less than its length. Called directly, it takes two points
    /// `[x, y]`.
    /// ```
    /// let g = graph([[0, 1]], #{ positions: [[0, 0, 0], [1, 3, 4]] });
    /// assert_eq(astar(route(g), straight_line).cost, 5);
    /// assert_eq(straight_line(g.position(0), g.position(1)), 5);
    /// ```
    fn straight_line(point: &Dynamic, goal: &Dynamic) -> Fallible<f64> {
        match (point_of(point), point_of(goal)) {
            (Some(a), Some(b)) => Ok(distance(a, b)),
            _ => fail(
                "called directly, straight_line takes two points [x, y]\n\
                 for vertices, write `straight_line(g.position(a), g.position(b))`",
            ),
        }
    }

    /// A heuristic that gives the largest of several estimates. It is admissible if they all are,
    /// which their sum is not.
    /// ```
    /// let h = max_of([misplaced, |b, goal| manhattan(b, goal)]);
    /// assert_eq(astar(puzzle("724506831"), h).steps, 20);
    /// ```
    fn max_of(call: &Call, heuristics: List) -> Fallible<FnPtr> {
        if heuristics.is_empty() {
            return fail("max_of needs at least one heuristic");
        }
        let read = |item: &Dynamic| {
            Heuristic::read(item, call)?
                .map_or_else(|| call.reject("max_of takes functions", item), Ok)
        };
        let mut parts = Vec::new();
        for part in heuristics.iter().map(read) {
            match part? {
                Heuristic::MaxOf(inner) => parts.extend(inner),
                part => parts.push(part),
            }
        }
        Ok(Heuristic::MaxOf(parts).into_function())
    }

    /// A heuristic for a problem written in script, derived from its rules. `project` maps a state to a
    /// simpler one, on which the same rules run, and the estimate is the true distance there. A note says
    /// whether it is proved sound. It also serves problems that differ only in their start, and its table is
    /// made again if something that the rules read has changed.
    /// ```
    /// let turns = |s| [s.extract(1) + [s[0]], [s[1], s[0]] + s.extract(2)];
    /// let p = problem(#{ start: [4, 2, 0, 3, 1], goal: [0, 1, 2, 3, 4], successors: turns });
    /// let h = abstraction(p, |s| s.map(|v| min(v, 3)));
    /// assert_eq(astar(p, h).cost, ucs(p).cost);
    /// ```
    fn abstraction(call: &Call, problem: &Dynamic, project: &Dynamic) -> Fallible<FnPtr> {
        let Some(problem) = problem.flatten_clone().try_cast::<ScriptProblem>() else {
            return fail(format!(
                "abstraction needs a problem made by `problem(...)`, not {}\nfor sliding tiles, use `pattern_database`",
                call.describe(problem)
            ));
        };
        let Some(project) = project.flatten_clone().try_cast() else {
            return call
                .reject("`project` must be a function from a state to a simpler one", project);
        };
        Ok(Heuristic::Special(Rc::new(Abstraction::new(
            &problem,
            project,
            fingerprint_and_sources,
            call,
        )?))
        .into_function())
    }

    /// The same heuristic under another name, for results and reports.
    /// ```
    /// assert_eq(astar(puzzle("x13425786"), named("h1", misplaced)).heuristic, "h1");
    /// ```
    fn named(label: Text, heuristic: Heuristic) -> FnPtr {
        Heuristic::Named(label.into(), heuristic.unnamed().clone().into()).into_function()
    }
);
