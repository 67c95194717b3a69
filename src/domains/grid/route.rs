//! Getting from one cell to another, a step at a time, as a path problem.

use std::f64::consts::SQRT_2;
use std::sync::Arc;

use super::direction::Direction;
use super::map::{Cell, Grid};
use crate::search::Searched;
use crate::search::path::Problem;

/// Neither end is a wall.
#[derive(Clone, PartialEq)]
pub(crate) struct GridRoute {
    pub(crate) grid: Arc<Grid>,
    pub(crate) from: Cell,
    pub(crate) to: Cell,
}

impl Problem for GridRoute {
    type State = Cell;
    type Action = Direction;
    type Cost = f64;

    fn start(&self) -> Cell {
        self.from
    }

    #[inline]
    fn is_goal(&self, &state: &Cell) -> Searched<bool> {
        Ok(state == self.to)
    }

    #[inline]
    fn successors(
        &self,
        &cell: &Cell,
        last: Option<Direction>,
        mut visit: impl FnMut(Direction, Cell),
    ) -> Searched<()> {
        let back = last.map_or(0, |direction| direction.opposite().bit());
        for direction in Direction::each_in(self.grid.moves(cell) & !back) {
            visit(direction, cell.step(direction));
        }
        Ok(())
    }

    #[inline]
    fn cost(&self, direction: Direction) -> f64 {
        direction.cost()
    }

    /// With the true root of 2, and the same to the last bit for any order of the steps.
    fn total_cost(&self, steps: &[Direction]) -> f64 {
        let diagonal = steps.iter().filter(|step| step.is_diagonal()).count();
        (steps.len() - diagonal) as f64 + diagonal as f64 * SQRT_2
    }

    fn is_solvable(&self) -> Option<bool> {
        let mut seen = vec![false; self.grid.width() * self.grid.height()];
        let mut stack = vec![self.from];
        while let Some(cell) = stack.pop() {
            if cell == self.to {
                return Some(true);
            }
            let next = Direction::each_in(self.grid.moves(cell)).map(|way| cell.step(way));
            stack.extend(next.filter(|&c| !std::mem::replace(&mut seen[self.grid.index(c)], true)));
        }
        Some(false)
    }

    fn numbered_states(&self) -> Option<usize> {
        Some(self.grid.width() * self.grid.height())
    }

    #[inline]
    fn number(&self, &state: &Cell) -> usize {
        self.grid.index(state)
    }
}
