//! The state of one call, and the closures that work on it.

#![allow(unsafe_code, reason = "it returns a value in two registers")]

use std::mem::transmute;
use std::ops::Range;

use rhai::{Dynamic, EvalAltResult, Position};

use super::Env;
use crate::cow::Words;
use crate::cow::{copied_words, current, discard_words, put_words, release, take};

pub(super) struct Frame<'a> {
    /// The parameters, then `this`, then the variables and the temporary values.
    pub(super) slots: Vec<Dynamic>,
    pub(super) env: &'a Env<'a>,
    /// The latest jump, and the value that it carries.
    pub(super) jump: Jump,
    pub(super) carried: Dynamic,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Jump {
    Break,
    Continue,
    Return,
}

/// Why code ended early: an error, or else the frame's jump.
pub(super) struct Unwind(pub(super) Option<Box<EvalAltResult>>);

impl<E: Into<Box<EvalAltResult>>> From<E> for Unwind {
    #[inline]
    fn from(error: E) -> Self {
        Self(Some(error.into()))
    }
}

pub(super) type Flow<T = Dynamic> = Result<T, Unwind>;

impl<'a> Frame<'a> {
    #[inline(always)]
    pub(super) fn new(slots: Vec<Dynamic>, env: &'a Env<'a>) -> Self {
        Self { slots, env, jump: Jump::Return, carried: Dynamic::UNIT }
    }

    #[inline(always)]
    pub(super) fn release(&mut self, slots: Range<usize>) {
        release(&mut self.slots[slots]);
    }

    /// Runs the body of a function, or a whole statement of a file, where any jump is a `return`.
    #[inline(always)]
    pub(super) fn finish(&mut self, code: &Code) -> Result<Dynamic, Box<EvalAltResult>> {
        let outcome = code.outcome(self);
        if outcome.0.is_value() {
            // SAFETY: it is a value, which it owns.
            return Ok(unsafe { outcome.0.into_value() });
        }
        outcome
            .flow()
            .or_else(|Unwind(error)| error.map_or_else(|| Ok(take(&mut self.carried)), Err))
    }

    /// The value of a variable, for a look that runs none of the user's code.
    #[inline(always)]
    pub(super) fn variable(slots: &[Dynamic], slot: usize) -> &Dynamic {
        // SAFETY: only the evaluator assigns to a variable, and it needs the slots for that, which stay borrowed.
        unsafe { current(&slots[slot]) }
    }
}

/// A `Flow` as two words. Rust would move one through memory, which takes several times as long as most nodes do. If it is
/// dropped, what it owns is not freed.
#[must_use]
pub(super) struct Outcome(Words);

impl From<Flow> for Outcome {
    #[inline(always)]
    fn from(flow: Flow) -> Self {
        // SAFETY: the sizes are equal, and `flow` turns the words back. Those of a value are the value's own.
        Self(unsafe { transmute::<Flow, Words>(flow) })
    }
}

impl Outcome {
    pub(super) const UNIT: Self = Self(Words::UNIT);

    #[inline(always)]
    pub(super) fn of_int(n: i64) -> Self {
        Self(Words::of_int(n))
    }

    #[inline(always)]
    pub(super) fn of_bool(truth: bool) -> Self {
        Self(Words::of_bool(truth))
    }

    #[inline(always)]
    pub(super) fn copy_of(value: &Dynamic) -> Self {
        Self(copied_words(value))
    }

    #[inline(always)]
    pub(super) fn flow(self) -> Flow {
        // SAFETY: these are the words of one.
        unsafe { transmute::<Words, Flow>(self.0) }
    }

    #[inline(always)]
    pub(super) fn int(&self) -> Option<i64> {
        self.0.int()
    }

    #[inline(always)]
    pub(super) fn truth(&self) -> Option<bool> {
        self.0.truth()
    }

    #[inline(always)]
    pub(super) fn is_plain(&self) -> bool {
        self.0.is_plain()
    }

    #[inline(always)]
    pub(super) fn unwinds(&self) -> bool {
        !self.0.is_value()
    }

    /// Stores its value. It gives `()`, or itself if it has no value.
    #[inline(always)]
    pub(super) fn put(self, place: &mut Dynamic) -> Self {
        if self.unwinds() {
            return self;
        }
        // SAFETY: it owns the value.
        unsafe { put_words(place, self.0) };
        Self::UNIT
    }

    /// The same, but frees its value.
    #[inline(always)]
    pub(super) fn discard(self) -> Self {
        if self.unwinds() {
            return self;
        }
        // SAFETY: it owns the value.
        unsafe { discard_words(self.0) };
        Self::UNIT
    }
}

/// Gives an outcome that has a value, and returns any other from the function.
macro_rules! proceed {
    ($outcome:expr) => {
        match $outcome {
            outcome if outcome.unwinds() => return outcome,
            outcome => outcome,
        }
    };
}

pub(super) use proceed;

/// A translated expression or statement.
pub(super) struct Code(Box<dyn Fn(&mut Frame) -> Outcome>);

impl Code {
    #[inline(always)]
    pub(super) fn new(run: impl Fn(&mut Frame) -> Flow + 'static) -> Self {
        Self::raw(move |frame| run(frame).into())
    }

    #[inline(always)]
    pub(super) fn raw(run: impl Fn(&mut Frame) -> Outcome + 'static) -> Self {
        Self(Box::new(run))
    }

    /// Code that stops with an error when it is reached.
    pub(super) fn failing(error: impl Fn() -> EvalAltResult + 'static) -> Self {
        let error: Box<dyn Fn() -> EvalAltResult> = Box::new(error);
        Self::new(move |_| Err(error().into()))
    }

    #[inline(always)]
    pub(super) fn outcome(&self, frame: &mut Frame) -> Outcome {
        (self.0)(frame)
    }

    #[inline(always)]
    pub(super) fn run(&self, frame: &mut Frame) -> Flow {
        self.outcome(frame).flow()
    }
}

/// An expression that its user evaluates without a call, if it is simple.
pub(super) enum Operand {
    Slot(usize),
    Constant(Dynamic),
    Code(Code),
}

impl Operand {
    #[inline(always)]
    pub(super) fn outcome(&self, frame: &mut Frame) -> Outcome {
        Outcome::copy_of(match self {
            Self::Code(code) => return code.outcome(frame),
            Self::Slot(slot) => &frame.slots[*slot],
            Self::Constant(value) => value,
        })
    }

    #[inline(always)]
    pub(super) fn value(&self, frame: &mut Frame) -> Flow {
        self.outcome(frame).flow()
    }

    pub(super) fn into_code(self) -> Code {
        match self {
            Self::Slot(slot) => Code::raw(move |frame| Outcome::copy_of(&frame.slots[slot])),
            Self::Constant(value) => Code::raw(move |_| Outcome::copy_of(&value)),
            Self::Code(code) => code,
        }
    }
}

/// An expression that must be true or false.
pub(super) struct Condition(pub(super) Code, pub(super) Position);

impl Condition {
    #[inline(always)]
    pub(super) fn holds(&self, frame: &mut Frame) -> Flow<bool> {
        let outcome = self.0.outcome(frame);
        outcome.truth().ok_or_else(|| self.refuse(frame.env, outcome))
    }

    #[cold]
    fn refuse(&self, env: &Env, outcome: Outcome) -> Unwind {
        outcome
            .flow()
            .map_or_else(|unwind| unwind, |value| env.mismatch("bool", &value, self.1).into())
    }

    /// Runs `then` on its truth.
    #[inline(always)]
    pub(super) fn choose(
        &self,
        frame: &mut Frame,
        then: impl FnOnce(&mut Frame, bool) -> Outcome,
    ) -> Outcome {
        let outcome = self.0.outcome(frame);
        match outcome.truth() {
            Some(truth) => then(frame, truth),
            None => Err(self.refuse(frame.env, outcome)).into(),
        }
    }
}
