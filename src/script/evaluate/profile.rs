//! The work that each function and loop has taken, and the door through which a busy one enters machine code.

use std::any::Any;
use std::cell::{Cell, OnceCell};
use std::rc::Rc;

use rhai::{Dynamic, NativeCallContext, Position, ScriptFuncDef, Stmt};

use super::Env;
use super::scope::{Receiver, Variable};
use crate::script::language::{File, is_closure_name};
use crate::script::runtime::{Fallible, Row, Session};

/// A function or a loop. Its work is counted in the session's operations, with that of all that it calls. The work of
/// machine code is counted apart.
pub(crate) struct Region {
    pub(crate) code: RegionCode,
    pub(crate) file: File,
    /// The work at which the door is next to be tried.
    pub(crate) due: Cell<u64>,
    /// What the door remembers of it.
    pub(crate) compiled: OnceCell<Rc<dyn Any>>,
    /// Its row in the profile, if one is being taken.
    pub(crate) row: Option<Rc<Row>>,
    /// The calls or the turns that the evaluator has made.
    pub(crate) rounds: Cell<u64>,
    pub(crate) is_recursive: Cell<bool>,
    /// While it is not running this is its work, and otherwise its work less the session's operations.
    work: Cell<u64>,
    machine_work: Cell<u64>,
    /// How many of its calls have not ended.
    running: Cell<u32>,
}

pub(crate) enum RegionCode {
    Function(Rc<ScriptFuncDef>),
    /// With the variables from outside it that it names, and whether a `return` in it ends their lives.
    Loop {
        statement: Rc<Stmt>,
        variables: Vec<Variable>,
        is_in_call: bool,
    },
}

impl Region {
    pub(super) fn new(code: RegionCode, file: File, env: &Env) -> Rc<Self> {
        let due = Cell::new(env.evaluator.door.first_due());
        let (rounds, is_recursive, work, machine_work, running) = Default::default();
        let mut region = Self {
            code,
            file,
            due,
            compiled: OnceCell::new(),
            row: None,
            rounds,
            is_recursive,
            work,
            machine_work,
            running,
        };
        region.row = env.session.profile().map(|it| it.row(region.title(), region.position()));
        Rc::new(region)
    }

    pub(crate) fn title(&self) -> String {
        match &self.code {
            RegionCode::Function(definition) if is_closure_name(&definition.name) => {
                "a closure".to_owned()
            }
            RegionCode::Function(definition) => format!("`{}`", definition.name),
            RegionCode::Loop { .. } => "a loop".to_owned(),
        }
    }

    pub(crate) fn position(&self) -> Position {
        match &self.code {
            RegionCode::Function(definition) => definition.body.start_position(),
            RegionCode::Loop { statement, .. } => statement.position(),
        }
    }

    #[inline(always)]
    pub(super) fn begin(&self, session: &Session) {
        if self.running.replace(self.running.get() + 1) == 0 {
            self.work.set(self.work.get().wrapping_sub(session.operations()));
            self.machine_work.set(self.machine_work.get().wrapping_sub(session.machine_work.get()));
            if let Some(row) = &self.row {
                row.set_running(true);
            }
        } else {
            self.is_recursive.set(true);
        }
    }

    #[inline(always)]
    pub(super) fn end(&self, session: &Session) {
        if self.running.replace(self.running.get() - 1) == 1 {
            self.work.set(self.work(session.operations()));
            self.machine_work.set(self.machine_work(session));
            if let Some(row) = &self.row {
                row.set_running(false);
            }
        }
    }

    /// Its work so far. It must be running.
    #[inline(always)]
    pub(crate) fn work(&self, now: u64) -> u64 {
        self.work.get().wrapping_add(now)
    }

    #[inline(always)]
    pub(crate) fn machine_work(&self, session: &Session) -> u64 {
        self.machine_work.get().wrapping_add(session.machine_work.get())
    }

    #[inline(always)]
    pub(super) fn is_due(&self, now: u64) -> bool {
        self.work(now) >= self.due.get()
    }
}

/// The beginning of a call, or of a loop's turn.
pub(crate) struct Entry<'a> {
    /// Those of the call that is beginning, or that the loop is in.
    pub(crate) slots: &'a mut [Dynamic],
    pub(crate) receiver: Receiver,
    pub(crate) sequence: Sequence<'a>,
    /// The number of the turn, from 0.
    pub(crate) turn: i64,
    /// The calls that have not ended.
    pub(crate) depth: usize,
}

/// What a `for` goes through.
#[derive(Clone, Copy)]
pub(crate) enum Sequence<'a> {
    None,
    /// The first number, the step and how many there are.
    Numbers([i64; 3]),
    Array(&'a [Dynamic]),
    /// Any other value, with its length if it has one, and a function that gives its items as an array.
    Other(&'a Dynamic, Option<usize>, &'a dyn Fn() -> Option<Dynamic>),
}

/// Where machine code has left off. All that it did until then has taken effect.
pub(crate) enum Exit {
    /// At the end of the call or the loop, which has this value.
    End(Dynamic),
    /// At a `return` within the loop.
    Return(Dynamic),
    /// At the beginning of this turn.
    Turn(i64),
}

pub(crate) trait Door {
    /// The work after which a region first comes to the door.
    fn first_due(&self) -> u64;

    /// Runs a region as machine code. With `None`, nothing has happened, and the evaluator is to go on.
    fn enter(
        &self,
        region: &Rc<Region>,
        entry: Entry,
        context: &NativeCallContext,
    ) -> Option<Fallible<Exit>>;
}
