//! Doubts about an input that was read all the same.

use std::fmt;
use std::path::Path;

use super::error::{InputError, quote};
use super::text::Line;

/// More than this would bury the first ones.
const MAX_NOTES: usize = 20;

/// Each note names its place as an error does, and says how to settle the doubt.
#[derive(Debug, Default)]
pub(crate) struct Notes(Vec<InputError>);

impl Notes {
    pub(super) fn add(&mut self, note: InputError) {
        if self.0.len() < MAX_NOTES {
            self.0.push(note);
        }
    }

    pub(super) fn at(&mut self, line: usize, text: impl fmt::Display) {
        self.add(InputError::at(line, text));
    }

    /// For a title that might have been data. `advice` says what to do if it was.
    pub(super) fn title(&mut self, line: Line, advice: &str) {
        let title = quote(line.text.trim());
        self.at(line.number, format!("{title} was passed over as a title; {advice}"));
    }

    /// Reads a second file, whose notes and errors are to name it.
    pub(super) fn about<T>(
        &mut self,
        path: &Path,
        read: impl FnOnce(&mut Self) -> Result<T, InputError>,
    ) -> Result<T, InputError> {
        let mut own = Self::default();
        let value = read(&mut own).map_err(|error| error.in_file(path))?;
        own.0.into_iter().for_each(|note| self.add(note.in_file(path)));
        Ok(value)
    }

    /// `path` is the file that was read, if the text came from one.
    pub(crate) fn into_texts(self, path: Option<&Path>) -> impl Iterator<Item = String> {
        self.0.into_iter().map(move |note| match path {
            Some(path) => note.in_file(path).to_string(),
            None => note.to_string(),
        })
    }
}
