//! Grids of open and blocked cells, and routes across them.
//!
//! A [`Grid`] holds the [`Terrain`] of each [`Cell`] and the set of [`Direction`]s in which the
//! cell can be left. A [`GridRoute`] is the path problem between two cells, one step at a time, and
//! [`ToGoal`] is its heuristic under some [`Metric`]. Open cells may differ in what it costs to enter them.
//!
//! A [`JumpRoute`] is the same problem with whole runs of steps as its moves, so that A* on it is
//! jump point search. It finds where runs end in the grid's `Stops`, and `fill_in` turns its path
//! back into single steps.

mod direction;
mod heuristics;
mod jump_points;
mod map;
mod route;
mod stops;

pub(crate) use heuristics::{Metric, Scaled, ToGoal};
pub(crate) use jump_points::JumpRoute;
pub(crate) use map::{Cell, Grid, MAX_KINDS, MAX_SIDE, Movement, Terrain};
pub(crate) use route::{GridRoute, Step};
