//! Reads sliding-tile boards and puzzles from text.
//!
//! `rows` splits a line into `Row`s of tiles, and makes a `Board` of them. `puzzle` decides which
//! rows are the start and which the goal, from labels, an announced size or the tiles themselves.
//! `list` reads many puzzles, one on each line. A user may give either a [`Goal`].

mod goal;
mod list;
mod puzzle;
mod rows;

pub(crate) use goal::Goal;
pub(crate) use list::parse_list;
pub(crate) use puzzle::{parse_board, parse_puzzle};
pub(crate) use rows::tile;
