//! The state that compiled code works on, and the Rust functions that it calls.

#![allow(unsafe_code, reason = "compiled code passes raw addresses")]

use std::slice;

use rhai::Position;

use super::environment::Environment;
use super::plan::Plan;
use super::store::Store;
use super::{calling, collector, container_services, random, rows, sorting, texts};
use crate::jit::door::Caller;
use crate::jit::host::Context;
use crate::jit::ir::{NativeCall, Service, field};

/// The number of loop iterations between calls to `keep_going`. They take well under a millisecond.
pub(super) const FUEL: i64 = 1 << 15;

/// A copy of so many words may be one that the evaluator would not make.
const LONG_COPY: usize = 4096;

/// The stack space that a heuristic's or a rule's recursion may use. It fits on the stack of any thread.
const STACK_BYTES: i64 = 1 << 20;

pub(super) type Fields = [std::mem::MaybeUninit<i64>; field::COUNT];

/// The state of one call. Compiled code sees only `fields`. The runner sets those before the
/// mailbox, and the code writes each of the others before reading it.
#[repr(C)]
pub(super) struct Machine<'a> {
    pub(super) fields: Fields,
    pub(super) natives: &'a [NativeCall],
    pub(super) context: Context<'a>,
    pub(super) plan: &'a Plan,
    pub(super) environment: &'a Environment,
    /// It is made when it is first needed.
    pub(super) store: Option<Box<Store>>,
    /// `None` for a heuristic or a rule.
    pub(super) caller: Option<&'a Caller<'a>>,
}

impl Machine<'_> {
    /// Sets the fields that a heuristic or a rule needs, other than those of the arena.
    #[inline(always)]
    pub(super) fn set_limits(&mut self) {
        self.fields[field::LEVELS].write(i64::MAX);
        self.fields[field::FUEL].write(FUEL);
        self.fields[field::STACK].write(STACK_BYTES);
        self.fields[field::INPUTS].write(self.environment.inputs.as_ptr() as i64);
    }

    /// Frees all that it owns. Most calls make no container, and pay only for the test.
    #[inline(always)]
    pub(super) fn drop_containers(&mut self) {
        if let Some(store) = self.store.take() {
            std::hint::cold_path();
            store.give_back();
        }
    }

    /// # Safety
    /// The field must have been written.
    #[inline(always)]
    pub(super) unsafe fn get(&self, field: usize) -> i64 {
        // SAFETY: the caller vouches for it.
        unsafe { self.fields[field].assume_init() }
    }

    #[inline]
    pub(super) fn allocate(&mut self, words: usize) -> Option<i64> {
        allocate(&mut self.fields, words)
    }

    /// As `spend`, for words that are only moved.
    pub(super) fn spend_on_copying(&mut self, words: usize) {
        self.spend(words);
        if words >= LONG_COPY
            && let Some(store) = &mut self.store
        {
            store.copied += words;
        }
    }

    /// Counts work on many words as loop iterations, so that a loop of such work still stops soon.
    pub(super) fn spend(&mut self, words: usize) {
        // SAFETY: the runner sets the fuel.
        let left = unsafe { self.get(field::FUEL) };
        self.fields[field::FUEL].write(left - (words / 16) as i64);
    }
}

/// Takes words from the arena, and gives their address. As in compiled code, `TOP` is moved even if they do not fit.
#[inline]
pub(super) fn allocate(fields: &mut Fields, words: usize) -> Option<i64> {
    // SAFETY: the runner sets both.
    let (address, end) =
        unsafe { (fields[field::TOP].assume_init(), fields[field::END].assume_init()) };
    (*fields[field::TOP].write(address + 8 * words as i64) <= end).then_some(address)
}

/// Encodes a fault's position as the status that compiled code returns. Success is status 0.
pub(super) fn fault_status(at: Position) -> i64 {
    (1 << 32 | (at.line().unwrap_or(0) as i64) << 16) | at.position().unwrap_or(0) as i64
}

pub(super) fn fault_position(status: i64) -> Position {
    match (status >> 16) as u16 {
        0 => Position::NONE,
        line => Position::new(line, status as u16),
    }
}

pub(super) fn address_of(service: Service) -> *const () {
    match service {
        Service::Draw(draw) => random::address_of(draw),
        Service::Container(operation) => container_services::address_of(operation),
        Service::Collect => collector::collect as *const (),
        Service::Ask => calling::ask as *const (),
        Service::Turn => calling::turn as *const (),
        Service::IsOpen => calling::is_open as *const (),
        Service::Copy => rows::copy as *const (),
        Service::Reverse => rows::reverse as *const (),
        Service::Compare => rows::compare as *const (),
        Service::Find => rows::find as *const (),
        Service::FindShort => rows::find_short as *const (),
        Service::Rank => rows::rank as *const (),
        Service::Index => rows::index as *const (),
        Service::Enter => rows::enter as *const (),
        Service::Leave => rows::leave as *const (),
        Service::Digits => texts::digits as *const (),
        Service::Text => texts::apply as *const (),
        Service::Sort => sorting::sort as *const (),
        Service::SortTexts => rows::sort as *const (),
        Service::Merge => sorting::merge as *const (),
        Service::Native => native as *const (),
    }
}

/// Refills the fuel, and asks the caller whether to go on. Returns 1 to go on, and 0 to stop.
pub(super) extern "C" fn refuel(machine: &mut Machine) -> i64 {
    machine.fields[field::FUEL].write(FUEL);
    match machine.caller {
        Some(caller) => calling::poll(machine, caller).into(),
        None => (machine.context.keep_going)().into(),
    }
}

unsafe extern "C" fn native(
    machine: &Machine,
    index: usize,
    first: *const i64,
    second: *const i64,
    results: *mut i64,
) -> i64 {
    let NativeCall { code, words, room } = &machine.natives[index];
    // SAFETY: both records have the layout from which `words` was taken, and are never written.
    let [first, second] = [first, second].map(|at| unsafe { slice::from_raw_parts(at, *words) });
    let results = match room {
        0 => &mut [],
        // SAFETY: `room` words were just allocated there, and are initialised before they are lent.
        _ => unsafe {
            results.write_bytes(0, *room);
            slice::from_raw_parts_mut(results, *room)
        },
    };
    code(first, second, results)
}
