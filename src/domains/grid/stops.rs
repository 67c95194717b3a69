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
}

const STRAIGHT: [Direction; 4] =
    [Direction::Up, Direction::Left, Direction::Right, Direction::Down];

impl Stops {
    /// `is_land` takes a cell's place in reading order.
    pub(super) fn new(width: usize, height: usize, is_land: impl Fn(usize) -> bool) -> Self {
        let words = vec![0; (width * height).div_ceil(64)];
        let mut stops = Self { width, height, bits: std::array::from_fn(|_| words.clone()) };
        for (x, y) in (0..height).flat_map(|y| (0..width).map(move |x| (x, y))) {
            let land = |dx: i16, dy: i16| {
                let (x, y) = (x.wrapping_add_signed(dx.into()), y.wrapping_add_signed(dy.into()));
                x < width && y < height && is_land(y * width + x)
            };
            if !land(0, 0) {
                continue;
            }
            for direction in STRAIGHT {
                let [dx, dy] = direction.offset();
                let is_forced = |sx: i16, sy: i16| land(sx, sy) && !land(sx - dx, sy - dy);
                if !land(dx, dy) || is_forced(dy, dx) || is_forced(-dy, -dx) {
                    let (table, bit) = stops.place(x, y, direction);
                    stops.bits[table][bit / 64] |= 1 << (bit % 64);
                }
            }
        }
        stops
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
