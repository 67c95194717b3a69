//! The types of the arguments that a function has been given, and types as shapes.

use std::rc::Rc;
use std::sync::Arc;

use rhai::Position;

use super::frozen_sets::frozen_set_type;
use super::types::{Fixed, Kind, Type};
use crate::jit::data::{Form, Item, MAX_LIST, Shape, Unpacker};
use crate::jit::host::{Host, Refusal};
use crate::jit::ir::Interval;

/// Only so long an array of integers has its range of values noted. It is often a permutation,
/// whose range holds for good and saves checks. Other numbers tend to outgrow any range.
const LEAST_RANGED: usize = 8;

/// Bounds the work on states that nest ever deeper, or on maps whose keys keep changing.
const MAX_WEIGHT: usize = 150;

/// For each argument, a type that holds all the values that it has had.
#[derive(Clone, Default, PartialEq)]
pub(in crate::jit) struct Observed(pub(super) Vec<Type>);

impl Observed {
    /// Widens the types to hold these packed values too.
    pub(in crate::jit) fn add(&mut self, args: &[&[u8]], host: &dyn Host) -> Result<(), Refusal> {
        let refusal = || {
            Refusal::new(
                "its states take too many forms; keep the keys of maps fixed, and the nesting shallow",
                Position::NONE,
            )
        };
        self.0.resize(args.len(), Type::NEVER);
        for (known, packed) in self.0.iter_mut().zip(args) {
            let seen = type_of(&mut Unpacker::new(packed), 0, host).ok_or_else(refusal)?;
            let wider = known.widen(&seen);
            // Once a number leaves the range that was seen, its bounds are dropped altogether,
            // so that the function is not compiled again and again.
            let wider =
                if *known == Type::NEVER || wider == *known { wider } else { wider.loosened() };
            *known = light(wider).ok_or_else(refusal)?;
        }
        Ok(())
    }

    /// Drops the bounds on numbers, and on the length of the last argument, which is an array.
    pub(in crate::jit) fn loosen(&mut self) {
        self.0.iter_mut().for_each(|of| *of = of.loosened());
        if let Some(last) = self.0.last_mut()
            && let Type::Array(item, _) = last.in_memory()
        {
            *last = Type::Array(item, Interval::NATURAL);
        }
    }

    /// Widens the types to hold those of others too, with no bounds on their numbers.
    pub(in crate::jit) fn include(&mut self, other: &Self) -> Option<()> {
        self.0.resize(other.0.len(), Type::NEVER);
        self.0
            .iter_mut()
            .zip(&other.0)
            .try_for_each(|(own, other)| light(own.widen(other).loosened()).map(|it| *own = it))
    }

    pub(in crate::jit) fn covers(&self, other: &Self) -> bool {
        self.0.len() == other.0.len()
            && self.0.iter().zip(&other.0).all(|(own, other)| own.join(other) == *own)
    }

    pub(in crate::jit) fn shapes(&self) -> impl Iterator<Item = Arc<Shape>> {
        self.0.iter().map(|of| Arc::new(shape_of(of)))
    }
}

fn light(of: Type) -> Option<Type> {
    (of.weight() <= MAX_WEIGHT).then_some(of)
}

fn type_of(source: &mut Unpacker, depth: usize, host: &dyn Host) -> Option<Type> {
    let exactly = |n: usize| Interval::new(n as i64, n as i64);
    if depth > MAX_WEIGHT {
        return None;
    }
    Some(match source.item() {
        Item::Unit => Type::Unit,
        Item::Bool(_) => Type::Bool,
        Item::Int(_) => Type::Int(Interval::ANY),
        Item::Float(_) => Type::Float,
        Item::Char(_) => Type::Char,
        Item::Text(text) => Type::Text(exactly(text.chars().count())),
        Item::Numbers(numbers) if numbers.len() <= MAX_LIST => {
            Type::List(vec![Type::Int(Interval::ANY); numbers.len()])
        }
        Item::Numbers(numbers) => {
            let range = numbers
                .iter()
                .map(|n| Interval::new(n, n))
                .reduce(Interval::hull)
                .filter(|range| numbers.len() >= LEAST_RANGED && range.single().is_none());
            Type::Array(Rc::new(Type::Int(range.unwrap_or(Interval::ANY))), exactly(numbers.len()))
        }
        Item::Array(len @ ..=MAX_LIST) => {
            Type::List((0..len).map(|_| type_of(source, depth + 1, host)).collect::<Option<_>>()?)
        }
        Item::Array(len) => {
            Type::Array(Rc::new(common_type(source, len, depth, host)?), exactly(len))
        }
        Item::Map(len) => Type::Map(
            (0..len)
                .map(|_| Some((source.key().into(), type_of(source, depth + 1, host)?)))
                .collect::<Option<_>>()?,
        ),
        Item::Set(len) => frozen_set_type(&common_type(source, len, depth, host)?),
        Item::Record(kind, _) => Type::Record(Kind(host.layout(kind)?)),
    })
}

/// A type for the next so many values, as items of an array.
fn common_type(source: &mut Unpacker, len: usize, depth: usize, host: &dyn Host) -> Option<Type> {
    let add = |all: Type, _| light(all.join(&type_of(source, depth + 1, host)?.in_memory()));
    (0..len).try_fold(Type::NEVER, add)
}

pub(super) fn shape_of(of: &Type) -> Shape {
    let range = |interval: &Interval| interval.low..=interval.high;
    let form = match of {
        Type::Unit => Form::Unit,
        Type::Bool => Form::Bool,
        Type::Int(values) => Form::Int(range(values)),
        Type::Float => Form::Float,
        Type::Char => Form::Char,
        Type::Text(lens) => Form::Text(range(lens)),
        Type::Fixed(Fixed::Text(text)) => Form::Constant(text.to_string()),
        Type::Fixed(Fixed::Function(closure)) => {
            closure.digest.map_or(Form::Opaque, Form::Function)
        }
        Type::List(items) => Form::List(items.iter().map(shape_of).collect()),
        Type::Array(item, lens) => Form::Array(Box::new(shape_of(item)), range(lens)),
        Type::Map(fields) => {
            Form::Map(fields.iter().map(|(key, of)| (key.to_string(), shape_of(of))).collect())
        }
        Type::Object(object, fields) => {
            Form::Object(*object, fields.iter().map(|field| shape_of(&field.1)).collect())
        }
        Type::Record(Kind(layout)) => {
            layout.kind.map_or(Form::Opaque, |kind| Form::Record(kind, layout.words))
        }
        Type::Union(cases) => Form::Union(cases.iter().map(shape_of).collect()),
        _ => Form::Opaque,
    };
    Shape::new(form, of.words())
}
