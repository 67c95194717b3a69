//! Keeps each line of output to one appearance, though machine code that has printed it may fault.
//!
//! The evaluator then repeats that work, and comes to the same lines in the same order, so it leaves out those that have
//! appeared. That does not hold once the code has read the clock. Its lines then wait until its work is kept.

use std::cell::{Cell, RefCell};

#[derive(Default)]
pub(crate) struct Output {
    /// The lines that have appeared, and that the script has yet to come to.
    ahead: Cell<usize>,
    /// The lines that the machine code which is running has come to.
    tentative: Cell<usize>,
    /// `Some` once that code has read the clock.
    waiting: RefCell<Option<Vec<String>>>,
}

impl Output {
    /// Whether a line is to appear now.
    pub(super) fn admits(&self, line: &str, is_tentative: bool) -> bool {
        if is_tentative && let Some(waiting) = &mut *self.waiting.borrow_mut() {
            waiting.push(line.to_owned());
            return false;
        }
        self.tentative.set(self.tentative.get() + usize::from(is_tentative));
        self.ahead.replace(self.ahead.get().saturating_sub(1)) == 0
    }

    pub(crate) fn note_clock(&self) {
        self.waiting.borrow_mut().get_or_insert_default();
    }

    pub(crate) fn is_waiting(&self) -> bool {
        self.waiting.borrow().as_ref().is_some_and(|lines| !lines.is_empty())
    }

    /// The work of the machine code will be repeated.
    pub(crate) fn undo(&self) {
        self.ahead.set(self.ahead.get() + self.tentative.take());
        self.waiting.take();
    }

    /// The work of the machine code is kept. It gives the lines that have waited.
    pub(crate) fn commit(&self) -> Vec<String> {
        self.tentative.take();
        self.waiting.take().unwrap_or_default()
    }

    pub(super) fn reset(&self) {
        self.commit();
        self.ahead.take();
    }
}
