//! One of the user's functions during one search, and when it is compiled.

use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::sync::Arc;
use std::time::Instant;

use rhai::{Dynamic, Position};

use super::definition::Rule;
use crate::cow;
use crate::jit::{Passing, Refusal, Runner, Specialiser};
use crate::script::interface::option::Compile;
use crate::script::interface::{Call, Callback, CodeSlot, Interpreted, Key, abort};
use crate::script::runtime::{Account, Fallible, Mode};
use crate::script::solving::needs_script;
use crate::search::Searched;

const CALLS_PER_REVIEW: u32 = 4096;

pub(super) struct Function<'a> {
    pub(super) code: CodeSlot,
    /// The calls before general code is next reviewed.
    until_review: Cell<u32>,
    /// `None` on a worker's thread.
    pub(super) script: Option<ScriptSide<'a>>,
}

pub(super) struct ScriptSide<'a> {
    pub(super) interpreted: Interpreted<'a>,
    /// `None` for a heuristic or an evaluation.
    pub(super) rule: Option<Rule>,
    pub(super) phase: RefCell<Phase>,
    specialiser: RefCell<Specialiser>,
    timer: SearchTimer,
    /// Whether its code is general: see `Specialiser`.
    is_general: Cell<bool>,
}

/// Notes in an account how long a search has taken, when that ends.
struct SearchTimer(Rc<Account>, Instant);

impl Drop for SearchTimer {
    fn drop(&mut self) {
        self.0.last_search.set(self.1.elapsed());
    }
}

#[derive(Clone)]
pub(super) enum Phase {
    /// It has not been called yet.
    New,
    /// It can be compiled, but has not run long enough for that to pay.
    WarmingUp,
    Compiled,
    Refused(Refusal),
    /// The option `compile` is false.
    Forbidden,
}

impl<'a> Function<'a> {
    pub(super) fn new(
        callback: &Callback,
        rule: Option<&Rule>,
        passing: Passing,
        call: &'a Call<'a>,
    ) -> Self {
        let phase = if call.callbacks.compile.get() == Compile::Never {
            Phase::Forbidden
        } else {
            Phase::New
        };
        let script = ScriptSide {
            interpreted: Interpreted::new(callback.clone(), rule.map(|rule| rule.name), call),
            rule: rule.cloned(),
            phase: RefCell::new(phase),
            specialiser: RefCell::new(Specialiser::new(callback.function().clone(), passing)),
            timer: SearchTimer(Rc::clone(&callback.account), Instant::now()),
            is_general: Cell::new(false),
        };
        Self {
            code: CodeSlot::default(),
            until_review: Cell::new(CALLS_PER_REVIEW),
            script: Some(script),
        }
    }

    pub(super) fn on_worker(code: &Arc<Runner>) -> Self {
        Self {
            code: Rc::new(RefCell::new(Some(Arc::clone(code)))),
            until_review: Cell::new(CALLS_PER_REVIEW),
            script: None,
        }
    }

    pub(super) fn compiled(&self) -> Option<Arc<Runner>> {
        self.review();
        self.code.borrow().clone()
    }

    #[inline(always)]
    pub(super) fn count_call(&self) {
        if self.until_review.replace(self.until_review.get().wrapping_sub(1)) == 0 {
            self.until_review.set(CALLS_PER_REVIEW);
            self.review();
        }
    }

    /// Once a search has proved long, replaces general code by code of its own.
    #[cold]
    fn review(&self) {
        let is_due =
            |it: &&ScriptSide| it.is_general.get() && it.timer.0.is_long(it.timer.1.elapsed());
        if let Some(script) = self.script.as_ref().filter(is_due)
            && let Ok(mut code) = self.code.try_borrow_mut()
            && let (Some(general), Ok(mut specialiser)) =
                (&mut *code, script.specialiser.try_borrow_mut())
        {
            script.is_general.set(false);
            if let Ok(own) =
                script.interpreted.compiling(|compiler, names| specialiser.compile(compiler, names))
            {
                *general = own;
                script
                    .interpreted
                    .rely_on(specialiser.sources(&script.interpreted.names()), &self.code);
            }
        }
    }

    /// Whether they are one function, with the very same variables if it is a closure.
    pub(super) fn is(&self, other: &Self) -> bool {
        fn identity(function: &Function) -> Option<(String, Vec<*const ()>)> {
            let pointer = function.script.as_ref()?.rule.as_ref()?.callback.function();
            let address = |value: &Dynamic| Some(cow::pointers(value)?.0);
            Some((
                pointer.fn_name().to_owned(),
                pointer.iter_curry().map(address).collect::<Option<_>>()?,
            ))
        }
        identity(self).is_some_and(|own| Some(own) == identity(other))
    }

    /// Its code, if calling that changes nothing, not even the random generator.
    pub(super) fn repeatable(&self) -> Option<Arc<Runner>> {
        self.compiled().filter(|code| !code.draws())
    }

    /// Whether it has no code yet, but may get some.
    pub(super) fn awaits_code(&self) -> bool {
        self.script
            .as_ref()
            .is_some_and(|script| matches!(*script.phase.borrow(), Phase::New | Phase::WarmingUp))
    }

    pub(super) fn is_warming_up(&self) -> bool {
        self.script
            .as_ref()
            .is_some_and(|script| matches!(*script.phase.borrow(), Phase::WarmingUp))
    }

    /// Moves on after a call that no code fitted, and says whether there is new code to try. It
    /// may compile before the function has run if `is_urgent`.
    pub(super) fn adapt(
        &self,
        script: &ScriptSide,
        args: &[&Key],
        is_urgent: bool,
    ) -> Fallible<bool> {
        if let Some(refusal) = script.interpreted.outdated() {
            script.phase.replace(Phase::Refused(refusal));
        }
        let phase = script.phase.borrow().clone();
        if matches!(phase, Phase::Refused(_) | Phase::Forbidden) {
            return Ok(false);
        }
        let Interpreted { callback, call, .. } = &script.interpreted;
        let (names, compiler) = (&script.interpreted.names(), &call.session.compiler);
        let (mut specialiser, packed) = (
            script.specialiser.borrow_mut(),
            args.iter().map(|arg| arg.packed()).collect::<Vec<_>>(),
        );
        let account = &callback.account;
        let code = specialiser.observe(&packed, names).and_then(|()| {
            if let Phase::New = phase {
                if let Some(known) = specialiser.find(compiler, names) {
                    return Ok(Some(known));
                }
                account.begin_search(specialiser.captures());
                let general =
                    account.wants_general_code().then(|| specialiser.find_general(compiler, names));
                if let Some(general) = general.flatten() {
                    script.is_general.set(true);
                    return Ok(Some(general));
                }
                account.expect_entries(specialiser.captured_entries(names));
            }
            // Compiled code that has called it cannot let the evaluator do so.
            let is_urgent = is_urgent || call.session.hooks.mode() == Mode::Tentative;
            if is_urgent && account.may_advance()
                || matches!(phase, Phase::Compiled)
                || script.demand().is_some()
            {
                let is_general =
                    if let Phase::Compiled = phase { script.is_general.get() } else { false };
                return script.compile(&mut specialiser, is_general).map(Some);
            }
            let is_known_to_compile = !matches!(phase, Phase::New) || account.compiles.get();
            if is_known_to_compile { Ok(None) } else { specialiser.check(compiler, names) }
        });
        drop(specialiser);
        self.settle(script, code)
    }

    /// Calls it through the evaluator, which may still compile it as it does any function. `reason` says why it gets no
    /// code here, in case the option `compile` demands some.
    pub(super) fn uncompiled<T>(
        &self,
        reason: &str,
        work: impl FnOnce(&Callback) -> Fallible<T>,
    ) -> Searched<T> {
        let script = self.script.as_ref().ok_or_else(needs_script)?;
        script.interpreted.permit_side_effects()?;
        match script.demand() {
            Some(option) => Err(abort(
                script.interpreted.refused(&Refusal::new(reason, Position::NONE), option),
            )),
            None => script.interpreted.run_as_asked(work),
        }
    }

    /// Ends the warming up.
    pub(super) fn compile(&self, script: &ScriptSide) -> Fallible<bool> {
        let is_general = script.interpreted.callback.account.wants_general_code();
        let code = script.compile(&mut script.specialiser.borrow_mut(), is_general);
        self.settle(script, code.map(Some))
    }

    fn settle(
        &self,
        script: &ScriptSide,
        code: Result<Option<Arc<Runner>>, Refusal>,
    ) -> Fallible<bool> {
        script.interpreted.callback.account.compiles.set(code.is_ok());
        self.code.replace(code.clone().ok().flatten());
        if let Ok(Some(_)) = code {
            let sources = script.specialiser.borrow().sources(&script.interpreted.names());
            script.interpreted.rely_on(sources, &self.code);
        }
        script.phase.replace(match (code, script.demand()) {
            (Ok(Some(_)), _) => Phase::Compiled,
            (Ok(None), _) => Phase::WarmingUp,
            (Err(refusal), Some(option)) => {
                return Err(script.interpreted.refused(&refusal, option));
            }
            (Err(refusal), None) => Phase::Refused(refusal),
        });
        Ok(self.code.borrow().is_some())
    }
}

impl ScriptSide<'_> {
    fn compile(
        &self,
        specialiser: &mut Specialiser,
        is_general: bool,
    ) -> Result<Arc<Runner>, Refusal> {
        self.interpreted.compiling(|compiler, names| {
            let general =
                is_general.then(|| specialiser.compile_general(compiler, names)).flatten();
            self.is_general.set(general.is_some());
            general.map_or_else(|| specialiser.compile(compiler, names), Ok)
        })
    }

    /// The option `compile` as it was written, if it says that this function must be compiled.
    fn demand(&self) -> Option<&'static str> {
        match self.interpreted.call.callbacks.compile.get() {
            Compile::All => Some("\"all\""),
            Compile::Estimates if self.rule.is_none() => Some("true"),
            _ => None,
        }
    }

    pub(super) fn is_pure(&self) -> bool {
        self.specialiser.borrow_mut().is_pure(&self.interpreted.names())
    }
}
