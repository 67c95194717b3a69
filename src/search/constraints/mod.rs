//! Constraint satisfaction: a value for each variable, such that every constraint holds.
//!
//! A [`Csp`] is plain data, in which variables and values are numbers. What its constraints allow is
//! known only to its [`Tests`]. One search makes a [`Network`] of the two, which lists each
//! variable's constraints, keeps the answers of small tests as tables, and holds the current
//! `Domains`. `propagation` makes those arc consistent, with help from `supports` and `all_different`.
//!
//! [`backtracking`], [`ac3`] and [`min_conflicts`] follow Russell and Norvig, *Artificial
//! Intelligence: A Modern Approach*, 4th edition, chapter 6. [`solve`] is free to do what is fastest.

mod all_different;
mod backtracking;
mod bits;
mod csp;
mod domains;
mod log;
mod min_conflicts;
mod network;
mod propagation;
mod solutions;
mod solver;
mod supports;
#[cfg(test)]
mod tests;

pub(crate) use backtracking::{Inference, Strategy, ValueOrder, VariableOrder, backtracking};
pub(crate) use csp::{Constraint, Csp, Tests, Value};
pub(crate) use log::{Attempt, AttemptLog, AttemptResult};
pub(crate) use min_conflicts::{Repaired, min_conflicts};
pub(crate) use network::Network;
pub(crate) use propagation::{MAX_REVISED, ac3};
pub(crate) use solutions::{Solutions, Wanted};
pub(crate) use solver::solve;
