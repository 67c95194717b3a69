//! Notes on what a spreadsheet's user puts in a table besides its data.

use super::records::Record;
use crate::formats::error::quote;
use crate::formats::names;
use crate::formats::notes::Notes;
use crate::formats::numbers::is_number;
use crate::formats::text::is_space;

/// Notes a column whose numbers have units, and the first text in a column that is mostly numbers,
/// which may be a slip or a second row of headers.
pub(super) fn note_text_for_numbers(headers: &[String], rows: &[&Record], notes: &mut Notes) {
    for (column, header) in headers.iter().enumerate() {
        let cells = rows.iter().filter_map(|row| Some((row.line, row.fields.get(column)?)));
        let mut texts = cells.clone().filter(|(_, cell)| is_text(cell)).peekable();
        let Some(&(line, first)) = texts.peek() else { continue };
        let (text, header) = (quote(first), quote(header));
        if texts.clone().all(|(_, cell)| has_unit(cell)) {
            let advice = "for numbers, move the unit to the header";
            notes.at(line, format!("{text} in the column {header} was read as text; {advice}"));
            continue;
        }
        let numbers = cells.filter(|(_, cell)| is_number(cell)).count();
        let others = match texts.take(numbers + 2).count() {
            count if 2 * count > numbers => continue,
            1 => "the rest",
            _ => "most",
        };
        notes.at(
            line,
            format!("{text} was read as text, though {others} of the column {header} is numbers"),
        );
    }
}

/// A number that an apostrophe marks as text is meant to be text, and `inf` becomes a number later.
fn is_text(cell: &str) -> bool {
    let is_meant = || cell.trim_start_matches('\'').parse::<f64>().is_ok_and(|x| !x.is_nan());
    !cell.is_empty() && !is_number(cell) && !is_meant()
}

/// As in `$5`, `5%`, `5 km` and `5km`, but not in names such as `5b` and `8-puzzle`.
fn has_unit(cell: &str) -> bool {
    const SIGNS: [char; 7] = ['$', '€', '£', '¥', '₹', '%', '°'];
    const UNITS: [&str; 16] = [
        "ns", "µs", "ms", "s", "sec", "min", "h", "mm", "cm", "m", "km", "mi", "kg", "kb", "mb",
        "gb",
    ];
    let signless =
        cell.trim_start_matches('-').trim_start_matches(SIGNS).trim_start_matches(is_space);
    let number = signless.trim_end_matches(|c: char| !c.is_ascii_digit());
    let unit = &signless[number.len()..];
    let is_unit = unit.is_empty()
        || unit.starts_with(SIGNS)
        || (unit.starts_with(is_space) && unit.chars().count() <= 6)
        || UNITS.iter().any(|known| known.eq_ignore_ascii_case(unit));
    is_unit && is_number(number)
}

/// Notes a row of totals or means among the last few, since it would be counted with the others.
pub(super) fn note_summary_row(rows: &[&Record], notes: &mut Notes) {
    let summaries = rows.iter().rev().map_while(|row| {
        let mut words = row.fields.iter().take_while(|cell| !is_number(cell));
        let label = words.find(|cell| names::is_summary(cell))?;
        row.fields.iter().any(is_number).then_some((row.line, label))
    });
    if let Some((line, label)) = summaries.last()
        && line > rows[0].line
    {
        names::note_if_summary(label, line, notes);
    }
}
