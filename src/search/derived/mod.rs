//! Tables and searches that are derived from a problem's rules, with no heuristic written.
//!
//! - [`Moves`] are rules that only move values about: each is a fixed permutation of a state's
//!   items. Their inverses, and the pairs of them that are never needed, follow from that.
//! - A [`Perimeter`] solves such a problem, by a table of the states around the goal.
//! - A [`Group`] holds all that such moves can do, and so tells which states are hopeless.
//! - [`Distances`] is the table of an abstraction: the true distance of each of its states. It is
//!   made from `Moves`, or from the [`StepGraph`] of any rules.
//!
//! States are strings of bytes here. A [`ByteSet`] numbers any of them, and `Arrangements` numbers
//! the orders of some values without storing one.

mod arrangements;
mod byte_set;
mod codes;
mod distances;
mod group;
mod moves;
mod perimeter;
mod step_graph;

pub(crate) use byte_set::ByteSet;
pub(crate) use distances::{Distances, MAX_NUMBERS, TooLarge};
pub(crate) use moves::Moves;
pub(crate) use perimeter::Perimeter;
pub(crate) use step_graph::StepGraph;
