//! Whether entering a region's machine code pays.
//!
//! Copying values in and out, compiling, and a run that ends in a fault all cost time that the evaluator would not have
//! spent. A region pays for them from an account, which gains a small share of the evaluator's time on it, and a share of
//! what its machine code has saved. While the account is overdrawn, the evaluator does the work. So a region never takes
//! much longer than it would without the compiler.

use std::cell::Cell;
use std::time::{Duration, Instant};

use super::watch::TRIAL;

/// The work after which a region is first compiled, in the evaluator's operations.
pub(super) const FIRST_DUE: u64 = 600_000;

/// About what the evaluator takes for one operation.
pub(super) const OPERATION_NANOS: f64 = 2.0;

/// The share of the evaluator's time that may be risked on entries.
const RISKED: f64 = 1.0 / 16.0;

/// Compiling is paid for only once, so it may take a larger share.
const RISKED_ON_COMPILING: f64 = 1.0 / 2.0;

/// The least that a nanosecond in machine code is taken to save.
const SAVED: f64 = 1.0;

/// The most. The evaluator's time was measured earlier, when a memo may still have been empty.
const MOST_SAVED: f64 = 4.0;

/// About what it takes to copy one part of a value in and out.
const PART_NANOS: f64 = 60.0;

#[derive(Default)]
pub(super) struct Account {
    /// In nanoseconds.
    balance: f64,
    /// The region's work when it last came to the door.
    work: u64,
    /// The work before which it may not be compiled again.
    compile_at: u64,
    compilations: u32,
    is_unlimited: bool,
}

impl Account {
    /// Adds the share of the work since the last entry.
    pub(super) fn open(&mut self, work: u64, is_unlimited: bool) {
        self.balance += work.saturating_sub(self.work) as f64 * OPERATION_NANOS * RISKED;
        (self.work, self.is_unlimited) = (work, is_unlimited);
    }

    /// Gives the work at which the region may next come to the door.
    pub(super) fn close(&mut self, work: u64) -> u64 {
        self.work = work;
        if self.is_unlimited || self.balance >= 0.0 {
            return 0;
        }
        self.work + (-self.balance / (OPERATION_NANOS * RISKED)) as u64
    }

    /// The most parts of values that it can afford to copy, with an overdraft of a part of the work so far or to come.
    pub(super) fn affordable_parts(&self, work_to_come: u64) -> usize {
        if self.is_unlimited {
            return usize::MAX;
        }
        ((self.balance + self.work.max(work_to_come) as f64 * OPERATION_NANOS / 4.0) / PART_NANOS)
            as usize
            + 16_384
    }

    /// When to give up on compiling that begins now.
    pub(super) fn deadline(&self) -> Option<Instant> {
        let share = Duration::from_nanos((self.work as f64 * OPERATION_NANOS / 4.0) as u64);
        (!self.is_unlimited).then(|| Instant::now() + 4 * TRIAL + share)
    }

    pub(super) fn may_compile(&self) -> bool {
        self.is_unlimited || self.work >= self.compile_at
    }

    /// The first few versions come soon after each other, as the types of a region's values become known.
    pub(super) fn note_compiling(&mut self, time: Duration) {
        if time.is_zero() {
            return;
        }
        self.compilations += 1;
        let wait = time.as_nanos() as f64 / (OPERATION_NANOS * RISKED_ON_COMPILING);
        self.compile_at = self.work + (wait * f64::from(self.compilations).powi(2) / 9.0) as u64;
    }

    pub(super) fn pay(&mut self, time: Duration) {
        self.balance -= time.as_nanos() as f64;
    }

    /// Gives the nanoseconds that machine code has saved. `otherwise` is the evaluator's for as many turns, if that is known.
    pub(super) fn note_machine_code(&mut self, time: Duration, otherwise: Option<f64>) -> f64 {
        let nanos = time.as_nanos() as f64;
        // The turns of a long run may be quite unlike those that were measured.
        let least = if time > TRIAL || otherwise.is_none() { nanos * SAVED } else { f64::MIN };
        let saved = otherwise.map_or(0.0, |it| 0.75 * it - nanos).clamp(least, nanos * MOST_SAVED);
        self.balance += saved;
        saved
    }

    /// Leaves the region to the evaluator until it may be compiled again.
    pub(super) fn wait_to_compile(&mut self) {
        self.wait(self.compile_at.saturating_sub(self.work));
    }

    /// Leaves the region to the evaluator until its work has tripled, so that few attempts are wasted.
    pub(super) fn give_up(&mut self) {
        self.wait(2 * self.work);
    }

    fn wait(&mut self, work: u64) {
        self.balance = self.balance.min(-(work as f64) * OPERATION_NANOS * RISKED);
    }
}

/// What all the regions together have cost and not saved. A loop within a loop within a function has three accounts.
pub(super) struct Waste {
    began: Instant,
    nanos: Cell<f64>,
}

impl Waste {
    pub(super) fn new() -> Self {
        Self { began: Instant::now(), nanos: Cell::new(0.0) }
    }

    pub(super) fn add(&self, nanos: f64) {
        self.nanos.set((self.nanos.get() + nanos).max(0.0));
    }

    /// The evaluator's work after which more may be risked; 0 if it may be now.
    pub(super) fn wait(&self) -> u64 {
        let allowed = (self.began.elapsed() / 8 + 5 * TRIAL).as_nanos() as f64;
        (8.0 * (self.nanos.get() - allowed) / OPERATION_NANOS / 4.0) as u64
    }
}
