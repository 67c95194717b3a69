//! From Rhai's syntax tree to the IR, by running the function on what is known of its values.
//!
//! A value's type is whatever reaches it, so nothing is declared. Calls are inlined, short loops
//! unrolled and constants folded on the way; code that the constants rule out is never looked at.
//! The other files each add one topic's methods to the `Lowering` of `state`.

mod array_methods;
mod arrays;
mod calls;
mod chains;
mod constants;
mod entry;
mod expressions;
mod flow;
mod functions;
mod loops;
mod operators;
mod records;
mod state;
mod statements;
mod types;
mod value;

pub(super) use entry::lower;
