//! Connect Four.

use std::cell::RefCell;

use serde_json::{Value as Json, json};

use crate::domains::connect_four::{self, COLS, ConnectFour, ROWS, Solver};
use crate::script::interface::{Registry, Text, functions};
use crate::script::runtime::{Fallible, OrFail, fail};
use crate::script::solving::{Analysis, BuiltInGame, GameJob, Position};
use crate::search::game::{Decision, Player};

pub(super) fn register(registry: &mut Registry) {
    registry.functions(bindings());
}

/// Large enough for the empty board, and small enough to stay mostly in a processor's cache.
const SOLVER_BYTES: usize = 16 << 20;

thread_local! {
    /// Kept between calls, since the positions of one game share most of their work.
    static SOLVER: RefCell<Option<Solver>> = const { RefCell::new(None) };
}

impl BuiltInGame for ConnectFour {
    const RULES: Self = Self;
    const MOVE: &'static str = "column";
    const HAS_DISCS: bool = true;

    fn size(_: &Self::Position) -> [usize; 2] {
        [ROWS, COLS]
    }

    fn mark(position: &Self::Position, cell: usize) -> Option<Player> {
        position.mark(cell)
    }

    fn check_move(position: &Self::Position, column: i64) -> Fallible<usize> {
        match column {
            1..=7 if position.mark(column as usize - 1).is_none() => Ok(column as usize),
            1..=7 => fail(format!("column {column} is full")),
            _ => fail(format!("there is no column {column}: the columns are 1 to 7")),
        }
    }

    fn brief(position: &Self::Position) -> String {
        format!("connect_four() at {}", Self::rows(position, "").join("/"))
    }

    fn to_json(position: &Self::Position) -> Json {
        json!({ "rows": Self::rows(position, ""), "mover": Self::mover(position) })
    }

    fn with_choices(position: &Self::Position) -> String {
        format!("{}\n1 2 3 4 5 6 7\n", Self::rows(position, " ").join("\n"))
    }

    fn solve(&position: &Self::Position, job: &GameJob) -> Option<Fallible<Analysis>> {
        let mut score = 0;
        let analysis = job.analyse(&Self, |monitor| {
            let line;
            (score, line) = SOLVER.with_borrow_mut(|kept| match kept {
                Some(solver) => solver.solve(position, monitor),
                None if monitor.reserve(2 * SOLVER_BYTES).is_ok() => {
                    kept.insert(Solver::new(SOLVER_BYTES)).solve(position, monitor)
                }
                None => Solver::new(SOLVER_BYTES / 64).solve(position, monitor),
            })?;
            let value = (score.signum() * i32::from(position.turn().sign())).into();
            Ok(Decision { value, exact: true, line, depth: None })
        });
        Some(analysis.map(|analysis| Analysis { score: Some(score), ..analysis }))
    }
}

functions!(
    /// Connect Four: the empty board, or the position after some moves. A move is a column, from 1
    /// to 7. As in every game, cells, and the rows and columns of `at`, count from 0 at the top left.
    /// ```
    /// let pos = connect_four("44");
    /// assert_eq([pos.at(5, 3), pos.at(4, 3), pos.turn], [1, -1, 1]);
    /// ```
    fn connect_four(moves: Option<Text>) -> Fallible<Position> {
        connect_four::Position::after(moves.as_deref().unwrap_or(""))
            .map(ConnectFour::value)
            .or_fail()
    }
);
