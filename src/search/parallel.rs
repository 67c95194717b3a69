//! Tasks on several threads, under one monitor.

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
    let (stopped, nodes, finished) =
        (AtomicBool::new(false), AtomicU64::new(0), AtomicUsize::new(0));
    let watcher = thread::current();
    let worker = || {
        drain(&mut |done| {
            nodes.fetch_add(done, Relaxed);
            !stopped.load(Relaxed)
        });
        finished.fetch_add(1, Relaxed);
        watcher.unpark();
    };
    thread::scope(|scope| {
        let spawn = |_| thread::Builder::new().spawn_scoped(scope, worker).ok();
        let workers: Vec<_> = (0..threads).map_while(spawn).collect();
        // A worker that panics finishes without being counted.
        while finished.load(Relaxed) < workers.len() && !workers.iter().all(|w| w.is_finished()) {
            thread::park_timeout(Duration::from_millis(5));
            monitor.uncounted = nodes.load(Relaxed);
            monitor.poll().inspect_err(|_| stopped.store(true, Relaxed))?;
        }
        Ok(())
    })
}
