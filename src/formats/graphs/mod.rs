//! Graph files.

mod course;
mod dot;
mod node_link;

use super::error::{InputError, Parsed};
use super::json;
use crate::domains::graph::Graph;

pub(crate) use node_link::to_json;

/// Reads any format, telling them apart by their content. `directed` overrides the file's word.
pub(crate) fn parse(text: &str, directed: Option<bool>) -> Parsed<Graph> {
    if text.trim_start().starts_with('{') && text.contains("\"nodes\"") {
        node_link::from_json(&json::parse(text)?, directed)
    } else {
        course::parse(text, directed.unwrap_or(false))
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
