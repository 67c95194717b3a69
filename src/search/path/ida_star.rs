//! Iterative deepening, on f (IDA*) or on depth: searches that keep only the current path.

use std::collections::VecDeque;

use super::contour::Contour;
use super::heuristic::{Heuristic, Zero};
use super::problem::{Path, Problem};
use super::sweep::{Root, Sweeper, Tally};
use crate::search::cost::Cost;
use crate::search::monitor::Monitor;
use crate::search::stop::{Searched, Stop};

/// The sizes of an iteration from which sweeping the next one pays, and threads do.
const SWEEP_FROM: u64 = 300;
const THREADS_FROM: u64 = 10_000;

/// The path and the counts are the same for any number of threads. More than one is used only if
/// the heuristic has a sweeper.
pub(crate) fn ida_star<P: Problem, H: Heuristic<P>>(
    problem: &P,
    heuristic: &H,
    threads: usize,
    monitor: &mut Monitor,
) -> Searched<Path<P>> {
    refuse_hopeless(problem)?;
    let h = heuristic.estimate(&problem.start())?;
    let mut contour = Contour::new(problem, heuristic);
    contour.untried.dead_ends = h.is_dead_end();
    let (mut sweeper, mut bound) = (None, h);
    let mut last_size: u64 = 0;
    while bound < H::Value::MAX {
        monitor.bound = Some(bound.into());
        let (before, max_steps) = (monitor.counts.generated, monitor.limits.steps);
        let mut skips = None;
        // A sweep tells no observer, knows no limit on steps, and counts depth in 16 bits.
        if last_size >= SWEEP_FROM
            && !monitor.is_watched()
            && bound.into() < max_steps.unwrap_or(u64::MAX).min(60_000) as f64
        {
            let sweeper = sweeper.get_or_insert_with(|| heuristic.sweeper(problem));
            skips = sweeper.as_deref().map(|sweeper| Skips::new(sweeper, last_size));
        }
        if let Some(skips) = skips.as_mut().filter(|_| threads > 1 && last_size >= THREADS_FROM) {
            skips.sweep_ahead(
                contour.roots(h, bound, skips.horizon)?,
                bound.into(),
                threads,
                monitor,
            )?;
        }
        let pass_over = |root: Root<P>, monitor: &mut Monitor| match &mut skips {
            Some(skips) => skips.tally(root, bound.into(), monitor),
            None => Ok(None),
        };
        if let Some(path) = contour.search(h, bound, max_steps, pass_over, monitor)? {
            return Ok(path);
        }
        (bound, last_size) = (contour.next_bound, monitor.counts.generated - before);
    }
    Err(contour.untried.verdict(problem))
}

pub(crate) fn iterative_deepening<P: Problem>(
    problem: &P,
    monitor: &mut Monitor,
) -> Searched<Path<P>> {
    refuse_hopeless(problem)?;
    let mut contour = Contour::new(problem, &Zero);
    let mut depth: u64 = 0;
    loop {
        monitor.bound = Some(depth as f64);
        if let Some(path) =
            contour.search(P::Cost::ZERO, P::Cost::MAX, Some(depth), |_, _| Ok(None), monitor)?
        {
            return Ok(path);
        }
        if contour.untried.beyond_steps.is_none() || monitor.limits.steps == Some(depth) {
            return Err(contour.untried.verdict(problem));
        }
        depth += 1;
    }
}

/// Without a reached set, finding that out would mean trying every path.
fn refuse_hopeless(problem: &impl Problem) -> Searched<()> {
    if problem.is_solvable() == Some(false) { Err(Stop::Exhausted) } else { Ok(()) }
}

/// Chooses the subtrees of one iteration to sweep.
///
/// Those at the horizon are all swept. One that turns out to hold a goal is searched in order, and
/// its own subtrees are swept a few steps further down; so little is done twice.
struct Skips<'a, P: Problem> {
    sweeper: &'a dyn Sweeper<P>,
    horizon: usize,
    /// The tallies of the next subtrees at the horizon, if threads have swept them already.
    ahead: VecDeque<Option<Tally>>,
}

const STEPS_BETWEEN_SWEEPS: usize = 5;

impl<'a, P: Problem> Skips<'a, P> {
    /// The larger the iteration, the more subtrees it is cut into.
    fn new(sweeper: &'a dyn Sweeper<P>, last_size: u64) -> Self {
        let horizon = (last_size.ilog2() as usize / 2).saturating_sub(1).clamp(2, 16);
        Self { sweeper, horizon, ahead: VecDeque::new() }
    }

    fn sweep_ahead(
        &mut self,
        roots: Vec<Root<P>>,
        bound: f64,
        threads: usize,
        monitor: &mut Monitor,
    ) -> Searched<()> {
        let clean = self.sweeper.sweep(&roots, bound, threads, monitor)?;
        self.ahead = clean.into_iter().map(Some).chain([None]).collect();
        Ok(())
    }

    /// `None` if the ordered search must go into this subtree.
    #[inline]
    fn tally(
        &mut self,
        root: Root<P>,
        bound: f64,
        monitor: &mut Monitor,
    ) -> Searched<Option<Tally>> {
        match root.depth.checked_sub(self.horizon) {
            Some(0) if !self.ahead.is_empty() => Ok(self.ahead.pop_front().flatten()),
            Some(below) if below.is_multiple_of(STEPS_BETWEEN_SWEEPS) => {
                Ok(self.sweeper.sweep(&[root], bound, 1, monitor)?.pop())
            }
            _ => Ok(None),
        }
    }
}
