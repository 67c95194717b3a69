//! Values from outside the function: literals, captures, `global::` constants and the goal.

use std::ops::{Range as Exclusive, RangeInclusive};
use std::rc::Rc;

use foldhash::HashSet;
use rhai::{Dynamic, FnPtr, ImmutableString};

use super::arrays::characters_of;
use super::state::{Lowered, Lowering};
use super::typer::further;
use super::types::{Fixed, Type};
use super::value::{Array, Range, Value};
use crate::cow::{array_in, inside, is_plain, map_in, peek, pointers};
use crate::jit::ir::{Interval, Word};
use crate::jit::values::View;

const MAX_NESTING: usize = 16;

/// A constant array that is longer than this goes straight into a table, instead of being a list.
pub(super) const MAX_LIST: usize = 32;

/// A constant map with more keys than this is a dictionary.
const MAX_FIELDS: usize = 64;

/// Those of an array, or the values of a map.
trait Items<'d>: ExactSizeIterator<Item = &'d Dynamic> + Clone {}

impl<'d, T: ExactSizeIterator<Item = &'d Dynamic> + Clone> Items<'d> for T {}

impl Lowering<'_> {
    pub(super) fn constant(&mut self, value: &Dynamic) -> Lowered {
        self.convert(value, MAX_NESTING, pointers(value).map_or(0, |it| it.0.addr() as u64))
    }

    /// Whether a value holds a container, a closure that has captured something, or what only the host can read.
    pub(super) fn can_change(&self, value: &Dynamic) -> bool {
        let (mut open, mut seen) = (vec![value], HashSet::default());
        while let Some(value) = open.pop() {
            let inner = peek(value);
            let is_compound = |part: &&Dynamic| !is_plain(part) && !part.is_string();
            if pointers(value).is_some_and(|(address, count)| count > 1 && !seen.insert(address)) {
                continue;
            } else if let Some(items) = array_in(value) {
                open.extend(items.iter().filter(is_compound));
            } else if let Some(map) = map_in(value) {
                open.extend(map.values().filter(is_compound));
            } else if inside::<FnPtr>(inner).is_some_and(FnPtr::is_curried)
                || matches!(
                    self.host.values().and_then(|it| it.view(inner)),
                    Some(View::Container { .. } | View::Foreign(..))
                )
            {
                return true;
            }
        }
        false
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

    /// Containers that are reached by the same `path` get the same type.
    fn convert(&mut self, value: &Dynamic, depth: usize, path: u64) -> Lowered {
        if value.is_locked() {
            return self
                .unsupported("a variable on which the search itself was called as a method");
        }
        if value.is_shared()
            && let Some(inner) = value.read_lock::<Dynamic>()
        {
            return self.convert(&inner, depth, path);
        }
        if value.tag() != 0 {
            return self.unsupported("a value with a tag");
        }
        let Some(depth) = depth.checked_sub(1) else {
            return self.unsupported("so deeply nested a value");
        };
        let span = |from, to, inclusive| {
            Value::Range(Range {
                from: Word::Const(from),
                to: Word::Const(to),
                step: None,
                inclusive,
            })
        };
        Ok(if let Ok(n) = value.as_int() {
            Value::Int(Word::Const(n))
        } else if let Ok(x) = value.as_float() {
            Value::Float(Word::float(x))
        } else if let Ok(truth) = value.as_bool() {
            Value::Bool(Word::Const(truth.into()))
        } else if let Ok(c) = value.as_char() {
            Value::Char(Word::Const(c as i64))
        } else if value.is_unit() {
            Value::Unit
        } else if let Ok(items) = value.as_array_ref() {
            return self.constant_array(items.iter(), depth, path);
        } else if let Ok(bytes) = value.as_blob_ref() {
            self.constant_blob(&bytes)
        } else if let Ok(fields) = value.as_map_ref() {
            if fields.len() > MAX_FIELDS {
                let keys = self.table_of_texts(fields.keys());
                let values = self.constant_array(fields.values(), depth, path)?;
                self.dictionary_of(keys, values, &Value::list([]), Word::ONE)?.shared()
            } else {
                let field = |(key, value): (&rhai::Identifier, _)| {
                    Ok((
                        ImmutableString::from(key),
                        self.convert(value, depth, further(path, key))?,
                    ))
                };
                Value::Map(fields.iter().map(field).collect::<Lowered<_>>()?)
            }
        } else if let Some(text) = value.read_lock::<ImmutableString>() {
            Value::Fixed(Fixed::Text(text.clone()))
        } else if let Some(View::Container { address, .. }) =
            self.host.values().and_then(|it| it.view(value))
        {
            self.captured_container(value, address, path)?
        } else if let Some(function) = value.read_lock::<FnPtr>() {
            Value::function(function.clone(), Vec::new())
        } else if let Some(range) = value.read_lock::<Exclusive<i64>>() {
            span(range.start, range.end, false)
        } else if let Some(range) =
            value.read_lock::<RangeInclusive<i64>>().filter(|r| *r.end() < i64::MAX)
        {
            span(*range.start(), range.end() + 1, true)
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

    /// An array of integers, of floats or of bools, without the cost of making a `Value` of each.
    fn table_of_words<'d>(&mut self, items: impl Items<'d>) -> Option<Value> {
        let first = items.clone().next()?;
        let (mut words, mut bounds) =
            (Vec::with_capacity(items.len()), Interval::new(i64::MAX, i64::MIN));
        let (is_float, is_bool) = (first.is_float(), first.is_bool());
        for item in items {
            let word = match (is_float, is_bool) {
                (true, _) => item.as_float().ok()?.to_bits() as i64,
                (_, true) => item.as_bool().ok()?.into(),
                _ => item.as_int().ok()?,
            };
            bounds = bounds.hull(Interval::new(word, word));
            words.push(Word::Const(word));
        }
        let item = Rc::new(match (is_float, is_bool) {
            (true, _) => Type::Float,
            (_, true) => Type::Bool,
            _ => Type::Int(bounds),
        });
        let len = Word::count(words.len());
        Some(Value::Array(Array { item, address: self.ir.table(words), len, room: Word::ZERO }))
    }

    /// An array of different strings, likewise.
    fn table_of_texts(&mut self, texts: impl ExactSizeIterator<Item = impl AsRef<str>>) -> Array {
        let mut rows = Vec::with_capacity(3 * texts.len());
        // Those of a short array may be the names of objects, which are known by their tables.
        let is_short = texts.len() <= 1 << 10;
        for text in texts {
            let chars = characters_of(text.as_ref());
            let len = Word::count(chars.len());
            let table = if is_short { self.ir.table(chars) } else { self.ir.new_table(chars) };
            rows.extend([table, len, Word::ZERO]);
        }
        let (item, len) = (Rc::new(Type::Text(Interval::NATURAL)), Word::count(rows.len() / 3));
        Array { item, address: self.ir.new_table(rows), len, room: Word::ZERO }
    }

    fn constant_array<'d>(&mut self, items: impl Items<'d>, depth: usize, path: u64) -> Lowered {
        if items.len() > MAX_LIST
            && let Some(table) = self.table_of_words(items.clone())
        {
            return Ok(table);
        }
        let path = further(path, "");
        let items =
            items.map(|item| self.convert(item, depth, path)).collect::<Lowered<Vec<_>>>()?;
        if items.len() <= MAX_LIST {
            return Ok(Value::list(items));
        }
        let items = self.alike(Value::list(items))?;
        Ok(Value::Array(self.in_memory(&items, &Type::NEVER)?).shared())
    }
}
