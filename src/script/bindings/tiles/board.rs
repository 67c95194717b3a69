//! Boards.

use rhai::{Array, Dynamic};
use serde_json::Value as Json;

use super::layout;
use crate::domains::tiles::{Board, Shape};
use crate::formats::boards;
use crate::jit::Record;
use crate::script::interface::{Argument, Call, Registry, functions, index};
use crate::script::runtime::{
    Fallible, KeyCodec, OrFail, Property, Types, Value, count, fail, property,
};

pub(super) fn register(registry: &mut Registry) {
    registry.value::<Board>();
    registry.functions(bindings());
    registry.syntax(|engine, _| {
        engine.register_indexer_get(|board: &mut Board, cell: i64| -> Fallible<i64> {
            Ok(board.tiles()[index("cell", cell, board.shape().len())?].into())
        });
    });
}

impl Value for Board {
    const NAME: &'static str = "board";
    const DOC: &'static str = r#"Tiles in cells, which are numbered from 0 in row order. `b[cell]` is a tile, with 0 for the
blank, and `for tile in b` visits them all.
```
let b = board("1 2 3 / 4 x 5");
assert_eq([b[5], b.blank, b.rows, b.cols, b.len], [5, 4, 2, 3, 6]);
```"#;

    const SEARCH_ADVICE: Option<&'static str> =
        Some("make a problem of a board with `puzzle(start)` or `puzzle(start, goal)`");
    const KEY: Option<KeyCodec<Self>> = Some(layout::CODEC);

    fn items(&self) -> Option<Box<dyn Iterator<Item = Dynamic>>> {
        Some(Box::new(tiles_of(self).into_iter()))
    }

    fn properties() -> Vec<Property<Self>> {
        vec![
            property("len", "the number of cells", |b| count(b.shape().len())),
            property("rows", "the number of rows", |b| count(b.shape().rows())),
            property("cols", "the number of columns", |b| count(b.shape().cols())),
            property("blank", "the cell of the blank", |b| count(b.blank())),
        ]
    }

    fn show(&self, _: &Types) -> String {
        self.lines().join("\n")
    }

    fn brief(&self, _: &Types) -> String {
        format!("board({:?})", one_line(self))
    }

    fn record(&self) -> Record {
        layout::record(self)
    }

    fn equals(&self, other: &Self, _: &Types) -> bool {
        self == other
    }

    fn to_json(&self, _: &Types) -> Fallible<Json> {
        Ok(self.rows().collect())
    }
}

pub(super) fn one_line(board: &Board) -> String {
    board.lines().join(" / ").split_whitespace().collect::<Vec<_>>().join(" ")
}

fn tiles_of(board: &Board) -> Array {
    board.tiles().iter().map(|&tile| i64::from(tile).into()).collect()
}

/// A board, or anything that `board(...)` takes.
pub(crate) struct AnyBoard(pub(crate) Board);

impl Argument<'_> for AnyBoard {
    const KIND: &'static str = "board or text";

    fn read(value: &Dynamic, call: &Call) -> Fallible<Option<Self>> {
        let board = if let Some(board) = value.read_lock::<Board>() {
            *board
        } else if let Ok(text) = value.as_immutable_string_ref() {
            if text.contains(".txt") {
                return fail(format!(
                    "{text:?} is no board\nto read a file, write `load_puzzle({text:?})`",
                    text = text.as_str()
                ));
            }
            boards::parse_board(&text).or_fail()?
        } else if let Ok(array) = value.as_array_ref() {
            from_array(&array, call)?
        } else {
            return Ok(None);
        };
        Ok(Some(Self(board)))
    }
}

fn from_array(array: &Array, call: &Call) -> Fallible<Board> {
    let tile = |item: &Dynamic| {
        let written =
            || (item.is_string() || item.is_char()).then(|| boards::tile(&item.to_string()))?;
        let tile = item.as_int().ok().or_else(written);
        tile.map_or_else(|| call.reject("a tile must be a whole number", item), Ok)
    };
    let tiles = |items: &Array| items.iter().map(tile).collect::<Fallible<Vec<i64>>>();
    if !array.first().is_some_and(Dynamic::is_array) {
        return Board::new(Shape::square(array.len()).or_fail()?, &tiles(array)?).or_fail();
    }
    let row = |item: &Dynamic| match item.as_array_ref() {
        Ok(items) => tiles(&items),
        Err(_) => call.reject("a row must be an array", item),
    };
    Board::from_rows(&array.iter().map(row).collect::<Fallible<Vec<_>>>()?).or_fail()
}

functions!(
    /// A board of 2x2 to 10x10 cells, from text, from an array of rows, or from a flat array that
    /// fills a square. Rows end at `/` or a line's end. The blank is `x`, `0`, `_`, `.`, `-` or `b`.
    /// ```
    /// assert_eq(board("2 8 3 / 1 6 4 / 7 x 5"), board("283164705"));
    /// assert_eq(board([[1, 2], [3, 0]]), board([1, 2, 3, 0]));
    /// ```
    fn board(tiles: AnyBoard) -> Board {
        tiles.0
    }

    /// The tile in a row and a column, both counted from 0.
    /// ```
    /// assert_eq(board("283164705").at(0, 1), 8);
    /// ```
    fn at(board: Board, row: i64, col: i64) -> Fallible<i64> {
        let shape = board.shape();
        let cell =
            index("row", row, shape.rows())? * shape.cols() + index("column", col, shape.cols())?;
        Ok(board.tiles()[cell].into())
    }

    /// The cell that holds a tile.
    /// ```
    /// assert_eq(board("283164705").cell_of(4), 5);
    /// ```
    fn cell_of(board: Board, tile: i64) -> Fallible<usize> {
        Ok(board.places()[index("tile", tile, board.shape().len())?].into())
    }

    /// The row that holds a tile.
    /// ```
    /// assert_eq(board("283164705").row_of(4), 1);
    /// ```
    fn row_of(board: Board, tile: i64) -> Fallible<usize> {
        Ok(board.shape().row(cell_of(board, tile)?))
    }

    /// The column that holds a tile.
    /// ```
    /// assert_eq(board("283164705").col_of(4), 2);
    /// ```
    fn col_of(board: Board, tile: i64) -> Fallible<usize> {
        Ok(board.shape().col(cell_of(board, tile)?))
    }

    /// The boards one move away, as the blank goes up, left, right and down.
    /// ```
    /// assert_eq(board("123x").neighbors(), [board("1x32"), board("12x3")]);
    /// ```
    fn neighbors(board: Board) -> Array {
        board.neighbors().map(Dynamic::from).collect()
    }

    /// The tiles in row order.
    /// ```
    /// assert_eq(board("12 / x3").to_array(), [1, 2, 0, 3]);
    /// ```
    fn to_array(board: Board) -> Array {
        tiles_of(&board)
    }
);
