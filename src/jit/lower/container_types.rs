//! The types of heaps, queues, sets and dicts.
//!
//! A container is shared, so what it holds cannot be tracked along with a variable. Instead all the containers that one
//! place in the script makes have one `ContainerType`, which covers whatever is put into any of them. Two types become one
//! if a value may have either. Each time that a type grows, the whole program is translated again.

use itertools::Itertools;

use super::shapes::shape_of;
use super::state::{Lowered, Lowering};
use super::typer::further;
use super::types::Type;
use crate::jit::ir::Interval;
use crate::jit::layout::Object;
use crate::jit::machine::ContainerShape;
use crate::jit::values::ContainerKind;

pub(super) const KEY: usize = 0;
pub(super) const ITEM: usize = 1;

#[derive(Clone, PartialEq)]
pub(in crate::jit) struct ContainerType {
    pub(super) kind: ContainerKind,
    /// Identifies the place that makes such containers, or the part of an input that holds them.
    site: u64,
    /// The types of the keys and of the items.
    pub(super) columns: [Type; 2],
    pub(super) is_captured: bool,
    /// The number of the type that it has become, which is lower than its own.
    became: Option<usize>,
}

/// The number of the type that one has become in the end.
pub(super) fn latest(all: &[ContainerType], mut of: usize) -> usize {
    while let Some(other) = all[of].became {
        of = other;
    }
    of
}

/// The site of all the shared maps that have these keys, wherever they are made.
pub(super) fn site_of_keys<'k>(keys: impl Iterator<Item = &'k str>) -> u64 {
    keys.fold(0, further)
}

impl ContainerType {
    /// The index of a type among `all`, to which it is added if it is new.
    pub(super) fn number(
        all: &mut Vec<Self>,
        kind: ContainerKind,
        site: u64,
        is_captured: bool,
    ) -> usize {
        let known = all
            .iter()
            .position(|it| (it.kind, it.site, it.is_captured) == (kind, site, is_captured));
        let of = known.unwrap_or_else(|| {
            all.push(Self { kind, site, columns: [Type::NEVER; 2], is_captured, became: None });
            all.len() - 1
        });
        latest(all, of)
    }

    pub(super) fn path_of_items(&self) -> u64 {
        further(self.site, "item")
    }

    /// The type of a value that is such a container. A set also says whether the value is its only holder.
    pub(super) fn of_container(&self, number: usize) -> Type {
        let mut fields = vec![("$number".into(), Type::Int(Interval::ANY))];
        fields.extend((self.kind == ContainerKind::Set).then(|| ("$is_own".into(), Type::Bool)));
        Type::Object(Object::Container(self.kind, number), fields)
    }

    /// Whether it may hold an array, a string, a link or a set.
    pub(super) fn holds_memory(&self) -> bool {
        let is_memory = |of: &Type| {
            matches!(
                of,
                Type::Array(..)
                    | Type::Text(_)
                    | Type::Object(Object::Link(_) | Object::Container(ContainerKind::Set, _), _)
            )
        };
        let stored = if self.kind == ContainerKind::Heap {
            &self.columns[..]
        } else {
            &self.columns[ITEM..]
        };
        !self.is_captured && stored.iter().any(|column| column.has(&is_memory))
    }

    pub(super) fn shape(&self) -> ContainerShape {
        let [key, item] = self.columns.each_ref().map(shape_of);
        ContainerShape { kind: self.kind, key, item }
    }
}

impl Lowering<'_> {
    /// Widens a column of a type of container to hold a type, and gives the column.
    pub(super) fn widen_column(&mut self, of: usize, column: usize, seen: &Type) -> Lowered<Type> {
        let known = &mut self.tables.containers[of].columns[column];
        let wider = known.widen(&seen.loosened()).loosened();
        self.is_stale |= wider != *known;
        known.clone_from(&wider);
        self.check_weight(&wider).map(|()| wider)
    }

    /// Notes the types of containers that are cases of one union.
    pub(super) fn note_meetings(&self, of: &Type) {
        let all = &self.tables.containers;
        let note = |part: &Type| {
            let Type::Union(cases) = part else { return false };
            let number = |case: &Type| match *case {
                Type::Object(Object::Container(_, of), _) => Some(of),
                _ => None,
            };
            for [a, b] in cases.iter().filter_map(number).array_combinations() {
                if (all[a].kind, all[a].is_captured) == (all[b].kind, all[b].is_captured) {
                    self.meetings.borrow_mut().insert([a, b]);
                }
            }
            false
        };
        if all.len() > 1 {
            of.has(&note);
        }
    }

    /// Makes one type of each two that have met, and says whether there were any. It comes between two translations.
    pub(super) fn unify_containers(&mut self) -> bool {
        let mut has_changed = false;
        loop {
            let all = &mut self.tables.containers;
            for [a, b] in self.meetings.take() {
                let (a, b) = (latest(all, a), latest(all, b));
                if a != b {
                    let (kept, gone) = (a.min(b), a.max(b));
                    let columns = std::mem::replace(&mut all[gone].columns, [Type::NEVER; 2]);
                    all[kept].columns =
                        [KEY, ITEM].map(|it| all[kept].columns[it].widen(&columns[it]));
                    (all[gone].became, has_changed) = (Some(kept), true);
                }
            }
            let numbers: Vec<usize> = (0..all.len()).map(|of| latest(all, of)).collect();
            let columns = all.iter_mut().flat_map(|it| &mut it.columns);
            let routines =
                self.routines.iter_mut().flat_map(|it| it.params.iter_mut().chain(&mut it.results));
            let others = self.tables.links.iter_mut().chain(&mut self.inputs).chain(&mut self.item);
            let mut types = Vec::new();
            for of in columns.chain(routines).chain(others) {
                *of = of.renumbered(&numbers);
                types.push(of.clone());
            }
            types.iter().for_each(|of| self.note_meetings(of));
            if self.meetings.borrow().is_empty() {
                break;
            }
        }
        if has_changed {
            self.constants.clear();
            self.loop_types.clear();
        }
        has_changed
    }
}

impl Type {
    /// The same type with another number for each type of container.
    fn renumbered(&self, numbers: &[usize]) -> Self {
        match self {
            Self::Object(Object::Container(kind, of), fields) => {
                Self::Object(Object::Container(*kind, numbers[*of]), fields.clone())
            }
            Self::Union(cases) => {
                cases.iter().fold(Self::NEVER, |all, it| all.join(&it.renumbered(numbers)))
            }
            _ => self.with_parts(&|part| part.renumbered(numbers)),
        }
    }
}
