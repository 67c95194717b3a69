//! An array of small numbers, each in as few bits as the largest needs: 4, 8, 16 or 32. Threads may share it.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use crate::hardware::{prefer_huge_pages, prefetch};

pub(super) struct Codes {
    words: Vec<AtomicU64>,
    bits: usize,
    len: usize,
}

/// How many threads may be writing. One alone need not lock a word, which would take longer than the write.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Writers {
    One,
    Several,
}

impl Writers {
    /// Gives the old word, unless `change` gave `None`.
    #[inline(always)]
    pub(super) fn update(
        self,
        word: &AtomicU64,
        change: impl Fn(u64) -> Option<u64>,
    ) -> Option<u64> {
        if self == Self::Several {
            return word.fetch_update(Relaxed, Relaxed, change).ok();
        }
        let old = word.load(Relaxed);
        word.store(change(old)?, Relaxed);
        Some(old)
    }
}

fn bits_for(largest: usize) -> usize {
    (largest.max(15).ilog2() as usize + 1).next_power_of_two()
}

/// Words that are to be read at random.
pub(super) fn zero_words(len: usize) -> Vec<AtomicU64> {
    let mut words = Vec::with_capacity(len);
    prefer_huge_pages(&words);
    words.resize_with(len, AtomicU64::default);
    words
}

impl Codes {
    /// The memory that so many codes up to `largest` take.
    pub(super) fn bytes_for(len: f64, largest: usize) -> f64 {
        len * bits_for(largest) as f64 / 8.0
    }

    pub(super) fn zeros(len: usize, largest: usize) -> Self {
        let bits = bits_for(largest);
        Self { words: zero_words((len * bits).div_ceil(64)), bits, len }
    }

    /// From what `words` gave. `None` if they are not as many as such codes take.
    pub(super) fn of_words(words: Vec<u64>, len: usize, largest: usize) -> Option<Self> {
        let bits = bits_for(largest);
        (words.len() == len.checked_mul(bits)?.div_ceil(64)).then(|| Self {
            words: words.into_iter().map(AtomicU64::new).collect(),
            bits,
            len,
        })
    }

    pub(super) fn words(&self) -> impl ExactSizeIterator<Item = u64> + Clone {
        self.words.iter().map(|word| word.load(Relaxed))
    }

    pub(super) fn len(&self) -> usize {
        self.len
    }

    pub(super) fn size_in_bytes(&self) -> usize {
        size_of_val(&self.words[..])
    }

    /// The largest code that fits.
    #[inline]
    pub(super) fn largest(&self) -> usize {
        (u32::MAX >> (32 - self.bits)) as usize
    }

    #[inline]
    pub(super) fn get(&self, index: usize) -> usize {
        let bit = index * self.bits;
        (self.words[bit / 64].load(Relaxed) >> (bit % 64)) as usize & self.largest()
    }

    #[inline]
    pub(super) fn prefetch(&self, index: usize) {
        prefetch(&self.words, index * self.bits / 64);
    }

    /// Stores a code in an entry that is still 0.
    #[inline]
    pub(super) fn fill(&mut self, index: usize, code: usize) {
        let bit = index * self.bits;
        *self.words[bit / 64].get_mut() |= (code as u64) << (bit % 64);
    }

    /// Stores a code if `may_replace` accepts the one that is there, which it then returns.
    #[inline(always)]
    pub(super) fn replace_if(
        &self,
        index: usize,
        code: usize,
        writers: Writers,
        may_replace: impl Fn(usize) -> bool,
    ) -> Option<usize> {
        let (word, shift) = (&self.words[index * self.bits / 64], index * self.bits % 64);
        let code_in = |word: u64| (word >> shift) as usize & self.largest();
        let replaced = |word: u64| {
            may_replace(code_in(word)).then(|| word ^ ((code_in(word) ^ code) as u64) << shift)
        };
        writers.update(word, replaced).map(code_in)
    }

    /// The indexes of the codes that are not 0.
    pub(super) fn filled(&self) -> impl Iterator<Item = usize> {
        let per_word = 64 / self.bits;
        let used = self.words().enumerate().filter(|word| word.1 != 0);
        used.flat_map(move |(word, _)| word * per_word..(word + 1) * per_word)
            .filter(|&index| self.get(index) != 0)
    }
}
