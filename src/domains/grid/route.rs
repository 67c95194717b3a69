//! Getting from one cell to another, a step at a time, as a path problem.

use std::f64::consts::SQRT_2;
use std::sync::Arc;

use super::direction::{DIAGONAL, Direction};
use super::map::{Cell, Grid};
use crate::domains::reach::reaches_goal;
use crate::search::path::Problem;
use crate::search::path::tuned::Cheap;
use crate::search::{Monitor, Searched};

/// Neither end is a wall.
#[derive(Clone, PartialEq)]
pub(crate) struct GridRoute {
    pub(crate) grid: Arc<Grid>,
    pub(crate) from: Cell,
    pub(crate) to: Cell,
    /// Whether it is another route run backwards, so that a step pays for the cell that it leaves.
    is_backward: bool,
}

/// A move, and the kind of cell that it pays for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Step {
    pub(crate) way: Direction,
    kind: u8,
}

impl Step {
    /// A move on a grid without costs.
    #[inline(always)]
    pub(super) fn plain(way: Direction) -> Self {
        Self { way, kind: 0 }
    }
}

impl GridRoute {
    pub(crate) fn new(grid: Arc<Grid>, from: Cell, to: Cell) -> Self {
        Self { grid, from, to, is_backward: false }
    }

    /// Visits the steps from a cell in a set of directions.
    #[inline(always)]
    fn each_step(&self, cell: Cell, ways: u8, mut visit: impl FnMut(Step, Cell)) {
        for way in Direction::each_in(ways) {
            let next = cell.step(way);
            visit(
                Step { way, kind: self.grid.kind(if self.is_backward { cell } else { next }) },
                next,
            );
        }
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
        visit: impl FnMut(Step, Cell),
    ) -> Searched<()> {
        let onward = self.grid.moves(cell) & !last.map_or(0, |last| last.way.opposite().bit());
        self.each_step(cell, onward, visit);
        Ok(())
    }

    #[inline(always)]
    fn successors_without_detours(
        &self,
        &cell: &Cell,
        last: Option<Step>,
        mut visit: impl FnMut(Step, Cell),
    ) -> Searched<u64> {
        let moves = self.grid.moves(cell);
        let [onward, useful] = last.map_or([moves; 2], |Step { way, .. }| {
            [moves & !way.opposite().bit(), way.without_detours(moves)]
        });
        // Where cells differ in cost, two straight steps may be cheaper than one diagonal.
        if self.grid.has_costs() {
            self.each_step(cell, onward, visit);
            return Ok(onward.count_ones().into());
        }
        // The loop is unrolled, so that each direction's offset and cost are constants, and the
        // processor predicts each direction's branches separately.
        macro_rules! try_each {
            ($($way:ident)*) => {$(
                if useful & Direction::$way.bit() != 0 {
                    visit(Step::plain(Direction::$way), cell.step(Direction::$way));
                }
            )*};
        }
        try_each!(UpLeft Up UpRight Left Right DownLeft Down DownRight);
        Ok(onward.count_ones().into())
    }

    #[inline]
    fn cost(&self, Step { way, kind }: Step) -> f64 {
        match kind {
            0 => way.cost(),
            _ => self.grid.cost_of(kind) * if way.is_diagonal() { SQRT_2 } else { 1.0 },
        }
    }

    /// Without costs, the search counts with a rounded root of 2, and this with the true one. Adding
    /// up the straight and the diagonal steps apart makes the result the same for any order of them.
    fn total_cost(&self, steps: &[Step]) -> f64 {
        let mut sums = [0.0; 2];
        for step in steps {
            sums[usize::from(step.way.is_diagonal())] += self.grid.cost_of(step.kind);
        }
        sums[0] + sums[1] * SQRT_2
    }

    /// `DIAGONAL` is an odd number of parts in 2^29, so the fraction of a sum of steps tells how many
    /// of them are diagonal. Any other number is left as it is.
    fn as_reported(&self, cost: f64) -> f64 {
        const PARTS: u64 = 1 << 29;
        /// Times the parts in `DIAGONAL`, it leaves 1 modulo `PARTS`.
        const INVERSE: u64 = 27_332_613;
        let diagonal = (((cost * PARTS as f64) as u64).wrapping_mul(INVERSE) % PARTS) as f64;
        let straight = cost - diagonal * DIAGONAL;
        if !self.grid.has_costs() && straight >= 0.0 && straight.fract() == 0.0 {
            straight + diagonal * SQRT_2
        } else {
            cost
        }
    }

    fn least_step(&self) -> f64 {
        self.grid.least_cost()
    }

    /// Water can be left but not entered, so a grid that has any is not the same backwards.
    fn reversed(&self) -> Option<Self> {
        (!self.grid.has_water()).then(|| Self {
            grid: Arc::clone(&self.grid),
            from: self.to,
            to: self.from,
            is_backward: !self.is_backward,
        })
    }

    fn is_solvable(&self, monitor: &Monitor) -> Option<bool> {
        reaches_goal(self, monitor)
    }

    fn numbered_states(&self) -> Option<usize> {
        Some(self.grid.len())
    }

    #[inline]
    fn number(&self, &state: &Cell) -> usize {
        self.grid.index(state)
    }
}

impl Cheap for GridRoute {
    const MAX_SUCCESSORS: usize = Direction::ALL.len();
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::domains::grid::Movement;
    use crate::domains::grid::Terrain::{Land, Wall, Water};

    #[test]
    fn what_is_left_out_as_a_detour_is_one_in_every_neighbourhood() {
        let (middle, mut left_out) = (Cell { x: 1, y: 1 }, 0);
        let movements = [Movement::Straight, Movement::Diagonal, Movement::CuttingCorners];
        for (n, movement) in (0..3_usize.pow(9)).flat_map(|n| movements.map(|it| (n, it))) {
            let terrain = (0..9).map(|cell| [Land, Water, Wall][n / 3_usize.pow(cell) % 3]);
            let grid = Arc::new(Grid::new(3, terrain.collect(), movement));
            let route = GridRoute::new(grid, middle, middle);
            let after = |cell: Cell, last: Option<Direction>| {
                let mut cells = Vec::new();
                assert!(
                    route
                        .successors(&cell, last.map(Step::plain), |_, next| cells.push(next))
                        .is_ok()
                );
                cells
            };
            for way in Direction::ALL {
                let instead = after(middle.step(way.opposite()), None);
                if instead.contains(&middle) {
                    let mut all = after(middle, Some(way));
                    let len = all.len() as u64;
                    let visit = |_, next| all.retain(|&cell| cell != next);
                    let count =
                        route.successors_without_detours(&middle, Some(Step::plain(way)), visit);
                    assert_eq!(count.ok(), Some(len));
                    assert!(all.iter().all(|cell| instead.contains(cell)));
                    left_out += all.len();
                }
            }
        }
        assert!(left_out > 0);
    }
}
