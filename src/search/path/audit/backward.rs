//! A survey that spreads from the goal.

use rand::RngExt;

use super::survey::{Nearest, Scope, Survey, WALK};
use crate::search::path::best_first::astar;
use crate::search::path::frontier::TieBreak;
use crate::search::path::heuristic::{Estimator, Heuristic};
use crate::search::path::problem::{Path, Problem};
use crate::search::{Limits, Monitor, Searched, Stop};

/// The work that finding one sample's distance may take.
const NODES_PER_SAMPLE: u64 = 10_000;

pub(super) fn survey<P: Problem>(
    problem: &P,
    reversed: &P,
    guide: &Estimator<P::State>,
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
    guide: &'a Estimator<'a, P::State>,
    /// No state whose distance is unknown is nearer than this.
    radius: f64,
}

impl<P: Problem> Sampler<'_, P> {
    /// Walks out from the rim, and solves a state on each walk: as far out as is affordable.
    fn sample(
        &self,
        survey: &mut Survey<P::State>,
        rim: &[u32],
        scope: &mut Scope,
        monitor: &mut Monitor,
    ) -> Searched<()> {
        let mut reach = 8;
        for _ in 0..scope.samples {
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

    fn solve<'s>(
        &'s self,
        survey: &Survey<P::State>,
        start: P::State,
    ) -> Searched<Path<Restarted<'s, P>>> {
        let best_known = Estimator::new(|state: &P::State| {
            match survey
                .ids
                .get(state)
                .map(|&id| survey.distances[id as usize])
                .filter(|known| known.is_finite())
            {
                Some(distance) => Ok(distance),
                None => Ok(Heuristic::<P>::estimate(self.guide, state)?.max(self.radius)),
            }
        });
        let mut monitor =
            Monitor::new(Limits { nodes: Some(NODES_PER_SAMPLE), ..Limits::default() }, &());
        astar(
            &Restarted { problem: self.problem, start },
            &best_known,
            TieBreak::Deepest,
            true,
            &mut monitor,
        )
    }
}

/// A problem from another start.
struct Restarted<'a, P: Problem> {
    problem: &'a P,
    start: P::State,
}

impl<P: Problem> Problem for Restarted<'_, P> {
    type State = P::State;
    type Action = P::Action;
    type Cost = P::Cost;

    fn start(&self) -> P::State {
        self.start.clone()
    }

    fn is_goal(&self, state: &P::State) -> Searched<bool> {
        self.problem.is_goal(state)
    }

    fn successors(
        &self,
        state: &P::State,
        last: Option<P::Action>,
        visit: impl FnMut(P::Action, P::State),
    ) -> Searched<()> {
        self.problem.successors(state, last, visit)
    }

    fn cost(&self, action: P::Action) -> P::Cost {
        self.problem.cost(action)
    }
}
