//! Greedy search with deferred evaluation and preferred actions (Richter and Helmert, "Preferred
//! operators and deferred evaluation in satisficing planning", 2009).
//!
//! The frontier holds steps and not states, each under the estimate of the state that it leaves, so a
//! state is made and estimated only when its turn comes. A second queue holds the steps that the
//! heuristic prefers. The two take turns, and the second gets many more after each improvement. Of
//! one state's steps, the greatest action goes first.

use std::collections::{BTreeMap, VecDeque};

use super::problem::{Path, Problem};
use super::store::{NodeId, ROOT, Tree};
use crate::search::monitor::Monitor;
use crate::search::stop::Searched;

/// The turns that the preferred steps gain whenever a state has a lower estimate than any before.
const BOOST: i64 = 1000;

/// A problem with a heuristic that also says which actions look useful.
pub(crate) trait Preferring: Problem<Action: Ord> {
    /// Adds the actions that apply in a state.
    fn actions(&self, state: &Self::State, actions: &mut Vec<Self::Action>);

    fn result(&self, state: &Self::State, action: Self::Action) -> Self::State;

    /// The estimate of a state. It adds the preferred actions, which need not all apply there.
    fn evaluate(&self, state: &Self::State, preferred: &mut Vec<Self::Action>) -> f64;
}

pub(crate) fn preferred_greedy<P: Preferring>(
    problem: &P,
    monitor: &mut Monitor,
) -> Searched<Path<P>> {
    let mut tree: Tree<P> = Tree::new(problem, problem.start(), monitor)?;
    let mut frontier = Frontier { all: Queue::new(), preferred: Queue::new(), turns_owed: 0 };
    let (mut actions, mut preferred) = (Vec::new(), Vec::new());
    let (mut next, mut least_h) = (Some(ROOT), f64::INFINITY);
    while let Some(node) = next {
        let state = tree.node(node).state.clone();
        preferred.clear();
        let h = problem.evaluate(&state, &mut preferred);
        monitor.estimate.get_or_insert(h);
        if h == f64::INFINITY {
            tree.untried.dead_ends = true;
        } else {
            tree.announce(node, h, monitor);
            if problem.is_goal(&state)? {
                return Ok(tree.path_to(node));
            }
            if h < least_h {
                frontier.turns_owed += if node == ROOT { 0 } else { BOOST };
                (least_h, monitor.bound) = (h, Some(h));
            }
            if tree.close(node, monitor)? {
                problem.actions(&state, &mut actions);
                monitor.counts.generated += actions.len() as u64;
                actions.sort_unstable_by(|a, b| b.cmp(a));
                preferred.sort_unstable();
                let steps = actions.drain(..).map(|action| (node, action));
                frontier.push(h, steps, |(_, action)| preferred.binary_search(action).is_ok());
            }
        }
        next = take_step(problem, &mut frontier, &mut tree, monitor)?;
    }
    Err(tree.untried.reason(problem, monitor))
}

/// Takes steps from the frontier until one reaches a new state, and gives that state's node. Under a
/// limit on steps, a shorter way to an old state counts as well.
fn take_step<P: Preferring>(
    problem: &P,
    frontier: &mut Frontier<(NodeId, P::Action)>,
    tree: &mut Tree<P>,
    monitor: &mut Monitor,
) -> Searched<Option<NodeId>> {
    tree.make_room(1, monitor)?;
    while let Some((parent, action)) = frontier.pop() {
        monitor.pulse()?;
        let state = problem.result(&tree.node(parent).state, action);
        let place = tree.find(&state);
        if place.node.is_none_or(|old| tree.depth(parent) + 1 < tree.depth(old)) {
            return Ok(Some(tree.attach(place, parent, (action, state), monitor)));
        }
    }
    Ok(None)
}

/// By the bits of an estimate, which are in its order. Of equal ones, the oldest leaves first.
type Queue<T> = BTreeMap<u64, VecDeque<T>>;

struct Frontier<T> {
    all: Queue<T>,
    preferred: Queue<T>,
    /// How many more turns `all` has had than `preferred`, with the boosts.
    turns_owed: i64,
}

impl<T: Copy> Frontier<T> {
    fn push(&mut self, h: f64, steps: impl Iterator<Item = T>, is_preferred: impl Fn(&T) -> bool) {
        let steps: Vec<T> = steps.collect();
        let preferred = steps.iter().copied().filter(is_preferred).collect();
        for (queue, steps) in [(&mut self.preferred, preferred), (&mut self.all, steps)] {
            if !steps.is_empty() {
                queue.entry(h.to_bits()).or_default().extend(steps);
            }
        }
    }

    fn pop(&mut self) -> Option<T> {
        let prefers = self.turns_owed > 0 && !self.preferred.is_empty();
        self.turns_owed += if prefers { -1 } else { 1 };
        let mut least = if prefers { &mut self.preferred } else { &mut self.all }.first_entry()?;
        let step = least.get_mut().pop_front();
        if least.get().is_empty() {
            least.remove();
        }
        step
    }
}
