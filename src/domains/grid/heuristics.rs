//! Distances across a grid with no walls.

use std::f64::consts::SQRT_2;

use super::direction::DIAGONAL;
use super::jump_points::JumpRoute;
use super::map::Cell;
use super::route::GridRoute;
use crate::search::path::tuned::{self, Inlined};
use crate::search::path::{Heuristic, Path};
use crate::search::{Monitor, Searched};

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

/// The distance to a cell by a metric, as a heuristic.
pub(crate) struct ToGoal(pub(crate) Metric, pub(crate) Cell);

/// For a grid with costs: the distance to a cell, times the least that a cell costs.
pub(crate) struct Scaled(pub(crate) ToGoal, pub(crate) f64);

impl Heuristic<GridRoute> for Scaled {
    fn estimate(&self, cell: &Cell) -> Searched<f64> {
        let Self(ToGoal(metric, goal), least) = self;
        Ok(least * metric.across(cell.x.abs_diff(goal.x).into(), cell.y.abs_diff(goal.y).into()))
    }
}

impl Heuristic<GridRoute> for ToGoal {
    fn estimate(&self, cell: &Cell) -> Searched<f64> {
        Ok(self.value(cell))
    }

    fn tuned_astar(
        &self,
        route: &GridRoute,
        monitor: &mut Monitor,
    ) -> Option<Searched<Path<GridRoute>>> {
        Some(tuned::astar(route, self, monitor))
    }
}

impl Heuristic<JumpRoute<'_>> for ToGoal {
    fn estimate(&self, cell: &Cell) -> Searched<f64> {
        Ok(self.value(cell))
    }
}

impl Inlined<GridRoute> for ToGoal {
    type Value = f64;

    #[inline]
    fn value(&self, cell: &Cell) -> f64 {
        let Self(metric, goal) = self;
        let apart = |a: u16, b: u16| (i32::from(a) - i32::from(b)).abs();
        let (dx, dy) = (apart(cell.x, goal.x), apart(cell.y, goal.y));
        metric.with_diagonal(dx.min(dy).into(), dx.max(dy).into(), DIAGONAL)
    }
}
