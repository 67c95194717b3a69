//! A number for each array of a simple space, so that a table need store no state.

use std::ops::RangeInclusive;

use multiversion::multiversion;

use super::arrangements::Arrangements;
use super::cosets::Cosets;
use super::digits::{Digits, Distinct, Fraction, span};
use super::distances::MAX_NUMBERS;

/// Only `count` may be asked of one whose numbers do not fit in a `usize`.
pub(super) enum Ranking {
    Digits(Digits),
    Distinct(Distinct),
    Orders(Arrangements),
    Cosets(Cosets),
}

impl Ranking {
    pub(super) fn count(&self) -> f64 {
        match self {
            Self::Digits(digits) => digits.count(),
            Self::Distinct(distinct) => distinct.count(),
            Self::Orders(orders) => orders.count(),
            Self::Cosets(cosets) => cosets.count(),
        }
    }

    /// `None` for an array outside the space.
    #[inline(always)]
    pub(super) fn rank(&self, values: &[i64]) -> Option<usize> {
        match self {
            Self::Digits(digits) => by_digits(digits, values),
            Self::Distinct(distinct) => by_distinct(distinct, values),
            Self::Orders(orders) => by_orders(orders, values),
            Self::Cosets(cosets) => cosets.rank(values),
        }
    }

    /// For the ranking of an `Extent`, whose `count` is given.
    #[inline]
    pub(super) fn unrank(&self, rank: usize, count: usize, values: &mut [i64]) {
        let rank = Fraction::new(rank, count);
        match self {
            Self::Digits(digits) => digits.unrank(rank, values),
            Self::Distinct(distinct) => distinct.unrank(rank, values),
            Self::Orders(orders) => orders.write_values(rank, values),
            Self::Cosets(_) => unreachable!("only moves are ranked by cosets"),
        }
    }

    /// Its kind, and then its parts. Files hold this, so it must keep its meaning.
    pub(super) fn description(&self) -> Vec<Vec<i64>> {
        match self {
            Self::Digits(digits) => vec![
                vec![0],
                digits.places.iter().map(|place| place.0).collect(),
                digits.places.iter().map(|place| place.1 as i64).collect(),
            ],
            Self::Distinct(it) => vec![vec![1], vec![it.low, it.span as i64, it.len as i64]],
            Self::Orders(orders) => vec![vec![2], orders.values()],
            Self::Cosets(cosets) => [vec![vec![3]], cosets.description()].concat(),
        }
    }

    pub(super) fn described(description: &[Vec<i64>]) -> Option<Self> {
        let (kind, parts) = description.split_first()?;
        Some(match (&kind[..], parts) {
            ([0], [lows, spans]) => Self::Digits(Digits::new(
                lows.iter().zip(spans).map(|it| (*it.0, *it.1 as u64)).collect(),
            )),
            ([1], [sizes]) => {
                let &[low, span @ 1..=64, len] = &sizes[..] else { return None };
                (1..=span).contains(&len).then_some(())?;
                Self::Distinct(Distinct { low, span: span as u64, len: len as usize })
            }
            ([2], [values]) if (1..=MAX_NUMBERS).contains(&values.len()) => {
                Self::Orders(Arrangements::of(values))
            }
            ([3], parts) => Self::Cosets(Cosets::described(parts)?),
            _ => return None,
        })
    }
}

#[multiversion(targets("x86_64+avx2"))]
fn by_digits(digits: &Digits, values: &[i64]) -> Option<usize> {
    digits.rank(values)
}

#[multiversion(targets("x86_64+bmi1+bmi2+popcnt"))]
fn by_distinct(distinct: &Distinct, values: &[i64]) -> Option<usize> {
    distinct.rank(values)
}

#[multiversion(targets("x86_64+bmi1+bmi2+popcnt"))]
fn by_orders(orders: &Arrangements, values: &[i64]) -> Option<usize> {
    orders.number_of(values)
}

/// What some arrays of one length have in common.
#[derive(Clone)]
pub(crate) struct Extent {
    ranges: Vec<RangeInclusive<i64>>,
    /// Their values in order, if all have the same ones.
    values: Option<Vec<i64>>,
    are_distinct: bool,
}

/// A range that is outgrown gets room to spare once it has this many values, so that it is seldom outgrown again.
const LONG_RANGE: u64 = 32;

impl Extent {
    /// Of one array, which has from 1 to `MAX_NUMBERS` items.
    pub(crate) fn of(state: &[i64]) -> Self {
        let mut values = state.to_vec();
        values.sort_unstable();
        Self {
            ranges: state.iter().map(|&n| n..=n).collect(),
            are_distinct: values.is_sorted_by(|a, b| a < b),
            values: Some(values),
        }
    }

    pub(super) fn len(&self) -> usize {
        self.ranges.len()
    }

    /// Takes in another array. `None` if that has another length.
    pub(crate) fn cover(&mut self, state: &[i64]) -> Option<()> {
        (state.len() == self.len()).then_some(())?;
        for (range, &n) in self.ranges.iter_mut().zip(state) {
            *range = n.min(*range.start())..=n.max(*range.end());
        }
        if self.values.is_some() || self.are_distinct {
            let sorted = &mut [0; MAX_NUMBERS][..state.len()];
            sorted.copy_from_slice(state);
            sorted.sort_unstable();
            self.values.take_if(|values| values != sorted);
            self.are_distinct &= sorted.is_sorted_by(|a, b| a < b);
        }
        Some(())
    }

    /// As `cover`, with room to spare in long ranges.
    pub(super) fn stretch(&mut self, state: &[i64]) -> Option<()> {
        for (range, &n) in self.ranges.iter_mut().zip(state).filter(|it| span(it.0) >= LONG_RANGE) {
            let (low, high, spare) = (*range.start(), *range.end(), span(range) / 4);
            if n < low {
                *range = low.saturating_sub_unsigned(spare)..=high;
            } else if n > high {
                *range = low..=high.saturating_add_unsigned(spare);
            }
        }
        self.cover(state)
    }

    /// The ranking with the fewest numbers that has one for each of the arrays.
    pub(super) fn ranking(&self) -> Ranking {
        let digits =
            Digits::new(self.ranges.iter().map(|range| (*range.start(), span(range))).collect());
        let all = self.ranges.iter().fold(self.ranges[0].clone(), |all, range| {
            *all.start().min(range.start())..=*all.end().max(range.end())
        });
        let distinct = (self.are_distinct && span(&all) <= 64).then(|| Distinct {
            low: *all.start(),
            span: span(&all),
            len: self.len(),
        });
        let orders = self.values.as_deref().map(Arrangements::of);
        let others = distinct.map(Ranking::Distinct).into_iter().chain(orders.map(Ranking::Orders));
        others.fold(Ranking::Digits(digits), |least, other| {
            if other.count() < least.count() { other } else { least }
        })
    }

    /// How many entries a table for such arrays has.
    pub(crate) fn entries(&self) -> f64 {
        self.ranking().count()
    }
}
