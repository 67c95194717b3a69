//! A heap, a queue, a set or a dict, whose entries are rows of words.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use super::keys::identify;
use super::places::Places;
use super::plan::ContainerShape;
use super::turns::Turns;
use crate::jit::data::Output;
use crate::jit::values::ContainerKind;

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
    places: Places,
    turns: Turns,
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
            places: Places::default(),
            turns: Turns::default(),
            is_sorted: true,
            resizes: 0,
            is_changed: false,
            is_stale: None,
        }
    }

    #[inline]
    pub(super) fn address_of(&self, row: usize) -> i64 {
        self.cells[row * self.stride..].as_ptr() as i64
    }

    /// Adds an entry, whose first words are `key`. `None` if the evaluator would not take that key.
    pub(super) fn put(
        &mut self,
        entry: &[i64],
        key: Output,
        shape: &ContainerShape,
        scratch: &mut Vec<i64>,
    ) -> Option<()> {
        self.is_changed = true;
        scratch.clear();
        if self.is_present.len() > 2 * self.len + 64 {
            self.close_gaps();
        }
        let row = self.is_present.len();
        match self.kind {
            ContainerKind::Queue => {}
            ContainerKind::Set | ContainerKind::Dict => {
                identify(key, &shape.key, scratch)?;
                let known = self.places.get_or_insert(scratch, row)?;
                if known != row {
                    let item = &entry[shape.key.words..];
                    self.cells[known * self.stride + shape.key.words..][..item.len()]
                        .copy_from_slice(item);
                    return Some(());
                }
            }
            ContainerKind::Heap => {
                self.turns.push(key, row, scratch)?;
                self.is_sorted = false;
            }
        }
        self.cells.extend_from_slice(if entry.is_empty() { &[0] } else { entry });
        self.is_present.push(true);
        (self.len, self.resizes) = (self.len + 1, self.resizes + 1);
        Some(())
    }

    /// The row of a key, if there is one.
    #[inline]
    pub(super) fn find(
        &self,
        key: Output,
        shape: &ContainerShape,
        scratch: &mut Vec<i64>,
    ) -> Option<Option<usize>> {
        scratch.clear();
        identify(key, &shape.key, scratch)?;
        Some(self.places.get(scratch))
    }

    pub(super) fn remove(
        &mut self,
        key: Output,
        shape: &ContainerShape,
        scratch: &mut Vec<i64>,
    ) -> Option<Option<usize>> {
        scratch.clear();
        identify(key, &shape.key, scratch)?;
        Some(self.places.remove(scratch).inspect(|&row| self.forget(row)))
    }

    /// The row that leaves a heap or a queue next.
    pub(super) fn peek(&self) -> Option<usize> {
        match self.kind {
            ContainerKind::Heap => self.turns.peek(),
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

    /// Makes the rows follow each other in order, with no gap. It gives the number that have moved.
    pub(super) fn tidy(&mut self) -> usize {
        if !self.is_sorted {
            self.is_sorted = true;
            self.rearrange(&self.turns.rows_in_order());
        } else if self.first + self.len < self.is_present.len() {
            self.close_gaps();
        } else {
            return 0;
        }
        self.len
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
        self.places.renumber(&moved);
        self.turns.renumber(&moved);
        (self.cells, self.first) = (cells, 0);
        self.is_present = vec![true; rows.len()];
    }
}
