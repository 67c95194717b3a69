//! Reclaims the part of the arena that a loop or a call has used, by copying what is still needed.
//!
//! Memory from the *mark* on, which was taken since the loop or the call began, is *young*. The code
//! hands over the *roots*: every value through which young memory can be reached. Older memory stays
//! where it is, so no other address that the code holds has to change. As in Cheney's collector
//! ("A Nonrecursive List Compacting Algorithm", 1970), the cost is that of what survives. A long array
//! that has several holders goes on being shared by them.
//!
//! A loop has two generations. What has survived one of its collections stays where it is too, until there is
//! so much of that that the next collection begins at the mark again.

#![allow(unsafe_code, reason = "compiled code passes raw addresses")]

use std::ops::Range;

use foldhash::HashMap;

use super::plan::Plan;
use super::rows::words;
use super::services::Machine;
use super::store::Store;
use crate::jit::data::{Form, Shape};
use crate::jit::ir::{field, stamp};
use crate::jit::layout::Object;

/// The least garbage, in bytes, that is worth collecting. It fits in a processor's cache.
pub(super) const LEAST_SLACK: i64 = 256 << 10;

/// So many words may be taken for each value that the last collection had to look at, and one for each that it kept.
const SLACK_PER_VALUE: i64 = 3;

/// Each collection passes over all the containers, and one of those costs as much as so many values.
const VALUES_PER_CONTAINER: usize = 4;

/// A shorter array costs less to copy than to look up.
const LEAST_SHARED_WORDS: usize = 12;

struct Collector<'a> {
    plan: &'a Plan,
    young: Range<i64>,
    /// The start of the arena. Nothing outside that leads into it.
    start: i64,
    /// The most words that may survive.
    limit: usize,
    /// What young memory will hold.
    copies: Vec<i64>,
    /// The changes to older memory. They wait until the end, since a word may be reached twice.
    patches: Vec<(*mut i64, i64)>,
    is_container_needed: Vec<bool>,
    is_foreign_needed: Vec<bool>,
    unvisited: Vec<usize>,
    visited: usize,
    /// The index in `copies` of each long array without room, by its address and its words. An older array is
    /// here once it has been looked through.
    moved: HashMap<(i64, usize), usize>,
}

/// Where the new words of a value go.
#[derive(Clone, Copy)]
enum Place {
    /// An index into `copies`.
    Copy(usize),
    /// Where the value is now.
    Same,
}

pub(super) unsafe extern "C" fn collect(
    machine: &mut Machine,
    first: i64,
    roots: *mut i64,
    shape: usize,
    old: i64,
) -> i64 {
    // SAFETY: the runner sets both.
    let (top, end) = unsafe { (machine.get(field::TOP), machine.get(field::END)) };
    // SAFETY: a loop that has survivors has been collected from its first mark, which left this word there.
    let mark =
        if old > first && old - first < unsafe { *(first as *const i64) } { old } else { first };
    let (plan, room) = (machine.plan, machine.caller.map_or(0, |caller| (caller.room)()));
    let (shape, store) = (&plan.roots[shape], machine.store.get_or_insert_default());
    let is_old = |birth: Option<i64>| birth.is_some_and(|birth| birth < mark);
    let containers: Vec<bool> =
        store.containers.items.iter().map(|it| is_old(it.as_ref().map(|it| it.0))).collect();
    let mut collector = Collector {
        plan,
        young: mark..top,
        start: store.began.map_or(0, |began| began.1),
        // With less than this left free, it would soon be collecting all the time.
        limit: ((end - mark - 2 * LEAST_SLACK).max(0) as usize).min(room / 2) / 8,
        copies: Vec::new(),
        patches: Vec::new(),
        moved: HashMap::default(),
        unvisited: (0..containers.len()).filter(|&number| containers[number]).collect(),
        visited: VALUES_PER_CONTAINER * containers.len() + store.foreign.items.len(),
        is_container_needed: containers,
        is_foreign_needed: vec![false; store.foreign.items.len()],
    };
    // SAFETY: the code has just written values of this shape there, and holds no other young address.
    let Some(()) = (unsafe { collector.trace(roots, shape, store) }) else {
        machine.fields[field::TOP].write(end + 8);
        return 0;
    };
    store.containers.sweep(mark, &collector.is_container_needed, |it| store.spare_sets.keep(it));
    store.foreign.sweep(mark, &collector.is_foreign_needed, drop);
    // SAFETY: the copies fit between the mark and the end, and each patch is for a word that was read.
    unsafe {
        (mark as *mut i64)
            .copy_from_nonoverlapping(collector.copies.as_ptr(), collector.copies.len());
        collector.patches.iter().for_each(|&(address, word)| address.write(word));
    }
    let (kept, visited) =
        (8 * collector.copies.len() as i64, collector.visited + collector.copies.len());
    if mark == first {
        // Where most has survived, most will do so again.
        let growth = if 4 * kept > 3 * (old - first) { 3 } else { 2 };
        // SAFETY: the copies begin with a spare word.
        unsafe { *(first as *mut i64) = (growth * kept + LEAST_SLACK).min((end - first) / 4) };
    }
    // As much as was kept lets each row that has lost its stamp be copied before the next collection.
    let slack =
        (kept + 8 * SLACK_PER_VALUE * collector.visited as i64).min((end - mark - kept) / 2);
    machine.fields[field::TOP].write(mark + kept);
    // The callers of a call count what it has kept as taken.
    machine.fields[field::SLACK].write((slack + if old == 0 { kept } else { 0 }).max(LEAST_SLACK));
    machine.spend(visited);
    mark + 8
}

impl Collector<'_> {
    /// Copies the roots, which come after a spare word, and all that they and the containers in use lead to.
    unsafe fn trace(&mut self, roots: *mut i64, shape: &Shape, store: &mut Store) -> Option<()> {
        // SAFETY: the roots have their shape, and each row of a container has the container's.
        unsafe {
            // What survives is recorded as born at the mark. The spare word keeps the arena's top
            // above the mark, so that it counts as older than anything made from now on.
            self.copies.push(0);
            self.copy(roots, shape.words, shape.words)?;
            self.value(roots, Place::Copy(1), shape, true)?;
            while let Some(number) = self.unvisited.pop() {
                let container = store.containers.get_mut(number as i64)?;
                let of = &self.plan.containers[container.of];
                let key = Some((0, &of.key)).filter(|_| of.item_offset() > 0);
                for (offset, shape) in key.into_iter().chain([(of.item_offset(), &of.item)]) {
                    for row in if shape.has_addresses() { container.all_rows() } else { Vec::new() }
                    {
                        let address = container.rows.words(row)[offset..].as_mut_ptr();
                        self.value(address, Place::Same, shape, false)?;
                    }
                }
            }
        }
        Some(())
    }

    /// Keeps `len` words, in a block of `size`, and gives the block's index.
    #[inline(always)]
    unsafe fn copy(&mut self, from: *const i64, len: usize, size: usize) -> Option<usize> {
        let start = Some(self.copies.len()).filter(|start| start + size <= self.limit)?;
        // SAFETY: the caller vouches for the words.
        match unsafe { words(from, len) } {
            &[word] => self.copies.push(word),
            words => self.copies.extend_from_slice(words),
        }
        if size > len {
            self.copies.resize(start + size, 0);
        }
        Some(start)
    }

    #[inline(always)]
    fn set(&mut self, address: *mut i64, place: Place, offset: usize, word: i64) {
        match place {
            Place::Copy(index) => self.copies[index + offset] = word,
            Place::Same => self.patches.push((address.wrapping_add(offset), word)),
        }
    }

    /// Follows the addresses in the value at `at`. Only a root can own an array, and so have room in it.
    #[inline(always)]
    unsafe fn value(
        &mut self,
        at: *mut i64,
        place: Place,
        shape: &Shape,
        is_root: bool,
    ) -> Option<()> {
        self.visited += 1;
        // SAFETY: there is a value of this shape at `at`, so its words and what they point to can be read.
        unsafe {
            match &shape.form {
                _ if !shape.has_addresses() => {}
                &Form::Record(_, len) if self.young.contains(&*at) => {
                    let start = self.copy(*at as *const i64, len, len)?;
                    self.set(at, place, 0, self.young.start + 8 * start as i64);
                }
                Form::Text(_) => self.array(at, place, None, is_root)?,
                Form::Array(of, _) => self.array(at, place, Some(of), is_root)?,
                _ => self.parts(at, place, shape, is_root)?,
            }
        }
        Some(())
    }

    /// As `value`, for a union, a container, or what has fields.
    unsafe fn parts(
        &mut self,
        at: *mut i64,
        place: Place,
        shape: &Shape,
        is_root: bool,
    ) -> Option<()> {
        let further = |offset: usize| match place {
            Place::Copy(index) => Place::Copy(index + offset),
            Place::Same => Place::Same,
        };
        // SAFETY: as in `value`.
        unsafe {
            match &shape.form {
                Form::Union(cases) => {
                    let mut offset = 0;
                    for case in cases {
                        if *at.add(offset) != 0 {
                            return self.value(
                                at.add(offset + 1),
                                further(offset + 1),
                                case,
                                is_root,
                            );
                        }
                        offset += 1 + case.words;
                    }
                }
                // An old node can lead to nothing young, since a linked one never changes.
                &Form::Object(Object::Link(of), _) if self.young.contains(&*at) => {
                    // Its spare word notes its new address, so that nodes go on sharing their parents.
                    let (spare, map) = (*at as *mut i64, &self.plan.links[of]);
                    if *spare == 0 {
                        let start = self.copy(spare, 1 + map.words, 1 + map.words)?;
                        *spare = self.young.start + 8 * start as i64;
                        let rest = || self.parts(spare.add(1), Place::Copy(start + 1), map, false);
                        stacker::maybe_grow(1 << 16, 1 << 22, rest)?;
                    }
                    self.set(at, place, 0, *spare);
                }
                Form::Object(Object::Container(..), _) => {
                    if let Some(is_needed @ false) = self.is_container_needed.get_mut(*at as usize)
                    {
                        *is_needed = true;
                        self.unvisited.push(*at as usize);
                    }
                }
                Form::List(_) | Form::Map(_) | Form::Object(..) => {
                    if let Form::Object(Object::Foreign(_), _) = shape.form {
                        *self.is_foreign_needed.get_mut(*at as usize)? = true;
                    }
                    let mut offset = 0;
                    for part in shape.parts() {
                        self.value(at.add(offset), further(offset), part, is_root)?;
                        offset += part.words;
                    }
                }
                _ => {}
            }
        }
        Some(())
    }

    /// A string has no shape for its items.
    unsafe fn array(
        &mut self,
        at: *mut i64,
        place: Place,
        of: Option<&Shape>,
        is_root: bool,
    ) -> Option<()> {
        // SAFETY: an array is the address of its items, their number, and its room.
        unsafe {
            let (items, len, stride) =
                (*at as *mut i64, *at.add(1) as usize, of.map_or(1, Shape::stride));
            let mut start = None;
            if self.young.contains(&*at) {
                let room = if is_root { (*at.add(2) as usize).min(2 * len + 8) } else { 0 };
                let key = Some((*at, len * stride))
                    .filter(|key| room == 0 && key.1 >= LEAST_SHARED_WORDS);
                if let Some(&index) = key.and_then(|key| self.moved.get(&key)) {
                    self.set(at, place, 0, self.young.start + 8 * index as i64);
                    self.set(at, place, 2, 0);
                    return Some(());
                }
                let index =
                    *start.insert(self.copy(items, len * stride, len.max(room) * stride)?);
                self.moved.extend(key.map(|key| (key, index)));
                self.set(at, place, 0, self.young.start + 8 * index as i64);
                self.set(at, place, 2, room as i64);
            } else if *at.add(2) >= stamp::LEAST {
                // A stamp holds an address, and young addresses are about to be used again. So any
                // stamp that could later match by accident is cleared.
                let fits = *at.add(2) & -stamp::LEAST == stamp::at(at.add(2) as i64);
                if !fits || matches!(place, Place::Copy(_)) {
                    self.set(at, place, 2, 0);
                }
            }
            let is_in_arena = (self.start..self.young.end).contains(&*at);
            if let Some(of) = of.filter(|of| is_in_arena && of.has_addresses()) {
                let key = (*at, len * stride);
                if start.is_none()
                    && key.1 >= 8 * LEAST_SHARED_WORDS
                    && self.moved.insert(key, 0).is_some()
                {
                    return Some(());
                }
                for offset in (0..len).map(|index| index * stride) {
                    let place = start.map_or(Place::Same, |start| Place::Copy(start + offset));
                    self.value(items.add(offset), place, of, false)?;
                }
            }
        }
        Some(())
    }
}
