//! A script's value during translation. Its structure is known at compile time, while the words in
//! it may be constants or registers.

use std::rc::Rc;

use rhai::{FnPtr, ImmutableString};

use super::types::{Capture, Fixed, Kind, MAX_UNIFORM_TUPLE, Type};
use crate::jit::ir::{Builder, Word};
use crate::jit::layout::{Layout, Object};

#[derive(Clone, PartialEq)]
pub(super) enum Value {
    Unit,
    Bool(Word),
    Int(Word),
    Float(Word),
    Char(Word),
    /// A string that varies, as an array of characters. A constant string is `Fixed`.
    Text(Array),
    /// An array of known length, whose items are tracked one by one.
    List(Rc<[Value]>),
    Array(Array),
    /// Sorted by key.
    Map(Fields),
    Object(Object, Fields),
    Range(Range),
    /// A domain's value, such as a board, with the address of its words.
    Record(Kind, Word),
    Fixed(Fixed),
    /// Values of different kinds, each with a flag. Exactly one flag is true, and the words of the
    /// other values mean nothing.
    Union(Rc<[(Word, Value)]>),
}

/// An array in memory, which is copied when it is first written after being shared.
#[derive(Clone, PartialEq)]
pub(super) struct Array {
    pub(super) item: Rc<Type>,
    pub(super) address: Word,
    pub(super) len: Word,
    /// How many items may be written in place: 0 unless this is the memory's only owner.
    pub(super) room: Word,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) struct Range {
    pub(super) from: Word,
    /// The end of the range, which is not part of it.
    pub(super) to: Word,
    pub(super) step: Option<Word>,
    /// Whether it was written with `..=`. Rhai's slices treat such a range differently.
    pub(super) inclusive: bool,
}

impl Range {
    pub(super) fn exclusive(from: Word, to: Word) -> Self {
        Self { from, to, step: None, inclusive: false }
    }
}

pub(super) type Fields = Rc<[(ImmutableString, Value)]>;

impl Value {
    pub(super) fn text(text: impl Into<ImmutableString>) -> Self {
        Self::Fixed(Fixed::Text(text.into()))
    }

    pub(super) fn record(layout: &Rc<Layout>, address: Word) -> Self {
        Self::Record(Kind(Rc::clone(layout)), address)
    }

    pub(super) fn list(items: impl IntoIterator<Item = Self>) -> Self {
        Self::List(items.into_iter().map(Self::shared).collect())
    }

    pub(super) fn function(pointer: FnPtr, captures: Vec<Capture>) -> Self {
        Self::Fixed(Fixed::function(pointer, captures))
    }

    /// Marks the value as having several holders, so that an array in it is copied before it is
    /// written.
    pub(super) fn shared(self) -> Self {
        let share = |fields: Fields| {
            fields.iter().map(|(key, field)| (key.clone(), field.clone().shared())).collect()
        };
        match self {
            _ if !self.owns_memory() => self,
            Self::List(items) => Self::list(items.iter().cloned()),
            Self::Map(fields) => Self::Map(share(fields)),
            Self::Object(set @ Object::Container(..), fields) => Self::Object(
                set,
                [fields[0].clone(), (fields[1].0.clone(), Self::Bool(Word::ZERO))].into(),
            ),
            Self::Object(object, fields) => Self::Object(object, share(fields)),
            Self::Array(array) => Self::Array(Array { room: Word::ZERO, ..array }),
            Self::Text(chars) => Self::Text(Array { room: Word::ZERO, ..chars }),
            Self::Union(cases) => Self::Union(
                cases.iter().map(|(flag, case)| (*flag, case.clone().shared())).collect(),
            ),
            other => other,
        }
    }

    /// Whether some part of it may be written in place.
    pub(super) fn owns_memory(&self) -> bool {
        match self {
            Self::Array(array) | Self::Text(array) => array.room != Word::ZERO,
            Self::List(items) => items.iter().any(Self::owns_memory),
            Self::Object(Object::Container(..), fields) => {
                fields.get(1).is_some_and(|is_own| is_own.1 != Self::Bool(Word::ZERO))
            }
            Self::Map(fields) | Self::Object(_, fields) => {
                fields.iter().any(|field| field.1.owns_memory())
            }
            Self::Union(cases) => cases.iter().any(|case| case.1.owns_memory()),
            _ => false,
        }
    }

    /// Whether some part of it may be in the memory of an array or a string, or be a set.
    pub(super) fn refers_to_memory(&self) -> bool {
        match self {
            Self::Array(_) | Self::Text(_) | Self::Object(Object::Link(_), _) => true,
            Self::Object(Object::Container(..), _) => self.set().is_some(),
            Self::List(items) => items.iter().any(Self::refers_to_memory),
            Self::Map(fields) | Self::Object(_, fields) => {
                fields.iter().any(|field| field.1.refers_to_memory())
            }
            Self::Union(cases) => cases.iter().any(|case| case.1.refers_to_memory()),
            _ => false,
        }
    }

    pub(super) fn is_text(&self) -> bool {
        matches!(self, Self::Text(_) | Self::Fixed(Fixed::Text(_)))
    }

    pub(super) fn is_text_or_char(&self) -> bool {
        self.is_text() || matches!(self, Self::Char(_))
    }

    pub(super) fn is_map(&self) -> bool {
        matches!(self, Self::Map(_) | Self::Object(Object::Dictionary, _))
    }

    pub(super) fn is_function(&self) -> bool {
        matches!(self, Self::Fixed(Fixed::Function(_)))
    }

    pub(super) fn is_array(&self) -> bool {
        matches!(self, Self::List(_) | Self::Array(_))
    }

    /// The length of a list or an array.
    pub(super) fn len(&self) -> Word {
        match self {
            Self::List(items) => Word::count(items.len()),
            Self::Array(array) => array.len,
            _ => Word::ZERO,
        }
    }

    /// The kind of value, in words for a refusal.
    pub(super) fn describe(&self) -> String {
        String::from(match self {
            Self::Unit => "()",
            Self::Bool(_) => "a bool",
            Self::Int(_) => "an integer",
            Self::Float(_) => "a float",
            Self::List(_) | Self::Array(_) => "an array",
            Self::Map(_) | Self::Object(Object::Dictionary, _) => "a map",
            Self::Range(_) => "a range",
            Self::Record(kind, _) => return format!("a {}", kind.0.name),
            _ if self.share().is_some() => "a shared value",
            Self::Object(Object::Container(kind, _), _) => return format!("a {}", kind.name()),
            Self::Object(Object::Foreign(name), _) => return format!("a {name}"),
            Self::Object(Object::Link(_), _) => "a node within one like itself",
            Self::Object(Object::Blob, _) => "a blob",
            Self::Object(Object::FrozenSet | Object::PackedSet, _) => "a set",
            Self::Char(_) => "a character",
            Self::Object(Object::Step, _) => "a step",
            Self::Object(Object::Position, _) => "a position",
            Self::Text(_) | Self::Fixed(Fixed::Text(_)) => "a string",
            Self::Fixed(Fixed::Function(_)) => "a function",
            Self::Union(_) => "a value of varying type",
        })
    }

    pub(super) fn type_in(&self, ir: &Builder) -> Type {
        let types = |fields: &[(ImmutableString, Self)]| {
            fields.iter().map(|(key, field)| (key.clone(), field.type_in(ir))).collect()
        };
        match self {
            Self::Char(_) => Type::Char,
            Self::Text(chars) => Type::Text(ir.interval(chars.len)),
            Self::Unit => Type::Unit,
            Self::Bool(_) => Type::Bool,
            Self::Int(word) => Type::Int(ir.interval(*word)),
            Self::Float(_) => Type::Float,
            Self::List(items) => {
                let list = Type::List(items.iter().map(|item| item.type_in(ir)).collect());
                // Where paths meet, a long list that differs between them goes into memory.
                if items.len() <= MAX_UNIFORM_TUPLE || list.is_tuple() {
                    list
                } else {
                    list.as_array()
                }
            }
            Self::Array(array) => Type::Array(Rc::clone(&array.item), ir.interval(array.len)),
            Self::Map(fields) => Type::Map(types(fields)),
            Self::Object(object, fields) => Type::Object(*object, types(fields)),
            Self::Range(range) => {
                Type::Range { stepped: range.step.is_some(), inclusive: range.inclusive }
            }
            Self::Record(kind, _) => Type::Record(kind.clone()),
            Self::Fixed(fixed) => Type::Fixed(fixed.clone()),
            Self::Union(cases) => {
                Type::Union(cases.iter().map(|case| case.1.type_in(ir)).collect())
            }
        }
    }

    /// The value whose words, in the order of `Type::intervals`, come from `next`.
    pub(super) fn assemble(of: &Type, next: &mut dyn FnMut() -> Word) -> Self {
        let values = |fields: &[(ImmutableString, Type)], next: &mut dyn FnMut() -> Word| {
            fields.iter().map(|(key, of)| (key.clone(), Self::assemble(of, next))).collect()
        };
        match of {
            Type::Char => Self::Char(next()),
            Type::Text(_) => Self::Text(Array {
                item: Rc::new(Type::Char),
                address: next(),
                len: next(),
                room: next(),
            }),
            Type::Unit => Self::Unit,
            Type::Bool => Self::Bool(next()),
            Type::Int(_) => Self::Int(next()),
            Type::Float => Self::Float(next()),
            Type::List(items) => {
                Self::List(items.iter().map(|item| Self::assemble(item, next)).collect())
            }
            Type::Array(item, _) => Self::Array(Array {
                item: Rc::clone(item),
                address: next(),
                len: next(),
                room: next(),
            }),
            Type::Map(fields) => Self::Map(values(fields, next)),
            Type::Object(object, fields) => Self::Object(*object, values(fields, next)),
            &Type::Range { stepped, inclusive } => {
                Self::Range(Range { from: next(), to: next(), step: stepped.then(next), inclusive })
            }
            Type::Record(kind) => Self::Record(kind.clone(), next()),
            Type::Fixed(fixed) => Self::Fixed(fixed.clone()),
            Type::Union(cases) => {
                let cases = cases.iter().map(|case| (next(), Self::assemble(case, next)));
                let possible: Vec<_> = cases.filter(|case| case.0 != Word::ZERO).collect();
                match &possible[..] {
                    [(_, only)] => only.clone(),
                    _ => Self::Union(possible.into()),
                }
            }
        }
    }

    pub(super) fn from_words(of: &Type, words: &mut impl Iterator<Item = Word>) -> Self {
        Self::assemble(of, &mut || words.next().expect("there is a word for each interval"))
    }
}
