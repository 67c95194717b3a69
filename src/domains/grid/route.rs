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

impl GridRoute {
    #[inline]
    fn onward(&self, cell: Cell, last: Option<Direction>) -> u8 {
        self.grid.moves(cell) & !last.map_or(0, |last| last.opposite().bit())
    }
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
        Direction::each_in(self.onward(cell, last)).for_each(|way| visit(way, cell.step(way)));
        Ok(())
    }

    #[inline(always)]
    fn successors_without_detours(
        &self,
        &cell: &Cell,
        last: Option<Direction>,
        mut visit: impl FnMut(Direction, Cell),
    ) -> Searched<u64> {
        let onward = self.onward(cell, last);
        let detours =
            last.map_or(0, |last| last.detours(self.grid.moves(cell.step(last.opposite()))));
        // Written out, each direction's offset and cost are constants, and its branches its own.
        macro_rules! try_each {
            ($($way:ident)*) => {$(
                if onward & !detours & Direction::$way.bit() != 0 {
                    visit(Direction::$way, cell.step(Direction::$way));
                }
            )*};
        }
        try_each!(UpLeft Up UpRight Left Right DownLeft Down DownRight);
        Ok(onward.count_ones().into())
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
        let mut seen = vec![false; self.grid.len()];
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
        Some(self.grid.len())
    }

    #[inline]
    fn number(&self, &state: &Cell) -> usize {
        self.grid.index(state)
    }
}
