//! Timing by the processor's clock where there is one. On a busy machine the wall clock is unfair to
//! whichever side runs longer.

#[cfg(not(target_os = "linux"))]
pub(crate) use crate::common::best_of;

/// The result of some work on this thread, and the fewest seconds that it took in several runs.
#[cfg(target_os = "linux")]
#[allow(unsafe_code)]
pub(crate) fn best_of<T>(runs: usize, mut work: impl FnMut() -> T) -> (T, f64) {
    let now = || {
        let mut time = libc::timespec { tv_sec: 0, tv_nsec: 0 };
        // SAFETY: the call only writes to `time`, which outlives it.
        unsafe { libc::clock_gettime(libc::CLOCK_THREAD_CPUTIME_ID, &raw mut time) };
        time.tv_sec as f64 + time.tv_nsec as f64 / 1e9
    };
    let timed = |_| {
        let started = now();
        (work(), now() - started)
    };
    (0..runs).map(timed).min_by(|a, b| a.1.total_cmp(&b.1)).expect("at least one run")
}
