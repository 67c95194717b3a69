//! The nodes, edges and subgraphs that DOT's statements make, kept by Graphviz's rules.

use std::collections::BTreeSet;
use std::rc::Rc;

use foldhash::HashMap;

use super::attributes::{Costs, Position};
use crate::domains::graph::{GraphBuilder, Vertex};
use crate::formats::error::{InputError, Parsed};
use crate::formats::graphs::costs::CostPicker;
use crate::formats::graphs::draft::{Draft, declare, exact_vertex};

/// What new nodes and edges begin with, from `node [...]` and `edge [...]`.
#[derive(Clone, Default)]
pub(super) struct Defaults {
    pub(super) costs: Costs,
    pub(super) position: Option<Option<Position>>,
}

impl Defaults {
    /// These, overridden by whatever `later` says.
    pub(super) fn then(&self, later: &Self) -> Self {
        Self {
            costs: self.costs.then(&later.costs),
            position: later.position.clone().or_else(|| self.position.clone()),
        }
    }
}

/// The graph itself, or a subgraph. One that is opened again by name goes on where it left off.
#[derive(Default)]
pub(super) struct Scope {
    parent: Option<usize>,
    /// Only those that were set inside it. The rest are its parent's at the time.
    pub(super) defaults: Option<Box<Defaults>>,
    pub(super) members: BTreeSet<usize>,
}

#[derive(Default)]
pub(super) struct Node {
    name: String,
    line: usize,
    pub(super) label: Option<String>,
    pub(super) is_text: bool,
    pub(super) position: Option<Position>,
}

impl Node {
    fn vertex(&self, by_label: bool) -> Vertex {
        let name = self.label.as_ref().filter(|_| by_label).unwrap_or(&self.name);
        if self.is_text && by_label {
            Vertex::Name(name.as_str().into())
        } else {
            exact_vertex(name)
        }
    }
}

struct Edge {
    ends: [usize; 2],
    costs: Rc<Costs>,
    line: usize,
}

/// What a statement says of each edge that it names.
pub(super) struct EdgeStatement {
    pub(super) line: usize,
    /// Two statements with the same ends and the same key name one edge.
    pub(super) key: Option<Rc<str>>,
    /// Its own attributes, which are all that an existing edge takes.
    pub(super) own: Costs,
    /// Those over the defaults, for a new edge.
    pub(super) fresh: Rc<Costs>,
}

#[derive(Default)]
pub(super) struct Network {
    pub(super) directed: bool,
    /// Whether two nodes may have only one edge between them.
    pub(super) is_strict: bool,
    /// Whether heurpad saved it, so that the nodes' labels are the vertices.
    pub(super) is_ours: bool,
    pub(super) nodes: Vec<Node>,
    pub(super) scopes: Vec<Scope>,
    edges: Vec<Edge>,
    node_by_name: HashMap<String, usize>,
    scope_by_name: HashMap<(usize, String), usize>,
    edge_by_key: HashMap<([usize; 2], Option<Rc<str>>), usize>,
}

impl Network {
    /// The subgraph of `parent` that has this name, or a new one. The graph itself has no parent.
    pub(super) fn scope(&mut self, parent: Option<usize>, name: Option<String>) -> usize {
        let fresh = self.scopes.len();
        let scope =
            parent.zip(name).map_or(fresh, |key| *self.scope_by_name.entry(key).or_insert(fresh));
        if scope == fresh {
            self.scopes.push(Scope { parent, ..Scope::default() });
        }
        scope
    }

    /// The node of this name, which joins the subgraph and those around it.
    pub(super) fn node(
        &mut self,
        name: String,
        line: usize,
        mut scope: usize,
        defaults: &Defaults,
    ) -> usize {
        let node = *self.node_by_name.entry(name).or_insert_with_key(|name| {
            let position = defaults.position.clone().flatten();
            self.nodes.push(Node { name: name.clone(), line, position, ..Node::default() });
            self.nodes.len() - 1
        });
        while let Some(parent) = self.scopes[scope].parent
            && self.scopes[scope].members.insert(node)
        {
            scope = parent;
        }
        node
    }

    pub(super) fn join(&mut self, ends: [usize; 2], statement: &EdgeStatement) {
        let [from, to] = ends;
        let pair = if self.directed || from <= to { [from, to] } else { [to, from] };
        let (key, any) = ((pair, statement.key.clone()), (pair, None));
        if let Some(&known) = self.edge_by_key.get(&key) {
            let edge = &mut self.edges[known];
            edge.costs = Rc::new(edge.costs.then(&statement.own));
        } else if !self.edge_by_key.contains_key(&any) {
            let keys = [key.1.is_some().then_some(key), self.is_strict.then_some(any)];
            self.edge_by_key.extend(keys.into_iter().flatten().map(|key| (key, self.edges.len())));
            self.edges.push(Edge {
                ends,
                costs: Rc::clone(&statement.fresh),
                line: statement.line,
            });
        }
    }

    /// `cost` is the user's name for the cost.
    pub(super) fn into_draft(self, cost: Option<&str>) -> Parsed<Draft> {
        let vertices: Vec<Vertex> =
            self.nodes.iter().map(|node| node.vertex(self.is_ours)).collect();
        let mut builder = GraphBuilder::default();
        for (node, vertex) in self.nodes.iter().zip(&vertices) {
            declare(&mut builder, vertex.clone(), node.position.as_deref())
                .map_err(|cause| InputError::at(node.line, cause))?;
        }
        let mut picker = CostPicker::new(cost);
        for Edge { ends, costs, line } in self.edges {
            let [from, to] = ends.map(|end| vertices[end].clone());
            let cost =
                picker.cost(&costs.pairs(), line).map_err(|cause| InputError::at(line, cause))?;
            builder.edge(from, to, cost).map_err(|error| InputError::at(line, error))?;
        }
        picker.finish(InputError::at)?;
        Ok(Draft { builder, directed: Some(self.directed) })
    }
}
