//! Draws boards, maps and game trees. Everything here takes plain data and leads to a `Picture`.
//!
//! There are three kinds of drawing, to which `margins` adds captions and legends:
//!
//! - `boards` draws tiles, queens and game positions. [`Pieces`] keeps the pieces apart from the
//!   board, so that a trace's page can move them. `panels` draws the states that a user has
//!   written out as text.
//! - A [`Map`] is a background on which a [`Search`] can be drawn. `graph` makes one of a
//!   [`Network`], using `layout` if the vertices have no positions and `placing` for their names, and `terrain` makes one of a
//!   scene or a grid.
//! - `game_tree` draws a tree of [`Branch`]es, with the moves that were pruned. `triangles` draws a
//!   tree of numbers as textbooks do, and `search_tree` the nodes of a path search; `tree_layout` places both.
//!   `constraints` draws a constraint graph, and the tree of a backtracking search.

mod boards;
mod constraints;
mod game_tree;
mod graph;
mod layout;
mod map;
mod margins;
mod panels;
mod placing;
mod search_tree;
mod terrain;
mod tree_layout;
mod triangles;

pub(crate) use boards::{Pieces, game_board, queens, strip};
pub(crate) use constraints::{Try, TryResult, backtracking_tree, constraint_graph};
pub(crate) use game_tree::{Branch, Face, game_tree};
pub(crate) use graph::Network;
pub(crate) use map::{Map, Search};
pub(super) use margins::{Key, legend};
pub(crate) use margins::{captioned, words};
pub(crate) use panels::panels;
pub(crate) use search_tree::{Fate, SearchNode, search_tree};
pub(crate) use terrain::Ground;
pub(crate) use triangles::{Triangle, triangles};
