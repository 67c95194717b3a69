//! Reads and writes graph files.
//!
//! [`parse`] recognises the format from the text, and passes it to one of these readers, each of
//! which gives a [`Graph`]. They are tried in this order:
//!
//! - `node_link` reads the JSON that networkx writes.
//! - `dot` reads Graphviz's DOT.
//! - `dimacs` reads the DIMACS challenges' files, with positions from a second file.
//! - `course` reads the navigation assignment's counts, vertices and edges.
//! - `edge_list` reads one edge a row. `cells` splits its rows, and `columns` reads its header.
//!
//! [`write()`] chooses JSON, DOT or the course's format by the file's extension.

mod cells;
mod columns;
mod course;
mod dimacs;
mod dot;
mod edge_list;
mod node_link;

use std::path::Path;

use super::error::{InputError, Parsed};
use super::json;
use crate::domains::graph::Graph;

pub(crate) use node_link::to_json;

/// Reads any format, telling them apart by their content. `directed` overrides the file's word.
/// `read` gives the text of the coordinates that may lie beside a DIMACS file.
pub(crate) fn parse(
    text: &str,
    directed: Option<bool>,
    path: &Path,
    read: impl Fn(&Path) -> Parsed<String>,
) -> Parsed<Graph> {
    let as_course = || course::parse(text, directed.unwrap_or(false));
    if node_link::is_json(text) {
        node_link::from_json(&json::parse(text)?, directed)
    } else if dot::has_header(text) {
        dot::parse(text, directed)
    } else if dimacs::has_header(text) {
        let mut network = dimacs::Network::parse(text)?;
        let mut beside = ["co", "CO"].into_iter().map(|ending| path.with_extension(ending));
        if let Some(beside) = beside.find(|beside| beside.is_file()) {
            network.place(&read(&beside)?).map_err(|error| error.in_file(&beside))?;
        }
        network.build(directed)
    } else if course::has_header(text) {
        as_course()
    } else {
        // The course's numbers need not be in lines. Its counts vouch for such a file.
        edge_list::parse(text, directed).or_else(|error| as_course().map_err(|_| error))
    }
}

pub(crate) fn write(graph: &Graph, extension: &str) -> Parsed<String> {
    match extension {
        "json" => Ok(json::layout(&to_json(graph))),
        "dot" | "gv" => Ok(dot::write(graph)),
        "txt" => course::write(graph),
        _ => Err(InputError::new("a graph is saved as .json, .dot or .txt")),
    }
}
