//! A puzzle as a path problem.

use super::board::Shape;
use super::cells::Cells;
use super::puzzle::Puzzle;
use crate::search::Searched;
use crate::search::path::{Problem, Regular};

/// The blank goes `from` one cell `to` another, and the tile there goes the other way.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Slide {
    pub(super) from: u8,
    pub(super) to: u8,
}

impl Slide {
    pub(crate) fn direction(self) -> &'static str {
        match i16::from(self.to) - i16::from(self.from) {
            -1 => "left",
            1 => "right",
            ..=0 => "up",
            _ => "down",
        }
    }
}

pub(crate) struct SlidingTiles<C> {
    puzzle: Puzzle,
    goal: C,
    /// For each cell, the cells beside it, padded with the cell itself. Any byte is an index.
    beside: [[u8; 4]; 256],
}

impl<C: Cells> SlidingTiles<C> {
    /// The board must have no more cells than `C` holds.
    pub(crate) fn new(puzzle: Puzzle) -> Self {
        let shape = puzzle.start().shape();
        let mut beside = [[0; 4]; 256];
        for (cell, slots) in beside.iter_mut().enumerate().take(shape.len()) {
            let cells = shape.beside(cell).chain(std::iter::repeat(cell));
            slots.iter_mut().zip(cells).for_each(|(slot, other)| *slot = other as u8);
        }
        Self { puzzle, goal: C::pack(puzzle.goal()), beside }
    }

    pub(crate) fn puzzle(&self) -> &Puzzle {
        &self.puzzle
    }

    pub(crate) fn shape(&self) -> Shape {
        self.puzzle.start().shape()
    }
}

impl<C: Cells> Problem for SlidingTiles<C> {
    type State = C;
    type Action = Slide;
    type Cost = u32;

    // The shortest cycle has twelve moves: looking for them costs more than it saves.
    const CHECK_CYCLES: bool = false;

    fn start(&self) -> C {
        C::pack(self.puzzle.start())
    }

    #[inline]
    fn is_goal(&self, state: &C) -> Searched<bool> {
        Ok(*state == self.goal)
    }

    #[inline]
    fn successors(
        &self,
        state: &C,
        last: Option<Slide>,
        mut visit: impl FnMut(Slide, C),
    ) -> Searched<()> {
        let (back, from) = last.map_or_else(|| (u8::MAX, state.blank() as u8), |s| (s.from, s.to));
        for to in self.beside[usize::from(from)].into_iter().filter(|&to| to != back && to != from)
        {
            visit(Slide { from, to }, state.slide(to.into(), from.into()));
        }
        Ok(())
    }

    #[inline]
    fn cost(&self, _: Slide) -> u32 {
        1
    }

    fn disproof(&self) -> Option<&'static str> {
        (!self.puzzle.is_solvable())
            .then_some("The start and the goal differ in parity, so no moves can join them.")
    }

    fn is_solvable(&self) -> Option<bool> {
        Some(self.puzzle.is_solvable())
    }
}

impl<C: Cells> Regular for SlidingTiles<C> {
    /// The fourth neighbour takes the slot of the one that leads back.
    #[inline(always)]
    fn successor(&self, state: &C, last: Slide, slot: usize) -> (bool, Slide, C) {
        let (from, beside) = (last.to, &self.beside[usize::from(last.to)]);
        let to =
            std::hint::select_unpredictable(beside[slot] == last.from, beside[3], beside[slot]);
        (to != from, Slide { from, to }, state.slide(to.into(), from.into()))
    }

    fn goal(&self) -> C {
        self.goal
    }
}
