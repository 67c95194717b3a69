//! Problems, landscapes and games whose rules are a user's functions.
//!
//! Each is a script value that holds a `Rule` for every function in its `Definition`. For one search
//! the rules become `Function`s of an `Executor`, and the whole then implements the same trait as a
//! built-in domain. States are `Key`s.
//!
//! `Executor::ask` is the only way in which a rule is called. It runs machine code where it can, and
//! the interpreter where it cannot or where compiling would not pay. Both give the same keys, so any
//! one call may fall back. On a worker's thread an executor has only the machine code.

mod batches;
mod captures;
mod definition;
mod delta;
mod encoding;
mod executor;
mod function;
mod game;
mod heuristic;
mod integer_game;
mod landscape;
mod position;
mod problem;
mod subjects;
mod subtree;
mod unpacked;

pub(crate) use position::ScriptPosition;
pub(crate) use subjects::{ScriptLandscape, ScriptProblem};
