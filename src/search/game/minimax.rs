//! Minimax: the value of a position, from the whole tree below it.

use std::cmp::Ordering;

use super::alpha_beta::{Lookahead, alpha_beta};
use super::rules::{Decision, Game, Player, check_length};
use crate::search::monitor::Monitor;
use crate::search::stop::Searched;
use crate::search::trace::Event;

/// The exact value of a position (Shannon, "Programming a computer for playing chess", 1950). Every
/// line of play must end within `MAX_PLIES`.
///
/// Every position below the root counts as generated. Finding the line does not count.
pub(crate) fn minimax<G: Game>(
    game: &G,
    position: &G::Position,
    monitor: &mut Monitor,
) -> Searched<Decision<G::Move>> {
    let value = visit(game, position, None, 0, monitor)?;
    monitor.observer = None;
    let counts = monitor.counts;
    let lookahead = Lookahead { table: true, ..Lookahead::default() };
    let line = alpha_beta(game, position, None, lookahead, monitor)?.line;
    monitor.counts = counts;
    Ok(Decision { value, exact: true, line, depth: None })
}

/// As `value_of`, and tells an observer.
#[inline(always)]
fn visit<G: Game>(
    game: &G,
    position: &G::Position,
    by: Option<&G::Move>,
    ply: u32,
    monitor: &mut Monitor,
) -> Searched<f64> {
    if !monitor.is_watched() {
        return value_of(game, position, ply, monitor);
    }
    monitor.tell(Event::Enter { position, by: by.map(|chosen| chosen as _) });
    let value = value_of(game, position, ply, monitor)?;
    monitor.tell(Event::Leave { value, truth: Ordering::Equal, window: None });
    Ok(value)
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
        let value = visit(game, &game.play(position, &chosen)?, Some(&chosen), ply + 1, monitor)?;
        best = if turn == Player::Max { best.max(value) } else { best.min(value) };
    }
    Ok(best)
}
