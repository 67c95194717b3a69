//! Sliding tiles, queens and the boards of games.

use std::collections::HashMap;

use super::margins::MARGIN;
use crate::report::picture::{Picture, Point, Shape, Stroke, Text, color};

/// A board whose pieces move from cell to cell.
pub(crate) struct Pieces {
    pub(in crate::report) board: Picture,
    /// A picture of each piece, drawn as if in the top left cell of a board without a margin.
    pub(in crate::report) pieces: Vec<Picture>,
    pub(in crate::report) cols: usize,
    pub(in crate::report) cell: f64,
}

const RIM: f64 = 2.0;

fn corner(cell: usize, cols: usize, side: f64) -> Point {
    [cell % cols, cell / cols].map(|n| RIM + n as f64 * side)
}

fn empty_board(rows: usize, cols: usize, side: f64, title: &str) -> Picture {
    Picture::new([cols, rows].map(|n| n as f64 * side + 2.0 * RIM), title)
}

impl Pieces {
    /// A sliding-tile board, with tile 1 as the first piece. The `marked` tile is highlighted.
    pub(crate) fn tiles(rows: usize, cols: usize, cell: f64, marked: Option<usize>) -> Self {
        let mut board = empty_board(rows, cols, cell, "Sliding tiles");
        board.fill([Shape::Rect([0.0; 2], board.size)], color::MUTED);
        let tile = |number: usize| {
            let mut tile = Picture::new([cell; 2], "");
            let fill = if marked == Some(number) { color::PALE_ORANGE } else { color::PAPER };
            tile.fill([Shape::Rect([1.0; 2], [cell - 2.0; 2])], fill);
            tile.write(Text::new(&number.to_string(), [cell / 2.0; 2], cell * 0.48));
            tile
        };
        Self { board, pieces: (1..rows * cols).map(tile).collect(), cols, cell }
    }

    /// A chess board, with one queen for each column.
    pub(crate) fn queens(n: usize) -> Self {
        let cell = (640.0 / n as f64).min(44.0);
        let mut board = empty_board(n, n, cell, "Queens");
        if cell >= SMALLEST_CROWN {
            let dark = (0..n * n).filter(|at| (at / n + at % n) % 2 == 1);
            board.fill(dark.map(|at| Shape::Rect(corner(at, n, cell), [cell; 2])), color::FAINT);
        }
        let frame = Shape::Rect([RIM / 2.0; 2], board.size.map(|side| side - RIM));
        board.stroke([frame], Stroke::solid(color::MUTED, RIM));
        Self { board, pieces: vec![crown(cell, color::INK); n], cols: n, cell }
    }

    pub(in crate::report) fn corner(&self, cell: usize) -> Point {
        corner(cell, self.cols, self.cell)
    }

    fn at(&self, cells: impl Iterator<Item = usize>) -> Picture {
        let mut picture = self.board.clone();
        for (piece, cell) in self.pieces.iter().zip(cells) {
            picture.place(piece.clone(), self.corner(cell));
        }
        picture
    }
}

const SMALLEST_CROWN: f64 = 10.0;

fn crown(cell: f64, fill: u32) -> Picture {
    let mut picture = Picture::new([cell; 2], "");
    if cell < SMALLEST_CROWN {
        picture.fill([Shape::Circle([cell / 2.0; 2], (cell / 2.0).max(1.0))], fill);
        return picture;
    }
    let at = |point: Point| point.map(|c| c * cell / 100.0);
    let tips = [[17.0, 33.0], [38.0, 22.0], [62.0, 22.0], [83.0, 33.0]];
    let body = [
        [27.0, 72.0],
        tips[0],
        [34.0, 52.0],
        tips[1],
        [50.0, 49.0],
        tips[2],
        [66.0, 52.0],
        tips[3],
        [73.0, 72.0],
    ];
    picture.fill([Shape::Polygon(vec![body.map(at).into()])], fill);
    picture.fill(tips.map(|tip| Shape::Circle(at(tip), cell * 0.05)), fill);
    picture.fill([Shape::Rect(at([26.0, 76.0]), at([48.0, 8.0]))], fill);
    picture
}

pub(super) fn framed(inner: Picture) -> Picture {
    let mut picture = Picture::new(inner.size.map(|side| side + 2.0 * MARGIN), &inner.title);
    picture.place(inner, [MARGIN; 2]);
    picture
}

/// Boards in rows, each as its label and its tiles in row order. In a solution, the tile that has
/// just moved stands out.
pub(crate) fn strip(cols: usize, boards: &[(String, &[u8])], is_solution: bool) -> Picture {
    const GAP: f64 = 16.0;
    let len = boards[0].1.len();
    let cell = if boards.len() <= 2 { 48.0 } else { 26.0 };
    let mut picture = Picture::new([0.0; 2], "Sliding tiles");
    let (mut blank_before, mut parts) = (None, Vec::new());
    for (i, (label, tiles)) in boards.iter().enumerate() {
        let cell_of = |tile: usize| tiles.iter().position(|&t| usize::from(t) == tile).unwrap_or(0);
        let moved = blank_before.filter(|_| is_solution).map(|cell: usize| tiles[cell].into());
        blank_before = Some(cell_of(0));
        let mut board = Pieces::tiles(len / cols, cols, cell, moved).at((1..len).map(cell_of));
        let [width, height] = board.size;
        if !label.is_empty() {
            board.write(Text::new(label, [width / 2.0, height + 11.0], 11.0).colored(color::MUTED));
            board.size[1] += 18.0;
        }
        let per_row = ((690.0 / (width + GAP)) as usize).max(2);
        let at = [(i % per_row) as f64 * (width + GAP), (i / per_row) as f64 * (height + 28.0)];
        parts.push(board.clone());
        picture.place(board, at);
    }
    Picture { rows: vec![parts], ..framed(picture) }
}

/// Queens that are attacked are red, with a line to each attacker.
pub(crate) fn queens(rows: &[u32]) -> Picture {
    let n = rows.len();
    let mut board = Pieces::queens(n);
    let cell = |column: usize| rows[column] as usize * n + column;
    let middle = |column: usize| corner(cell(column), n, board.cell).map(|c| c + board.cell / 2.0);
    let (mut last_on, mut attacks) = (HashMap::new(), Vec::new());
    for (column, &row) in rows.iter().enumerate() {
        for slope in [-1, 0, 1] {
            let line = (slope, i64::from(row) + slope * column as i64);
            if let Some(earlier) = last_on.insert(line, column) {
                attacks.push(Shape::Line(vec![middle(earlier), middle(column)]));
                for attacked in [earlier, column] {
                    board.pieces[attacked] = crown(board.cell, color::RED);
                }
            }
        }
    }
    let width = (board.cell / 20.0).max(0.3);
    board.board.stroke(attacks, Stroke::solid(color::ORANGE, width));
    framed(board.at((0..n).map(cell)))
}

/// `marks` are 1 for the first player, -1 for the second, and else 0.
pub(crate) fn game_board(cols: usize, marks: &[i8], as_discs: bool) -> Picture {
    framed(marked_board(cols, marks, as_discs, 48.0))
}

pub(super) fn marked_board(cols: usize, marks: &[i8], as_discs: bool, side: f64) -> Picture {
    let mut picture = empty_board(marks.len() / cols, cols, side, "A position");
    let cells = (0..marks.len()).map(|cell| Shape::Rect(corner(cell, cols, side), [side; 2]));
    picture.paint(
        cells,
        Some(color::PAPER),
        Some(Stroke::solid(color::RULE, (side / 24.0).max(0.6))),
    );
    for (cell, &mark) in marks.iter().enumerate().filter(|(_, mark)| **mark != 0) {
        let [x, y] = corner(cell, cols, side).map(|c| c + side / 2.0);
        let (reach, ink) = (side * 0.26, if mark > 0 { color::BLUE } else { color::RED });
        let pen = Stroke::solid(ink, (side / 10.0).max(1.4));
        let arm = |dy: f64| Shape::Line(vec![[x - reach, y - dy], [x + reach, y + dy]]);
        match mark {
            _ if as_discs => picture.fill([Shape::Circle([x, y], side * 0.4)], ink),
            1.. => picture.stroke([arm(reach), arm(-reach)], pen),
            _ => picture.stroke([Shape::Circle([x, y], reach * 1.1)], pen),
        }
    }
    picture
}
