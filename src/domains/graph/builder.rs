//! Gathers and checks the parts of a graph.

use std::fmt;

use foldhash::HashMap;
use petgraph::graph::DiGraph;

use super::storage::{Graph, Point, Vertex, VertexId, distance};

/// Costs and coordinates stay below this, where floats still hold every whole number.
const MAX_MAGNITUDE: f64 = 1e15;

#[derive(Default)]
pub(crate) struct GraphBuilder {
    /// In the order of first mention.
    vertices: Vec<(Vertex, Option<Point>)>,
    mentioned: HashMap<Vertex, usize>,
    edges: Vec<(usize, usize, Option<f64>)>,
    /// The coordinates after x and y, of the vertices that have any.
    heights: HashMap<usize, Vec<f64>>,
}

impl GraphBuilder {
    pub(crate) fn has(&self, vertex: &Vertex) -> bool {
        self.mentioned.contains_key(vertex)
    }

    /// The vertices so far, each with its position, in the order of first mention.
    pub(crate) fn vertices(&self) -> impl ExactSizeIterator<Item = &(Vertex, Option<Point>)> {
        self.vertices.iter()
    }

    pub(crate) fn vertex(&mut self, vertex: Vertex) -> usize {
        *self.mentioned.entry(vertex).or_insert_with_key(|vertex| {
            self.vertices.push((vertex.clone(), None));
            self.vertices.len() - 1
        })
    }

    pub(crate) fn place(&mut self, vertex: Vertex, at: Point) -> Result<(), GraphError> {
        if !at.iter().all(|x| x.abs() < MAX_MAGNITUDE) {
            return Err(GraphError::Position(vertex));
        }
        let index = self.vertex(vertex);
        let (vertex, position) = &mut self.vertices[index];
        position.replace(at).map_or(Ok(()), |_| Err(GraphError::PlacedTwice(vertex.clone())))
    }

    /// As `place`, for two or more coordinates. The graph keeps x and y, and the rest count only
    /// towards the lengths of edges.
    pub(crate) fn place_in_space(&mut self, vertex: Vertex, at: &[f64]) -> Result<(), GraphError> {
        let (&plane, heights) =
            at.split_first_chunk().ok_or_else(|| GraphError::Position(vertex.clone()))?;
        if !heights.iter().all(|x| x.abs() < MAX_MAGNITUDE) {
            return Err(GraphError::Position(vertex));
        }
        if !heights.is_empty() {
            let index = self.vertex(vertex.clone());
            self.heights.insert(index, heights.to_vec());
        }
        self.place(vertex, plane)
    }

    /// The length of an edge that is `flat` long when seen from above. A missing height is 0.
    fn length(&self, flat: f64, ends: [usize; 2]) -> f64 {
        let [a, b] = ends.map(|end| self.heights.get(&end).map_or(&[][..], Vec::as_slice));
        let rise = |axis: usize| a.get(axis).unwrap_or(&0.0) - b.get(axis).unwrap_or(&0.0);
        (0..a.len().max(b.len())).map(rise).fold(flat, f64::hypot)
    }

    /// A missing cost is the distance between the ends, or 1 in a graph without positions.
    pub(crate) fn edge(
        &mut self,
        from: Vertex,
        to: Vertex,
        cost: Option<f64>,
    ) -> Result<(), GraphError> {
        if let Some(cost) = cost.filter(|cost| !(0.0..MAX_MAGNITUDE).contains(cost)) {
            return Err(GraphError::Cost { from, to, cost });
        }
        let edge = (self.vertex(from), self.vertex(to), cost.map(f64::abs));
        self.edges.push(edge);
        Ok(())
    }

    pub(crate) fn build(self, directed: bool) -> Result<Graph, GraphError> {
        if self.vertices.is_empty() {
            return Err(GraphError::Empty);
        }
        let mut order: Vec<usize> = (0..self.vertices.len()).collect();
        order.sort_by_key(|&index| match self.vertices[index].0 {
            Vertex::Number(number) => (false, number),
            Vertex::Name(_) => (true, 0),
        });
        let mut given = DiGraph::with_capacity(order.len(), self.edges.len());
        let mut ids: Vec<VertexId> = vec![0; order.len()];
        for &index in &order {
            ids[index] = given.add_node(self.vertices[index].0.clone()).index() as VertexId;
        }
        let any_placed = self.vertices.iter().any(|(_, at)| at.is_some());
        let position = |index: usize| {
            let (vertex, at) = &self.vertices[index];
            at.ok_or_else(|| GraphError::Unplaced(vertex.clone()))
        };
        for &(from, to, cost) in &self.edges {
            let cost = match cost {
                Some(cost) => cost,
                None if any_placed => {
                    self.length(distance(position(from)?, position(to)?), [from, to])
                }
                None => 1.0,
            };
            given.add_edge(ids[from].into(), ids[to].into(), cost);
        }
        Ok(Graph::new(given, directed, order.iter().map(|&index| self.vertices[index].1).collect()))
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum GraphError {
    Empty,
    Cost { from: Vertex, to: Vertex, cost: f64 },
    Position(Vertex),
    PlacedTwice(Vertex),
    Unplaced(Vertex),
}

impl fmt::Display for GraphError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Empty => f.write_str("a graph needs at least one vertex"),
            Self::Cost { from, to, cost } => write!(
                f,
                "the edge from {from} to {to} costs {cost}, but a cost must be at least 0 and less than INF"
            ),
            Self::Position(v) => {
                write!(f, "the position of vertex {v} is not two numbers less than INF")
            }
            Self::PlacedTwice(v) => write!(f, "vertex {v} is given a position twice"),
            Self::Unplaced(v) => write!(
                f,
                "vertex {v} has no position though others do, so an edge to it needs a cost"
            ),
        }
    }
}

impl std::error::Error for GraphError {}
