//! The values that searches return.
//!
//! A path search or a local search gives a `Run`, whose numbers are its `Measures`; with the option
//! `trace` it also holds a `Trace`. The search of a game gives an `Analysis`. `check_heuristic`,
//! `dominates` and `verify` give a `Check`, a `Dominance` and a `Verdict`.

mod analysis;
mod check;
mod explanation;
mod measures;
mod reported;
mod run;
mod step;
mod trace;
mod verdict;

pub(crate) use analysis::{Analysis, Pruned, Visited};
pub(crate) use check::{Check, Dominance, Inconsistency, Overestimate, Shortfall};
pub(crate) use explanation::{expansion_numbers, explanation, leaving_order, rank, state_cell};
pub(crate) use measures::Measures;
pub(crate) use reported::Reported;
pub(crate) use run::{Outcome, Run, Trail};
pub(crate) use step::Step;
pub(crate) use trace::{Climb, Order, Story, Trace, cap_for, label, watched};
pub(crate) use verdict::Verdict;
