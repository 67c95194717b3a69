//! Makes one entry into machine code, and gives it its effects.

use std::rc::Rc;
use std::time::Instant;

use rhai::{Dynamic, NativeCallContext};

use super::values::answer;
use crate::cow::{array_in, copy, hold, is_captured_constant, put, variable_in};
use crate::jit::{
    Caller, Context, Effects, Ending, Given, Memory, Procedure, Progress, Refusal, Role, Setback,
    Unit, Verdict,
};
use crate::script::containers::{is_sole_holder, resizes_of};
use crate::script::evaluate::{Entry, Exit, Receiver, Region, RegionCode, Sequence};
use crate::script::interface::Call;
use crate::script::language::{Defined, Names};
use crate::script::runtime::{MAX_CALL_DEPTH, Mode, Session};

/// Compiled code counts the levels of recursion only, and not those of the calls that it has inlined.
const UNCOUNTED_LEVELS: usize = 100;

pub(super) struct Attempt<'a> {
    pub(super) region: &'a Region,
    pub(super) context: &'a NativeCallContext<'a>,
    pub(super) session: &'a Rc<Session>,
}

/// What an entry may cost.
pub(super) struct Allowance<'a> {
    pub(super) most_parts: usize,
    pub(super) may_compile: bool,
    pub(super) deadline: Option<Instant>,
    pub(super) poll: &'a dyn Fn(Progress) -> Verdict,
}

impl Attempt<'_> {
    /// The slots that the code is given, and how.
    fn slots(&self, entry: &Entry) -> Vec<(usize, Role)> {
        let with_role = |slot: usize, role: Role| match &entry.slots[slot] {
            value if is_captured_constant(value) || role == Role::Constant => {
                (slot, Role::Constant)
            }
            value
                if variable_in(value).is_some()
                    || role == Role::Local && !is_sole_holder(value) =>
            {
                (slot, Role::Variable)
            }
            _ => (slot, role),
        };
        match &self.region.code {
            RegionCode::Function(definition) => {
                let this = match entry.receiver {
                    Receiver::Absent => None,
                    Receiver::Variable => Some(Role::Variable),
                    Receiver::Constant => Some(Role::Constant),
                };
                let roles = definition.params.iter().map(|_| Role::Parameter).chain(this);
                roles.enumerate().map(|(slot, role)| with_role(slot, role)).collect()
            }
            RegionCode::Loop { variables, is_in_call, .. } => {
                let role = |is_constant: bool, name: &str| match is_constant {
                    true => Role::Constant,
                    false if *is_in_call && name != "this" => Role::Local,
                    false => Role::Variable,
                };
                variables
                    .iter()
                    .map(|it| with_role(it.slot, role(it.is_constant, &it.name)))
                    .collect()
            }
        }
    }

    fn unit(&self, names: &Names) -> Unit {
        let file = self.region.file;
        match &self.region.code {
            RegionCode::Function(definition) => {
                Unit::Call(names.script(Defined { definition: Rc::clone(definition), file }))
            }
            RegionCode::Loop { statement, variables, .. } => Unit::Loop {
                statement: Rc::clone(statement),
                libraries: names.libraries(file),
                names: variables.iter().map(|variable| variable.name.clone()).collect(),
            },
        }
    }

    /// Runs the code. After a setback, nothing that the script can see has changed.
    pub(super) fn run(
        &self,
        entry: &Entry,
        allowance: &Allowance,
        procedure: &mut Procedure,
        memory: &mut Memory,
    ) -> Result<Effects, Setback> {
        let (session, context, generator) =
            (self.session, self.context, self.session.rng.borrow().clone());
        let most_parts = allowance.most_parts.min(session.allowance().room() / 128);
        let others;
        let (sequence, looped_over): (&[Dynamic], _) = match entry.sequence {
            Sequence::Array(items) => (items, None),
            Sequence::Other(source, ..) if source.is_string() || source.is_blob() => (&[], None),
            Sequence::Other(_, None, _) => {
                let reason = "it goes through a value that is no array, string, blob or container";
                return Err(Setback::Refused(Refusal::new(reason, self.region.position())));
            }
            Sequence::Other(source, Some(len), as_array) => {
                others = (len <= most_parts).then(as_array).flatten().ok_or(Setback::TooLarge)?;
                (array_in(&others).expect("it is one"), resizes_of(source).map(|it| it.0.addr()))
            }
            Sequence::None | Sequence::Numbers(_) => (&[], None),
        };
        let extent: Vec<Dynamic> = match entry.sequence {
            Sequence::Numbers(numbers) => numbers.map(Dynamic::from).into(),
            Sequence::None => Vec::new(),
            Sequence::Other(source, ..) if looped_over.is_none() => vec![copy(source)],
            _ => vec![(sequence.len() as i64).into()],
        };
        let variables =
            self.slots(entry).into_iter().map(|(slot, role)| (&entry.slots[slot], role));
        let given = Given {
            values: &variables
                .chain(extent.iter().map(|it| (it, Role::Parameter)))
                .collect::<Vec<_>>(),
            turns: if let RegionCode::Loop { .. } = self.region.code {
                entry.turn..i64::MAX
            } else {
                0..0
            },
            deadline: allowance.deadline,
            most_parts,
        };
        let names = Names { context, session };
        let caller = Caller {
            host: &names,
            context: Context {
                keep_going: &|| session.check().is_ok() && session.has_room(0),
                rng: Some(&session.rng),
            },
            ask: &|name, args, at| {
                let context = NativeCallContext::new_with_all_fields(
                    context.engine(),
                    name,
                    None,
                    context.global_runtime_state(),
                    at,
                );
                session.without_counting(|| answer(args, &Call::new(name, &context, session)))
            },
            sequence,
            looped_over,
            poll: allowance.poll,
            undo: &|| {
                session.rng.replace(generator.clone());
                session.output.undo();
            },
            room: &|| session.allowance().room(),
            stack: session.free_stack(),
            levels: MAX_CALL_DEPTH.saturating_sub(entry.depth + UNCOUNTED_LEVELS),
        };
        let compiler = allowance.may_compile.then_some(&session.compiler);
        session.hooks.in_mode(Mode::Tentative, || {
            procedure.run(&|| self.unit(&names), &given, compiler, memory, &caller)
        })
    }

    pub(super) fn commit(&self, effects: Effects, entry: Entry) -> Exit {
        let slots = if effects.values.is_empty() { Vec::new() } else { self.slots(&entry) };
        self.session.output.commit().iter().for_each(|line| self.session.print(line));
        for (index, value) in effects.values {
            put(&mut entry.slots[slots[index].0], hold(value));
        }
        for (variable, value) in effects.captured {
            drop(variable_in(&variable).expect("it is one").replace(hold(value)));
        }
        let values = self.session.hooks.values.get().expect("they have been installed");
        effects
            .containers
            .into_iter()
            .for_each(|(container, contents)| values.fill(&container, contents));
        match effects.ending {
            Ending::End => Exit::End(hold(effects.result)),
            Ending::Return => Exit::Return(hold(effects.result)),
            Ending::Turn(turn) => Exit::Turn(turn),
        }
    }
}
