//! The goal that a user gives for boards in a file.

use crate::domains::tiles::{Board, BoardError, Puzzle, Shape};

#[derive(Clone, Copy)]
pub(crate) enum Goal {
    Board(Board),
    Spiral,
}

impl Goal {
    /// The shape that the start must have, if the goal fixes one.
    pub(super) fn shape(self) -> Option<Shape> {
        if let Self::Board(board) = self { Some(board.shape()) } else { None }
    }

    pub(crate) fn board(self, shape: Shape) -> Board {
        if let Self::Board(board) = self { board } else { Board::spiral(shape) }
    }
}

/// The puzzle of a start that stands alone in its file.
pub(super) fn puzzle_of(start: Board, goal: Option<Goal>) -> Result<Puzzle, BoardError> {
    match goal {
        Some(goal) => Puzzle::new(start, Some(goal.board(start.shape()))),
        None => Ok(Puzzle::assuming_goal(start)),
    }
}
