//! How a value lies in the words that compiled code reads and writes.

use std::ops::RangeInclusive;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use super::packed::RecordKind;
use crate::jit::layout::Object;

/// In an argument, an array of at most this many items keeps a type for each of them.
pub(in crate::jit) const MAX_LIST: usize = 4;

/// A type of the compiler's, in a form that any thread can use.
#[derive(Debug, PartialEq)]
pub(crate) struct Shape {
    pub(in crate::jit) form: Form,
    /// How many words a value takes, not counting the arrays and records that they point to.
    pub(in crate::jit) words: usize,
    pub(in crate::jit) serial: Serial,
    /// Whether it is an array or a list that can hold only integers.
    pub(super) has_integers: bool,
    has_addresses: bool,
    has_handles: bool,
    has_links: bool,
}

/// A number that only one shape ever has, so that what is known of that shape can be looked up at once. It has no say
/// in whether two shapes are equal.
#[derive(Clone, Copy, Debug)]
pub(in crate::jit) struct Serial(u64);

impl Serial {
    /// That of no shape.
    pub(in crate::jit) const NONE: Self = Self(0);

    #[inline(always)]
    pub(in crate::jit) fn is_of(self, shape: &Shape) -> bool {
        self.0 == shape.serial.0
    }
}

impl PartialEq for Serial {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

// With a tag of its own, a form is quicker to test than with one that is hidden in a field's spare values.
#[derive(Debug, PartialEq)]
#[repr(u8)]
pub(in crate::jit) enum Form {
    Unit,
    Bool,
    Int(RangeInclusive<i64>),
    Float,
    Char,
    /// An array of code points, with the lengths that it may have.
    Text(RangeInclusive<i64>),
    /// A string that is always the same, and takes no words.
    Constant(String),
    /// A short array, whose items follow each other.
    List(Vec<Shape>),
    /// The address of the items, their number, and the room for more.
    Array(Box<Shape>, RangeInclusive<i64>),
    Map(Vec<(String, Shape)>),
    Object(Object, Vec<Shape>),
    /// The address of so many words.
    Record(RecordKind, usize),
    /// For each case, a flag and then its words. Exactly one flag is set.
    Union(Vec<Shape>),
    /// A function that was passed in, by the digest of its signature. It takes no words.
    Function(u128),
    /// What can neither come in nor go out, such as a range.
    Opaque,
}

impl Shape {
    pub(in crate::jit) fn new(form: Form, words: usize) -> Self {
        static NEXT: AtomicU64 = AtomicU64::new(1);
        let is_integer = |item: &Self| matches!(item.form, Form::Int(_));
        let has_integers = match &form {
            Form::Array(item, _) => is_integer(item),
            Form::List(items) => items.iter().all(is_integer),
            _ => false,
        };
        let within = |has: fn(&Self) -> bool| match &form {
            Form::Array(item, _) => has(item),
            Form::List(parts) | Form::Object(_, parts) | Form::Union(parts) => {
                parts.iter().any(has)
            }
            Form::Map(fields) => fields.iter().any(|field| has(&field.1)),
            _ => false,
        };
        let is_link = matches!(form, Form::Object(Object::Link(_), _));
        let is_handle =
            is_link || matches!(form, Form::Object(Object::Container(..) | Object::Foreign(_), _));
        let is_address =
            is_handle || matches!(form, Form::Array(..) | Form::Text(_) | Form::Record(..));
        Self {
            has_addresses: is_address || within(Self::has_addresses),
            has_handles: is_handle
                || matches!(form, Form::Function(_))
                || within(Self::has_handles),
            has_links: is_link || within(Self::has_links),
            form,
            words,
            has_integers,
            serial: Serial(NEXT.fetch_add(1, Relaxed)),
        }
    }

    /// Whether every value of this shape can be a state, and is one of the shape `wider` as it lies. A float is not,
    /// since it may be NaN.
    pub(in crate::jit) fn fits(&self, wider: &Self) -> bool {
        let within = |a: &RangeInclusive<i64>, b: &RangeInclusive<i64>| {
            b.start() <= a.start() && a.end() <= b.end()
        };
        match (&self.form, &wider.form) {
            (Form::Unit, Form::Unit) | (Form::Bool, Form::Bool) | (Form::Char, Form::Char) => true,
            (Form::Int(a), Form::Int(b)) | (Form::Text(a), Form::Text(b)) => within(a, b),
            (Form::Array(a, a_lens), Form::Array(b, b_lens)) => within(a_lens, b_lens) && a.fits(b),
            (Form::List(a), Form::List(b)) | (Form::Union(a), Form::Union(b)) => {
                a.len() == b.len() && a.iter().zip(b).all(|(a, b)| a.fits(b))
            }
            (Form::Map(a), Form::Map(b)) => {
                a.len() == b.len() && a.iter().zip(b).all(|(a, b)| a.0 == b.0 && a.1.fits(&b.1))
            }
            (Form::Record(..), Form::Record(..)) => self.form == wider.form,
            _ => false,
        }
    }

    /// The words that it takes as an item of an array.
    #[inline]
    pub(in crate::jit) fn stride(&self) -> usize {
        self.words.max(1)
    }

    /// The shapes that lie one after another in its words: none unless it is a list, a map or an object.
    pub(in crate::jit) fn parts(&self) -> impl Iterator<Item = &Self> {
        let (plain, named) = match &self.form {
            Form::List(parts) | Form::Object(_, parts) => (&parts[..], &[][..]),
            Form::Map(fields) => (&[][..], &fields[..]),
            _ => (&[][..], &[][..]),
        };
        plain.iter().chain(named.iter().map(|field| &field.1))
    }

    /// Whether its words may refer to memory that a call has taken.
    pub(in crate::jit) fn has_addresses(&self) -> bool {
        self.has_addresses
    }

    /// Whether it holds what has a meaning only within one call: a container, a function, a foreign value or a link.
    pub(in crate::jit) fn has_handles(&self) -> bool {
        self.has_handles
    }

    pub(in crate::jit) fn has_links(&self) -> bool {
        self.has_links
    }
}

/// The words in which compiled code holds a blob.
pub(in crate::jit) fn words_of_bytes(bytes: &[u8]) -> impl Iterator<Item = i64> {
    bytes
        .chunks(8)
        .map(|chunk| chunk.iter().rev().fold(0, |word, &byte| word << 8 | i64::from(byte)))
}
