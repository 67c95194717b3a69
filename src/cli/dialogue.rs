//! The answer to one entry, which is a command or code, at the prompt or in a notebook.

use std::cell::RefCell;
use std::ops::ControlFlow;
use std::path::Path;
use std::rc::Rc;
use std::time::Instant;

use super::editor::{COMMANDS, asked_about};
use crate::script::{Console, Error, Settings, Workbench};

/// How much of a long value is shown.
const SHOWN_LINES: usize = 40;
const SHOWN_CHARS: usize = 4000;

pub(super) const INTERRUPTION: &str = "Interrupted. Your variables are kept.";

/// A console on which entries are answered.
pub(super) trait Screen: Console {
    /// Shows an entry's value, if it has one.
    fn print_value(&self, value: Option<String>) -> Result<(), Error>;

    /// Whether the value of this code is to be shown, and to become `ans`.
    fn wants_value(&self, _code: &str) -> bool {
        true
    }

    /// Says a line that is no part of the results.
    fn remark(&self, text: &str);
}

pub(super) struct Dialogue {
    pub(super) workbench: Rc<RefCell<Workbench>>,
    pub(super) settings: Settings,
    pub(super) screen: Rc<dyn Screen>,
    /// An error names its code by this word and the count of `entries`, as in `<entry 3>`.
    pub(super) noun: &'static str,
    pub(super) entries: usize,
}

impl Dialogue {
    /// `Break` means that the user wants to leave.
    pub(super) fn respond(&mut self, entry: &str) -> Result<ControlFlow<()>, Error> {
        let trimmed = entry.trim();
        let (word, rest) = trimmed
            .split_once(char::is_whitespace)
            .map_or((trimmed, ""), |(word, rest)| (word, rest.trim()));
        let is_name = rest.chars().all(|c| c.is_alphanumeric() || c == '_');
        match (word.trim_end_matches(';'), rest) {
            (":quit" | ":q" | ":exit" | "quit" | "exit" | "quit()" | "exit()", "") => {
                return Ok(ControlFlow::Break(()));
            }
            (":help" | "help", topic) if is_name => self.workbench.borrow_mut().help(topic)?,
            (":vars", "") => self.list_variables()?,
            (":reset", "") => {
                self.workbench
                    .replace(Workbench::with_console(self.settings.clone(), self.screen.clone()));
                self.screen.remark("Every variable and function is forgotten.");
            }
            (":load", file) if !file.is_empty() => {
                self.workbench.borrow_mut().run_file(path_of(file))?
            }
            (":save", file) if !file.is_empty() => self.save(path_of(file))?,
            (":time", code) if !code.is_empty() => {
                let started = Instant::now();
                self.evaluate(code)?;
                self.screen.remark(&format!("took {:.2?}", started.elapsed()));
            }
            (":profile", code) if !code.is_empty() => {
                self.workbench.borrow().start_profile();
                let result = self.evaluate(code);
                self.workbench
                    .borrow()
                    .end_profile()
                    .iter()
                    .for_each(|table| self.screen.remark(table));
                result?;
            }
            (command, _) if command.starts_with(':') => return Err(misused(command)),
            _ => match asked_about(entry) {
                Some(topic) => self.workbench.borrow_mut().help(topic)?,
                None => self.evaluate(entry)?,
            },
        }
        Ok(ControlFlow::Continue(()))
    }

    fn evaluate(&mut self, code: &str) -> Result<(), Error> {
        self.entries += 1;
        let name = format!("<{} {}>", self.noun, self.entries);
        if !self.screen.wants_value(code) {
            return self.workbench.borrow_mut().run_stream(&name, code.as_bytes());
        }
        let value = self.workbench.borrow_mut().run_entry(&name, code)?;
        self.screen.print_value(value.map(|text| cut(&text)))
    }

    fn list_variables(&self) -> Result<(), Error> {
        let all = self.workbench.borrow().definitions();
        let width = |column: usize| all.iter().map(|row| row[column].len()).max().unwrap_or(0);
        let line = |[name, kind, text]: &[String; 3]| {
            format!("{name:0$}  {kind:1$}  {text}", width(0), width(1))
        };
        let text = all.iter().map(line).collect::<Vec<_>>().join("\n");
        self.screen.print_value(Some(if all.is_empty() {
            "Nothing is defined yet.".to_owned()
        } else {
            text
        }))
    }

    fn save(&self, path: &Path) -> Result<(), Error> {
        let agrees = |answer: String| ["y", "yes"].contains(&answer.trim().to_lowercase().as_str());
        if path.is_file()
            && !self.screen.ask(&format!("Replace {}? (y/n) ", path.display())).is_some_and(agrees)
        {
            self.screen.remark("Nothing was saved.");
            return Ok(());
        }
        self.workbench.borrow().save_transcript(path)?;
        self.screen.remark(&format!("Saved {}.", path.display()));
        Ok(())
    }
}

fn path_of(typed: &str) -> &Path {
    Path::new(typed.trim_matches(['"', '\'']))
}

fn misused(command: &str) -> Error {
    let usage = "the commands are :help NAME, :vars, :load FILE, :save FILE, :time CODE, :profile CODE, :reset and :quit";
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
