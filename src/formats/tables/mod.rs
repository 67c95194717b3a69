//! Reads and writes tables.
//!
//! A table in a file is a [`Sheet`], whose cells are plain JSON values: null, a bool, a number or a
//! string. [`parse`] passes CSV and its relatives to `delimited`, which splits them with `records`,
//! and JSON to `saved`; those two modules also write them.
//! An experiment's journal is read as a table too, in the order of its runs.

mod delimited;
pub(super) mod records;
mod saved;

use serde_json::Value as Json;

use super::error::{InputError, Parsed, bail};
use super::{foreign, journal};

pub(crate) use delimited::write as write_delimited;
pub(crate) use saved::write as write_json;

/// A table as it is read or written. Every row has one cell for each header.
#[derive(Debug, Default, PartialEq)]
pub(crate) struct Sheet {
    pub(crate) headers: Vec<String>,
    pub(crate) rows: Vec<Vec<Json>>,
    /// How the table prints; null if the file does not say.
    pub(crate) view: Json,
}

/// Columns as an option names them.
#[derive(Clone)]
pub(crate) enum Names {
    /// All that the file's first row names.
    All,
    Listed(Vec<String>),
}

/// What the user says of a file.
pub(crate) struct Options {
    pub(crate) headers: Option<Names>,
    /// The columns that stay text.
    pub(crate) text: Option<Names>,
}

impl Options {
    pub(crate) fn keeps_text(&self, header: &String) -> bool {
        self.text
            .as_ref()
            .is_some_and(|text| text.listed().is_none_or(|names| names.contains(header)))
    }
}

impl Names {
    fn listed(&self) -> Option<&[String]> {
        if let Self::Listed(names) = self { Some(names) } else { None }
    }
}

/// Tells the format from the text. The extension says only whether spaces may separate cells.
pub(crate) fn parse(text: &str, extension: &str, options: &Options) -> Parsed<Sheet> {
    foreign::refuse_text(text)?;
    let headers = options.headers.as_ref().and_then(Names::listed);
    let start = text.trim_start();
    let is_json = extension == "json" || (start.starts_with(['{', '[']) && extension != "csv");
    if is_json && options.text.is_some() {
        bail!("the option `text` would be ignored: JSON says which cells are text")
    } else if journal::is_journal(start) && headers.is_some() {
        Err(has_own_headers())
    } else if journal::is_journal(start) {
        let mut records = journal::parse(start.as_bytes())?.unwrap_or_default().rows;
        // Of a run that was done again, the last line counts.
        records.sort_by_key(|record| (record.run, std::cmp::Reverse(record.line)));
        records.dedup_by_key(|record| record.run);
        let sheet =
            saved::of_objects(records.into_iter().map(|record| record.fields.into()).collect());
        sheet.map(with_seconds_last)
    } else if is_json {
        saved::parse(text, headers)
    } else {
        delimited::parse(text, extension != "csv", options)
    }
}

/// A journal has a run's extra figures after its time, and `compare`'s table has them before.
fn with_seconds_last(mut sheet: Sheet) -> Sheet {
    if let Some(place) = sheet.headers.iter().position(|header| header == "seconds") {
        sheet.headers[place..].rotate_left(1);
        sheet.rows.iter_mut().for_each(|row| row[place..].rotate_left(1));
    }
    sheet
}

fn has_own_headers() -> InputError {
    InputError::new("the option `headers` would be ignored: this file names its own columns")
}
