//! What happens while an entry is typed: colour, completion, hints, and lines that continue.

use std::borrow::Cow;
use std::cell::RefCell;
use std::rc::Rc;

use rustyline::completion::{Completer, FilenameCompleter, Pair};
use rustyline::highlight::{CmdKind, Highlighter};
use rustyline::hint::{Hint, Hinter};
use rustyline::validate::{ValidationContext, ValidationResult, Validator};
use rustyline::{Context, Helper};

use super::indentation::is_given_up;
use crate::script::{Completion, Token, TokenKind, Workbench, tokens};

pub(super) const COMMANDS: [&str; 8] =
    [":help", ":vars", ":load", ":save", ":time", ":profile", ":reset", ":quit"];

pub(super) struct EditorHelper {
    pub(super) workbench: Rc<RefCell<Workbench>>,
    pub(super) color: bool,
}

impl Helper for EditorHelper {}

/// The name that `name?` or `?name` asks about.
pub(super) fn asked_about(entry: &str) -> Option<&str> {
    let name = entry.trim().trim_matches('?').trim();
    let is_name = name.chars().all(|c| c.is_alphanumeric() || matches!(c, '_' | '.'));
    name.rsplit('.').next().filter(|_| entry.contains('?') && is_name)
}

/// Whether an entry needs another line.
pub(super) fn goes_on(entry: &str, workbench: &Workbench) -> bool {
    let code = [":time", ":profile"]
        .iter()
        .find_map(|it| entry.trim_start().strip_prefix(it))
        .unwrap_or(entry);
    let is_code = !code.trim_start().starts_with(':') && asked_about(code).is_none();
    is_code && !is_given_up(entry) && workbench.is_incomplete(code)
}

/// The ways to complete what has been `typed`, and the byte from which they replace it.
pub(super) fn completions(
    typed: &str,
    workbench: &Workbench,
) -> rustyline::Result<(usize, Vec<Pair>)> {
    if typed.starts_with(':') && !typed.contains(' ') {
        let known = COMMANDS.iter().filter(|command| command.starts_with(typed));
        return Ok((0, known.map(|command| pair(format!("{command} "))).collect()));
    }
    let completion = match typed.split_once(' ') {
        Some((command @ (":load" | ":save"), _)) => Completion::Path { start: command.len() + 1 },
        _ => workbench.vocabulary().complete(typed),
    };
    match completion {
        Completion::Words { start, words } => Ok((start, words.into_iter().map(pair).collect())),
        Completion::Path { start } => {
            // After an open quote, rustyline leaves the spaces in a name unescaped.
            let quoted = format!("\"{}", &typed[start..]);
            Ok((start, FilenameCompleter::new().complete_path(&quoted, quoted.len())?.1))
        }
    }
}

fn pair(word: String) -> Pair {
    Pair { display: word.trim_end_matches([':', ' ']).to_owned(), replacement: word }
}

impl Validator for EditorHelper {
    fn validate(&self, context: &mut ValidationContext) -> rustyline::Result<ValidationResult> {
        let goes_on = goes_on(context.input(), &self.workbench.borrow());
        Ok(if goes_on { ValidationResult::Incomplete } else { ValidationResult::Valid(None) })
    }
}

impl Completer for EditorHelper {
    type Candidate = Pair;

    fn complete(
        &self,
        line: &str,
        cursor: usize,
        _: &Context<'_>,
    ) -> rustyline::Result<(usize, Vec<Pair>)> {
        let typed = &line[..cursor];
        if typed.rsplit('\n').next().is_some_and(|own| own.trim().is_empty()) {
            return Ok((cursor, vec![pair("    ".to_owned())]));
        }
        completions(typed, &self.workbench.borrow())
    }
}

/// A hint that is shown after the cursor, and never inserted.
pub(super) struct Signature(String);

impl Hint for Signature {
    fn display(&self) -> &str {
        &self.0
    }

    fn completion(&self) -> Option<&str> {
        None
    }
}

impl Hinter for EditorHelper {
    type Hint = Signature;

    fn hint(&self, line: &str, cursor: usize, _: &Context<'_>) -> Option<Signature> {
        if cursor == line.len() && line.trim_end_matches(' ').ends_with('\n') {
            return Some(Signature("    (go on; or Ctrl-C to drop the entry)".to_owned()));
        }
        let signature = self.workbench.borrow().vocabulary().signature(&line[..cursor])?;
        Some(Signature(format!("\n  {signature}")))
    }
}

fn style(token: &Token, next: Option<&Token>) -> Option<&'static str> {
    match token.kind {
        TokenKind::Keyword => Some("35"),
        TokenKind::Text => Some("32"),
        TokenKind::Number => Some("33"),
        TokenKind::Comment => Some("2"),
        TokenKind::Name if next.is_some_and(|next| next.text == "(") => Some("36"),
        TokenKind::Name | TokenKind::Space | TokenKind::Mark => None,
    }
}

impl Highlighter for EditorHelper {
    fn highlight<'l>(&self, line: &'l str, _: usize) -> Cow<'l, str> {
        let all: Vec<Token> = tokens(line).collect();
        let paint = |(i, token): (usize, &Token)| match style(token, all.get(i + 1))
            .filter(|_| self.color)
        {
            Some(code) => format!("\x1b[{code}m{}\x1b[0m", token.text),
            None => token.text.to_owned(),
        };
        all.iter().enumerate().map(paint).collect::<String>().into()
    }

    fn highlight_hint<'h>(&self, hint: &'h str) -> Cow<'h, str> {
        if self.color { format!("\x1b[2m{hint}\x1b[0m").into() } else { hint.into() }
    }

    fn highlight_char(&self, _: &str, _: usize, kind: CmdKind) -> bool {
        self.color && kind != CmdKind::MoveCursor
    }
}
