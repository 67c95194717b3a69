//! Searches for a path from a start to a goal.
//!
//! A search is a function of a [`Problem`], which gives the start, the goal test and the successors
//! of a state, and often of a [`Heuristic`], which estimates the cost that remains. It reports its
//! work to a `Monitor`, and returns either a [`Path`] or the `Stop` that says why it has none.
//!
//! - `breadth_first`, `depth_first`, `best_first` (A*, greedy and uniform cost search), `beam` and
//!   `bidirectional` remember the states that they have reached. Their containers are in `store`.
//! - `focal` and `anytime` take states in an order of their own, and keep track of the least f
//!   beside it. What they share is in `bounded`.
//! - `preferred` is the greedy search of planners, which estimates a state only when it expands it.
//! - `ida_star` (IDA* and iterative deepening) and `budgeted` remember only the current path, in a
//!   `contour`, and `recursive_best_first` only that path and the siblings along it.
//! - `tree_search` is the first three without a set of reached states. It and `conventions` serve the
//!   exercises of a course.
//! - `tuned` holds faster versions of A* and IDA*, which a heuristic may offer for its own domain.
//!   They find the same paths with the same counts, so a reader can leave them for last.
//! - `audit` checks heuristics against true distances.
//!
//! A search is generic over the problem, so that successors are inlined, but takes its heuristic as
//! a trait object. It is therefore compiled once for each type of problem.

mod anytime;
pub(crate) mod audit;
mod beam;
mod best_first;
mod bidirectional;
mod bounded;
mod breadth_first;
mod budgeted;
mod contour;
mod conventions;
mod depth_first;
mod focal;
mod heuristic;
mod ida_star;
mod preferred;
mod problem;
mod recursive_best_first;
mod store;
mod tree_search;
pub(crate) mod tuned;

pub(crate) use anytime::{Improvement, Incumbent, anytime};
pub(crate) use beam::beam;
pub(crate) use best_first::{alphabetical, astar, greedy};
pub(crate) use bidirectional::{Guide, Mismatch, bidirectional, bidirectional_astar};
pub(crate) use breadth_first::breadth_first;
pub(crate) use budgeted::budgeted;
pub(crate) use conventions::{Alphabet, GoalTest, Rank};
pub(crate) use depth_first::depth_first;
pub(crate) use focal::focal;
pub(crate) use heuristic::{Batches, FromFn, Heuristic, Root, SubtreeCounts, Weighted, Zero};
pub(crate) use ida_star::{ida_star, iterative_deepening};
pub(crate) use preferred::{Preferring, preferred_greedy};
pub(crate) use problem::{Path, Problem};
pub(crate) use recursive_best_first::recursive_best_first;
pub(crate) use store::TieBreak;
pub(crate) use tree_search::{Strategy, tree_search};
pub(crate) use tuned::{Incremental, Pure, Regular, batches, count_in_parallel};
