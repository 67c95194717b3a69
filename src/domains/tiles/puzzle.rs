//! A start and a goal, and whether one can be slid into the other.

use std::sync::OnceLock;

use super::board::{Board, BoardError, MAX_SIDE};

#[derive(Clone, Copy, Debug, Eq)]
pub(crate) struct Puzzle {
    start: Board,
    goal: Board,
    /// Whether a file gave only the start. It is no part of equality.
    is_goal_assumed: bool,
}

impl PartialEq for Puzzle {
    fn eq(&self, other: &Self) -> bool {
        (self.start, self.goal) == (other.start, other.goal)
    }
}

impl Puzzle {
    /// The default goal is 1, 2, ... with the blank last.
    pub(crate) fn new(start: Board, goal: Option<Board>) -> Result<Self, BoardError> {
        let goal = goal.unwrap_or_else(|| Board::ordered(start.shape()));
        if start.shape() != goal.shape() {
            return Err(BoardError::DifferentShapes { start: start.shape(), goal: goal.shape() });
        }
        Ok(Self::between(start, goal))
    }

    /// For a file that gives no goal, and whose author may have had another in mind.
    pub(crate) fn assuming_goal(start: Board) -> Self {
        Self { start, goal: Board::ordered(start.shape()), is_goal_assumed: true }
    }

    /// For boards known to have one shape.
    pub(super) fn between(start: Board, goal: Board) -> Self {
        Self { start, goal, is_goal_assumed: false }
    }

    /// Why there is no solution, if there is none.
    pub(super) fn disproof(&self) -> Option<&'static str> {
        const PARITY: &str = "The start and the goal differ in parity, so no moves can join them.";
        // An assumed goal follows from the shape, so each shape's words are made once.
        static WITH_GOAL: [[OnceLock<String>; MAX_SIDE]; MAX_SIDE] =
            [const { [const { OnceLock::new() }; MAX_SIDE] }; MAX_SIDE];
        let with_goal = || {
            let rows = self.goal.lines().join(" / ");
            let goal = rows.split_whitespace().collect::<Vec<_>>().join(" ");
            format!(
                "{PARITY} The file gives no goal, so {goal} was assumed; the option `goal` gives another."
            )
        };
        let shape = self.goal.shape();
        let reason = &WITH_GOAL[shape.rows() - 1][shape.cols() - 1];
        (!self.is_solvable())
            .then(|| if self.is_goal_assumed { reason.get_or_init(with_goal) } else { PARITY })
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
