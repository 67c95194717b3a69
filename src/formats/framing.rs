//! What may stand around the data: titles above it, and an end marker below.

use super::error::{Parsed, bail, quote};
use super::text::{self, Line};
use super::{foreign, numbers};

/// Whether a line above the data is a title, as opposed to a row of data with a typing mistake.
pub(super) fn is_title(text: &str, is_data: impl Fn(&str) -> bool) -> bool {
    let data = text::fields(text).filter(|field| is_data(field)).count();
    let letters = |field: &str| field.chars().filter(|c| c.is_alphabetic()).count();
    let words = text::fields(text).filter(|field| letters(field) >= 2).count();
    let opens_with_word = text::fields(text).next().is_some_and(|field| letters(field) >= 2);
    data == 0 || words >= data || (opens_with_word && data < 4)
}

/// `is_title`, in a format whose data are numbers.
pub(super) fn is_title_of_numbers(line: &Line) -> bool {
    is_title(line.text, |field| numbers::real(field).is_some())
}

/// The error for a line that could be a title, or else `data`.
pub(super) fn title_or<T>(line: Line, data: &str) -> Parsed<T> {
    let advice = "if it is a title, put # before it, and if not, correct it";
    bail!(line.number, "{} could be a title, or {data}\n{advice}", quote(line.text.trim()))
}

/// Refuses a title that ends with as many numbers as a row has.
pub(super) fn pass_title(title: Line, per_row: usize) -> Parsed<()> {
    let count = |count, field| if numbers::is_number(field) { count + 1 } else { 0 };
    let is_like_a_row = text::fields(title.text).fold(0, count) >= per_row;
    if is_like_a_row { title_or(title, "a row with stray words") } else { Ok(()) }
}

/// Whether a row of this name holds totals or means.
pub(crate) fn is_summary(name: &str) -> bool {
    let labels = ["total", "totals", "grand total", "sum", "average", "avg", "mean", "median"];
    labels.iter().any(|label| label.eq_ignore_ascii_case(name.trim_end_matches(':')))
}

/// The text above its end marker, if it has one. `END OF INPUT`, `END OF FILE` and `END OF DATA` end
/// the data wherever they stand. `END` and `EOF` could be labels or names, so they must come last.
pub(super) fn before_end_marker(text: &str) -> Parsed<&str> {
    before_end_marker_in(text, |line| text::lines(line).next().is_some())
}

/// As `before_end_marker`, for a format that has no comments.
pub(super) fn before_bare_end_marker(text: &str) -> Parsed<&str> {
    before_end_marker_in(text, |line| !line.trim().is_empty())
}

fn before_end_marker_in(text: &str, is_content: fn(&str) -> bool) -> Parsed<&str> {
    foreign::refuse_text(text)?;
    let (mut offset, mut has_data) = (0, false);
    let mut lines = text.split_inclusive('\n');
    while let Some(line) = lines.next() {
        if has_data && is_end_marker(line, || !lines.clone().any(is_content)) {
            break;
        }
        has_data = has_data || is_content(line);
        offset += line.len();
    }
    Ok(&text[..offset])
}

fn is_end_marker(line: &str, is_last: impl Fn() -> bool) -> bool {
    let is_gap = |c: char| text::is_space(c) || ",;|\"*-=_[]<>".contains(c);
    let line = line.split(" # ").next().unwrap_or_default();
    let mut words = line.split(is_gap).filter(|word| !word.is_empty());
    let is = |word: &str, known: &[&str]| {
        known.iter().any(|k| k.eq_ignore_ascii_case(word.trim_end_matches('.')))
    };
    words.next().is_some_and(|first| is(first, &["end", "eof"]))
        && match [words.next(), words.next(), words.next()] {
            [None, ..] => is_last(),
            [Some(of), Some(what), None] => is(of, &["of"]) && is(what, &["input", "file", "data"]),
            _ => false,
        }
}
