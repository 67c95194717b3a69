//! Indents the lines of an entry as they are typed.

use rustyline::{
    Cmd, ConditionalEventHandler, Event, EventContext, KeyCode, KeyEvent, Modifiers, Movement,
    RepeatCount,
};

use crate::script::tokens;

const LEVEL: &str = "    ";

/// Handles Enter, and Backspace, which takes away one level.
pub(super) struct Indentation;

impl ConditionalEventHandler for Indentation {
    fn handle(
        &self,
        event: &Event,
        _: RepeatCount,
        _: bool,
        context: &EventContext,
    ) -> Option<Cmd> {
        let typed = Some(context.line()).filter(|line| line.len() == context.pos())?;
        let depth = open_brackets(typed).filter(|&depth| depth > 0)?;
        if event.get(0) == Some(&KeyEvent(KeyCode::Backspace, Modifiers::NONE)) {
            let is_blank = typed.rsplit_once('\n')?.1.trim().is_empty() && typed.ends_with(LEVEL);
            return is_blank.then_some(Cmd::Dedent(Movement::WholeLine));
        }
        (!is_given_up(&format!("{typed}\n")))
            .then(|| Cmd::Insert(1, format!("\n{}", LEVEL.repeat(depth))))
    }
}

/// `None` within a string or a comment, where spaces would count.
fn open_brackets(code: &str) -> Option<usize> {
    tokens(code).try_fold(0_usize, |depth, token| match token.text {
        _ if token.open => None,
        "(" | "[" | "{" | "#{" => Some(depth + 1),
        ")" | "]" | "}" => depth.checked_sub(1),
        _ => Some(depth),
    })
}

/// Two empty lines end an entry whatever it holds, so that a user can get out of an unclosed bracket.
pub(super) fn is_given_up(entry: &str) -> bool {
    entry[entry.trim_end().len()..].matches('\n').count() >= 3
}
