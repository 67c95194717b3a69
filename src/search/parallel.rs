//! Work on several threads. `with_pool` starts every thread that a search or an experiment uses.

use std::sync::Mutex;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize};
use std::thread;
use std::time::Duration;

use super::monitor::Monitor;
use super::stop::Searched;

/// A task calls this often, with the nodes it has done since. On `false` it must give up.
pub(crate) type Heartbeat<'a> = dyn FnMut(u64) -> bool + 'a;

/// Hands out the tasks in order. If the monitor stops the work, some are left undone.
pub(crate) fn in_parallel<T>(
    threads: usize,
    tasks: impl Iterator<Item = T> + Send,
    monitor: &mut Monitor,
    work: impl Fn(T, &mut Heartbeat) + Sync,
) -> Searched<()> {
    let tasks = Mutex::new(tasks);
    let drain = |heartbeat: &mut Heartbeat| {
        while heartbeat(0)
            && let Some(task) = tasks.lock().ok().and_then(|mut tasks| tasks.next())
        {
            work(task, heartbeat);
        }
    };
    let mut result = if threads > 1 { supervise(threads, &drain, monitor) } else { Ok(()) };
    // This thread does what is left: everything, if it is alone or no other could be started.
    drain(&mut |nodes| {
        monitor.uncounted += nodes;
        if result.is_ok() {
            result = monitor.pulse();
        }
        result.is_ok()
    });
    monitor.uncounted = 0;
    result
}

/// The calling thread only watches, because the monitor cannot leave it.
fn supervise(
    threads: usize,
    drain: &(dyn Fn(&mut Heartbeat) + Sync),
    monitor: &mut Monitor,
) -> Searched<()> {
    let nodes = AtomicU64::new(0);
    let work = |stop: &StopFlag| {
        drain(&mut |done| {
            nodes.fetch_add(done, Relaxed);
            !stop.is_set()
        })
    };
    with_pool(threads, &work, |pool| {
        while pool.running() > 0 {
            thread::park_timeout(Duration::from_millis(5));
            monitor.uncounted = nodes.load(Relaxed);
            monitor.poll()?;
        }
        Ok(())
    })
}

/// Tells a pool's threads to give up.
pub(crate) struct StopFlag(AtomicBool);

impl StopFlag {
    pub(crate) fn is_set(&self) -> bool {
        self.0.load(Relaxed)
    }
}

/// The threads that could be started, which may be fewer than were asked for.
pub(crate) struct Pool<'a> {
    len: usize,
    finished: &'a AtomicUsize,
}

impl Pool<'_> {
    pub(crate) fn len(&self) -> usize {
        self.len
    }

    pub(crate) fn running(&self) -> usize {
        self.len - self.finished.load(Relaxed)
    }
}

/// Enough for the recursion of compiled code and of a game's search.
pub(crate) const STACK_BYTES: usize = 16 << 20;

/// Runs `work` on each of `threads` new threads, and `watch` on this one. When `watch` returns, the
/// threads are told to stop, and are waited for. A thread that finishes unparks this one.
pub(crate) fn with_pool<R>(
    threads: usize,
    work: &(dyn Fn(&StopFlag) + Sync),
    watch: impl FnOnce(&Pool) -> R,
) -> R {
    /// Counts a thread as finished even if it panics.
    struct Finish<'a>(&'a AtomicUsize, &'a thread::Thread);

    impl Drop for Finish<'_> {
        fn drop(&mut self) {
            self.0.fetch_add(1, Relaxed);
            self.1.unpark();
        }
    }

    let (stop, finished, watcher) =
        (StopFlag(AtomicBool::new(false)), AtomicUsize::new(0), thread::current());
    let run = || {
        let _finish = Finish(&finished, &watcher);
        work(&stop);
    };
    thread::scope(|scope| {
        let spawn =
            |_| thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, run).ok();
        let result =
            watch(&Pool { len: (0..threads).map_while(spawn).count(), finished: &finished });
        stop.0.store(true, Relaxed);
        result
    })
}
