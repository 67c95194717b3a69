//! A packed value, unpacked into the words that compiled code reads.

use std::ops::RangeInclusive;

use super::packed::{Item, Unpacker};
use super::shape::{Form, Serial, Shape};
use crate::jit::layout::Object;

/// Memory of its own for one unpacked value.
#[derive(Default)]
pub(crate) struct Argument {
    words: Box<[i64]>,
    /// How many of them the value takes, with all that it points to.
    len: usize,
    /// The serial number of its shape; `None` unless the words are a whole value.
    shape: Option<Serial>,
}

impl Argument {
    /// Takes the value in place of its last; false if the value does not have this shape.
    #[inline]
    pub(crate) fn load(&mut self, packed: &[u8], shape: &Shape) -> bool {
        loop {
            let mut filler = Filler { words: &mut self.words, len: 0 };
            self.shape = filler.value(packed, shape).map(|()| shape.serial);
            self.len = filler.len;
            if self.len <= self.words.len() {
                return self.shape.is_some();
            }
            self.words = vec![0; 2 * self.len].into();
        }
    }

    /// Whether it holds a value of this very shape.
    #[inline(always)]
    pub(crate) fn has_shape(&self, shape: &Shape) -> bool {
        self.shape.is_some_and(|own| own.is_of(shape))
    }

    #[inline(always)]
    pub(in crate::jit) fn address_as(&self, shape: &Shape) -> i64 {
        self.words_as(shape).as_ptr() as i64
    }

    /// The words of its value, which must have this very shape.
    #[inline(always)]
    pub(super) fn words_as(&self, shape: &Shape) -> &[i64] {
        assert!(self.has_shape(shape), "the input must match its description");
        &self.words
    }

    /// How many words it takes, with all that they point to.
    pub(in crate::jit) fn len(&self) -> usize {
        self.len
    }
}

/// Unpacks a value at the start of some words, which then hold addresses within themselves. Compiled code trusts
/// them, so everything that the shape claims is checked.
pub(super) struct Filler<'w> {
    pub(super) words: &'w mut [i64],
    /// How many words have been taken. If that is more than there are, the value did not fit for lack of room.
    pub(super) len: usize,
}

impl Filler<'_> {
    #[inline]
    pub(super) fn value(&mut self, packed: &[u8], shape: &Shape) -> Option<()> {
        let mut source = Unpacker::new(packed);
        self.take(shape.words)?;
        self.next(0, shape, &mut source)
    }

    /// Writes the next value, at an index that has been taken.
    #[inline(always)]
    fn next(&mut self, at: usize, shape: &Shape, source: &mut Unpacker) -> Option<()> {
        if let Form::Text(lens) = &shape.form
            && let Some(text) = source.ascii()
        {
            self.begin_array(at, text.len(), lens)?;
            widen(text, self.take(text.len())?);
            return Some(());
        }
        self.fill(at, shape, source.item(), source)
    }

    /// The next so many words, which hold anything.
    #[inline(always)]
    fn take(&mut self, count: usize) -> Option<&mut [i64]> {
        self.len += count;
        self.words.get_mut(self.len - count..self.len)
    }

    /// The same, for a value that begins with `item`.
    #[inline(always)]
    fn fill<'a>(
        &mut self,
        at: usize,
        shape: &Shape,
        item: Item<'a>,
        source: &mut Unpacker<'a>,
    ) -> Option<()> {
        self.words[at] = match (&shape.form, item) {
            (Form::Int(range), Item::Int(n)) => range.contains(&n).then_some(n)?,
            (Form::Array(of, lens), Item::Numbers(numbers)) if let Form::Int(range) = &of.form => {
                self.begin_array(at, numbers.len(), lens)?;
                return numbers
                    .unpack(self.take(numbers.len())?, *range.start(), *range.end())
                    .then_some(());
            }
            (Form::List(items), Item::Numbers(numbers))
                if items.len() == numbers.len()
                    && items.iter().all(|of| matches!(of.form, Form::Int(_))) =>
            {
                for (index, of) in items.iter().enumerate() {
                    let n = numbers.get(index);
                    self.words[at + index] =
                        matches!(&of.form, Form::Int(range) if range.contains(&n)).then_some(n)?;
                }
                return Some(());
            }
            (Form::Bool, Item::Bool(truth)) => truth.into(),
            (Form::Float, Item::Float(x)) => x.to_bits() as i64,
            (Form::Char, Item::Char(c)) => u32::from(c).into(),
            _ => return self.fill_compound(at, shape, item, source),
        };
        Some(())
    }

    fn fill_compound<'a>(
        &mut self,
        mut at: usize,
        shape: &Shape,
        item: Item<'a>,
        source: &mut Unpacker<'a>,
    ) -> Option<()> {
        if let Form::Union(cases) = &shape.form {
            self.words[at..at + shape.words].fill(0);
            for case in cases {
                if is_case_for(case, item, source) {
                    self.words[at] = 1;
                    return self.fill(at + 1, case, item, source);
                }
                at += 1 + case.words;
            }
            return None;
        }
        match (&shape.form, source.one_at_a_time(item)) {
            (Form::Unit, Item::Unit) => {}
            (Form::Text(lens), Item::Text(text)) => {
                let len = text.chars().count();
                self.begin_array(at, len, lens)?;
                self.take(len)?.iter_mut().zip(text.chars()).for_each(|(word, c)| *word = c as i64);
            }
            (Form::List(items), Item::Array(len)) if items.len() == len => {
                for of in items {
                    self.next(at, of, source)?;
                    at += of.words;
                }
            }
            (Form::Array(of, lens), Item::Array(len)) => {
                let first = self.begin_array(at, len, lens)?;
                self.take(len * of.stride())?;
                for index in 0..len {
                    self.next(first + index * of.stride(), of, source)?;
                }
            }
            (Form::Object(Object::FrozenSet, parts), Item::Set(len)) => {
                self.fill_compound(at, &parts[0], Item::Array(len), source)?
            }
            (Form::Map(fields), Item::Map(len)) if fields.len() == len => {
                for (key, of) in fields {
                    (source.key_bytes() == key.as_bytes()).then_some(())?;
                    self.next(at, of, source)?;
                    at += of.words;
                }
            }
            (&Form::Record(kind, len), Item::Record(found, words))
                if (kind, len) == (found, words.len()) =>
            {
                self.words[at] = self.end();
                words.unpack(self.take(len)?, i64::MIN, i64::MAX);
            }
            _ => return None,
        }
        Some(())
    }

    /// Writes the address and length of an array whose items come next, and gives their index.
    #[inline]
    fn begin_array(&mut self, at: usize, len: usize, lens: &RangeInclusive<i64>) -> Option<usize> {
        lens.contains(&(len as i64)).then_some(())?;
        let header = [self.end(), len as i64, 0];
        self.words[at..at + 3].copy_from_slice(&header);
        Some(self.len)
    }

    #[inline]
    fn end(&self) -> i64 {
        self.words[self.len..].as_ptr() as i64
    }
}

/// Copies each byte to a word. Most strings are short, and take two copies of a fixed size that may overlap.
#[inline(always)]
fn widen(bytes: &[u8], words: &mut [i64]) {
    #[inline(always)]
    fn part(bytes: &[u8], words: &mut [i64], start: usize, len: usize) {
        let pairs = words[start..][..len].iter_mut().zip(&bytes[start..][..len]);
        pairs.for_each(|(word, &byte)| *word = byte.into());
    }

    match bytes.len() {
        len @ 4..8 => {
            part(bytes, words, 0, 4);
            part(bytes, words, len - 4, 4);
        }
        len @ 8..=16 => {
            part(bytes, words, 0, 8);
            part(bytes, words, len - 8, 8);
        }
        len => part(bytes, words, 0, len),
    }
}

/// A union has one case for each kind of value, and for a map one for each set of keys.
fn is_case_for(case: &Shape, item: Item, source: &Unpacker) -> bool {
    match (&case.form, item) {
        (Form::Map(fields), Item::Map(len)) => {
            let mut ahead = source.clone();
            fields.len() == len
                && fields.iter().all(|(key, _)| {
                    let is_it = ahead.key_bytes() == key.as_bytes();
                    ahead.skip();
                    is_it
                })
        }
        (Form::Record(kind, _), Item::Record(found, _)) => *kind == found,
        (Form::List(_) | Form::Array(..), Item::Array(_) | Item::Numbers(_))
        | (Form::Object(Object::FrozenSet, _), Item::Set(_))
        | (Form::Unit, Item::Unit)
        | (Form::Bool, Item::Bool(_))
        | (Form::Int(_), Item::Int(_))
        | (Form::Float, Item::Float(_))
        | (Form::Char, Item::Char(_))
        | (Form::Text(_), Item::Text(_)) => true,
        _ => false,
    }
}
