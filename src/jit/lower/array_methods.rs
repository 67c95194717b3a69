//! Rhai's functions on arrays.

use super::state::{Lowered, Lowering};
use super::types::{Fixed, Type};
use super::value::{Array, Value};
use crate::jit::ir::{Interval, Op, Service, Word};

/// The methods that change their array, each with its number of arguments.
pub(super) const MUTATORS: [(&str, usize); 9] = [
    ("push", 1),
    ("append", 1),
    ("pad", 2),
    ("pop", 0),
    ("shift", 0),
    ("remove", 1),
    ("clear", 0),
    ("reverse", 0),
    ("sort", 0),
];

/// Up to this length, searching and padding are unrolled. A longer array is searched by a loop, and
/// padded in memory.
const MAX_SPELLED_OUT: i64 = 32;

/// A condition that says whether to keep a value, and the value.
type Offer = (Word, Value);

impl Lowering<'_> {
    /// The array after one of the `MUTATORS`, and the method's own value.
    pub(super) fn mutated(
        &mut self,
        key: usize,
        name: &str,
        items: Value,
        args: &[Value],
    ) -> Lowered<[Value; 2]> {
        let len = items.len();
        let changed = match (name, args) {
            _ if !items.is_array() => return self.no_rule(name, &[items]),
            ("push", [value]) => self.pushed(items, value.clone())?,
            ("append", [more]) if more.is_array() => self.appended(key, items, more)?,
            ("pad", [len, value]) => {
                let len = self.int(len.clone())?;
                self.padded(items, len, value)?
            }
            ("clear", []) => Value::list([]),
            ("reverse", []) => self.collect(key, Value::list([]), &items, &|this, _, index| {
                let back = this.ir.binary(Op::Sub, len, index);
                let back = this.ir.binary(Op::Sub, back, Word::ONE);
                let back = this.checked_index(back, len)?;
                Ok((Word::ONE, this.item(&items, back)?))
            })?,
            ("sort", []) => self.sorted(&items)?,
            ("pop" | "shift", []) => return self.shortened(items, name == "pop"),
            ("remove", [index]) => {
                let index = self.int(index.clone())?;
                let index = self.checked_index(index, len)?;
                let others =
                    |this: &mut Self, item, i| Ok((this.ir.binary(Op::Ne, i, index), item));
                return Ok([
                    self.collect(key, Value::list([]), &items, &others)?,
                    self.item(&items, index)?,
                ]);
            }
            _ => return self.unsupported(format_args!("`{name}` with such arguments")),
        };
        Ok([changed, Value::Unit])
    }

    pub(super) fn appended(&mut self, key: usize, items: Value, more: &Value) -> Lowered {
        self.collect(key, items, more, &|_, item, _| Ok((Word::ONE, item)))
    }

    /// Pushes onto `start` a value for each item, if `make` says that it is wanted.
    fn collect(
        &mut self,
        key: usize,
        start: Value,
        items: &Value,
        make: &dyn Fn(&mut Self, Value, Word) -> Lowered<Offer>,
    ) -> Lowered {
        self.fold(key, start, items, &|this, so_far, item, index| {
            let (is_wanted, value) = make(this, item, index)?;
            let push = |this: &mut Self| this.pushed(so_far.clone(), value);
            this.choose(is_wanted, push, |_| Ok(so_far.clone()))
        })
    }

    fn fold(
        &mut self,
        key: usize,
        start: Value,
        items: &Value,
        step: &dyn Fn(&mut Self, Value, Value, Word) -> Lowered,
    ) -> Lowered {
        self.scoped(|this| {
            let slot = this.slot(start);
            this.each(key, items, &|this, item, index, _| {
                let so_far = this.take(slot);
                this.slots[slot] = step(this, so_far, item, index)?;
                Ok(())
            })?;
            Ok(this.take(slot))
        })
    }

    fn padded(&mut self, items: Value, len: Word, value: &Value) -> Lowered {
        if let (Value::List(items), Word::Const(len @ ..=MAX_SPELLED_OUT)) = (&items, len) {
            let padding = (items.len() as i64..len).map(|_| value.clone());
            return Ok(Value::list(items.iter().cloned().chain(padding)));
        }
        let len = self.ir.binary(Op::Max, len, items.len());
        let array = self.writable(&items, value, len)?;
        self.for_each_index(array.len, len, &|this, index| this.store_item(&array, index, value))?;
        Ok(Value::Array(Array { len, ..array }))
    }

    fn sorted(&mut self, items: &Value) -> Lowered {
        let array = self.in_memory(items, &Type::NEVER)?;
        if !matches!(array.item.cases(), [] | [Type::Int(_)]) {
            return self.unsupported("`sort` on anything but integers");
        }
        let copy = self.copied(&array, array.len)?;
        self.service(Service::Sort, [copy.address, copy.len, Word::ZERO, Word::ZERO]);
        Ok(Value::Array(copy))
    }

    /// The array without its last or first item, and that item; `()` if there is none.
    fn shortened(&mut self, items: Value, at_end: bool) -> Lowered<[Value; 2]> {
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
        let read = |this: &mut Self| {
            let index = this.checked_index(index, array.len)?;
            this.item(&Value::Array(array.clone()), index)
        };
        Ok([Value::Array(rest), self.choose(has_one, read, |_| Ok(Value::Unit))?])
    }

    /// Lowers a method that does not change its array. No argument may be a union.
    pub(super) fn query(
        &mut self,
        key: usize,
        name: &str,
        items: &Value,
        args: &[Value],
    ) -> Lowered {
        let call = |this: &mut Self, function: &Value, args: Vec<Value>, index| {
            this.call_on_item(name, function, args, index)
        };
        match (name, args) {
            ("len", []) => Ok(Value::Int(items.len())),
            ("is_empty", []) => Ok(Value::Bool(self.ir.not(items.len()))),
            ("map", [function]) => {
                self.collect(key, Value::list([]), items, &|this, item, index| {
                    Ok((Word::ONE, call(this, function, vec![item], index)?))
                })
            }
            ("filter", [function]) => {
                self.collect(key, Value::list([]), items, &|this, item, index| {
                    let verdict = call(this, function, vec![item.clone()], index)?;
                    Ok((this.truth(verdict)?, item))
                })
            }
            ("reduce", [function, start @ ..]) if start.len() < 2 => {
                let start = start.first().cloned().unwrap_or(Value::Unit);
                self.fold(key, start, items, &|this, so_far, item, index| {
                    call(this, function, vec![so_far, item], index)
                })
            }
            ("some" | "all", [function])
            | ("index_of", [function @ Value::Fixed(Fixed::Function(_))]) => {
                let found = self.find(key, items, &|this, item, index| {
                    let verdict = call(this, function, vec![item], index)?;
                    let verdict = this.truth(verdict)?;
                    Ok(if name == "all" { this.ir.not(verdict) } else { verdict })
                })?;
                Ok(self.report_find(name, found))
            }
            ("contains" | "index_of", [wanted]) if !matches!(wanted, Value::Fixed(_)) => {
                let found = self.index_of(key, items, wanted)?;
                Ok(self.report_find(name, found))
            }
            _ => self.unsupported(format_args!("`{name}` on an array")),
        }
    }

    fn report_find(&mut self, name: &str, index: Word) -> Value {
        match name {
            "index_of" => Value::Int(index),
            "all" => Value::Bool(self.ir.binary(Op::Lt, index, Word::ZERO)),
            _ => Value::Bool(self.ir.binary(Op::Le, Word::ZERO, index)),
        }
    }

    fn index_of(&mut self, key: usize, items: &Value, wanted: &Value) -> Lowered<Word> {
        let is_wanted = |this: &mut Self, item, _| this.equal(key + 1, item, wanted.clone());
        let (Word::Const(len @ ..=MAX_SPELLED_OUT), Value::Int(_)) = (items.len(), wanted) else {
            return self.find(key, items, &is_wanted);
        };
        // Without branches, so that a search of a constant array folds into a table.
        (0..len).rev().map(Word::Const).try_fold(Word::Const(-1), |found, index| {
            let item = self.item(items, index)?;
            let is_here = is_wanted(self, item, index)?;
            Ok(self.ir.select(is_here, index, found))
        })
    }

    /// The index of the first item that passes the test, or -1.
    fn find(
        &mut self,
        key: usize,
        items: &Value,
        test: &dyn Fn(&mut Self, Value, Word) -> Lowered<Word>,
    ) -> Lowered<Word> {
        let found = self.each(key, items, &|this, item, index, exits| {
            let passes = test(this, item, index)?;
            let fails = this.ir.not(passes);
            this.leave_unless(fails, Value::Int(index), exits)
        })?;
        let or_none =
            |found| if found == Value::Unit { Value::Int(Word::Const(-1)) } else { found };
        let found = self.split(found, &mut |_, found| Ok(or_none(found)))?;
        self.int(found)
    }

    pub(super) fn arrays_equal(&mut self, key: usize, a: &Value, b: &Value) -> Lowered {
        let same_len = self.ir.binary(Op::Eq, a.len(), b.len());
        let compare = |this: &mut Self| {
            let differing = this.find(key, a, &|this, item, index| {
                let most = this.ir.interval(b.len()).high;
                let index = this.ir.narrowed(index, Interval::new(0, (most - 1).max(0)));
                let other = this.item(b, index)?;
                let same = this.equal(key + 1, item, other)?;
                Ok(this.ir.not(same))
            })?;
            Ok(this.report_find("all", differing))
        };
        self.choose(same_len, compare, |_| Ok(Value::Bool(Word::ZERO)))
    }
}
