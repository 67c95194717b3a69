//! The navigation assignment's format: `m n`, then m lines `id x y`, then n lines `a b`.

use std::fmt::Write;

use super::draft::Draft;
use crate::domains::graph::{Graph, GraphBuilder, Vertex, distance};
use crate::formats::error::{InputError, Parsed, bail, quote};
use crate::formats::framing;
use crate::formats::numbers::{self, Commas};
use crate::formats::text::{self, Line};

struct Record<'a> {
    line: usize,
    fields: Vec<&'a str>,
}

fn numeric_lines(text: &str) -> impl Iterator<Item = Line<'_>> + Clone {
    // Words such as `Edges:` can be passed over, because the counts vouch for the rest.
    let has_digit = |line: &Line| line.text.contains(|c: char| c.is_ascii_digit());
    text::lines(text).skip_while(framing::is_title_of_numbers).filter(has_digit)
}

/// Whether two counts stand above a longer line, and are not those of an edge list with costs, whose
/// rows all have three numbers.
pub(super) fn has_header(text: &str) -> bool {
    let mut records = numeric_lines(text).map(|line| text::fields(line.text).collect::<Vec<_>>());
    let Some((vertices, edges)) = records.next().and_then(|header| counts(&header)) else {
        return false;
    };
    let is_edge_list = || {
        let rows =
            records.clone().try_fold(0, |rows, record| (record.len() > 2).then_some(rows + 1));
        rows.is_some_and(|rows| {
            rows == edges || (rows != vertices && rows != vertices.saturating_add(edges))
        })
    };
    records.clone().take(2).any(|record| record.len() > 2 && numbers::whole(record[0]).is_some())
        && !is_edge_list()
}

pub(super) fn parse(text: &str) -> Parsed<Draft> {
    let lines = numeric_lines(text);
    let commas = Commas::of(lines.clone());
    let records =
        lines.map(|line| Record { line: line.number, fields: commas.split(line.text, 3) });
    let records = regroup(records.collect());
    let Some((header, records)) = records.split_first() else { bail!("there is no graph here") };
    let Some((vertices, edges)) = counts(&header.fields) else {
        bail!(header.line, "the first line must give the numbers of vertices and of edges")
    };
    let (placed, joined) = records.split_at(vertex_lines(records, vertices, edges));
    let mut builder = GraphBuilder::default();
    for record in placed {
        let [id, x, y] = record.exactly("a vertex is `id x y`")?;
        let at = [commas.real(x, record.line)?, commas.real(y, record.line)?];
        let placed = builder.place(record.vertex(id)?, at);
        placed.map_err(|error| InputError::at(record.line, error))?;
    }
    let miscount = |what, said, found| InputError::miscount(header.line, what, said, found);
    if placed.len() != vertices {
        return Err(miscount("vertices", vertices, placed.len()));
    }
    for record in joined {
        let [from, to] = record.exactly("an edge is `from to`")?;
        let ends = [record.vertex(from)?, record.vertex(to)?];
        if let Some(unknown) = ends.iter().find(|end| !builder.has(end)) {
            bail!(record.line, "there is no vertex {unknown}");
        }
        let [from, to] = ends;
        builder.edge(from, to, None).map_err(|error| InputError::at(record.line, error))?;
    }
    if joined.len() != edges {
        return Err(miscount("edges", edges, joined.len()));
    }
    Ok(Draft { builder, directed: Some(false) })
}

fn counts(fields: &[&str]) -> Option<(usize, usize)> {
    match fields {
        [vertices, edges] => numbers::count(vertices).zip(numbers::count(edges)),
        _ => None,
    }
}

/// Where the edges begin: as announced if the lines add up, so that a malformed line is blamed
/// before the header is.
fn vertex_lines(records: &[Record], vertices: usize, edges: usize) -> usize {
    if vertices.checked_add(edges) == Some(records.len()) {
        vertices
    } else {
        records.iter().take_while(|record| record.fields.len() != 2).count()
    }
}

/// The format allows any white space. If the lines are not records but the numbers add up, this
/// deals them out again.
fn regroup(records: Vec<Record>) -> Vec<Record> {
    let numbers = || records.iter().flat_map(|r| r.fields.iter().map(|&field| (r.line, field)));
    let first: Vec<&str> = numbers().take(2).map(|(_, field)| field).collect();
    let Some((m, n)) = counts(&first) else { return records };
    let wanted = 2 + 3 * m as u128 + 2 * n as u128;
    let by_lines = records.iter().all(|record| matches!(record.fields.len(), 2 | 3));
    if by_lines || numbers().count() as u128 != wanted {
        return records;
    }
    let mut numbers = numbers().peekable();
    let widths =
        std::iter::once(2).chain(std::iter::repeat_n(3, m)).chain(std::iter::repeat_n(2, n));
    let deal = |width: usize| Record {
        line: numbers.peek().map_or(0, |&(line, _)| line),
        fields: numbers.by_ref().take(width).map(|(_, field)| field).collect(),
    };
    widths.map(deal).collect()
}

impl<'a> Record<'a> {
    fn exactly<const N: usize>(&self, form: &str) -> Parsed<[&'a str; N]> {
        let Ok(fields) = self.fields[..].try_into() else {
            bail!(self.line, "{form}, but this is {}", quote(&self.fields.join(" ")))
        };
        Ok(fields)
    }

    fn vertex(&self, field: &str) -> Parsed<Vertex> {
        let cause = || format!("{} is not a vertex: its id is a whole number", quote(field));
        numbers::whole(field).map(Vertex::Number).ok_or_else(|| InputError::at(self.line, cause()))
    }
}

/// Refuses a graph that would not load back the same.
pub(super) fn write(graph: &Graph) -> Parsed<String> {
    let cause = "the course's format cannot hold this graph";
    let refuse = |why: String| InputError::new(format!("{cause}: {why}; save it as .json"));
    let positions = graph.all_positions().map_err(|v| refuse(format!("{v} has no position")))?;
    if graph.is_directed() {
        return Err(refuse("it is directed".to_owned()));
    }
    let mut text = format!("{}\t{}\n", graph.len(), graph.edge_count());
    for (vertex, [x, y]) in graph.vertices().zip(&positions) {
        if let Vertex::Name(name) = vertex {
            return Err(refuse(format!("{name} is a name, not a number")));
        }
        let _ = writeln!(text, "{vertex}\t{x:?}\t{y:?}");
    }
    for (from, to, cost) in graph.edges() {
        let length = distance(positions[from as usize], positions[to as usize]);
        let (from, to) = (graph.vertex(from), graph.vertex(to));
        if (cost - length).abs() > length * 1e-12 {
            return Err(refuse(format!("the cost from {from} to {to} is not their distance")));
        }
        let _ = writeln!(text, "{from}\t{to}");
    }
    Ok(text)
}
