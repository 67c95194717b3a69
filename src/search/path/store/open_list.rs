//! The open nodes of best-first search: what f is, which node goes first, and what that proves.

use super::frontier::{Frontier, TieBreak};
use super::tree::{NodeId, Tree};
use crate::search::cost::Cost;
use crate::search::monitor::Monitor;
use crate::search::path::conventions::{Alphabet, Alphabetical};
use crate::search::path::{Heuristic, Problem};
use crate::search::stop::Searched;

/// The choices in which best-first searches differ.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Policy {
    /// Whether f is g + h, or h alone.
    pub(crate) counts_g: bool,
    pub(crate) tie_break: TieBreak,
    /// Whether a state that has been expanded is opened again when a cheaper path reaches it.
    pub(crate) reopen: bool,
}

impl Policy {
    /// A* with its default options.
    pub(crate) const ASTAR: Self =
        Self { counts_g: true, tie_break: TieBreak::Deepest, reopen: true };

    /// What g adds to f.
    #[inline(always)]
    fn share_of(self, g: impl Cost) -> f64 {
        if self.counts_g { g.into() } else { 0.0 }
    }
}

pub(crate) struct OpenList<'a, P: Problem> {
    policy: Policy,
    frontier: Frontier,
    alphabet: Alphabet<'a, P::State>,
    alphabetical: Alphabetical,
    /// The least f is a lower bound until a cheapest path may have been dropped, at a state that is not reopened.
    f_is_bound: bool,
}

/// A node that has left the list.
pub(crate) struct Chosen<P: Problem> {
    pub(crate) id: NodeId,
    pub(crate) f: f64,
    pub(crate) g: P::Cost,
    /// A node does not store its estimate. This is worked out from f and g, and so is exact only for whole costs.
    h: f64,
}

impl<P: Problem> Chosen<P> {
    #[inline(always)]
    pub(crate) fn estimate_child(
        &self,
        heuristic: &dyn Heuristic<P>,
        action: P::Action,
        state: &P::State,
    ) -> Searched<f64> {
        if P::Cost::IS_WHOLE {
            heuristic.update(self.h, action, state)
        } else {
            heuristic.estimate(state)
        }
    }
}

impl<'a, P: Problem> OpenList<'a, P> {
    pub(crate) fn new(policy: Policy, alphabet: Alphabet<'a, P::State>) -> Self {
        Self {
            policy,
            frontier: Frontier::new(policy.tie_break),
            alphabet,
            alphabetical: Alphabetical::default(),
            f_is_bound: policy.counts_g,
        }
    }

    /// Opens a node, unless its estimate says that it is a dead end.
    #[inline(always)]
    pub(crate) fn push(
        &mut self,
        id: NodeId,
        g: P::Cost,
        h: f64,
        tree: &mut Tree<P>,
        monitor: &mut Monitor,
    ) {
        if h == f64::INFINITY {
            tree.untried.dead_ends = true;
        } else {
            tree.announce(id, h, monitor);
            self.frontier.push(h + self.policy.share_of(g), g, id);
        }
    }

    /// The open node of least f. The monitor is told if that is a lower bound.
    #[inline(always)]
    pub(crate) fn pop(&mut self, tree: &Tree<P>, monitor: &mut Monitor) -> Option<Chosen<P>> {
        let (f, id) = match self.alphabet {
            None => self.frontier.pop_open(tree)?,
            Some(rank) => self.alphabetical.pop(
                &mut self.frontier,
                &|id| rank(&tree.node(id).state),
                &|id| !tree.is_closed(id),
            )?,
        };
        if self.f_is_bound && tree.untried.beyond_steps.is_none() {
            monitor.prove(f);
        }
        let g = tree.node(id).g;
        Some(Chosen { id, f, g, h: f - self.policy.share_of(g) })
    }

    /// Whether a path of cost `g` through `parent` is worth a node, beside or in place of `old`, an earlier node of
    /// the same state.
    #[inline(always)]
    pub(crate) fn prefers(
        &mut self,
        parent: NodeId,
        g: P::Cost,
        old: NodeId,
        tree: &mut Tree<P>,
    ) -> bool {
        let reopen = self.policy.reopen;
        let is_cheaper = |tree: &Tree<P>, old| g.improves_on(tree.node(old).g);
        let is_worth = tree.admits(parent, old, |tree, old| {
            is_cheaper(tree, old) && (reopen || !tree.is_closed(old))
        });
        if !reopen && !is_worth && is_cheaper(tree, old) {
            self.f_is_bound = false;
        }
        is_worth
    }
}
