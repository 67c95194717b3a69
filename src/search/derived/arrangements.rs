//! A number for each order of some values, of which several may be alike.
//!
//! An order is held as a set of places for each different value, one bit a place. Each set in turn is
//! ranked among the places that are still free, in the combinatorial number system (Knuth, *The Art of
//! Computer Programming*, section 7.2.1.3). The commonest value takes the places that are left.

use super::digits::Fraction;
use super::distances::MAX_NUMBERS;

/// `CHOOSE[n][k]` is the number of ways to choose `k` of `n` things.
static CHOOSE: [[u64; MAX_NUMBERS + 1]; MAX_NUMBERS + 1] = {
    let (mut table, mut n) = ([[0; MAX_NUMBERS + 1]; MAX_NUMBERS + 1], 0);
    while n <= MAX_NUMBERS {
        table[n][0] = 1;
        let mut k = 1;
        while k <= n {
            table[n][k] = table[n - 1][k - 1] + table[n - 1][k];
            k += 1;
        }
        n += 1;
    }
    table
};

pub(super) struct Arrangements {
    len: usize,
    /// Each value but the commonest: how often it occurs, and the ways to place it.
    ranked: Vec<Value>,
    commonest: i64,
    /// By the low byte of a value: a guess at its place in `ranked`, where the commonest comes last.
    guesses: Box<[u8; 256]>,
}

struct Value {
    value: i64,
    count: usize,
    ways: u64,
}

/// The places in a set, from the lowest.
#[inline]
pub(super) fn places_in(mut set: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let place = (set != 0).then(|| set.trailing_zeros() as usize)?;
        set &= set - 1;
        Some(place)
    })
}

impl Arrangements {
    /// More sets make more orders than fit in a `usize`.
    pub(super) const MAX_SETS: usize = 20;

    /// There must be from 1 to `MAX_NUMBERS` values.
    pub(super) fn of(values: &[i64]) -> Self {
        let mut sorted = values.to_vec();
        sorted.sort_unstable();
        let mut runs: Vec<&[i64]> = sorted.chunk_by(|a, b| a == b).collect();
        runs.sort_by_key(|run| run.len());
        let (commonest, mut free) = (runs.pop().expect("there are values")[0], values.len());
        let value = |run: &&[i64]| {
            let ways = CHOOSE[free][run.len()];
            free -= run.len();
            Value { value: run[0], count: run.len(), ways }
        };
        let ranked: Vec<Value> = runs.iter().map(value).collect();
        let mut guesses = Box::new([ranked.len() as u8; 256]);
        ranked.iter().zip(0..).for_each(|(it, set)| guesses[it.value as u8 as usize] = set);
        Self { len: values.len(), ranked, commonest, guesses }
    }

    /// One of the orders.
    pub(super) fn values(&self) -> Vec<i64> {
        let mut values: Vec<i64> =
            self.ranked.iter().flat_map(|it| std::iter::repeat_n(it.value, it.count)).collect();
        values.resize(self.len, self.commonest);
        values
    }

    pub(super) fn count(&self) -> f64 {
        self.ranked.iter().map(|value| value.ways as f64).product()
    }

    /// How many sets make an order.
    pub(super) fn sets(&self) -> usize {
        self.ranked.len()
    }

    /// `None` if these are other values. `count` must fit in a `usize`.
    #[inline(always)]
    pub(super) fn number_of(&self, values: &[i64]) -> Option<usize> {
        (values.len() == self.len).then_some(())?;

        let sets = &mut [0_u64; Self::MAX_SETS + 1][..=self.sets()];
        let value_of = |set: usize| self.ranked.get(set).map_or(self.commonest, |it| it.value);
        for (place, &value) in values.iter().enumerate() {
            let guess = Some(self.guesses[value as u8 as usize] as usize);
            let is_it = |set: &usize| value_of(*set) == value;
            sets[guess.filter(is_it).or_else(|| (0..sets.len()).find(is_it))?] |= 1 << place;
        }
        let is_whole = |(set, value): (&u64, &Value)| set.count_ones() as usize == value.count;
        sets.iter().zip(&self.ranked).all(is_whole).then(|| self.rank(sets.iter().copied()))
    }

    #[inline(always)]
    pub(super) fn rank(&self, sets: impl Iterator<Item = u64>) -> usize {
        let (mut rank, mut taken) = (0, 0_u64);
        for (set, value) in sets.zip(&self.ranked) {
            let among_free =
                |place: usize| place - (taken & ((1 << place) - 1)).count_ones() as usize;
            let own: u64 = match value.count {
                1 => among_free(set.trailing_zeros() as usize) as u64,
                _ => places_in(set).zip(1..).map(|(place, k)| CHOOSE[among_free(place)][k]).sum(),
            };
            rank = rank * value.ways + own;
            taken |= set;
        }
        rank as usize
    }

    /// The sets of the order with this rank.
    #[inline]
    pub(super) fn unrank(&self, mut rank: Fraction) -> impl Iterator<Item = u64> {
        let mut free = u64::MAX;
        self.ranked.iter().map(move |value| {
            let (mut own, mut set) = (rank.next_digit(value.ways), 0);
            for k in (1..=value.count).rev() {
                let index = match k {
                    1 => own as usize,
                    _ => (0..self.len)
                        .rfind(|&n| CHOOSE[n][k] <= own)
                        .expect("there is no way to choose from none"),
                };
                own -= CHOOSE[index][k];
                set |= 1 << places_in(free).nth(index).expect("the rank is in range");
            }
            free &= !set;
            set
        })
    }

    pub(super) fn write_values(&self, rank: Fraction, values: &mut [i64]) {
        values.fill(self.commonest);
        for (set, value) in self.unrank(rank).zip(&self.ranked) {
            places_in(set).for_each(|place| values[place] = value.value);
        }
    }
}
