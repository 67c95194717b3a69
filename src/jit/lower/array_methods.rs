//! Rhai's functions that change an array.

use super::slices::Span;
use super::state::{Lowered, Lowering};
use super::types::Type;
use super::value::{Array, Value};
use crate::jit::ir::{Op, Word};

/// Up to this length, padding is unrolled. A longer array is padded in memory.
const MAX_SPELLED_OUT: i64 = 32;

impl Lowering<'_> {
    /// The array after a method that changes it, and the method's own value.
    pub(super) fn mutated_array(
        &mut self,
        key: usize,
        name: &str,
        items: Value,
        args: &[Value],
    ) -> Lowered<[Value; 2]> {
        let len = items.len();
        let changed = match (name, args) {
            ("push", [value]) => self.pushed(items, value.clone())?,
            ("append", [more]) => self.split(more.clone(), &mut |this, more| {
                if more.is_array() { this.appended(&items, &more) } else { this.fault() }
            })?,
            ("insert", [index, value]) => {
                let index = self.int(index.clone())?;
                let index = self.clamped(index, len);
                self.inserted(&items, index, value)?
            }
            ("set", [index, value]) => {
                let index = self.int(index.clone())?;
                let index = self.checked_index(index, len)?;
                self.with_item(items, index, value.clone())?
            }
            ("splice", [place @ .., new])
                if new.is_array() && !matches!(place, [Value::Int(_)]) =>
            {
                let span = self.span(name, len, place)?;
                self.spliced(&items, span, new)?
            }
            ("pad", [len, value]) => {
                let len = self.int(len.clone())?;
                self.padded(items, len, value)?
            }
            ("truncate" | "chop", [kept]) => {
                let kept = self.int(kept.clone())?;
                let kept = self.bounded(kept, Word::ZERO, len);
                let span = match name {
                    "chop" => Span { from: self.ir.binary(Op::Sub, len, kept), to: len },
                    _ => Span { from: Word::ZERO, to: kept },
                };
                match items {
                    // It keeps its room, as it does after `pop`.
                    Value::Array(array) if name == "truncate" => {
                        Value::Array(Array { len: kept, ..array })
                    }
                    _ => self.slice(&items, span)?,
                }
            }
            ("clear", []) => Value::list([]),
            ("reverse", []) => self.reversed(&items)?,
            ("sort" | "sort_desc", []) => self.sorted(key, &items, None, name == "sort_desc")?,
            ("swap", [Value::Int(i), Value::Int(j)]) => {
                let (i, j) = (self.checked_index(*i, len)?, self.checked_index(*j, len)?);
                let items = match (i, j) {
                    (Word::Const(_), Word::Const(_)) => items,
                    _ => Value::Array(self.in_memory(&items, &Type::NEVER)?),
                };
                let (first, second) = (self.item(&items, i)?, self.item(&items, j)?);
                let items = self.with_item(items, i, second)?;
                self.with_item(items, j, first)?
            }
            ("sort" | "sort_by", [comparer]) => self.sorted_by(key, &items, comparer)?,
            ("dedup", [] | [_]) => self.without_repeats(key, &items, args.first())?,
            ("pop" | "shift", []) => return self.shortened(items, name == "pop"),
            ("remove", [index]) => {
                let index = self.int(index.clone())?;
                let index = self.checked_index(index, len)?;
                let removed = self.item(&items, index)?;
                return Ok([self.without(&items, index)?, removed]);
            }
            ("split", [Value::Int(index)]) => {
                let index = self.clamped(*index, len);
                return self.around(&items, Span { from: index, to: index });
            }
            ("retain" | "drain", [Value::Fixed(_)] | [Value::Range(_)] | [_, _]) => {
                let [inside, outside] = self.parted(key, name, &items, args)?;
                return Ok(if name == "retain" { [inside, outside] } else { [outside, inside] });
            }
            _ => return self.no_rule(name, &[&[items], args].concat()),
        };
        Ok([changed, Value::Unit])
    }

    /// The items that pass a test or lie in a span, and the others.
    fn parted(
        &mut self,
        key: usize,
        name: &str,
        items: &Value,
        args: &[Value],
    ) -> Lowered<[Value; 2]> {
        let [test @ Value::Fixed(_)] = args else {
            let span = self.span(name, items.len(), args)?;
            let outside = self.around(items, span)?;
            return Ok([self.slice(items, span)?, self.joined(&outside)?]);
        };
        self.scoped(|this| {
            let parts = [(); 2].map(|()| this.slot(Value::list([])));
            this.each(key, items, &|this, item, index, _| {
                let passes = this.passes(name, test, item.clone(), index)?;
                let [yes, no] = parts.map(|slot| {
                    let item = item.clone();
                    move |this: &mut Self| this.push_onto(slot, item)
                });
                this.choose(passes, yes, no).map(drop)
            })?;
            Ok(parts.map(|slot| this.take(slot)))
        })
    }

    fn push_onto(&mut self, slot: usize, item: Value) -> Lowered {
        let items = self.take(slot);
        self.slots[slot] = self.pushed(items, item)?;
        Ok(Value::Unit)
    }

    fn without_repeats(&mut self, key: usize, items: &Value, is_same: Option<&Value>) -> Lowered {
        self.fold(key, Value::list([]), items, &|this, kept, item, _| {
            let repeats = |this: &mut Self| {
                let last = this.checked_index(Word::Const(-1), kept.len())?;
                let pair = [this.item(&kept, last)?, item.clone()];
                match is_same {
                    Some(function) => this.call_value("dedup", function, pair.into()),
                    None => this.operate(key + 1, "==", &pair),
                }
            };
            let is_first = this.ir.not(kept.len());
            let repeats = this.choose(is_first, |_| Ok(Value::Bool(Word::ZERO)), repeats)?;
            let repeats = this.truth(repeats)?;
            this.choose(repeats, |_| Ok(kept.clone()), |this| this.pushed(kept.clone(), item))
        })
    }

    pub(super) fn padded(&mut self, items: Value, len: Word, value: &Value) -> Lowered {
        if let (Value::List(items), Word::Const(len @ ..=MAX_SPELLED_OUT)) = (&items, len) {
            let padding = (items.len() as i64..len).map(|_| value.clone());
            return Ok(Value::list(items.iter().cloned().chain(padding)));
        }
        let len = self.ir.binary(Op::Max, len, items.len());
        let array = self.writable(&items, &value.type_in(&self.ir), len)?;
        let words = self.words(value, &array.item)?;
        self.for_each_index(array.len, len, &|this, index| {
            let first = this.ir.binary(Op::Mul, index, Word::count(array.item.stride()));
            this.store_words(array.address, first, &words);
            Ok(())
        })?;
        Ok(Value::Array(Array { len, ..array }))
    }

    /// The array without its last or first item, and that item; `()` if there is none.
    pub(super) fn shortened(&mut self, items: Value, at_end: bool) -> Lowered<[Value; 2]> {
        if let Value::List(items) = &items {
            let parts = if at_end { items.split_last() } else { items.split_first() };
            let (item, rest) = parts.unwrap_or((&Value::Unit, &[]));
            return Ok([Value::list(rest.iter().cloned()), self.followed(item.clone().shared())?]);
        }
        let array = self.in_memory(&items, &Type::NEVER)?;
        let has_one = self.ir.binary(Op::Lt, Word::ZERO, array.len);
        let less_one = |this: &mut Self, word| {
            let less = this.ir.binary(Op::Sub, word, Word::ONE);
            this.ir.binary(Op::Max, less, Word::ZERO)
        };
        let mut rest = Array { len: less_one(self, array.len), ..array.clone() };
        let index = if at_end { rest.len } else { Word::ZERO };
        if !at_end {
            let bytes = self.ir.select(has_one, Word::count(8 * array.item.stride()), Word::ZERO);
            rest.address = self.ir.binary(Op::Add, array.address, bytes);
            rest.room = less_one(self, array.room);
        }
        let read = |this: &mut Self| this.item_within(&Value::Array(array.clone()), index);
        Ok([Value::Array(rest), self.choose(has_one, read, |_| Ok(Value::Unit))?])
    }
}
