//! The prompt.

use std::cell::RefCell;
use std::ops::ControlFlow;
use std::path::Path;
use std::rc::Rc;

use std::time::Instant;

use anyhow::Context;
use rustyline::error::ReadlineError;
use rustyline::history::FileHistory;
use rustyline::{ColorMode, CompletionType, Config, Editor};

use super::editor::{COMMANDS, EditorHelper, asked_about};
use super::history::{HistoryFile, MAX_ENTRIES};
use super::terminal::Terminal;
use crate::script::{Console, Error, ErrorKind, Settings, Workbench};

/// How much of a long value is shown.
const SHOWN_LINES: usize = 40;
const SHOWN_CHARS: usize = 4000;

pub(super) struct Repl {
    workbench: Rc<RefCell<Workbench>>,
    settings: Settings,
    terminal: Rc<Terminal>,
    editor: Editor<EditorHelper, FileHistory>,
    entries: usize,
}

impl Repl {
    pub(super) fn new(
        workbench: Workbench,
        settings: Settings,
        terminal: Rc<Terminal>,
        color: bool,
    ) -> anyhow::Result<Self> {
        let config = Config::builder()
            .max_history_size(MAX_ENTRIES)?
            .completion_type(CompletionType::List)
            .completion_show_all_if_ambiguous(true)
            .color_mode(if color { ColorMode::Forced } else { ColorMode::Enabled })
            .build();
        let mut editor = Editor::with_config(config).context("cannot use the terminal")?;
        let workbench = Rc::new(RefCell::new(workbench));
        editor.set_helper(Some(EditorHelper { workbench: Rc::clone(&workbench), color }));
        Ok(Self { workbench, settings, terminal, editor, entries: 0 })
    }

    pub(super) fn run(mut self) -> anyhow::Result<()> {
        let terminal = Rc::clone(&self.terminal);
        let no_history =
            |cause: String| terminal.note(&format!("the history is not being kept: {cause}"));
        let opened = HistoryFile::open(self.editor.history_mut());
        let mut history = opened.map_err(no_history).unwrap_or_else(|()| HistoryFile::none());
        terminal.remark(concat!(
            "heurpad ",
            env!("CARGO_PKG_VERSION"),
            ". Type help for a tour, or quit to leave."
        ));
        loop {
            let entry = match self.editor.readline(">> ") {
                Ok(entry) if !entry.trim().is_empty() => entry,
                Ok(_) | Err(ReadlineError::Interrupted) => continue,
                Err(ReadlineError::Io(error))
                    if error.kind() == std::io::ErrorKind::InvalidData =>
                {
                    terminal.note("that input was not UTF-8 text");
                    continue;
                }
                Err(ReadlineError::Eof) => break,
                Err(error) => return Err(error).context("cannot read from the terminal"),
            };
            history.add(entry.trim_end(), self.editor.history_mut()).unwrap_or_else(no_history);
            self.settings.alarm.reset();
            match self.respond(entry.trim()) {
                Ok(ControlFlow::Continue(())) => {}
                Ok(ControlFlow::Break(())) => break,
                Err(error) if error.kind == ErrorKind::Finished => break,
                Err(error) if error.kind == ErrorKind::Interrupted => {
                    terminal.remark("\rInterrupted. Your variables are kept.")
                }
                Err(error) => terminal.report(&error),
            }
        }
        std::mem::forget(self.workbench);
        Ok(())
    }

    fn respond(&mut self, entry: &str) -> Result<ControlFlow<()>, Error> {
        let (word, rest) = entry
            .split_once(char::is_whitespace)
            .map_or((entry, ""), |(word, rest)| (word, rest.trim()));
        let is_name = rest.chars().all(|c| c.is_alphanumeric() || c == '_');
        match (word.trim_end_matches(';'), rest) {
            (":quit" | ":q" | ":exit" | "quit" | "exit" | "quit()" | "exit()", "") => {
                return Ok(ControlFlow::Break(()));
            }
            (":help" | "help", name) if is_name => self.workbench.borrow_mut().help(name)?,
            (":vars", "") => self.list_variables()?,
            (":reset", "") => {
                self.workbench
                    .replace(Workbench::with_console(self.settings.clone(), self.terminal.clone()));
                self.terminal.remark("Every variable and function is forgotten.");
            }
            (":load", file) if !file.is_empty() => {
                self.workbench.borrow_mut().run_file(path_of(file))?
            }
            (":save", file) if !file.is_empty() => self.save(path_of(file))?,
            (":time", code) if !code.is_empty() => {
                let started = Instant::now();
                self.evaluate(code)?;
                self.terminal.remark(&format!("took {:.2?}", started.elapsed()));
            }
            (command, _) if command.starts_with(':') => return Err(misused(command)),
            _ => match asked_about(entry) {
                Some(name) => self.workbench.borrow_mut().help(name)?,
                None => self.evaluate(entry)?,
            },
        }
        Ok(ControlFlow::Continue(()))
    }

    fn evaluate(&mut self, code: &str) -> Result<(), Error> {
        self.entries += 1;
        let value =
            self.workbench.borrow_mut().run_entry(&format!("<entry {}>", self.entries), code)?;
        self.terminal.print_value(value.map(|text| cut(&text)))
    }

    fn list_variables(&self) -> Result<(), Error> {
        let all = self.workbench.borrow().definitions();
        let width = |column: usize| all.iter().map(|row| row[column].len()).max().unwrap_or(0);
        let line = |[name, kind, text]: &[String; 3]| {
            format!("{name:0$}  {kind:1$}  {text}", width(0), width(1))
        };
        let text = all.iter().map(line).collect::<Vec<_>>().join("\n");
        self.terminal.print_value(Some(if all.is_empty() {
            "Nothing is defined yet.".to_owned()
        } else {
            text
        }))
    }

    fn save(&self, path: &Path) -> Result<(), Error> {
        let agrees = |answer: String| ["y", "yes"].contains(&answer.trim().to_lowercase().as_str());
        if path.is_file()
            && !self
                .terminal
                .ask(&format!("Replace {}? (y/n) ", path.display()))
                .is_some_and(agrees)
        {
            self.terminal.remark("Nothing was saved.");
            return Ok(());
        }
        self.workbench.borrow().save_transcript(path)?;
        self.terminal.remark(&format!("Saved {}.", path.display()));
        Ok(())
    }
}

fn path_of(typed: &str) -> &Path {
    Path::new(typed.trim_matches(['"', '\'']))
}

fn misused(command: &str) -> Error {
    let usage =
        "the commands are :help NAME, :vars, :load FILE, :save FILE, :time CODE, :reset and :quit";
    let problem =
        if COMMANDS.contains(&command) { "is not used like that" } else { "is not a command" };
    Error::bare(format!("`{command}` {problem}\n{usage}"))
}

fn cut(text: &str) -> String {
    let by_lines = text.match_indices('\n').nth(SHOWN_LINES - 1).map(|(at, _)| at);
    let by_chars = text.char_indices().nth(SHOWN_CHARS).map(|(at, _)| at);
    let Some(end) = by_lines.into_iter().chain(by_chars).min() else { return text.to_owned() };
    let left = match text[end..].trim_end().matches('\n').count() {
        0 => format!("{} more characters", text[end..].chars().count()),
        lines => format!("{lines} more lines"),
    };
    format!("{}\n... {left}; print(ans) shows everything", &text[..end])
}
