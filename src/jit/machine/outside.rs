//! The script's own containers, while compiled code uses them.
//!
//! The code has a container of its own for each, which begins empty. A key that it lacks is looked up in the script's, and
//! writes stay in the code's until the call ends. So entering costs nothing, and leaving costs as much as was written. All
//! the entries are loaded once the code needs their order, or has looked up about as many as there are.

use std::time::Instant;

use rhai::Dynamic;

use super::container::{Container, Order, Origin};
use super::loader::Loader;
use super::services::Machine;
use crate::jit::values::ContainerKind;

/// Loading a set copies its keys in bulk, so this many take about as long as one look-up.
const MEMBERS_PER_LOOKUP: usize = 16;
/// A smaller container is loaded without a look at the clock.
const LEAST_TIMED: usize = 256;

pub(super) struct Outside {
    pub(super) original: Dynamic,
    pub(super) address: usize,
    /// The number of the code's container.
    pub(super) number: i64,
    pub(super) change: Change,
    pub(super) lookups: usize,
}

/// How far the code has changed a container. Each includes those before it.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub(super) enum Change {
    None,
    Values,
    Addition,
    /// Or any change to a heap or a queue.
    Removal,
}

/// Comes before a change to any container. It fails if the script could tell that the change is not made at once.
#[inline(always)]
pub(super) fn prepare(machine: &mut Machine, number: i64, change: Change) -> Option<()> {
    let store = machine.store.as_ref()?;
    match store.containers.get(number)?.origin {
        Origin::Outside { index, .. } if store.outside[index].change < change => {
            begin(machine, index, change)
        }
        _ => Some(()),
    }
}

#[cold]
fn begin(machine: &mut Machine, index: usize, change: Change) -> Option<()> {
    let (store, caller) = (machine.store.as_mut()?, machine.caller?);
    let Outside { address, number, change: before, .. } = store.outside[index];
    let is_looped_over = change > Change::Values && caller.looped_over == Some(address);
    (!is_looped_over && !machine.plan.table_sources.contains(&address)).then_some(())?;
    store.lent.extend((before == Change::None).then_some(address));
    store.outside[index].change = change;
    let is_whole = store.containers.get(number)?.is_whole();
    if change == Change::Removal && !is_whole { load_whole(machine, number) } else { Some(()) }
}

/// The script's value for the key that the store's packer has, and whether so many have been asked for that the rest should
/// be loaded.
fn look_up(machine: &mut Machine, number: i64) -> Option<(Option<Dynamic>, bool)> {
    let (store, values) = (machine.store.as_mut()?, machine.caller?.host.values()?);
    let container = store.containers.get(number)?;
    let Origin::Outside { index, .. } = container.origin else { return None };
    let (outside, shape) = (&mut store.outside[index], &machine.plan.containers[container.of]);
    outside.lookups += if shape.kind == ContainerKind::Set { MEMBERS_PER_LOOKUP } else { 1 };
    // Nodes that hold their parents go on sharing them only if they are loaded together.
    let is_due = outside.lookups > container.len || shape.item.has_links();
    Some((values.get(&outside.original, store.packer.bytes()), is_due))
}

/// Goes on with the search for a key that the code's container lacks. Unless the code `needs_item`, any number but 0 says
/// that the key is there.
#[inline(never)]
pub(super) fn find(machine: &mut Machine, number: i64, needs_item: bool) -> Option<i64> {
    let (found, is_due) = look_up(machine, number)?;
    if is_due {
        load_whole(machine, number)?;
    }
    let Some(value) = found.as_ref().filter(|_| needs_item) else {
        return Some(found.is_some().into());
    };
    let row = if is_due { None } else { Some(Loader::within(machine)?.row(number, value)?) };
    let store = machine.store.as_mut()?;
    let Container { order: Order::Keys(keys), rows, .. } =
        &mut **store.containers.get_mut(number)?
    else {
        return None;
    };
    Some(rows.address(*keys.get_or_insert(store.packer.bytes(), || row.unwrap_or_default())))
}

/// Follows a `Put` of the key that the store's packer has. `is_new` says whether the code's container lacked it, and the
/// result whether the script's does too.
pub(super) fn note_put(machine: &mut Machine, number: i64, is_new: bool) -> Option<bool> {
    let container = machine.store.as_ref()?.containers.get(number)?;
    let is_set = machine.plan.containers[container.of].kind == ContainerKind::Set;
    let (is_new, is_due) = match is_new && !container.is_whole() {
        true => look_up(machine, number).map(|(found, is_due)| (found.is_none(), is_due))?,
        false => (is_new, false),
    };
    // The caller has the address of a dict's row, which loading would move.
    if is_due && is_set {
        load_whole(machine, number)?;
    }
    if is_new || !is_set {
        prepare(machine, number, if is_new { Change::Addition } else { Change::Values })?;
    }
    Some(is_new)
}

#[cold]
pub(super) fn load_whole(machine: &mut Machine, number: i64) -> Option<()> {
    let len = machine.store.as_ref()?.containers.get(number)?.len;
    let began = (len >= LEAST_TIMED).then(Instant::now);
    Loader::within(machine)?.contents(number)?;
    machine.store.as_mut()?.loading += began.map(|it| it.elapsed()).unwrap_or_default();
    machine.spend(16 * len);
    Some(())
}
