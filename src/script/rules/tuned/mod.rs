//! Searches a subtree by machine code alone, with each state left where the rule that made it put it.
//!
//! IDA* hands over its subtrees through `batches`, and `contour` counts each. Alpha-beta hands its own to `pruning`.
//! Anything out of the ordinary (a goal, a fault, a state of a new shape) ends the attempt, and the usual search then
//! enters that subtree itself. The counts are the same either way.
//!
//! A local search by `delta` has no subtrees, but `drawn_moves` weighs its moves in the same way, several at a time.
//! Nor has the sweep of an abstraction's table, for which `neighbors` ranks each successor where it lies.

mod batches;
mod contour;
mod drawn_moves;
mod identity;
mod neighbors;
mod pruning;

use std::cell::Cell;

use crate::jit::{Output, Packer};

pub(super) use batches::CompiledBatches;
pub(super) use drawn_moves::DrawnMoves;
pub(super) use neighbors::shared_rules;
pub(super) use pruning::Subtrees;

/// The most steps below a subtree's root. Each takes a call, and so a little of the thread's stack.
const MAX_DEPTH: usize = 1000;

const ARENA_WORDS: usize = 1 << 16;

/// Lends the memory for the states of one subtree. A thread keeps it, since most subtrees are small.
fn with_arena<T>(work: impl FnOnce(&mut [i64]) -> T) -> T {
    thread_local!(static ARENA: Cell<Option<Box<[i64]>>> = const { Cell::new(None) });
    let mut arena = ARENA.take().unwrap_or_else(|| vec![0; ARENA_WORDS].into());
    let result = work(&mut arena);
    ARENA.set(Some(arena));
    result
}

/// It is out of line, so that the loops that seldom need it stay small.
#[inline(always)]
fn can_be_key(value: Output, packer: &mut Packer) -> bool {
    value.out_of_line(|value| value.packed(packer).is_some())
}
