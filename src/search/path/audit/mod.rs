//! Checks heuristics against true distances: on every state if there are few enough, and otherwise
//! on those nearest the goal and on samples beyond them.

mod backward;
mod forward;
mod mirror;
mod survey;
#[cfg(test)]
mod tests;
mod verdict;

pub(crate) use mirror::{Disagreement, disagreement};
pub(crate) use survey::{Scope, Survey};

use super::heuristic::Estimator;
use super::problem::Problem;
use crate::search::{Monitor, Searched};

/// Covers the states that can reach the goal or, if the problem cannot be run backwards, those that
/// the start can reach. `guide` must never overestimate: it helps to find the samples' distances.
pub(crate) fn survey<P: Problem>(
    problem: &P,
    guide: &Estimator<P::State>,
    scope: Scope,
    monitor: &mut Monitor,
) -> Searched<Survey<P::State>> {
    match problem.reversed() {
        Some(reversed) => backward::survey(problem, &reversed, guide, scope, monitor),
        None => forward::survey(problem, scope, monitor),
    }
}
