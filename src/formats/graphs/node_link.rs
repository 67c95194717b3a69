//! The node-link JSON that networkx reads and writes.

use serde_json::{Value, json};

use super::costs::CostPicker;
use super::draft::{Draft, coordinates, declare, same_direction};
use super::foreign::{AS_CSV, unread};
use crate::domains::graph::{Graph, GraphBuilder, Vertex};
use crate::formats::error::{InputError, Parsed, bail};
use crate::formats::json::{member, members, number, refuse_other_lists};
use crate::formats::text;

const EDGES: [&str; 2] = ["edges", "links"];
const SOURCE: [&str; 2] = ["source", "from"];
const TARGET: [&str; 2] = ["target", "to"];
/// The objects in which other programs keep the attributes of a node or an edge.
const NESTED: [&str; 4] = ["data", "attributes", "properties", "metadata"];

/// Stored among the graph's attributes, where other readers pass over it.
const VERSION_KEY: &str = "heurpad_format";
const VERSION: u64 = 1;

pub(super) fn is_json(text: &str) -> bool {
    let inside = text
        .trim_start_matches(|c: char| c == '[' || c.is_whitespace())
        .strip_prefix('{')
        .map(str::trim_start);
    let is_keyed =
        |inside: &str| inside.split('"').nth(2).is_some_and(|s| s.trim_start().starts_with(':'));
    inside.is_some_and(|inside| inside.starts_with('}') || is_keyed(inside))
}

pub(crate) fn to_json(graph: &Graph) -> Value {
    let id = |id: u32| match graph.vertex(id) {
        Vertex::Number(number) => json!(number),
        Vertex::Name(name) => json!(name),
    };
    let node = |v: u32| match graph.position(v) {
        Some([x, y]) => json!({ "id": id(v), "x": number(x), "y": number(y) }),
        None => json!({ "id": id(v) }),
    };
    let edge = |(a, b, cost)| json!({ "source": id(a), "target": id(b), "weight": number(cost) });
    json!({
        "directed": graph.is_directed(),
        "multigraph": true,
        "graph": { VERSION_KEY: VERSION },
        "nodes": (0..graph.len() as u32).map(node).collect::<Value>(),
        "edges": graph.edges().map(edge).collect::<Value>(),
    })
}

/// `cost` is the user's name for the cost.
pub(super) fn from_json(file: &Value, cost: Option<&str>) -> Parsed<Draft> {
    if file["graph"][VERSION_KEY].as_u64().is_some_and(|version| version > VERSION) {
        bail!("a newer heurpad saved this graph; upgrade to read it");
    }
    // The JSON Graph Format has everything inside "graph".
    let inner = member(file, &["graph"]);
    let has_nodes = |object: &&Value| member(object, &["nodes"]).is_some();
    let graph = Some(file).filter(has_nodes).or(inner.filter(has_nodes)).unwrap_or(file);
    let list = |keys: &[&str]| {
        let lists: Vec<&Vec<Value>> = members(graph, keys).filter_map(Value::as_array).collect();
        (!lists.is_empty())
            .then(|| lists.into_iter().flatten().zip(1..))
            .ok_or_else(|| no_list(file, keys[0]))
    };
    let (nodes, edges) = (list(&["nodes"])?, list(&EDGES)?);
    let mut builder = GraphBuilder::default();
    for (node, n) in nodes {
        add_node(node, &mut builder)
            .map_err(|cause| InputError::new(format!("node {n}: {cause}")))?;
    }
    let is_vertex = |id: &Value| builder.has(&vertex_named(id));
    let is_edge = |item: &Value| {
        attribute(item, &SOURCE).is_some_and(is_vertex)
            || (is_vertex(&item[0]) && is_vertex(&item[1]))
    };
    refuse_other_lists(graph, &[EDGES[0], EDGES[1], "nodes"], is_edge).map_err(InputError::new)?;
    let default = [Some(file), inner].into_iter().flatten().find_map(direction).transpose();
    let default = default.map_err(InputError::new)?;
    let locate = |n: usize, cause: String| InputError::new(format!("edge {n}: {cause}"));
    let (mut picker, mut directed) = (CostPicker::new(cost), None);
    for (edge, n) in edges {
        let own = edge["directed"].as_bool().or(default);
        same_direction(&mut directed, own).map_err(|cause| locate(n, cause.into()))?;
        let added =
            edge_cost(edge, n, &mut picker).and_then(|cost| add_edge(edge, cost, &mut builder));
        added.map_err(|cause| locate(n, cause))?;
    }
    picker.finish(locate)?;
    Ok(Draft { builder, directed: directed.unwrap_or(default) })
}

fn no_list(file: &Value, key: &str) -> InputError {
    if member(file, &["adjacency"]).is_some() && member(file, &["nodes"]).is_some() {
        unread("networkx's adjacency JSON", "nx.adjacency_graph(json.load(open(path)))")
    } else if member(file, &["elements"]).is_some() {
        unread("Cytoscape's JSON", "nx.cytoscape_graph(json.load(open(path)))")
    } else if file.get(0).is_some_and(|row| member(row, &["source", "from"]).is_some()) {
        unread("a table's rows in JSON", AS_CSV)
    } else {
        InputError::new(format!("there is no list of \"{key}\"")).advising(
            "a graph in JSON is {\"nodes\": [{\"id\": \"a\"}, ...], \"edges\": [{\"source\": \"a\", \"target\": \"b\"}, ...]}\n\
             for any other layout, make the edges from `load_json(path)` and give them to `graph`",
        )
    }
}

fn direction(object: &Value) -> Option<Result<bool, &'static str>> {
    Some(member(object, &["directed"])?.as_bool().ok_or("\"directed\" is not true or false"))
}

/// A node or an edge, and then the objects in it that hold more of its attributes.
fn layers(item: &Value) -> impl Iterator<Item = &Value> {
    std::iter::once(item).chain(members(item, &NESTED))
}

fn attribute<'a>(item: &'a Value, keys: &[&str]) -> Option<&'a Value> {
    member(item, keys).or_else(|| layers(item).find_map(|layer| member(layer, keys)))
}

fn add_node(node: &Value, builder: &mut GraphBuilder) -> Result<(), String> {
    let vertex = if node.is_object() { vertex(node, &["id"])? } else { vertex_named(node) };
    let at = if node.is_object() { position(node)? } else { None };
    declare(builder, vertex, at.as_deref())
}

fn add_edge(edge: &Value, cost: Option<f64>, builder: &mut GraphBuilder) -> Result<(), String> {
    let (from, to) = (vertex(edge, &SOURCE)?, vertex(edge, &TARGET)?);
    if let Some(unknown) = [&from, &to].into_iter().find(|end| !builder.has(end)) {
        return Err(format!("there is no vertex {unknown}"));
    }
    builder.edge(from, to, cost).map_err(|error| error.to_string())
}

/// The cost of the `n`th edge.
fn edge_cost(edge: &Value, n: usize, picker: &mut CostPicker) -> Result<Option<f64>, String> {
    let is_end = |key: &str| SOURCE.iter().chain(&TARGET).any(|end| end.eq_ignore_ascii_case(key));
    let fields =
        layers(edge).filter_map(Value::as_object).flatten().filter(|(key, _)| !is_end(key));
    let texts: Vec<(&str, String)> = fields.map(|(key, value)| (&**key, text_of(value))).collect();
    let pairs: Vec<(&str, &str)> = texts.iter().map(|(key, text)| (*key, &**text)).collect();
    picker.cost(&pairs, n)
}

fn text_of(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), str::to_owned)
}

fn vertex(item: &Value, keys: &[&str]) -> Result<Vertex, String> {
    attribute(item, keys).map(vertex_named).ok_or_else(|| format!("it has no \"{}\"", keys[0]))
}

fn vertex_named(id: &Value) -> Vertex {
    match id {
        Value::String(name) => Vertex::Name(name.as_str().into()),
        // networkx names the vertices of a lattice by tuples.
        other => {
            other.as_i64().map_or_else(|| Vertex::Name(other.to_string().into()), Vertex::Number)
        }
    }
}

/// From `pos`, or else from `x` and `y`, or else from `position`.
fn position(node: &Value) -> Result<Option<Vec<f64>>, String> {
    for given in [attribute(node, &["pos"]), Some(node), attribute(node, &["position"])]
        .into_iter()
        .flatten()
    {
        let texts: Vec<String> = match given {
            Value::Array(numbers) => numbers.iter().map(text_of).collect(),
            Value::String(numbers) => text::fields(numbers).map(str::to_owned).collect(),
            _ => ["x", "y", "z"]
                .iter()
                .map_while(|axis| attribute(given, &[axis]))
                .map(text_of)
                .collect(),
        };
        if let Some(at) = coordinates(&texts.iter().map(String::as_str).collect::<Vec<_>>())? {
            return Ok(Some(at));
        }
    }
    Ok(None)
}
