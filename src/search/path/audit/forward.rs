//! A survey that spreads from the start, for a problem that cannot be run backwards.

use rand::RngExt;

use super::survey::{Link, Nearest, Scope, Survey};
use crate::search::path::problem::Problem;
use crate::search::{Monitor, Searched};

pub(super) fn survey<P: Problem>(
    problem: &P,
    mut scope: Scope,
    monitor: &mut Monitor,
) -> Searched<Survey<P::State>> {
    let (mut survey, mut expanded) = (Survey::new(problem.start()), 0);
    while expanded < survey.states.len() && scope.allows(problem, expanded, monitor) {
        monitor.expand()?;
        survey.expand(problem, expanded as u32, false)?;
        expanded += 1;
    }
    let rim = expanded as u32..survey.states.len() as u32;
    (survey.is_complete, survey.is_exact) = (rim.is_empty(), rim.is_empty());
    for _ in 0..if rim.is_empty() { 0 } else { scope.samples } {
        if !scope.has_time(monitor) {
            break;
        }
        monitor.poll()?;
        survey.wander(problem, scope.rng.random_range(rim.clone()), false, &mut scope.rng)?;
    }
    survey.was_hurried = !rim.is_empty() && !scope.has_time(monitor);
    find_distances(problem, &mut survey, monitor)?;
    Ok(survey)
}

/// Dijkstra's algorithm from all the goals, against the moves that were seen.
fn find_distances<P: Problem>(
    problem: &P,
    survey: &mut Survey<P::State>,
    monitor: &mut Monitor,
) -> Searched<()> {
    let mut nearest = Nearest::default();
    for (state, id) in survey.states.iter().zip(0..) {
        monitor.pulse()?;
        if problem.is_goal(state)? {
            nearest.offer(id, 0.0, &mut survey.distances);
        }
    }
    spread_backward(nearest, &mut survey.links, &mut survey.distances, monitor)
}

fn spread_backward(
    mut nearest: Nearest,
    links: &mut [Link],
    distances: &mut [f64],
    monitor: &mut Monitor,
) -> Searched<()> {
    links.sort_unstable_by_key(|link| (link.to, link.from, link.cost.to_bits()));
    while let Some((id, distance)) = nearest.pop(distances) {
        monitor.pulse()?;
        let first = links.partition_point(|link| link.to < id);
        for link in links[first..].iter().take_while(|link| link.to == id) {
            nearest.offer(link.from, distance + link.cost, distances);
        }
    }
    Ok(())
}
