//! `random`, `random_int`, `choice` and `shuffled`.

use super::state::{Lowered, Lowering};
use super::types::Type;
use super::value::{Array, Value};
use crate::jit::ir::{Draw, Interval, Op, Service, Word};

impl Lowering<'_> {
    /// `None` for any other function. The arguments are not unions.
    pub(super) fn draw(&mut self, name: &str, args: &[Value]) -> Option<Lowered> {
        self.draws?;
        let result = match (name, args) {
            ("random", []) => Ok(Value::Float(self.drawn(Draw::Fraction, [Word::ZERO; 2]))),
            ("random_int", &[Value::Int(low), Value::Int(high)]) => self.between(low, high),
            ("choice", [items]) if items.is_array() => self.choice(items),
            ("shuffled", [items]) if items.is_array() => self.shuffled(items),
            ("random_int", [_, _]) | ("choice" | "shuffled", [_]) => self.fault(),
            _ => return None,
        };
        Some(result)
    }

    fn drawn(&mut self, draw: Draw, [a, b]: [Word; 2]) -> Word {
        self.draws = Some(true);
        self.service(Service::Draw(draw), [a, b, Word::ZERO, Word::ZERO])
    }

    fn between(&mut self, low: Word, high: Word) -> Lowered {
        let has_some = self.ir.binary(Op::Lt, low, high);
        self.guard(has_some)?;
        let least = self.ir.interval(low).low;
        let bounds = Interval::new(least, self.ir.interval(high).high.saturating_sub(1).max(least));
        let n = self.drawn(Draw::Between, [low, high]);
        Ok(Value::Int(self.ir.narrowed(n, bounds)))
    }

    fn choice(&mut self, items: &Value) -> Lowered {
        let has_some = self.ir.binary(Op::Lt, Word::ZERO, items.len());
        self.guard(has_some)?;
        let index = self.drawn(Draw::Index, [items.len(), Word::ZERO]);
        let index = self.ir.narrowed(index, self.indexes_of(items));
        self.item(items, index)
    }

    fn shuffled(&mut self, items: &Value) -> Lowered {
        let (array, indexes) = (self.in_memory(items, &Type::NEVER)?, self.indexes_of(items));
        let (copy, order) = (self.copied(&array, array.len)?, self.allocate(array.len)?);
        self.drawn(Draw::Order, [order, array.len]);
        self.for_each_index(Word::ZERO, array.len, &|this, index| {
            let from = this.ir.load(order, index, indexes, false);
            let item = this.stored_item(&Value::Array(array.clone()), from)?;
            this.store_item(&copy, index, &item)
        })?;
        Ok(Value::Array(Array { len: array.len, ..copy }))
    }

    fn indexes_of(&self, items: &Value) -> Interval {
        Interval::new(0, (self.ir.interval(items.len()).high - 1).max(0))
    }
}
