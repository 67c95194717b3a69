//! A table of distances to a goal. Where the states are arrays of whole numbers that fill a good part of
//! some simple space, it stores no state, and most often half a byte or a byte for each distance.

use super::byte_set::ByteSet;
use super::codes::Codes;
use super::ranking::{Extent, Ranking};
use super::sweep::Sweep;
use crate::search::{Monitor, Searched, Stop};

/// The longest array that is numbered without being stored.
pub(crate) const MAX_NUMBERS: usize = 64;

/// With more entries than this for each state that exists, storing the states takes less memory.
pub(super) const MAX_SPARSENESS: f64 = 16.0;

/// Reads a state as an array of at least one whole number, if it is one.
pub(crate) type Reader = for<'n> fn(&[u8], &'n mut [i64; MAX_NUMBERS]) -> Option<&'n [i64]>;

/// Why a table was not built.
#[derive(Debug)]
pub(crate) enum Unbuilt {
    /// It would have at least so many entries, and take at least so much memory.
    TooLarge {
        entries: f64,
        bytes: f64,
    },
    /// It would have to store more than so many states.
    TooMany(usize),
    /// Too few of its entries would be used, to judge by the states that are known so far.
    Sparse,
    /// The states must be stored.
    Unsuited,
    Stopped(Stop),
}

impl From<Stop> for Unbuilt {
    fn from(stop: Stop) -> Self {
        Self::Stopped(stop)
    }
}

pub(crate) struct Distances {
    index: Index,
    read: Reader,
    /// For each entry: the place of its distance in `distances`, or else 0.
    codes: Codes,
    distances: Vec<f64>,
    /// Whether every state that can reach the goal is in it.
    is_complete: bool,
    /// Whether it was made by undoing proved moves, and so does not rest on any rule for predecessors.
    pub(crate) is_of_moves: bool,
    pub(crate) states: usize,
}

enum Index {
    Ranked(Ranking),
    Stored(ByteSet),
}

/// The smallest ranking that covers the states, if that takes less memory than they do.
fn covering(states: &ByteSet, read: Reader) -> Option<Ranking> {
    let buffer = &mut [0; MAX_NUMBERS];
    let mut extent = Extent::of(read(states.get(0), buffer)?);
    (1..states.len()).try_for_each(|number| extent.cover(read(states.get(number), buffer)?))?;
    Some(extent.ranking()).filter(|it| it.count() <= MAX_SPARSENESS * states.len() as f64)
}

impl Distances {
    /// From at least one state, and the distance of each.
    pub(crate) fn of_states(
        states: ByteSet,
        of_each: &[f64],
        is_complete: bool,
        read: Reader,
        monitor: &mut Monitor,
    ) -> Searched<Self> {
        monitor.reserve(size_of_val(of_each))?;
        let mut distances = [&[f64::INFINITY], of_each].concat();
        distances[1..].sort_unstable_by(f64::total_cmp);
        let mut is_first = true;
        distances.dedup_by(|a, b| !std::mem::take(&mut is_first) && a == b);
        distances.shrink_to_fit();

        let ranking = covering(&states, read);
        let entries = ranking.as_ref().map_or(states.len() as f64, Ranking::count);
        monitor.reserve(Codes::bytes_for(entries, distances.len() - 1) as usize)?;
        let mut codes = Codes::zeros(entries as usize, distances.len() - 1);
        for (number, distance) in of_each.iter().enumerate() {
            monitor.pulse()?;
            let rank = |it: &Ranking| it.rank(read(states.get(number), &mut [0; MAX_NUMBERS])?);
            let entry = ranking.as_ref().map_or(Some(number), rank);
            let code = distances[1..].partition_point(|other| other <= distance);
            codes.fill(entry.expect("the ranking covers it"), code);
        }
        let index = ranking.map_or(Index::Stored(states), Index::Ranked);
        Ok(Self {
            index,
            read,
            codes,
            distances,
            is_complete,
            is_of_moves: false,
            states: of_each.len(),
        })
    }

    pub(super) fn swept(sweep: Sweep, ranking: Ranking, is_complete: bool, read: Reader) -> Self {
        let Sweep { codes, distances, states, .. } = sweep;
        Self {
            index: Index::Ranked(ranking),
            read,
            codes,
            distances,
            is_complete,
            is_of_moves: false,
            states,
        }
    }

    /// Infinite if the state cannot reach the goal, and `None` if the table does not know.
    #[inline]
    pub(crate) fn get(&self, state: &[u8]) -> Option<f64> {
        self.at(match &self.index {
            Index::Ranked(it) => (self.read)(state, &mut [0; _]).and_then(|state| it.rank(state)),
            Index::Stored(states) => states.find(state),
        })
    }

    /// Whether it stores no state, so that `get_numbers` may be asked.
    pub(crate) fn is_ranked(&self) -> bool {
        matches!(self.index, Index::Ranked(_))
    }

    /// As `get`, for a state that has been read.
    #[inline]
    pub(crate) fn get_numbers(&self, state: &[i64]) -> Option<f64> {
        let Index::Ranked(ranking) = &self.index else { return None };
        self.at(ranking.rank(state))
    }

    #[inline(always)]
    fn at(&self, entry: Option<usize>) -> Option<f64> {
        match entry.map_or(0, |entry| self.codes.get(entry)) {
            0 => self.is_complete.then_some(f64::INFINITY),
            code => self.distances.get(code).copied(),
        }
    }

    /// Whether no distance has a fraction.
    pub(crate) fn is_whole(&self) -> bool {
        self.distances.iter().all(|it| it.is_infinite() || it.fract() == 0.0)
    }

    pub(crate) fn size_in_bytes(&self) -> usize {
        let stored =
            if let Index::Stored(states) = &self.index { states.size_in_bytes() } else { 0 };
        stored + self.codes.size_in_bytes() + 8 * self.distances.len()
    }

    /// A ranked table as plain numbers: its description, and its entries. Files hold these.
    pub(crate) fn parts(&self) -> Option<(Vec<Vec<i64>>, impl Iterator<Item = u64> + Clone)> {
        let Index::Ranked(ranking) = &self.index else { return None };
        let distances = self.distances.iter().map(|it| it.to_bits() as i64).collect();
        let own = vec![
            vec![self.states as i64, self.is_complete.into(), self.is_of_moves.into()],
            distances,
        ];
        Some(([own, ranking.description()].concat(), self.codes.words()))
    }

    pub(crate) fn of_parts(
        description: &[Vec<i64>],
        words: Vec<u64>,
        read: Reader,
    ) -> Option<Self> {
        let [sizes, distances, ranking @ ..] = description else { return None };
        let (&[states, is_complete, is_of_moves], ranking) =
            (&sizes[..], Ranking::described(ranking)?)
        else {
            return None;
        };
        Some(Self {
            codes: Codes::of_words(
                words,
                ranking.count() as usize,
                distances.len().checked_sub(1)?,
            )?,
            index: Index::Ranked(ranking),
            read,
            distances: distances.iter().map(|&bits| f64::from_bits(bits as u64)).collect(),
            is_complete: is_complete != 0,
            is_of_moves: is_of_moves != 0,
            states: states as usize,
        })
    }
}
