//! The Workbench's only contact with a person.

use std::cell::RefCell;
use std::io;
use std::path::Path;
use std::time::Instant;

use super::settings::Settings;
use crate::report::Markup;
use crate::search::Progress;

/// How far an experiment has come.
#[derive(Clone, Copy, Debug)]
pub(crate) struct RunsDone {
    /// Those that a journal held.
    pub(crate) earlier: usize,
    /// Those done since `since`.
    pub(crate) now: usize,
    pub(crate) since: Instant,
    pub(crate) all: usize,
}

pub(crate) trait Console {
    /// One result, to which the console adds a newline.
    fn print(&self, text: &str) -> io::Result<()>;

    /// A remark that is no part of the results.
    fn note(&self, text: &str);

    /// Whether it can show pictures and HTML, as a notebook can.
    fn shows_markup(&self) -> bool {
        false
    }

    /// Gives what to show in place of the next result's text.
    fn attach(&self, _markup: Markup) {}

    /// Called often while a search runs.
    fn progress(&self, _task: &str, _progress: Progress) {}

    fn end_progress(&self) {}

    /// Called often while an experiment runs, and with `None` at its end.
    fn runs_done(&self, _runs: Option<RunsDone>) {}

    /// Runs a script in a process of its own, and gives what it printed or why it failed. `None` if
    /// this program is not heurpad.
    fn run_process(&self, _script: &Path, _settings: &Settings) -> Option<Result<String, String>> {
        None
    }

    /// A line of a script's own, which is no part of the results.
    fn print_error(&self, text: &str);

    /// A line from the person, without its ending; `None` if there is no one, or they gave up.
    fn ask(&self, _prompt: &str) -> Option<String> {
        None
    }

    /// As `ask`, but the prompt is shown to a program too.
    fn read_line(&self, prompt: &str) -> io::Result<Option<String>> {
        Ok(self.ask(prompt))
    }
}

/// Keeps what a script says, for a program to collect.
#[derive(Default)]
pub(crate) struct Recorder {
    pub(crate) output: RefCell<String>,
    pub(crate) notes: RefCell<Vec<String>>,
}

impl Console for Recorder {
    fn print(&self, text: &str) -> io::Result<()> {
        self.output.borrow_mut().extend([text, "\n"]);
        Ok(())
    }

    fn note(&self, text: &str) {
        self.notes.borrow_mut().push(text.to_owned());
    }

    fn print_error(&self, text: &str) {
        self.note(text);
    }
}
