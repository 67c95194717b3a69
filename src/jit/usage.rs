//! Whether compiling a function is likely to pay, going by how it has been used.

use std::cell::{Cell, RefCell};
use std::rc::{Rc, Weak};
use std::time::Instant;

use rhai::ScriptFuncDef;

/// The evaluator's work, in its operations, that takes about as long as compiling does, until that has been measured.
const WORTH_COMPILING: u64 = 100_000;

/// With the making of its arguments.
const NANOS_PER_OPERATION: u64 = 4;

const OPERATIONS_PER_ENTRY: u64 = 200;

/// How often a function may be compiled with no sign that it pays: at first, and after such a sign.
const FIRST_CREDIT: u32 = 3;
const RENEWED_CREDIT: u32 = 4;

/// What is known of one definition, whatever values it captures.
pub(crate) struct Usage {
    /// Whether it has been found fit to compile, and so to have no side effects.
    pub(crate) compiles: Cell<bool>,
    /// The evaluator's work on it so far, and the digest of the values that it had captured.
    spent: Cell<(u64, Option<u128>)>,
    credit: Cell<u32>,
    /// The work that takes as long as compiling it last did.
    cost: Cell<u64>,
}

impl Usage {
    /// Says what the function captures from now on. Work with other values no longer counts, since
    /// they would need other code.
    pub(crate) fn begin(&self, captures: Option<u128>) {
        if captures.is_none() || self.spent.get().1 != captures {
            self.spent.set((0, captures));
        }
    }

    /// Counts the evaluator's work, and says whether it is time to compile.
    pub(crate) fn spend(&self, operations: u64) -> bool {
        let (spent, captures) = self.spent.get();
        let is_due = spent + operations >= self.cost.get();
        self.spent.set((if is_due { 0 } else { spent + operations }, captures));
        if is_due {
            self.credit.set(RENEWED_CREDIT);
        }
        is_due
    }

    /// Whether to compile it before it has run at all.
    pub(crate) fn has_credit(&self) -> bool {
        self.credit.get() > 0
    }

    /// Notes that compiling it would copy so many entries of containers, which must be earned first.
    pub(crate) fn expect_entries(&self, entries: usize) {
        if entries > 0 {
            self.credit.set(0);
            self.cost.set(self.cost.get().max(entries as u64 * OPERATIONS_PER_ENTRY));
        }
    }

    /// Compiles it, and notes how long that took.
    pub(crate) fn timing<T>(usage: Option<&Self>, compile: impl FnOnce() -> T) -> T {
        let (began, code) = (Instant::now(), compile());
        usage.inspect(|it| {
            it.cost
                .set((began.elapsed().as_nanos() as u64 / NANOS_PER_OPERATION).max(WORTH_COMPILING))
        });
        code
    }

    /// Notes that it has been compiled anew.
    pub(crate) fn charge(&self) {
        self.credit.set(self.credit.get().saturating_sub(1));
    }
}

#[derive(Default)]
pub(crate) struct Usages(RefCell<Vec<(Weak<ScriptFuncDef>, Rc<Usage>)>>);

impl Usages {
    pub(crate) fn of(&self, definition: &Rc<ScriptFuncDef>) -> Rc<Usage> {
        let mut all = self.0.borrow_mut();
        if let Some((_, usage)) =
            all.iter().find(|known| known.0.as_ptr() == Rc::as_ptr(definition))
        {
            return Rc::clone(usage);
        }
        let usage = Rc::new(Usage {
            compiles: Cell::new(false),
            spent: Cell::default(),
            credit: Cell::new(FIRST_CREDIT),
            cost: Cell::new(WORTH_COMPILING),
        });
        all.retain(|known| known.0.strong_count() > 0);
        all.push((Rc::downgrade(definition), Rc::clone(&usage)));
        usage
    }
}
