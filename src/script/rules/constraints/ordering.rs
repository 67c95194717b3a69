//! The options `variable` and `value`, when they are the user's functions.

use std::cmp::Ordering;
use std::rc::Rc;

use rhai::{Array, Dynamic, FnPtr};

use crate::jit::{Output, Passing};
use crate::script::interface::{Callback, Key, abort};
use crate::script::rules::definition::Answer;
use crate::script::rules::executor::Executor;
use crate::script::rules::function::Function;
use crate::script::runtime::{Fallible, context, real_of};
use crate::script::solving::{Form, Model};
use crate::search::Searched;
use crate::search::constraints::{Network, Value};

/// Numbers that are compared in turn. None is NaN.
type Score = Vec<f64>;

pub(super) struct OwnOrder<'a> {
    /// The name of the option.
    name: &'static str,
    callback: Callback,
    function: Rc<Function<'a>>,
    executor: &'a Executor<'a>,
    model: &'a Model,
}

impl<'a> OwnOrder<'a> {
    /// `parameters` begins with the option's own name, or has it second.
    pub(super) fn new(
        function: &FnPtr,
        parameters: &[&'static str],
        executor: &'a Executor<'a>,
        model: &'a Model,
    ) -> Fallible<Self> {
        let name = parameters[parameters.len() - 2];
        let role = format!("the option `{name}`");
        let callback =
            Callback::new(function.clone(), &role, &[parameters], executor.script_call())?;
        Ok(Self {
            name,
            function: executor.estimate(&callback, Passing::OneEach),
            callback,
            executor,
            model,
        })
    }

    pub(super) fn choose(&self, open: &[usize], network: &Network) -> Searched<usize> {
        let scores = self.scores(&mut open.iter().map(|&variable| (variable, None)), network)?;
        let least = (0..open.len()).min_by(|&a, &b| compare(&scores[a], &scores[b]));
        Ok(open[least.expect("a variable is unassigned")])
    }

    pub(super) fn sort(
        &self,
        variable: usize,
        values: &[Value],
        network: &Network,
    ) -> Searched<Vec<usize>> {
        let scores =
            self.scores(&mut values.iter().map(|&value| (variable, Some(value))), network)?;
        let mut places: Vec<usize> = (0..values.len()).collect();
        places.sort_by(|&a, &b| compare(&scores[a], &scores[b]));
        Ok(places)
    }

    /// Asks about each variable, or each variable and value, with the same domains.
    fn scores(
        &self,
        asked: &mut dyn Iterator<Item = (usize, Option<Value>)>,
        network: &Network,
    ) -> Searched<Vec<Score>> {
        let (model, call) = (self.model, self.executor.script_call());
        let domains = model.remaining(network);
        let packed = (model.form != Form::Dict).then(|| Key::of(&domains, "a domain", call));
        let packed = packed.transpose().map_err(abort)?;
        let score = |(variable, value): (usize, Option<Value>)| {
            let interpret = || self.interpret(variable, value, &domains);
            let Some(packed) = &packed else {
                return self.function.uncompiled("its `domains` is a dict", |_| interpret());
            };
            let name = &model.variables.keys[variable];
            let keys = match value {
                Some(value) => &[name, &model.values.keys[value as usize], packed][..],
                None => &[name, packed],
            };
            self.executor.ask_by(
                &self.function,
                keys,
                |output, _| score_in(output),
                |_| interpret(),
            )
        };
        asked.map(score).collect()
    }

    fn interpret(
        &self,
        variable: usize,
        value: Option<Value>,
        domains: &Dynamic,
    ) -> Fallible<Score> {
        let call = self.executor.script_call();
        let name = self.model.variables.get(variable);
        let asked: Array = [name].into_iter().chain(value.map(|it| self.model.value(it))).collect();
        let arguments =
            [asked[0].clone(), asked.get(1).unwrap_or(domains).clone(), domains.clone()];
        let read = |value: Dynamic| {
            let number = |item: &Dynamic| real_of(item).filter(|x| !x.is_nan());
            let items = value.as_array_ref().ok().map(|items| items.iter().map(number).collect());
            let score: Option<Score> = items.unwrap_or_else(|| Some(vec![number(&value)?]));
            let answer = Answer { value, name: self.name, call };
            score.map_or_else(|| answer.reject("a number, or an array of numbers"), Ok)
        };
        self.callback.call(call.context, arguments).and_then(read).map_err(|error| {
            let asked: Vec<String> = asked.iter().map(|it| call.types().mention(it)).collect();
            context(
                error,
                format!("the option `{}` was asked about {}", self.name, asked.join(" = ")),
            )
        })
    }
}

fn score_in(output: Output) -> Option<Score> {
    let number = |item: Output| item.number().filter(|x| !x.is_nan());
    output.items().map_or_else(|| Some(vec![number(output)?]), |items| items.map(number).collect())
}

fn compare(a: &Score, b: &Score) -> Ordering {
    a.partial_cmp(b).unwrap_or(Ordering::Equal)
}
