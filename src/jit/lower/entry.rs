//! Lowers a whole program: the entry point, which reads the input, and the recursive functions.

use std::rc::Rc;

use rhai::{FnPtr, Position};

use super::arguments::Arguments;
use super::container_types::{ContainerType, latest};
use super::containers::MAX_CAPTURED;
use super::shapes::{Observed, shape_of};
use super::state::{Lowered, Lowering, Stop};
use super::typer::{SAMPLE, further};
use super::types::{Closure, Fixed, Type};
use super::value::{Array, Value};
use crate::jit::data::Shape;
use crate::jit::host::{Host, OuterName, Refusal};
use crate::jit::inputs::Inputs;
use crate::jit::ir::{Exit, Function, INPUT, Interval, NativeCall, Op, Program, Word};
use crate::jit::layout::{Input, MAX_NAME, Object, Passing};
use crate::jit::machine::{Environment, Plan};

/// The most times that the program is translated again because the types of a recursive function or of a
/// container grew.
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
    pub(in crate::jit) left_out: usize,
    pub(in crate::jit) outer: Vec<OuterName>,
    pub(in crate::jit) plan: Plan,
    pub(in crate::jit) environment: Environment,
    /// The types of its containers and of its links.
    pub(super) tables: (Vec<ContainerType>, Vec<Type>),
    /// The indexes of the values that a procedure gives back.
    pub(in crate::jit) written: Vec<usize>,
}

pub(in crate::jit) fn lower(
    function: &FnPtr,
    signature: Signature,
    host: &dyn Host,
) -> Result<Translation, Refusal> {
    lower_with(Lowering::new(host), function, signature)
}

/// As `lower`, but with only a sample of each large container that is captured. If any entries are `left_out`, the result
/// says only whether the function can be compiled.
pub(in crate::jit) fn lower_on_trial(
    function: &FnPtr,
    signature: Signature,
    host: &dyn Host,
) -> Result<Translation, Refusal> {
    let mut lowering = Lowering::new(host);
    lowering.sample = SAMPLE;
    lower_with(lowering, function, signature)
}

/// Lowers a rule that is the first of some inputs, so that what it has captured are the others.
pub(in crate::jit) fn lower_general(
    arguments: &Arguments,
    (observed, passing): (&Observed, Passing),
    host: &dyn Host,
) -> Result<Translation, Refusal> {
    Lowering::with_inputs(arguments, host).program(&|this, _| match arguments.types[0].clone() {
        Type::Fixed(Fixed::Function(closure)) => this.rule(&closure, observed, passing).map(Some),
        _ => this.refuse("it is another function each time"),
    })
}

fn lower_with(
    mut lowering: Lowering,
    function: &FnPtr,
    signature: Signature,
) -> Result<Translation, Refusal> {
    lowering.draws = matches!(signature, Signature::Observed(..)).then_some(false);
    let closure =
        Rc::new(Closure { pointer: function.clone(), captures: Vec::new(), digest: None });
    lowering.program(&|this, input_words| match signature {
        Signature::Numeric(inputs) => this.main(&closure, inputs, input_words).map(|()| None),
        Signature::Observed(types, passing) => this.rule(&closure, types, passing).map(Some),
    })
}

/// Lowers an entry point, and gives the type of its result unless that is a plain number. It counts the
/// words of input that it reads.
type Entry<'a, 'h> = &'a dyn Fn(&mut Lowering<'h>, &mut usize) -> Lowered<Option<Type>>;

impl<'h> Lowering<'h> {
    pub(super) fn program(mut self, entry: Entry<'_, 'h>) -> Result<Translation, Refusal> {
        self.unify_containers();
        for _ in 0..MAX_ROUNDS {
            self.is_stale = false;
            self.variables.clear();
            let (mut input_words, mut result) = (0, self.draws.map(|_| Type::NEVER));
            let mut functions =
                vec![self.function(|this| entry(this, &mut input_words).map(|of| result = of))?];
            while functions.len() <= self.routines.len() {
                // A routine has slots of its own, and does not see the entry point's variables.
                let written = std::mem::take(&mut self.written);
                self.variables.clear();
                functions.push(self.function(|this| this.routine(functions.len() - 1))?);
                self.written = written;
            }
            let threaded = &self.changed_inputs & &self.inputs_in_routines;
            if threaded != self.threaded {
                (self.threaded, self.is_stale) = (threaded, true);
                for routine in &mut self.routines {
                    (routine.params, routine.results) = Default::default();
                }
            }
            if !self.unify_containers() && !self.is_stale {
                return self.finish(functions, input_words, result);
            }
        }
        Err(Refusal::new(
            "the types in a recursive function or a container keep changing",
            Position::NONE,
        ))
    }

    fn finish(
        mut self,
        functions: Vec<Function>,
        input_words: usize,
        result: Option<Type>,
    ) -> Result<Translation, Refusal> {
        self.plan.containers = self.tables.containers.iter().map(ContainerType::shape).collect();
        self.plan.links = self.tables.links.iter().map(shape_of).collect();
        self.plan.inputs = self.inputs.iter().map(shape_of).collect();
        self.plan.item = self.item.as_ref().map(shape_of);
        self.captured.iter_mut().for_each(|it| it.1 = latest(&self.tables.containers, it.1));
        let environment = match self.left_out {
            0 => Environment::new(
                &self.plan,
                &self.captured,
                (&mut Inputs::default(), &[]),
                MAX_CAPTURED,
                self.host,
            ),
            _ => Some(Environment::default()),
        };
        let environment = environment.ok_or_else(|| {
            Refusal::new(
                "it captures a container with values that compiled code cannot hold",
                Position::NONE,
            )
        })?;
        Ok(Translation {
            program: Program { functions, tables: self.ir.tables, input_words },
            natives: self.natives,
            result: result.as_ref().map(shape_of),
            left_out: self.left_out,
            draws: self.draws == Some(true),
            outer: self.outer_names.into_inner(),
            plan: self.plan,
            environment,
            tables: (self.tables.containers, self.tables.links),
            written: self.written.into_iter().collect(),
        })
    }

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
            let arg = self.load_value(address, Word::ZERO, of)?;
            self.note_lasting(&arg);
            args.push(self.thawed(further(index as u64, "argument"), arg)?);
        }
        if passing == Passing::AsPosition {
            let names = ["state", "turn", "moves", "over"].map(Into::into);
            let values = args.into_iter().chain([Value::Bool(Word::ZERO)]);
            args = vec![Value::Object(Object::Position, names.into_iter().zip(values).collect())];
        }
        let result = self.call_closure(0, closure, args)?;
        let result = self.with_packed_sets(further(0, "result"), result, true)?;
        let of = result.type_in(&self.ir);
        let words = self.words(&result, &of)?;
        let address = self.allocate(Word::count(words.len()))?;
        self.store_words(address, Word::ZERO, &words);
        self.post(&Value::Int(address), &Type::Int(Interval::ANY))?;
        Ok(of)
    }

    /// A rule never writes to its argument, so the items that are sure to be there can be read early or late.
    fn note_lasting(&mut self, argument: &Value) {
        match argument {
            Value::Array(array) | Value::Text(array) => {
                let words = self.ir.interval(array.len).low * array.item.stride() as i64;
                self.ir.note_lasting(array.address, words);
            }
            Value::Map(fields) => fields.iter().for_each(|field| self.note_lasting(&field.1)),
            _ => {}
        }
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
            Input::Name => {
                *words += 1 + MAX_NAME;
                let len = self.ir.load(
                    INPUT,
                    Word::count(first),
                    Interval::new(0, MAX_NAME as i64),
                    true,
                );
                let address = self.ir.binary(Op::Add, INPUT, Word::count(8 * (first + 1)));
                Value::Text(Array { item: Rc::new(Type::Char), address, len, room: Word::ZERO })
            }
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
}
