//! The pictures of a constraint problem, and the table, the tree and the page of a backtracking search.

use std::collections::BTreeSet;

use rhai::Dynamic;
use serde_json::{Value as Json, json};

use super::traces::summary;
use crate::report::drawings::{
    Try, TryResult, backtracking_tree, captioned, constraint_graph, panels,
};
use crate::report::page::{self, Stage};
use crate::report::{Picture, Table};
use crate::script::interface::Call;
use crate::script::runtime::{Fallible, Value, context, fail};
use crate::script::solving::{Found, Model, Run};
use crate::search::constraints::{self, Attempt, AttemptLog, AttemptResult};

/// A search tree is drawn as it stood after this many values were tried.
const MAX_TRIES: usize = 120;
const MAX_LINES: usize = 100_000;

/// `values` has one for each variable.
pub(super) fn graph_of(
    model: &Model,
    values: Option<&[constraints::Value]>,
    call: &Call,
) -> Fallible<Picture> {
    let mut scopes: BTreeSet<Vec<usize>> = BTreeSet::new();
    for constraint in &model.csp.constraints {
        let scope = Vec::from_iter(BTreeSet::from_iter(constraint.variables.iter().copied()));
        match scope[..] {
            [] | [_] => {}
            [a, b, c] if !constraint.has_test => {
                scopes.extend([vec![a, b], vec![a, c], vec![b, c]])
            }
            _ => drop(scopes.insert(scope)),
        }
    }
    let size = model.len() + scopes.iter().map(|scope| scope.len() - 1).sum::<usize>();
    if size > MAX_LINES {
        return fail(format!(
            "{size} variables and lines are too many to draw: the most is {MAX_LINES}"
        ));
    }
    let types = call.types();
    let variable = |x: usize| {
        (model.variable_label(x, types), values.map(|all| model.value_label(all[x], types)))
    };
    let variables: Vec<_> = (0..model.len()).map(variable).collect();
    call.wait_for(move || constraint_graph(&variables, &Vec::from_iter(scopes)))
}

/// Its last state as the user's `show` writes it, or else on the constraint graph.
pub(super) fn of_run(run: &Run, found: &Found, call: &Call) -> Fallible<Picture> {
    let state = Some(&run.state).filter(|state| !state.is_unit());
    let picture = match state.zip(run.own_show(call.types())) {
        Some((state, show)) => panels(&[(String::new(), show.text(state, call)?)], false),
        None => {
            let values = state.map(|state| found.model.read(state, call)).transpose()?;
            graph_of(&found.model, values.and_then(Result::ok).as_deref(), call)?
        }
    };
    Ok(captioned(picture, &summary(run, call).join("\n")))
}

/// A backtracking search that has a log: the run itself, or the same search done again with a trace. `None` for any
/// other search, and if that cannot be done.
pub(super) fn logged(run: &Run, call: &Call) -> Fallible<Option<Run>> {
    let Some(found) = run.found.as_ref().filter(|_| run.climb.is_none()) else { return Ok(None) };
    let own = found.log.is_some().then(|| run.clone());
    if found.log.as_ref().is_some_and(|log| found.is_traced || !log.is_cut) {
        return Ok(own);
    }
    Ok(run.origin.traced::<Run>(call)?.filter(|again| again.equals(run, call.types())).or(own))
}

fn parts(logged: &Run) -> (&Found, &AttemptLog) {
    logged
        .found
        .as_ref()
        .and_then(|found| Some((found, found.log.as_ref()?)))
        .expect("it has a log")
}

pub(super) fn explanation(logged: &Run, call: &Call) -> Fallible<Table> {
    let table = parts(logged).0.explanation(call.types()).expect("it has a log");
    Ok(call.session.check().map(|()| table)?)
}

pub(super) fn tree_of(logged: &Run, call: &Call) -> Picture {
    let ((Found { model, .. }, log), types) = (parts(logged), call.types());
    let tried = |attempt: &Attempt| Try {
        depth: attempt.depth,
        label: model.assigning(attempt.variable, attempt.value, types),
        result: match attempt.result {
            AttemptResult::Conflict => TryResult::Conflict,
            AttemptResult::Emptied(_) => TryResult::EmptyDomain,
            AttemptResult::Consistent => TryResult::Consistent,
            AttemptResult::Solution => TryResult::Solution,
        },
    };
    let tries: Vec<Try> = log.attempts.iter().take(MAX_TRIES).map(tried).collect();
    let mut caption = summary(logged, call);
    if (tries.len() as u64) < logged.counts.generated {
        caption.push(format!(
            "The tree is drawn as it stood after {} values were tried.",
            tries.len()
        ));
    }
    captioned(backtracking_tree(&tries), &caption.join("\n"))
}

/// What the user's `show` makes of the start and of each attempt; nothing if there is no `show`.
fn shown_states(traced: &Run, call: &Call) -> Fallible<Vec<Json>> {
    let (Found { model, .. }, log) = parts(traced);
    let Some(show) = traced.own_show(call.types()).filter(|_| log.start.len() == model.len())
    else {
        return Ok(Vec::new());
    };
    let state = |domains: &[&[constraints::Value]]| {
        let text = show.text(&model.partial_assignment(domains), call);
        let remark =
            || "on a page, a variable is `()` unless it has exactly one value left".to_owned();
        Ok(json!([text.map_err(|error| context(error, remark()))?, []]))
    };
    let mut states: Vec<Fallible<Json>> =
        vec![Ok(state(&Vec::from_iter(log.start.iter().map(Vec::as_slice)))?)];
    log.replay(&mut |_, domains| {
        states.push(state(domains));
        states.last().is_some_and(Result::is_ok)
    });
    states.into_iter().collect()
}

/// `report/page/attempts.js` describes the JSON.
pub(super) fn page(traced: &Run, call: &Call) -> Fallible<String> {
    let ((found, log), types) = (parts(traced), call.types());
    let model = &found.model;
    let attempt = |attempt: &Attempt| {
        let result = match attempt.result {
            AttemptResult::Conflict => "which breaks a constraint".to_owned(),
            AttemptResult::Emptied(x) => {
                format!("which empties the domain of {}", model.variable_label(x, types))
            }
            AttemptResult::Consistent => "which is consistent".to_owned(),
            AttemptResult::Solution => "which completes a solution".to_owned(),
        };
        let narrowed =
            attempt.narrowed.iter().map(|(x, left)| json!([x, model.listed(left, types)]));
        let value = model.value_label(attempt.value, types);
        let label = model.assigning(attempt.variable, attempt.value, types);
        json!([attempt.depth, attempt.variable, value, label, result, narrowed.collect::<Json>()])
    };
    let show = traced.own_show(types);
    let text_of = |state: &Dynamic, values: &[constraints::Value]| match &show {
        Some(show) => show.text(state, call),
        None => {
            let line = |x: usize| model.assigning(x, values[x], types);
            Ok((0..values.len()).map(line).collect::<Vec<_>>().join("\n"))
        }
    };
    let solution =
        found.solutions.kept().next().map(|values| text_of(&traced.state, values)).transpose()?;
    let data = json!({
        "story": {
            "kind": "attempts",
            "variables": (0..model.len()).map(|x| model.variable_label(x, types)).collect::<Json>(),
            "domains": log.start.iter().map(|values| model.listed(values, types)).collect::<Json>(),
            "attempts": log.attempts.iter().map(attempt).collect::<Json>(),
            "isCut": log.is_cut,
        },
        "states": shown_states(traced, call)?,
        "solution": solution.map(|text| json!({ "heading": "", "stops": [{ "state": [text, []], "caption": "" }] })),
        "ending": format!("The end: {}.", traced.ending().trim_end_matches('.')),
    });
    let mut remarks = summary(traced, call);
    let title = remarks.remove(0);
    remarks.extend(found.shortfall());
    Ok(page::page(&title, &remarks, &Stage::Words { is_verbatim: show.is_some() }, &[], 0.0, data))
}
