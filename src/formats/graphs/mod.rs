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
//! `doubts` refuses a finished graph that its file may not have meant.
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
mod doubts;
mod draft;
mod edge_list;
mod foreign;
mod graphml;
pub(super) mod matrix;
mod node_link;
mod positions;

use std::path::{Path, PathBuf};

use super::error::{InputError, Parsed, bail};
use super::text::Encoding;
use super::{controls, files, framing, json};
use crate::domains::graph::Graph;
use draft::Draft;

pub(crate) use costs::NO_COST;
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
pub(crate) struct Options {
    pub(crate) format: Option<Format>,
    pub(crate) directed: Option<bool>,
    /// The column or attribute that is the cost, or [`NO_COST`].
    pub(crate) cost: Option<String>,
    /// The columns of an edge's ends.
    pub(crate) ends: [Option<String>; 2],
    pub(crate) encoding: Option<Encoding>,
    /// A file of `id x y` rows.
    pub(crate) positions: Option<PathBuf>,
}

/// Reads the text of the file at `path`. A second file may have at most `max_bytes`.
pub(crate) fn parse(text: &str, path: &Path, options: &Options, max_bytes: usize) -> Parsed<Graph> {
    let (format, mut draft) = read(text, options)?;
    let beside = || {
        let endings = ["co", "CO"].into_iter().filter(|_| format == Format::Dimacs);
        endings.map(|ending| path.with_extension(ending)).find(|beside| beside.is_file())
    };
    if let Some(file) = options.positions.clone().or_else(beside) {
        let text = files::read_as(&file, max_bytes, options.encoding).map(controls::restore)?;
        let placed = framing::before_end_marker(&text).and_then(|text| {
            if dimacs::has_header(text) || options.positions.is_none() {
                dimacs::place(text, &mut draft.builder)
            } else {
                positions::place(text, &mut draft.builder)
            }
        });
        placed.map_err(|error| error.in_file(&file))?;
    }
    let directed = options.directed.or(draft.directed);
    let graph = draft.builder.build(directed.unwrap_or(false)).map_err(InputError::new)?;
    if directed.is_none() {
        doubts::refuse_two_way_costs(&graph)?;
    }
    if options.format.is_none() && matches!(format, Format::Edges | Format::Adjacency) {
        doubts::refuse_lookalikes(&graph, format)?;
    }
    Ok(graph)
}

fn read(text: &str, options: &Options) -> Parsed<(Format, Draft)> {
    let (cost, has_ends) = (options.cost.as_deref(), options.ends != [None, None]);
    let quoted;
    let (format, text) = match options.format.or_else(|| Format::of_markup(text)) {
        Some(markup @ (Format::Dot | Format::Json | Format::GraphMl)) => (Some(markup), text),
        named => {
            quoted = cells::with_tuples_quoted(framing::before_end_marker(text)?, 2);
            if named.is_none() {
                refuse_text_above_markup(text)?;
                foreign::refuse(text)?;
            }
            let named = named.or(has_ends.then_some(Format::Edges));
            (named.or_else(|| Format::of_rows(&quoted)), &*quoted)
        }
    };
    let draft = match format {
        None => return read_unmarked(text, options),
        Some(Format::Edges) => edge_list::parse(text, options),
        Some(_) if has_ends => bail!("`from` and `to` would be ignored: this is no edge list"),
        Some(Format::Dot) => dot::parse(text, cost),
        Some(Format::Json) => node_link::from_json(&json::parse(text)?, cost),
        Some(Format::GraphMl) => graphml::parse(text, cost),
        Some(_) if cost.is_some() => {
            bail!("the option `cost` would be ignored: this format names no columns")
        }
        Some(Format::Adjacency) => adjacency::parse(text, options),
        Some(Format::Matrix) => matrix::parse(text, options.directed)
            .map_err(|error| matrix::lone_totals(text).unwrap_or(error)),
        Some(Format::Course) => course::parse(text),
        Some(Format::Dimacs) => dimacs::parse(text),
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
    let found = starts.zip(2..).find_map(|(rest, line)| Some((name(rest)?, line)));
    let Some((name, line)) = found else { return Ok(()) };
    bail!(line, "{name} begins here, and nothing may stand above it")
}

/// The sign of an edge list is that every row is an edge. That of the course's numbers, which need
/// not be in lines, is that they add up to their counts.
fn read_unmarked(text: &str, options: &Options) -> Parsed<(Format, Draft)> {
    let error = match edge_list::parse(text, options) {
        Ok(draft) => return matrix::refuse_if_alike(text).map(|()| (Format::Edges, draft)),
        Err(error) => error,
    };
    let course = course::parse(text).ok().filter(|_| options.cost.is_none());
    Ok((Format::Course, course.ok_or_else(|| matrix::lone_totals(text).unwrap_or(error))?))
}

pub(crate) fn write(graph: &Graph, extension: &str) -> Parsed<String> {
    match extension {
        "json" => Ok(json::layout(&to_json(graph))),
        "dot" | "gv" => Ok(dot::write(graph)),
        "txt" => course::write(graph),
        _ => bail!("a graph is saved as .json, .dot or .txt"),
    }
}
