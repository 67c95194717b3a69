//! Lowers a whole program: the entry point, which reads the input, and the recursive functions.

use std::rc::Rc;

use rhai::{FnPtr, Position};

use super::calls::Argument;
use super::state::{Lowered, Lowering, Stop};
use super::types::{Closure, Type};
use super::value::Value;
use crate::jit::host::{Host, Refusal};
use crate::jit::ir::{Exit, Function, INPUT, Interval, NativeCall, Op, Program, Word};
use crate::jit::layout::Input;

/// The most times that the program is translated again because a recursive function's types grew.
const MAX_ROUNDS: usize = 32;

pub(crate) fn lower(
    function: &FnPtr,
    inputs: &[Input],
    host: &dyn Host,
) -> Result<(Program, Vec<NativeCall>), Refusal> {
    let mut lowering = Lowering::new(host);
    let closure = Rc::new(Closure { pointer: function.clone(), captures: Vec::new() });
    for _ in 0..MAX_ROUNDS {
        lowering.is_stale = false;
        let mut input_words = 0;
        let mut functions =
            vec![lowering.function(|this| this.main(&closure, inputs, &mut input_words))?];
        while functions.len() <= lowering.routines.len() {
            functions.push(lowering.function(|this| this.routine(functions.len() - 1))?);
        }
        if !lowering.is_stale {
            return Ok((
                Program { functions, tables: lowering.ir.tables, input_words },
                lowering.natives,
            ));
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
