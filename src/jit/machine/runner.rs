//! Calling compiled code.

#![allow(unsafe_code, reason = "it calls compiled code")]

use std::mem::MaybeUninit;
use std::sync::{Arc, Mutex};

use super::code::Code;
use super::services::{FUEL, Machine, fault_position};
use crate::jit::host::Fault;
use crate::jit::ir::{NativeCall, field};

/// The size of the arena that is tried first. It is on the stack, and together with the `Machine`
/// it fits in one page of memory.
const SMALL_ARENA_WORDS: usize = 320;
const MAX_ARENA_WORDS: usize = 1 << 22;

/// The stack space that recursion may use. It fits on the stack of any thread.
const STACK_BYTES: i64 = 1 << 20;

type Arena = [MaybeUninit<i64>];

/// A compiled function. Any number of threads may call it at once.
pub(crate) struct Runner {
    code: Arc<Code>,
    natives: Vec<NativeCall>,
    /// Large arenas that no call is using.
    spare: Mutex<Vec<Box<Arena>>>,
}

enum Failure {
    Fault(Fault),
    OutOfRoom(Fault),
}

impl Runner {
    pub(in crate::jit) fn new(code: Arc<Code>, natives: Vec<NativeCall>) -> Self {
        Self { code, natives, spare: Mutex::default() }
    }

    /// Calls the function on the words of its inputs. A long call asks `keep_going` many times a
    /// second, and faults if told to stop.
    #[inline(always)]
    pub(crate) fn call(&self, input: &[i64], keep_going: &dyn Fn() -> bool) -> Result<f64, Fault> {
        let mut arena = [MaybeUninit::uninit(); SMALL_ARENA_WORDS];
        self.call_in(&mut arena, input, keep_going).or_else(|failure| match failure {
            Failure::Fault(fault) => Err(fault),
            Failure::OutOfRoom(_) => self.call_with_more_room(input, keep_going),
        })
    }

    /// Repeats a call that filled its arena, with ever larger arenas. That is safe because the
    /// function has no side effects.
    #[cold]
    fn call_with_more_room(
        &self,
        input: &[i64],
        keep_going: &dyn Fn() -> bool,
    ) -> Result<f64, Fault> {
        let spare = self.spare.lock().ok().and_then(|mut spare| spare.pop());
        let mut arena = spare.unwrap_or_else(|| Box::new_uninit_slice(MAX_ARENA_WORDS >> 10));
        let result = loop {
            match self.call_in(&mut arena, input, keep_going) {
                Err(Failure::OutOfRoom(_)) if arena.len() < MAX_ARENA_WORDS => {
                    arena = Box::new_uninit_slice(4 * arena.len())
                }
                Err(Failure::OutOfRoom(fault) | Failure::Fault(fault)) => break Err(fault),
                Ok(value) => break Ok(value),
            }
        };
        if let Ok(mut spare) = self.spare.lock() {
            spare.push(arena);
        }
        result
    }

    #[inline(always)]
    fn call_in(
        &self,
        arena: &mut Arena,
        input: &[i64],
        keep_going: &dyn Fn() -> bool,
    ) -> Result<f64, Failure> {
        assert!(input.len() >= self.code.input_words, "the input must match its description");
        let (arena, fields) = (arena.as_mut_ptr_range(), [MaybeUninit::uninit(); field::COUNT]);
        let mut machine = Machine { fields, natives: &self.natives, keep_going };
        machine.fields[field::TOP].write(arena.start as i64);
        machine.fields[field::END].write(arena.end as i64);
        machine.fields[field::FUEL].write(FUEL);
        machine.fields[field::STACK].write(STACK_BYTES);
        // SAFETY: the code is alive, and was lowered together with these natives. It reads only
        // `input_words` of the input, its own tables, and what it has written between TOP and END;
        // each index is checked, or proved in range by intervals that rest on checked inputs.
        let status = unsafe { (self.code.entry)(&mut machine, input.as_ptr()) };
        if status == 0 {
            // SAFETY: code that succeeds has put its result in the mailbox.
            return Ok(f64::from_bits(
                unsafe { machine.fields[field::MAILBOX].assume_init() } as u64
            ));
        }
        // SAFETY: it was set above.
        let top = unsafe { machine.fields[field::TOP].assume_init() };
        let fault = Fault(fault_position(status));
        Err(if top > arena.end as i64 { Failure::OutOfRoom(fault) } else { Failure::Fault(fault) })
    }
}
