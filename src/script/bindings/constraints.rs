//! Constraint problems. `solve` and `min_conflicts` take them too.

use rhai::{Array, Dynamic, FnPtr};

use super::items::Items;
use crate::script::containers::share_in;
use crate::script::interface::{Argument, Call, Options, Registry, functions};
use crate::script::rules::{ScriptConstraint, ScriptCsp};
use crate::script::runtime::Fallible;
use crate::script::solving::{Run, Verdict, register_subject};

pub(super) fn register(registry: &mut Registry) {
    register_subject::<ScriptCsp>(registry);
    registry.value::<ScriptConstraint>();
    registry.functions(bindings());
}

/// `None` for a single value. A string is one, although `for` can go through it.
fn items_in(value: &Dynamic, call: &Call) -> Fallible<Option<Array>> {
    if let Some(share) = share_in(value) {
        return items_in(&share.value(), call);
    }
    match call.types().name_of(value) {
        "array" | "range" | "set" | "dict" | "queue" => {
            Ok(Items::read(value, call)?.map(Items::into_array))
        }
        _ => Ok(None),
    }
}

fn variables_in(value: &Dynamic, call: &Call) -> Fallible<Array> {
    Ok(items_in(value, call)?.unwrap_or_else(|| vec![value.flatten_clone()]))
}

functions!(
    /// A constraint problem. `domains` is a map or a dict from each variable to an array or a range of its values,
    /// or an array of those, whose variables are 0, 1, and so on. Variables and values are tried in the order that they
    /// have there, which for a map is alphabetical. `constraints` is an array. `show`, if it is given, turns an
    /// assignment into text for pictures and pages.
    /// ```
    /// let p = csp(#{ domains: #{ x: 1..4, y: [1, 2] }, constraints: [constraint(["x", "y"], |x, y| x == 2 * y)] });
    /// assert_eq(solve(p).state, #{ x: 2, y: 1 });
    /// ```
    fn csp(call: &Call, definition: &Dynamic) -> Fallible<ScriptCsp> {
        ScriptCsp::new(definition, &|value| items_in(value, call), call)
    }

    /// A constraint on an array of variables. `test` takes one value for each, and returns whether they are allowed.
    /// Its answers may be remembered, so it must depend on nothing that changes during a search.
    /// ```
    /// let sum = constraint([0, 1, 2], |a, b, c| a + b == c);
    /// assert_eq(solve(csp(#{ domains: filled(3, 1..4), constraints: [sum] }), #{ solutions: "all" }).count, 3);
    /// ```
    fn constraint(call: &Call, variables: &Dynamic, test: FnPtr) -> Fallible<ScriptConstraint> {
        ScriptConstraint::new(variables_in(variables, call)?, test, call)
    }

    /// The constraint that no two of these variables have equal values.
    /// ```
    /// let pigeons = csp(#{ domains: filled(30, 0..29), constraints: [all_different(0..30)] });
    /// assert_eq(solve(pigeons).status, "unsolvable");
    /// ```
    fn all_different(call: &Call, variables: &Dynamic) -> Fallible<ScriptConstraint> {
        Ok(ScriptConstraint::all_different(variables_in(variables, call)?, call))
    }

    /// The textbook's search of a constraint problem. Its `expanded` counts the variables chosen, and its `generated`
    /// the values tried. `solve` is faster, and `min_conflicts` is the local search.
    /// ```
    /// let p = csp(#{ domains: filled(3, ["r", "g", "b"]), constraints: [all_different(0..3)] });
    /// assert_eq([backtracking(p).generated, backtracking(p, #{ inference: "forward" }).generated], [6, 3]);
    /// ```
    #[options(
        inference,
        variable_order,
        value_order,
        solutions,
        max_nodes,
        max_seconds,
        trace,
        compile
    )]
    fn backtracking(csp: ScriptCsp, options: Options) -> Fallible<Run> {
        csp.backtracking(&options)
    }

    /// The domains once they are arc consistent, in the form in which they were given. It stops at the first that
    /// becomes empty, since there is then no solution.
    /// ```
    /// let p = csp(#{ domains: [1..4, 1..4], constraints: [constraint([0, 1], |a, b| a < b)] });
    /// assert_eq(ac3(p), [[1, 2], [2, 3]]);
    /// ```
    #[options(max_seconds, compile)]
    fn ac3(csp: ScriptCsp, options: Options) -> Fallible<Dynamic> {
        csp.ac3(&options)
    }

    /// Checks an assignment, or the `state` of a result. Its `reason` names the first constraint that is broken.
    /// ```
    /// let p = csp(#{ domains: filled(3, 1..4), constraints: [all_different(0..3)] });
    /// assert_eq(verify(p, [1, 2, 1]).reason, "all_different([0, 1, 2]) is broken by [0] = 1, [2] = 1.");
    /// ```
    fn verify(call: &Call, csp: ScriptCsp, assignment: &Dynamic) -> Fallible<Verdict> {
        match assignment.read_lock::<Run>().map(|run| run.state.clone()) {
            Some(state) if state.is_unit() => {
                Ok(Verdict::invalid("The search found no assignment.".to_owned()))
            }
            state => csp.verify(state.as_ref().unwrap_or(assignment), call),
        }
    }
);
