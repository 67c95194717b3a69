//! One kernel for uniform cost, greedy search, A* and weighted A*.

use super::frontier::{Frontier, TieBreak};
use super::heuristic::Heuristic;
use super::problem::{Path, Problem};
use super::tree::{NodeId, ROOT, Tree};
use crate::search::cost::Cost;
use crate::search::monitor::Monitor;
use crate::search::stop::Searched;

/// Expands by g + h. With a heuristic of zero this is uniform cost search.
pub(crate) fn astar<P: Problem>(
    problem: &P,
    heuristic: &impl Heuristic<P>,
    tie_break: TieBreak,
    reopen: bool,
    monitor: &mut Monitor,
) -> Searched<Path<P>> {
    best_first(problem, heuristic, Policy { counts_g: true, tie_break, reopen }, monitor)
}

/// Expands by h alone.
pub(crate) fn greedy<P: Problem>(
    problem: &P,
    heuristic: &impl Heuristic<P>,
    tie_break: TieBreak,
    monitor: &mut Monitor,
) -> Searched<Path<P>> {
    best_first(problem, heuristic, Policy { counts_g: false, tie_break, reopen: false }, monitor)
}

struct Policy {
    counts_g: bool,
    tie_break: TieBreak,
    reopen: bool,
}

fn best_first<P: Problem, H: Heuristic<P>>(
    problem: &P,
    heuristic: &H,
    policy: Policy,
    monitor: &mut Monitor,
) -> Searched<Path<P>> {
    let mut tree = Tree::new(problem, monitor)?;
    let mut frontier = Frontier::new(policy.tie_break);
    let mut children = Vec::new();

    let enqueue = |tree: &mut Tree<P>, frontier: &mut Frontier, id: NodeId| -> Searched<()> {
        let node = tree.node(id);
        let h = heuristic.estimate(&node.state)?;
        if h.is_dead_end() {
            tree.untried.dead_ends = true;
        } else {
            let f = if policy.counts_g { h + H::Value::of(node.g) } else { h };
            frontier.push(f.into(), node.g.into(), id);
        }
        Ok(())
    };

    enqueue(&mut tree, &mut frontier, ROOT)?;
    while let Some((f, id)) = frontier.pop() {
        if tree.is_closed(id) {
            continue;
        }
        if problem.is_goal(&tree.node(id).state)? {
            return Ok(tree.path_to(id));
        }
        monitor.bound = Some(f);
        tree.expand(id, &mut children, monitor)?;
        for (action, state) in children.drain(..) {
            let place = tree.find(&state);
            if let Some(old) = place.node {
                let g = tree.node(id).g + problem.cost(action);
                if !g.improves_on(tree.node(old).g) || (!policy.reopen && tree.is_closed(old)) {
                    continue;
                }
            }
            let child = tree.attach(place, id, (action, state), monitor);
            enqueue(&mut tree, &mut frontier, child)?;
        }
    }
    Err(tree.untried.verdict(problem))
}
