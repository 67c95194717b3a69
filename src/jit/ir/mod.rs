//! The intermediate representation (IR): operations on 64-bit words, in static single assignment
//! form with block parameters, as Cranelift has it.
//!
//! A [`Program`] holds [`Function`]s and tables of constants. A function is a list of blocks, and a
//! block is a list of [`Inst`]ructions that ends with an [`Exit`]. Every operand is a [`Word`]: a
//! constant, a register, or the address of a table. An [`Op`] is an operation without side effects,
//! and [`Maths`] lists those that are calls into Rust. A [`Service`] is a call that uses memory.
//!
//! Lowering adds instructions through a [`Builder`], which keeps an [`Interval`] of possible values
//! for every register. The builder's methods in `folding` use the intervals to compute results at
//! compile time, and to leave out checks that cannot fail. `assumptions` narrows the intervals
//! after a branch or a guard. `matrices` and `indexes` speed up the reading of large tables. There is no separate
//! optimisation pass.

mod assumptions;
mod builder;
mod folding;
mod indexes;
mod interval;
mod maths;
mod matrices;
mod op;
mod program;
mod texts;

pub(super) use builder::Builder;
pub(super) use indexes::{ROW_BITS, ShortRows, UNIQUE_HASH, index_entry, row_hash, row_index};
pub(super) use interval::Interval;
pub(super) use maths::{Maths, char_of};
pub(super) use op::Op;
pub(super) use program::{
    BlockId, Draw, Exit, Function, INPUT, Inst, MACHINE, NativeCall, Operation, Program, Reg,
    Service, Word, field, merge, stamp,
};
pub(super) use texts::{TextFunction, TextResult};
