//! Hash indexes of rows, which are strings or arrays of whole numbers.
//!
//! An index is some words that describe it, and then a hash table with linear probing. Its last entry is empty (-1).

const GOLDEN_RATIO: u64 = 0x9e37_79b9_7f4a_7c15;

/// A hash with this bit is that of only one row, and so is its part in an entry.
pub(crate) const UNIQUE_HASH: u64 = 1 << 33;

/// The hash of a string or of an array of whole numbers. Its high bits are the best mixed.
#[inline(always)]
pub(crate) fn row_hash(words: &[i64]) -> u64 {
    // Four items of seven bits and a leading 1 fit in the top 30 bits, where an odd factor loses nothing.
    let (digits, all_bits) = match *words {
        [a] => (1 << 7 | a, a),
        [a, b] => (1 << 14 | a << 7 | b, a | b),
        [a, b, c] => (1 << 21 | a << 14 | b << 7 | c, a | b | c),
        [a, b, c, d] => (1 << 28 | a << 21 | b << 14 | c << 7 | d, a | b | c | d),
        _ => (0, -1),
    };
    if all_bits >> 7 == 0 {
        return ((digits as u64) << 34).wrapping_mul(GOLDEN_RATIO >> 34 | 1) | UNIQUE_HASH;
    }
    let mix = |hash: u64, &word| (hash.rotate_left(26) ^ word as u64).wrapping_mul(GOLDEN_RATIO);
    words.iter().fold(1, mix) & !UNIQUE_HASH
}

/// The bits of an index's entry that hold the number of a row.
pub(crate) const ROW_BITS: i64 = u32::MAX as i64;

/// An entry of an index. It has the high bits of the hash too, so that a search seldom reads a wrong row.
#[inline]
pub(crate) fn index_entry(hash: u64, row: i64) -> i64 {
    (hash >> 1) as i64 & !ROW_BITS | row
}

/// The index of some constant rows, as `Service::Find` reads it.
pub(crate) fn row_index(rows: &[&[i64]]) -> Vec<i64> {
    let places = places_for(rows);
    let shift = 64 - places.ilog2();
    let mut index = vec![-1; 1 + places];
    index[0] = shift.into();
    for (number, &row) in (0..).zip(rows) {
        let hash = row_hash(row);
        let is_twin = |other: i64| rows[(other & ROW_BITS) as usize] == row;
        insert(&mut index, 1 + (hash >> shift) as usize, index_entry(hash, number), is_twin);
    }
    index.push(-1);
    index
}

/// At most a quarter of the places are taken, so most searches that fail look at only one.
fn places_for(rows: &[&[i64]]) -> usize {
    (4 * rows.len()).next_power_of_two()
}

/// Leaves the entry out if an equal row has one, since only the first of them is ever found.
fn insert(index: &mut Vec<i64>, home: usize, entry: i64, is_twin: impl Fn(i64) -> bool) {
    match index[home..].iter_mut().find(|other| **other < 0 || is_twin(**other)) {
        Some(other) if *other < 0 => *other = entry,
        Some(_) => {}
        None => index.push(entry),
    }
}

/// The first words of an index whose rows are so short, as words and cells mostly are, that a row and its number fit in
/// one entry. A search then reads no row.
///
/// A row's *key* has its items as digits. No digit is 0, so the key also tells the row's length.
#[derive(Clone, Copy)]
#[repr(C)]
pub(crate) struct ShortRows {
    /// The item whose digit is 1, and the largest digit.
    least: i64,
    base: u64,
    longest: u64,
    /// These turn a key into a place. Where keys are few, each is its own place.
    multiplier: u64,
    shift: u64,
    /// The low bits of an entry, which hold the row's number. The key has the others.
    number_bits: u64,
}

impl ShortRows {
    const WORDS: usize = size_of::<Self>() / size_of::<i64>();

    /// `None` if the rows are too long for one.
    pub(crate) fn index(rows: &[&[i64]]) -> Option<Vec<i64>> {
        let items = || rows.iter().copied().flatten().copied();
        let least = items().min()?;
        let base = items().max()?.abs_diff(least).checked_add(1)?;
        let longest = rows.iter().map(|row| row.len() as u64).max()?;
        let number_bits = u64::from(rows.len().ilog2() + 1);
        let last_key =
            (0..longest).try_fold(0_u64, |key, _| key.checked_add(1)?.checked_mul(base))?;
        (last_key >> (63 - number_bits) == 0).then_some(())?;
        let (places, multiplier, shift) = match places_for(rows) {
            places if last_key < places as u64 => (last_key as usize + 1, 1, 0),
            places => (places, GOLDEN_RATIO, u64::from(64 - places.ilog2())),
        };
        let head = Self { least, base, longest, multiplier, shift, number_bits };
        let mut index = vec![least];
        index.extend([base, longest, multiplier, shift, number_bits].map(u64::cast_signed));
        index.resize(Self::WORDS + places, -1);
        for (number, row) in (0..).zip(rows) {
            let (home, key) = head.locate(row)?;
            insert(&mut index, home, key << number_bits | number, |other| {
                other >> number_bits == key
            });
        }
        index.push(-1);
        Some(index)
    }

    /// The number of a row, or -1. `entry` reads a word of the index.
    #[inline]
    pub(crate) fn find(&self, row: &[i64], entry: impl Fn(usize) -> i64) -> i64 {
        let Some((mut place, key)) = self.locate(row) else { return -1 };
        // Whether the row is there cannot be foreseen, so both answers leave by the same branch.
        loop {
            let (entry, number) = (entry(place), entry(place) - (key << self.number_bits));
            if (number >> self.number_bits == 0) | (entry < 0) {
                return number | entry >> 63;
            }
            place += 1;
        }
    }

    /// Where in the index the search for a row begins, and the row's key. `None` if it cannot be there.
    #[inline]
    fn locate(&self, row: &[i64]) -> Option<(usize, i64)> {
        (row.len() as u64 <= self.longest).then_some(())?;
        let key = row.iter().try_fold(0, |key: u64, item| {
            let above = item.wrapping_sub(self.least) as u64;
            (above < self.base).then(|| key * self.base + above + 1)
        })?;
        Some((Self::WORDS + (key.wrapping_mul(self.multiplier) >> self.shift) as usize, key as i64))
    }
}
