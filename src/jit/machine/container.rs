//! A heap, a queue, a set or a dict, whose entries are rows of words.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use foldhash::HashMap;

use super::keys::{identify, rank, rank_of_number};
use super::plan::ContainerShape;
use crate::jit::data::Output;
use crate::jit::values::ContainerKind;

/// An entry's turn in a heap: the rank of a number or of an array, its age, and its row.
type Turn = Reverse<(i64, Box<[i64]>, u64, usize)>;

#[derive(Clone)]
pub(super) struct Container {
    /// The number of its type.
    pub(super) of: usize,
    kind: ContainerKind,
    /// The rows, each a key and then an item. One that was removed stays until the rows are tidied.
    pub(super) cells: Vec<i64>,
    pub(super) stride: usize,
    pub(super) is_present: Vec<bool>,
    /// No row before this one is present.
    first: usize,
    pub(super) len: usize,
    /// For a set or a dict, the row of each key.
    places: HashMap<Box<[i64]>, usize>,
    turns: BinaryHeap<Turn>,
    /// Whether a heap's rows are in the order in which they would leave.
    pub(super) is_sorted: bool,
    pub(super) resizes: u64,
    pub(super) is_changed: bool,
    /// For a copy of a captured container: whether the original has changed since.
    pub(super) is_stale: Option<Arc<AtomicBool>>,
}

impl Container {
    pub(super) fn new(of: usize, shape: &ContainerShape) -> Self {
        Self {
            of,
            kind: shape.kind,
            cells: Vec::new(),
            stride: (shape.key.words + shape.item.words).max(1),
            is_present: Vec::new(),
            first: 0,
            len: 0,
            places: HashMap::default(),
            turns: BinaryHeap::new(),
            is_sorted: true,
            resizes: 0,
            is_changed: false,
            is_stale: None,
        }
    }

    pub(super) fn address_of(&self, row: usize) -> i64 {
        self.cells[row * self.stride..].as_ptr() as i64
    }

    /// Adds an entry, whose first words are `key`. `None` if the interpreter would not take that key.
    pub(super) fn put(
        &mut self,
        entry: &[i64],
        key: Output,
        shape: &ContainerShape,
        scratch: &mut Vec<i64>,
    ) -> Option<()> {
        self.is_changed = true;
        scratch.clear();
        if matches!(self.kind, ContainerKind::Set | ContainerKind::Dict)
            && let Some(row) = self.find(key, shape, scratch)?
        {
            let item = &entry[shape.key.words..];
            self.cells[row * self.stride + shape.key.words..][..item.len()].copy_from_slice(item);
            return Some(());
        }
        if self.is_present.len() > 2 * self.len + 64 {
            self.close_gaps();
        }
        let row = self.is_present.len();
        match self.kind {
            ContainerKind::Queue => {}
            ContainerKind::Set | ContainerKind::Dict => {
                _ = self.places.insert(scratch[..].into(), row)
            }
            ContainerKind::Heap => {
                let number = if key.len().is_some() {
                    rank(key, scratch).map(|()| 0)?
                } else {
                    rank_of_number(key)?
                };
                if self
                    .turns
                    .peek()
                    .is_some_and(|Reverse(other)| other.1.is_empty() != scratch.is_empty())
                {
                    return None;
                }
                self.turns.push(Reverse((number, scratch[..].into(), self.resizes, row)));
                self.is_sorted = false;
            }
        }
        self.cells.extend_from_slice(entry);
        self.cells.resize((row + 1) * self.stride, 0);
        self.is_present.push(true);
        (self.len, self.resizes) = (self.len + 1, self.resizes + 1);
        Some(())
    }

    /// The row of a key, if there is one. It leaves the key's identity in `scratch`.
    pub(super) fn find(
        &self,
        key: Output,
        shape: &ContainerShape,
        scratch: &mut Vec<i64>,
    ) -> Option<Option<usize>> {
        scratch.clear();
        identify(key, &shape.key, scratch)?;
        Some(self.places.get(&scratch[..]).copied())
    }

    pub(super) fn remove(
        &mut self,
        key: Output,
        shape: &ContainerShape,
        scratch: &mut Vec<i64>,
    ) -> Option<Option<usize>> {
        let row = self.find(key, shape, scratch)?;
        self.places.remove(&scratch[..]);
        Some(row.inspect(|&row| self.forget(row)))
    }

    /// The row that leaves a heap or a queue next.
    pub(super) fn peek(&self) -> Option<usize> {
        match self.kind {
            ContainerKind::Heap => self.turns.peek().map(|Reverse(turn)| turn.3),
            _ => (self.len > 0).then_some(self.first),
        }
    }

    pub(super) fn pop(&mut self) -> Option<usize> {
        let row = self.peek()?;
        self.turns.pop();
        self.forget(row);
        Some(row)
    }

    fn forget(&mut self, row: usize) {
        self.is_present[row] = false;
        self.first +=
            self.is_present[self.first..].iter().take_while(|&&is_present| !is_present).count();
        (self.len, self.resizes, self.is_changed) = (self.len - 1, self.resizes + 1, true);
    }

    /// The row of the entry at a place in the order. The rows must be tidy.
    pub(super) fn nth(&self, place: usize) -> Option<usize> {
        (place < self.len).then_some(self.first + place)
    }

    /// Makes the rows follow each other in order, with no gap.
    pub(super) fn tidy(&mut self) {
        if !self.is_sorted {
            let turns = std::mem::take(&mut self.turns).into_sorted_vec();
            let rows: Vec<usize> = turns.iter().rev().map(|Reverse(turn)| turn.3).collect();
            (self.turns, self.is_sorted) = (turns.into(), true);
            self.rearrange(&rows);
        } else if self.first + self.len < self.is_present.len() {
            self.close_gaps();
        }
    }

    fn close_gaps(&mut self) {
        let rows: Vec<usize> =
            (self.first..self.is_present.len()).filter(|&row| self.is_present[row]).collect();
        self.rearrange(&rows);
    }

    /// Keeps only these rows, in this order.
    fn rearrange(&mut self, rows: &[usize]) {
        let (mut moved, mut cells) =
            (vec![0; self.is_present.len()], Vec::with_capacity(2 * rows.len() * self.stride));
        for (new, &old) in rows.iter().enumerate() {
            moved[old] = new;
            cells.extend_from_slice(&self.cells[old * self.stride..][..self.stride]);
        }
        self.places.shrink_to(4 * rows.len());
        self.places.values_mut().for_each(|row| *row = moved[*row]);
        let mut turns = std::mem::take(&mut self.turns).into_vec();
        turns.iter_mut().for_each(|Reverse(turn)| turn.3 = moved[turn.3]);
        (self.cells, self.turns, self.first) = (cells, turns.into(), 0);
        self.is_present = vec![true; rows.len()];
    }
}
