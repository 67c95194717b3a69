//! Tables as CSV and its relatives.
//!
//! An apostrophe before a cell marks it as text, as in a spreadsheet. It is written wherever the text
//! would otherwise be taken for a formula, a number or a bool.

use csv::{ReaderBuilder, StringRecord, Trim, WriterBuilder};
use serde_json::Value as Json;

use super::Sheet;
use crate::formats::error::{InputError, Parsed};
use crate::formats::numbers::{self, Commas};
use crate::formats::text::is_space;

pub(crate) fn write(sheet: &Sheet, delimiter: u8) -> String {
    let field = |cell: &Json| match cell {
        Json::Null => String::new(),
        Json::String(text) => guarded(text),
        plain => plain.to_string(),
    };
    let headers: Vec<String> = sheet.headers.iter().map(|header| guarded(header)).collect();
    let rows = sheet.rows.iter().map(|row| row.iter().map(field).collect());
    let mut bytes = Vec::new();
    let mut writer = WriterBuilder::new().delimiter(delimiter).from_writer(&mut bytes);
    for record in std::iter::once(headers).chain(rows) {
        writer.write_record(record).expect("the rows are equally long, and memory can be written");
    }
    drop(writer);
    String::from_utf8(bytes).expect("the fields are text")
}

fn guarded(text: &str) -> String {
    // A spreadsheet that splits at other marks than ours would begin a cell there.
    let mut safe = String::new();
    for (i, part) in text.split_inclusive(DELIMITERS_ELSEWHERE).enumerate() {
        safe.extend([if needs_guard(part, i == 0 && part == text) { "'" } else { "" }, part]);
    }
    safe
}

const DELIMITERS_ELSEWHERE: [char; 2] = [';', '\t'];

fn needs_guard(part: &str, is_whole: bool) -> bool {
    let bare = part.trim_start_matches(|c| c == '\'' || c == '"' || is_space(c));
    let is_plain = |text: &str| plain(text).is_some() || numbers::is_comma_number(text);
    bare.starts_with(['=', '+', '-', '@']) || (is_whole && !bare.is_empty() && is_plain(bare))
}

fn unguarded(field: &str) -> String {
    let is_whole = !field.contains(DELIMITERS_ELSEWHERE);
    let parts = field.split_inclusive(DELIMITERS_ELSEWHERE);
    parts.map(|p| p.strip_prefix('\'').filter(|_| needs_guard(p, is_whole)).unwrap_or(p)).collect()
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
    /// Up to the last field that holds something.
    fn width(&self) -> usize {
        self.fields.len() - self.fields.iter().rev().take_while(|field| field.is_empty()).count()
    }
}

fn records(text: &str, delimiter: u8) -> impl Iterator<Item = Record> {
    let mut builder = ReaderBuilder::new();
    builder.delimiter(delimiter).has_headers(false).flexible(true).trim(Trim::All);
    let record = |fields: StringRecord| Record {
        line: fields.position().map_or(1, |at| at.line() as usize),
        fields,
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
    if len == 1 && may_be_spaced && counts.next().is_some_and(|n| n > 1 && counts.all(|m| m == n)) {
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
    of_records(header, &all.filter(|record| record.fields != header.fields).collect::<Vec<_>>())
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
            Some(value) => Ok(value),
            None if numbers::is_comma_number(field) => Ok(commas.real(field, record.line)?.into()),
            None => Ok(unguarded(field).into()),
        };
        record.fields.iter().take(width).map(cell).collect()
    };
    let rows = records.iter().map(row).collect::<Parsed<_>>()?;
    Ok(Sheet { headers: names.map(unguarded).collect(), rows, view: Json::Null })
}
