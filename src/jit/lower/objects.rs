//! Steps, and positions of scripted games.

use super::maps::field;
use super::state::{Lowered, Lowering};
use super::value::{Fields, Value};
use crate::jit::ir::{Interval, Op, Word};
use crate::jit::layout::Object;

/// The script's `INF`. A step must cost less.
const COST_LIMIT: f64 = 1e15;

impl Lowering<'_> {
    /// Lowers `step(state, label, cost)`, of which the last two may be left out.
    pub(super) fn step(&mut self, args: &[Value]) -> Lowered {
        let state = self.split(args[0].clone(), &mut |this, state| {
            if state == Value::Unit { this.fault() } else { Ok(state) }
        })?;
        let cost = self.split(
            args.get(2).cloned().unwrap_or(Value::Int(Word::ONE)),
            &mut |this, cost| {
                if let Value::Int(cost) = cost {
                    return this
                        .within(cost, Interval::new(0, COST_LIMIT as i64 - 1))
                        .map(Value::Int);
                }
                let Some(cost) = this.real(&cost) else { return this.fault() };
                let is_natural = this.ir.binary(Op::FloatLe, Word::float(0.0), cost);
                let is_finite = this.ir.binary(Op::FloatLt, cost, Word::float(COST_LIMIT));
                let is_valid = this.ir.binary(Op::And, is_natural, is_finite);
                this.guard(is_valid)?;
                Ok(Value::Float(this.ir.unary(Op::FloatAbs, cost)))
            },
        )?;
        let label = args.get(1).cloned().unwrap_or(Value::Unit);
        let fields = [("state", state), ("label", label), ("cost", cost)];
        Ok(Value::Object(
            Object::Step,
            fields.map(|(name, value)| (name.into(), value.shared())).into(),
        ))
    }

    pub(super) fn object_property(
        &mut self,
        object: Object,
        fields: &Fields,
        name: &str,
    ) -> Lowered {
        match (object, name, field(fields, name)) {
            // A cost that is whole reads as an integer.
            (Object::Step, "cost", Some(cost)) => self.split(cost.clone(), &mut |this, cost| {
                let Value::Float(real) = cost else { return Ok(cost) };
                let whole = this.ir.unary(Op::ToInt, real);
                let rounded = this.ir.unary(Op::ToFloat, whole);
                let is_whole = this.ir.binary(Op::FloatEq, rounded, real);
                this.choose(is_whole, |_| Ok(Value::Int(whole)), |_| Ok(cost))
            }),
            (.., Some(value)) => Ok(value.clone()),
            (Object::Position, "rows" | "cols" | "len", _) => Ok(Value::Unit),
            _ => self.no_rule(&format!(".{name}"), &[Value::Object(object, fields.clone())]),
        }
    }

    /// Lowers `pos[index]`, which does not count from the end.
    pub(super) fn index_position(&mut self, fields: &Fields, index: Word) -> Lowered {
        let state = self.object_property(Object::Position, fields, "state")?;
        self.split(state, &mut |this, state| {
            let inside = this.ir.binary(Op::Below, index, state.len());
            this.guard(inside)?;
            this.item_within(&state, index)
        })
    }
}
