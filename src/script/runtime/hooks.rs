//! The ways in which the folders that come later take part in running a script.

use std::cell::{Cell, OnceCell};
use std::rc::Rc;

use rhai::{Dynamic, EvalContext, Expression, Position, ScriptFuncDef};

use super::fault::Fallible;
use crate::jit::Values;

/// Runs in place of some code, which it is given to evaluate.
pub(crate) type Wrapper = Box<dyn Fn(&mut EvalContext, &Expression) -> Fallible<Dynamic>>;

/// Watches where the interpreter's time goes.
pub(crate) trait Watcher {
    /// For the body of a function, as it was written, in the imported file with this number.
    fn function(self: Rc<Self>, written: &Rc<ScriptFuncDef>, file: Option<usize>) -> Wrapper;

    /// For a loop outside any function.
    fn outer_loop(self: Rc<Self>, position: Position) -> Wrapper;
}

#[derive(Default)]
pub(crate) struct Hooks {
    pub(crate) watcher: OnceCell<Rc<dyn Watcher>>,
    pub(crate) values: OnceCell<Box<dyn Values>>,
    mode: Cell<Mode>,
}

/// On whose behalf script code is running. A later one is not lifted by an earlier one inside it.
#[derive(Clone, Copy, Default, PartialEq, PartialOrd)]
pub(crate) enum Mode {
    #[default]
    Script,
    /// A search, which explains by itself why a function is slow.
    Search,
    /// A search with `compile: false`.
    Interpreting,
    /// Compiled code, whose call may yet be made again. Nothing with a side effect may run.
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
