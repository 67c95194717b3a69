//! The text of every script, so that a position can be shown.
//!
//! Rhai's positions hold a line but no file. So each source is compiled as if it began where the
//! last one ended, and a line number alone tells the source.

use std::path::{Path, PathBuf};
use std::rc::Rc;

use rhai::Position;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Source {
    pub(crate) name: String,
    pub(crate) text: String,
    /// Where its imports start.
    pub(crate) folder: PathBuf,
    /// Whether it is an entry at the prompt or a notebook's cell, which others may follow.
    pub(crate) is_entry: bool,
}

impl Source {
    /// Text from no file: its imports start at the working directory.
    pub(crate) fn typed(name: &str, text: &str) -> Self {
        Self {
            name: name.to_owned(),
            text: text.to_owned(),
            folder: PathBuf::from("."),
            is_entry: false,
        }
    }

    pub(crate) fn file(path: &Path, text: String) -> Self {
        let folder = crate::formats::files::folder_of(path);
        Self { name: path.display().to_string(), text, folder: folder.to_owned(), is_entry: false }
    }
}

/// A place in a source.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Spot {
    pub(crate) source: Rc<Source>,
    /// From 1.
    pub(crate) line: usize,
    /// In bytes from the start of the text.
    pub(crate) offset: usize,
}

impl std::fmt::Display for Spot {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}, line {}", self.source.name, self.line)
    }
}

struct Placed {
    lines_before: usize,
    source: Rc<Source>,
}

#[derive(Default)]
pub(crate) struct Sources {
    placed: Vec<Placed>,
    lines: usize,
}

/// Rhai counts lines in 16 bits.
const MAX_LINES: usize = u16::MAX as usize;

impl Sources {
    /// Gives a source its lines, and says how many come before them.
    pub(crate) fn add(&mut self, source: &Rc<Source>) -> usize {
        if let Some(known) = self.placed.iter().find(|known| known.source == *source) {
            return known.lines_before;
        }
        let lines = source.text.split('\n').count() + 1;
        if self.lines + lines >= MAX_LINES {
            *self = Self::default();
        }
        self.placed.push(Placed { lines_before: self.lines, source: Rc::clone(source) });
        self.lines += lines;
        self.lines - lines
    }

    /// Takes back the lines of the latest source, once no code from it is left.
    pub(crate) fn release(&mut self, source: &Rc<Source>) {
        if let Some(last) = self.placed.pop_if(|last| Rc::ptr_eq(&last.source, source)) {
            self.lines = last.lines_before;
        }
    }

    pub(crate) fn locate(&self, position: Position) -> Option<Spot> {
        let line = position.line().filter(|&line| line < MAX_LINES)?;
        let placed = self.placed.iter().rev().find(|placed| placed.lines_before < line)?;
        let text = placed.source.text.trim_end();
        let (mut line, mut offset) = (line - placed.lines_before, 0);
        let mut lines = text.split_inclusive('\n');
        offset += lines.by_ref().take(line - 1).map(str::len).sum::<usize>();
        match lines.next().map(|own| own.trim_end_matches('\n')) {
            Some(own) => {
                let column = position.position().unwrap_or(1) - 1;
                offset += own.char_indices().nth(column).map_or(own.len(), |(at, _)| at);
            }
            None => line = text.split('\n').count(),
        }
        Some(Spot { source: Rc::clone(&placed.source), line, offset })
    }
}
