//! The intermediate form: blocks of operations on 64-bit words, each register set once.

mod builder;
mod folding;
mod interval;
mod maths;
mod op;
mod program;

pub(super) use builder::Builder;
pub(super) use interval::Interval;
pub(super) use maths::{Maths, case_hash};
pub(super) use op::Op;
pub(super) use program::{
    BlockId, Exit, Function, INPUT, Inst, MACHINE, NativeCall, Program, Service, Word, field,
};
