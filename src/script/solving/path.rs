//! One path search, from its settings to its result.

use std::sync::Arc;

use super::both_ends::Backward;
use super::bound::bound;
use super::domain::{BYTES_PER_STEP, Domain, with_path};
use super::estimator::{estimator, portable, reused};
use super::heuristic::{BuiltIn, Heuristic};
use super::job::Job;
use super::path_method::PathMethod;
use super::results::{Measures, Outcome, Run, Trace, cap_for, watched};
use super::spec::SearchSpec;
use super::sums::may_be_rounded;
use super::task::{Reuse, Task, needs_script, unless_aborted};
use super::{both_ends, conventions};
use crate::script::interface::{Call, Origin, abort};
use crate::script::runtime::{Fallible, fail};
use crate::search::path::{self, Improvement, Incumbent, Path, TieBreak, Weighted};
use crate::search::trace::PathRecorder;
use crate::search::{Cost, Monitor, Searched, Stop, Supervisor};

/// The most vertices of a graph whose search is recorded unasked, and the most expansions in that record.
const SMALL_GRAPH: usize = 100;
const SHORT_RECORD: usize = 1000;

pub(crate) type PathSpec = SearchSpec<PathMethod>;
pub(crate) type PathJob<'a> = Job<'a, PathMethod>;

/// A problem and what guides its search.
struct Guided<'a, D> {
    domain: &'a D,
    heuristic: &'a dyn path::Heuristic<D>,
    /// For `bidirectional`: the heuristic toward the start.
    backward: Option<Backward<&'a dyn path::Heuristic<D>>>,
}

/// Runs the algorithm, and leaves in the monitor a bound and an estimate that have no weight in them.
/// There is no `call` on a worker's thread.
fn search<D: Domain>(
    spec: &PathSpec,
    guided: Guided<D>,
    incumbent: &mut Incumbent<D>,
    call: Option<&Call>,
    monitor: &mut Monitor,
) -> Searched<Path<D>> {
    let (domain, heuristic, weight) =
        (guided.domain, guided.heuristic, spec.method.heuristic_weight());
    let weighted = Weighted::new(heuristic, weight);
    let is_weighted = weight != 1.0;
    let guided = if is_weighted { Guided { heuristic: &weighted, ..guided } } else { guided };
    let found = dispatch(spec, guided, incumbent, call, monitor);
    if is_weighted {
        // On a cheapest path, g + weight * h is at most the weight times its cost.
        monitor.proved /= weight.max(1.0);
        monitor.estimate = monitor.estimate.and(weighted.first_estimate());
    }
    // A search that had no need of the start's estimate must not call a function that may have side effects.
    let is_pure = !spec.is_heuristic_scripted
        || (monitor.counts.generated > 0
            && call.is_none_or(|call| !call.callbacks.were_interpreted(call.session)));
    if monitor.estimate.is_none()
        && spec.method.is_informed()
        && is_pure
        && !matches!(found, Err(Stop::Abort(_)))
    {
        monitor.estimate = unnoticed(call, &|| heuristic.estimate(&domain.start()).ok());
    }
    found
}

/// Leaves the script's random numbers and the result's `compiled` as they were.
fn unnoticed(call: Option<&Call>, estimate: &dyn Fn() -> Option<f64>) -> Option<f64> {
    let Some(Call { session, callbacks, .. }) = call else { return estimate() };
    let stream = session.rng.borrow().clone();
    let h = callbacks.uncounted(session, estimate);
    session.rng.replace(stream);
    h
}

fn dispatch<D: Domain>(
    spec: &PathSpec,
    Guided { domain, heuristic: h, backward }: Guided<D>,
    incumbent: &mut Incumbent<D>,
    call: Option<&Call>,
    monitor: &mut Monitor,
) -> Searched<Path<D>> {
    if spec.method.prunes()
        && let Err(reason) = domain.prune()
    {
        return refuse(call, |call| {
            format!("{} cannot prune here: {reason}\nleave out the option `prune`", call.name)
        });
    }
    if let Some(proof) = domain.disproof() {
        return Err(Stop::Impossible(proof));
    }
    if let Some(found) = conventions::search(spec.method, domain, h, call, monitor) {
        return found;
    }
    let allowed = |threads: usize| call.map_or(1, |call| threads.min(call.session.threads()));
    let astar = |tie_break, reopen, monitor: &mut Monitor| {
        let own = domain.own_astar(h, tie_break, reopen, monitor);
        own.unwrap_or_else(|| path::astar(domain, h, tie_break, reopen, monitor))
    };
    match spec.method {
        PathMethod::BreadthFirst(goal_test, _) => {
            path::breadth_first(domain, goal_test, None, monitor)
        }
        PathMethod::DepthFirst(_) => path::depth_first(domain, None, monitor),
        PathMethod::IterativeDeepening(_) => path::iterative_deepening(domain, None, monitor),
        PathMethod::UniformCost(conventions) => astar(conventions.tie_break(), true, monitor),
        PathMethod::Bidirectional { .. } => both_ends::search(domain, h, backward, call, monitor),
        PathMethod::Greedy(conventions) => {
            path::greedy(domain, h, conventions.tie_break(), monitor)
        }
        PathMethod::Preferred => domain.preferred_greedy(monitor).unwrap_or_else(|| {
            refuse(call, |_| "the option `preferred` needs a planning task".to_owned())
        }),
        PathMethod::AStar { reopen, conventions, .. } => {
            astar(conventions.tie_break(), reopen, monitor)
        }
        PathMethod::IdaStar { threads, .. } => {
            let found = path::ida_star(domain, h, allowed(threads), monitor);
            if let Some(call) = call
                && allowed(threads) > 1
                && h.batches(domain).is_none()
            {
                call.note("this search ran on one thread: more need sliding tiles or compiled rules that draw no random numbers, no weight, and a heuristic that is built in or compiled");
            }
            found
        }
        PathMethod::Budgeted { .. } => path::budgeted(domain, h, monitor),
        PathMethod::RecursiveBestFirst => path::recursive_best_first(domain, h, monitor),
        PathMethod::Focal { weight } => path::focal(domain, h, weight, monitor),
        PathMethod::Anytime { weight } => path::anytime(domain, h, weight, incumbent, monitor),
        PathMethod::Beam { width, .. } => path::beam(domain, h, width, monitor),
        PathMethod::JumpPoints { reopen, conventions, .. } => {
            domain.jump_points(h, conventions.tie_break(), reopen, monitor).unwrap_or_else(|| {
                refuse(call, |_| {
                    "jps needs a route on a grid, without `cut_corners` or `costs`\ntry `astar`"
                        .to_owned()
                })
            })
        }
        PathMethod::Fastest { threads } => (domain.fastest(allowed(threads), call, monitor))
            .unwrap_or_else(|| astar(TieBreak::default(), true, monitor)),
    }
}

/// Ends a search with an error. A worker leaves the wording to the script's thread.
pub(super) fn refuse<T>(call: Option<&Call>, message: impl FnOnce(&Call) -> String) -> Searched<T> {
    fail(message(call.ok_or_else(needs_script)?)).map_err(abort)
}

/// The measures of a search that has ended, and its path. Where a limit came after a solution, that
/// is the path, and the measures still name the limit.
fn conclude<D: Domain>(
    spec: &PathSpec,
    domain: &D,
    label: &str,
    found: Searched<Path<D>>,
    incumbent: Option<Path<D>>,
    monitor: &Monitor,
) -> (Measures, Option<Path<D>>) {
    let limit = if let Err(Stop::Limit(limit)) = found { Some(limit) } else { None };
    let found = found.or_else(|stop| incumbent.ok_or(stop));
    let ended = found.as_ref().map(|path| path.cost(domain));
    let estimate = monitor.estimate.map(|h| domain.as_reported(h));
    let is_exact = spec.method.is_fastest() && spec.limits.steps.is_none();
    let proved = match ended {
        Ok(cost) if is_exact => cost,
        _ => domain.as_reported(monitor.proved).max(estimate.unwrap_or(0.0)),
    };
    let measures = Measures {
        heuristic: spec.method.is_informed().then(|| label.to_owned()),
        counts_vary: spec.method.is_fastest(),
        limit,
        bound: Some(bound(proved, D::Cost::IS_WHOLE, ended)),
        estimate: estimate.filter(|_| spec.method.is_informed()),
        ..Measures::new(ended.err(), monitor)
    };
    (measures, found.ok())
}

impl PathSpec {
    /// The search on a worker's thread. `label` is the heuristic's, and `backward` is for `bidirectional`.
    pub(crate) fn run_on_worker<D: Domain>(
        &self,
        domain: &D,
        heuristic: &dyn path::Heuristic<D>,
        backward: Option<Backward<&dyn path::Heuristic<D>>>,
        label: &str,
        supervisor: &dyn Supervisor,
    ) -> Searched<Measures> {
        let (monitor, mut incumbent) =
            (&mut Monitor::new(self.limits, supervisor), Incumbent::new());
        let guided = Guided { domain, heuristic, backward };
        let found = unless_aborted(search(self, guided, &mut incumbent, None, monitor))?;
        let (measures, path) = conclude(self, domain, label, found, incumbent.path, monitor);
        let Some(path) = path else { return Ok(measures) };
        monitor.reserve(path.states.len() * BYTES_PER_STEP)?;
        if may_be_rounded::<D>(path.cost(domain)) {
            return Err(needs_script());
        }
        Ok(measures.with_path(domain, &path))
    }
}

impl PathJob<'_> {
    pub(crate) fn heuristic_for(&self, domain: &impl Domain) -> Heuristic {
        let wants_one = self.spec.method.is_informed() || self.spec.method.is_fastest();
        let default = || if wants_one { domain.standard_heuristic() } else { BuiltIn::Zero };
        self.heuristic.clone().unwrap_or_else(|| Heuristic::BuiltIn(default()))
    }

    pub(crate) fn run<D: Domain>(&self, domain: &D) -> Fallible<Run> {
        let (Self { call, spec, .. }, heuristic) = (self, self.heuristic_for(domain));
        let (start, mut recorder) = (domain.state_value(&domain.start()), None);
        // A user's heuristic on a graph of names is interpreted, so the search could not be repeated for
        // `explain`. Beside the evaluator, a short record costs little.
        let is_exercise = matches!(heuristic.unnamed(), Heuristic::Script(_))
            && start.is_string()
            && domain.numbered_states().is_some_and(|states| states <= SMALL_GRAPH);
        let cap = spec.trace.then(|| cap_for(&start, call)).or(is_exercise.then_some(SHORT_RECORD));
        let backward = self.backward_half(domain)?;
        let mut incumbent = Incumbent::new();
        let (found, monitor) = call.monitored(spec.limits, |monitor| {
            recorder = cap.map(|cap| watched(PathRecorder::new(cap), monitor));
            let h = estimator(domain, &heuristic, call).map_err(abort)?;
            let back = backward.as_ref().map(|(reversed, back)| {
                estimator(reversed, &back.heuristic, call).map(|h| back.with(h))
            });
            let back = back.transpose().map_err(abort)?;
            let guided = Guided {
                domain,
                heuristic: &*h,
                backward: back.as_ref().map(|back| back.with(&*back.heuristic)),
            };
            let path = search(spec, guided, &mut incumbent, Some(call), monitor)?;
            monitor.reserve(path.states.len() * BYTES_PER_STEP)?;
            Ok(path)
        })?;
        let (measures, path) =
            conclude(spec, domain, &heuristic.label(), found, incumbent.path, &monitor);
        let trace = recorder.map(|recorder| {
            let (log, states) = recorder.borrow_mut().finish(path.as_ref().map(Path::last));
            let value = |(state, before): (_, Option<usize>)| match before {
                Some(before) => domain.state_value_after(&states[before], state),
                None => domain.state_value(state),
            };
            let states = states.iter().zip(log.predecessors(states.len())).map(value).collect();
            Trace::new(states, spec.method.story(log), call)
        });
        let improvements = matches!(spec.method, PathMethod::Anytime { .. }).then(|| {
            let settled = |it: Improvement| Improvement {
                bound: bound(domain.as_reported(it.bound), D::Cost::IS_WHOLE, Ok(it.cost)),
                ..it
            };
            incumbent.improvements.into_iter().map(settled).collect()
        });
        let (trace, record) = if spec.trace { (trace, None) } else { (None, trace) };
        let mut outcome = Outcome { record, improvements, ..Outcome::new(call, measures, start) }
            .with_trace(trace, None, call);
        if let Heuristic::Special(_) = heuristic.unnamed() {
            // A result must not keep large tables alive.
            outcome.origin = Origin::subject_of(call);
        }
        Ok(match path {
            Some(path) => with_path(outcome, domain, &path, call)?.into(),
            None => outcome.into(),
        })
    }

    /// The same search for any thread; `None` if its heuristic needs the evaluator.
    pub(super) fn task<D: Domain + Clone + Send + Sync + 'static>(
        &self,
        domain: &D,
        reuse: &mut Reuse,
    ) -> Fallible<Option<Task>> {
        let heuristic = self.heuristic_for(domain);
        let Some(forward) = reused(domain, &heuristic, self.call, reuse)? else { return Ok(None) };
        let mut backward = None;
        if let Some((reversed, back)) = self.backward_half(domain)? {
            let Some(h) = portable(&reversed, &back.heuristic, self.call)? else { return Ok(None) };
            backward = Some((reversed, back.with(h)));
        }
        let (spec, domain, label) = (self.spec, domain.clone(), heuristic.label());
        Ok(Some(Arc::new(move |_, supervisor| {
            let back = backward
                .as_ref()
                .map(|(reversed, back)| back.with((back.heuristic)(reversed, supervisor)));
            spec.run_on_worker(
                &domain,
                &*forward(&domain, supervisor),
                back.as_ref().map(|back| back.with(&*back.heuristic)),
                &label,
                supervisor,
            )
        })))
    }
}
