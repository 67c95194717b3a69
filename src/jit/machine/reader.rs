//! Makes script values of the words that compiled code gives back.

#![allow(unsafe_code, reason = "it reads the rows of containers, and follows links")]

use foldhash::{HashMap, HashSet};
use rhai::{Array, Dynamic, Map};

use super::blocks::Residents;
use super::container::{Container, Order, Origin, WRITTEN};
use super::outside::Change;
use super::plan::Plan;
use super::store::Store;
use super::texts::string_of;
use crate::cow::{copy, held_array};
use crate::hardware::prefer_huge_pages;
use crate::jit::data::{Form, Output, Shape};
use crate::jit::door::Caller;
use crate::jit::ir::char_of;
use crate::jit::layout::Object;
use crate::jit::values::{ContainerKind, Contents};

/// Each method gives `None` for a value that cannot leave compiled code, or that memory has no room for.
pub(super) struct Reader<'a> {
    plan: &'a Plan,
    store: &'a Store,
    caller: &'a Caller<'a>,
    /// `None` while the call is still running, when a container leaves as a copy and no function may.
    residents: Option<&'a Residents>,
    /// The script's value for each container that the code has made.
    made: HashMap<i64, Dynamic>,
    /// The containers whose contents the script's value lacks.
    unread: Vec<(i64, Dynamic)>,
    /// The changed containers that need to be read only if another value leads to them.
    unseen: HashSet<i64>,
    /// While the call is running: the containers that it has passed over, since they lack entries. Only those that have
    /// been loaded are known to hold no other container.
    pub(super) unloaded: Vec<i64>,
    /// The arrays and the linked nodes that have been read, by their address, length and shape.
    known: HashMap<(i64, i64, *const Shape), Dynamic>,
}

impl<'a> Reader<'a> {
    pub(super) fn new(
        plan: &'a Plan,
        store: &'a Store,
        caller: &'a Caller<'a>,
        residents: Option<&'a Residents>,
    ) -> Self {
        let (made, unread, unseen, unloaded, known) = Default::default();
        Self { plan, store, caller, residents, made, unread, unseen, unloaded, known }
    }

    /// Notes the script's containers that have changed. `is_hidden` says of one whether the script has lost sight of it.
    pub(super) fn note_changes(&mut self, is_hidden: &dyn Fn(&Dynamic) -> bool) {
        for outside in self.store.outside.iter().filter(|it| it.change != Change::None) {
            if is_hidden(&outside.original) {
                self.unseen.insert(outside.number);
            } else {
                self.unread.push((outside.number, copy(&outside.original)));
            }
        }
    }

    /// The contents of the containers that have changed, and of the new ones that have been read.
    pub(super) fn all_contents(mut self) -> Option<Vec<(Dynamic, Contents)>> {
        let mut all = Vec::new();
        while let Some((number, original)) = self.unread.pop() {
            let container = self.store.containers.get(number)?;
            let is_addition = matches!(container.origin, Origin::Outside { index, .. }
                if self.store.outside[index].change < Change::Removal && container.resizes < container.len as u64);
            all.push((original, self.contents(container, is_addition)?));
        }
        Some(all)
    }

    /// With `is_addition`, it leaves out what the script's container has already.
    fn contents(&mut self, container: &Container, is_addition: bool) -> Option<Contents> {
        let shape = &self.plan.containers[container.of];
        self.has_room(8 * container.keys().map_or(container.len, |keys| keys.len()))?;
        let mut part = |row: u32, offset: usize, shape: &Shape| {
            // SAFETY: the row has a value of this shape there, and the code is not running.
            self.value(unsafe {
                Output::at(container.rows.address(row) + 8 * offset as i64, shape)
            })
        };
        Some(match (&container.order, shape.kind, is_addition) {
            (Order::Keys(keys), ContainerKind::Set, _) => {
                let members = keys.try_map(|_, _| Some(()))?;
                if is_addition {
                    Contents::MoreMembers(members)
                } else {
                    Contents::Members(members)
                }
            }
            (Order::Keys(keys), _, true) => {
                Contents::Updates(keys.try_map(|_, &row| match row & WRITTEN {
                    0 => Some(None),
                    _ => part(row, 0, &shape.item).map(Some),
                })?)
            }
            (Order::Keys(keys), ..) => {
                Contents::Entries(keys.try_map(|_, &row| part(row, 0, &shape.item))?)
            }
            (Order::Single, ..) => Contents::Value(part(0, 0, &shape.item)?),
            (Order::Queue(rows), ..) => Contents::Items(
                rows.iter().map(|&row| part(row, 0, &shape.item)).collect::<Option<_>>()?,
            ),
            (Order::Heap(ranks, _), ..) => {
                let entry = |row| {
                    Some([part(row, 0, &shape.key)?, part(row, shape.key.words, &shape.item)?])
                };
                Contents::Ranked(
                    ranks.rows_in_order().into_iter().map(entry).collect::<Option<_>>()?,
                )
            }
        })
    }

    #[inline]
    fn has_room(&self, values: usize) -> Option<()> {
        // A few values cannot be many times as large as their words, which are counted in `known`.
        let is_slight = values < 64 && self.known.len() % 64 != 63;
        (is_slight || values * size_of::<Dynamic>() < (self.caller.room)()).then_some(())
    }

    pub(super) fn items(&mut self, array: Output) -> Option<Array> {
        self.has_room(array.len()?)?;
        let mut items = Array::with_capacity(array.len()?);
        prefer_huge_pages(&items);
        array.each(|item| self.value(item).map(|item| items.push(item)))?;
        Some(items)
    }

    #[inline]
    pub(super) fn value(&mut self, value: Output) -> Option<Dynamic> {
        match value.shape.form {
            Form::Int(_) => Some(value.words[0].into()),
            Form::Bool => Some((value.words[0] != 0).into()),
            _ => self.other_value(value),
        }
    }

    fn other_value(&mut self, value: Output) -> Option<Dynamic> {
        Some(match &value.shape.form {
            Form::Unit => Dynamic::UNIT,
            Form::Float => value.number()?.into(),
            Form::Char => char_of(value.words[0]).into(),
            Form::Text(_) => {
                self.has_room(value.row().len() / 16)?;
                string_of(value.row()).into()
            }
            Form::Constant(text) => text.as_str().into(),
            Form::Array(..) | Form::Object(Object::Dictionary | Object::Blob, _)
                if value.words[1] >= 16
                    && let Some(original) = self
                        .residents
                        .and_then(|it| it.original(&value.words[..value.shape.words])) =>
            {
                original
            }
            Form::Array(of, _) if value.words[1] >= 6 || of.has_addresses() => self
                .once((value.words[0], value.words[1], &raw const **of), |this| {
                    this.items(value).map(held_array)
                })?,
            Form::List(_) | Form::Array(..) => held_array(self.items(value)?),
            Form::Map(names) => {
                let mut map = Map::new();
                for (name, field) in names.iter().zip(value.fields()) {
                    map.insert(name.0.as_str().into(), self.value(field)?);
                }
                Dynamic::from(map).into_shared()
            }
            Form::Record(kind, _) => {
                self.caller.host.values()?.record(*kind, value.row())?.into_shared()
            }
            Form::Object(object, _) => self.object(*object, value)?.into_shared(),
            Form::Function(digest) => {
                self.residents?;
                copy(&self.store.functions.iter().find(|known| known.0 == *digest)?.1)
            }
            Form::Int(_) | Form::Bool | Form::Union(_) | Form::Opaque => return None,
        })
    }

    /// Reads a value that may have several holders, so that they share it in the script too.
    fn once(
        &mut self,
        key: (i64, i64, *const Shape),
        read: impl FnOnce(&mut Self) -> Option<Dynamic>,
    ) -> Option<Dynamic> {
        if let Some(known) = self.known.get(&key) {
            return Some(copy(known));
        }
        let value = read(self)?;
        Some(copy(self.known.entry(key).or_insert(value)))
    }

    fn object(&mut self, object: Object, value: Output) -> Option<Dynamic> {
        let (values, mut fields) = (self.caller.host.values()?, value.fields());
        match object {
            Object::Step => values.step([
                self.value(fields.next()?)?,
                self.value(fields.next()?)?,
                self.value(fields.next()?)?,
            ]),
            Object::Dictionary => {
                let (keys, items) = (fields.next()?.items()?, self.items(fields.next()?)?);
                self.has_room(4 * items.len() + 64)?;
                let keys = keys.map(|key| string_of(key.row()).into());
                Some(keys.zip(items).collect::<Map>().into())
            }
            Object::Foreign(_) => self.store.foreign.get(value.words[0]).map(copy),
            Object::Container(kind, _) => self.container(kind, value.words[0]),
            Object::Link(of) => {
                let shape = &self.plan.links[of];
                // SAFETY: a link leads to a spare word and a node of this shape, which never changes.
                let node = unsafe { Output::at(value.words[0] + 8, shape) };
                self.has_room(shape.words)?;
                self.once((value.words[0], -1, shape), |this| {
                    stacker::maybe_grow(1 << 16, 1 << 22, || this.value(node))
                })
            }
            Object::Blob => {
                let (words, len) = (fields.next()?.integers()?, fields.next()?.words[0] as usize);
                self.has_room(len / 16)?;
                Some(Dynamic::from_blob(
                    words.iter().flat_map(|word| word.to_le_bytes()).take(len).collect(),
                ))
            }
            Object::Position | Object::FrozenSet | Object::PackedSet => None,
        }
    }

    fn container(&mut self, kind: ContainerKind, number: i64) -> Option<Dynamic> {
        let (container, values) = (self.store.containers.get(number)?, self.caller.host.values()?);
        if self.residents.is_none() && !container.is_whole() {
            self.unloaded.push(number);
            return Some(Dynamic::UNIT);
        }
        let outside = match container.origin {
            Origin::Outside { index, .. } => Some(&self.store.outside[index]),
            _ => None,
        };
        if let Some(outside) =
            outside.filter(|it| self.residents.is_some() || it.change == Change::None)
        {
            self.unread.extend(self.unseen.take(&number).map(|it| (it, copy(&outside.original))));
            return Some(copy(&outside.original));
        }
        if self.residents.is_none() {
            let copy = values.empty(kind);
            values.fill(&copy, self.contents(container, false)?);
            return Some(copy);
        }
        Some(copy(self.made.entry(number).or_insert_with(|| {
            let made = values.empty(kind).into_shared();
            self.unread.push((number, copy(&made)));
            made
        })))
    }
}
