//! Graphs with costs on their edges, and routes through them.

mod builder;
mod route;
mod storage;

pub(crate) use builder::{GraphBuilder, GraphError};
pub(crate) use route::{Hop, Route, StraightLine};
pub(crate) use storage::{Graph, Point, Vertex, VertexId, distance};
