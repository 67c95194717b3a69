//! Sliding tile puzzles, from 2x2 to 10x10.

mod board;
mod cells;
mod generate;
mod heuristics;
mod patterns;
mod problem;
mod puzzle;
#[cfg(test)]
mod tests;

pub(crate) use board::{Board, BoardError, Shape};
pub(crate) use cells::{Cells, Packed, Wide};
pub(crate) use generate::{boards_at_depth, random_solvable};
pub(crate) use heuristics::{LinearConflict, TileCosts, linear_conflict, manhattan, misplaced};
pub(crate) use patterns::{Partition, Pattern, PatternDatabase, Table, build_bytes, build_table};
pub(crate) use problem::{Slide, SlidingTiles};
pub(crate) use puzzle::Puzzle;
