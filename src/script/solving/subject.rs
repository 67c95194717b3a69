//! The one dynamic call from an algorithm's name into a domain.

use rhai::{Array, Dynamic};

use super::answers::follow;
use super::audit::AuditJob;
use super::domain::Domain;
use super::findings::{Check, Dominance};
use super::heuristic::Heuristic;
use super::local::LocalJob;
use super::path::PathJob;
use super::portable::Portable;
use super::run::{Run, Step};
use crate::script::interface::Call;
use crate::script::runtime::Fallible;

/// What a local search can be given.
pub(crate) trait LocalSubject {
    fn search_locally(&self, job: &LocalJob) -> Fallible<Run>;
}

/// What a path search can be given. Every `Domain` is one.
pub(crate) trait PathSubject: LocalSubject {
    fn search(&self, job: &PathJob) -> Fallible<Run>;

    fn steps_from(&self, state: &Dynamic, call: &Call) -> Fallible<Array>;

    fn check(&self, job: &AuditJob, heuristic: &Heuristic) -> Fallible<Check>;

    fn compare(&self, job: &AuditJob, heuristics: [&Heuristic; 2]) -> Fallible<Dominance>;

    /// The cost of an answer, or why it is no solution.
    fn follow(&self, answer: &[Dynamic], call: &Call) -> Fallible<Result<f64, String>>;

    /// `None` if a search with this heuristic needs the interpreter.
    fn portable(&self, heuristic: &Heuristic, call: &Call) -> Fallible<Option<Portable>>;
}

impl<D: Domain> LocalSubject for D {
    fn search_locally(&self, job: &LocalJob) -> Fallible<Run> {
        job.walk(self)
    }
}

impl<D: Domain> PathSubject for D {
    fn search(&self, job: &PathJob) -> Fallible<Run> {
        job.run(self)
    }

    fn check(&self, job: &AuditJob, heuristic: &Heuristic) -> Fallible<Check> {
        job.check(self, heuristic)
    }

    fn compare(&self, job: &AuditJob, heuristics: [&Heuristic; 2]) -> Fallible<Dominance> {
        job.compare(self, heuristics)
    }

    fn follow(&self, answer: &[Dynamic], call: &Call) -> Fallible<Result<f64, String>> {
        follow(self, answer, call)
    }

    fn portable(&self, heuristic: &Heuristic, call: &Call) -> Fallible<Option<Portable>> {
        Portable::new(self, heuristic, call)
    }

    fn steps_from(&self, state: &Dynamic, call: &Call) -> Fallible<Array> {
        let state = self.state_of(state, call)?;
        let mut steps = Array::new();
        let keep = |action: D::Action, next: D::State| {
            let (label, cost) = (self.label(action, &next), self.total_cost(&[action]));
            steps.push(Dynamic::from(Step { state: self.state_value(&next), label, cost }));
        };
        call.to_the_end(|_| self.successors(&state, None, keep))?;
        Ok(steps)
    }
}
