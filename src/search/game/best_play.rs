//! The moves of best play: among equal values, win soonest and lose latest.

use super::alpha_beta::{Score, search};
use super::rules::Game;
use crate::search::monitor::Monitor;
use crate::search::stop::Searched;

/// A value, and then how the first player likes the time that it takes.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
struct Timed(f64, i64);

impl Score for Timed {
    const LOWEST: Self = Self(f64::NEG_INFINITY, 0);
    const HIGHEST: Self = Self(f64::INFINITY, 0);

    fn at_end(value: f64, ply: u32) -> Self {
        let winner = i64::from(value > 0.0) - i64::from(value < 0.0);
        Self(value, -winner * i64::from(ply))
    }
}

pub(crate) fn best_line<G: Game>(
    game: &G,
    position: &G::Position,
    monitor: &mut Monitor,
) -> Searched<Vec<G::Move>> {
    let mut line = Vec::new();
    let mut position = position.clone();
    let window = (Timed::LOWEST, Timed::HIGHEST);
    while let (_, Some(chosen)) = search(game, &position, window, 0, monitor)? {
        position = game.play(&position, &chosen)?;
        line.push(chosen);
    }
    Ok(line)
}
