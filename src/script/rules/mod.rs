//! Problems, landscapes, games and `constraints` whose rules are a user's functions.
//!
//! `ScriptProblem`, `ScriptLandscape` and `ScriptPosition` are script values, which hold a `Rule` for
//! every function in their `Definition`. For one search the rules become `Function`s of an `Executor`.
//! `problem`, `landscape` and `game` then implement the same traits as a built-in domain does, with
//! `Key`s as states.
//!
//! A search calls a rule through `Executor::ask`. That runs machine code where it can, and
//! the evaluator where it cannot or where compiling would not pay. Both give the same keys, so any
//! one call may fall back. On a worker's thread an executor has only the machine code.
//!
//! The depth-first searches also have a faster way through a subtree, in `tuned`, which packs no state.
//!
//! An `Abstraction` is a heuristic that is derived from a problem's rules: `tabling` makes its table, `soundness` tests it,
//! and a `watch` tells when it must be made again.
//! `fastest` is how `solve` searches. Both gain from `permuting`, where that proves its case.

mod abstraction;
mod chances;
mod constraints;
mod definition;
mod delta;
mod executor;
mod fastest;
mod function;
mod game;
mod heuristic;
mod landscape;
mod part;
mod permuting;
mod portable_game;
mod position;
mod problem;
mod referee;
mod script_landscape;
mod script_problem;
mod soundness;
mod tabling;
mod tuned;
mod unpacked;
mod watch;

pub(crate) use abstraction::Abstraction;
pub(crate) use constraints::{ScriptConstraint, ScriptCsp};
pub(crate) use referee::ScriptPosition;
pub(crate) use script_landscape::ScriptLandscape;
pub(crate) use script_problem::ScriptProblem;
