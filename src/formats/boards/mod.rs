//! Boards and puzzles as text.

mod list;
mod puzzle;
mod rows;

pub(crate) use list::parse_list;
pub(crate) use puzzle::{parse_board, parse_puzzle};
pub(crate) use rows::tile;
