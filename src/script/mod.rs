//! The Workbench: Rhai, set up to drive the core.
//!
//! A script's call passes through the folders from the bottom of this list to the top, and each
//! folder imports only those before it:
//!
//! - `runtime`: what a running script shares with its host: values, console, limits, sources
//! - `language`: how text becomes code, and what names mean
//! - `containers`: the heap, queue, set and dict that scripts share, and the order and equality of values
//! - `evaluate`: runs scripts
//! - `interface`: how a Rust function becomes a script function, and a script function a callback
//! - `solving`: from a call to a search algorithm, and back to a result
//! - `rules`: problems, landscapes and games that are written in script
//! - `tiering`: moves a function or a loop from the evaluator to machine code, once it has taken long
//! - `experiment`: plans of runs, the workers that do them, and journals
//! - `help`, `diagnostics`: what is said to a user about functions, and about errors
//! - `overrides`: Rhai's own functions, where they need mending
//! - `bindings`: the script functions, one file a topic
//!
//! `engine` and `workbench` put all of it together, and `reference` makes the manual's reference.

mod bindings;
mod complete;
mod containers;
mod diagnostics;
mod engine;
mod evaluate;
mod experiment;
mod help;
mod interface;
mod language;
mod overrides;
pub mod reference;
mod rules;
mod runtime;
mod solving;
mod tiering;
mod transcript;
mod workbench;

pub(crate) use complete::Completion;
pub use diagnostics::Error;
pub(crate) use diagnostics::ErrorKind;

pub(crate) use language::{Token, TokenKind, tokens};
pub use runtime::Allocator;
pub(crate) use runtime::{
    Alarm, Console, RunsDone, Settings, Shard, available_memory, home, save_address_space,
};
pub use workbench::Workbench;

pub(crate) use crate::search::Progress;
