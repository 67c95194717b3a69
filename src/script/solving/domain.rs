//! What a path problem needs in order to meet scripts.

use rhai::{Array, Dynamic};

use super::heuristic::{Heuristic, Prepared, Special, as_estimate, interpret};
use crate::jit::{Input, Runner};
use crate::script::interface::{Call, Callback, Compiled, Numeric};
use crate::script::runtime::{Fallible, fail};
use crate::search::path::{self, Estimator, Path, Problem, Sweeper, Zero};
use crate::search::{Monitor, Searched};

/// Work to be done with whichever heuristic a domain provides.
pub(crate) trait WithHeuristic<P: Problem> {
    type Output;

    fn run(self, heuristic: impl path::Heuristic<P> + 'static) -> Self::Output;
}

/// A path that stays in its domain's terms until a script looks at it.
pub(crate) trait Trail {
    fn states(&self) -> Array;

    fn moves(&self) -> Array;

    /// A picture in text, to print under the result.
    fn draw(&self) -> String;
}

pub(crate) trait Domain: Problem + Sized {
    /// For messages: "sliding tiles".
    const NAME: &'static str;
    /// Whether the steps backward come from a user's code, which may not match the steps forward.
    const IS_REVERSED_BY_USER: bool = false;

    fn state_value(&self, state: &Self::State) -> Dynamic;

    fn state_of(&self, value: &Dynamic, call: &Call) -> Fallible<Self::State>;

    /// The label of the move that led to `state`.
    fn label(&self, action: Self::Action, state: &Self::State) -> Dynamic;

    /// `()` if there is only a goal test.
    fn goal_value(&self) -> Dynamic;

    /// The built-in heuristic for a search that is given none. It never overestimates.
    fn standard_heuristic(&self) -> &'static str;

    /// Does the work with a built-in heuristic, unless this domain has none by that name.
    fn with_built_in<W: WithHeuristic<Self>>(
        &self,
        name: &str,
        work: W,
        call: &Call,
    ) -> Fallible<Option<W::Output>>;

    /// Likewise with a `Special` heuristic.
    fn with_prepared<W: WithHeuristic<Self>>(
        &self,
        _prepared: &Prepared,
        _work: W,
    ) -> Option<W::Output> {
        None
    }

    /// How compiled code sees a state. The default serves numbers and arrays of them.
    fn input(&self) -> Option<Input> {
        Input::like(&self.state_value(&self.start()))
    }

    /// Lends the words of a state, if it fits the description. Overriding this saves making the
    /// state's script value.
    fn with_words<R>(
        &self,
        state: &Self::State,
        input: &Input,
        read: impl FnOnce(&[i64]) -> R,
    ) -> Option<R> {
        let mut words = Vec::new();
        input.write(&self.state_value(state), &mut words).map(|()| read(&words))
    }

    /// IDA*'s fast lane for a compiled heuristic, if the domain has one.
    fn sweeper<'a>(&'a self, _code: &'a Runner) -> Option<Box<dyn Sweeper<Self> + 'a>> {
        None
    }

    /// For a domain whose paths take longer to turn into script values than to find.
    fn trail(&self, _path: &Path<Self>) -> Option<Box<dyn Trail>> {
        None
    }

    /// An optimal path, if the domain has a faster way to one than A* with its standard heuristic.
    fn fastest(
        &self,
        _threads: usize,
        _call: &Call,
        _monitor: &mut Monitor,
    ) -> Option<Searched<Path<Self>>> {
        None
    }
}

pub(super) fn with_special<D: Domain, W: WithHeuristic<D>>(
    domain: &D,
    special: &dyn Special,
    work: W,
    call: &Call,
) -> Fallible<W::Output> {
    let output = domain.with_prepared(&prepare(domain, special, call)?, work);
    output.map_or_else(|| unsuited(domain, &special.label()), Ok)
}

pub(super) fn prepare<D: Domain>(
    domain: &D,
    special: &dyn Special,
    call: &Call,
) -> Fallible<Prepared> {
    let prepared = special.prepare(&domain.goal_value(), call)?;
    prepared.map_or_else(|| unsuited(domain, &special.label()), Ok)
}

fn unsuited<D: Domain, T>(domain: &D, name: &str) -> Fallible<T> {
    fail(format!(
        "`{name}` is not a heuristic for {}\ntry `{}`",
        D::NAME,
        domain.standard_heuristic()
    ))
}

pub(super) fn with_built_in<D: Domain, W: WithHeuristic<D>>(
    domain: &D,
    name: &str,
    work: W,
    call: &Call,
) -> Fallible<W::Output> {
    if name == "zero" {
        return Ok(work.run(Zero));
    }
    domain.with_built_in(name, work, call)?.map_or_else(|| unsuited(domain, name), Ok)
}

/// Any heuristic, ready for a search of `domain`.
pub(super) fn estimator<'a, D: Domain>(
    domain: &'a D,
    heuristic: &'a Heuristic,
    call: &'a Call,
) -> Fallible<Estimator<'a, D::State>> {
    struct Erase;

    impl<P: Problem> WithHeuristic<P> for Erase {
        type Output = Estimator<'static, P::State>;

        fn run(self, heuristic: impl path::Heuristic<P> + 'static) -> Self::Output {
            Estimator::of(heuristic)
        }
    }

    match heuristic {
        Heuristic::BuiltIn(name) => with_built_in(domain, name, Erase, call),
        Heuristic::Special(special) => with_special(domain, &**special, Erase, call),
        Heuristic::Named(_, inner) => estimator(domain, inner, call),
        Heuristic::MaxOf(parts) => {
            let parts = parts.iter().map(|part| estimator(domain, part, call));
            parts.collect::<Fallible<_>>().map(Estimator::max_of)
        }
        Heuristic::Script(callback) => Scripted::new(domain, callback, call).map(Estimator::of),
    }
}

/// A user's function as a heuristic: compiled where it can be, and else interpreted.
pub(super) struct Scripted<'a, D> {
    domain: &'a D,
    call: &'a Call<'a>,
    function: Numeric<'a>,
    goal: Dynamic,
    /// `None` unless the function is compiled.
    input: Option<Input>,
}

impl<'a, D: Domain> Scripted<'a, D> {
    pub(super) fn new(domain: &'a D, callback: &Callback, call: &'a Call) -> Fallible<Self> {
        let goal = domain.goal_value();
        let inputs = domain.input().map(|state| [state, Input::Constant(goal.clone())]);
        let function = Numeric::new(callback, inputs.as_ref().map(|inputs| &inputs[..]), call)?;
        let input = function.code().and(inputs).map(|[state, _]| state);
        Ok(Self { domain, call, function, goal, input })
    }

    pub(super) fn compiled(&self) -> Option<Compiled> {
        self.function.compiled()
    }
}

impl<D: Domain> path::Heuristic<D> for Scripted<'_, D> {
    type Value = f64;

    #[inline]
    fn estimate(&self, state: &D::State) -> Searched<f64> {
        let Self { domain, call, function, goal, input } = self;
        let compiled = |input| domain.with_words(state, input, |words| function.run(words))?;
        match input.as_ref().and_then(compiled).and_then(as_estimate) {
            Some(estimate) => Ok(estimate),
            None => function.interpret(|callback| {
                interpret(callback, || domain.state_value(state), goal, call)
            }),
        }
    }

    fn sweeper<'s>(&'s self, domain: &'s D) -> Option<Box<dyn Sweeper<D> + 's>> {
        domain.sweeper(self.function.code()?)
    }
}
