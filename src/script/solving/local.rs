//! One local search, from its settings to its result.

use std::sync::Arc;

use rand::SeedableRng;
use rhai::Dynamic;

use super::domain::{BYTES_PER_STEP, Domain, with_path};
use super::estimator::{estimator, reused};
use super::heuristic::Heuristic;
use super::job::Job;
use super::local_method::{Attempt, LocalMethod};
use super::results::{Climb, Measures, Outcome, Run};
use super::seeds::{given_or_drawn, with_seed};
use super::spec::SearchSpec;
use super::sums::may_be_rounded;
use super::task::{Reuse, Task, needs_script, unless_aborted};
use crate::jit::{Input, Runner};
use crate::script::interface::option::Cooling;
use crate::script::interface::{Call, Callback, Numeric};
use crate::script::runtime::{Fallible, context, count, fail, real_of};
use crate::search::local::{self, Climber, KeepingBest, Landscape, Schedule, Walk};
use crate::search::{Monitor, Rng, Searched, Stop, Supervisor, path};

pub(crate) type LocalJob<'a> = Job<'a, LocalMethod>;

type Spec = SearchSpec<LocalMethod>;

/// Runs the algorithm, with its restarts. The landscape is left at the result.
fn search<L: Landscape>(
    spec: &Spec,
    landscape: &mut KeepingBest<L>,
    schedule: &Schedule,
    seed: u64,
    monitor: &mut Monitor,
) -> Searched<Measures> {
    let attempt = |landscape: &mut KeepingBest<L>, climber: &mut Climber| match spec.method.attempt
    {
        Attempt::SteepestDescent { sideways, escape } => {
            local::steepest_descent(landscape, sideways, escape, climber)
        }
        Attempt::FirstChoice { sideways } => local::first_choice(landscape, sideways, climber),
        Attempt::Annealing { .. } => local::simulated_annealing(landscape, schedule, climber),
        Attempt::LocalBeam { width } => local::local_beam(landscape, width, climber),
        Attempt::Tabu { tenure } => local::tabu(landscape, tenure, climber),
        Attempt::Genetic { population, mutation } => {
            local::genetic(landscape, population, mutation, climber)
        }
    };
    let mut rng = Rng::seed_from_u64(seed);
    let mut climber = Climber::new(&mut rng, monitor);
    let ended = unless_aborted(local::with_restarts(
        landscape,
        spec.method.restarts,
        &mut climber,
        attempt,
    ))?;
    let iterations = climber.iterations;
    landscape.confirm()?;
    let stop = ended.err().map(|stop| match stop {
        Stop::LocalMinimum if landscape.is_maximised() => Stop::LocalMaximum,
        stop => stop,
    });
    Ok(Measures {
        climb: Some((iterations, landscape.reported(landscape.value()))),
        best_value: Some(landscape.reported(landscape.best_value())),
        ..Measures::new(stop.as_ref(), monitor)
    })
}

impl LocalJob<'_> {
    pub(crate) fn heuristic_for(&self, domain: &impl Domain) -> Heuristic {
        self.heuristic.clone().unwrap_or_else(|| Heuristic::BuiltIn(domain.standard_heuristic()))
    }

    /// Descends the heuristic from the start of a path problem.
    pub(crate) fn walk<D: Domain>(&self, domain: &D) -> Fallible<Run> {
        let (schedule, seed) = (self.schedule()?, given_or_drawn(self.seed, self.call));
        let heuristic = self.heuristic_for(domain);
        let estimator = estimator(domain, &heuristic, self.call)?;
        let (mut walk, _) = self.call.to_the_end(|_| Walk::new(domain, &*estimator, self.call))?;
        let estimate = Some(domain.as_reported(walk.value()));
        let mut outcome =
            self.outcome(&mut walk, &schedule, seed, &|here| domain.state_value(&here.state))?;
        outcome.measures =
            Measures { heuristic: Some(heuristic.label()), estimate, ..outcome.measures };
        Ok(match walk.path_within(BYTES_PER_STEP) {
            Some(path) => with_path(outcome, domain, &path, self.call)?.into(),
            None => {
                let (state, measures) =
                    (domain.state_value(&walk.state().state), outcome.measures.out_of_memory());
                Outcome { state, measures, ..outcome }.into()
            }
        })
    }

    /// Searches a landscape that has a value of its own.
    pub(crate) fn improve<L: Landscape>(
        &self,
        landscape: impl FnOnce() -> Fallible<L>,
        state_value: &dyn Fn(&L::State) -> Dynamic,
    ) -> Fallible<Run> {
        let (schedule, seed) = (self.schedule()?, given_or_drawn(self.seed, self.call));
        let mut landscape = landscape()?;
        if self.heuristic.is_some() {
            return fail("this search has a score of its own to lower, so it takes no heuristic");
        }
        let outcome = self.outcome(&mut landscape, &schedule, seed, state_value)?;
        Ok(Outcome { state: state_value(&landscape.state()), ..outcome }.into())
    }

    fn outcome<L: Landscape>(
        &self,
        landscape: &mut L,
        schedule: &Schedule,
        seed: u64,
        state_value: &dyn Fn(&L::State) -> Dynamic,
    ) -> Fallible<Outcome> {
        let landscape = &mut KeepingBest::new(landscape);
        let (Self { call, spec, .. }, start, mut record) =
            (self, state_value(&landscape.state()), None);
        let (measures, _) = call.to_the_end_within(spec.limits, |monitor| {
            record = spec.trace.then(|| Climb::watch(&start, call, monitor));
            with_seed(seed, call, || search(spec, landscape, schedule, seed, monitor))
        })?;
        let trace = record.map(|record| {
            record.finish(
                landscape.reported(landscape.value()),
                landscape.state(),
                state_value,
                call,
            )
        });
        let best_state = Some(state_value(&landscape.best_state()));
        Ok(Outcome { best_state, ..Outcome::new(call, measures, start) }.with_trace(
            trace,
            Some(seed),
            call,
        ))
    }

    /// As `walk`, for any thread; `None` if it needs the evaluator.
    pub(super) fn walk_task<D: Domain + Clone + Send + Sync + 'static>(
        &self,
        domain: &D,
        reuse: &mut Reuse,
    ) -> Fallible<Option<Task>> {
        let heuristic = self.heuristic_for(domain);
        let (Some(ready), Some(portable)) =
            (self.portable()?, reused(domain, &heuristic, self.call, reuse)?)
        else {
            return Ok(None);
        };
        let (domain, label) = (domain.clone(), heuristic.label());
        Ok(Some(Arc::new(move |seed, supervisor| {
            ready.walk(&domain, &*portable(&domain, supervisor), &label, seed, supervisor, || ())
        })))
    }

    /// The algorithm and its settings for any thread; `None` if its schedule needs the evaluator.
    pub(crate) fn portable(&self) -> Fallible<Option<PortableClimb>> {
        let schedule = self.custom_schedule()?.map(|function| function.code_for_task());
        Ok((!matches!(schedule, Some(None)))
            .then(|| PortableClimb { spec: self.spec, schedule: schedule.flatten() }))
    }

    fn custom_schedule(&self) -> Fallible<Option<Numeric<'_>>> {
        let Some(function) = self.schedule.clone() else { return Ok(None) };
        let callback = Callback::new(function, "a schedule", &[&["step"]], self.call)?;
        Numeric::new(&callback, Some(&[Input::Int]), self.call).map(Some)
    }

    fn schedule(&self) -> Fallible<Schedule<'_>> {
        Ok(match self.custom_schedule()? {
            None => named_schedule(&self.spec),
            Some(function) => {
                Schedule::Custom(Box::new(move |step| temperature(&function, step, self.call)))
            }
        })
    }
}

/// A local search that can be run without the script.
pub(crate) struct PortableClimb {
    spec: Spec,
    schedule: Option<Arc<Runner>>,
}

impl PortableClimb {
    /// Descends a heuristic, which has this label. `begin` is called once the start has been estimated.
    pub(crate) fn walk<D: Domain>(
        &self,
        domain: &D,
        heuristic: &dyn path::Heuristic<D>,
        label: &str,
        seed: u64,
        supervisor: &dyn Supervisor,
        begin: impl FnOnce(),
    ) -> Searched<Measures> {
        let mut walk = Walk::new(domain, heuristic, supervisor)?;
        let estimate = Some(domain.as_reported(walk.value()));
        begin();
        let measures = self.run(&mut walk, seed, supervisor)?;
        let measures = Measures { heuristic: Some(label.to_owned()), estimate, ..measures };
        let Some(path) = walk.path_within(BYTES_PER_STEP) else {
            return Ok(measures.out_of_memory());
        };
        let measures = measures.with_path(domain, &path);
        if measures.cost.is_some_and(may_be_rounded::<D>) {
            return Err(needs_script());
        }
        Ok(measures)
    }

    pub(crate) fn run(
        &self,
        landscape: &mut impl Landscape,
        seed: u64,
        supervisor: &dyn Supervisor,
    ) -> Searched<Measures> {
        let schedule = match &self.schedule {
            None => named_schedule(&self.spec),
            Some(code) => Schedule::Custom(Box::new(|step| {
                let answer = code.call(&[step as i64], &|| supervisor.may_go_on()).ok();
                answer.filter(|t| !t.is_nan()).ok_or_else(needs_script)
            })),
        };
        search(
            &self.spec,
            &mut KeepingBest::new(landscape),
            &schedule,
            seed,
            &mut Monitor::new(self.spec.limits, supervisor),
        )
    }
}

fn named_schedule<'a>(spec: &Spec) -> Schedule<'a> {
    match spec.method.attempt {
        Attempt::Annealing { t0, cooling: Cooling::Linear } => Schedule::Linear(t0),
        Attempt::Annealing { t0, cooling: Cooling::Geometric } => Schedule::Geometric(t0),
        // No other algorithm asks for a temperature.
        _ => Schedule::Linear(0.0),
    }
}

fn temperature(schedule: &Numeric, step: u64, call: &Call) -> Searched<f64> {
    if let Some(t) = schedule.run(&[step as i64]).filter(|t| !t.is_nan()) {
        return Ok(t);
    }
    let checked = |value: Dynamic| match real_of(&value).filter(|t| !t.is_nan()) {
        Some(t) => Ok(t),
        None => call.reject("a schedule must return a number", &value),
    };
    schedule.interpret(&|callback| {
        let result = callback.call(call.context, [count(step)]).and_then(checked);
        result.map_err(|error| context(error, format!("the schedule was given step {step}")))
    })
}
