//! What passes between the evaluator and the machine code of a function or a loop.

use std::ops::Range;
use std::rc::Rc;
use std::time::{Duration, Instant};

use rhai::{Dynamic, ImmutableString, Position, Stmt};

use super::host::{Context, Host, Libraries, Refusal, Script};
use super::values::Contents;

pub(crate) enum Unit {
    /// It is given its arguments, and then `this` if it has that.
    Call(Script),
    /// It is given the variables of these names. A `for` is then given a string, a blob, the length of the caller's
    /// `sequence`, or else a first number, a step and a count.
    Loop { statement: Rc<Stmt>, libraries: Libraries, names: Vec<ImmutableString> },
}

/// How code is given one of its values.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Role {
    /// The code has a copy of its own.
    Parameter,
    Constant,
    /// If the code changes it, the new value is given back.
    Variable,
    /// The same, unless the code returns from its function. Nothing else holds it, if it is a container.
    Local,
}

pub(crate) struct Given<'a> {
    pub(crate) values: &'a [(&'a Dynamic, Role)],
    /// The turns of a loop that may be done.
    pub(crate) turns: Range<i64>,
    /// The most numbers, arrays and other parts of values that may be copied.
    pub(crate) most_parts: usize,
    /// When to give up compiling.
    pub(crate) deadline: Option<Instant>,
}

/// Calls a built-in function, as if from a place in the script. It gives `None` for an error.
pub(crate) type Ask<'a> = &'a dyn Fn(&str, &mut [Dynamic], Position) -> Option<Dynamic>;

/// What the code may use while it runs.
pub(crate) struct Caller<'a> {
    pub(crate) host: &'a dyn Host,
    pub(crate) context: Context<'a>,
    pub(crate) ask: Ask<'a>,
    /// The items that a `for` goes through, and the address of the container that they are from.
    pub(crate) sequence: &'a [Dynamic],
    pub(crate) looped_over: Option<usize>,
    /// It is asked several times in a millisecond.
    pub(crate) poll: &'a dyn Fn(Progress) -> Verdict,
    /// Takes back what a run that has failed did to the generator and to the output.
    pub(crate) undo: &'a dyn Fn(),
    /// The bytes of memory that are still free.
    pub(crate) room: &'a dyn Fn() -> usize,
    /// The bytes of stack that recursion may take.
    pub(crate) stack: usize,
    /// How much deeper the evaluator would let calls go.
    pub(crate) levels: usize,
}

#[derive(Clone, Copy)]
pub(crate) struct Progress {
    /// Since the code began to run.
    pub(crate) time: Duration,
    pub(crate) turn: i64,
    /// The words of memory in use.
    pub(crate) words: usize,
    /// Whether most of the work since the last poll went into copying long arrays.
    pub(crate) is_copying: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Verdict {
    GoOn,
    /// Leave the loop before its next turn.
    Pause,
    Fault,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Ending {
    /// At the end of the call or the loop.
    End,
    /// At a `return` within the loop.
    Return,
    /// Before this turn.
    Turn(i64),
}

/// What the code did. Nothing outside it has changed yet, apart from the generator and the output.
pub(crate) struct Effects {
    pub(crate) ending: Ending,
    pub(crate) result: Dynamic,
    /// The new values of those that were given and are no captured variables, by their indexes.
    pub(crate) values: Vec<(usize, Dynamic)>,
    /// The captured variables that it has changed, each with its new value.
    pub(crate) captured: Vec<(Dynamic, Dynamic)>,
    pub(crate) containers: Vec<(Dynamic, Contents)>,
    /// The time in machine code, without that of the copying.
    pub(crate) time: Duration,
    /// The turns that were begun. For a function, they are its calls.
    pub(crate) turns: i64,
    /// Why the next turn must be left to the evaluator, if it must.
    pub(crate) fault: Option<Refusal>,
}

/// Why machine code has had no effect.
pub(crate) enum Setback {
    /// There is no code for such values, and none may be made now.
    NoCode,
    /// The values have more parts than may be copied.
    TooLarge,
    Refused(Refusal),
    Fault(Refusal),
}
