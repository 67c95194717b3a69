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
use crate::script::solving::{
    BuiltIn, Domain, GoalTables, Identity, Searchable, SharedHeuristic, Subject, needs_script,
};
use crate::search::path::{Batches, Path, batches};
use crate::search::{Monitor, Searched};

impl Subject for Puzzle {
    /// The problem, in the smallest states that hold its boards.
    fn searchable(&self) -> Searchable {
        Searchable::Problem(if self.start().shape().len() <= Packed::CAPACITY {
            Box::new(SlidingTiles::<Packed>::new(*self))
        } else {
            Box::new(SlidingTiles::<Wide>::new(*self))
        })
    }

    fn identity(&self) -> Identity {
        Identity::Json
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

    fn batches<'a>(&'a self, code: &'a Runner) -> Option<Box<dyn Batches<Self> + 'a>> {
        Some(batches(self, layout::Compiled { shape: self.shape(), code }))
    }

    fn is_consistent(&self, _: BuiltIn) -> bool {
        true
    }

    fn is_undirected(&self) -> bool {
        true
    }

    fn standard_heuristic(&self) -> BuiltIn {
        BuiltIn::Manhattan
    }

    fn built_in(&self, which: BuiltIn, _: &Call) -> Fallible<Option<SharedHeuristic<Self>>> {
        let goal = self.puzzle().goal();
        Ok(match which {
            BuiltIn::Misplaced => Some(Arc::new(TileCosts::misplaced(goal))),
            BuiltIn::Manhattan => Some(Arc::new(TileCosts::manhattan(goal))),
            BuiltIn::LinearConflict => Some(Arc::new(LinearConflict::new(goal))),
            _ => None,
        })
    }

    fn special(&self, prepared: &GoalTables) -> Option<SharedHeuristic<Self>> {
        if let Some(costs) = prepared.downcast_ref::<Costs>() {
            return Some(costs.heuristic(self));
        }
        Some(match prepared.downcast_ref::<Database>()? {
            Database::Tables(database) => database.clone(),
            Database::Manhattan => Arc::new(TileCosts::manhattan(self.puzzle().goal())),
            Database::LinearConflict => Arc::new(LinearConflict::new(self.puzzle().goal())),
        })
    }

    fn shares_heuristics_with(&self, other: &Self) -> bool {
        self.puzzle().goal() == other.puzzle().goal()
    }

    /// It needs the session's tables, and spreads itself over the cores.
    fn fastest(
        &self,
        threads: usize,
        call: Option<&Call>,
        monitor: &mut Monitor,
    ) -> Option<Searched<Path<Self>>> {
        Some(
            call.ok_or_else(needs_script)
                .and_then(|call| fastest::solve(self, threads, call, monitor)),
        )
    }
}
