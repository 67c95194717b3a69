//! Turns the IR into machine code with Cranelift, and calls that code.
//!
//! [`Code::new`] passes each function of a program to `emit`, which writes Cranelift's instructions
//! with the help of `operations`. The [`Code`] owns the executable memory and the tables that it
//! reads.
//!
//! A [`Runner`] makes one call at a time on each thread. For every call it sets up a `Machine`,
//! defined in `services`, whose fields hold:
//!
//! - the bounds of the *arena*, the memory in which arrays live until the call ends;
//! - the *fuel*, a count of loop iterations, at the end of which the code asks whether to stop;
//! - the stack space that recursion may still use;
//! - the *mailbox*, the words through which arguments and results are passed.
//!
//! The code returns 0 with its result in the mailbox, or else the position at which it faulted.

mod code;
mod emit;
mod operations;
mod random;
mod rows;
mod runner;
mod services;
mod sorting;
mod texts;
mod tracing;

pub(super) use code::Code;
pub(crate) use runner::{Memory, Runner};

pub(super) use tracing::trace;
