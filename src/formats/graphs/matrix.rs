//! A square of costs, with a row and a column for each vertex. Names may head either or both.

use std::borrow::Cow;

use foldhash::HashMap;

use super::cells::{self, Cells, MAX_TITLES, Row, Separator, lone_count};
use super::columns::Columns;
use super::draft::{Arcs, Draft, vertex};
use crate::domains::graph::{GraphBuilder, Vertex};
use crate::formats::error::{InputError, Parsed, quote};
use crate::formats::notes::Notes;
use crate::formats::numbers::{self, Commas};
use crate::formats::text::{self, Line};
use crate::formats::{framing, names};

/// Whether an entry says that there is no edge, other than by being 0.
fn is_absent(cell: &str) -> bool {
    let words = ["", "-", "–", "—", "∞", "inf", "+inf", "infinity", "nan"];
    words.iter().any(|word| word.eq_ignore_ascii_case(cell))
}

fn is_entry(cell: &str) -> bool {
    is_absent(cell) || numbers::is_number(cell)
}

fn is_no_edge(cell: &str) -> bool {
    is_absent(cell) || numbers::real(&cell.replace(',', ".")) == Some(0.0)
}

/// A file's rows, by what they are. Whether they make a square has not been checked.
struct Matrix<'a> {
    titles: Vec<Line<'a>>,
    /// The number of vertices, if a line above gives it.
    count: Option<(usize, usize)>,
    /// The names above the columns.
    header: Option<Row<'a>>,
    /// Whether each row begins with its name.
    has_labels: bool,
    rows: Vec<Row<'a>>,
}

impl<'a> Matrix<'a> {
    fn of(text: &'a str) -> Parsed<Self> {
        let separator = separator(text);
        let mut rows = separator.split_rows(cells::rows(text))?;
        let is_title = |row: &&Row| {
            let entries =
                row.cells.iter().skip(1).filter(|cell| !cell.is_empty() && is_entry(cell));
            let is_words = entries.count() * 2 < row.cells.len().max(2) - 1;
            lone_count(row.line).is_some()
                || (is_words && !row.cells.first().is_some_and(|cell| numbers::is_number(cell)))
        };
        let above = rows
            .iter()
            .take(MAX_TITLES.min(rows.len().saturating_sub(1)))
            .take_while(is_title)
            .count();
        let mut above: Vec<Row> = rows.drain(..above).collect();
        // Numbers above the columns are known by their standing before the rows too.
        let is_header = |first: &Row| {
            heads_columns(first, &rows[1..]) || numbers_columns(first, rows.len() - 1)
        };
        above.extend(rows.first().is_some_and(is_header).then(|| rows.remove(0)));
        let n = rows.len();
        let is_header = |row: &mut Row| {
            let is_as_wide = rows.iter().any(|below| below.cells.len() + 1 >= row.cells.len());
            lone_count(row.line).is_none() && is_as_wide && (n..=n + 1).contains(&row.cells.len())
        };
        let mut header = above.pop_if(is_header);
        let is_label = |row: &Row| row.cells.first().is_some_and(|cell| !is_entry(cell));
        let has_labels = header.as_ref().is_some_and(|header| heads_columns(header, &rows))
            || rows.iter().filter(|row| is_label(row)).count() * 2 > n;
        header.iter_mut().for_each(|header| _ = header.cells.drain(..header.cells.len() - n));
        // Words above named rows are a title, unless they are those names.
        let is_apart = |header: &mut Row| {
            has_labels
                && !rows
                    .iter()
                    .any(|row| row.cells.first().is_some_and(|it| header.cells.contains(it)))
        };
        above.extend(header.take_if(is_apart));
        let width = n + usize::from(has_labels);
        for row in rows.iter_mut().filter(|row| row.cells.len() < width) {
            // A spreadsheet leaves a cell empty where there is no edge.
            if matches!(separator, Separator::Mark(_)) {
                row.cells = separator.split_all(row.line)?;
                row.cells.truncate(width);
            }
        }
        let count = above.pop_if(|row| lone_count(row.line).is_some());
        let count = count.and_then(|row| Some((lone_count(row.line)?, row.line.number)));
        Ok(Self {
            titles: above.iter().map(|row| row.line).collect(),
            count,
            header,
            has_labels,
            rows,
        })
    }

    fn entries(&self, row: usize) -> &[Cow<'a, str>] {
        self.rows[row].cells.get(usize::from(self.has_labels)..).unwrap_or_default()
    }

    fn all_entries(&self) -> impl Iterator<Item = &str> {
        (0..self.rows.len()).flat_map(|row| self.entries(row)).map(|cell| &**cell)
    }

    /// Whether it is a square of entries, or would be but for a slip in one row of many.
    fn is_square(&self) -> bool {
        let n = self.rows.len();
        let fits = |&row: &usize| {
            self.entries(row).len() == n && self.entries(row).iter().all(|cell| is_entry(cell))
        };
        let is_sure = n > 3 || (n == 3 && self.has_labels && self.header.is_some());
        n > 1 && (0..n).filter(fits).count() + usize::from(is_sure) >= n
    }

    /// Whether the entries are as a graph's mostly are: with no loops, or symmetric, or all 0 or 1.
    fn is_like_a_graph(&self) -> bool {
        let all = || 0..self.rows.len();
        let at = |row: usize, column: usize| self.entries(row).get(column);
        all().all(|v| at(v, v).is_none_or(|cell| is_no_edge(cell)))
            || all().all(|a| (0..a).all(|b| at(a, b) == at(b, a)))
            || self.all_entries().all(|cell| is_no_edge(cell) || numbers::whole(cell) == Some(1))
    }

    /// Whether it cannot be an edge list, as three rows of three numbers can.
    fn is_unlike_edges(&self) -> bool {
        self.rows.len() + usize::from(self.has_labels) > 3
            || self.count.is_some_and(|(count, _)| count == self.rows.len())
            || self.all_entries().any(is_absent)
    }

    /// The vertex of each row. Without names they are numbered from 0.
    fn vertices(&self) -> Vec<Vertex> {
        match &self.header {
            _ if self.has_labels => self.rows.iter().map(|row| vertex(label(row))).collect(),
            Some(header) => header.cells.iter().map(|name| vertex(name)).collect(),
            None => (0..self.rows.len() as i64).map(Vertex::Number).collect(),
        }
    }
}

fn label<'r>(row: &'r Row) -> &'r str {
    row.cells.first().map_or("", |cell| cell.trim_end_matches(':'))
}

/// As in an edge list, but the commas in `0 2,5 9` are decimal marks.
fn separator(text: &str) -> Separator {
    let is_spaced = |row: Line| {
        let cells = Separator::Space.split(row).unwrap_or_default();
        cells.len() > 2 && cells[1..].iter().all(|cell| is_entry(cell) && !cell.ends_with(','))
    };
    match Separator::of(cells::rows(text)) {
        Separator::Mark(',') | Separator::Gap
            if cells::rows(text).last().is_some_and(is_spaced) =>
        {
            Separator::Space
        }
        separator => separator,
    }
}

/// Whether a row lists the names with which the rows below it begin, perhaps after a corner.
fn heads_columns(row: &Row, below: &[Row]) -> bool {
    let n = below.len();
    let (corner, names) = match &row.cells[..] {
        names if names.len() == n && below.iter().all(|row| row.cells.len() > n) => (None, names),
        [corner, names @ ..] if names.len() == n && !numbers::is_number(corner) => {
            (Some(corner), names)
        }
        _ => return false,
    };
    if n < 2 {
        return false;
    }
    if !names.iter().any(|name| is_entry(name)) {
        return below.iter().all(|row| !is_entry(label(row)))
            && below.iter().any(|row| names.iter().any(|name| name == label(row)));
    }
    // The first row of a symmetric matrix is its first column too. Its corner is then an entry like
    // the rest of the diagonal, and its numbers are costs, which do not count off.
    let is_corner = corner.is_none_or(|corner| below[0].cells.get(1) != Some(corner));
    let are_ids = names.iter().all(|name| !is_entry(name) || numbers::whole(name).is_some());
    let mut labels: Vec<&str> = below.iter().map(label).collect();
    let mut sorted: Vec<&str> = names.iter().map(|name| &**name).collect();
    labels.sort_unstable();
    sorted.sort_unstable();
    labels == sorted && (counts_off(names) || (are_ids && is_corner))
}

/// Whether cells are the whole numbers in order, from 0 or 1.
fn counts_off(cells: &[Cow<str>]) -> bool {
    let counts_from =
        |first: usize| cells.iter().zip(first..).all(|(cell, n)| numbers::count(cell) == Some(n));
    counts_from(0) || counts_from(1)
}

/// Whether a row counts off the columns of a square, from 0 or 1, and is too wide to be an edge.
fn numbers_columns(row: &Row, n: usize) -> bool {
    n > 3 && row.cells.len() == n && counts_off(&row.cells)
}

/// The matrix, if the text is a square of entries. A long edge list is not split to find that out.
fn square(text: &str) -> Option<Matrix<'_>> {
    let cells = |row: Line| text::fields(row.text).count() + row.text.matches(cells::MARKS).count();
    let widest = cells::rows(text).take(MAX_TITLES + 2).map(cells).max()?;
    cells::rows(text).nth(widest + MAX_TITLES + 1).is_none().then_some(())?;
    let matrix = Matrix::of(text).ok().filter(Matrix::is_square)?;
    let is_edges = |header: &Cells| !matrix.has_labels && Columns::are_named_in(header);
    let named_above = matrix.titles.last().and_then(|&title| separator(text).split(title).ok());
    let mut headers = matrix.header.iter().map(|header| &header.cells);
    let is_edge_list =
        headers.any(is_edges) || named_above.is_some_and(|it| Columns::are_named_in(&it));
    // Two counts are those of an edge list's vertices and edges.
    let has_two_counts = matrix.titles.iter().any(|&title| lone_count(title).is_some());
    (!is_edge_list && !has_two_counts).then_some(matrix)
}

pub(super) fn has_signs(text: &str) -> bool {
    square(text).is_some_and(|matrix| {
        (matrix.has_labels && matrix.header.is_some())
            || (matrix.is_unlike_edges() && matrix.is_like_a_graph())
    })
}

/// For a text that was read as an edge list.
pub(super) fn note_if_alike(text: &str, notes: &mut Notes) {
    if let Some(matrix) = square(text).filter(Matrix::is_like_a_graph) {
        let note = "these rows were read as edges, but could be a matrix; \
                    give the option `format: \"matrix\"` or `format: \"edges\"`";
        notes.at(matrix.rows[0].line.number, note);
    }
}

/// For a text that did not load: the cause, if it is a named matrix but for rows or columns at its
/// end, such as totals.
pub(super) fn unmatched_name(text: &str) -> Option<InputError> {
    let separator = separator(text);
    (0..=MAX_TITLES).find_map(|titles| {
        let lines = cells::rows(text).skip(titles);
        let mut rows = lines.map(|line| separator.split(line).map(|cells| Row { line, cells }));
        let (header, mut matched) = (rows.next()?.ok()?, 0);
        let mut names = &header.cells[..];
        for row in rows {
            let row = row.ok()?;
            if matched == 0 && names.first()? != label(&row) {
                names = &names[1..];
            }
            match names.get(matched) {
                Some(name) if name == label(&row) && !is_entry(name) => matched += 1,
                None if matched > 2 => {
                    return Some(lacking(row.line, "row", label(&row), "column"));
                }
                _ => return None,
            }
        }
        Some(lacking(header.line, "column", names.get(matched).filter(|_| matched > 2)?, "row"))
    })
}

fn lacking(line: Line, present: &str, name: &str, absent: &str) -> InputError {
    InputError::at(
        line.number,
        format!("there is a {present} for {}, but no {absent}", quote(name)),
    )
}

/// A symmetric matrix is undirected, unless `directed` says otherwise.
pub(super) fn parse(text: &str, directed: Option<bool>, notes: &mut Notes) -> Parsed<Draft> {
    let matrix = Matrix::of(text)?;
    let n = matrix.rows.len();
    for &title in &matrix.titles {
        framing::note_title_of_numbers(title, notes);
    }
    if let Some((said, line)) = matrix.count.filter(|&(said, _)| said != n) {
        return Err(InputError::miscount(line, "rows", said, n));
    }
    if let Some(Row { line, cells }) = &matrix.header
        && cells.iter().all(|cell| is_entry(cell))
        && !counts_off(cells)
    {
        notes.at(
            line.number,
            "these numbers were read as the vertices; if they are costs, put 0 before them",
        );
    }
    if let Some(last) = matrix.rows.last() {
        names::note_if_summary(label(last), last.line.number, notes);
    }
    let tails = matrix.vertices();
    let mut builder = GraphBuilder::default();
    for (at, tail) in tails.iter().enumerate() {
        let (line, found) = (matrix.rows[at].line.number, matrix.entries(at).len());
        if found != n {
            let cause = format!("this row has {found} entries, but a matrix of {n} rows needs {n}");
            return Err(InputError::at(line, cause));
        }
        if builder.vertex(tail.clone()) != at {
            return Err(InputError::at(line, format!("this is a second row for vertex {tail}")));
        }
    }
    let heads = match &matrix.header {
        Some(header) => header.cells.iter().map(|name| vertex(name)).collect(),
        None => tails.clone(),
    };
    if let Some(header) = &matrix.header
        && let Some(missing) = tails.iter().find(|tail| !heads.contains(tail))
    {
        return Err(lacking(header.line, "row", &missing.to_string(), "column"));
    }
    let edges = edges(&matrix, &tails, &heads, notes)?;
    let costs: HashMap<_, f64> = edges.iter().map(|&(ends, cost, _)| (ends, cost)).collect();
    let is_symmetric = costs.iter().all(|(&[a, b], cost)| costs.get(&[b, a]) == Some(cost));
    let mut arcs = Arcs::new(builder, directed.unwrap_or(!is_symmetric));
    for (ends, cost, line) in edges {
        arcs.add(ends.map(Vertex::clone), Some(cost), line)?;
    }
    Ok(arcs.finish())
}

/// The ends, the cost and the line of each entry that is an edge.
fn edges<'v>(
    matrix: &Matrix,
    tails: &'v [Vertex],
    heads: &'v [Vertex],
    notes: &mut Notes,
) -> Parsed<Vec<([&'v Vertex; 2], f64, usize)>> {
    let commas = Commas::in_fields(matrix.all_entries());
    let (mut edges, mut first_zero, mut any_absent) = (Vec::new(), None, false);
    for (at, tail) in tails.iter().enumerate() {
        let line = matrix.rows[at].line.number;
        for (cell, head) in matrix.entries(at).iter().zip(heads) {
            match (!is_absent(cell)).then(|| commas.real(cell, line)).transpose()? {
                None => any_absent |= tail != head,
                Some(0.0) => first_zero = first_zero.or((tail != head).then_some(line)),
                Some(cost) if cost < 0.0 => {
                    let cause = format!(
                        "{} is no cost; where there is no edge, write 0, - or inf",
                        quote(cell)
                    );
                    return Err(InputError::at(line, cause));
                }
                Some(cost) => edges.push(([tail, head], cost, line)),
            }
        }
    }
    if let Some(line) = first_zero.filter(|_| any_absent) {
        notes.at(
            line,
            "0 was read as no edge, like - and inf; an edge that costs 0 needs an edge list",
        );
    }
    Ok(edges)
}
