//! Counts the memory in use, so that a limit can end a script before the system does.

#![allow(unsafe_code)]

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::io::Write;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicIsize, AtomicUsize};

/// The system's allocator, with a count of the bytes in use.
///
/// The `heurpad` program installs it. A program that embeds a [`Workbench`](crate::Workbench)
/// should too, or the memory limit will catch only single allocations that are too large:
///
/// ```
/// #[global_allocator]
/// static ALLOCATOR: heurpad::Allocator = heurpad::Allocator;
/// # fn main() {}
/// ```
///
/// If the system refuses memory all the same, it ends the process with a message and status 1.
#[derive(Debug)]
pub struct Allocator;

static IN_USE: AtomicIsize = AtomicIsize::new(0);
static LAST_LARGE: AtomicUsize = AtomicUsize::new(0);

thread_local! {
    /// Small changes gather here, because the interpreter makes millions of them a second.
    static UNCOUNTED: Cell<isize> = const { Cell::new(0) };
}

const BATCH: usize = 64 << 10;
const LARGE: usize = 1 << 20;
/// About what the system's allocator adds to each block.
const OVERHEAD: isize = 16;

pub(super) fn in_use() -> usize {
    IN_USE.load(Relaxed).max(0) as usize
}

/// The size of the latest large block.
pub(super) fn last_large() -> usize {
    LAST_LARGE.load(Relaxed)
}

pub(super) fn forget_large() {
    LAST_LARGE.store(0, Relaxed);
}

/// Adds this thread's small changes to the count. A thread calls it before it ends.
pub(super) fn count_the_rest() {
    IN_USE.fetch_add(UNCOUNTED.take(), Relaxed);
}

/// By default glibc sets aside 64 MB of addresses for each thread, and keeps the addresses of freed
/// blocks of up to 32 MB. Neither is memory in use, but `ulimit -v` counts both.
#[cfg(target_os = "linux")]
pub(super) fn use_few_addresses() {
    #[cfg(target_env = "gnu")]
    // SAFETY: `mallopt` takes no pointers, and locks the allocator while it changes a setting.
    unsafe {
        libc::mallopt(libc::M_ARENA_MAX, 1);
        libc::mallopt(libc::M_MMAP_THRESHOLD, LARGE as libc::c_int);
    }
}

#[inline]
fn count(change: isize) {
    let total = UNCOUNTED.get() + change;
    if total.unsigned_abs() < BATCH {
        UNCOUNTED.set(total);
    } else {
        UNCOUNTED.set(0);
        IN_USE.fetch_add(total, Relaxed);
    }
}

#[inline]
fn granted(block: *mut u8, size: usize, change: isize) -> *mut u8 {
    if block.is_null() {
        give_up();
    }
    if size >= LARGE {
        LAST_LARGE.store(size, Relaxed);
    }
    count(change);
    block
}

/// An allocator may not unwind, so the choice is between this and an abort.
#[cold]
fn give_up() -> ! {
    let _ = std::io::stderr().write_all(b"error: the system has no more memory to give\n");
    std::process::exit(1)
}

// SAFETY: every call goes to `System` with its arguments unchanged, and the counting neither
// allocates nor unwinds.
unsafe impl GlobalAlloc for Allocator {
    #[inline]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller keeps the contract, which is `System`'s too.
        granted(unsafe { System.alloc(layout) }, layout.size(), layout.size() as isize + OVERHEAD)
    }

    #[inline]
    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        // SAFETY: as in `alloc`.
        let block = unsafe { System.alloc_zeroed(layout) };
        granted(block, layout.size(), layout.size() as isize + OVERHEAD)
    }

    #[inline]
    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        // SAFETY: as in `alloc`; the block came from `System`.
        let block = unsafe { System.realloc(block, layout, size) };
        granted(block, size, size as isize - layout.size() as isize)
    }

    #[inline]
    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        count(-(layout.size() as isize) - OVERHEAD);
        // SAFETY: as in `realloc`.
        unsafe { System.dealloc(block, layout) }
    }
}
