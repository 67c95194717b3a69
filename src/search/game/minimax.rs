//! Minimax: the value of a position, from the whole tree below it.

use super::alpha_beta::{Lookahead, alpha_beta};
use super::rules::{Game, Player, Verdict, check_length};
use crate::search::monitor::Monitor;
use crate::search::stop::Searched;

/// Every position below the root counts as generated. Finding the line does not count.
pub(crate) fn minimax<G: Game>(
    game: &G,
    position: &G::Position,
    monitor: &mut Monitor,
) -> Searched<Verdict<G::Move>> {
    let value = value_of(game, position, 0, monitor)?;
    let counts = monitor.counts;
    let lookahead = Lookahead { table: true, ..Lookahead::default() };
    let line = alpha_beta(game, position, None, lookahead, monitor)?.line;
    monitor.counts = counts;
    Ok(Verdict { value, exact: true, line, depth: None })
}

fn value_of<G: Game>(
    game: &G,
    position: &G::Position,
    ply: u32,
    monitor: &mut Monitor,
) -> Searched<f64> {
    if let Some(value) = game.outcome(position)? {
        return Ok(value);
    }
    check_length(ply)?;
    monitor.expand()?;
    let turn = game.turn(position)?;
    let mut best = if turn == Player::Max { f64::NEG_INFINITY } else { f64::INFINITY };
    for chosen in game.moves(position)? {
        monitor.counts.generated += 1;
        let value = value_of(game, &game.play(position, &chosen)?, ply + 1, monitor)?;
        best = if turn == Player::Max { best.max(value) } else { best.min(value) };
    }
    Ok(best)
}
