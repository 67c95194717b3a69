//! The Workbench: Rhai, set up to drive the core.
//!
//! Each module imports only those above it in this list:
//!
//! - `runtime`: what a running script shares with its host: values, console, limits, sources
//! - `language`: how text becomes code, and what names mean
//! - `interface`: how a Rust function becomes a script function, and a script function a callback
//! - `solving`: the generic code between a script's call and a search
//! - `help`, `diagnostics`: what is said to a user about functions, and about errors
//! - `bindings`: the script functions, one file a topic
//! - `engine`, `workbench`: all of it put together

mod bindings;
mod complete;
mod diagnostics;
mod engine;
mod help;
mod interface;
mod language;
mod runtime;
mod solving;
mod transcript;
mod workbench;

pub(crate) use complete::Completion;
pub use diagnostics::Error;
pub(crate) use diagnostics::ErrorKind;
pub(crate) use language::{Token, TokenKind, tokens};
pub use runtime::Allocator;
pub(crate) use runtime::{Console, RunsDone, Settings, Shard, home};
pub use workbench::Workbench;

pub(crate) use crate::search::Progress;
