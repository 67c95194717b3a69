//! The services that sort. `Service` says what each one's arguments are.

#![allow(unsafe_code, reason = "compiled code passes raw addresses")]

use std::slice;

use super::services::Machine;
use crate::jit::ir::merge::{ORDER, WORDS_PER_ITEM};

pub(super) unsafe extern "C" fn sort(
    _: &Machine,
    items: *mut i64,
    len: usize,
    _: i64,
    _: i64,
) -> i64 {
    if len > 0 {
        // SAFETY: the array was just copied into the arena, so nothing else refers to it.
        unsafe { slice::from_raw_parts_mut(items, len) }.sort_unstable();
    }
    0
}

/// This makes the same comparisons in the same order as the evaluator's merge sort, so the two
/// agree even on a comparer that contradicts itself.
pub(super) unsafe extern "C" fn merge(
    _: &Machine,
    progress: *mut usize,
    len: usize,
    answer: i64,
    _: i64,
) -> i64 {
    let size = ORDER + WORDS_PER_ITEM * len;
    // SAFETY: that many words were allocated for this sort, and its first call initialises them.
    let progress = unsafe {
        if answer < 0 {
            progress.write_bytes(0, size);
        }
        slice::from_raw_parts_mut(progress, size)
    };
    let [first, second, done, left, right, rest @ ..] = progress else { return 0 };
    let (order, rest) = rest.split_at_mut(len);
    let (merged, merges) = rest.split_at_mut(len);
    let merges = &mut merges.as_chunks_mut().0[..len.saturating_sub(1)];
    let begins_merge = if answer < 0 {
        order.iter_mut().enumerate().for_each(|(index, item)| *item = index);
        list_merges(0, len, &mut merges.iter_mut());
        true
    } else {
        let [start, middle, end] = merges[*done];
        let next = *left + *right - middle;
        let taken = if answer == 1 { &mut *right } else { &mut *left };
        merged[next] = order[*taken];
        *taken += 1;
        let has_ended = *left == middle || *right == end;
        if has_ended {
            // What remains of the right half is already in its place.
            order.copy_within(*left..middle, next + 1);
            order[start..=next].copy_from_slice(&merged[start..=next]);
            *done += 1;
        }
        has_ended
    };
    if begins_merge {
        let Some(&[start, middle, _]) = merges.get(*done) else { return 0 };
        (*left, *right) = (start, middle);
    }
    (*first, *second) = (order[*left], order[*right]);
    1
}

/// Lists the start, the middle and the end of each merge that a recursive merge sort would make.
fn list_merges(start: usize, end: usize, merges: &mut slice::IterMut<[usize; 3]>) {
    if end - start > 1 {
        let middle = start + (end - start) / 2;
        list_merges(start, middle, merges);
        list_merges(middle, end, merges);
        if let Some(merge) = merges.next() {
            *merge = [start, middle, end];
        }
    }
}
