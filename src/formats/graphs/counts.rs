//! The numbers of vertices and of edges that may stand above an edge list: on a line each, as in
//! Sedgewick's files, or on one line, as in programming contests.

use super::cells::{MAX_TITLES, Row, lone_count};
use super::draft::add_numbered;
use crate::domains::graph::{GraphBuilder, Vertex};
use crate::formats::error::{InputError, Parsed};
use crate::formats::notes::Notes;
use crate::formats::{framing, numbers};

#[derive(Clone, Copy)]
pub(super) struct Count {
    value: usize,
    line: usize,
}

#[derive(Clone, Copy)]
pub(super) enum Counts {
    Both {
        vertices: Count,
        edges: Count,
    },
    /// It may be either.
    One(Count),
}

/// The two counts on a row that holds nothing else.
fn pair(row: &Row) -> Option<[usize; 2]> {
    let [vertices, edges] = &row.cells[..] else { return None };
    Some([numbers::count(vertices)?, numbers::count(edges)?])
}

impl Counts {
    /// Finds the counts, and gives them between the titles above them and the rows below.
    pub(super) fn find<'r, 'a>(
        rows: &'r [Row<'a>],
    ) -> (&'r [Row<'a>], Option<Self>, &'r [Row<'a>]) {
        let is_title = |row: &&Row| framing::is_title_of_numbers(&row.line);
        let (titles, rest) =
            rows.split_at(rows.iter().take(MAX_TITLES).take_while(is_title).count());
        let lone = |at: usize| {
            let line = rest.get(at)?.line;
            Some(Count { value: lone_count(line)?, line: line.number })
        };
        let is_above_costs = rest.len() > 1 && rest[1..].iter().all(|row| row.cells.len() > 2);
        match (lone(0), lone(1), rest.first().and_then(pair)) {
            (Some(vertices), Some(edges), _) => {
                (titles, Some(Self::Both { vertices, edges }), &rest[2..])
            }
            (Some(count), None, _) => (titles, Some(Self::One(count)), &rest[1..]),
            (_, _, Some(pair)) if is_above_costs => {
                let [vertices, edges] =
                    pair.map(|value| Count { value, line: rest[0].line.number });
                (titles, Some(Self::Both { vertices, edges }), &rest[1..])
            }
            _ => (&[], None, rows),
        }
    }

    /// Holds the `found` edges in the builder to the counts, and adds the vertices that none touches.
    pub(super) fn check(
        self,
        builder: &mut GraphBuilder,
        found: usize,
        notes: &mut Notes,
    ) -> Parsed<()> {
        match self {
            Self::Both { edges, .. } if edges.value != found => {
                Err(InputError::miscount(edges.line, "edges", edges.value, found))
            }
            Self::Both { vertices, edges } => {
                complete(builder, vertices, usize::from(vertices.line == edges.line), found, notes)
            }
            Self::One(count) => {
                let what = if count.value == found && count.value != builder.vertices().len() {
                    "edges"
                } else {
                    complete(builder, count, 0, found, notes)?;
                    "vertices"
                };
                let note = format!(
                    "this was taken as the number of {what}, and each row below as an edge; \
                     if that is right, put # before it"
                );
                notes.at(count.line, note);
                Ok(())
            }
        }
    }
}

/// Vertices are numbered from 0 or from 1. `usual` is which, where the edges do not show it.
fn complete(
    builder: &mut GraphBuilder,
    Count { value: said, line }: Count,
    usual: usize,
    edges: usize,
    notes: &mut Notes,
) -> Parsed<()> {
    let found = builder.vertices().len();
    if found == said {
        return Ok(());
    }
    let fits = |&first: &usize| {
        builder.vertices().all(|(vertex, _)| {
            matches!(*vertex, Vertex::Number(id) if id >= first as i64 && ((id as usize - first) < said))
        })
    };
    let fitting: Vec<usize> = [usual, 1 - usual].into_iter().filter(fits).collect();
    let Some(&first) = fitting.first() else {
        return Err(InputError::miscount(line, "vertices", said, found).advising(
            "vertices that no edge touches can be announced only if all are numbered from 0 or 1",
        ));
    };
    if fitting.len() > 1 {
        notes.at(
            line,
            format!("no edge shows whether these vertices begin at 0 or 1, so {first} was assumed"),
        );
    }
    add_numbered(builder, [first, said], edges, line)
}

/// Above edges that have no costs, `vertices edges` would pass for an edge.
pub(super) fn question_first_edge(rows: &[Row], notes: &mut Notes) -> Parsed<()> {
    let [first, edges @ ..] = rows else { return Ok(()) };
    let Some([vertices, _]) = pair(first).filter(|&[_, count]| count == edges.len()) else {
        return Ok(());
    };
    let ends = edges.iter().flat_map(|row| &row.cells).map(|cell| numbers::count(cell));
    let doubt = "this could be an edge, or the numbers of vertices and edges; if it is an edge, give \
                 the option `format: \"edges\"`, and if not, put each number on a line of its own";
    match ends.max().flatten().and_then(|last| vertices.checked_sub(last)) {
        Some(0 | 1) if edges.len() > 2 => return Err(InputError::at(first.line.number, doubt)),
        Some(_) => notes.at(first.line.number, format!("it was read as an edge, but {doubt}")),
        None => {}
    }
    Ok(())
}
