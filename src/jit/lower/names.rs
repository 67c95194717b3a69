//! The names of a record's objects, which are strings that cost little more than numbers.
//!
//! A name is an ordinary string in one of the program's tables. Tables lie side by side, so its address
//! suggests its object's number, and one comparison confirms that. Characters are read only if the script
//! has made the string itself.

use std::rc::Rc;

use foldhash::HashMap;

use super::arrays::characters_of;
use super::state::{Lowered, Lowering};
use super::types::{Fixed, Type};
use super::value::{Array, Value};
use crate::jit::ir::{Interval, Op, Word};

/// The most words of other tables that may lie among the names. Names beyond those are found by hashing.
const MAX_GAPS: usize = 1 << 16;

/// The words of a string or an array within an array: its address, its length and its room.
pub(super) const ROW_WORDS: usize = 3;

pub(super) struct Names {
    names: Rc<[String]>,
    /// By number.
    pub(super) array: Array,
    /// The table of each name.
    tables: Vec<Word>,
    /// The address of the first name, the count of words from there to the end of the last, and a table
    /// of the number of the name at each of those words.
    first: Word,
    span: Word,
    numbers: Word,
}

impl Names {
    pub(super) fn all(&self) -> Interval {
        Interval::new(0, self.names.len().max(1) as i64 - 1)
    }
}

impl Lowering<'_> {
    pub(super) fn names(&mut self, names: &Rc<[String]>) -> Rc<Names> {
        if let Some(known) = self.names.iter().find(|known| known.names == *names) {
            return Rc::clone(known);
        }
        let tables: Vec<Word> = names.iter().map(|it| self.ir.table(characters_of(it))).collect();
        let row = |(&table, name): (&Word, &String)| {
            [table, Word::count(name.chars().count()), Word::ZERO]
        };
        let address = self.ir.table(tables.iter().zip(names.iter()).flat_map(row).collect());
        let number_of: HashMap<Word, usize> = tables.iter().copied().zip(0..).collect();
        // The tables are walked backward, from the last name to the first.
        let (mut numbers, mut first, mut left, mut gaps) = (Vec::new(), address, names.len(), 0);
        for (table, words) in self.ir.tables.iter().enumerate().rev() {
            match number_of.get(&Word::Table(table)) {
                Some(_) => left -= 1,
                None if left == names.len() => continue,
                None => gaps += words.len(),
            }
            if gaps > MAX_GAPS {
                break;
            }
            first = Word::Table(table);
            numbers.resize(
                numbers.len() + words.len(),
                Word::count(*number_of.get(&first).unwrap_or(&0)),
            );
            if left == 0 {
                break;
            }
        }
        numbers.reverse();
        let (item, len) = (Rc::new(Type::Text(Interval::NATURAL)), Word::count(names.len()));
        let made = Rc::new(Names {
            names: Rc::clone(names),
            array: Array { item, address, len, room: Word::ZERO },
            tables,
            first,
            span: Word::count(numbers.len()),
            numbers: self.ir.table(numbers),
        });
        self.names.push(Rc::clone(&made));
        made
    }

    /// The number of the object that has a name. It faults if there is none.
    pub(super) fn number_of(&mut self, names: &Names, name: Value) -> Lowered<Word> {
        let number = self.split(name, &mut |this, name| match &name {
            Value::Fixed(Fixed::Text(text)) => {
                let number = names.names.iter().position(|name| name == text.as_str());
                number.map_or_else(|| this.fault(), |it| Ok(Value::Int(Word::count(it))))
            }
            Value::Text(text) if !names.names.is_empty() => {
                let [guess, is_right] = this.guess_number(names, text);
                let search = |this: &mut Self| {
                    let all = Value::Array(names.array.clone());
                    let found = this.index_of(names.names.as_ptr().addr(), &all, &name)?;
                    this.within(found, names.all()).map(Value::Int)
                };
                this.choose(is_right, |_| Ok(Value::Int(guess)), search)
            }
            _ => this.fault(),
        })?;
        self.int(number)
    }

    /// The number that a string's address suggests, and whether the string is that very name.
    fn guess_number(&mut self, names: &Names, text: &Array) -> [Word; 2] {
        let ir = &mut self.ir;
        let bytes = ir.binary(Op::Sub, text.address, names.first);
        let offset = ir.binary(Op::Shr, bytes, Word::Const(3));
        let is_near = ir.binary(Op::Below, offset, names.span);
        let offset = ir.select(is_near, offset, Word::ZERO);
        let guess = ir.load(names.numbers, offset, names.all(), true);
        let row = ir.binary(Op::Mul, guess, Word::count(ROW_WORDS));
        let [address, len] = [(0, text.address), (1, text.len)].map(|(part, given)| {
            let index = ir.binary(Op::Add, row, Word::Const(part));
            let known = ir.load(names.array.address, index, Interval::ANY, true);
            ir.binary(Op::Eq, known, given)
        });
        [guess, ir.binary(Op::And, address, len)]
    }

    /// The index of a string in a constant array of strings, or -1. If the string is an object's name,
    /// that is read from a table. Otherwise `search` finds it.
    pub(super) fn index_by_name(
        &mut self,
        keys: &Array,
        wanted: &Value,
        search: &dyn Fn(&mut Self) -> Word,
    ) -> Lowered<Word> {
        let (Value::Text(text), Word::Table(table), Word::Const(len)) =
            (wanted, keys.address, keys.len)
        else {
            return Ok(search(self));
        };
        let indexes_of = |names: &Rc<Names>| {
            let tables = &self.ir.tables;
            let chars =
                |address: Word| if let Word::Table(it) = address { &tables[it][..] } else { &[] };
            // Of equal keys, the first is found.
            let rows = tables[table].chunks(ROW_WORDS).take(len as usize).enumerate().rev();
            let key = |(index, row): (usize, &[Word])| {
                Some((chars(row[0]).get(..row[1].constant()? as usize)?, index))
            };
            let index_of: HashMap<&[Word], usize> = rows.map(key).collect::<Option<_>>()?;
            let index = |&name: &Word| {
                index_of.get(chars(name)).map_or(Word::Const(-1), |&it| Word::count(it))
            };
            let indexes: Vec<Word> = names.tables.iter().map(index).collect();
            indexes.iter().any(|&it| it != Word::Const(-1)).then(|| (Rc::clone(names), indexes))
        };
        let Some((names, indexes)) = self.names.iter().find_map(indexes_of) else {
            return Ok(search(self));
        };
        let (indexes, [guess, is_right]) =
            (self.ir.table(indexes), self.guess_number(&names, text));
        let read = |this: &mut Self| {
            Ok(Value::Int(this.ir.load(indexes, guess, Interval::new(-1, len - 1), true)))
        };
        let found = self.choose(is_right, read, |this| Ok(Value::Int(search(this))))?;
        self.int(found)
    }

    /// Whether two strings are equal, in a program that has names. Two names are mostly the very same
    /// string, or differ in their length or their last character.
    pub(super) fn names_equal(&mut self, key: usize, a: &Array, b: &Array) -> Lowered<Word> {
        let same_len = self.ir.binary(Op::Eq, a.len, b.len);
        let same_address = self.ir.binary(Op::Eq, a.address, b.address);
        let is_empty = self.ir.not(a.len);
        let is_settled = self.ir.binary(Op::Or, same_address, is_empty);
        let compare = |this: &mut Self| {
            let last = this.ir.binary(Op::Sub, a.len, Word::ONE);
            let [x, y] = [a, b].map(|it| this.ir.load(it.address, last, Interval::ANY, false));
            let same_end = this.ir.binary(Op::Eq, x, y);
            let [a, b] = [a, b].map(|it| Value::Array(it.clone()));
            let whole = |this: &mut Self| this.arrays_equal(key, &a, &b).map(Value::Bool);
            this.choose(same_end, whole, |_| Ok(Value::Bool(Word::ZERO)))
        };
        let alike =
            |this: &mut Self| this.choose(is_settled, |_| Ok(Value::Bool(Word::ONE)), compare);
        let same = self.choose(same_len, alike, |_| Ok(Value::Bool(Word::ZERO)))?;
        self.truth(same)
    }
}
