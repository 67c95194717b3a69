//! Rhai's functions that read an array without changing it.

use super::slices::Span;
use super::state::{Lowered, Lowering};
use super::types::Type;
use super::value::{Array, Value};
use crate::jit::ir::{Interval, Op, Service, ShortRows, Word, row_index};

/// Up to this length, a search for a number is unrolled.
const MAX_SPELLED_OUT: i64 = 32;

/// A constant array of strings, or of arrays of numbers, is searched by hashing if it is longer.
const MAX_SCANNED: i64 = 4;

/// A condition that says whether to keep a value, and the value.
type Offer = (Word, Value);

impl Lowering<'_> {
    /// Lowers a method that does not change its array. No argument may be a union.
    pub(super) fn query(
        &mut self,
        key: usize,
        name: &str,
        items: &Value,
        args: &[Value],
    ) -> Lowered {
        match (name, args) {
            ("len", []) => Ok(Value::Int(items.len())),
            ("is_empty", []) => Ok(Value::Bool(self.ir.not(items.len()))),
            ("get", [Value::Int(index)]) => self.item_or_unit(items, *index),
            ("extract", _) => {
                let span = self.span(name, items.len(), args)?;
                self.slice(items, span)
            }
            ("order" | "order_desc", []) => self.sorted(key, items, None, name == "order_desc"),
            ("order" | "order_by", [comparer]) => self.sorted_by(key, items, comparer),
            ("map", [function]) => self.collect(key, items, &|this, item, index| {
                Ok((Word::ONE, this.call_on_item(name, function, None, item, index)?))
            }),
            ("filter", [test]) => self.collect(key, items, &|this, item, index| {
                Ok((this.passes(name, test, item.clone(), index)?, item))
            }),
            ("for_each", [function]) => self.each(key, items, &|this, item, index, _| {
                this.call_on_item(name, function, None, item, index).map(drop)
            }),
            ("zip", [others, function]) if others.is_array() => {
                let to = self.ir.binary(Op::Min, items.len(), others.len());
                let items = self.slice(items, Span { from: Word::ZERO, to })?;
                self.collect(key, &items, &|this, item, index| {
                    let mut args = vec![item, this.item_within(others, index)?];
                    args.extend((!this.takes(function, 2)).then_some(Value::Int(index)));
                    Ok((Word::ONE, this.call_value(name, function, args)?))
                })
            }
            ("reduce", [function, start @ ..]) if start.len() < 2 => {
                let start = start.first().cloned().unwrap_or(Value::Unit);
                self.fold(key, start, items, &|this, so_far, item, index| {
                    this.call_on_item(name, function, Some(so_far), item, index)
                })
            }
            ("find", [test]) => self.each(key, items, &|this, item, index, exits| {
                let passes = this.passes(name, test, item.clone(), index)?;
                let fails = this.ir.not(passes);
                this.leave_unless(fails, item, exits)
            }),
            ("find_map", [function]) => self.each(key, items, &|this, item, index, exits| {
                let found = this.call_on_item(name, function, None, item, index)?;
                let is_nothing = this.equal(key + 1, found.clone(), Value::Unit)?;
                this.leave_unless(is_nothing, found, exits)
            }),
            ("some" | "all" | "index_of", [test]) if test.is_function() => {
                let found = self.find(key, items, &|this, item, index| {
                    let passes = this.passes(name, test, item, index)?;
                    Ok(if name == "all" { this.ir.not(passes) } else { passes })
                })?;
                Ok(self.report_find(name, found))
            }
            ("contains" | "index_of", [wanted]) if !wanted.is_function() => {
                let found = self.index_of(key, items, wanted)?;
                Ok(self.report_find(name, found))
            }
            ("index_of", [wanted, Value::Int(start)]) if !wanted.is_function() => {
                self.search_from(items, *start, &|this, rest| this.index_of(key, rest, wanted))
            }
            _ => self.unsupported(format_args!("`{name}` on an array")),
        }
    }

    pub(super) fn passes(
        &mut self,
        name: &str,
        test: &Value,
        item: Value,
        index: Word,
    ) -> Lowered<Word> {
        let answer = self.call_on_item(name, test, None, item, index)?;
        self.is_true(answer)
    }

    /// An array with a value for each item, if `make` says that it is wanted.
    pub(super) fn collect(
        &mut self,
        key: usize,
        items: &Value,
        make: &dyn Fn(&mut Self, Value, Word) -> Lowered<Offer>,
    ) -> Lowered {
        let skips = std::cell::Cell::new(false);
        let collected = self.fold(key, Value::list([]), items, &|this, so_far, item, index| {
            let (is_wanted, value) = make(this, item, index)?;
            skips.set(skips.get() || is_wanted != Word::ONE);
            let push = |this: &mut Self| this.pushed(so_far.clone(), value);
            this.choose(is_wanted, push, |_| Ok(so_far.clone()))
        })?;
        // A loop forgets how many items it has pushed, but a constant length is worth knowing.
        let len = match *items {
            Value::Range(range) => self.extent(range)?.0,
            Value::Record(..) => return Ok(collected),
            _ if items.is_text() => self.chars(items).len(),
            _ => items.len(),
        };
        Ok(match collected {
            Value::Array(array) if !skips.get() => Value::Array(Array { len, ..array }),
            other => other,
        })
    }

    pub(super) fn fold(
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

    pub(super) fn report_find(&mut self, name: &str, index: Word) -> Value {
        match name {
            "index_of" => Value::Int(index),
            "all" => Value::Bool(self.ir.binary(Op::Lt, index, Word::ZERO)),
            _ => Value::Bool(self.ir.binary(Op::Le, Word::ZERO, index)),
        }
    }

    /// Searches the items from `start` on, and gives an index into the whole array, or -1.
    pub(super) fn search_from(
        &mut self,
        items: &Value,
        start: Word,
        search: &dyn Fn(&mut Self, &Value) -> Lowered<Word>,
    ) -> Lowered {
        let from = self.clamped(start, items.len());
        let rest = self.slice(items, Span { from, to: items.len() })?;
        let found = search(self, &rest)?;
        let is_missing = self.ir.binary(Op::Lt, found, Word::ZERO);
        let skipped = self.ir.select(is_missing, Word::ZERO, from);
        Ok(Value::Int(self.ir.binary(Op::Add, found, skipped)))
    }

    /// The index of the first item that equals `wanted`, or -1.
    pub(super) fn index_of(&mut self, key: usize, items: &Value, wanted: &Value) -> Lowered<Word> {
        if let Some(found) = self.index_by_hashing(items, wanted)? {
            return Ok(found);
        }
        let is_wanted = |this: &mut Self, item, _| this.equal(key + 1, item, wanted.clone());
        let (Word::Const(len @ ..=MAX_SPELLED_OUT), Value::Int(_) | Value::Char(_)) =
            (items.len(), wanted)
        else {
            return self.find(key, items, &is_wanted);
        };
        // Without branches, so that a search of a constant array folds into a table.
        (0..len).rev().map(Word::Const).try_fold(Word::Const(-1), |found, index| {
            let item = self.item(items, index)?;
            let is_here = is_wanted(self, item, index)?;
            Ok(self.ir.select(is_here, index, found))
        })
    }

    /// Looks a string, or an array of whole numbers, up in a constant array of such.
    pub(super) fn index_by_hashing(
        &mut self,
        items: &Value,
        wanted: &Value,
    ) -> Lowered<Option<Word>> {
        let Some(len) = items.len().constant().filter(|&len| len > MAX_SCANNED) else {
            return Ok(None);
        };
        let is_constant = matches!((items, wanted), (Value::List(_), Value::Fixed(_)));
        let rows = self.item_type(items).as_array();
        let row = match &rows {
            Type::Text(_) if wanted.is_text() && !is_constant => self.chars(wanted),
            Type::Array(item, _)
                if matches!((&**item, &*self.item_type(wanted)), (Type::Int(_), Type::Int(_))) =>
            {
                wanted.clone()
            }
            _ => return Ok(None),
        };
        let mark = self.ir.mark();
        let array = self.in_memory(items, &rows)?;
        let Some((service, index)) = self.hash_index(&array) else {
            self.ir.go_back(mark);
            return Ok(None);
        };
        let row = self.in_memory(&row, &Type::NEVER)?;
        let search =
            |this: &mut Self| this.service(service, [index, array.address, row.address, row.len]);
        let found = self.index_by_name(&array, wanted, &search)?;
        Ok(Some(self.ir.narrowed(found, Interval::new(-1, len - 1))))
    }

    /// The service that finds a row, and the table that it needs, if the array's rows are all constant.
    fn hash_index(&mut self, array: &Array) -> Option<(Service, Word)> {
        if let Some(known) = self.indexes.get(&[array.address, array.len]) {
            return Some(*known);
        }
        let (Word::Table(table), Word::Const(len)) = (array.address, array.len) else {
            return None;
        };
        let (mut words, mut spans) = (Vec::new(), Vec::new());
        for row in self.ir.tables[table].chunks(3).take(len as usize) {
            let [Word::Table(row), Word::Const(len), _] = *row else { return None };
            spans.push(words.len()..words.len() + len as usize);
            for word in self.ir.tables[row].get(..len as usize)? {
                words.push(word.constant()?);
            }
        }
        let rows: Vec<&[i64]> = spans.into_iter().map(|span| &words[span]).collect();
        let (service, index) = match ShortRows::index(&rows) {
            Some(index) => (Service::FindShort, index),
            None => (Service::Find, row_index(&rows)),
        };
        let found = (service, self.ir.new_table(index.into_iter().map(Word::Const).collect()));
        self.indexes.insert([array.address, array.len], found);
        Some(found)
    }

    /// The index of the first item that passes the test, or -1.
    pub(super) fn find(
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
}
