//! The rules.

use std::fmt;

use super::bits::{self, BOARD, COLS, ROWS};
use crate::search::Searched;
use crate::search::game::{Game, Player};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Position {
    /// The stones of the player to move.
    pub(super) own: u64,
    pub(super) filled: u64,
}

impl Position {
    /// The position after some moves, each a digit from 1 to 7. White space and commas are layout.
    pub(crate) fn after(moves: &str) -> Result<Self, MoveError> {
        let mut position = Self::default();
        let digits = moves.chars().filter(|&c| !c.is_whitespace() && c != ',');
        for (index, digit) in digits.enumerate() {
            let error = |fault| MoveError { number: index + 1, digit, fault };
            let col = "1234567".find(digit).ok_or(error("is not a column: they are 1 to 7"))?;
            position = match position.landing(col) {
                _ if position.is_over() => return Err(error("comes after the end of the game")),
                0 => return Err(error("is in a full column")),
                cell => position.with(cell),
            };
        }
        Ok(position)
    }

    pub(crate) fn turn(self) -> Player {
        if self.stones() % 2 == 0 { Player::Max } else { Player::Min }
    }

    /// Cells are in row order from the top left, as the board prints.
    pub(crate) fn mark(self, cell: usize) -> Option<Player> {
        let bit = bits::cell(cell % COLS, ROWS - 1 - cell / COLS);
        let owner = if self.own & bit != 0 { self.turn() } else { self.turn().other() };
        (self.filled & bit != 0).then_some(owner)
    }

    pub(super) fn stones(self) -> i32 {
        self.filled.count_ones() as i32
    }

    /// The stones of the player who has just moved.
    #[inline]
    pub(super) fn other(self) -> u64 {
        self.own ^ self.filled
    }

    pub(super) fn is_over(self) -> bool {
        self.filled == BOARD || bits::has_four(self.other())
    }

    /// Where a stone in a column would land; 0 if it is full.
    #[inline]
    fn landing(self, col: usize) -> u64 {
        bits::playable(self.filled) & bits::column(col)
    }

    #[inline]
    pub(super) fn with(self, cell: u64) -> Self {
        Self { own: self.other(), filled: self.filled | cell }
    }
}

pub(crate) struct ConnectFour;

impl Game for ConnectFour {
    type Position = Position;
    /// A column, from 1 to 7.
    type Move = usize;

    const WINS_ARE_EQUAL: bool = true;

    #[inline]
    fn turn(&self, position: &Position) -> Searched<Player> {
        Ok(position.turn())
    }

    #[inline]
    fn outcome(&self, position: &Position) -> Searched<Option<f64>> {
        let won = bits::has_four(position.other()).then(|| position.turn().other().sign().into());
        Ok(won.or((position.filled == BOARD).then_some(0.0)))
    }

    #[inline]
    fn moves(&self, position: &Position) -> Searched<impl Iterator<Item = usize>> {
        Ok((0..COLS).filter(|&col| position.landing(col) != 0).map(|col| col + 1))
    }

    #[inline]
    fn play(&self, position: &Position, &column: &usize) -> Searched<Position> {
        Ok(position.with(position.landing(column - 1)))
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct MoveError {
    number: usize,
    digit: char,
    fault: &'static str,
}

impl fmt::Display for MoveError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "move {}, {:?}, {}", self.number, self.digit, self.fault)
    }
}

impl std::error::Error for MoveError {}
