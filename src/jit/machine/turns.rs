//! The order in which the rows of a heap leave. Of two with the same priority the earlier row goes
//! first, since it was pushed first.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::keys::{rank, rank_of_number};
use crate::jit::data::Output;

/// The priorities are all numbers or all arrays, so one of the two is empty.
#[derive(Clone, Default)]
pub(super) struct Turns {
    /// Each is a rank and a row in one number, which is compared without a branch.
    numbers: BinaryHeap<Reverse<i128>>,
    arrays: BinaryHeap<Reverse<(Box<[i64]>, usize)>>,
}

fn row_of(turn: Reverse<i128>) -> usize {
    turn.0 as u64 as usize
}

impl Turns {
    /// `None` if the evaluator would not take the priority.
    pub(super) fn push(
        &mut self,
        priority: Output,
        row: usize,
        scratch: &mut Vec<i64>,
    ) -> Option<()> {
        if priority.len().is_some() {
            rank(priority, scratch).filter(|()| self.numbers.is_empty())?;
            self.arrays.push(Reverse((scratch[..].into(), row)));
        } else {
            let rank = rank_of_number(priority).filter(|_| self.arrays.is_empty())?;
            self.numbers.push(Reverse(i128::from(rank) << 64 | row as i128));
        }
        Some(())
    }

    pub(super) fn peek(&self) -> Option<usize> {
        self.numbers.peek().copied().map(row_of).or_else(|| Some(self.arrays.peek()?.0.1))
    }

    pub(super) fn pop(&mut self) {
        if self.numbers.pop().is_none() {
            self.arrays.pop();
        }
    }

    pub(super) fn rows_in_order(&self) -> Vec<usize> {
        let mut all = self.clone();
        std::iter::from_fn(|| all.peek().inspect(|_| all.pop())).collect()
    }

    /// `moved` has the new number of each row. Rows with the same priority must keep their order.
    pub(super) fn renumber(&mut self, moved: &[usize]) {
        let Self { numbers, arrays } = std::mem::take(self);
        let number =
            |turn: Reverse<i128>| Reverse(turn.0 >> 64 << 64 | moved[row_of(turn)] as i128);
        self.numbers = numbers.into_iter().map(number).collect();
        self.arrays =
            arrays.into_iter().map(|Reverse((rank, row))| Reverse((rank, moved[row]))).collect();
    }
}
