//! Exact predicates, and the change of scale that keeps them clear of overflow and underflow.
//!
//! The `robust` crate supplies the test of orientation, from Shewchuk, "Adaptive precision
//! floating-point arithmetic and fast robust geometric predicates", 1997.

use robust::{Coord, orient2d};

use super::error::Flaw;
use crate::domains::graph::Point;

/// Positive if `c` is left of the line from `a` to `b`, negative if right, zero if on it.
#[inline]
pub(super) fn side(a: Point, b: Point, c: Point) -> f64 {
    let coord = |[x, y]: Point| Coord { x, y };
    // The last argument is subtracted from the others, so it should not be a distant point.
    orient2d(coord(b), coord(c), coord(a))
}

/// Whether two segments cross at a point that is an end of neither.
#[inline]
pub(super) fn cross([a, b]: [Point; 2], [c, d]: [Point; 2]) -> bool {
    let opposite = |s: f64, t: f64| (s < 0.0 && t > 0.0) || (s > 0.0 && t < 0.0);
    opposite(side(a, b, c), side(a, b, d)) && opposite(side(c, d, a), side(c, d, b))
}

/// Whether `p` is on a segment and is not one of its ends.
pub(super) fn is_within(p: Point, [a, b]: [Point; 2]) -> bool {
    ((a < p && p < b) || (b < p && p < a)) && side(a, b, p) == 0.0
}

/// A point's identity. Adding zero makes -0 and 0 the same.
pub(super) fn key(p: Point) -> [u64; 2] {
    p.map(|c| (c + 0.0).to_bits())
}

/// A power of two, so that multiplying by it changes no predicate.
#[derive(Clone, Copy, Debug)]
pub(super) struct Scale(f64);

/// Scaled corners are well within this.
pub(super) const CORNER_REACH: f64 = 1e31;
/// Scaled starts and goals are within this.
pub(super) const REACH: f64 = 1e58;
/// Below this, the lengths of paths cannot overflow.
const MAX_COORDINATE: f64 = 1e290;

impl Scale {
    /// Brings the largest coordinate to about 2^100, amid the range that the triangulation takes.
    pub(super) fn fitting(points: impl Iterator<Item = Point>) -> Self {
        let sizes = points.flatten().map(f64::abs).filter(|&c| c > 0.0 && c.is_finite());
        let exponent = 100 - sizes.reduce(f64::max).unwrap_or(1.0).log2() as i64;
        Self(f64::from_bits(((exponent.min(1023) + 1023) as u64) << 52))
    }

    pub(super) fn apply(self, p: Point) -> Result<Point, Flaw> {
        if !p.iter().all(|c| c.is_finite()) {
            return Err(Flaw::NotFinite(p));
        }
        let fits = |c: f64| {
            (spade::MIN_ALLOWED_VALUE..REACH).contains(&(c * self.0)) && c < MAX_COORDINATE
        };
        let all_fit = p.iter().all(|&c| c == 0.0 || fits(c.abs()));
        all_fit.then(|| p.map(|c| c * self.0 + 0.0)).ok_or(Flaw::OutOfRange(p))
    }
}
