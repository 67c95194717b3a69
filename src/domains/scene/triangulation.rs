//! A triangulation inside a square frame, and walks along straight lines through it.

use spade::handles::{DirectedEdgeHandle, FixedVertexHandle, VertexHandle};
use spade::{CdtEdge, ConstrainedDelaunayTriangulation, Point2, Triangulation as _};

use super::exact::side;
use crate::domains::graph::Point;

pub(super) type Triangulation = ConstrainedDelaunayTriangulation<Point2<f64>>;
pub(super) type Node<'a> = VertexHandle<'a, Point2<f64>, (), CdtEdge<()>, ()>;
/// An edge in one direction. It also stands for the triangle on its left, and for that triangle's
/// angle at the edge's tail.
pub(super) type Edge<'a> = DirectedEdgeHandle<'a, Point2<f64>, (), CdtEdge<()>, ()>;

/// Distinct points keep their numbers, and the frame's corners follow. So every given point has
/// triangles all around it.
pub(super) fn framed(points: &[Point], reach: f64) -> Triangulation {
    const IN_RANGE: &str = "scaled points are in range";
    let points = points.iter().map(|&p| p.into()).collect();
    let mut triangulation = Triangulation::bulk_load_cdt(points, Vec::new()).expect(IN_RANGE);
    for [x, y] in [[-1.0, -1.0], [1.0, -1.0], [1.0, 1.0], [-1.0, 1.0]] {
        triangulation.insert(Point2::new(x * reach, y * reach)).expect(IN_RANGE);
    }
    triangulation
}

pub(super) fn handle(number: u32) -> FixedVertexHandle {
    FixedVertexHandle::from_index(number as usize)
}

#[inline]
pub(super) fn at(node: Node) -> Point {
    node.position().into()
}

/// How a line leaves a node.
#[derive(Clone, Copy)]
pub(super) enum Departure<'a> {
    Along(Edge<'a>),
    /// Strictly inside the angle.
    Through(Edge<'a>),
}

/// `node` is inside the frame and on the line from `a` to `b`.
#[inline]
pub(super) fn depart(node: Node<'_>, [a, b]: [Point; 2]) -> Departure<'_> {
    let mut edge = node.out_edge().expect("every node has triangles around it");
    let mut here = side(a, b, at(edge.to()));
    loop {
        let next = side(a, b, at(edge.ccw().to()));
        if here <= 0.0 && next > 0.0 {
            return if here == 0.0 { Departure::Along(edge) } else { Departure::Through(edge) };
        }
        (edge, here) = (edge.ccw(), next);
    }
}

/// Follows a line to the next node on it. `may_cross` is given each edge in the way, directed from
/// the line's right to its left; a refusal, or the frame, ends the walk.
#[inline]
pub(super) fn walk<'a>(
    departure: Departure<'a>,
    [a, b]: [Point; 2],
    mut may_cross: impl FnMut(Edge<'a>) -> bool,
) -> Option<Node<'a>> {
    let mut exit = match departure {
        Departure::Along(edge) => return Some(edge.to()),
        Departure::Through(edge) => edge.next(),
    };
    while !exit.rev().is_outer_edge() && may_cross(exit) {
        let entry = exit.rev();
        let apex = entry.next().to();
        exit = match side(a, b, at(apex)) {
            0.0 => return Some(apex),
            left if left > 0.0 => entry.next(),
            _ => entry.prev(),
        };
    }
    None
}
