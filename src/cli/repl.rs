//! The prompt.

use std::cell::RefCell;
use std::ops::ControlFlow;
use std::rc::Rc;

use anyhow::Context;
use rustyline::error::ReadlineError;
use rustyline::history::FileHistory;
use rustyline::{
    ColorMode, CompletionType, Config, Editor, EventHandler, KeyCode, KeyEvent, Modifiers,
};

use super::dialogue::{Dialogue, INTERRUPTION, Screen};
use super::editor::EditorHelper;
use super::history::{HistoryFile, MAX_ENTRIES};
use super::indentation::Indentation;
use super::terminal::Terminal;
use crate::script::{Console, ErrorKind, Settings, Workbench};

pub(super) struct Repl {
    dialogue: Dialogue,
    terminal: Rc<Terminal>,
    editor: Editor<EditorHelper, FileHistory>,
}

impl Repl {
    pub(super) fn new(
        workbench: Workbench,
        settings: Settings,
        terminal: Rc<Terminal>,
        color: bool,
    ) -> anyhow::Result<Self> {
        let config = Config::builder()
            .indent_size(4)
            .max_history_size(MAX_ENTRIES)?
            .completion_type(CompletionType::List)
            .completion_show_all_if_ambiguous(true)
            .color_mode(if color { ColorMode::Forced } else { ColorMode::Enabled })
            .build();
        let mut editor = Editor::with_config(config).context("cannot use the terminal")?;
        let workbench = Rc::new(RefCell::new(workbench));
        editor.set_helper(Some(EditorHelper { workbench: Rc::clone(&workbench), color }));
        for key in [KeyCode::Enter, KeyCode::Backspace].map(|code| KeyEvent(code, Modifiers::NONE))
        {
            editor.bind_sequence(key, EventHandler::Conditional(Box::new(Indentation)));
        }
        let dialogue =
            Dialogue { workbench, settings, screen: terminal.clone(), noun: "entry", entries: 0 };
        Ok(Self { dialogue, terminal, editor })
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
            self.dialogue.settings.alarm.reset();
            match self.dialogue.respond(entry.trim()) {
                Ok(ControlFlow::Continue(())) => {}
                Ok(ControlFlow::Break(())) => break,
                Err(error) if error.kind == ErrorKind::Finished => break,
                Err(error) if error.kind == ErrorKind::Interrupted => {
                    terminal.remark(&format!("\r{INTERRUPTION}"))
                }
                Err(error) => terminal.report(&error),
            }
        }
        std::mem::forget(self.dialogue);
        Ok(())
    }
}
