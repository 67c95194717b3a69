//! A traced run as the data of its page. `report/page/views.js` describes that JSON.

use rhai::Dynamic;
use serde_json::{Value as Json, json};

use super::maps::Setting;
use super::traces::{charts, step_names, summary};
use crate::domains::queens::Queens;
use crate::domains::tiles::Board;
use crate::formats::json::number;
use crate::report::drawings::Pieces;
use crate::report::page::{self, Stage};
use crate::report::rounded;
use crate::script::interface::Call;
use crate::script::runtime::{Fallible, Types, fail};
use crate::script::solving::{Order, Run, Story, Trace, label, leaving_order};
use crate::search::Status;
use crate::search::trace::{Overshoot, PathLog};

/// The cell of each piece, if the state is a board or queens.
fn cells_of(state: &Dynamic) -> Option<([usize; 2], Vec<usize>)> {
    if let Some(board) = state.read_lock::<Board>() {
        let cells =
            board.places()[1..board.shape().len()].iter().map(|&cell| cell.into()).collect();
        return Some(([board.shape().rows(), board.shape().cols()], cells));
    }
    let queens = state.read_lock::<Queens>()?;
    let n = queens.rows().len();
    let cells = queens.rows().iter().enumerate().map(|(column, &row)| row as usize * n + column);
    Some(([n, n], cells.collect()))
}

/// A problem of one's own may mix its states; they have a board only if all share it.
fn board_for(states: &[Dynamic], more: &[Dynamic]) -> Option<Stage> {
    let kind = |state: &Dynamic| cells_of(state).map(|(size, _)| (size, state.is::<Board>()));
    let first = kind(states.iter().chain(more).next()?)?;
    let ([rows, cols], is_board) =
        Some(first).filter(|_| states.iter().chain(more).all(|s| kind(s) == Some(first)))?;
    let cell = (420.0 / rows.max(cols) as f64).floor().min(90.0);
    Some(if is_board {
        Stage::Tiles(Pieces::tiles(rows, cols, cell, None))
    } else {
        Stage::Queens(Pieces::queens(rows))
    })
}

/// How f is worked out, if a weight has a part in it.
fn formula(story: &Story) -> Option<String> {
    let Story::Path { order, weight, .. } = story else { return None };
    let weight = rounded(weight.filter(|&weight| weight != 1.0)?);
    Some(if *order == Order::ByH { format!("{weight} × h") } else { format!("g + {weight} × h") })
}

fn path_json(run: &Run, trace: &Trace, log: &PathLog, weight: f64, types: &Types) -> Json {
    let nodes = log.nodes.iter().enumerate().map(|(at, node)| {
        let [g, h, f] = trace.costs(at).map(|x| x.map(number));
        json!([node.state, node.parent, node.born, node.gone, g, h, f])
    });
    let overshoot = |Overshoot { count, least }: &Overshoot<usize>| {
        let row = |&(state, g, h): &(usize, f64, f64)| {
            json!([
                state,
                number(g),
                (weight > 0.0).then(|| number(Trace::unweighted(h, weight))),
                number(g + h)
            ])
        };
        json!([count, least.iter().map(row).collect::<Json>()])
    };
    let limit = match run.algorithm.as_str() {
        "ida_star" => Some("bound"),
        "iddfs" => Some("depth limit"),
        _ => None,
    };
    // JSON has no infinity, which is the bound once a side has no state left.
    let both_ends = log.both_ends.as_ref().map(|it| {
        json!({ "meetings": it.meetings, "lastBound": it.last_bound, "isSettled": it.last_bound.is_some() })
    });
    json!({
        "kind": "path", "bothEnds": both_ends, "nodes": nodes.collect::<Json>(), "queue": leaving_order(trace, types),
        "steps": log.steps, "passes": log.passes, "limit": limit,
        "overshoots": log.overshoots.iter().map(overshoot).collect::<Json>(),
        "formula": formula(&trace.story), "focus": focus(&trace.story), "goal": log.goal, "isCut": log.is_cut,
    })
}

/// The weight of a focal search.
fn focus(story: &Story) -> Option<f64> {
    match story {
        Story::Path { order: Order::Focal(weight), .. } => Some(*weight),
        _ => None,
    }
}

fn story_json(run: &Run, trace: &Trace, types: &Types) -> Json {
    match &trace.story {
        Story::Path { log, weight, .. } => path_json(run, trace, log, weight.unwrap_or(1.0), types),
        Story::Local(log) => {
            let moments = log.moments.iter().map(|m| json!([m.iteration, m.value, m.temperature]));
            json!({ "kind": "local", "moments": moments.collect::<Json>() })
        }
    }
}

/// What a reader must know in order to follow the column f.
fn remark_on_f(run: &Run, story: &Story) -> Option<String> {
    if let Some(weight) = focus(story).map(rounded) {
        return Some(format!(
            "With the weight {weight}, it expands the state of least h among those whose f is within {weight} times the least f."
        ));
    }
    match run.algorithm.as_str() {
        "rbfs" => Some("A state's f is raised to that of its parent, and to the least f of a subtree that was searched and forgotten.".to_owned()),
        _ if matches!(story, Story::Path { log, .. } if log.both_ends.as_ref().is_some_and(|it| it.meets_in_the_middle)) => Some("On each side, h is the estimate to the other end. f is the greater of g + h and 2g, so that neither side goes beyond the middle.".to_owned()),
        "bidirectional" if run.heuristic.is_some() => Some("On each side, h is the estimate to the other end. f = g + (h - h′) / 2, where h′ is the estimate back to the side's own end.".to_owned()),
        _ => formula(story).map(|formula| format!("The heuristic has a weight: f = {formula}.")),
    }
}

pub(super) fn page(run: &Run, call: &Call) -> Fallible<String> {
    if run.trace.is_none() && run.is_traced() {
        return super::constraints::page(run, call);
    }
    let Some(trace) = &run.trace else {
        return fail(
            "only a traced run can be saved as a page\nsearch with the option `trace: true`",
        );
    };
    let (types, setting) = (call.types(), Setting::of(&run.origin.subject(), call)?);
    let show = run.own_show(types);
    let state_json = |state: &Dynamic| {
        let text =
            show.as_ref().map_or_else(|| Ok(label(state, types)), |show| show.text(state, call))?;
        let place: Json = match &setting {
            Some(setting) => json!(
                setting.map.at(setting.place(state, call)).map(|c| (c * 100.0).round() / 100.0)
            ),
            None => cells_of(state).map(|(_, cells)| cells).unwrap_or_default().into(),
        };
        Fallible::Ok(json!([text, place]))
    };
    let is_local = matches!(trace.story, Story::Local(_));
    // A local search has a path only if it searched a problem, and its states may have been too large to keep.
    let path = if is_local && (trace.states.is_empty() || run.labels().is_empty()) {
        Vec::new()
    } else {
        run.states()
    };
    let stop = |(state, caption): (&Dynamic, String)| {
        Fallible::Ok(json!({ "state": state_json(state)?, "caption": caption }))
    };
    let stops = path.iter().zip(step_names(run, call)).map(stop).collect::<Fallible<Vec<_>>>()?;
    let heading =
        if run.status == Status::Solved { "The solution" } else { "The path that it took" };
    let has_path = if is_local { !stops.is_empty() } else { run.status == Status::Solved };
    let data = json!({
        "story": story_json(run, trace, types),
        "states": trace.states.iter().map(state_json).collect::<Fallible<Json>>()?,
        "start": stops.first().map(|stop| &stop["state"]),
        "solution": has_path.then(|| json!({ "heading": heading, "stops": stops })),
        "ending": format!("The end: {}.", run.ending().trim_end_matches('.')),
    });
    let mut remarks = summary(run, call);
    let title = remarks.remove(0);
    remarks.extend(remark_on_f(run, &trace.story).into_iter().chain(trace.shortfall()));
    let stage = match setting {
        Some(Setting { mut map, search, .. }) => {
            map.mark_ends(search.start, search.goal);
            Stage::Map(map)
        }
        None => board_for(&trace.states, &path)
            .filter(|_| show.is_none())
            .unwrap_or(Stage::Words { is_verbatim: show.is_some() }),
    };
    let charts = if is_local { charts(trace) } else { Vec::new() };
    let iterations = run.climb.map_or(0.0, |climb| climb.0 as f64);
    Ok(page::page(&title, &remarks, &stage, &charts, iterations, data))
}
