//! Graphs, and routes through them.

use std::path::Path;
use std::sync::Arc;

use rhai::{Array, Dynamic};
use serde_json::Value as Json;

use crate::domains::graph::{Graph, GraphBuilder, Hop, Route, StraightLine, Vertex, VertexId};
use crate::formats::graphs;
use crate::jit::{Accessor, Record};
use crate::script::interface::{Call, List, Options, Registry, Text, functions, option};
use crate::script::runtime::{
    Fallible, OrFail, Property, Types, Value, did_you_mean, fail, number, property, real_of,
};
use crate::script::solving::{BuiltIn, Domain, SharedHeuristic};

pub(super) type SharedGraph = Arc<Graph>;

pub(super) fn register(registry: &mut Registry) {
    registry.value::<SharedGraph>();
    registry.functions(bindings());
}

impl Value for SharedGraph {
    const NAME: &'static str = "graph";
    const FOREIGN_PARTS: Option<&'static [&'static str]> = Some(&[]);
    const DOC: &'static str = r#"Vertices, which are whole numbers or names, and edges with costs. Numbers come in ascending
order, then names in the order of their first mention.
```
let g = graph([["b", "a", 2]]);
assert_eq([g.vertices, g.edges], [["b", "a"], [["b", "a", 2]]]);
```"#;

    const SEARCH_ADVICE: Option<&'static str> =
        Some("make a problem of a graph with `route(graph, from, to)`");

    fn address(&self) -> Option<*const ()> {
        Some(Arc::as_ptr(self).cast())
    }

    fn properties() -> Vec<Property<Self>> {
        vec![
            property("vertices", "an array of them, in order", |g| {
                g.vertices().map(vertex_value).collect()
            }),
            property("edges", "an array of `[from, to, cost]`", |g| {
                let end = |id: VertexId| vertex_value(g.vertex(id));
                g.edges().map(|(from, to, cost)| vec![end(from), end(to), number(cost)]).collect()
            }),
        ]
    }

    fn show(&self, _: &Types) -> String {
        let kind = if self.is_directed() { "directed " } else { "" };
        let vertices = if self.len() == 1 { "vertex" } else { "vertices" };
        let edges = if self.edge_count() == 1 { "edge" } else { "edges" };
        format!("graph of {} {vertices} and {} {kind}{edges}", self.len(), self.edge_count())
    }

    fn record(&self) -> Record {
        let graph = Arc::clone(self);
        Record::constant(Self::NAME, move |name| match name {
            "position" => positions(&graph),
            _ => graph.constant_property(name),
        })
    }

    fn equals(&self, other: &Self, _: &Types) -> bool {
        self == other
    }

    fn to_json(&self, types: &Types) -> Fallible<Json> {
        let (graph, size) = (Arc::clone(self), self.len() + self.edge_count());
        Ok(types.alarm().wait_if_large(size, move || graphs::to_json(&graph))?)
    }

    fn to_file(&self, extension: &str, types: &Types) -> Fallible<Option<String>> {
        let (graph, extension) = (Arc::clone(self), extension.to_owned());
        types.alarm().wait_for(move || graphs::write(&graph, &extension))?.map(Some).or_fail()
    }
}

/// `g.position(v)`, if the vertices are numbers that are dense enough for a table.
fn positions(graph: &Graph) -> Option<Accessor> {
    let mut table = Vec::new();
    for (vertex, id) in graph.vertices().zip(0..) {
        let Vertex::Number(number) = *vertex else { return None };
        let index = usize::try_from(number).ok().filter(|&index| index < 4 * graph.len() + 1024)?;
        table.resize(table.len().max(index + 1), Dynamic::UNIT);
        table[index] =
            graph.position(id).map_or(Dynamic::UNIT, |point| point.into_iter().collect());
    }
    Some(Accessor::Table(table.into()))
}

impl Domain for Route {
    const NAME: &'static str = "graphs";

    fn state_value(&self, &state: &VertexId) -> Dynamic {
        vertex_value(self.graph.vertex(state))
    }

    fn state_of(&self, value: &Dynamic, call: &Call) -> Fallible<VertexId> {
        find_vertex(&self.graph, value, call)
    }

    fn label(&self, _: Hop, state: &VertexId) -> Dynamic {
        self.state_value(state)
    }

    fn goal_value(&self) -> Dynamic {
        self.state_value(&self.to)
    }

    fn is_undirected(&self) -> bool {
        !self.graph.is_directed()
    }

    fn standard_heuristic(&self) -> BuiltIn {
        let is_safe = self.graph.shared_positions().is_ok() && self.graph.shortcut().is_none();
        if is_safe { BuiltIn::StraightLine } else { BuiltIn::Zero }
    }

    fn built_in(&self, which: BuiltIn, call: &Call) -> Fallible<Option<SharedHeuristic<Self>>> {
        if which != BuiltIn::StraightLine {
            return Ok(None);
        }
        let heuristic = StraightLine::new(self).or_else(|vertex| {
            fail(format!(
                "straight_line needs positions, and vertex {vertex} has none\n\
                 give them as `graph(edges, #{{ positions: [[vertex, x, y], ...] }})`"
            ))
        })?;
        if let Some((from, to, cost)) = self.graph.shortcut() {
            let (from, to) = (self.graph.vertex(from), self.graph.vertex(to));
            call.note(&format!(
                "straight_line may overestimate here: the edge from {from} to {to} costs {cost}, less than its length"
            ));
        }
        Ok(Some(Arc::new(heuristic)))
    }
}

fn vertex_value(vertex: &Vertex) -> Dynamic {
    match vertex {
        Vertex::Number(number) => (*number).into(),
        Vertex::Name(name) => Dynamic::from(name.to_string()),
    }
}

fn vertex_of(value: &Dynamic, call: &Call) -> Fallible<Vertex> {
    match value.as_int() {
        Ok(number) => Ok(Vertex::Number(number)),
        _ if value.is_string() || value.is_char() => Ok(Vertex::Name(value.to_string().into())),
        _ => call.reject("a vertex must be a whole number or a name", value),
    }
}

pub(super) fn find_vertex(graph: &Graph, value: &Dynamic, call: &Call) -> Fallible<VertexId> {
    let missing = || {
        let known = graph.vertices().filter(|_| value.is_string()).map(Vertex::to_string);
        let advice = did_you_mean(&value.to_string(), known);
        fail(format!("the graph has no vertex {}{advice}", call.types().mention(value)))
    };
    // A file of networkx's may name a vertex by a tuple: `(0, 1)` in text, and `[0,1]` in JSON.
    if let Ok(items) = value.as_array_ref() {
        let items: Vec<String> = items.iter().map(ToString::to_string).collect();
        let names = [format!("({})", items.join(", ")), format!("[{}]", items.join(","))];
        if let Some(id) = names.into_iter().find_map(|name| graph.id(&Vertex::Name(name.into()))) {
            return Ok(id);
        }
    }
    graph.id(&vertex_of(value, call)?).map_or_else(missing, Ok)
}

pub(super) fn route(
    graph: SharedGraph,
    [from, to]: [Option<&Dynamic>; 2],
    call: &Call,
) -> Fallible<Route> {
    let end = |given: Option<&Dynamic>, default: usize| {
        given.map_or(Ok(default as VertexId), |vertex| find_vertex(&graph, vertex, call))
    };
    Ok(Route { from: end(from, 0)?, to: end(to, graph.len() - 1)?, graph })
}

fn add_edge(edge: &Dynamic, builder: &mut GraphBuilder, call: &Call) -> Fallible<()> {
    call.types().alarm().check()?;
    let (from, to, cost) = match edge.as_array_ref().as_deref().map(Vec::as_slice) {
        Ok([from, to]) => (vertex_of(from, call)?, vertex_of(to, call)?, None),
        Ok([from, to, cost]) if real_of(cost).is_some() => {
            (vertex_of(from, call)?, vertex_of(to, call)?, real_of(cost))
        }
        _ => return call.reject("an edge is [from, to] or [from, to, cost]", edge),
    };
    builder.edge(from, to, cost).or_fail()
}

fn add_position(entry: &Dynamic, builder: &mut GraphBuilder, call: &Call) -> Fallible<()> {
    if let Ok([vertex, x, y]) = entry.as_array_ref().as_deref().map(Vec::as_slice)
        && let (Some(x), Some(y)) = (real_of(x), real_of(y))
    {
        return builder.place(vertex_of(vertex, call)?, [x, y]).or_fail();
    }
    call.reject("a position is [vertex, x, y]", entry)
}

functions!(
    /// A graph from its edges, each `[from, to]` or `[from, to, cost]`. A missing cost is the
    /// distance between the ends if there are positions, and else 1.
    /// ```
    /// let g = graph([["s", "a", 4], ["a", "g"]], #{ directed: true });
    /// assert_eq(ucs(route(g)).cost, 5);
    /// ```
    #[options(directed, positions)]
    fn graph(call: &Call, edges: List, options: Options) -> Fallible<SharedGraph> {
        call.session.reserve(edges.len(), 200)?;
        let mut builder = GraphBuilder::default();
        edges.iter().try_for_each(|edge| add_edge(edge, &mut builder, call))?;
        let positions = options.get_as::<Array>(&option::positions)?.unwrap_or_default();
        positions.iter().try_for_each(|entry| add_position(entry, &mut builder, call))?;
        let (directed, size) = (options.get(&option::directed)?.unwrap_or(false), edges.len());
        let built = call.types().alarm().wait_if_large(size, move || builder.build(directed))?;
        built.map(Arc::new).or_fail()
    }

    /// Reads a graph: an edge list (CSV, TSV or plain text), an adjacency list, a matrix, the
    /// navigation assignment's format, node-link JSON, GraphML, DOT, or a DIMACS `.gr` file with the
    /// `.co` file beside it.
    /// ```
    /// save("3 2\n0 0 0\n1 3 4\n2 3 10\n0 1\n1 2\n", "corners.txt");
    /// assert_eq(astar(route(load_graph("corners.txt"))).cost, 11);
    /// ```
    #[options(directed, format, positions, cost, from, to, encoding)]
    fn load_graph(call: &Call, path: Text, options: Options) -> Fallible<SharedGraph> {
        let options = graphs::Options {
            format: options.get(&option::format)?,
            directed: options.get(&option::directed)?,
            cost: options.get(&option::cost)?,
            ends: [options.get(&option::from)?, options.get(&option::to)?],
            encoding: options.get(&option::encoding)?,
            positions: options.get_as::<Text>(&option::positions)?.map(|path| path.as_str().into()),
        };
        let (file, max_bytes) =
            (Path::new(path.as_str()).to_owned(), call.session.max_file_bytes());
        call.load_as(&path, options.encoding, move |text| {
            graphs::parse(text, &file, &options, max_bytes)
        })
        .map(Arc::new)
    }

    /// Where a vertex is, as `[x, y]`; `()` if it has no position.
    /// ```
    /// assert_eq(graph([[0, 1]], #{ positions: [[0, 0, 0], [1, 3, 4]] }).position(1), [3.0, 4.0]);
    /// ```
    fn position(call: &Call, graph: SharedGraph, vertex: &Dynamic) -> Fallible<Dynamic> {
        let at = graph.position(find_vertex(&graph, vertex, call)?);
        Ok(at.map_or(Dynamic::UNIT, |point| point.into_iter().collect()))
    }
);
