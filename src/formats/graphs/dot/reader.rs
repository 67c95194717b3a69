//! Reads a graph from DOT's statements.

use std::rc::Rc;

use super::attributes::{Attributes, Costs, TEXT_KEY, VERSION, VERSION_KEY, position, value};
use super::lexer::{Lexer, Token};
use super::network::{Defaults, EdgeStatement, Network};
use crate::formats::error::{InputError, Parsed, quote};
use crate::formats::graphs::draft::Draft;

const MAX_DEPTH: usize = 100;
/// `{a b} -- {c d}` makes edges faster than it takes room in the file. This many more than the
/// file has bytes are allowed.
const MAX_EXTRA_EDGES: usize = 1_000_000;

pub(in crate::formats::graphs) fn has_header(text: &str) -> bool {
    Reader::new(text, None).and_then(|mut reader| reader.header()).is_ok()
}

/// `cost` is the user's name for the cost.
pub(in crate::formats::graphs) fn parse(text: &str, cost: Option<&str>) -> Parsed<Draft> {
    let mut reader = Reader::new(text, cost)?;
    reader.header()?;
    let scope = reader.network.scope(None, None);
    reader.statements(scope, &Defaults::default(), 0)?;
    if reader.token != Token::End {
        return Err(reader.unexpected("the end of the file after one graph"));
    }
    reader.network.into_draft(cost)
}

/// Where a statement stands.
struct Context {
    scope: usize,
    depth: usize,
    defaults: Defaults,
}

/// One end of the edges that a statement makes.
enum Group {
    Nodes(Vec<usize>),
    Subgraph(usize),
}

struct Reader<'a> {
    lexer: Lexer<'a>,
    token: Token<'a>,
    /// The user's name for the cost, in lower case as all attributes' names are kept.
    cost: Option<String>,
    network: Network,
    edges_left: usize,
}

impl<'a> Reader<'a> {
    fn new(text: &'a str, cost: Option<&str>) -> Parsed<Self> {
        let mut lexer = Lexer::new(text);
        Ok(Self {
            token: lexer.next()?,
            lexer,
            cost: cost.map(str::to_lowercase),
            network: Network::default(),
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

    /// Reads an optional name, up to the brace after it.
    fn open(&mut self) -> Parsed<Option<String>> {
        let name = (!self.sees("{")).then(|| self.name()).transpose()?;
        if self.sees("{") { Ok(name) } else { Err(self.unexpected("{")) }
    }

    fn header(&mut self) -> Parsed<()> {
        self.network.is_strict = self.take("strict")?;
        self.network.directed = self.take("digraph")?;
        if !self.network.directed {
            self.expect("graph")?;
        }
        self.open().map(drop)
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

    /// Reads from one brace to its partner. `outer` are the defaults around them.
    fn statements(&mut self, scope: usize, outer: &Defaults, depth: usize) -> Parsed<()> {
        if depth > MAX_DEPTH {
            return Err(self.error(format!("subgraphs are nested more than {MAX_DEPTH} deep")));
        }
        self.expect("{")?;
        let own = self.network.scopes[scope].defaults.as_deref();
        let defaults = own.map_or_else(|| outer.clone(), |own| outer.then(own));
        let mut context = Context { scope, depth, defaults };
        while !self.take("}")? {
            let line = self.lexer.line;
            if self.token == Token::End {
                return Err(self.unexpected("}"));
            } else if self.take("edge")? {
                let costs = Costs::of(&self.attributes()?, self.cost.as_deref());
                self.set_defaults(&Defaults { costs, position: None }, &mut context);
            } else if self.take("node")? {
                let position = position(&self.attributes()?, line)?;
                self.set_defaults(&Defaults { costs: Costs::default(), position }, &mut context);
            } else if self.take("graph")? {
                let attributes = self.attributes()?;
                value(&attributes, VERSION_KEY).map_or(Ok(()), |v| self.set_version(v))?;
            } else if self.lexer.clone().next()? == Token::Mark("=") {
                let key = self.name()?;
                let value = self.expect("=").and_then(|()| self.name())?;
                (key == VERSION_KEY).then(|| self.set_version(&value)).transpose()?;
            } else if !self.take(";")? {
                self.nodes_or_edges(&context)?;
            }
        }
        Ok(())
    }

    fn set_defaults(&mut self, given: &Defaults, context: &mut Context) {
        let own = self.network.scopes[context.scope].defaults.get_or_insert_default();
        **own = own.then(given);
        context.defaults = context.defaults.then(given);
    }

    fn set_version(&mut self, version: &str) -> Parsed<()> {
        self.network.is_ours = version.parse().is_ok_and(|version: u64| version <= VERSION);
        let newer = || self.error("a newer heurpad saved this graph; upgrade to read it");
        self.network.is_ours.then_some(()).ok_or_else(newer)
    }

    fn nodes_or_edges(&mut self, context: &Context) -> Parsed<()> {
        let line = self.lexer.line;
        let (arrow, other) = if self.network.directed { ("->", "--") } else { ("--", "->") };
        let mut chain = vec![self.group(context)?];
        while self.take(arrow)? {
            chain.push(self.group(context)?);
        }
        if self.sees(other) {
            return Err(
                self.error("the edges of a `graph` are --, and those of a `digraph` are ->")
            );
        }
        let attributes = self.attributes()?;
        let last =
            |name: &str| attributes.iter().rfind(|(key, _)| key == name).map(|(_, text)| text);
        if let [Group::Nodes(nodes)] = &chain[..] {
            let position = position(&attributes, line)?;
            let label = last("label").filter(|_| self.network.is_ours).map(|label| {
                let line_breaks = |part: &str| part.replace("\\l", "\n").replace("\\n", "\n");
                label.split("\\\\").map(line_breaks).collect::<Vec<_>>().join("\\")
            });
            for &node in nodes {
                let node = &mut self.network.nodes[node];
                node.position = position.clone().unwrap_or(node.position.take());
                node.label = label.clone().or(node.label.take());
                node.is_text |= last(TEXT_KEY).is_some_and(|text| !text.is_empty());
            }
            return Ok(());
        }
        let own = Costs::of(&attributes, self.cost.as_deref());
        let fresh = Rc::new(context.defaults.costs.then(&own));
        let statement =
            EdgeStatement { line, key: last("key").map(|key| key.as_str().into()), own, fresh };
        chain.array_windows().try_for_each(|ends| self.join(ends, &statement))
    }

    /// Makes an edge from each node of one group to each of the other.
    fn join(&mut self, groups: &[Group; 2], statement: &EdgeStatement) -> Parsed<()> {
        let [tails, heads] = groups.each_ref().map(|group| match group {
            Group::Nodes(nodes) => nodes.len(),
            Group::Subgraph(scope) => self.network.scopes[*scope].members.len(),
        });
        let count = tails.saturating_mul(heads);
        let too_many = || InputError::at(statement.line, "these groups make too many edges");
        self.edges_left = self.edges_left.checked_sub(count).ok_or_else(too_many)?;
        let [tails, heads] = groups.each_ref().map(|group| match group {
            Group::Nodes(nodes) => nodes.clone(),
            Group::Subgraph(scope) => {
                self.network.scopes[*scope].members.iter().copied().take(count).collect()
            }
        });
        for tail in tails {
            heads.iter().for_each(|&head| self.network.join([tail, head], statement));
        }
        Ok(())
    }

    /// A subgraph, or nodes with commas between them.
    fn group(&mut self, context: &Context) -> Parsed<Group> {
        if self.take("subgraph")? || self.sees("{") {
            let name = self.open()?;
            let scope = self.network.scope(Some(context.scope), name);
            self.statements(scope, &context.defaults, context.depth + 1)?;
            return Ok(Group::Subgraph(scope));
        }
        let mut nodes = Vec::new();
        while nodes.is_empty() || self.take(",")? {
            let (line, name) = (self.lexer.line, self.name()?);
            // A port says only where an edge meets its node in a drawing.
            while self.take(":")? {
                self.name()?;
            }
            nodes.push(self.network.node(name, line, context.scope, &context.defaults));
        }
        Ok(Group::Nodes(nodes))
    }
}
