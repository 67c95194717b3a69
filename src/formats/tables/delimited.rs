//! Tables as CSV and its relatives.
//!
//! An apostrophe before a cell marks it as text, as in a spreadsheet. It is written wherever the text
//! would otherwise be taken for a formula, a number or a bool, or would lose the spaces at its ends.

use csv::{QuoteStyle, WriterBuilder};
use serde_json::Value as Json;

use super::records::{self, Record};
use super::{Names, Options, Sheet};
use crate::formats::error::{Parsed, bail, quote};
use crate::formats::framing;
use crate::formats::numbers::{self, Commas, is_number};
use crate::formats::text::{self, Line, is_space};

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
    // Without a byte-order mark, Excel on Windows reads the file in the system's old encoding.
    let mark = if bytes.is_ascii() { "" } else { "\u{feff}" };
    mark.to_owned() + str::from_utf8(&bytes).expect("the fields are text")
}

fn escaped(text: &str) -> String {
    let escape = |(part, is_escaped)| [if is_escaped { "'" } else { "" }, part];
    parts(text).flat_map(escape).collect()
}

fn unescaped(field: &str) -> String {
    if !field.contains('\'') {
        return field.to_owned();
    }
    let unescape = |(part, is_escaped): (&str, bool)| {
        part.strip_prefix('\'').filter(|_| is_escaped).unwrap_or(part).to_owned()
    };
    parts(field).map(unescape).collect()
}

/// Splits text after each semicolon, tab or newline, where a spreadsheet with other settings would
/// begin a new cell, and says whether each part needs an apostrophe. A part that already begins with one
/// gets the same answer, so that reading can undo what writing did.
fn parts(text: &str) -> impl Iterator<Item = (&str, bool)> {
    let bare = |part| str::trim_start_matches(part, |c| c == '\'' || c == '"' || is_space(c));
    let is_padded = text.trim_start_matches('\'').starts_with(is_space) || text.ends_with(is_space);
    let is_plain =
        |text: &str| plain(text).is_some() || numbers::is_comma_number(text) || is_grouped(text);
    let would_change = is_padded || (!bare(text).is_empty() && is_plain(bare(text)));
    text.split_inclusive([';', '\t', '\n']).enumerate().map(move |(i, part)| {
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

/// Whether a number would lose something of a field: a leading zero, or digits that no integer holds.
fn is_code(field: &str) -> bool {
    let is_digits = !field.is_empty() && field.bytes().all(|byte| byte.is_ascii_digit());
    is_digits && (numbers::is_padded(field) || numbers::whole(field).is_none())
}

/// Whether a field could be a number with spaces between its thousands, as `1 200` could.
fn is_grouped(field: &str) -> bool {
    let mut groups =
        field.split(is_space).map(|group| group.split([',', '.']).next().unwrap_or_default());
    let is_thousands =
        |group: &str| group.len() == 3 && group.bytes().all(|it| it.is_ascii_digit());
    field.contains(is_space) && groups.next().is_some_and(is_number) && groups.all(is_thousands)
}

pub(super) fn parse(text: &str, may_be_spaced: bool, options: &Options) -> Parsed<Sheet> {
    let given = options.headers.as_ref().and_then(Names::listed);
    let is_rule = |line: &str| line.contains("---") && line.chars().all(|c| "-|: ".contains(c));
    if text.lines().take(3).any(is_rule) {
        let advice = "save tables as .csv or .json to load them again";
        bail!("this table is laid out for people to read, and may be rounded\n{advice}");
    }
    let (all, len) = records::split(text, may_be_spaced, given.map(<[_]>::len))?;
    let (titles, records) = all.split_at(count_titles(&all, len, given.is_some()));
    // With no header below it, a title could be the first row.
    for title in titles.iter().filter(|title| given.is_some() && !title.fields[0].starts_with('#'))
    {
        let text = &title.fields.iter().collect::<Vec<_>>().join(" ");
        let is_numeric_row = text::fields(text).count() == len && text::fields(text).any(is_number);
        if title.width() > 1 || is_numeric_row {
            return framing::title_or(Line { number: title.line, text }, "a row that lacks cells");
        }
    }
    let [first, below @ ..] = records else { bail!("there is no table here") };
    let is_name = |cell: &str| plain(cell).is_none() && !is_number(cell);
    let is_over_numbers = || (0..first.width()).any(|c| is_numeric(below.iter(), c));
    let lower = |name: &str| unescaped(name).to_lowercase();
    let is_named =
        |given: &[String]| first.fields.iter().map(lower).eq(given.iter().map(|it| lower(it)));
    let (headers, rows) = match given {
        Some(given) if is_named(given) => (given.to_vec(), below),
        Some(_) if first.fields.iter().take(first.width()).all(is_name) && is_over_numbers() => {
            let advice = "leave out the option `headers`, or put the header above this row";
            bail!(first.line, "this could be a header, or a row with text for numbers\n{advice}");
        }
        Some(given) => (given.to_vec(), records),
        None if options.headers.is_some() => (headers_of(first, below), below),
        None => question_header(first, below).map(|()| (headers_of(first, below), below))?,
    };
    let has_header = rows.len() == below.len();
    let rows = if has_header { without_repeats(first, rows) } else { rows.iter().collect() };
    of_records(headers, &rows, options)
}

/// How many records are titles. Most records have `len` fields.
fn count_titles(all: &[Record], len: usize, has_no_header: bool) -> usize {
    let usual = all.iter().rev().take(200).map(Record::width).max().unwrap_or(0);
    // `method,` could be a title that a spreadsheet has padded. It is no title if a row follows it.
    let is_above_row = |at: usize| {
        let Some((next, below)) = all[at + 1..].split_first() else { return false };
        let is_like_below =
            |column: usize| is_number(&next.fields[column]) || !is_numeric(below.iter(), column);
        next.fields.iter().any(is_number) && (0..next.width()).all(is_like_below)
    };
    let is_title = |&(at, record): &(usize, &Record)| {
        (record.width() <= 1
            && usual > 1
            && (record.fields.len() != len || !(has_no_header || is_above_row(at))))
            || record.fields.len() * 2 <= len
            || (record.fields[0].starts_with('#') && record.fields.len() != len)
    };
    all.iter().enumerate().take_while(is_title).count()
}

/// Whether a column has numbers, and nothing else.
fn is_numeric<'a>(rows: impl Iterator<Item = &'a Record>, column: usize) -> bool {
    let mut cells = rows.filter_map(|row| row.fields.get(column)).filter(|field| !field.is_empty());
    cells.next().is_some_and(is_number) && cells.all(is_number)
}

fn headers_of(header: &Record, rows: &[Record]) -> Vec<String> {
    // A column at the end needs no name, if some row fills it.
    let widest = rows.iter().map(Record::width).max().unwrap_or(0);
    header.fields.iter().take(widest.max(header.width())).map(unescaped).collect()
}

/// Refuses a first row that could be data, and a second that could be more of the header.
fn question_header(header: &Record, rows: &[Record]) -> Parsed<()> {
    let names = || header.fields.iter().take(header.width());
    let column = |at: usize| rows.iter().filter_map(move |row| row.fields.get(at));
    // Years count up, pandas leaves its corner empty, and no data has a number over a column of text.
    let years: Vec<i64> = names().filter_map(numbers::whole).collect();
    let are_years = years.len() > 1
        && (1900..2100).contains(&years[0])
        && years.iter().copied().eq((years[0]..).take(years.len()));
    let has_corner = header.fields[0].is_empty() && !column(0).any(str::is_empty);
    let is_word = |cell: &str| !cell.is_empty() && !is_number(cell) && cell.parse::<f64>().is_err();
    let is_over_text = |(at, name)| is_number(name) && !rows.is_empty() && column(at).all(is_word);
    let is_like_data = names().any(is_number) || names().all(|name| plain(name).is_some());
    if is_like_data && !(are_years || has_corner || names().enumerate().any(is_over_text)) {
        let advice = "if it is, give their names as `headers`, and if not, give `headers: true`";
        bail!(header.line, "the first row must name the columns, but could be data\n{advice}");
    }
    let [second, below @ ..] = rows else { return Ok(()) };
    let numeric = (0..second.fields.len()).filter(|&at| is_numeric(below.iter(), at));
    let cells = numeric.map(|at| &second.fields[at]).filter(|cell| !cell.is_empty());
    let words: Vec<bool> = cells.map(is_word).collect();
    let has_gap = names().any(str::is_empty) || second.fields[0].is_empty();
    if below.len() > 1 && !words.contains(&false) && words.len() + usize::from(has_gap) > 1 {
        let advice = "join it to the first, or give `headers: true` to keep it as a row";
        bail!(second.line, "this could be a second row of headers, or data\n{advice}");
    }
    Ok(())
}

/// Drops the repeated headers that come from joining files. This is done only if some column is
/// numeric, since otherwise such a line could be a real row.
fn without_repeats<'a>(header: &Record, rows: &'a [Record]) -> Vec<&'a Record> {
    let others = || rows.iter().filter(|record| record.fields != header.fields);
    let has_names_over_numbers =
        |column: usize| !is_number(&header.fields[column]) && is_numeric(others(), column);
    if others().count() < rows.len() && (0..header.width()).any(has_names_over_numbers) {
        others().collect()
    } else {
        rows.iter().collect()
    }
}

fn of_records(headers: Vec<String>, records: &[&Record], options: &Options) -> Parsed<Sheet> {
    let width = headers.len();
    let named = options.text.as_ref().and_then(Names::listed).unwrap_or_default();
    if let Some(unknown) = named.iter().find(|name| !headers.contains(name)) {
        bail!(
            "the option `text` names {}, but the columns are {}",
            quote(unknown),
            headers.join(", ")
        );
    }
    let column = |at: usize| records.iter().filter_map(move |record| record.fields.get(at));
    // `123 456 780` among its like is a board or a code.
    let is_coded =
        |at| column(at).any(is_code) || (column(at).any(is_grouped) && !column(at).any(is_number));
    let is_text: Vec<_> =
        (0..width).map(|at| options.keeps_text(&headers[at]) || is_coded(at)).collect();
    let commas = Commas::in_fields((0..width).filter(|&at| !is_text[at]).flat_map(column));
    let row = |record: &&Record| {
        if record.width() > width || record.fields.len() < width {
            let cells = record.fields.len();
            bail!(record.line, "this row has {cells} cells, but there are {width} headers");
        }
        let cell = |(field, &is_text): (&str, &bool)| match plain(field) {
            _ if is_text && !field.is_empty() => Ok(unescaped(field).into()),
            Some(value) if value.is_f64() => Ok(commas.real(field, record.line)?.into()),
            Some(value) => Ok(value),
            None if numbers::is_comma_number(field) => Ok(commas.real(field, record.line)?.into()),
            None if is_grouped(field) => {
                let advice = "take out its spaces, or name its column in the option `text`";
                bail!(record.line, "{} could be a number, or text\n{advice}", quote(field))
            }
            None => Ok(unescaped(field).into()),
        };
        record.fields.iter().zip(&is_text).map(cell).collect()
    };
    let rows = records.iter().map(row).collect::<Parsed<_>>()?;
    Ok(Sheet { headers, rows, view: Json::Null })
}
