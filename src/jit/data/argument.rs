//! A packed value, unpacked into the words that compiled code reads.

use std::ops::RangeInclusive;
use std::sync::Arc;

use super::packed::{Item, Unpacker};
use super::shape::{Form, Shape};

/// Its words hold addresses within themselves. Compiled code trusts them, so `load` checks
/// everything that the shape claims.
#[derive(Default)]
pub(crate) struct Argument {
    words: Vec<i64>,
    shape: Option<Arc<Shape>>,
    /// Whether the words are a whole value of that shape.
    is_loaded: bool,
}

impl Argument {
    /// Takes the value in place of its last; false if the value does not have this shape.
    #[inline]
    pub(crate) fn load(&mut self, packed: &[u8], shape: &Arc<Shape>) -> bool {
        if !self.shape.as_ref().is_some_and(|own| Arc::ptr_eq(own, shape)) {
            self.shape = Some(Arc::clone(shape));
        }
        loop {
            self.words.clear();
            // Most shapes are this small, and so few words are cleared without a call.
            self.words.extend([0; 4]);
            self.words.resize(shape.words, 0);
            let (base, mut source) = (self.words.as_ptr(), Unpacker::new(packed));
            self.is_loaded = self.fill(0, shape, source.item(), &mut source).is_some();
            // If the words moved as they grew, the addresses in them are stale.
            if !self.is_loaded || self.words.as_ptr() == base {
                return self.is_loaded;
            }
        }
    }

    /// Whether it holds a value of this very shape.
    #[inline(always)]
    pub(crate) fn has_shape(&self, shape: &Arc<Shape>) -> bool {
        self.is_loaded && matches!(&self.shape, Some(own) if Arc::ptr_eq(own, shape))
    }

    #[inline(always)]
    pub(in crate::jit) fn address_as(&self, shape: &Arc<Shape>) -> i64 {
        assert!(self.has_shape(shape), "the input must match its description");
        self.words.as_ptr() as i64
    }

    /// How many words it takes, with all that they point to.
    pub(in crate::jit) fn len(&self) -> usize {
        self.words.len()
    }

    /// Writes the value that begins with `item`, at an index that is already in `words`.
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
                return numbers.unpack(&mut self.words, *range.start(), *range.end()).then_some(());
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
                self.begin_array(at, text.chars().count(), lens)?;
                self.words.extend(text.chars().map(|c| i64::from(u32::from(c))));
            }
            (Form::List(items), Item::Array(len)) if items.len() == len => {
                for of in items {
                    self.fill(at, of, source.item(), source)?;
                    at += of.words;
                }
            }
            (Form::Array(of, lens), Item::Array(len)) => {
                let first = self.begin_array(at, len, lens)?;
                self.words.resize(first + len * of.stride(), 0);
                for index in 0..len {
                    self.fill(first + index * of.stride(), of, source.item(), source)?;
                }
            }
            (Form::Map(fields), Item::Map(len)) if fields.len() == len => {
                for (key, of) in fields {
                    (source.key_bytes() == key.as_bytes()).then_some(())?;
                    self.fill(at, of, source.item(), source)?;
                    at += of.words;
                }
            }
            (&Form::Record(kind, len), Item::Record(found, words))
                if (kind, len) == (found, words.len()) =>
            {
                self.words[at] = self.end();
                self.words.extend(words.iter());
            }
            _ => return None,
        }
        Some(())
    }

    /// Writes the address and length of an array whose items come next, and gives their index.
    #[inline]
    fn begin_array(&mut self, at: usize, len: usize, lens: &RangeInclusive<i64>) -> Option<usize> {
        lens.contains(&(len as i64)).then_some(())?;
        (self.words[at], self.words[at + 1]) = (self.end(), len as i64);
        Some(self.words.len())
    }

    #[inline]
    fn end(&self) -> i64 {
        self.words.as_ptr_range().end as i64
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
        | (Form::Unit, Item::Unit)
        | (Form::Bool, Item::Bool(_))
        | (Form::Int(_), Item::Int(_))
        | (Form::Float, Item::Float(_))
        | (Form::Char, Item::Char(_))
        | (Form::Text(_), Item::Text(_)) => true,
        _ => false,
    }
}
