//! The positions of a graph's vertices, in a file of their own: `id x y` on each row.

use super::cells::{self, Row, Separator};
use super::columns::{find, position_columns};
use super::draft::vertex;
use crate::domains::graph::{GraphBuilder, Vertex};
use crate::formats::error::{InputError, Parsed, bail};
use crate::formats::framing;
use crate::formats::numbers::{self, Commas};

pub(super) fn place(text: &str, builder: &mut GraphBuilder) -> Parsed<()> {
    if let Some((vertex, _)) = builder.vertices().find(|(_, at)| at.is_some()) {
        bail!("the graph's own file already gives vertex {vertex} a position");
    }
    let has_tuples = builder.vertices().take(1).any(|it| it.0.to_string().starts_with('('));
    let text = &if has_tuples { cells::with_tuples_quoted(text, 1) } else { text.into() };
    let rows = Separator::of(cells::rows(text)).split_rows(text)?;
    let is_title =
        |row: &&Row| !row.cells.iter().skip(1).any(|cell| numbers::starts_as_number(cell));
    let is_listed = |row: &Row| builder.has(&named(row.cell(0), builder));
    let is_above = |row: &&Row| {
        position_columns(&row.cells).is_some()
            || (is_title(row) && (row.cells.len() == 1 || !is_listed(row)))
            || (row.cells.len() != 3 && !is_listed(row) && framing::is_title_of_numbers(&row.line))
    };
    let header =
        rows.iter().take_while(is_above).position(|row| position_columns(&row.cells).is_some());
    let (above, rows) =
        rows.split_at(header.map_or_else(|| rows.iter().take_while(is_above).count(), |at| at + 1));
    let header = header.map(|at| &above[at].cells);
    for title in above {
        if let Some(said) = cells::lone_count(title.line).filter(|&said| said != rows.len()) {
            return Err(InputError::miscount(title.line.number, "positions", said, rows.len()));
        }
        header.map_or_else(|| framing::pass_title(title.line, 2), |_| Ok(()))?;
    }
    let [x, y] = header.and_then(|header| position_columns(header)).unwrap_or([1, 2]);
    let id = header.and_then(|header| find(header, "id node vertex nodeid osmid name city"));
    let id = id.or_else(|| (0..).find(|&column| column != x && column != y)).unwrap_or(0);
    let z = header.and_then(|header| find(header, "z"));
    let width = header.map_or(3, Vec::len);
    let commas = Commas::in_fields(rows.iter().flat_map(|row| [row.cell(x), row.cell(y)]));
    let mut stray = None;
    for row in rows {
        let line = row.line.number;
        if row.cells.len() > width || [id, x, y].iter().any(|&at| row.cell(at).is_empty()) {
            bail!(line, "a position is `id x y`; more columns need a header that names x and y");
        }
        let vertex = named(row.cell(id), builder);
        stray = stray.or_else(|| (!builder.has(&vertex)).then(|| (line, vertex.clone())));
        let axes = [x, y].into_iter().chain(z).map(|axis| commas.real(row.cell(axis), line));
        let at = axes.collect::<Parsed<Vec<f64>>>()?;
        builder.place_in_space(vertex, &at).map_err(|error| InputError::at(line, error))?;
    }
    if rows.is_empty() {
        bail!("there are no positions here; each row is `id x y`");
    }
    if let Some(((line, stray), (bare, _))) =
        stray.zip(builder.vertices().find(|it| it.1.is_none()))
    {
        bail!(
            line,
            "the graph has no vertex {stray}, and {bare} has no position; spell them alike"
        );
    }
    super::doubts::refuse_tags(text, builder, &[])
}

/// JSON may have given a vertex the name "7", and not the number.
fn named(id: &str, builder: &GraphBuilder) -> Vertex {
    Some(Vertex::Name(id.into())).filter(|name| builder.has(name)).unwrap_or_else(|| vertex(id))
}
