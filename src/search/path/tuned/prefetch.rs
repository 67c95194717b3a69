//! Prefetching for the tuned A*. A large search would otherwise spend most of its time waiting for
//! entries of the reached set to come from main memory.

use super::inlined::{Cheap, Inlined};
use crate::search::path::store::{NodeId, Tree};
use crate::search::stop::Searched;

/// The most states that one call explores.
const MAX_STATES: usize = 64;

pub(super) struct Prefetcher<P: Cheap, V> {
    /// States, each with the action that led to it and its estimate.
    queue: Vec<(P::State, Option<P::Action>, V)>,
}

impl<P: Cheap, V: Copy + PartialOrd> Prefetcher<P, V> {
    pub(super) fn new() -> Self {
        Self { queue: Vec::new() }
    }

    /// Starts to load the entries that the expansion of a node will read. It does the same for the
    /// node's descendants of equal f, since A* will expand those straight after it.
    #[inline(always)]
    pub(super) fn load_below<H: Inlined<P, Value = V>>(
        &mut self,
        problem: &P,
        heuristic: &H,
        tree: &Tree<P, true>,
        (id, h): (NodeId, V),
    ) -> Searched<()> {
        let first = (tree.node(id).state.clone(), tree.action(id), h);
        self.queue.resize(MAX_STATES, first.clone());
        let queue = &mut self.queue[..MAX_STATES];
        queue[0] = first;
        let (mut done, mut len) = (0, 1);
        while done < len.min(MAX_STATES) {
            let (state, last, h) = queue[done].clone();
            problem.successors(
                &state,
                last,
                #[inline(always)]
                |action, next| {
                    tree.prefetch_slot(&next);
                    let after = heuristic.value_after(h, action, &next);
                    // Every successor is written, and the next overwrites it unless its estimate
                    // has fallen. A branch here could not be predicted.
                    queue[len.min(MAX_STATES - 1)] = (next, Some(action), after);
                    len += usize::from(after < h);
                },
            )?;
            done += 1;
        }
        Ok(())
    }
}
