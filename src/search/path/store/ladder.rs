//! A priority queue for any costs, which sorts only what is about to leave.
//!
//! Entries wait unsorted, either on a rung for their narrow range of f or beyond the last rung.
//! When the rungs run out, new ones are spread over the range of what waited beyond them. An entry
//! thus costs a few steps however many there are, and at worst what it would in a binary heap.
//!
//! This is a one-level form of Tang, Goh and Thng, "Ladder queue: an O(1) priority queue structure
//! for large-scale discrete event simulation", 2005.

use std::collections::BinaryHeap;

/// The greatest entry leaves first. Costs are kept as bits, which sort as the floats do because
/// none is negative.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Entry {
    /// Inverted, so that the least f is the greatest.
    f: u64,
    g: u64,
    /// The node's number, flipped by `Ladder::flip`.
    turn: u32,
    /// On a rung: the entry that was put there before this one.
    below: u32,
}

impl Entry {
    #[inline]
    fn f(self) -> f64 {
        f64::from_bits(!self.f)
    }

    /// As `>`, but with no branch to mispredict.
    #[inline]
    fn precedes(self, other: Self) -> bool {
        let key = |entry: Self| u128::from(entry.f) << 64 | u128::from(entry.g);
        key(self) + u128::from(self.turn > other.turn) > key(other)
    }
}

const NONE: u32 = u32::MAX;
const RUNGS_PER_ENTRY: usize = 8;
/// The rungs span this many times the range of the entries, to catch most of those to come. It is
/// above 1, so that the greatest has a rung.
const HEADROOM: usize = 4;
/// How far an entry may sink into `ready` before it goes to `late`.
const MAX_SINK: usize = 16;

#[derive(Default)]
pub(super) struct Ladder {
    /// Flips a node's number, if the oldest of equals is to leave first.
    flip: u32,
    /// The entries of the rungs that have been reached, in ascending order.
    ready: Vec<Entry>,
    /// Those that came too late for their rung, and belong too deep in `ready`.
    late: BinaryHeap<Entry>,
    /// By rung: its latest entry in `placed`.
    rungs: Vec<u32>,
    /// A bit for each rung that has an entry.
    occupied: Vec<u64>,
    placed: Vec<Entry>,
    /// The first rung that has not been reached.
    next: usize,
    beyond: Vec<Entry>,
    /// An entry's rung is `(f - base) * scale`.
    base: f64,
    scale: f64,
}

impl Ladder {
    /// Among equal f the larger g leaves first, and then the higher or the lower number.
    pub(super) fn new(lowest_first: bool) -> Self {
        Self { flip: if lowest_first { u32::MAX } else { 0 }, ..Self::default() }
    }

    #[inline(always)]
    pub(super) fn push(&mut self, f: f64, g: f64, node: u32) {
        let (f, g) = (f.abs(), g.abs());
        let entry = Entry { f: !f.to_bits(), g: g.to_bits(), turn: node ^ self.flip, below: NONE };
        match self.rung(f) {
            rung if rung < self.next => self.sink(entry),
            rung if rung < self.rungs.len() => self.place(entry, rung),
            _ => self.beyond.push(entry),
        }
    }

    /// The next node, and its f. A node that is not `wanted` may be either returned or dropped.
    #[inline(always)]
    pub(super) fn pop(&mut self, wanted: impl Fn(u32) -> bool) -> Option<(f64, u32)> {
        while self.ready.is_empty() && self.late.is_empty() {
            self.climb(&wanted)?;
        }
        let flip = self.flip;
        let leaving = |entry: Entry| (entry.f(), entry.turn ^ flip);
        match self.late.peek() {
            Some(late) if Some(late) > self.ready.last() => self.late.pop().map(leaving),
            _ => self.ready.pop().map(leaving),
        }
    }

    /// The rung of an f. Rounding does no harm, as long as a greater f never gets a lower rung.
    #[inline]
    fn rung(&self, f: f64) -> usize {
        // Adding this rounds to a whole number in the low bits, for less than a cast costs.
        const SHIFT: f64 = (1_u64 << 52) as f64;
        let place = (f - self.base) * self.scale;
        let bits = (if place > 0.0 { place } else { 0.0 } + SHIFT).to_bits() - SHIFT.to_bits();
        usize::try_from(bits).unwrap_or(usize::MAX)
    }

    #[inline(always)]
    fn place(&mut self, entry: Entry, rung: usize) {
        let below = std::mem::replace(&mut self.rungs[rung], self.placed.len() as u32);
        self.placed.push(Entry { below, ..entry });
        self.occupied[rung / 64] |= 1 << (rung % 64);
    }

    /// Inserts an entry into `ready` in order, or into `late` if that would move too many others.
    #[inline(always)]
    fn sink(&mut self, entry: Entry) {
        let mut at = self.ready.len();
        if at > MAX_SINK && self.ready[at - MAX_SINK].precedes(entry) {
            return self.late.push(entry);
        }
        self.ready.push(entry);
        while at > 0 && self.ready[at - 1].precedes(entry) {
            self.ready[at] = self.ready[at - 1];
            at -= 1;
        }
        self.ready[at] = entry;
    }

    /// Readies the entries of the next rung that has any; `None` if the queue is empty.
    #[inline]
    fn climb(&mut self, wanted: &impl Fn(u32) -> bool) -> Option<()> {
        let first = self.next / 64;
        let Some(word) = (first..self.occupied.len()).find(|&word| self.occupied[word] != 0) else {
            return self.spread(wanted);
        };
        let rung = word * 64 + self.occupied[word].trailing_zeros() as usize;
        self.occupied[word] &= self.occupied[word] - 1;
        self.next = rung + 1;
        let mut at = std::mem::replace(&mut self.rungs[rung], NONE);
        while let Some(&entry) = self.placed.get(at as usize) {
            at = entry.below;
            if wanted(entry.turn ^ self.flip) {
                self.sink(entry);
            }
        }
        Some(())
    }

    /// Lays out new rungs for the entries in `beyond`; `None` if there are none.
    #[inline(never)]
    fn spread(&mut self, wanted: &impl Fn(u32) -> bool) -> Option<()> {
        let mut waiting = std::mem::take(&mut self.beyond);
        let mut kept = 0;
        for at in 0..waiting.len() {
            waiting[kept] = waiting[at];
            kept += usize::from(wanted(waiting[at].turn ^ self.flip));
        }
        waiting.truncate(kept);
        let least = waiting.iter().max_by_key(|entry| entry.f)?.f();
        let most = waiting.iter().min_by_key(|entry| entry.f)?.f();
        let in_range = (waiting.len() * RUNGS_PER_ENTRY).min(1 << 16);
        let rungs = in_range * HEADROOM;
        (self.base, self.scale) = (least, (in_range as f64 / (most - least)).min(f64::MAX));
        self.next = 0;
        self.placed.clear();
        // Climbing has left every rung empty.
        self.rungs.resize(rungs, NONE);
        self.occupied.resize(rungs.div_ceil(64), 0);
        for entry in waiting.drain(..) {
            self.place(entry, self.rung(entry.f()));
        }
        self.beyond = waiting;
        Some(())
    }
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};

    use super::*;
    use crate::search::Rng;

    #[test]
    fn the_order_is_a_binary_heaps_however_the_costs_are_spread() {
        let spreads: [fn(&mut Rng, f64) -> f64; 5] = [
            |rng, last| last + rng.random_range(0.0..3.0),
            |rng, last| last + f64::from(rng.random_range(0..3)),
            |rng, last| (last + rng.random_range(-3.0..3.0)).abs(),
            |rng, _| 10_f64.powi(rng.random_range(-320..320)),
            |_, _| 0.5,
        ];
        for (spread, lowest_first) in spreads.into_iter().flat_map(|s| [(s, false), (s, true)]) {
            let rng = &mut Rng::seed_from_u64(1);
            let (mut ladder, mut heap) = (Ladder::new(lowest_first), BinaryHeap::new());
            let mut last = 0.0;
            for node in 0..20_000 {
                if rng.random_bool(if node < 10_000 { 0.6 } else { 0.3 }) {
                    let (f, g) = (spread(rng, last), rng.random_range(0..3_u8));
                    ladder.push(f, g.into(), node);
                    heap.push((!f.to_bits(), g, if lowest_first { !node } else { node }, node));
                } else {
                    let expected = heap.pop().map(|(f, .., node)| (f64::from_bits(!f), node));
                    assert_eq!(ladder.pop(|_| true), expected);
                    last = expected.map_or(last, |(f, _)| f);
                }
            }
        }
    }
}
