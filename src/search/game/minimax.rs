//! Minimax: the value of a position, from the whole tree below it.

use super::rules::{Game, Player};
use crate::search::monitor::Monitor;
use crate::search::stop::Searched;

/// Every position below the root counts as generated.
pub(crate) fn minimax<G: Game>(
    game: &G,
    position: &G::Position,
    monitor: &mut Monitor,
) -> Searched<f64> {
    if let Some(value) = game.outcome(position)? {
        return Ok(value);
    }
    monitor.expand()?;
    let turn = game.turn(position)?;
    let mut best = if turn == Player::Max { f64::NEG_INFINITY } else { f64::INFINITY };
    for chosen in game.moves(position)? {
        monitor.counts.generated += 1;
        let value = minimax(game, &game.play(position, &chosen)?, monitor)?;
        best = if turn == Player::Max { best.max(value) } else { best.min(value) };
    }
    Ok(best)
}
