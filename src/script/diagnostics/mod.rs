//! Turns Rhai's errors into messages that say where the mistake is, why, and what to do.
//!
//! [`diagnose`] unwraps Rhai's error call by call, and builds a `Diagnosis`: the cause, its place
//! in the source, the calls that led there, and advice. The advice for code that does not parse
//! comes from `syntax`. That for an unknown name comes from `names`, which looks for similar names
//! among those that are [`Known`].
//!
//! The diagnosis is rendered as an [`Error`], with and without colour. Its [`ErrorKind`] decides
//! the program's exit status.

mod error;
mod explain;
mod names;
mod syntax;

pub use error::Error;
pub(crate) use error::ErrorKind;
pub(super) use explain::diagnose;
pub(super) use names::Known;
