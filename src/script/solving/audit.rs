//! One check of a heuristic, or comparison of two, from the options of a call to its result.

use rand::SeedableRng;
use rhai::Dynamic;

use super::domain::Domain;
use super::estimator::estimator;
use super::heuristic::Heuristic;
use super::results::{Check, Dominance, Inconsistency, Overestimate, Shortfall};
use super::seeds::seed_of;
use super::subject::show_of;
use crate::script::interface::{Call, Options, option};
use crate::script::runtime::{Fallible, fail};
use crate::search::path::audit::{self, Disagreement, Scope, Survey};
use crate::search::{Limit, Limits, Rng, Stop};

pub(crate) struct AuditJob<'a> {
    pub(crate) call: &'a Call<'a>,
    states: Option<u64>,
    samples: u64,
    seconds: Option<f64>,
    seed: u64,
}

/// A survey, with the estimates of `N` heuristics on it.
struct EstimatedSurvey<S, const N: usize> {
    survey: Survey<S>,
    /// NaN for a state that there was no time for.
    estimates: [Vec<f64>; N],
    /// How many states have all their estimates.
    checked: usize,
}

impl<'a> AuditJob<'a> {
    pub(crate) fn new(call: &'a Call<'a>, options: &Options) -> Fallible<Self> {
        Ok(Self {
            call,
            states: options.get(&option::max_nodes)?,
            samples: options.get(&option::samples)?,
            seconds: options.get(&option::max_seconds)?,
            seed: seed_of(options)?,
        })
    }

    pub(crate) fn check<D: Domain>(&self, domain: &D, heuristic: &Heuristic) -> Fallible<Check> {
        let EstimatedSurvey { survey, estimates: [estimates], checked } =
            self.survey(domain, [heuristic])?;
        let is_cut = checked < survey.states.len();
        let verdict = survey.judge(&estimates);
        let state = |index: usize| domain.state_value(&survey.states[index]);
        let text = |index: usize| self.text(&state(index));
        let witness = verdict.witness.map(|index| {
            Fallible::Ok(Overestimate {
                state: state(index),
                text: text(index)?,
                estimate: estimates[index],
                distance: survey.distances[index],
            })
        });
        let inconsistency = verdict.inconsistency.map(|link| {
            let ends = [link.from as usize, link.to as usize];
            Fallible::Ok(Inconsistency {
                states: ends.map(state),
                texts: [text(ends[0])?, text(ends[1])?],
                estimates: ends.map(|end| estimates[end]),
                cost: link.cost,
            })
        });
        Ok(Check {
            heuristic: heuristic.label(),
            states: checked,
            is_complete: survey.is_complete && !is_cut,
            time_limit: self.seconds.filter(|_| is_cut || survey.was_hurried),
            is_exact: survey.is_exact,
            overestimates: verdict.overestimates,
            mean_ratio: verdict.mean_ratio,
            witness: witness.transpose()?,
            inconsistency: inconsistency.transpose()?,
        })
    }

    pub(crate) fn compare<D: Domain>(
        &self,
        domain: &D,
        heuristics: [&Heuristic; 2],
    ) -> Fallible<Dominance> {
        let EstimatedSurvey { survey, estimates: [first, second], .. } =
            self.survey(domain, heuristics)?;
        let witness = survey.nearest_excess(&second, &first).map(|index| {
            let state = domain.state_value(&survey.states[index]);
            Fallible::Ok(Shortfall {
                text: self.text(&state)?,
                state,
                estimates: [first[index], second[index]],
            })
        });
        Ok(Dominance {
            heuristics: heuristics.map(Heuristic::label),
            states: survey.states.len(),
            is_complete: survey.is_complete,
            witness: witness.transpose()?,
        })
    }

    /// A state as it prints.
    fn text(&self, state: &Dynamic) -> Fallible<String> {
        let (call, types) = (self.call, self.call.types());
        let show = call.subject().and_then(|subject| show_of(subject, types));
        show.map_or_else(|| Ok(types.show(state)), |show| show.text(state, call))
    }

    fn survey<D: Domain, const N: usize>(
        &self,
        domain: &D,
        heuristics: [&Heuristic; N],
    ) -> Fallible<EstimatedSurvey<D::State, N>> {
        let estimators = heuristics.iter().map(|heuristic| estimator(domain, heuristic, self.call));
        let estimators = estimators.collect::<Fallible<Vec<_>>>()?;
        let standard = Heuristic::BuiltIn(domain.standard_heuristic());
        let guide = estimator(domain, &standard, self.call)?;
        let scope = Scope {
            states: self.states,
            samples: self.samples,
            // The other half is for the estimates.
            seconds: self.seconds.map(|seconds| seconds / 2.0),
            rng: Rng::seed_from_u64(self.seed),
        };
        let (mut surveyed, mut estimates) = (None, [const { Vec::new() }; N]);
        self.call.callbacks.restart_clock();
        let (outcome, _) = self.call.monitored(
            Limits { seconds: self.seconds, ..Limits::default() },
            |monitor| {
                let mut survey = audit::survey(domain, &*guide, scope.clone(), monitor)?;
                if D::IS_REVERSED_BY_USER
                    && domain.reversed().is_some()
                    && let Some(found) = audit::disagreement(domain, &mut survey, &scope, monitor)?
                {
                    return fail(self.explain(&found, domain, &survey))
                        .map_err(|error| Stop::Abort(error));
                }
                let survey = &*surveyed.insert(survey);
                for (estimates, estimator) in estimates.iter_mut().zip(&estimators) {
                    survey.estimate::<D>(&**estimator, estimates, monitor)?;
                }
                Ok(())
            },
        )?;
        match outcome {
            Ok(()) | Err(Stop::Limit(Limit::Seconds(_))) => {}
            Err(stop) => return fail(format!("{} could not finish. {stop}", self.call.name)),
        }
        let survey = surveyed.unwrap_or_else(|| Survey::new(domain.start()));
        let checked = estimates[N - 1].len();
        estimates.iter_mut().for_each(|made| made.resize(survey.states.len(), f64::NAN));
        Ok(EstimatedSurvey { survey, estimates, checked })
    }

    fn explain<D: Domain>(
        &self,
        found: &Disagreement,
        domain: &D,
        survey: &Survey<D::State>,
    ) -> String {
        let [from, to] = [found.from, found.to]
            .map(|id| self.call.types().mention(&domain.state_value(&survey.states[id])));
        let [forward, backward] = [found.forward, found.backward].map(|cost| {
            cost.map_or("no step".to_owned(), |cost| format!("a step that costs {cost}"))
        });
        format!(
            "`predecessors` and `successors` do not agree\n\
             from {from} to {to}, `successors` has {forward}, and `predecessors` {backward}"
        )
    }
}
