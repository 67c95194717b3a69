//! Tables and searches that are derived from a problem's rules, with no heuristic written.
//!
//! - [`Moves`] are rules that do the same in every state: each takes the items to fixed places, and may
//!   send each through a fixed table. An [`ItemMap`] is such a function as it is learnt from samples.
//! - Their [`Pruning`] says which sequences of them are never needed.
//! - A [`Perimeter`] solves such a problem, by a table of the states around the goal.
//! - A `Group` holds all that such moves can do. Its `Cosets` number the states that can reach the goal,
//!   and so also tell which are hopeless.
//! - [`Distances`] is the table of an abstraction: the true distance of each of its states.
//!
//! Where states are arrays of whole numbers, a `Ranking` gives each its entry without storing it, and a
//! `Sweep` fills the table in place: by `Moves` in `by_moves`, and by any [`Rules`] in `by_rules`. Other
//! states are strings of bytes, which a [`ByteSet`] numbers and a [`StepGraph`] joins.

mod arrangements;
mod by_moves;
mod by_rules;
mod byte_set;
mod codes;
mod cosets;
mod digits;
mod distances;
mod group;
mod item_map;
mod moves;
mod perimeter;
mod pruning;
mod ranking;
mod step_graph;
mod sweep;
#[cfg(test)]
mod tests;

pub(crate) use by_rules::{Ends, Expander, Goal, Rules, SharedRules};
pub(crate) use byte_set::ByteSet;
pub(crate) use distances::{Distances, MAX_NUMBERS, Reader, Unbuilt};
pub(crate) use item_map::{ItemMap, Traced, Values};
pub(crate) use moves::Moves;
pub(crate) use perimeter::Perimeter;
pub(crate) use pruning::{History, Pruning};
pub(crate) use ranking::Extent;
pub(crate) use step_graph::StepGraph;
