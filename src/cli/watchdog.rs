//! The threads that ring the alarm: one for Ctrl-C, and one for `--max-seconds`.
//!
//! A script stops by itself when the alarm rings, unless it is waiting for the system, as when no
//! one reads its output. If there is no prompt to return to, the process is then ended from here.

use std::io::{self, Write};
use std::sync::Arc;
use std::time::Duration;
use std::{process, thread};

use crate::script::{Alarm, Error};

pub(super) const INTERRUPTED: u8 = 130;

/// How long a script has to stop by itself.
const GRACE: Duration = Duration::from_millis(200);

pub(super) fn catch_interrupts(alarm: Arc<Alarm>, has_prompt: bool) {
    // If no handler can be set, Ctrl-C still ends the process.
    let _ = ctrlc::set_handler(move || {
        alarm.interrupt();
        if !has_prompt {
            thread::sleep(GRACE);
            process::exit(INTERRUPTED.into());
        }
    });
}

pub(super) fn keep_time(alarm: Arc<Alarm>, limit: f64, has_prompt: bool) {
    // Without this thread, the evaluator and the searches still watch the clock.
    let _ = thread::Builder::new().spawn(move || {
        while alarm.ring_if_late().is_none_or(|overdue| has_prompt || overdue < GRACE) {
            thread::sleep(Alarm::INTERVAL);
        }
        let _ = writeln!(io::stderr(), "{}", Error::out_of_time(limit));
        process::exit(1)
    });
}
