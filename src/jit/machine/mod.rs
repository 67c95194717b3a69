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
//! A depth-first search instead keeps one machine for each function, which is then [`Prepared`], and one arena for all.
//!
//! Containers do not live in the arena, but in the call's `store`, and the code knows them by number. `outside`
//! joins them to the script's own.
//! An ordinary call, which `calling` makes, also has a `loader` to put script values into words, a
//! `reader` to make script values of words, and a `collector` to reclaim the arena. All of these go by
//! the shapes in the program's [`Plan`].
//!
//! The code returns 0 with its result in the mailbox, or else the position at which it faulted.

mod blocks;
mod calling;
mod code;
mod collector;
mod container;
mod container_services;
mod copy_proof;
mod emit;
mod environment;
mod loader;
mod operations;
mod outside;
mod plan;
mod prepared;
mod random;
mod ranks;
mod reader;
mod rows;
mod runner;
mod services;
mod sorting;
mod store;
mod texts;

pub(super) use calling::{Entry, Failure};
pub(super) use code::Code;
pub(crate) use code::is_verifying;
pub(super) use environment::Environment;
pub(super) use plan::{ContainerShape, Plan, Question, Subject};
pub(crate) use prepared::Prepared;
pub(crate) use runner::{Memory, Runner};

pub(crate) use copy_proof::Proof;
