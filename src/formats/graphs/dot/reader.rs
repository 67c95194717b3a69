//! Reads a graph from DOT's statements.

use foldhash::HashMap;

use super::attributes::{Attributes, Costs, TEXT_KEY, VERSION, VERSION_KEY, position, value};
use super::lexer::{Lexer, Token};
use crate::domains::graph::{Graph, GraphBuilder, Point, Vertex};
use crate::formats::error::{InputError, Parsed, quote};
use crate::formats::graphs::edge_list;

const MAX_DEPTH: usize = 100;
/// `{a b} -- {c d}` makes edges faster than it takes room in the file. This many more than the
/// file has bytes are allowed.
const MAX_EXTRA_EDGES: usize = 1_000_000;

pub(in crate::formats::graphs) fn has_header(text: &str) -> bool {
    Reader::new(text).and_then(|mut reader| reader.header()).is_ok()
}

pub(in crate::formats::graphs) fn parse(text: &str, directed: Option<bool>) -> Parsed<Graph> {
    let mut reader = Reader::new(text)?;
    reader.header()?;
    reader.statements(Costs::default(), 0)?;
    if reader.token != Token::End {
        return Err(reader.unexpected("the end of the file after one graph"));
    }
    let vertices: Vec<Vertex> =
        reader.nodes.iter().map(|node| node.vertex(reader.is_ours)).collect();
    let mut builder = GraphBuilder::default();
    for (node, vertex) in reader.nodes.iter().zip(&vertices) {
        if builder.has(vertex) {
            return Err(InputError::at(node.line, format!("two nodes are the vertex {vertex}")));
        }
        builder.vertex(vertex.clone());
        let placed = node.position.map_or(Ok(()), |at| builder.place(vertex.clone(), at));
        placed.map_err(|error| InputError::at(node.line, error))?;
    }
    for Edge { ends, cost, line } in reader.edges {
        let [from, to] = ends.map(|end| vertices[end].clone());
        builder.edge(from, to, cost).map_err(|error| InputError::at(line, error))?;
    }
    builder.build(directed.unwrap_or(reader.directed)).map_err(InputError::new)
}

#[derive(Default)]
struct Node {
    name: String,
    line: usize,
    label: Option<String>,
    is_text: bool,
    position: Option<Point>,
}

impl Node {
    fn vertex(&self, by_label: bool) -> Vertex {
        let name = self.label.as_ref().filter(|_| by_label).unwrap_or(&self.name);
        // To DOT, `1.0` and `1` are different nodes.
        let is_text = self.is_text && by_label;
        let number = Some(edge_list::vertex(name)).filter(|v| !is_text && v.to_string() == *name);
        number.unwrap_or_else(|| Vertex::Name(name.as_str().into()))
    }
}

struct Edge {
    ends: [usize; 2],
    cost: Option<f64>,
    line: usize,
}

struct Reader<'a> {
    lexer: Lexer<'a>,
    token: Token<'a>,
    directed: bool,
    is_ours: bool,
    nodes: Vec<Node>,
    by_name: HashMap<String, usize>,
    edges: Vec<Edge>,
    /// In a strict graph, where an edge that is given again replaces the first: its place.
    by_ends: Option<HashMap<[usize; 2], usize>>,
    edges_left: usize,
}

impl<'a> Reader<'a> {
    fn new(text: &'a str) -> Parsed<Self> {
        let mut lexer = Lexer::new(text);
        Ok(Self {
            token: lexer.next()?,
            lexer,
            directed: false,
            is_ours: false,
            nodes: Vec::new(),
            by_name: HashMap::default(),
            edges: Vec::new(),
            by_ends: None,
            edges_left: text.len() + MAX_EXTRA_EDGES,
        })
    }

    fn advance(&mut self) -> Parsed<Token<'a>> {
        Ok(std::mem::replace(&mut self.token, self.lexer.next()?))
    }

    fn error(&self, cause: impl std::fmt::Display) -> InputError {
        InputError::at(self.lexer.line, cause)
    }

    fn unexpected(&self, wanted: &str) -> InputError {
        let found = match &self.token {
            Token::Word(text) | Token::Mark(text) => quote(text),
            Token::Text(text) => quote(text),
            Token::End => "the end of the file".to_owned(),
        };
        self.error(format!("expected {wanted}, not {found}"))
    }

    /// Whether a mark or a keyword comes next.
    fn sees(&self, text: &str) -> bool {
        matches!(self.token, Token::Word(next) | Token::Mark(next) if next.eq_ignore_ascii_case(text))
    }

    fn take(&mut self, text: &str) -> Parsed<bool> {
        if self.sees(text) { self.advance().map(|_| true) } else { Ok(false) }
    }

    fn expect(&mut self, text: &str) -> Parsed<()> {
        if self.take(text)? { Ok(()) } else { Err(self.unexpected(text)) }
    }

    fn name(&mut self) -> Parsed<String> {
        let mut name = String::new();
        loop {
            match &self.token {
                Token::Word(word) => name += word,
                Token::Text(text) => name += text,
                _ => return Err(self.unexpected("a name")),
            }
            self.advance()?;
            if !self.take("+")? {
                return Ok(name);
            }
        }
    }

    /// Reads an optional name and the brace after it.
    fn open(&mut self) -> Parsed<()> {
        if !self.sees("{") {
            self.name()?;
        }
        if self.sees("{") { Ok(()) } else { Err(self.unexpected("{")) }
    }

    fn header(&mut self) -> Parsed<()> {
        self.by_ends = self.take("strict")?.then(HashMap::default);
        self.directed = self.take("digraph")?;
        if !self.directed {
            self.expect("graph")?;
        }
        self.open()
    }

    fn attributes(&mut self) -> Parsed<Attributes> {
        let mut attributes = Attributes::new();
        while self.take("[")? {
            while !self.take("]")? {
                let key = self.name()?.to_lowercase();
                self.expect("=")?;
                attributes.push((key, self.name()?));
                let _separated = self.take(",")? || self.take(";")?;
            }
        }
        Ok(attributes)
    }

    /// Reads from one brace to its partner, and gives the nodes named between them.
    fn statements(&mut self, mut costs: Costs, depth: usize) -> Parsed<Vec<usize>> {
        if depth > MAX_DEPTH {
            return Err(self.error(format!("subgraphs are nested more than {MAX_DEPTH} deep")));
        }
        self.expect("{")?;
        let mut members = Vec::new();
        while !self.take("}")? {
            let line = self.lexer.line;
            if self.token == Token::End {
                return Err(self.unexpected("}"));
            } else if self.take("edge")? {
                costs = costs.with(&self.attributes()?, line)?;
            } else if self.take("graph")? {
                let attributes = self.attributes()?;
                value(&attributes, VERSION_KEY).map_or(Ok(()), |v| self.set_version(v))?;
            } else if self.take("node")? {
                self.attributes()?;
            } else if self.lexer.clone().next()? == Token::Mark("=") {
                let key = self.name()?;
                let value = self.expect("=").and_then(|()| self.name())?;
                (key == VERSION_KEY).then(|| self.set_version(&value)).transpose()?;
            } else if !self.take(";")? {
                members.extend(self.nodes_or_edges(costs, depth)?);
            }
        }
        members.sort_unstable();
        members.dedup();
        Ok(members)
    }

    fn set_version(&mut self, version: &str) -> Parsed<()> {
        self.is_ours = version.parse().is_ok_and(|version: u64| version <= VERSION);
        let newer = || self.error("a newer heurpad saved this graph; upgrade to read it");
        self.is_ours.then_some(()).ok_or_else(newer)
    }

    fn nodes_or_edges(&mut self, costs: Costs, depth: usize) -> Parsed<Vec<usize>> {
        let line = self.lexer.line;
        let (arrow, other) = if self.directed { ("->", "--") } else { ("--", "->") };
        let mut chain = vec![self.group(costs, depth)?];
        while self.take(arrow)? {
            chain.push(self.group(costs, depth)?);
        }
        if self.sees(other) {
            return Err(
                self.error("the edges of a `graph` are --, and those of a `digraph` are ->")
            );
        }
        let attributes = self.attributes()?;
        if let [group] = &chain[..] {
            let position = position(&attributes, line)?;
            let label = attributes.iter().rfind(|(key, _)| key == "label").map(|(_, label)| label);
            for &node in group {
                let node = &mut self.nodes[node];
                node.position = position.or(node.position);
                node.label = label.filter(|_| self.is_ours).cloned().or(node.label.take());
                node.is_text |= value(&attributes, TEXT_KEY).is_some();
            }
        } else {
            let cost = costs.with(&attributes, line)?.best();
            for [tails, heads] in chain.array_windows() {
                let pairs =
                    tails.iter().flat_map(|&tail| heads.iter().map(move |&head| [tail, head]));
                pairs.map(|ends| Edge { ends, cost, line }).try_for_each(|edge| self.join(edge))?;
            }
        }
        Ok(chain.concat())
    }

    fn join(&mut self, edge: Edge) -> Parsed<()> {
        let too_many = || InputError::at(edge.line, "these groups make too many edges");
        self.edges_left = self.edges_left.checked_sub(1).ok_or_else(too_many)?;
        let [from, to] = edge.ends;
        let key = if self.directed || from <= to { [from, to] } else { [to, from] };
        let fresh = self.edges.len();
        let place = self.by_ends.as_mut().map_or(fresh, |known| *known.entry(key).or_insert(fresh));
        match self.edges.get_mut(place) {
            Some(earlier) => earlier.cost = edge.cost.or(earlier.cost),
            None => self.edges.push(edge),
        }
        Ok(())
    }

    /// A subgraph, or nodes with commas between them.
    fn group(&mut self, costs: Costs, depth: usize) -> Parsed<Vec<usize>> {
        if self.take("subgraph")? || self.sees("{") {
            self.open()?;
            return self.statements(costs, depth + 1);
        }
        let mut group = Vec::new();
        while group.is_empty() || self.take(",")? {
            let (line, name) = (self.lexer.line, self.name()?);
            // A port says only where an edge meets its node in a drawing.
            while self.take(":")? {
                self.name()?;
            }
            group.push(*self.by_name.entry(name).or_insert_with_key(|name| {
                self.nodes.push(Node { name: name.clone(), line, ..Node::default() });
                self.nodes.len() - 1
            }));
        }
        Ok(group)
    }
}
