//! Tic-tac-toe, and the searches of games.

use rhai::Dynamic;
use serde_json::{Value as Json, json};

use crate::domains::tictactoe::{CELLS, Player, Position, TicTacToe, symbol};
use crate::formats::tictactoe::{parse_mover, parse_position};
use crate::script::interface::{Call, Registry, Text, functions, index};
use crate::script::runtime::{
    Fallible, OrFail, Property, Types, Value, count, fail, number, property,
};
use crate::search::{Monitor, Searched, game};

pub(super) fn register(registry: &mut Registry) {
    registry.value::<Position>();
    registry.value::<Analysis>();
    registry.functions(bindings());
    registry.syntax(|engine, _| {
        engine.register_indexer_get(|position: &mut Position, cell: i64| -> Fallible<i64> {
            Ok(side(position.mark(index("cell", cell, CELLS)?)))
        });
    });
}

fn side(player: Option<Player>) -> i64 {
    player.map_or(0, Player::sign).into()
}

fn cells(position: Position) -> String {
    (0..CELLS).map(|cell| symbol(position.mark(cell))).collect()
}

impl Value for Position {
    const NAME: &'static str = "position";
    const DOC: &'static str = r#"A game in progress. Cells are numbered from 0 in row order, and `pos[cell]` is 1 for the first
player's mark, -1 for the second's, and else 0.
```
let pos = tictactoe("xo.......");
assert_eq([pos[0], pos[1], pos[2], pos.turn], [1, -1, 0, 1]);
```"#;

    fn properties() -> Vec<Property<Self>> {
        vec![
            property("turn", "1 if the first player, who maximises, is to move; else -1", |pos| {
                side(Some(pos.turn())).into()
            }),
            property("moves", "the legal moves, ascending", |pos| pos.moves().map(count).collect()),
            property("over", "whether the game has ended", |pos| pos.is_over().into()),
        ]
    }

    fn show(&self, _: &Types) -> String {
        let separator = |cell: usize| if cell % 3 == 2 { '\n' } else { ' ' };
        let text: String =
            cells(*self).chars().enumerate().flat_map(|(i, c)| [c, separator(i)]).collect();
        text.trim_end().to_owned()
    }

    fn brief(&self, _: &Types) -> String {
        format!("tictactoe(\"{}\", \"{}\")", cells(*self), symbol(Some(self.turn())))
    }

    fn to_json(&self, _: &Types) -> Fallible<Json> {
        Ok(json!({ "cells": cells(*self), "mover": symbol(Some(self.turn())).to_string() }))
    }
}

#[derive(Clone)]
pub(super) struct Analysis {
    algorithm: String,
    value: f64,
    pub(super) line: Vec<usize>,
    nodes: u64,
    seconds: f64,
}

impl Value for Analysis {
    const NAME: &'static str = "analysis";
    const DOC: &'static str = r#"What the search of a game found.
```
let found = alpha_beta(tictactoe("xoo.x...."));
assert_eq([found.value, found.best_move, found.line], [1, 8, [8]]);
```"#;

    fn properties() -> Vec<Property<Self>> {
        vec![
            property("value", "the outcome of best play, from the first player's side", |a| {
                number(a.value)
            }),
            property(
                "best_move",
                "among the moves of that value, the one that wins soonest or loses latest; `()` if the game is over",
                |a| a.line.first().map_or(Dynamic::UNIT, |&cell| count(cell)),
            ),
            property("line", "the moves of best play, to the end", |a| {
                a.line.iter().map(|&cell| count(cell)).collect()
            }),
            property("nodes", "the positions visited to find the value, the root included", |a| {
                count(a.nodes)
            }),
            property("algorithm", "the name of the function that searched", |a| {
                a.algorithm.as_str().into()
            }),
            property("seconds", "the time taken", |a| a.seconds.into()),
        ]
    }

    fn show(&self, _: &Types) -> String {
        let best = self
            .line
            .first()
            .map_or("the game is over".to_owned(), |cell| format!("best move {cell}"));
        format!("{}: value {}, {best}, nodes {}", self.algorithm, number(self.value), self.nodes)
    }
}

type Search = fn(&TicTacToe, &Position, &mut Monitor) -> Searched<f64>;

fn analyse(call: &Call, position: Position, search: Search) -> Fallible<Analysis> {
    let (value, monitor) = call.to_the_end(|monitor| search(&TicTacToe, &position, monitor))?;
    let (nodes, seconds) = (monitor.counts.generated + 1, monitor.elapsed().as_secs_f64());
    let (line, _) = call.to_the_end(|monitor| game::best_line(&TicTacToe, &position, monitor))?;
    Ok(Analysis { algorithm: call.name.to_owned(), value, line, nodes, seconds })
}

fn value_with(call: &Call, position: Position, mover: Player) -> Fallible<Dynamic> {
    let position = position.with_turn(mover);
    Ok(number(call.to_the_end(|monitor| game::alpha_beta(&TicTacToe, &position, monitor))?.0))
}

pub(super) fn checked_play(position: Position, chosen: i64) -> Fallible<Position> {
    match index("cell", chosen, CELLS)? {
        _ if position.is_over() => fail("the game is over, so there is no move to make"),
        cell if position.mark(cell).is_some() => fail(format!("cell {cell} is taken")),
        cell => Ok(position.play(cell)),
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
        parse_position(text.as_deref().unwrap_or("........."), mover).or_fail()
    }

    /// The position after a move. The position itself is unchanged.
    /// ```
    /// assert_eq(tictactoe().play(4), tictactoe("....x...."));
    /// ```
    fn play(position: Position, chosen: i64) -> Fallible<Position> {
        checked_play(position, chosen)
    }

    /// 1 if the first player has won, -1 if the second has, and else 0.
    /// ```
    /// assert_eq(winner(tictactoe("xxxoo....")), 1);
    /// ```
    fn winner(position: Position) -> i64 {
        side(position.winner())
    }

    /// Searches the whole game tree.
    /// ```
    /// let found = minimax(tictactoe());
    /// assert_eq([found.value, found.nodes], [0, 549946]);
    /// ```
    fn minimax(call: &Call, position: Position) -> Fallible<Analysis> {
        analyse(call, position, game::minimax)
    }

    /// Finds what `minimax` does, without the branches that cannot matter.
    /// ```
    /// let found = alpha_beta(tictactoe());
    /// assert_eq([found.value, found.nodes], [0, 18297]);
    /// ```
    fn alpha_beta(call: &Call, position: Position) -> Fallible<Analysis> {
        analyse(call, position, game::alpha_beta)
    }

    /// The value of a position with x to move, whoever's turn it is.
    /// ```
    /// assert_eq(max_value(tictactoe("xx.oo....")), 1);
    /// ```
    fn max_value(call: &Call, position: Position) -> Fallible<Dynamic> {
        value_with(call, position, Player::Max)
    }

    /// The value of a position with o to move, whoever's turn it is.
    /// ```
    /// assert_eq(min_value(tictactoe("xx.oo....")), -1);
    /// ```
    fn min_value(call: &Call, position: Position) -> Fallible<Dynamic> {
        value_with(call, position, Player::Min)
    }
);
