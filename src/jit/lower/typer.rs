//! Finds the types of script values.

use std::hash::BuildHasher;
use std::rc::Rc;

use foldhash::fast::FixedState;
use foldhash::{HashMap, HashSet};
use rhai::{Array, Dynamic, FnPtr, Map, Position};

use super::blobs::blob_type;
use super::container_types::{ContainerType, site_of_keys};
use super::dictionaries::dictionary_type;
use super::foreign::foreign_type;
use super::frozen_sets::frozen_set_type;
use super::links::{link_number, link_type};
use super::state::identity_of_input;
use super::types::{Capture, Closure, Fixed, Kind, MAX_TUPLE, Type};
use crate::cow::{array_in, copy, inside, int_in, map_in, peek, pointers};
use crate::jit::door::Setback;
use crate::jit::host::{Host, Refusal};
use crate::jit::inputs::{Inputs, Signature};
use crate::jit::ir::Interval;
use crate::jit::layout::Object;
use crate::jit::values::{ContainerKind, View};

/// A map with more keys than this is taken for a table, whose keys vary.
const MAX_FIELDS: usize = 12;
/// An array of at most this length is supposed to keep it, until it is seen with another.
const MAX_FIXED_LEN: usize = 32;
const MAX_WEIGHT: usize = 150;
const MAX_DEPTH: usize = 32;
const MAX_LOOKS: usize = 100;
const MAX_CONTAINER_TYPES: usize = 200;
/// So many items stand for all those that code takes one at a time.
pub(super) const SAMPLE: usize = 500;

/// The types that other types refer to.
#[derive(Default)]
pub(super) struct Tables {
    pub(super) containers: Vec<ContainerType>,
    /// The nodes that links lead to.
    pub(super) links: Vec<Type>,
    /// Each with a value that holds it, so that no other has that address.
    closures: Vec<(Rc<Closure>, Dynamic)>,
}

/// What the values are.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Mode {
    /// What a procedure is given.
    Inputs,
    /// What a rule has captured. It may only be read, and has no links.
    Captured,
    /// The host's answer to a question. It may hold no container, because the code may have changed that.
    Answer,
    /// A key of a set or a dict.
    Key,
}

pub(super) struct Typer<'a> {
    mode: Mode,
    tables: &'a mut Tables,
    host: &'a dyn Host,
    /// Without these, no closure may have captured anything.
    pub(super) inputs: Option<Inputs>,
    /// The most entries of one container that are looked at, and how many have not been.
    pub(super) sample: usize,
    pub(super) left_out: usize,
    /// The number of the type of each container that has been met, by its address.
    pub(super) met: HashMap<usize, usize>,
    /// The containers and the linked nodes whose contents have yet to be looked at, each with the number of its type.
    containers: Vec<(Dynamic, usize)>,
    nodes: Vec<(Dynamic, usize, u64)>,
    linked: HashSet<*const ()>,
    /// How many containers of each type it has come to.
    looks: HashMap<usize, usize>,
    /// The types of the values that have several holders, by their addresses.
    known: HashMap<*const (), (Type, Dynamic)>,
    parts_left: usize,
    depth: usize,
}

type Typed<T = Type> = Result<T, Setback>;

fn refuse<T>(trait_: &str) -> Typed<T> {
    Err(Setback::Refused(Refusal::new(
        format!("it works on a value that {trait_}"),
        Position::NONE,
    )))
}

pub(super) fn too_varied() -> Setback {
    Setback::Refused(Refusal::new("its values take too many forms", Position::NONE))
}

pub(super) fn light(of: Type) -> Typed {
    if of.weight() <= MAX_WEIGHT { Ok(of) } else { Err(too_varied()) }
}

pub(super) fn further(path: u64, step: &str) -> u64 {
    FixedState::default().hash_one((path, step))
}

impl<'a> Typer<'a> {
    /// The path of the items of a `for`.
    pub(super) const SEQUENCE: u64 = u64::MAX;

    pub(super) fn new(
        mode: Mode,
        tables: &'a mut Tables,
        most_parts: usize,
        host: &'a dyn Host,
    ) -> Self {
        let (met, containers, nodes, linked, looks, known) = Default::default();
        let sample = if mode == Mode::Captured { usize::MAX } else { SAMPLE };
        Self {
            mode,
            tables,
            host,
            inputs: None,
            sample,
            left_out: 0,
            met,
            containers,
            nodes,
            linked,
            looks,
            known,
            parts_left: most_parts,
            depth: 0,
        }
    }

    /// Looks into the containers and the linked nodes that it has met. It comes last.
    pub(super) fn finish(&mut self) -> Typed<()> {
        loop {
            if let Some((node, of, path)) = self.nodes.pop() {
                let seen = self.new_type_of(&node, path)?.loosened();
                self.tables.links[of] = light(self.tables.links[of].widen(&seen))?;
            } else if let Some((container, of)) = self.containers.pop() {
                // Code that takes entries one at a time needs only a sample of the containers, too.
                let looks = self.looks.entry(of).or_default();
                *looks += 1;
                if *looks <= MAX_LOOKS || self.mode == Mode::Captured {
                    self.look_into(&container, of)?;
                }
            } else {
                return Ok(());
            }
        }
    }

    fn look_into(&mut self, container: &Dynamic, of: usize) -> Typed<()> {
        let entries =
            self.host.values().map(|it| it.entries(container, self.sample)).unwrap_or_default();
        let (mode, kind) = (self.mode, self.tables.containers[of].kind);
        for column in 0..2 {
            self.mode = if column == 0 && kind != ContainerKind::Heap { Mode::Key } else { mode };
            let (known, path) = (
                self.tables.containers[of].columns[column].clone(),
                self.tables.containers[of].path_of_items(),
            );
            let seen =
                self.common_type(known.clone(), &mut entries.iter().map(|it| &it[column]), path)?;
            self.tables.containers[of].columns[column] = light(known.widen(&seen).loosened())?;
        }
        Ok(())
    }

    /// A type for some items from all over a sequence.
    pub(super) fn type_of_sample(&mut self, items: &[Dynamic]) -> Typed {
        self.common_type(
            Type::NEVER,
            &mut items.iter().step_by(items.len().div_ceil(SAMPLE)),
            Self::SEQUENCE,
        )
    }

    /// Containers that are reached by the same `path`, such as the sets in one array, get the same type.
    pub(super) fn type_of(&mut self, value: &Dynamic, path: u64) -> Typed {
        let address =
            pointers(value).filter(|it| it.1 > 1 && self.mode != Mode::Key).map(|it| it.0);
        if let Some((of, _)) = address.and_then(|it| self.known.get(&it)) {
            return Ok(of.clone());
        }
        if self.depth == MAX_DEPTH {
            return refuse("is nested too deeply");
        }
        self.depth += 1;
        let of = self.new_type_of(value, path).and_then(light)?;
        self.depth -= 1;
        // Each meeting with a function adds its curried values to the inputs, as it does when they are loaded.
        if let Some(address) = address.filter(|_| !of.has(&|it| matches!(it, Type::Fixed(_)))) {
            self.known.insert(address, (of.clone(), copy(value)));
        }
        Ok(of)
    }

    fn spend(&mut self, parts: usize) -> Typed<()> {
        self.parts_left = self.parts_left.checked_sub(parts).ok_or(Setback::TooLarge)?;
        Ok(())
    }

    fn new_type_of(&mut self, value: &Dynamic, path: u64) -> Typed {
        let inner = peek(value);
        if inner.tag() != 0 {
            return refuse("has a tag");
        }
        self.spend(1)?;
        Ok(match inner {
            _ if inner.is_int() => Type::Int(Interval::ANY),
            _ if inner.is_float() => Type::Float,
            _ if inner.is_bool() => Type::Bool,
            _ if inner.is_char() => Type::Char,
            _ if inner.is_unit() => Type::Unit,
            _ if inner.is_string() => Type::Text(Interval::NATURAL),
            _ if inner.is_blob() => blob_type(),
            _ if let Some(items) = inside::<Array>(inner) => self.array(items, path)?,
            _ if let Some(map) = inside::<Map>(inner) => self.map(map, path)?,
            _ => self.hosts_value(value, path)?,
        })
    }

    fn array(&mut self, items: &[Dynamic], path: u64) -> Typed {
        let (len, path_of_items) = (items.len() as i64, further(path, ""));
        if (1..=MAX_TUPLE).contains(&items.len()) {
            let part = |(index, item)| match self.has_links() && is_chain(items, index) {
                true => Ok(self.link_to(item, Type::List(vec![Type::NEVER; items.len()]), path)),
                false => self.type_of(item, path_of_items.wrapping_add(index as u64)),
            };
            let list = Type::List(items.iter().enumerate().map(part).collect::<Typed<_>>()?);
            return Ok(list.in_memory());
        }
        let is_fixed = self.mode == Mode::Inputs && items.len() <= MAX_FIXED_LEN;
        self.spend(items.len() / 8)?;
        let item = self.common_type(Type::NEVER, &mut items.iter(), path_of_items)?;
        Ok(Type::Array(
            Rc::new(item),
            if is_fixed { Interval::new(len, len) } else { Interval::NATURAL },
        ))
    }

    fn map(&mut self, map: &Map, path: u64) -> Typed {
        if map.len() > MAX_FIELDS && self.mode != Mode::Key {
            return self
                .common_type(Type::NEVER, &mut map.values(), further(path, ""))
                .map(dictionary_type);
        }
        let field = |(key, value): (&rhai::Identifier, _)| {
            let of = match map_in(value)
                .filter(|inner| self.has_links() && inner.keys().eq(map.keys()))
            {
                Some(_) => self.link_to(
                    value,
                    Type::Map(map.keys().map(|it| (it.into(), Type::NEVER)).collect()),
                    path,
                ),
                None => self.type_of(value, further(path, key))?,
            };
            Ok((key.into(), of))
        };
        map.iter().map(field).collect::<Typed<_>>().map(Type::Map)
    }

    fn has_links(&self) -> bool {
        self.mode == Mode::Inputs
    }

    /// `outline` is the node's type with no part filled in.
    fn link_to(&mut self, node: &Dynamic, outline: Type, path: u64) -> Type {
        let of = link_number(&mut self.tables.links, &outline);
        if pointers(node).is_none_or(|it| self.linked.insert(it.0)) {
            self.nodes.push((copy(node), of, path));
        }
        link_type(of)
    }

    /// Widens a type to hold some items too. Maps with different keys, as the roads from each town are, have one.
    fn common_type(
        &mut self,
        mut all: Type,
        items: &mut dyn Iterator<Item = &Dynamic>,
        path: u64,
    ) -> Typed {
        for item in items {
            if self.covers(&all, item)? {
                continue;
            }
            let one = self.type_of(item, path)?;
            if one != all {
                all = light(match (values_of(&all), values_of(&one)) {
                    (Some(a), Some(b)) if !all.is_kin(&one) && self.mode != Mode::Key => {
                        dictionary_type(a.join(&b))
                    }
                    _ => all.join(&one),
                })?;
            }
        }
        Ok(all)
    }

    /// A quick test of whether a value has a type. It may have it, and still fail.
    fn covers(&mut self, of: &Type, value: &Dynamic) -> Typed<bool> {
        let all = |this: &mut Self, parts: &mut dyn Iterator<Item = (&Type, &Dynamic)>| {
            for (of, part) in parts {
                if !this.covers(of, part)? {
                    return Ok(false);
                }
            }
            this.spend(1).map(|()| true)
        };
        Ok(match of {
            Type::Int(Interval::ANY) => int_in(value).is_some(),
            Type::Float => value.is_float(),
            Type::Bool => value.is_bool(),
            Type::Char => value.is_char(),
            Type::Unit => value.is_unit(),
            Type::Text(Interval::NATURAL) => value.is_string(),
            Type::Union(cases) => {
                cases.iter().any(|case| self.covers(case, value).is_ok_and(|it| it))
            }
            Type::List(parts) if let Some(items) = array_in(value) => {
                items.len() == parts.len() && all(self, &mut parts.iter().zip(items))?
            }
            // One that has several holders is looked at only once, by `type_of`.
            Type::Array(item, lens) if let Some(items) = array_in(value) => {
                let is_shared =
                    items.len() > MAX_TUPLE && pointers(value).is_some_and(|it| it.1 > 1);
                self.spend(items.len() / 8)?;
                !is_shared
                    && lens.has(items.len() as i64)
                    && all(self, &mut items.iter().map(|it| (&**item, it)))?
            }
            Type::Map(fields) if let Some(map) = map_in(value) => {
                map.keys().map(|key| key.as_str()).eq(fields.iter().map(|field| field.0.as_str()))
                    && all(self, &mut fields.iter().map(|field| &field.1).zip(map.values()))?
            }
            _ => false,
        })
    }

    fn hosts_value(&mut self, value: &Dynamic, path: u64) -> Typed {
        let (inner, values) = (peek(value), self.host.values());
        let parts = |this: &mut Self, parts: &[(&str, Dynamic)]| {
            let part = |(name, part): &(&str, _)| {
                Ok(((*name).into(), this.type_of(part, further(path, name))?))
            };
            parts.iter().map(part).collect::<Typed<Vec<_>>>()
        };
        Ok(match values.and_then(|it| it.view(inner)) {
            Some(View::Record(kind, _)) if let Some(layout) = self.host.layout(kind) => {
                Type::Record(Kind(layout))
            }
            Some(View::Step([state, label, cost])) => Type::Object(
                Object::Step,
                parts(self, &[("state", state), ("label", label), ("cost", cost)])?,
            ),
            Some(View::Foreign(name, given)) if self.mode != Mode::Captured => {
                foreign_type(name, parts(self, &given)?)
            }
            Some(View::Container { kind: ContainerKind::Set, .. }) if self.mode == Mode::Key => {
                let members = values.map(|it| it.entries(value, usize::MAX)).unwrap_or_default();
                let members = &mut members.iter().map(|it| &it[0]);
                frozen_set_type(&self.common_type(Type::NEVER, members, path)?)
            }
            Some(View::Container { kind, address, len })
                if matches!(self.mode, Mode::Inputs | Mode::Captured) =>
            {
                let is_captured = self.mode == Mode::Captured;
                if is_captured && self.host.is_lent(address) {
                    return refuse("other compiled code is changing");
                }
                let held = values
                    .filter(|_| kind == ContainerKind::Share)
                    .and_then(|it| it.entries(value, 1).pop());
                let keys = held
                    .as_ref()
                    .and_then(|it| map_in(&it[1]))
                    .filter(|map| map.len() <= MAX_FIELDS);
                let site =
                    keys.map_or(path, |map| site_of_keys(map.keys().map(|key| key.as_str())));
                if self.tables.containers.len() > MAX_CONTAINER_TYPES {
                    return Err(too_varied());
                }
                let of = *self.met.entry(address).or_insert_with(|| {
                    let of =
                        ContainerType::number(&mut self.tables.containers, kind, site, is_captured);
                    self.containers.push((copy(value), of));
                    self.left_out += len.saturating_sub(self.sample);
                    of
                });
                self.spend(8 + if is_captured { 2 * len.min(self.sample) } else { 0 })?;
                self.tables.containers[of].of_container(of)
            }
            None if let Some(function) = inside::<FnPtr>(inner) => {
                self.function(function, value)?
            }
            _ => {
                return refuse(&format!(
                    "is of type {}",
                    values.map_or("", |it| it.type_name(inner))
                ));
            }
        })
    }

    fn function(&mut self, function: &FnPtr, holder: &Dynamic) -> Typed {
        let Some(Signature { captures, digest }) =
            Signature::of(holder, self.inputs.as_mut(), self.host)
        else {
            return refuse("is a closure within a container, or one of many");
        };
        let closures = &mut self.tables.closures;
        let index =
            closures.iter().position(|it| it.0.digest == Some(digest)).unwrap_or_else(|| {
                let (mut pointer, mut holder) = (function.clone(), copy(holder));
                if captures.is_some() {
                    pointer.set_curry([]);
                    holder = Dynamic::UNIT;
                }
                let capture = |(index, is_variable)| match is_variable {
                    true => Capture::Variable(identity_of_input(index)),
                    false => Capture::Input(index),
                };
                let captures = captures.into_iter().flatten().map(capture).collect();
                closures
                    .push((Rc::new(Closure { pointer, captures, digest: Some(digest) }), holder));
                closures.len() - 1
            });
        Ok(Type::Fixed(Fixed::Function(Rc::clone(&closures[index].0))))
    }
}

/// Whether the item at an index is a node like the one that holds it, as in `[state, parent]`. The chain of such nodes must
/// be long, or end in `()` or `[]`.
fn is_chain(node: &[Dynamic], index: usize) -> bool {
    let is_node = |it: &&Array| it.len() == node.len() && node.len() > 1;
    let mut part = &node[index];
    for depth in 0..4 {
        match array_in(part).filter(is_node) {
            Some(inner) => part = &inner[index],
            None => {
                return depth > 0
                    && (part.is_unit()
                        || node.len() > 2 && array_in(part).is_some_and(Vec::is_empty));
            }
        }
    }
    true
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
