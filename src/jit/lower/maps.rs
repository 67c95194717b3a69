//! Maps. One whose keys are known is held field by field. One that is large, or that gains keys at
//! run time, is a dictionary: a sorted array of keys, and an array of values.

use rhai::ImmutableString;

use super::state::{Lowered, Lowering};
use super::types::{Fixed, Type};
use super::value::{Array, Fields, Value};
use crate::jit::ir::{Interval, Op, Service, Word};
use crate::jit::layout::Object;

/// Gives the new value of a part of some larger value, from its old one.
pub(super) type Change<'a, 'h> = &'a dyn Fn(&mut Lowering<'h>, Value) -> Lowered;

fn dictionary([keys, values]: [Value; 2]) -> Value {
    Value::Object(Object::Dictionary, [("keys".into(), keys), ("values".into(), values)].into())
}

pub(super) fn field<'v>(fields: &'v Fields, name: &str) -> Option<&'v Value> {
    fields.iter().find(|field| field.0 == name).map(|field| &field.1)
}

fn with_field(fields: &Fields, name: &ImmutableString, value: Value) -> Fields {
    let mut fields = fields.to_vec();
    match fields.binary_search_by(|field| field.0.cmp(name)) {
        Ok(index) => fields[index].1 = value,
        Err(index) => fields.insert(index, (name.clone(), value)),
    }
    fields.into()
}

/// A map's keys and its values, each as a list or an array.
fn columns(map: &Value) -> [Value; 2] {
    match map {
        Value::Map(fields) => [
            Value::list(fields.iter().map(|field| Value::text(field.0.clone()))),
            Value::list(fields.iter().map(|field| field.1.clone())),
        ],
        Value::Object(_, parts) => [parts[0].1.clone(), parts[1].1.clone()],
        _ => [Value::list([]), Value::list([])],
    }
}

impl<'h> Lowering<'h> {
    pub(super) fn as_dictionary(&mut self, map: &Value) -> Lowered {
        let [keys, values] = columns(map);
        let (keys, values) = (self.keys_in_memory(&keys)?, self.alike(values)?);
        Ok(dictionary([Value::Array(keys), Value::Array(self.in_memory(&values, &Type::NEVER)?)]))
    }

    fn keys_in_memory(&mut self, keys: &Value) -> Lowered<Array> {
        self.in_memory(keys, &Type::Text(Interval::NATURAL))
    }

    /// Makes dictionaries of a list's items if they are maps with different keys, as the roads from
    /// each town are. They then have one type, instead of one each.
    pub(super) fn alike(&mut self, items: Value) -> Lowered {
        let Value::List(maps) = &items else { return Ok(items) };
        let differ = |pair: &[Value]| !pair[0].type_in(&self.ir).is_kin(&pair[1].type_in(&self.ir));
        if !maps.iter().all(Value::is_map) || !maps.windows(2).any(differ) {
            return Ok(items);
        }
        maps.iter().map(|map| self.as_dictionary(map)).collect::<Lowered<Vec<_>>>().map(Value::list)
    }

    /// Whether a string is among some sorted keys, and if so its index.
    fn find_key(&mut self, keys: &Value, name: &Value) -> Lowered<[Word; 2]> {
        let keys = self.keys_in_memory(keys)?;
        match self.index_by_hashing(&Value::Array(keys.clone()), name)? {
            Some(index) => Ok([self.ir.binary(Op::Le, Word::ZERO, index), index]),
            None => self.place_of_key(&keys, name),
        }
    }

    /// Like `find_key`, but for a missing key the index is where it belongs.
    fn place_of_key(&mut self, keys: &Array, name: &Value) -> Lowered<[Word; 2]> {
        let chars = self.chars(name);
        let chars = self.in_memory(&chars, &Type::Char)?;
        let index = self.service(Service::Rank, [keys.address, keys.len, chars.address, chars.len]);
        let index = self.ir.narrowed(index, Interval::new(0, self.ir.interval(keys.len).high));
        let there = self.item_or_unit(&Value::Array(keys.clone()), index)?;
        Ok([self.equal(0, there, name.clone())?, index])
    }

    /// The value at a key that is a string. If there is none, it is `default`, or else a fault.
    pub(super) fn looked_up(
        &mut self,
        map: &Value,
        name: &Value,
        default: Option<&Value>,
    ) -> Lowered {
        if let (Value::Map(fields), Value::Fixed(Fixed::Text(name))) = (map, name) {
            return field(fields, name).or(default).cloned().map_or_else(|| self.fault(), Ok);
        }
        let [keys, values] = columns(map);
        let [is_found, index] = self.find_key(&keys, name)?;
        let read = |this: &mut Self| {
            let values = this.alike(values)?;
            this.item_within(&values, index)
        };
        self.choose(is_found, read, |this| default.cloned().map_or_else(|| this.fault(), Ok))
    }

    /// Lowers a function that reads a map. No argument may be a union.
    pub(super) fn on_map(
        &mut self,
        key: usize,
        name: &str,
        map: &Value,
        args: &[Value],
    ) -> Lowered {
        let [keys, values] = columns(map);
        match (name, args) {
            ("len" | "is_empty", []) => self.query(key, name, &keys, args),
            ("keys", []) => Ok(keys),
            ("values", []) => Ok(values),
            ("get", [name]) if name.is_text() => self.looked_up(map, name, Some(&Value::Unit)),
            ("get", [name, default]) if name.is_text() => self.looked_up(map, name, Some(default)),
            ("contains", [name]) if name.is_text() => Ok(Value::Bool(match (map, name) {
                (Value::Map(fields), Value::Fixed(Fixed::Text(name))) => {
                    Word::Const(field(fields, name).is_some().into())
                }
                _ => self.find_key(&keys, name)?[0],
            })),
            _ => self.no_rule(name, &[std::slice::from_ref(map), args].concat()),
        }
    }

    /// The map after a method that changes it, and the method's own value.
    pub(super) fn mutated_map(
        &mut self,
        key: usize,
        name: &str,
        map: Value,
        args: &[Value],
    ) -> Lowered<[Value; 2]> {
        let changed = match (name, &map, args) {
            ("clear", _, []) => Value::Map([].into()),
            ("set", _, [name, value]) if name.is_text() => {
                self.with_entry(map, name, true, &|_, _| Ok(value.clone()))?
            }
            ("mixin", _, [other]) if other.is_map() => self.merged_maps(key, &map, other)?,
            ("fill_with", _, [other]) if other.is_map() => self.merged_maps(key, other, &map)?,
            ("remove", Value::Map(fields), [Value::Fixed(Fixed::Text(name))]) => {
                let others = fields.iter().filter(|field| field.0 != *name).cloned().collect();
                return Ok([
                    Value::Map(others),
                    field(fields, name).cloned().unwrap_or(Value::Unit),
                ]);
            }
            ("remove", _, [name]) if name.is_text() => {
                let map = self.as_dictionary(&map)?;
                let (removed, [keys, values]) =
                    (self.looked_up(&map, name, Some(&Value::Unit))?, columns(&map));
                let [is_found, index] = self.find_key(&keys, name)?;
                let remove = |this: &mut Self| {
                    Ok(dictionary([this.without(&keys, index)?, this.without(&values, index)?]))
                };
                return Ok([self.choose(is_found, remove, |_| Ok(map))?, removed]);
            }
            _ => return self.no_rule(name, &[&[map], args].concat()),
        };
        Ok([changed, Value::Unit])
    }

    /// The map with the value at one key changed. A missing key faults, unless it `may_be_new`.
    pub(super) fn with_entry(
        &mut self,
        map: Value,
        name: &Value,
        may_be_new: bool,
        change: Change<'_, 'h>,
    ) -> Lowered {
        match (&map, name) {
            (Value::Map(fields), Value::Fixed(Fixed::Text(name))) => {
                let Some(old) = field(fields, name).or(may_be_new.then_some(&Value::Unit)) else {
                    return self.fault();
                };
                Ok(Value::Map(with_field(fields, name, change(self, old.clone())?)))
            }
            // A map that has several keys already is taken to keep them, as a state does.
            (Value::Map(fields), _) if fields.len() > 1 || !may_be_new => {
                let [_, index] = self
                    .find_key(&columns(&map)[0], name)
                    .and_then(|found| self.guard(found[0]).map(|()| found))?;
                self.with_field_at(fields, index, 0, change)
            }
            _ => {
                let [keys, values] = columns(&self.as_dictionary(&map)?);
                let sorted = self.keys_in_memory(&keys)?;
                let [is_found, index] = self.place_of_key(&sorted, name)?;
                let replace = |this: &mut Self| {
                    let old = this.item_within(&values, index)?;
                    let new = change(this, old)?;
                    Ok(dictionary([keys.clone(), this.with_item(values.clone(), index, new)?]))
                };
                let add = |this: &mut Self| {
                    let new = if may_be_new { change(this, Value::Unit)? } else { this.fault()? };
                    Ok(dictionary([
                        this.inserted(&keys, index, name)?,
                        this.inserted(&values, index, &new)?,
                    ]))
                };
                self.choose(is_found, replace, add)
            }
        }
    }

    /// Changes the field whose index is known only at run time, and is at least `first`.
    fn with_field_at(
        &mut self,
        fields: &Fields,
        index: Word,
        first: usize,
        change: Change<'_, 'h>,
    ) -> Lowered {
        let Some((name, old)) = fields.get(first) else { return self.fault() };
        let is_it = self.ir.binary(Op::Eq, index, Word::count(first));
        let here =
            |this: &mut Self| Ok(Value::Map(with_field(fields, name, change(this, old.clone())?)));
        self.choose(is_it, here, |this| this.with_field_at(fields, index, first + 1, change))
    }

    /// Lowers `a + b`, in which the values of `b` prevail.
    pub(super) fn merged_maps(&mut self, key: usize, a: &Value, b: &Value) -> Lowered {
        if let (Value::Map(a), Value::Map(b)) = (a, b) {
            let add = |all, (name, value): &(_, Value)| with_field(&all, name, value.clone());
            return Ok(Value::Map(b.iter().fold(a.clone(), add)).shared());
        }
        let (start, [keys, values]) = (self.as_dictionary(a)?.shared(), columns(b));
        self.fold(key, start, &keys, &|this, map, name, index| {
            this.with_entry(map, &name, true, &|this, _| this.item_within(&values, index))
        })
    }

    pub(super) fn maps_equal(&mut self, key: usize, a: &Value, b: &Value) -> Lowered<Word> {
        if let (Value::Map(a), Value::Map(b)) = (a, b) {
            if !a.iter().map(|field| &field.0).eq(b.iter().map(|field| &field.0)) {
                return Ok(Word::ZERO);
            }
            return a.iter().zip(b.iter()).try_fold(Word::ONE, |all, (a, b)| {
                let compare =
                    |this: &mut Self| this.operate(key, "==", &[a.1.clone(), b.1.clone()]);
                let same = self.choose(all, compare, |_| Ok(Value::Bool(Word::ZERO)))?;
                self.truth(same)
            });
        }
        self.arrays_equal(key, &Value::list(columns(a)), &Value::list(columns(b)))
    }
}
