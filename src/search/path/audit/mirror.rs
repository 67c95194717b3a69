//! Whether the moves that a backward survey saw are the problem's own.

use std::collections::BTreeMap;

use super::survey::Survey;
use crate::search::path::problem::Problem;
use crate::search::{Monitor, Searched};

/// Two of a survey's states, and the cheapest step between them as each direction has it.
pub(crate) struct Disagreement {
    pub(crate) from: usize,
    pub(crate) to: usize,
    pub(crate) forward: Option<f64>,
    pub(crate) backward: Option<f64>,
}

/// A step to a state that the survey never expanded cannot be judged.
pub(crate) fn disagreement<P: Problem>(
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
