//! Sets of small numbers, as slices of words. The callers lay many of them end to end in one vector.

pub(super) fn words_for(len: usize) -> usize {
    len.div_ceil(64).max(1)
}

#[inline(always)]
pub(super) fn contains(set: &[u64], member: usize) -> bool {
    set[member / 64] >> (member % 64) & 1 == 1
}

#[inline(always)]
pub(super) fn insert(set: &mut [u64], member: usize) {
    set[member / 64] |= 1 << (member % 64);
}

#[inline(always)]
pub(super) fn unite(set: &mut [u64], other: &[u64]) {
    set.iter_mut().zip(other).for_each(|(word, more)| *word |= more);
}

#[inline(always)]
pub(super) fn overlap(a: &[u64], b: &[u64]) -> bool {
    a.iter().zip(b).any(|(a, b)| a & b != 0)
}

/// The members that the word at `index` of a set holds, in rising order.
#[inline(always)]
pub(super) fn in_word(index: usize, mut word: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (word != 0).then(|| index * 64 + word.trailing_zeros() as usize);
        word &= word.wrapping_sub(1);
        lowest
    })
}

#[inline(always)]
pub(super) fn members(set: &[u64]) -> impl Iterator<Item = usize> {
    set.iter().enumerate().flat_map(|(index, &word)| in_word(index, word))
}
