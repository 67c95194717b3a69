//! A puzzle as the subject of a search.

use std::sync::Arc;

use rhai::Dynamic;

use super::board::AnyBoard;
use super::patterns::Database;
use super::per_tile::Costs;
use super::{fastest, layout};
use crate::domains::tiles::{
    Cells, LinearConflict, Packed, Puzzle, Slide, SlidingTiles, TileCosts, Wide,
};
use crate::jit::{Input, Runner};
use crate::script::interface::{Argument, Call};
use crate::script::runtime::Fallible;
use crate::script::solving::{Domain, PathSubject, Prepared, WithHeuristic};
use crate::search::path::{Path, Sweeper, sweeper};
use crate::search::{Monitor, Searched};

/// The problem, in the smallest states that hold its boards.
pub(crate) fn subject(puzzle: Puzzle) -> Box<dyn PathSubject> {
    if puzzle.start().shape().len() <= Packed::CAPACITY {
        Box::new(SlidingTiles::<Packed>::new(puzzle))
    } else {
        Box::new(SlidingTiles::<Wide>::new(puzzle))
    }
}

impl<C: Cells> Domain for SlidingTiles<C> {
    const NAME: &'static str = "sliding tiles";

    fn state_value(&self, state: &C) -> Dynamic {
        Dynamic::from(state.unpack(self.shape()))
    }

    fn state_of(&self, value: &Dynamic, call: &Call) -> Fallible<C> {
        match AnyBoard::read(value, call)? {
            Some(AnyBoard(board)) if board.shape() == self.shape() => Ok(C::pack(&board)),
            _ => call.reject(&format!("a state of this puzzle is a {} board", self.shape()), value),
        }
    }

    fn label(&self, slide: Slide, _: &C) -> Dynamic {
        slide.direction().into()
    }

    fn goal_value(&self) -> Dynamic {
        Dynamic::from(*self.puzzle().goal())
    }

    fn input(&self) -> Option<Input> {
        Some(Input::Record(layout::layout(self.shape())))
    }

    #[inline]
    fn with_words<R>(&self, state: &C, _: &Input, read: impl FnOnce(&[i64]) -> R) -> Option<R> {
        Some(layout::with_words(state, self.shape(), read))
    }

    fn sweeper<'a>(&'a self, code: &'a Runner) -> Option<Box<dyn Sweeper<Self> + 'a>> {
        Some(sweeper(self, layout::Compiled { shape: self.shape(), code }))
    }

    fn standard_heuristic(&self) -> &'static str {
        "manhattan"
    }

    fn with_built_in<W: WithHeuristic<Self>>(
        &self,
        name: &str,
        work: W,
        _: &Call,
    ) -> Fallible<Option<W::Output>> {
        let goal = self.puzzle().goal();
        Ok(match name {
            "misplaced" => Some(work.run(TileCosts::misplaced(goal))),
            "manhattan" => Some(work.run(TileCosts::manhattan(goal))),
            "linear_conflict" => Some(work.run(LinearConflict::new(goal))),
            _ => None,
        })
    }

    fn with_prepared<W: WithHeuristic<Self>>(
        &self,
        prepared: &Prepared,
        work: W,
    ) -> Option<W::Output> {
        if let Some(costs) = prepared.downcast_ref::<Costs>() {
            return Some(costs.run(self, work));
        }
        Some(match prepared.downcast_ref::<Database>()? {
            Some(database) => work.run(Arc::clone(database)),
            None => work.run(TileCosts::manhattan(self.puzzle().goal())),
        })
    }

    fn fastest(
        &self,
        threads: usize,
        call: &Call,
        monitor: &mut Monitor,
    ) -> Option<Searched<Path<Self>>> {
        Some(fastest::solve(self, threads, call, monitor))
    }
}
