//! One edge a row: `from to` or `from to cost`, as CSV, TSV or plain text, with or without a header.

use std::borrow::Cow;

use foldhash::{HashMap, HashSet};

use super::cells::{self, MARKS, MAX_TITLES, Row, Separator};
use super::columns::{Columns, is_directed};
use super::costs::{CostPicker, dictionary, split_attributes};
use super::counts::{self, Counts};
use super::draft::{Draft, same_direction, vertex};
use crate::domains::graph::{GraphBuilder, Vertex};
use crate::formats::error::{InputError, Parsed, quote};
use crate::formats::notes::Notes;
use crate::formats::numbers::{Commas, is_number, starts_as_number};
use crate::formats::text::{self, Line};

/// For a file that is in none of the formats, under the first row that is no edge.
const FORMS: &str = "load_graph reads rows of `from to` or `from to cost`, adjacency lists such as \
    `a: b,5 c,2`, square matrices, the course's format, DIMACS, DOT, node-link JSON and GraphML\n\
    if the file is one of those, the option `format` names it, such as \"adjacency\" or \"matrix\"";

/// `cost` is the user's name for the cost. `is_named` is whether the user named this format.
pub(super) fn parse(
    text: &str,
    cost: Option<&str>,
    is_named: bool,
    notes: &mut Notes,
) -> Parsed<Draft> {
    let mut picker = CostPicker::new(cost);
    let (rows, has_attributes) = split(text, &mut picker)?;
    let (titles, counts, rows) = Counts::find(&rows);
    let mut draft = Draft { builder: GraphBuilder::default(), directed: false };
    if let (Some(counts @ Counts::Both { .. }), []) = (counts, rows) {
        return counts.check(&mut draft.builder, 0, notes).map(|()| draft);
    }
    let Layout { above, header, rows, width } = Layout::of(rows)?;
    let columns = match header {
        Some(header) => Columns::named(header, rows, cost.filter(|_| !has_attributes), notes)?,
        None if cost.is_some() && !has_attributes => {
            return Err(InputError::new(
                "the option `cost` names a column, but there is no header",
            ));
        }
        None => Columns::in_order(width),
    };
    if header.is_none() && counts.is_none() && !is_named {
        counts::question_first_edge(rows, notes)?;
    }
    let costs = rows.iter().filter_map(|row| row.cells.get(columns.cost?));
    let commas = Commas::in_fields(costs.map(|cell| &**cell));
    let (mut stated, mut found) = (None, 0);
    for row in rows {
        let line = row.line.number;
        if header.is_some_and(|header| header.cells == row.cells) {
            notes.at(line, "this row repeats the header, so it was passed over");
            continue;
        }
        let forms = |error: InputError| {
            if is_named || header.is_some() { error } else { error.advising(FORMS) }
        };
        let (from, to, cost) = edge(row, columns, commas).map_err(forms)?;
        if let Some(column) = columns.kind {
            let own = row.cells.get(column).and_then(|cell| is_directed(cell));
            let own =
                own.ok_or("this edge does not say `Directed` or `Undirected`, as the first does");
            own.and_then(|own| same_direction(&mut stated, own))
                .map_err(|e| InputError::at(line, e))?;
        }
        draft.builder.edge(from, to, cost).map_err(|error| InputError::at(line, error))?;
        found += 1;
    }
    draft.directed = stated.unwrap_or(false);
    for title in titles.iter().chain(above) {
        note_title(title.line, columns, &draft.builder, notes);
    }
    if let Some(Row { line, cells }) = header
        && [columns.from, columns.to]
            .iter()
            .any(|&end| cells.get(end).is_some_and(|name| draft.builder.has(&vertex(name))))
    {
        let note = "was taken as the header, though it names a vertex; if it is an edge, put `from to` above it";
        notes.at(line.number, format!("{} {note}", quote(line.text)));
    }
    if header.is_none() && columns.cost.is_none() && !is_named {
        note_unsplit_names(rows, notes);
    }
    counts.map_or(Ok(()), |counts| counts.check(&mut draft.builder, found, notes))?;
    picker.finish(InputError::at, notes).map(|()| draft)
}

/// The rows in cells, and whether any ends with networkx's attributes. A cost among those becomes
/// the row's last cell.
fn split<'a>(text: &'a str, picker: &mut CostPicker) -> Parsed<(Vec<Row<'a>>, bool)> {
    let parts = |line: Line<'a>| match split_attributes(line.text) {
        Some((text, inside)) => (Line { text, ..line }, Some(inside)),
        None => (line, None),
    };
    let separator = Separator::of(cells::rows(text).map(|line| parts(line).0));
    let (mut rows, mut without_cost, mut any_cost) = (Vec::new(), Vec::new(), false);
    for line in cells::rows(text) {
        let (ends, attributes) = parts(line);
        let mut cells = separator.split(ends)?;
        match attributes.map(|inside| picker.pick(&dictionary(inside), line.number)) {
            Some(Some(cost)) => {
                cells.push(Cow::Borrowed(cost));
                any_cost = true;
            }
            Some(None) => without_cost.push(rows.len()),
            None => {}
        }
        rows.push(Row { line, cells });
    }
    // All rows are to be as wide, so an empty cell stands for a cost that is not given.
    for &at in without_cost.iter().filter(|_| any_cost) {
        let cells = &mut rows[at].cells;
        cells.extend((cells.len() == 2).then_some(Cow::Borrowed("")));
    }
    Ok((rows, any_cost || !without_cost.is_empty()))
}

fn edge(row: &Row, columns: Columns, commas: Commas) -> Parsed<(Vertex, Vertex, Option<f64>)> {
    let error = |fault: &str| {
        InputError::at(row.line.number, format!("{} {fault}", quote(&row.cells.join(" "))))
    };
    if row.cells.len() > columns.width {
        return Err(error(&format!(
            "has {} cells, not {}; a name that holds the separator needs quotes, and more columns \
             need a header",
            row.cells.len(),
            columns.width
        )));
    }
    let cell = |column: usize, what: &str| {
        let cell = row.cells.get(column).filter(|cell| !cell.is_empty());
        cell.ok_or_else(|| error(&format!("has no {what}")))
    };
    let (from, to) = (cell(columns.from, "first vertex")?, cell(columns.to, "second vertex")?);
    if [from, to].into_iter().any(|cell| has_arrow(cell)) {
        return Err(error(
            "has an arrow; write an edge as `from to` or `from to cost`, or use DOT",
        ));
    }
    let cost = match columns.cost.map(|column| cell(column, "cost")) {
        Some(Err(_)) if split_attributes(row.line.text).is_some() => None,
        Some(cell) => Some(commas.real(cell?, row.line.number)?),
        None => None,
    };
    Ok((vertex(from), vertex(to), cost))
}

/// It would pass for a vertex, or for a part of one's name.
fn has_arrow(cell: &str) -> bool {
    cell.chars().all(|c| "-–—=<>←→↔".contains(c))
        || ["->", "<-", " -- ", "→"].iter().any(|arrow| cell.contains(arrow))
}

/// The rows of a file, by what they are.
struct Layout<'r, 'a> {
    /// The titles.
    above: &'r [Row<'a>],
    header: Option<&'r Row<'a>>,
    /// The edges, of which there is at least one.
    rows: &'r [Row<'a>],
    /// How many cells most of them have.
    width: usize,
}

impl<'r, 'a> Layout<'r, 'a> {
    fn of(rows: &'r [Row<'a>]) -> Parsed<Self> {
        let nothing = || InputError::new("there is no graph here");
        let usual = usual_row(rows).ok_or_else(nothing)?;
        // `source sink 5` is an edge, if its ends are on other rows too.
        let is_header = |&at: &usize| {
            let is_edge = || {
                rows[at].cells.iter().any(|cell| is_number(cell))
                    && names_vertex(&rows[at], &rows[at + 1..])
            };
            Columns::are_named_in(&rows[at].cells) && !is_edge()
        };
        let top = 0..rows.len().min(MAX_TITLES);
        let words =
            top.clone().take_while(|&at| is_words(&rows[at], usual, &rows[at + 1..])).count();
        let is_as_wide = |&at: &usize| rows[at].cells.len() == usual.cells.len();
        let header =
            top.take(words + 1).find(is_header).or(words.checked_sub(1).filter(is_as_wide));
        let (above, edges) = header.map_or((words, words), |at| (at, at + 1));
        if edges == rows.len() {
            return Err(nothing());
        }
        let header = header.map(|at| &rows[at]);
        Ok(Self { above: &rows[..above], header, rows: &rows[edges..], width: usual.cells.len() })
    }
}

/// A row of the commonest width below the top, where titles may be.
fn usual_row<'r, 'a>(rows: &'r [Row<'a>]) -> Option<&'r Row<'a>> {
    let mut counts: HashMap<usize, usize> = HashMap::default();
    let lower = &rows[rows.len() / 3..];
    lower.iter().for_each(|row| *counts.entry(row.cells.len()).or_default() += 1);
    // Of equally common ones, the last is taken.
    lower.iter().chain(rows.get(rows.len() * 2 / 3)).max_by_key(|row| counts[&row.cells.len()])
}

/// Whether a row begins with a name at which one of the rows below it ends.
fn names_vertex(row: &Row, below: &[Row]) -> bool {
    let is_vertex =
        |name| below.iter().any(|row| row.cells.iter().take(2).any(|cell| cell == name));
    row.cells.iter().take(2).filter(|cell| !is_number(cell)).any(is_vertex)
}

/// Whether a row is a title or a header, and not an edge or an edge with a slip in it.
fn is_words(row: &Row, usual: &Row, below: &[Row]) -> bool {
    let is_unlike = if row.cells.len() == usual.cells.len() {
        let mut pairs = row.cells.iter().zip(&usual.cells);
        pairs.any(|(own, usual)| is_number(usual) && !starts_as_number(own))
            && !row.cells.iter().any(|cell| is_number(cell))
    } else {
        row.cells.first().is_none_or(|cell| !starts_as_number(cell))
    };
    // Among named vertices, two words over a column of numbers could be an edge.
    let could_be_edge = row.cells.len() == 2
        && usual.cells.len() == 2
        && !below.iter().all(|row| row.cells.iter().all(|cell| is_number(cell)));
    is_unlike && !could_be_edge && !names_vertex(row, below)
}

/// Notes a title that would be an edge but for a missing quote, separator or cost.
fn note_title(title: Line, columns: Columns, builder: &GraphBuilder, notes: &mut Notes) {
    let fields: Vec<&str> = text::fields(title.text).collect();
    let numbers = fields.iter().filter(|field| is_number(field)).count();
    let words = title.text.split(|c: char| !c.is_alphanumeric()).chain(fields.iter().copied());
    let names_vertex = || words.clone().any(|word| builder.has(&Vertex::Name(word.into())));
    let might_be_edge = if builder.vertices().all(|(v, _)| matches!(v, Vertex::Number(_))) {
        numbers >= 2
    } else {
        (fields.len() >= 2 && (numbers > 0 || columns.cost.is_none())) || names_vertex()
    };
    if might_be_edge {
        let advice =
            "if it is an edge, a name with a space needs quotes, and if not, put # before it";
        notes.title(title, advice);
    }
}

/// Notes rows such as `a-b 5` or `a,b 5`, whose cells seem to hold more than a name. The sign is that
/// every row has such a cell, and that no edge begins where another ends.
fn note_unsplit_names(rows: &[Row], notes: &mut Notes) {
    let is_compound = |cell: &&Cow<str>| {
        let mut parts = cell.split([' ', ':', '-', '=']).filter(|part| !part.is_empty());
        cell.contains(MARKS)
            || parts.nth(1).is_some_and(|next| is_number(next) || !cell.contains(' '))
    };
    let compound = |row: &Row| row.cells.iter().find(is_compound).map(|cell| quote(cell));
    if rows.len() < 2 || !rows.iter().all(|row| compound(row).is_some()) {
        return;
    }
    let tails: HashSet<&Cow<str>> = rows.iter().filter_map(|row| row.cells.first()).collect();
    if !rows.iter().any(|row| row.cells.get(1).is_some_and(|head| tails.contains(head))) {
        let note = format!(
            "{} was read as one vertex; if it is not, put the same separator between all cells, \
             and if it is, give the option `format: \"edges\"`",
            compound(&rows[0]).unwrap_or_default()
        );
        notes.at(rows[0].line.number, note);
    }
}
