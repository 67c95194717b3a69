//! m,n,k games: k marks in a row win, on a board of m rows and n columns. Tic-tac-toe is 3,3,3.
//! Cells are numbered from 0 in row order; x is the first player.

use std::fmt;
use std::hash::{Hash, Hasher};

use crate::search::Searched;
use crate::search::game::Game;
pub(crate) use crate::search::game::Player;

/// The most rows or columns, which is the size of a Go board.
const MAX_SIDE: i64 = 19;
const WORDS: usize = ((MAX_SIDE * MAX_SIDE) as usize).div_ceil(64);

/// Bit `i % 64` of word `i / 64` stands for cell `i`.
type Marks = [u64; WORDS];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Position {
    /// The cells that x has marked, and then those of o.
    marks: [Marks; 2],
    /// On a board that fits in one word, the cells that have another to their right.
    inner: u64,
    rows: u8,
    cols: u8,
    k: u8,
    empty: u16,
    turn: Player,
    winner: Option<Player>,
}

impl Position {
    fn blank(rows: u8, cols: u8, k: u8) -> Self {
        let empty = u16::from(rows) * u16::from(cols);
        let inner = (0..64).filter(|cell| cell % cols + 1 < cols).map(|cell| 1 << cell).sum();
        let marks = [[0; WORDS]; 2];
        Self { marks, inner, rows, cols, k, empty, turn: Player::Max, winner: None }
    }

    pub(crate) fn new(rows: i64, cols: i64, k: i64) -> Result<Self, PositionError> {
        if ![rows, cols].iter().all(|side| (1..=MAX_SIDE).contains(side)) {
            return Err(PositionError::Size { rows, cols });
        }
        if !(1..=rows.max(cols)).contains(&k) {
            return Err(PositionError::Line { k, longest: rows.max(cols) });
        }
        Ok(Self::blank(rows as u8, cols as u8, k as u8))
    }

    /// Without a mover, the marks must be those of a game that x began.
    pub(crate) fn tictactoe(
        cells: [Option<Player>; 9],
        mover: Option<Player>,
    ) -> Result<Self, PositionError> {
        let mut position = Self::blank(3, 3, 3);
        for (cell, player) in (0..).zip(cells).filter_map(|(cell, mark)| Some((cell, mark?))) {
            if position.put(cell, player) && position.winner.replace(player) == Some(player.other())
            {
                return Err(PositionError::TwoWinners);
            }
        }
        let [x, o] = position.marks.map(|marks| marks[0].count_ones());
        position.turn = match mover {
            Some(player) => player,
            None if x == o => Player::Max,
            None if x == o + 1 => Player::Min,
            None => return Err(PositionError::Counts { x, o }),
        };
        if mover.is_none() && position.winner == Some(position.turn) {
            return Err(PositionError::PlayedOn(position.turn));
        }
        Ok(position)
    }

    /// Rows, columns, and the length of a winning line.
    pub(crate) fn shape(&self) -> [usize; 3] {
        [self.rows, self.cols, self.k].map(usize::from)
    }

    fn len(&self) -> usize {
        usize::from(self.rows) * usize::from(self.cols)
    }

    pub(crate) fn with_turn(self, turn: Player) -> Self {
        Self { turn, ..self }
    }

    pub(crate) fn mark(&self, cell: usize) -> Option<Player> {
        [Player::Max, Player::Min].into_iter().find(|&player| self.holds(player, cell))
    }

    #[inline]
    fn holds(&self, player: Player, cell: usize) -> bool {
        self.marks[player as usize][cell / 64] >> (cell % 64) & 1 == 1
    }

    /// Marks a cell, and says whether that completes a line.
    #[inline]
    fn put(&mut self, cell: usize, player: Player) -> bool {
        self.marks[player as usize][cell / 64] |= 1 << (cell % 64);
        self.empty -= 1;
        if self.len() <= 64 { self.has_line(player) } else { self.has_line_through(cell, player) }
    }

    /// For a board that fits in one word. It takes no branch that depends on the marks.
    #[inline]
    fn has_line(&self, player: Player) -> bool {
        let (marks, cols) = (self.marks[player as usize][0], u32::from(self.cols));
        // Where lines of a growing length begin: across, down, and along the two diagonals.
        let mut starts = [marks; 4];
        for _ in 1..self.k {
            starts = [
                marks & starts[0] >> 1 & self.inner,
                marks & starts[1] >> cols,
                marks & starts[2] >> (cols + 1) & self.inner,
                marks & starts[3] >> (cols - 1) & self.inner << 1,
            ];
        }
        starts != [0; 4]
    }

    fn has_line_through(&self, cell: usize, player: Player) -> bool {
        let (rows, cols) = (u32::from(self.rows), u32::from(self.cols));
        let start = (cell as u32 / cols, cell as u32 % cols);
        let run = |down: i32, right: i32| {
            let (mut row, mut col) = start;
            let mut len = 0;
            loop {
                (row, col) = (row.wrapping_add_signed(down), col.wrapping_add_signed(right));
                if row >= rows || col >= cols || !self.holds(player, (row * cols + col) as usize) {
                    return len;
                }
                len += 1;
            }
        };
        let line = |down, right| run(down, right) + 1 + run(-down, -right) >= self.k;
        line(0, 1) || line(1, 0) || line(1, 1) || line(1, -1)
    }
}

/// Hashes only the words that the board uses, which makes small boards quicker.
impl Hash for Position {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        for word in 0..self.len().div_ceil(64) {
            self.marks.iter().for_each(|marks| hasher.write_u64(marks[word]));
        }
    }
}

pub(crate) fn symbol(mark: Option<Player>) -> char {
    match mark {
        Some(Player::Max) => 'x',
        Some(Player::Min) => 'o',
        Some(Player::Chance) | None => '.',
    }
}

pub(crate) struct Mnk;

impl Game for Mnk {
    type Position = Position;
    /// A cell.
    type Move = usize;

    const WINS_ARE_EQUAL: bool = true;

    #[inline]
    fn turn(&self, position: &Position) -> Searched<Player> {
        Ok(position.turn)
    }

    #[inline]
    fn outcome(&self, position: &Position) -> Searched<Option<f64>> {
        let won = position.winner.map(|winner| winner.sign().into());
        Ok(won.or((position.empty == 0).then_some(0.0)))
    }

    #[inline]
    fn moves(&self, position: &Position) -> Searched<impl Iterator<Item = usize>> {
        let [x, o] = &position.marks;
        let (mut word, mut free) = (0, !(x[0] | o[0]));
        Ok((0..position.empty).map(move |_| {
            while free == 0 {
                word += 1;
                free = !(x[word] | o[word]);
            }
            let cell = word * 64 + free.trailing_zeros() as usize;
            free &= free - 1;
            cell
        }))
    }

    #[inline]
    fn play(&self, position: &Position, &cell: &usize) -> Searched<Position> {
        let mut next = position.with_turn(position.turn.other());
        next.winner = next.put(cell, position.turn).then_some(position.turn);
        Ok(next)
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum PositionError {
    Size {
        rows: i64,
        cols: i64,
    },
    /// The length of a winning line is too small, or does not fit on the board.
    Line {
        k: i64,
        longest: i64,
    },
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
            Self::Size { rows, cols } => {
                write!(f, "a board has 1 to {MAX_SIDE} rows and columns, not {rows} by {cols}")
            }
            Self::Line { k, longest } => {
                write!(f, "on this board a line has 1 to {longest} marks, not {k}")
            }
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

#[cfg(test)]
mod tests {
    use rand::SeedableRng;
    use rand::seq::IteratorRandom;

    use super::*;
    use crate::search::Rng;

    #[test]
    fn the_two_ways_to_find_a_line_agree() {
        let mut rng = Rng::seed_from_u64(0);
        for [rows, cols, k] in [[3, 3, 3], [8, 8, 5], [3, 19, 4], [19, 3, 3], [9, 1, 2], [1, 9, 3]]
        {
            for _ in 0..200 {
                let mut position = Position::new(rows, cols, k).unwrap();
                while Mnk.outcome(&position).unwrap().is_none() {
                    let cell = Mnk.moves(&position).unwrap().choose(&mut rng).unwrap();
                    let mover = position.turn;
                    position = Mnk.play(&position, &cell).unwrap();
                    assert_eq!(position.has_line(mover), position.has_line_through(cell, mover));
                }
            }
        }
    }
}
