//! Results go to standard output; errors, notes and progress to standard error.

use std::cell::{Cell, RefCell};
use std::io::{self, IsTerminal, Write};
use std::time::Duration;

use indicatif::{HumanCount, ProgressBar, ProgressStyle};

use crate::script::{Console, Error, ErrorKind, Progress};

const PROGRESS_DELAY: Duration = Duration::from_millis(500);
const PROGRESS_INTERVAL: Duration = Duration::from_millis(100);

pub(super) struct Terminal {
    color: bool,
    shows_progress: bool,
    bar: RefCell<Option<ProgressBar>>,
    /// How far into the search the bar is next drawn.
    next_draw: Cell<Duration>,
}

impl Terminal {
    pub(super) fn new(color: bool) -> Self {
        Self {
            color,
            shows_progress: io::stderr().is_terminal(),
            bar: RefCell::default(),
            next_draw: PROGRESS_DELAY.into(),
        }
    }

    pub(super) fn report(&self, error: &Error) {
        if error.kind != ErrorKind::OutputClosed {
            self.remark(error.text(self.color));
        }
    }

    pub(super) fn print_value(&self, value: Option<String>) -> Result<(), Error> {
        match value.map(|text| self.print(&text)) {
            Some(Err(error)) if error.kind() != io::ErrorKind::BrokenPipe => {
                Err(Error::bare(format!("cannot write the output: {error}")))
            }
            _ => Ok(()),
        }
    }

    /// There is no one to tell if standard error cannot be written.
    pub(super) fn remark(&self, text: &str) {
        let _ = self.without_bar(|| writeln!(io::stderr(), "{text}"));
    }

    fn without_bar<T>(&self, write: impl FnOnce() -> T) -> T {
        match &*self.bar.borrow() {
            Some(bar) => bar.suspend(write),
            None => write(),
        }
    }
}

impl Console for Terminal {
    fn print(&self, text: &str) -> io::Result<()> {
        self.without_bar(|| writeln!(io::stdout(), "{text}"))
    }

    fn note(&self, text: &str) {
        self.remark(&format!(
            "{}: {text}",
            if self.color { "\x1b[1;36mnote\x1b[0m" } else { "note" }
        ));
    }

    fn progress(&self, task: &str, Progress { nodes, elapsed, bound, share_done }: Progress) {
        if !self.shows_progress || elapsed < self.next_draw.get() {
            return;
        }
        self.next_draw.set(elapsed + PROGRESS_INTERVAL);
        let rate = HumanCount((nodes as f64 / elapsed.as_secs_f64()) as u64);
        let bound = bound
            .map(|bound| format!(", bound {}", (bound * 100.0).round() / 100.0))
            .unwrap_or_default();
        let style = || ProgressStyle::with_template("{msg}").expect("the template is valid");
        let mut bar = self.bar.borrow_mut();
        let bar = bar.get_or_insert_with(|| ProgressBar::no_length().with_style(style()));
        bar.set_message(match share_done {
            Some(share) => {
                let filled = "#".repeat((share.min(1.0) * 30.0) as usize);
                format!("{task}: building a table [{filled:-<30}] {:.0}%", share * 100.0)
            }
            None => format!("{task}: {} nodes, {rate} a second{bound}", HumanCount(nodes)),
        });
    }

    fn end_progress(&self) {
        self.next_draw.set(PROGRESS_DELAY);
        if let Some(bar) = self.bar.take() {
            bar.finish_and_clear();
        }
    }

    fn ask(&self, prompt: &str) -> Option<String> {
        if io::stdin().is_terminal() {
            return rustyline::DefaultEditor::new().ok()?.readline(prompt).ok();
        }
        io::stdin().lines().next()?.ok()
    }
}
