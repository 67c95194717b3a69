//! Graphviz's DOT language.

use petgraph::dot::Dot;
use petgraph::{EdgeType, Undirected};

use crate::domains::graph::{Graph, Vertex};

/// Vertices are numbered; their names and the edges' costs are the labels.
pub(super) fn write(graph: &Graph) -> String {
    if graph.is_directed() {
        render(graph, graph.as_petgraph())
    } else {
        render(graph, &graph.as_petgraph().clone().into_edge_type::<Undirected>())
    }
}

fn render<Kind: EdgeType>(graph: &Graph, edges: &petgraph::Graph<Vertex, f64, Kind>) -> String {
    let position = |id: usize| match graph.position(id as u32) {
        Some([x, y]) => format!("pos = \"{x},{y}!\" "),
        None => String::new(),
    };
    Dot::with_attr_getters(edges, &[], &|_, _| String::new(), &|_, (id, _)| position(id.index()))
        .to_string()
}
