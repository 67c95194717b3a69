//! A path problem as a landscape, with a heuristic for its height.

use rand::RngExt;

use super::landscape::Landscape;
use crate::search::Rng;
use crate::search::path::{Estimator, Heuristic, Path, Problem};
use crate::search::stop::Searched;

pub(crate) struct Walk<'a, P: Problem> {
    problem: &'a P,
    heuristic: Estimator<'a, P::State>,
    value: f64,
    pub(crate) path: Path<P>,
}

impl<'a, P: Problem> Walk<'a, P> {
    pub(crate) fn new(problem: &'a P, heuristic: Estimator<'a, P::State>) -> Searched<Self> {
        let value = Heuristic::<P>::estimate(&heuristic, &problem.start())?;
        Ok(Self { problem, heuristic, value, path: Path::at_start(problem) })
    }

    /// A walk may turn back, so the state before this one is a neighbour like any other.
    fn neighbors(&self) -> Searched<Vec<(P::Action, P::State)>> {
        let mut all = Vec::new();
        self.problem
            .successors(self.path.last(), None, |action, state| all.push((action, state)))?;
        Ok(all)
    }
}

impl<P: Problem> Landscape for Walk<'_, P> {
    type Move = (P::Action, P::State);

    fn value(&self) -> f64 {
        self.value
    }

    fn is_goal(&self) -> Searched<bool> {
        self.problem.is_goal(self.path.last())
    }

    fn moves(&self, visit: impl FnMut(Self::Move) -> Searched<()>) -> Searched<()> {
        self.neighbors()?.into_iter().try_for_each(visit)
    }

    fn random_move(&self, rng: &mut Rng) -> Searched<Option<Self::Move>> {
        let mut all = self.neighbors()?;
        Ok((!all.is_empty()).then(|| all.swap_remove(rng.random_range(0..all.len()))))
    }

    fn value_after(&self, (_, state): &Self::Move) -> Searched<f64> {
        Heuristic::<P>::estimate(&self.heuristic, state)
    }

    fn apply(&mut self, (action, state): Self::Move, value: f64) {
        self.path.push(action, state);
        self.value = value;
    }

    fn disproof(&self) -> Option<&'static str> {
        self.problem.disproof()
    }
}
