//! `--jupyter-pipes`: the process behind the Jupyter kernel in `python/`.
//!
//! Each line of standard input is a request, `[kind, text]` in JSON. Each reply is an object on a
//! line of standard output, after [`MARK`]. The two sides ship in one wheel, so this may change.
//!
//! | request | text | `done`, the last reply to it, holds |
//! |---|---|---|
//! | `run` | a cell; its number and whether it is silent are two more items | `error`, if there is one |
//! | `evaluate` | an expression, which is no part of the user's work | its `text`, or `error` |
//! | `complete` | a cell up to the cursor | `matches`, and the character at which they `start` |
//! | `inspect` | a cell up to the end of the word at the cursor | nothing; help is printed first |
//! | `check` | a cell | `goes_on`, whether it needs another line |
//!
//! The replies that may come before `done` are `stdout` and `progress`, with a `text`;
//! `display` and `value`, with `data` and `metadata` by media type; and `ask`, with a `text`, which waits for the
//! request `answer`. The request `interrupt` may come at any time, and has no reply.

use std::cell::{Cell, RefCell};
use std::io::{self, Write};
use std::ops::ControlFlow;
use std::path::Path;
use std::rc::Rc;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, Sender};
use std::{process, thread};

use serde_json::{Value as Json, json};

use super::dialogue::{Dialogue, INTERRUPTION, Screen};
use super::editor::{completions, goes_on};
use super::progress::{Change, Meter};
use crate::report::{Markup, visible};
use crate::script::{
    Alarm, Console, Error, ErrorKind, Progress, RunsDone, Settings, TokenKind, Workbench, tokens,
};

/// Tells a reply from what a script has saved to `/dev/stdout`.
const MARK: &str = "\x1eheurpad ";

pub(super) fn serve() -> io::Result<()> {
    let (settings, (sender, requests)) = (Settings::default(), mpsc::channel());
    let alarm = Arc::clone(&settings.alarm);
    thread::Builder::new().spawn(move || listen(&sender, &alarm))?;
    let notebook = Rc::new(Notebook {
        requests,
        meter: Meter::default(),
        markup: Cell::new(None),
        is_silent: Cell::new(false),
    });
    let workbench =
        Rc::new(RefCell::new(Workbench::with_console(settings.clone(), notebook.clone())));
    let mut dialogue =
        Dialogue { workbench, settings, screen: notebook.clone(), noun: "cell", entries: 0 };
    while let Ok(request) = notebook.requests.recv() {
        let text = request[1].as_str().unwrap_or_default();
        let mut reply = match request[0].as_str().unwrap_or_default() {
            "run" => {
                dialogue.entries = request[2].as_u64().unwrap_or(0).saturating_sub(1) as usize;
                notebook.is_silent.set(request[3] == true);
                json!({ "error": run(text, &mut dialogue) })
            }
            "evaluate" => match dialogue.workbench.borrow_mut().run_named("<expression>", text) {
                Ok(value) => json!({ "text": value.as_deref().unwrap_or("()") }),
                Err(error) => json!({ "text": "", "error": failure(&error) }),
            },
            "complete" => complete(text, &dialogue.workbench.borrow()),
            "inspect" => {
                print_help(text, &mut dialogue.workbench.borrow_mut());
                json!({})
            }
            "check" => json!({ "goes_on": goes_on(text, &dialogue.workbench.borrow()) }),
            _ => return Err(io::Error::other(format!("{request} is not a request"))),
        };
        // An interrupt may have come between a value's markup and its text.
        notebook.markup.take();
        reply["kind"] = "done".into();
        send(&reply)?;
    }
    Ok(())
}

/// Reads requests while a cell runs. Ends the process when the kernel has gone, whatever is running.
fn listen(requests: &Sender<Json>, alarm: &Alarm) {
    for line in io::stdin().lines().map_while(Result::ok) {
        let request = serde_json::from_str::<Json>(&line).unwrap_or_default();
        match request[0].as_str() {
            Some("interrupt") => {
                alarm.interrupt();
                continue;
            }
            Some("answer") => {}
            // An interrupt that came too late for the last cell must not stop this one.
            _ => alarm.reset(),
        }
        let _ = requests.send(request);
    }
    process::exit(0)
}

/// Gives the cell's error, if it has one.
fn run(cell: &str, dialogue: &mut Dialogue) -> Option<Json> {
    let error = match dialogue.respond(cell) {
        Ok(ControlFlow::Continue(())) => return None,
        Ok(ControlFlow::Break(())) => {
            Error::bare("there is no prompt to leave\nuse Jupyter to shut down the kernel")
        }
        Err(error) => error,
    };
    failure(&error)
}

fn failure(error: &Error) -> Option<Json> {
    match error.kind {
        ErrorKind::Failed => {
            Some(json!({ "plain": error.text(false), "styled": error.text(true) }))
        }
        ErrorKind::Interrupted => Some(json!({ "plain": INTERRUPTION, "styled": INTERRUPTION })),
        ErrorKind::Finished => None,
    }
}

fn complete(typed: &str, workbench: &Workbench) -> Json {
    let (start, pairs) = completions(typed, workbench).unwrap_or((typed.len(), Vec::new()));
    let matches: Vec<String> = pairs.into_iter().map(|pair| pair.replacement).collect();
    json!({ "start": typed[..start].chars().count(), "matches": matches })
}

/// Prints the help on the last word, or else on the call that is open.
fn print_help(typed: &str, workbench: &mut Workbench) {
    let word = tokens(typed).last().filter(|token| token.kind == TokenKind::Name);
    let signature = workbench.vocabulary().signature(typed);
    let called = signature.as_deref().and_then(|signature| signature.split('(').next());
    for name in word.map(|word| word.text).into_iter().chain(called) {
        if workbench.help(name).is_ok() {
            break;
        }
    }
}

fn send(reply: &Json) -> io::Result<()> {
    io::stdout().write_all(format!("{MARK}{reply}\n").as_bytes())
}

/// The console of a notebook. If a reply cannot be sent, the kernel has gone, and `listen` ends the
/// process.
struct Notebook {
    requests: Receiver<Json>,
    meter: Meter,
    markup: Cell<Option<Markup>>,
    is_silent: Cell<bool>,
}

impl Notebook {
    fn update(&self, change: Change) {
        let line = match change {
            Change::Keep => return,
            Change::Show(line) => line,
            Change::Clear => String::new(),
        };
        let _ = send(&json!({ "kind": "progress", "text": line }));
    }
}

/// A reply that shows a value.
fn shown(kind: &str, text: &str, markup: Option<Markup>) -> Json {
    let mut reply = json!({ "kind": kind, "data": { "text/plain": text }, "metadata": {} });
    match markup {
        Some(Markup::Picture { svg, png, width }) => {
            reply["data"]["image/svg+xml"] = svg.into();
            reply["data"]["image/png"] = png.into();
            reply["metadata"]["image/png"] = json!({ "width": width as u64 });
        }
        Some(Markup::Html(html)) => reply["data"]["text/html"] = html.into(),
        None => {}
    }
    reply
}

impl Screen for Notebook {
    fn print_value(&self, value: Option<String>) -> Result<(), Error> {
        let Some(text) = value else { return Ok(()) };
        send(&shown("value", &text, self.markup.take())).map_err(Error::bare)
    }

    /// As in IPython, a cell that ends with `;` has no value.
    fn wants_value(&self, code: &str) -> bool {
        let last = tokens(code).filter(|token| token.is_code()).last();
        !self.is_silent.get() && last.is_none_or(|token| token.text != ";")
    }

    /// It goes to standard output, since nbgrader fails a cell that writes to standard error.
    fn remark(&self, text: &str) {
        let _ = send(&json!({ "kind": "stdout", "text": format!("{text}\n") }));
    }
}

impl Console for Notebook {
    fn print(&self, text: &str) -> io::Result<()> {
        send(&match self.markup.take() {
            None => json!({ "kind": "stdout", "text": format!("{text}\n") }),
            markup => shown("display", text, markup),
        })
    }

    fn note(&self, text: &str) {
        self.remark(&format!("note: {}", visible(text.to_owned())));
    }

    fn print_error(&self, text: &str) {
        let _ = send(&json!({ "kind": "stderr", "text": format!("{text}\n") }));
    }

    fn shows_markup(&self) -> bool {
        true
    }

    fn attach(&self, markup: Markup) {
        self.markup.set(Some(markup));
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
        send(&json!({ "kind": "ask", "text": prompt })).ok()?;
        Some(self.requests.recv().ok()?[1].as_str()?.to_owned())
    }
}
