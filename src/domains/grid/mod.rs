//! Grids of open and blocked cells, and routes across them.

mod direction;
mod heuristics;
mod jump_points;
mod map;
mod route;
mod stops;

pub(crate) use direction::Direction;
pub(crate) use heuristics::{Metric, ToGoal};
pub(crate) use jump_points::JumpRoute;
pub(crate) use map::{Cell, Grid, MAX_SIDE, Terrain};
pub(crate) use route::GridRoute;
