//! A binary heap that keeps ties in order. It is the heap of both tiers.

use std::cmp::Ordering;
use std::collections::BinaryHeap;

/// The item of least priority leaves first, and the oldest among equals.
#[derive(Clone)]
pub(crate) struct PriorityQueue<P, V> {
    entries: BinaryHeap<Entry<P, V>>,
    pushed: u64,
}

#[derive(Clone)]
struct Entry<P, V> {
    priority: P,
    /// How many were pushed before it.
    serial: u64,
    item: V,
}

/// The entry that leaves first is the greatest, as `BinaryHeap` wants it.
impl<P: Ord, V> Ord for Entry<P, V> {
    fn cmp(&self, other: &Self) -> Ordering {
        other.priority.cmp(&self.priority).then(other.serial.cmp(&self.serial))
    }
}

impl<P: Ord, V> PartialOrd for Entry<P, V> {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }

    /// This is the test that `BinaryHeap` makes, and it takes no branch.
    #[inline(always)]
    fn le(&self, other: &Self) -> bool {
        let order = other.priority.cmp(&self.priority);
        order.is_lt() | order.is_eq() & (other.serial <= self.serial)
    }
}

impl<P, V> PartialEq for Entry<P, V> {
    fn eq(&self, other: &Self) -> bool {
        self.serial == other.serial
    }
}

impl<P, V> Eq for Entry<P, V> {}

impl<P: Ord, V> Default for PriorityQueue<P, V> {
    fn default() -> Self {
        Self { entries: BinaryHeap::new(), pushed: 0 }
    }
}

impl<P: Ord, V> PriorityQueue<P, V> {
    /// What one entry takes, apart from what its priority and its item point to.
    pub(crate) const BYTES_PER_ENTRY: usize = size_of::<Entry<P, V>>();

    pub(crate) fn len(&self) -> usize {
        self.entries.len()
    }

    /// Whether one more entry would make it allocate.
    pub(crate) fn is_full(&self) -> bool {
        self.entries.len() == self.entries.capacity()
    }

    #[inline]
    pub(crate) fn push(&mut self, priority: P, item: V) {
        self.entries.push(Entry { priority, serial: self.pushed, item });
        self.pushed += 1;
    }

    #[inline]
    pub(crate) fn pop(&mut self) -> Option<V> {
        self.entries.pop().map(|entry| entry.item)
    }

    /// The priority and the item that leave next.
    pub(crate) fn peek(&self) -> Option<(&P, &V)> {
        self.entries.peek().map(|entry| (&entry.priority, &entry.item))
    }

    pub(crate) fn unordered(&self) -> impl Iterator<Item = (&P, &V)> {
        self.entries.iter().map(|entry| (&entry.priority, &entry.item))
    }

    /// Each priority and item, in the order in which they would leave. Collecting these gives a
    /// queue that behaves the same.
    pub(crate) fn iter(&self) -> impl Iterator<Item = (&P, &V)> {
        let mut entries: Vec<&Entry<P, V>> = self.entries.iter().collect();
        entries.sort_unstable_by(|a, b| b.cmp(a));
        entries.into_iter().map(|entry| (&entry.priority, &entry.item))
    }
}

impl<P: Ord, V> FromIterator<(P, V)> for PriorityQueue<P, V> {
    fn from_iter<I: IntoIterator<Item = (P, V)>>(entries: I) -> Self {
        let mut queue = Self::default();
        for (priority, item) in entries {
            queue.push(priority, item);
        }
        queue
    }
}
