//! Running a user's function on the evaluator, in the middle of a search.

use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::time::{Duration, Instant};

use rhai::{Dynamic, EvalAltResult, Position};

use super::call::{Call, abort};
use super::callback::Callback;
use super::option::Compile;
use super::premises::{CodeSlot, Premises};
use crate::jit::{Compiler, Refusal};
use crate::script::language::Names;
use crate::script::runtime::{Fallible, Mode, Profile, fail, too_deep};
use crate::search::{Limit, Searched, Stop};

/// How long the evaluator may take before the user is told why it is running.
const PATIENCE: Duration = Duration::from_secs(1);

/// What a call costs the evaluator beyond its operations, counted in operations.
const CALL_COST: u64 = 20;

/// The evaluator's side of a function that may also be compiled.
pub(crate) struct Interpreted<'a> {
    pub(crate) callback: Callback,
    pub(crate) call: &'a Call<'a>,
    /// The field of a definition that it is, by which messages call it.
    title: Option<&'static str>,
    /// Where its compiled code last gave up.
    pub(crate) last_fault: Cell<Position>,
    time: Cell<Duration>,
    /// The evaluator's work on it while it has been warming up in this search.
    pub(super) work: Cell<u64>,
    premises: RefCell<Option<Rc<Premises>>>,
}

impl<'a> Interpreted<'a> {
    pub(crate) fn new(callback: Callback, title: Option<&'static str>, call: &'a Call<'a>) -> Self {
        Self {
            callback,
            call,
            title,
            last_fault: Cell::new(Position::NONE),
            time: Cell::default(),
            work: Cell::default(),
            premises: RefCell::default(),
        }
    }

    fn title(&self) -> String {
        self.title.map_or_else(|| self.callback.title(), |field| format!("`{field}`"))
    }

    /// What the function's names mean, for the compiler.
    pub(crate) fn names(&self) -> Names<'a> {
        Names { context: self.call.context, session: self.call.session }
    }

    /// Compiles the function, and notes how long that took if it made new code.
    pub(crate) fn compiling<T>(&self, compile: impl FnOnce(&Compiler, &Names) -> T) -> T {
        let compiler = &self.call.session.compiler;
        let (began, before, account) =
            (Instant::now(), compiler.programs_made(), &self.callback.account);
        let code = compile(compiler, &self.names());
        if compiler.programs_made() > before || account.work_before_compiling() == 0 {
            account.note_compiling(began.elapsed());
        }
        code
    }

    /// Says from which values its new code has taken constants. If a captured variable among them changes, the code is
    /// taken out of its slot.
    pub(crate) fn rely_on(&self, sources: Vec<Dynamic>, code: &CodeSlot) {
        self.premises.replace(Some(self.call.callbacks.premises.add(sources, Rc::clone(code))));
    }

    /// Why it has lost its code, if it has.
    pub(crate) fn outdated(&self) -> Option<Refusal> {
        let reason = "it reads a variable that another of your functions changes during the search";
        let is_outdated = self.premises.borrow().as_ref().is_some_and(|it| it.are_broken.get());
        is_outdated.then(|| Refusal::new(reason, Position::NONE))
    }

    /// The error for a function that the option `compile` says must be compiled.
    pub(crate) fn refused(&self, refusal: &Refusal, option: &str) -> Box<EvalAltResult> {
        let message = format!(
            "{} cannot be compiled, because {}\nwithout `compile: {option}` it runs on the evaluator",
            self.title(),
            refusal.reason
        );
        EvalAltResult::ErrorRuntime(message.into(), refusal.position).into()
    }

    /// Fails if compiled code has asked for the call, since that code may be run again.
    pub(crate) fn permit_side_effects(&self) -> Searched<()> {
        if self.call.session.hooks.mode() == Mode::Tentative {
            return fail("it may have side effects").map_err(abort);
        }
        Ok(())
    }

    /// Runs `work`, which calls the function, because nothing else can. Without a `refusal`, the reason
    /// is a fault in its compiled code.
    pub(crate) fn run<T>(
        &self,
        refusal: Option<&Refusal>,
        work: impl FnOnce(&Callback) -> Fallible<T>,
    ) -> Searched<T> {
        self.permit_side_effects()?;
        let started = Instant::now();
        let value = self.run_as_asked(work)?;
        let before = self.time.replace(self.time.get() + started.elapsed());
        if before < PATIENCE && self.time.get() >= PATIENCE {
            self.explain_slowness(refusal);
        }
        Ok(value)
    }

    /// Runs `work` because compiling would not pay yet. Also says whether it would now. `size` is that of
    /// the arguments, which take time to make.
    pub(crate) fn warm_up<T>(
        &self,
        size: usize,
        work: impl FnOnce(&Callback) -> Fallible<T>,
    ) -> Searched<(T, bool)> {
        self.permit_side_effects()?;
        let (session, before) = (self.call.session, self.call.session.operations());
        let value = self.call.callbacks.uncounted(session, || self.run_as_asked(work))?;
        let cost = session.operations() - before + CALL_COST + size as u64;
        self.callback.account.earn(cost);
        self.work.update(|work| work + cost);
        Ok((value, self.callback.account.work_before_compiling() == 0))
    }

    /// Runs `work` within the search's limit on time, and gives no note.
    pub(crate) fn run_as_asked<T>(
        &self,
        work: impl FnOnce(&Callback) -> Fallible<T>,
    ) -> Searched<T> {
        let Call { session, callbacks, .. } = self.call;
        let mode = if callbacks.compile.get() == Compile::Never {
            Mode::Interpreting
        } else {
            Mode::Script
        };
        let work = |callback| {
            callbacks
                .premises
                .watching(|| Profile::in_tier(session.profile(), false, || work(callback)))
        };
        session
            .until(callbacks.deadline(), || session.hooks.in_mode(mode, || work(&self.callback)))
            .map_err(|error| match callbacks.outlasted() {
                Some(seconds) if error.is_system_exception() => {
                    Stop::Limit(Limit::Seconds(seconds))
                }
                _ => Stop::Abort(self.as_its_own(error)),
            })
    }

    /// Endless recursion becomes an error that `catch` takes, so that a script which tries many heuristics can go on. A
    /// call of `exit` still ends the script, but not in silence.
    fn as_its_own(&self, error: Box<EvalAltResult>) -> Box<EvalAltResult> {
        let (session, cause) = (self.call.session, error.unwrap_inner());
        if let EvalAltResult::Exit(_, at) = cause {
            session.note_at(
                *at,
                &format!("{} called `exit`, which ends the whole script", self.title()),
            );
        }
        if session.recover_from_recursion() || matches!(cause, EvalAltResult::ErrorStackOverflow(_))
        {
            return EvalAltResult::ErrorRuntime(too_deep().into(), cause.position()).into();
        }
        error
    }

    fn explain_slowness(&self, refusal: Option<&Refusal>) {
        let (position, reason) = match refusal {
            Some(refusal) => (refusal.position, refusal.reason.as_str()),
            None => {
                (self.last_fault.get(), "its compiled code meets a case that it does not cover")
            }
        };
        let text = format!(
            "{} is not compiled, which makes the search slower, because {reason}; change that part, or work it out before the search",
            self.title()
        );
        self.call.session.note_at(position.or_else(self.call.context.call_position()), &text);
    }
}
