//! A triangulation that knows where the obstacles are.
//!
//! Outlines are cut into pieces at every corner that lies on them. A piece becomes a wall (an edge
//! of the triangulation) unless it crosses an earlier wall. Then it stays loose, and is listed in
//! each triangle that it passes through.

use spade::Triangulation as _;

use super::exact::{cross, side};
use super::triangulation::{Departure, Edge, Triangulation, at, depart, framed, handle, walk};
use crate::domains::graph::Point;
use crate::search::{Monitor, Searched};

/// A stretch of outline with no corner on it but its ends.
#[derive(Clone, Copy)]
pub(super) struct Piece {
    pub(super) ends: [Point; 2],
    /// How many more obstacles cover its left than its right. Never zero, so crossing a piece
    /// always means being inside an obstacle.
    rise: i32,
}

pub(super) struct Mesh {
    pub(super) triangulation: Triangulation,
    pub(super) pieces: Vec<Piece>,
    /// By triangle: the loose pieces in it.
    loose: Vec<Vec<u32>>,
    /// By edge: how many obstacles cover the ground just left of it, next to its tail.
    cover: Vec<i32>,
    /// By edge: the rise of the wall on it, or zero.
    rise: Vec<i32>,
    /// By corner: how many pieces end there.
    degree: Vec<u32>,
}

const BYTES_PER_CORNER: usize = 400;

impl Mesh {
    /// Each of `sides` joins two of the points and has an obstacle on its left.
    pub(super) fn new(
        points: &[Point],
        sides: &[[u32; 2]],
        reach: f64,
        monitor: &mut Monitor,
    ) -> Searched<Self> {
        monitor.reserve(points.len() * BYTES_PER_CORNER)?;
        let mut triangulation = framed(points, reach);
        let cut = cut_at_corners(&triangulation, sides, monitor)?;
        let mut rise = vec![0; triangulation.num_directed_edges()];
        let (mut unplaced, mut degree) = (Vec::new(), vec![0; points.len()]);
        for (&([from, to], amount), piece) in cut.iter().zip(0..) {
            monitor.pulse()?;
            degree[from as usize] += 1;
            degree[to as usize] += 1;
            match triangulation.try_add_constraint(handle(from), handle(to)).first() {
                Some(wall) => (rise[wall.index()], rise[wall.rev().index()]) = (amount, -amount),
                None => unplaced.push((from, piece)),
            }
        }
        let piece = |&(ends, rise): &([u32; 2], i32)| Piece {
            ends: ends.map(|end| points[end as usize]),
            rise,
        };
        let mut mesh = Self {
            pieces: cut.iter().map(piece).collect(),
            loose: vec![Vec::new(); triangulation.num_all_faces()],
            cover: Vec::new(),
            rise,
            degree,
            triangulation,
        };
        let changes = mesh.lay_loose(&unplaced, monitor)?;
        mesh.cover = mesh.spread_cover(&changes);
        Ok(mesh)
    }

    /// Lists loose pieces in their triangles, and finds what they do to the cover.
    fn lay_loose(&mut self, pieces: &[(u32, u32)], monitor: &mut Monitor) -> Searched<Vec<Change>> {
        let mut changes = vec![Change::default(); self.rise.len()];
        for &(from, piece) in pieces {
            monitor.pulse()?;
            let Piece { ends, rise } = self.pieces[piece as usize];
            let departure = depart(self.triangulation.vertex(handle(from)), ends);
            let (Departure::Along(first) | Departure::Through(first)) = departure;
            changes[first.index()].around += rise;
            self.loose[first.face().index()].push(piece);
            let mut last = first;
            walk(departure, ends, |edge| {
                last = edge.rev();
                changes[edge.index()].along += rise;
                changes[last.index()].along -= rise;
                self.loose[last.face().index()].push(piece);
                true
            });
            changes[last.prev().index()].around -= rise;
        }
        Ok(changes)
    }

    /// Works inward from the frame, where nothing is covered.
    fn spread_cover(&self, changes: &[Change]) -> Vec<i32> {
        const UNKNOWN: i32 = i32::MIN;
        let mut cover = vec![UNKNOWN; self.rise.len()];
        let outside = self.triangulation.outer_face().adjacent_edge();
        let mut waiting: Vec<(Edge, i32)> = outside.map(|edge| (edge, 0)).into_iter().collect();
        while let Some((mut edge, mut count)) = waiting.pop() {
            while cover[edge.index()] == UNKNOWN {
                let change = changes[edge.index()];
                cover[edge.index()] = count;
                if cover[edge.rev().index()] == UNKNOWN {
                    waiting.push((edge.rev(), count + change.along - self.rise[edge.index()]));
                }
                edge = edge.ccw();
                count += change.around + self.rise[edge.index()];
            }
        }
        cover
    }

    /// The least and the most cover anywhere; `None` if outlines cross.
    pub(super) fn cover_range(&self) -> Option<(i32, i32)> {
        let range = self.cover.iter().fold((0, 0), |(low, high), &c| (c.min(low), c.max(high)));
        self.loose.iter().all(Vec::is_empty).then_some(range)
    }

    /// Whether a node's number is a corner's, and not the frame's.
    #[inline]
    pub(super) fn is_corner(&self, number: usize) -> bool {
        number + 4 < self.triangulation.num_vertices()
    }

    /// Whether more than one outline passes through a corner.
    #[inline]
    pub(super) fn is_junction(&self, corner: usize) -> bool {
        self.degree[corner] > 2
    }

    #[inline]
    pub(super) fn loose_in(&self, triangle: Edge) -> &[u32] {
        &self.loose[triangle.face().index()]
    }

    #[inline]
    pub(super) fn is_wall(&self, edge: Edge) -> bool {
        self.rise[edge.index()] != 0
    }

    #[inline]
    pub(super) fn is_solid(&self, triangle: Edge) -> bool {
        self.cover[triangle.index()] != 0 && self.loose_in(triangle).is_empty()
    }

    #[inline]
    pub(super) fn any_crosses(&self, pieces: &[u32], segment: [Point; 2]) -> bool {
        pieces.iter().any(|&piece| cross(segment, self.pieces[piece as usize].ends))
    }

    /// Whether there is free ground on at least one side of a line, where it leaves a node for
    /// `target`.
    #[inline]
    pub(super) fn is_open(&self, departure: Departure, target: Point) -> bool {
        let angle = match departure {
            Departure::Along(edge) => {
                let left = self.cover[edge.index()];
                return left == 0 || left == self.rise[edge.index()];
            }
            Departure::Through(angle) => angle,
        };
        let (mut left, mut right) = (self.cover[angle.index()], self.cover[angle.index()]);
        for &piece in self.loose_in(angle) {
            let tip = at(angle.from());
            let (end, rise) = match self.pieces[piece as usize] {
                Piece { ends: [from, to], rise } if from == tip => (to, rise),
                Piece { ends: [from, to], rise } if to == tip => (from, -rise),
                _ => continue,
            };
            let turn = side(tip, end, target);
            left += if turn >= 0.0 { rise } else { 0 };
            right += if turn > 0.0 { rise } else { 0 };
        }
        left == 0 || right == 0
    }
}

/// What loose pieces add to the cover at an edge.
#[derive(Clone, Copy, Default)]
struct Change {
    /// From its tail to its head.
    along: i32,
    /// Across its angle, anticlockwise.
    around: i32,
}

/// The ends and the rise of each piece. Sides that run both ways, as in a seam, cancel.
fn cut_at_corners(
    triangulation: &Triangulation,
    sides: &[[u32; 2]],
    monitor: &mut Monitor,
) -> Searched<Vec<([u32; 2], i32)>> {
    let mut pieces = Vec::with_capacity(sides.len());
    for ends in sides {
        let [mut node, end] = ends.map(|end| triangulation.vertex(handle(end)));
        let line = [at(node), at(end)];
        while node != end {
            monitor.pulse()?;
            let is_joined = node.out_edges().any(|edge| edge.to() == end);
            let walked =
                || walk(depart(node, line), line, |_| true).expect("a side ends at a node");
            let next = if is_joined { end } else { walked() };
            let (from, to) = (node.index() as u32, next.index() as u32);
            pieces.push(if from < to { ([from, to], 1) } else { ([to, from], -1) });
            node = next;
        }
    }
    pieces.sort_unstable();
    let same_pieces = pieces.chunk_by(|a, b| a.0 == b.0);
    let summed = same_pieces.map(|same| (same[0].0, same.iter().map(|piece| piece.1).sum()));
    Ok(summed.filter(|&(_, rise)| rise != 0).collect())
}
