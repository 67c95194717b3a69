//! The types of the values in a snapshot, and so of the arguments that a function has been given.

use std::hash::BuildHasher;
use std::rc::Rc;
use std::sync::Arc;

use foldhash::HashMap;
use foldhash::fast::FixedState;
use rhai::{Dynamic, Position};

use super::blobs::blob_type;
use super::containers::ContainerType;
use super::dictionaries::dictionary_type;
use super::foreign::foreign_type;
use super::links::{link_number, link_type};
use super::shapes::shape_of;
use super::types::{Closure, Fixed, Kind, Type};
use crate::jit::data::{Datum, Shape, Snapshot};
use crate::jit::digest::Fingerprint;
use crate::jit::door::Role;
use crate::jit::host::{Host, Refusal};
use crate::jit::ir::Interval;
use crate::jit::layout::Object;

/// A map with more keys than this is taken for a table, whose keys vary.
const MAX_FIELDS: usize = 12;
const MAX_WEIGHT: usize = 150;

/// Types that hold all the arguments of a function so far, and all the answers that its code has had.
#[derive(Default)]
pub(in crate::jit) struct Arguments {
    pub(super) types: Vec<Type>,
    pub(super) roles: Vec<Role>,
    pub(super) containers: Vec<ContainerType>,
    pub(super) links: Vec<Type>,
    /// How many of the first values are those that the code reaches by way of constants and functions.
    pub(super) reached: usize,
    closures: Vec<Rc<Closure>>,
    /// The values that hold those, which keep their fingerprints true.
    functions: Vec<(Dynamic, u128, Vec<Dynamic>)>,
    /// By the topic of their questions.
    pub(super) answers: HashMap<String, Type>,
}

fn too_varied() -> Refusal {
    Refusal::new(
        "its values take too many forms, as arrays that hold their parents do",
        Position::NONE,
    )
}

impl Arguments {
    /// Widens the types to hold these arguments too. Other functions among them need other code, so
    /// they make it start afresh.
    pub(in crate::jit) fn observe(
        &mut self,
        given: &Snapshot,
        roles: &[Role],
        reached: usize,
        host: &dyn Host,
    ) -> Result<(), Refusal> {
        let is_given = |(holder, digest, _): &(Dynamic, u128, _)| {
            given.functions.iter().any(|it| it.1.digest == *digest)
                && Fingerprint::of([holder], given.limit(), &given.variables, host)
                    .is_some_and(|it| it.digest == *digest)
        };
        if self.roles != roles || self.reached != reached || !self.functions.iter().all(is_given) {
            *self = Self {
                roles: roles.to_vec(),
                reached,
                answers: std::mem::take(&mut self.answers),
                ..Self::default()
            };
        }
        self.functions.extend(
            given.functions.iter().map(|it| (it.2.clone(), it.1.digest, it.1.kept.clone())),
        );
        let mut typer = Typer::new(given, host, &mut self.containers, &mut self.closures);
        typer.links = Some(&mut self.links);
        self.types.resize(given.values.len(), Type::NEVER);
        let widened = self.types.iter_mut().zip(&given.values).enumerate().try_for_each(
            |(index, (known, value))| {
                light(known.widen(&typer.type_of(value, index as u64)?)).map(|wider| *known = wider)
            },
        );
        widened.ok_or_else(|| {
            *self = Self::default();
            too_varied()
        })
    }

    /// Takes note of an answer from the host that the code did not expect.
    pub(in crate::jit) fn learn(
        &mut self,
        topic: String,
        answer: &Snapshot,
        host: &dyn Host,
    ) -> Result<(), Refusal> {
        let (mut containers, mut closures) = (Vec::new(), Vec::new());
        let mut typer = Typer {
            has_fixed_lengths: false,
            ..Typer::new(answer, host, &mut containers, &mut closures)
        };
        let known = self.answers.entry(topic).or_insert(Type::NEVER);
        let wider = typer.type_of(&answer.values[0], 0).and_then(|seen| light(known.widen(&seen)));
        *known = wider.filter(|wider| wider != known).ok_or_else(too_varied)?;
        Ok(())
    }

    pub(in crate::jit) fn shapes(&self) -> Vec<Arc<Shape>> {
        self.types.iter().map(|of| Arc::new(shape_of(of))).collect()
    }
}

fn light(of: Type) -> Option<Type> {
    (of.weight() <= MAX_WEIGHT).then_some(of)
}

pub(super) struct Typer<'a> {
    snapshot: &'a Snapshot,
    host: &'a dyn Host,
    containers: &'a mut Vec<ContainerType>,
    closures: &'a mut Vec<Rc<Closure>>,
    /// The number of the type of each of the snapshot's containers that has been met. They are met in
    /// the order in which they were copied.
    pub(super) met: Vec<usize>,
    /// Whether the containers are captured ones, which may only be read.
    pub(super) is_captured: bool,
    /// Whether to suppose that an array keeps its length, until it is seen with another.
    has_fixed_lengths: bool,
    /// The types of the maps that links lead to, if there may be links.
    links: Option<&'a mut Vec<Type>>,
    /// The types of the values that have several holders, by their addresses.
    known: HashMap<usize, Type>,
}

impl<'a> Typer<'a> {
    pub(super) fn new(
        snapshot: &'a Snapshot,
        host: &'a dyn Host,
        containers: &'a mut Vec<ContainerType>,
        closures: &'a mut Vec<Rc<Closure>>,
    ) -> Self {
        Self {
            snapshot,
            host,
            containers,
            closures,
            met: Vec::new(),
            is_captured: false,
            has_fixed_lengths: true,
            links: None,
            known: HashMap::default(),
        }
    }

    /// Containers that are reached by the same `path`, such as the sets in one array, get the same type.
    pub(super) fn type_of(&mut self, datum: &Datum, path: u64) -> Option<Type> {
        let Some(address) = datum.shared_address() else { return self.new_type_of(datum, path) };
        if let Some(of) = self.known.get(&address) {
            return Some(of.clone());
        }
        let of = light(self.new_type_of(datum, path)?)?;
        Some(self.known.entry(address).or_insert(of).clone())
    }

    fn link_to(&mut self, map: &Datum, path: u64) -> Option<Type> {
        let seen = self.type_of(map, path)?.loosened();
        let links = self.links.as_mut()?;
        let of = link_number(links, &seen);
        links[of] = light(links[of].widen(&seen))?;
        Some(link_type(of))
    }

    fn new_type_of(&mut self, datum: &Datum, path: u64) -> Option<Type> {
        Some(match datum {
            Datum::Unit => Type::Unit,
            Datum::Bool(_) => Type::Bool,
            Datum::Int(_) => Type::Int(Interval::ANY),
            Datum::Float(_) => Type::Float,
            Datum::Char(_) => Type::Char,
            Datum::Text(_) => Type::Text(Interval::NATURAL),
            Datum::Blob(_) => blob_type(),
            Datum::Array(items) => {
                let len = items.len() as i64;
                let lens = if self.has_fixed_lengths {
                    Interval::new(len, len)
                } else {
                    Interval::NATURAL
                };
                Type::Array(Rc::new(self.common_type(&mut items.iter(), further(path, ""))?), lens)
            }
            Datum::Map(fields) if fields.len() > MAX_FIELDS => dictionary_type(
                self.common_type(&mut fields.iter().map(|field| &field.1), further(path, ""))?,
            ),
            Datum::Map(fields) => {
                let field = |(key, value): &(rhai::Identifier, _)| {
                    let is_link = self.links.is_some()
                        && matches!(value, Datum::Map(inner) if inner.iter().map(|it| &it.0).eq(fields.iter().map(|it| &it.0)));
                    let of = if is_link {
                        self.link_to(value, path)
                    } else {
                        self.type_of(value, further(path, key))
                    };
                    Some((key.as_str().into(), of?))
                };
                Type::Map(fields.iter().map(field).collect::<Option<_>>()?)
            }
            Datum::Step(parts) => {
                let part = |(name, part): (&str, _)| {
                    Some((name.into(), self.type_of(part, further(path, name))?))
                };
                Type::Object(
                    Object::Step,
                    ["state", "label", "cost"]
                        .into_iter()
                        .zip(parts.iter())
                        .map(part)
                        .collect::<Option<_>>()?,
                )
            }
            Datum::Record(kind, _) => Type::Record(Kind(self.host.layout(*kind)?)),
            Datum::Function(index) => self.function(*index),
            Datum::Container(index) => self.container(*index, path)?,
            Datum::Foreign(foreign) => {
                let part = |(name, part): &(&str, _)| {
                    Some(((*name).into(), self.type_of(part, further(path, name))?))
                };
                foreign_type(foreign.name, foreign.parts.iter().map(part).collect::<Option<_>>()?)
            }
        })
    }

    /// A type for all the items. Maps with different keys, as the roads from each town are, have one.
    fn common_type(&mut self, items: &mut dyn Iterator<Item = &Datum>, path: u64) -> Option<Type> {
        let mut all = Type::NEVER;
        for item in items {
            let one = self.type_of(item, path)?;
            if one != all {
                all = match (values_of(&all), values_of(&one)) {
                    (Some(a), Some(b)) if !all.is_kin(&one) => dictionary_type(a.join(&b)),
                    _ => all.join(&one),
                };
                all = light(all)?;
            }
        }
        Some(all)
    }

    fn function(&mut self, index: usize) -> Type {
        let (pointer, print, _) = &self.snapshot.functions[index];
        let known = self.closures.iter().position(|closure| closure.digest == Some(print.digest));
        let index = known.unwrap_or_else(|| {
            self.closures.push(Rc::new(Closure {
                pointer: pointer.clone(),
                captures: Vec::new(),
                digest: Some(print.digest),
            }));
            self.closures.len() - 1
        });
        Type::Fixed(Fixed::Function(Rc::clone(&self.closures[index])))
    }

    fn container(&mut self, index: usize, path: u64) -> Option<Type> {
        let copied = &self.snapshot.containers[index];
        if let Some(&of) = self.met.get(index) {
            return Some(self.containers[of].of_container(of));
        }
        let of = ContainerType::number(
            self.containers,
            copied.kind,
            further(path, "container"),
            self.is_captured,
        );
        self.met.push(of);
        let paths = ["key", "item"].map(|column| further(path, column));
        for entry in &copied.entries {
            for column in 0..2 {
                let seen = self.type_of(&entry[column], paths[column])?;
                let known = &mut self.containers[of].columns[column];
                if seen != *known {
                    *known = light(known.widen(&seen))?;
                }
            }
        }
        Some(self.containers[of].of_container(of))
    }
}

fn further(path: u64, step: &str) -> u64 {
    FixedState::default().hash_one((path, step))
}

/// The type of a map's values.
fn values_of(map: &Type) -> Option<Type> {
    match map {
        Type::Map(fields) => Some(fields.iter().fold(Type::NEVER, |all, field| all.join(&field.1))),
        Type::Object(Object::Dictionary, columns) if let Type::Array(of, _) = &columns[1].1 => {
            Some(Type::clone(of))
        }
        _ => None,
    }
}
