//! The eight moves.

/// In the order in which they are tried: that of reading, with y growing downward.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Direction {
    UpLeft,
    Up,
    UpRight,
    Left,
    Right,
    DownLeft,
    Down,
    DownRight,
}

use Direction::{Down, DownLeft, DownRight, Left, Right, Up, UpLeft, UpRight};

/// The square root of 2, rounded up to 36 binary places. Searches count with this, so that sums are
/// exact and equal paths tie whatever the order of their steps. It ranks paths as the true value
/// does until they differ by 100,000 diagonal steps.
pub(super) const DIAGONAL: f64 = {
    let unit = (1_u64 << 36) as f64;
    (std::f64::consts::SQRT_2 * unit).ceil() / unit
};

const OFFSETS: [[i16; 2]; 8] =
    [[-1, -1], [0, -1], [1, -1], [-1, 0], [1, 0], [-1, 1], [0, 1], [1, 1]];

/// The moves from a cell that are not detours, indexed by the step into the cell and then by the
/// set of the cell's moves. A move is a detour if it goes back, or ends where the previous cell
/// could have stepped directly. Where that direct step is diagonal, it is possible only if the
/// other cell beside it is open, which the cell's own moves reveal.
static WITHOUT_DETOURS: [[u8; 256]; 8] = {
    let mut table = [[0; 256]; 8];
    let mut entry = 0;
    while entry < 8 * 256 * 8 {
        let (first, moves, second) = (entry / (256 * 8), entry / 8 % 256, entry % 8);
        let ([x, y], [u, v]) = (OFFSETS[first], OFFSETS[second]);
        let is_detour = match [(x + u).abs(), (y + v).abs()] {
            [1, 1] => moves >> Direction::of([u - x, v - y]) as usize & 1 == 1,
            [dx, dy] => dx + dy <= 1,
        };
        if !is_detour {
            table[first][moves] |= moves as u8 & 1 << second;
        }
        entry += 1;
    }
    table
};

impl Direction {
    pub(super) const ALL: [Self; 8] = [UpLeft, Up, UpRight, Left, Right, DownLeft, Down, DownRight];

    #[inline]
    pub(super) fn offset(self) -> [i16; 2] {
        OFFSETS[self as usize]
    }

    /// The direction of an offset whose parts are -1, 0 or 1, and not both 0.
    #[inline]
    pub(super) const fn of([dx, dy]: [i16; 2]) -> Self {
        let place = (dy + 1) * 3 + dx + 1;
        Self::ALL[(place - (place > 4) as i16) as usize]
    }

    #[inline]
    pub(super) fn opposite(self) -> Self {
        Self::ALL[7 - self as usize]
    }

    #[inline]
    pub(super) fn is_diagonal(self) -> bool {
        matches!(self, UpLeft | UpRight | DownLeft | DownRight)
    }

    #[inline]
    pub(super) fn cost(self) -> f64 {
        const D: f64 = DIAGONAL;
        const COSTS: &[f64; 8] = &[D, 1.0, D, 1.0, 1.0, D, 1.0, D];
        COSTS[self as usize]
    }

    /// Those of `moves` that are not detours when they follow this step.
    #[inline]
    pub(super) fn without_detours(self, moves: u8) -> u8 {
        WITHOUT_DETOURS[self as usize][usize::from(moves)]
    }

    /// Its bit in a set of directions.
    #[inline]
    pub(super) fn bit(self) -> u8 {
        1 << self as u8
    }

    #[inline]
    pub(super) fn each_in(mut set: u8) -> impl Iterator<Item = Self> {
        std::iter::from_fn(move || {
            let direction = Self::ALL.get(set.trailing_zeros() as usize).copied();
            set &= set.wrapping_sub(1);
            direction
        })
    }

    pub(crate) fn name(self) -> &'static str {
        ["up-left", "up", "up-right", "left", "right", "down-left", "down", "down-right"]
            [self as usize]
    }
}
