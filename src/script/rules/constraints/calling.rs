//! Calls the tests of a problem's constraints during one search.

use std::cell::{Cell, OnceCell};
use std::rc::Rc;

use foldhash::HashMap;
use rhai::{Array, Dynamic};

use super::script_csp::{Defined, ScriptCsp};
use crate::jit::digest;
use crate::script::evaluate;
use crate::script::interface::Call;
use crate::script::interface::option::Compile;
use crate::script::language::Names;
use crate::script::rules::definition::{Answer, Rule, placed};
use crate::script::rules::executor::Executor;
use crate::script::rules::function::Function;
use crate::script::runtime::{Fallible, Value, context};
use crate::search::Searched;
use crate::search::constraints::{self, Tests};

/// A problem may have thousands of tests that differ in what they capture. Most are called a few hundred times,
/// to fill a table. One is compiled only after this many calls, which take about as long as compiling does.
const CALLS_BEFORE_COMPILING: u32 = 10_000;

/// The most parts of captured values that are read to see whether two closures are the same.
const MAX_COMPARED: usize = 100;

#[derive(Default)]
struct Test<'a> {
    calls: Cell<u32>,
    function: OnceCell<Rc<Function<'a>>>,
}

pub(super) struct RunningTests<'a> {
    defined: &'a Defined,
    pub(super) executor: Rc<Executor<'a>>,
    /// For each constraint, the first one that has the same test.
    numbers: Vec<usize>,
    /// By those numbers.
    tests: Vec<Test<'a>>,
}

impl<'a> RunningTests<'a> {
    pub(super) fn new(csp: &'a ScriptCsp, call: &'a Call<'a>) -> Fallible<Self> {
        let (defined, names) = (&*csp.0, &Names { context: call.context, session: call.session });
        let (mut numbers, mut firsts) = (Vec::new(), HashMap::default());
        for (index, constraint) in defined.constraints.iter().enumerate() {
            call.session.check()?;
            let print = constraint.0.test.as_ref().and_then(|rule| {
                let function = Dynamic::from(rule.callback.function().clone());
                Some((digest([&function], MAX_COMPARED, names)?, rule.callback.arity()))
            });
            numbers.push(print.map_or(index, |print| *firsts.entry(print).or_insert(index)));
        }
        let tests = numbers.iter().map(|_| Test::default()).collect();
        Ok(Self { defined, executor: Executor::new(call), numbers, tests })
    }

    fn rule(&self, constraint: usize) -> &'a Rule {
        self.defined.constraints[constraint].0.test.as_ref().expect("the constraint has a test")
    }

    fn interpret(&self, constraint: usize, values: &[constraints::Value]) -> Fallible<bool> {
        let (rule, call) = (self.rule(constraint), self.executor.script_call());
        let arguments =
            || values.iter().map(|&value| self.defined.model.value(value)).collect::<Array>();
        let value = evaluate::call(call.context, rule.callback.function(), &mut arguments());
        let truth = |value: Dynamic| Answer { value, name: rule.name, call }.truth();
        value.and_then(|value| truth(value).map_err(|error| placed(error, rule.place))).map_err(
            |error| {
                let (shown, types) = (&self.defined.constraints[constraint], call.types());
                context(
                    error,
                    format!(
                        "{} was given {}",
                        shown.show(types),
                        types.mention(&arguments().into())
                    ),
                )
            },
        )
    }
}

impl Tests for RunningTests<'_> {
    fn allow(&self, constraint: usize, values: &[constraints::Value]) -> Searched<bool> {
        let (test, call) = (&self.tests[self.numbers[constraint]], self.executor.script_call());
        let function = test.function.get_or_init(|| self.executor.rule(self.rule(constraint)));
        let is_early = test.calls.get() < CALLS_BEFORE_COMPILING
            && matches!(call.callbacks.compile.get(), Compile::Automatic | Compile::Estimates);
        let interpret = || self.interpret(constraint, values);
        if is_early {
            test.calls.set(test.calls.get() + 1);
            return call
                .callbacks
                .uncounted(call.session, || function.uncompiled("", |_| interpret()));
        }
        if values.len() > 3 {
            return function.uncompiled("it takes more than three values", |_| interpret());
        }
        let key =
            |at: usize| &self.defined.model.values.keys[values[at.min(values.len() - 1)] as usize];
        let keys = &[key(0), key(1), key(2)][..values.len()];
        self.executor.ask_by(function, keys, |output, _| output.truth(), |_| interpret())
    }

    fn number(&self, constraint: usize) -> usize {
        self.numbers[constraint]
    }
}
