//! A queue of searches, which workers take from and report on.

use std::cell::Cell;
use std::sync::Mutex;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::mpsc::{Receiver, Sender, channel};
use std::time::{Duration, Instant};

use crate::script::interface::{Call, GRACE_SECONDS};
use crate::script::runtime::Allowance;
use crate::script::solving::needs_script;
use crate::search::{Pool, Progress, Searched, StopFlag, Supervisor, with_pool};

/// Results are gathered this often, so that no worker has to wake the dispatcher.
const PAUSE: Duration = Duration::from_millis(1);

/// A search that needs no evaluator.
pub(crate) type Work<T> = Box<dyn FnOnce(&dyn Supervisor) -> Searched<T> + Send>;

/// The dispatcher's end of the queue. Each piece of work is known by a number.
pub(crate) struct Workers<'a, T> {
    pool: &'a Pool<'a>,
    queue: Sender<(usize, Option<f64>, Work<T>)>,
    reports: &'a Receiver<(usize, Option<T>)>,
    pending: usize,
}

impl<T: Send> Workers<'_, T> {
    /// Runs `dispatch` while workers serve it. Also gives the results that it did not wait for.
    pub(crate) fn serve<R>(
        threads: usize,
        call: &Call,
        dispatch: impl FnOnce(&mut Workers<T>) -> R,
    ) -> (R, Vec<(usize, T)>) {
        let ((queue, waiting), (reporter, reports)) =
            (channel::<(usize, Option<f64>, Work<T>)>(), channel());
        let (waiting, memory) = (Mutex::new(waiting), call.session.allowance());
        let promised = &AtomicUsize::new(0);
        let work = |stop: &StopFlag| {
            while !stop.is_set()
                && let Some((number, seconds, work)) =
                    waiting.lock().ok().and_then(|waiting| waiting.recv().ok())
            {
                let supervisor = Worker {
                    stop,
                    memory,
                    promised,
                    own_promise: Cell::new(0),
                    started: Instant::now(),
                    seconds,
                };
                let report = work(&supervisor).ok();
                supervisor.end_promise();
                let _ = reporter.send((number, report));
            }
        };
        let ended = with_pool(threads, &work, |pool| {
            dispatch(&mut Workers { pool, queue, reports: &reports, pending: 0 })
        });
        (ended, reports.try_iter().filter_map(|(number, report)| Some((number, report?))).collect())
    }

    /// False if no thread could be started, or one has panicked.
    pub(crate) fn are_at_work(&self) -> bool {
        self.pool.len() > 0 && self.pool.running() == self.pool.len()
    }

    /// How much work has been sent, and not reported on.
    pub(crate) fn pending(&self) -> usize {
        self.pending
    }

    /// A compiled function that is still running after `seconds` gives up.
    pub(crate) fn send(&mut self, number: usize, seconds: Option<f64>, work: Work<T>) {
        self.queue.send((number, seconds, work)).expect("the queue outlives the workers");
        self.pending += 1;
    }

    pub(crate) fn wait(&self) {
        std::thread::sleep(PAUSE);
    }

    /// The next report, if one has come. It holds `None` if the work was given up.
    pub(crate) fn report(&mut self) -> Option<(usize, Option<T>)> {
        self.reports.try_recv().ok().inspect(|_| self.pending -= 1)
    }
}

/// Supervises one search on a worker's thread.
struct Worker<'a> {
    stop: &'a StopFlag,
    memory: Allowance,
    /// The bytes that workers have been granted and may not have allocated yet. Without this count,
    /// all of them could be granted the same room.
    promised: &'a AtomicUsize,
    own_promise: Cell<usize>,
    started: Instant,
    seconds: Option<f64>,
}

impl Worker<'_> {
    fn end_promise(&self) {
        self.promised.fetch_sub(self.own_promise.take(), SeqCst);
    }
}

impl Supervisor for Worker<'_> {
    fn poll(&self, _: Progress) -> Searched<()> {
        if self.stop.is_set() { Err(needs_script()) } else { Ok(()) }
    }

    fn may_go_on(&self) -> bool {
        !self.stop.is_set()
            && self
                .seconds
                .is_none_or(|limit| self.started.elapsed().as_secs_f64() < limit + GRACE_SECONDS)
    }

    fn has_room(&self, bytes: usize) -> bool {
        // A search allocates what it was granted before it asks again.
        self.end_promise();
        let fits = self.memory.has_room(bytes) && {
            self.own_promise.set(bytes);
            self.memory.has_room(bytes + self.promised.fetch_add(bytes, SeqCst))
        };
        if !fits {
            self.end_promise();
        }
        fits
    }
}
