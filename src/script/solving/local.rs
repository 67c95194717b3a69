//! One local search, from the options of a call to its result.

use rand::SeedableRng;
use rhai::{Dynamic, FnPtr};

use super::domain::{Domain, estimator};
use super::heuristic::Heuristic;
use super::path::limits;
use super::run::{Outcome, Run};
use super::seeds::{seed_of, with_seed};
use super::trace::Climb;
use crate::jit::Input;
use crate::script::interface::{Call, Callback, Compiled, Numeric, Options};
use crate::script::runtime::{Fallible, context, count, fail, real_of};
use crate::search::local::{self, Climber, Landscape, Schedule, Walk};
use crate::search::{Limits, Rng, Searched};

#[derive(Clone, Copy, Debug)]
pub(crate) enum LocalMethod {
    SteepestDescent,
    FirstChoice,
    Annealing,
    LocalBeam,
    Genetic,
}

pub(crate) struct LocalJob<'a> {
    pub(crate) call: &'a Call<'a>,
    pub(super) method: LocalMethod,
    heuristic: Option<Heuristic>,
    limits: Limits,
    sideways: u64,
    escape: bool,
    schedule: Schedule<'a>,
    pub(super) restarts: u64,
    width: usize,
    population: usize,
    mutation: f64,
    seed: u64,
    trace: bool,
}

impl<'a> LocalJob<'a> {
    pub(crate) fn new(
        call: &'a Call<'a>,
        method: LocalMethod,
        heuristic: Option<Heuristic>,
        options: &Options,
    ) -> Fallible<Self> {
        let sideways =
            options.read("sideways", "a whole number, at least 0, or true", |value| {
                let any = value.as_bool().ok().map(|any| if any { u64::MAX } else { 0 });
                any.or_else(|| value.as_int().ok()?.try_into().ok())
            })?;
        let mutation = options.read("mutation", "a number from 0 to 1", |value| {
            real_of(value).filter(|chance| (0.0..=1.0).contains(chance))
        })?;
        Ok(Self {
            call,
            method,
            heuristic,
            limits: limits(options)?,
            sideways: sideways.unwrap_or(0),
            escape: options.get("escape")?.unwrap_or(false),
            schedule: schedule(options, call)?,
            restarts: options.count("restarts", 0)?.unwrap_or(0),
            width: options.count("width", 1)?.map_or(10, |width| width as usize),
            population: options.count("population", 2)?.map_or(100, |size| size as usize),
            mutation: mutation.unwrap_or(0.8),
            seed: seed_of(options, call)?,
            trace: options.get("trace")?.unwrap_or(false),
        })
    }

    /// Descends the heuristic from the start of a path problem.
    pub(crate) fn walk<D: Domain>(&self, domain: &D) -> Fallible<Run> {
        let standard = Heuristic::BuiltIn(domain.standard_heuristic());
        let heuristic = self.heuristic.as_ref().unwrap_or(&standard);
        let estimator = estimator(domain, heuristic, self.call)?;
        let (mut walk, _) = self.call.to_the_end(|_| Walk::new(domain, estimator))?;
        let outcome = self.search(&mut walk, |here| domain.state_value(&here.state))?;
        let outcome = Outcome { heuristic: Some(heuristic.label()), ..outcome };
        Ok(outcome.with_path(domain, &walk.path(), self.call)?.into())
    }

    /// Searches a landscape that has a score of its own.
    pub(crate) fn improve<L: Landscape>(
        &self,
        mut landscape: L,
        state_value: impl Fn(&L::State) -> Dynamic,
    ) -> Fallible<Run> {
        if self.heuristic.is_some() {
            return fail("this search has a score of its own to lower, so it takes no heuristic");
        }
        let outcome = self.search(&mut landscape, &state_value)?;
        Ok(Outcome { state: state_value(&landscape.state()), ..outcome }.into())
    }

    fn search<L: Landscape>(
        &self,
        landscape: &mut L,
        state_value: impl Fn(&L::State) -> Dynamic,
    ) -> Fallible<Outcome> {
        let (call, start) = (self.call, state_value(&landscape.state()));
        let (mut iterations, mut record) = (0, None);
        let (ended, monitor) = call.monitored(self.limits, |monitor| {
            record = self.trace.then(|| Climb::watch(&start, call, monitor));
            let mut rng = Rng::seed_from_u64(self.seed);
            let climber = &mut Climber::new(&mut rng, monitor);
            let attempt =
                |landscape: &mut _, climber: &mut Climber| self.attempt(landscape, climber);
            let ended = with_seed(self.seed, self.call, || {
                local::with_restarts(landscape, self.restarts, climber, attempt)
            });
            iterations = climber.iterations;
            ended
        })?;
        let (outcome, value) =
            (Outcome::new(call, ended.as_ref().err(), start, &monitor), landscape.value());
        let trace = record.map(|record| record.finish(value, landscape.state(), state_value, call));
        Ok(Outcome { climb: Some((iterations, value)), ..outcome }.with_trace(
            trace,
            Some(self.seed),
            call,
        ))
    }

    fn attempt(&self, landscape: &mut impl Landscape, climber: &mut Climber) -> Searched<()> {
        match self.method {
            LocalMethod::SteepestDescent => {
                local::steepest_descent(landscape, self.sideways, self.escape, climber)
            }
            LocalMethod::FirstChoice => local::first_choice(landscape, self.sideways, climber),
            LocalMethod::Annealing => {
                local::simulated_annealing(landscape, &self.schedule, climber)
            }
            LocalMethod::LocalBeam => local::local_beam(landscape, self.width, climber),
            LocalMethod::Genetic => {
                local::genetic(landscape, self.population, self.mutation, climber)
            }
        }
    }
}

fn schedule<'a>(options: &Options, call: &'a Call<'a>) -> Fallible<Schedule<'a>> {
    let t0 = options.amount("t0")?;
    let Some(function) =
        options.raw("schedule").and_then(|value| value.clone().try_cast::<FnPtr>())
    else {
        type Falling<'a> = fn(f64) -> Schedule<'a>;
        let named: [(&str, Falling); 2] =
            [("linear", Schedule::Linear), ("geometric", Schedule::Geometric)];
        return Ok(options.choice("schedule", &named)?.unwrap_or(Schedule::Linear)(
            t0.unwrap_or(4.0),
        ));
    };
    if t0.is_some() {
        return fail("a schedule that is a function would ignore the option `t0`");
    }
    let function = numeric_schedule(function, call)?;
    let temperature = move |step: u64| -> Searched<f64> {
        if let Some(t) = function.run(&[step as i64]).filter(|t| !t.is_nan()) {
            return Ok(t);
        }
        let checked = |value: Dynamic| match real_of(&value).filter(|t| !t.is_nan()) {
            Some(t) => Ok(t),
            None => call.reject("a schedule must return a number", &value),
        };
        function.interpret(|callback| {
            let result = callback.call(call.context, [count(step)]).and_then(checked);
            result.map_err(|error| context(error, format!("the schedule was given step {step}")))
        })
    };
    Ok(Schedule::Custom(Box::new(temperature)))
}

fn numeric_schedule<'a>(function: FnPtr, call: &'a Call<'a>) -> Fallible<Numeric<'a>> {
    let callback = Callback::new(function, "a schedule", &[&["step"]], call)?;
    Numeric::new(&callback, Some(&[Input::Int]), call)
}

/// `None` if it needs the interpreter.
pub(crate) fn compile_schedule(function: FnPtr, call: &Call) -> Fallible<Option<Compiled>> {
    Ok(numeric_schedule(function, call)?.compiled())
}
