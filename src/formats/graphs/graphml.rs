//! GraphML, as networkx, OSMnx, igraph, Gephi and yEd write it.

use foldhash::HashMap;
use roxmltree::{Document, Node, ParsingOptions};

use super::costs::CostPicker;
use super::draft::{Draft, coordinates, declare, exact_vertex, same_direction};
use crate::domains::graph::{GraphBuilder, Vertex};
use crate::formats::error::{InputError, Parsed, quote};
use crate::formats::numbers;
use crate::formats::text::is_space;

pub(super) fn has_root(text: &str) -> bool {
    text.trim_start_matches(is_space).starts_with('<') && text.contains("<graphml")
}

/// Our name for the data in which yEd keeps a drawing, and with it a label.
const DRAWN: &str = "yfiles.type";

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

pub(super) fn parse(text: &str, cost: Option<&str>) -> Parsed<Draft> {
    // XML allows nothing before its declaration.
    let xml = text.trim_start_matches(is_space);
    let skipped = text[..text.len() - xml.len()].matches('\n').count();
    let options = ParsingOptions { allow_dtd: true, ..ParsingOptions::default() };
    let document = Document::parse_with_options(xml, options).map_err(|error| {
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
    let (mut builder, mut vertices) = (GraphBuilder::default(), HashMap::default());
    let names = keys.names(graph);
    for node in elements("node") {
        let added = required(node, "id").and_then(|id| {
            let vertex = exact_vertex(names.get(id).unwrap_or(&id));
            vertices.insert(id, vertex.clone());
            declare(&mut builder, vertex, position(&keys.data(node)?)?.as_deref())
        });
        added.map_err(|cause| blame(node, cause))?;
    }
    // A nested graph may have a default of its own.
    let default = |at: Node| match at.ancestors().find_map(|it| it.attribute("edgedefault")) {
        word @ (None | Some("directed" | "undirected")) => Ok(word.map(|it| it == "directed")),
        Some(other) => {
            Err(blame(at, format!("{} is neither directed nor undirected", quote(other))))
        }
    };
    let (mut picker, mut directed) = (CostPicker::new(cost), None);
    for edge in elements("edge") {
        let own =
            edge.attribute("directed").map(|own| matches!(own, "true" | "1")).or(default(edge)?);
        same_direction(&mut directed, own).map_err(|cause| blame(edge, cause.into()))?;
        add_edge(edge, &keys, &vertices, &mut picker, &mut builder)
            .map_err(|cause| blame(edge, cause))?;
    }
    picker.finish(locate)?;
    Ok(Draft { builder, directed: directed.unwrap_or(default(graph)?) })
}

fn required<'a>(element: Node<'a, '_>, name: &str) -> Result<&'a str, String> {
    let tag = element.tag_name().name();
    element.attribute(name).ok_or_else(|| format!("this {tag} has no `{name}`"))
}

fn position(data: &[(&str, &str)]) -> Result<Option<Vec<f64>>, String> {
    let given = |axis| data.iter().find(|it| it.0.eq_ignore_ascii_case(axis) && !it.1.is_empty());
    coordinates(&["x", "y", "z"].into_iter().map_while(given).map(|it| it.1).collect::<Vec<_>>())
}

fn add_edge(
    edge: Node,
    keys: &Keys,
    vertices: &HashMap<&str, Vertex>,
    picker: &mut CostPicker,
    builder: &mut GraphBuilder,
) -> Result<(), String> {
    let end = |name| {
        let id = required(edge, name)?;
        vertices.get(id).cloned().ok_or_else(|| format!("there is no vertex {id}"))
    };
    let (from, to) = (end("source")?, end("target")?);
    if let Some(stray) = edge.text().map(str::trim).filter(|text| !text.is_empty()) {
        return Err(format!("{} could be a cost, but it is outside any <data>", quote(stray)));
    }
    let mut data = keys.data(edge)?;
    // A file written by hand may say `<edge weight="3">`.
    let own = edge.attributes().filter(|it| !["source", "target", "directed"].contains(&it.name()));
    data.extend(own.map(|it| (it.name(), it.value().trim())));
    // As in DOT, a number that is drawn on an edge is its cost for want of another.
    let drawn = data.iter().find(|(name, text)| *name == DRAWN && numbers::starts_as_number(text));
    data.extend(drawn.map(|it| [("distance", it.1), ("label", it.1)]).into_iter().flatten());
    let cost = picker.cost(&data, edge.range().start)?;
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
            let drawn = key.attribute("yfiles.type").map(|_| DRAWN);
            keys.by_id.insert(id, keys.all.len());
            keys.all.push(Key {
                name: key.attribute("attr.name").or(drawn).unwrap_or(id),
                owner: key.attribute("for").unwrap_or("all"),
                default: key.children().find(|child| child.has_tag_name("default")).map(content),
            });
        }
        keys
    }

    /// igraph and yEd make up the nodes' ids. This gives by id the names that the user gave there,
    /// except for those that do not tell a node from the others.
    fn names(&self, graph: Node<'a, '_>) -> HashMap<&'a str, &'a str> {
        let is_drawn = |id| self.by_id.get(id).is_some_and(|&key| self.all[key].name == DRAWN);
        let is_name = |it: &Node<'a, '_>| {
            it.attribute("key").is_some_and(|id| id == "v_name" || is_drawn(id))
        };
        let (mut names, mut uses) = (HashMap::default(), HashMap::<&str, usize>::default());
        for node in graph.descendants().filter(|it| it.has_tag_name("node")) {
            let id = node.attribute("id").unwrap_or_default();
            let name = node.children().find(is_name).map_or("", content);
            [id, name].into_iter().for_each(|word| *uses.entry(word).or_default() += 1);
            names.insert(id, name);
        }
        names.retain(|_, name| !name.is_empty() && uses[name] == 1);
        names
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
