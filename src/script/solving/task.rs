//! A search that is ready to run on any thread.

use std::any::Any;
use std::sync::Arc;

use super::results::Measures;
use crate::search::{Searched, Stop, Supervisor};

/// Is given the run's seed. It holds no script value, and gives up with `Stop::Abort` wherever it
/// would need the evaluator, so that the script's thread can do the run instead.
pub(crate) type Task = Arc<dyn Fn(u64, &dyn Supervisor) -> Searched<Measures> + Send + Sync>;

/// What was prepared for one subject, in case it serves the next one too. Each domain knows its type.
pub(crate) type Reuse = Option<Box<dyn Any>>;

/// How a task gives up.
pub(crate) fn needs_script() -> Stop {
    Stop::Abort(Box::new(()))
}

/// Tells the end of a search, which makes a result, from an abort, which does not.
pub(super) fn unless_aborted<T>(ended: Searched<T>) -> Searched<Searched<T>> {
    match ended {
        Err(abort @ Stop::Abort(_)) => Err(abort),
        ended => Ok(ended),
    }
}
