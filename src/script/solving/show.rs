//! A user's own way to show a state: the field `show` of a problem, a landscape or a game.
//!
//! It is called only when something is printed or drawn, and never by a search. So it has no bearing
//! on what is compiled, on threads, or on a journal's digests.

use rand::SeedableRng;
use rhai::{Dynamic, Position};

use crate::report::plain_lines;
use crate::script::interface::{Call, Callback};
use crate::script::runtime::{Fallible, Mode, context, fail};
use crate::search::Rng;

#[derive(Clone)]
pub(crate) enum Show {
    /// A function, and where it is written.
    Function(Callback, Position),
    /// For a built-in state that prints on many lines.
    AsPrinted,
}

impl Show {
    /// The state's lines, without tabs or control characters.
    pub(crate) fn text(&self, state: &Dynamic, call: &Call) -> Fallible<String> {
        let Self::Function(callback, place) = self else { return Ok(call.types().show(state)) };
        let session = call.session;
        if session.hooks.mode() == Mode::Tentative {
            return fail("it may have side effects");
        }
        // Looking at a state must not change what the script draws by lot.
        let stream = session.rng.replace(Rng::seed_from_u64(0));
        let answer =
            call.callbacks.uncounted(session, || callback.call(call.context, [state.clone()]));
        session.rng.replace(stream);
        answer.and_then(|answer| Self::read(&answer, *place, call)).map_err(|error| {
            context(error, format!("`show` was given the state {}", call.types().mention(state)))
        })
    }

    /// The lines with slashes between them, as a board is written on one line.
    pub(crate) fn label(&self, state: &Dynamic, call: &Call) -> Fallible<String> {
        Ok(match self {
            Self::Function(..) => self.text(state, call)?.replace('\n', " / "),
            Self::AsPrinted => call.types().brief(state, usize::MAX),
        })
    }

    fn read(answer: &Dynamic, place: Position, call: &Call) -> Fallible<String> {
        let is_text = |value: &Dynamic| value.is_string() || value.is_char();
        let text = match answer.as_array_ref() {
            Ok(lines) if lines.iter().all(is_text) => {
                lines.iter().map(|line| format!("{line}\n")).collect()
            }
            _ if is_text(answer) => answer.to_string(),
            _ => {
                let rejected = match answer.is_unit() {
                    true => fail(
                        "`show` must return a string or an array of lines, but it returned nothing\nreturn the text, and do not print it",
                    ),
                    false => {
                        call.reject("`show` must return a string or an array of lines", answer)
                    }
                };
                return rejected.map_err(|mut error| {
                    error.set_position(place);
                    error
                });
            }
        };
        call.session.reserve(text.len(), 2)?;
        Ok(plain_lines(&text))
    }
}
