//! The DIMACS challenges' files: `p sp n m` and arcs `a from to cost`, or `p edge n m` and edges
//! `e from to`; and coordinates, `p aux sp co n` and `v id x y`.

use crate::domains::graph::{Graph, GraphBuilder, Vertex};
use crate::formats::error::{InputError, Parsed, quote};
use crate::formats::numbers::{self, Commas};
use crate::formats::text::{self, Line};

/// How many vertices a header may announce beyond those that its edges could touch. Each takes
/// memory though it takes no room in the file.
const MAX_UNTOUCHED: usize = 1_000_000;

fn letter(line: &Line) -> Option<char> {
    let first = text::fields(line.text).next().filter(|field| field.len() == 1)?;
    first.chars().next().map(|c| c.to_ascii_lowercase())
}

/// The lines from the one that begins with `p`, without comments.
fn records(text: &str) -> impl Iterator<Item = Line<'_>> + Clone {
    let is_title = |line: &Line| {
        letter(line) != Some('p') && text::is_title(line.text, |f| numbers::real(f).is_some())
    };
    text::lines(text).filter(|line| letter(line) != Some('c')).skip_while(is_title)
}

pub(super) fn has_header(text: &str) -> bool {
    records(text).next().is_some_and(|line| {
        let fields: Vec<&str> = text::fields(line.text).collect();
        letter(&line) == Some('p') && fields.len() >= 4 && numbers::real(fields[1]).is_none()
    })
}

fn malformed(line: Line, form: &str) -> InputError {
    InputError::at(line.number, format!("expected `{form}`, but this is {}", quote(line.text)))
}

fn miscount(header: Line, what: &str, said: usize, found: usize) -> InputError {
    InputError::at(
        header.number,
        format!("this line announces {said} {what}, but there are {found}"),
    )
}

fn count(field: &str) -> Option<usize> {
    usize::try_from(numbers::whole(field)?).ok()
}

/// A file's vertices and edges, which coordinates can still join.
pub(super) struct Network {
    builder: GraphBuilder,
    vertices: usize,
    directed: bool,
}

impl Network {
    pub(super) fn parse(text: &str) -> Parsed<Self> {
        let mut lines = records(text);
        let header = lines.next().ok_or_else(|| InputError::new("there is no graph here"))?;
        let (directed, counts) = match text::fields(header.text).collect::<Vec<_>>()[..] {
            [_, kind, n, m] => (kind.eq_ignore_ascii_case("sp"), count(n).zip(count(m))),
            _ => (false, None),
        };
        let (vertices, edges) = counts.ok_or_else(|| malformed(header, "p sp vertices arcs"))?;
        let found = lines.clone().count();
        if vertices > 2 * found + MAX_UNTOUCHED {
            let cause = format!(
                "this line announces {vertices} vertices, far more than {found} edges can touch"
            );
            return Err(InputError::at(header.number, cause));
        }
        let mut network = Self { builder: GraphBuilder::default(), vertices, directed };
        (1..=vertices).for_each(|v| _ = network.builder.vertex(Vertex::Number(v as i64)));
        let commas = Commas::of(lines.clone());
        for line in lines {
            let (from, to, cost) = match (letter(&line), directed, &commas.split(line.text, 4)[..])
            {
                (Some('a'), true, &[_, from, to, cost]) => {
                    (from, to, Some(commas.real(cost, line.number)?))
                }
                (Some('e'), false, &[_, from, to]) => (from, to, Some(1.0)),
                _ => {
                    return Err(malformed(
                        line,
                        if directed { "a from to cost" } else { "e from to" },
                    ));
                }
            };
            let (from, to) = (network.vertex(from, line)?, network.vertex(to, line)?);
            network.builder.edge(from, to, cost).map_err(|e| InputError::at(line.number, e))?;
        }
        if found == edges { Ok(network) } else { Err(miscount(header, "edges", edges, found)) }
    }

    fn vertex(&self, field: &str, line: Line) -> Parsed<Vertex> {
        let known = count(field).filter(|id| (1..=self.vertices).contains(id));
        let cause = || format!("there is no vertex {field}: they are 1 to {}", self.vertices);
        known
            .map(|id| Vertex::Number(id as i64))
            .ok_or_else(|| InputError::at(line.number, cause()))
    }

    pub(super) fn place(&mut self, coordinates: &str) -> Parsed<()> {
        let mut lines = records(coordinates);
        let header =
            lines.next().ok_or_else(|| InputError::new("there are no coordinates here"))?;
        let said = text::fields(header.text).last().and_then(count);
        let said = said.filter(|_| letter(&header) == Some('p'));
        let said = said.ok_or_else(|| malformed(header, "p aux sp co vertices"))?;
        if said != self.vertices {
            return Err(miscount(header, "vertices", said, self.vertices));
        }
        let commas = Commas::of(lines.clone());
        for line in lines.clone() {
            let (Some('v'), &[_, id, x, y]) = (letter(&line), &commas.split(line.text, 4)[..])
            else {
                return Err(malformed(line, "v id x y"));
            };
            let at = [commas.real(x, line.number)?, commas.real(y, line.number)?];
            let placed = self.builder.place(self.vertex(id, line)?, at);
            placed.map_err(|error| InputError::at(line.number, error))?;
        }
        let found = lines.count();
        if found == said { Ok(()) } else { Err(miscount(header, "positions", said, found)) }
    }

    pub(super) fn build(self, directed: Option<bool>) -> Parsed<Graph> {
        self.builder.build(directed.unwrap_or(self.directed)).map_err(InputError::new)
    }
}
