//! A binary heap of script values.

use std::cmp::Ordering;
use std::collections::BinaryHeap;

use rhai::Dynamic;

use super::order::total_order;

/// The item of least priority leaves first, and the oldest among equals.
#[derive(Clone, Default)]
pub(crate) struct PriorityQueue {
    entries: BinaryHeap<Entry>,
    pushed: u64,
}

#[derive(Clone)]
struct Entry {
    priority: Dynamic,
    /// How many were pushed before it.
    serial: u64,
    item: Dynamic,
}

/// The entry that leaves first is the greatest, as `BinaryHeap` wants it.
impl Ord for Entry {
    fn cmp(&self, other: &Self) -> Ordering {
        total_order(&other.priority, &self.priority).then(other.serial.cmp(&self.serial))
    }
}

impl PartialOrd for Entry {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Entry {
    fn eq(&self, other: &Self) -> bool {
        self.serial == other.serial
    }
}

impl Eq for Entry {}

impl PriorityQueue {
    /// What one entry takes, apart from what its priority and its item point to.
    pub(crate) const BYTES_PER_ENTRY: usize = size_of::<Entry>();

    pub(crate) fn len(&self) -> usize {
        self.entries.len()
    }

    /// Whether one more entry would make it allocate.
    pub(crate) fn is_full(&self) -> bool {
        self.entries.len() == self.entries.capacity()
    }

    pub(crate) fn push(&mut self, priority: Dynamic, item: Dynamic) {
        self.entries.push(Entry { priority, serial: self.pushed, item });
        self.pushed += 1;
    }

    pub(crate) fn pop(&mut self) -> Option<Dynamic> {
        self.entries.pop().map(|entry| entry.item)
    }

    /// The priority and the item that leave next.
    pub(crate) fn peek(&self) -> Option<(&Dynamic, &Dynamic)> {
        self.entries.peek().map(|entry| (&entry.priority, &entry.item))
    }

    /// In no particular order.
    pub(super) fn items(&self) -> impl Iterator<Item = &Dynamic> {
        self.entries.iter().map(|entry| &entry.item)
    }

    /// Each priority and item, in the order in which they would leave. Collecting these gives a
    /// queue that behaves the same.
    pub(crate) fn iter(&self) -> impl Iterator<Item = (&Dynamic, &Dynamic)> {
        let mut entries: Vec<&Entry> = self.entries.iter().collect();
        entries.sort_unstable_by(|a, b| b.cmp(a));
        entries.into_iter().map(|entry| (&entry.priority, &entry.item))
    }
}

impl FromIterator<(Dynamic, Dynamic)> for PriorityQueue {
    fn from_iter<I: IntoIterator<Item = (Dynamic, Dynamic)>>(entries: I) -> Self {
        let mut queue = Self::default();
        for (priority, item) in entries {
            queue.push(priority, item);
        }
        queue
    }
}
