//! Problems, landscapes and games whose rules are a user's functions.
//!
//! Each is a script value that holds the rules. For one search it is joined with the call, through
//! which the rules can be run, and then implements the same trait as a built-in domain.

mod definition;
mod game;

mod landscape;
mod problem;

pub(crate) use game::ScriptPosition;
pub(crate) use landscape::ScriptLandscape;
pub(crate) use problem::ScriptProblem;
