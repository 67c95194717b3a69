//! From a call on a constraint problem to the core's algorithm, and back to a result.

use std::rc::Rc;

use rand::SeedableRng;
use rhai::{Array, Dynamic};

use super::calling::RunningTests;
use super::ordering::OwnOrder;
use super::script_csp::ScriptCsp;
use crate::script::interface::option::{self, GivenOrder};
use crate::script::interface::{Call, Options};
use crate::script::runtime::{Fallible, Value, fail};
use crate::script::solving::{
    Climb, Found, Measures, Outcome, Run, Verdict, cap_for, limits, seed_of,
};
use crate::search::constraints::{
    self, AttemptLog, MAX_REVISED, Network, Repaired, Solutions, Strategy, ValueOrder,
    VariableOrder, Wanted,
};
use crate::search::{Limit, Rng, Searched};

/// The most values that a trace lists for the domains that its attempts narrowed.
const MAX_LOGGED_VALUES: usize = 2_000_000;
/// A search that calls the user's functions may not be repeatable. So one of a problem with at most this
/// many values keeps as many attempts unasked.
const SMALL: usize = 1000;

impl ScriptCsp {
    /// Runs a search under the limits in the options.
    fn measured(
        &self,
        tests: &RunningTests,
        options: &Options,
        search: &mut dyn FnMut(&mut Network) -> Searched<()>,
    ) -> Fallible<Measures> {
        let (ended, monitor) = options.call.monitored(limits(options)?, |monitor| {
            search(&mut Network::new(&self.model().csp, tests, monitor)?)
        })?;
        let mut measures = Measures::new(ended.as_ref().err(), &monitor);
        if measures.limit == Some(Limit::Memory) {
            "The search neared the memory limit.".clone_into(&mut measures.reason);
        }
        Ok(measures)
    }

    fn outcome(&self, measures: Measures, solutions: Solutions, call: &Call) -> Outcome {
        let first = solutions.kept().next().map(|values| self.model().assignment(values));
        let found =
            Found { model: Rc::clone(&self.0.model), solutions, log: None, is_traced: false };
        Outcome { found: Some(found), ..Outcome::new(call, measures, first.unwrap_or_default()) }
    }

    fn no_solutions(&self, options: &Options) -> Fallible<Solutions> {
        Ok(Solutions::new(
            options.get(&option::solutions)?.unwrap_or(Wanted::AtMost(1)),
            self.model().len(),
        ))
    }

    /// An assignment of the size that a trace's states have.
    fn sample(&self) -> Dynamic {
        let model = self.model();
        model.shaped(&|x| model.csp.domains[x].first().map_or(Dynamic::UNIT, |&it| model.value(it)))
    }

    pub(crate) fn solve(&self, options: &Options) -> Fallible<Run> {
        if options.get(&option::max_steps)?.is_some() {
            return fail(
                "on a constraint problem, solve would ignore the option `max_steps`\nuse `max_nodes`",
            );
        }
        let (tests, mut solutions) =
            (RunningTests::new(self, options.call)?, self.no_solutions(options)?);
        let measures = self.measured(&tests, options, &mut |network| {
            constraints::solve(network, &mut solutions)
        })?;
        Ok(self.outcome(measures, solutions, options.call).into())
    }

    pub(crate) fn backtracking(&self, options: &Options) -> Fallible<Run> {
        let (call, model) = (options.call, self.model());
        let (tests, mut solutions) = (RunningTests::new(self, call)?, self.no_solutions(options)?);
        let own =
            |function, parameters| OwnOrder::new(function, parameters, &tests.executor, model);
        let (by_variable, by_value) =
            (options.get(&option::variable_order)?, options.get(&option::value_order)?);
        let (choose, sort);
        let variable = match &by_variable {
            GivenOrder::Named(order) => *order,
            GivenOrder::Function(function) => {
                let order = own(function, &["variable", "domains"])?;
                choose = move |open: &[usize], network: &Network| order.choose(open, network);
                VariableOrder::Own(&choose)
            }
        };
        let value = match &by_value {
            GivenOrder::Named(order) => *order,
            GivenOrder::Function(function) => {
                let order = own(function, &["variable", "value", "domains"])?;
                sort =
                    move |x: usize, values: &[_], network: &Network| order.sort(x, values, network);
                ValueOrder::Own(&sort)
            }
        };
        let strategy = Strategy { inference: options.get(&option::inference)?, variable, value };

        let is_traced = options.get(&option::trace)?;
        let calls_script =
            matches!((variable, value), (VariableOrder::Own(_), _) | (_, ValueOrder::Own(_)))
                || model.csp.constraints.iter().any(|constraint| constraint.has_test);
        let is_small = model.csp.domains.iter().map(|values| values.len()).sum::<usize>() <= SMALL;
        let cap = if is_traced {
            Some(cap_for(&self.sample(), call))
        } else {
            (calls_script && is_small).then_some(SMALL)
        };
        let mut log = cap.map(|cap| AttemptLog::new(cap, MAX_LOGGED_VALUES));
        let measures = self.measured(&tests, options, &mut |network| {
            constraints::backtracking(network, strategy, &mut solutions, log.as_mut())
        })?;
        let mut outcome = self.outcome(measures, solutions, call).with_trace(None, None, call);
        let found = outcome.found.as_mut().expect("it is of a constraint problem");
        (found.log, found.is_traced) = (log, is_traced);
        found.shortfall().filter(|_| is_traced).inspect(|shortfall| call.note(shortfall));
        Ok(outcome.into())
    }

    pub(crate) fn min_conflicts(&self, options: &Options) -> Fallible<Run> {
        let (call, model, seed) = (options.call, self.model(), seed_of(options)?);
        let (tests, is_traced) = (RunningTests::new(self, call)?, options.get(&option::trace)?);
        let (mut repaired, mut record) = (Repaired::default(), None);
        let measures = self.measured(&tests, options, &mut |network| {
            record = is_traced.then(|| Climb::watch(&self.sample(), call, network.monitor));
            constraints::min_conflicts(network, &mut Rng::seed_from_u64(seed), &mut repaired)
        })?;
        let Repaired { assignment, conflicts, iterations, best } = repaired;
        if assignment.len() < model.len() {
            return Ok(self.outcome(measures, Solutions::of_one(None), call).into());
        }
        let (climb, best_value) = (Some((iterations, conflicts as f64)), Some(best.0 as f64));
        let solutions = Solutions::of_one((conflicts == 0).then(|| assignment.clone()));
        let outcome = Outcome {
            state: model.assignment(&assignment),
            best_state: Some(model.assignment(&best.1)),
            ..self.outcome(Measures { climb, best_value, ..measures }, solutions, call)
        };
        let trace = record.map(|it| {
            it.finish(conflicts as f64, assignment, |state| model.assignment(state), call)
        });
        Ok(outcome.with_trace(trace, Some(seed), call).into())
    }

    pub(crate) fn ac3(&self, options: &Options) -> Fallible<Dynamic> {
        let (call, model) = (options.call, self.model());
        let tests = RunningTests::new(self, call)?;
        let ((domains, unrevised), _) = call.to_the_end_within(limits(options)?, |monitor| {
            let mut network = Network::new(&model.csp, &tests, monitor)?;
            let unrevised = constraints::ac3(&mut network)?;
            network.monitor.reserve(network.values_left().saturating_mul(size_of::<Dynamic>()))?;
            Ok((model.remaining(&network), unrevised))
        })?;
        if let Some(scope) = unrevised.first() {
            let names: Array = scope.iter().map(|&x| model.variables.get(x)).collect();
            call.note(&format!(
                "ac3 left out the constraint on {}, whose variables have over {MAX_REVISED} combinations of values",
                call.types().mention(&names.into())
            ));
        }
        Ok(domains)
    }

    pub(crate) fn verify(&self, assignment: &Dynamic, call: &Call) -> Fallible<Verdict> {
        let (model, types) = (self.model(), call.types());
        let values = match model.read(assignment, call)? {
            Ok(values) => values,
            Err(reason) => return Ok(Verdict::invalid(reason)),
        };
        let tests = RunningTests::new(self, call)?;
        let (broken, _) = call.to_the_end(|_| model.csp.first_broken(&values, &tests))?;
        let Some((index, culprits)) = broken else { return Ok(Verdict::of_assignment()) };
        let pair = |&x: &usize| model.assigning(x, values[x], types);
        let pairs: Vec<String> = culprits.iter().map(pair).collect();
        let constraint = self.0.constraints[index].show(types);
        Ok(Verdict::invalid(format!("{constraint} is broken by {}.", pairs.join(", "))))
    }
}
