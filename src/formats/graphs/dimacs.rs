//! The DIMACS challenges' files: `p sp n m` and arcs `a from to cost`, or `p edge n m` and edges
//! `e from to`; and coordinates, `p aux sp co n` and `v id x y`.

use super::draft::{Draft, add_numbered};
use crate::domains::graph::{GraphBuilder, Vertex};
use crate::formats::error::{InputError, Parsed, bail, quote};
use crate::formats::framing;
use crate::formats::numbers::{self, Commas, count};
use crate::formats::text::{self, Line};

/// The problems that a header may name. Only the first has arcs with costs.
const PROBLEMS: [&str; 8] = ["sp", "edge", "edges", "col", "aux", "max", "min", "asn"];

fn letter(line: &Line) -> Option<char> {
    let first = text::fields(line.text).next().filter(|field| field.len() == 1)?;
    first.chars().next().map(|c| c.to_ascii_lowercase())
}

fn uncommented(text: &str) -> impl Iterator<Item = Line<'_>> + Clone {
    text::lines(text).filter(|line| letter(line) != Some('c'))
}

fn is_title(line: &Line) -> bool {
    letter(line) != Some('p') && framing::is_title_of_numbers(line)
}

/// The line that begins with `p`, and the lines after it.
fn records(text: &str) -> Option<(Line<'_>, impl Iterator<Item = Line<'_>> + Clone)> {
    let mut lines = uncommented(text).skip_while(is_title);
    Some((lines.next()?, lines))
}

/// Whether a line begins `p` and names a problem, or stands over edges that begin with `e`.
pub(super) fn has_header(text: &str) -> bool {
    let mut lines = uncommented(text).skip_while(is_title);
    let Some(header) = lines.next().filter(|line| letter(line) == Some('p')) else { return false };
    let [_, problem, first, second, ..] = text::fields(header.text).collect::<Vec<_>>()[..] else {
        return false;
    };
    let is_counted = count(first).and(count(second)).is_some() && numbers::real(problem).is_none();
    let is_edge = |line: Line| letter(&line) == Some('e') && text::fields(line.text).count() == 3;
    PROBLEMS.iter().any(|known| known.eq_ignore_ascii_case(problem))
        || (is_counted && lines.next().is_some_and(is_edge))
}

fn malformed(line: Line, form: &str) -> InputError {
    InputError::at(line.number, format!("expected `{form}`, but this is {}", quote(line.text)))
}

fn vertex(field: &str, vertices: usize, line: Line) -> Parsed<Vertex> {
    let known = count(field).filter(|id| (1..=vertices).contains(id));
    let cause = || format!("there is no vertex {field}: they are 1 to {vertices}");
    known.map(|id| Vertex::Number(id as i64)).ok_or_else(|| InputError::at(line.number, cause()))
}

pub(super) fn parse(text: &str) -> Parsed<Draft> {
    let (header, lines) = records(text).ok_or_else(|| InputError::new("there is no graph here"))?;
    let (directed, counts) = match text::fields(header.text).collect::<Vec<_>>()[..] {
        [_, "max" | "min" | "asn", ..] => {
            bail!(header.number, "this is a DIMACS flow problem, which load_graph does not read")
        }
        [_, kind, n, m] if letter(&header) == Some('p') => {
            (kind.eq_ignore_ascii_case("sp"), count(n).zip(count(m)))
        }
        _ => (false, None),
    };
    let (vertices, edges) = counts.ok_or_else(|| malformed(header, "p sp vertices arcs"))?;
    let (mut builder, found) = (GraphBuilder::default(), lines.clone().count());
    add_numbered(&mut builder, [1, vertices], found, header.number)?;
    let commas = Commas::of(lines.clone());
    for line in lines {
        let (from, to, cost) = match (letter(&line), directed, &commas.split(line.text, 4)[..]) {
            (Some('a'), true, &[_, from, to, cost]) => (from, to, commas.real(cost, line.number)?),
            (Some('e'), false, &[_, from, to]) => (from, to, 1.0),
            _ => {
                return Err(malformed(line, if directed { "a from to cost" } else { "e from to" }));
            }
        };
        let (from, to) = (vertex(from, vertices, line)?, vertex(to, vertices, line)?);
        builder.edge(from, to, Some(cost)).map_err(|error| InputError::at(line.number, error))?;
    }
    if found != edges {
        return Err(InputError::miscount(header.number, "edges", edges, found));
    }
    Ok(Draft { builder, directed: Some(directed) })
}

/// Reads a file of coordinates.
pub(super) fn place(text: &str, builder: &mut GraphBuilder) -> Parsed<()> {
    let (header, lines) =
        records(text).ok_or_else(|| InputError::new("there are no coordinates here"))?;
    let said = text::fields(header.text).last().and_then(count);
    let said = said.filter(|_| letter(&header) == Some('p'));
    let said = said.ok_or_else(|| malformed(header, "p aux sp co vertices"))?;
    let vertices = builder.vertices().len();
    if said != vertices {
        return Err(InputError::miscount(header.number, "vertices", said, vertices));
    }
    let commas = Commas::of(lines.clone());
    for line in lines.clone() {
        let (Some('v'), &[_, id, x, y]) = (letter(&line), &commas.split(line.text, 4)[..]) else {
            return Err(malformed(line, "v id x y"));
        };
        let at = [commas.real(x, line.number)?, commas.real(y, line.number)?];
        let placed = builder.place(vertex(id, vertices, line)?, at);
        placed.map_err(|error| InputError::at(line.number, error))?;
    }
    let found = lines.count();
    if found == said {
        Ok(())
    } else {
        Err(InputError::miscount(header.number, "positions", said, found))
    }
}
