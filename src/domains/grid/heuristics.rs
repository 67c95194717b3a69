//! Distances across a grid with no walls.

use std::f64::consts::SQRT_2;

use super::direction::DIAGONAL;
use super::map::Cell;
use crate::search::Searched;
use crate::search::path::{Heuristic, Problem};

#[derive(Clone, Copy, Debug)]
pub(crate) enum Metric {
    /// Exact with eight moves.
    Octile,
    /// Exact with four moves; too much with eight.
    Manhattan,
    StraightLine,
}

impl Metric {
    /// The distance between points that are this far apart in x and in y.
    pub(crate) fn across(self, dx: f64, dy: f64) -> f64 {
        self.with_diagonal(dx.abs().min(dy.abs()), dx.abs().max(dy.abs()), SQRT_2)
    }

    #[inline]
    fn with_diagonal(self, less: f64, more: f64, diagonal: f64) -> f64 {
        match self {
            Self::Octile => (more - less) + less * diagonal,
            Self::Manhattan => more + less,
            Self::StraightLine => more.hypot(less),
        }
    }
}

pub(crate) struct ToGoal(pub(crate) Metric, pub(crate) Cell);

impl<P: Problem<State = Cell>> Heuristic<P> for ToGoal {
    type Value = f64;

    const IS_CHEAP: bool = true;

    #[inline]
    fn estimate(&self, cell: &Cell) -> Searched<f64> {
        let Self(metric, goal) = self;
        let apart = |a: u16, b: u16| (i32::from(a) - i32::from(b)).abs();
        let (dx, dy) = (apart(cell.x, goal.x), apart(cell.y, goal.y));
        Ok(metric.with_diagonal(dx.min(dy).into(), dx.max(dy).into(), DIAGONAL))
    }
}
