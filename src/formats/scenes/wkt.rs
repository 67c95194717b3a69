//! Well-known text: any number of geometries, one after another.

use std::iter::Peekable;

use super::draft::{Draft, End};
use crate::domains::graph::Point;
use crate::formats::error::{InputError, Parsed, bail, quote};
use crate::formats::tables::records::{self, Record};
use crate::formats::{framing, numbers, text};

/// How deep collections may be nested.
const MAX_DEPTH: usize = 100;

const KINDS: &str =
    "POLYGON MULTIPOLYGON GEOMETRYCOLLECTION POINT MULTIPOINT LINESTRING MULTILINESTRING";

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

/// The kind of geometry that a word names, and the dimensions that end it, as in `POLYGONM`.
fn kind_of(word: &str) -> Option<(&'static str, &str)> {
    KINDS.split(' ').find_map(|kind| {
        let (start, rest) = word.split_at_checked(kind.len())?;
        (kind.eq_ignore_ascii_case(start) && (rest.is_empty() || is_dimension(rest)))
            .then_some((kind, rest))
    })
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
        if kind_of(token.text).is_some() && after.next().is_some_and(opens) {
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

/// If the text is a table with a column of geometries, as GDAL and GeoPandas write it: that column,
/// with each cell on its own line. A point is named by another cell of its row.
pub(super) fn column(text: &str) -> Option<String> {
    let has_geometry = |row: &Record| row.fields.iter().any(is_wkt);
    let (rows, width) = records::split(text, false, None).ok().filter(|(_, width)| *width > 1)?;
    let (above, rows) = rows.split_at(rows.iter().position(has_geometry)?);
    let is_named = |name: &str| ["geometry", "wkt"].contains(&&*name.to_lowercase());
    let named = above.last().and_then(|header| header.fields.iter().position(is_named));
    let mut filled = (0..width).filter(|&at| rows[0].fields.get(at).is_some_and(is_wkt));
    let at = named.or(filled.next().filter(|_| filled.next().is_none()))?;
    let is_whole = |it: &str| {
        it.is_empty() || (is_wkt(it) && it.matches('(').count() == it.matches(')').count())
    };
    rows.iter()
        .all(|row| row.fields.len() == width && row.fields.get(at).is_some_and(is_whole))
        .then_some(())?;
    let (mut column, mut line) = (String::new(), 1);
    for row in rows.iter().filter(|row| !row.fields[at].is_empty()) {
        let end = row.fields.iter().find(|cell| End::named(cell).is_some()).unwrap_or_default();
        column += &"\n".repeat(row.line - line);
        column += &format!("{end} {}", row.fields[at].replace('\n', " "));
        line = row.line;
    }
    Some(column)
}

pub(super) fn parse(text: &str) -> Parsed<Draft> {
    let mut first = first_line(text).unwrap_or(1);
    for line in text::lines(text) {
        if line.number >= first || !framing::is_title_of_numbers(&line) {
            first = first.min(line.number);
            break;
        }
        framing::pass_title(line, 2)?;
    }
    let tokens = tokens(text).skip_while(|token| token.line < first).peekable();
    let mut reader = Reader { tokens, line: first, extra: None, draft: Draft::default() };
    while let Some(token) = reader.tokens.next() {
        if token.text != "," && !token.text.to_uppercase().starts_with("SRID=") {
            let end = End::named(token.text);
            let kind = if end.is_some() { reader.next()? } else { token };
            reader.geometry(kind, end, 0)?;
        }
    }
    Ok(reader.draft)
}

struct Reader<I: Iterator> {
    tokens: Peekable<I>,
    line: usize,
    /// How many numbers follow x and y in this geometry, once its kind or its first point shows it.
    extra: Option<usize>,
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

    fn geometry(&mut self, kind: Token, end: Option<End>, depth: usize) -> Parsed<()> {
        self.line = kind.line;
        let (name, joined) = kind_of(kind.text).unwrap_or_default();
        let apart = self.tokens.next_if(|token| is_dimension(token.text));
        self.extra =
            Some(apart.map_or(joined, |token| token.text).len()).filter(|&extra| extra > 0);
        let polygon = |reader: &mut Self| {
            let line = reader.tokens.peek().map_or(kind.line, |token| token.line);
            let rings = reader.list(|reader| reader.list(Self::point))?;
            if rings.iter().any(|ring| !ring.is_empty()) {
                reader.draft.add(rings, line);
            }
            Ok(())
        };
        let mark = |reader: &mut Self| {
            let is_bracketed = reader.take("(");
            let at = reader.point()?;
            reader.draft.mark(end, at).map_err(|cause| InputError::at(reader.line, cause))?;
            if is_bracketed { reader.expect(")") } else { Ok(()) }
        };
        let part = |reader: &mut Self| {
            reader.next().and_then(|kind| reader.geometry(kind, end, depth + 1))
        };
        match name {
            "POLYGON" => polygon(self),
            "MULTIPOLYGON" => self.list(polygon).map(drop),
            "POINT" | "MULTIPOINT" => self.list(mark).map(drop),
            "GEOMETRYCOLLECTION" if depth < MAX_DEPTH => self.list(part).map(drop),
            "GEOMETRYCOLLECTION" => {
                bail!(kind.line, "collections are nested more than {MAX_DEPTH} deep")
            }
            _ => bail!(
                kind.line,
                "expected POLYGON, MULTIPOLYGON or POINT, not {}",
                quote(kind.text)
            ),
        }
    }

    /// A height and a measure are passed over. All points must have as many, or else a missing comma
    /// would lose a corner.
    fn point(&mut self) -> Parsed<Point> {
        let at = [self.number()?, self.number()?];
        let mut found = 0;
        while self
            .tokens
            .next_if(|token| found < 2 && numbers::real(token.text).is_some())
            .is_some()
        {
            found += 1;
        }
        let extra = *self.extra.get_or_insert(found);
        if found != extra && self.tokens.peek().is_some() {
            bail!(
                self.line,
                "a point here has {} numbers, but this geometry's have {}",
                found + 2,
                extra + 2
            );
        }
        Ok(at)
    }

    fn number(&mut self) -> Parsed<f64> {
        let Token { line, text } = self.next()?;
        let cause = || format!("expected a finite number, not {}", quote(text));
        numbers::real(text).ok_or_else(|| InputError::at(line, cause()))
    }
}
