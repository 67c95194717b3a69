//! What scripts can do with a position of any game.

use rhai::Dynamic;
use serde_json::Value as Json;

use crate::script::interface::{Call, Registry, functions, index};
use crate::script::runtime::{Fallible, Property, Types, Value, count, fail, property};
use crate::script::solving::Position;
use crate::search::game::Player;

pub(super) fn register(registry: &mut Registry) {
    registry.value::<Position>();
    registry.functions(bindings());
    registry.syntax(|engine, _| {
        engine.register_indexer_get(|position: &mut Position, cell: i64| -> Fallible<Dynamic> {
            match position.state().as_array_ref() {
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

fn board_size(position: &Position) -> Fallible<[usize; 2]> {
    let no_board = || fail("a game written in script has no cells\nits state is `pos.state`");
    position.size().map_or_else(no_board, Ok)
}

impl Value for Position {
    const NAME: &'static str = "position";
    const FOREIGN_PARTS: Option<&'static [&'static str]> = Some(&[]);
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
            property(
                "turn",
                "1 if the first player, who maximises, is to move; -1 for the second; 0 for chance",
                |pos| side(Some(pos.turn())).into(),
            ),
            property("moves", "the legal moves, in the order in which searches try them", |pos| {
                pos.moves().into()
            }),
            property(
                "chances",
                "where chance is to move, an array of `[move, probability]`; else empty",
                |pos| {
                    let chances = pos.moves().into_iter().zip(pos.probabilities());
                    chances
                        .map(|(chosen, probability)| {
                            Dynamic::from(vec![chosen, probability.into()])
                        })
                        .collect()
                },
            ),
            property("over", "whether the game has ended", |pos| pos.outcome().is_some().into()),
            property("rows", "the board's rows; `()` in a game written in script", |pos| {
                measure(pos, |[rows, _]| rows)
            }),
            property("cols", "its columns", |pos| measure(pos, |[_, cols]| cols)),
            property("len", "its cells", |pos| measure(pos, |[rows, cols]| rows * cols)),
            property(
                "state",
                "the state of a game written in script, or the arrays of a `game_tree`; else `()`",
                |pos| pos.state(),
            ),
        ]
    }

    fn show(&self, types: &Types) -> String {
        self.0.show(types)
    }

    fn brief(&self, types: &Types) -> String {
        self.0.brief(types)
    }

    fn equals(&self, other: &Self, _: &Types) -> bool {
        self.is(&**other)
    }

    fn to_json(&self, types: &Types) -> Fallible<Json> {
        self.0.to_json(types)
    }
}

functions!(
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
