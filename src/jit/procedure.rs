//! A function or a loop of a script, compiled for the types of the values that it has been given.

use std::hash::{BuildHasher, Hash, Hasher};
use std::time::{Duration, Instant};

use foldhash::fast::FixedState;
use rhai::{FnPtr, Position};

use super::compiler::Compiler;
use super::door::{Caller, Effects, Ending, Given, Setback, Unit};
use super::host::Refusal;
use super::inputs::current;
use super::lower::{Arguments, lower_procedure};
use super::machine::{Entry, Failure, Memory, Runner};
use super::outer::OuterValues;
use super::values::variable_address;
use crate::cow::{bound, inside, peek};

/// Code is compiled again for each value of a new type that it meets.
const MAX_ROUNDS: usize = 40;
const MAX_SKIPPED: usize = 8;
const MAX_VERSIONS: usize = 8;

#[derive(Default)]
pub(crate) struct Procedure {
    /// One for each choice of functions that it has been given lately, the latest first.
    versions: Vec<Version>,
    /// The time that compiling has taken since this was last asked for.
    compiling: Duration,
}

#[derive(Default)]
struct Version {
    /// A hash of the names of those functions.
    functions: u64,
    arguments: Arguments,
    /// The refusals of the statements that have no machine code. Each faults if it is reached.
    skipped: Vec<Refusal>,
    code: Option<Code>,
}

struct Code {
    runner: Runner,
    /// The indexes of the inputs that it gives back.
    written: Vec<usize>,
    outer: OuterValues,
    needs_large_arena: bool,
}

impl Procedure {
    pub(crate) fn take_compiling_time(&mut self) -> Duration {
        std::mem::take(&mut self.compiling)
    }

    /// Runs the code, and makes it first if need be. After a setback, the caller's `undo` has been called.
    pub(crate) fn run(
        &mut self,
        unit: &dyn Fn() -> Unit,
        given: &Given,
        compiler: Option<&Compiler>,
        memory: &mut Memory,
        caller: &Caller,
    ) -> Result<Effects, Setback> {
        let mut hasher = FixedState::default().build_hasher();
        for value in given.values.iter().filter_map(|it| current(it.0)) {
            inside::<FnPtr>(peek(&value)).inspect(|function| function.fn_name().hash(&mut hasher));
        }
        let functions = hasher.finish();
        match self.versions.iter().position(|it| it.functions == functions) {
            Some(index) => self.versions[..=index].rotate_right(1),
            None if compiler.is_none() => return Err(Setback::NoCode),
            None => {
                self.versions.truncate(MAX_VERSIONS - 1);
                self.versions.insert(0, Version { functions, ..Version::default() });
            }
        }
        let version = &mut self.versions[0];
        let mut is_new = false;
        for _ in 0..MAX_ROUNDS {
            match version.perform(given, memory, caller) {
                Ok(effects) => return Ok(effects),
                Err(Failure::Mismatch) if is_new => break,
                Err(Failure::Mismatch) => {}
                Err(Failure::TooLarge) => return Err(Setback::TooLarge),
                Err(Failure::Unexpected(subject, value)) => {
                    version.code = None;
                    version.arguments.learn(subject, &value, caller.host)?;
                }
                Err(Failure::OutOfRoom(at)) => {
                    let reason = "it needs more memory than compiled code may take";
                    return Err(Setback::Refused(Refusal::new(reason, at)));
                }
                Err(Failure::Fault(at, turn)) => {
                    return version.up_to(turn, at, given, memory, caller);
                }
            }
            let (compiler, began) = (compiler.ok_or(Setback::NoCode)?, Instant::now());
            let compiled = version.compile(&unit(), given, compiler, caller);
            self.compiling += began.elapsed();
            is_new = compiled.map(|()| true)?;
        }
        Err(Setback::Refused(Refusal::new(
            "the types of the values that it works on keep changing",
            Position::NONE,
        )))
    }
}

impl Version {
    /// After a fault in a loop, does the turns before the one that faulted.
    fn up_to(
        &mut self,
        turn: i64,
        at: Position,
        given: &Given,
        memory: &mut Memory,
        caller: &Caller,
    ) -> Result<Effects, Setback> {
        let skipped = self.skipped.iter().find(|refusal| refusal.position == at).cloned();
        let cause = skipped.unwrap_or_else(|| {
            Refusal::new("it meets an error, or a case that machine code does not cover", at)
        });
        let earlier = Given { turns: given.turns.start..turn.min(given.turns.end), ..*given };
        let may_go_on = !earlier.turns.is_empty() && (caller.context.keep_going)();
        match may_go_on.then(|| self.perform(&earlier, memory, caller)) {
            Some(Ok(effects)) if effects.ending == Ending::Turn(turn) => {
                Ok(Effects { fault: Some(cause), ..effects })
            }
            Some(Ok(effects)) => Ok(effects),
            _ => Err(Setback::Fault(cause)),
        }
    }

    fn perform(
        &mut self,
        given: &Given,
        memory: &mut Memory,
        caller: &Caller,
    ) -> Result<Effects, Failure> {
        let (arguments, host) = (&self.arguments, caller.host);
        let code =
            self.code.as_mut().filter(|it| it.outer.are_current(host)).ok_or(Failure::Mismatch)?;
        let (was_large, is_large) = (code.needs_large_arena, &mut code.needs_large_arena);
        let mut perform = || {
            let mut inputs = arguments.inputs(given.values, host).ok_or(Failure::Mismatch)?;
            let entry = Entry {
                inputs: &mut inputs,
                roles: arguments.roles(),
                given,
                written: &code.written,
            };
            let outcome = code.runner.perform(entry, memory, is_large, caller);
            host.lend(&[]);
            let mut effects = outcome.inspect_err(|_| (caller.undo)())?;
            let captured = effects
                .values
                .extract_if(.., |it| variable_address(&inputs.values[it.0].0).is_some());
            effects.captured =
                captured.map(|(index, value)| (bound(&inputs.values[index].0), value)).collect();
            Ok(effects)
        };
        match perform() {
            Err(Failure::OutOfRoom(_)) if !was_large => perform(),
            outcome => outcome,
        }
    }

    /// Makes code for values like these, and like those that it was compiled for before.
    fn compile(
        &mut self,
        unit: &Unit,
        given: &Given,
        compiler: &Compiler,
        caller: &Caller,
    ) -> Result<(), Setback> {
        let (host, skipped) = (caller.host, &mut self.skipped);
        skipped.clear();
        self.code = None;
        let mut lower = |arguments: &Arguments| loop {
            match lower_procedure(unit, arguments, skipped, given.deadline, host) {
                Err(refusal) if refusal.statement.is_some() && skipped.len() < MAX_SKIPPED => {
                    skipped.push(refusal)
                }
                Err(refusal) if refusal.wanted.is_none() => {
                    return Err(skipped.pop().unwrap_or(refusal));
                }
                outcome => return outcome,
            }
        };
        let mut lowered =
            self.arguments.translate(given, Some(caller.sequence), host, &mut lower)?;
        self.code = Some(Code {
            written: std::mem::take(&mut lowered.written),
            outer: OuterValues::of(std::mem::take(&mut lowered.outer), host)
                .ok_or(Setback::NoCode)?,
            // The first entry is often a long one, whose beginning would be repeated if the arena filled.
            needs_large_arena: true,
            runner: compiler.runner(lowered, Vec::new()).map_err(Setback::Refused)?,
        });
        Ok(())
    }
}
