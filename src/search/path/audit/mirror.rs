//! Whether the moves that a backward survey saw are the problem's own.

use std::collections::{BTreeMap, VecDeque};

use foldhash::HashSet;

use super::survey::{Scope, Survey};
use crate::search::path::problem::Problem;
use crate::search::{Monitor, Searched};

/// Two of a survey's states, and the cheapest step between them as each direction has it.
pub(crate) struct Disagreement {
    pub(crate) from: usize,
    pub(crate) to: usize,
    pub(crate) forward: Option<f64>,
    pub(crate) backward: Option<f64>,
}

/// A survey stays complete only if the forward steps bear it out.
pub(crate) fn disagreement<P: Problem>(
    problem: &P,
    survey: &mut Survey<P::State>,
    scope: &Scope,
    monitor: &mut Monitor,
) -> Searched<Option<Disagreement>> {
    match within(problem, survey, monitor)? {
        None if survey.is_complete => from_outside(problem, survey, scope, monitor),
        found => Ok(found),
    }
}

/// Looks for a step into the survey from a state that it lacks, and that the start or one of its own
/// states leads to. That state is then added to it.
fn from_outside<P: Problem>(
    problem: &P,
    survey: &mut Survey<P::State>,
    scope: &Scope,
    monitor: &mut Monitor,
) -> Searched<Option<Disagreement>> {
    let mut queue = VecDeque::from_iter(survey.states.iter().cloned().chain([problem.start()]));
    let mut outside = HashSet::default();
    while let Some(state) = queue.pop_front() {
        monitor.pulse()?;
        let (is_inside, mut entry) = (survey.ids.contains_key(&state), None);
        if !is_inside && !outside.insert(state.clone()) {
            continue;
        }
        if !is_inside && !scope.allows(problem, outside.len(), monitor) {
            (survey.is_complete, survey.was_hurried) = (false, !scope.has_time(monitor));
            break;
        }
        problem.successors(&state, None, |action, next| match survey.ids.get(&next) {
            Some(&to) => entry = Some((to as usize, problem.cost(action).into())),
            None => queue.push_back(next),
        })?;
        if let Some((to, cost)) = entry.filter(|_| !is_inside) {
            let from = survey.id(state) as usize;
            return Ok(Some(Disagreement { from, to, forward: Some(cost), backward: None }));
        }
    }
    Ok(None)
}

/// Compares the steps between the survey's own states, but for those to a state that it never expanded.
fn within<P: Problem>(
    problem: &P,
    survey: &Survey<P::State>,
    monitor: &mut Monitor,
) -> Searched<Option<Disagreement>> {
    let mut links = survey.links.clone();
    links.sort_by_key(|link| link.from);
    let mut was_expanded = vec![survey.is_complete; survey.states.len()];
    links.iter().for_each(|link| was_expanded[link.to as usize] = true);
    let mut links = links.into_iter().peekable();
    for (from, state) in survey.states.iter().enumerate() {
        monitor.pulse()?;
        let mut steps: BTreeMap<usize, [Option<f64>; 2]> = BTreeMap::new();
        let mut keep = |to: u32, side: usize, cost: f64| {
            let least = &mut steps.entry(to as usize).or_default()[side];
            *least = Some(least.map_or(cost, |least| least.min(cost)));
        };
        problem.successors(state, None, |action, next| {
            if let Some(&to) = survey.ids.get(&next).filter(|&&to| was_expanded[to as usize]) {
                keep(to, 0, problem.cost(action).into());
            }
        })?;
        while let Some(link) = links.next_if(|link| link.from as usize == from) {
            keep(link.to, 1, link.cost);
        }
        let differ = |costs: &[Option<f64>; 2]| match *costs {
            [Some(a), Some(b)] => (a - b).abs() > 1e-12 * a,
            _ => true,
        };
        let mut found = steps.into_iter().filter(|(to, costs)| *to != from && differ(costs));
        if let Some((to, [forward, backward])) = found.next() {
            return Ok(Some(Disagreement { from, to, forward, backward }));
        }
    }
    Ok(None)
}
