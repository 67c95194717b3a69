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
    let mut scouted = Vec::new();
    let counted = |g: P::Cost| if policy.counts_g { H::Value::of(g) } else { H::Value::ZERO };

    match heuristic.estimate(&problem.start())? {
        h if h.is_dead_end() => tree.untried.dead_ends = true,
        h => {
            frontier.push(h, P::Cost::ZERO, ROOT);
            tree.announce(ROOT, h.into(), monitor);
        }
    }
    while let Some((f, id)) = frontier.pop::<H::Value>(|id| !tree.is_closed(id)) {
        if P::IS_CHEAP
            && tree.is_large()
            && let Some([near, far]) = frontier.upcoming()
        {
            tree.warm_node(far);
            let h = f - counted(tree.node(near).g);
            scout(problem, heuristic, &tree, near, h, &mut scouted)?;
        }
        if tree.is_closed(id) {
            continue;
        }
        if problem.is_goal(&tree.node(id).state)? {
            return Ok(tree.path_to(id));
        }
        monitor.bound = Some(f.into());
        tree.expand::<true>(id, &mut children, monitor)?;
        let parent_g = tree.node(id).g;
        for (action, state) in children.drain(..) {
            let (place, g) = (tree.find(&state), parent_g + problem.cost(action));
            if let Some(old) = place.node
                && (!g.improves_on(tree.node(old).g) || (!policy.reopen && tree.is_closed(old)))
            {
                continue;
            }
            // The parent's estimate is not stored, and only whole numbers give it back exactly.
            let h = match H::Value::IS_WHOLE {
                true => heuristic.update(f - counted(parent_g), action, &state)?,
                false => heuristic.estimate(&state)?,
            };
            let child = tree.attach(place, id, (action, state), monitor);
            if h.is_dead_end() {
                tree.untried.dead_ends = true;
            } else {
                tree.announce(child, h.into(), monitor);
                frontier.push(h + counted(g), g, child);
            }
        }
    }
    Err(tree.untried.verdict(problem))
}

const MAX_SCOUTED: usize = 64;

type Scouted<P, V> = (<P as Problem>::State, Option<<P as Problem>::Action>, V);

/// Starts to load what the expansion of a node will read, and that of its descendants of equal f,
/// which follow it at once. In a large search, waiting for memory would otherwise take most of the
/// time.
fn scout<P: Problem, H: Heuristic<P>>(
    problem: &P,
    heuristic: &H,
    tree: &Tree<P>,
    id: NodeId,
    h: H::Value,
    queue: &mut Vec<Scouted<P, H::Value>>,
) -> Searched<()> {
    let first = (tree.node(id).state.clone(), tree.action(id), h);
    queue.resize(MAX_SCOUTED, first.clone());
    let queue = &mut queue[..MAX_SCOUTED];
    queue[0] = first;
    let (mut done, mut len) = (0, 1);
    while done < len.min(MAX_SCOUTED) {
        let (state, last, h) = queue[done].clone();
        problem.successors(&state, last, |action, next| {
            tree.warm_slot(&next);
            if H::IS_CHEAP
                && let Ok(after) = heuristic.update(h, action, &next)
            {
                // Written whether it stays or not, since a branch here could not be predicted.
                queue[len.min(MAX_SCOUTED - 1)] = (next, Some(action), after);
                len += usize::from(after < h);
            }
        })?;
        done += 1;
    }
    Ok(())
}
