//! Compiles a Rhai function that returns a number: syntax tree -> typed IR -> Cranelift.
//!
//! Only functions without side effects are compiled. So compiled code need not reproduce an error:
//! wherever it cannot go on, it gives up with a [`Fault`], and the caller repeats the call in the
//! interpreter.

#[cfg(feature = "jit")]
mod compiler;
#[cfg(not(feature = "jit"))]
#[path = "absent.rs"]
mod compiler;
#[cfg_attr(not(feature = "jit"), allow(dead_code, reason = "only the compiler reads these"))]
mod host;
#[cfg(feature = "jit")]
mod ir;
#[cfg_attr(not(feature = "jit"), allow(dead_code, reason = "only the compiler reads these"))]
mod layout;
#[cfg(feature = "jit")]
mod lower;
#[cfg(feature = "jit")]
mod machine;
#[cfg(all(test, feature = "jit"))]
mod tests;

pub(crate) use compiler::{Compiler, Runner};
pub(crate) use host::{Fault, Host, Libraries, Refusal, Script};
pub(crate) use layout::{Accessor, Column, Input, Layout, Record};
