//! The pictures of boards, maps and trees.

mod boards;
mod game_tree;
mod graph;
mod layout;
mod map;
mod margins;
mod terrain;

pub(crate) use boards::{Pieces, game_board, queens, strip};
pub(crate) use game_tree::{Branch, Face, game_tree};
pub(crate) use graph::Network;
pub(crate) use map::{Map, Search};
pub(super) use margins::{Key, legend};
pub(crate) use margins::{captioned, words};
pub(crate) use terrain::Ground;
