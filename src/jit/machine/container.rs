//! A heap, a queue, a set or a dict whose items are rows of words. It is the evaluator's structure, with the number of a
//! row in place of each value.

use std::collections::VecDeque;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use super::plan::ContainerShape;
use super::ranks::Ranks;
use crate::jit::data::{OrderedMap, Output};
use crate::jit::values::ContainerKind;

/// The mark on the number of a dict's row that the code has written to.
pub(super) const WRITTEN: u32 = 1 << 31;

/// A larger set would waste much of its memory on a small one.
const MAX_REUSED_BYTES: usize = 1536;

#[derive(Clone)]
pub(super) struct Container {
    /// The number of its type.
    pub(super) of: usize,
    pub(super) order: Order,
    pub(super) rows: Rows,
    pub(super) len: usize,
    pub(super) resizes: u64,
    /// The words of the arena that stand for its memory.
    pub(super) charged: usize,
    pub(super) origin: Origin,
}

#[derive(Clone)]
pub(super) enum Order {
    /// A set has no rows.
    Keys(OrderedMap<u32>),
    Queue(VecDeque<u32>),
    /// With the rows in order, if they have been asked for since the last change.
    Heap(Ranks, Vec<u32>),
    /// A shared value has one row.
    Single,
}

#[derive(Clone)]
pub(super) enum Origin {
    /// The code has made it.
    New,
    /// It stands for the script's container with this index among the store's. `is_whole` says whether it has all the
    /// entries of that.
    Outside { index: usize, is_whole: bool },
    /// It is a copy of a captured container, with a flag that is raised when the original changes.
    Constant(Arc<AtomicBool>),
}

/// The row of a heap is a priority and then an item. Any other is only an item.
#[derive(Clone)]
pub(super) struct Rows {
    cells: Vec<i64>,
    stride: usize,
    /// The rows that have been removed. Their words stay until they are used again.
    free: Vec<u32>,
}

impl Rows {
    /// A row that holds anything.
    #[inline]
    pub(super) fn add(&mut self) -> u32 {
        self.free.pop().unwrap_or_else(|| {
            let row = self.cells.len().checked_div(self.stride).unwrap_or(0);
            self.cells.resize(self.cells.len() + self.stride, 0);
            assert!(row < WRITTEN as usize, "memory ends before that");
            row as u32
        })
    }

    #[inline]
    pub(super) fn release(&mut self, row: u32) {
        if self.stride > 0 {
            self.free.push(row & !WRITTEN);
        }
    }

    /// It is never 0.
    #[inline]
    pub(super) fn address(&self, row: u32) -> i64 {
        self.cells.as_ptr().wrapping_add((row & !WRITTEN) as usize * self.stride) as i64
    }

    #[inline]
    pub(super) fn words(&mut self, row: u32) -> &mut [i64] {
        &mut self.cells[(row & !WRITTEN) as usize * self.stride..][..self.stride]
    }
}

impl Container {
    pub(super) fn new(of: usize, shape: &ContainerShape) -> Self {
        let order = match shape.kind {
            ContainerKind::Set | ContainerKind::Dict => Order::Keys(OrderedMap::default()),
            ContainerKind::Queue => Order::Queue(VecDeque::new()),
            ContainerKind::Share => Order::Single,
            ContainerKind::Heap => Order::Heap(Ranks::new(&shape.key), Vec::new()),
        };
        let stride = shape.item_offset() + shape.item.words;
        let rows = Rows { cells: Vec::new(), stride, free: Vec::new() };
        Self { of, order, rows, len: 0, resizes: 0, charged: 0, origin: Origin::New }
    }

    /// Whether it is a small set, whose memory can serve another.
    #[inline]
    pub(super) fn is_reusable(&self) -> bool {
        self.rows.stride == 0
            && matches!(self.origin, Origin::New)
            && self.keys().is_some_and(|keys| keys.bytes() <= MAX_REUSED_BYTES)
    }

    /// Makes a reusable set an empty one of this type.
    #[inline]
    pub(super) fn reuse(&mut self, of: usize) {
        (self.of, self.len, self.resizes) = (of, 0, 0);
        if let Order::Keys(keys) = &mut self.order {
            keys.clear();
        }
    }

    #[inline]
    pub(super) fn is_whole(&self) -> bool {
        !matches!(self.origin, Origin::Outside { is_whole: false, .. })
    }

    /// About how many words of memory it takes.
    #[inline(always)]
    pub(super) fn size(&self) -> usize {
        self.rows.cells.capacity()
            + match &self.order {
                Order::Keys(keys) => keys.bytes() / 8,
                _ => 4 * self.len.next_power_of_two(),
            }
    }

    #[inline]
    pub(super) fn keys(&self) -> Option<&OrderedMap<u32>> {
        if let Order::Keys(keys) = &self.order { Some(keys) } else { None }
    }

    #[inline]
    pub(super) fn resize(&mut self, len: usize) {
        (self.len, self.resizes) = (len, self.resizes + 1);
    }

    /// Adds a row to a queue or to a new shared value, or to a heap with a priority whose words are `key`.
    #[inline]
    pub(super) fn push(&mut self, key: &[i64], shape: &ContainerShape) -> Option<u32> {
        let row = self.rows.add();
        match &mut self.order {
            Order::Queue(rows) => rows.push_back(row),
            Order::Heap(ranks, in_order) => {
                ranks.push(Output::new(&shape.key, key), &shape.key, row)?;
                self.rows.words(row).iter_mut().zip(key).for_each(|(to, &word)| *to = word);
                in_order.clear();
            }
            Order::Single => {}
            Order::Keys(_) => return None,
        }
        self.resize(self.len + 1);
        Some(row)
    }

    /// The row that leaves a heap or a queue next, or that of a shared value.
    pub(super) fn peek(&self) -> Option<u32> {
        match &self.order {
            Order::Queue(rows) => rows.front().copied(),
            Order::Heap(ranks, _) => ranks.peek(),
            Order::Single => Some(0),
            Order::Keys(_) => None,
        }
    }

    #[inline]
    pub(super) fn pop(&mut self) -> Option<u32> {
        let row = match &mut self.order {
            Order::Queue(rows) => rows.pop_front()?,
            Order::Heap(ranks, in_order) => ranks.pop().inspect(|_| in_order.clear())?,
            Order::Keys(_) | Order::Single => return None,
        };
        self.rows.release(row);
        self.resize(self.len - 1);
        Some(row)
    }

    /// Readies a heap for `next`, and gives the number of rows that it has sorted.
    pub(super) fn sort(&mut self) -> usize {
        match &mut self.order {
            Order::Heap(ranks, in_order) if in_order.len() != self.len => {
                *in_order = ranks.rows_in_order();
                self.len
            }
            _ => 0,
        }
    }

    /// The packed key, if there is one, and the row of the first entry from `place` on, which is moved past it.
    #[inline(always)]
    pub(super) fn next(&self, place: &mut usize) -> Option<(&[u8], u32)> {
        let row = match &self.order {
            Order::Keys(keys) => return keys.next(place).map(|(key, &row)| (key, row)),
            Order::Queue(rows) => rows.get(*place),
            Order::Heap(_, in_order) => in_order.get(*place),
            Order::Single => None,
        };
        *place += 1;
        Some((&[], *row?))
    }

    /// In no particular order.
    pub(super) fn all_rows(&self) -> Vec<u32> {
        match &self.order {
            Order::Keys(keys) => keys.iter().map(|entry| *entry.1).collect(),
            Order::Queue(rows) => rows.iter().copied().collect(),
            Order::Heap(ranks, _) => ranks.rows(),
            Order::Single => Vec::from_iter((!self.rows.cells.is_empty()).then_some(0)),
        }
    }
}
