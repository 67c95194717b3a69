//! The generic code between a script's call and a search.
//!
//! A call makes one dynamic step, through `Subject`, into its domain. From there one generic
//! function serves every algorithm, so the source grows as algorithms plus domains.

mod audit;
mod domain;
mod findings;
mod heuristic;
mod local;
mod path;
mod run;
mod subject;

pub(super) use audit::AuditJob;
pub(super) use domain::{Domain, Trail, WithHeuristic};
pub(super) use findings::{Check, Dominance};
pub(super) use heuristic::{Heuristic, Special, as_estimate};
pub(super) use local::{LocalJob, LocalMethod};
pub(super) use path::{Informed, PathJob, PathMethod, limits};
pub(super) use run::{Outcome, Run, Step};
pub(super) use subject::{LocalSubject, PathSubject};
