//! The ways in which the folders that come later take part in running a script.

use std::cell::{Cell, OnceCell, RefCell};

use crate::jit::Values;

#[derive(Default)]
pub(crate) struct Hooks {
    pub(crate) values: OnceCell<Box<dyn Values>>,
    /// See `Host::lend`.
    pub(crate) lent: RefCell<Vec<usize>>,
    mode: Cell<Mode>,
}

/// On whose behalf script code is running. A later one is not lifted by an earlier one inside it.
#[derive(Clone, Copy, Default, PartialEq, PartialOrd)]
pub(crate) enum Mode {
    #[default]
    Script,
    /// A search with `compile: false`.
    Interpreting,
    /// Compiled code, which may yet give up and leave its work to the evaluator. Nothing with a side effect may run.
    Tentative,
}

impl Hooks {
    #[inline]
    pub(crate) fn mode(&self) -> Mode {
        self.mode.get()
    }

    pub(crate) fn in_mode<T>(&self, mode: Mode, work: impl FnOnce() -> T) -> T {
        let outer = self.mode.get();
        self.mode.set(if mode > outer { mode } else { outer });
        let result = work();
        self.mode.set(outer);
        result
    }
}
