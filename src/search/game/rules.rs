//! What a game search needs to know about a game.

use crate::search::stop::Searched;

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
    type Position: Clone;
    type Move: Clone;

    fn turn(&self, position: &Self::Position) -> Searched<Player>;

    /// The value of a finished game; `None` while it goes on.
    fn outcome(&self, position: &Self::Position) -> Searched<Option<f64>>;

    /// The legal moves in the game's fixed order; at least one while the game goes on.
    fn moves(&self, position: &Self::Position) -> Searched<impl Iterator<Item = Self::Move>>;

    fn play(&self, position: &Self::Position, chosen: &Self::Move) -> Searched<Self::Position>;
}
