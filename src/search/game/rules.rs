//! What a game search needs to know about a game.

use std::hash::Hash;

use crate::search::stop::{Limit, Searched, Stop};

/// A game that lasts longer than this is taken to be endless.
pub(crate) const MAX_PLIES: u32 = 10_000;

/// Stops the search if a game has gone on for `MAX_PLIES` moves.
#[inline]
pub(super) fn check_length(ply: u32) -> Searched<()> {
    if ply < MAX_PLIES { Ok(()) } else { Err(Stop::Limit(Limit::Steps(MAX_PLIES.into()))) }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Player {
    /// The first player, from whose side all values are given.
    Max,
    Min,
}

impl Player {
    pub(crate) fn sign(self) -> i8 {
        match self {
            Self::Max => 1,
            Self::Min => -1,
        }
    }

    pub(crate) fn other(self) -> Self {
        match self {
            Self::Max => Self::Min,
            Self::Min => Self::Max,
        }
    }
}

pub(crate) trait Game {
    type Position: Clone + Eq + Hash + 'static;
    type Move: Clone + Eq + Hash + 'static;

    /// Whether every outcome is 1, 0 or -1, so that a win that has been found cannot be bettered.
    const WINS_ARE_EQUAL: bool;

    fn turn(&self, position: &Self::Position) -> Searched<Player>;

    /// The value of a finished game; `None` while it goes on.
    fn outcome(&self, position: &Self::Position) -> Searched<Option<f64>>;

    /// The legal moves in the game's fixed order; at least one while the game goes on.
    fn moves(&self, position: &Self::Position) -> Searched<impl Iterator<Item = Self::Move>>;

    fn play(&self, position: &Self::Position, chosen: &Self::Move) -> Searched<Self::Position>;
}

/// The result of a game search.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Decision<M> {
    /// From the first player's side.
    pub(crate) value: f64,
    /// Whether that is the value of the game, and no estimate.
    pub(crate) exact: bool,
    /// The moves that the search expects, as far as it saw.
    pub(crate) line: Vec<M>,
    /// How many moves ahead it looked, if it set itself a limit.
    pub(crate) depth: Option<u32>,
}
