//! Calling compiled code.

#![allow(unsafe_code, reason = "it calls compiled code")]

use std::mem::{ManuallyDrop, MaybeUninit};
use std::sync::{Arc, Mutex};

use super::blocks::Residents;
use super::code::Code;
use super::environment::Environment;
use super::plan::Plan;
use super::services::{Machine, fault_position};
use crate::jit::data::{Argument, Output, Shape};
use crate::jit::host::{Context, Fault};
use crate::jit::ir::{NativeCall, field};

/// The size of the arena that is tried first. It is on the stack, and together with the `Machine`
/// it fits in one page of memory.
const SMALL_ARENA_WORDS: usize = 320;
const MAX_ARENA_WORDS: usize = 1 << 22;

type Arena = [MaybeUninit<i64>];

/// The most packed arguments that a function takes.
const MAX_ARGUMENTS: usize = 3;

/// An arena that outlives a call, so that the result can be read in it, and the large values that calls were given.
#[derive(Default)]
pub(crate) struct Memory(pub(super) Box<Arena>, pub(super) Residents);

/// A compiled function. Any number of threads may call it at once.
pub(crate) struct Runner {
    pub(super) code: Arc<Code>,
    natives: Arc<[NativeCall]>,
    pub(in crate::jit) plan: Arc<Plan>,
    environment: Environment,
    /// The shapes of its packed arguments.
    parameters: Vec<Arc<Shape>>,
    /// The shape of its result; `None` for a function that is only asked for a number.
    pub(super) result: Option<Arc<Shape>>,
    draws: bool,
    /// Large arenas that no call is using.
    spare: Mutex<Vec<Box<Arena>>>,
}

enum Failure {
    Fault(Fault),
    OutOfRoom(Fault),
}

impl Runner {
    pub(in crate::jit) fn new(
        code: Arc<Code>,
        natives: Vec<NativeCall>,
        (plan, environment): (Plan, Environment),
        parameters: Vec<Arc<Shape>>,
        result: Option<Shape>,
        draws: bool,
    ) -> Self {
        let (natives, plan, result) = (natives.into(), Arc::new(plan), result.map(Arc::new));
        Self {
            code,
            natives,
            plan,
            environment,
            parameters,
            result,
            draws,
            spare: Mutex::default(),
        }
    }

    /// The same code with other captured values.
    pub(in crate::jit) fn with_environment(&self, environment: Environment) -> Self {
        Self {
            code: Arc::clone(&self.code),
            natives: Arc::clone(&self.natives),
            plan: Arc::clone(&self.plan),
            environment,
            parameters: self.parameters.clone(),
            result: self.result.clone(),
            draws: self.draws,
            spare: Mutex::default(),
        }
    }

    #[inline]
    pub(crate) fn parameters(&self) -> &[Arc<Shape>] {
        &self.parameters
    }

    /// Whether it may draw random numbers.
    #[inline]
    pub(crate) fn draws(&self) -> bool {
        self.draws
    }

    /// Calls a function that a `Specialiser` made, on arguments that have its `parameters`. After a
    /// fault, the generator may have moved on.
    #[inline(always)]
    pub(crate) fn run<'a>(
        &'a self,
        args: &[&'a Argument],
        memory: &'a mut Memory,
        context: Context,
    ) -> Result<Output<'a>, Fault> {
        let mut input = [0; MAX_ARGUMENTS];
        for (index, parameter) in self.parameters.iter().enumerate() {
            input[index] = args[index].address_as(parameter);
        }

        self.run_on(&input, memory, context)
    }

    /// As `run`, for a function whose one argument is the result of another call. `None` after a fault, or if the
    /// argument does not fit its parameter as it lies.
    #[inline(always)]
    pub(crate) fn run_after<'a>(
        &'a self,
        argument: Output<'a>,
        memory: &'a mut Memory,
        context: Context,
    ) -> Option<Output<'a>> {
        matches!(&self.parameters[..], [only] if argument.fits(only)).then_some(())?;
        self.run_on(&[argument.words.as_ptr() as i64, 0, 0], memory, context).ok()
    }

    /// `input` has the address of a value for each parameter. What those values point to must last for `'a`.
    #[inline(always)]
    fn run_on<'a>(
        &'a self,
        input: &[i64; MAX_ARGUMENTS],
        memory: &'a mut Memory,
        context: Context,
    ) -> Result<Output<'a>, Fault> {
        let shape = self.result.as_ref().expect("it takes packed arguments");
        let generator = context.rng.filter(|_| self.draws).map(|rng| (rng, rng.borrow().clone()));
        loop {
            match self.call_in(&mut memory.0, input, context) {
                // SAFETY: the code returns the address of a value of its result's shape. That lies in the
                // arena, the arguments and the code's tables, all of which are borrowed for `'a`.
                Ok(address) => return Ok(unsafe { Output::at(address, shape) }),
                Err(Failure::OutOfRoom(_)) if memory.0.len() < MAX_ARENA_WORDS => {
                    memory.0 =
                        Box::new_uninit_slice((4 * memory.0.len()).max(MAX_ARENA_WORDS >> 12));
                    if let Some((rng, before)) = &generator {
                        rng.replace(before.clone());
                    }
                }
                Err(Failure::OutOfRoom(fault) | Failure::Fault(fault)) => return Err(fault),
            }
        }
    }

    /// Calls the function on the words of its inputs. A long call asks `keep_going` many times a
    /// second, and faults if told to stop.
    #[inline(always)]
    pub(crate) fn call(&self, input: &[i64], keep_going: &dyn Fn() -> bool) -> Result<f64, Fault> {
        let mut arena = [MaybeUninit::uninit(); SMALL_ARENA_WORDS];
        assert!(self.result.is_none(), "it takes plain words");
        let context = Context { keep_going, rng: None };
        let bits = self.call_in(&mut arena, input, context).or_else(|failure| match failure {
            Failure::Fault(fault) => Err(fault),
            Failure::OutOfRoom(_) => self.call_with_more_room(input, context),
        })?;
        Ok(f64::from_bits(bits as u64))
    }

    /// Repeats a call that filled its arena, with ever larger arenas. That is safe because the
    /// function has no side effects.
    #[cold]
    fn call_with_more_room(&self, input: &[i64], context: Context) -> Result<i64, Fault> {
        let spare = self.spare.lock().ok().and_then(|mut spare| spare.pop());
        let mut arena = spare.unwrap_or_else(|| Box::new_uninit_slice(MAX_ARENA_WORDS >> 10));
        let result = loop {
            match self.call_in(&mut arena, input, context) {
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

    /// None of its fields is set, so moving it to its place copies none.
    #[inline(always)]
    pub(super) fn machine<'a>(&'a self, context: Context<'a>) -> Machine<'a> {
        Machine {
            fields: [MaybeUninit::uninit(); field::COUNT],
            natives: &self.natives,
            context,
            plan: &self.plan,
            environment: &self.environment,
            store: None,
            caller: None,
        }
    }

    #[inline(always)]
    fn call_in(&self, arena: &mut Arena, input: &[i64], context: Context) -> Result<i64, Failure> {
        assert!(input.len() >= self.code.input_words, "the input must match its description");
        let arena = arena.as_mut_ptr_range();
        let machine = &mut *ManuallyDrop::new(self.machine(context));
        machine.set_limits();
        machine.fields[field::TOP].write(arena.start as i64);
        machine.fields[field::END].write(arena.end as i64);
        // SAFETY: the code is alive, and was lowered together with these natives. It reads only
        // `input_words` of the input, its own tables, and what it has written between TOP and END;
        // each index is checked, or proved in range by intervals that rest on checked inputs.
        let status = unsafe { (self.code.entry)(machine, input.as_ptr()) };
        machine.drop_containers();
        if status == 0 {
            // SAFETY: code that succeeds has put its result in the mailbox.
            return Ok(unsafe { machine.fields[field::MAILBOX].assume_init() });
        }
        // SAFETY: it was set above.
        let top = unsafe { machine.fields[field::TOP].assume_init() };
        let fault = Fault(fault_position(status));
        Err(if top > arena.end as i64 { Failure::OutOfRoom(fault) } else { Failure::Fault(fault) })
    }
}
