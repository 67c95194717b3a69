//! Puts script values into the words that compiled code reads.
#![allow(unsafe_code, reason = "it writes to the memory of a call")]

use std::ops::RangeInclusive;

use foldhash::HashMap;
use rhai::{Array, Blob, Dynamic, FnPtr, Map};

use super::blocks::{Blocks, Residents};
use super::container::{Container, Order, Origin};
use super::outside::{Change, Outside};
use super::plan::{Plan, Subject};
use super::rows::fill_index;
use super::services::{Fields, Machine, allocate};
use super::store::{Store, WORDS_PER_OBJECT};
use crate::cow::{
    Unchanged, array_in, bool_in, char_in, copy, float_in, inside, int_in, peek, pointers, text_in,
};
use crate::jit::data::{Form, Shape, words_of_bytes};
use crate::jit::host::Host;
use crate::jit::inputs::{Inputs, Signature, current};
use crate::jit::layout::Object;
use crate::jit::values::{ContainerKind, View};

/// A value with fewer items is loaded for each call. An item that has memory of its own counts as four.
const LEAST_RESIDENT: usize = 64;

/// Compiled code trusts its input, so this checks everything that a shape claims. Each method gives
/// `None` if the value does not fit, or the memory is full.
pub(super) struct Loader<'a> {
    plan: &'a Plan,
    host: &'a dyn Host,
    store: &'a mut Store,
    /// Those of the call, if there is one. Without one, the containers are constants, which have negative numbers.
    fields: Option<&'a mut Fields>,
    /// The memory that is used in place of the call's arena.
    lasting: Option<Blocks>,
    residents: Option<&'a mut Residents>,
    /// The inputs, while they are being loaded. What a closure among them has captured becomes one too.
    inputs: Option<Inputs>,
    /// How many more numbers, arrays and other parts it may copy; `None` once they have been too many.
    pub(super) parts_left: Option<usize>,
    /// The words of the arrays and links that have several holders, by the address of each and its shape.
    known: HashMap<(*const (), *const Shape), ([i64; 2], Dynamic)>,
    /// The length of the longest chain of links in the node that is being written.
    depth: i64,
}

impl<'a> Loader<'a> {
    #[inline]
    fn new(plan: &'a Plan, host: &'a dyn Host, store: &'a mut Store, most_parts: usize) -> Self {
        let (fields, lasting, residents, inputs, known) = Default::default();
        let parts_left = Some(most_parts);
        Self { plan, host, store, fields, lasting, residents, inputs, parts_left, known, depth: 0 }
    }

    /// For values that running code asks for.
    #[inline]
    pub(super) fn within(machine: &'a mut Machine) -> Option<Self> {
        let loader =
            Self::new(machine.plan, machine.caller?.host, machine.store.as_mut()?, usize::MAX);
        Some(Self { fields: Some(&mut machine.fields), ..loader })
    }

    /// For the inputs of a call.
    pub(super) fn at_door(
        machine: &'a mut Machine,
        residents: &'a mut Residents,
        most_parts: usize,
    ) -> Option<Self> {
        Some(Self {
            residents: Some(residents),
            parts_left: Some(most_parts),
            ..Self::within(machine)?
        })
    }

    pub(super) fn of_constants(
        plan: &'a Plan,
        host: &'a dyn Host,
        store: &'a mut Store,
        most_parts: usize,
    ) -> Self {
        Self { lasting: Some(Blocks::default()), ..Self::new(plan, host, store, most_parts) }
    }

    /// Fills all the containers that it has met, and gives the memory.
    pub(super) fn into_constants(mut self) -> Option<Blocks> {
        let mut number = 0;
        while number < self.store.outside.len() {
            self.contents(number as i64)?;
            number += 1;
        }
        self.lasting
    }

    /// Writes all the inputs, and gives the address of each.
    pub(super) fn inputs(&mut self, inputs: &mut Inputs, shapes: &[Shape]) -> Option<Vec<i64>> {
        self.inputs = Some(std::mem::take(inputs));
        let mut addresses = Vec::with_capacity(shapes.len());
        let loaded = shapes.iter().try_for_each(|shape| {
            let value = current(&self.inputs.as_ref()?.values.get(addresses.len())?.0)?;
            self.load(&value, shape).map(|address| addresses.push(address))
        });
        *inputs = self.inputs.take()?;
        loaded.filter(|()| inputs.values.len() == shapes.len()).map(|()| addresses)
    }

    /// Writes a value, and gives its address.
    #[inline]
    pub(super) fn load(&mut self, value: &Dynamic, shape: &Shape) -> Option<i64> {
        let (address, words) = self.block(shape.words)?;
        self.write(value, shape, words).map(|()| address)
    }

    /// The number of a container, which must have the same type wherever it is met. It has no entries yet.
    pub(super) fn container(&mut self, value: &Dynamic, of: usize) -> Option<i64> {
        let View::Container { kind, address, len } = self.host.values()?.view(peek(value))? else {
            return None;
        };
        let (Store { containers, outside, numbers, .. }, shape) =
            (&mut *self.store, &self.plan.containers[of]);
        (shape.kind == kind).then_some(())?;
        let number = *numbers.entry(address).or_insert_with(|| {
            let origin = Origin::Outside { index: outside.len(), is_whole: len == 0 };
            let number =
                containers.add(0, Box::new(Container { len, origin, ..Container::new(of, shape) }));
            outside.push(Outside {
                original: copy(value),
                address,
                number,
                change: Change::None,
                lookups: 0,
            });
            number
        });
        (containers.get(number)?.of == of).then_some(())?;
        self.spend(8).map(|()| if self.fields.is_some() { number } else { !number })
    }

    /// Gives a container all the entries of the script's, besides those that the code has added.
    pub(super) fn contents(&mut self, number: i64) -> Option<()> {
        let container = self.store.containers.get_mut(number)?;
        let Origin::Outside { index, .. } = container.origin else { return None };
        container.origin = Origin::Outside { index, is_whole: true };
        let (of, len, resizes) = (container.of, container.len, container.resizes);
        let own = if let Order::Keys(keys) = &mut container.order {
            Some(std::mem::take(keys))
        } else {
            None
        };
        let (original, values) = (copy(&self.store.outside[index].original), self.host.values()?);
        let shape = &self.plan.containers[of];
        self.spend(2 * len)?;
        if let Some(own) = own {
            let mut all = values.rows(&original, &mut |key, value| match shape.kind {
                ContainerKind::Set => Some(0),
                _ => own.get(key).copied().or_else(|| self.row(number, value)),
            })?;
            all.add_all(&own);
            self.store.containers.get_mut(number)?.order = Order::Keys(all);
            return Some(());
        }
        let mut words = Vec::new();
        for [key, item] in values.entries(&original, usize::MAX) {
            words.clear();
            words.resize(shape.item_offset() + shape.item.words, 0);
            let (key_words, item_words) = words.split_at_mut(shape.item_offset());
            if shape.kind == ContainerKind::Heap {
                self.expect(Subject::Key(of), &key, &shape.key, key_words)?;
            }
            self.expect(Subject::Item(of), &item, &shape.item, item_words)?;
            let container = self.store.containers.get_mut(number)?;
            let row = container.push(key_words, shape)?;
            container.rows.words(row).copy_from_slice(&words);
            (container.len, container.resizes) = (len, resizes);
        }
        Some(())
    }

    /// A new row of a dict, with a value in it.
    pub(super) fn row(&mut self, number: i64, value: &Dynamic) -> Option<u32> {
        let container = self.store.containers.get_mut(number)?;
        let (of, row) = (container.of, container.rows.add());
        let words: *mut [i64] = container.rows.words(row);
        // SAFETY: writing a value adds no row to any container, so these stay where they are and have no other user.
        let words = unsafe { &mut *words };
        words.fill(0);
        self.expect(Subject::Item(of), value, &self.plan.containers[of].item, words).map(|()| row)
    }

    /// Writes a value, or else notes it, so that the next code is made for it too.
    fn expect(
        &mut self,
        subject: Subject,
        value: &Dynamic,
        shape: &Shape,
        to: &mut [i64],
    ) -> Option<()> {
        self.write(value, shape, to).or_else(|| {
            self.store.unexpected = Some((subject, copy(value)));
            None
        })
    }

    fn spend(&mut self, parts: usize) -> Option<()> {
        self.parts_left = self.parts_left?.checked_sub(parts);
        self.parts_left.map(drop)
    }

    /// New words, which are all 0.
    #[inline]
    fn block<'w>(&mut self, len: usize) -> Option<(i64, &'w mut [i64])> {
        let address = match &mut self.lasting {
            Some(blocks) => blocks.allocate(len),
            None => allocate(self.fields.as_mut()?, len)?,
        };
        // SAFETY: these words are ours alone, and are initialised before they are lent.
        Some((address, unsafe {
            (address as *mut i64).write_bytes(0, len);
            std::slice::from_raw_parts_mut(address as *mut i64, len)
        }))
    }

    #[inline]
    fn array<'w>(
        &mut self,
        len: usize,
        stride: usize,
        lens: &RangeInclusive<i64>,
        to: &mut [i64],
    ) -> Option<&'w mut [i64]> {
        self.spend(1 + len * stride / 8)?;
        let (address, words) = self.block(lens.contains(&(len as i64)).then_some(len * stride)?)?;
        (to[0], to[1]) = (address, len as i64);
        Some(words)
    }

    fn text(&mut self, text: &str, lens: &RangeInclusive<i64>, to: &mut [i64]) -> Option<()> {
        if text.is_ascii() {
            let words = self.array(text.len(), 1, lens, to)?;
            words.iter_mut().zip(text.bytes()).for_each(|(word, byte)| *word = byte.into());
        } else {
            let words = self.array(text.chars().count(), 1, lens, to)?;
            words.iter_mut().zip(text.chars()).for_each(|(word, c)| *word = c as i64);
        }
        Some(())
    }

    fn items<'d>(
        &mut self,
        items: impl ExactSizeIterator<Item = &'d Dynamic>,
        shape: &Shape,
        to: &mut [i64],
    ) -> Option<()> {
        let Form::Array(of, lens) = &shape.form else { return None };
        let words = self.array(items.len(), of.stride(), lens, to)?;
        items.zip(words.chunks_mut(of.stride())).try_for_each(|(item, to)| self.write(item, of, to))
    }

    fn parts<'d, 's>(
        &mut self,
        mut parts: impl Iterator<Item = &'d Dynamic>,
        shapes: impl Iterator<Item = &'s Shape>,
        to: &mut [i64],
    ) -> Option<()> {
        let mut offset = 0;
        for shape in shapes {
            self.write(parts.next()?, shape, &mut to[offset..])?;
            offset += shape.words;
        }
        parts.next().is_none().then_some(())
    }

    /// The words must be 0 beforehand.
    #[inline(always)]
    fn write(&mut self, value: &Dynamic, shape: &Shape, to: &mut [i64]) -> Option<()> {
        (value.tag() == 0).then_some(())?;
        to[0] = match &shape.form {
            Form::Int(range) => int_in(value).filter(|n| range.contains(n))?,
            Form::Float => float_in(value)?.to_bits() as i64,
            Form::Bool => bool_in(value)?.into(),
            Form::Char => char_in(value)? as i64,
            _ => return self.write_other(value, shape, to),
        };
        Some(())
    }

    fn write_other(&mut self, value: &Dynamic, shape: &Shape, to: &mut [i64]) -> Option<()> {
        (peek(value).tag() == 0).then_some(())?;
        let shared = match &shape.form {
            Form::Unit => return value.is_unit().then_some(()),
            Form::Text(lens) => return self.text(text_in(value)?, lens, to),
            Form::Constant(text) => return (text_in(value)? == text).then_some(()),
            Form::Union(cases) => return self.case(value, cases, to),
            _ if let Some(written) = self.resident(value, shape, to) => return written,
            Form::Array(of, _) if of.has_addresses() || array_in(value)?.len() > 4 => shape,
            Form::Object(Object::Link(of), _) => &self.plan.links[*of],
            _ => return self.write_anew(value, shape, to),
        };
        let Some((address, 2..)) = pointers(value) else {
            return self.write_anew(value, shape, to);
        };
        let key = (address, std::ptr::from_ref(shared));
        if let Some((words, _)) = self.known.get(&key) {
            to[..2].copy_from_slice(words);
            self.depth = self.depth.max(if shape.words == 2 { words[1] } else { 0 });
            return Some(());
        }
        self.write_anew(value, shape, to)?;
        self.known.insert(key, ([to[0], to[1]], copy(value)));
        Some(())
    }

    /// Writes a value as the first case of a union that takes it. A link comes before a node that is like it.
    fn case(&mut self, value: &Dynamic, cases: &[Shape], to: &mut [i64]) -> Option<()> {
        for is_link in [true, false] {
            let mut offset = 0;
            for case in cases {
                let words = &mut to[offset..][..1 + case.words];
                offset += words.len();
                if matches!(case.form, Form::Object(Object::Link(_), _)) == is_link
                    && self.may_be(value, case)
                {
                    if self.write(value, case, &mut words[1..]).is_some() {
                        words[0] = 1;
                        return Some(());
                    }
                    // A chain of links that fails at its far end must not be tried again at each node.
                    (!is_link).then_some(())?;
                    words.fill(0);
                }
            }
        }
        None
    }

    /// A quick look at whether a value is of a shape's kind.
    fn may_be(&self, value: &Dynamic, shape: &Shape) -> bool {
        match &shape.form {
            Form::Object(Object::Link(of), _) => self.may_be(value, &self.plan.links[*of]),
            Form::List(items) => array_in(value).is_some_and(|it| it.len() == items.len()),
            Form::Map(fields) => {
                inside::<Map>(peek(value)).is_some_and(|map| has_keys(map, fields))
            }
            _ => true,
        }
    }

    /// Writes a large value in memory that outlasts the call, unless it is there already. The outer result is `None` for
    /// any other value.
    fn resident(&mut self, value: &Dynamic, shape: &Shape, to: &mut [i64]) -> Option<Option<()>> {
        let residents = self.residents.as_mut().filter(|_| !shape.has_handles())?;
        let size = match &shape.form {
            Form::Array(of, _) => array_in(value)?.len() * if of.has_addresses() { 4 } else { 1 },
            Form::Object(Object::Dictionary, _) => 4 * inside::<Map>(peek(value))?.len(),
            Form::Object(Object::Blob, _) => inside::<Blob>(peek(value))?.len() / 8,
            _ => 0,
        };
        (size >= LEAST_RESIDENT).then_some(())?;
        let to = &mut to[..shape.words];
        if let Some(words) = residents.words_of(value, shape) {
            to.copy_from_slice(words);
            return Some(Some(()));
        }
        let original = Unchanged::of(value).filter(|_| !residents.is_full())?;
        // Nothing in it may lead into the arena, or the other way round.
        let (residents, known) = (self.residents.take()?, std::mem::take(&mut self.known));
        self.lasting = Some(Blocks::default());
        let written = self.write_anew(value, shape, to);
        let memory = self.lasting.take().unwrap_or_default();
        written.inspect(|()| residents.add(original, shape, to, memory));
        (self.residents, self.known) = (Some(residents), known);
        Some(written)
    }

    fn write_anew(&mut self, value: &Dynamic, shape: &Shape, to: &mut [i64]) -> Option<()> {
        let inner = peek(value);
        self.spend(1)?;
        match &shape.form {
            Form::Array(..) => self.items(inside::<Array>(inner)?.iter(), shape, to),
            Form::List(items) => self.parts(inside::<Array>(inner)?.iter(), items.iter(), to),
            Form::Map(fields) => {
                let map = inside::<Map>(inner).filter(|map| has_keys(map, fields))?;
                self.parts(map.values(), shape.parts(), to)
            }
            Form::Object(Object::Link(of), parts) => {
                let (node, outer) = (&self.plan.links[*of], std::mem::take(&mut self.depth));
                let (address, words) = self.block(1 + node.words)?;
                stacker::maybe_grow(1 << 16, 1 << 22, || {
                    self.write_anew(value, node, &mut words[1..])
                })?;
                to[0] = address;
                self.write(&(self.depth + 1).into(), &parts[1], &mut to[1..])?;
                self.depth = outer.max(to[1]);
                Some(())
            }
            Form::Object(Object::Dictionary, parts) => self.dictionary(inside(inner)?, parts, to),
            Form::Object(Object::Blob, parts) => self.blob(inside::<Blob>(inner)?, parts, to),
            Form::Object(Object::Container(_, of), _) => {
                self.container(value, *of).map(|it| to[0] = it)
            }
            Form::Function(digest) => {
                inside::<FnPtr>(inner)?;
                (Signature::of(value, self.inputs.as_mut(), self.host)?.digest == *digest)
                    .then_some(())?;
                if self.store.functions.iter().all(|known| known.0 != *digest) {
                    self.store.functions.push((*digest, copy(value)));
                }
                Some(())
            }
            _ => self.hosts_value(value, shape, to),
        }
    }

    fn dictionary(&mut self, map: &Map, parts: &[Shape], to: &mut [i64]) -> Option<()> {
        let [keys, values, index, _] = parts else { return None };
        let (Form::Array(key, key_lens), Form::Array(_, index_lens)) = (&keys.form, &index.form)
        else {
            return None;
        };
        let Form::Text(lens) = &key.form else { return None };
        let rows = self.array(map.len(), key.words, key_lens, to)?;
        map.keys()
            .zip(rows.chunks_mut(key.words))
            .try_for_each(|(key, to)| self.text(key, lens, to))?;
        self.items(map.values(), values, &mut to[3..])?;
        let words =
            self.array(2 + 3 * (map.len() + 1).next_power_of_two(), 1, index_lens, &mut to[6..])?;
        // SAFETY: the rows are those of so many strings, and the index has room for more.
        unsafe {
            fill_index(words.as_mut_ptr(), words.len(), rows.as_ptr().cast(), map.len() as i64)
        };
        to[9] = 1;
        Some(())
    }

    /// One that the code made may have bounds on its length or its words, which only a wider shape does not claim.
    fn blob(&mut self, bytes: &[u8], parts: &[Shape], to: &mut [i64]) -> Option<()> {
        let Form::Array(of, lens) = &parts[0].form else { return None };
        (of.form == Form::Int(i64::MIN..=i64::MAX)).then_some(())?;
        let words = self.array(bytes.len().div_ceil(8), 1, lens, to)?;
        words.iter_mut().zip(words_of_bytes(bytes)).for_each(|(to, word)| *to = word);
        self.write(&(bytes.len() as i64).into(), &parts[1], &mut to[3..])
    }

    fn hosts_value(&mut self, value: &Dynamic, shape: &Shape, to: &mut [i64]) -> Option<()> {
        match (self.host.values()?.view(peek(value))?, &shape.form) {
            (View::Record(kind, record), &Form::Record(wanted, len))
                if (kind, record.len()) == (wanted, len) =>
            {
                let (address, words) = self.block(len)?;
                words.copy_from_slice(&record);
                to[0] = address;
                Some(())
            }
            (View::Step(parts), Form::Object(Object::Step, shapes)) => {
                self.parts(parts.iter(), shapes.iter(), to)
            }
            (View::Foreign(name, parts), Form::Object(Object::Foreign(wanted), shapes))
                if name == *wanted =>
            {
                let birth = allocate(self.fields.as_mut()?, WORDS_PER_OBJECT)?;
                to[0] = self.store.foreign.add(birth, copy(value));
                self.parts(parts.iter().map(|part| &part.1), shapes.iter().skip(1), &mut to[1..])
            }
            _ => None,
        }
    }
}

fn has_keys(map: &Map, fields: &[(String, Shape)]) -> bool {
    map.len() == fields.len() && map.keys().zip(fields).all(|(key, field)| *key == field.0)
}
