//! The services on rows of words: the items of an array, or the characters of a string.
//! `Service` says what each one's arguments are.

#![allow(unsafe_code, reason = "compiled code passes raw addresses")]

use std::slice;

use super::services::Machine;
use crate::jit::ir::{ROW_BITS, ShortRows, UNIQUE_HASH, index_entry, row_hash};

/// An array or a string, as it is stored when it is an item of an array.
#[repr(C)]
pub(super) struct Row {
    address: *const i64,
    len: usize,
    _room: usize,
}

/// # Safety
/// There must be `len` words at the address, which may be anything if `len` is 0.
#[inline]
pub(super) unsafe fn words<'a>(address: *const i64, len: usize) -> &'a [i64] {
    // SAFETY: the caller vouches for them.
    if len == 0 { &[] } else { unsafe { slice::from_raw_parts(address, len) } }
}

pub(super) unsafe extern "C" fn copy(
    machine: &mut Machine,
    to: *mut i64,
    from: *const i64,
    len: usize,
    _: i64,
) -> i64 {
    if len > 0 {
        machine.spend_on_copying(len);
        // SAFETY: both are parts of arrays with that many words, and `to` has one owner.
        unsafe { to.copy_from(from, len) };
    }
    0
}

pub(super) unsafe extern "C" fn reverse(
    _: &Machine,
    to: *mut i64,
    from: *const i64,
    len: usize,
    _: i64,
) -> i64 {
    for index in 0..len {
        // SAFETY: `from` is an array of that many words, and `to` was just allocated for them.
        unsafe { to.add(index).copy_from_nonoverlapping(from.add(len - 1 - index), 1) };
    }
    0
}

pub(super) unsafe extern "C" fn compare(
    machine: &mut Machine,
    a: *const i64,
    a_len: usize,
    b: *const i64,
    b_len: usize,
) -> i64 {
    machine.spend(a_len);
    // SAFETY: each is an array with one word for each item.
    unsafe { words(a, a_len).cmp(words(b, b_len)) as i64 }
}

pub(super) unsafe extern "C" fn sort(
    machine: &mut Machine,
    rows: *mut Row,
    count: usize,
    _: i64,
    _: i64,
) -> i64 {
    if count > 0 {
        machine.spend(16 * count);
        // SAFETY: the array of strings was just copied into the arena, so nothing else refers to it.
        unsafe {
            slice::from_raw_parts_mut(rows, count)
                .sort_unstable_by(|a, b| words(a.address, a.len).cmp(words(b.address, b.len)));
        }
    }
    0
}

/// The index's first word is a shift that turns a hash into a place. The others are a hash table
/// with linear probing, of what `index_entry` gives, and its last entry is empty (-1).
pub(super) unsafe extern "C" fn find(
    machine: &mut Machine,
    index: *const i64,
    rows: *const Row,
    address: *const i64,
    len: usize,
) -> i64 {
    machine.spend(len);
    // SAFETY: lowering made the index for these rows, so every place and entry is in range.
    unsafe {
        let wanted = words(address, len);
        let hash = row_hash(wanted);
        let mut entry = index.add(1 + (hash >> *index) as usize);
        while *entry >= 0 {
            let number = *entry & ROW_BITS;
            let is_it = |row: &Row| {
                row.len == len && words(row.address, len).iter().zip(wanted).all(|(a, b)| a == b)
            };
            if *entry == index_entry(hash, number)
                && (hash & UNIQUE_HASH != 0 || is_it(&*rows.add(number as usize)))
            {
                return number;
            }
            entry = entry.add(1);
        }
        -1
    }
}

pub(super) unsafe extern "C" fn find_short(
    _: &Machine,
    index: *const i64,
    _: *const Row,
    address: *const i64,
    len: usize,
) -> i64 {
    // SAFETY: `ShortRows` made the index, which it begins, and reads no further than its last entry.
    unsafe { (*index.cast::<ShortRows>()).find(words(address, len), |place| *index.add(place)) }
}

pub(super) unsafe extern "C" fn rank(
    machine: &mut Machine,
    rows: *const Row,
    count: usize,
    address: *const i64,
    len: usize,
) -> i64 {
    if count == 0 {
        return 0;
    }
    machine.spend(len);
    // SAFETY: these are an array of strings and a string.
    unsafe {
        let (rows, wanted) = (slice::from_raw_parts(rows, count), words(address, len));
        rows.partition_point(|row| words(row.address, row.len) < wanted) as i64
    }
}

/// The place in an index at which the search for one of its rows begins, and that row's entry.
///
/// # Safety
/// The index must have its first word, and the array that row.
unsafe fn home(index: *mut i64, rows: *const Row, number: i64) -> (*mut i64, i64) {
    // SAFETY: the caller vouches for them, and the shift keeps the place within the index.
    unsafe {
        let row = &*rows.add(number as usize);
        let hash = row_hash(words(row.address, row.len));
        (index.add(1 + (hash >> *index) as usize), index_entry(hash, number))
    }
}

/// For each row that it has room for, the index has two places and one more to overflow into.
pub(super) unsafe extern "C" fn index(
    machine: &mut Machine,
    index: *mut i64,
    size: usize,
    rows: *const Row,
    count: i64,
) -> usize {
    machine.spend(4 * size);
    // SAFETY: `size` words were just allocated there, which leaves room for more than `count` rows.
    unsafe { fill_index(index, size, rows, count) }
}

/// Makes the index of so many rows, and gives the words that it takes.
///
/// # Safety
/// The index must have `size` words, which leave room for more than the rows.
pub(super) unsafe fn fill_index(
    index: *mut i64,
    size: usize,
    rows: *const Row,
    count: i64,
) -> usize {
    let room: usize = 1 << ((size - 2) / 3).ilog2();
    // SAFETY: the caller vouches for them.
    unsafe {
        index.write_bytes(0xFF, 2 + 3 * room);
        index.write((63 - room.ilog2()).into());
        (0..count).for_each(|row| add_to_index(index, rows, row));
    }
    2 + 3 * room
}

/// # Safety
/// The index must have one owner and room for the row, so that a place before its last is empty.
unsafe fn add_to_index(index: *mut i64, rows: *const Row, row: i64) {
    // SAFETY: the caller vouches for it.
    unsafe {
        let (mut place, entry) = home(index, rows, row);
        while *place >= 0 {
            place = place.add(1);
        }
        place.write(entry);
    }
}

pub(super) unsafe extern "C" fn enter(
    _: &Machine,
    index: *mut i64,
    rows: *const Row,
    row: i64,
    _: i64,
) -> i64 {
    // SAFETY: lowering has made sure that the index has one owner, and room for the row.
    unsafe { add_to_index(index, rows, row) };
    0
}

/// The entries after the gap are entered again, since a search for them would now stop at it.
pub(super) unsafe extern "C" fn leave(
    _: &Machine,
    index: *mut i64,
    rows: *const Row,
    row: i64,
    last: i64,
) -> i64 {
    // SAFETY: the index has one owner, and holds both rows. Its last place is empty.
    unsafe {
        let place_of = |row| {
            let (first, entry) = home(index, rows, row);
            (0..).map(|step| first.add(step)).find(|&place| *place == entry).unwrap_unchecked()
        };
        let mut place = place_of(row);
        place.write(-1);
        while *place.add(1) >= 0 {
            place = place.add(1);
            add_to_index(index, rows, place.replace(-1) & ROW_BITS);
        }
        if row != last {
            *place_of(last) += row - last;
        }
    }
    0
}
