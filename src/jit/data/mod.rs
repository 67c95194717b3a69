//! Values on their way into compiled code and out of it.
//!
//! A state has two forms. At rest it is *packed*: a few bytes that describe themselves, written by
//! a [`Packer`] and read by an [`Unpacker`]. The evaluator's values are packed in the same way, so
//! a search cannot tell which of the two made a state.
//!
//! Compiled code works on 64-bit words, laid out as a [`Shape`] says. An [`Argument`] unpacks a
//! state into such words, if it has the shape that the code was compiled for. An [`Output`] reads
//! the words that the code returned, and packs them again.
//!
//! The containers of both tiers are here too: an [`OrderedMap`], whose keys are packed, and a [`PriorityQueue`].

mod argument;
mod numbers;
mod ordered_map;
mod output;
mod packed;
mod priority_queue;
mod shape;
mod short;

pub(crate) use argument::Argument;
pub(crate) use ordered_map::OrderedMap;
pub(crate) use output::Output;
pub(crate) use packed::{Item, Packer, RecordKind, Unpacker, identity};
pub(crate) use priority_queue::PriorityQueue;
pub(crate) use shape::Shape;
#[cfg(feature = "jit")]
pub(super) use shape::{Form, MAX_LIST, Serial, words_of_bytes};
