//! A start and a goal, and whether one can be slid into the other.

use super::board::{Board, BoardError};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Puzzle {
    start: Board,
    goal: Board,
}

impl Puzzle {
    /// The default goal is 1, 2, ... with the blank last.
    pub(crate) fn new(start: Board, goal: Option<Board>) -> Result<Self, BoardError> {
        let goal = goal.unwrap_or_else(|| Board::ordered(start.shape()));
        if start.shape() != goal.shape() {
            return Err(BoardError::DifferentShapes { start: start.shape(), goal: goal.shape() });
        }
        Ok(Self { start, goal })
    }

    /// For boards known to have one shape.
    pub(super) fn between(start: Board, goal: Board) -> Self {
        Self { start, goal }
    }

    pub(crate) fn start(&self) -> &Board {
        &self.start
    }

    pub(crate) fn goal(&self) -> &Board {
        &self.goal
    }

    /// A move is one swap, and takes the blank one cell. So the number of swaps between the boards
    /// and the distance between their blanks must be both even or both odd. That is also
    /// sufficient (Johnson and Story, "Notes on the 15 puzzle", 1879).
    pub(crate) fn is_solvable(&self) -> bool {
        let places = self.goal.places();
        let mut targets: Vec<usize> =
            self.start.tiles().iter().map(|&tile| places[usize::from(tile)].into()).collect();
        let mut swaps: u32 = 0;
        for cell in 0..targets.len() {
            while targets[cell] != cell {
                let target = targets[cell];
                targets.swap(cell, target);
                swaps += 1;
            }
        }
        swaps % 2 == self.start.shape().distance(self.start.blank(), self.goal.blank()) % 2
    }
}
