//! Tic-tac-toe, and other games of k marks in a row.

use serde_json::{Value as Json, json};

use crate::domains::mnk::{self, Mnk, Player};
use crate::formats::tictactoe::{parse_mover, parse_position};
use crate::script::interface::{Registry, Text, functions, index};
use crate::script::runtime::{Fallible, OrFail, fail};
use crate::script::solving::{BuiltInGame, Position};

pub(super) fn register(registry: &mut Registry) {
    registry.functions(bindings());
}

impl BuiltInGame for Mnk {
    const RULES: Self = Self;
    const MOVE: &'static str = "cell";
    const CHOICE: &'static str = "free cell";

    fn size(position: &mnk::Position) -> [usize; 2] {
        [position.shape()[0], position.shape()[1]]
    }

    fn mark(position: &mnk::Position, cell: usize) -> Option<Player> {
        position.mark(cell)
    }

    fn check_move(position: &mnk::Position, number: i64) -> Fallible<usize> {
        let cell = index("cell", number, Self::size(position).iter().product())?;
        position.mark(cell).map_or(Ok(cell), |_| fail(format!("cell {cell} is taken")))
    }

    fn brief(position: &mnk::Position) -> String {
        let rows = Self::rows(position, "");
        match position.shape() {
            [3, 3, 3] => format!("tictactoe(\"{}\", \"{}\")", rows.concat(), Self::mover(position)),
            [m, n, k] => format!("mnk({m}, {n}, {k}) at {}", rows.join("/")),
        }
    }

    fn to_json(position: &mnk::Position) -> Json {
        let (rows, mover) = (Self::rows(position, ""), Self::mover(position));
        match position.shape() {
            [3, 3, 3] => json!({ "cells": rows.concat(), "mover": mover }),
            [.., k] => json!({ "rows": rows, "k": k, "mover": mover }),
        }
    }

    fn with_choices(position: &mnk::Position) -> String {
        let [rows, cols] = Self::size(position);
        let width = (rows * cols - 1).to_string().len();
        let number = |cell: usize| position.mark(cell).map_or(cell.to_string(), |_| String::new());
        let numbers: Vec<String> =
            (0..rows * cols).map(|cell| format!("{:>width$}", number(cell))).collect();
        let rows = Self::rows(position, " ").into_iter().zip(numbers.chunks(cols));
        rows.map(|(marks, free)| {
            format!("{marks}      {}", free.join(" ")).trim_end().to_owned() + "\n"
        })
        .collect()
    }

    fn with_turn(position: &mnk::Position, mover: Player) -> Option<mnk::Position> {
        Some(position.with_turn(mover))
    }
}

functions!(
    /// A tic-tac-toe position: the empty board, or nine cells of `x`, `o`, and `.` or space. The
    /// marks tell who is to move, x having begun. If `mover`, `"x"` or `"o"`, is given, any counts
    /// of marks are accepted.
    /// ```
    /// assert_eq(tictactoe("x.. / .o. / ..x").turn, -1);
    /// assert_eq(tictactoe("oo.......", "x").moves, [2, 3, 4, 5, 6, 7, 8]);
    /// ```
    fn tictactoe(text: Option<Text>, mover: Option<Text>) -> Fallible<Position> {
        let mover = mover.map(|mover| parse_mover(&mover)).transpose().or_fail()?;
        parse_position(text.as_deref().unwrap_or("........."), mover).map(Mnk::value).or_fail()
    }

    /// An empty board of `m` rows and `n` columns, at most 19 each, on which `k` marks in a row
    /// win. A move is the number of a cell.
    /// ```
    /// assert_eq(mnk(3, 3, 3), tictactoe());
    /// assert_eq(solve(mnk(3, 4, 3)).value, 1);
    /// ```
    fn mnk(m: i64, n: i64, k: i64) -> Fallible<Position> {
        mnk::Position::new(m, n, k).map(Mnk::value).or_fail()
    }
);
