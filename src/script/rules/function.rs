//! One of the user's functions during one search, and when it is compiled.

use std::cell::{OnceCell, RefCell};
use std::sync::Arc;

use rhai::{Dynamic, Position};

use super::captures::captured_by;
use super::definition::Rule;
use crate::jit::{Passing, Refusal, Runner, Specialiser, Usage};
use crate::script::interface::option::Compile;
use crate::script::interface::{Call, Callback, Interpreted, Key, abort};
use crate::script::runtime::{Fallible, Mode, cow};
use crate::script::solving::needs_script;
use crate::search::Searched;

pub(super) struct Function<'a> {
    pub(super) code: RefCell<Option<Arc<Runner>>>,
    /// `None` on a worker's thread.
    pub(super) script: Option<ScriptSide<'a>>,
}

pub(super) struct ScriptSide<'a> {
    pub(super) interpreted: Interpreted<'a>,
    /// `None` for a heuristic or an evaluation.
    pub(super) rule: Option<Rule>,
    pub(super) phase: RefCell<Phase>,
    specialiser: RefCell<Specialiser>,
    captured: OnceCell<Vec<(usize, Dynamic)>>,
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
            captured: OnceCell::new(),
        };
        Self { code: RefCell::default(), script: Some(script) }
    }

    pub(super) fn on_worker(code: &Arc<Runner>) -> Self {
        Self { code: RefCell::new(Some(Arc::clone(code))), script: None }
    }

    pub(super) fn compiled(&self) -> Option<Arc<Runner>> {
        self.code.borrow().clone()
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
    /// compiles at once if the function has credit and `is_urgent`.
    pub(super) fn adapt(
        &self,
        script: &ScriptSide,
        args: &[&Key],
        is_urgent: bool,
    ) -> Fallible<bool> {
        let phase = script.phase.borrow().clone();
        if matches!(phase, Phase::Refused(_) | Phase::Forbidden) {
            return Ok(false);
        }
        let Interpreted { callback, call, .. } = &script.interpreted;
        let (names, compiler) = (&script.interpreted.names(), &call.session.compiler);
        let (specialiser, packed) = (
            &mut *script.specialiser.borrow_mut(),
            args.iter().map(|arg| arg.packed()).collect::<Vec<_>>(),
        );
        let usage = callback.usage.as_deref();
        let code = specialiser.observe(&packed, names).and_then(|()| {
            if let Phase::New = phase {
                if let Some(known) = specialiser.find(compiler, names) {
                    return Ok(Some(known));
                }
                usage.inspect(|usage| usage.begin(specialiser.captures()));
                usage.inspect(|usage| usage.expect_entries(specialiser.captured_entries(names)));
            }
            let has_credit = is_urgent && usage.is_none_or(|usage| usage.has_credit());
            if has_credit || matches!(phase, Phase::Compiled) || script.demand().is_some() {
                usage.filter(|_| !matches!(phase, Phase::Compiled)).inspect(|usage| usage.charge());
                return Usage::timing(usage, || specialiser.compile(compiler, names)).map(Some);
            }
            // What it captures has no digest while the compiled code that called it is changing some of that.
            let may_be_lent =
                specialiser.captures().is_none() && call.session.hooks.mode() == Mode::Tentative;
            let is_known_to_compile = !matches!(phase, Phase::New)
                || !may_be_lent && usage.is_some_and(|usage| usage.compiles.get());
            if is_known_to_compile { Ok(None) } else { specialiser.check(compiler, names) }
        });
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
        let Interpreted { callback, call, .. } = &script.interpreted;
        let compile = || {
            script
                .specialiser
                .borrow_mut()
                .compile(&call.session.compiler, &script.interpreted.names())
        };
        let code = Usage::timing(callback.usage.as_deref(), compile);
        self.settle(script, code.map(Some))
    }

    /// Gives up its code, which holds a value that has changed since.
    pub(super) fn invalidate(&self, script: &ScriptSide) {
        let reason = "it reads a variable that another of your functions changes during the search"
            .to_owned();
        self.code.replace(None);
        script.phase.replace(Phase::Refused(Refusal::new(reason, Position::NONE)));
    }

    fn settle(
        &self,
        script: &ScriptSide,
        code: Result<Option<Arc<Runner>>, Refusal>,
    ) -> Fallible<bool> {
        script
            .interpreted
            .callback
            .usage
            .as_ref()
            .inspect(|usage| usage.compiles.set(code.is_ok()));
        self.code.replace(code.clone().ok().flatten());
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
    /// The option `compile` as it was written, if it says that this function must be compiled.
    fn demand(&self) -> Option<&'static str> {
        match self.interpreted.call.callbacks.compile.get() {
            Compile::All => Some("\"all\""),
            Compile::Estimates if self.rule.is_none() => Some("true"),
            _ => None,
        }
    }

    /// The captured variables that both functions can reach.
    pub(super) fn shared_with(&self, other: &Self) -> Vec<&Dynamic> {
        let is_shared = |address: usize| other.captured().iter().any(|theirs| theirs.0 == address);
        self.captured().iter().filter(|own| is_shared(own.0)).map(|own| &own.1).collect()
    }

    fn captured(&self) -> &[(usize, Dynamic)] {
        self.captured.get_or_init(|| captured_by(self.interpreted.callback.function()))
    }
}
