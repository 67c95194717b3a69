//! GraphML, as networkx, OSMnx, igraph, Gephi and yEd write it.

use foldhash::HashMap;
use roxmltree::{Document, Node};

use super::costs::CostPicker;
use super::draft::{Draft, exact_vertex, same_direction};
use crate::domains::graph::GraphBuilder;
use crate::formats::error::{InputError, Parsed, quote};
use crate::formats::notes::Notes;
use crate::formats::numbers;
use crate::formats::text::is_space;

pub(super) fn has_root(text: &str) -> bool {
    text.trim_start_matches(is_space).starts_with('<') && text.contains("<graphml")
}

/// An attribute that the file declares.
struct Key<'a> {
    name: &'a str,
    /// The kind of element that has it, or "all".
    owner: &'a str,
    default: Option<&'a str>,
}

/// In the order of their declaring, and by their ids.
struct Keys<'a> {
    all: Vec<Key<'a>>,
    by_id: HashMap<&'a str, usize>,
}

pub(super) fn parse(text: &str, cost: Option<&str>, notes: &mut Notes) -> Parsed<Draft> {
    // XML allows nothing before its declaration.
    let xml = text.trim_start_matches(is_space);
    let skipped = text[..text.len() - xml.len()].matches('\n').count();
    let document = Document::parse(xml).map_err(|error| {
        InputError::at(skipped + error.pos().row as usize, format!("this is not XML: {error}"))
    })?;
    // Finding a line takes a pass over the text, so it is done only for a message.
    let locate = |offset: usize, cause: String| {
        InputError::at(skipped + document.text_pos_at(offset).row as usize, cause)
    };
    let blame = |element: Node, cause: String| locate(element.range().start, cause);
    let root = document.root_element();
    let mut graphs = root.children().filter(|child| child.has_tag_name("graph"));
    let graph = graphs.next().ok_or_else(|| InputError::new("there is no <graph> here"))?;
    if let Some(second) = graphs.next() {
        return Err(blame(second, "this is a second graph; a file may hold only one".into()));
    }
    let keys = Keys::of(root);
    let elements = |tag: &'static str| graph.descendants().filter(move |it| it.has_tag_name(tag));
    if let Some(hyperedge) = elements("hyperedge").next() {
        return Err(blame(hyperedge, "a graph cannot have a hyperedge".into()));
    }
    let holders = root
        .descendants()
        .filter(|it| ["graphml", "graph", "node", "edge"].contains(&it.tag_name().name()));
    let mut texts = holders.flat_map(|it| it.children()).filter(Node::is_text);
    if let Some(stray) = texts.find(|it| !content(*it).is_empty()) {
        let start = stray.range().end - xml[stray.range()].trim_start().len();
        notes.add(locate(
            start,
            format!("{} is outside any <data>, and was skipped", quote(content(stray))),
        ));
    }
    let mut builder = GraphBuilder::default();
    for node in elements("node") {
        add_node(node, &keys, &mut builder).map_err(|cause| blame(node, cause))?;
    }
    let default = match graph.attribute("edgedefault") {
        Some("directed") => true,
        Some("undirected") | None => false,
        Some(other) => {
            return Err(blame(
                graph,
                format!("{} is neither directed nor undirected", quote(other)),
            ));
        }
    };
    let (mut picker, mut directed) = (CostPicker::new(cost), None);
    for edge in elements("edge") {
        let own = edge.attribute("directed").map_or(default, |own| matches!(own, "true" | "1"));
        same_direction(&mut directed, own).map_err(|cause| blame(edge, cause.into()))?;
        add_edge(edge, &keys, &mut picker, &mut builder).map_err(|cause| blame(edge, cause))?;
    }
    picker.finish(locate, notes)?;
    Ok(Draft { builder, directed: directed.unwrap_or(default) })
}

fn required<'a>(element: Node<'a, '_>, name: &str) -> Result<&'a str, String> {
    let tag = element.tag_name().name();
    element.attribute(name).ok_or_else(|| format!("this {tag} has no `{name}`"))
}

fn real(text: &str, what: &str) -> Result<f64, String> {
    numbers::real(text).ok_or_else(|| format!("the {what} {} is not a finite number", quote(text)))
}

fn add_node(node: Node, keys: &Keys, builder: &mut GraphBuilder) -> Result<(), String> {
    let vertex = exact_vertex(required(node, "id")?);
    if builder.has(&vertex) {
        return Err(format!("vertex {vertex} is listed twice"));
    }
    builder.vertex(vertex.clone());
    let data = keys.data(node)?;
    let coordinate = |axis: &str| {
        let found =
            data.iter().find(|(name, value)| name.eq_ignore_ascii_case(axis) && !value.is_empty());
        found.map(|(_, value)| real(value, "coordinate")).transpose()
    };
    match (coordinate("x")?, coordinate("y")?) {
        (Some(x), Some(y)) => builder.place(vertex, [x, y]).map_err(|error| error.to_string()),
        (None, None) => Ok(()),
        _ => Err(format!("vertex {vertex} has only one of x and y")),
    }
}

fn add_edge(
    edge: Node,
    keys: &Keys,
    picker: &mut CostPicker,
    builder: &mut GraphBuilder,
) -> Result<(), String> {
    let [from, to] = [required(edge, "source")?, required(edge, "target")?].map(exact_vertex);
    if let Some(unknown) = [&from, &to].into_iter().find(|end| !builder.has(end)) {
        return Err(format!("there is no vertex {unknown}"));
    }
    let mut data = keys.data(edge)?;
    // A file written by hand may say `<edge weight="3">`.
    let own = edge.attributes().filter(|it| !["source", "target", "directed"].contains(&it.name()));
    data.extend(own.map(|it| (it.name(), it.value().trim())));
    let cost = picker.pick(&data, edge.range().start).map(|text| real(text, "cost")).transpose()?;
    builder.edge(from, to, cost).map_err(|error| error.to_string())
}

/// The first text in an element. yEd keeps a label inside elements of its own.
fn content<'a>(element: Node<'a, '_>) -> &'a str {
    let texts = element.descendants().filter(Node::is_text).filter_map(|node| node.text());
    texts.map(str::trim).find(|text| !text.is_empty()).unwrap_or_default()
}

impl<'a> Keys<'a> {
    fn of(root: Node<'a, '_>) -> Self {
        let mut keys = Self { all: Vec::new(), by_id: HashMap::default() };
        for key in root.children().filter(|child| child.has_tag_name("key")) {
            let id = key.attribute("id").unwrap_or_default();
            let drawn = key.attribute("yfiles.type").map(|_| "label");
            keys.by_id.insert(id, keys.all.len());
            keys.all.push(Key {
                name: key.attribute("attr.name").or(drawn).unwrap_or(id),
                owner: key.attribute("for").unwrap_or("all"),
                default: key.children().find(|child| child.has_tag_name("default")).map(content),
            });
        }
        keys
    }

    /// The names and values of an element's attributes: its own, and then the defaults.
    fn data(&self, element: Node<'a, '_>) -> Result<Vec<(&'a str, &'a str)>, String> {
        let own = element.children().filter(|child| child.has_tag_name("data")).map(|data| {
            let id = required(data, "key")?;
            let key = self.by_id.get(id).ok_or_else(|| format!("there is no key {}", quote(id)))?;
            Ok((self.all[*key].name, content(data)))
        });
        let owners = [element.tag_name().name(), "all"];
        let keys = self.all.iter().filter(|key| owners.contains(&key.owner));
        own.chain(keys.filter_map(|key| Some(Ok((key.name, key.default?))))).collect()
    }
}
