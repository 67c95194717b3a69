//! `successors` and `is_goal` of puzzles and of problems written in script, without the host's help.

use super::maps::field;
use super::state::{Lowered, Lowering};
use super::types::{Kind, Type};
use super::value::{Fields, Value};
use crate::jit::ir::{Op, Word};
use crate::jit::layout::Object;
use crate::jit::values::{GOAL_TEST, SUCCESSORS};

fn step(state: Value, label: Value, cost: Value) -> Value {
    let fields = [("state", state), ("label", label), ("cost", cost)];
    Value::Object(Object::Step, fields.map(|(name, value)| (name.into(), value.shared())).into())
}

impl Lowering<'_> {
    /// `None` if the host must be asked. The state is not a union.
    pub(super) fn on_problem(
        &mut self,
        key: usize,
        name: &str,
        kind: &str,
        parts: &Fields,
        state: &Value,
    ) -> Option<Lowered> {
        let goal = field(parts, "goal")?;
        let is_board =
            matches!((goal, state), (Value::Record(a, _), Value::Record(b, _)) if a == b);
        // `==` is not exact for floats, as the comparison of states is.
        let has_floats = |value: &Value| value.type_in(&self.ir).has(&|of| *of == Type::Float);
        Some(match (kind, name, state) {
            ("puzzle", "successors", Value::Record(board, address)) if is_board => {
                self.slides(key, board, *address)
            }
            ("puzzle", "is_goal", _) if is_board => {
                self.operate(key, "==", &[state.clone(), goal.clone()])
            }
            ("problem", "successors", _) => {
                self.scripted_steps(key, field(parts, SUCCESSORS)?, state)
            }
            ("problem", "is_goal", _) => match field(parts, GOAL_TEST)? {
                Value::Unit if has_floats(state) || has_floats(goal) => return None,
                Value::Unit => self
                    .check_state(key + 1, state)
                    .and_then(|()| self.operate(key, "==", &[state.clone(), goal.clone()])),
                test => self
                    .call_rule(key, test, state)
                    .and_then(|answer| self.truth(answer))
                    .map(Value::Bool),
            },
            _ => return None,
        })
    }

    /// The steps from a board, each named for the way that the blank goes.
    fn slides(&mut self, key: usize, kind: &Kind, board: Word) -> Lowered {
        let blank_of = |this: &mut Self, board| {
            this.access(kind, board, "blank", None).and_then(|blank| this.int(blank))
        };
        let (blank, boards) =
            (blank_of(self, board)?, self.access(kind, board, "neighbors", Some(&[]))?);
        self.collect(key, &boards, &|this, next, _| {
            let Value::Record(_, address) = next else { return this.fault() };
            let moved = blank_of(this, address)?;
            let shift = this.ir.binary(Op::Sub, moved, blank);
            let shift = this.bounded(shift, Word::Const(-2), Word::Const(2));
            let way = this.ir.binary(Op::Add, shift, Word::Const(2));
            let label =
                this.item(&Value::list(["up", "left", "", "right", "down"].map(Value::text)), way)?;
            Ok((Word::ONE, step(next, label, Value::Int(Word::ONE))))
        })
    }

    fn call_rule(&mut self, key: usize, rule: &Value, state: &Value) -> Lowered {
        self.check_state(key + 1, state)?;
        self.split(rule.clone(), &mut |this, rule| {
            this.call_value("a rule", &rule, vec![state.clone()])
        })
    }

    /// A step that has no label is labelled with its state.
    fn scripted_steps(&mut self, key: usize, rule: &Value, state: &Value) -> Lowered {
        let items = self.call_rule(key, rule, state)?;
        let complete = |this: &mut Self, item: Value| {
            let [state, label, cost] = match &item {
                Value::Unit => return this.fault(),
                Value::Object(Object::Step, parts) => [0, 1, 2].map(|index| parts[index].1.clone()),
                _ => [item, Value::Unit, Value::Int(Word::ONE)],
            };
            [&state, &label].into_iter().try_for_each(|part| this.check_state(key + 1, part))?;
            let label = this.split(label, &mut |_, label| {
                Ok(if label == Value::Unit { state.clone() } else { label })
            })?;
            Ok(step(state, label, cost))
        };
        self.split(items, &mut |this, items| {
            if !items.is_array() {
                return this.fault();
            }
            this.collect(key, &items, &|this, item, _| {
                Ok((Word::ONE, this.split(item, &mut { complete })?))
            })
        })
    }

    /// Faults unless the value can be a state.
    fn check_state(&mut self, key: usize, value: &Value) -> Lowered<()> {
        let needs_check = |of: &Type| match of {
            Type::Float | Type::Range { .. } | Type::Fixed(super::types::Fixed::Function(_)) => {
                true
            }
            Type::Object(object, _) => *object != Object::Dictionary,
            Type::Record(kind) => kind.0.kind.is_none(),
            _ => false,
        };
        if !value.type_in(&self.ir).has(&needs_check) {
            return Ok(());
        }
        self.check_finite(value, value)?;
        let checked = self.split(value.clone(), &mut |this, value| {
            match &value {
                Value::Float(x) => {
                    let is_number = this.ir.binary(Op::FloatEq, *x, *x);
                    this.guard(is_number)?
                }
                Value::Map(fields) | Value::Object(Object::Dictionary, fields) => {
                    fields.iter().try_for_each(|field| this.check_state(key + 1, &field.1))?
                }
                _ if value.is_array() => drop(
                    this.each(key, &value, &|this, item, _, _| this.check_state(key + 1, &item))?,
                ),
                _ if needs_check(&value.type_in(&this.ir)) => this.fault()?,
                _ => {}
            }
            Ok(Value::Unit)
        });
        checked.map(drop)
    }
}
