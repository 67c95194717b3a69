//! How a value lies in the words that compiled code reads and writes.

use std::ops::RangeInclusive;

use super::packed::RecordKind;
use crate::jit::layout::Object;

/// In an argument, an array of at most this many items keeps a type for each of them.
pub(crate) const MAX_LIST: usize = 4;

/// A type of the compiler's, in a form that any thread can use.
#[derive(Debug, PartialEq)]
pub(crate) struct Shape {
    pub(in crate::jit) form: Form,
    /// How many words a value takes, not counting the arrays and records that they point to.
    pub(in crate::jit) words: usize,
}

#[derive(Debug, PartialEq)]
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
    /// A function that was passed in, by its fingerprint. It takes no words.
    Function(u128),
    /// What can neither come in nor go out, such as a range.
    Opaque,
}

impl Shape {
    /// For an array of integers, the lengths and the values that it may have.
    #[inline(always)]
    pub(in crate::jit) fn as_integers(&self) -> Option<[&RangeInclusive<i64>; 2]> {
        let Form::Array(of, lens) = &self.form else { return None };
        if let Form::Int(values) = &of.form { Some([lens, values]) } else { None }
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
        match &self.form {
            Form::Array(..) | Form::Text(_) | Form::Record(..) => true,
            Form::Object(Object::Container(..) | Object::Foreign(_), _) => true,
            Form::Union(cases) => cases.iter().any(Self::has_addresses),
            _ => self.parts().any(Self::has_addresses),
        }
    }
}
