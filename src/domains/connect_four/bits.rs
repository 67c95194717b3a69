//! Sets of cells as bits. A spare bit above each column keeps lines from wrapping round.
//!
//! ```text
//! 6 13 20 27 34 41 48    (spare)
//! 5 12 19 26 33 40 47
//! 4 11 18 25 32 39 46
//! 3 10 17 24 31 38 45
//! 2  9 16 23 30 37 44
//! 1  8 15 22 29 36 43
//! 0  7 14 21 28 35 42
//! ```

pub(crate) const ROWS: usize = 6;
pub(crate) const COLS: usize = 7;
pub(super) const CELLS: i32 = (ROWS * COLS) as i32;

const STRIDE: usize = ROWS + 1;

/// The steps along a row and along the two diagonals.
const SIDEWAYS: [usize; 3] = [STRIDE, STRIDE - 1, STRIDE + 1];

pub(super) const BOTTOM: u64 = ((1 << (STRIDE * COLS)) - 1) / ((1 << STRIDE) - 1);
pub(super) const BOARD: u64 = BOTTOM * 0b11_1111;

/// `col` and `height` count from 0.
pub(super) fn cell(col: usize, height: usize) -> u64 {
    1 << (col * STRIDE + height)
}

#[inline]
pub(super) fn column(col: usize) -> u64 {
    0b11_1111 << (col * STRIDE)
}

pub(super) fn column_of(cell: u64) -> usize {
    cell.trailing_zeros() as usize / STRIDE
}

#[inline]
pub(super) fn lowest(cells: u64) -> u64 {
    cells & cells.wrapping_neg()
}

/// The cells where a stone would land.
#[inline]
pub(super) fn playable(filled: u64) -> u64 {
    (filled + BOTTOM) & BOARD
}

/// In each column, the cells under the lowest of `cells`; all of them if there is none.
#[inline]
pub(super) fn below(cells: u64) -> u64 {
    let capped = cells | BOTTOM << ROWS;
    (capped - BOTTOM) & !capped
}

/// The whole of each column that holds one of `cells`.
#[inline]
pub(super) fn columns_with(cells: u64) -> u64 {
    let spare = (cells + BOARD) & !BOARD;
    spare - (spare >> ROWS)
}

#[inline]
pub(super) fn has_four(stones: u64) -> bool {
    let fours = |step: usize| {
        let pairs = stones & stones >> step;
        pairs & pairs >> (2 * step)
    };
    SIDEWAYS.iter().fold(fours(1), |all, &step| all | fours(step)) != 0
}

/// The empty cells that would give `stones` four in a row.
#[inline]
pub(super) fn threats(stones: u64, filled: u64) -> u64 {
    let mut cells = stones << 1 & stones << 2 & stones << 3;
    for step in SIDEWAYS {
        let (before, after) = (stones << step, stones >> step);
        cells |= before & stones << (2 * step) & (stones << (3 * step) | after);
        cells |= after & stones >> (2 * step) & (stones >> (3 * step) | before);
    }
    cells & BOARD & !filled
}

/// Left for right, spare bits included.
#[inline]
pub(super) fn mirrored(bits: u64) -> u64 {
    let whole = |col: usize| bits >> (col * STRIDE) & ((1 << STRIDE) - 1);
    (0..COLS).fold(0, |image, col| image << STRIDE | whole(col))
}
