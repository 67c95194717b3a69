//! What a search of one's own asks of a problem: the goal test, true distances, and a checked result.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use foldhash::HashMap;
use rhai::Dynamic;

use super::domain::{Domain, with_path};
use super::results::{Measures, Outcome, Reported, Run};
use crate::script::containers::{Dict, OrderedMap};
use crate::script::interface::{Call, Key, abort};
use crate::script::runtime::{Fallible, context, fail, number};
use crate::search::Status;
use crate::search::path::Path;

pub(crate) fn is_goal<D: Domain>(domain: &D, state: &Dynamic, call: &Call) -> Fallible<bool> {
    let state = domain.state_of(state, call)?;
    Ok(call.to_the_end(|_| domain.is_goal(&state))?.0)
}

/// The least cost of each state that the start can reach, the nearest first, by Dijkstra's algorithm
/// ("A note on two problems in connexion with graphs", 1959).
pub(crate) fn distances<D: Domain>(domain: &D, call: &Call) -> Fallible<Dict> {
    let (settled, _) = call.to_the_end(|monitor| {
        let mut states = vec![domain.start()];
        let mut least: HashMap<D::State, f64> = [(domain.start(), 0.0)].into_iter().collect();
        // No cost is negative, so their bits have the same order as they do.
        let mut frontier = BinaryHeap::from([Reverse((0_u64, 0_usize))]);
        let mut settled = OrderedMap::default();
        while let Some(Reverse((bits, place))) = frontier.pop() {
            let (g, state) = (f64::from_bits(bits), states[place].clone());
            if g > least[&state] {
                continue;
            }
            monitor.expand()?;
            // There must be room for all of these to double.
            let bytes = 2 * size_of::<(D::State, f64)>() + OrderedMap::<Dynamic>::BYTES_PER_ENTRY;
            call.session.reserve(states.len(), bytes).map_err(abort)?;
            settled.insert(
                Key::of(&domain.state_value(&state), "a state", call).map_err(abort)?.packed(),
                number(g),
            );
            domain.successors(&state, None, |action, next| {
                let g = g + domain.total_cost(&[action]);
                if least.get(&next).is_none_or(|&known| g < known) {
                    frontier.push(Reverse((g.to_bits(), states.len())));
                    least.insert(next.clone(), g);
                    states.push(next);
                }
            })?;
        }
        Ok(settled)
    })?;
    Ok(Dict::new(settled))
}

/// The result of a search that a script did. `states` is `None` if it found no path.
pub(crate) fn checked_result<D: Domain>(
    domain: &D,
    states: Option<&[Dynamic]>,
    reported: Reported,
    call: &Call,
) -> Fallible<Run> {
    let path = states.map(|states| checked_path(domain, states, call)).transpose()?;
    let at_goal = |path: &Path<D>| domain.is_goal(path.last());
    let (is_solved, monitor) = call.to_the_end(|_| path.as_ref().map_or(Ok(false), at_goal))?;
    let ending = match &path {
        Some(path) => format!(
            "path ends at {}, which is {} goal",
            call.types().mention(&domain.state_value(path.last())),
            if is_solved { "a" } else { "not a" }
        ),
        None => "search found no path".to_owned(),
    };
    let status = reported.status.unwrap_or(if is_solved { Status::Solved } else { Status::Stuck });
    if is_solved != (status == Status::Solved) {
        return fail(format!("the status cannot be {:?}: the {ending}", status.name()));
    }
    if status == Status::Unsolvable
        && call.to_the_end(|monitor| Ok(domain.is_solvable(monitor)))?.0 == Some(true)
    {
        call.note("this result says \"unsolvable\", but the problem has a solution");
    }
    let reason = match (&reported.reason, domain.disproof()) {
        _ if is_solved => String::new(),
        (Some(reason), _) => reason.clone(),
        (None, Some(proof)) if status == Status::Unsolvable => proof.to_owned(),
        (None, _) => format!("The {ending}."),
    };
    let measures = Measures {
        heuristic: reported.heuristic.clone(),
        status,
        reason,
        ..Measures::new(None, &monitor)
    };
    let mut outcome = Outcome::new(call, measures, domain.state_value(&domain.start()));
    if let Some(path) = &path {
        outcome = with_path(outcome, domain, path, call)?;
        reported.check_against(path.actions.len(), path.cost(domain))?;
    }
    Ok(Outcome {
        algorithm: reported.algorithm.clone(),
        compiled: false,
        reported: Some(reported),
        ..outcome
    }
    .into())
}

/// Of several moves between two states, it takes the cheapest.
fn checked_path<D: Domain>(domain: &D, states: &[Dynamic], call: &Call) -> Fallible<Path<D>> {
    let name = |state: &D::State| call.types().mention(&domain.state_value(state));
    let state_at = |place: usize| {
        domain.state_of(&states[place], call).map_err(|error| {
            context(
                error,
                format!("`result` was reading item {place} of the path, which must be a state"),
            )
        })
    };
    if states.is_empty() {
        return fail("a path holds at least the start\nif the search found none, give `()`");
    }
    let (mut path, first) = (Path::at_start(domain), state_at(0)?);
    if first != domain.start() {
        let is_backward = state_at(states.len() - 1).is_ok_and(|last| last == domain.start());
        let advice = if is_backward {
            "it runs backwards: give `reversed(path)`"
        } else {
            "a path includes the start"
        };
        return fail(format!(
            "the path begins at {}, but the start is {}\n{advice}",
            name(&first),
            name(&domain.start())
        ));
    }
    for place in 1..states.len() {
        call.session.check()?;
        let (next, mut moves) = (state_at(place)?, Vec::new());
        call.to_the_end(|_| {
            domain.successors(path.last(), None, |action, to| {
                moves.extend((to == next).then_some(action))
            })
        })?;
        let cost = |action: &D::Action| domain.total_cost(&[*action]);
        let Some(action) = moves.into_iter().min_by(|a, b| cost(a).total_cmp(&cost(b))) else {
            return fail(format!(
                "step {place} of the path is not legal: no move leads from {} to {}",
                name(path.last()),
                name(&next)
            ));
        };
        path.push(action, next);
    }
    Ok(path)
}
