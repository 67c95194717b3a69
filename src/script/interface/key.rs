//! A script value as a few bytes, which a search can hash, compare and keep by the million.
//!
//! Values that Rhai calls equal have equal keys: 1 and 1.0, `'a'` and `"a"`. Yet they behave
//! differently (`1 / 2` is 0), so a key also remembers which was meant, apart from its identity:
//!
//! ```text
//! | length of the identity | identity: tags and contents | offsets of the tags that have twins |
//! ```
//!
//! All numbers are written seven bits to a byte, the lowest first.

use std::hash::{Hash, Hasher};
use std::rc::Rc;

use rhai::{Array, Dynamic, Map};

use super::call::Call;
use crate::script::runtime::{Fallible, MAX_NESTING, Types, Value, fail};

const UNIT: u8 = 0;
const FALSE: u8 = 1;
const TRUE: u8 = 2;
const WHOLE: u8 = 3;
const REAL: u8 = 4;
const TEXT: u8 = 5;
const ARRAY: u8 = 6;
const MAP: u8 = 7;
/// One of our own types, such as a board.
const RECORD: u8 = 8;
/// From here on a tag is a small whole number itself.
const SMALL: u8 = 10;

#[derive(Clone, Debug)]
pub(crate) struct Key(Rc<[u8]>);

impl Key {
    /// `role` says what the value is, for a message: "a state".
    pub(crate) fn of(value: &Dynamic, role: &str, call: &Call) -> Fallible<Self> {
        let mut writer = Writer { identity: Vec::with_capacity(64), twins: Vec::new(), role, call };
        writer.value(value, 0)?;
        let mut length = Vec::new();
        put(&mut length, writer.identity.len() as u64);
        Ok(Self(length.into_iter().chain(writer.identity).chain(writer.twins).collect()))
    }

    pub(crate) fn value(&self, types: &Types) -> Dynamic {
        let (identity, twins) = self.parts();
        Reader { len: identity.len(), rest: identity, twins, types }.value()
    }

    /// The value, if it is a `T`, which has this index among the types.
    pub(crate) fn record<T: Value>(&self, index: usize) -> Option<T> {
        let mut rest = self.parts().0.strip_prefix(&[RECORD])?;
        (take(&mut rest) == index as u64).then_some(())?;
        let numbers: Vec<i64> = (0..take(&mut rest)).map(|_| take(&mut rest) as i64).collect();
        Some((T::KEY?.read)(&numbers))
    }

    #[inline]
    fn parts(&self) -> (&[u8], &[u8]) {
        let mut rest = &*self.0;
        let len = take(&mut rest) as usize;
        rest.split_at(len)
    }
}

impl PartialEq for Key {
    fn eq(&self, other: &Self) -> bool {
        self.parts().0 == other.parts().0
    }
}

impl Eq for Key {}

impl Hash for Key {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.parts().0.hash(hasher);
    }
}

fn put(bytes: &mut Vec<u8>, mut n: u64) {
    while n >= 0x80 {
        bytes.push(n as u8 | 0x80);
        n >>= 7;
    }
    bytes.push(n as u8);
}

#[inline]
fn take(bytes: &mut &[u8]) -> u64 {
    let last = bytes.iter().position(|&byte| byte < 0x80).expect("every number has an end");
    let (digits, rest) = bytes.split_at(last + 1);
    *bytes = rest;
    digits.iter().rev().fold(0, |n, &digit| n << 7 | u64::from(digit & 0x7F))
}

struct Writer<'a> {
    identity: Vec<u8>,
    twins: Vec<u8>,
    role: &'a str,
    call: &'a Call<'a>,
}

impl Writer<'_> {
    fn value(&mut self, value: &Dynamic, depth: usize) -> Fallible<()> {
        if depth > MAX_NESTING {
            return fail(format!("{} may be nested at most {MAX_NESTING} deep", self.role));
        }
        if let Ok(n) = value.as_int() {
            self.whole(n);
        } else if let Ok(array) = value.as_array_ref() {
            self.head(ARRAY, array.len() as u64);
            array.iter().try_for_each(|item| self.value(item, depth + 1))?;
        } else if let Ok(truth) = value.as_bool() {
            self.identity.push(if truth { TRUE } else { FALSE });
        } else if let Ok(text) = value.as_immutable_string_ref() {
            self.text(&text);
        } else if let Ok(map) = value.as_map_ref() {
            // Rhai keeps a map sorted by key.
            self.head(MAP, map.len() as u64);
            for (key, item) in map.iter() {
                self.text(key);
                self.value(item, depth + 1)?;
            }
        } else if let Some(x) = value.as_float().ok().filter(|x| !x.is_nan()) {
            if x.fract() == 0.0 && x.abs() < 9e18 {
                self.twin();
                self.whole(x as i64);
            } else {
                self.head(REAL, x.to_bits().swap_bytes());
            }
        } else if let Ok(c) = value.as_char() {
            self.twin();
            self.text(c.encode_utf8(&mut [0; 4]));
        } else if value.is_unit() {
            self.identity.push(UNIT);
        } else if let Some(index) = self.call.types().index_of(value)
            && let Some(codec) = &self.call.types().0[index].key
        {
            let numbers = (codec.write)(value);
            self.head(RECORD, index as u64);
            put(&mut self.identity, numbers.len() as u64);
            numbers.into_iter().for_each(|n| put(&mut self.identity, n as u64));
        } else {
            let advice = self.call.types().of(value).and_then(|info| info.state_advice).unwrap_or(
                "make it of numbers, strings, characters, bools, arrays, maps, boards and queens",
            );
            return fail(format!(
                "{} cannot hold {}\n{advice}",
                self.role,
                self.call.describe(value)
            ));
        }
        Ok(())
    }

    fn head(&mut self, tag: u8, n: u64) {
        self.identity.push(tag);
        put(&mut self.identity, n);
    }

    fn whole(&mut self, n: i64) {
        let folded = (n << 1 ^ n >> 63) as u64;
        match u8::try_from(folded).ok().and_then(|small| small.checked_add(SMALL)) {
            Some(tag) => self.identity.push(tag),
            None => self.head(WHOLE, folded),
        }
    }

    fn text(&mut self, text: &str) {
        self.head(TEXT, text.len() as u64);
        self.identity.extend(text.as_bytes());
    }

    /// Notes that the next whole number is really a float, or the next string a character.
    fn twin(&mut self) {
        put(&mut self.twins, self.identity.len() as u64);
    }
}

struct Reader<'a> {
    /// Of the whole identity.
    len: usize,
    rest: &'a [u8],
    twins: &'a [u8],
    types: &'a Types,
}

impl<'a> Reader<'a> {
    fn value(&mut self) -> Dynamic {
        let mut later = self.twins;
        let is_twin = !later.is_empty() && take(&mut later) as usize == self.len - self.rest.len();
        if is_twin {
            self.twins = later;
        }
        let whole = |folded: u64| {
            let n = (folded >> 1) as i64 ^ -((folded & 1) as i64);
            if is_twin { Dynamic::from(n as f64) } else { Dynamic::from(n) }
        };
        match self.bytes(1)[0] {
            UNIT => Dynamic::UNIT,
            FALSE => Dynamic::FALSE,
            TRUE => Dynamic::TRUE,
            WHOLE => whole(self.number()),
            REAL => f64::from_bits(self.number().swap_bytes()).into(),
            TEXT => {
                let text = self.text();
                text.chars().next().filter(|_| is_twin).map_or_else(|| text.into(), Into::into)
            }
            ARRAY => (0..self.number()).map(|_| self.value()).collect::<Array>().into(),
            MAP => (0..self.number()).map(|_| self.entry()).collect::<Map>().into(),
            RECORD => {
                let codec =
                    self.types.0[self.number() as usize].key.as_ref().expect("it wrote this");
                (codec.read)(&(0..self.number()).map(|_| self.number() as i64).collect::<Vec<_>>())
            }
            small => whole((small - SMALL).into()),
        }
    }

    fn bytes(&mut self, len: usize) -> &'a [u8] {
        let (bytes, rest) = self.rest.split_at(len);
        self.rest = rest;
        bytes
    }

    fn number(&mut self) -> u64 {
        take(&mut self.rest)
    }

    fn text(&mut self) -> &'a str {
        let len = self.number() as usize;
        str::from_utf8(self.bytes(len)).expect("it was text")
    }

    fn entry(&mut self) -> (rhai::Identifier, Dynamic) {
        self.bytes(1);
        (self.text().into(), self.value())
    }
}
