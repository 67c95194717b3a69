//! Problems, landscapes and games whose rules are a user's functions.
//!
//! Each is a script value that holds a `Rule` for every function in its `Definition`. For one search
//! the rules become `Function`s of an `Executor`, and the whole then implements the same trait as a
//! built-in domain. States are `Key`s.
//!
//! A search calls a rule through `Executor::ask`. That runs machine code where it can, and
//! the interpreter where it cannot or where compiling would not pay. Both give the same keys, so any
//! one call may fall back. On a worker's thread an executor has only the machine code.
//!
//! Two searches also have a faster way, which calls machine code directly and leaves anything out of the ordinary to
//! `ask`: IDA* (`batches`, `subtree` and `encoding`) and alpha-beta (`integer_game`). Neither packs an array of
//! integers.
//! An `Abstraction` is a heuristic that is derived from a problem's rules, and `soundness` tests it.
//! `fastest` is how `solve` searches. Both gain from `permuting`, where that proves its case.

mod abstraction;
mod batches;
mod captures;
mod chances;
mod definition;
mod delta;
mod encoding;
mod executor;
mod fastest;
mod function;
mod game;
mod heuristic;
mod integer_game;
mod landscape;
mod permuting;
mod position;
mod problem;
mod soundness;
mod subjects;
mod subtree;
mod unpacked;

pub(crate) use abstraction::Abstraction;
pub(crate) use position::ScriptPosition;
pub(crate) use subjects::{ScriptLandscape, ScriptProblem};
