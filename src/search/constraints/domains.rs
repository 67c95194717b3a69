//! The values that each variable has left, as bit sets, with a trail by which changes are undone.
//!
//! A value is known here by its index in its variable's list.

use std::collections::VecDeque;

use super::bits;

#[derive(Clone, Copy)]
struct Span {
    start: u32,
    end: u32,
    size: u32,
    is_queued: bool,
}

/// A word and its variable's size, as they were before a change.
#[derive(Clone, Copy)]
struct Change {
    variable: u32,
    size: u32,
    at: usize,
    word: u64,
}

#[derive(Default)]
pub(super) struct Domains {
    words: Vec<u64>,
    spans: Vec<Span>,
    trail: Vec<Change>,
    /// The variables that have lost values since propagation last looked at them.
    queue: VecDeque<u32>,
    /// The earliest mark that has been gone back to since `take_earliest_undo`.
    earliest_undo: usize,
}

impl Domains {
    /// Adds a variable with all of its `size` values.
    pub(super) fn push(&mut self, size: usize) {
        let start = self.words.len();
        let full = |word: usize| u64::MAX.unbounded_shr(64 - (size - word * 64).min(64) as u32);
        self.words.extend((0..bits::words_for(size)).map(full));
        let (start, end) = (start as u32, self.words.len() as u32);
        self.spans.push(Span { start, end, size: size as u32, is_queued: false });
    }

    /// The number of variables.
    pub(super) fn len(&self) -> usize {
        self.spans.len()
    }

    #[inline(always)]
    pub(super) fn size(&self, variable: usize) -> usize {
        self.spans[variable].size as usize
    }

    #[inline(always)]
    pub(super) fn set(&self, variable: usize) -> &[u64] {
        let Span { start, end, .. } = self.spans[variable];
        &self.words[start as usize..end as usize]
    }

    pub(super) fn indexes(&self, variable: usize) -> impl Iterator<Item = usize> {
        bits::members(self.set(variable))
    }

    /// The domain must not be empty.
    #[inline(always)]
    pub(super) fn first(&self, variable: usize) -> usize {
        let start = self.spans[variable].start as usize;
        let word = self.words[start..].iter().position(|&word| word != 0).unwrap_or(0);
        word * 64 + self.words[start + word].trailing_zeros() as usize
    }

    /// Keeps only the `allowed` values in one word of a domain. Says whether the domain has any left.
    #[inline(always)]
    pub(super) fn restrict(&mut self, variable: usize, word: usize, allowed: u64) -> bool {
        let span = &mut self.spans[variable];
        let at = span.start as usize + word;
        let before = self.words[at];
        if before & !allowed != 0 {
            self.trail.push(Change {
                variable: variable as u32,
                size: span.size,
                at,
                word: before,
            });
            self.words[at] = before & allowed;
            span.size -= (before & !allowed).count_ones();
            self.enqueue(variable);
        }
        self.size(variable) > 0
    }

    /// Says whether the domain has any values left.
    #[inline(always)]
    pub(super) fn remove(&mut self, variable: usize, index: usize) -> bool {
        self.restrict(variable, index / 64, !(1 << (index % 64)))
    }

    /// Removes all other values.
    #[inline]
    pub(super) fn keep_only(&mut self, variable: usize, index: usize) {
        for word in 0..self.set(variable).len() {
            self.restrict(variable, word, u64::from(word == index / 64) << (index % 64));
        }
    }

    #[inline(always)]
    pub(super) fn enqueue(&mut self, variable: usize) {
        if !std::mem::replace(&mut self.spans[variable].is_queued, true) {
            self.queue.push_back(variable as u32);
        }
    }

    #[inline(always)]
    pub(super) fn dequeue(&mut self) -> Option<usize> {
        let variable = self.queue.pop_front()? as usize;
        self.spans[variable].is_queued = false;
        Some(variable)
    }

    /// Names the present moment, for the methods below.
    pub(super) fn mark(&self) -> usize {
        self.trail.len()
    }

    /// A variable is given once for each change.
    pub(super) fn changed_since(&self, mark: usize) -> impl Iterator<Item = usize> {
        self.trail[mark..].iter().map(|change| change.variable as usize)
    }

    /// What was true at a later mark than this may no longer be.
    pub(super) fn take_earliest_undo(&mut self) -> usize {
        std::mem::replace(&mut self.earliest_undo, usize::MAX)
    }

    /// Goes back to a moment at which nothing was waiting for propagation. Gives how many values came back.
    #[inline]
    pub(super) fn undo(&mut self, mark: usize) -> usize {
        while self.dequeue().is_some() {}
        self.earliest_undo = self.earliest_undo.min(mark);
        let mut restored = 0;
        for change in self.trail.drain(mark..).rev() {
            self.words[change.at] = change.word;
            let size = &mut self.spans[change.variable as usize].size;
            restored += (change.size - std::mem::replace(size, change.size)) as usize;
        }
        restored
    }
}
