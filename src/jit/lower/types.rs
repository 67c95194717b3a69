//! Types, which describe all the values that a slot can hold where paths of control meet.

use std::rc::Rc;

use rhai::{Dynamic, FnPtr, ImmutableString};

use crate::jit::ir::Interval;
use crate::jit::layout::{Layout, Object};

/// The code points of all characters.
pub(super) const CHARS: Interval = Interval::new(0, char::MAX as i64);

/// The most items of a list that stays one in memory, if they are all of one kind and if they are not.
pub(super) const MAX_UNIFORM_TUPLE: usize = 4;
pub(super) const MAX_TUPLE: usize = 8;
const MAX_TUPLE_WORDS: usize = 32;

#[derive(Clone, PartialEq)]
pub(in crate::jit) enum Type {
    Unit,
    Bool,
    Int(Interval),
    Float,
    /// A character, as its code point.
    Char,
    /// A string that varies, with its length. It is held as an array of characters is.
    Text(Interval),
    List(Vec<Type>),
    /// The items' type, and the length.
    Array(Rc<Type>, Interval),
    Map(Vec<(ImmutableString, Type)>),
    Object(Object, Vec<(ImmutableString, Type)>),
    Range {
        stepped: bool,
        inclusive: bool,
    },
    Record(Kind),
    Fixed(Fixed),
    /// One of several kinds. With none, it is the type of the items of an empty array.
    Union(Vec<Type>),
}

/// The type of a record.
#[derive(Clone)]
pub(in crate::jit) struct Kind(pub(super) Rc<Layout>);

impl PartialEq for Kind {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.0, &other.0) || (self.0.words > 0 && self.0.name == other.0.name)
    }
}

/// A value that is wholly known beforehand, and so takes no words.
#[derive(Clone)]
pub(in crate::jit) enum Fixed {
    Text(ImmutableString),
    Function(Rc<Closure>),
}

pub(in crate::jit) struct Closure {
    pub(super) pointer: FnPtr,
    /// What follows the pointer's curried values, for a closure that is an input or is made inside compiled code.
    pub(super) captures: Vec<Capture>,
    /// For one that is an argument: the digest by which it is recognised in later calls.
    pub(super) digest: Option<u128>,
}

pub(super) enum Capture {
    /// The identity of a captured variable. A closure sees the variable's current value, not the
    /// one that it had when it was captured.
    Variable(usize),
    /// The index of an input that is no variable.
    Input(usize),
    Constant(Dynamic),
}

impl Fixed {
    pub(super) fn function(pointer: FnPtr, captures: Vec<Capture>) -> Self {
        Self::Function(Rc::new(Closure { pointer, captures, digest: None }))
    }
}

impl PartialEq for Fixed {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Text(a), Self::Text(b)) => a == b,
            (Self::Function(a), Self::Function(b)) => Rc::ptr_eq(a, b),
            _ => false,
        }
    }
}

impl Type {
    pub(super) const NEVER: Self = Self::Union(Vec::new());

    pub(super) fn cases(&self) -> &[Self] {
        if let Self::Union(cases) = self { cases } else { std::slice::from_ref(self) }
    }

    /// Whether it is a whole number, a character or a bool, which compare as their words do.
    pub(super) fn is_plain(&self) -> bool {
        matches!(self, Self::Int(_) | Self::Char | Self::Bool)
    }

    /// The length of a string, whether it is constant or varies.
    fn text_len(&self) -> Option<Interval> {
        match self {
            Self::Text(len) => Some(*len),
            Self::Fixed(Fixed::Text(text)) => {
                let len = text.chars().count() as i64;
                Some(Interval::new(len, len))
            }
            _ => None,
        }
    }

    /// Whether the two types would be merged into one case of a union, as two integer types are.
    pub(super) fn is_kin(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::List(_) | Self::Array(..), Self::List(_) | Self::Array(..)) => true,
            (Self::Int(_), Self::Int(_)) => true,
            (
                Self::Text(_) | Self::Fixed(Fixed::Text(_)),
                Self::Text(_) | Self::Fixed(Fixed::Text(_)),
            ) => true,
            (Self::Object(a, _), Self::Object(b, _)) => a == b,
            (Self::Map(a), Self::Map(b)) => a.iter().map(|f| &f.0).eq(b.iter().map(|f| &f.0)),
            _ => self == other,
        }
    }

    /// A type that holds the values of both.
    pub(super) fn join(&self, other: &Self) -> Self {
        self.combine(other, Interval::hull)
    }

    /// Like `join`, but it widens intervals, so that repeating it soon reaches a fixed point.
    pub(super) fn widen(&self, other: &Self) -> Self {
        self.combine(other, Interval::widened)
    }

    fn combine(&self, other: &Self, hull: fn(Interval, Interval) -> Interval) -> Self {
        if !matches!(self, Self::Union(_)) && self.is_kin(other) {
            return self.combine_kin(other, hull);
        }
        let mut cases = self.cases().to_vec();
        for new in other.cases() {
            match cases.iter_mut().find(|case| case.is_kin(new)) {
                Some(case) => *case = case.combine_kin(new, hull),
                None => {
                    cases.push(new.clone());
                    cases.sort_by_key(Self::rank);
                }
            }
        }
        if cases.len() == 1 { cases.remove(0) } else { Self::Union(cases) }
    }

    /// The order of a union's cases, by which rows of mixed numbers have one form whichever number comes first.
    fn rank(&self) -> u8 {
        match self {
            Self::Unit => 0,
            Self::Int(_) => 1,
            Self::Float => 2,
            _ => 3,
        }
    }

    fn combine_kin(&self, other: &Self, hull: fn(Interval, Interval) -> Interval) -> Self {
        let fields = |a: &[(ImmutableString, Self)], b: &[(ImmutableString, Self)]| {
            a.iter().zip(b).map(|(a, b)| (a.0.clone(), a.1.combine(&b.1, hull))).collect()
        };
        if let (Some(a), Some(b)) = (self.text_len(), other.text_len())
            && self != other
        {
            let len = hull(a, b);
            return Self::Text(Interval::new(len.low.max(0), len.high));
        }
        match (self, other) {
            (Self::Int(a), Self::Int(b)) => Self::Int(hull(*a, *b)),
            (Self::List(a), Self::List(b)) if a.len() == b.len() => {
                Self::List(a.iter().zip(b).map(|(a, b)| a.combine(b, hull)).collect())
            }
            (Self::Array(a, a_len), Self::Array(b, b_len)) => {
                let len = hull(*a_len, *b_len);
                Self::Array(Rc::new(a.combine(b, hull)), Interval::new(len.low.max(0), len.high))
            }
            (Self::List(_) | Self::Array(..), _) => {
                self.as_array().combine_kin(&other.as_array(), hull)
            }
            (Self::Map(a), Self::Map(b)) => Self::Map(fields(a, b)),
            (Self::Object(object, a), Self::Object(_, b)) => Self::Object(*object, fields(a, b)),
            _ => self.clone(),
        }
    }

    /// The type of a list as an array.
    pub(super) fn as_array(&self) -> Self {
        let Self::List(items) = self else { return self.clone() };
        let item = items.iter().fold(Self::NEVER, |all, item| all.join(&item.in_memory()));
        Self::Array(Rc::new(item), Interval::new(items.len() as i64, items.len() as i64))
    }

    /// Whether it is a list that is short enough to stay one, such as `[x, y]` or `[f, g, board, path, parent]`.
    pub(super) fn is_tuple(&self) -> bool {
        let Self::List(items) = self else { return false };
        let is_mixed = || items.iter().any(|item| !item.is_kin(&items[0]));
        (1..=MAX_TUPLE).contains(&items.len())
            && (items.len() <= MAX_UNIFORM_TUPLE || is_mixed())
            && self.words() <= MAX_TUPLE_WORDS
    }

    /// The same type, with a change to each of the types that it is made of.
    pub(super) fn with_parts(&self, change: &dyn Fn(&Self) -> Self) -> Self {
        let fields = |fields: &[(ImmutableString, Self)]| {
            fields.iter().map(|(key, of)| (key.clone(), change(of))).collect()
        };
        match self {
            Self::List(parts) => Self::List(parts.iter().map(change).collect()),
            Self::Union(cases) => Self::Union(cases.iter().map(change).collect()),
            Self::Array(item, len) => Self::Array(Rc::new(change(item)), *len),
            Self::Map(parts) => Self::Map(fields(parts)),
            Self::Object(object, parts) => Self::Object(*object, fields(parts)),
            _ => self.clone(),
        }
    }

    /// The type that such a value has when it is stored in an array: every list in it becomes an
    /// array, unless it is a tuple.
    pub(super) fn in_memory(&self) -> Self {
        match self {
            Self::Array(..) => self.clone(),
            Self::List(_) => Some(self.with_parts(&Self::in_memory))
                .filter(Self::is_tuple)
                .unwrap_or_else(|| self.as_array()),
            _ => self.with_parts(&Self::in_memory),
        }
    }

    /// Whether words written for this type may be read as `wider`, which is a join with it.
    pub(super) fn has_form_of(&self, wider: &Self) -> bool {
        match (self, wider) {
            (Self::Array(a, _), Self::Array(b, _)) => **a == Self::NEVER || a.has_form_of(b),
            (Self::Fixed(_), _) => self == wider,
            (Self::Map(a), Self::Map(b)) | (Self::Object(_, a), Self::Object(_, b)) => {
                self.is_kin(wider) && a.iter().zip(b).all(|(a, b)| a.1.has_form_of(&b.1))
            }
            (Self::Union(a), Self::Union(b)) | (Self::List(a), Self::List(b)) => {
                a.len() == b.len() && a.iter().zip(b).all(|(a, b)| a.has_form_of(b))
            }
            (Self::List(_), _) => false,
            _ => self.is_kin(wider),
        }
    }

    /// The interval of each of the words that hold a value of this type.
    pub(super) fn intervals(&self) -> Vec<Interval> {
        match self {
            Self::Unit | Self::Fixed(_) => Vec::new(),
            Self::Bool => vec![Interval::BOOL],
            Self::Int(interval) => vec![*interval],
            Self::Float | Self::Record(_) => vec![Interval::ANY],
            Self::List(items) => items.iter().flat_map(Self::intervals).collect(),
            Self::Char => vec![CHARS],
            Self::Array(_, len) | Self::Text(len) => vec![Interval::ANY, *len, Interval::NATURAL],
            Self::Map(fields) | Self::Object(_, fields) => {
                fields.iter().flat_map(|field| field.1.intervals()).collect()
            }
            Self::Range { stepped, .. } => vec![Interval::ANY; 2 + usize::from(*stepped)],
            Self::Union(cases) => cases
                .iter()
                .flat_map(|case| [vec![Interval::BOOL], case.intervals()].concat())
                .collect(),
        }
    }

    pub(super) fn words(&self) -> usize {
        match self {
            Self::Unit | Self::Fixed(_) => 0,
            Self::Bool | Self::Int(_) | Self::Float | Self::Record(_) | Self::Char => 1,
            Self::Array(..) | Self::Text(_) => 3,
            Self::Range { stepped, .. } => 2 + usize::from(*stepped),
            Self::List(items) => items.iter().map(Self::words).sum(),
            Self::Union(cases) => cases.iter().map(|case| 1 + case.words()).sum(),
            Self::Map(fields) | Self::Object(_, fields) => {
                fields.iter().map(|it| it.1.words()).sum()
            }
        }
    }

    /// The number of words that one item takes in an array. It is at least one, so that the arena's
    /// size limits every array's length.
    pub(super) fn stride(&self) -> usize {
        self.words().max(1)
    }

    /// Whether it, or any type that it is made of, passes a test.
    pub(super) fn has(&self, test: &dyn Fn(&Self) -> bool) -> bool {
        test(self)
            || match self {
                Self::List(parts) | Self::Union(parts) => parts.iter().any(|part| part.has(test)),
                Self::Array(item, _) => item.has(test),
                Self::Map(fields) | Self::Object(_, fields) => {
                    fields.iter().any(|field| field.1.has(test))
                }
                _ => false,
            }
    }

    /// The type without the bounds that would only be dropped one by one: those of its integers, and of lengths that vary.
    pub(super) fn loosened(&self) -> Self {
        let loose = |len: &Interval| len.single().map_or(Interval::NATURAL, |_| *len);
        match self {
            Self::Int(_) => Self::Int(Interval::ANY),
            Self::Text(len) => Self::Text(loose(len)),
            Self::Fixed(Fixed::Text(_)) => Self::Text(Interval::NATURAL),
            Self::Array(item, len) => Self::Array(Rc::new(item.loosened()), loose(len)),
            Self::Object(Object::Link(_) | Object::Blob, _) => self.clone(),
            _ => self.with_parts(&Self::loosened),
        }
    }

    /// The size of the type, as the number of types that it is made of.
    pub(super) fn weight(&self) -> usize {
        1 + match self {
            Self::List(parts) | Self::Union(parts) => parts.iter().map(Self::weight).sum(),
            Self::Array(item, _) => item.weight(),
            Self::Map(fields) | Self::Object(_, fields) => {
                fields.iter().map(|field| field.1.weight()).sum()
            }
            _ => 0,
        }
    }
}
