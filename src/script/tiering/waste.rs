//! What all the functions and loops together have cost and not saved. A loop within a loop within a function has three
//! accounts, each of which may waste its share of the same time.

use std::cell::Cell;
use std::time::Instant;

use crate::script::runtime::{OPERATION_NANOS, TRIAL};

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
        let allowed = (self.began.elapsed() / 8 + 4 * TRIAL).as_nanos() as f64;
        (2.0 * (self.nanos.get() - allowed) / OPERATION_NANOS) as u64
    }
}
