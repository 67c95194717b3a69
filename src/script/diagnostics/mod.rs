//! Errors that say where, why, and what to do.

mod error;
mod explain;
mod names;
mod syntax;

pub use error::Error;
pub(crate) use error::ErrorKind;
pub(super) use explain::diagnose;
pub(super) use names::Known;
