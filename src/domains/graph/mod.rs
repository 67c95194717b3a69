//! Graphs with costs on their edges, and routes through them.
//!
//! A [`GraphBuilder`] gathers and checks vertices and edges, and makes a [`Graph`], which never
//! changes. Users name a [`Vertex`]; searches use its [`VertexId`]. A [`Route`] is the path problem
//! between two vertices, its action is a [`Hop`] along an edge, and [`StraightLine`] is its
//! heuristic where vertices have positions.

mod builder;
mod route;
mod storage;

pub(crate) use builder::{GraphBuilder, GraphError};
pub(crate) use route::{Hop, Route, StraightLine};
pub(crate) use storage::{Graph, Point, Vertex, VertexId, distance};
