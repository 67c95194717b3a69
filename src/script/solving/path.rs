//! One path search, from its settings to its result.

use std::sync::Arc;

use super::conventions;
use super::domain::{BYTES_PER_STEP, Domain, exact, with_path};
use super::estimator::{estimator, reused};
use super::heuristic::{BuiltIn, Heuristic};
use super::job::Job;
use super::results::{Measures, Order, Outcome, Run, Story, Trace, cap_for, watched};
use super::spec::SearchSpec;
use super::task::{Reuse, Task, needs_script, unless_aborted};
use crate::script::interface::{Call, Origin, abort};
use crate::script::runtime::{Fallible, fail};
use crate::search::path::{self, Mismatch, Path, Weighted};
use crate::search::trace::PathRecorder;
use crate::search::{Monitor, Searched, Stop, Supervisor};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum PathMethod {
    BreadthFirst,
    DepthFirst,
    IterativeDeepening,
    UniformCost,
    Bidirectional,
    Greedy,
    AStar,
    IdaStar,
    Beam,
    JumpPoints,
    /// Whichever exact method the domain finds best.
    Fastest,
}

/// The most vertices of a graph whose search is recorded unasked, and the most expansions in that record.
const SMALL_GRAPH: usize = 100;
const SHORT_RECORD: usize = 1000;

pub(crate) type PathSpec = SearchSpec<PathMethod>;
pub(crate) type PathJob<'a> = Job<'a, PathMethod>;

impl PathMethod {
    /// Whether the user chooses its heuristic, and its result names it.
    fn is_informed(self) -> bool {
        matches!(self, Self::Greedy | Self::AStar | Self::IdaStar | Self::Beam | Self::JumpPoints)
    }

    fn order(self) -> Order {
        match self {
            Self::BreadthFirst | Self::Beam => Order::Oldest,
            Self::DepthFirst => Order::Newest,
            Self::IterativeDeepening | Self::IdaStar => Order::Path,
            Self::UniformCost | Self::Bidirectional => Order::ByG,
            Self::Greedy => Order::ByH,
            Self::AStar | Self::JumpPoints | Self::Fastest => Order::ByF,
        }
    }
}

/// Runs the algorithm. There is no `call` on a worker's thread.
fn search<D: Domain>(
    spec: &SearchSpec<PathMethod>,
    domain: &D,
    heuristic: &dyn path::Heuristic<D>,
    call: Option<&Call>,
    monitor: &mut Monitor,
) -> Searched<Path<D>> {
    if let Some(proof) = domain.disproof() {
        return Err(Stop::Impossible(proof));
    }
    let SearchSpec { weight, tie_break, reopen, .. } = *spec;
    let h = if weight == 1.0 { heuristic } else { &Weighted(heuristic, weight) };
    let threads = |default: usize| {
        call.map_or(1, |call| spec.threads.unwrap_or(default).min(call.session.threads()))
    };
    if let Some(found) = conventions::search(spec, domain, h, call, monitor) {
        return found;
    }
    match spec.method {
        PathMethod::BreadthFirst => path::breadth_first(domain, spec.goal_test, None, monitor),
        PathMethod::DepthFirst => path::depth_first(domain, None, monitor),
        PathMethod::IterativeDeepening => path::iterative_deepening(domain, None, monitor),
        PathMethod::Bidirectional => bidirectional(domain, call, monitor),
        PathMethod::Greedy => path::greedy(domain, h, tie_break, monitor),
        PathMethod::UniformCost | PathMethod::AStar => {
            path::astar(domain, h, tie_break, reopen, monitor)
        }
        PathMethod::Beam => path::beam(domain, h, spec.width.unwrap_or(100), monitor),
        PathMethod::IdaStar => {
            let found = path::ida_star(domain, h, threads(1), monitor);
            if let Some(call) = call
                && threads(1) > 1
                && h.batches(domain).is_none()
            {
                call.note("this search ran on one thread: more need sliding tiles or compiled rules that draw no random numbers, no weight, and a heuristic that is built in or compiled");
            }
            found
        }
        PathMethod::JumpPoints => {
            domain.jump_points(h, tie_break, reopen, monitor).unwrap_or_else(|| {
                refuse(call, |_| {
                    "jps needs a route on a grid, without `cut_corners`\ntry `astar`".to_owned()
                })
            })
        }
        PathMethod::Fastest => domain
            .fastest(threads(usize::MAX), call, monitor)
            .unwrap_or_else(|| path::astar(domain, h, tie_break, reopen, monitor)),
    }
}

/// Ends a search with an error. A worker leaves the wording to the script's thread.
pub(super) fn refuse<T>(call: Option<&Call>, message: impl FnOnce(&Call) -> String) -> Searched<T> {
    fail(message(call.ok_or_else(needs_script)?)).map_err(abort)
}

fn bidirectional<D: Domain>(
    domain: &D,
    call: Option<&Call>,
    monitor: &mut Monitor,
) -> Searched<Path<D>> {
    let Some(backward) = domain.reversed() else {
        return refuse(call, |call| {
            format!(
                "{} needs a problem that can be run backwards\n\
                 give it a `goal` state and `predecessors`; if every step can be undone, they are its successors",
                call.name
            )
        });
    };
    path::bidirectional(domain, &backward, monitor)?.or_else(|Mismatch { from, to }| {
        refuse(call, |call| {
            let [from, to] =
                [from, to].map(|state| call.types().mention(&domain.state_value(&state)));
            format!(
                "`predecessors` and `successors` do not agree\n\
                 {from} is a predecessor of {to}, but has no step to it at that cost"
            )
        })
    })
}

fn measures<D: Domain>(
    method: PathMethod,
    heuristic: &str,
    found: &Searched<Path<D>>,
    monitor: &Monitor,
) -> Measures {
    Measures {
        heuristic: method.is_informed().then(|| heuristic.to_owned()),
        counts_vary: method == PathMethod::Fastest,
        ..Measures::new(found.as_ref().err(), monitor)
    }
}

impl PathSpec {
    /// The search on a worker's thread. `label` is the heuristic's.
    pub(crate) fn run_on_worker<D: Domain>(
        &self,
        domain: &D,
        heuristic: &dyn path::Heuristic<D>,
        label: &str,
        supervisor: &dyn Supervisor,
    ) -> Searched<Measures> {
        let monitor = &mut Monitor::new(self.limits, supervisor);
        let found = unless_aborted(search(self, domain, heuristic, None, monitor))?;
        let measures = measures(self.method, label, &found, monitor);
        let Ok(path) = found else { return Ok(measures) };
        monitor.reserve(path.states.len() * BYTES_PER_STEP)?;
        exact::<D>(path.cost(domain)).map_err(|_| needs_script())?;
        Ok(measures.with_path(domain, &path))
    }
}

impl PathJob<'_> {
    pub(crate) fn heuristic_for(&self, domain: &impl Domain) -> Heuristic {
        let method = self.spec.method;
        let wants_one = method.is_informed() || method == PathMethod::Fastest;
        let default = || if wants_one { domain.standard_heuristic() } else { BuiltIn::Zero };
        self.heuristic.clone().unwrap_or_else(|| Heuristic::BuiltIn(default()))
    }

    pub(crate) fn run<D: Domain>(&self, domain: &D) -> Fallible<Run> {
        let (Self { call, spec, .. }, heuristic) = (self, self.heuristic_for(domain));
        let (start, mut recorder) = (domain.state_value(&domain.start()), None);
        // A user's heuristic on a graph of names is interpreted, so the search could not be repeated for
        // `explain`. Beside the interpreter, a short record costs little.
        let is_exercise = matches!(heuristic.unnamed(), Heuristic::Script(_))
            && start.is_string()
            && domain.numbered_states().is_some_and(|states| states <= SMALL_GRAPH);
        let cap = spec.trace.then(|| cap_for(&start, call)).or(is_exercise.then_some(SHORT_RECORD));
        let (found, monitor) = call.monitored(spec.limits, |monitor| {
            recorder = cap.map(|cap| watched(PathRecorder::new(cap), monitor));
            let h = estimator(domain, &heuristic, call).map_err(abort)?;
            let path = search(spec, domain, &*h, Some(call), monitor)?;
            monitor.reserve(path.states.len() * BYTES_PER_STEP)?;
            Ok(path)
        })?;
        let trace = recorder.map(|recorder| {
            let (log, states) = recorder.borrow_mut().finish(found.as_ref().ok().map(Path::last));
            let states = states.iter().map(|state| domain.state_value(state)).collect();
            let weight = spec.method.is_informed().then_some(spec.weight);
            Trace::new(
                states,
                Story::Path { log, order: spec.method.order(), ties: spec.ties, weight },
                call,
            )
        });
        let measures = measures(spec.method, &heuristic.label(), &found, &monitor);
        let (trace, record) = if spec.trace { (trace, None) } else { (None, trace) };
        let mut outcome =
            Outcome { record, ..Outcome::new(call, measures, start) }.with_trace(trace, None, call);
        if let Heuristic::Special(_) = heuristic.unnamed() {
            // A result must not keep large tables alive.
            outcome.origin = Origin::subject_of(call);
        }
        Ok(match found {
            Ok(path) => with_path(outcome, domain, &path, call)?.into(),
            Err(_) => outcome.into(),
        })
    }

    /// The same search for any thread; `None` if its heuristic needs the interpreter.
    pub(super) fn task<D: Domain + Clone + Send + Sync + 'static>(
        &self,
        domain: &D,
        reuse: &mut Reuse,
    ) -> Fallible<Option<Task>> {
        let heuristic = self.heuristic_for(domain);
        let Some(portable) = reused(domain, &heuristic, self.call, reuse)? else { return Ok(None) };
        let (spec, domain, label) = (self.spec, domain.clone(), heuristic.label());
        Ok(Some(Arc::new(move |_, supervisor| {
            spec.run_on_worker(&domain, &*portable(&domain, supervisor), &label, supervisor)
        })))
    }
}
