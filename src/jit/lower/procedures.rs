//! The entry points of an ordinary call and of a loop.
//!
//! The input is the address of each value. The code returns the address of a list: its result, the two flags that say
//! how it ended, and then each value that it may have changed.

use std::cell::Cell;
use std::time::Instant;

use rhai::{ASTFlags, Expr, ImmutableString, Position, Stmt};

use super::arguments::Arguments;
use super::calls::CallArgument;
use super::entry::Translation;
use super::flow::if_reached;
use super::loops::Loop;
use super::state::{
    Access, Exits, Frame, Lowered, Lowering, Stop, Variable, address_of, identity_of_input,
};
use super::types::{Fixed, Type};
use super::value::Value;
use crate::jit::data::Form;
use crate::jit::door::{Role, Unit};
use crate::jit::host::{Host, Refusal, Script};
use crate::jit::ir::{Interval, MACHINE, Op, Service, Word, field};

const NO: Value = Value::Bool(Word::ZERO);
const YES: Value = Value::Bool(Word::ONE);

pub(in crate::jit) fn lower_procedure(
    unit: &Unit,
    arguments: &Arguments,
    skipped: &[Refusal],
    deadline: Option<Instant>,
    host: &dyn Host,
) -> Result<Translation, Refusal> {
    let mut lowering = Lowering::with_inputs(arguments, host);
    (lowering.answers, lowering.skipped, lowering.deadline) =
        (Some(&arguments.answers), skipped, deadline);
    let ends = Cell::new(false);
    let lowered = lowering.program(&|this, _| {
        let result = this.procedure(unit, arguments);
        if result.is_err() {
            this.written.clear();
        }
        ends.set(result.is_ok());
        result.map(Some)
    })?;
    // What follows a question is not lowered until it has had an answer.
    if ends.get()
        || lowered.plan.questions.iter().any(|it| it.answer.form == Form::Union(Vec::new()))
    {
        Ok(lowered)
    } else {
        Err(Refusal::new(
            "every way through it meets a case that compiled code does not cover",
            Position::NONE,
        ))
    }
}

impl Lowering<'_> {
    /// The first slots are those of the values that are given.
    fn procedure(&mut self, unit: &Unit, arguments: &Arguments) -> Lowered<Type> {
        self.written.clear();
        for (index, &(role, is_variable)) in arguments.roles.iter().enumerate() {
            let value = if index < arguments.own || is_variable {
                self.load_input(index)?
            } else {
                Value::Unit
            };
            let (slot, identity) = (self.slot(value), identity_of_input(index));
            let access = if role == Role::Constant { Access::Constant } else { Access::Free };
            self.enclosed.extend(is_variable.then_some(identity));
            self.variables.push(Variable { name: "".into(), slot, identity, access });
        }
        let mut results = match unit {
            Unit::Call(script) => vec![self.whole_call(script, arguments)?, NO, YES],
            Unit::Loop { statement, libraries, names } => {
                self.frame = Frame { libraries: libraries.clone(), ..Frame::default() };
                self.turns(statement, names, arguments.own)?
            }
        };
        self.written.retain(|&slot| {
            arguments
                .roles
                .get(slot)
                .is_some_and(|role| matches!(role.0, Role::Variable | Role::Local))
        });
        for slot in self.written.clone() {
            results.push(self.take(slot));
        }
        let (address, of) = self.spill(&results)?;
        let stays_within = |of: &Type| match of {
            Type::Fixed(Fixed::Function(closure)) => closure.digest.is_none(),
            _ => matches!(of, Type::Range { .. }),
        };
        if of.has(&stays_within) {
            return self.refuse("it gives back a closure or a range");
        }
        self.post(&Value::Int(address), &Type::Int(Interval::ANY)).map(|()| of)
    }

    fn whole_call(&mut self, script: &Script, arguments: &Arguments) -> Lowered {
        self.counted = Some(std::rc::Rc::as_ptr(&script.definition));
        let (mut args, this) = (Vec::new(), script.definition.params.len());
        for slot in 0..arguments.own {
            let Variable { identity, access, .. } = self.variables[slot];
            args.push(match arguments.roles[slot].0 {
                _ if slot == this => {
                    // A closure that has captured the receiver does not find it, and is refused.
                    (self.variables[slot].identity, self.receiver) = (0, Some(slot));
                    CallArgument::This(slot, access)
                }
                Role::Parameter => CallArgument::Value(self.take(slot)),
                _ => CallArgument::Shared(slot, identity, access),
            });
        }
        self.enter(script, args)
    }

    /// Lowers a loop from the turn in `TURN` on. It gives the value, whether it has paused, and whether it has ended.
    fn turns(
        &mut self,
        statement: &Stmt,
        names: &[ImmutableString],
        own: usize,
    ) -> Lowered<Vec<Value>> {
        self.variables
            .iter_mut()
            .zip(names)
            .for_each(|(variable, name)| variable.name = name.clone());
        let (sequence, key) = (self.slots[names.len()..own].to_vec(), address_of(statement));
        let [is_paused, has_ended] = [NO, NO].map(|flag| self.slot(flag));
        self.frame.returns = Exits { depth: self.slots.len(), edges: Vec::new() };
        self.long_loops.insert(key);
        let goes_round = Cell::new(false);
        let end = self.scoped(|this| {
            let turn = this.machine_field(field::TURN);
            let turn = this.ir.narrowed(turn, Interval::NATURAL);
            let counter = this.slot(Value::Int(turn));
            let body = |this: &mut Self, exits: &mut Exits| {
                let turn = this.int(this.slots[counter].clone())?;
                this.store_words(MACHINE, Word::count(field::TURN), &[turn]);
                let limit = this.machine_field(field::LIMIT);
                let goes_on = this.ir.binary(Op::Lt, turn, limit);
                this.slots[is_paused] = YES;
                this.leave_unless(goes_on, Value::Unit, exits)?;
                this.slots[is_paused] = NO;
                let turn = this.ir.narrowed(turn, Interval::new(0, i64::MAX - 1));
                this.one_turn(statement, &sequence, turn, exits)?;
                this.slots[counter] = Value::Int(this.ir.binary(Op::Add, turn, Word::ONE));
                goes_round.set(true);
                Ok(())
            };
            this.repeat(&Loop { key, test: &|_| Ok(Word::ONE), body: &body, most_turns: None })
        });
        let (end, Exits { depth, mut edges }) =
            (if_reached(end)?, std::mem::take(&mut self.frame.returns));
        if let Some(value) = end {
            self.slots[has_ended] = YES;
            edges.push(self.edge(depth, value));
        }
        let value = if goes_round.get() { self.merge(edges) } else { Err(Stop::Unreachable) }?;
        Ok(vec![value, self.take(is_paused), self.take(has_ended)])
    }

    fn one_turn(
        &mut self,
        statement: &Stmt,
        sequence: &[Value],
        turn: Word,
        exits: &mut Exits,
    ) -> Lowered<()> {
        let (names, flow) = match statement {
            Stmt::For(parts, _) => ((&parts.0, parts.1.as_ref()), &parts.2),
            Stmt::Do(flow, flags, _) => {
                return self.do_turn(flow, flags.contains(ASTFlags::NEGATED), exits);
            }
            Stmt::While(flow, _) => {
                let goes_on = if let Expr::Unit(_) = flow.expr {
                    Word::ONE
                } else {
                    self.loop_condition(&flow.expr)?
                };
                self.leave_unless(goes_on, Value::Unit, exits)?;
                return self.whole_turn(flow, exits);
            }
            _ => unreachable!("it is a loop"),
        };
        let len = match sequence {
            [.., Value::Int(count)] => *count,
            [Value::Text(chars)] => chars.len,
            [bytes] if let Some((_, len)) = bytes.blob() => len,
            _ => return self.refuse("it goes through values of several kinds"),
        };
        let goes_on = self.ir.binary(Op::Lt, turn, len);
        self.leave_unless(goes_on, Value::Unit, exits)?;
        let item = match *sequence {
            [Value::Int(first), Value::Int(step), _] => {
                let offset = self.ir.binary(Op::Mul, turn, step);
                Value::Int(self.ir.binary(Op::Add, first, offset))
            }
            [ref whole @ (Value::Text(_) | Value::Object(..))] => {
                self.index(whole, &Value::Int(turn))?
            }
            _ => {
                let address =
                    self.service(Service::Turn, [turn, Word::ZERO, Word::ZERO, Word::ZERO]);
                self.guard(address)?;
                self.load_value(address, Word::ZERO, &self.item.clone().unwrap_or(Type::NEVER))?
            }
        };
        self.for_turn(names, flow, item, turn, exits)
    }
}
