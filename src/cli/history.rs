//! The entries of earlier sessions, in rustyline's own versioned format.

use std::path::PathBuf;

use rustyline::history::{FileHistory, History};

use crate::script::home;

pub(super) const MAX_ENTRIES: usize = 10_000;

/// The path of the history file, or `None` once it has proved unreadable or unwritable.
pub(super) struct HistoryFile(Option<PathBuf>);

impl HistoryFile {
    /// A file that cannot be read is left alone, so that nothing in it is lost.
    pub(super) fn open(history: &mut FileHistory) -> Result<Self, String> {
        let folder = home::data().ok_or("there is no home folder; set HEURPAD_HOME")?;
        let path = folder.join("history");
        std::fs::create_dir_all(&folder)
            .map_err(|error| format!("{}: {error}", folder.display()))?;
        if path.exists() {
            history.load(&path).map_err(|error| format!("{}: {error}", path.display()))?;
        }
        Ok(Self(Some(path)))
    }

    pub(super) fn none() -> Self {
        Self(None)
    }

    /// Writes at once, so that neither a kill nor another prompt loses the entry.
    pub(super) fn add(&mut self, entry: &str, history: &mut FileHistory) -> Result<(), String> {
        history.add(entry).map_err(|error| error.to_string())?;
        let Some(path) = self.0.take() else { return Ok(()) };
        history.append(&path).map_err(|error| format!("{}: {error}", path.display()))?;
        self.0 = Some(path);
        Ok(())
    }
}
