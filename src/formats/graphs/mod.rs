//! Reads and writes graph files.
//!
//! [`parse`] recognises the [`Format`] by its signs, unless the user has named it, and passes the
//! text to one of these readers. Each gives a `Draft`, to which `positions` may add a second file.
//!
//! - `graphml`, `node_link` and `dot` read GraphML, networkx's JSON and Graphviz's DOT.
//! - `dimacs` reads the DIMACS challenges' files.
//! - `course` reads the navigation assignment's counts, vertices and edges.
//! - `matrix` reads a square of costs, and `adjacency` a vertex and its neighbours on each row.
//! - `edge_list` reads one edge a row. `columns` reads its header, and `counts` the numbers of
//!   vertices and edges that may stand above it.
//!
//! The last three split their rows with `cells`. Formats that name an edge's attributes choose the
//! cost among them with `costs`. `foreign` knows the formats that are not read, so as to name them.
//!
//! [`write()`] chooses JSON, DOT or the course's format by the file's extension.

mod adjacency;
mod cells;
mod columns;
mod costs;
mod counts;
mod course;
mod dimacs;
mod dot;
mod draft;
mod edge_list;
mod foreign;
mod graphml;
mod matrix;
mod node_link;
mod positions;

use std::path::{Path, PathBuf};

use super::error::{InputError, Parsed};
use super::notes::Notes;
use super::{controls, files, framing, json, names};
use crate::domains::graph::{Graph, Vertex};
use draft::Draft;

pub(crate) use node_link::to_json;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Format {
    Edges,
    Adjacency,
    Matrix,
    Course,
    Dimacs,
    Dot,
    Json,
    GraphMl,
}

impl Format {
    pub(crate) const NAMED: [(&str, Self); 8] = [
        ("edges", Self::Edges),
        ("adjacency", Self::Adjacency),
        ("matrix", Self::Matrix),
        ("course", Self::Course),
        ("dimacs", Self::Dimacs),
        ("dot", Self::Dot),
        ("json", Self::Json),
        ("graphml", Self::GraphMl),
    ];

    /// The formats that have a syntax of their own, in which there are no titles or end markers.
    fn of_markup(text: &str) -> Option<Self> {
        let found = graphml::has_root(text).then_some(Self::GraphMl);
        found
            .or_else(|| node_link::is_json(text).then_some(Self::Json))
            .or_else(|| dot::has_header(text).then_some(Self::Dot))
    }

    /// The formats of rows that a header or a shape sets apart from an edge list.
    fn of_rows(text: &str) -> Option<Self> {
        let found = dimacs::has_header(text).then_some(Self::Dimacs);
        found
            .or_else(|| matrix::has_signs(text).then_some(Self::Matrix))
            .or_else(|| adjacency::has_signs(text).then_some(Self::Adjacency))
            .or_else(|| course::has_header(text).then_some(Self::Course))
    }
}

/// What the user says of a file. It overrides what the file says.
#[derive(Default)]
pub(crate) struct Options {
    pub(crate) format: Option<Format>,
    pub(crate) directed: Option<bool>,
    /// The column or attribute that is the cost.
    pub(crate) cost: Option<String>,
    /// A file of `id x y` rows.
    pub(crate) positions: Option<PathBuf>,
}

/// Reads the text of the file at `path`. A second file may have at most `max_bytes`.
pub(crate) fn parse(
    text: &str,
    path: &Path,
    options: &Options,
    max_bytes: usize,
    notes: &mut Notes,
) -> Parsed<Graph> {
    let (format, mut draft) = read(text, options, notes)?;
    let beside = || {
        let endings = ["co", "CO"].into_iter().filter(|_| format == Format::Dimacs);
        endings.map(|ending| path.with_extension(ending)).find(|beside| beside.is_file())
    };
    if let Some(file) = options.positions.clone().or_else(beside) {
        notes.about(&file, |notes| {
            let text = files::read_noting(&file, max_bytes, notes).map(controls::restore)?;
            let text = framing::before_end_marker(&text, notes);
            if dimacs::has_header(text) || options.positions.is_none() {
                dimacs::place(text, &mut draft.builder, notes)
            } else {
                positions::place(text, &mut draft.builder, notes)
            }
        })?;
    }
    let graph =
        draft.builder.build(options.directed.unwrap_or(draft.directed)).map_err(InputError::new)?;
    let all_names = || {
        graph.vertices().filter_map(|vertex| match vertex {
            Vertex::Name(name) => Some(&**name),
            Vertex::Number(_) => None,
        })
    };
    names::note_decomposed(all_names(), notes);
    names::note_lookalikes(all_names(), notes);
    Ok(graph)
}

fn read(text: &str, options: &Options, notes: &mut Notes) -> Parsed<(Format, Draft)> {
    let (format, text) = match options.format.or_else(|| Format::of_markup(text)) {
        Some(markup @ (Format::Dot | Format::Json | Format::GraphMl)) => (Some(markup), text),
        Some(named) => (Some(named), framing::before_end_marker(text, notes)),
        None => {
            refuse_text_above_markup(text)?;
            foreign::refuse(text)?;
            let text = framing::before_end_marker(text, notes);
            (Format::of_rows(text), text)
        }
    };
    let cost = options.cost.as_deref();
    let draft = match format {
        None => return read_unmarked(text, cost, notes),
        Some(Format::Edges) => edge_list::parse(text, cost, true, notes),
        Some(Format::Dot) => dot::parse(text, cost, notes),
        Some(Format::Json) => node_link::from_json(&json::parse(text)?, cost, notes),
        Some(Format::GraphMl) => graphml::parse(text, cost, notes),
        Some(_) if cost.is_some() => {
            Err(InputError::new("the option `cost` would be ignored: this format names no columns"))
        }
        Some(Format::Adjacency) => adjacency::parse(text, options.directed, notes),
        Some(Format::Matrix) => matrix::parse(text, options.directed, notes)
            .map_err(|error| matrix::unmatched_name(text).unwrap_or(error)),
        Some(Format::Course) => course::parse(text, notes),
        Some(Format::Dimacs) => dimacs::parse(text, notes),
    };
    Ok((format.unwrap_or(Format::Edges), draft?))
}

/// The formats with a syntax of their own have no titles, and their lines would be misread as rows.
fn refuse_text_above_markup(text: &str) -> Parsed<()> {
    let starts = text.match_indices('\n').take(cells::MAX_TITLES).map(|(end, _)| &text[end + 1..]);
    let name = |rest: &str| match Format::of_markup(rest)? {
        // A row such as `graph tree {'weight': 3}` begins as DOT does.
        Format::Dot => rest.trim_end().ends_with("\n}").then_some("DOT"),
        Format::GraphMl => Some("GraphML"),
        _ => rest.contains("\"nodes\"").then_some("JSON"),
    };
    match starts.zip(2..).find_map(|(rest, line)| Some((name(rest)?, line))) {
        Some((name, line)) => {
            Err(InputError::at(line, format!("{name} begins here, and nothing may stand above it")))
        }
        None => Ok(()),
    }
}

/// The sign of an edge list is that every row is an edge. That of the course's numbers, which need
/// not be in lines, is that they add up to their counts.
fn read_unmarked(text: &str, cost: Option<&str>, notes: &mut Notes) -> Parsed<(Format, Draft)> {
    let error = match edge_list::parse(text, cost, false, notes) {
        Ok(draft) => {
            matrix::note_if_alike(text, notes);
            return Ok((Format::Edges, draft));
        }
        Err(error) => error,
    };
    *notes = Notes::default();
    let course = course::parse(text, notes).ok().filter(|_| cost.is_none());
    course
        .map(|draft| (Format::Course, draft))
        .ok_or_else(|| matrix::unmatched_name(text).unwrap_or(error))
}

pub(crate) fn write(graph: &Graph, extension: &str) -> Parsed<String> {
    match extension {
        "json" => Ok(json::layout(&to_json(graph))),
        "dot" | "gv" => Ok(dot::write(graph)),
        "txt" => course::write(graph),
        _ => Err(InputError::new("a graph is saved as .json, .dot or .txt")),
    }
}
