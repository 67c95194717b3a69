//! Positions, and the games that are built in.

use rhai::Dynamic;
use serde_json::{Value as Json, json};

use crate::domains::connect_four;
use crate::domains::mnk::{self, Player, symbol};
use crate::formats::tictactoe::{parse_mover, parse_position};
use crate::script::interface::{Call, Registry, Text, functions, index};
use crate::script::runtime::{Fallible, OrFail, Property, Types, Value, count, fail, property};
use crate::script::solving::Position;

pub(super) fn register(registry: &mut Registry) {
    registry.value::<Position>();
    registry.functions(bindings());
    registry.syntax(|engine, _| {
        engine.register_indexer_get(|position: &mut Position, cell: i64| -> Fallible<Dynamic> {
            match state(position).as_array_ref() {
                Ok(items) => Ok(items[index("item", cell, items.len())?].clone()),
                Err(_) => {
                    let [rows, cols] = board_size(position)?;
                    Ok(side(position.mark(index("cell", cell, rows * cols)?)).into())
                }
            }
        });
    });
}

fn side(player: Option<Player>) -> i64 {
    player.map_or(0, Player::sign).into()
}

fn state(position: &Position) -> Dynamic {
    if let Position::Script(position) = position { position.state.value() } else { Dynamic::UNIT }
}

fn board_size(position: &Position) -> Fallible<[usize; 2]> {
    let no_board = || fail("a game written in script has no cells\nits state is `pos.state`");
    position.size().map_or_else(no_board, Ok)
}

/// The marks of each row, with `gap` between them.
pub(super) fn rows_of(position: &Position, gap: &str) -> Vec<String> {
    let marks: Vec<String> =
        (0..position.len()).map(|cell| symbol(position.mark(cell)).into()).collect();
    marks.chunks(position.size().map_or(1, |[_, cols]| cols)).map(|row| row.join(gap)).collect()
}

impl Value for Position {
    const NAME: &'static str = "position";
    const DOC: &'static str = r#"A game in progress. Cells are numbered from 0 in row order, and `pos[cell]` is 1 for the first
player's mark, -1 for the second's, and else 0. In a game written in script whose state is an array,
`pos[i]` is `pos.state[i]`.
```
let pos = tictactoe("xo.......");
assert_eq([pos[0], pos[1], pos[2], pos.turn], [1, -1, 0, 1]);
```"#;

    fn properties() -> Vec<Property<Self>> {
        fn measure(pos: &Position, of: fn([usize; 2]) -> usize) -> Dynamic {
            pos.size().map(of).map_or(Dynamic::UNIT, count)
        }
        vec![
            property("turn", "1 if the first player, who maximises, is to move; else -1", |pos| {
                side(Some(pos.turn())).into()
            }),
            property("moves", "the legal moves, in the order in which searches try them", |pos| {
                pos.moves().into()
            }),
            property("over", "whether the game has ended", |pos| pos.outcome().is_some().into()),
            property("rows", "the board's rows; `()` in a game written in script", |pos| {
                measure(pos, |[rows, _]| rows)
            }),
            property("cols", "its columns", |pos| measure(pos, |[_, cols]| cols)),
            property("len", "its cells", |pos| measure(pos, |[rows, cols]| rows * cols)),
            property("state", "the state of a game written in script; else `()`", state),
        ]
    }

    fn show(&self, types: &Types) -> String {
        match self {
            Self::Script(_) => types.show(&state(self)),
            _ => rows_of(self, " ").join("\n"),
        }
    }

    fn brief(&self, types: &Types) -> String {
        let rows = rows_of(self, "");
        match self {
            Self::Mnk(position) => match position.shape() {
                [3, 3, 3] => {
                    format!("tictactoe(\"{}\", \"{}\")", rows.concat(), symbol(Some(self.turn())))
                }
                [m, n, k] => format!("mnk({m}, {n}, {k}) at {}", rows.join("/")),
            },
            Self::ConnectFour(_) => format!("connect_four() at {}", rows.join("/")),
            Self::Script(_) => format!("game at {}", types.mention(&state(self))),
        }
    }

    fn equals(&self, other: &Self, _: &Types) -> bool {
        self == other
    }

    fn to_json(&self, types: &Types) -> Fallible<Json> {
        let (rows, mover) = (rows_of(self, ""), symbol(Some(self.turn())).to_string());
        Ok(match self {
            Self::Mnk(position) => match position.shape() {
                [3, 3, 3] => json!({ "cells": rows.concat(), "mover": mover }),
                [.., k] => json!({ "rows": rows, "k": k, "mover": mover }),
            },
            Self::ConnectFour(_) => json!({ "rows": rows, "mover": mover }),
            Self::Script(_) => json!({ "state": types.to_json(&state(self))? }),
        })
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
        parse_position(text.as_deref().unwrap_or("........."), mover).map(Position::Mnk).or_fail()
    }

    /// An empty board of `m` rows and `n` columns, at most 19 each, on which `k` marks in a row
    /// win. A move is the number of a cell.
    /// ```
    /// assert_eq(mnk(3, 3, 3), tictactoe());
    /// assert_eq(solve(mnk(3, 4, 3)).value, 1);
    /// ```
    fn mnk(m: i64, n: i64, k: i64) -> Fallible<Position> {
        mnk::Position::new(m, n, k).map(Position::Mnk).or_fail()
    }

    /// Connect Four: the empty board, or the position after some moves. A move is a column, from 1
    /// to 7. As in every game, cells, and the rows and columns of `at`, count from 0 at the top left.
    /// ```
    /// let pos = connect_four("44");
    /// assert_eq([pos.at(5, 3), pos.at(4, 3), pos.turn], [1, -1, 1]);
    /// ```
    fn connect_four(moves: Option<Text>) -> Fallible<Position> {
        connect_four::Position::after(moves.as_deref().unwrap_or(""))
            .map(Position::ConnectFour)
            .or_fail()
    }

    /// The position after a move. The position itself is unchanged.
    /// ```
    /// assert_eq(tictactoe().play(4), tictactoe("....x...."));
    /// ```
    fn play(call: &Call, position: Position, chosen: &Dynamic) -> Fallible<Position> {
        position.play(chosen, call)
    }

    /// The mark in a row and a column, both counted from 0 at the top left: 1, -1 or 0.
    /// ```
    /// assert_eq(tictactoe("xo.......").at(0, 1), -1);
    /// ```
    fn at(position: Position, row: i64, col: i64) -> Fallible<i64> {
        let [rows, cols] = board_size(&position)?;
        Ok(side(position.mark(index("row", row, rows)? * cols + index("column", col, cols)?)))
    }

    /// 1 if the first player has won, -1 if the second has, and else 0.
    /// ```
    /// assert_eq(winner(tictactoe("xxxoo....")), 1);
    /// ```
    fn winner(position: Position) -> i64 {
        side(position.winner())
    }
);
