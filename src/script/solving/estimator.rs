//! From the heuristic that a script names to one that the algorithms can call.

use std::sync::Arc;

use rhai::Dynamic;

use super::domain::{Domain, Estimator, SharedHeuristic};
use super::heuristic::{BuiltIn, Heuristic, as_estimate, interpret};
use super::task::{Reuse, needs_script};
use crate::jit::{Input, Runner};
use crate::script::interface::{Call, Callback, Numeric};
use crate::script::runtime::{Fallible, fail};
use crate::search::path::{self, Batches, FromFn, Zero};
use crate::search::{Searched, Supervisor};

/// Makes an `Estimator` on whichever thread runs the search.
pub(super) type Portable<D> =
    Arc<dyn for<'a> Fn(&'a D, &'a dyn Supervisor) -> Estimator<'a, D> + Send + Sync>;

pub(super) fn estimator<'a, D: Domain>(
    domain: &'a D,
    heuristic: &Heuristic,
    call: &'a Call,
) -> Fallible<Estimator<'a, D>> {
    if let Some(own) = domain.estimator(heuristic) {
        return own;
    }
    Ok(match heuristic.unnamed() {
        Heuristic::Script(callback) => erased(Scripted::new(domain, callback, call)?),
        Heuristic::MaxOf(parts) => {
            max_of(parts.iter().map(|part| estimator(domain, part, call)).collect::<Fallible<_>>()?)
        }
        native => shared(domain, native, call)?,
    })
}

/// As `portable`, but takes the previous subject's heuristic if that serves.
pub(super) fn reused<D: Domain + Clone + 'static>(
    domain: &D,
    heuristic: &Heuristic,
    call: &Call,
    reuse: &mut Reuse,
) -> Fallible<Option<Portable<D>>> {
    let previous = reuse.as_ref().and_then(|kept| kept.downcast_ref::<(D, Option<Portable<D>>)>());
    if let Some((_, made)) = previous.filter(|(other, _)| domain.shares_heuristics_with(other)) {
        return Ok(made.clone());
    }
    let made = portable(domain, heuristic, call)?;
    if !call.callbacks.is_warming_up.get() {
        *reuse = Some(Box::new((domain.clone(), made.clone())));
    }
    Ok(made)
}

/// `None` if some part of the heuristic needs the evaluator.
pub(super) fn portable<D: Domain + 'static>(
    domain: &D,
    heuristic: &Heuristic,
    call: &Call,
) -> Fallible<Option<Portable<D>>> {
    Ok(Some(match heuristic.unnamed() {
        Heuristic::Script(callback) => {
            let Some(code) = Scripted::new(domain, callback, call)?.function.code_for_task() else {
                return Ok(None);
            };
            Arc::new(move |domain, supervisor| {
                erased(Compiled {
                    domain,
                    code: Arc::clone(&code),
                    input: domain.input(),
                    supervisor,
                })
            })
        }
        Heuristic::MaxOf(parts) => {
            let parts = parts.iter().map(|part| portable(domain, part, call));
            let Some(parts) = parts.collect::<Fallible<Option<Vec<_>>>>()? else { return Ok(None) };
            Arc::new(move |domain, supervisor| {
                max_of(parts.iter().map(|part| part(domain, supervisor)).collect())
            })
        }
        native => {
            let ready = shared(domain, native, call)?;
            Arc::new(move |_, _| ready.clone())
        }
    }))
}

pub(crate) fn erased<'a, D: Domain>(heuristic: impl path::Heuristic<D> + 'a) -> Estimator<'a, D> {
    Arc::new(heuristic)
}

fn max_of<'a, D: Domain + 'a>(parts: Vec<Estimator<'a, D>>) -> Estimator<'a, D> {
    erased(FromFn(move |state: &D::State| {
        parts.iter().try_fold(0.0, |most: f64, part| Ok(most.max(part.estimate(state)?)))
    }))
}

/// A built-in or special heuristic.
fn shared<D: Domain>(
    domain: &D,
    heuristic: &Heuristic,
    call: &Call,
) -> Fallible<SharedHeuristic<D>> {
    let found: Option<SharedHeuristic<D>> = match heuristic {
        Heuristic::BuiltIn(BuiltIn::Zero) => Some(Arc::new(Zero)),
        Heuristic::BuiltIn(which) => domain.built_in(*which, call)?,
        Heuristic::Special(special) => special
            .prepare(&domain.goal_value(), call)?
            .and_then(|prepared| domain.special(&prepared)),
        _ => None,
    };
    found.map_or_else(|| unsuited(heuristic, domain), Ok)
}

/// The error for a built-in or special heuristic of another domain.
pub(crate) fn unsuited<D: Domain, T>(heuristic: &Heuristic, domain: &D) -> Fallible<T> {
    let (name, standard) = (heuristic.label(), domain.standard_heuristic().name());
    fail(format!("`{name}` is not a heuristic for {}\ntry `{standard}`", D::NAME))
}

/// A user's function as a heuristic: compiled where it can be, and else interpreted.
struct Scripted<'a, D> {
    domain: &'a D,
    call: &'a Call<'a>,
    function: Numeric<'a>,
    goal: Dynamic,
    /// `None` if compiled code cannot read these states.
    input: Option<Input>,
}

impl<'a, D: Domain> Scripted<'a, D> {
    fn new(domain: &'a D, callback: &Callback, call: &'a Call) -> Fallible<Self> {
        let goal = domain.goal_value();
        let inputs = domain.input().map(|state| [state, Input::Constant(goal.clone())]);
        let function = Numeric::new(callback, inputs.as_ref().map(|inputs| &inputs[..]), call)?;
        let input = inputs.map(|[state, _]| state);
        Ok(Self { domain, call, function, goal, input })
    }
}

impl<D: Domain> path::Heuristic<D> for Scripted<'_, D> {
    fn estimate(&self, state: &D::State) -> Searched<f64> {
        let Self { domain, call, function, goal, input } = self;
        let compiled = |input| domain.with_words(state, input, |words| function.run(words))?;
        match function.code().and(input.as_ref()).and_then(compiled).and_then(as_estimate) {
            Some(estimate) => Ok(estimate),
            None => function.interpret(&|callback| {
                interpret(callback, || domain.state_value(state), goal, call)
            }),
        }
    }

    fn batches<'s>(&'s self, domain: &'s D) -> Option<Box<dyn Batches<D> + 's>> {
        domain.batches(self.function.code()?)
    }
}

/// A user's function on a thread that has no evaluator.
struct Compiled<'a, D> {
    domain: &'a D,
    code: Arc<Runner>,
    input: Option<Input>,
    supervisor: &'a dyn Supervisor,
}

impl<D: Domain> path::Heuristic<D> for Compiled<'_, D> {
    fn estimate(&self, state: &D::State) -> Searched<f64> {
        let run = |words: &[i64]| self.code.call(words, &|| self.supervisor.may_go_on()).ok();
        let answer =
            self.input.as_ref().and_then(|input| self.domain.with_words(state, input, run)?);
        answer.and_then(as_estimate).ok_or_else(needs_script)
    }

    fn batches<'s>(&'s self, domain: &'s D) -> Option<Box<dyn Batches<D> + 's>> {
        domain.batches(&self.code)
    }
}
