//! What the opponent can force, without any search, by always answering in the same column.
//! The idea is the "claimeven" rule of Allis, *A knowledge-based approach of Connect-Four*, 1988.
//!
//! In a column with an even number of empty cells that gives the mover every other cell, starting
//! with the lowest. Columns with an odd number are paired: a first stone in one is answered by a
//! first stone in another, and from then on both are even. If the mover cannot make four of all the
//! cells that this might give them, they cannot win.

use super::bits::{self, BOARD, BOTTOM};
use super::position::Position;

/// The first, third and fifth from the bottom.
const ODD_ROWS: u64 = BOTTOM * 0b01_0101;
const EVEN_ROWS: u64 = BOARD ^ ODD_ROWS;

/// A score that the mover cannot exceed: 0 or -1. `threats` are the opponent's, and none of them
/// may be playable.
#[inline]
pub(super) fn ceiling(position: Position, threats: u64, first_to_move: bool) -> Option<i32> {
    let empty = BOARD ^ position.filled;
    let odd_starts = bits::playable(position.filled) & EVEN_ROWS;
    // The second player faces an odd number of odd columns. One can go without a partner if
    // answering there wins before the column is full, which takes a threat on an odd row.
    let unpaired = if first_to_move {
        0
    } else {
        let useful = threats & ODD_ROWS & bits::columns_with(odd_starts);
        if useful == 0 {
            return None;
        }
        bits::columns_with(bits::lowest(useful))
    };
    let movers = empty & ((ODD_ROWS ^ unpaired) | odd_starts);
    let answers = empty ^ movers;
    // The game ends at the first threat that an answer fills.
    if bits::has_four(position.own | movers & bits::below(threats & answers)) {
        return None;
    }
    Some(-i32::from(bits::has_four(position.other() | answers)))
}
