//! Best-first search, which is A*, greedy search or uniform cost search by the choice of f.
//!
//! The loop is that of Russell and Norvig, *Artificial Intelligence: A Modern Approach*, 4th
//! edition, figure 3.7. Their table of reached states is the `tree` here.

use super::conventions::{Alphabet, Alphabetical, Rank};
use super::heuristic::Heuristic;
use super::problem::{Path, Problem};
use super::store::{Frontier, NodeId, ROOT, TieBreak, Tree};
use crate::search::cost::Cost;
use crate::search::monitor::{Counts, Monitor};
use crate::search::stop::{Limit, Searched, Stop};
use crate::search::trace::Event;

/// Expands the node of least f, until that node is a goal. The tree begins with only its root.
fn best_first<P: Problem>(
    problem: &P,
    tree: &mut Tree<P>,
    heuristic: &dyn Heuristic<P>,
    policy: Policy,
    alphabet: Alphabet<P::State>,
    monitor: &mut Monitor,
) -> Searched<Path<P>> {
    let (mut frontier, mut ties) = (Frontier::new(policy.tie_break), Alphabetical::default());
    let mut children = Vec::new();
    let h = heuristic.estimate(&tree.node(ROOT).state)?;
    monitor.estimate = Some(h);
    policy.open(ROOT, P::Cost::ZERO, h, tree, &mut frontier, monitor);
    // The least f is a lower bound until a cheapest path may have been dropped: at the limit on
    // steps, or at a state that is not reopened.
    let mut f_is_bound = policy.counts_g;

    while let Some((f, parent)) = ties.pop_open(&mut frontier, tree, alphabet) {
        if f_is_bound && tree.untried.beyond_steps.is_none() {
            monitor.prove(f);
        }
        if problem.is_goal(&tree.node(parent).state)? {
            return Ok(tree.path_to(parent));
        }
        monitor.bound = Some(f);
        let parent_g = tree.node(parent).g;
        tree.expand_without_detours(parent, &mut children, monitor)?;
        for (action, state) in children.drain(..) {
            let g = parent_g + problem.cost(action);
            let place = tree.find(&state);
            if place.node.is_none_or(|old| policy.prefers(parent, g, old, tree)) {
                let h = policy.estimate_child(heuristic, f, parent_g, action, &state)?;
                let child = tree.attach_at(place, parent, (action, state), g, monitor);
                policy.open(child, g, h, tree, &mut frontier, monitor);
            } else if !policy.reopen && f_is_bound {
                f_is_bound = place.node.is_none_or(|old| !g.improves_on(tree.node(old).g));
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
    let found = best_first(problem, &mut tree, heuristic, policy, alphabet, monitor);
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
    best_first(problem, &mut tree, heuristic, policy, alphabet, monitor)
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

/// The choices in which best-first searches differ.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Policy {
    /// Whether f is g + h, or h alone.
    counts_g: bool,
    tie_break: TieBreak,
    /// Whether a state that has been expanded returns to the frontier when a cheaper path reaches
    /// it.
    reopen: bool,
}

impl Policy {
    /// A* with its default options.
    pub(super) const ASTAR: Self =
        Self { counts_g: true, tie_break: TieBreak::Deepest, reopen: true };

    /// What g adds to f.
    #[inline(always)]
    fn share_of(self, g: impl Cost) -> f64 {
        if self.counts_g { g.into() } else { 0.0 }
    }

    /// Whether a path of cost `g` through `parent` is worth a node, beside or in place of `old`, an
    /// earlier node of the same state.
    #[inline(always)]
    fn prefers<P: Problem>(
        self,
        parent: NodeId,
        g: P::Cost,
        old: NodeId,
        tree: &mut Tree<P>,
    ) -> bool {
        tree.admits(parent, old, |tree, old| {
            g.improves_on(tree.node(old).g) && (self.reopen || !tree.is_closed(old))
        })
    }

    /// A node does not store its estimate. Where costs are whole numbers the parent's f and g give
    /// it back exactly, and the heuristic may then work out the child's from it.
    #[inline(always)]
    fn estimate_child<P: Problem>(
        self,
        heuristic: &dyn Heuristic<P>,
        parent_f: f64,
        parent_g: P::Cost,
        action: P::Action,
        state: &P::State,
    ) -> Searched<f64> {
        if P::Cost::IS_WHOLE {
            heuristic.update(parent_f - self.share_of(parent_g), action, state)
        } else {
            heuristic.estimate(state)
        }
    }

    /// Puts a node in the frontier, unless its estimate says that it is a dead end.
    #[inline(always)]
    fn open<P: Problem>(
        self,
        id: NodeId,
        g: P::Cost,
        h: f64,
        tree: &mut Tree<P>,
        frontier: &mut Frontier,
        monitor: &mut Monitor,
    ) {
        if h == f64::INFINITY {
            tree.untried.dead_ends = true;
        } else {
            tree.announce(id, h, monitor);
            frontier.push(h + self.share_of(g), g, id);
        }
    }
}
