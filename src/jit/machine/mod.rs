//! Machine code: making it, keeping it and calling it.

mod code;
mod emit;
mod operations;
mod runner;
mod services;

pub(super) use code::Code;
pub(crate) use runner::Runner;
