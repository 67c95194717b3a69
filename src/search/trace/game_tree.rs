//! The record of a game search: as many whole levels of its tree as fit, and what it pruned.

use std::cmp::Ordering;

use super::event::{Event, Observer, known};

const MAX_VISITS: usize = 2000;

/// The most moves in all the lines to pruned subtrees.
pub(crate) const MAX_PRUNED_MOVES: usize = 500_000;

#[derive(Clone)]
pub(crate) struct Visit<P, M> {
    pub(crate) position: P,
    /// `None` at the root.
    pub(crate) by: Option<M>,
    pub(crate) depth: usize,
    pub(crate) value: f64,
    /// On which side of `value` the true value may lie.
    pub(crate) truth: Ordering,
    /// Alpha and beta as they were handed down, if the search has them.
    pub(crate) window: Option<[f64; 2]>,
    /// Whether any of its moves was tried, recorded or not.
    pub(crate) is_searched: bool,
}

pub(crate) struct TreeRecorder<P, M> {
    /// The last pass that was finished: each position, then those below it.
    pub(crate) finished: Vec<Visit<P, M>>,
    /// The moves that lead to each subtree that it cut off; `None` if they were too many.
    pub(crate) pruned: Option<Vec<Vec<M>>>,
    visits: Vec<Visit<P, M>>,
    /// As `pruned`, for the pass that is under way, and the number of their moves.
    cuts: (Vec<Vec<M>>, usize),
    /// The moves from the root to the current position.
    line: Vec<M>,
    /// How many positions have been entered and not left.
    open: usize,
    deepest: usize,
}

impl<P, M> TreeRecorder<P, M> {
    pub(crate) fn new() -> Self {
        Self {
            finished: Vec::new(),
            pruned: None,
            visits: Vec::new(),
            cuts: (Vec::new(), 0),
            line: Vec::new(),
            open: 0,
            deepest: usize::MAX,
        }
    }

    /// The innermost position that is open, if it is recorded.
    fn current(&mut self) -> Option<&mut Visit<P, M>> {
        let depth = self.open.checked_sub(1).filter(|&depth| depth <= self.deepest)?;
        self.visits.iter_mut().rfind(|visit| visit.depth == depth)
    }
}

impl<P: Clone + 'static, M: Clone + 'static> Observer for TreeRecorder<P, M> {
    fn see(&mut self, event: Event, _: Option<f64>) -> bool {
        match event {
            Event::Prune(chosen) => {
                self.cuts.1 += self.line.len() + 1;
                if self.cuts.1 <= MAX_PRUNED_MOVES {
                    self.cuts
                        .0
                        .push(self.line.iter().chain([known::<M>(chosen)]).cloned().collect());
                }
            }
            Event::Enter { position, by } => {
                self.line.extend(by.map(known::<M>).cloned());
                if let Some(parent) = self.current() {
                    parent.is_searched = true;
                }
                if self.open <= self.deepest {
                    self.visits.push(Visit {
                        position: known::<P>(position).clone(),
                        by: by.map(known::<M>).cloned(),
                        depth: self.open,
                        value: 0.0,
                        truth: Ordering::Equal,
                        window: None,
                        is_searched: false,
                    });
                }
                self.open += 1;
                if self.visits.len() > MAX_VISITS && self.deepest > 1 {
                    let last = self.visits.iter().map(|visit| visit.depth).max().unwrap_or(0);
                    self.deepest = last.max(2) - 1;
                    self.visits.retain(|visit| visit.depth <= self.deepest);
                }
            }
            Event::Leave { value, truth, window } => {
                self.line.pop();
                if let Some(visit) = self.current() {
                    (visit.value, visit.truth, visit.window) = (value, truth, window);
                }
                self.open -= 1;
                if self.open == 0 {
                    self.finished = std::mem::take(&mut self.visits);
                    let (cuts, moves) = std::mem::take(&mut self.cuts);
                    self.pruned = (moves <= MAX_PRUNED_MOVES).then_some(cuts);
                }
            }
            _ => {}
        }
        true
    }
}
