//! The packed values that fit in a number, as most keys do. They are made and looked up without passing through memory.

use super::numbers;
use super::packed::{ARRAY, NUMBERS, SMALL, TEXT, TWINS, WHOLE};

/// At most 16 bytes, of which the first is the lowest.
#[derive(Clone, Copy)]
pub(super) struct Short {
    pub(super) bytes: u128,
    pub(super) len: usize,
}

/// The low bytes of up to eight code points, and all their bits together.
#[inline(always)]
pub(super) fn narrowed<const N: usize>(points: &[i64; N]) -> (u64, i64) {
    let (mut bytes, mut all_bits) = (0, 0);
    for &point in points.iter().rev() {
        (bytes, all_bits) = (bytes << 8 | point as u64, all_bits | point);
    }
    (bytes, all_bits)
}

impl Short {
    #[inline(always)]
    fn headed(tag: u8, count: usize, contents: u128, len: usize) -> Self {
        Self { bytes: contents << 16 | (count as u128) << 8 | u128::from(tag), len: 2 + len }
    }

    #[inline(always)]
    pub(super) fn whole(n: i64) -> Self {
        let mut folded = (n << 1 ^ n >> 63) as u64;
        if folded <= u64::from(u8::MAX - SMALL) {
            return Self { bytes: (folded + u64::from(SMALL)).into(), len: 1 };
        }
        let (mut bytes, mut len) = (u128::from(WHOLE), 1);
        while folded >= 0x80 {
            bytes |= u128::from(folded as u8 | 0x80) << (8 * len);
            (folded, len) = (folded >> 7, len + 1);
        }
        Self { bytes: bytes | u128::from(folded) << (8 * len), len: len + 1 }
    }

    /// A string of ASCII, from the code points of its characters.
    #[inline(always)]
    pub(super) fn characters(points: &[i64]) -> Option<Self> {
        /// The first and the last `N` may overlap. That spares a loop, whose end a processor cannot foresee.
        #[inline(always)]
        fn from_ends<const N: usize>(points: &[i64]) -> Option<(u128, i64)> {
            let (first, last) =
                (narrowed::<N>(points.first_chunk()?), narrowed::<N>(points.last_chunk()?));
            Some((
                u128::from(first.0) | u128::from(last.0) << (8 * (points.len() - N)),
                first.1 | last.1,
            ))
        }

        let (text, all_bits) = match points.len() {
            0 => (0, 0),
            1 => from_ends::<1>(points)?,
            2..4 => from_ends::<2>(points)?,
            4..8 => from_ends::<4>(points)?,
            8..15 => from_ends::<8>(points)?,
            _ => return None,
        };
        (all_bits < 0x80).then(|| Self::headed(TEXT, points.len(), text, points.len()))
    }

    /// An array of whole numbers, if they are packed bit by bit or are few.
    #[inline(always)]
    pub(super) fn numbers(all: &[i64]) -> Option<Self> {
        let (width, bits) = match (numbers::as_bits(all), all.len()) {
            (_, 0) | (None, 5..) => return None,
            (Some((width, bits)), _) => (width, bits.into()),
            (None, _) => {
                let width = numbers::signed_width(all);
                let bits = |&n: &i64| u128::from(n as u64 & u64::MAX >> (64 - width));
                (width, all.iter().rev().fold(0, |rest, n| rest << width | bits(n)))
            }
        };
        let len = Some(numbers::byte_len(all.len(), width)).filter(|&len| len <= 14)?;
        Some(Self::headed(NUMBERS + width, all.len(), bits, len))
    }

    /// The beginning of an array that has so many items, which are not all whole numbers.
    #[inline(always)]
    pub(super) fn array(len: usize) -> Option<Self> {
        (len < 0x80).then(|| Self::headed(ARRAY, len, 0, 0))
    }

    #[inline(always)]
    pub(super) fn then(self, next: Self) -> Option<Self> {
        let len = Some(self.len + next.len).filter(|&len| len <= 16)?;
        Some(Self { bytes: self.bytes | next.bytes << (8 * self.len), len })
    }

    /// The character that is the twin of this string of one byte.
    #[inline(always)]
    pub(super) fn as_character(self) -> Self {
        Self::headed(TWINS, 3, 1 << 24 | self.bytes, 4)
    }
}
