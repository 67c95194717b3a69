//! Runs any function of a script as machine code, once it has taken long in the interpreter.
//!
//! The body of each function that has a loop or calls another is wrapped, so that [`Calls`] sees it begin
//! and end. A [`WatchedFunction`] keeps count of the interpreter's work on it, and so decides how a call is made:
//!
//! - If the function has taken long over many calls, the call is made in machine code at once.
//! - Otherwise the interpreter begins it, and a *starting point* is kept: a copy of the arguments and of
//!   the random generator. If the call then goes on for long, it is made again from there in machine
//!   code, while the interpreter waits. Should that succeed, it has *overtaken* the interpreter, whose call
//!   is ended with the result. Should it not, the interpreter just goes on.
//!
//! Compiled code works on copies, and cannot print or write a file. If it gets to the end of a call, the
//! interpreter can therefore have done nothing on the way but change `this`, the containers among the
//! arguments and the generator, and `attempt` overwrites all of those. So nothing is ever done twice.
//!
//! `values` shows the compiler what is in containers and problems, and `slowness` tells the user what has
//! kept a script in the interpreter.

mod attempt;
mod function;
mod slowness;
mod values;

use std::cell::{Cell, RefCell};
use std::rc::{Rc, Weak};

use rhai::{Dynamic, EvalContext, Expression, Position, ScriptFuncDef};

use self::attempt::{Finished, Outcome, StartingPoint};
use self::function::WatchedFunction;
use self::slowness::Slowness;
use self::values::HostValues;
use super::runtime::{Fallible, Halt, Mode, Session, Watcher, Wrapper};
use crate::jit::Memory;

/// The interpreter's work, in its operations, that takes about as long as compiling a function does.
const WORTH_COMPILING: u64 = 30_000;

/// Sets that number instead, and has a note say what comes of each attempt. Tests use it to compile at
/// once, or never.
const SETTING: &str = "HEURPAD_COMPILE_AFTER";

/// The most operations between two reviews.
const REVIEW_INTERVAL: u64 = 1 << 16;

pub(super) struct Calls {
    session: Weak<Session>,
    worth_compiling: u64,
    is_traced: bool,
    /// The calls that the interpreter is in, the outermost first.
    frames: RefCell<Vec<Frame>>,
    /// The count of operations at which `review` is next to be called.
    next_review: Cell<u64>,
    memory: RefCell<Memory>,
    slowness: Slowness,
}

struct Frame {
    function: Rc<WatchedFunction>,
    progress: Progress,
}

enum Progress {
    Interpreted,
    /// It is to be overtaken if it is still running at this count of operations.
    Watched(Box<StartingPoint>, u64),
    Overtaken(Box<Finished>),
}

impl Calls {
    pub(super) fn install(session: &Rc<Session>) -> Rc<Self> {
        let setting = std::env::var(SETTING).ok().and_then(|text| text.parse::<u32>().ok());
        let calls = Rc::new(Self {
            session: Rc::downgrade(session),
            worth_compiling: setting.map_or(WORTH_COMPILING, u64::from),
            is_traced: setting.is_some(),
            frames: RefCell::default(),
            next_review: Cell::new(REVIEW_INTERVAL),
            memory: RefCell::default(),
            slowness: Slowness::default(),
        });
        session.hooks.values.get_or_init(|| Box::new(HostValues(Rc::downgrade(session))));
        session.hooks.watcher.get_or_init(|| calls.clone());
        calls
    }

    fn enter(
        &self,
        function: &Rc<WatchedFunction>,
        context: &mut EvalContext,
        body: &Expression,
    ) -> Fallible<Dynamic> {
        let is_free = |session: &Rc<Session>| {
            session.hooks.mode() < Mode::Interpreting && !function.is_claimed.get()
        };
        let Some(session) = self.session.upgrade().filter(is_free) else {
            return context.eval_expression_tree(body);
        };
        let (started, mut progress) = (session.operations(), Progress::Interpreted);
        if let Some(start) = function.starting_point(context, &session) {
            function.is_claimed.set(true);
            let mut outcome = Outcome::NotYet;
            if function.is_worth_starting_compiled(&start) {
                outcome = self.attempt(function, &start, context, &session);
            }
            match outcome {
                Outcome::Finished(finished) => {
                    function.is_claimed.set(false);
                    return finished.commit(context, &session);
                }
                Outcome::NotYet => {
                    progress = self.watched(started + function.patience(&start), Box::new(start))
                }
                Outcome::Failed => {}
            }
        }
        self.frames.borrow_mut().push(Frame { function: Rc::clone(function), progress });
        let result = context.eval_expression_tree(body);
        let frame = self.frames.borrow_mut().pop();
        function.leave(session.operations() - started);
        let Some(Frame { progress: Progress::Overtaken(finished), .. }) = frame else {
            return result;
        };
        match session.take_halt() {
            Some(Halt::Overtaken) | None => finished.commit(context, &session),
            Some(halt) => Err(session.halt(halt).into()),
        }
    }

    #[inline]
    pub(super) fn is_due(&self, session: &Session) -> bool {
        session.operations() >= self.next_review.get()
    }

    /// Tries to overtake the calls that have run for long, the outermost first. It gives an error to end
    /// the interpreter's work on the one that it has overtaken.
    #[cold]
    pub(super) fn review(&self, context: &EvalContext, session: &Rc<Session>) -> Fallible<()> {
        let now = session.operations();
        self.next_review.set(now + REVIEW_INTERVAL);
        if session.hooks.mode() >= Mode::Interpreting {
            return Ok(());
        }
        let depth = self.frames.borrow().len();
        for index in 0..depth {
            let (function, progress) = {
                let frame = &mut self.frames.borrow_mut()[index];
                (
                    Rc::clone(&frame.function),
                    std::mem::replace(&mut frame.progress, Progress::Interpreted),
                )
            };
            let progress = match progress {
                Progress::Watched(start, due) if due > now => self.watched(due, start),
                Progress::Watched(start, _) => {
                    match self.attempt(&function, &start, context, session) {
                        Outcome::Finished(finished) => Progress::Overtaken(finished),
                        Outcome::NotYet => self.watched(now + function.budget(), start),
                        Outcome::Failed => Progress::Interpreted,
                    }
                }
                other => other,
            };
            let is_overtaken = matches!(progress, Progress::Overtaken(_));
            self.frames.borrow_mut()[index].progress = progress;
            if is_overtaken {
                return Err(session.halt(Halt::Overtaken).into());
            }
        }
        self.slowness.review(self.frames.borrow().iter().map(|frame| &*frame.function), session);
        Ok(())
    }

    fn watched(&self, due: u64, start: Box<StartingPoint>) -> Progress {
        self.next_review.set(self.next_review.get().min(due));
        Progress::Watched(start, due)
    }

    /// Overtaking a call repeats the machine code that has run inside it. So that must wait until the
    /// interpreter has done as much work again.
    fn postpone(&self, operations: u64) {
        for frame in self.frames.borrow_mut().iter_mut() {
            if let Progress::Watched(_, due) = &mut frame.progress {
                *due += operations;
            }
        }
    }
}

impl Watcher for Calls {
    fn function(self: Rc<Self>, written: &Rc<ScriptFuncDef>, file: Option<usize>) -> Wrapper {
        let function = Rc::new(WatchedFunction::new(written, file, self.worth_compiling));
        Box::new(move |context, body| self.enter(&function, context, body))
    }

    fn outer_loop(self: Rc<Self>, position: Position) -> Wrapper {
        Box::new(move |context, code| {
            let outer = self.slowness.outer_loop.replace(position);
            let result = context.eval_expression_tree(code);
            self.slowness.outer_loop.set(outer);
            result
        })
    }
}
