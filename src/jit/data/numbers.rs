//! Arrays of whole numbers, packed in as few bits as their values allow. The width depends only on the numbers, so equal
//! arrays are packed alike.

use multiversion::multiversion;

/// Numbers that are never negative are packed bit by bit if they take at most this many bits in
/// all. With their tag and length they then fit inside a key, which needs no block of memory.
const MAX_BITS: usize = 40;

/// The width of numbers that are packed bit by bit, and all their bits. `None` for those that take whole bytes.
#[inline(always)]
pub(super) fn as_bits(numbers: &[i64]) -> Option<(u8, u64)> {
    let all = (numbers.len() <= MAX_BITS).then(|| numbers.iter().fold(1, |all, &n| all | n))?;
    let width = 64 - all.leading_zeros() as usize;
    (width < 8 && width * numbers.len() <= MAX_BITS)
        .then(|| (width as u8, numbers.iter().rev().fold(0, |all, &n| all << width | n as u64)))
}

/// The bits that each takes if they take whole bytes: 8, 16, 32 or 64, with a sign.
#[inline(always)]
pub(super) fn signed_width(numbers: &[i64]) -> u8 {
    let magnitudes = numbers.iter().fold(0, |all, &n| all | (n ^ n >> 63));
    (65 - magnitudes.leading_zeros()).next_power_of_two().max(8) as u8
}

/// Adds the numbers to `bytes`, and returns their `signed_width`.
#[multiversion(targets("x86_64+avx2+bmi1+bmi2+lzcnt"))]
pub(super) fn pack_bytes(numbers: &[i64], bytes: &mut Vec<u8>) -> u8 {
    #[inline(always)]
    fn narrow<const N: usize>(
        numbers: &[i64],
        bytes: &mut Vec<u8>,
        convert: impl Fn(i64) -> [u8; N],
    ) {
        let first = bytes.len();
        bytes.resize(first + N * numbers.len(), 0);
        bytes[first..]
            .as_chunks_mut()
            .0
            .iter_mut()
            .zip(numbers)
            .for_each(|(to, &n)| *to = convert(n));
    }

    let width = signed_width(numbers);
    match width {
        8 => bytes.extend(numbers.iter().map(|&n| n as u8)),
        16 => narrow(numbers, bytes, |n| (n as i16).to_le_bytes()),
        32 => narrow(numbers, bytes, |n| (n as i32).to_le_bytes()),
        _ => narrow(numbers, bytes, i64::to_le_bytes),
    }
    width
}

#[inline(always)]
pub(super) fn byte_len(len: usize, width: u8) -> usize {
    (len * usize::from(width)).div_ceil(8)
}

/// Packed whole numbers.
#[derive(Clone, Copy, Default)]
pub(crate) struct Numbers<'a> {
    pub(super) bytes: &'a [u8],
    pub(super) len: usize,
    pub(super) width: u8,
}

impl Numbers<'_> {
    #[inline]
    pub(crate) fn len(self) -> usize {
        self.len
    }

    #[inline(always)]
    pub(crate) fn get(self, index: usize) -> i64 {
        match self.width {
            8 => (self.bytes[index] as i8).into(),
            16 => i16::from_le_bytes(self.bytes.as_chunks().0[index]).into(),
            32 => i32::from_le_bytes(self.bytes.as_chunks().0[index]).into(),
            64 => i64::from_le_bytes(self.bytes.as_chunks().0[index]),
            width => self.bits() >> (index * usize::from(width)) & ((1 << width) - 1),
        }
    }

    pub(crate) fn iter(self) -> impl Iterator<Item = i64> {
        (0..self.len).map(move |index| self.get(index))
    }

    /// Writes the numbers to as many words, and says whether all are between `low` and `high`.
    #[inline(always)]
    pub(super) fn unpack(self, words: &mut [i64], low: i64, high: i64) -> bool {
        if self.width >= 8 {
            return unpack_bytes(&self, words, low, high);
        }
        let (mut bits, most) = (self.bits(), (1 << self.width) - 1);
        for word in &mut *words {
            (*word, bits) = (bits & most, bits >> self.width);
        }
        (low <= 0 && most <= high) || are_within(words, low, high)
    }

    #[inline(always)]
    fn bits(self) -> i64 {
        self.bytes.iter().rev().fold(0, |all, &byte| all << 8 | i64::from(byte))
    }
}

#[multiversion(targets("x86_64+avx2+bmi1+bmi2+lzcnt"))]
fn unpack_bytes(numbers: &Numbers, words: &mut [i64], low: i64, high: i64) -> bool {
    let places = words.iter_mut();
    match numbers.width {
        8 => places.zip(numbers.bytes).for_each(|(word, &n)| *word = (n as i8).into()),
        16 => places
            .zip(numbers.bytes.as_chunks().0)
            .for_each(|(word, &n)| *word = i16::from_le_bytes(n).into()),
        _ => places.zip(numbers.iter()).for_each(|(word, n)| *word = n),
    }
    let most = i64::MAX >> (64 - numbers.width);
    (low <= !most && most <= high) || are_within(words, low, high)
}

#[inline(always)]
pub(super) fn are_within(numbers: &[i64], low: i64, high: i64) -> bool {
    match high.checked_sub(low) {
        // One of the two differences is negative for a number outside.
        Some(width) => {
            let above = numbers.iter().map(|n| n.wrapping_sub(low));
            above.fold(0, |all, n| all | n | width.wrapping_sub(n)) >= 0
        }
        None => {
            [low, high] == [i64::MIN, i64::MAX] || numbers.iter().all(|n| (low..=high).contains(n))
        }
    }
}
