//! The numbers in which costs and estimates are counted.

use std::ops::{Add, Sub};

/// A number that is never negative and never NaN.
pub(crate) trait Cost:
    Copy + PartialOrd + Add<Output = Self> + Sub<Output = Self> + Into<f64>
{
    const ZERO: Self;
    /// Larger than any cost that a search meets.
    const MAX: Self;

    /// Whether sums and differences are exact.
    const IS_WHOLE: bool;

    /// Converts a cost from another type. The value must be one that this type holds exactly.
    fn of(cost: impl Cost) -> Self;

    fn lesser(self, other: Self) -> Self;

    /// The number itself, if it is whole.
    fn whole(self) -> Option<u32>;

    /// Whether `self` is cheaper than `old` by more than the rounding of a sum.
    fn improves_on(self, old: Self) -> bool;
}

impl Cost for u32 {
    const ZERO: Self = 0;
    const MAX: Self = u32::MAX;
    const IS_WHOLE: bool = true;

    #[inline]
    fn of(cost: impl Cost) -> Self {
        cost.whole().unwrap_or(u32::MAX)
    }

    #[inline]
    fn lesser(self, other: Self) -> Self {
        self.min(other)
    }

    #[inline]
    fn whole(self) -> Option<u32> {
        Some(self)
    }

    #[inline]
    fn improves_on(self, old: Self) -> bool {
        self < old
    }
}

impl Cost for f64 {
    const ZERO: Self = 0.0;
    const MAX: Self = f64::INFINITY;
    const IS_WHOLE: bool = false;

    #[inline]
    fn of(cost: impl Cost) -> Self {
        cost.into()
    }

    #[inline]
    fn lesser(self, other: Self) -> Self {
        if other < self { other } else { self }
    }

    #[inline]
    fn whole(self) -> Option<u32> {
        (f64::from(self as u32) == self).then_some(self as u32)
    }

    /// The same steps added in another order differ in their last bits. Taking that for a cheaper
    /// path would reopen states under a consistent heuristic.
    #[inline]
    fn improves_on(self, old: Self) -> bool {
        self < old && old - self > (old * 1e-13).min(0.5)
    }
}
