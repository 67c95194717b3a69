//! Bidirectional search: uniform cost search from both ends, until the two meet.

use super::problem::{Path, Problem};
use super::store::{Children, Frontier, NodeId, ROOT, TieBreak, Tree};
use crate::search::cost::Cost;
use crate::search::monitor::Monitor;
use crate::search::stop::{Searched, Stop};
use crate::search::trace::Event;

/// A step that the backward problem has and the forward one lacks, or has at another cost.
pub(crate) struct Mismatch<S> {
    pub(crate) from: S,
    pub(crate) to: S,
}

/// Finds a cheapest path (Pohl, "Bi-directional search", 1971). The side that has made fewer nodes
/// goes next.
///
/// `backward` must be `forward` reversed; a `Mismatch` shows a step on the path where it is not.
/// The monitor must have no limit on steps.
pub(crate) fn bidirectional<P: Problem>(
    forward: &P,
    backward: &P,
    monitor: &mut Monitor,
) -> Searched<Result<Path<P>, Mismatch<P::State>>> {
    let (mut ahead, mut behind) = (Side::new(forward, monitor)?, Side::new(backward, monitor)?);
    ahead.tree.announce(ROOT, 0.0, monitor);
    monitor.tell(Event::Turn { is_backward: true });
    behind.tree.announce(ROOT, 0.0, monitor);
    let is_there = forward.start() == backward.start();
    monitor.counts.reached = Some(if is_there { 1 } else { 2 });
    // The cost of the cheapest path so far, and the state at which its halves join.
    let mut best = is_there.then(|| (0.0, forward.start()));
    // Any path not yet seen costs at least as much as the two next nodes together.
    while let (Some((g, _)), Some((h, _))) = (ahead.next, behind.next)
        && best.as_ref().is_none_or(|best| g + h < best.0)
    {
        monitor.bound = Some(g + h);
        let is_backward = ahead.tree.len() > behind.tree.len();
        if monitor.is_watched() {
            monitor.tell(Event::Turn { is_backward });
        }
        let (side, other) = if is_backward { (&mut behind, &ahead) } else { (&mut ahead, &behind) };
        side.advance(&other.tree, &mut best, monitor)?;
    }
    let (_, middle) = best.ok_or(Stop::Exhausted)?;
    join(forward, ahead.path_to(&middle), backward, behind.path_to(&middle))
}

struct Side<'p, P: Problem> {
    problem: &'p P,
    tree: Tree<'p, P>,
    frontier: Frontier,
    /// The cheapest open node and its cost, already taken from the frontier.
    next: Option<(f64, NodeId)>,
    children: Children<P>,
}

impl<'p, P: Problem> Side<'p, P> {
    fn new(problem: &'p P, monitor: &mut Monitor) -> Searched<Self> {
        let (tree, frontier) =
            (Tree::new(problem, problem.start(), monitor)?, Frontier::new(TieBreak::Fifo));
        Ok(Self { problem, tree, frontier, next: Some((0.0, ROOT)), children: Vec::new() })
    }

    /// Expands the next node, and notes in `best` where a child meets the other side.
    fn advance(
        &mut self,
        other: &Tree<P>,
        best: &mut Option<(f64, P::State)>,
        monitor: &mut Monitor,
    ) -> Searched<()> {
        let Self { problem, tree, frontier, next, children } = self;
        let Some((_, id)) = *next else { return Ok(()) };
        tree.expand(id, children, monitor)?;
        for (action, state) in children.drain(..) {
            let (place, g) = (tree.find(&state), tree.node(id).g + problem.cost(action));
            if place.node.is_some_and(|old| !g.improves_on(tree.node(old).g)) {
                continue;
            }
            if let Some(twin) = other.find(&state).node {
                let total = g.into() + other.node(twin).g.into();
                if best.as_ref().is_none_or(|best| total < best.0) {
                    *best = Some((total, state.clone()));
                }
                // The other side has counted this state already.
                let twice = u64::from(place.node.is_none());
                monitor.counts.reached = monitor.counts.reached.map(|n| n - twice);
            }
            let child = tree.attach_at(place, id, (action, state), g, monitor);
            tree.announce(child, 0.0, monitor);
            frontier.push(g.into(), 0.0, child);
        }
        *next = frontier.pop_open(tree);
        Ok(())
    }

    fn path_to(&self, state: &P::State) -> Path<P> {
        self.tree.path_to(self.tree.find(state).node.expect("both sides have reached it"))
    }
}

/// Extends `path` along `rest`, from its end to its start. The steps are looked up forwards, which
/// gives them their right labels and proves that they exist.
fn join<P: Problem>(
    forward: &P,
    mut path: Path<P>,
    backward: &P,
    rest: Path<P>,
) -> Searched<Result<Path<P>, Mismatch<P::State>>> {
    for (to, action) in rest.states.into_iter().zip(rest.actions).rev() {
        let (cost, mut nearest): (f64, _) = (backward.cost(action).into(), None);
        forward.successors(path.last(), None, |action, state| {
            let ahead: f64 = forward.cost(action).into();
            // Fractions that were worked out in two ways may differ in their last digits.
            let slack = if ahead.fract() == 0.0 && cost.fract() == 0.0 { 0.0 } else { cost * 1e-9 };
            let gap = (ahead - cost).abs();
            if state == to && gap <= slack && nearest.is_none_or(|(least, _)| gap < least) {
                nearest = Some((gap, action));
            }
        })?;
        match nearest {
            Some((_, action)) => path.push(action, to),
            None => return Ok(Err(Mismatch { from: path.last().clone(), to })),
        }
    }
    Ok(Ok(path))
}
