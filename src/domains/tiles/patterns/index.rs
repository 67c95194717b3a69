//! Where in its table a placement of a pattern's tiles is.
//!
//! ```text
//! index = rank of the set of occupied cells * k! + order of the k tiles within that set
//! ```
//!
//! A sideways move keeps the order, and a move up or down changes it in one of a few ways, which is
//! what makes the table quick to build.

use std::fmt;

use crate::domains::tiles::board::Shape;

pub(super) const MAX_CELLS: usize = 25;

/// All that a table depends on: the numbers on the tiles do not matter.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Pattern {
    pub(super) shape: Shape,
    /// The blank's cell in the goal.
    pub(super) blank: u8,
    /// The tiles' cells in the goal, ascending.
    pub(super) homes: Vec<u8>,
}

impl Pattern {
    pub(super) fn orders(&self) -> usize {
        (1..=self.homes.len()).fold(1, usize::saturating_mul)
    }

    /// A float, since a pattern may ask for more than any integer holds.
    pub(crate) fn entries(&self) -> f64 {
        (0..self.homes.len()).map(|i| (self.shape.len() - i) as f64).product()
    }

    /// An entry takes four bits.
    pub(crate) fn table_bytes(&self) -> f64 {
        self.entries() / 2.0
    }
}

/// A name that no other pattern has.
impl fmt::Display for Pattern {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}-blank{}-cells", self.shape, self.blank)?;
        self.homes.iter().try_for_each(|home| write!(f, "-{home}"))
    }
}

/// Every set of `k` of the cells, as bits, ascending.
pub(super) fn sets(cells: usize, k: usize) -> impl Iterator<Item = u32> {
    let next = |&set: &u32| {
        let carried = set + (set & set.wrapping_neg());
        Some(carried | ((set ^ carried) >> 2 >> set.trailing_zeros()))
    };
    std::iter::successors(Some((1 << k) - 1), next).take_while(move |&set| set < 1 << cells)
}

/// The place of a set in `sets`, from two small tables.
pub(super) struct SetRanks {
    low_bits: u32,
    /// By the high bits: how many sets have smaller ones.
    high: Vec<u32>,
    /// By the low bits: how many smaller values have as many bits set.
    low: Vec<u32>,
}

impl SetRanks {
    pub(super) fn new(cells: usize, k: usize) -> Self {
        let low_bits = cells as u32 / 2;
        let mut with_bits = [0_u32; MAX_CELLS + 1];
        let next = |counter: &mut u32, step: u32| std::mem::replace(counter, *counter + step);
        let low = (0..1_u32 << low_bits)
            .map(|bits| next(&mut with_bits[bits.count_ones() as usize], 1))
            .collect();
        let completions =
            |bits: u32| k.checked_sub(bits.count_ones() as usize).map_or(0, |rest| with_bits[rest]);
        let mut before = 0;
        let high = (0..1 << (cells as u32 - low_bits))
            .map(|bits| next(&mut before, completions(bits)))
            .collect();
        Self { low_bits, high, low }
    }

    #[inline(always)]
    pub(super) fn rank(&self, set: u32) -> usize {
        let low = set & ((1 << self.low_bits) - 1);
        (self.high[(set >> self.low_bits) as usize] + self.low[low as usize]) as usize
    }
}

/// The order of tiles in these cells. Tile i adds i! for each earlier tile in an earlier cell.
pub(super) fn order_of(cells: &[u8]) -> usize {
    let earlier = |i: usize| cells[..i].iter().filter(|&&cell| cell < cells[i]).count();
    (0..cells.len()).rev().fold(0, |order, i| order * (i + 1) + earlier(i))
}

/// The inverse of `order_of`: each tile's place among the occupied cells.
pub(super) fn places_of(mut order: usize, places: &mut [u8]) {
    for i in 0..places.len() {
        let place = (order % (i + 1)) as u8;
        order /= i + 1;
        places[..i].iter_mut().for_each(|earlier| *earlier += u8::from(*earlier >= place));
        places[i] = place;
    }
}
