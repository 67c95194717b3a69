//! The note that says what has kept a script in the interpreter.

use std::cell::Cell;
use std::time::{Duration, Instant};

use rhai::Position;

use super::function::WatchedFunction;
use crate::script::runtime::{Mode, Session};

/// How long the interpreter may take before the user is told why it is running.
const PATIENCE: Duration = Duration::from_secs(3);

/// What takes longer than this for each operation is something else, such as a search.
const MAX_OPERATION: Duration = Duration::from_nanos(300);

#[derive(Default)]
pub(super) struct Slowness {
    /// The loop outside any function that is running, if there is one.
    pub(super) outer_loop: Cell<Position>,
    /// The script or entry that is being timed, and the time and the count of operations at its last review.
    reviewed: Cell<Option<(u64, Instant, u64)>>,
    /// The interpreter's time in it; `None` once it has had its note.
    time: Cell<Option<Duration>>,
}

impl Slowness {
    /// Counts the time since the last review. `running` are the functions that the interpreter is in.
    pub(super) fn review<'a>(
        &self,
        running: impl DoubleEndedIterator<Item = &'a WatchedFunction>,
        session: &Session,
    ) {
        let (generation, now) = (session.generation.get(), Instant::now());
        let last = self.reviewed.replace(Some((generation, now, session.operations())));
        let Some((_, before, operations)) = last.filter(|last| last.0 == generation) else {
            return self.time.set(Some(Duration::ZERO));
        };
        let Some(time) = self.time.get().filter(|_| session.hooks.mode() == Mode::Script) else {
            return;
        };
        let most = MAX_OPERATION.saturating_mul((session.operations() - operations) as u32);
        self.time.set(Some(time + most.min(now - before)));
        if time >= PATIENCE
            && let Some((position, text)) = self.explanation(running)
        {
            session.note_at(position, &text);
            self.time.set(None);
        }
    }

    fn explanation<'a>(
        &self,
        running: impl DoubleEndedIterator<Item = &'a WatchedFunction>,
    ) -> Option<(Position, String)> {
        let innermost = running
            .rev()
            .find_map(|function| Some((function, function.obstacle.borrow().clone()?)));
        let Some((function, obstacle)) = innermost else {
            let text = "this loop runs in the interpreter, which is far slower, because it is outside any function; put it in a `fn`, and call that";
            return Some(self.outer_loop.get())
                .filter(|position| !position.is_none())
                .map(|position| (position, text.to_owned()));
        };
        let title = function.title();
        let cure = if obstacle.is_of_construct {
            "move that out of the function, or put the loops that take the time in a `fn` of their own"
        } else {
            "change that part, or put the loops that take the time in a `fn` of their own"
        };
        let text = format!(
            "{title} runs in the interpreter, which is far slower, because {}; {cure}",
            obstacle.reason
        );
        Some((obstacle.position.or_else(function.definition.body.start_position()), text))
    }
}
