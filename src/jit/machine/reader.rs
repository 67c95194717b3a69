//! Makes script values of the words that compiled code gives back.

#![allow(unsafe_code, reason = "it reads the rows of containers, and follows links")]

use foldhash::HashMap;
use rhai::{Array, Dynamic, Map};

use super::plan::Plan;
use super::store::Store;
use crate::jit::data::{Datum, Form, Output, Shape, Snapshot};
use crate::jit::door::{Caller, Contents};
use crate::jit::ir::char_of;
use crate::jit::layout::Object;

/// Each method gives `None` for a value that cannot leave compiled code, or that memory has no room for.
pub(super) struct Reader<'a> {
    plan: &'a Plan,
    store: &'a mut Store,
    caller: &'a Caller<'a>,
    /// The call's arguments; `None` while the call is still running, when no container may leave.
    given: Option<&'a Snapshot>,
    /// The script's value for each container that has one.
    containers: HashMap<i64, Dynamic>,
    /// The containers whose contents the script's value lacks, and whether they have been resized.
    unread: Vec<(i64, bool)>,
    /// Those of them that need to be read only if another value leads to them.
    unseen: HashMap<i64, bool>,
    /// The arrays and the linked maps that have been read, by their address, length and shape.
    known: HashMap<(i64, i64, *const Shape), Dynamic>,
}

impl<'a> Reader<'a> {
    pub(super) fn new(
        plan: &'a Plan,
        store: &'a mut Store,
        caller: &'a Caller<'a>,
        given: Option<&'a Snapshot>,
    ) -> Self {
        Self {
            plan,
            store,
            caller,
            given,
            containers: HashMap::default(),
            unread: Vec::new(),
            unseen: HashMap::default(),
            known: HashMap::default(),
        }
    }

    /// Says what number each container among the values has had, and which of the values the script can still see.
    pub(super) fn recognise(
        &mut self,
        numbers: &[i64],
        is_seen: &dyn Fn(usize) -> bool,
    ) -> Option<()> {
        let given = self.given?;
        let hidden = |(index, value): (usize, &Datum)| {
            if let (Datum::Container(it), false) = (value, is_seen(index)) {
                Some(numbers[*it])
            } else {
                None
            }
        };
        let hidden: Vec<i64> = given.values.iter().enumerate().filter_map(hidden).collect();
        for (&number, copied) in numbers.iter().zip(&given.containers) {
            self.containers.insert(number, copied.original.clone().into_shared());
            let container = self.store.containers.get(number)?;
            let is_resized = container.resizes != copied.entries.len() as u64;
            match container.is_changed {
                true if hidden.contains(&number) => drop(self.unseen.insert(number, is_resized)),
                true => self.unread.push((number, is_resized)),
                false => {}
            }
        }
        Some(())
    }

    /// The contents of the containers that have changed, and of the new ones that have been read.
    pub(super) fn contents(mut self) -> Option<Vec<Contents>> {
        let mut all = Vec::new();
        while let Some((number, is_resized)) = self.unread.pop() {
            let container = self.store.containers.get(number)?;
            container.tidy();
            let rows: Vec<i64> = (0..)
                .map_while(|place| container.nth(place))
                .map(|row| container.address_of(row))
                .collect();
            let shape = &self.plan.containers[container.of];
            self.has_room(8 * rows.len())?;
            let mut entries = Vec::with_capacity(rows.len());
            for row in rows {
                // SAFETY: a row is a key and an item of these shapes, and the call has ended.
                let [key, item] = unsafe {
                    [
                        Output::at(row, &shape.key),
                        Output::at(row + 8 * shape.key.words as i64, &shape.item),
                    ]
                };
                entries.push([self.value(key)?, self.value(item)?]);
            }
            all.push(Contents { container: self.containers[&number].clone(), entries, is_resized });
        }
        Some(all)
    }

    fn has_room(&self, values: usize) -> Option<()> {
        (values * size_of::<Dynamic>() < (self.caller.room)()).then_some(())
    }

    pub(super) fn items(&mut self, array: Output) -> Option<Array> {
        self.has_room(array.len()?)?;
        let mut items = Array::with_capacity(array.len()?);
        array.each(|item| self.value(item).map(|item| items.push(item)))?;
        Some(items)
    }

    pub(super) fn value(&mut self, value: Output) -> Option<Dynamic> {
        Some(match &value.shape.form {
            Form::Unit => Dynamic::UNIT,
            Form::Bool => value.truth()?.into(),
            Form::Int(_) => value.words[0].into(),
            Form::Float => value.number()?.into(),
            Form::Char => char_of(value.words[0]).into(),
            Form::Text(_) => {
                self.has_room(value.row().len() / 16)?;
                value.row().iter().copied().map(char_of).collect::<String>().into()
            }
            Form::Constant(text) => text.as_str().into(),
            Form::Array(of, _) if value.words[1] >= 6 || of.has_addresses() => self
                .once((value.words[0], value.words[1], &raw const **of), |this| {
                    Some(Dynamic::from(this.items(value)?).into_shared())
                })?,
            Form::List(_) | Form::Array(..) => Dynamic::from(self.items(value)?).into_shared(),
            Form::Map(names) => {
                let fields = names.iter().zip(value.fields());
                fields
                    .map(|(name, field)| Some((name.0.as_str().into(), self.value(field)?)))
                    .collect::<Option<Map>>()
                    .map(Dynamic::from)?
                    .into_shared()
            }
            Form::Record(kind, _) => {
                self.caller.host.values()?.record(*kind, value.row())?.into_shared()
            }
            Form::Object(object, _) => self.object(*object, value)?.into_shared(),
            // Closures that capture equal values have one fingerprint, so they cannot be told apart.
            Form::Function(digest) => {
                let (function, ..) =
                    self.given?.functions.iter().find(|known| known.1.digest == *digest)?;
                (!function.is_curried()).then(|| function.clone())?.into()
            }
            Form::Union(_) | Form::Opaque => return None,
        })
    }

    /// Reads a value that may have several holders, so that they share it in the script too.
    fn once(
        &mut self,
        key: (i64, i64, *const Shape),
        read: impl FnOnce(&mut Self) -> Option<Dynamic>,
    ) -> Option<Dynamic> {
        if let Some(known) = self.known.get(&key) {
            return Some(known.clone());
        }
        let value = read(self)?;
        Some(self.known.entry(key).or_insert(value).clone())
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
                let entries =
                    self.items(fields.next()?)?.into_iter().zip(self.items(fields.next()?)?);
                let entry = |(key, item): (Dynamic, _)| {
                    Some((key.as_immutable_string_ref().ok()?.as_str().into(), item))
                };
                entries.map(entry).collect::<Option<Map>>().map(Dynamic::from)
            }
            Object::Foreign(_) => self.store.foreign.get(value.words[0]).cloned(),
            Object::Container(kind, _) => {
                let number = self.given.map(|_| value.words[0])?;
                self.unread.extend(self.unseen.remove_entry(&number));
                let container = self.containers.entry(number).or_insert_with(|| {
                    self.unread.push((number, true));
                    values.empty(kind).into_shared()
                });
                Some(container.clone())
            }
            Object::Link(of) => {
                self.has_room(self.plan.links[of].words + 64)?;
                // SAFETY: a link leads to a spare word and a map of this shape, which never changes.
                let map = unsafe { Output::at(value.words[0] + 8, &self.plan.links[of]) };
                self.once((value.words[0], -1, &raw const self.plan.links[of]), |this| {
                    this.value(map)
                })
            }
            Object::Blob => {
                let (words, len) = (fields.next()?.integers()?, fields.next()?.words[0] as usize);
                self.has_room(len / 16)?;
                Some(Dynamic::from_blob(
                    words.iter().flat_map(|word| word.to_le_bytes()).take(len).collect(),
                ))
            }
            Object::Position => None,
        }
    }
}
