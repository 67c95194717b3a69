//! The problems, landscapes and games that are built in.
//!
//! Each domain implements a trait of `search`, and knows nothing of scripts or files.
//!
//! - [`tiles`], [`graph`], [`grid`], [`scene`] and [`planning`] are path problems, each with its heuristics.
//! - [`queens`] is a landscape for local search.
//! - [`mnk`], which includes tic-tac-toe, [`connect_four`] and [`game_tree`] are games.

pub(crate) mod connect_four;
pub(crate) mod game_tree;
pub(crate) mod graph;
pub(crate) mod grid;
pub(crate) mod mnk;
pub(crate) mod planning;
pub(crate) mod queens;
mod reach;
pub(crate) mod scene;
pub(crate) mod tiles;
