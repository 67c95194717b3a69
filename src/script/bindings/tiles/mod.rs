//! Sliding tiles.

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
