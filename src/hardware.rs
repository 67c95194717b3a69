//! Hints to the machine about memory. None of them changes a result.

#![allow(unsafe_code)]

/// Starts to load an item into the cache, so that the wait overlaps other work.
#[inline(always)]
pub(crate) fn prefetch<T>(items: &[T], index: usize) {
    let address = items.as_ptr().wrapping_add(index);
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 processor has the instruction, and it faults on no address.
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        _mm_prefetch(address.cast(), _MM_HINT_T0);
    }
    #[cfg(target_arch = "aarch64")]
    // SAFETY: every ARM64 processor has the instruction, and it faults on no address.
    unsafe {
        std::arch::asm!("prfm pldl1keep, [{0}]", in(reg) address, options(nostack, readonly, preserves_flags));
    }
    let _ = address;
}

/// A vector of zeros for reading at random: on huge pages where the system has them, which spares
/// a walk of the page tables on most reads.
pub(crate) fn large_zeroed<T: Copy + Default>(len: usize) -> Vec<T> {
    let items = vec![T::default(); len];
    prefer_huge_pages(&items);
    items
}

/// Covers the spare capacity too.
pub(crate) fn prefer_huge_pages<T>(items: &Vec<T>) {
    let (start, bytes) = (items.as_ptr().addr(), items.capacity() * size_of::<T>());
    #[cfg(target_os = "linux")]
    if bytes >= 2 << 20 {
        // Whole pages, or the block's mapping would be split and could no longer grow in place.
        // SAFETY: the call only reads a setting. Some ARM machines have pages of 16 or 64 KB.
        let offset = start % unsafe { libc::sysconf(libc::_SC_PAGESIZE) }.max(1) as usize;
        let first = items.as_ptr().with_addr(start - offset).cast_mut();
        // SAFETY: the advice changes no contents and no access, whatever the range.
        unsafe { libc::madvise(first.cast(), bytes + offset, libc::MADV_HUGEPAGE) };
    }
    let _ = (start, bytes);
}
