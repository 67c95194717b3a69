//! Sliding tiles.
//!
//! `board` and `puzzle` have the values that scripts hold. `domain` makes a puzzle the subject of a
//! search, and `fastest` chooses the method for `solve`. `layout` tells the compiler how to read a
//! board. `per_tile` and `patterns` make heuristics that read tables.

mod board;
mod domain;
mod fastest;
mod layout;
mod patterns;
mod per_tile;
mod puzzle;

use crate::script::interface::Registry;

pub(super) use board::AnyBoard;

pub(super) fn register(registry: &mut Registry) {
    board::register(registry);
    puzzle::register(registry);
    per_tile::register(registry);
    patterns::register(registry);
}
