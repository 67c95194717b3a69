//! One path search, from the options of a call to its result.

use super::both_ways::both_ways;
use super::domain::{Domain, Scripted, WithHeuristic, estimator, with_built_in, with_special};
use super::heuristic::Heuristic;
use super::run::{Outcome, Run};
use super::trace::{Order, Story, Trace, cap_for, watched};
use crate::script::interface::{Call, Options, Origin};
use crate::script::runtime::Fallible;
use crate::search::path::{self, Path, Problem, TieBreak};
use crate::search::trace::PathRecorder;
use crate::search::{Limits, Monitor, Searched, Stop};

#[derive(Clone, Copy, Debug)]
pub(crate) enum PathMethod {
    BreadthFirst,
    DepthFirst,
    IterativeDeepening,
    UniformCost,
    Bidirectional,
    Informed(Informed),
    /// Whichever exact method the domain finds best.
    Fastest,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Informed {
    Greedy,
    AStar,
    IdaStar,
    /// With its width.
    Beam(usize),
}

impl PathMethod {
    fn order(self) -> Order {
        match self {
            Self::BreadthFirst | Self::Informed(Informed::Beam(_)) => Order::Oldest,
            Self::DepthFirst => Order::Newest,
            Self::IterativeDeepening | Self::Informed(Informed::IdaStar) => Order::Path,
            Self::UniformCost | Self::Bidirectional => Order::ByG,
            Self::Informed(Informed::Greedy) => Order::ByH,
            Self::Informed(Informed::AStar) | Self::Fastest => Order::ByF,
        }
    }
}

impl From<Informed> for PathMethod {
    fn from(method: Informed) -> Self {
        Self::Informed(method)
    }
}

pub(crate) fn limits(options: &Options) -> Fallible<Limits> {
    Ok(Limits {
        steps: options.count("max_steps", 0)?,
        nodes: options.count("max_nodes", 0)?,
        seconds: options.amount("max_seconds")?,
    })
}

pub(crate) struct PathJob<'a> {
    pub(super) call: &'a Call<'a>,
    method: PathMethod,
    heuristic: Option<Heuristic>,
    limits: Limits,
    weight: f64,
    tie_break: TieBreak,
    reopen: bool,
    threads: usize,
    trace: bool,
}

impl<'a> PathJob<'a> {
    pub(crate) fn new(
        call: &'a Call<'a>,
        method: PathMethod,
        heuristic: Option<Heuristic>,
        options: &Options,
    ) -> Fallible<Self> {
        let orders =
            [("deepest", TieBreak::Deepest), ("lifo", TieBreak::Lifo), ("fifo", TieBreak::Fifo)];
        let threads = options
            .count("threads", 1)?
            .unwrap_or(if matches!(method, PathMethod::Fastest) { u64::MAX } else { 1 });
        Ok(Self {
            threads: threads.min(call.session.threads() as u64) as usize,
            call,
            method,
            heuristic,
            limits: limits(options)?,
            weight: options.amount("weight")?.unwrap_or(1.0),
            tie_break: options.choice("tie_break", &orders)?.unwrap_or_default(),
            reopen: options.get("reopen")?.unwrap_or(true),
            trace: options.get("trace")?.unwrap_or(false),
        })
    }

    pub(crate) fn run<D: Domain>(&self, domain: &D) -> Fallible<Run> {
        self.conclude(domain, |heuristic, monitor| self.search(domain, heuristic, monitor))
    }

    /// Runs A* on a stand-in with the same states and longer moves, whose path `fill_in` turns into
    /// one of the domain's own.
    pub(crate) fn run_by_way_of<D: Domain, P: Problem<State = D::State>>(
        &self,
        domain: &D,
        stand_in: &P,
        fill_in: impl FnOnce(Path<P>) -> Path<D>,
    ) -> Fallible<Run> {
        self.conclude(domain, |heuristic, monitor| {
            let estimator = estimator(domain, heuristic, self.call).map_err(|e| Stop::Abort(e))?;
            let heuristic = estimator.weighted(self.weight);
            path::astar(stand_in, &heuristic, self.tie_break, self.reopen, monitor).map(fill_in)
        })
    }

    fn conclude<D: Domain>(
        &self,
        domain: &D,
        search: impl FnOnce(&Heuristic, &mut Monitor) -> Searched<Path<D>>,
    ) -> Fallible<Run> {
        let standard = Heuristic::BuiltIn(domain.standard_heuristic());
        let heuristic = self.heuristic.as_ref().unwrap_or(&standard);
        let (call, start) = (self.call, domain.state_value(&domain.start()));
        let mut recorder = None;
        let (found, monitor) = call.monitored(self.limits, |monitor| {
            recorder =
                self.trace.then(|| watched(PathRecorder::new(cap_for(&start, call)), monitor));
            search(heuristic, monitor)
        })?;
        let trace = recorder.map(|recorder| {
            let (log, states) = recorder.borrow_mut().finish(found.as_ref().ok().map(Path::last));
            let states = states.iter().map(|state| domain.state_value(state)).collect();
            let weight = matches!(self.method, PathMethod::Informed(_)).then_some(self.weight);
            Trace::new(states, Story::Path { log, order: self.method.order(), weight }, call)
        });
        let mut outcome =
            Outcome::new(call, found.as_ref().err(), start, &monitor).with_trace(trace, None, call);
        if let Heuristic::Special(_) = heuristic.unnamed() {
            // A result must not keep large tables alive.
            outcome.origin = Origin::subject_of(call);
        }
        if let PathMethod::Informed(_) = self.method {
            outcome.heuristic = Some(heuristic.label());
        }
        Ok(match found {
            Ok(path) => outcome.with_path(domain, &path, self.call)?.into(),
            Err(_) => outcome.into(),
        })
    }

    fn search<D: Domain>(
        &self,
        domain: &D,
        heuristic: &Heuristic,
        monitor: &mut Monitor,
    ) -> Searched<Path<D>> {
        let informed = |method: Informed, heuristic: &Heuristic, monitor: &mut Monitor| {
            let search = InformedSearch { job: self, method, domain, monitor };
            let found = match heuristic.unnamed() {
                Heuristic::BuiltIn(name) if self.weight == 1.0 => {
                    with_built_in(domain, name, search, self.call)
                }
                Heuristic::Special(special) if self.weight == 1.0 => {
                    with_special(domain, &**special, search, self.call)
                }
                Heuristic::Script(callback)
                    if self.weight == 1.0 && matches!(method, Informed::IdaStar) =>
                {
                    Scripted::new(domain, callback, self.call)
                        .map(|h| possible(domain).and_then(|()| search.deepen(&h)))
                }
                _ => estimator(domain, heuristic, self.call)
                    .map(|h| search.with(&h.weighted(self.weight))),
            };
            found.map_err(|error| Stop::Abort(error))?
        };
        match self.method {
            PathMethod::BreadthFirst => {
                possible(domain).and_then(|()| path::breadth_first(domain, monitor))
            }
            PathMethod::DepthFirst => {
                possible(domain).and_then(|()| path::depth_first(domain, monitor))
            }
            PathMethod::IterativeDeepening => {
                possible(domain).and_then(|()| path::iterative_deepening(domain, monitor))
            }
            PathMethod::UniformCost => {
                informed(Informed::AStar, &Heuristic::BuiltIn("zero"), monitor)
            }
            PathMethod::Bidirectional => {
                possible(domain).and_then(|()| both_ways(domain, self.call, monitor))
            }
            PathMethod::Fastest => {
                possible(domain)?;
                let found = domain.fastest(self.threads, self.call, monitor);
                found.unwrap_or_else(|| informed(Informed::AStar, heuristic, monitor))
            }
            PathMethod::Informed(method) => informed(method, heuristic, monitor),
        }
    }
}

fn possible(domain: &impl Domain) -> Searched<()> {
    domain.disproof().map_or(Ok(()), |proof| Err(Stop::Impossible(proof)))
}

struct InformedSearch<'a, 'm, D> {
    job: &'a PathJob<'a>,
    method: Informed,
    domain: &'a D,
    monitor: &'a mut Monitor<'m>,
}

impl<D: Domain> InformedSearch<'_, '_, D> {
    fn with(self, heuristic: &impl path::Heuristic<D>) -> Searched<Path<D>> {
        let Self { job, method, domain, monitor } = self;
        possible(domain)?;
        match method {
            Informed::Greedy => path::greedy(domain, heuristic, job.tie_break, monitor),
            Informed::AStar => path::astar(domain, heuristic, job.tie_break, job.reopen, monitor),
            Informed::Beam(width) => path::beam(domain, heuristic, width, monitor),
            Informed::IdaStar => Self { job, method, domain, monitor }.deepen(heuristic),
        }
    }

    fn deepen(self, heuristic: &impl path::Heuristic<D>) -> Searched<Path<D>> {
        let Self { job, domain, monitor, .. } = self;
        if job.threads > 1 && heuristic.sweeper(domain).is_none() {
            job.call.note("this search runs on one thread: more need sliding tiles, no weight, and a heuristic that is built in or compiled");
        }
        path::ida_star(domain, heuristic, job.threads, monitor)
    }
}

impl<D: Domain> WithHeuristic<D> for InformedSearch<'_, '_, D> {
    type Output = Searched<Path<D>>;

    fn run(self, heuristic: impl path::Heuristic<D> + 'static) -> Self::Output {
        self.with(&heuristic)
    }
}
