//! Rows of tiles, and the board that they make.

use crate::domains::tiles::{Board, BoardError, Shape};
use crate::formats::error::{InputError, Parsed, bail, quote};
use crate::formats::text::{self, Line};
use crate::formats::{framing, numbers};

#[derive(Clone, Debug)]
pub(super) struct Row {
    pub(super) line: usize,
    pub(super) tiles: Vec<i64>,
}

/// One tile; the blank is 0.
pub(crate) fn tile(field: &str) -> Option<i64> {
    match field {
        "x" | "X" | "b" | "B" | "_" | "." | "-" | "–" | "—" | "×" => Some(0),
        _ => numbers::whole(field),
    }
}

/// Tiles written without spaces, as in `7x5`.
fn compact(field: &str) -> Option<Vec<i64>> {
    field.chars().map(|c| tile(c.encode_utf8(&mut [0; 4]))).collect()
}

pub(super) fn is_data(field: &str) -> bool {
    let is_rule = field.len() > 2 && !field.contains(|c: char| c.is_ascii_digit());
    tile(field).is_some() || (!is_rule && field.split('/').all(|part| compact(part).is_some()))
}

/// Whether a line above the boards is a title, as opposed to a board with a typing mistake.
pub(super) fn is_title(text: &str) -> bool {
    let digits = |field: &str| field.chars().filter(char::is_ascii_digit).count();
    let is_nearly_board = |field: &str| {
        (8..=10).contains(&field.len()) && digits(field) >= 7 && !field.contains(['-', '/', '.'])
    };
    let is_nearly_row = text.len() <= 4 && digits(text) + 1 >= text.len().max(2);
    framing::is_title(text, is_data) && !is_nearly_row && !text::fields(text).any(is_nearly_board)
}

/// Refuses a title that holds a whole board.
pub(super) fn pass_title(title: Line) -> Parsed<()> {
    let data: Vec<&str> = text::fields(title.text).filter(|field| is_data(field)).collect();
    let board = rows_on(&data.join(" "), title.number).and_then(|rows| board_of(&rows, None));
    if board.is_ok() { framing::title_or(title, "a board with stray words") } else { Ok(()) }
}

/// Some courses number the blank as the last tile. If the rows are one or two boards written so,
/// this makes it 0.
pub(super) fn blank_the_largest<'r>(rows: impl Iterator<Item = &'r mut Row>) {
    let mut tiles: Vec<&mut i64> = rows.flat_map(|row| &mut row.tiles).collect();
    let Some(largest) = tiles.iter().map(|tile| **tile).max() else { return };
    let boards = tiles.iter().filter(|tile| ***tile == largest).count();
    let fills = largest.checked_mul(boards as i64) == Some(tiles.len() as i64);
    if fills && boards <= 2 && tiles.iter().all(|tile| **tile != 0) {
        tiles.iter_mut().filter(|tile| ***tile == largest).for_each(|tile| **tile = 0);
    }
}

/// Whether a line is only a border, such as `-----` or `+--+--+`.
pub(super) fn is_rule(text: &str) -> bool {
    text.len() > 2 && text.chars().all(|c| "-=+_* ".contains(c))
}

/// The rows on one line, where `/` or a closing bracket ends a row.
pub(super) fn rows_on(text: &str, line: usize) -> Parsed<Vec<Row>> {
    let mut parts: Vec<&str> = text.split(['/', ']', ')', '}']).collect();
    parts.retain(|part| text::fields(part).next().is_some());
    // In `1 2; 3 0` the semicolons end rows, but in `1;2;3` they only separate tiles.
    if let [only] = parts[..] {
        let pieces = || only.split([';', '|']).filter(|piece| text::fields(piece).next().is_some());
        if pieces().all(|piece| text::fields(piece).nth(1).is_some()) {
            parts = pieces().collect();
        }
    }
    parts.into_iter().map(|part| Ok(Row { line, tiles: tiles_in(part, line)? })).collect()
}

pub(super) fn tiles_in(text: &str, line: usize) -> Parsed<Vec<i64>> {
    let fields: Vec<&str> = text::fields(text).collect();
    if let [only] = fields[..]
        && let Some(tiles) = compact(only)
    {
        return Ok(tiles);
    }
    let not_a_tile = |field: &str| {
        let cause = format!("{} is not a tile: write a number, or x for the blank", quote(field));
        InputError::at(line, cause)
    };
    fields.into_iter().map(|field| tile(field).ok_or_else(|| not_a_tile(field))).collect()
}

/// Makes a board of rows. A single row lists all the tiles, which fill `shape`, or else a square.
pub(super) fn board_of(rows: &[Row], shape: Option<Shape>) -> Parsed<Board> {
    let board = match rows {
        [] => bail!("there is no board here"),
        [flat] => shape
            .filter(|shape| shape.len() == flat.tiles.len())
            .map_or_else(|| Shape::square(flat.tiles.len()), Ok)
            .and_then(|shape| Board::new(shape, &flat.tiles)),
        _ => Board::from_rows(&rows.iter().map(|row| row.tiles.clone()).collect::<Vec<_>>()),
    };
    board.map_err(|error| {
        let row = match error {
            BoardError::Ragged { row, .. } => row,
            BoardError::NoSuchTile { cell, .. } | BoardError::Repeated { cell, .. } => {
                cell / rows[0].tiles.len()
            }
            _ => 0,
        };
        InputError::at(rows[row].line, error)
    })
}
