//! Splits the rows of an edge list or a matrix, whose cells may be names with spaces in them.

use std::borrow::Cow;

use super::columns::Columns;
use crate::formats::error::{Parsed, bail};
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
    rows_and_tags(text).filter(|line| !is_tagged(line.text))
}

/// Whether a line begins as a comment does, or as a name such as `#ai` does.
pub(super) fn is_tagged(line: &str) -> bool {
    line.trim_start_matches(is_space).starts_with(['#', '%'])
}

/// As `rows`, with the lines that begin as comments do.
pub(super) fn rows_and_tags(text: &str) -> impl Iterator<Item = Line<'_>> + Clone {
    let (mut rest, mut next) = (Some(text), 1);
    let lines = std::iter::from_fn(move || {
        let (row, number) = (&rest?[..row_end(rest?)], next);
        next += 1 + row.bytes().filter(|&byte| byte == b'\n').count();
        rest = rest?.get(row.len() + 1..);
        Some(Line { number, text: bare(row) })
    });
    lines.filter(|line| line.text.contains(|c: char| !is_space(c) && !",;|[]\"".contains(c)))
}

/// Where the first row ends: at a newline that is not inside a quoted cell.
fn row_end(text: &str) -> usize {
    let mut from = 0;
    while let Some(at) = text.as_bytes()[from..].iter().position(|byte| b"\n\"".contains(byte)) {
        let (before, rest) = text.split_at(from + at);
        if rest.starts_with('\n') {
            return before.len();
        }
        let opens = (before.is_empty() || before.trim_end_matches(' ').ends_with(MARKS))
            && !is_tagged(before);
        let closes =
            |after: &&str| after.chars().next().is_none_or(|c| c == '\n' || MARKS.contains(&c));
        let after = opens.then(|| quoted(rest)).flatten().map(|(_, after)| after).filter(closes);
        from = after.map_or(before.len() + 1, |after| text.len() - after.len());
    }
    text.len()
}

/// networkx writes a vertex such as `(0, 1)` without quotes. This puts them around all such tuples,
/// if one of the first rows begins with `count` of them.
pub(super) fn with_tuples_quoted(text: &str, count: usize) -> Cow<'_, str> {
    let tuple = |text: &str| {
        let mut depth = 0;
        let end = text.strip_prefix('(')?.find(|c| {
            depth += i32::from(c == '(') - i32::from(c == ')');
            depth < 0 || c == '\n'
        })? + 2;
        (text[..end].ends_with(')') && text[..end].contains(',')).then_some(end)
    };
    let is_gap = |c: char| is_space(c) || ",;|:[{".contains(c);
    let after = |row, _| Some(str::trim_start_matches(str::get(row, tuple(row)?..)?, is_gap));
    if !text.lines().take(200).any(|row| (0..count).try_fold(row, after).is_some()) {
        return text.into();
    }
    let (mut quoted, mut rest) = (String::new(), text);
    while let Some(at) = rest.find('(') {
        quoted += &rest[..at];
        // A bracket that is never closed takes the rest of its line with it.
        let end = tuple(&rest[at..]).or(rest[at..].find([')', '\n'])).unwrap_or(rest.len() - at);
        let part = &rest[at..at + end];
        let is_cell = part.ends_with(')') && quoted.chars().next_back().is_none_or(is_gap);
        quoted += &if is_cell { format!("\"{}\"", part.replace('"', "\"\"")) } else { part.into() };
        rest = &rest[at + end..];
    }
    (quoted + rest).into()
}

/// The number on a row that holds nothing else.
pub(super) fn lone_count(row: Line) -> Option<usize> {
    numbers::count(row.text.trim_matches(|c| is_space(c) || c == '"' || MARKS.contains(&c)))
}

fn bare(line: &str) -> &str {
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

impl Row<'_> {
    /// The cell in a column, which is empty if the row ends before it.
    pub(super) fn cell(&self, column: usize) -> &str {
        self.cells.get(column).map_or("", |cell| cell)
    }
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
            Some(mark) if !splits_header(&mark) && are_spaced_edges(&sample, mark) => Self::Space,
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

    pub(super) fn split_rows(self, text: &str) -> Parsed<Vec<Row<'_>>> {
        rows(text).map(|line| Ok(Row { line, cells: self.split(line)? })).collect()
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
        let row = line.text.trim_end_matches(|c| self == Self::Space && matches!(c, ',' | ';'));
        let (mut cells, mut rest) = (Cells::with_capacity(3), Some(row));
        while let Some(text) = rest.map(|text| text.trim_start_matches(is_padding)) {
            let quoted = quoted(text).filter(|(_, after)| {
                let before_next = self.find(after).map_or(*after, |(at, _)| &after[..at]);
                before_next.chars().all(is_space)
            });
            if quoted.is_none() && text.starts_with('"') {
                bail!(line.number, "a quote is not closed at the end of its cell");
            }
            let after = quoted.as_ref().map_or(text, |(_, after)| after);
            let next = self.find(after);
            let plain = after[..next.map_or(after.len(), |(at, _)| at)].trim_end_matches(is_space);
            let spaced = plain.contains('\u{a0}').then(|| plain.replace('\u{a0}', " ").into());
            cells.push(quoted.map(|(cell, _)| cell).or(spaced).unwrap_or(plain.into()));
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

/// Whether spaces separate rows that have the mark only by chance: as in `A B 1,5`, in
/// `Ash,_Ohio Elm,_Iowa`, or in `Ash,OH Elm,IA 5`, which would lack a cost if it were split there.
fn are_spaced_edges(rows: &[Line], separator: Separator) -> bool {
    let Separator::Mark(mark) = separator else { return false };
    let lacks_cost = |&row: &Line| matches!(separator.split(row).as_deref(), Ok([_, _, last]) if last.contains(' '));
    let is_name = |cell: &str| cell.split(mark).skip(1).all(|part| part.starts_with('_'));
    let is_pair = |cell: &str| cell.matches(mark).count() < 2 && cell.trim_matches(mark) == cell;
    let may_have_pairs = rows.iter().any(lacks_cost);
    rows[rows.len() / 2..].iter().all(|&row| {
        match &Separator::Space.split(row).unwrap_or_default()[..] {
            ends @ [_, _] => ends.iter().all(|end| is_name(end)),
            [ends @ .., cost] if ends.len() == 2 && numbers::is_number(cost) => {
                ends.iter().all(|end| is_name(end) || (may_have_pairs && is_pair(end)))
            }
            _ => false,
        }
    })
}
