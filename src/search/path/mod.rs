//! Searches for a path from a start to a goal.

pub(crate) mod audit;
mod beam;
mod best_first;
mod bidirectional;
mod breadth_first;
mod contour;
mod depth_first;
mod frontier;
mod heuristic;
mod ida_star;
mod ladder;
mod numbered;
mod problem;
mod reached;
mod scout;
mod sweep;
mod tree;

pub(crate) use beam::beam;
pub(crate) use best_first::{astar, greedy};
pub(crate) use bidirectional::{Mismatch, bidirectional};
pub(crate) use breadth_first::breadth_first;
pub(crate) use depth_first::depth_first;
pub(crate) use frontier::TieBreak;
pub(crate) use heuristic::{Estimator, Heuristic, Pure, Zero};
pub(crate) use ida_star::{ida_star, iterative_deepening};
pub(crate) use problem::{Path, Problem};
pub(crate) use sweep::{Incremental, Regular, Sweeper, sweeper};
