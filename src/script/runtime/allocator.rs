//! Counts the memory in use, so that a limit can end a script before the system does.

#![allow(unsafe_code)]

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::io::Write;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicIsize, AtomicUsize};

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
/// Raised whenever the count changes, so that a script need look at its limit only then.
pub(super) static HAS_CHANGED: AtomicBool = AtomicBool::new(false);

thread_local! {
    /// Small changes gather here, because the evaluator makes millions of them a second.
    static UNCOUNTED: Cell<isize> = const { Cell::new(0) };
}

thread_local! {
    /// For each small size, the first of a list of freed blocks, which each hold the next, and the room for more.
    static SPARE: [Cell<(*mut u8, usize)>; SIZES] = const { [const { Cell::new((std::ptr::null_mut(), 0)) }; SIZES] };
}

/// Small blocks have 8 bytes more than a multiple of 16, as glibc's do in any case.
const SIZES: usize = 33;
const SPARE_BYTES_PER_SIZE: usize = 256 << 10;

#[inline(always)]
fn size_class(layout: Layout) -> Option<usize> {
    Some((layout.size() + 7) / 16).filter(|&class| class < SIZES && layout.align() <= ALIGNMENT)
}

/// What the system is asked for.
#[inline(always)]
fn rounded(layout: Layout) -> Layout {
    // SAFETY: the size is small, and the alignment a power of two.
    size_class(layout).map_or(layout, |class| unsafe {
        Layout::from_size_align_unchecked(16 * class + 8, ALIGNMENT)
    })
}

/// Keeps the small blocks that this thread frees meanwhile for its own use, since a script makes and frees millions.
pub(super) fn with_spare_blocks<T>(work: impl FnOnce() -> T) -> T {
    let reset = |bytes: usize| {
        SPARE.with(|lists| {
            for (class, list) in lists.iter().enumerate() {
                let mut block = list.replace((std::ptr::null_mut(), bytes / (16 * class + 8))).0;
                while !block.is_null() {
                    // SAFETY: each block of the list came from the system with this layout, and holds the next.
                    unsafe {
                        let next = block.cast::<*mut u8>().read();
                        System.dealloc(
                            block,
                            Layout::from_size_align_unchecked(16 * class + 8, ALIGNMENT),
                        );
                        block = next;
                    }
                }
            }
        })
    };
    reset(SPARE_BYTES_PER_SIZE);
    let result = work();
    reset(0);
    result
}

const ALIGNMENT: usize = 8;
const BATCH: usize = 64 << 10;
const LARGE: usize = 1 << 20;
/// About what the system's allocator adds to each block.
const OVERHEAD: isize = 16;

pub(crate) fn in_use() -> usize {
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
        HAS_CHANGED.store(true, Relaxed);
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

// SAFETY: every block comes from `System` and goes back to it with its `rounded` layout, and a spare one is given out only
// for that same layout. The counting neither allocates nor unwinds.
unsafe impl GlobalAlloc for Allocator {
    #[inline]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        let spare = |class: usize| {
            SPARE.with(|lists| {
                let (block, room) = Some(lists[class].get()).filter(|list| !list.0.is_null())?;
                // SAFETY: a spare block holds the next.
                lists[class].set((unsafe { block.cast::<*mut u8>().read() }, room + 1));
                Some(block)
            })
        };
        // SAFETY: the caller keeps the contract, which is `System`'s too.
        let block = size_class(layout)
            .and_then(spare)
            .unwrap_or_else(|| unsafe { System.alloc(rounded(layout)) });
        granted(block, layout.size(), layout.size() as isize + OVERHEAD)
    }

    #[inline]
    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        // SAFETY: as in `alloc`.
        let block = unsafe { System.alloc_zeroed(rounded(layout)) };
        granted(block, layout.size(), layout.size() as isize + OVERHEAD)
    }

    #[inline]
    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        // SAFETY: as in `alloc`. The block has the old size, and a new one the new.
        unsafe {
            let new = Layout::from_size_align_unchecked(size, layout.align());
            if size_class(layout).is_none() && size_class(new).is_none() {
                return granted(
                    System.realloc(block, layout, size),
                    size,
                    size as isize - layout.size() as isize,
                );
            }
            let moved = self.alloc(new);
            moved.copy_from_nonoverlapping(block, size.min(layout.size()));
            self.dealloc(block, layout);
            moved
        }
    }

    #[inline]
    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        count(-(layout.size() as isize) - OVERHEAD);
        let keep = |class: usize| {
            SPARE.with(|lists| {
                let (next, room) = Some(lists[class].get()).filter(|list| list.1 > 0)?;
                // SAFETY: the block is ours now, and has room for a pointer.
                unsafe { block.cast::<*mut u8>().write(next) };
                lists[class].set((block, room - 1));
                Some(())
            })
        };
        // SAFETY: as in `alloc`.
        size_class(layout)
            .and_then(keep)
            .unwrap_or_else(|| unsafe { System.dealloc(block, rounded(layout)) })
    }
}
