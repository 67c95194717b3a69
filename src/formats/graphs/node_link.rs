//! The node-link JSON that networkx reads and writes.

use serde_json::{Value, json};

use super::columns::COST;
use crate::domains::graph::{Graph, GraphBuilder, Point, Vertex};
use crate::formats::error::{InputError, Parsed, quote};
use crate::formats::json::number;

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

pub(super) fn from_json(file: &Value, directed: Option<bool>) -> Parsed<Graph> {
    if file["graph"][VERSION_KEY].as_u64().is_some_and(|version| version > VERSION) {
        return Err(InputError::new("a newer heurpad saved this graph; upgrade to read it"));
    }
    let list = |keys: &[&str]| {
        let found = keys.iter().find_map(|&key| file[key].as_array());
        found.ok_or_else(|| InputError::new(format!("there is no list of \"{}\"", keys[0])))
    };
    let mut builder = GraphBuilder::default();
    for (node, n) in list(&["nodes"])?.iter().zip(1..) {
        add_node(node, &mut builder)
            .map_err(|cause| InputError::new(format!("node {n}: {cause}")))?;
    }
    for (edge, n) in list(&["edges", "links"])?.iter().zip(1..) {
        add_edge(edge, &mut builder)
            .map_err(|cause| InputError::new(format!("edge {n}: {cause}")))?;
    }
    let stated = match &file["directed"] {
        Value::Null => false,
        other => {
            other.as_bool().ok_or_else(|| InputError::new("\"directed\" is not true or false"))?
        }
    };
    builder.build(directed.unwrap_or(stated)).map_err(InputError::new)
}

fn add_node(node: &Value, builder: &mut GraphBuilder) -> Result<(), String> {
    let vertex = vertex(node, "id")?;
    if builder.has(&vertex) {
        return Err(format!("vertex {vertex} is listed twice"));
    }
    builder.vertex(vertex.clone());
    position(node)?.map_or(Ok(()), |at| builder.place(vertex, at).map_err(|e| e.to_string()))
}

fn add_edge(edge: &Value, builder: &mut GraphBuilder) -> Result<(), String> {
    let (from, to) = (vertex(edge, "source")?, vertex(edge, "target")?);
    if let Some(unknown) = [&from, &to].into_iter().find(|end| !builder.has(end)) {
        return Err(format!("there is no vertex {unknown}"));
    }
    let cost = cost(edge)?;
    builder.edge(from, to, cost).map_err(|error| error.to_string())
}

/// A number under another name may well be the cost, so it is not passed over in silence.
fn cost(edge: &Value) -> Result<Option<f64>, String> {
    let fields = || edge.as_object().into_iter().flatten();
    let named = |name: &str| fields().find(|(key, _)| key.eq_ignore_ascii_case(name));
    if let Some((key, value)) = COST.into_iter().find_map(named) {
        return real(value, key).map(Some);
    }
    let is_known = |key: &str| ["source", "target", "key", "id", "index"].contains(&key);
    match fields().find(|(key, value)| value.is_number() && !is_known(key)) {
        Some((key, _)) => Err(format!(
            "it has a number {}, but no cost\nname the cost \"weight\"; for equal costs, make it 1",
            quote(key)
        )),
        None => Ok(None),
    }
}

fn vertex(item: &Value, key: &str) -> Result<Vertex, String> {
    match &item[key] {
        Value::Null => Err(format!("it has no \"{key}\"")),
        Value::String(name) => Ok(Vertex::Name(name.as_str().into())),
        // networkx names the vertices of a lattice by tuples.
        other => Ok(other
            .as_i64()
            .map_or_else(|| Vertex::Name(other.to_string().into()), Vertex::Number)),
    }
}

fn position(node: &Value) -> Result<Option<Point>, String> {
    let (x, y) = match (&node["pos"], &node["x"], &node["y"]) {
        (Value::Null, Value::Null, Value::Null) => return Ok(None),
        (Value::Null, x, y) => (x, y),
        (pos, ..) => (&pos[0], &pos[1]),
    };
    Ok(Some([real(x, "x")?, real(y, "y")?]))
}

fn real(value: &Value, what: &str) -> Result<f64, String> {
    value
        .as_f64()
        .ok_or_else(|| format!("its {what}, {}, is not a number", quote(&value.to_string())))
}
