//! Which script values can be searched: a row for each domain.

use rhai::Dynamic;

use super::graphs::SharedGraph;
use super::grids::SharedGrid;
use super::routes::AnyRoute;
use super::scenes::SharedScene;
use super::tiles;
use crate::domains::queens::Queens;
use crate::domains::tiles::{Board, Puzzle};
use crate::script::interface::{Argument, Call};
use crate::script::runtime::{Fallible, fail};
use crate::script::solving::{LocalSubject, PathSubject, ScriptLandscape, ScriptProblem};

pub(super) type AnyProblem = Box<dyn PathSubject>;

pub(super) type AnyLandscape = Box<dyn LocalSubject>;

impl Argument<'_> for AnyProblem {
    const KIND: &'static str = "problem";

    fn read(value: &Dynamic, call: &Call) -> Fallible<Option<Self>> {
        if let Some(puzzle) = value.read_lock::<Puzzle>() {
            Ok(Some(tiles::subject(*puzzle)))
        } else if let Some(route) = value.read_lock::<AnyRoute>() {
            Ok(Some(route.subject()))
        } else if let Some(problem) = value.read_lock::<ScriptProblem>() {
            Ok(Some(Box::new(problem.clone())))
        } else {
            not_a_problem(value, call)
        }
    }
}

impl Argument<'_> for AnyLandscape {
    const KIND: &'static str = "queens, landscape or problem";

    fn read(value: &Dynamic, call: &Call) -> Fallible<Option<Self>> {
        if let Some(queens) = value.read_lock::<Queens>() {
            Ok(Some(Box::new(queens.clone())))
        } else if let Some(landscape) = value.read_lock::<ScriptLandscape>() {
            Ok(Some(Box::new(landscape.clone())))
        } else {
            Ok(AnyProblem::read(value, call)?.map(|problem| problem as Self))
        }
    }
}

fn not_a_problem<T>(value: &Dynamic, call: &Call) -> Fallible<T> {
    let advice = if value.is::<Board>() || value.is_string() {
        "make a problem of a board with `puzzle(start)` or `puzzle(start, goal)`"
    } else if value.is::<SharedGraph>() {
        "make a problem of a graph with `route(graph, from, to)`"
    } else if value.is::<SharedScene>() || value.is::<SharedGrid>() {
        "make a problem of it with `route(map)` or `route(map, [x, y], [x, y])`"
    } else if value.is::<Queens>() {
        "queens have no path to find: use `simulated_annealing`, `first_choice` or `steepest_descent`"
    } else if value.is::<ScriptLandscape>() {
        "a landscape has no path to find: use a local search, such as `simulated_annealing`"
    } else {
        "make one with `puzzle(...)`, `route(...)` or `problem(...)`"
    };
    fail(format!("{} needs a problem, not {}\n{advice}", call.name, call.describe(value)))
}
