//! What may stand around the data: titles above it, and an end marker below.

use super::notes::Notes;
use super::numbers;
use super::text::{self, Line};

/// Advice for a title that might have been data, in a format that has `#` comments.
pub(super) const COMMENT_IT: &str = "if it is data, correct it, and if not, put # before it";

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

/// Notes a title if it holds two numbers, which is as few as a row of such a format has.
pub(super) fn note_title_of_numbers(title: Line, notes: &mut Notes) {
    let mut numbers = text::fields(title.text).filter(|field| numbers::real(field).is_some());
    if numbers.nth(1).is_some() {
        notes.title(title, COMMENT_IT);
    }
}

/// The text above its end marker, if it has one. `END OF INPUT`, `END OF FILE` and `END OF DATA` end
/// the data wherever they stand. `END` and `EOF` could be labels or names, so they must come last.
pub(super) fn before_end_marker<'a>(text: &'a str, notes: &mut Notes) -> &'a str {
    before_end_marker_in(text, |line| text::lines(line).next().is_some(), notes)
}

/// As `before_end_marker`, for a format that has no comments.
pub(super) fn before_bare_end_marker<'a>(text: &'a str, notes: &mut Notes) -> &'a str {
    before_end_marker_in(text, |line| !line.trim().is_empty(), notes)
}

fn before_end_marker_in<'a>(
    text: &'a str,
    is_content: fn(&str) -> bool,
    notes: &mut Notes,
) -> &'a str {
    let (mut offset, mut has_data) = (0, false);
    let mut lines = text.split_inclusive('\n').zip(1..);
    while let Some((line, number)) = lines.next() {
        if let Some(marker) = EndMarker::of(line).filter(|_| has_data) {
            match lines.clone().find(|(line, _)| is_content(line)) {
                None => return &text[..offset],
                Some((_, next)) if marker == EndMarker::Phrase => {
                    let note = format!(
                        "this and all that follows was passed over, since line {number} ends the data"
                    );
                    notes.at(next, note);
                    return &text[..offset];
                }
                Some(_) => {}
            }
        }
        has_data = has_data || is_content(line);
        offset += line.len();
    }
    text
}

#[derive(Clone, Copy, PartialEq)]
enum EndMarker {
    Word,
    Phrase,
}

impl EndMarker {
    fn of(line: &str) -> Option<Self> {
        let is_gap = |c: char| text::is_space(c) || ",;|\"*-=_[]<>".contains(c);
        let line = line.split(" # ").next().unwrap_or_default();
        let mut words = line.split(is_gap).filter(|word| !word.is_empty());
        let is = |word: &str, known: &[&str]| known.iter().any(|k| k.eq_ignore_ascii_case(word));
        words.next().filter(|first| is(first, &["end", "eof", "end."]))?;
        match [words.next(), words.next(), words.next()] {
            [None, ..] => Some(Self::Word),
            [Some(of), Some(what), None] if is(of, &["of"]) => {
                is(what.trim_end_matches('.'), &["input", "file", "data"]).then_some(Self::Phrase)
            }
            _ => None,
        }
    }
}
