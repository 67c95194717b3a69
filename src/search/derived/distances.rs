//! A table of distances to a goal. Where the states are arrays of whole numbers that fill a good part of
//! some simple space, it stores no state, and most often half a byte or a byte for each distance.

use std::ops::RangeInclusive;

use super::arrangements::{Arrangements, places_in};
use super::byte_set::ByteSet;
use super::codes::Codes;
use super::group::Group;
use super::moves::Moves;
use crate::search::{Monitor, Searched};

/// The longest array that is numbered without being stored.
pub(crate) const MAX_NUMBERS: usize = 64;

/// States are numbered without being stored only if that takes at most this many entries for each
/// state that exists. Beyond that, storing them takes less memory.
const MAX_SPARSENESS: f64 = 16.0;

/// A breadth-first search within the table scans all of it once for each distance, so it gives up
/// after this many.
const MAX_LEVELS: usize = 255;

/// Reads a state as an array of at least one whole number, if it is one.
type Reader = for<'n> fn(&[u8], &'n mut [i64; MAX_NUMBERS]) -> Option<&'n [i64]>;

/// A table cannot fit in memory, since it would have at least this many states.
pub(crate) struct TooLarge(pub(crate) f64);

pub(crate) struct Distances {
    index: Index,
    read: Reader,
    /// For each entry: the place of its distance in `levels` plus one, or else 0.
    codes: Codes,
    levels: Vec<f64>,
    /// Whether every state that can reach the goal is in it.
    is_complete: bool,
    pub(crate) states: usize,
}

enum Index {
    Orders(Arrangements),
    /// The values that each place of the array may hold.
    Digits(Vec<RangeInclusive<i64>>),
    Stored(ByteSet),
}

fn span(range: &RangeInclusive<i64>) -> u64 {
    range.end().abs_diff(*range.start()).saturating_add(1)
}

impl Index {
    /// The smallest index that covers the states without storing them, if that is small enough.
    fn covering(states: &ByteSet, read: Reader) -> Option<Self> {
        let buffer = &mut [0; MAX_NUMBERS];
        let first = read(states.get(0), buffer)?;
        let most = MAX_SPARSENESS * states.len() as f64;
        let mut orders = Some(Arrangements::of(first)).filter(|orders| orders.count() <= most);
        let mut digits: Vec<_> = first.iter().map(|&n| n..=n).collect();
        for number in 0..states.len() {
            let values = read(states.get(number), buffer).filter(|it| it.len() == digits.len())?;
            orders.take_if(|orders| orders.number_of(values).is_none());
            for (range, &n) in digits.iter_mut().zip(values) {
                *range = n.min(*range.start())..=n.max(*range.end());
            }
        }
        let both = orders.map(Self::Orders).into_iter().chain([Self::Digits(digits)]);
        both.filter(|index| index.entries() <= most).min_by_key(|index| index.entries() as u64)
    }

    fn entries(&self) -> f64 {
        match self {
            Self::Orders(orders) => orders.count(),
            Self::Digits(digits) => digits.iter().map(|range| span(range) as f64).product(),
            Self::Stored(states) => states.len() as f64,
        }
    }

    #[inline]
    fn entry(&self, state: &[u8], read: Reader) -> Option<usize> {
        let buffer = &mut [0; MAX_NUMBERS];
        match self {
            Self::Orders(orders) => orders.number_of(read(state, buffer)?),
            Self::Digits(digits) => {
                let values = read(state, buffer).filter(|it| it.len() == digits.len())?;
                digits.iter().zip(values).try_fold(0, |entry, (range, n)| {
                    range
                        .contains(n)
                        .then(|| entry * span(range) as usize + (n - range.start()) as usize)
                })
            }
            Self::Stored(states) => states.find(state),
        }
    }
}

impl Distances {
    /// From at least one state, and the distance of each.
    pub(crate) fn of_states(
        states: ByteSet,
        distances: &[f64],
        is_complete: bool,
        read: Reader,
        monitor: &mut Monitor,
    ) -> Searched<Self> {
        monitor.reserve(size_of_val(distances))?;
        let mut levels = distances.to_vec();
        levels.sort_unstable_by(f64::total_cmp);
        levels.dedup();
        levels.shrink_to_fit();

        let covering = Index::covering(&states, read);
        let entries = covering.as_ref().map_or(states.len(), |index| index.entries() as usize);
        monitor.reserve(Codes::bytes_for(entries, levels.len()))?;
        let mut codes = Codes::zeros(entries, levels.len());
        for (number, distance) in distances.iter().enumerate() {
            monitor.pulse()?;
            let entry = covering
                .as_ref()
                .map_or(Some(number), |index| index.entry(states.get(number), read));
            let code = levels.partition_point(|level| level <= distance);
            codes.fill(entry.expect("the index covers it"), code);
        }
        let index = covering.unwrap_or(Index::Stored(states));
        Ok(Self { index, read, codes, levels, is_complete, states: distances.len() })
    }

    /// Searches breadth-first from the goal, within the table itself. It gives `None` unless the moves cost
    /// the same and reach a good part of all the orders of the goal's values.
    pub(crate) fn of_moves(
        moves: &Moves,
        goal: &[i64],
        read: Reader,
        monitor: &mut Monitor,
    ) -> Searched<Option<Result<Self, TooLarge>>> {
        let Some(group) = Group::of(moves, monitor)? else { return Ok(None) };
        let (orders, all) =
            (Arrangements::of(goal), (1..=goal.len()).map(|n| n as f64).product::<f64>());
        // The moves reach at least the same share of the orders as they do of all permutations.
        let share = group.order() / all;
        let fits =
            |bytes: f64| bytes < isize::MAX as f64 && monitor.reserve(bytes as usize).is_ok();
        if !fits(share * orders.count()) {
            return Ok(Some(Err(TooLarge((share * orders.count()).round()))));
        }
        let Some(cost) =
            moves.common_cost().filter(|_| share * MAX_SPARSENESS >= 1.0 && fits(orders.count()))
        else {
            return Ok(None);
        };
        let (mut codes, mut sets) =
            (Codes::zeros(orders.count() as usize, 1), vec![0; orders.sets()]);
        codes.fill(orders.number_of(goal).expect("they are its values"), 1);
        let (mut levels, mut states, mut done) = (vec![0.0], 1, 0);
        while done < states && states < codes.len() {
            let next = levels.len() + 1;
            if next > MAX_LEVELS {
                return Ok(None);
            }
            if next > codes.largest() {
                monitor.reserve(Codes::bytes_for(codes.len(), next))?;
                codes = codes.widened(next);
            }
            for entry in 0..codes.len() {
                if codes.get(entry) != next - 1 {
                    continue;
                }
                monitor.expand()?;
                orders.unrank(entry, &mut sets);
                for sources in &moves.forward {
                    let before = |&set: &u64| {
                        places_in(set).fold(0_u64, |set, place| set | 1 << sources[place])
                    };
                    let other = orders.rank(sets.iter().map(before));
                    let is_new = usize::from(codes.get(other) == 0);
                    codes.fill(other, is_new * next);
                    states += is_new;
                }
                done += 1;
                monitor.counts.generated += moves.forward.len() as u64;
                monitor.share_done = Some(done as f64 / codes.len() as f64);
            }
            levels.push(levels[levels.len() - 1] + cost);
        }
        Ok(Some(Ok(Self {
            index: Index::Orders(orders),
            read,
            codes,

            levels,
            is_complete: true,
            states,
        })))
    }

    /// Infinite if the state cannot reach the goal, and `None` if the table does not know.
    #[inline]
    pub(crate) fn get(&self, state: &[u8]) -> Option<f64> {
        match self.index.entry(state, self.read).map_or(0, |entry| self.codes.get(entry)) {
            0 => self.is_complete.then_some(f64::INFINITY),
            code => Some(self.levels[code - 1]),
        }
    }

    /// Whether no distance has a fraction.
    pub(crate) fn is_whole(&self) -> bool {
        self.levels.iter().all(|level| level.is_infinite() || level.fract() == 0.0)
    }

    pub(crate) fn size_in_bytes(&self) -> usize {
        let stored =
            if let Index::Stored(states) = &self.index { states.size_in_bytes() } else { 0 };
        stored + self.codes.size_in_bytes() + 8 * self.levels.len()
    }
}
