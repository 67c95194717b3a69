//! A function or a loop of a script, compiled for the types of the values that it has been given.

use std::time::{Duration, Instant};

use rhai::{Dynamic, Position};

use super::compiler::Compiler;
use super::data::Snapshot;
use super::digest::Fingerprint;
use super::door::{Caller, Effects, Ending, Given, Role, Setback, Unit};
use super::host::{Host, Refusal};
use super::lower::{Arguments, OuterName, lower_procedure};
use super::machine::{Failure, Memory, Runner};
use super::values::variable_address;

/// Code is compiled again for each answer of a new type, each outer value that it turns out to need, and each statement
/// that must be left out.
const MAX_ROUNDS: usize = 40;
const MAX_SKIPPED: usize = 8;

#[derive(Default)]
pub(crate) struct Procedure {
    arguments: Arguments,
    /// The containers, and then the captured variables, that the code reaches by way of constants and functions and may
    /// change. They are given to it before its own values.
    reached: Vec<Dynamic>,
    /// The refusals of the statements that have no machine code. Each faults if it is reached.
    skipped: Vec<Refusal>,
    version: Option<Version>,
    /// The time that compiling has taken since this was last asked for.
    compiling: Duration,
}

struct Version {
    runner: Runner,
    roles: Vec<Role>,
    held: Vec<Dynamic>,
    /// The indexes of the values that the code gives back.
    written: Vec<usize>,
    scope: u64,
    /// The names from outside that it reads, and the fingerprint of their values.
    outer: (Vec<OuterName>, Fingerprint),
    /// False if a change to a constant could go unseen. The code then serves one entry.
    is_lasting: bool,
    needs_large_arena: bool,
}

impl Procedure {
    pub(crate) fn take_compiling_time(&mut self) -> Duration {
        std::mem::take(&mut self.compiling)
    }

    /// Runs the code, and makes it first if need be. After a setback, the caller's `undo` has been called.
    pub(crate) fn run(
        &mut self,
        unit: &Unit,
        given: &Given,
        compiler: Option<&Compiler>,
        memory: &mut Memory,
        caller: &Caller,
    ) -> Result<Effects, Setback> {
        let mut snapshot = self.snapshot(given, caller.host)?;
        let (mut is_compiled, mut is_surprised) = (false, false);
        for _ in 0..MAX_ROUNDS {
            match self.perform(&snapshot, given, memory, caller, is_compiled) {
                Ok(effects) => return Ok(effects),
                Err(Failure::Misfit) => {}
                Err(Failure::Surprise(topic, answer)) => {
                    (self.version, is_surprised) = (None, true);
                    self.arguments.learn(topic, &answer, caller.host).map_err(Setback::Refused)?;
                }
                Err(Failure::OutOfRoom(at)) => {
                    return Err(Setback::Refused(Refusal::new(
                        "it needs more memory than compiled code may take",
                        at,
                    )));
                }
                Err(Failure::Fault(at, turn)) => {
                    return self.up_to(turn, at, &snapshot, given, memory, caller);
                }
            }
            let (compiler, began) = (compiler.ok_or(Setback::NoCode)?, Instant::now());
            // Other constants and functions may reach other values.
            if !is_compiled && !is_surprised && !std::mem::take(&mut self.reached).is_empty() {
                snapshot = self.snapshot(given, caller.host)?;
            }
            let compiled = self.compile(unit, given, &mut snapshot, compiler, caller.host);
            self.compiling += began.elapsed();
            is_compiled = compiled.map(|()| true)?;
        }
        Err(keeps_changing())
    }

    /// After a fault in a loop, does the turns before the one that faulted.
    fn up_to(
        &mut self,
        turn: i64,
        at: Position,
        snapshot: &Snapshot,
        given: &Given,
        memory: &mut Memory,
        caller: &Caller,
    ) -> Result<Effects, Setback> {
        let skipped = self.skipped.iter().find(|refusal| refusal.position == at).cloned();
        let cause = skipped.unwrap_or_else(|| {
            Refusal::new("its compiled code meets a case that it does not cover", at)
        });
        let earlier = Given { turns: given.turns.start..turn.min(given.turns.end), ..*given };
        let may_go_on = !earlier.turns.is_empty() && (caller.context.keep_going)();
        match may_go_on.then(|| self.perform(snapshot, &earlier, memory, caller, true)) {
            Some(Ok(effects)) if effects.ending == Ending::Turn(turn) => {
                Ok(Effects { fault: Some(cause), ..effects })
            }
            Some(Ok(effects)) => Ok(effects),
            _ => Err(Setback::Fault(cause)),
        }
    }

    fn values<'a>(&'a self, given: &'a Given) -> impl Iterator<Item = (&'a Dynamic, Role)> {
        let role =
            |value| if variable_address(value).is_some() { Role::Variable } else { Role::Constant };
        self.reached
            .iter()
            .map(move |value| (value, role(value)))
            .chain(given.values.iter().copied())
    }

    fn snapshot(&self, given: &Given, host: &dyn Host) -> Result<Snapshot, Setback> {
        let variables = self.values(given).map(|it| variable_address(it.0)).collect();
        let refused = |reason: String| Setback::Refused(Refusal::new(reason, Position::NONE));
        let mut snapshot = Snapshot::with_variables(given.most_parts, variables)
            .ok_or_else(|| refused("it has two names for one variable".to_owned()))?;
        match self.values(given).all(|it| snapshot.add(it.0, host).is_some()) {
            true => Ok(snapshot),
            false => Err(snapshot.obstacle().map_or(Setback::TooLarge, refused)),
        }
    }

    fn perform(
        &mut self,
        snapshot: &Snapshot,
        given: &Given,
        memory: &mut Memory,
        caller: &Caller,
        is_new: bool,
    ) -> Result<Effects, Failure> {
        let (roles, reached): (Vec<Role>, _) =
            (self.values(given).map(|it| it.1).collect(), self.reached.len());
        let is_current = |it: &&mut Version| {
            is_new
                || it.is_lasting
                    && it.roles == roles
                    && it.scope == caller.host.scope()
                    && fingerprint(&it.outer.0, snapshot, caller.host)
                        .is_some_and(|now| now == it.outer.1)
        };
        let version = self.version.as_mut().filter(is_current).ok_or(Failure::Misfit)?;
        let is_private: Vec<bool> = roles.iter().map(|&role| role == Role::Local).collect();
        let entry = super::machine::Entry {
            snapshot,
            held: &version.held,
            turns: given.turns.clone(),
            written: &version.written,
            is_private: &is_private,
        };
        let (was_large, is_large) = (version.needs_large_arena, &mut version.needs_large_arena);
        let mut perform = || {
            version
                .runner
                .perform(&entry, memory, is_large, caller)
                .inspect_err(|_| (caller.undo)())
        };
        let variables =
            version.written.iter().filter_map(|&index| *snapshot.variables.get(index)?);
        caller
            .host
            .lend(variables.chain(snapshot.containers.iter().map(|it| it.address)).collect());
        let outcome = match perform() {
            Err(Failure::OutOfRoom(_)) if !was_large => perform(),
            outcome => outcome,
        };
        caller.host.lend(Vec::new());
        let mut effects = outcome?;
        effects.captured = effects
            .values
            .extract_if(.., |it| it.0 < reached)
            .map(|(index, value)| (self.reached[index].clone(), value))
            .collect();
        effects.values.iter_mut().for_each(|it| it.0 -= reached);
        Ok(effects)
    }

    /// Makes code for values like these, and like those that it was compiled for before.
    fn compile(
        &mut self,
        unit: &Unit,
        given: &Given,
        snapshot: &mut Snapshot,
        compiler: &Compiler,
        host: &dyn Host,
    ) -> Result<(), Setback> {
        (self.version, self.skipped) = (None, Vec::new());
        for _ in 0..MAX_ROUNDS {
            let roles: Vec<Role> = self.values(given).map(|it| it.1).collect();
            self.arguments
                .observe(snapshot, &roles, self.reached.len(), host)
                .map_err(Setback::Refused)?;
            let mut lowered = match lower_procedure(
                unit,
                &self.arguments,
                snapshot,
                &self.skipped,
                given.deadline,
                host,
            ) {
                Ok(lowered) => lowered,
                Err(Refusal { wanted: Some(value), .. }) => {
                    self.reached.insert(
                        if variable_address(&value).is_some() { self.reached.len() } else { 0 },
                        *value,
                    );
                    *snapshot = self.snapshot(given, host)?;
                    continue;
                }
                Err(refusal) if refusal.statement.is_some() && self.skipped.len() < MAX_SKIPPED => {
                    self.skipped.push(refusal);
                    continue;
                }
                Err(refusal) => {
                    return Err(Setback::Refused(self.skipped.pop().unwrap_or(refusal)));
                }
            };
            let names = std::mem::take(&mut lowered.outer);
            let values = fingerprint(&names, snapshot, host).ok_or(Setback::TooLarge)?;
            self.version = Some(Version {
                roles,
                held: std::mem::take(&mut lowered.held),
                written: std::mem::take(&mut lowered.written),
                scope: host.scope(),
                is_lasting: values.is_lasting
                    && snapshot.functions.iter().all(|it| it.1.is_lasting),
                outer: (names, values),
                // The first entry is often a long one, whose beginning would be repeated if the arena filled.
                needs_large_arena: true,
                runner: compiler
                    .runner(lowered, self.arguments.shapes())
                    .map_err(Setback::Refused)?,
            });
            return Ok(());
        }
        Err(keeps_changing())
    }
}

fn keeps_changing() -> Setback {
    Setback::Refused(Refusal::new(
        "the types of the values that it works on keep changing",
        Position::NONE,
    ))
}

fn fingerprint(names: &[OuterName], snapshot: &Snapshot, host: &dyn Host) -> Option<Fingerprint> {
    let value = |(within, module, name): &OuterName| host.value(within, module.as_deref(), name);
    Fingerprint::of(
        &names.iter().map(value).collect::<Option<Vec<_>>>()?,
        snapshot.limit(),
        &snapshot.variables,
        host,
    )
}
