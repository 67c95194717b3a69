//! Lowers the properties and methods of records, such as boards, from their `Layout`.

use std::rc::Rc;

use rhai::Dynamic;

use super::state::{Lowered, Lowering, address_of};
use super::types::{Fixed, Kind, Type};
use super::value::{Array, Value};
use crate::jit::ir::{Interval, NativeCall, Op, Service, Word};
use crate::jit::layout::{Accessor, Column, Native};

/// The longest record that `==` and `to_array` accept, since they emit code for every word.
const MAX_SPELLED_OUT: usize = 256;

fn below(len: usize) -> Interval {
    Interval::new(0, len as i64 - 1)
}

impl Lowering<'_> {
    /// `record.name(args)`, or without any `args` the property `record.name`.
    pub(super) fn access(
        &mut self,
        kind: &Kind,
        address: Word,
        name: &str,
        args: Option<&[Value]>,
    ) -> Lowered {
        // Of the properties, only `len` is also a function.
        let args = args.filter(|args| !(args.is_empty() && name == "len"));
        let member = (address_of(&*kind.0), name.to_owned(), args.map(<[Value]>::len));
        if let Some((_, known)) = self.members.get(&member) {
            return self.constant_member(known.clone(), args);
        }
        let constant = match args {
            Some([Value::Record(other, Word::Table(table))]) if other == kind => self.ir.tables
                [*table]
                .iter()
                .map(|word| word.constant())
                .collect::<Option<Vec<_>>>(),
            _ => None,
        };
        let unknown = |this: &mut Self| match &*kind.0.name {
            container @ ("set" | "dict") => this.refuse(format!(
                "it reads a {container}, where only a map or an array would compile"
            )),
            other => this.unsupported(format_args!("`{name}` on a {other}")),
        };
        let Some(accessor) = (kind.0.accessor)(name, constant.as_deref()) else {
            return unknown(self);
        };
        Ok(Value::Int(match (accessor, args) {
            (Accessor::Constant(value), None) | (Accessor::Table(value), Some([_])) => {
                let size = self.ir.size();
                let value = self.constant(&value)?;
                if self.ir.size() == size {
                    self.members.insert(member, (kind.clone(), value.clone()));
                }
                return self.constant_member(value, args);
            }
            (Accessor::Entry(column, index), None) => {
                self.entry(&column, address, Word::count(index))?
            }
            (Accessor::Lookup(column), Some([index])) => {
                let index = self.int(index.clone())?;
                self.entry(&column, address, index)?
            }
            (Accessor::Mapped(column, table), Some([index])) => {
                let index = self.int(index.clone())?;
                let entry = self.entry(&column, address, index)?;
                let entry = self.within(entry, below(table.len()))?;
                return self
                    .item(&Value::list(table.into_iter().map(Word::Const).map(Value::Int)), entry);
            }
            (Accessor::Grid(column, cols), Some([row, col])) => {
                let (row, col) = (self.int(row.clone())?, self.int(col.clone())?);
                let (row, col) =
                    (self.within(row, below(column.len() / cols))?, self.within(col, below(cols))?);
                let first = self.ir.binary(Op::Mul, row, Word::count(cols));
                let index = self.ir.binary(Op::Add, first, col);
                self.entry(&column, address, index)?
            }
            (Accessor::Items(column), Some([])) => return self.items(&column, address),
            (Accessor::Score(code), Some([])) => self.native(kind, code, [address; 2], 0)?.0,
            (Accessor::Distance(code), Some([Value::Record(other, second)])) if other == kind => {
                self.native(kind, code, [address, *second], 0)?.0
            }
            (Accessor::Estimate(goal, code), Some(args @ ([] | [_])))
                if args
                    .iter()
                    .all(|it| matches!(it, Value::Record(it, _) if it.0.kind == Some(goal))) =>
            {
                self.native(kind, code, [address; 2], 0)?.0
            }
            (Accessor::Named(find), Some(args @ ([] | [Value::Fixed(Fixed::Text(_))]))) => {
                let name =
                    if let [Value::Fixed(Fixed::Text(name))] = args { Some(&**name) } else { None };
                let Some(value) = find(name) else { return self.fault() };
                return self.constant(&value);
            }
            (Accessor::Holds(relations), Some(args)) => {
                return self.holds((kind, address), &*relations, args);
            }
            (Accessor::Facts(relations), Some(args)) => {
                return self.facts((kind, address), &*relations, args);
            }
            (Accessor::Text(len, code), Some([])) => {
                let (address, len) =
                    (self.native(kind, code, [address; 2], len)?.1, Word::count(len));
                return Ok(Value::Text(Array {
                    item: Rc::new(Type::Char),
                    address,
                    len,
                    room: len,
                }));
            }
            (Accessor::Records(most, code), Some([])) => {
                return self.records(kind, address, most, code);
            }
            _ => return unknown(self),
        }))
    }

    /// Lowers `board(items)` or `queens(items)`. The layout is that of a sample of the same size.
    pub(super) fn make_record(&mut self, name: &str, items: &Value) -> Lowered {
        let (sample, items) = match items {
            Value::Fixed(Fixed::Text(text)) => {
                let Some(record) = self.host.make(name, text.clone().into()) else {
                    return self.fault();
                };
                let address = self.ir.table(record.words.into_iter().map(Word::Const).collect());
                return Ok(Value::record(&record.layout, address));
            }
            Value::Record(kind, _) if name == "board" && kind.0.type_name == name => {
                return Ok(items.clone());
            }
            _ if items.is_array() => self.sample_of(name, items)?,
            _ => return self.no_rule(name, std::slice::from_ref(items)),
        };
        let Some(layout) = self.host.make(name, sample).map(|record| record.layout) else {
            return self.fault();
        };
        let Some(Accessor::FromItems(words, code)) = (layout.accessor)("new", None) else {
            return self.unsupported(format_args!("`{name}`"));
        };
        let (items, index) =
            (self.in_memory(&items, &Type::NEVER)?, Word::count(self.natives.len()));
        self.natives.push(NativeCall { code, words, room: layout.words });
        let (has_all, address) = (
            self.ir.binary(Op::Eq, items.len, Word::count(words)),
            self.allocate(Word::count(layout.words))?,
        );
        self.guard(has_all)?;
        let is_valid =
            self.service(Service::Native, [index, items.address, items.address, address]);
        self.guard(is_valid).map(|()| Value::record(&layout, address))
    }

    /// The numbers from 0 up, in the shape of an array of numbers or of rows; and its own numbers.
    fn sample_of(&mut self, name: &str, items: &Value) -> Lowered<(Dynamic, Value)> {
        let is_int = |of: &Type| matches!(of, Type::Int(_));
        match (items.len(), &self.item_type(items).as_array()) {
            (Word::Const(len), of) if is_int(of) => Ok(((0..len).collect(), items.clone())),
            (Word::Const(rows), Type::Array(of, cols))
                if is_int(of) && cols.single().is_some() && rows <= MAX_SPELLED_OUT as i64 =>
            {
                let row = |row: i64| (row * cols.low..(row + 1) * cols.low).collect::<Dynamic>();
                let parts = (0..rows)
                    .map(|row| self.item(items, Word::Const(row)))
                    .collect::<Lowered<Vec<_>>>()?;
                Ok(((0..rows).map(row).collect(), self.joined(&parts)?))
            }
            _ => self.unsupported(format_args!(
                "`{name}` on an array that may vary in its length, or hold anything but integers"
            )),
        }
    }

    /// A constant, or its entry at the one argument.
    fn constant_member(&mut self, value: Value, args: Option<&[Value]>) -> Lowered {
        let Some([index]) = args else { return Ok(value) };
        let index = self.int(index.clone())?;
        let index = self.within(index, Interval::NATURAL)?;
        let index = self.checked_index(index, value.len())?;
        let entry = self.item(&value, index)?;
        self.split(entry, &mut |this, entry| {
            if entry == Value::Unit { this.fault() } else { Ok(entry) }
        })
    }

    pub(super) fn iterated(&mut self, kind: &Kind) -> Lowered<Column> {
        match (kind.0.accessor)("for", None) {
            Some(Accessor::Items(column)) => Ok(column),
            _ => self.unsupported(format_args!("`for` on a {}", kind.0.name)),
        }
    }

    /// Reads one entry of a column. The entry is checked as well as the index, so that later reads
    /// are safe even if a domain supplies values outside the range that it declared.
    pub(super) fn entry(&mut self, column: &Column, address: Word, index: Word) -> Lowered<Word> {
        let index = self.within(index, below(column.len()))?;
        let (op, len) = match *column {
            Column::Words { first, ref values, .. } => {
                let index = self.ir.binary(Op::Add, index, Word::count(first));
                let entry = self.ir.load(address, index, Interval::ANY, true);
                return self.within(entry, Interval::new(*values.start(), *values.end()));
            }
            Column::Nibbles { len } => (Op::Nibble, len),
            Column::NibblePlaces { len } => (Op::FindNibble, len),
        };
        let word = self.ir.load(address, Word::ZERO, Interval::ANY, true);
        let entry = self.ir.binary(op, word, index);
        // A valid entry is already below `len`, so `Min` changes nothing. It proves the bound as a
        // check would, but without a branch.
        Ok(if self.ir.interval(entry).is_within(below(len)) {
            entry
        } else {
            self.ir.binary(Op::Min, entry, Word::count(len - 1))
        })
    }

    fn items(&mut self, column: &Column, address: Word) -> Lowered {
        if column.len() > MAX_SPELLED_OUT {
            return self.unsupported("`to_array` on so large a value");
        }
        let entries =
            (0..column.len()).map(|index| self.entry(column, address, Word::count(index)));
        Ok(Value::list(entries.collect::<Lowered<Vec<_>>>()?.into_iter().map(Value::Int)))
    }

    pub(super) fn records_equal(&mut self, kind: &Kind, a: Word, b: Word) -> Lowered<Word> {
        if !matches!((kind.0.accessor)("==", None), Some(Accessor::SameWords))
            || kind.0.words > MAX_SPELLED_OUT
        {
            return self.unsupported(format_args!("`==` on a {}", kind.0.name));
        }
        Ok((0..kind.0.words).map(Word::count).fold(Word::ONE, |all, index| {
            let [a, b] = [a, b].map(|address| self.ir.load(address, index, Interval::ANY, true));
            let same = self.ir.binary(Op::Eq, a, b);
            self.ir.binary(Op::And, all, same)
        }))
    }

    /// Emits a call to a native. Gives its result, and the address of the `size` words that it may write.
    pub(super) fn native(
        &mut self,
        kind: &Kind,
        code: Native,
        [a, b]: [Word; 2],
        size: usize,
    ) -> Lowered<(Word, Word)> {
        let (words, index) = (kind.0.words, Word::count(self.natives.len()));
        self.natives.push(NativeCall { code, words, room: size });
        let room = if size == 0 { Word::ZERO } else { self.allocate(Word::count(size))? };
        Ok((self.service(Service::Native, [index, a, b, room]), room))
    }

    fn records(&mut self, kind: &Kind, address: Word, most: usize, code: Native) -> Lowered {
        let (count, first) = self.native(kind, code, [address; 2], most * kind.0.words)?;
        let len = self.within(count, below(most + 1))?;
        let addresses: Vec<Word> = (0..most)
            .map(|i| self.ir.binary(Op::Add, first, Word::count(8 * i * kind.0.words)))
            .collect();
        let address = self.allocate(Word::count(most))?;
        self.store_words(address, Word::ZERO, &addresses);
        Ok(Value::Array(Array {
            item: Rc::new(Type::Record(kind.clone())),
            address,
            len,
            room: len,
        }))
    }
}
