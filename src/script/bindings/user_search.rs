//! What a search of one's own needs besides containers.

use rhai::{Dynamic, DynamicReadLock, EvalAltResult, Map, Position};

use crate::script::containers::Dict;
use crate::script::interface::{Call, Registry, functions};
use crate::script::runtime::{Fallible, Namespace, fail};
use crate::script::solving::{AnyProblem, Reported, Run};

pub(super) fn register(registry: &mut Registry) {
    registry.functions(bindings());
    // Rhai tries an indexer for a property that it does not know, and keeps its own error if that
    // gives `ErrorIndexingType`.
    registry.syntax(|engine, _| {
        engine.register_indexer_get(|run: &mut Run, name: &str| -> Fallible<Dynamic> {
            let found = run.reported.as_ref().and_then(|reported| reported.extras.get(name));
            let unknown = || {
                EvalAltResult::ErrorIndexingType("result [string]".into(), Position::NONE).into()
            };
            found.cloned().ok_or_else(unknown)
        });
    });
}

/// The name of the `fn` in whose text the call stands.
fn caller(call: &Call) -> Option<String> {
    let at = call.context.call_position();
    let files = call.session.imported.borrow();
    let all = files.iter().map(|file| &file.names).chain([&call.session.code.main]);
    all.flat_map(Namespace::named_functions)
        .find(|function| {
            !at.is_none()
                && (function.body.start_position()..=function.body.end_position()).contains(&at)
        })
        .map(|function| function.name.to_string())
}

functions!(
    /// Whether a state is a goal of a problem.
    /// ```
    /// let p = puzzle("123456x78");
    /// assert(is_goal(p, p.goal) && !is_goal(p, p.start));
    /// ```
    fn is_goal(call: &Call, problem: AnyProblem, state: &Dynamic) -> Fallible<bool> {
        problem.has_goal(state, call)
    }

    /// The result of a search of your own, which `print`, `report`, `draw`, `verify` and `compare` take.
    /// `path` is the states from the start on, or `()` for none; a step that is not legal is an error.
    /// The status is `"solved"` if the path ends at a goal, and else `"stuck"`. `details` may give another
    /// `status` and its `reason`; the `algorithm`, which is otherwise named for the `fn` that calls this;
    /// the `heuristic`; and `expanded`, `generated`, `reached`, `reopened`, `iterations`, `value` and
    /// `seconds`, which are otherwise `()`. Any other key becomes a property, and a column in `compare`.
    /// ```
    /// let trip = route(graph([["s", "a", 2], ["a", "g", 3]]));
    /// let run = result(trip, ["s", "a", "g"], #{ expanded: 2, largest_frontier: 1 });
    /// assert_eq([run.status, run.cost, run.largest_frontier], ["solved", 5, 1]);
    /// ```
    fn result(
        call: &Call,
        problem: AnyProblem,
        path: &Dynamic,
        details: Option<DynamicReadLock<Map>>,
    ) -> Fallible<Run> {
        let states = path.as_array_ref().ok();
        if states.is_none() && !path.is_unit() {
            return fail(format!(
                "a path is an array of states, or `()` if there is none, not {}",
                call.describe(path)
            ));
        }
        let algorithm = caller(call).unwrap_or_else(|| "search".to_owned());
        let reported =
            Reported::read(details.map(|map| map.clone()).unwrap_or_default(), algorithm, call)?;
        problem.result(states.as_ref().map(|states| &states[..]), reported, call)
    }

    /// A dict from each state that the start can reach to its least cost, the nearest first.
    /// ```
    /// let d = distances(puzzle("123x"));
    /// assert_eq([d.len, max(d.values)], [12, 6]);
    /// ```
    fn distances(call: &Call, problem: AnyProblem) -> Fallible<Dict> {
        problem.distances(call)
    }
);
