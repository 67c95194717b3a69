//! What is known of one function from its calls so far, and what follows for the next.
//!
//! Every cost is counted in the interpreter's operations. Copying one part of an argument counts as one.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use rhai::{EvalContext, ScriptFuncDef};

use super::attempt::StartingPoint;
use crate::jit::{Procedure, Refusal, Script};
use crate::script::language::is_closure_name;
use crate::script::runtime::Session;

/// The most parts of arguments that are copied for a call.
const MAX_COPIED: usize = 1 << 24;

/// A call with larger arguments than this is always begun in the interpreter, since it may be short.
const MAX_COPIED_BLINDLY: usize = 128;

/// What it costs to keep a starting point, and to call machine code, beyond the copying.
const STARTING_COST: u64 = 4;
const CALLING_COST: u64 = 24;

/// Keeping a starting point copies the arguments. Beyond a first allowance, the interpreter must do
/// this many times as much work on a function as that copying has taken.
const WORK_PER_COPY: i64 = 8;
const FIRST_ALLOWANCE: i64 = 20_000;

pub(super) struct WatchedFunction {
    pub(super) definition: Rc<ScriptFuncDef>,
    file: Option<usize>,
    pub(super) procedure: RefCell<Procedure>,
    /// Set during a call that has been or may yet be tried in machine code. The calls that it makes to
    /// the same function are then left to the interpreter.
    pub(super) is_claimed: Cell<bool>,
    /// What last kept it from running as machine code.
    pub(super) obstacle: RefCell<Option<Refusal>>,
    calls: Cell<u64>,
    /// The interpreter's work in those calls.
    work: Cell<u64>,
    /// The work after which compiling it, or compiling it again, is likely to pay.
    budget: Cell<u64>,
    /// What its work was when it was last compiled.
    compiled_at: Cell<u64>,
    /// The number of calls for which it has been compiled.
    compilations: Cell<u32>,
    /// After a refusal or a fault, machine code is not tried again until its work has come to this.
    retry_at_work: Cell<u64>,
    /// It gets a starting point only while this is above 0.
    copy_allowance: Cell<i64>,
}

impl WatchedFunction {
    pub(super) fn new(definition: &Rc<ScriptFuncDef>, file: Option<usize>, budget: u64) -> Self {
        Self {
            definition: Rc::clone(definition),
            file,
            procedure: RefCell::default(),
            is_claimed: Cell::new(false),
            obstacle: RefCell::default(),
            calls: Cell::new(0),
            work: Cell::new(0),
            budget: Cell::new(budget),
            compiled_at: Cell::new(0),
            compilations: Cell::new(0),
            retry_at_work: Cell::new(0),
            copy_allowance: Cell::new(FIRST_ALLOWANCE),
        }
    }

    /// For messages.
    pub(super) fn title(&self) -> String {
        let name = &self.definition.name;
        if is_closure_name(name) { "this closure".to_owned() } else { format!("`{name}`") }
    }

    pub(super) fn script(&self, session: &Session) -> Script {
        let library = self.file.map(|file| Rc::clone(&session.imported.borrow()[file].functions));
        Script { definition: Rc::clone(&self.definition), libraries: Vec::from_iter(library) }
    }

    /// `None` unless the copying is likely to be small beside the work.
    #[inline]
    pub(super) fn starting_point(
        &self,
        context: &EvalContext,
        session: &Session,
    ) -> Option<StartingPoint> {
        if self.copy_allowance.get() <= 0 || self.work.get() < self.retry_at_work.get() {
            return None;
        }
        let start = StartingPoint::of(&self.definition, MAX_COPIED, context, session);
        let size = start.as_ref().map_or_else(|size| *size, StartingPoint::size);
        self.copy_allowance
            .set(self.copy_allowance.get() - WORK_PER_COPY * (size as u64 + STARTING_COST) as i64);
        if start.is_err() {
            let reason = "it is given a value that compiled code cannot hold".to_owned();
            self.obstacle
                .replace(Some(Refusal::new(reason, self.definition.body.start_position())));
            self.retry_at_work.set(self.work.get() + self.budget.get());
        }
        start.ok()
    }

    pub(super) fn is_worth_starting_compiled(&self, start: &StartingPoint) -> bool {
        let overhead = self.procedure.borrow().overhead();
        let size = start.size() + overhead.unwrap_or(0);
        (overhead.is_some() || self.has_earned_code())
            && size <= MAX_COPIED_BLINDLY
            && self.work.get() > self.calls.get() * (size as u64 + CALLING_COST)
    }

    /// Whether it has done enough work in the interpreter, over its past calls, to be compiled anew. That
    /// takes twice as much each time, in case its code never serves a second call.
    fn has_earned_code(&self) -> bool {
        self.work.get() - self.compiled_at.get()
            >= self.budget.get() << self.compilations.get().min(20)
    }

    pub(super) fn budget(&self) -> u64 {
        self.budget.get()
    }

    /// The work that a call may do in the interpreter before it is made again in machine code.
    pub(super) fn patience(&self, start: &StartingPoint) -> u64 {
        match self.procedure.borrow().overhead() {
            Some(overhead) => 2 * (start.size() + overhead) as u64 + 4 * CALLING_COST,
            None => {
                2 * start.size() as u64
                    + if self.has_earned_code() { 4 * CALLING_COST } else { self.budget.get() }
            }
        }
    }

    /// Whether a call that has done so much work justifies compiling.
    pub(super) fn may_compile(&self, work: u64) -> bool {
        work >= self.budget.get() || self.has_earned_code()
    }

    /// Notes that it has been compiled, which took as long as so much work.
    pub(super) fn note_compiled(&self, cost: u64, is_new_call: bool) {
        self.compilations.set(self.compilations.get() + u32::from(is_new_call));
        self.compiled_at.set(self.work.get());
        if self.budget.get() > 0 {
            self.budget.set(self.budget.get().max(cost));
        }
    }

    /// Notes that machine code has made a call, so that its starting point was not wasted.
    pub(super) fn note_success(&self) {
        self.copy_allowance.set(self.copy_allowance.get().max(FIRST_ALLOWANCE));
        self.obstacle.take();
    }

    /// Notes a refusal or a fault, and leaves the function to the interpreter for `delay` more work.
    pub(super) fn note_setback(&self, obstacle: Refusal, delay: u64) {
        self.obstacle.replace(Some(obstacle));
        self.retry_at_work.set(self.work.get() + delay);
    }

    /// It grows with the work so far, so that few attempts are wasted.
    pub(super) fn delay_after_refusal(&self) -> u64 {
        self.work.get() + 2 * self.budget.get()
    }

    /// Notes the end of a call that the interpreter has worked on.
    #[inline]
    pub(super) fn leave(&self, work: u64) {
        self.is_claimed.set(false);
        self.calls.set(self.calls.get() + 1);
        self.work.set(self.work.get() + work);
        self.copy_allowance.set((self.copy_allowance.get() + work as i64).min(FIRST_ALLOWANCE));
    }
}
