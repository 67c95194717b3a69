//! Games: their positions, their searches, and matches between players.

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
