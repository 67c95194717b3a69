//! What a call holds outside its arena, and the services on containers. `Operation` says what each
//! one's arguments are.

#![allow(unsafe_code, reason = "compiled code passes raw addresses")]

use std::sync::atomic::Ordering;
use std::time::Instant;

use rhai::Dynamic;

use super::container::Container;
use super::plan::{ContainerShape, Plan};
use super::services::Machine;
use crate::jit::data::{Output, Snapshot};
use crate::jit::ir::{Operation, field};

/// The words of arena that a container or a foreign value is counted as, and that an entry is beyond
/// its row. Taking them makes the arena's limit and its collector see all of a call's memory.
pub(super) const WORDS_PER_OBJECT: usize = 32;
const WORDS_PER_ENTRY: usize = 4;

const FAULT: i64 = -1;

#[derive(Default)]
pub(super) struct Store {
    pub(super) containers: Pool<Container>,
    pub(super) foreign: Pool<Dynamic>,
    /// The number of a question, and an answer to it of a type that the code did not expect.
    pub(super) surprise: Option<(usize, Snapshot)>,
    pub(super) scratch: Vec<i64>,
    /// The words in long copies since the last poll.
    pub(super) copied: usize,
    /// When a procedure began to run, and the start of its arena.
    pub(super) began: Option<(Instant, i64)>,
}

/// Numbered things, each with its *birth*: the arena's top when it was made.
pub(super) struct Pool<T> {
    pub(super) items: Vec<Option<(i64, T)>>,
    free: Vec<usize>,
}

impl<T> Default for Pool<T> {
    fn default() -> Self {
        Self { items: Vec::new(), free: Vec::new() }
    }
}

impl<T> Pool<T> {
    pub(super) fn add(&mut self, birth: i64, item: T) -> i64 {
        let number = self.free.pop().unwrap_or_else(|| {
            self.items.push(None);
            self.items.len() - 1
        });
        self.items[number] = Some((birth, item));
        number as i64
    }

    pub(super) fn get(&mut self, number: i64) -> Option<&mut T> {
        Some(&mut self.items.get_mut(number as usize)?.as_mut()?.1)
    }

    pub(super) fn into_items(self) -> impl Iterator<Item = T> {
        self.items.into_iter().flatten().map(|item| item.1)
    }

    /// Frees what was born since `mark` and is not needed. The rest of that counts as born at `mark`.
    pub(super) fn sweep(&mut self, mark: i64, is_needed: &[bool]) {
        for (number, item) in self.items.iter_mut().enumerate() {
            match item {
                Some((birth, _)) if *birth >= mark && is_needed[number] => *birth = mark,
                Some((birth, _)) if *birth >= mark => {
                    *item = None;
                    self.free.push(number);
                }
                _ => {}
            }
        }
    }
}

pub(super) fn address_of(operation: Operation) -> *const () {
    macro_rules! service {
        ($function:expr) => {{
            extern "C" fn service(machine: &mut Machine, a: i64, b: i64, _: i64, _: i64) -> i64 {
                let function: fn(&mut Machine, i64, i64) -> Option<i64> = $function;
                function(machine, a, b).unwrap_or(FAULT)
            }
            service as *const ()
        }};
    }
    match operation {
        Operation::New => service!(|machine, of, _| {
            adopt(machine, Container::new(of as usize, &machine.plan.containers[of as usize]))
        }),
        Operation::Copy => service!(|machine, number, _| {
            let copy = parts(machine.plan, &mut machine.store, number)?.0.clone();
            machine.spend(16 * copy.cells.len());
            adopt(machine, copy)
        }),
        Operation::Len => service!(|machine, number, _| Some(
            readable(machine.plan, &mut machine.store, number)?.0.len as i64
        )),
        Operation::Resizes => service!(|machine, number, _| Some(
            readable(machine.plan, &mut machine.store, number)?.0.resizes as i64
        )),
        Operation::Put => service!(|machine, number, _| put(machine, number)),
        Operation::Find => service!(|machine, number, _| {
            let (container, scratch) = readable(machine.plan, &mut machine.store, number)?;
            let shape = &machine.plan.containers[container.of];
            Some(address(
                container,
                container.find(posted_key(&machine.fields, shape), shape, scratch)?,
            ))
        }),
        Operation::Remove => service!(|machine, number, _| {
            let (container, shape, scratch) = parts(machine.plan, &mut machine.store, number)?;
            let row = container.remove(posted_key(&machine.fields, shape), shape, scratch)?;
            Some(address(container, row))
        }),
        Operation::Peek => service!(|machine, number, _| {
            let container = readable(machine.plan, &mut machine.store, number)?.0;
            Some(address(container, container.peek()))
        }),
        Operation::Pop => service!(|machine, number, _| {
            let container = parts(machine.plan, &mut machine.store, number)?.0;
            let row = container.pop();
            Some(address(container, row))
        }),
        Operation::Nth => service!(|machine, number, place| {
            if let Some((container, ..)) = parts(machine.plan, &mut machine.store, number) {
                let moved = container.tidy();
                machine.spend_on_copying(8 * moved);
            }
            let container = readable(machine.plan, &mut machine.store, number)?.0;
            Some(address(container, container.nth(place as usize)))
        }),
    }
}

fn address(container: &Container, row: Option<usize>) -> i64 {
    row.map_or(0, |row| container.address_of(row))
}

/// One of the call's own containers, with its shape and some scratch space.
fn parts<'a>(
    plan: &'a Plan,
    store: &'a mut Option<Box<Store>>,
    number: i64,
) -> Option<(&'a mut Container, &'a ContainerShape, &'a mut Vec<i64>)> {
    let store = store.as_mut()?;
    let container = store.containers.get(number)?;
    let shape = &plan.containers[container.of];
    Some((container, shape, &mut store.scratch))
}

/// Any container, unless it is a copy that has gone out of date, and some scratch space.
fn readable<'a>(
    plan: &'a Plan,
    store: &'a mut Option<Box<Store>>,
    number: i64,
) -> Option<(&'a Container, &'a mut Vec<i64>)> {
    let store = store.get_or_insert_default();
    if number >= 0 {
        return Some((store.containers.get(number)?, &mut store.scratch));
    }
    let container = plan.constants.get(!number as usize)?;
    (!container.is_stale.as_ref()?.load(Ordering::Relaxed))
        .then_some((container, &mut store.scratch))
}

type Fields = [std::mem::MaybeUninit<i64>; field::COUNT];

fn posted_key<'a>(fields: &'a Fields, shape: &'a ContainerShape) -> Output<'a> {
    // SAFETY: the code has just put a key of this shape in the mailbox, and waits for the service.
    unsafe { Output::at(fields[field::MAILBOX..].as_ptr() as i64, &shape.key) }
}

fn adopt(machine: &mut Machine, container: Container) -> Option<i64> {
    let birth = machine.allocate(WORDS_PER_OBJECT + container.cells.len())?;
    Some(machine.store.get_or_insert_default().containers.add(birth, container))
}

fn put(machine: &mut Machine, number: i64) -> Option<i64> {
    let (container, shape, scratch) = parts(machine.plan, &mut machine.store, number)?;
    let (capacity, mailbox) =
        (container.cells.capacity(), machine.fields[field::MAILBOX..].as_ptr());
    // SAFETY: the code has just put a key and an item in the mailbox.
    let entry =
        unsafe { std::slice::from_raw_parts(mailbox.cast(), shape.key.words + shape.item.words) };
    container.put(entry, posted_key(&machine.fields, shape), shape, scratch)?;
    let added = container.cells.capacity().saturating_sub(capacity);
    if added > 0 {
        let words = added + added / container.stride * (WORDS_PER_ENTRY + scratch.len());
        machine.allocate(words)?;
        machine.caller.is_none_or(|caller| (caller.room)() > 8 * words).then_some(())?;
    }
    Some(0)
}
