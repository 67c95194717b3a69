//! Games: their positions, their searches, and matches between players.

mod play;
mod player;
mod positions;
mod searches;
mod tournament;

use crate::script::interface::Registry;

pub(super) fn register(registry: &mut Registry) {
    positions::register(registry);
    searches::register(registry);
    tournament::register(registry);
    play::register(registry);
}
