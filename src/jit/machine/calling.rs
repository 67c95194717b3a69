//! Makes an ordinary call in compiled code: script values go in, and script values come out.

#![allow(unsafe_code, reason = "it calls compiled code, and reserves its memory")]

use std::alloc::{GlobalAlloc, Layout, System};
use std::ops::Range;
use std::time::Instant;

use itertools::Itertools;
use rhai::{Dynamic, Position};

use super::blocks::Residents;
use super::collector::LEAST_SLACK;
use super::loader::Loader;
use super::outside::load_whole;
use super::plan::Subject;
use super::reader::Reader;
use super::runner::{Memory, Runner};
use super::services::{FUEL, Machine, fault_position};
use crate::cow::{copy, is_same};
use crate::jit::data::{Output, Shape};
use crate::jit::door::{Caller, Effects, Ending, Given, Progress, Role, Verdict};
use crate::jit::inputs::Inputs;
use crate::jit::ir::{field, stamp};
use crate::jit::values::variable_address;

/// The size of the arena that is kept from call to call.
const KEPT_WORDS: usize = 1 << 17;
/// The bytes at the start of a large arena that have small pages.
const SMALL_PAGES: usize = 4 << 20;

pub(in crate::jit) enum Failure {
    /// The inputs do not have the shapes that the code was made for.
    Mismatch,
    /// They have more parts than may be copied.
    TooLarge,
    /// Running code has met a value that it was not made for.
    Unexpected(Subject, Dynamic),
    OutOfRoom(Position),
    /// With the turn in which it came.
    Fault(Position, i64),
}

/// One run of a procedure's code.
pub(in crate::jit) struct Entry<'a> {
    pub(in crate::jit) given: &'a Given<'a>,
    pub(in crate::jit) inputs: &'a mut Inputs,
    /// For each input that the code was made for: its role, and whether it is a captured variable.
    pub(in crate::jit) roles: &'a [(Role, bool)],
    /// The indexes of the inputs that the code gives back.
    pub(in crate::jit) written: &'a [usize],
}

/// Address space for a large arena. The system supplies only the pages that are used, so this does
/// not go through the allocator that counts memory.
struct Reservation(*mut u8, Layout);

impl Reservation {
    fn new(bytes: usize) -> Option<Self> {
        let layout = Layout::array::<i64>(bytes / 8).ok().filter(|layout| layout.size() > 0)?;
        // SAFETY: the size is not zero.
        let start = unsafe { System.alloc(layout) };
        if start.is_null() {
            return Self::new(bytes / 2);
        }
        // Huge pages spare most page faults. They take long to clear, so they begin past a small call's needs.
        #[cfg(target_os = "linux")]
        if let Some(rest) = layout.size().checked_sub(SMALL_PAGES) {
            // A multiple of 64 KB begins a page on every machine.
            let first = start.wrapping_add(SMALL_PAGES).map_addr(|address| address & !0xFFFF);
            // SAFETY: the advice changes no contents and no access, whatever the range.
            unsafe { libc::madvise(first.cast(), rest, libc::MADV_HUGEPAGE) };
        }
        Some(Self(start, layout))
    }
}

impl Drop for Reservation {
    fn drop(&mut self) {
        // SAFETY: the system gave this block for this layout.
        unsafe { System.dealloc(self.0, self.1) };
    }
}

impl Runner {
    /// Calls a function that a `Procedure` made. The arena is the small one in `memory`, or if `is_large` half of all the
    /// memory that is free. Afterwards `is_large` says which would have suited this call.
    pub(in crate::jit) fn perform(
        &self,
        entry: Entry,
        Memory(kept, residents): &mut Memory,
        is_large: &mut bool,
        caller: &Caller,
    ) -> Result<Effects, Failure> {
        residents.tidy();
        if *is_large {
            let large = Reservation::new(((caller.room)() / 2).min(stamp::REACH as usize))
                .ok_or(Failure::OutOfRoom(Position::NONE))?;
            let arena = large.0 as i64..large.0 as i64 + large.1.size() as i64;
            let (outcome, words) = self.perform_in(arena, entry, residents, caller);
            *is_large = words > KEPT_WORDS / 2;
            return outcome;
        }
        if kept.len() < KEPT_WORDS {
            *kept = Box::new_uninit_slice(KEPT_WORDS);
        }
        let arena = kept.as_mut_ptr_range();
        let (outcome, words) =
            self.perform_in(arena.start as i64..arena.end as i64, entry, residents, caller);
        *is_large = words > kept.len();
        outcome
    }

    /// It also gives the words of the arena that were taken in the end.
    fn perform_in(
        &self,
        arena: Range<i64>,
        entry: Entry,
        residents: &mut Residents,
        caller: &Caller,
    ) -> (Result<Effects, Failure>, usize) {
        let mut machine = self.machine(caller.context);
        machine.caller = Some(caller);
        for (field, value) in [
            (field::TOP, arena.start),
            (field::END, arena.end),
            (field::FUEL, FUEL),
            (field::STACK, caller.stack as i64),
            (field::LEVELS, caller.levels as i64),
            (field::SLACK, LEAST_SLACK),
            (field::TURN, entry.given.turns.start),
            (field::LIMIT, entry.given.turns.end),
        ] {
            machine.fields[field].write(value);
        }
        let outcome = self.perform_on(&mut machine, entry, residents, caller);
        // SAFETY: it was set above.
        let top = unsafe { machine.get(field::TOP) };
        let is_full = top > arena.end;
        let outcome = outcome.map_err(|failure| {
            match (failure, machine.store.and_then(|store| store.unexpected)) {
                (Failure::Fault(at, _), _) if is_full => Failure::OutOfRoom(at),
                _ if is_full => Failure::OutOfRoom(Position::NONE),
                (_, Some((subject, value))) => Failure::Unexpected(subject, value),
                (failure, None) => failure,
            }
        });
        (outcome, (top - arena.start) as usize / 8)
    }

    fn perform_on(
        &self,
        machine: &mut Machine,
        Entry { given, inputs, roles, written }: Entry,
        residents: &mut Residents,
        caller: &Caller,
    ) -> Result<Effects, Failure> {
        // SAFETY: the caller has set it.
        let start = unsafe { machine.get(field::TOP) };
        machine.store = Some(Box::default());
        let mut loader =
            Loader::at_door(machine, residents, given.most_parts).ok_or(Failure::Mismatch)?;
        let input = loader.inputs(inputs, &self.plan.inputs);
        loader.parts_left.ok_or(Failure::TooLarge)?;
        drop(loader);
        let has_roles = inputs
            .values
            .iter()
            .map(|it| (it.1, variable_address(&it.0).is_some()))
            .eq(roles.iter().copied());
        let input = input.filter(|_| has_roles).ok_or(Failure::Mismatch)?;
        let (store, began) = (machine.store.get_or_insert_default(), Instant::now());
        store
            .lent
            .extend(written.iter().filter_map(|&index| variable_address(&inputs.values[index].0)));
        if store.lent.iter().any(|address| self.plan.table_sources.contains(address)) {
            return Err(Failure::Fault(Position::NONE, given.turns.start));
        }
        store.began = Some((began, start));
        machine.fields[field::INPUTS].write(input.as_ptr() as i64);
        // SAFETY: as in `call_in`. The loader has checked each input against its shape.
        let status = unsafe { (self.code.entry)(machine, input.as_ptr()) };
        // SAFETY: the turn was set beforehand.
        let (time, turn) = (began.elapsed(), unsafe { machine.get(field::TURN) });
        if status != 0 {
            return Err(Failure::Fault(fault_position(status), turn));
        }
        let shape = self.result.as_ref().expect("a procedure has a result");
        // SAFETY: code that succeeds has posted the address of a value of that shape, in the arena.
        let output = unsafe { Output::at(machine.get(field::MAILBOX), shape) };
        let store = &**machine.store.get_or_insert_default();
        let mut reader = Reader::new(&self.plan, store, caller, Some(residents));
        let read = || {
            let mut parts = output.fields();
            let (result, is_paused, has_ended) =
                (parts.next()?, parts.next()?.truth()?, parts.next()?.truth()?);
            let ending = match (is_paused, has_ended) {
                (true, _) => Ending::Turn(turn),
                (_, true) => Ending::End,
                _ => Ending::Return,
            };
            let is_hidden =
                |input: &(Dynamic, Role)| ending == Ending::Return && input.1 == Role::Local;
            reader.note_changes(&|container| {
                inputs.values.iter().any(|it| is_hidden(it) && is_same(&it.0, container))
            });
            let values = (written.iter().zip(parts).filter(|it| !is_hidden(&inputs.values[*it.0])))
                .map(|(&index, value)| Some((index, reader.value(value)?)))
                .collect::<Option<_>>()?;
            Some(Effects {
                ending,
                result: reader.value(result)?,
                values,
                captured: Vec::new(),
                containers: reader.all_contents()?,
                time: time.saturating_sub(store.loading),
                turns: turn - given.turns.start + i64::from(!is_paused),
                fault: None,
            })
        };
        read().ok_or(Failure::Fault(Position::NONE, given.turns.start))
    }
}

/// Asks the caller whether to go on.
pub(super) fn poll(machine: &mut Machine, caller: &Caller) -> bool {
    // SAFETY: the runner sets both.
    let (top, turn) = unsafe { (machine.get(field::TOP), machine.get(field::TURN)) };
    let store = machine.store.get_or_insert_default();
    let Some((began, start)) = store.began else { return false };
    let is_copying = std::mem::take(&mut store.copied) as i64 / 16 > FUEL * 3 / 4;
    let verdict = (caller.poll)(Progress {
        time: began.elapsed().saturating_sub(store.loading),
        turn,
        words: (top - start) as usize / 8,
        is_copying,
    });
    if verdict == Verdict::Pause {
        machine.fields[field::LIMIT].write(0);
    }
    verdict != Verdict::Fault
}

pub(super) unsafe extern "C" fn ask(
    machine: &mut Machine,
    number: usize,
    arguments: i64,
    _: i64,
    _: i64,
) -> i64 {
    let question = &machine.plan.questions[number];
    // SAFETY: the code has just written the arguments there, and waits for the answer.
    let arguments = unsafe { Output::at(arguments, &question.arguments) };
    let mut answer = || {
        let caller = machine.caller?;
        let mut arguments = loop {
            let mut reader = Reader::new(machine.plan, machine.store.as_ref()?, caller, None);
            let read = reader.items(arguments)?;
            if reader.unloaded.is_empty() {
                break read;
            }
            reader
                .unloaded
                .into_iter()
                .sorted()
                .dedup()
                .try_for_each(|it| load_whole(machine, it))?;
        };
        caller.host.lend(&machine.store.as_ref()?.lent);
        let answer = (caller.ask)(&question.name, &mut arguments, question.position)?;
        machine.spend(256);
        load(machine, &answer, &question.answer, || Subject::Answer(question.topic.clone()))
    };
    answer().unwrap_or(0)
}

pub(super) extern "C" fn turn(machine: &mut Machine, turn: usize, _: i64, _: i64, _: i64) -> i64 {
    let (caller, shape) = (machine.caller, machine.plan.item.as_ref());
    let mut item = || load(machine, caller?.sequence.get(turn)?, shape?, || Subject::Turn);
    item().unwrap_or(0)
}

/// Puts a value in the arena, or else notes it, so that the next code is made for it too.
#[inline]
fn load(
    machine: &mut Machine,
    value: &Dynamic,
    shape: &Shape,
    subject: impl FnOnce() -> Subject,
) -> Option<i64> {
    let mut loader = Loader::within(machine)?;
    let (address, parts) = (loader.load(value, shape), usize::MAX - loader.parts_left?);
    drop(loader);
    machine.spend(16 * parts);
    if address.is_none() {
        machine.store.as_mut()?.unexpected = Some((subject(), copy(value)));
    }
    address
}

/// A search on a grid asks this for every successor, and `ask` would take as long as all the rest.
pub(super) extern "C" fn is_open(machine: &mut Machine, grid: i64, x: i64, y: i64, _: i64) -> i64 {
    let answer = || {
        let grid = machine.store.as_ref()?.foreign.get(grid)?;
        machine.caller?.host.values()?.is_open(crate::cow::peek(grid), [x, y])
    };
    answer().map_or(0, |is_open| 1 + i64::from(is_open))
}
