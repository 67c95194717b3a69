//! What is wrong with an input, and where.

use std::fmt;
use std::path::{Path, PathBuf};

pub(crate) type Parsed<T> = Result<T, InputError>;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct InputError {
    file: Option<PathBuf>,
    line: Option<usize>,
    cause: String,
}

impl InputError {
    pub(crate) fn new(cause: impl fmt::Display) -> Self {
        Self { file: None, line: None, cause: cause.to_string() }
    }

    pub(crate) fn at(line: usize, cause: impl fmt::Display) -> Self {
        Self { line: Some(line), ..Self::new(cause) }
    }

    /// For a line whose count disagrees with the rest of the file.
    pub(super) fn miscount(line: usize, what: &str, said: usize, found: usize) -> Self {
        Self::at(line, format!("this line announces {said} {what}, but there are {found}"))
    }

    /// Adds a line that says what to do.
    pub(super) fn advising(mut self, advice: &str) -> Self {
        self.cause = format!("{}\n{advice}", self.cause);
        self
    }

    pub(crate) fn in_file(mut self, path: &Path) -> Self {
        self.file.get_or_insert_with(|| path.to_owned());
        self
    }
}

impl fmt::Display for InputError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (&self.file, self.line) {
            (Some(file), Some(line)) => write!(f, "{}, line {line}: ", file.display())?,
            (Some(file), None) => write!(f, "{}: ", file.display())?,
            (None, Some(line)) if line > 1 => write!(f, "line {line} of the text: ")?,
            (None, _) => {}
        }
        f.write_str(&self.cause)
    }
}

impl std::error::Error for InputError {}

/// Returns an error: `bail!(line, "cause {}", ...)`, or the same without a line.
macro_rules! bail {
    ($cause:literal $($rest:tt)*) => { return Err($crate::formats::error::InputError::new(format!($cause $($rest)*))) };
    ($line:expr, $($cause:tt)+) => { return Err($crate::formats::error::InputError::at($line, format!($($cause)+))) };
}
pub(super) use bail;

/// A piece of input in quotes, cut short if it is long.
pub(super) fn quote(text: &str) -> String {
    let start: String =
        text.chars().take(40).map(|c| if c.is_control() { ' ' } else { c }).collect();
    let more = if text.chars().nth(40).is_some() { "..." } else { "" };
    format!("\"{start}{more}\"")
}
