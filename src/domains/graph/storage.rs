//! A finished graph.

use std::fmt;
use std::sync::{Arc, OnceLock};

use foldhash::HashMap;
use petgraph::graph::{DiGraph, NodeIndex};

use crate::hardware::prefetch;

pub(crate) type Point = [f64; 2];

pub(crate) fn distance(a: Point, b: Point) -> f64 {
    (a[0] - b[0]).hypot(a[1] - b[1])
}

/// A vertex as the user names it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Vertex {
    Number(i64),
    Name(Box<str>),
}

impl fmt::Display for Vertex {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Number(number) => number.fmt(f),
            Self::Name(name) => name.fmt(f),
        }
    }
}

/// A vertex's place in the graph's order: numbers ascend, then names follow as first mentioned.
pub(crate) type VertexId = u32;

#[derive(Debug)]
pub(crate) struct Graph {
    /// The edges as they were given: an undirected one is here once.
    given: DiGraph<Vertex, f64>,
    directed: bool,
    ids: HashMap<Vertex, VertexId>,
    positions: Vec<Option<Point>>,
    /// What searches read: the arcs from `v` are at `first_arc[v]..first_arc[v + 1]`, in the order
    /// of their heads, with only the cheapest of parallel ones.
    first_arc: Vec<u32>,
    heads: Vec<VertexId>,
    costs: Vec<f64>,
    /// These two take a pass over the graph, which must not be made for every search.
    all_positions: Result<Arc<[Point]>, VertexId>,
    shortcut: Option<(VertexId, VertexId, f64)>,
    /// Made when a search first runs backwards.
    reversed: OnceLock<Arc<Self>>,
}

impl Graph {
    pub(super) fn new(
        given: DiGraph<Vertex, f64>,
        directed: bool,
        positions: Vec<Option<Point>>,
    ) -> Self {
        let mut graph = Self {
            ids: given.node_weights().cloned().zip(0..).collect(),
            first_arc: vec![0; given.node_count() + 1],
            all_positions: positions.iter().zip(0..).map(|(at, id)| at.ok_or(id)).collect(),
            given,
            directed,
            positions,
            heads: Vec::new(),
            costs: Vec::new(),
            shortcut: None,
            reversed: OnceLock::new(),
        };
        graph.shortcut = graph.find_shortcut();
        let mut arcs: Vec<(VertexId, VertexId, f64)> = graph.edges().collect();
        if !directed {
            arcs.extend(graph.edges().map(|(from, to, cost)| (to, from, cost)));
        }
        arcs.sort_unstable_by_key(|&(from, to, cost)| (from, to, cost.to_bits()));
        arcs.dedup_by_key(|&mut (from, to, _)| (from, to));
        arcs.iter().for_each(|arc| graph.first_arc[arc.0 as usize + 1] += 1);
        for v in 1..graph.first_arc.len() {
            graph.first_arc[v] += graph.first_arc[v - 1];
        }
        (graph.heads, graph.costs) = arcs.iter().map(|&(_, to, cost)| (to, cost)).unzip();
        graph
    }

    /// The same vertices, with every edge turned round.
    pub(super) fn reversed(self: &Arc<Self>) -> Arc<Self> {
        if !self.directed {
            return Arc::clone(self);
        }
        Arc::clone(self.reversed.get_or_init(|| {
            let mut given = self.given.clone();
            given.reverse();
            Arc::new(Self::new(given, true, self.positions.clone()))
        }))
    }

    /// How many vertices and edges `reversed` has yet to copy.
    pub(super) fn work_to_reverse(&self) -> usize {
        let is_done = !self.directed || self.reversed.get().is_some();
        if is_done { 0 } else { self.len() + self.edge_count() }
    }

    pub(crate) fn len(&self) -> usize {
        self.given.node_count()
    }

    pub(crate) fn edge_count(&self) -> usize {
        self.given.edge_count()
    }

    pub(crate) fn is_directed(&self) -> bool {
        self.directed
    }

    pub(crate) fn as_petgraph(&self) -> &DiGraph<Vertex, f64> {
        &self.given
    }

    pub(crate) fn vertices(&self) -> impl Iterator<Item = &Vertex> {
        self.given.node_weights()
    }

    pub(crate) fn vertex(&self, id: VertexId) -> &Vertex {
        &self.given[NodeIndex::from(id)]
    }

    pub(crate) fn id(&self, vertex: &Vertex) -> Option<VertexId> {
        self.ids.get(vertex).copied()
    }

    pub(crate) fn position(&self, id: VertexId) -> Option<Point> {
        self.positions[id as usize]
    }

    /// The position of every vertex, or else a vertex that has none.
    pub(crate) fn all_positions(&self) -> Result<Vec<Point>, &Vertex> {
        self.shared_positions().map(|positions| positions.to_vec())
    }

    /// As `all_positions`, without a copy.
    pub(crate) fn shared_positions(&self) -> Result<&Arc<[Point]>, &Vertex> {
        self.all_positions.as_ref().map_err(|&id| self.vertex(id))
    }

    pub(crate) fn edges(&self) -> impl Iterator<Item = (VertexId, VertexId, f64)> {
        let edges = self.given.raw_edges().iter();
        edges.map(|e| (e.source().index() as VertexId, e.target().index() as VertexId, e.weight))
    }

    /// An edge that costs less than the straight line between its ends, beyond rounding. Where
    /// there is one, the straight line may overestimate.
    pub(crate) fn shortcut(&self) -> Option<(VertexId, VertexId, f64)> {
        self.shortcut
    }

    fn find_shortcut(&self) -> Option<(VertexId, VertexId, f64)> {
        self.edges().find(|&(from, to, cost)| match (self.position(from), self.position(to)) {
            (Some(a), Some(b)) => cost < distance(a, b) * (1.0 - 1e-12),
            _ => false,
        })
    }

    /// The arcs from a vertex: each one's number and head.
    #[inline]
    pub(super) fn arcs(&self, from: VertexId) -> impl Iterator<Item = (u32, VertexId)> {
        let (first, end) = (self.first_arc[from as usize], self.first_arc[from as usize + 1]);
        (first..end).zip(self.heads[first as usize..end as usize].iter().copied())
    }

    #[inline]
    pub(super) fn arc_cost(&self, arc: u32) -> f64 {
        self.costs[arc as usize]
    }

    /// Starts to load the first few arcs from a vertex.
    #[inline]
    pub(super) fn prefetch_arcs(&self, from: VertexId) {
        let first = self.first_arc[from as usize] as usize;
        prefetch(&self.heads, first);
        prefetch(&self.costs, first);
        prefetch(&self.costs, first + 3);
    }
}

impl PartialEq for Graph {
    fn eq(&self, other: &Self) -> bool {
        if std::ptr::eq(self, other) {
            return true;
        }
        self.directed == other.directed
            && self.vertices().eq(other.vertices())
            && self.positions == other.positions
            && (&self.first_arc, &self.heads) == (&other.first_arc, &other.heads)
            && self.costs == other.costs
    }
}
