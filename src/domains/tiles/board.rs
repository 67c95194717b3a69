//! A board as users see it: any size, checked when it is made.

use std::fmt;

pub(super) const MAX_SIDE: usize = 10;
pub(super) const MAX_CELLS: usize = MAX_SIDE * MAX_SIDE;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Shape {
    rows: u8,
    cols: u8,
}

impl Shape {
    pub(crate) fn new(rows: usize, cols: usize) -> Result<Self, BoardError> {
        if (2..=MAX_SIDE).contains(&rows) && (2..=MAX_SIDE).contains(&cols) {
            Ok(Self { rows: rows as u8, cols: cols as u8 })
        } else {
            Err(BoardError::Size { rows, cols })
        }
    }

    pub(crate) fn square(cells: usize) -> Result<Self, BoardError> {
        let side = cells.isqrt();
        if side * side == cells { Self::new(side, side) } else { Err(BoardError::NotSquare(cells)) }
    }

    pub(crate) fn rows(self) -> usize {
        self.rows.into()
    }

    pub(crate) fn cols(self) -> usize {
        self.cols.into()
    }

    pub(crate) fn len(self) -> usize {
        self.rows() * self.cols()
    }

    pub(crate) fn row(self, cell: usize) -> usize {
        cell / self.cols()
    }

    pub(crate) fn col(self, cell: usize) -> usize {
        cell % self.cols()
    }

    pub(crate) fn distance(self, a: usize, b: usize) -> u32 {
        (self.row(a).abs_diff(self.row(b)) + self.col(a).abs_diff(self.col(b))) as u32
    }

    /// The cells beside one, in the order up, left, right, down.
    pub(crate) fn beside(self, cell: usize) -> impl Iterator<Item = usize> {
        let (row, col) = (self.row(cell), self.col(cell));
        [
            (row > 0).then(|| cell - self.cols()),
            (col > 0).then(|| cell - 1),
            (col + 1 < self.cols()).then(|| cell + 1),
            (row + 1 < self.rows()).then(|| cell + self.cols()),
        ]
        .into_iter()
        .flatten()
    }
}

impl fmt::Display for Shape {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}x{}", self.rows, self.cols)
    }
}

/// Every tile from 0, the blank, up to the last, each once.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Board {
    shape: Shape,
    tiles: [u8; MAX_CELLS],
}

impl Board {
    /// `tiles` holds a tile for each cell of `shape`, in row order.
    pub(crate) fn new(shape: Shape, tiles: &[i64]) -> Result<Self, BoardError> {
        let missing = (0..shape.len() as i64).find(|tile| !tiles.contains(tile)).unwrap_or(0);
        for (cell, &tile) in tiles.iter().enumerate() {
            if !(0..shape.len() as i64).contains(&tile) {
                return Err(BoardError::NoSuchTile { cell, tile, shape, missing });
            }
            if tiles[..cell].contains(&tile) {
                return Err(BoardError::Repeated { cell, tile, missing });
            }
        }
        Ok(Self::from_fn(shape, |cell| tiles[cell] as u8))
    }

    pub(crate) fn from_rows(rows: &[Vec<i64>]) -> Result<Self, BoardError> {
        // The odd row out is the one to blame, even if it comes first.
        let share = |len: usize| rows.iter().take(MAX_SIDE).filter(|row| row.len() == len).count();
        let cols = rows.iter().rev().map(Vec::len).max_by_key(|&len| share(len)).unwrap_or(0);
        if let Some(row) = rows.iter().position(|row| row.len() != cols) {
            return Err(BoardError::Ragged { row, len: rows[row].len(), cols });
        }
        Self::new(Shape::new(rows.len(), cols)?, &rows.concat())
    }

    /// 1, 2, ... with the blank last.
    pub(crate) fn ordered(shape: Shape) -> Self {
        Self::from_fn(shape, |cell| ((cell + 1) % shape.len()) as u8)
    }

    /// 1, 2, ... clockwise from the top left and inwards, with the blank last.
    pub(crate) fn spiral(shape: Shape) -> Self {
        let (mut tiles, mut cell) = ([0; MAX_CELLS], 0_usize);
        let cols = shape.cols() as isize;
        let mut steps = [1, cols, -1, -cols];
        for tile in 1..shape.len() as u8 {
            tiles[cell] = tile;
            let ahead = cell.wrapping_add_signed(steps[0]);
            if !shape.beside(cell).any(|next| next == ahead && tiles[next] == 0) {
                steps.rotate_left(1);
            }
            cell = cell.wrapping_add_signed(steps[0]);
        }
        Self { shape, tiles }
    }

    pub(crate) fn from_fn(shape: Shape, tile_at: impl Fn(usize) -> u8) -> Self {
        let mut tiles = [0; MAX_CELLS];
        (0..shape.len()).for_each(|cell| tiles[cell] = tile_at(cell));
        Self { shape, tiles }
    }

    pub(crate) fn shape(&self) -> Shape {
        self.shape
    }

    pub(crate) fn tiles(&self) -> &[u8] {
        &self.tiles[..self.shape.len()]
    }

    pub(crate) fn rows(&self) -> impl Iterator<Item = &[u8]> {
        self.tiles().chunks(self.shape.cols())
    }

    /// The cell of each tile.
    pub(crate) fn places(&self) -> [u8; MAX_CELLS] {
        let mut places = [0; MAX_CELLS];
        for (cell, &tile) in self.tiles().iter().enumerate() {
            places[usize::from(tile)] = cell as u8;
        }
        places
    }

    pub(crate) fn cell_of(&self, tile: u8) -> Option<usize> {
        self.tiles().iter().position(|&other| other == tile)
    }

    pub(crate) fn blank(&self) -> usize {
        self.cell_of(0).expect("every board has a blank")
    }

    pub(super) fn swapped(mut self, a: usize, b: usize) -> Self {
        self.tiles.swap(a, b);
        self
    }

    pub(crate) fn neighbors(&self) -> impl Iterator<Item = Self> {
        let blank = self.blank();
        self.shape.beside(blank).map(move |cell| self.swapped(blank, cell))
    }

    /// The rows as text, with `x` for the blank and the columns aligned.
    pub(crate) fn lines(&self) -> Vec<String> {
        let width = (self.shape.len() - 1).to_string().len();
        let show = |&tile: &u8| match tile {
            0 => format!("{:>width$}", "x"),
            _ => format!("{tile:>width$}"),
        };
        self.rows().map(|row| row.iter().map(show).collect::<Vec<_>>().join(" ")).collect()
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum BoardError {
    Size { rows: usize, cols: usize },
    NotSquare(usize),
    Ragged { row: usize, len: usize, cols: usize },
    NoSuchTile { cell: usize, tile: i64, shape: Shape, missing: i64 },
    Repeated { cell: usize, tile: i64, missing: i64 },
    DifferentShapes { start: Shape, goal: Shape },
}

impl fmt::Display for BoardError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name = |tile: i64| if tile == 0 { "the blank".into() } else { format!("tile {tile}") };
        match *self {
            Self::Size { rows, cols } => {
                write!(f, "a board has 2 to {MAX_SIDE} rows and columns, but this is {rows}x{cols}")
            }
            Self::NotSquare(cells) => write!(
                f,
                "a single row of tiles must fill a square (4, 9, 16, ...), but this has {cells}; \
                 give a rectangle row by row"
            ),
            Self::Ragged { row, len, cols } => {
                let tiles = if len == 1 { "tile" } else { "tiles" };
                write!(f, "row {} has {len} {tiles}, but the board is {cols} wide", row + 1)
            }
            Self::NoSuchTile { tile, shape, missing, .. } => {
                write!(f, "a {shape} board has no tile {tile}, and {} is missing", name(missing))
            }
            Self::Repeated { tile, missing, .. } => {
                write!(f, "{} appears twice, and {} is missing", name(tile), name(missing))
            }
            Self::DifferentShapes { start, goal } => {
                write!(f, "the boards differ in size: the start is {start} and the goal is {goal}")
            }
        }
    }
}

impl std::error::Error for BoardError {}
