//! Constraint problems, whose tests and orders are a user's functions.
//!
//! `ScriptConstraint` and `ScriptCsp` are the script values. For one search, `calling` presents the tests to the
//! core and `ordering` the user's orders; `searching` runs the core's algorithms and makes their results.

mod calling;
mod ordering;
mod script_constraint;
mod script_csp;
mod searching;

pub(crate) use script_constraint::ScriptConstraint;
pub(crate) use script_csp::ScriptCsp;
