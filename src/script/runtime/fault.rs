//! Errors as they travel through the evaluator.
//!
//! The first line of a message says what is wrong; any further lines say what to do.

use std::fmt::Display;

use rhai::{Dynamic, EvalAltResult, Position};

pub(crate) type Fallible<T> = Result<T, Box<EvalAltResult>>;

#[inline]
pub(crate) fn fail<T>(message: impl Display) -> Fallible<T> {
    Err(error(&message))
}

/// Not generic, so that each of the many uses of `fail` compiles to one call.
#[cold]
fn error(message: &dyn Display) -> Box<EvalAltResult> {
    EvalAltResult::ErrorRuntime(message.to_string().into(), Position::NONE).into()
}

/// Gives an error a position, unless it has one.
#[cold]
pub(crate) fn placed(mut error: Box<EvalAltResult>, at: Position) -> Box<EvalAltResult> {
    if error.position().is_none() {
        error.set_position(at);
    }
    error
}

pub(crate) trait OrFail<T> {
    /// Turns one of the core's errors into a script's.
    fn or_fail(self) -> Fallible<T>;
}

impl<T, E: std::error::Error> OrFail<T> for Result<T, E> {
    fn or_fail(self) -> Fallible<T> {
        self.or_else(fail)
    }
}

/// The name of a pretended call, whose source is a remark on the error inside it.
pub(crate) const CONTEXT: &str = "$context";

/// Says what was going on when an error arose. A script's `catch` still sees the error itself.
pub(crate) fn context(error: Box<EvalAltResult>, remark: String) -> Box<EvalAltResult> {
    if error.is_system_exception() || error.is_pseudo_error() {
        return error;
    }
    EvalAltResult::ErrorInFunctionCall(CONTEXT.into(), remark, error, Position::NONE).into()
}

/// Why a whole script must end. No `catch` stops these.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Halt {
    Interrupted,
    OutputClosed,
    /// This shard has done its share of an experiment.
    ShareDone,
    OutputFailed(String),
    Seconds(f64),
    /// The limit, in bytes.
    Memory(usize),
    Recursion,
    /// The limit on the depth of a value.
    Nesting(usize),
}

impl From<Halt> for Box<EvalAltResult> {
    fn from(halt: Halt) -> Self {
        EvalAltResult::ErrorTerminated(Dynamic::from(halt), Position::NONE).into()
    }
}

/// The candidate that `name` is most likely a slip for.
fn nearest<S: AsRef<str>>(name: &str, candidates: impl IntoIterator<Item = S>) -> Option<S> {
    let plain = |text: &str| text.to_lowercase().replace('_', "");
    let wanted = plain(name);
    let distance = |candidate: &str| {
        let candidate = plain(candidate);
        let edits = strsim::osa_distance(&wanted, &candidate);
        let (short, long) = if wanted.len() < candidate.len() {
            (&wanted, &candidate)
        } else {
            (&candidate, &wanted)
        };
        let is_part = short.len() >= 4 && (long.starts_with(short) || long.ends_with(short));
        (edits * 3 <= wanted.len() || is_part).then_some(edits)
    };
    let scored = candidates.into_iter().filter_map(|c| Some((distance(c.as_ref())?, c)));
    scored
        .min_by(|a, b| (a.0, a.1.as_ref()).cmp(&(b.0, b.1.as_ref())))
        .map(|(_, candidate)| candidate)
}

/// A line of advice for the end of a message, or nothing.
pub(crate) fn did_you_mean<S: AsRef<str>>(
    name: &str,
    candidates: impl IntoIterator<Item = S>,
) -> String {
    nearest(name, candidates).map_or(String::new(), |c| format!("\ndid you mean `{}`?", c.as_ref()))
}
