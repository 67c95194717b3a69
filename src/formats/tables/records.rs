//! Splits the text of CSV and its relatives into records, finding the delimiter by itself.

use csv::{ReaderBuilder, StringRecord};

use crate::formats::error::{Parsed, bail};
use crate::formats::framing;
use crate::formats::numbers;
use crate::formats::text::is_space;

const DELIMITERS: [u8; 4] = *b",;\t|";

pub(crate) struct Record {
    pub(crate) line: usize,
    pub(crate) fields: StringRecord,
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
    let (mut reader, mut read) = (builder.from_reader(text.as_bytes()), StringRecord::new());
    std::iter::from_fn(move || {
        // With text for input and rows of any length, reading cannot fail.
        reader.read_record(&mut read).ok()?.then_some(())?;
        // A record's position is before the empty lines that precede it.
        let (line, byte) =
            read.position().map_or((1, 0), |at| (at.line() as usize, at.byte() as usize));
        let line = line + text.as_bytes()[byte..].iter().take_while(|&&it| it == b'\n').count();
        let mut fields = StringRecord::with_capacity(read.as_slice().len(), read.len());
        fields.extend(
            read.iter().map(|it| if it.starts_with('\'') { it } else { it.trim_matches(is_space) }),
        );
        Some(Record { line, fields })
    })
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
            bail!(line, "a quote is not closed at the end of its cell");
        }
    }
    Ok(())
}

fn words(line: &str) -> impl Iterator<Item = &str> {
    line.split(is_space).filter(|word| !word.is_empty())
}

/// The number of title lines, if those below them all have the same number of words, and more than one.
fn titles_above_spaced(text: &str) -> Option<usize> {
    let lines = || text.lines().enumerate().filter(|(_, line)| words(line).next().is_some());
    let width = words(lines().last()?.1).count();
    let mut even = lines().skip_while(|(_, line)| words(line).count() != width);
    let (titles, header) = even.next()?;
    let is_header = lines().next()?.0 == titles
        || (!words(header).any(numbers::is_number)
            && words(lines().last()?.1).any(numbers::is_number));
    (width > 1 && is_header && even.all(|(_, line)| words(line).count() == width)).then_some(titles)
}

/// The records, and the number of fields in most of them. `columns` is that number, if the user
/// has named them.
pub(crate) fn split(
    whole: &str,
    may_be_spaced: bool,
    columns: Option<usize>,
) -> Parsed<(Vec<Record>, usize)> {
    let text = framing::before_bare_end_marker(whole)?;
    let (delimiter, len) = layout(text);
    let is_quoted = text.lines().next().is_some_and(|line| {
        line.starts_with('"') && line.matches('"').count() == 2 && line.ends_with('"')
    });
    let may_be_spaced =
        len == 1 && columns.map_or(may_be_spaced && !is_quoted, |columns| columns > 1);
    let titles =
        may_be_spaced.then(|| columns.map(|_| 0).or_else(|| titles_above_spaced(text))).flatten();
    let is_spaced = titles.is_some();
    // What looks like an end marker is a row, if it has as many cells as the others.
    let marker = whole[text.len()..].lines().next().unwrap_or_default();
    let cells =
        if is_spaced { words(marker).count() } else { marker.split(delimiter as char).count() };
    let last_width = text.lines().map(|line| words(line).count()).rfind(|&count| count > 0);
    let usual = if is_spaced { columns.or(last_width).unwrap_or(0) } else { len };
    let is_row = cells == usual && !(is_spaced && cells == 3);
    let text = if is_row { whole } else { text };
    if let Some(titles) = titles {
        let rows = text.lines().skip(titles).map(|line| words(line).collect::<Vec<_>>().join("\t"));
        let tabbed: Vec<String> = std::iter::repeat_n(String::new(), titles).chain(rows).collect();
        return read(&tabbed.join("\n"), b'\t', usual);
    }
    let ends_in_number = |line: &&str| words(line).skip(1).last().is_some_and(numbers::is_number);
    let lines = || text.lines().filter(|line| !line.is_empty());
    if may_be_spaced && lines().filter(ends_in_number).count() * 2 > lines().count() {
        let advice = "put commas or tabs between cells, or give the option `headers` with one name";
        bail!(
            "the lines differ in their numbers of words, so each could be one cell or several\n{advice}"
        );
    }
    read(text, delimiter, len)
}

fn read(text: &str, delimiter: u8, len: usize) -> Parsed<(Vec<Record>, usize)> {
    check_quotes(text, delimiter)?;
    // In a table of one column, an empty cell is a row.
    Ok((records(text, delimiter).filter(|record| len == 1 || record.width() > 0).collect(), len))
}
