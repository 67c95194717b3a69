//! Lowering: the translation of Rhai's syntax tree to the IR.
//!
//! [`lower`] walks the function as an interpreter would, but on `Value`s whose words may be
//! registers. What is known at compile time is computed at once, and the rest becomes instructions.
//! So calls are inlined, short loops are unrolled, and code that the constants rule out is never
//! visited. This is online partial evaluation (Jones, Gomard and Sestoft, *Partial Evaluation and
//! Automatic Program Generation*, 1993).
//!
//! The translation's state is a `Lowering`, defined in `state`, to which most of the other files
//! each add the methods for one topic. They share these terms:
//!
//! - A *slot* holds the current `Value` of a variable or of a temporary.
//! - An *edge* is a path of control that is waiting to be joined with others. Where edges meet, the
//!   slots that differ become parameters of a new block, with a `Type` that covers all their
//!   values. Types are inferred only in this way; a script declares none.
//! - A *list* is an array whose items are tracked one by one at compile time. A short one stays a list, or *tuple*,
//!   when it is stored. An *array* is in memory, and its length may vary.
//! - A *map* has keys that are known at compile time, and a *dictionary* is a map whose keys vary.
//! - A *routine* is a recursive function, which is compiled by itself instead of being inlined.
//! - A *native* is Rust code that a domain supplies for its records, such as `manhattan`.

mod arguments;
mod array_methods;
mod array_queries;
mod arrays;
mod blobs;
mod calls;
mod chains;
mod comparisons;
mod constants;
mod container_types;
mod containers;
mod dictionaries;
mod entry;
mod expressions;
mod flow;
mod foreign;
mod formatting;
mod frozen_sets;
mod functions;
mod links;
mod lookups;
mod loops;
mod maps;
mod methods;
mod names;
mod objects;
mod operators;
mod ownership;
mod problems;
mod procedures;
mod random;
mod reclaiming;
mod records;
mod relations;
mod routines;
mod sequences;
mod sets;
mod shapes;
mod shares;
mod slices;
mod sorting;
mod state;
mod statements;
mod strings;
mod typer;
mod types;
mod updates;
mod value;

pub(super) use arguments::Arguments;
pub(super) use entry::{Signature, Translation, lower, lower_general, lower_on_trial};
pub(super) use procedures::lower_procedure;
pub(super) use shapes::Observed;
