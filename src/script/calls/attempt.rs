//! Makes one call in machine code, and gives it its effects.

use std::cell::Cell;
use std::rc::Rc;
use std::time::Instant;

use rhai::{Dynamic, EvalContext, NativeCallContext, Position, ScriptFuncDef};

use super::Calls;
use super::function::WatchedFunction;
use super::values::{answer, fill};
use crate::jit::{Caller, Context, Effects, Fault, Refusal, Role, Setback, Snapshot};
use crate::script::interface::Call;
use crate::script::language::Names;
use crate::script::runtime::{Fallible, MAX_CALL_DEPTH, Mode, Session};
use crate::search::Rng;

/// Code is compiled again each time that the host gives it an answer of a new type.
const MAX_COMPILATIONS: usize = 24;

/// What an operation of the interpreter takes, and about how many of them take as long as compiled code
/// does between two of its looks at the clock.
const NANOSECONDS_PER_OPERATION: u64 = 150;
const OPERATIONS_PER_LOOK: u64 = 2000;

/// Compiled code counts the levels of recursion only, and not those of the calls that it has inlined.
const UNCOUNTED_LEVELS: usize = 100;

/// Everything that a call depends on, as it was when the call began.
pub(super) struct StartingPoint {
    arguments: Snapshot,
    roles: Vec<Role>,
    generator: Rng,
    level: usize,
    operations: u64,
}

/// A call that machine code has made, whose effects are still to come.
pub(super) struct Finished {
    effects: Effects,
    generator: Rng,
}

pub(super) enum Outcome {
    Finished(Box<Finished>),
    /// There is no code for these arguments, and making some would not pay so far.
    NotYet,
    Failed,
}

fn native_context<'a>(context: &'a EvalContext, position: Position) -> NativeCallContext<'a> {
    NativeCallContext::new_with_all_fields(
        context.engine(),
        "",
        None,
        context.global_runtime_state(),
        position,
    )
}

impl StartingPoint {
    /// For a call that is just beginning. The error is how many parts were copied in vain.
    pub(super) fn of(
        definition: &ScriptFuncDef,
        limit: usize,
        context: &EvalContext,
        session: &Session,
    ) -> Result<Self, usize> {
        let (scope, this) = (context.scope(), context.this_ptr());
        // A call that is written `f!()` sees its caller's variables too.
        if scope.len() != definition.params.len() || this.is_some_and(Dynamic::is_shared) {
            return Err(0);
        }
        let mut given: Vec<&Dynamic> = scope.iter_raw().map(|variable| variable.2).collect();
        given.reverse();
        let roles = given.iter().map(|value| match value {
            _ if value.is_read_only() => Role::Constant,
            _ if value.is_shared() => Role::Captured,
            _ => Role::Parameter,
        });
        let receiver = this
            .map(|this| if this.is_read_only() { Role::ConstantReceiver } else { Role::Receiver });
        let (roles, names) = (
            roles.chain(receiver).collect(),
            Names { context: &native_context(context, Position::NONE), session },
        );
        let mut arguments = Snapshot::new(limit.min(session.allowance().room() / 256));
        match given.into_iter().chain(this).try_for_each(|value| arguments.add(value, &names)) {
            Some(()) => Ok(Self {
                arguments,
                roles,
                generator: session.rng.borrow().clone(),
                level: context.call_level(),
                operations: session.operations(),
            }),
            None => Err(arguments.size()),
        }
    }

    pub(super) fn size(&self) -> usize {
        self.arguments.size()
    }
}

impl Calls {
    /// Makes a call from its starting point, compiling the function if need be. Whatever comes of it,
    /// nothing that the script can see has changed.
    pub(super) fn attempt(
        &self,
        function: &WatchedFunction,
        start: &StartingPoint,
        context: &EvalContext,
        session: &Rc<Session>,
    ) -> Outcome {
        let (native, looks) = (native_context(context, Position::NONE), Cell::new(0));
        let names = Names { context: &native, session };
        let caller = Caller {
            host: &names,
            context: Context {
                keep_going: &|| {
                    looks.set(looks.get() + 1);
                    session.check().is_ok() && session.has_room(0)
                },
                rng: Some(&session.rng),
            },
            ask: &|name, args, position| {
                answer(args, &Call::new(name, &native_context(context, position), session))
            },
            room: &|| session.allowance().room(),
            stack: session.free_stack(),
            levels: MAX_CALL_DEPTH.saturating_sub(start.level + UNCOUNTED_LEVELS),
        };
        let (current, work) =
            (session.rng.borrow().clone(), session.operations() - start.operations);
        let outcome = session.hooks.in_mode(Mode::Tentative, || {
            self.run(function, start, function.may_compile(work), caller, session)
        });
        let (generator, cost) = (session.rng.replace(current), looks.get() * OPERATIONS_PER_LOOK);
        self.postpone(cost);
        if self.is_traced {
            trace(function, &outcome, session);
        }
        match outcome {
            Ok(effects) => {
                function.note_success();
                return Outcome::Finished(Box::new(Finished { effects, generator }));
            }
            Err(Setback::NoCode) => return Outcome::NotYet,
            Err(Setback::Refused(refusal)) => {
                function.note_setback(refusal, function.delay_after_refusal())
            }
            Err(Setback::Fault(Fault(position))) => {
                let reason = "its compiled code meets a case that it does not cover".to_owned();
                function
                    .note_setback(Refusal::new(reason, position), 4 * (cost + start.size() as u64));
            }
        }
        Outcome::Failed
    }

    fn run(
        &self,
        function: &WatchedFunction,
        start: &StartingPoint,
        may_compile: bool,
        caller: Caller,
        session: &Session,
    ) -> Result<Effects, Setback> {
        let (procedure, memory) =
            (&mut *function.procedure.borrow_mut(), &mut *self.memory.borrow_mut());
        let mut compiling = 0;
        for round in 0..MAX_COMPILATIONS {
            session.rng.replace(start.generator.clone());
            match procedure.call(&start.arguments, &start.roles, memory, caller) {
                Err(Setback::NoCode) if may_compile => {}
                outcome => return outcome,
            }
            let began = Instant::now();
            let compiled = procedure.compile(
                &function.script(session),
                &start.arguments,
                &start.roles,
                &session.compiler,
                caller.host,
            );
            compiling += began.elapsed().as_nanos() as u64 / NANOSECONDS_PER_OPERATION;
            function.note_compiled(compiling, round == 0);
            compiled.map_err(Setback::Refused)?;
        }
        let reason = "the types of the values that it works on keep changing".to_owned();
        Err(Setback::Refused(Refusal::new(reason, Position::NONE)))
    }
}

fn trace(function: &WatchedFunction, outcome: &Result<Effects, Setback>, session: &Session) {
    let (position, event) = match outcome {
        Ok(_) => (Position::NONE, "ran as machine code".to_owned()),
        Err(Setback::NoCode) => return,
        Err(Setback::Refused(refusal)) => {
            (refusal.position, format!("was refused, because {}", refusal.reason))
        }
        Err(Setback::Fault(fault)) => (fault.0, "faulted".to_owned()),
    };
    session.note_at(position, &format!("{} {event}", function.title()));
}

impl Finished {
    /// `context` is that of the call itself. It gives the call's result.
    pub(super) fn commit(
        self,
        context: &mut EvalContext,
        session: &Rc<Session>,
    ) -> Fallible<Dynamic> {
        let Effects { result, receiver, containers } = self.effects;
        session.rng.replace(self.generator);
        if let (Some(this), Some(receiver)) = (context.this_ptr_mut(), receiver) {
            *this = receiver;
        }
        let native = native_context(context, Position::NONE);
        containers
            .into_iter()
            .try_for_each(|contents| fill(contents, &Call::new("", &native, session)))?;
        Ok(result)
    }
}
