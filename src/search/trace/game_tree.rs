//! The record of a game search: as many whole levels of its tree as fit.

use std::cmp::Ordering;

use super::event::{Event, Observer, known};

const MAX_VISITS: usize = 2000;

#[derive(Clone)]
pub(crate) struct Visit<P, M> {
    pub(crate) position: P,
    /// `None` at the root.
    pub(crate) by: Option<M>,
    pub(crate) depth: usize,
    pub(crate) value: f64,
    /// On which side of `value` the true value may lie.
    pub(crate) truth: Ordering,
    /// Whether any of its moves was tried, recorded or not.
    pub(crate) is_searched: bool,
}

pub(crate) struct TreeRecorder<P, M> {
    /// The last pass that was finished: each position, then those below it.
    pub(crate) finished: Vec<Visit<P, M>>,
    visits: Vec<Visit<P, M>>,
    /// How many positions have been entered and not left.
    open: usize,
    deepest: usize,
}

impl<P, M> TreeRecorder<P, M> {
    pub(crate) fn new() -> Self {
        Self { finished: Vec::new(), visits: Vec::new(), open: 0, deepest: usize::MAX }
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
            Event::Enter { position, by } => {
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
            Event::Leave { value, truth } => {
                if let Some(visit) = self.current() {
                    (visit.value, visit.truth) = (value, truth);
                }
                self.open -= 1;
                if self.open == 0 {
                    self.finished = std::mem::take(&mut self.visits);
                }
            }
            _ => {}
        }
        true
    }
}
