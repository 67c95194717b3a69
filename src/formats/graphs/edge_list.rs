//! One edge a row: `from to` or `from to cost`, as CSV, TSV or plain text, with or without a header.

use std::borrow::Cow;

use super::cells::{Cells, Separator, rows};
use super::columns::{COST, Columns, is_directed};
use crate::domains::graph::{Graph, GraphBuilder, Vertex};
use crate::formats::error::{InputError, Parsed, quote};
use crate::formats::numbers::{self, Commas};
use crate::formats::text::Line;

/// A whole number, unless that would lose something of the text, as with `007`.
pub(super) fn vertex(text: &str) -> Vertex {
    let digits = text.trim_start_matches(['-', '−']);
    let is_padded =
        digits.starts_with('0') && digits[1..].starts_with(|c: char| c.is_ascii_digit());
    let number = numbers::whole(text).filter(|_| !is_padded && !text.starts_with('+'));
    number.map_or_else(|| Vertex::Name(text.into()), Vertex::Number)
}

fn is_number(cell: &str) -> bool {
    numbers::real(cell).is_some() || numbers::is_comma_number(cell)
}

/// It would pass for a vertex, or for a part of one's name.
fn has_arrow(cell: &str) -> bool {
    cell.chars().all(|c| "-–—=<>←→↔".contains(c))
        || ["->", "<-", " -- ", "→"].iter().any(|arrow| cell.contains(arrow))
}

struct Row<'a> {
    line: usize,
    cells: Cells<'a>,
}

/// networkx ends each row with the edge's attributes: `{'weight': 3}`.
fn split_attributes<'a>(line: Line<'a>) -> (Line<'a>, Option<&'a str>) {
    let parts = line.text.trim_end().strip_suffix('}').and_then(|text| text.split_once('{'));
    match parts.filter(|(_, inside)| inside.is_empty() || inside.starts_with(['\'', '"'])) {
        Some((text, inside)) => {
            let entries = || inside.split(',').filter_map(|entry| entry.split_once(':'));
            let value = |name: &str| {
                entries().find(|(key, _)| key.trim().trim_matches(['\'', '"']) == name)
            };
            (Line { text, ..line }, COST.into_iter().find_map(value).map(|(_, cost)| cost.trim()))
        }
        None => (line, None),
    }
}

pub(super) fn parse(text: &str, directed: Option<bool>) -> Parsed<Graph> {
    let lines = rows(text).map(split_attributes);
    let separator = Separator::of(lines.clone().map(|(line, _)| line));
    let row = |(line, cost)| {
        let mut cells = separator.split(line)?;
        cells.extend(Option::map(cost, Cow::Borrowed));
        Ok(Row { line: line.number, cells })
    };
    let rows: Vec<Row> = lines.map(row).collect::<Parsed<_>>()?;
    let (columns, rows) = layout(&rows)?;
    let costs = rows.iter().filter_map(|row| row.cells.get(columns.cost?));
    let commas = Commas::in_fields(costs.map(|cell| &**cell));
    let kind = |row: &Row| is_directed(row.cells.get(columns.kind?)?);
    let stated = kind(&rows[0]);
    let mut builder = GraphBuilder::default();
    for row in rows {
        let error = |cause: String| InputError::at(row.line, cause);
        if row.cells.len() > columns.width {
            return Err(too_wide(row, columns.width));
        }
        if kind(row) != stated {
            return Err(error("a graph cannot mix directed and undirected edges".to_owned()));
        }
        let cell = |column: usize, what: &str| {
            let cell = row.cells.get(column).filter(|cell| !cell.is_empty());
            cell.ok_or_else(|| error(format!("{} has no {what}", quote(&row.cells.join(" ")))))
        };
        let (from, to) = (cell(columns.from, "first vertex")?, cell(columns.to, "second vertex")?);
        if [from, to].into_iter().any(|cell| has_arrow(cell)) {
            return Err(error(format!(
                "{} has an arrow; write an edge as `from to` or `from to cost`, or use DOT",
                quote(&row.cells.join(" "))
            )));
        }
        let cost = columns.cost.map(|column| commas.real(cell(column, "cost")?, row.line));
        builder
            .edge(vertex(from), vertex(to), cost.transpose()?)
            .map_err(|e| error(e.to_string()))?;
    }
    builder.build(directed.or(stated).unwrap_or(false)).map_err(InputError::new)
}

fn too_wide(row: &Row, width: usize) -> InputError {
    let (text, found) = (quote(&row.cells.join(" ")), row.cells.len());
    let cause = format!(
        "{text} has {found} cells, not {width}; an edge is `from to` or `from to cost`, with \
         quotes around a name that holds the separator, and more columns need a header"
    );
    InputError::at(row.line, cause)
}

/// The columns, and the rows under any titles and header. There is at least one.
fn layout<'r, 'a>(rows: &'r [Row<'a>]) -> Parsed<(Columns, &'r [Row<'a>])> {
    const MAX_TITLES: usize = 20;
    let named = rows.iter().take(MAX_TITLES).position(|row| Columns::are_named_in(&row.cells));
    let Some(usual) = rows.get(rows.len() * 2 / 3) else {
        return Err(InputError::new("there is no graph here"));
    };
    let is_above = |&at: &usize| is_words(&rows[at], usual, &rows[at + 1..]);
    let mut first = (0..rows.len().min(MAX_TITLES)).take_while(is_above).count();
    let header = match named {
        Some(at) if at <= first => Some(at),
        _ => first.checked_sub(1).filter(|&at| rows[at].cells.len() == usual.cells.len()),
    };
    first = header.map_or(first, |at| at + 1);
    let Some(sample) = rows.get(first) else {
        return Err(InputError::new("there is no graph here"));
    };
    if header.is_none() {
        refuse_counts(&rows[first..])?;
    }
    let columns = match header.map(|at| &rows[at]) {
        Some(header) => Columns::named(&header.cells, &sample.cells)
            .map_err(|cause| InputError::at(header.line, cause))?,
        None => Columns::in_order(usual.cells.len().max(2)).ok_or_else(|| too_wide(usual, 3))?,
    };
    Ok((columns, &rows[first..]))
}

/// Whether a row is a title or a header, and not an edge or an edge with a slip in it.
fn is_words(row: &Row, usual: &Row, below: &[Row]) -> bool {
    let starts_as_number =
        |cell: &str| cell.starts_with(|c: char| c.is_ascii_digit() || "-−.".contains(c));
    let is_unlike = if row.cells.len() == usual.cells.len() {
        let mut pairs = row.cells.iter().zip(&usual.cells);
        pairs.any(|(own, usual)| is_number(usual) && !starts_as_number(own))
            && !row.cells.iter().any(|cell| is_number(cell))
    } else {
        row.cells.first().is_none_or(|cell| !starts_as_number(cell))
    };
    let mut names = row.cells.iter().take(2).filter(|cell| !is_number(cell));
    let is_vertex =
        |name| below.iter().any(|row| row.cells.iter().take(2).any(|cell| cell == name));
    // Among named vertices, two words over a column of numbers could be an edge.
    let could_be_edge = row.cells.len() == 2
        && usual.cells.len() == 2
        && !below.iter().all(|row| row.cells.iter().all(|cell| is_number(cell)));
    is_unlike && !could_be_edge && !names.any(is_vertex)
}

/// Many exercises put `vertices edges` above their edges. It would pass for an edge.
fn refuse_counts(rows: &[Row]) -> Parsed<()> {
    let [Row { line, cells }, edges @ ..] = rows else { return Ok(()) };
    let [vertices, count] = &cells[..] else { return Ok(()) };
    let ends = edges.iter().flat_map(|row| &row.cells).map(|cell| numbers::whole(cell));
    if edges.len() > 2
        && numbers::whole(count) == Some(edges.len() as i64)
        && let Some(vertices) = numbers::whole(vertices)
        && ends
            .max()
            .flatten()
            .is_some_and(|last| matches!(vertices.checked_sub(last), Some(0 | 1)))
    {
        let cause = "this could be an edge, or the numbers of vertices and edges; \
                     if it is an edge, put `from to` above it, and if not, remove it";
        return Err(InputError::at(*line, cause));
    }
    Ok(())
}
