//! Values from outside the function: literals, captures, `global::` constants and the goal.

use std::ops::{Range as Exclusive, RangeInclusive};
use std::rc::Rc;

use rhai::{Dynamic, FnPtr, ImmutableString};

use super::state::{Lowered, Lowering};
use super::types::{Fixed, Type};
use super::value::{Range, Value};
use crate::jit::ir::Word;

const MAX_NESTING: usize = 16;

/// A constant array that is longer than this goes straight into a table, instead of being a list.
const MAX_LIST: usize = 32;

impl Lowering<'_> {
    pub(super) fn constant(&mut self, value: &Dynamic) -> Lowered {
        self.convert(value, MAX_NESTING)
    }

    /// Converts a constant, and caches the result under the address `key`. The value at that
    /// address must outlive the translation.
    pub(super) fn remembered(
        &mut self,
        key: usize,
        make: impl FnOnce(&mut Self) -> Lowered,
    ) -> Lowered {
        let key =
            [key, self.frame.libraries.last().map_or(0, |library| Rc::as_ptr(library).addr())];
        if let Some(value) = self.constants.get(&key) {
            return Ok(value.clone());
        }
        let size = self.ir.size();
        let value = make(self)?;
        // If the conversion emitted instructions, as it may for rows of mixed types, the value's
        // registers are valid only on this path, so it cannot be cached.
        if self.ir.size() == size {
            self.constants.insert(key, value.clone());
        }
        Ok(value)
    }

    fn convert(&mut self, value: &Dynamic, depth: usize) -> Lowered {
        if value.is_locked() {
            return self
                .unsupported("a variable on which the search itself was called as a method");
        }
        let Some(depth) = depth.checked_sub(1) else {
            return self.unsupported("so deeply nested a value");
        };
        let span = |from, to| {
            Value::Range(Range { from: Word::Const(from), to: Word::Const(to), step: None })
        };
        Ok(if let Ok(n) = value.as_int() {
            Value::Int(Word::Const(n))
        } else if let Ok(x) = value.as_float() {
            Value::Float(Word::float(x))
        } else if let Ok(truth) = value.as_bool() {
            Value::Bool(Word::Const(truth.into()))
        } else if value.is_unit() {
            Value::Unit
        } else if let Ok(items) = value.as_array_ref() {
            let items = items.iter().map(|item| self.convert(item, depth));
            let items = items.collect::<Lowered<Vec<_>>>()?;
            return self.constant_array(items);
        } else if let Ok(fields) = value.as_map_ref() {
            let field = |(key, value): (&_, _)| {
                Ok((ImmutableString::from(key), self.convert(value, depth)?))
            };
            Value::Map(fields.iter().map(field).collect::<Lowered<_>>()?)
        } else if let Some(text) = value.read_lock::<ImmutableString>() {
            Value::Fixed(Fixed::Text(text.clone()))
        } else if let Some(function) = value.read_lock::<FnPtr>() {
            Value::function(function.clone(), Vec::new())
        } else if let Some(range) = value.read_lock::<Exclusive<i64>>() {
            span(range.start, range.end)
        } else if let Some(range) =
            value.read_lock::<RangeInclusive<i64>>().filter(|r| *r.end() < i64::MAX)
        {
            span(*range.start(), range.end() + 1)
        } else if let Some(record) = self.host.record(value) {
            let address = self.ir.table(record.words.into_iter().map(Word::Const).collect());
            Value::record(&record.layout, address)
        } else {
            let name =
                value.type_name().split('<').next().and_then(|path| path.rsplit("::").next());
            return self.unsupported(format_args!(
                "a value of type {}",
                name.unwrap_or_default().to_lowercase()
            ));
        })
    }

    fn constant_array(&mut self, items: Vec<Value>) -> Lowered {
        if items.len() <= MAX_LIST {
            return Ok(Value::list(items));
        }
        // Check the item type's size after each item. Every different string adds a case to the
        // union, so it could otherwise grow very large.
        items.iter().try_fold(Type::NEVER, |all, item| {
            let all = all.join(&item.type_in(&self.ir).in_memory());
            self.check_weight(&all).map(|()| all)
        })?;
        Ok(Value::Array(self.in_memory(&Value::list(items), &Type::NEVER)?).shared())
    }
}
