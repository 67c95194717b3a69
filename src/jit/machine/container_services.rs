//! The services on containers. `Operation` says what each one's arguments are.
#![allow(unsafe_code, reason = "compiled code passes raw addresses")]

use std::sync::atomic::Ordering;

use super::container::{Container, Order, Origin, WRITTEN};
use super::environment::Environment;
use super::outside::{self, Change};
use super::plan::Subject;
use super::services::{Fields, Machine};
use super::store::{Pool, Store, WORDS_PER_OBJECT};
use crate::jit::data::{OrderedMap, Output, Shape};
use crate::jit::ir::{Operation, field};
use crate::jit::values::ContainerKind;

const FAULT: i64 = -1;

pub(super) fn address_of(operation: Operation) -> *const () {
    macro_rules! service {
        ($function:expr) => {{
            extern "C" fn service(machine: &mut Machine, a: i64, b: i64, c: i64, _: i64) -> i64 {
                let function: fn(&mut Machine, i64, i64, i64) -> Option<i64> = $function;
                function(machine, a, b, c).unwrap_or(FAULT)
            }
            service as *const ()
        }};
    }
    match operation {
        Operation::New => service!(|machine, of, _, _| {
            let new = empty(machine, of);
            adopt(machine, new)
        }),
        Operation::Copy => service!(|machine, number, of, _| copy(machine, number, of)),
        Operation::Len => service!(|machine, number, _, _| Some(any(machine, number)?.len as i64)),
        Operation::Resizes => {
            service!(|machine, number, _, _| Some(any(machine, number)?.resizes as i64))
        }
        Operation::Contains => {
            service!(|machine, number, key, _| find(machine, number, key, false))
        }
        Operation::Find => service!(|machine, number, key, _| find(machine, number, key, true)),
        Operation::Put => service!(|machine, number, key, _| put(machine, number, key)),
        Operation::Remove => service!(|machine, number, key, _| remove(machine, number, key)),
        Operation::Push => service!(|machine, number, _, _| {
            outside::prepare(machine, number, Change::Removal)?;
            let container = machine.store.as_mut()?.containers.get_mut(number)?;
            let shape = &machine.plan.containers[container.of];
            let row = container.push(posted_words(&machine.fields, &shape.key), shape)?;
            let address = container.rows.address(row);
            charge(machine, number).map(|()| address)
        }),
        Operation::Peek => service!(|machine, number, _, _| {
            let container = whole(machine, number)?;
            Some(container.rows.address(container.peek()?))
        }),
        Operation::Edit => service!(|machine, number, _, _| {
            outside::prepare(machine, number, Change::Values)?;
            Some(whole(machine, number)?.rows.address(0))
        }),
        Operation::Pop => service!(|machine, number, _, _| {
            outside::prepare(machine, number, Change::Removal)?;
            let container = machine.store.as_mut()?.containers.get_mut(number)?;
            container.pop().map(|row| container.rows.address(row))
        }),
        Operation::NextRow => service!(|machine, number, place, _| {
            whole(machine, number)?;
            let own = machine.store.as_mut().and_then(|it| it.containers.get_mut(number));
            let sorted = own.map_or(0, |it| it.sort());
            machine.spend_on_copying(8 * sorted);
            let (container, mut place) = (any(machine, number)?, place as usize);
            let address = container.rows.address(container.next(&mut place)?.1);
            machine.fields[field::MAILBOX].write(place as i64);
            Some(address)
        }),
        Operation::NextKey => {
            service!(|machine, number, place, _| next_key(machine, number, place))
        }
        Operation::Union => {
            service!(|machine, a, b, of| combine(machine, [a, b], of, OrderedMap::fill_with_union))
        }
        Operation::Common => {
            service!(|machine, a, b, of| combine(machine, [a, b], of, |new, a, b| new
                .fill_with_selection(a, b, true)))
        }
        Operation::Difference => {
            service!(|machine, a, b, of| combine(machine, [a, b], of, |new, a, b| new
                .fill_with_selection(a, b, false)))
        }
        Operation::IsSubset => service!(|machine, a, b, _| {
            let [a, b] = members(machine, [a, b])?;
            let (is_subset, len) = (a.is_subset(b), a.len());
            machine.spend(len);
            Some(is_subset.into())
        }),
        Operation::AddAll => service!(|machine, a, b, _| add_all(machine, a, b)),
        Operation::Pack => {
            service!(|machine, number, is_copied, _| pack(machine, number, is_copied != 0))
        }
    }
}

/// Any container, unless it is a copy that has gone out of date.
#[inline(always)]
fn readable<'a>(
    environment: &'a Environment,
    own: Option<&'a Pool<Box<Container>>>,
    number: i64,
) -> Option<&'a Container> {
    if number >= 0 {
        return own?.get(number).map(Box::as_ref);
    }
    let is_current = |it: &&Container| matches!(&it.origin, Origin::Constant(has_changed) if !has_changed.load(Ordering::Relaxed));
    environment.containers.get(!number as usize).filter(is_current)
}

#[inline(always)]
fn any<'m>(machine: &'m Machine, number: i64) -> Option<&'m Container> {
    readable(machine.environment, machine.store.as_ref().map(|it| &it.containers), number)
}

/// The same, with all its entries.
#[inline(always)]
fn whole<'m>(machine: &'m mut Machine, number: i64) -> Option<&'m Container> {
    if !any(machine, number)?.is_whole() {
        outside::load_whole(machine, number)?;
    }
    any(machine, number)
}

#[inline(always)]
fn posted_words<'a>(fields: &'a Fields, shape: &Shape) -> &'a [i64] {
    // SAFETY: the code has just put a value of this shape in the mailbox, and waits for the service.
    unsafe { std::slice::from_raw_parts(fields[field::MAILBOX..].as_ptr().cast(), shape.words) }
}

/// Packs the key in the mailbox, whose shape has a number, and looks it up among the entries that the container has so
/// far. The store's packer keeps its bytes.
#[inline(always)]
fn search<'m>(
    machine: &'m mut Machine,
    number: i64,
    key: i64,
) -> Option<(&'m Container, Option<u32>)> {
    let (store, shape) = (Store::of(&mut machine.store), &machine.plan.keys[key as usize]);
    let probe =
        Output::new(shape, posted_words(&machine.fields, shape)).probe(&mut store.packer)?;
    let container = readable(machine.environment, Some(&store.containers), number)?;
    Some((container, container.keys()?.find(probe).copied()))
}

#[inline(always)]
fn find(machine: &mut Machine, number: i64, key: i64, needs_item: bool) -> Option<i64> {
    match search(machine, number, key)? {
        (container, Some(row)) => Some(container.rows.address(row)),
        (container, None) if container.is_whole() => Some(0),
        _ => outside::find(machine, number, needs_item),
    }
}

fn put(machine: &mut Machine, number: i64, key: i64) -> Option<i64> {
    let (store, shape) = (machine.store.as_mut()?, &machine.plan.keys[key as usize]);
    let probe =
        Output::new(shape, posted_words(&machine.fields, shape)).probe(&mut store.packer)?;
    let Container { order: Order::Keys(keys), rows, origin, .. } =
        &mut **store.containers.get_mut(number)?
    else {
        return None;
    };
    let (mut is_new, is_outside) = (false, matches!(origin, Origin::Outside { .. }));
    let row = keys.find_or_insert(probe, || {
        is_new = true;
        rows.add()
    });
    *row |= WRITTEN;
    let address = rows.address(*row);
    if is_outside {
        is_new = outside::note_put(machine, number, is_new)?;
    }
    if is_new {
        let container = machine.store.as_mut()?.containers.get_mut(number)?;
        container.resize(container.len + 1);
        charge(machine, number)?;
    }
    Some(address)
}

fn remove(machine: &mut Machine, number: i64, key: i64) -> Option<i64> {
    if find(machine, number, key, false)? == 0 {
        return Some(0);
    }
    outside::prepare(machine, number, Change::Removal)?;
    let store = machine.store.as_mut()?;
    let container = store.containers.get_mut(number)?;
    let Order::Keys(keys) = &mut container.order else { return None };
    let row = keys.remove(store.packer.bytes())?;
    container.rows.release(row);
    container.resize(container.len - 1);
    Some(container.rows.address(row))
}

/// Unpacks a key into the arena.
fn next_key(machine: &mut Machine, number: i64, place: i64) -> Option<i64> {
    whole(machine, number)?;
    // SAFETY: the runner sets both.
    let (top, end) = unsafe { (machine.get(field::TOP), machine.get(field::END)) };
    let (container, mut place) = (any(machine, number)?, place as usize);
    let (packed, of) = (container.next(&mut place)?.0, container.of);
    let shape = &machine.plan.containers[of].key;
    let most = (end - top) as usize / 8;
    // SAFETY: these words of the arena are free, and each is written before it is read.
    let free = unsafe { std::slice::from_raw_parts_mut(top as *mut i64, most) };
    match Output::unpack_into(packed, shape, free) {
        Ok(words) => {
            machine.fields[field::MAILBOX].write(place as i64);
            machine.allocate(words)
        }
        Err(words) => {
            let key = machine.caller.and_then(|it| Some(it.host.values()?.key(packed)));
            if words > most {
                machine.fields[field::TOP].write(end + 8);
            } else {
                machine.store.as_mut()?.unexpected = Some((Subject::Key(of), key?));
            }
            None
        }
    }
}

fn pack(machine: &mut Machine, number: i64, is_copied: bool) -> Option<i64> {
    let words = whole(machine, number)?.keys()?.packed();
    let (from, len) = (words.as_ptr(), words.len());
    machine.spend(len);
    machine.fields[field::MAILBOX].write(len as i64);
    if !is_copied {
        return Some(from as i64);
    }
    let address = machine.allocate(len)?;
    // SAFETY: so many words were just allocated, and the set has not changed.
    unsafe { (address as *mut i64).copy_from_nonoverlapping(from, len) };
    Some(address)
}

#[inline(always)]
fn members<'m>(machine: &'m mut Machine, [a, b]: [i64; 2]) -> Option<[&'m OrderedMap<u32>; 2]> {
    if !(any(machine, a)?.is_whole() && any(machine, b)?.is_whole()) {
        whole(machine, a)?;
        whole(machine, b)?;
    }
    Some([any(machine, a)?.keys()?, any(machine, b)?.keys()?])
}

#[inline(always)]
fn combine(
    machine: &mut Machine,
    sets: [i64; 2],
    of: i64,
    fill: impl Fn(&mut OrderedMap<u32>, &OrderedMap<u32>, &OrderedMap<u32>),
) -> Option<i64> {
    let mut new = empty(machine, of);
    let ([a, b], Order::Keys(keys)) = (members(machine, sets)?, &mut new.order) else {
        return None;
    };
    fill(keys, a, b);
    new.len = keys.len();
    let work = 16 * a.len();
    machine.spend_on_copying(work);
    adopt(machine, new)
}

fn copy(machine: &mut Machine, number: i64, of: i64) -> Option<i64> {
    if machine.plan.containers[of as usize].kind == ContainerKind::Set {
        return combine(machine, [number; 2], of, |new, old, _| new.fill_with_copy(old));
    }
    let copy = whole(machine, number)?.clone();
    adopt(machine, Box::new(Container { of: of as usize, origin: Origin::New, ..copy }))
}

/// The first set is one that the code has made, and is not the second.
fn add_all(machine: &mut Machine, target: i64, more: i64) -> Option<i64> {
    let work = whole(machine, more)?.len;
    let container = machine.store.as_mut()?.containers.get_mut(target)?;
    let Order::Keys(keys) = &mut container.order else { return None };
    let mut keys = std::mem::take(keys);
    keys.add_all(any(machine, more)?.keys()?);
    let container = machine.store.as_mut()?.containers.get_mut(target)?;
    (container.len, container.order) = (keys.len(), Order::Keys(keys));
    machine.spend(16 * work);
    charge(machine, target).map(|()| target)
}

#[inline(always)]
fn empty(machine: &mut Machine, of: i64) -> Box<Container> {
    let store = Store::of(&mut machine.store);
    store.spare_sets.make(of as usize, &machine.plan.containers[of as usize])
}

#[inline(always)]
fn adopt(machine: &mut Machine, mut container: Box<Container>) -> Option<i64> {
    container.charged = container.size();
    machine.spend(container.charged);
    let birth = machine.allocate(WORDS_PER_OBJECT + container.charged)?;
    Some(Store::of(&mut machine.store).containers.add(birth, container))
}

/// Takes words of the arena for the memory by which a container has grown.
#[inline(always)]
fn charge(machine: &mut Machine, number: i64) -> Option<()> {
    let container = machine.store.as_mut()?.containers.get_mut(number)?;
    let Some(added @ 1..) = container.size().checked_sub(container.charged) else {
        return Some(());
    };
    container.charged += added;
    machine.allocate(added)?;
    (added < 1 << 10 || machine.caller.is_none_or(|it| (it.room)() > 16 * added)).then_some(())
}
