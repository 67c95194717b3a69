//! Best-first search, which is A*, greedy search or uniform cost search by the choice of f.
//!
//! The loop is that of Russell and Norvig, *Artificial Intelligence: A Modern Approach*, 4th
//! edition, figure 3.7. Their table of reached states is the `tree` here.

use super::conventions::{Alphabet, Rank};
use super::heuristic::Heuristic;
use super::problem::{Path, Problem};
use super::store::{OpenList, Policy, ROOT, TieBreak, Tree};
use crate::search::cost::Cost;
use crate::search::monitor::{Counts, Monitor};
use crate::search::stop::{Limit, Searched, Stop};
use crate::search::trace::Event;

/// Expands the node of least f, until that node is a goal. The tree begins with only its root.
fn best_first<P: Problem>(
    problem: &P,
    heuristic: &dyn Heuristic<P>,
    tree: &mut Tree<P>,
    mut open: OpenList<P>,
    monitor: &mut Monitor,
) -> Searched<Path<P>> {
    let h = heuristic.estimate(&tree.node(ROOT).state)?;
    monitor.estimate = Some(h);
    open.push(ROOT, P::Cost::ZERO, h, tree, monitor);
    let mut children = Vec::new();
    while let Some(parent) = open.pop(tree, monitor) {
        if problem.is_goal(&tree.node(parent.id).state)? {
            return Ok(tree.path_to(parent.id));
        }
        monitor.bound = Some(parent.f);
        tree.expand_without_detours(parent.id, &mut children, monitor)?;
        for (action, state) in children.drain(..) {
            let g = parent.g + problem.cost(action);
            let place = tree.find(&state);
            if place.node.is_none_or(|old| open.prefers(parent.id, g, old, tree)) {
                let h = parent.estimate_child(heuristic, action, &state)?;
                let child = tree.attach_at(place, parent.id, (action, state), g, monitor);
                open.push(child, g, h, tree, monitor);
            }
        }
    }
    Err(tree.untried.reason(problem, monitor))
}

/// Best-first search from `start`, within the monitor's limit on steps.
///
/// It keeps one node for each state, which is nearly always enough. But the cheapest way to a state
/// may use up the steps, where a dearer one would not. If that may have hidden a better answer, the
/// search begins afresh, and keeps every way that no other beats in both cost and steps (Desrochers
/// and Soumis, "A generalized permanent labelling algorithm for the shortest path problem with time
/// windows", 1988). The counts and the trace are then those of the second search.
pub(super) fn search_from<P: Problem>(
    problem: &P,
    start: P::State,
    heuristic: &dyn Heuristic<P>,
    policy: Policy,
    monitor: &mut Monitor,
) -> Searched<Path<P>> {
    search_in_order(problem, start, heuristic, policy, None, monitor)
}

/// A*, or without `counts_g` greedy search, in which the least of the states with equal f goes first.
pub(crate) fn alphabetical<P: Problem>(
    problem: &P,
    heuristic: &dyn Heuristic<P>,
    counts_g: bool,
    reopen: bool,
    rank: &dyn Fn(&P::State) -> Rank,
    monitor: &mut Monitor,
) -> Searched<Path<P>> {
    let policy = Policy { counts_g, tie_break: TieBreak::Fifo, reopen: counts_g && reopen };
    search_in_order(problem, problem.start(), heuristic, policy, Some(rank), monitor)
}

/// As `search_from`, with an alphabet to break ties.
fn search_in_order<P: Problem>(
    problem: &P,
    start: P::State,
    heuristic: &dyn Heuristic<P>,
    policy: Policy,
    alphabet: Alphabet<P::State>,
    monitor: &mut Monitor,
) -> Searched<Path<P>> {
    let observer = monitor.observer.clone();
    let mut tree = Tree::new(problem, start.clone(), monitor)?;
    let found = best_first(problem, heuristic, &mut tree, OpenList::new(policy, alphabet), monitor);
    let hidden = tree.least_hidden();
    let cost = |path: &Path<P>| -> f64 {
        path.actions.iter().map(|&action| problem.cost(action).into()).sum()
    };
    let may_be_wrong = hidden < f64::INFINITY
        && match &found {
            Ok(path) => policy.counts_g && hidden < cost(path),
            Err(stop) => matches!(stop, Stop::Limit(Limit::Steps(_))),
        };
    if !may_be_wrong {
        return found;
    }
    drop(tree);
    (monitor.counts, monitor.bound, monitor.observer) = (Counts::default(), None, observer);
    monitor.tell(Event::Afresh);
    let mut tree = Tree::new(problem, start, monitor)?;
    tree.keep_alternatives();
    best_first(problem, heuristic, &mut tree, OpenList::new(policy, alphabet), monitor)
}

/// A*, which expands by f = g + h (Hart, Nilsson and Raphael, "A formal basis for the heuristic
/// determination of minimum cost paths", 1968).
///
/// The path is a cheapest one if the heuristic never overestimates and `reopen` is true. With
/// `reopen` false no state is expanded twice, and the heuristic must also be consistent.
pub(crate) fn astar<P: Problem>(
    problem: &P,
    heuristic: &dyn Heuristic<P>,
    tie_break: TieBreak,
    reopen: bool,
    monitor: &mut Monitor,
) -> Searched<Path<P>> {
    let policy = Policy { counts_g: true, tie_break, reopen };
    let is_usual =
        policy == Policy::ASTAR && !monitor.is_watched() && monitor.limits.steps.is_none();
    if is_usual && let Some(found) = heuristic.tuned_astar(problem, monitor) {
        return found;
    }
    search_from(problem, problem.start(), heuristic, policy, monitor)
}

/// Greedy search, which expands by f = h (Doran and Michie, "Experiments with the Graph Traverser
/// program", 1966). No state is expanded twice, and the path may be far from the cheapest.
pub(crate) fn greedy<P: Problem>(
    problem: &P,
    heuristic: &dyn Heuristic<P>,
    tie_break: TieBreak,
    monitor: &mut Monitor,
) -> Searched<Path<P>> {
    let policy = Policy { counts_g: false, tie_break, reopen: false };
    search_from(problem, problem.start(), heuristic, policy, monitor)
}
