//! What a running script shares with its host.
//!
//! A `Session` lasts as long as an engine. It holds the `Settings` from the command line, the
//! `Console`, the random generator, the limits on time and memory, and the `Catalog`, which
//! describes every function and type. A Rust type that scripts can hold implements `Value`, and
//! `Types` finds that implementation for a `Dynamic`. Errors travel as `Fallible`; a `Halt` is one
//! that no script can catch. The `Alarm` brings Ctrl-C and the time limit to work outside the
//! evaluator. `cow` makes a copy of a value cost the same whatever its size.

mod account;
mod alarm;
mod allocator;
mod catalog;
mod cells;
mod code;
mod console;
mod derived_tables;
mod fault;
mod files_read;
pub(crate) mod home;
mod hooks;
mod map_keys;
mod memory;
mod nesting;
mod output;
mod pattern_tables;
mod profile;
mod session;
mod settings;
mod sources;
mod values;

pub(super) use account::{Account, OPERATION_NANOS, TRIAL};
pub(crate) use alarm::Alarm;
pub use allocator::Allocator;
pub(super) use allocator::in_use as bytes_in_use;
pub(super) use catalog::{Catalog, Description, Parameter};
pub(super) use cells::{cell_json, cell_value, json_cell, value_cell};
pub(super) use code::{Code, Imported, Namespace, own_name, split_own_name};
pub(super) use console::Recorder;
pub(crate) use console::{Console, RunsDone};
pub(super) use fault::{CONTEXT, Fallible, Halt, OrFail, context, did_you_mean, fail, placed};
pub(super) use files_read::file_digest;
pub(super) use hooks::Mode;
pub(super) use map_keys::MapKey;
pub(super) use memory::Allowance;
pub(crate) use memory::{available as available_memory, save_address_space};
pub(super) use nesting::{MAX_NESTING, check_nesting};
pub(super) use profile::{Profile, Row};
pub(super) use session::{MAX_CALL_DEPTH, MAX_EXPRESSION_DEPTH, Session, too_deep};
pub(crate) use settings::{Settings, Shard};
pub(super) use sources::{Source, Spot};
pub(super) use values::{
    INF, KeyCodec, Property, TypeInfo, Types, Value, count, distinct, function_label, map_of,
    number, plain_type_name, property, real_of,
};
