//! The values that can be searched, and the one dynamic call from an algorithm into a domain.

use rhai::{Array, Dynamic};

use super::audit::AuditJob;
use super::domain::{Domain, steps_from};
use super::heuristic::Heuristic;
use super::job::Job;
use super::local::LocalJob;
use super::local_method::LocalAlgorithm;
use super::path::PathJob;
use super::path_method::PathAlgorithm;
use super::repair::{self, MinConflicts};
use super::results::{Check, Dominance, Reported, Run};
use super::show::Show;
use super::task::{Reuse, Task};
use super::user_search::{checked_result, distances, is_goal};
use super::verify::follow;
use crate::script::containers::Dict;
use crate::script::interface::{Argument, Call, Options, Registry};
use crate::script::runtime::{Fallible, Types, Value, fail};

/// A script value that searches take. Register it with `register_subject`.
pub(crate) trait Subject: Value {
    fn searchable(&self) -> Searchable;

    /// How a journal tells it from other subjects.
    fn identity(&self) -> Identity;

    /// The user's own way to show its states.
    fn own_show(&self) -> Option<Show> {
        None
    }
}

pub(crate) enum Searchable {
    Problem(AnyProblem),
    Landscape(AnyLandscape),
    /// It has searches of its own.
    Constraints,
}

/// What goes into a subject's digest. Journals keep digests, so a released type may not change this.
pub(crate) enum Identity {
    /// Its JSON. That must hold every field that affects a search, or a journal would take one
    /// subject's runs for another's.
    Json,
    /// The value from which it was made.
    Definition(Dynamic),
    /// Its JSON, and that of the graph, scene or grid at this address, which many subjects may share.
    OnMap(*const (), Dynamic),
}

pub(crate) type AnyProblem = Box<dyn PathSubject>;
pub(crate) type AnyLandscape = Box<dyn LocalSubject>;

/// What a local search can be given.
pub(crate) trait LocalSubject {
    fn search_locally(&self, job: &LocalJob) -> Fallible<Run>;

    /// The same search for any thread; `None` if it needs the evaluator.
    fn local_task(&self, job: &LocalJob, reuse: &mut Reuse) -> Fallible<Option<Task>>;
}

/// What a path search can be given. Every built-in `Domain` is one.
pub(crate) trait PathSubject: LocalSubject {
    fn search(&self, job: &PathJob) -> Fallible<Run>;

    /// The same search for any thread; `None` if it needs the evaluator.
    fn task(&self, job: &PathJob, reuse: &mut Reuse) -> Fallible<Option<Task>>;

    fn steps_from(&self, state: &Dynamic, call: &Call) -> Fallible<Array>;

    fn check(&self, job: &AuditJob, heuristic: &Heuristic) -> Fallible<Check>;

    fn compare(&self, job: &AuditJob, heuristics: [&Heuristic; 2]) -> Fallible<Dominance>;

    /// The cost of an answer, or why it is no solution.
    fn follow(&self, answer: &[Dynamic], call: &Call) -> Fallible<Result<f64, String>>;

    fn has_goal(&self, state: &Dynamic, call: &Call) -> Fallible<bool>;

    fn distances(&self, call: &Call) -> Fallible<Dict>;

    /// The result of a search of one's own. `path` is `None` if it found none.
    fn result(&self, path: Option<&[Dynamic]>, reported: Reported, call: &Call) -> Fallible<Run>;
}

impl<D: Domain + Clone + Send + Sync + 'static> LocalSubject for D {
    fn search_locally(&self, job: &LocalJob) -> Fallible<Run> {
        job.walk(self)
    }

    fn local_task(&self, job: &LocalJob, reuse: &mut Reuse) -> Fallible<Option<Task>> {
        job.walk_task(self, reuse)
    }
}

impl<D: Domain + Clone + Send + Sync + 'static> PathSubject for D {
    fn search(&self, job: &PathJob) -> Fallible<Run> {
        job.run(self.without_useless_moves().as_ref().unwrap_or(self))
    }

    fn task(&self, job: &PathJob, reuse: &mut Reuse) -> Fallible<Option<Task>> {
        job.task(self.without_useless_moves().as_ref().unwrap_or(self), reuse)
    }

    fn steps_from(&self, state: &Dynamic, call: &Call) -> Fallible<Array> {
        steps_from(self, state, call)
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

    fn has_goal(&self, state: &Dynamic, call: &Call) -> Fallible<bool> {
        is_goal(self, state, call)
    }

    fn distances(&self, call: &Call) -> Fallible<Dict> {
        distances(self, call)
    }

    fn result(&self, path: Option<&[Dynamic]>, reported: Reported, call: &Call) -> Fallible<Run> {
        checked_result(self, path, reported, call)
    }
}

/// The methods of a `Subject`, without its Rust type.
struct Hooks {
    searchable: fn(&Dynamic) -> Option<Searchable>,
    identity: fn(&Dynamic) -> Option<Identity>,
    show: fn(&Dynamic) -> Option<Show>,
}

/// Makes a type known to scripts, to every search, to `compare` and to journals.
pub(crate) fn register_subject<T: Subject>(registry: &mut Registry) {
    registry.value::<T>().subject = Some(Box::new(Hooks {
        searchable: |value| Some(value.read_lock::<T>()?.searchable()),
        identity: |value| Some(value.read_lock::<T>()?.identity()),
        show: |value| value.read_lock::<T>()?.own_show(),
    }));
}

fn hooks<'t>(value: &Dynamic, types: &'t Types) -> Option<&'t Hooks> {
    types.of(value)?.subject.as_ref()?.downcast_ref()
}

fn searchable(value: &Dynamic, types: &Types) -> Option<Searchable> {
    (hooks(value, types)?.searchable)(value)
}

/// `None` for a value that is no subject.
pub(crate) fn identity_of(value: &Dynamic, types: &Types) -> Option<Identity> {
    (hooks(value, types)?.identity)(value)
}

/// `None` unless the value is a subject with a `show`.
pub(crate) fn show_of(value: &Dynamic, types: &Types) -> Option<Show> {
    (hooks(value, types)?.show)(value)
}

impl Argument<'_> for AnyProblem {
    const KIND: &'static str = "problem";

    fn read(value: &Dynamic, call: &Call) -> Fallible<Option<Self>> {
        match searchable(value, call.types()) {
            Some(Searchable::Problem(problem)) => Ok(Some(problem)),
            _ => not_a_problem(value, call),
        }
    }
}

impl Argument<'_> for AnyLandscape {
    const KIND: &'static str = "queens, landscape or problem";

    fn read(value: &Dynamic, call: &Call) -> Fallible<Option<Self>> {
        match searchable(value, call.types()) {
            Some(Searchable::Problem(problem)) => Ok(Some(problem)),
            Some(Searchable::Landscape(landscape)) => Ok(Some(landscape)),
            _ => not_a_problem(value, call),
        }
    }
}

fn not_a_problem<T>(value: &Dynamic, call: &Call) -> Fallible<T> {
    // Text is most likely meant as a board.
    let info = if value.is_string() { call.types().named("board") } else { call.types().of(value) };
    let advice = info
        .and_then(|info| info.search_advice)
        .unwrap_or("make one with `puzzle(...)`, `route(...)` or `problem(...)`");
    fail(format!("{} needs a problem, not {}\n{advice}", call.name, call.describe(value)))
}

/// The job of any built-in search that gives a `Run`.
pub(crate) enum AnyJob<'a> {
    Path(PathJob<'a>),
    Local(LocalJob<'a>),
    Repair(Job<'a, MinConflicts>),
}

impl<'a> AnyJob<'a> {
    /// `None` if the function that `options` belong to names no such method.
    pub(crate) fn new(
        heuristic: Option<Heuristic>,
        options: &Options<'a>,
    ) -> Fallible<Option<Self>> {
        Ok(Some(if options.method::<PathAlgorithm>().is_some() {
            Self::Path(Job::new(heuristic, options)?)
        } else if options.method::<LocalAlgorithm>().is_some() {
            Self::Local(Job::new(heuristic, options)?)
        } else if options.method::<MinConflicts>().is_some() {
            Self::Repair(Job::new(heuristic, options)?)
        } else {
            return Ok(None);
        }))
    }

    /// The search of `subject` for any thread; `None` if only the script's thread can do it.
    pub(crate) fn task(&self, subject: &Dynamic, reuse: &mut Reuse) -> Fallible<Option<Task>> {
        match self {
            Self::Path(job) => match searchable(subject, job.call.types()) {
                Some(Searchable::Problem(problem)) => problem.task(job, reuse),
                _ => Ok(None),
            },
            Self::Local(job) => AnyLandscape::read(subject, job.call)?
                .map_or(Ok(None), |landscape| landscape.local_task(job, reuse)),
            Self::Repair(job) => match searchable(subject, job.call.types()) {
                Some(Searchable::Constraints) => Ok(None),
                _ => repair::task(subject, job).map(Some),
            },
        }
    }
}
