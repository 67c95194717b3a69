//! A callback that is given a built-in domain's state and returns a number: compiled if it can be,
//! and otherwise interpreted.

use std::cell::OnceCell;
use std::sync::Arc;

use rhai::Position;

use super::call::Call;
use super::callback::Callback;
use super::interpreted::Interpreted;
use super::option::Compile;
use super::premises::CodeSlot;
use crate::jit::{Fault, Input, Refusal, Runner};
use crate::script::runtime::Fallible;
use crate::search::{Searched, Supervisor};

pub(crate) struct Numeric<'a> {
    function: Interpreted<'a>,
    inputs: Option<Vec<Input>>,
    /// Empty until compiling has been tried.
    code: OnceCell<Result<Arc<Runner>, Refusal>>,
    /// The same code, for as long as it is valid.
    slot: CodeSlot,
}

impl<'a> Numeric<'a> {
    /// `inputs` describes the arguments, of which the function may take only the first few. It is
    /// `None` for states that compiled code cannot read.
    ///
    /// The function is compiled at once, unless that has been done again and again, as it is for many
    /// small searches with different goals. It is then interpreted until compiling would pay.
    pub(crate) fn new(
        callback: &Callback,
        inputs: Option<&[Input]>,
        call: &'a Call<'a>,
    ) -> Fallible<Self> {
        let inputs = inputs.map(|inputs| inputs[..callback.arity].to_vec());
        let numeric = Self {
            function: Interpreted::new(callback.clone(), None, call),
            inputs,
            code: OnceCell::new(),
            slot: CodeSlot::default(),
        };
        let account = &callback.account;
        let must_wait =
            account.compiles.get() && !account.may_advance() && numeric.inputs.is_some();
        match (call.callbacks.compile.get(), must_wait) {
            (Compile::Never, _) | (Compile::Automatic, true) => {}
            (Compile::Automatic, false) => drop(numeric.compile()),
            (mode, _) => {
                if let Err(refusal) = numeric.compile() {
                    return Err(numeric
                        .function
                        .refused(refusal, if mode == Compile::All { "\"all\"" } else { "true" }));
                }
            }
        }
        Ok(numeric)
    }

    fn compile(&self) -> &Result<Arc<Runner>, Refusal> {
        self.code.get_or_init(|| {
            let Some(inputs) = &self.inputs else {
                let reason =
                    "these states are not numbers, names, arrays of numbers or boards".to_owned();
                return Err(Refusal::new(reason, Position::NONE));
            };
            let callback = &self.function.callback;
            let code = self
                .function
                .compiling(|compiler, names| compiler.compile(&callback.function, inputs, names));
            callback.account.compiles.set(code.is_ok());
            let (code, sources) = code.map(|(code, sources)| (Arc::new(code), sources))?;
            self.slot.replace(Some(Arc::clone(&code)));
            self.function.rely_on(sources, &self.slot);
            Ok(code)
        })
    }

    /// The compiled code, if there is any yet.
    #[inline]
    pub(crate) fn code(&self) -> Option<&Arc<Runner>> {
        self.code.get()?.as_ref().ok().filter(|_| self.slot.borrow().is_some())
    }

    /// As `code`, for a task that is to run on another thread.
    pub(crate) fn code_for_task(&self) -> Option<Arc<Runner>> {
        let callbacks = &self.function.call.callbacks;
        if self.code.get().is_none() && callbacks.compile.get() != Compile::Never {
            callbacks.is_warming_up.set(true);
        }
        self.code().cloned()
    }

    /// The compiled code's answer. If there is none, or it is not acceptable, use `interpret`.
    #[inline]
    pub(crate) fn run(&self, words: &[i64]) -> Option<f64> {
        let answer = self.code()?.call(words, &|| self.function.call.may_go_on());
        answer.map_err(|Fault(at)| self.function.last_fault.set(at)).ok()
    }

    /// Runs `work`, which calls the callback, within the search's limit on time.
    #[inline(never)]
    pub(crate) fn interpret(&self, work: &dyn Fn(&Callback) -> Fallible<f64>) -> Searched<f64> {
        match self.code.get() {
            Some(code) => {
                self.function.run(code.as_ref().err().or(self.function.outdated().as_ref()), work)
            }
            None if self.function.call.callbacks.compile.get() == Compile::Never => {
                self.function.run_as_asked(work)
            }
            None => {
                let (value, is_due) = self.function.warm_up(0, work)?;
                let account = &self.function.callback.account;
                if is_due && account.is_worth_own_code(self.function.work.get()) {
                    self.compile();
                }
                Ok(value)
            }
        }
    }
}
