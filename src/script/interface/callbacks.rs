//! How one call of a built-in runs the user's functions.

use std::cell::Cell;
use std::time::{Duration, Instant};

use crate::script::runtime::Session;

/// A search looks at its clock between callbacks. One is cut short only when it is this late.
pub(crate) const GRACE_SECONDS: f64 = 0.1;

pub(crate) struct Callbacks {
    /// The option `compile`; `None` is automatic.
    pub(super) compile: Cell<Option<bool>>,
    /// The option `max_seconds`, and when a callback has outlasted it.
    pub(super) deadline: Cell<Option<(f64, Instant)>>,
    /// The session's count of operations, if no callback has been interpreted.
    operations: Cell<u64>,
}

impl Callbacks {
    pub(super) fn new(session: &Session) -> Self {
        let operations = Cell::new(session.operations());
        Self { compile: Cell::new(None), deadline: Cell::new(None), operations }
    }

    pub(super) fn configure(&self, compile: Option<bool>, max_seconds: Option<f64>) {
        let deadline = |seconds: f64| {
            let allowed = Duration::try_from_secs_f64(seconds + GRACE_SECONDS).ok()?;
            Some((seconds, Instant::now().checked_add(allowed)?))
        };
        self.compile.set(compile);
        self.deadline.set(max_seconds.and_then(deadline));
    }

    pub(crate) fn were_interpreted(&self, session: &Session) -> bool {
        self.operations.get() != session.operations()
    }

    /// Runs script code that prepares for a search, and is no part of it.
    pub(crate) fn beforehand<T>(&self, session: &Session, work: impl FnOnce() -> T) -> T {
        let before = session.operations();
        let result = work();
        self.operations.set(self.operations.get() + (session.operations() - before));
        result
    }
}
