//! Writes a graph as DOT.

use petgraph::dot::{Config, Dot};
use petgraph::{EdgeType, Undirected, graph::NodeIndex};

use super::attributes::{TEXT_KEY, VERSION, VERSION_KEY};
use crate::domains::graph::{Graph, Vertex};
use crate::formats::graphs::draft;

/// Nodes are numbered; the vertices' names and the edges' costs are the labels.
pub(in crate::formats::graphs) fn write(graph: &Graph) -> String {
    let (kind, content) = if graph.is_directed() {
        ("digraph", content(graph, graph.as_petgraph()))
    } else {
        ("graph", content(graph, &graph.as_petgraph().clone().into_edge_type::<Undirected>()))
    };
    format!("{kind} {{\n    {VERSION_KEY} = {VERSION}\n{content}}}\n")
}

fn content<Kind: EdgeType>(graph: &Graph, edges: &petgraph::Graph<Vertex, f64, Kind>) -> String {
    let attributes = |_, (id, vertex): (NodeIndex, &Vertex)| {
        let position =
            graph.position(id.index() as u32).map(|[x, y]| format!("pos = \"{x},{y}!\" "));
        let is_text = draft::vertex(&vertex.to_string()) != *vertex;
        position.into_iter().chain(is_text.then(|| format!("{TEXT_KEY} = true "))).collect()
    };
    let unlabelled = |_, _| String::new();
    Dot::with_attr_getters(edges, &[Config::GraphContentOnly], &unlabelled, &attributes).to_string()
}
