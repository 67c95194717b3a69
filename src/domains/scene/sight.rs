//! The corners that a point sees, found by spreading cones of sight from triangle to triangle
//! (Bungiu, Hemmer, Hershberger, Huang and Kröller, "Efficient computation of visibility polygons",
//! 2014).
//!
//! The cones are open, so they find the nearest corner in each direction. Corners in line behind
//! that one are found by following the line. Few lines need that: the cone beside a line meets the
//! next corner on it, unless obstacles pinch the line from both sides.

use spade::{PositionInTriangulation as Position, Triangulation as _};

use super::exact::side;
use super::mesh::Mesh;
use super::triangulation::{Departure, Edge, Node, at, depart, handle, walk};
use crate::domains::graph::Point;

/// The corners that a corner sees, in ascending order.
pub(super) fn from_corner(mesh: &Mesh, corner: u32) -> Vec<u32> {
    let node = mesh.triangulation.vertex(handle(corner));
    look(mesh, at(node), node.out_edges().map(|edge| edge.next()))
}

/// The corners that any point within the frame sees, in ascending order.
pub(super) fn from_point(mesh: &Mesh, eye: Point) -> Vec<u32> {
    let triangulation = &mesh.triangulation;
    match triangulation.locate(eye.into()) {
        Position::OnVertex(node) => from_corner(mesh, node.index() as u32),
        Position::OnFace(face) => look(mesh, eye, triangulation.face(face).adjacent_edges()),
        Position::OnEdge(edge) => {
            let edge = triangulation.directed_edge(edge);
            look(mesh, eye, [edge.next(), edge.prev(), edge.rev().next(), edge.rev().prev()])
        }
        Position::OutsideOfConvexHull(_) | Position::NoTriangulation => {
            unreachable!("scaled points are within the frame")
        }
    }
}

/// `rim` has the far edges of the triangles that hold the eye, anticlockwise.
fn look<'a>(mesh: &'a Mesh, eye: Point, rim: impl IntoIterator<Item = Edge<'a>>) -> Vec<u32> {
    let mut sight = Sight {
        mesh,
        eye,
        seen: Vec::with_capacity(64),
        cones: Vec::with_capacity(16),
        loose: Vec::new(),
        aligned: Vec::new(),
    };
    for edge in rim {
        sight.loose.clear();
        sight.loose.extend(mesh.loose_in(edge));
        let node = edge.from();
        if mesh.is_corner(node.index()) {
            sight.consider(node, depart(node, [at(node), eye]));
            sight.aligned.push(node);
        }
        if !mesh.is_solid(edge) {
            sight.queue(edge.rev(), node, edge.to());
        }
        while let Some(cone) = sight.cones.pop() {
            sight.spread(cone);
        }
    }
    let Sight { mut seen, mut aligned, .. } = sight;
    seen.sort_unstable();
    aligned.retain(|node| seen.binary_search(&(node.index() as u32)).is_ok());
    aligned.sort_unstable_by_key(|node| node.index());
    aligned.dedup();
    for nearest in aligned {
        let next = |&corner: &Node<'a>| next_seen(mesh, corner, [eye, at(nearest)]);
        seen.extend(std::iter::successors(next(&nearest), next).map(|node| node.index() as u32));
    }
    seen.sort_unstable();
    seen
}

/// The directions strictly between two nodes, about to enter a triangle.
struct Cone<'a> {
    /// Runs from left to right as the eye sees it.
    entry: Edge<'a>,
    right: Node<'a>,
    left: Node<'a>,
    /// How many of the loose pieces were met on the way here.
    met: usize,
}

struct Sight<'a> {
    mesh: &'a Mesh,
    eye: Point,
    seen: Vec<u32>,
    cones: Vec<Cone<'a>>,
    /// The loose pieces in the triangles between the eye and the current cone.
    loose: Vec<u32>,
    /// Nodes that may have a corner in line behind them.
    aligned: Vec<Node<'a>>,
}

impl<'a> Sight<'a> {
    #[inline]
    fn can_enter(&self, entry: Edge) -> bool {
        !self.mesh.is_wall(entry) && !entry.is_outer_edge()
    }

    #[inline]
    fn queue(&mut self, entry: Edge<'a>, right: Node<'a>, left: Node<'a>) {
        if self.can_enter(entry) {
            self.cones.push(Cone { entry, right, left, met: self.loose.len() });
        }
    }

    /// Follows a cone until it is stopped. Where a node splits it, the right part is queued.
    #[inline]
    fn spread(&mut self, mut cone: Cone<'a>) {
        self.loose.truncate(cone.met);
        let (mut right, left) = (at(cone.right), at(cone.left));
        loop {
            let entry = cone.entry;
            if self.mesh.is_solid(entry) || self.loose.iter().any(|&piece| self.shuts(piece, &cone))
            {
                return;
            }
            for piece in self.mesh.loose_in(entry) {
                if !self.loose.contains(piece) {
                    self.loose.push(*piece);
                }
            }
            let (right_exit, left_exit) = (entry.next().rev(), entry.prev().rev());
            let apex = entry.prev().from();
            let past_right = side(self.eye, right, at(apex));
            if past_right <= 0.0 {
                if past_right == 0.0 {
                    self.aligned.push(cone.right);
                }
                cone.entry = left_exit;
            } else if let past_left @ 0.0.. = side(self.eye, left, at(apex)) {
                if past_left == 0.0 {
                    self.aligned.push(cone.left);
                }
                cone.entry = right_exit;
            } else {
                self.queue(right_exit, cone.right, apex);
                if self.mesh.is_corner(apex.index()) {
                    self.consider(apex, Departure::Through(entry.prev()));
                }
                (cone.entry, cone.right, right) = (left_exit, apex, at(apex));
            }
            if !self.can_enter(cone.entry) {
                return;
            }
        }
    }

    /// Whether all of a cone has crossed a loose piece. This only saves work.
    fn shuts(&self, piece: u32, cone: &Cone) -> bool {
        let [from, to] = self.mesh.pieces[piece as usize].ends;
        let (right, left) = match side(from, to, self.eye) {
            0.0 => return false,
            turn if turn > 0.0 => (from, to),
            _ => (to, from),
        };
        cone.entry.vertices().iter().all(|&end| side(right, left, at(end)) <= 0.0)
            && side(self.eye, right, at(cone.right)) >= 0.0
            && side(self.eye, left, at(cone.left)) <= 0.0
    }

    /// Takes a corner that no wall hides. A line that crosses no outline is free all along if it is
    /// free where it leaves the corner for the eye.
    #[inline]
    fn consider(&mut self, corner: Node<'a>, to_eye: Departure) {
        let line = [self.eye, at(corner)];
        if self.mesh.is_open(to_eye, self.eye) && !self.mesh.any_crosses(&self.loose, line) {
            self.seen.push(corner.index() as u32);
            self.aligned.extend(self.mesh.is_junction(corner.index()).then_some(corner));
        }
    }
}

/// The next corner on a line, if `corner` sees it.
#[inline]
fn next_seen<'a>(mesh: &Mesh, corner: Node<'a>, line: [Point; 2]) -> Option<Node<'a>> {
    let departure = depart(corner, line);
    let next = walk(departure, line, |edge| !mesh.is_wall(edge) && !mesh.is_solid(edge))?;
    // Few lines get this far, so it is cheaper to walk again than to gather pieces on the way.
    let is_clear = |triangle| !mesh.any_crosses(mesh.loose_in(triangle), [at(corner), at(next)]);
    let (Departure::Along(first) | Departure::Through(first)) = departure;
    let sees = mesh.is_corner(next.index()) && mesh.is_open(departure, at(next)) && is_clear(first);
    sees.then(|| walk(departure, line, |edge| is_clear(edge.rev())))?
}
