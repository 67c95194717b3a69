//! Dictionaries: maps that are large, or that gain keys at run time.
//!
//! A dictionary is an array of keys, an array of values, and an array that is a hash index of the keys.
//! A flag says whether the keys are sorted. While they are, the index may be empty: the first key to be added or removed
//! then makes it.

use std::rc::Rc;

use super::maps::Change;
use super::state::{Lowered, Lowering};
use super::types::Type;
use super::value::{Array, Value};
use crate::jit::ir::{Interval, Op, Service, Word};
use crate::jit::layout::Object;

const FIELDS: [&str; 4] = ["keys", "values", "index", "$is_sorted"];

/// An index has 2 words, and 3 for each key that it has room for.
const INDEX_WORDS: [i64; 2] = [2, 3];

/// A new index has room for at most this many times the keys.
const GROWTH: i64 = 4;

/// The type of any dictionary with such values.
pub(super) fn dictionary_type(values: Type) -> Type {
    let array = |of: Type| Type::Array(Rc::new(of.in_memory()), Interval::NATURAL);
    let columns = [Type::Text(Interval::NATURAL), values, Type::Int(Interval::ANY)].map(array);
    Type::Object(
        Object::Dictionary,
        FIELDS.map(Into::into).into_iter().zip(columns.into_iter().chain([Type::Bool])).collect(),
    )
}

fn is_sorted(map: &Value) -> Word {
    match map {
        Value::Object(_, parts) if let Value::Bool(is_sorted) = parts[3].1 => is_sorted,
        _ => Word::ONE,
    }
}

fn dictionary(parts: [Value; 3], is_sorted: Word) -> Value {
    let parts = parts.into_iter().chain([Value::Bool(is_sorted)]);
    Value::Object(Object::Dictionary, FIELDS.map(Into::into).into_iter().zip(parts).collect())
}

/// A map's keys, its values and its index, each as a list or an array.
pub(super) fn parts_of(map: &Value) -> [Value; 3] {
    match map {
        Value::Map(fields) => [
            Value::list(fields.iter().map(|field| Value::text(field.0.clone()))),
            Value::list(fields.iter().map(|field| field.1.clone())),
            Value::list([]),
        ],
        Value::Object(_, parts) => [0, 1, 2].map(|index| parts[index].1.clone()),
        _ => [(); 3].map(|()| Value::list([])),
    }
}

impl<'h> Lowering<'h> {
    pub(super) fn as_dictionary(&mut self, map: &Value) -> Lowered {
        self.check_unlinked(map)?;
        let [keys, values, index] = parts_of(map);
        let keys = self.keys_in_memory(&keys)?;
        self.dictionary_of(keys, values, &index, is_sorted(map))
    }

    pub(super) fn dictionary_of(
        &mut self,
        keys: Array,
        values: Value,
        index: &Value,
        is_sorted: Word,
    ) -> Lowered {
        let values = self.alike(values)?;
        let columns = [
            keys,
            self.in_memory(&values, &Type::NEVER)?,
            self.in_memory(index, &Type::Int(Interval::ANY))?,
        ];
        Ok(dictionary(columns.map(Value::Array), is_sorted))
    }

    fn keys_in_memory(&mut self, keys: &Value) -> Lowered<Array> {
        self.in_memory(keys, &Type::Text(Interval::NATURAL))
    }

    /// A map's keys and its values, in the order of the keys.
    pub(super) fn columns(&mut self, key: usize, map: &Value) -> Lowered<[Value; 2]> {
        let [keys, values, _] = parts_of(map);
        let sort = |this: &mut Self| {
            let order = this.sorted_order(key + 3, &keys, &|this, pair| {
                let goes_after = this.operate(key + 4, ">", &pair)?;
                this.truth(goes_after)
            })?;
            let in_order = |column: &Value| {
                let column = this.in_memory(column, &Type::NEVER)?;
                this.rearranged(&column, &|this, index| {
                    this.ir.load(order, index, Interval::ANY, false)
                })
            };
            [&keys, &values].into_iter().map(in_order).collect::<Lowered<Vec<_>>>().map(Value::list)
        };
        let both =
            self.choose(is_sorted(map), |_| Ok(Value::list([keys.clone(), values.clone()])), sort)?;
        Ok([self.item(&both, Word::ZERO)?, self.item(&both, Word::ONE)?])
    }

    /// Whether a string is among a map's keys, and if so its index in `parts_of`.
    pub(super) fn find_key(&mut self, map: &Value, name: &Value) -> Lowered<[Word; 2]> {
        let [keys, _, index] = parts_of(map);
        let keys = self.keys_in_memory(&keys)?;
        let found = match self
            .index_by_hashing(&Value::Array(keys.clone()), name)?
            .filter(|_| index.len() == Word::ZERO)
        {
            Some(found) => found,
            None => self.search_keys(&keys, &index, name)?,
        };
        Ok([self.ir.binary(Op::Le, Word::ZERO, found), found])
    }

    /// The index of a key, or -1.
    fn search_keys(&mut self, keys: &Array, index: &Value, name: &Value) -> Lowered<Word> {
        let chars = self.chars(name);
        let chars = self.in_memory(&chars, &Type::Char)?;
        let by_hashing =
            |this: &mut Self| {
                let index = this.in_memory(index, &Type::NEVER)?;
                Ok(Value::Int(this.service(
                    Service::Find,
                    [index.address, keys.address, chars.address, chars.len],
                )))
            };
        let by_halving = |this: &mut Self| {
            let rank =
                this.service(Service::Rank, [keys.address, keys.len, chars.address, chars.len]);
            let rank = this.ir.narrowed(rank, Interval::new(0, this.ir.interval(keys.len).high));
            let there = this.item_or_unit(&Value::Array(keys.clone()), rank)?;
            let is_found = this.equal(0, there, name.clone())?;
            Ok(Value::Int(this.ir.select(is_found, rank, Word::Const(-1))))
        };
        let is_indexed = self.ir.binary(Op::Ne, index.len(), Word::ZERO);
        let found = self.choose(is_indexed, by_hashing, by_halving)?;
        self.int(found)
    }

    /// The dictionary with the value at one key changed. A missing key faults, unless it `may_be_new`.
    pub(super) fn with_value_at(
        &mut self,
        map: &Value,
        name: &Value,
        may_be_new: bool,
        change: Change<'_, 'h>,
    ) -> Lowered {
        let map = self.as_dictionary(map)?;
        let ([is_found, found], [keys, values, index]) =
            (self.find_key(&map, name)?, parts_of(&map));
        let replace = |this: &mut Self| {
            let found = this.ir.narrowed(found, Interval::NATURAL);
            Ok(dictionary(
                [
                    keys.clone(),
                    this.with_changed_item(values.clone(), found, change)?,
                    index.clone(),
                ],
                is_sorted(&map),
            ))
        };
        let add = |this: &mut Self| {
            let new = if may_be_new { change(this, Value::Unit)? } else { this.fault()? };
            let (all, more) =
                (this.keys_in_memory(&keys)?, this.ir.binary(Op::Add, keys.len(), Word::ONE));
            let is_last = |this: &mut Self| {
                let last = this.item_or_unit(&Value::Array(all.clone()), Word::Const(-1))?;
                let is_before = this.operate(0, ">", &[last, name.clone()])?;
                this.operate(0, "!", &[is_before])
            };
            let stays_sorted =
                this.choose(is_sorted(&map), is_last, |_| Ok(Value::Bool(Word::ZERO)))?;
            let (stays_sorted, index) =
                (this.truth(stays_sorted)?, this.index_with_room(&all, &index, more)?);
            let keys = this.pushed(keys.clone(), name.clone().shared())?;
            let address = this.keys_in_memory(&keys)?.address;
            this.service(Service::Enter, [index.address, address, all.len, Word::ZERO]);
            Ok(dictionary(
                [keys, this.pushed(values.clone(), new)?, Value::Array(index)],
                stays_sorted,
            ))
        };
        self.choose(is_found, replace, add)
    }

    /// The dictionary without the entry at an index. Its last entry moves there.
    pub(super) fn without_entry(&mut self, map: &Value, place: Word) -> Lowered {
        let [keys, values, index] = parts_of(map);
        let (all, place) =
            (self.keys_in_memory(&keys)?, self.ir.narrowed(place, Interval::NATURAL));
        let (index, last) = (
            self.index_with_room(&all, &index, all.len)?,
            self.ir.binary(Op::Sub, all.len, Word::ONE),
        );
        self.service(Service::Leave, [index.address, all.address, place, last]);
        let mut shorten = |column: Value| {
            let moved = self.item_within(&column, last)?;
            let column = self.with_item(column, place, moved)?;
            self.shortened(column, true).map(|[rest, _]| rest)
        };
        Ok(dictionary([shorten(keys)?, shorten(values)?, Value::Array(index)], Word::ZERO))
    }

    /// An index of the keys that may be written in place, and has room for `count` of them.
    fn index_with_room(&mut self, keys: &Array, index: &Value, count: Word) -> Lowered<Array> {
        let size = |this: &mut Self, times: i64| {
            let words = this.ir.binary(Op::Mul, count, Word::Const(times * INDEX_WORDS[1]));
            this.ir.binary(Op::Add, words, Word::Const(INDEX_WORDS[0]))
        };
        let (item, needed) = (Rc::new(Type::Int(Interval::ANY)), size(self, 1));
        let has_room = self.ir.binary(Op::Le, needed, index.len());
        let make = |this: &mut Self| {
            let room = size(this, GROWTH);
            let new = this.allocate_array(&item, room, room)?;
            let len = this.service(Service::Index, [new.address, room, keys.address, keys.len]);
            let len = this.ir.narrowed(len, Interval::NATURAL);
            Ok(Value::Array(Array { len, room: len, ..new }))
        };
        let index = self.choose(
            has_room,
            |this| this.writable(index, &item, index.len()).map(Value::Array),
            make,
        )?;
        self.in_memory(&index, &item)
    }
}
