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
    /// What cannot be part of a state, such as a function.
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
    pub(super) fn stride(&self) -> usize {
        self.words.max(1)
    }
}
