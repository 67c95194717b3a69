//! Classical planning: a task as PDDL describes it, made into a path problem.
//!
//! A [`Model`] is what the files say, with variables in its actions. [`Task::ground`] turns it into a
//! [`Task`] in these steps:
//!
//! 1. `reachability` finds the facts and actions that could occur if nothing were ever deleted.
//! 2. `ground` writes out each such action, without the facts that never change.
//! 3. `invariants` finds groups of facts of which at most one is true, and `packing` gives each group
//!    a few bits of the state.
//! 4. `relevance` finds the actions that can help to reach the goal.
//! 5. `operators` turns actions into masks, and indexes them by one precondition each.
//!
//! [`Planning`] is the task as a `Problem`, `heuristics` has its estimates, and `diagnosis` says why a
//! step of a plan fails.

mod condition;
mod diagnosis;
mod facts;
mod ground;
mod heuristics;
mod invariants;
mod lists;
pub(crate) mod model;
mod narrow;
mod operators;
mod packing;
mod problem;
mod reachability;
mod relevance;
mod task;

pub(crate) use facts::Fact;
pub(crate) use ground::{Failure, MAX_ACTIONS};
pub(crate) use heuristics::Estimate;
pub(crate) use model::Model;
pub(crate) use packing::{Place, State};
pub(crate) use problem::Planning;
pub(crate) use task::{ActionId, Task};
