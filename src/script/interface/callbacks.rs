//! How one call of a built-in runs the user's functions.

use std::cell::Cell;
use std::time::{Duration, Instant};

use super::option::Compile;
use super::premises::AllPremises;
use crate::script::runtime::Session;

/// A search looks at its clock between callbacks. One is cut short only when it is this late.
pub(crate) const GRACE_SECONDS: f64 = 0.1;

pub(crate) struct Callbacks {
    /// The option `compile`.
    pub(crate) compile: Cell<Compile>,
    never_compiles: bool,
    /// The option `max_seconds`, and when a callback has outlasted it.
    deadline: Cell<Option<(f64, Instant)>>,
    /// The session's count of operations, if no callback has had to be interpreted.
    operations: Cell<u64>,
    /// Set when a search gets no task only because its functions have not yet run long enough to be
    /// worth compiling.
    pub(crate) is_warming_up: Cell<bool>,
    pub(super) premises: AllPremises,
}

impl Callbacks {
    pub(super) fn new(session: &Session) -> Self {
        Self {
            compile: Cell::new(if session.settings.never_compiles {
                Compile::Never
            } else {
                Compile::default()
            }),
            never_compiles: session.settings.never_compiles,
            deadline: Cell::new(None),
            operations: Cell::new(session.operations()),
            is_warming_up: Cell::new(false),
            premises: AllPremises::default(),
        }
    }

    pub(super) fn configure(&self, compile: Compile, max_seconds: Option<f64>) {
        let deadline = |seconds: f64| {
            let allowed = Duration::try_from_secs_f64(seconds + GRACE_SECONDS).ok()?;
            Some((seconds, Instant::now().checked_add(allowed)?))
        };
        self.compile.set(if self.never_compiles { Compile::Never } else { compile });
        self.deadline.set(max_seconds.and_then(deadline));
    }

    /// Starts the time of `max_seconds` again, for a call that prepares many searches.
    pub(crate) fn restart_clock(&self) {
        self.configure(self.compile.get(), self.deadline.get().map(|(seconds, _)| seconds));
    }

    pub(super) fn deadline(&self) -> Option<Instant> {
        self.deadline.get().map(|(_, deadline)| deadline)
    }

    /// The option `max_seconds`, if its time is up.
    pub(super) fn outlasted(&self) -> Option<f64> {
        self.deadline
            .get()
            .filter(|(_, deadline)| Instant::now() > *deadline)
            .map(|(seconds, _)| seconds)
    }

    pub(crate) fn were_interpreted(&self, session: &Session) -> bool {
        self.operations.get() != session.operations()
    }

    /// Runs script code that `were_interpreted` does not count: code that prepares for a search, or that
    /// could have been compiled.
    pub(crate) fn uncounted<T>(&self, session: &Session, work: impl FnOnce() -> T) -> T {
        let before = session.operations();
        let result = work();
        self.operations.set(self.operations.get() + (session.operations() - before));
        result
    }
}
