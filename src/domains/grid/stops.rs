//! Where a straight run over land must stop, as bits that are scanned a word at a time.

use super::direction::Direction;

/// For each straight direction, one bit a cell, laid out so that a run reads ascending bits. A bit
/// is set at the last cell before a wall, and at a cell with a forced neighbour: land at its side
/// where the cell before had none.
pub(super) struct Stops {
    width: usize,
    height: usize,
    /// Up, left, right, down.
    bits: [Vec<u64>; 4],
    /// By cell: the straight directions in which a run meets a forced neighbour before a wall.
    leads: Vec<u8>,
}

impl Stops {
    /// `is_land` takes a cell's place in reading order.
    pub(super) fn new(width: usize, height: usize, is_land: impl Fn(usize) -> bool) -> Self {
        let words = vec![0; (width * height).div_ceil(64)];
        let bits = std::array::from_fn(|_| words.clone());
        let mut stops = Self { width, height, bits, leads: vec![0; width * height] };
        let cells = || (0..height).flat_map(|y| (0..width).map(move |x| (x, y)));
        let land = || cells().filter(|&(x, y)| is_land(y * width + x));
        for direction in [Direction::Up, Direction::Left] {
            land().for_each(|(x, y)| stops.survey(x, y, direction, &is_land));
        }
        for direction in [Direction::Right, Direction::Down] {
            land().rev().for_each(|(x, y)| stops.survey(x, y, direction, &is_land));
        }
        stops
    }

    /// Fills in a cell, and what it means for the one behind. Those ahead must be done.
    #[inline]
    fn survey(
        &mut self,
        x: usize,
        y: usize,
        direction: Direction,
        is_land: impl Fn(usize) -> bool,
    ) {
        let (width, height) = (self.width, self.height);
        let land = |dx: i16, dy: i16| {
            let (x, y) = (x.wrapping_add_signed(dx.into()), y.wrapping_add_signed(dy.into()));
            (x < width && y < height).then(|| y * width + x).filter(|&index| is_land(index))
        };
        let [dx, dy] = direction.offset();
        let opens = |sx: i16, sy: i16| land(sx, sy).is_some() && land(sx - dx, sy - dy).is_none();
        let is_forced = opens(dy, dx) || opens(-dy, -dx);
        if is_forced || land(dx, dy).is_none() {
            let (table, bit) = self.place(x, y, direction);
            self.bits[table][bit / 64] |= 1 << (bit % 64);
        }
        if let Some(behind) = land(-dx, -dy) {
            let onward = if is_forced { u8::MAX } else { self.leads[y * width + x] };
            self.leads[behind] |= onward & direction.bit();
        }
    }

    /// The straight directions in which a run from a cell ends at a jump point.
    #[inline]
    pub(super) fn leads(&self, index: usize) -> u8 {
        self.leads[index]
    }

    #[inline]
    fn place(&self, x: usize, y: usize, direction: Direction) -> (usize, usize) {
        match direction {
            Direction::Up => (0, x * self.height + (self.height - 1 - y)),
            Direction::Left => (1, y * self.width + (self.width - 1 - x)),
            Direction::Right => (2, y * self.width + x),
            _ => (3, x * self.height + y),
        }
    }

    /// The steps to the next stop, from a cell whose neighbour in this straight direction is land.
    #[inline]
    pub(super) fn run(&self, x: u16, y: u16, direction: Direction) -> u16 {
        let (table, from) = self.place(x.into(), y.into(), direction);
        let (bits, mut bit) = (&self.bits[table], from + 1);
        loop {
            match bits[bit / 64] >> (bit % 64) {
                0 => bit += 64 - bit % 64,
                word => return (bit + word.trailing_zeros() as usize - from) as u16,
            }
        }
    }
}
