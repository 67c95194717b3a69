//! Splits the text of CSV and its relatives into records, finding the delimiter by itself.

use csv::{ReaderBuilder, StringRecord};

use crate::formats::error::{InputError, Parsed};
use crate::formats::framing;
use crate::formats::notes::Notes;
use crate::formats::numbers;
use crate::formats::text::is_space;

const DELIMITERS: [u8; 4] = *b",;\t|";

pub(super) struct Record {
    pub(super) line: usize,
    pub(super) fields: StringRecord,
}

impl Record {
    /// The number of fields, without any empty ones at the end.
    pub(super) fn width(&self) -> usize {
        self.fields.len() - self.fields.iter().rev().take_while(|field| field.is_empty()).count()
    }
}

fn records(text: &str, delimiter: u8) -> impl Iterator<Item = Record> {
    let mut builder = ReaderBuilder::new();
    builder.delimiter(delimiter).has_headers(false).flexible(true);
    let record = |fields: StringRecord| {
        // A record's position is before the empty lines that precede it.
        let (line, byte) =
            fields.position().map_or((1, 0), |at| (at.line() as usize, at.byte() as usize));
        Record {
            line: line + text.as_bytes()[byte..].iter().take_while(|&&byte| byte == b'\n').count(),
            fields: (fields.iter())
                .map(
                    |field| {
                        if field.starts_with('\'') { field } else { field.trim_matches(is_space) }
                    },
                )
                .collect(),
        }
    };
    // With text for input and rows of any length, reading cannot fail.
    builder.from_reader(text.as_bytes()).into_records().flatten().map(record)
}

/// The mark that splits the first lines most evenly, and the number of fields in most of them.
fn layout(text: &str) -> (u8, usize) {
    let fit = |delimiter: u8| {
        let sample = records(text, delimiter).filter(|record| record.width() > 0).take(200);
        let lens: Vec<usize> = sample.map(|record| record.fields.len()).collect();
        let counted = lens.iter().map(|len| (lens.iter().filter(|&l| l == len).count(), *len));
        let (count, len) = counted.max().unwrap_or_default();
        (if len > 1 { count } else { 0 }, delimiter != b',', len, delimiter)
    };
    let best = DELIMITERS.map(fit).into_iter().max().filter(|best| best.0 > 0);
    best.map_or((b',', 1), |(_, _, len, delimiter)| (delimiter, len))
}

/// The CSV reader takes all that follows a stray quote for one cell, up to the next quote or the end.
fn check_quotes(text: &str, delimiter: u8) -> Parsed<()> {
    let bytes = text.as_bytes();
    let is_between = |at: Option<usize>| {
        at.and_then(|at| bytes.get(at)).is_none_or(|&b| b == delimiter || b == b'\n')
    };
    let mut quotes = text.match_indices('"').map(|(at, _)| at).peekable();
    while let Some(open) = quotes.find(|&at| is_between(at.checked_sub(1))) {
        let mut close = quotes.next();
        while close.is_some_and(|at| quotes.next_if_eq(&(at + 1)).is_some()) {
            close = quotes.next();
        }
        let is_sound = |close: usize| {
            let after = text.len() - text[close + 1..].trim_start_matches(' ').len();
            is_between(Some(after)) || !text[open..close].contains('\n')
        };
        if !close.is_some_and(is_sound) {
            let line = text[..open].matches('\n').count() + 1;
            return Err(InputError::at(line, "a quote is not closed at the end of its cell"));
        }
    }
    Ok(())
}

fn words(line: &str) -> impl Iterator<Item = &str> {
    line.split(is_space).filter(|word| !word.is_empty())
}

/// Whether every line has the same number of words, which is more than one.
fn is_spaced(text: &str) -> bool {
    let mut counts = text.lines().map(|line| words(line).count()).filter(|&count| count > 0);
    counts.next().is_some_and(|n| n > 1 && counts.all(|m| m == n))
}

/// The records, and the number of fields in most of them. `columns` is that number, if the user
/// has named them.
pub(super) fn split(
    whole: &str,
    may_be_spaced: bool,
    columns: Option<usize>,
    notes: &mut Notes,
) -> Parsed<(Vec<Record>, usize)> {
    let mut own = Notes::default();
    let text = framing::before_bare_end_marker(whole, &mut own);
    let (delimiter, len) = layout(text);
    let is_quoted = text.lines().next().is_some_and(|line| {
        line.starts_with('"') && line.matches('"').count() == 2 && line.ends_with('"')
    });
    let may_be_spaced =
        len == 1 && columns.map_or(may_be_spaced && !is_quoted, |columns| columns > 1);
    let is_spaced = may_be_spaced && (columns.is_some() || is_spaced(text));
    // What looks like an end marker is a row, if it has as many cells as the others.
    let marker = whole[text.len()..].lines().next().unwrap_or_default();
    let cells =
        if is_spaced { words(marker).count() } else { marker.split(delimiter as char).count() };
    let usual = if is_spaced {
        text.lines().map(|line| words(line).count()).max().unwrap_or(0)
    } else {
        len
    };
    let is_row = cells == usual && !(is_spaced && cells == 3);
    let text = if is_row { whole } else { framing::before_bare_end_marker(whole, notes) };
    if is_spaced {
        let tabbed: Vec<String> =
            text.lines().map(|line| words(line).collect::<Vec<_>>().join("\t")).collect();
        let tabbed = tabbed.join("\n");
        return read(&tabbed, b'\t', columns.unwrap_or(usual));
    }
    let ends_in_number = |line: &&str| words(line).skip(1).last().is_some_and(numbers::is_number);
    if may_be_spaced
        && text.lines().filter(ends_in_number).count() * 2
            > text.lines().filter(|line| !line.is_empty()).count()
    {
        let note = "the lines differ in their numbers of words, so each was read as one cell; \
                    for columns, put commas or tabs between the cells";
        notes.add(InputError::new(note));
    }
    read(text, delimiter, len)
}

fn read(text: &str, delimiter: u8, len: usize) -> Parsed<(Vec<Record>, usize)> {
    check_quotes(text, delimiter)?;
    // In a table of one column, an empty cell is a row.
    Ok((records(text, delimiter).filter(|record| len == 1 || record.width() > 0).collect(), len))
}
