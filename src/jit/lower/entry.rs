//! Lowers a whole program: the entry point, which reads the input, and the recursive functions.

use std::rc::Rc;

use rhai::{FnPtr, Position};

use super::calls::Argument;
use super::shapes::{Observed, shape_of};
use super::state::{Lowered, Lowering, OuterName, Stop};
use super::types::{Closure, Type};
use super::value::Value;
use crate::jit::data::Shape;
use crate::jit::host::{Host, Refusal};
use crate::jit::ir::{Exit, Function, INPUT, Interval, NativeCall, Op, Program, Word};
use crate::jit::layout::{Input, Object, Passing};

/// The most times that the program is translated again because a recursive function's types grew.
const MAX_ROUNDS: usize = 32;

/// What a function is given, and so what it must return.
#[derive(Clone, Copy)]
pub(in crate::jit) enum Signature<'a> {
    /// The words of these inputs, one after another. It returns a number, as a float.
    Numeric(&'a [Input]),
    /// The address of each argument. It returns the address of any value, and may draw random
    /// numbers.
    Observed(&'a Observed, Passing),
}

pub(in crate::jit) struct Translation {
    pub(in crate::jit) program: Program,
    pub(in crate::jit) natives: Vec<NativeCall>,
    /// `None` for a numeric function.
    pub(in crate::jit) result: Option<Shape>,
    pub(in crate::jit) draws: bool,
    pub(in crate::jit) outer: Vec<OuterName>,
}

pub(in crate::jit) fn lower(
    function: &FnPtr,
    signature: Signature,
    host: &dyn Host,
) -> Result<Translation, Refusal> {
    let mut lowering = Lowering::new(host);
    lowering.draws = matches!(signature, Signature::Observed(..)).then_some(false);
    let closure = Rc::new(Closure { pointer: function.clone(), captures: Vec::new() });
    for _ in 0..MAX_ROUNDS {
        lowering.is_stale = false;
        let (mut input_words, mut result) = (0, Type::NEVER);
        let mut functions = vec![lowering.function(|this| match signature {
            Signature::Numeric(inputs) => this.main(&closure, inputs, &mut input_words),
            Signature::Observed(types, passing) => {
                this.rule(&closure, types, passing).map(|of| result = of)
            }
        })?];
        while functions.len() <= lowering.routines.len() {
            functions.push(lowering.function(|this| this.routine(functions.len() - 1))?);
        }
        if !lowering.is_stale {
            return Ok(Translation {
                program: Program { functions, tables: lowering.ir.tables, input_words },
                natives: lowering.natives,
                result: matches!(signature, Signature::Observed(..)).then(|| shape_of(&result)),
                draws: lowering.draws == Some(true),
                outer: lowering.outer_names.into_inner(),
            });
        }
    }
    Err(Refusal::new("the types of a recursive function keep changing", Position::NONE))
}

impl Lowering<'_> {
    fn function(
        &mut self,
        body: impl FnOnce(&mut Self) -> Lowered<()>,
    ) -> Result<Function, Refusal> {
        self.ir.begin_function();
        self.slots.clear();
        match body(self) {
            Ok(()) => self.ir.exit(Exit::Return),
            Err(Stop::Unreachable) => {}
            Err(Stop::Refused(refusal)) => return Err(*refusal),
        }
        Ok(self.ir.end_function())
    }

    fn main(&mut self, closure: &Rc<Closure>, inputs: &[Input], words: &mut usize) -> Lowered<()> {
        let args = inputs.iter().map(|input| self.input(input, words)).collect::<Lowered<_>>()?;
        let result = self.call_closure(0, closure, args)?;
        let result = self.split(result, &mut |this, result| match this.real(&result) {
            Some(real) => Ok(Value::Float(real)),
            None => this.fault(),
        })?;
        self.post(&result, &Type::Float)
    }

    /// The entry point of a function of packed arguments. It gives the type of the result.
    fn rule(&mut self, closure: &Rc<Closure>, types: &Observed, passing: Passing) -> Lowered<Type> {
        let mut args = Vec::new();
        for (index, of) in types.0.iter().enumerate() {
            let address = self.ir.load(INPUT, Word::count(index), Interval::ANY, true);
            args.push(self.load_value(address, Word::ZERO, of)?);
        }
        if passing == Passing::AsPosition {
            let names = ["state", "turn", "moves", "over"].map(Into::into);
            let values = args.into_iter().chain([Value::Bool(Word::ZERO)]);
            args = vec![Value::Object(Object::Position, names.into_iter().zip(values).collect())];
        }
        let result = self.call_closure(0, closure, args)?;
        let of = result.type_in(&self.ir);
        let words = self.words(&result, &of)?;
        let address = self.allocate(Word::count(words.len()))?;
        self.store_words(address, Word::ZERO, &words);
        self.post(&Value::Int(address), &Type::Int(Interval::ANY))?;
        Ok(of)
    }

    fn input(&mut self, input: &Input, words: &mut usize) -> Lowered {
        let first = *words;
        let mut next_word = || {
            *words += 1;
            self.ir.load(INPUT, Word::count(first), Interval::ANY, true)
        };
        Ok(match input {
            Input::Int => Value::Int(next_word()),
            Input::Float => Value::Float(next_word()),
            Input::Constant(value) => self.constant(value)?,
            Input::Array(items) => Value::list(
                items.iter().map(|item| self.input(item, words)).collect::<Lowered<Vec<_>>>()?,
            ),
            Input::Record(layout) => {
                *words += layout.words;
                Value::record(layout, self.ir.binary(Op::Add, INPUT, Word::count(8 * first)))
            }
        })
    }

    fn routine(&mut self, index: usize) -> Lowered<()> {
        let (script, params) =
            (self.routines[index].script.clone(), self.routines[index].params.clone());
        let Value::List(args) = self.collect_post(&Type::List(params))? else {
            return self.fault();
        };
        let result = self.inline(&script, args.iter().cloned().map(Argument::Value).collect())?;
        let mut of = self.routines[index].result.clone();
        self.widen_signature(&mut of, &result)?;
        self.routines[index].result = of.clone();
        self.post(&result, &of)
    }
}
