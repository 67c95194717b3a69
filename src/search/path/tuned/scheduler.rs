//! Chooses which subtrees of an iteration of IDA* to count in batches.
//!
//! Every subtree whose root is at a certain depth, the horizon, is tried. IDA* enters one that
//! turns out to hold a goal, and its own subtrees are then tried a few steps further down. So only
//! the subtrees along the solution are searched twice.

use std::collections::VecDeque;

use crate::search::monitor::{Limits, Monitor};
use crate::search::path::contour::{Contour, Frame};
use crate::search::path::{Batches, Heuristic, Problem, Root, SubtreeCounts};
use crate::search::stop::Searched;

/// Batches are used once an iteration has generated this many nodes.
const BATCHES_FROM: u64 = 300;
/// Threads are used once an iteration has generated this many nodes.
const THREADS_FROM: u64 = 10_000;
/// Below the horizon, subtrees are tried again at every so many steps.
const STEPS_BETWEEN_TRIES: usize = 5;
/// Ordered batches are tried at every step down to this depth. Each try copies the path.
const DEEPEST_TRY: usize = 200;

/// The horizon of an iteration that uses no batches.
const NEVER: usize = usize::MAX;

pub(in crate::search::path) struct Scheduler<'a, P: Problem> {
    problem: &'a P,
    heuristic: &'a dyn Heuristic<P>,
    threads: usize,
    /// Made when an iteration is first large enough, since making it may fill tables.
    batches: Option<Box<dyn Batches<P> + 'a>>,
    /// The monitor's count of generated nodes when the last iteration began.
    generated_before: Option<u64>,
    horizon: usize,
    /// The counts of the next subtrees at the horizon, if threads have found them already. `None`
    /// stands for the subtree at which the threads stopped.
    counted: VecDeque<Option<SubtreeCounts>>,
}

impl<'a, P: Problem> Scheduler<'a, P> {
    /// A scheduler that does nothing until `plan` is called.
    pub(in crate::search::path) fn new(
        problem: &'a P,
        heuristic: &'a dyn Heuristic<P>,
        threads: usize,
    ) -> Self {
        let (batches, generated_before, counted) = (None, None, VecDeque::new());
        Self { problem, heuristic, threads, batches, generated_before, horizon: NEVER, counted }
    }

    /// Prepares for an iteration. The larger the last one was, the deeper is the horizon, and so
    /// the more subtrees there are. With threads, those at the horizon are all counted now.
    pub(in crate::search::path) fn plan(
        &mut self,
        contour: &mut Contour<P>,
        bound: f64,
        monitor: &mut Monitor,
    ) -> Searched<()> {
        let generated = monitor.counts.generated;
        let last_size = generated - self.generated_before.replace(generated).unwrap_or(generated);
        self.horizon = NEVER;
        self.counted.clear();
        // An observer must be told of every node, and batches tell it nothing.
        let is_ordered = self.heuristic.has_ordered_batches();
        if (last_size < BATCHES_FROM && !is_ordered) || monitor.is_watched() {
            return Ok(());
        }
        // What ordered batches have learnt holds only for the iteration in which they learnt it.
        let kept = self.batches.take().filter(|_| !is_ordered);
        self.batches = kept.or_else(|| self.heuristic.batches(self.problem));
        let Some(batches) =
            self.batches.as_ref().filter(|b| b.accepts(bound, monitor.limits.steps))
        else {
            return Ok(());
        };
        let uses_threads = self.threads > 1 && last_size >= THREADS_FROM;
        self.horizon = if is_ordered && !uses_threads {
            1
        } else {
            (last_size.ilog2() as usize / 2).saturating_sub(1).clamp(2, 16)
        };
        if uses_threads {
            let roots = roots(contour, bound, self.horizon)?;
            let counts = batches.count(&roots, bound, self.threads, monitor)?;
            self.counted = counts.into_iter().map(Some).chain([None]).collect();
        }
        Ok(())
    }

    /// Follows `plan` for an iteration whose bound may lie between the values of f. Only ordered batches allow that.
    pub(in crate::search::path) fn allow_any_bound(&mut self) {
        if !self.heuristic.has_ordered_batches() {
            self.horizon = NEVER;
        }
    }

    /// Tries to count the subtree of `node` in batches. True means that it holds no goal, and that
    /// the monitor and the contour are now as if IDA* had searched it.
    #[inline(always)]
    pub(in crate::search::path) fn counts_subtree(
        &mut self,
        node: &Frame<P>,
        contour: &mut Contour<P>,
        bound: f64,
        monitor: &mut Monitor,
    ) -> Searched<bool> {
        match contour.depth().checked_sub(self.horizon) {
            Some(below) if self.tries_at(below) => {
                self.count(contour.root_at(node), contour, bound, monitor)
            }
            _ => Ok(false),
        }
    }

    fn tries_at(&self, below_horizon: usize) -> bool {
        if self.heuristic.has_ordered_batches() {
            below_horizon < DEEPEST_TRY
        } else {
            below_horizon.is_multiple_of(STEPS_BETWEEN_TRIES)
        }
    }

    #[inline(never)]
    fn count(
        &mut self,
        root: Option<Root<P>>,
        contour: &mut Contour<P>,
        bound: f64,
        monitor: &mut Monitor,
    ) -> Searched<bool> {
        let (Some(root), Some(batches)) = (root, &self.batches) else { return Ok(false) };
        let counts = if root.depth == self.horizon && !self.counted.is_empty() {
            self.counted.pop_front().flatten()
        } else {
            batches.count(&[root], bound, 1, monitor)?.pop()
        };
        // IDA* enters the subtree in which the limit on nodes falls, to stop at the very node.
        let allowed = monitor.limits.nodes.unwrap_or(u64::MAX);
        let Some(counts) = counts.filter(|c| monitor.counts.expanded + c.expanded <= allowed)
        else {
            return Ok(false);
        };
        monitor.counts.expanded += counts.expanded;
        monitor.counts.generated += counts.generated;
        contour.next_bound = contour.next_bound.min(counts.next_bound);
        contour.untried.dead_ends |= counts.dead_ends;
        Ok(true)
    }
}

/// The nodes at a depth, in the order in which IDA* will meet them, up to the first goal.
fn roots<P: Problem>(contour: &mut Contour<P>, bound: f64, depth: usize) -> Searched<Vec<Root<P>>> {
    // IDA* will pass this way itself, so this work is not counted.
    let uncounted = &mut Monitor::new(Limits::default(), &());
    let (mut roots, mut next) = (Vec::new(), Some(contour.restart(uncounted)));
    while let Some(node) = next
        && !contour.problem.is_goal(&node.state)?
    {
        if contour.depth() == depth {
            roots.extend(contour.root_at(&node));
        } else {
            contour.expand(node, uncounted)?;
        }
        next = contour.next_within(bound, uncounted)?;
    }
    Ok(roots)
}
