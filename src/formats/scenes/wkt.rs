//! Well-known text: any number of geometries, one after another.

use std::iter::Peekable;

use super::draft::{Draft, End};
use crate::domains::graph::Point;
use crate::formats::error::{InputError, Parsed, quote};
use crate::formats::{numbers, text};

const KINDS: [&str; 7] = [
    "POLYGON",
    "MULTIPOLYGON",
    "GEOMETRYCOLLECTION",
    "POINT",
    "MULTIPOINT",
    "LINESTRING",
    "MULTILINESTRING",
];

#[derive(Clone, Copy)]
struct Token<'a> {
    line: usize,
    text: &'a str,
}

/// Words, numbers, brackets and commas. The quotes and semicolons of a CSV export count as spaces.
fn tokens(text: &str) -> impl Iterator<Item = Token<'_>> + Clone {
    const MARKS: [char; 3] = ['(', ')', ','];
    text.split('\n').zip(1..).flat_map(|(row, line)| {
        let row = row.split('#').next().unwrap_or_default();
        let words = row.split(|c| text::is_space(c) || matches!(c, '"' | '\'' | ';' | ':'));
        let pieces = words.flat_map(|word| word.split_inclusive(MARKS));
        let parts = pieces.flat_map(|piece| {
            <[&str; 2]>::from(piece.split_at(piece.trim_end_matches(MARKS).len()))
        });
        parts.filter(|text| !text.is_empty()).map(move |text| Token { line, text })
    })
}

fn is_kind(word: &str) -> bool {
    KINDS.iter().any(|kind| kind.eq_ignore_ascii_case(word))
}

fn is_dimension(word: &str) -> bool {
    ["Z", "M", "ZM"].iter().any(|known| known.eq_ignore_ascii_case(word))
}

/// The line of the first geometry, unless numbers come before any.
fn first_line(text: &str) -> Option<usize> {
    let mut rest = tokens(text);
    while let Some(token) = rest.next() {
        let mut after = rest.clone().map(|token| token.text).skip_while(|&word| is_dimension(word));
        let opens = |word: &str| word == "(" || word.eq_ignore_ascii_case("EMPTY");
        if is_kind(token.text) && after.next().is_some_and(opens) {
            // The labelled layout may also say `polygon (1, 2) (3, 4) ...`.
            let is_labelled = token.text.eq_ignore_ascii_case("POLYGON")
                && after.next().is_some_and(|word| numbers::real(word).is_some());
            return (!is_labelled).then_some(token.line);
        }
        if token.text == "(" && after.next().is_some_and(|word| numbers::real(word).is_some()) {
            return None;
        }
    }
    None
}

pub(super) fn is_wkt(text: &str) -> bool {
    first_line(text).is_some()
}

pub(super) fn parse(text: &str) -> Parsed<Draft> {
    let first = first_line(text).unwrap_or(1);
    let is_number = |field: &str| numbers::real(field).is_some();
    let mut above = text::lines(text).take_while(|line| line.number < first);
    let data = above.find(|line| !text::is_title(line.text, is_number));
    let first = data.map_or(first, |line| line.number);
    let tokens = tokens(text).skip_while(|token| token.line < first).peekable();
    let mut reader = Reader { tokens, line: first, draft: Draft::default() };
    while let Some(token) = reader.tokens.next() {
        if token.text != "," && !token.text.to_uppercase().starts_with("SRID=") {
            let end = End::named(token.text);
            let kind = if end.is_some() { reader.next()? } else { token };
            reader.geometry(kind, end, false)?;
        }
    }
    Ok(reader.draft)
}

struct Reader<I: Iterator> {
    tokens: Peekable<I>,
    line: usize,
    draft: Draft,
}

impl<'a, I: Iterator<Item = Token<'a>>> Reader<I> {
    fn next(&mut self) -> Parsed<Token<'a>> {
        let cut_short = || InputError::at(self.line, "the text ends inside a geometry");
        self.tokens.next().ok_or_else(cut_short).inspect(|token| self.line = token.line)
    }

    fn take(&mut self, word: &str) -> bool {
        self.tokens.next_if(|token| token.text.eq_ignore_ascii_case(word)).is_some()
    }

    fn expect(&mut self, mark: &str) -> Parsed<()> {
        let Token { line, text } = self.next()?;
        let unexpected = || InputError::at(line, format!("expected {mark} before {}", quote(text)));
        (text == mark).then_some(()).ok_or_else(unexpected)
    }

    /// `EMPTY`, or items in brackets with commas between.
    fn list<T>(&mut self, mut item: impl FnMut(&mut Self) -> Parsed<T>) -> Parsed<Vec<T>> {
        let mut items = Vec::new();
        if !self.take("EMPTY") {
            self.expect("(")?;
            items.push(item(self)?);
            while self.take(",") {
                items.push(item(self)?);
            }
            self.expect(")")?;
        }
        Ok(items)
    }

    fn geometry(&mut self, kind: Token, end: Option<End>, is_part: bool) -> Parsed<()> {
        self.line = kind.line;
        let extra =
            self.tokens.next_if(|token| is_dimension(token.text)).map_or(0, |t| t.text.len());
        let polygon = |reader: &mut Self| {
            let line = reader.tokens.peek().map_or(kind.line, |token| token.line);
            let rings = reader.list(|reader| reader.list(|reader| reader.point(extra)))?;
            if !rings.is_empty() {
                reader.draft.add(rings, line);
            }
            Ok(())
        };
        let mark = |reader: &mut Self| {
            let is_bracketed = reader.take("(");
            let at = reader.point(extra)?;
            reader.draft.mark(end, at).map_err(|cause| InputError::at(reader.line, cause))?;
            if is_bracketed { reader.expect(")") } else { Ok(()) }
        };
        let part =
            |reader: &mut Self| reader.next().and_then(|kind| reader.geometry(kind, end, true));
        match kind.text.to_uppercase().as_str() {
            "POLYGON" => polygon(self),
            "MULTIPOLYGON" => self.list(polygon).map(drop),
            "POINT" | "MULTIPOINT" => self.list(mark).map(drop),
            "GEOMETRYCOLLECTION" if !is_part => self.list(part).map(drop),
            _ => Err(InputError::at(
                kind.line,
                format!("expected POLYGON, MULTIPOLYGON or POINT, not {}", quote(kind.text)),
            )),
        }
    }

    /// Heights and measures, of which there are `extra`, are passed over.
    fn point(&mut self, extra: usize) -> Parsed<Point> {
        let at = [self.number()?, self.number()?];
        (0..extra).try_for_each(|_| self.number().map(drop)).map(|()| at)
    }

    fn number(&mut self) -> Parsed<f64> {
        let Token { line, text } = self.next()?;
        let cause = || format!("expected a finite number, not {}", quote(text));
        numbers::real(text).ok_or_else(|| InputError::at(line, cause()))
    }
}
