//! A heuristic that is a sum over the tiles, of a function that is called before the search.

use std::rc::Rc;
use std::sync::Arc;

use rhai::{Dynamic, FnPtr, NativeCallContext};

use crate::domains::tiles::{Board, Cells, Puzzle, SlidingTiles, TileCosts};
use crate::script::interface::{Call, Callback, Registry, functions};
use crate::script::runtime::{Fallible, INF, OrFail, context, count, fail, number, real_of};
use crate::script::solving::{GoalTables, Heuristic, SharedHeuristic, Special};
use crate::search::path::FromFn;

pub(super) fn register(registry: &mut Registry) {
    registry.functions(bindings());
}

/// By tile, then by cell.
pub(super) struct Costs(Arc<[f64]>);

impl Costs {
    pub(super) fn heuristic<C: Cells>(
        &self,
        problem: &SlidingTiles<C>,
    ) -> SharedHeuristic<SlidingTiles<C>> {
        let (len, costs) = (problem.shape().len(), Arc::clone(&self.0));
        if let Some(table) = TileCosts::from_table(len, &costs) {
            return Arc::new(table);
        }
        // Updating a sum of floats would let rounding build up along a path, so it is made afresh.
        Arc::new(FromFn(move |state: &C| {
            let sum: f64 =
                (0..len).map(|cell| costs[usize::from(state.tile(cell)) * len + cell]).sum();
            Ok(if sum < INF as f64 { sum } else { f64::INFINITY })
        }))
    }
}

struct PerTile(Callback);

impl PerTile {
    /// The blank is not a tile, and costs nothing.
    fn cost(
        &self,
        [tile, cell]: [usize; 2],
        goal: &Dynamic,
        caller: &NativeCallContext,
    ) -> Fallible<f64> {
        if tile == 0 {
            return Ok(0.0);
        }
        let rule = "the function of per_tile must return a number >= 0";
        let checked = |value: Dynamic| match real_of(&value) {
            Some(cost) if cost >= 0.0 => Ok(cost.abs()),
            _ if value.is_unit() => fail(format!("{rule}, but this one returned nothing")),
            _ => fail(format!("{rule}, not {value:?}")),
        };
        let cost = self.0.call(caller, [count(tile), count(cell), goal.clone()]).and_then(checked);
        cost.map_err(|error| {
            context(error, format!("per_tile was asking about tile {tile} in cell {cell}"))
        })
    }
}

impl Special for PerTile {
    fn label(&self) -> String {
        "per_tile".to_owned()
    }

    fn prepare(&self, goal: &Dynamic, call: &Call) -> Fallible<Option<GoalTables>> {
        let Some(len) = goal.read_lock::<Board>().map(|goal| goal.shape().len()) else {
            return Ok(None);
        };
        let entries = (0..len * len).map(|i| self.cost([i / len, i % len], goal, call.context));
        let costs = call.callbacks.uncounted(call.session, || entries.collect::<Fallible<_>>())?;
        Ok(Some(Arc::new(Costs(costs))))
    }

    fn function(&self) -> Option<&FnPtr> {
        Some(self.0.function())
    }

    fn evaluate(
        &self,
        caller: &NativeCallContext,
        state: &Dynamic,
        goal: &Dynamic,
    ) -> Fallible<Dynamic> {
        let board = |value: &Dynamic| match value.read_lock::<Board>() {
            Some(board) => Ok(*board),
            None => fail("a per_tile heuristic takes boards"),
        };
        let goal = (!goal.is_unit()).then(|| board(goal)).transpose()?;
        let puzzle = Puzzle::new(board(state)?, goal).or_fail()?;
        let (tiles, goal) = (puzzle.start().tiles().iter(), Dynamic::from(*puzzle.goal()));
        let costs =
            tiles.enumerate().map(|(cell, &tile)| self.cost([tile.into(), cell], &goal, caller));
        Ok(number(costs.sum::<Fallible<f64>>()?.min(INF as f64)))
    }
}

functions!(
    /// A heuristic for sliding tiles that adds up a cost for each tile, the blank left out. The
    /// function takes `(tile, cell, goal)`. It is called once for each tile and cell before a
    /// search, which then runs as fast as with `manhattan` if the costs are small whole numbers.
    /// ```
    /// let rows = per_tile(|tile, cell, goal| abs(cell / goal.cols - goal.row_of(tile)));
    /// assert_eq(astar(puzzle("724506831"), rows).steps, 20);
    /// ```
    fn per_tile(call: &Call, cost: FnPtr) -> Fallible<FnPtr> {
        let forms: [&[&str]; 2] = [&["tile", "cell", "goal"], &["tile", "cell"]];
        let callback = Callback::new(cost, "the function of per_tile", &forms, call)?;
        Ok(Heuristic::Special(Rc::new(PerTile(callback))).into_function())
    }
);
