//! The parts of a heuristic for a problem written in script. The largest of their estimates counts.

use std::sync::Arc;

/// The estimate of a packed state, or the message of an error.
pub(super) type Native = Arc<dyn Fn(&[u8]) -> Result<f64, String> + Send + Sync>;

pub(super) enum Part<F> {
    Native(Native),
    /// With the number of its parameters: the state, and perhaps the goal.
    User(F, usize),
    /// An abstraction, as a function of the state. It need not be asked where its answer cannot matter.
    Table(F),
}

impl<F> Part<F> {
    pub(super) fn function(&self) -> Option<&F> {
        if let Self::User(function, _) | Self::Table(function) = self {
            Some(function)
        } else {
            None
        }
    }

    pub(super) fn map<G>(&self, convert: impl FnOnce(&F) -> Option<G>) -> Option<Part<G>> {
        Some(match self {
            Self::Native(native) => Part::Native(Arc::clone(native)),
            Self::User(function, arity) => Part::User(convert(function)?, *arity),
            Self::Table(function) => Part::Table(convert(function)?),
        })
    }
}
