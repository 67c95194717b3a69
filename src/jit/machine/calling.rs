//! Makes an ordinary call in compiled code: script values go in, and script values come out.

#![allow(unsafe_code, reason = "it calls compiled code, and reserves its memory")]

use std::alloc::{GlobalAlloc, Layout, System};
use std::ops::Range;
use std::time::Instant;

use rhai::{Dynamic, Position};

use super::collector::LEAST_SLACK;
use super::loader::Loader;
use super::reader::Reader;
use super::runner::{Memory, Runner};
use super::services::{FUEL, Machine, fault_position};
use super::store::Store;
use crate::jit::data::{Output, Snapshot};
use crate::jit::door::{Caller, Effects, Ending, Progress, Verdict};
use crate::jit::ir::{field, stamp};

/// The size of the arena that is kept from call to call.
const KEPT_WORDS: usize = 1 << 17;

/// The most parts of an answer from the host.
const MAX_ANSWER: usize = 1 << 24;

pub(in crate::jit) enum Failure {
    /// The arguments do not have the shapes that the code was made for.
    Misfit,
    /// The host gave an answer on this topic that the code was not made for.
    Surprise(String, Box<Snapshot>),
    OutOfRoom(Position),
    /// With the turn in which it came.
    Fault(Position, i64),
}

/// One run of a procedure's code.
pub(in crate::jit) struct Entry<'a> {
    pub(in crate::jit) snapshot: &'a Snapshot,
    /// The foreign values that the code names.
    pub(in crate::jit) held: &'a [Dynamic],
    pub(in crate::jit) turns: Range<i64>,
    /// The indexes of the values that the code gives back.
    pub(in crate::jit) written: &'a [usize],
    /// For each value, whether nothing can see it after a `return`.
    pub(in crate::jit) is_private: &'a [bool],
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
        if let Some(rest) = layout.size().checked_sub(8 * KEPT_WORDS) {
            // A multiple of 64 KB begins a page on every machine.
            let first = start.wrapping_add(8 * KEPT_WORDS).map_addr(|address| address & !0xFFFF);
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
    /// Calls a function that a `Procedure` made. The
    /// arena is the small one in `memory`, or if `is_large` half of all the memory that is free. Afterwards
    /// `is_large` says which would have suited this call.
    pub(in crate::jit) fn perform(
        &self,
        entry: &Entry,
        Memory(kept): &mut Memory,
        is_large: &mut bool,
        caller: &Caller,
    ) -> Result<Effects, Failure> {
        if *is_large {
            let large = Reservation::new(((caller.room)() / 2).min(stamp::REACH as usize))
                .ok_or(Failure::OutOfRoom(Position::NONE))?;
            let arena = large.0 as i64..large.0 as i64 + large.1.size() as i64;
            let (outcome, words) = self.perform_in(arena, entry, caller);
            *is_large = words > KEPT_WORDS / 2;
            return outcome;
        }
        if kept.len() < KEPT_WORDS {
            *kept = Box::new_uninit_slice(KEPT_WORDS);
        }
        let arena = kept.as_mut_ptr_range();
        let (outcome, words) = self.perform_in(arena.start as i64..arena.end as i64, entry, caller);
        *is_large = words > kept.len();
        outcome
    }

    /// It also gives the words of the arena that were taken in the end.
    fn perform_in(
        &self,
        arena: Range<i64>,
        entry: &Entry,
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
            (field::TURN, entry.turns.start),
            (field::LIMIT, entry.turns.end),
        ] {
            machine.fields[field].write(value);
        }
        let outcome = self.perform_on(&mut machine, entry, caller);
        // SAFETY: it was set above.
        let top = unsafe { machine.get(field::TOP) };
        let is_full = top > arena.end;
        let outcome = outcome.map_err(|failure| {
            match (failure, machine.store.and_then(|store| store.surprise)) {
                (Failure::Fault(at, _), _) if is_full => Failure::OutOfRoom(at),
                _ if is_full => Failure::OutOfRoom(Position::NONE),
                (_, Some((question, answer))) => {
                    Failure::Surprise(self.plan.questions[question].topic.clone(), Box::new(answer))
                }
                (failure, None) => failure,
            }
        });
        (outcome, (top - arena.start) as usize / 8)
    }

    fn perform_on(
        &self,
        machine: &mut Machine,
        entry: &Entry,
        caller: &Caller,
    ) -> Result<Effects, Failure> {
        // SAFETY: the caller has set it.
        let (given, start) = (entry.snapshot, unsafe { machine.get(field::TOP) });
        assert_eq!(
            given.values.len(),
            self.parameters().len(),
            "the input must match its description"
        );
        let mut store = Box::<Store>::default();
        for value in entry.held {
            store.foreign.add(0, value.clone());
        }
        let mut allocate = |words| machine.allocate(words);
        let mut loader = Loader::new(&self.plan, given, &mut store, &mut allocate, false);
        let input = given
            .values
            .iter()
            .zip(self.parameters())
            .map(|(value, shape)| loader.load(value, shape));
        let input: Vec<i64> = input.collect::<Option<_>>().ok_or(Failure::Misfit)?;
        let numbers = loader.finish().ok_or(Failure::Misfit)?;
        let began = Instant::now();
        store.began = Some((began, start));
        machine.store = Some(store);
        // SAFETY: as in `call_in`. The loader has checked each argument against its shape.
        let status = unsafe { (self.code.entry)(machine, input.as_ptr()) };
        // SAFETY: the turn was set beforehand.
        let (time, turn) = (began.elapsed(), unsafe { machine.get(field::TURN) });
        if status != 0 {
            return Err(Failure::Fault(fault_position(status), turn));
        }
        let shape = self.result.as_ref().expect("a procedure has a result");
        // SAFETY: code that succeeds has posted the address of a value of that shape, in the arena.
        let output = unsafe { Output::at(machine.get(field::MAILBOX), shape) };
        let mut reader =
            Reader::new(&self.plan, machine.store.get_or_insert_default(), caller, Some(given));
        let read = || {
            let mut parts = output.fields();
            let (result, is_paused, has_ended) =
                (parts.next()?, parts.next()?.truth()?, parts.next()?.truth()?);
            let ending = if is_paused {
                Ending::Turn(turn)
            } else if has_ended {
                Ending::End
            } else {
                Ending::Return
            };
            let is_seen = |index: usize| ending != Ending::Return || !entry.is_private[index];
            reader.recognise(&numbers, &is_seen)?;
            let written = entry.written.iter().zip(parts).filter(|it| is_seen(*it.0));
            let values = written
                .map(|(&index, value)| Some((index, reader.value(value)?)))
                .collect::<Option<_>>()?;
            let (result, turns) =
                (reader.value(result)?, turn - entry.turns.start + i64::from(!is_paused));
            Some(Effects {
                ending,
                result,
                values,
                captured: Vec::new(),
                containers: reader.contents()?,
                time,
                turns,
                fault: None,
            })
        };
        read().ok_or(Failure::Fault(Position::NONE, entry.turns.start))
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
        time: began.elapsed(),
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
    let (plan, mut store) = (machine.plan, machine.store.take().unwrap_or_default());
    let question = &plan.questions[number];
    // SAFETY: the code has just written the arguments there, and waits for the answer.
    let arguments = unsafe { Output::at(arguments, &question.arguments) };
    let mut answer = || {
        let caller = machine.caller?;
        let mut arguments = Reader::new(plan, &mut store, caller, None).items(arguments)?;
        let mut answer = Snapshot::new(MAX_ANSWER);
        answer
            .add(&(caller.ask)(&question.name, &mut arguments, question.position)?, caller.host)?;
        // An answer may hold no container or function, because the call may have its own copy of it.
        (answer.containers.is_empty() && answer.functions.is_empty()).then_some(())?;
        machine.spend(256 + 16 * answer.size());
        let mut allocate = |words| machine.allocate(words);
        let address = Loader::new(plan, &answer, &mut store, &mut allocate, false)
            .load(&answer.values[0], &question.answer);
        store.surprise = address.is_none().then_some((number, answer));
        address
    };
    let address = answer().unwrap_or(0);
    machine.store = Some(store);
    address
}

/// A search on a grid asks this for every successor, and `ask` would take as long as all the rest.
pub(super) extern "C" fn is_open(machine: &mut Machine, grid: i64, x: i64, y: i64, _: i64) -> i64 {
    let mut answer = || {
        let grid = machine.store.as_mut()?.foreign.get(grid)?;
        machine.caller?.host.values()?.is_open(grid, [x, y])
    };
    answer().map_or(0, |is_open| 1 + i64::from(is_open))
}
