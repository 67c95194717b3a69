//! The numbers of vertices and of edges that may stand above an edge list: on a line each, as in
//! Sedgewick's files, or on one line, as in programming contests.

use super::cells::{MAX_TITLES, Row, lone_count};
use super::draft::add_numbered;
use crate::domains::graph::{GraphBuilder, Vertex};
use crate::formats::error::{InputError, Parsed, bail};
use crate::formats::{framing, numbers};

/// Each is a number and its line. A lone count of vertices may be that of the edges instead.
#[derive(Clone, Copy)]
pub(super) struct Counts {
    vertices: (usize, usize),
    pub(super) edges: Option<(usize, usize)>,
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
            rest.get(at).and_then(|row| lone_count(row.line).zip(Some(row.line.number)))
        };
        let is_above_costs = rest.len() > 1 && rest[1..].iter().all(|row| row.cells.len() > 2);
        let ([vertices, edges], lines) =
            match rest.first().and_then(pair).filter(|_| is_above_costs) {
                Some(pair) => (pair.map(|count| Some((count, rest[0].line.number))), 1),
                None => ([lone(0), lone(1)], 1 + usize::from(lone(1).is_some())),
            };
        let Some(vertices) = vertices else { return (&[], None, rows) };
        (titles, Some(Self { vertices, edges }), &rest[lines..])
    }

    /// Holds the number of `edges` in the builder to the counts, and adds the vertices that none touches.
    pub(super) fn check(self, builder: &mut GraphBuilder, edges: usize) -> Parsed<()> {
        if let Some((said, line)) = self.edges.filter(|&(said, _)| said != edges) {
            return Err(InputError::miscount(line, "edges", said, edges));
        }
        let ((said, line), found) = (self.vertices, builder.vertices().len());
        if said == found || (self.edges.is_none() && said == edges) {
            return Ok(());
        }
        // Where the edges do not show it, contests count from 1, and Sedgewick from 0.
        let usual = usize::from(self.edges.is_some_and(|edges| edges.1 == line));
        let fits = |&first: &usize| {
            let all = first as i64..(first as i64).saturating_add(said as i64);
            builder.vertices().all(|it| matches!(it.0, Vertex::Number(id) if all.contains(&id)))
        };
        let Some(first) = [usual, 1 - usual].into_iter().find(fits) else {
            let advice = "vertices that no edge touches need all to be numbered from 0 or 1";
            return Err(InputError::miscount(line, "vertices", said, found).advising(advice));
        };
        add_numbered(builder, [first, said], edges, line)
    }
}

/// Above edges that have no costs, `vertices edges` would pass for an edge.
pub(super) fn question_first_edge(rows: &[Row]) -> Parsed<()> {
    let [first, edges @ ..] = rows else { return Ok(()) };
    let Some([vertices, _]) = pair(first).filter(|&[_, count]| count == edges.len()) else {
        return Ok(());
    };
    let ends = edges.iter().flat_map(|row| &row.cells).map(|cell| numbers::count(cell));
    let doubt = "this could be an edge, or the numbers of vertices and edges; if it is an edge, give \
                 the option `format: \"edges\"`, and if not, put each number on a line of its own";
    let fits = ends.max().flatten().is_some_and(|last| last <= vertices);
    if fits { bail!(first.line.number, "{doubt}") } else { Ok(()) }
}
