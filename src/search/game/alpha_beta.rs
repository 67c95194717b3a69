//! Alpha-beta: minimax without the branches that cannot matter.

use super::rules::{Game, Player};
use crate::search::monitor::Monitor;
use crate::search::stop::Searched;

/// What the players compare. A plain value gives the textbook's algorithm.
pub(super) trait Score: Copy + PartialOrd {
    const LOWEST: Self;
    const HIGHEST: Self;

    /// The score of a game that ends with `value`, `ply` moves below the root.
    fn at_end(value: f64, ply: u32) -> Self;
}

impl Score for f64 {
    const LOWEST: Self = f64::NEG_INFINITY;
    const HIGHEST: Self = f64::INFINITY;

    fn at_end(value: f64, _: u32) -> Self {
        value
    }
}

/// Every position visited below the root counts as generated.
pub(crate) fn alpha_beta<G: Game>(
    game: &G,
    position: &G::Position,
    monitor: &mut Monitor,
) -> Searched<f64> {
    let (value, _) = search(game, position, (f64::LOWEST, f64::HIGHEST), 0, monitor)?;
    Ok(value)
}

/// The score of a position and the first move that attains it. Outside the window the score is
/// only a bound, and the move means nothing.
pub(super) fn search<G: Game, S: Score>(
    game: &G,
    position: &G::Position,
    (mut alpha, mut beta): (S, S),
    ply: u32,
    monitor: &mut Monitor,
) -> Searched<(S, Option<G::Move>)> {
    if let Some(value) = game.outcome(position)? {
        return Ok((S::at_end(value, ply), None));
    }
    monitor.expand()?;
    let maximizing = game.turn(position)? == Player::Max;
    let mut best = (if maximizing { S::LOWEST } else { S::HIGHEST }, None);
    for chosen in game.moves(position)? {
        monitor.counts.generated += 1;
        let child = game.play(position, &chosen)?;
        let (score, _) = search(game, &child, (alpha, beta), ply + 1, monitor)?;
        if maximizing && score > best.0 {
            best = (score, Some(chosen));
            alpha = if score > alpha { score } else { alpha };
        } else if !maximizing && score < best.0 {
            best = (score, Some(chosen));
            beta = if score < beta { score } else { beta };
        }
        if alpha >= beta {
            break;
        }
    }
    Ok(best)
}
