//! Loading ahead for best-first search. In a large search, waiting for memory would otherwise take
//! most of the time.

use super::heuristic::Heuristic;
use super::problem::Problem;
use super::tree::{NodeId, Tree};
use crate::search::stop::Searched;

const MAX_SCOUTED: usize = 64;

pub(super) struct Scout<P: Problem, V> {
    /// States, each with the action that led to it and its estimate.
    queue: Vec<(P::State, Option<P::Action>, V)>,
}

impl<P: Problem, V: Copy + PartialOrd> Scout<P, V> {
    pub(super) fn new() -> Self {
        Self { queue: Vec::new() }
    }

    /// Starts to load what the expansion of a node will read, and that of its descendants of equal
    /// f, which follow it at once.
    #[inline(always)]
    pub(super) fn go<H: Heuristic<P, Value = V>, const PLAIN: bool>(
        &mut self,
        problem: &P,
        heuristic: &H,
        tree: &Tree<P, PLAIN>,
        (id, h): (NodeId, V),
    ) -> Searched<()> {
        let first = (tree.node(id).state.clone(), tree.action(id), h);
        self.queue.resize(MAX_SCOUTED, first.clone());
        let queue = &mut self.queue[..MAX_SCOUTED];
        queue[0] = first;
        let (mut done, mut len) = (0, 1);
        while done < len.min(MAX_SCOUTED) {
            let (state, last, h) = queue[done].clone();
            problem.successors(
                &state,
                last,
                #[inline(always)]
                |action, next| {
                    tree.warm_slot(&next);
                    if H::IS_CHEAP
                        && let Ok(after) = heuristic.update(h, action, &next)
                    {
                        // Written whether it stays or not, since a branch here could not be predicted.
                        queue[len.min(MAX_SCOUTED - 1)] = (next, Some(action), after);
                        len += usize::from(after < h);
                    }
                },
            )?;
            done += 1;
        }
        Ok(())
    }
}
