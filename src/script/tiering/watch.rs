//! Decides, while machine code runs, whether it should hand back to the evaluator.

use std::cell::Cell;
use std::time::Duration;

use crate::jit::{Progress, Verdict};
use crate::script::runtime::{Session, TRIAL};

/// How long output may wait, and a turn may go on after Ctrl-C.
const LONGEST_WAIT: Duration = Duration::from_millis(200);

/// About what it takes to copy a word out and in again, times the share of the time that this may take.
const PAUSE_NANOS_PER_WORD: u64 = 30 * 40;

/// A loop runs so many times as long as it last took to go in and out, before it pauses again.
const PASSINGS_PER_STINT: u32 = 40;

/// Code that copies long arrays for so many polls in a row probably does so where the evaluator would not.
const MAX_COPYING_POLLS: u32 = 32;

pub(super) struct Watch<'a> {
    session: &'a Session,
    is_loop: bool,
    /// The evaluator's nanoseconds for a turn or a call, if they are known.
    turn_nanos: Option<f64>,
    /// How long a loop runs before it pauses, so that Ctrl-C loses little.
    stint: Duration,
    /// The time and the turn from which its pace is measured. That leaves out the first copy of a long array.
    start: Cell<(Duration, i64)>,
    pub(super) is_judged: Cell<bool>,
    copying_polls: Cell<u32>,
    /// When it was first asked to stop, or output began to wait.
    stopping_since: Cell<Option<Duration>>,
    waiting_since: Cell<Option<Duration>>,
    /// Whether the code has proved slower than the evaluator.
    pub(super) is_slower: Cell<bool>,
}

impl<'a> Watch<'a> {
    pub(super) fn new(
        session: &'a Session,
        is_loop: bool,
        first: i64,
        turn_nanos: Option<f64>,
        last_passing: Duration,
    ) -> Self {
        let (is_judged, copying_polls, stopping_since, waiting_since, is_slower) =
            Default::default();
        Self {
            session,
            is_loop,
            turn_nanos,
            stint: LONGEST_WAIT.max(PASSINGS_PER_STINT * last_passing),
            start: Cell::new((Duration::ZERO, first)),
            is_judged,
            copying_polls,
            stopping_since,
            waiting_since,
            is_slower,
        }
    }

    pub(super) fn poll(&self, progress: Progress) -> Verdict {
        let is_overdue = |since: &Cell<Option<Duration>>| {
            since.set(since.get().or(Some(progress.time)));
            progress.time.saturating_sub(since.get().unwrap_or_default()) > LONGEST_WAIT
        };
        let leave = if self.is_loop { Verdict::Pause } else { Verdict::Fault };
        // Leaving a loop keeps what it has done. It must not take long, if the script is to stop.
        let is_cheap = Duration::from_nanos(progress.words as u64 * PAUSE_NANOS_PER_WORD)
            < progress.time.max(LONGEST_WAIT);
        if self.session.check().is_err() {
            return if is_overdue(&self.stopping_since) || progress.words > 1 << 23 {
                Verdict::Fault
            } else {
                leave
            };
        }
        if !self.session.has_room(0) {
            return Verdict::Fault;
        }
        self.judge(progress);
        // The turn may never end, if each of its steps copies more than the last.
        if self.is_slower.get()
            && self.copying_polls.get() > MAX_COPYING_POLLS
            && is_overdue(&self.stopping_since)
        {
            return Verdict::Fault;
        }
        let holds_up_output = self.session.output.is_waiting() && is_overdue(&self.waiting_since);
        // A turn that is cut short by Ctrl-C loses all since the last pause.
        let may_lose_much = self.is_loop && progress.time > self.stint && is_cheap;
        if self.is_slower.get() || holds_up_output || may_lose_much { leave } else { Verdict::GoOn }
    }

    fn judge(&self, progress: Progress) {
        self.copying_polls.set(if progress.is_copying { self.copying_polls.get() + 1 } else { 0 });
        let is_copying = self.copying_polls.get() > MAX_COPYING_POLLS;
        if self.copying_polls.get() == 1 && !self.is_judged.get() && self.start.get().0 < 8 * TRIAL
        {
            self.start.set((progress.time, progress.turn));
        }
        let (began, first) = self.start.get();
        let time = progress.time.saturating_sub(began);
        let is_slower = match self.turn_nanos {
            nanos if is_copying && (!self.is_loop || nanos.is_none()) => true,
            Some(nanos) if time > TRIAL && (!self.is_judged.replace(true) || is_copying) => {
                time.as_nanos() as f64 > 1.25 * nanos * (progress.turn - first + 1) as f64
            }
            _ => false,
        };
        self.is_slower.set(self.is_slower.get() || is_slower);
    }
}
