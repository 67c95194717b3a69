//! One check of a heuristic, or comparison of two, from the options of a call to its result.

use rand::SeedableRng;

use super::domain::Domain;
use super::estimator::estimator;
use super::heuristic::Heuristic;
use super::results::{Check, Dominance, Inconsistency, Overestimate, Shortfall};
use super::seeds::seed_of;
use crate::script::interface::{Call, Options, option};
use crate::script::runtime::{Fallible, fail};
use crate::search::path::audit::{self, Disagreement, Scope, Survey};
use crate::search::{Rng, Stop};

pub(crate) struct AuditJob<'a> {
    pub(crate) call: &'a Call<'a>,
    states: Option<u64>,
    samples: u64,
    seed: u64,
}

type Estimates<const N: usize> = [Vec<f64>; N];

impl<'a> AuditJob<'a> {
    pub(crate) fn new(call: &'a Call<'a>, options: &Options) -> Fallible<Self> {
        Ok(Self {
            call,
            states: options.get(&option::max_nodes)?,
            samples: options.get(&option::samples)?,
            seed: seed_of(options)?,
        })
    }

    pub(crate) fn check<D: Domain>(&self, domain: &D, heuristic: &Heuristic) -> Fallible<Check> {
        let (survey, [estimates]) = self.survey(domain, [heuristic])?;
        let verdict = survey.judge(&estimates);
        let state = |index: usize| domain.state_value(&survey.states[index]);
        Ok(Check {
            heuristic: heuristic.label(),
            states: survey.states.len(),
            is_complete: survey.is_complete,
            is_exact: survey.is_exact,
            overestimates: verdict.overestimates,
            mean_ratio: verdict.mean_ratio,
            witness: verdict.witness.map(|index| Overestimate {
                state: state(index),
                estimate: estimates[index],
                distance: survey.distances[index],
            }),
            inconsistency: verdict.inconsistency.map(|link| {
                let ends = [link.from as usize, link.to as usize];
                Inconsistency {
                    states: ends.map(state),
                    estimates: ends.map(|end| estimates[end]),
                    cost: link.cost,
                }
            }),
        })
    }

    pub(crate) fn compare<D: Domain>(
        &self,
        domain: &D,
        heuristics: [&Heuristic; 2],
    ) -> Fallible<Dominance> {
        let (survey, [first, second]) = self.survey(domain, heuristics)?;
        Ok(Dominance {
            heuristics: heuristics.map(Heuristic::label),
            states: survey.states.len(),
            is_complete: survey.is_complete,
            witness: survey.nearest_excess(&second, &first).map(|index| Shortfall {
                state: domain.state_value(&survey.states[index]),
                estimates: [first[index], second[index]],
            }),
        })
    }

    fn survey<D: Domain, const N: usize>(
        &self,
        domain: &D,
        heuristics: [&Heuristic; N],
    ) -> Fallible<(Survey<D::State>, Estimates<N>)> {
        let estimators = heuristics.iter().map(|heuristic| estimator(domain, heuristic, self.call));
        let estimators = estimators.collect::<Fallible<Vec<_>>>()?;
        let standard = Heuristic::BuiltIn(domain.standard_heuristic());
        let guide = estimator(domain, &standard, self.call)?;
        let scope = Scope {
            states: self.states,
            samples: self.samples,
            rng: Rng::seed_from_u64(self.seed),
        };
        let (found, _) = self.call.to_the_end(|monitor| {
            let survey = audit::survey(domain, &*guide, scope, monitor)?;
            if D::IS_REVERSED_BY_USER
                && domain.reversed().is_some()
                && let Some(found) = audit::disagreement(domain, &survey, monitor)?
            {
                return fail(self.explain(&found, domain, &survey))
                    .map_err(|error| Stop::Abort(error));
            }
            let mut all = [const { Vec::new() }; N];
            for (estimates, estimator) in all.iter_mut().zip(&estimators) {
                *estimates = survey.estimates::<D>(&**estimator, monitor)?;
            }
            Ok((survey, all))
        })?;
        Ok(found)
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
