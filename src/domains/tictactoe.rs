//! Tic-tac-toe. Cells are numbered 0 to 8 in row order; x is the first player.

use std::fmt;

use crate::search::Searched;
use crate::search::game::Game;
pub(crate) use crate::search::game::Player;

pub(crate) const CELLS: usize = 9;

/// Bit `i` stands for cell `i`; each octal digit is a row.
const LINES: [u16; 8] = [0o007, 0o070, 0o700, 0o111, 0o222, 0o444, 0o421, 0o124];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Position {
    x: u16,
    o: u16,
    turn: Player,
}

impl Position {
    /// Without a mover, the marks must be those of a game that x began.
    pub(crate) fn new(
        cells: [Option<Player>; CELLS],
        mover: Option<Player>,
    ) -> Result<Self, PositionError> {
        let marks = |player: Player| -> u16 {
            (0..CELLS).filter(|&cell| cells[cell] == Some(player)).map(|cell| 1 << cell).sum()
        };
        let (x, o) = (marks(Player::Max), marks(Player::Min));
        if has_line(x) && has_line(o) {
            return Err(PositionError::TwoWinners);
        }
        let turn = match (mover, x.count_ones(), o.count_ones()) {
            (Some(player), ..) => player,
            (None, x, o) if x == o => Player::Max,
            (None, x, o) if x == o + 1 => Player::Min,
            (None, x, o) => return Err(PositionError::Counts { x, o }),
        };
        let position = Self { x, o, turn };
        if mover.is_none() && position.winner() == Some(turn) {
            return Err(PositionError::PlayedOn(turn));
        }
        Ok(position)
    }

    pub(crate) fn turn(self) -> Player {
        self.turn
    }

    pub(crate) fn with_turn(self, turn: Player) -> Self {
        Self { turn, ..self }
    }

    pub(crate) fn mark(self, cell: usize) -> Option<Player> {
        match (self.x >> cell & 1, self.o >> cell & 1) {
            (1, _) => Some(Player::Max),
            (_, 1) => Some(Player::Min),
            _ => None,
        }
    }

    pub(crate) fn winner(self) -> Option<Player> {
        if has_line(self.x) { Some(Player::Max) } else { has_line(self.o).then_some(Player::Min) }
    }

    pub(crate) fn is_over(self) -> bool {
        self.x | self.o == 0o777 || self.winner().is_some()
    }

    pub(crate) fn moves(self) -> impl Iterator<Item = usize> {
        let taken = if self.is_over() { 0o777 } else { self.x | self.o };
        (0..CELLS).filter(move |cell| taken >> cell & 1 == 0)
    }

    /// `cell` must be one of `moves`.
    pub(crate) fn play(self, cell: usize) -> Self {
        match self.turn {
            Player::Max => Self { x: self.x | 1 << cell, turn: self.turn.other(), ..self },
            Player::Min => Self { o: self.o | 1 << cell, turn: self.turn.other(), ..self },
        }
    }
}

fn has_line(marks: u16) -> bool {
    LINES.iter().any(|&line| line & !marks == 0)
}

pub(crate) fn symbol(mark: Option<Player>) -> char {
    match mark {
        Some(Player::Max) => 'x',
        Some(Player::Min) => 'o',
        None => '.',
    }
}

pub(crate) struct TicTacToe;

impl Game for TicTacToe {
    type Position = Position;
    type Move = usize;

    fn turn(&self, position: &Position) -> Searched<Player> {
        Ok(position.turn)
    }

    fn outcome(&self, position: &Position) -> Searched<Option<f64>> {
        Ok(position.is_over().then(|| position.winner().map_or(0, Player::sign).into()))
    }

    fn moves(&self, position: &Position) -> Searched<impl Iterator<Item = usize>> {
        Ok(position.moves())
    }

    fn play(&self, position: &Position, &cell: &usize) -> Searched<Position> {
        Ok(position.play(cell))
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum PositionError {
    TwoWinners,
    Counts {
        x: u32,
        o: u32,
    },
    /// This player had won, and the other moved all the same.
    PlayedOn(Player),
}

impl fmt::Display for PositionError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let advice = "to allow it, say who moves next, \"x\" or \"o\"";
        match *self {
            Self::TwoWinners => {
                f.write_str("x and o both have three in a row, which no game allows")
            }
            Self::Counts { x, o } => {
                write!(
                    f,
                    "{x} x and {o} o cannot arise when x begins and turns alternate; {advice}"
                )
            }
            Self::PlayedOn(winner) => {
                let (winner, loser) = (symbol(Some(winner)), symbol(Some(winner.other())));
                write!(f, "{loser} has moved after {winner} won; {advice}")
            }
        }
    }
}

impl std::error::Error for PositionError {}
