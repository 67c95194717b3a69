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

/// A step brings along what its next expansion will ask of the grid, which by then has left the
/// cache.
#[derive(Clone, Copy)]
#[repr(align(4))]
pub(crate) struct Step {
    pub(crate) way: Direction,
    /// The moves from the cell that it reaches, but for the one back.
    onward: u8,
    /// Those of them that lead where no single step from the cell that it left does.
    fresh: u8,
}

impl GridRoute {
    #[inline(always)]
    pub(super) fn step(&self, from: Cell, way: Direction) -> (Step, Cell) {
        let to = from.step(way);
        let onward = self.grid.moves(to) & !way.opposite().bit();
        (Step { way, onward, fresh: onward & !way.detours(self.grid.moves(from)) }, to)
    }
}

impl Problem for GridRoute {
    type State = Cell;
    type Action = Step;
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
        last: Option<Step>,
        mut visit: impl FnMut(Step, Cell),
    ) -> Searched<()> {
        let onward = last.map_or_else(|| self.grid.moves(cell), |last| last.onward);
        for (step, next) in Direction::each_in(onward).map(|way| self.step(cell, way)) {
            visit(step, next);
        }
        Ok(())
    }

    #[inline(always)]
    fn successors_without_detours(
        &self,
        &cell: &Cell,
        last: Option<Step>,
        mut visit: impl FnMut(Step, Cell),
    ) -> Searched<u64> {
        let [onward, fresh] =
            last.map_or_else(|| [self.grid.moves(cell); 2], |last| [last.onward, last.fresh]);
        // Written out, each direction's offset and cost are constants, and its branches its own.
        macro_rules! try_each {
            ($($way:ident)*) => {$(
                if fresh & Direction::$way.bit() != 0 {
                    let (step, next) = self.step(cell, Direction::$way);
                    visit(step, next);
                }
            )*};
        }
        try_each!(UpLeft Up UpRight Left Right DownLeft Down DownRight);
        Ok(onward.count_ones().into())
    }

    #[inline]
    fn cost(&self, step: Step) -> f64 {
        step.way.cost()
    }

    /// With the true root of 2, and the same to the last bit for any order of the steps.
    fn total_cost(&self, steps: &[Step]) -> f64 {
        let diagonal = steps.iter().filter(|step| step.way.is_diagonal()).count();
        (steps.len() - diagonal) as f64 + diagonal as f64 * SQRT_2
    }

    /// Water can be left but not entered, so a grid that has any is not the same backwards.
    fn reversed(&self) -> Option<Self> {
        (!self.grid.has_water()).then(|| Self {
            grid: Arc::clone(&self.grid),
            from: self.to,
            to: self.from,
        })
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
