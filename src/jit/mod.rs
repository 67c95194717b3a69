//! Compiles a Rhai function to machine code. `docs/compiler.md` follows one function all the way
//! through.
//!
//! The caller gives [`Compiler::compile`] a function, an [`Input`] that describes each argument,
//! and a [`Host`] that says what the script's names mean. A domain's own values, such as boards,
//! are [`Record`]s: a few 64-bit words with a [`Layout`] that says how to read them. Then:
//!
//! - `lower` translates Rhai's syntax tree to the intermediate representation (IR), or gives a
//!   [`Refusal`] that names the construct which it cannot translate.
//! - `ir` defines the IR, and simplifies each operation as it is added.
//! - `machine` has Cranelift turn the IR into machine code, which a [`Runner`] calls.
//!
//! The rules of a user's problem take and return states of any form. For those a [`Specialiser`]
//! stands in for the `Input`s: it watches the arguments, and compiles for the shapes that it has
//! seen. `data` carries such states in and out.
//!
//! Any other function of a script, and any loop, is compiled as a [`Procedure`]. Its code works on a copy of the values
//! that it is [`Given`], and gives back the [`Effects`] that it is to have.
//!
//! Compiled code changes nothing outside itself, so it need not reproduce an error. Wherever it cannot go on, it *faults*,
//! and the evaluator does the call or the turn. Without the feature `jit`, `absent.rs` refuses every function.

mod cases;
#[cfg(feature = "jit")]
mod compiler;
#[cfg(not(feature = "jit"))]
#[path = "absent.rs"]
mod compiler;
#[cfg_attr(not(feature = "jit"), allow(dead_code, reason = "only the compiler reads these"))]
mod data;
mod digest;
#[cfg_attr(not(feature = "jit"), allow(dead_code, reason = "only the compiler reads these"))]
mod door;
#[cfg_attr(not(feature = "jit"), allow(dead_code, reason = "only the compiler reads these"))]
mod host;
#[cfg(feature = "jit")]
mod inputs;
#[cfg(feature = "jit")]
mod ir;
#[cfg_attr(not(feature = "jit"), allow(dead_code, reason = "only the compiler reads these"))]
mod layout;
#[cfg(feature = "jit")]
mod lower;
#[cfg(feature = "jit")]
mod machine;
#[cfg(feature = "jit")]
mod outer;
#[cfg(feature = "jit")]
mod procedure;
mod rounding;
#[cfg(feature = "jit")]
mod specialiser;
#[cfg(all(test, feature = "jit"))]
mod tests;
#[cfg_attr(not(feature = "jit"), allow(dead_code, reason = "only the compiler reads these"))]
mod values;

pub(crate) use cases::case_hash;
pub(crate) use compiler::{Compiler, Memory, Prepared, Proof, Runner};
#[cfg(not(feature = "jit"))]
pub(crate) use compiler::{Procedure, Specialiser};
pub(crate) use data::{
    Argument, Item, OrderedMap, Output, Packer, PriorityQueue, RecordKind, Shape, Unpacker,
    identity,
};
pub(crate) use digest::digest;
pub(crate) use door::{Caller, Effects, Ending, Given, Progress, Role, Setback, Unit, Verdict};
pub(crate) use host::{Context, Fault, Host, Libraries, Lookup, Refusal, Script};
pub(crate) use layout::{
    Accessor, BitTest, Column, Input, Layout, Listing, Passing, Record, Relation, Relations,
};
#[cfg(feature = "jit")]
pub(crate) use machine::is_verifying;
#[cfg(feature = "jit")]
pub(crate) use procedure::Procedure;
#[cfg(feature = "jit")]
pub(crate) use specialiser::Specialiser;

pub(crate) use rounding::rounded;
pub(crate) use values::{
    ContainerKind, Contents, Entry, GOAL_TEST, RowOf, SUCCESSORS, Values, View,
};
