//! Results go to standard output; errors, notes and progress to standard error.

use std::cell::RefCell;
use std::io::{self, BufRead, BufReader, IsTerminal, Read, Stdin, Write};
use std::path::Path;
use std::sync::{Arc, LazyLock, Mutex, PoisonError};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};
use rustyline::error::ReadlineError;

use super::dialogue::Screen;
use super::progress::{Change, Meter};
use crate::report::visible;
use crate::script::{Alarm, Console, Error, ErrorKind, Progress, RunsDone, Settings};

/// A long text is written in parts of this many bytes, between which it can be stopped.
const PART_BYTES: usize = 16 << 10;

pub(super) struct Terminal {
    pub(super) alarm: Arc<Alarm>,
    color: bool,
    is_under_test: bool,
    shows_progress: bool,
    bar: RefCell<Option<ProgressBar>>,
    meter: Meter,
}

impl Terminal {
    pub(super) fn new(color: bool, is_under_test: bool) -> Self {
        Self {
            alarm: Arc::default(),
            color,
            is_under_test,
            shows_progress: io::stderr().is_terminal(),
            bar: RefCell::default(),
            meter: Meter::default(),
        }
    }

    pub(super) fn report(&self, error: &Error) {
        if error.kind != ErrorKind::Finished {
            self.remark(error.text(self.color));
        }
    }

    /// Draws the line of progress, if that is due.
    pub(super) fn show(&self, elapsed: Duration, line: impl Fn() -> String) {
        self.update(self.meter.if_due(elapsed, &line));
    }

    fn update(&self, change: Change) {
        match change {
            Change::Show(line) if self.shows_progress => {
                let style =
                    || ProgressStyle::with_template("{msg}").expect("the template is valid");
                let mut bar = self.bar.borrow_mut();
                bar.get_or_insert_with(|| ProgressBar::no_length().with_style(style()))
                    .set_message(line);
            }
            Change::Clear => self.bar.take().iter().for_each(ProgressBar::finish_and_clear),
            Change::Show(_) | Change::Keep => {}
        }
    }

    /// Ctrl-C and the time limit end the wait.
    fn line_from_pipe(&self) -> io::Result<Option<String>> {
        static INPUT: LazyLock<Mutex<BufReader<Stdin>>> =
            LazyLock::new(|| BufReader::new(io::stdin()).into());
        let read = || {
            INPUT.lock().unwrap_or_else(PoisonError::into_inner).by_ref().lines().next().transpose()
        };
        let is_at_hand = INPUT.try_lock().is_ok_and(|input| input.buffer().contains(&b'\n'));
        if is_at_hand { read() } else { self.alarm.wait_for(read).unwrap_or(Ok(None)) }
    }

    fn without_bar<T>(&self, write: impl FnOnce() -> T) -> T {
        match &*self.bar.borrow() {
            Some(bar) => bar.suspend(write),
            None => write(),
        }
    }
}

impl Screen for Terminal {
    fn print_value(&self, value: Option<String>) -> Result<(), Error> {
        match value.map(|text| self.print(&text)) {
            Some(Err(error)) if error.kind() != io::ErrorKind::BrokenPipe => {
                Err(Error::bare(format!("cannot write the output: {error}")))
            }
            _ => Ok(()),
        }
    }

    /// Writes a line to standard error. A failure is ignored, since there is nowhere to report it.
    fn remark(&self, text: &str) {
        let _ = self.without_bar(|| writeln!(io::stderr(), "{text}"));
    }
}

impl Console for Terminal {
    fn print(&self, text: &str) -> io::Result<()> {
        self.without_bar(|| {
            let (mut out, mut rest) = (io::stdout().lock(), text);
            while rest.len() > PART_BYTES {
                let (part, later) = rest.split_at(rest.floor_char_boundary(PART_BYTES));
                out.write_all(part.as_bytes())?;
                rest = if self.alarm.has_rung() { "" } else { later };
            }
            writeln!(out, "{rest}")
        })
    }

    fn note(&self, text: &str) {
        let text = visible(text.to_owned());
        self.remark(&format!(
            "{}: {text}",
            if self.color { "\x1b[1;36mnote\x1b[0m" } else { "note" }
        ));
    }

    fn print_error(&self, text: &str) {
        self.remark(text);
    }

    fn progress(&self, task: &str, progress: Progress) {
        self.update(self.meter.progress(task, progress));
    }

    fn end_progress(&self) {
        self.update(self.meter.end_progress());
    }

    fn runs_done(&self, runs: Option<RunsDone>) {
        self.update(self.meter.runs_done(runs));
    }

    fn run_process(&self, script: &Path, settings: &Settings) -> Option<Result<String, String>> {
        Some(super::testing::rerun(script, settings))
    }

    fn ask(&self, prompt: &str) -> Option<String> {
        if self.is_under_test {
            self.report(&Error::bare("the script waits for input, and a test gives it none"));
            std::process::exit(1);
        }
        if io::stdin().is_terminal() {
            return self
                .without_bar(|| rustyline::DefaultEditor::new().ok()?.readline(prompt).ok());
        }
        self.line_from_pipe().ok()?
    }

    fn read_line(&self, prompt: &str) -> io::Result<Option<String>> {
        if self.is_under_test {
            return Ok(self.ask(prompt));
        }
        if io::stdin().is_terminal() && io::stdout().is_terminal() {
            let mut editor = rustyline::DefaultEditor::new().map_err(io::Error::other)?;
            return match self.without_bar(|| editor.readline(prompt)) {
                Ok(line) => Ok(Some(line)),
                Err(ReadlineError::Eof) => Ok(None),
                Err(ReadlineError::Interrupted) => {
                    self.alarm.interrupt();
                    Ok(None)
                }
                Err(error) => Err(io::Error::other(error)),
            };
        }
        write!(io::stdout(), "{prompt}").and_then(|()| io::stdout().flush())?;
        self.line_from_pipe()
    }
}
