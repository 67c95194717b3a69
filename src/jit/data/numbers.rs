//! Arrays of whole numbers, packed in as few bits as their values allow.

use multiversion::multiversion;

/// Numbers that are never negative are packed bit by bit if they take at most this many bits in
/// all. With their tag and length they then fit inside a key, which needs no block of memory.
const MAX_BITS: usize = 40;

/// The bits that each of some numbers takes: 1 to 7 without a sign, or 8, 16, 32 or 64 with one.
/// It depends only on the numbers, so equal arrays are packed alike.
#[inline(always)]
fn width_of(numbers: &[i64]) -> u8 {
    let fits = |bits: u32| {
        numbers.iter().fold(0, |all, &n| all | n.wrapping_add(1 << (bits - 1))) >> bits == 0
    };
    if numbers.len() <= MAX_BITS {
        let bits = (64 - numbers.iter().fold(1, |all, &n| all | n).leading_zeros()) as usize;
        if bits < 8 && bits * numbers.len() <= MAX_BITS {
            return bits as u8;
        }
    }
    if fits(8) {
        8
    } else if fits(16) {
        16
    } else if fits(32) {
        32
    } else {
        64
    }
}

/// Adds the numbers to `bytes`, and returns their width.
#[multiversion(targets("x86_64+avx2+bmi1+bmi2+lzcnt"))]
pub(super) fn pack(numbers: &[i64], bytes: &mut Vec<u8>) -> u8 {
    #[inline(always)]
    fn narrow<const N: usize>(
        numbers: &[i64],
        bytes: &mut Vec<u8>,
        convert: impl Fn(i64) -> [u8; N],
    ) {
        bytes.extend(numbers.iter().flat_map(|&n| convert(n)));
    }

    let width = width_of(numbers);
    match width {
        8 => bytes.extend(numbers.iter().map(|&n| n as u8)),
        16 => narrow(numbers, bytes, |n| (n as i16).to_le_bytes()),
        32 => narrow(numbers, bytes, |n| (n as i32).to_le_bytes()),
        64 => narrow(numbers, bytes, i64::to_le_bytes),
        _ => {
            let end = bytes.len() + byte_len(numbers.len(), width);
            bytes.extend(numbers.iter().rev().fold(0, |all, &n| all << width | n).to_le_bytes());
            bytes.truncate(end);
        }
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

    /// Adds the numbers to `words`, and says whether all are between `low` and `high`.
    #[inline]
    pub(super) fn unpack(self, words: &mut Vec<i64>, low: i64, high: i64) -> bool {
        unpack(&self, words, low, high)
    }

    #[inline(always)]
    fn bits(self) -> i64 {
        self.bytes.iter().rev().fold(0, |all, &byte| all << 8 | i64::from(byte))
    }
}

#[multiversion(targets("x86_64+avx2+bmi1+bmi2+lzcnt"))]
fn unpack(numbers: &Numbers, words: &mut Vec<i64>, low: i64, high: i64) -> bool {
    let (&Numbers { bytes, len, width }, first) = (numbers, words.len());
    match width {
        8 => words.extend(bytes.iter().map(|&n| i64::from(n as i8))),
        16 => words.extend(bytes.as_chunks().0.iter().map(|&n| i64::from(i16::from_le_bytes(n)))),
        32 | 64 => words.extend(numbers.iter()),
        _ => {
            let (bits, width) = (numbers.bits(), usize::from(width));
            words.extend((0..len).map(|index| bits >> (index * width) & ((1 << width) - 1)));
        }
    }
    let most = if width < 8 { (1 << width) - 1 } else { i64::MAX >> (64 - width) };
    let least = if width < 8 { 0 } else { !most };
    (low <= least && most <= high) || are_within(&words[first..], low, high)
}

#[inline(always)]
pub(super) fn are_within(numbers: &[i64], low: i64, high: i64) -> bool {
    match high.checked_sub(low) {
        // One of the two differences is negative for a number outside.
        Some(width @ 0..) => {
            union_of(numbers, numbers, |n, _| {
                n.wrapping_sub(low) | width.wrapping_sub(n.wrapping_sub(low))
            })
            .iter()
            .fold(0, |all, lane| all | lane)
                >= 0
        }
        _ => {
            [low, high] == [i64::MIN, i64::MAX] || numbers.iter().all(|n| (low..=high).contains(n))
        }
    }
}

/// It reads all the numbers, since a branch for each would often be mispredicted.
#[inline(always)]
pub(crate) fn are_same(a: &[i64], b: &[i64]) -> bool {
    a.len() == b.len() && union_of(a, b, |a, b| a ^ b) == [0; 4]
}

/// The bitwise or of what `bits` gives for each place of two rows of one length, in four parts. Rows are short, so
/// the last four places are taken together too, though some of them have been taken before.
#[inline(always)]
fn union_of(a: &[i64], b: &[i64], bits: impl Fn(i64, i64) -> i64) -> [i64; 4] {
    let (Some(last_a), Some(last_b)) = (a.last_chunk::<4>(), b.last_chunk::<4>()) else {
        return [a.iter().zip(b).fold(0, |all, (&a, &b)| all | bits(a, b)); 4];
    };
    let mut all = [0; 4];
    for lane in 0..4 {
        all[lane] = bits(last_a[lane], last_b[lane]);
    }
    let mut rest = (&a[..a.len() - 1], &b[..b.len() - 1]);
    while let (Some((a, more_a)), Some((b, more_b))) =
        (rest.0.split_first_chunk::<4>(), rest.1.split_first_chunk::<4>())
    {
        for lane in 0..4 {
            all[lane] |= bits(a[lane], b[lane]);
        }
        rest = (more_a, more_b);
    }
    all
}
