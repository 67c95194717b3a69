//! What a running script shares with its host.

mod allocator;
mod catalog;
mod console;
mod fault;
pub(crate) mod home;
mod memory;
mod nesting;
mod session;
mod settings;
mod sources;
mod tables;
mod values;

pub use allocator::Allocator;
pub(super) use catalog::{Catalog, Description, Parameter};
pub(super) use console::Recorder;
pub(crate) use console::{Console, RunsDone};
pub(super) use fault::{CONTEXT, Fallible, Halt, OrFail, context, did_you_mean, fail};
pub(super) use nesting::{MAX_NESTING, check_nesting, rough_size};
pub(super) use session::{Assembler, Imported, MAX_CALL_DEPTH, MAX_EXPRESSION_DEPTH, Session};
pub(crate) use settings::{Settings, Shard};
pub(super) use sources::{Source, Spot};
pub(super) use values::{
    INF, Property, TypeInfo, Types, Value, count, distinct, function_label, number,
    plain_type_name, property, real_of,
};
