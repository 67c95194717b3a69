//! A callback that returns a number: compiled if it can be, and otherwise interpreted.

use std::cell::Cell;

use std::sync::Arc;
use std::time::{Duration, Instant};

use rhai::{EvalAltResult, Position};

use super::call::Call;
use super::callback::Callback;
use crate::jit::{Fault, Input, Refusal, Runner};
use crate::script::language::Names;
use crate::script::runtime::Fallible;
use crate::search::{Limit, Searched, Stop};

/// How long the interpreter may take before the user is told why it is running.
const PATIENCE: Duration = Duration::from_secs(1);

pub(crate) struct Numeric<'a> {
    callback: Callback,
    call: &'a Call<'a>,
    code: Result<Arc<Runner>, Option<Refusal>>,
    last_fault: Cell<Position>,
    interpreting: Cell<Duration>,
}

impl<'a> Numeric<'a> {
    /// `inputs` describes the arguments, of which the function may take only the first few. It is
    /// `None` for states that compiled code cannot read.
    pub(crate) fn new(
        callback: &Callback,
        inputs: Option<&[Input]>,
        call: &'a Call<'a>,
    ) -> Fallible<Self> {
        let code = match (call.callbacks.compile.get(), inputs) {
            (Some(false), _) => Err(None),
            (.., None) => {
                let reason = "these states are not numbers, arrays of numbers or boards".to_owned();
                Err(Some(Refusal { reason, position: Position::NONE }))
            }
            (.., Some(inputs)) => {
                let names = Names { context: call.context, session: call.session };
                let inputs = &inputs[..callback.arity];
                call.session
                    .compiler
                    .compile(&callback.function, inputs, &names)
                    .map(Arc::new)
                    .map_err(Some)
            }
        };
        if let (Some(true), Err(Some(refusal))) = (call.callbacks.compile.get(), &code) {
            let message = format!(
                "{} cannot be compiled, because {}\nwithout `compile: true` it runs in the interpreter",
                callback.title(),
                refusal.reason
            );
            return Err(EvalAltResult::ErrorRuntime(message.into(), refusal.position).into());
        }
        let (last_fault, interpreting) = (Cell::new(Position::NONE), Cell::default());
        Ok(Self { callback: callback.clone(), call, code, last_fault, interpreting })
    }

    /// The compiled code alone, which other threads may call.
    pub(crate) fn code(&self) -> Option<&Arc<Runner>> {
        self.code.as_ref().ok()
    }

    /// The compiled code's answer. If there is none, or it is not acceptable, use `interpret`.
    #[inline]
    pub(crate) fn run(&self, words: &[i64]) -> Option<f64> {
        let keep_going = || self.call.session.check().is_ok() && self.outlasted().is_none();
        let answer = self.code.as_ref().ok()?.call(words, &keep_going);
        answer.map_err(|Fault(at)| self.last_fault.set(at)).ok()
    }

    /// Runs `work`, which calls the callback, within the search's limit on time.
    #[inline(never)]
    pub(crate) fn interpret<T>(&self, work: impl FnOnce(&Callback) -> Fallible<T>) -> Searched<T> {
        let (started, deadline) = (Instant::now(), self.call.callbacks.deadline.get());
        let result =
            self.call.session.until(deadline.map(|deadline| deadline.1), || work(&self.callback));
        let value = result.map_err(|error| match self.outlasted() {
            Some(seconds) if error.is_system_exception() => Stop::Limit(Limit::Seconds(seconds)),
            _ => Stop::Abort(error),
        })?;
        let before = self.interpreting.replace(self.interpreting.get() + started.elapsed());
        if before < PATIENCE && self.interpreting.get() >= PATIENCE {
            self.explain_slowness();
        }
        Ok(value)
    }

    fn outlasted(&self) -> Option<f64> {
        self.call
            .callbacks
            .deadline
            .get()
            .filter(|deadline| Instant::now() > deadline.1)
            .map(|deadline| deadline.0)
    }

    fn explain_slowness(&self) {
        let (position, reason) = match &self.code {
            Ok(_) => {
                (self.last_fault.get(), "its compiled code meets a case that it does not cover")
            }
            Err(Some(refusal)) => (refusal.position, refusal.reason.as_str()),
            Err(None) => return,
        };
        let text = format!(
            "{} runs in the interpreter, which is far slower, because {reason}",
            self.callback.title()
        );
        self.call.session.note_at(position.or_else(self.call.context.call_position()), &text);
    }
}
