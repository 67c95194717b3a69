//! A survey that spreads from the goal.

use rand::RngExt;

use super::survey::{Nearest, Scope, Survey, WALK};
use crate::search::path::best_first::search_from;
use crate::search::path::heuristic::{FromFn, Heuristic};
use crate::search::path::problem::{Path, Problem};
use crate::search::path::store::Policy;
use crate::search::{Limits, Monitor, Searched, Stop};

/// The work that finding one sample's distance may take.
const NODES_PER_SAMPLE: u64 = 10_000;

pub(super) fn survey<P: Problem>(
    problem: &P,
    reversed: &P,
    guide: &dyn Heuristic<P>,
    mut scope: Scope,
    monitor: &mut Monitor,
) -> Searched<Survey<P::State>> {
    let (mut survey, mut nearest, mut expanded) =
        (Survey::new(reversed.start()), Nearest::default(), 0);
    nearest.offer(0, 0.0, &mut survey.distances);
    while let Some((id, distance)) = nearest.pop(&survey.distances) {
        if !scope.allows(problem, expanded, monitor) {
            survey.is_complete = false;
            let mut rim = vec![id];
            rim.extend(std::iter::from_fn(|| Some(nearest.pop(&survey.distances)?.0)));
            // A state beyond the radius may have a shorter way that has not been seen.
            survey
                .distances
                .iter_mut()
                .filter(|known| **known > distance)
                .for_each(|known| *known = f64::INFINITY);
            let sampler = Sampler { problem, reversed, guide, radius: distance };
            sampler.sample(&mut survey, &rim, &mut scope, monitor)?;
            survey.was_hurried = !scope.has_time(monitor);
            break;
        }
        monitor.expand()?;
        expanded += 1;
        let first = survey.links.len();
        survey.expand(reversed, id, true)?;
        for link in &survey.links[first..] {
            nearest.offer(link.from, distance + link.cost, &mut survey.distances);
        }
    }
    Ok(survey)
}

struct Sampler<'a, P: Problem> {
    problem: &'a P,
    reversed: &'a P,
    guide: &'a dyn Heuristic<P>,
    /// No state whose distance is unknown is nearer than this.
    radius: f64,
}

impl<P: Problem> Sampler<'_, P> {
    /// Takes random walks from the `rim`, the states that were reached but not expanded, and finds
    /// the distance of one state on each. That state is further out after a success, and nearer
    /// after a search that ran out of nodes.
    fn sample(
        &self,
        survey: &mut Survey<P::State>,
        rim: &[u32],
        scope: &mut Scope,
        monitor: &mut Monitor,
    ) -> Searched<()> {
        let mut reach = 8;
        for _ in 0..scope.samples {
            if !scope.has_time(monitor) {
                break;
            }
            monitor.poll()?;
            let start = rim[scope.rng.random_range(0..rim.len())];
            let walk = survey.wander(self.reversed, start, true, &mut scope.rng)?;
            let sample = survey.states[walk[reach.min(walk.len() - 1)] as usize].clone();
            match self.solve(survey, sample) {
                Ok(path) => {
                    reach = WALK.min(reach + 1);
                    let mut distance = 0.0;
                    for (state, action) in path.states.into_iter().zip(path.actions).rev() {
                        distance += self.problem.cost(action).into();
                        let id = survey.id(state);
                        survey.distances[id as usize] = distance;
                    }
                }
                Err(abort @ Stop::Abort(_)) => return Err(abort),
                Err(_) => reach = reach.saturating_sub(2).max(1),
            }
        }
        Ok(())
    }

    /// A* from `start`, guided by the true distances where the survey has them.
    fn solve(&self, survey: &Survey<P::State>, start: P::State) -> Searched<Path<P>> {
        let best_known = FromFn(|state: &P::State| {
            match survey
                .ids
                .get(state)
                .map(|&id| survey.distances[id as usize])
                .filter(|known| known.is_finite())
            {
                Some(distance) => Ok(distance),
                None => Ok(self.guide.estimate(state)?.max(self.radius)),
            }
        });
        let mut monitor =
            Monitor::new(Limits { nodes: Some(NODES_PER_SAMPLE), ..Limits::default() }, &());
        search_from(self.problem, start, &best_known, Policy::ASTAR, &mut monitor)
    }
}
