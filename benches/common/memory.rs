//! Peak memory, as the system counts it.

/// The result of some work, and the most that it added to the resident memory. That is NaN except
/// on Linux.
pub(crate) fn peak_of<T>(work: impl FnOnce() -> T) -> (T, f64) {
    let bytes = |field: &str| -> Option<f64> {
        let status = std::fs::read_to_string("/proc/self/status").ok()?;
        let kilobytes =
            status.lines().find_map(|line| line.strip_prefix(field))?.split_whitespace().next()?;
        Some(kilobytes.parse::<f64>().ok()? * 1024.0)
    };
    release_free_memory();
    // Writing 5 here starts the high-water mark afresh.
    let before = std::fs::write("/proc/self/clear_refs", "5").ok().and_then(|()| bytes("VmRSS:"));
    let result = work();
    (result, bytes("VmHWM:").zip(before).map_or(f64::NAN, |(peak, before)| peak - before))
}

/// Memory that earlier work freed would otherwise be reused, and so go uncounted.
fn release_free_memory() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    #[allow(unsafe_code)]
    // SAFETY: it only hands free pages back to the system.
    unsafe {
        libc::malloc_trim(0);
    }
}
