//! Any function of a script, compiled for the types of the arguments that it has been given.

use rhai::{Dynamic, Position};

use super::compiler::Compiler;
use super::data::Snapshot;
use super::digest::Fingerprint;
use super::host::{Caller, Effects, Host, Refusal, Role, Script, Setback};
use super::lower::{Arguments, OuterName, lower_procedure};
use super::machine::{Failure, Memory, Runner};

const VERSIONS_KEPT: usize = 4;

/// The most parts of constants that are read before each call, to see that they have not changed.
const MAX_CHECKED: usize = 1 << 16;

#[derive(Default)]
pub(crate) struct Procedure {
    arguments: Arguments,
    /// The latest first.
    versions: Vec<Version>,
}

struct Version {
    runner: Runner,
    roles: Vec<Role>,
    held: Vec<Dynamic>,
    scope: u64,
    /// The names from outside the function that it reads.
    outer: Vec<OuterName>,
    /// That of their values. It is `None` if a change could go unseen, and the code then serves one call.
    constants: Option<Fingerprint>,
    needs_large_arena: bool,
}

impl Procedure {
    /// What a call costs beyond its arguments, in the parts of values; `None` if there is no code.
    pub(crate) fn overhead(&self) -> Option<usize> {
        Some(self.versions.first()?.constants?.size)
    }

    /// Makes a call with code that is at hand. After a setback, the generator may have moved on.
    pub(crate) fn call(
        &mut self,
        given: &Snapshot,
        roles: &[Role],
        memory: &mut Memory,
        caller: Caller,
    ) -> Result<Effects, Setback> {
        if !given.is_current(caller.host) {
            return Err(Setback::Refused(Refusal::new(
                "a variable that it captures changes during the call",
                Position::NONE,
            )));
        }
        let scope = caller.host.scope();
        self.versions.retain(|version| {
            version.scope == scope
                && version
                    .constants
                    .is_none_or(|before| fingerprint(&version.outer, caller.host) == Some(before))
        });
        let mut outcome = Err(Setback::NoCode);
        for (index, version) in
            self.versions.iter_mut().enumerate().filter(|it| it.1.roles == roles)
        {
            outcome = match version.call(given, memory, &caller) {
                Ok(effects) => Ok(effects),
                Err(Failure::Misfit) => continue,
                Err(Failure::Fault(fault)) => Err(Setback::Fault(fault)),
                Err(Failure::OutOfRoom(fault)) => Err(Setback::Refused(Refusal::new(
                    "it needs more memory than compiled code may take",
                    fault.0,
                ))),
                Err(Failure::Surprise(topic, answer)) => {
                    self.versions.remove(index);
                    Err(self
                        .arguments
                        .learn(topic, &answer, caller.host)
                        .map_or_else(Setback::Refused, |()| Setback::NoCode))
                }
            };
            break;
        }
        self.versions.retain(|version| version.constants.is_some());
        outcome
    }

    /// Makes code for arguments like these, and like those that it was compiled for before.
    pub(crate) fn compile(
        &mut self,
        script: &Script,
        given: &Snapshot,
        roles: &[Role],
        compiler: &Compiler,
        host: &dyn Host,
    ) -> Result<(), Refusal> {
        self.arguments.observe(given, roles, host)?;
        let mut lowered = lower_procedure(script, &self.arguments, host)?;
        let (outer, held) = (std::mem::take(&mut lowered.outer), std::mem::take(&mut lowered.held));
        let captures = |(within, module, name): &OuterName| {
            let value = host.value(within, module.as_deref(), name).unwrap_or_default();
            let mut found = false;
            value.flatten().deep_scan(|part| found |= part.is_shared());
            found
        };
        if outer.iter().any(captures) {
            return Err(Refusal::new("it uses a constant that captures variables", Position::NONE));
        }
        let is_lasting = given.functions.iter().all(|function| function.1.is_lasting);
        let version = Version {
            runner: compiler.runner(lowered, self.arguments.shapes())?,
            roles: roles.to_vec(),
            held,
            scope: host.scope(),
            constants: fingerprint(&outer, host)
                .filter(|constants| is_lasting && constants.is_lasting),
            outer,
            // The first call is often a long one, whose beginning would be repeated if the arena filled.
            needs_large_arena: true,
        };
        self.versions.truncate(VERSIONS_KEPT - 1);
        self.versions.insert(0, version);
        Ok(())
    }
}

impl Version {
    fn call(
        &mut self,
        given: &Snapshot,
        memory: &mut Memory,
        caller: &Caller,
    ) -> Result<Effects, Failure> {
        let generator = caller.context.rng.map(|rng| (rng, rng.borrow().clone()));
        let (was_large, is_large) = (self.needs_large_arena, &mut self.needs_large_arena);
        match self.runner.perform(given, &self.held, memory, is_large, caller) {
            Err(Failure::OutOfRoom(_)) if !was_large => {}
            outcome => return outcome,
        }
        if let Some((rng, before)) = generator {
            rng.replace(before);
        }
        self.runner.perform(given, &self.held, memory, is_large, caller)
    }
}

fn fingerprint(names: &[OuterName], host: &dyn Host) -> Option<Fingerprint> {
    if names.is_empty() {
        return Some(Fingerprint { digest: 0, is_lasting: true, size: 0 });
    }
    let value = |(within, module, name): &OuterName| host.value(within, module.as_deref(), name);
    Fingerprint::of(&names.iter().map(value).collect::<Option<Vec<_>>>()?, MAX_CHECKED, host)
}
