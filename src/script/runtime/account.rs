//! Whether machine code pays. A function has one account, whether a search calls it or the script does, and so has a loop.
//!
//! Code is compiled once the evaluator has worked on it for about as long as compiling takes. Copying values in and out,
//! and a run that ends in a fault, also cost time that the evaluator would not have spent. Those are paid from a balance,
//! which gains a small share of the evaluator's time, and a share of what the machine code has saved. While that is
//! overdrawn, the evaluator does the work. So nothing takes much longer than it would without the compiler.

use std::cell::{Cell, RefCell};
use std::rc::{Rc, Weak};
use std::time::{Duration, Instant};

use foldhash::HashMap;
use rhai::ScriptFuncDef;

/// About what the evaluator takes for one operation.
pub(crate) const OPERATION_NANOS: f64 = 2.0;
/// Machine code is compared with the evaluator once it has run for so long.
pub(crate) const TRIAL: Duration = Duration::from_millis(10);
/// The least that compiling is taken to cost, in the evaluator's operations.
const LEAST_PRICE: u64 = 100_000;
/// What it costs to copy one entry of a captured container, likewise.
const ENTRY_PRICE: u64 = 50;
/// The share of the evaluator's time that may be risked on entries.
const RISKED: f64 = 1.0 / 16.0;
/// The least that a nanosecond in machine code is taken to save.
const SAVED: f64 = 1.0;
/// The most. The evaluator's time was measured earlier, when a memo may still have been empty.
const MOST_SAVED: f64 = 4.0;
/// About what it takes to copy one part of a value in and out.
const PART_NANOS: f64 = 60.0;
/// How often a search may compile a function before it has run.
const ADVANCES: u32 = 3;
/// A search that takes so many times as long as compiling does is worth code of its own.
const LONG_SEARCH: f64 = 8.0;

#[derive(Default)]
pub(crate) struct Account {
    /// The evaluator's work on it: in all, and since it was last compiled.
    work: Cell<u64>,
    unspent: Cell<u64>,
    /// How long compiling last took, and how often it has been done.
    compiling: Cell<Duration>,
    compilations: Cell<u32>,
    /// The entries of captured containers that compiling would copy.
    entries: Cell<usize>,
    /// In nanoseconds.
    balance: Cell<f64>,
    /// The times that it has been compiled before it ran, since it last earned that.
    advances: Cell<u32>,
    /// Whether a search has found it fit to compile, and so to have no side effects.
    pub(crate) compiles: Cell<bool>,
    /// The digest of what it had captured in the last search, and how often that has been something else.
    captures: Cell<(Option<u128>, u32)>,
    /// How long that search took.
    pub(crate) last_search: Cell<Duration>,
}

/// When to compile.
impl Account {
    /// Counts some of the evaluator's work.
    pub(crate) fn earn(&self, work: u64) {
        self.work.set(self.work.get() + work);
        self.unspent.set(self.unspent.get() + work);
        self.balance.set(self.balance.get() + work as f64 * OPERATION_NANOS * RISKED);
    }

    /// The work that earns new code. The first few versions come soon after each other, as the types of its values become
    /// known.
    fn price(&self) -> u64 {
        let nanos = self.compiling.get().as_nanos() as f64
            * f64::from(self.compilations.get().min(8))
            / 4.0;
        let price = ((nanos / OPERATION_NANOS) as u64).max(self.entries.get() as u64 * ENTRY_PRICE);
        price.max(LEAST_PRICE)
    }

    /// The work that is still to be done before it may be compiled.
    pub(crate) fn work_before_compiling(&self) -> u64 {
        self.price().saturating_sub(self.unspent.get())
    }

    pub(crate) fn note_compiling(&self, time: Duration) {
        let is_earned = self.work_before_compiling() == 0;
        self.advances.set(if is_earned { 0 } else { self.advances.get() + 1 });
        self.compilations.set(self.compilations.get() + 1);
        self.compiling.set(time);
        self.unspent.set(0);
    }

    /// When to give up on compiling that begins now.
    pub(crate) fn deadline(&self) -> Instant {
        Instant::now()
            + 4 * TRIAL
            + Duration::from_nanos((self.work.get() as f64 * OPERATION_NANOS / 4.0) as u64)
    }
}

/// What a search asks.
impl Account {
    /// Whether it may be compiled before it has run at all.
    pub(crate) fn may_advance(&self) -> bool {
        self.advances.get() < ADVANCES && self.entries.get() == 0
    }

    /// Whether a search that has done so much work is worth code that may serve no other, since it holds the goal. The
    /// work of earlier searches counts for little.
    pub(crate) fn is_worth_own_code(&self, work: u64) -> bool {
        4 * work + self.unspent.get() / 64 >= self.price()
    }

    /// Says what the function captures from now on, if that is small enough to have a digest.
    pub(crate) fn begin_search(&self, captures: Option<u128>) {
        let (old, instances) = self.captures.get();
        self.captures.set((captures, instances + u32::from(captures.is_none() || captures != old)));
    }

    /// Notes that compiling it would copy so many entries of containers, which must be earned first.
    pub(crate) fn expect_entries(&self, entries: usize) {
        self.entries.set(entries);
    }

    /// Whether it serves one short search after another, with other captured values for each.
    pub(crate) fn wants_general_code(&self) -> bool {
        self.captures.get().1 > 1 && !self.is_long(self.last_search.get())
    }

    pub(crate) fn is_long(&self, search: Duration) -> bool {
        search > self.compiling.get().max(TRIAL / 2).mul_f64(LONG_SEARCH)
    }
}

/// What the door asks.
impl Account {
    /// The work that is still to be done before it may next be entered.
    pub(crate) fn work_before_entering(&self) -> u64 {
        (-self.balance.get() / (OPERATION_NANOS * RISKED)) as u64
    }

    /// The most parts of values that it can afford to copy, with an overdraft of a part of the work so far or to come.
    pub(crate) fn affordable_parts(&self, work_to_come: u64) -> usize {
        let overdraft = self.work.get().max(work_to_come) as f64 * OPERATION_NANOS / 4.0;
        ((self.balance.get() + overdraft) / PART_NANOS) as usize + 16_384
    }

    pub(crate) fn pay(&self, time: Duration) {
        self.balance.set(self.balance.get() - time.as_nanos() as f64);
    }

    /// Gives the nanoseconds that machine code has saved. `otherwise` is the evaluator's for as many turns, if that is known.
    pub(crate) fn note_machine_code(&self, time: Duration, otherwise: Option<f64>) -> f64 {
        let nanos = time.as_nanos() as f64;
        // The turns of a long run may be quite unlike those that were measured.
        let least = if time > TRIAL || otherwise.is_none() { nanos * SAVED } else { f64::MIN };
        let saved = otherwise.map_or(0.0, |it| 0.75 * it - nanos).clamp(least, nanos * MOST_SAVED);
        self.balance.set(self.balance.get() + saved);
        saved
    }

    /// Leaves it to the evaluator until its work is so many times what it is now, so that few attempts are wasted.
    pub(crate) fn give_up(&self, times: f64) {
        let debt = (times - 1.0) * self.work.get() as f64 * OPERATION_NANOS * RISKED;
        self.balance.set(self.balance.get().min(-debt));
    }
}

/// The accounts of all the functions.
#[derive(Default)]
pub(crate) struct Accounts(RefCell<HashMap<*const ScriptFuncDef, Held>>);

/// The weak pointer keeps the address from being given to another function.
type Held = (Weak<ScriptFuncDef>, Rc<Account>);

impl Accounts {
    pub(crate) fn of(&self, definition: &Rc<ScriptFuncDef>) -> Rc<Account> {
        let mut all = self.0.borrow_mut();
        if all.len() == all.capacity() {
            all.retain(|_, known| known.0.strong_count() > 0);
        }
        let new = || (Rc::downgrade(definition), Rc::default());
        Rc::clone(&all.entry(Rc::as_ptr(definition)).or_insert_with(new).1)
    }
}
