//! Experiments: every method on every subject, with seeds that depend only on a run's place.
//!
//! `compare` turns its algorithms, heuristics and options into `Method`s, and those and its
//! subjects into a `Plan`, which numbers the runs. `CompletedRuns` holds the row of each run that is
//! done, and keeps the journal, whose header holds a `fingerprint` of the plan. `carry_out` does the
//! other runs: on workers if they need no evaluator, and else on the script's thread.

mod columns;
mod completed;
mod configured;
mod fingerprint;
mod methods;
mod plan;
mod queue;
mod rows;
mod workers;

pub(super) use columns::Columns;
pub(super) use completed::CompletedRuns;
pub(super) use configured::Configured;
pub(super) use methods::methods;
pub(super) use plan::Plan;
pub(super) use queue::Workers;
pub(super) use workers::carry_out;

pub(super) use fingerprint::fingerprint_and_sources;
