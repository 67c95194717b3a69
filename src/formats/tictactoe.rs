//! Tic-tac-toe positions as text. A space is a cell, so nothing is trimmed.

use super::error::{InputError, Parsed, bail};
use crate::domains::mnk::{Player, Position};

const CELLS: usize = 9;

pub(crate) fn parse_position(text: &str, mover: Option<Player>) -> Parsed<Position> {
    let marks: Vec<Option<Player>> = cells(text).into_iter().map(mark).collect::<Parsed<_>>()?;
    let marks: [Option<Player>; CELLS] = marks.try_into().map_err(|marks: Vec<_>| {
        InputError::new(format!("a position has nine cells, but this has {}", marks.len()))
    })?;
    Position::tictactoe(marks, mover).map_err(InputError::new)
}

pub(crate) fn parse_mover(text: &str) -> Parsed<Player> {
    match text {
        "x" | "X" => Ok(Player::Max),
        "o" | "O" => Ok(Player::Min),
        _ => bail!("the mover is \"x\" or \"o\", not {text:?}"),
    }
}

/// Nine cells in a row, or rows of three with or without something between the cells.
fn cells(text: &str) -> Vec<char> {
    let rows = text.split(['\n', '\r', '/']).filter(|row| !row.is_empty());
    let read = |row: &str| -> Vec<char> {
        let all: Vec<char> = row.chars().collect();
        let spaced =
            [5, 17].contains(&all.len()) && all.iter().skip(1).step_by(2).all(|&c| c == ' ');
        let kept = all.into_iter().step_by(if spaced { 2 } else { 1 });
        kept.filter(|c| !matches!(c, ',' | '|' | ';')).collect()
    };
    let as_written: Vec<char> = rows.clone().flat_map(read).collect();
    // Where dots show the empty cells, spaces can only be layout, as in `xo. / .x. / ...`.
    let packed: Vec<char> = rows.flat_map(read).filter(|c| !c.is_whitespace()).collect();
    if packed.len() == CELLS { packed } else { as_written }
}

fn mark(cell: char) -> Parsed<Option<Player>> {
    match cell {
        'x' | 'X' => Ok(Some(Player::Max)),
        'o' | 'O' => Ok(Some(Player::Min)),
        '.' | ' ' | '\u{a0}' | '_' | '-' | 'b' | 'B' => Ok(None),
        _ => bail!("{cell:?} is not a cell: write x, o, or . for an empty one"),
    }
}
