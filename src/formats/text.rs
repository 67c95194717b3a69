//! Text as people save it: with any line ending and separator.

use super::error::{Parsed, bail};
use super::foreign;

pub(crate) type Encoding = &'static encoding_rs::Encoding;

/// Bytes as text, with every line ending a plain newline. A byte-order mark overrides `encoding`.
pub(crate) fn decode(bytes: &[u8], encoding: Option<Encoding>) -> Parsed<String> {
    let (text, used, is_damaged) = encoding.unwrap_or(encoding_rs::UTF_8).decode(bytes);
    let text = text.trim_end_matches('\x1a').replace("\r\n", "\n").replace('\r', "\n");
    let bad = text.find(|c| c == '\0' || (is_damaged && c == char::REPLACEMENT_CHARACTER));
    foreign::refuse_bytes(bytes, bad.is_none())?;
    let Some(at) = bad else { return Ok(text) };
    bail!(
        text[..at].matches('\n').count() + 1,
        "this is not text in {}\nsave the file as UTF-8, or name its encoding to load_graph, \
         load_table or read_text, as in `#{{ encoding: \"windows-1250\" }}`",
        used.name()
    )
}

/// White space of any kind, and the characters of no width that come along when text is pasted.
pub(crate) fn is_space(c: char) -> bool {
    c.is_whitespace() || matches!(c, '\u{200b}' | '\u{2060}' | '\u{feff}')
}

/// What may stand between or around fields, the comma aside.
fn is_padding(c: char) -> bool {
    is_space(c) || matches!(c, ';' | '|' | '[' | ']' | '(' | ')' | '{' | '}' | '"' | '\'')
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Line<'a> {
    pub(super) number: usize,
    pub(super) text: &'a str,
}

/// The lines that hold something, without their `#` comments.
pub(super) fn lines(text: &str) -> impl Iterator<Item = Line<'_>> + Clone {
    let all = text.split('\n').zip(1..).map(|(text, number)| Line {
        number,
        text: text.split('#').next().unwrap_or_default().trim_matches(is_space),
    });
    all.filter(|line| fields(line.text).next().is_some())
}

/// Splits at spaces, tabs, commas, semicolons, bars, brackets and quotes.
pub(super) fn fields(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c| c == ',' || is_padding(c)).filter(|field| !field.is_empty())
}

/// As `fields`, but a comma inside a field stays there, as a decimal comma must.
pub(super) fn fields_with_commas(text: &str) -> impl Iterator<Item = &str> + Clone {
    text.split(is_padding).map(|field| field.trim_matches(',')).filter(|field| !field.is_empty())
}
