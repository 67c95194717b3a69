//! The node-link JSON that networkx reads and writes.

use serde_json::{Value, json};

use super::costs::{CostPicker, is_identifier};
use super::draft::{Draft, same_direction};
use super::foreign::convert_with_networkx;
use crate::domains::graph::{Graph, GraphBuilder, Point, Vertex};
use crate::formats::error::{InputError, Parsed, quote};
use crate::formats::json::{member, members, note_other_lists, number};
use crate::formats::notes::Notes;
use crate::formats::numbers;

const EDGES: [&str; 2] = ["edges", "links"];
const SOURCE: [&str; 2] = ["source", "from"];
const TARGET: [&str; 2] = ["target", "to"];
/// The objects in which other programs keep the attributes of a node or an edge.
const NESTED: [&str; 4] = ["data", "attributes", "properties", "metadata"];

/// Stored among the graph's attributes, where other readers pass over it.
const VERSION_KEY: &str = "heurpad_format";
const VERSION: u64 = 1;

pub(super) fn is_json(text: &str) -> bool {
    let inside = text.trim_start().strip_prefix('{').map(str::trim_start);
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
pub(super) fn from_json(file: &Value, cost: Option<&str>, notes: &mut Notes) -> Parsed<Draft> {
    if file["graph"][VERSION_KEY].as_u64().is_some_and(|version| version > VERSION) {
        return Err(InputError::new("a newer heurpad saved this graph; upgrade to read it"));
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
    note_other_lists(graph, &["nodes", EDGES[0], EDGES[1]], notes);
    let mut builder = GraphBuilder::default();
    for (node, n) in nodes {
        add_node(node, &mut builder)
            .map_err(|cause| InputError::new(format!("node {n}: {cause}")))?;
    }
    let default = [Some(file), inner].into_iter().flatten().find_map(direction).transpose();
    let default = default.map_err(InputError::new)?.unwrap_or(false);
    let locate = |n: usize, cause: String| InputError::new(format!("edge {n}: {cause}"));
    let (mut picker, mut directed) = (CostPicker::new(cost), None);
    for (edge, n) in edges {
        let own = edge["directed"].as_bool().unwrap_or(default);
        same_direction(&mut directed, own).map_err(|cause| locate(n, cause.into()))?;
        let added = edge_cost(edge, n, cost, &mut picker)
            .and_then(|cost| add_edge(edge, cost, &mut builder));
        added.map_err(|cause| locate(n, cause))?;
    }
    picker.finish(locate, notes)?;
    Ok(Draft { builder, directed: directed.unwrap_or(default) })
}

fn no_list(file: &Value, key: &str) -> InputError {
    if member(file, &["adjacency"]).is_some() && member(file, &["nodes"]).is_some() {
        convert_with_networkx(
            "networkx's adjacency JSON",
            "nx.adjacency_graph(json.load(open(path)))",
        )
    } else if member(file, &["elements"]).is_some() {
        convert_with_networkx("Cytoscape's JSON", "nx.cytoscape_graph(json.load(open(path)))")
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
    if builder.has(&vertex) {
        return Err(format!("vertex {vertex} is listed twice"));
    }
    builder.vertex(vertex.clone());
    position(node)?.map_or(Ok(()), |at| builder.place(vertex, at).map_err(|e| e.to_string()))
}

fn add_edge(edge: &Value, cost: Option<f64>, builder: &mut GraphBuilder) -> Result<(), String> {
    let (from, to) = (vertex(edge, &SOURCE)?, vertex(edge, &TARGET)?);
    if let Some(unknown) = [&from, &to].into_iter().find(|end| !builder.has(end)) {
        return Err(format!("there is no vertex {unknown}"));
    }
    builder.edge(from, to, cost).map_err(|error| error.to_string())
}

/// The cost of the `n`th edge. A number under another name may well be it, so that is an error.
fn edge_cost(
    edge: &Value,
    n: usize,
    wanted: Option<&str>,
    picker: &mut CostPicker,
) -> Result<Option<f64>, String> {
    let is_end = |key: &str| SOURCE.iter().chain(&TARGET).any(|end| end.eq_ignore_ascii_case(key));
    let fields =
        layers(edge).filter_map(Value::as_object).flatten().filter(|(key, _)| !is_end(key));
    let text = |value: &Value| value.as_str().map_or_else(|| value.to_string(), str::to_owned);
    let texts: Vec<(&str, String)> = fields.map(|(key, value)| (&**key, text(value))).collect();
    let pairs: Vec<(&str, &str)> = texts.iter().map(|(key, text)| (*key, &**text)).collect();
    if let Some(text) = picker.pick(&pairs, n) {
        let cause = || format!("its cost, {}, is not a number", quote(text));
        return numbers::real(text).map(Some).ok_or_else(cause);
    }
    let mut own = edge.as_object().into_iter().flatten().filter(|_| wanted.is_none());
    match own.find(|(key, value)| value.is_number() && !is_identifier(key) && !is_end(key)) {
        Some((key, _)) => Err(format!(
            "it has a number {key}, but no cost\n\
             if that is the cost, give the option `cost: {key}`; for equal costs, add \"weight\": 1",
            key = quote(key)
        )),
        None => Ok(None),
    }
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

fn position(node: &Value) -> Result<Option<Point>, String> {
    let is_point = |value: &&Value| value[0].is_number() || member(value, &["x"]).is_some();
    let has_own = member(node, &["x", "y"]).is_some();
    let given = member(node, &["pos"])
        .or_else(|| attribute(node, &["pos", "position"]).filter(is_point).filter(|_| !has_own));
    let [x, y] = match given {
        Some(Value::Array(numbers)) => [numbers.first(), numbers.get(1)],
        _ => ["x", "y"].map(|axis| attribute(given.unwrap_or(node), &[axis])),
    };
    if given.or(x).or(y).is_none() {
        return Ok(None);
    }
    Ok(Some([real(x.unwrap_or(&Value::Null), "x")?, real(y.unwrap_or(&Value::Null), "y")?]))
}

fn real(value: &Value, what: &str) -> Result<f64, String> {
    value
        .as_f64()
        .ok_or_else(|| format!("its {what}, {}, is not a number", quote(&value.to_string())))
}
