//! Games: their positions, their searches, and matches between players.
//!
//! `mnk`, `connect_four` and `game_tree` make the built-in games' positions. `positions` has what
//! scripts can do with any `Position`, and `searches` turns one into an `Analysis`. A `player` is a
//! search or a function. `tournament` pairs players, `matches` plays their games, and `play` lets a
//! person take a side.

mod connect_four;
mod game_tree;
mod matches;
mod mnk;
mod play;
mod player;
mod positions;
mod searches;
mod tournament;

use crate::script::interface::Registry;

pub(super) fn register(registry: &mut Registry) {
    mnk::register(registry);
    connect_four::register(registry);
    game_tree::register(registry);
    positions::register(registry);
    searches::register(registry);
    tournament::register(registry);
    play::register(registry);
}
