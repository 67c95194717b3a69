//! A puzzle as a path problem.

use super::board::Shape;
use super::cells::Cells;
use super::puzzle::Puzzle;
use crate::search::Searched;
use crate::search::path::Problem;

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
    /// For each cell, the cells beside it, and how many they are.
    beside: Vec<([u8; 4], u8)>,
}

impl<C: Cells> SlidingTiles<C> {
    /// The board must have no more cells than `C` holds.
    pub(crate) fn new(puzzle: Puzzle) -> Self {
        let shape = puzzle.start().shape();
        let list = |cell: usize| {
            let (mut cells, mut len) = ([0; 4], 0);
            for other in shape.beside(cell) {
                cells[usize::from(len)] = other as u8;
                len += 1;
            }
            (cells, len)
        };
        Self { puzzle, goal: C::pack(puzzle.goal()), beside: (0..shape.len()).map(list).collect() }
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
        let (cells, len) = &self.beside[usize::from(from)];
        for &to in cells.iter().take((*len).into()).filter(|&&to| to != back) {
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
