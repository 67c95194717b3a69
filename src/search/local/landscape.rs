//! What a local search needs to know about a domain, and the steps that all such searches share.

use crate::search::Rng;
use crate::search::monitor::Monitor;
use crate::search::stop::{Limit, Searched, Stop};

/// A current state, which moves change in place, and a value to minimise.
pub(crate) trait Landscape {
    type Move;

    fn value(&self) -> f64;

    fn is_goal(&self) -> Searched<bool>;

    /// Visits every move from the current state, in a fixed order.
    fn moves(&self, visit: impl FnMut(Self::Move) -> Searched<()>) -> Searched<()>;

    /// One of the moves, each as likely as the next; `None` if there are none.
    fn random_move(&self, rng: &mut Rng) -> Searched<Option<Self::Move>>;

    /// The value that a move would lead to; infinite for a dead end, which is never entered.
    fn value_after(&self, step: &Self::Move) -> Searched<f64>;

    /// Makes a move, for which `value_after` gave `value`.
    fn apply(&mut self, step: Self::Move, value: f64);

    /// A proof that there is no solution, if one can be had at next to no cost.
    fn disproof(&self) -> Option<&'static str> {
        None
    }
}

const DEFAULT_ITERATIONS: u64 = 5000;

/// The bookkeeping of one local search.
pub(crate) struct Climber<'a, 'm> {
    pub(crate) iterations: u64,
    pub(super) max_iterations: u64,
    pub(super) rng: &'a mut Rng,
    pub(super) monitor: &'a mut Monitor<'m>,
}

impl<'a, 'm> Climber<'a, 'm> {
    pub(crate) fn new(rng: &'a mut Rng, monitor: &'a mut Monitor<'m>) -> Self {
        let max_iterations = monitor.limits.steps.unwrap_or(DEFAULT_ITERATIONS);
        Self { iterations: 0, max_iterations, rng, monitor }
    }

    /// Repeats `iterate` until the landscape is at a goal.
    #[inline]
    pub(super) fn climb<L: Landscape>(
        &mut self,
        landscape: &mut L,
        mut iterate: impl FnMut(&mut Self, &mut L) -> Searched<()>,
    ) -> Searched<()> {
        if let Some(proof) = landscape.disproof() {
            return Err(Stop::Impossible(proof));
        }
        while !landscape.is_goal()? {
            if self.iterations == self.max_iterations {
                return Err(Stop::Limit(Limit::Iterations(self.iterations)));
            }
            self.monitor.expand()?;
            iterate(self, landscape)?;
            self.iterations += 1;
        }
        Ok(())
    }

    /// A random move, and the value that it leads to.
    #[inline]
    pub(super) fn try_random<L: Landscape>(&mut self, landscape: &L) -> Searched<(L::Move, f64)> {
        let step = landscape.random_move(self.rng)?.ok_or(Stop::NoMoves)?;
        self.monitor.counts.generated += 1;
        let value = landscape.value_after(&step)?;
        Ok((step, value))
    }
}
