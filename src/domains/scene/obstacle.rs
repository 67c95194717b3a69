//! One polygon, checked and turned so that its inside is on the left of every side.

use foldhash::HashMap;

use super::error::Flaw;
use super::exact::{CORNER_REACH, Scale, key, side};
use super::mesh::Mesh;
use super::plan::Polygon;
use crate::domains::graph::Point;
use crate::search::{Monitor, Searched};

/// In scaled coordinates.
pub(super) struct Obstacle {
    sides: Vec<[Point; 2]>,
    low: Point,
    high: Point,
}

impl Obstacle {
    pub(super) fn new(
        polygon: &Polygon,
        scale: Scale,
        monitor: &mut Monitor,
    ) -> Searched<Result<Self, Flaw>> {
        let mut sides = Vec::new();
        for (ring, corners) in polygon.iter().enumerate() {
            let is_hole = ring > 0;
            let mut around = match ring_sides(corners, scale) {
                Ok(around) => around,
                Err(flaw) => return Ok(Err(flaw)),
            };
            let is_anticlockwise = match cover_range(&around, monitor)? {
                Some((0, 1)) => true,
                Some((-1, 0)) => false,
                Some((0, 0)) => {
                    return Ok(Err(if is_hole { Flaw::FlatHole } else { Flaw::NoArea }));
                }
                _ => return Ok(Err(Flaw::CrossesItself)),
            };
            if is_anticlockwise == is_hole {
                around.iter_mut().for_each(|side| side.reverse());
            }
            sides.append(&mut around);
        }
        match if polygon.len() == 1 { Some((0, 1)) } else { triangulated(&sides, monitor)? } {
            Some((0, 1)) => {}
            Some((0, 0)) => return Ok(Err(Flaw::NoArea)),
            _ => return Ok(Err(Flaw::StrayHole)),
        }
        let extreme = |pick: fn(f64, f64) -> f64| {
            [0, 1].map(|axis| sides.iter().map(|side| side[0][axis]).fold(f64::NAN, pick))
        };
        Ok(Ok(Self { low: extreme(f64::min), high: extreme(f64::max), sides }))
    }

    /// What is within `frame` and outside this polygon. The frame goes anticlockwise from its least corner.
    pub(super) fn invert(&mut self, frame: &[Point; 4], scale: Scale) -> Result<(), Flaw> {
        self.sides.iter_mut().for_each(|side| side.reverse());
        self.sides.extend(ring_sides(frame, scale)?);
        (self.low, self.high) = (scale.apply(frame[0])?, scale.apply(frame[2])?);
        Ok(())
    }

    /// Whether a point is strictly within the least rectangle around it.
    pub(super) fn frames(&self, p: Point) -> bool {
        (0..2).all(|axis| self.low[axis] < p[axis] && p[axis] < self.high[axis])
    }

    pub(super) fn sides(&self) -> &[[Point; 2]] {
        &self.sides
    }

    pub(super) fn may_hold(&self, p: Point) -> bool {
        (0..2).all(|axis| self.low[axis] <= p[axis] && p[axis] <= self.high[axis])
    }
}

/// A ring may be closed or not, and may repeat a corner.
fn ring_sides(corners: &[Point], scale: Scale) -> Result<Vec<[Point; 2]>, Flaw> {
    let corners: Vec<Point> = corners.iter().map(|&p| scale.apply(p)).collect::<Result<_, _>>()?;
    let pairs = corners.iter().zip(corners.iter().cycle().skip(1));
    Ok(pairs.filter(|(from, to)| from != to).map(|(&from, &to)| [from, to]).collect())
}

/// The least and the greatest winding number of a ring; `None` if its sides cross.
fn cover_range(ring: &[[Point; 2]], monitor: &mut Monitor) -> Searched<Option<(i32, i32)>> {
    let bends = || ring.iter().zip(ring.iter().cycle().skip(1));
    // A ring that always turns the same way is convex if it goes round once.
    if bends().filter(|([a, b], [_, c])| (a < b) != (b < c)).count() == 2 {
        let turns = || bends().map(|(&[a, b], &[_, c])| side(a, b, c));
        if turns().all(|turn| turn > 0.0) {
            return Ok(Some((0, 1)));
        }
        if turns().all(|turn| turn < 0.0) {
            return Ok(Some((-1, 0)));
        }
    }
    triangulated(ring, monitor)
}

fn triangulated(sides: &[[Point; 2]], monitor: &mut Monitor) -> Searched<Option<(i32, i32)>> {
    let mut numbering = Numbering::default();
    let sides: Vec<_> = sides.iter().map(|side| side.map(|p| numbering.number(p))).collect();
    Ok(Mesh::new(&numbering.points, &sides, CORNER_REACH, monitor)?.cover_range())
}

/// Numbers distinct points in the order of first mention.
#[derive(Default)]
pub(super) struct Numbering {
    pub(super) points: Vec<Point>,
    numbers: HashMap<[u64; 2], u32>,
}

impl Numbering {
    pub(super) fn number(&mut self, p: Point) -> u32 {
        *self.numbers.entry(key(p)).or_insert_with(|| {
            self.points.push(p);
            self.points.len() as u32 - 1
        })
    }

    pub(super) fn find(&self, p: Point) -> Option<u32> {
        self.numbers.get(&key(p)).copied()
    }
}
