//! Takes arrays apart and puts them together, a block of items at a time. A slice is not a copy: it
//! shares the memory of its array, so that joining slices takes one allocation.

use std::rc::Rc;

use super::state::{Lowered, Lowering};
use super::types::Type;
use super::value::{Array, Range, Value};
use crate::jit::ir::{Interval, Op, Service, Word};

/// The items of a list this short are stored one by one, instead of being copied from a table.
const MAX_STORED_SINGLY: usize = 4;

/// Some consecutive items, which are all within their array.
#[derive(Clone, Copy)]
pub(super) struct Span {
    pub(super) from: Word,
    pub(super) to: Word,
}

impl Lowering<'_> {
    /// An index as `insert` and `extract` read it: from the end if negative, and at most `len`.
    pub(super) fn clamped(&mut self, index: Word, len: Word) -> Word {
        let is_negative = self.ir.binary(Op::Lt, index, Word::ZERO);
        let back = self.ir.binary(Op::Min, index, Word::ZERO);
        let from_end = self.ir.binary(Op::Add, len, back);
        let index = self.ir.select(is_negative, from_end, index);
        self.bounded(index, Word::ZERO, len)
    }

    pub(super) fn bounded(&mut self, word: Word, low: Word, high: Word) -> Word {
        let word = self.ir.binary(Op::Max, word, low);
        self.ir.binary(Op::Min, word, high)
    }

    /// The items that Rhai's functions mean by a start, by a start and a count, or by a range.
    pub(super) fn span(&mut self, name: &str, len: Word, args: &[Value]) -> Lowered<Span> {
        Ok(match *args {
            [Value::Int(start)] => Span { from: self.clamped(start, len), to: len },
            [Value::Int(start), Value::Int(count)] => {
                let from = self.clamped(start, len);
                let rest = self.count_of(Span { from, to: len });
                let count = self.bounded(count, Word::ZERO, rest);
                let to = self.ir.binary(Op::Add, from, count);
                Span {
                    from,
                    to: self.ir.narrowed(to, Interval::new(0, self.ir.interval(len).high)),
                }
            }
            [Value::Range(Range { from, to, step: None, .. })] => {
                let from = self.bounded(from, Word::ZERO, len);
                Span { from, to: self.bounded(to, from, len) }
            }
            _ => return self.no_rule(name, args),
        })
    }

    fn count_of(&mut self, span: Span) -> Word {
        let count = self.ir.binary(Op::Sub, span.to, span.from);
        self.ir.narrowed(count, Interval::NATURAL)
    }

    pub(super) fn address_at(&mut self, array: &Array, index: Word) -> Word {
        let bytes = self.ir.binary(Op::Mul, index, Word::count(8 * array.item.stride()));
        self.ir.binary(Op::Add, array.address, bytes)
    }

    pub(super) fn slice(&mut self, items: &Value, span: Span) -> Lowered {
        if let (Value::List(items), Word::Const(from), Word::Const(to)) =
            (items, span.from, span.to)
        {
            let part = items.get(from as usize..to as usize).unwrap_or_default();
            return Ok(Value::list(part.iter().cloned()));
        }
        let array = self.in_memory(items, &Type::NEVER)?;
        let (address, len) = (self.address_at(&array, span.from), self.count_of(span));
        Ok(Value::Array(Array { address, len, room: Word::ZERO, ..array }))
    }

    /// The items before a span, and those after it.
    pub(super) fn around(&mut self, items: &Value, span: Span) -> Lowered<[Value; 2]> {
        Ok([
            self.slice(items, Span { from: Word::ZERO, to: span.from })?,
            self.slice(items, Span { from: span.to, to: items.len() })?,
        ])
    }

    /// The items of several lists or arrays, one after another.
    pub(super) fn joined(&mut self, parts: &[Value]) -> Lowered {
        let parts: Vec<&Value> = parts.iter().filter(|part| part.len() != Word::ZERO).collect();
        let lists = parts
            .iter()
            .map(|part| if let Value::List(items) = part { Some(&items[..]) } else { None });
        if let Some(lists) = lists.collect::<Option<Vec<_>>>() {
            return Ok(Value::list(lists.concat()));
        }
        if let [only] = parts[..] {
            return Ok(only.clone());
        }
        let item =
            Rc::new(parts.iter().fold(Type::NEVER, |all, part| all.join(&self.item_type(part))));
        self.check_weight(&item)?;
        let mut starts = vec![Word::ZERO];
        for (index, part) in parts.iter().enumerate() {
            starts.push(self.sum_of_lengths(starts[index], part.len()));
        }
        let whole = self.allocate_array(&item, starts[parts.len()], starts[parts.len()])?;
        for (part, start) in parts.into_iter().zip(starts) {
            self.write_items(&whole, start, part)?;
        }
        Ok(Value::Array(whole))
    }

    /// Lengths count words of memory, so their sum cannot overflow.
    fn sum_of_lengths(&mut self, a: Word, b: Word) -> Word {
        let sum = self.ir.binary(Op::Add, a, b);
        self.ir.narrowed(sum, Interval::NATURAL)
    }

    /// The array must be writable from `start` on, for all these items.
    fn write_items(&mut self, array: &Array, start: Word, items: &Value) -> Lowered<()> {
        if let Value::List(items) = items
            && items.len() <= MAX_STORED_SINGLY
        {
            for (offset, item) in items.iter().enumerate() {
                let index = self.ir.binary(Op::Add, start, Word::count(offset));
                self.store_item(array, index, item)?;
            }
            return Ok(());
        }
        let source = self.array_of(items, &array.item, Word::ONE)?;
        let words = self.ir.binary(Op::Mul, source.len, Word::count(array.item.stride()));
        let destination = self.address_at(array, start);
        self.service(Service::Copy, [destination, source.address, words, Word::ZERO]);
        Ok(())
    }

    /// The array with other items in place of a span. An array with one owner is changed in place.
    pub(super) fn spliced(&mut self, items: &Value, span: Span, new: &Value) -> Lowered {
        let is_growing = span.from == items.len() && matches!(items, Value::Array(_));
        if !is_growing && !matches!(items, Value::Array(array) if array.room != Word::ZERO) {
            let [before, after] = self.around(items, span)?;
            return self.joined(&[before, new.clone().shared(), after]);
        }
        let rest = Span { from: span.to, to: items.len() };
        let (rest_start, rest_len) =
            (self.sum_of_lengths(span.from, new.len()), self.count_of(rest));
        let len = self.sum_of_lengths(rest_start, rest_len);
        let needed = if new.len() == Word::ZERO {
            items.len()
        } else {
            self.ir.binary(Op::Max, len, items.len())
        };
        let array = self.writable(items, &self.item_type(new), needed)?;
        let rest = self.slice(&Value::Array(array.clone()), rest)?;
        self.write_items(&array, rest_start, &rest)?;
        self.write_items(&array, span.from, new)?;
        Ok(Value::Array(Array { len, ..array }))
    }

    pub(super) fn appended(&mut self, items: &Value, more: &Value) -> Lowered {
        self.spliced(items, Span { from: items.len(), to: items.len() }, more)
    }

    pub(super) fn inserted(&mut self, items: &Value, index: Word, item: &Value) -> Lowered {
        self.spliced(items, Span { from: index, to: index }, &Value::list([item.clone()]))
    }

    /// The array without the item at an index that has been checked.
    pub(super) fn without(&mut self, items: &Value, index: Word) -> Lowered {
        let to = self.ir.binary(Op::Add, index, Word::ONE);
        self.spliced(items, Span { from: index, to }, &Value::list([]))
    }

    pub(super) fn reversed(&mut self, items: &Value) -> Lowered {
        if let Value::List(items) = items {
            return Ok(Value::list(items.iter().rev().cloned()));
        }
        let array = self.in_memory(items, &Type::NEVER)?;
        if array.item.stride() > 1 {
            let last = self.ir.binary(Op::Sub, array.len, Word::ONE);
            return self.rearranged(&array, &|this, index| this.ir.binary(Op::Sub, last, index));
        }
        let copy = self.allocate_array(&array.item, array.len, array.len)?;
        self.service(Service::Reverse, [copy.address, array.address, array.len, Word::ZERO]);
        Ok(Value::Array(copy))
    }

    /// A copy in another order. `source` gives the index from which each item comes.
    pub(super) fn rearranged(
        &mut self,
        array: &Array,
        source: &dyn Fn(&mut Self, Word) -> Word,
    ) -> Lowered {
        let copy = self.allocate_array(&array.item, array.len, array.len)?;
        let stride = Word::count(array.item.stride());
        self.for_each_index(Word::ZERO, array.len, &|this, index| {
            let from = source(this, index);
            let (to, from) = (this.address_at(&copy, index), this.address_at(array, from));
            this.service(Service::Copy, [to, from, stride, Word::ZERO]);
            Ok(())
        })?;
        Ok(Value::Array(copy))
    }
}
