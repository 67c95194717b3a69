//! Getting from one vertex to another, as a path problem.

use std::sync::Arc;

use super::storage::{Graph, Point, Vertex, VertexId, distance};
use crate::domains::reach::reaches_goal;
use crate::search::path::{Heuristic, Problem};
use crate::search::{Monitor, Searched};

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Route {
    pub(crate) graph: Arc<Graph>,
    pub(crate) from: VertexId,
    pub(crate) to: VertexId,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Hop {
    tail: VertexId,
    arc: u32,
}

impl Problem for Route {
    type State = VertexId;
    type Action = Hop;
    type Cost = f64;

    fn start(&self) -> VertexId {
        self.from
    }

    #[inline]
    fn is_goal(&self, &state: &VertexId) -> Searched<bool> {
        Ok(state == self.to)
    }

    #[inline]
    fn successors(
        &self,
        &tail: &VertexId,
        last: Option<Hop>,
        mut visit: impl FnMut(Hop, VertexId),
    ) -> Searched<()> {
        let back = last.map(|hop| hop.tail);
        for (arc, head) in self.graph.arcs(tail).filter(|&(_, head)| Some(head) != back) {
            visit(Hop { tail, arc }, head);
        }
        Ok(())
    }

    #[inline]
    fn cost(&self, hop: Hop) -> f64 {
        self.graph.arc_cost(hop.arc)
    }

    #[inline]
    fn prefetch(&self, &vertex: &VertexId) {
        self.graph.prefetch_arcs(vertex);
    }

    fn reversed(&self) -> Option<Self> {
        Some(Self { graph: self.graph.reversed(), from: self.to, to: self.from })
    }

    fn prepare_to_reverse(&self, monitor: &mut Monitor) -> Searched<()> {
        let graph = Arc::clone(&self.graph);
        monitor.wait_for(graph.work_to_reverse(), move || drop(graph.reversed()))
    }

    fn is_solvable(&self, monitor: &Monitor) -> Option<bool> {
        reaches_goal(self, monitor)
    }

    fn numbered_states(&self) -> Option<usize> {
        Some(self.graph.len())
    }

    #[inline]
    fn number(&self, &state: &VertexId) -> usize {
        state as usize
    }
}

/// The distance to the goal as the crow flies.
pub(crate) struct StraightLine {
    positions: Arc<[Point]>,
    goal: Point,
}

impl StraightLine {
    /// Fails with a vertex that has no position.
    pub(crate) fn new(route: &Route) -> Result<Self, &Vertex> {
        let positions = Arc::clone(route.graph.shared_positions()?);
        Ok(Self { goal: positions[route.to as usize], positions })
    }
}

impl Heuristic<Route> for StraightLine {
    #[inline]
    fn estimate(&self, &state: &VertexId) -> Searched<f64> {
        Ok(distance(self.positions[state as usize], self.goal))
    }
}
