//! Tables as CSV and its relatives.
//!
//! An apostrophe before a cell marks it as text, as in a spreadsheet. It is written wherever the text
//! would otherwise be taken for a formula, a number or a bool, or would lose the spaces at its ends.

use csv::{QuoteStyle, ReaderBuilder, StringRecord, WriterBuilder};
use serde_json::Value as Json;

use super::Sheet;
use crate::formats::error::{InputError, Parsed};
use crate::formats::numbers::{self, Commas};
use crate::formats::text::is_space;

pub(crate) fn write(sheet: &Sheet, delimiter: u8) -> String {
    let field = |cell: &Json| match cell {
        Json::Null => String::new(),
        Json::String(text) => escaped(text),
        plain => plain.to_string(),
    };
    let headers: Vec<String> = sheet.headers.iter().map(|header| escaped(header)).collect();
    let rows = sheet.rows.iter().map(|row| row.iter().map(field).collect());
    let mut bytes = Vec::new();
    // A table of one column has no delimiter, so its text is quoted. Otherwise a reader might take
    // some character in it for the delimiter.
    let quotes = if headers.len() == 1 { QuoteStyle::NonNumeric } else { QuoteStyle::Necessary };
    let mut writer =
        WriterBuilder::new().delimiter(delimiter).quote_style(quotes).from_writer(&mut bytes);
    for record in std::iter::once(headers).chain(rows) {
        writer.write_record(record).expect("the rows are equally long, and memory can be written");
    }
    drop(writer);
    String::from_utf8(bytes).expect("the fields are text")
}

fn escaped(text: &str) -> String {
    let escape = |(part, is_escaped)| [if is_escaped { "'" } else { "" }, part];
    parts(text).flat_map(escape).collect()
}

fn unescaped(field: &str) -> String {
    let unescape = |(part, is_escaped): (&str, bool)| {
        part.strip_prefix('\'').filter(|_| is_escaped).unwrap_or(part).to_owned()
    };
    parts(field).map(unescape).collect()
}

/// Splits text after each semicolon or tab, where a spreadsheet with other settings would begin a
/// new cell, and says whether each part needs an apostrophe. A part that already begins with one
/// gets the same answer, so that reading can undo what writing did.
fn parts(text: &str) -> impl Iterator<Item = (&str, bool)> {
    let bare = |part| str::trim_start_matches(part, |c| c == '\'' || c == '"' || is_space(c));
    let is_padded = text.trim_start_matches('\'').starts_with(is_space) || text.ends_with(is_space);
    let is_plain = |text: &str| plain(text).is_some() || numbers::is_comma_number(text);
    let would_change = is_padded || (!bare(text).is_empty() && is_plain(bare(text)));
    text.split_inclusive([';', '\t']).enumerate().map(move |(i, part)| {
        (part, bare(part).starts_with(['=', '+', '-', '@']) || (i == 0 && would_change))
    })
}

/// The value of a field that is not text.
fn plain(field: &str) -> Option<Json> {
    match field {
        "" => Some(Json::Null),
        "true" | "TRUE" | "True" => Some(true.into()),
        "false" | "FALSE" | "False" => Some(false.into()),
        _ => {
            let whole = numbers::whole(field).filter(|_| !field.contains('.'));
            whole.map(Json::from).or_else(|| numbers::real(field).map(Json::from))
        }
    }
}

struct Record {
    line: usize,
    fields: StringRecord,
}

impl Record {
    /// The number of fields, without any empty ones at the end.
    fn width(&self) -> usize {
        self.fields.len() - self.fields.iter().rev().take_while(|field| field.is_empty()).count()
    }
}

fn records(text: &str, delimiter: u8) -> impl Iterator<Item = Record> {
    let mut builder = ReaderBuilder::new();
    builder.delimiter(delimiter).has_headers(false).flexible(true);
    let record = |fields: StringRecord| Record {
        line: fields.position().map_or(1, |at| at.line() as usize),
        fields: (fields.iter())
            .map(|field| if field.starts_with('\'') { field } else { field.trim_matches(is_space) })
            .collect(),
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
    let best = b",;\t|".map(fit).into_iter().max().filter(|best| best.0 > 0);
    best.map_or((b',', 1), |(_, _, len, delimiter)| (delimiter, len))
}

pub(super) fn parse(text: &str, may_be_spaced: bool) -> Parsed<Sheet> {
    let is_rule = |line: &str| line.contains("---") && line.chars().all(|c| "-|: ".contains(c));
    if text.lines().take(3).any(is_rule) {
        return Err(InputError::new(
            "this table is laid out for people to read, and may be rounded\n\
             save tables as .csv or .json to load them again",
        ));
    }
    let (delimiter, len) = layout(text);
    let words = |line: &str| line.split(is_space).filter(|word| !word.is_empty()).count();
    let mut counts = text.lines().map(words).filter(|&count| count > 0);
    let is_quoted = text.lines().next().is_some_and(|line| {
        line.starts_with('"') && line.matches('"').count() == 2 && line.ends_with('"')
    });
    if len == 1
        && may_be_spaced
        && !is_quoted
        && counts.next().is_some_and(|n| n > 1 && counts.all(|m| m == n))
    {
        let tabbed = |line: &str| {
            line.split(is_space).filter(|word| !word.is_empty()).collect::<Vec<_>>().join("\t")
        };
        return parse(&text.lines().map(tabbed).collect::<Vec<_>>().join("\n"), false);
    }
    // In a table of one column, an empty cell is a row.
    let all: Vec<Record> = records(text, delimiter).filter(|r| len == 1 || r.width() > 0).collect();
    let usual = all.iter().rev().take(200).map(Record::width).max().unwrap_or(0);
    let is_title = |record: &Record| {
        (record.width() <= 1 && usual > 1)
            || record.fields.len() * 2 <= len
            || (record.fields[0].starts_with('#') && record.fields.len() != len)
    };
    let mut all = all.iter().skip_while(|record| is_title(record));
    let header = all.next().ok_or_else(|| InputError::new("there is no table here"))?;
    of_records(header, &without_repeats(header, all.collect()))
}

/// Drops the repeated headers that come from joining files. This is done only if some column is
/// numeric, since otherwise such a line could be a real row.
fn without_repeats<'a>(header: &Record, mut rows: Vec<&'a Record>) -> Vec<&'a Record> {
    let is_other = |record: &&Record| record.fields != header.fields;
    let is_number = |field: &str| plain(field).is_some_and(|value| value.is_number());
    let is_numeric = |column: usize| {
        let others = rows.iter().copied().filter(is_other);
        let mut cells = others.filter_map(|r| r.fields.get(column)).filter(|f| !f.is_empty());
        cells.next().is_some_and(is_number) && cells.all(is_number)
    };
    if !rows.iter().all(is_other) && (0..header.width()).any(is_numeric) {
        rows.retain(is_other);
    }
    rows
}

fn of_records(header: &Record, records: &[&Record]) -> Parsed<Sheet> {
    let width = header.width();
    let names = header.fields.iter().take(width);
    if names.clone().all(|name| plain(name).is_some()) {
        return Err(InputError::at(header.line, "the first row must name the columns"));
    }
    let commas = Commas::in_fields(records.iter().flat_map(|record| &record.fields));
    let row = |record: &&Record| {
        if record.width() > width || record.fields.len() < width {
            let cells = record.fields.len();
            let cause = format!("this row has {cells} cells, but there are {width} headers");
            return Err(InputError::at(record.line, cause));
        }
        let cell = |field: &str| match plain(field) {
            Some(value) if value.is_f64() => Ok(commas.real(field, record.line)?.into()),
            Some(value) => Ok(value),
            None if numbers::is_comma_number(field) => Ok(commas.real(field, record.line)?.into()),
            None => Ok(unescaped(field).into()),
        };
        record.fields.iter().take(width).map(cell).collect()
    };
    let rows = records.iter().map(row).collect::<Parsed<_>>()?;
    Ok(Sheet { headers: names.map(unescaped).collect(), rows, view: Json::Null })
}
