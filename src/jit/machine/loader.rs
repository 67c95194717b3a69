//! Puts the values of a snapshot into the words that compiled code reads.

#![allow(unsafe_code, reason = "it writes to the memory of a call")]

use std::ops::RangeInclusive;

use foldhash::HashMap;

use super::container::Container;
use super::plan::Plan;
use super::store::{Store, WORDS_PER_OBJECT};
use crate::jit::data::{Datum, Form, Output, Shape, Snapshot, words_of_bytes};
use crate::jit::layout::Object;

/// Takes so many words of memory, which nothing else uses, and gives their address.
type Allocate<'a> = &'a mut dyn FnMut(usize) -> Option<i64>;

/// Compiled code trusts its input, so this checks everything that a shape claims. Each method gives
/// `None` if the value does not fit, or the memory is full.
pub(super) struct Loader<'a> {
    plan: &'a Plan,
    snapshot: &'a Snapshot,
    store: &'a mut Store,
    allocate: Allocate<'a>,
    /// Whether the containers are a plan's constants, which have negative numbers.
    is_constant: bool,
    /// For each of the snapshot's containers that has been met: its number, and that of its type.
    numbers: Vec<Option<(i64, usize)>>,
    unfilled: Vec<usize>,
    /// The words of the arrays and links that have several holders, by the address of each and its shape.
    known: HashMap<(usize, *const Shape), [i64; 2]>,
    /// The length of the longest chain of links in the map that is being written.
    depth: i64,
}

impl<'a> Loader<'a> {
    pub(super) fn new(
        plan: &'a Plan,
        snapshot: &'a Snapshot,
        store: &'a mut Store,
        allocate: Allocate<'a>,
        is_constant: bool,
    ) -> Self {
        let numbers = vec![None; snapshot.containers.len()];
        Self {
            plan,
            snapshot,
            store,
            allocate,
            is_constant,
            numbers,
            unfilled: Vec::new(),
            known: HashMap::default(),
            depth: 0,
        }
    }

    /// Writes a value, and gives its address.
    pub(super) fn load(&mut self, datum: &Datum, shape: &Shape) -> Option<i64> {
        let (address, words) = self.block(shape.words)?;
        self.write(datum, shape, words).map(|()| address)
    }

    /// Fills the containers, and gives the number that each has.
    pub(super) fn finish(mut self) -> Option<Vec<i64>> {
        let mut entry = Vec::new();
        while let Some(index) = self.unfilled.pop() {
            let (number, of) = self.numbers[index]?;
            let shape = &self.plan.containers[of];
            let mut container = Container::new(of, shape);
            for [key, item] in &self.snapshot.containers[index].entries {
                entry.clear();
                entry.resize(shape.key.words + shape.item.words, 0);
                self.write(key, &shape.key, &mut entry)?;
                self.write(item, &shape.item, &mut entry[shape.key.words..])?;
                // SAFETY: a key of this shape was just written there.
                let key = unsafe { Output::at(entry.as_ptr() as i64, &shape.key) };
                container.put(&entry, key, shape, &mut self.store.scratch)?;
            }
            (container.is_changed, container.is_sorted) = (false, true);
            *self.store.containers.get(number)? = container;
        }
        self.numbers.into_iter().map(|known| Some(known?.0)).collect()
    }

    /// The number of one of the snapshot's containers, which must have the same type wherever it is met.
    pub(super) fn container(&mut self, index: usize, of: usize) -> Option<i64> {
        let shape = self
            .plan
            .containers
            .get(of)
            .filter(|shape| shape.kind == self.snapshot.containers[index].kind)?;
        let (number, known) = *self.numbers[index].get_or_insert_with(|| {
            self.unfilled.push(index);
            (self.store.containers.add(0, Container::new(of, shape)), of)
        });
        (known == of).then_some(if self.is_constant { !number } else { number })
    }

    /// New words, which are all 0.
    fn block<'w>(&mut self, len: usize) -> Option<(i64, &'w mut [i64])> {
        let address = (self.allocate)(len)?;
        // SAFETY: these words are ours alone, and are initialised before they are lent.
        Some((address, unsafe {
            (address as *mut i64).write_bytes(0, len);
            std::slice::from_raw_parts_mut(address as *mut i64, len)
        }))
    }

    fn array<'w>(
        &mut self,
        len: usize,
        stride: usize,
        lens: &RangeInclusive<i64>,
        to: &mut [i64],
    ) -> Option<&'w mut [i64]> {
        let (address, words) = self.block(lens.contains(&(len as i64)).then_some(len * stride)?)?;
        (to[0], to[1]) = (address, len as i64);
        Some(words)
    }

    fn items<'d>(
        &mut self,
        items: impl ExactSizeIterator<Item = &'d Datum>,
        shape: &Shape,
        to: &mut [i64],
    ) -> Option<()> {
        let Form::Array(of, lens) = &shape.form else {
            return self.parts(items, shape.parts(), to);
        };
        let words = self.array(items.len(), of.stride(), lens, to)?;
        items.zip(words.chunks_mut(of.stride())).try_for_each(|(item, to)| self.write(item, of, to))
    }

    fn parts<'d, 's>(
        &mut self,
        mut parts: impl Iterator<Item = &'d Datum>,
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
    fn write(&mut self, datum: &Datum, shape: &Shape, to: &mut [i64]) -> Option<()> {
        if let Form::Union(cases) = &shape.form {
            let index = cases.iter().position(|case| self.is_kind_of(datum, case))?;
            let offset: usize = cases[..index].iter().map(|case| 1 + case.words).sum();
            to[offset] = 1;
            return self.write(datum, &cases[index], &mut to[offset + 1..]);
        }
        self.is_kind_of(datum, shape).then_some(())?;
        let key = match &shape.form {
            Form::Array(..) => Some(std::ptr::from_ref(shape)),
            Form::Object(Object::Link(of), _) => Some(std::ptr::from_ref(&self.plan.links[*of])),
            _ => None,
        };
        let Some(key) = datum.shared_address().zip(key) else {
            return self.write_anew(datum, shape, to);
        };
        if let Some(words) = self.known.get(&key) {
            to[..2].copy_from_slice(words);
            self.depth = self.depth.max(if let Datum::Map(_) = datum { words[1] } else { 0 });
            return Some(());
        }
        self.write_anew(datum, shape, to)?;
        self.known.insert(key, [to[0], to[1]]);
        Some(())
    }

    fn write_anew(&mut self, datum: &Datum, shape: &Shape, to: &mut [i64]) -> Option<()> {
        match (datum, &shape.form) {
            (Datum::Map(_), Form::Object(Object::Link(of), parts)) => {
                let (map, outer) = (&self.plan.links[*of], std::mem::take(&mut self.depth));
                let (address, words) = self.block(1 + map.words)?;
                self.write_anew(datum, map, &mut words[1..])?;
                to[0] = address;
                self.write(&Datum::Int(self.depth + 1), &parts[1], &mut to[1..])?;
                self.depth = outer.max(to[1]);
            }
            (Datum::Int(n), Form::Int(range)) => to[0] = range.contains(n).then_some(*n)?,
            (Datum::Float(x), _) => to[0] = x.to_bits() as i64,
            (Datum::Bool(truth), _) => to[0] = (*truth).into(),
            (Datum::Char(c), _) => to[0] = *c as i64,
            (Datum::Text(text), Form::Text(lens)) => {
                let words = self.array(text.chars().count(), 1, lens, to)?;
                words.iter_mut().zip(text.chars()).for_each(|(word, c)| *word = c as i64);
            }
            (Datum::Blob(bytes), _) => {
                let words = self.array(bytes.len().div_ceil(8), 1, &(0..=i64::MAX), to)?;
                words.iter_mut().zip(words_of_bytes(bytes)).for_each(|(to, word)| *to = word);
                to[3] = bytes.len() as i64;
            }
            (Datum::Array(items) | Datum::Step(items), _) => self.items(items.iter(), shape, to)?,
            (Datum::Map(fields), Form::Object(_, columns)) => {
                let keys: Vec<Datum> =
                    fields.iter().map(|field| Datum::Text(field.0.as_str().into())).collect();
                self.items(keys.iter(), &columns[0], to)?;
                self.items(
                    fields.iter().map(|field| &field.1),
                    &columns[1],
                    &mut to[columns[0].words..],
                )?;
            }
            (Datum::Map(fields), _) => {
                self.parts(fields.iter().map(|field| &field.1), shape.parts(), to)?
            }
            (Datum::Record(_, record), _) => {
                let (address, words) = self.block(record.len())?;
                words.copy_from_slice(record);
                to[0] = address;
            }
            (Datum::Container(index), Form::Object(Object::Container(_, of), _)) => {
                to[0] = self.container(*index, *of)?
            }
            (Datum::Foreign(_), _) if self.is_constant => return None,
            (Datum::Foreign(foreign), _) => {
                let birth = (self.allocate)(WORDS_PER_OBJECT)?;
                to[0] = self.store.foreign.add(birth, foreign.value.clone());
                self.parts(
                    foreign.parts.iter().map(|part| &part.1),
                    shape.parts().skip(1),
                    &mut to[1..],
                )?;
            }
            _ => {}
        }
        Some(())
    }

    /// Whether a shape is the one among the cases of a union that such a value belongs to.
    fn is_kind_of(&self, datum: &Datum, shape: &Shape) -> bool {
        match (datum, &shape.form) {
            (Datum::Int(_), Form::Int(_))
            | (Datum::Array(_), Form::Array(..) | Form::List(_))
            | (Datum::Unit, Form::Unit)
            | (Datum::Bool(_), Form::Bool)
            | (Datum::Float(_), Form::Float)
            | (Datum::Char(_), Form::Char)
            | (Datum::Text(_), Form::Text(_))
            | (Datum::Map(_), Form::Object(Object::Dictionary, _))
            | (Datum::Step(_), Form::Object(Object::Step, _)) => true,
            (Datum::Map(_), Form::Object(Object::Link(of), _)) => {
                self.is_kind_of(datum, &self.plan.links[*of])
            }
            // One that the code made may have bounds on its length or its words, which only a wider shape does not claim.
            (Datum::Blob(_), Form::Object(Object::Blob, parts)) => {
                let is_any = |form: &Form, least| *form == Form::Int(least..=i64::MAX);
                matches!(&parts[0].form, Form::Array(of, lens) if is_any(&of.form, i64::MIN) && *lens == (0..=i64::MAX))
                    && is_any(&parts[1].form, 0)
            }
            (Datum::Text(text), Form::Constant(constant)) => text == constant,
            (Datum::Map(fields), Form::Map(shapes)) => fields
                .iter()
                .map(|field| field.0.as_str())
                .eq(shapes.iter().map(|field| field.0.as_str())),
            (Datum::Record(kind, words), Form::Record(wanted, len)) => {
                (kind, words.len()) == (wanted, *len)
            }
            (Datum::Function(index), Form::Function(digest)) => {
                self.snapshot.functions[*index].1.digest == *digest
            }
            (Datum::Container(index), Form::Object(Object::Container(kind, of), _)) => {
                self.snapshot.containers[*index].kind == *kind
                    && self.numbers[*index].is_none_or(|known| known.1 == *of)
            }
            (Datum::Foreign(foreign), Form::Object(Object::Foreign(name), _)) => {
                foreign.name == *name
            }
            _ => false,
        }
    }
}
