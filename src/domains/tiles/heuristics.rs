//! The built-in heuristics for tiles. None counts the blank.

use super::board::{Board, MAX_CELLS, Shape};
use super::cells::{Cells, Wide};
use super::problem::{NO_WAY, Slide, SlidingTiles, Way, is_one_word, ways};
use crate::search::path::tuned::{self, Inlined};
use crate::search::path::{Batches, Heuristic, Incremental, Path, Pure, batches};
use crate::search::{Monitor, Searched};

pub(crate) fn misplaced(board: &Board, goal: &Board) -> u32 {
    let pairs = board.tiles().iter().zip(goal.tiles());
    pairs.filter(|&(&tile, &wanted)| tile != 0 && tile != wanted).count() as u32
}

pub(crate) fn manhattan(board: &Board, goal: &Board) -> u32 {
    let homes = goal.places();
    let tiles = board.tiles().iter().enumerate().filter(|&(_, &tile)| tile != 0);
    tiles.map(|(cell, &tile)| board.shape().distance(cell, homes[usize::from(tile)].into())).sum()
}

pub(crate) fn linear_conflict(board: &Board, goal: &Board) -> u32 {
    manhattan(board, goal) + Lines::new(goal).detours(&Wide::pack(board))
}

/// A sum over the tiles of a cost that depends on the tile and its cell.
pub(crate) struct TileCosts {
    len: usize,
    /// By tile, then by cell.
    costs: Box<[[u8; SIDE]; SIDE]>,
}

/// A power of two, so that a mask replaces the bounds check.
const SIDE: usize = MAX_CELLS.next_power_of_two();

impl TileCosts {
    pub(crate) fn misplaced(goal: &Board) -> Self {
        Self::from_homes(goal, |cell, home| u32::from(cell != home))
    }

    pub(crate) fn manhattan(goal: &Board) -> Self {
        Self::from_homes(goal, |cell, home| goal.shape().distance(cell, home))
    }

    /// From costs by tile and then by cell, if they are all small whole numbers.
    pub(crate) fn from_table(len: usize, costs: &[f64]) -> Option<Self> {
        let are_small = costs.iter().all(|&cost| f64::from(cost as u8) == cost);
        are_small.then(|| Self::from_fn(len, |tile, cell| costs[tile * len + cell] as u8))
    }

    fn from_fn(len: usize, cost: impl Fn(usize, usize) -> u8) -> Self {
        let mut costs = Box::new([[0; SIDE]; SIDE]);
        for (tile, cell) in (0..len).flat_map(|tile| (0..len).map(move |cell| (tile, cell))) {
            costs[tile][cell] = cost(tile, cell);
        }
        Self { len, costs }
    }

    fn from_homes(goal: &Board, cost: impl Fn(usize, usize) -> u32) -> Self {
        let (len, homes) = (goal.shape().len(), goal.places());
        Self::from_fn(
            len,
            |tile, cell| if tile == 0 { 0 } else { cost(cell, homes[tile].into()) as u8 },
        )
    }

    #[inline]
    fn total(&self, state: &impl Cells) -> u32 {
        (0..self.len).map(|cell| self.cost(state.tile(cell), cell)).sum()
    }

    #[inline]
    fn cost(&self, tile: u8, cell: usize) -> u32 {
        self.costs[usize::from(tile) % SIDE][cell % SIDE].into()
    }
}

impl<C: Cells> Inlined<SlidingTiles<C>> for TileCosts {
    type Value = u32;

    #[inline]
    fn value(&self, state: &C) -> u32 {
        self.total(state)
    }

    #[inline]
    fn value_after(&self, before: u32, slide: Slide, state: &C) -> u32 {
        let tile = state.tile(slide.from.into());
        before + self.cost(tile, slide.from.into()) - self.cost(tile, slide.to.into())
    }
}

impl<C: Cells> Heuristic<SlidingTiles<C>> for TileCosts {
    fn estimate(&self, state: &C) -> Searched<f64> {
        Ok(self.total(state).into())
    }

    fn update(&self, before: f64, slide: Slide, state: &C) -> Searched<f64> {
        Ok(self.value_after(before as u32, slide, state).into())
    }

    fn tuned_astar(
        &self,
        problem: &SlidingTiles<C>,
        monitor: &mut Monitor,
    ) -> Option<Searched<Path<SlidingTiles<C>>>> {
        if const { is_one_word::<C>() } { Some(tuned::astar(problem, self, monitor)) } else { None }
    }

    fn batches<'a>(
        &'a self,
        problem: &'a SlidingTiles<C>,
    ) -> Option<Box<dyn Batches<SlidingTiles<C>> + 'a>> {
        let tiles = C::CAPACITY.next_power_of_two();
        let mut changes = vec![0; ways::<C>() * tiles];
        // A dummy successor must get an estimate above any bound.
        changes[usize::from(NO_WAY) * tiles..][..tiles].fill(u32::MAX / 2);
        for slide in Slide::all(problem.shape()) {
            let row = &mut changes[usize::from(slide.way()) * tiles..][..self.len];
            for (change, tile) in row.iter_mut().zip(0..) {
                *change = self
                    .cost(tile, slide.from.into())
                    .wrapping_sub(self.cost(tile, slide.to.into()));
            }
        }
        Some(batches(problem, Changes { costs: self, changes }))
    }
}

/// What each slide of each tile adds to the sum.
struct Changes<'a> {
    costs: &'a TileCosts,
    changes: Vec<u32>,
}

impl<C: Cells> Incremental<SlidingTiles<C>> for Changes<'_> {
    type Value = u32;
    type Memo = u32;

    fn begin(&self, state: &C) -> u32 {
        self.costs.total(state)
    }

    #[inline(always)]
    fn advance(&self, total: &mut u32, way: Way, slide: Slide, state: &C) {
        let tiles = C::CAPACITY.next_power_of_two();
        let (index, len) = (
            usize::from(way) * tiles + usize::from(state.tile(slide.from.into())),
            ways::<C>() * tiles,
        );
        *total = total.wrapping_add(self.changes[..len][index % len]);
    }

    #[inline(always)]
    fn settle(&self, total: &mut u32) -> Option<u32> {
        Some(*total)
    }
}

/// Manhattan distance, plus two moves for each tile that must leave its line to let others pass
/// (Hansson, Mayer and Yung, "Criticizing solutions to relaxed models yields powerful admissible
/// heuristics", 1992).
pub(crate) struct LinearConflict {
    distances: TileCosts,
    lines: Lines,
}

impl LinearConflict {
    pub(crate) fn new(goal: &Board) -> Self {
        Self { distances: TileCosts::manhattan(goal), lines: Lines::new(goal) }
    }
}

impl<C: Cells> Inlined<SlidingTiles<C>> for LinearConflict {
    type Value = u32;

    fn value(&self, state: &C) -> u32 {
        self.distances.total(state) + self.lines.detours(state)
    }

    /// A move keeps the order within the line along which it goes. Of the two lines that it
    /// crosses, only the tile's own can change.
    #[inline]
    fn value_after(&self, before: u32, slide: Slide, state: &C) -> u32 {
        let estimate = self.distances.value_after(before, slide, state);
        let (from, to) = (usize::from(slide.from), usize::from(slide.to));
        let across = usize::from(from.abs_diff(to) == 1);
        let own = self.lines.homes[usize::from(state.tile(from))][across];
        if own != self.lines.cells[from][across] && own != self.lines.cells[to][across] {
            return estimate;
        }
        let detours = |state: &C| self.lines.detours_in(state, across, own);
        estimate + detours(state) - detours(&state.slide(from, to))
    }
}

impl<C: Cells> Heuristic<SlidingTiles<C>> for LinearConflict {
    fn estimate(&self, state: &C) -> Searched<f64> {
        Ok(self.value(state).into())
    }

    fn update(&self, before: f64, slide: Slide, state: &C) -> Searched<f64> {
        Ok(self.value_after(before as u32, slide, state).into())
    }

    fn batches<'a>(
        &'a self,
        problem: &'a SlidingTiles<C>,
    ) -> Option<Box<dyn Batches<SlidingTiles<C>> + 'a>> {
        Some(batches(problem, Pure(self)))
    }
}

/// Rows (axis 0) and columns (axis 1).
struct Lines {
    shape: Shape,
    /// The row and column of each cell.
    cells: [[u8; 2]; MAX_CELLS],
    /// The row and column of each tile in the goal; no line at all for the blank.
    homes: [[u8; 2]; MAX_CELLS],
}

impl Lines {
    fn new(goal: &Board) -> Self {
        let shape = goal.shape();
        let cells = std::array::from_fn(|cell| [shape.row(cell) as u8, shape.col(cell) as u8]);
        let mut homes = goal.places().map(|home| cells[usize::from(home)]);
        homes[0] = [u8::MAX; 2];
        Self { shape, cells, homes }
    }

    fn detours(&self, state: &impl Cells) -> u32 {
        let along = |axis: usize, lines: usize| {
            (0..lines as u8).map(|line| self.detours_in(state, axis, line)).sum::<u32>()
        };
        along(0, self.shape.rows()) + along(1, self.shape.cols())
    }

    /// Of the tiles that are in their own line, the longest run in the right order may stay, and
    /// each of the others takes two more moves. Counting two for each pair in conflict would
    /// overestimate.
    #[inline]
    fn detours_in(&self, state: &impl Cells, axis: usize, line: u8) -> u32 {
        let (rows, cols) = (self.shape.rows(), self.shape.cols());
        let (first, step, len) = match axis {
            0 => (usize::from(line) * cols, 1, cols),
            _ => (usize::from(line), cols, rows),
        };
        // Patience sorting: a set bit is the least end of a rising run, one for each length.
        let (mut ends, mut leaving): (u32, u32) = (0, 0);
        for i in 0..len {
            let home = self.homes[usize::from(state.tile(first + i * step))];
            if home[axis] == line {
                let end = 1 << home[1 - axis];
                let larger = ends & !(end - 1);
                leaving += u32::from(larger != 0);
                ends ^= end | (larger & larger.wrapping_neg());
            }
        }
        2 * leaving
    }
}
