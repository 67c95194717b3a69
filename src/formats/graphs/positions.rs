//! The positions of a graph's vertices, in a file of their own: `id x y` on each row.

use super::cells::{self, Row, Separator};
use super::columns::{find, position_columns};
use super::draft::vertex;
use crate::domains::graph::{GraphBuilder, Vertex};
use crate::formats::error::{InputError, Parsed, quote};
use crate::formats::framing;
use crate::formats::notes::Notes;
use crate::formats::numbers::{self, Commas};

const ID: [&str; 7] = ["id", "node", "vertex", "nodeid", "osmid", "name", "city"];

pub(super) fn place(text: &str, builder: &mut GraphBuilder, notes: &mut Notes) -> Parsed<()> {
    if let Some((vertex, _)) = builder.vertices().find(|(_, at)| at.is_some()) {
        let cause = format!("the graph's own file already gives vertex {vertex} a position");
        return Err(InputError::new(cause));
    }
    let rows = Separator::of(cells::rows(text)).split_rows(cells::rows(text))?;
    let is_title =
        |row: &&Row| !row.cells.iter().skip(1).any(|cell| numbers::starts_as_number(cell));
    let is_listed =
        |row: &Row| row.cells.first().is_some_and(|id| builder.has(&named(id, builder)));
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
        match title
            .cells
            .first()
            .and_then(|cell| numbers::count(cell))
            .filter(|_| title.cells.len() == 1)
        {
            Some(said) if said != rows.len() => {
                return Err(InputError::miscount(title.line.number, "positions", said, rows.len()));
            }
            _ => framing::note_title_of_numbers(title.line, notes),
        }
    }
    let [x, y] = header.and_then(|header| position_columns(header)).unwrap_or([1, 2]);
    let id = header.and_then(|header| find(header, &ID));
    let id = id.or_else(|| (0..).find(|&column| column != x && column != y)).unwrap_or(0);
    let width = header.map_or(3, Vec::len);
    let coordinates = rows.iter().flat_map(|row| [x, y].map(|axis| row.cells.get(axis))).flatten();
    let commas = Commas::in_fields(coordinates.map(|cell| &**cell));
    let mut stray = None;
    for Row { line, cells } in rows {
        if cells.len() > width || cells.len() <= id.max(x).max(y) || cells[id].is_empty() {
            let cause = format!(
                "a position is `id x y`, but this is {}; more columns need a header that names x and y",
                quote(line.text)
            );
            return Err(InputError::at(line.number, cause));
        }
        let vertex = named(&cells[id], builder);
        if !builder.has(&vertex) {
            stray.get_or_insert((line.number, vertex.clone()));
        }
        let at = [commas.real(&cells[x], line.number)?, commas.real(&cells[y], line.number)?];
        builder.place(vertex, at).map_err(|error| InputError::at(line.number, error))?;
    }
    if rows.is_empty() {
        return Err(InputError::new("there are no positions here; each row is `id x y`"));
    }
    if let Some((line, vertex)) = stray {
        notes.at(
            line,
            format!("the graph's file has no vertex {vertex}, so it was added without edges"),
        );
    }
    if let Some((vertex, _)) = builder.vertices().find(|(_, at)| at.is_none()) {
        notes.add(InputError::new(format!("there is no position for vertex {vertex}")));
    }
    Ok(())
}

/// JSON may have given a vertex the name "7", and not the number.
fn named(id: &str, builder: &GraphBuilder) -> Vertex {
    Some(Vertex::Name(id.into())).filter(|name| builder.has(name)).unwrap_or_else(|| vertex(id))
}
