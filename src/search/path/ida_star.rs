//! IDA* and iterative deepening: depth-first searches, repeated under a rising bound, which keep
//! only the current path in memory.
//!
//! Both are from Korf, "Depth-first iterative-deepening: an optimal admissible tree search", 1985.

use super::contour::{Contour, Frame};
use super::conventions::Alphabet;
use super::heuristic::{Heuristic, Zero};
use super::problem::{Path, Problem};
use super::tuned::Scheduler;
use crate::search::monitor::Monitor;
use crate::search::stop::{Searched, Stop};

/// Searches the paths whose f = g + h stays within a bound. The first bound is the estimate of the
/// start, and each later one is the least f that was over the one before.
///
/// The path is a cheapest one if the heuristic never overestimates. More than one thread is used
/// only if the heuristic has `batches`; the path and the counts are the same for any number.
pub(crate) fn ida_star<P: Problem>(
    problem: &P,
    heuristic: &dyn Heuristic<P>,
    threads: usize,
    monitor: &mut Monitor,
) -> Searched<Path<P>> {
    refuse_hopeless(problem, monitor)?;
    let mut bound = heuristic.estimate(&problem.start())?;
    monitor.estimate = Some(bound);
    monitor.prove(bound);
    let mut contour = Contour::new(problem, heuristic, bound);
    let mut scheduler = Scheduler::new(problem, heuristic, threads);
    while bound < f64::INFINITY {
        monitor.bound = Some(bound);
        scheduler.plan(&mut contour, bound, monitor)?;
        let max_steps = monitor.limits.steps;
        if let Some(path) = search(&mut contour, bound, max_steps, &mut scheduler, monitor)? {
            return Ok(path);
        }
        bound = contour.next_bound;
    }
    Err(contour.untried.reason(problem, monitor))
}

/// One iteration: a depth-first search of the nodes within `bound` and `max_steps`.
fn search<P: Problem>(
    contour: &mut Contour<P>,
    bound: f64,
    max_steps: Option<u64>,
    scheduler: &mut Scheduler<P>,
    monitor: &mut Monitor,
) -> Searched<Option<Path<P>>> {
    let start = Some(contour.restart(monitor));
    let found = next_goal(start, contour, bound, max_steps, scheduler, monitor)?;
    if found.is_none() {
        monitor.prove(contour.least_beyond());
    }
    Ok(found)
}

/// Goes on with an iteration from the node `next`, as far as a goal.
pub(super) fn next_goal<P: Problem>(
    mut next: Option<Frame<P>>,
    contour: &mut Contour<P>,
    bound: f64,
    max_steps: Option<u64>,
    scheduler: &mut Scheduler<P>,
    monitor: &mut Monitor,
) -> Searched<Option<Path<P>>> {
    while let Some(node) = next {
        if contour.problem.is_goal(&node.state)? {
            return Ok(Some(contour.path_to(node)));
        }
        if max_steps == Some(contour.depth() as u64) {
            contour.cut(&node);
        } else if !scheduler.counts_subtree(&node, contour, bound, monitor)? {
            contour.expand(node, monitor)?;
        }
        next = contour.next_within(bound, monitor)?;
    }
    Ok(None)
}

/// Searches the paths of no steps, then those of at most one, and so on. The path has the fewest
/// steps, whatever they cost.
pub(crate) fn iterative_deepening<P: Problem>(
    problem: &P,
    alphabet: Alphabet<P::State>,
    monitor: &mut Monitor,
) -> Searched<Path<P>> {
    refuse_hopeless(problem, monitor)?;
    let mut contour = Contour::new(problem, &Zero, 0.0);
    contour.alphabet = alphabet;
    let mut idle = Scheduler::new(problem, &Zero, 1);
    let mut depth: u64 = 0;
    loop {
        monitor.bound = Some(depth as f64);
        if let Some(path) = search(&mut contour, f64::INFINITY, Some(depth), &mut idle, monitor)? {
            return Ok(path);
        }
        if contour.untried.beyond_steps.is_none() || monitor.limits.steps == Some(depth) {
            return Err(contour.untried.reason(problem, monitor));
        }
        depth += 1;
    }
}

/// Stops at once if the domain knows that there is no solution. A search without a reached set
/// could learn that only by trying every path.
pub(super) fn refuse_hopeless(problem: &impl Problem, monitor: &Monitor) -> Searched<()> {
    if problem.is_solvable(monitor) == Some(false) { Err(Stop::Exhausted) } else { Ok(()) }
}
