//! Splits the rows of an edge list or a matrix, whose cells may be names with spaces in them.

use std::borrow::Cow;

use super::columns::Columns;
use crate::formats::error::{InputError, Parsed};
use crate::formats::numbers;
use crate::formats::text::{Line, is_space};

/// The most rows that may stand above the data.
pub(super) const MAX_TITLES: usize = 20;
/// The marks that may separate cells, in the order of preference.
pub(super) const MARKS: [char; 4] = ['\t', ';', '|', ','];

pub(super) type Cells<'a> = Vec<Cow<'a, str>>;

pub(super) struct Row<'a> {
    pub(super) line: Line<'a>,
    pub(super) cells: Cells<'a>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Separator {
    Mark(char),
    /// Two or more spaces, as between columns that are lined up.
    Gap,
    Space,
}

/// The lines that hold something, without comments or the brackets around a row. A `#` that is part
/// of a word, as in `C#` or `Gate #3`, begins no comment.
pub(super) fn rows(text: &str) -> impl Iterator<Item = Line<'_>> + Clone {
    let lines = text.split('\n').zip(1..).map(|(text, number)| Line { number, text: bare(text) });
    lines.filter(|line| line.text.contains(|c: char| !is_space(c) && !",;|[]\"".contains(c)))
}

/// The number on a row that holds nothing else.
pub(super) fn lone_count(row: Line) -> Option<usize> {
    numbers::count(row.text.trim_matches(|c| is_space(c) || c == '"' || MARKS.contains(&c)))
}

fn bare(line: &str) -> &str {
    let start = line.trim_start_matches(is_space);
    if start.starts_with(['#', '%']) {
        return "";
    }
    let is_comment = |&at: &usize| {
        line[..at].ends_with(is_space) && line[at + 1..].chars().next().is_none_or(is_space)
    };
    let mut is_quoted = false;
    let mut marks = line.match_indices(['"', '#']).filter(|&(_, mark)| {
        is_quoted ^= mark == "\"";
        mark == "#" && !is_quoted
    });
    let line = &line[..marks.find(|(at, _)| is_comment(at)).map_or(line.len(), |(at, _)| at)];
    let row = line.trim_matches(is_space).trim_end_matches([',', ';']);
    let inner = row.trim_start_matches(['[', '(']).trim_end_matches([']', ')']);
    let is_wrapped = row.starts_with(['[', '(']) && row.ends_with([']', ')']);
    if is_wrapped && !inner.contains(['[', '(', ']', ')']) { inner } else { line }
}

impl Separator {
    /// What splits most of a file's rows.
    pub(super) fn of<'a>(rows: impl Iterator<Item = Line<'a>>) -> Self {
        // A count has no separator.
        let sample: Vec<Line> = rows.take(200).filter(|&row| lone_count(row).is_none()).collect();
        // Titles are at the top.
        let data = &sample[sample.len() / 2..];
        let widths = |separator: Self| {
            let width = move |&line| {
                let cells = separator.split(line).unwrap_or_default();
                // A mark inside quotes is no separator, and splitting there parts the quotes.
                let parts_quotes = |cell: &Cow<str>| {
                    cell.matches('"').count() == 1
                        && MARKS.iter().any(|mark| cell.contains(&format!("{mark}\"")))
                };
                if cells.iter().any(parts_quotes) { 0 } else { cells.len() }
            };
            data.iter().map(width)
        };
        let splits =
            |&separator: &Self| widths(separator).filter(|&n| n > 1).count() * 2 > data.len();
        let is_even = |separator: Self| widths(separator).min() == widths(separator).max();
        let is_spaced = || is_even(Self::Space) && widths(Self::Space).all(|n| n <= 3);
        // A mark may split every row by chance, as the `;` in `a,b,3,bus;tram` does. It is the
        // separator only for want of one that also splits a header.
        let splits_header = |&separator: &Self| {
            let widest = widths(separator).max().unwrap_or_default();
            let mut above =
                sample.iter().take(MAX_TITLES).filter_map(|&row| separator.split(row).ok());
            above.any(|cells| cells.len() >= widest && Columns::are_named_in(&cells))
        };
        let mut marks = MARKS.map(Self::Mark).into_iter().filter(splits);
        match marks.clone().find(splits_header).or_else(|| marks.next()) {
            Some(Self::Mark(mark))
                if widths(Self::Mark(mark)).all(|n| n <= 2)
                    && data.iter().all(|&line| is_spaced_edge(line, mark)) =>
            {
                Self::Space
            }
            Some(mark) => mark,
            None if splits(&Self::Gap) && is_even(Self::Gap) && !is_spaced() => Self::Gap,
            None => Self::Space,
        }
    }

    /// Where the separator next stands, and where it ends.
    fn find(self, text: &str) -> Option<(usize, usize)> {
        match self {
            Self::Mark(mark) => text.find(mark).map(|at| (at, at + 1)),
            Self::Gap => text.find("  ").map(|at| (at, at + 2)),
            Self::Space => text.find(is_space).map(|at| (at, at)),
        }
    }

    pub(super) fn split_rows<'a>(
        self,
        rows: impl Iterator<Item = Line<'a>>,
    ) -> Parsed<Vec<Row<'a>>> {
        rows.map(|line| Ok(Row { line, cells: self.split(line)? })).collect()
    }

    /// The cells of a row, without any empty ones at its end.
    pub(super) fn split(self, line: Line<'_>) -> Parsed<Cells<'_>> {
        let mut cells = self.split_all(line)?;
        while cells.last().is_some_and(|cell| cell.is_empty()) {
            cells.pop();
        }
        Ok(cells)
    }

    /// A cell in quotes may hold anything, with its quote mark doubled.
    pub(super) fn split_all(self, line: Line<'_>) -> Parsed<Cells<'_>> {
        let is_padding = |c: char| is_space(c) && self != Self::Mark(c);
        let (mut cells, mut rest) = (Cells::with_capacity(3), Some(line.text));
        while let Some(text) = rest.map(|text| text.trim_start_matches(is_padding)) {
            let quoted = quoted(text).filter(|(_, after)| {
                let before_next = self.find(after).map_or(*after, |(at, _)| &after[..at]);
                before_next.chars().all(is_space)
            });
            if quoted.is_none() && text.starts_with('"') {
                return Err(InputError::at(
                    line.number,
                    "a quote is not closed at the end of its cell",
                ));
            }
            let after = quoted.as_ref().map_or(text, |(_, after)| after);
            let next = self.find(after);
            let plain = after[..next.map_or(after.len(), |(at, _)| at)].trim_end_matches(is_space);
            let plain = if plain.contains('\u{a0}') {
                plain.replace('\u{a0}', " ").into()
            } else {
                plain.into()
            };
            cells.push(quoted.map_or(plain, |(cell, _)| cell));
            rest = next.map(|(_, end)| &after[end..]);
        }
        Ok(cells)
    }
}

/// The text inside opening quotes, and what follows them.
fn quoted(text: &str) -> Option<(Cow<'_, str>, &str)> {
    let (mark, twice) =
        [("\"", "\"\""), ("'", "''")].into_iter().find(|q| text.starts_with(q.0))?;
    let mut end = 1;
    loop {
        end += text[end..].find(mark)?;
        if !text[end..].starts_with(twice) {
            break;
        }
        end += 2;
    }
    let inner = &text[1..end];
    let cell = if inner.contains(twice) { inner.replace(twice, mark).into() } else { inner.into() };
    Some((cell, &text[end + 1..]))
}

/// Whether a row is `from to cost` with the mark only by chance, as in `A B 1,5`.
fn is_spaced_edge(line: Line, mark: char) -> bool {
    Separator::Space.split(line).is_ok_and(|cells| match &cells[..] {
        [from, to, cost] => !from.contains(mark) && !to.contains(mark) && numbers::is_number(cost),
        _ => false,
    })
}
