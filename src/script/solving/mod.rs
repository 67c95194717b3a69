//! The generic code between a script's call and a search.
//!
//! A call makes one dynamic step, through `Subject`, into its domain. From there one generic
//! function serves every algorithm, so the source grows as algorithms plus domains.

mod analysis;
mod answers;
mod audit;
mod both_ways;
mod domain;
mod evaluation;
mod findings;
mod game;
mod heuristic;
mod local;
mod path;
mod portable;
mod position;
mod run;
mod scripted;
mod seeds;
mod subject;
mod trace;

pub(super) use analysis::{Analysis, Visited};
pub(super) use answers::Verdict;
pub(super) use audit::AuditJob;
pub(super) use domain::{Domain, Trail, WithHeuristic};
pub(super) use findings::{Check, Dominance};
pub(super) use game::{GameJob, GameMethod, endless};
pub(super) use heuristic::{Heuristic, Prepared, Special, as_estimate};
pub(super) use local::{LocalJob, LocalMethod, compile_schedule};
pub(super) use path::{Informed, PathJob, PathMethod, limits};
pub(super) use portable::Portable;
pub(super) use position::Position;
pub(super) use run::{Outcome, Run, Step};
pub(super) use scripted::{Key, ScriptLandscape, ScriptPosition, ScriptProblem};
pub(super) use seeds::{seed_of, with_seed};
pub(super) use subject::{LocalSubject, PathSubject};
pub(super) use trace::{Climb, Order, Story, Trace, label};
