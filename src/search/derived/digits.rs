//! Numbers for arrays over small ranges, and for arrays of different values from one range.

use std::ops::RangeInclusive;

use super::arrangements::places_in;

/// Takes the digits of a number in mixed radixes, the highest first. It holds the number as a share of
/// the radixes' product, so that each digit costs a multiplication and not a division.
pub(super) struct Fraction(u64);

impl Fraction {
    #[inline]
    pub(super) fn new(number: usize, product: usize) -> Self {
        Self((((number as u128) << 64) / product as u128) as u64 + 1)
    }

    #[inline]
    pub(super) fn next_digit(&mut self, radix: u64) -> u64 {
        let scaled = u128::from(self.0) * u128::from(radix);
        self.0 = scaled as u64;
        (scaled >> 64) as u64
    }
}

pub(super) fn span(range: &RangeInclusive<i64>) -> u64 {
    range.end().abs_diff(*range.start()).saturating_add(1)
}

/// Each place has a range of its own, and its value is a digit.
pub(super) struct Digits {
    /// The lowest value and the span of each place.
    pub(super) places: Vec<(i64, u64)>,
    /// The same for four places at a time, which a processor can take at once. The last four may overlap the others,
    /// and an array of fewer is filled up with zeros.
    quads: Vec<Quad>,
}

#[derive(Default)]
struct Quad {
    lows: [i64; 4],
    highest_digits: [i64; 4],
    /// The product of the later spans, or 0 for a place that an earlier quad has.
    weights: [i64; 4],
}

impl Digits {
    pub(super) fn new(places: Vec<(i64, u64)>) -> Self {
        let quad = |number: usize| {
            let (first, mut quad) =
                ((4 * number).min(places.len().saturating_sub(4)), Quad::default());
            for (lane, place) in (first..places.len()).take(4).enumerate() {
                let weight =
                    places[place + 1..].iter().fold(1_u64, |all, it| all.saturating_mul(it.1));
                quad.lows[lane] = places[place].0;
                quad.highest_digits[lane] = (places[place].1 - 1) as i64;
                quad.weights[lane] = if place < 4 * number { 0 } else { weight as i64 };
            }
            quad
        };
        Self { quads: (0..places.len().div_ceil(4)).map(quad).collect(), places }
    }

    pub(super) fn count(&self) -> f64 {
        self.places.iter().map(|place| place.1 as f64).product()
    }

    #[inline(always)]
    pub(super) fn rank(&self, values: &[i64]) -> Option<usize> {
        (values.len() == self.places.len()).then_some(())?;
        // A digit outside its range leaves a negative number in `signs`.
        let (mut sums, mut signs) = ([0_i64; 4], [0; 4]);
        let mut add = |quad: &Quad, values: &[i64; 4]| {
            for lane in 0..4 {
                let digit = values[lane].wrapping_sub(quad.lows[lane]);
                signs[lane] |= digit | quad.highest_digits[lane].wrapping_sub(digit);
                sums[lane] = sums[lane].wrapping_add(digit.wrapping_mul(quad.weights[lane]));
            }
        };
        let (last, others) = self.quads.split_last()?;
        others.iter().zip(values.as_chunks().0).for_each(|(quad, values)| add(quad, values));
        match values.last_chunk() {
            Some(values) => add(last, values),
            None => {
                add(last, &std::array::from_fn(|place| values.get(place).copied().unwrap_or(0)))
            }
        }
        let rank = sums.into_iter().fold(0, i64::wrapping_add);
        (signs.into_iter().fold(0, |all, it| all | it) >= 0).then_some(rank as usize)
    }

    #[inline]
    pub(super) fn unrank(&self, mut rank: Fraction, values: &mut [i64]) {
        for (&(low, span), value) in self.places.iter().zip(values) {
            *value = low + rank.next_digit(span) as i64;
        }
    }
}

/// All places have one range, and no value occurs twice. A digit is the value's place among those that
/// are still free, as in a Lehmer code.
pub(super) struct Distinct {
    pub(super) low: i64,
    /// At most 64, and at least `len`.
    pub(super) span: u64,
    pub(super) len: usize,
}

impl Distinct {
    pub(super) fn count(&self) -> f64 {
        (0..self.len as u64).map(|taken| (self.span - taken) as f64).product()
    }

    #[inline(always)]
    pub(super) fn rank(&self, values: &[i64]) -> Option<usize> {
        (values.len() == self.len).then_some(())?;
        let (mut rank, mut taken) = (0, 0_u64);
        for (value, earlier) in values.iter().zip(0..) {
            let own = value.wrapping_sub(self.low) as u64;
            (own < self.span && taken >> own & 1 == 0).then_some(())?;
            let among_free = own - u64::from((taken & ((1 << own) - 1)).count_ones());
            rank = rank * (self.span - earlier) + among_free;
            taken |= 1 << own;
        }
        Some(rank as usize)
    }

    pub(super) fn unrank(&self, mut rank: Fraction, values: &mut [i64]) {
        let mut free = u64::MAX;
        for (value, earlier) in values.iter_mut().zip(0..) {
            let among_free = rank.next_digit(self.span - earlier) as usize;
            let own = places_in(free).nth(among_free).expect("the rank is in range");
            free ^= 1 << own;
            *value = self.low + own as i64;
        }
    }
}
