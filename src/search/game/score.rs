//! What the players of an alpha-beta search compare.

use super::rules::Game;

/// Ordered field by field, so that a real win outranks any evaluation.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub(super) struct Score {
    /// 1 if the first player wins, -1 if the second does, 0 for a draw or an evaluation.
    winner: i32,
    pub(super) value: f64,
    /// Breaks ties by the length of the game. It is higher for a sooner win or a later loss.
    haste: i32,
}

/// Alpha and beta. A score strictly between them is exact, and any other is only a bound.
pub(super) type Window = (Score, Score);

impl Score {
    pub(super) const WIDEST: Window =
        (Self { winner: -2, value: 0.0, haste: 0 }, Self { winner: 2, value: 0.0, haste: 0 });

    #[inline]
    pub(super) fn estimate(value: f64) -> Self {
        Self { winner: 0, value, haste: 0 }
    }

    /// A finished game.
    #[inline]
    pub(super) fn ending(game: &impl Game, value: f64) -> Self {
        if game.is_scored() { Self::estimate(value) } else { Self::outcome(value) }
    }

    /// A win, a draw or a loss that comes at once.
    #[inline]
    pub(super) fn outcome(value: f64) -> Self {
        Self { winner: i32::from(value > 0.0) - i32::from(value < 0.0), value, haste: 0 }
    }

    /// The score of the same outcome if it comes `plies` moves later.
    #[inline]
    pub(super) fn delayed(self, plies: i32) -> Self {
        Self { haste: self.haste - self.winner * plies, ..self }
    }

    /// The score that is so many places above this one, in the order of all scores.
    #[inline]
    pub(super) fn nudged(self, places: i32) -> Self {
        Self { haste: self.haste + places, ..self }
    }

    /// Its value as an end of a window, where the ends of `WIDEST` are infinite.
    pub(super) fn as_bound(self) -> f64 {
        if self.winner.abs() > 1 { f64::from(self.winner) * f64::INFINITY } else { self.value }
    }

    pub(super) fn is_decisive(self) -> bool {
        self.winner != 0
    }

    /// The window that contains this outcome after any number of moves, and no other outcome.
    pub(super) fn at_any_time(self) -> Window {
        (Self { haste: i32::MIN, ..self }, Self { haste: i32::MAX, ..self })
    }
}
