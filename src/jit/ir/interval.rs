//! Intervals: the bounds on a whole number that are known at compile time.
//!
//! See Cousot and Cousot, "Abstract Interpretation", POPL 1977, for interval analysis and widening.

/// The whole numbers from `low` to `high`, both included.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Interval {
    pub(crate) low: i64,
    pub(crate) high: i64,
}

impl Interval {
    pub(crate) const ANY: Self = Self::new(i64::MIN, i64::MAX);
    pub(crate) const BOOL: Self = Self::new(0, 1);
    pub(crate) const NATURAL: Self = Self::new(0, i64::MAX);

    pub(crate) const fn new(low: i64, high: i64) -> Self {
        Self { low, high }
    }

    /// The part of a wider interval that fits in a word, and whether that is all of it.
    pub(super) fn clipped(low: i128, high: i128) -> (Self, bool) {
        let clip = |n: i128| n.clamp(i64::MIN.into(), i64::MAX.into()) as i64;
        let fitted = Self::new(clip(low), clip(high));
        (fitted, (i128::from(fitted.low), i128::from(fitted.high)) == (low, high))
    }

    pub(crate) fn single(self) -> Option<i64> {
        (self.low == self.high).then_some(self.low)
    }

    pub(crate) fn has(self, n: i64) -> bool {
        (self.low..=self.high).contains(&n)
    }

    pub(crate) fn is_within(self, other: Self) -> bool {
        other.low <= self.low && self.high <= other.high
    }

    pub(crate) fn hull(self, other: Self) -> Self {
        Self::new(self.low.min(other.low), self.high.max(other.high))
    }

    /// Widening: each bound that `other` exceeds is dropped. An interval can therefore grow only a
    /// few times, which makes the analysis of a loop end.
    pub(crate) fn widened(self, other: Self) -> Self {
        Self::new(
            if other.low < self.low { i64::MIN } else { self.low },
            if other.high > self.high { i64::MAX } else { self.high },
        )
    }

    pub(crate) fn overlap(self, other: Self) -> Option<Self> {
        let both = Self::new(self.low.max(other.low), self.high.min(other.high));
        (both.low <= both.high).then_some(both)
    }
}
