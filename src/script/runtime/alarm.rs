//! Ctrl-C and the time limit, for work that cannot reach the session.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use super::allocator;
use super::fault::Halt;

/// Says whether the running script must stop. Any thread may ring it, and reading it is cheap.
#[derive(Debug, Default)]
pub(crate) struct Alarm {
    is_interrupted: AtomicBool,
    is_late: AtomicBool,
    deadline: Mutex<Option<Instant>>,
}

/// Enough for the recursion of a parser or a picture.
const STACK_BYTES: usize = 16 << 20;

impl Alarm {
    /// How often a thread that waits looks at the alarm or the clock.
    pub(crate) const INTERVAL: Duration = Duration::from_millis(10);

    pub(crate) fn interrupt(&self) {
        self.is_interrupted.store(true, Relaxed);
    }

    #[inline]
    pub(super) fn is_interrupted(&self) -> bool {
        self.is_interrupted.load(Relaxed)
    }

    #[inline]
    pub(crate) fn has_rung(&self) -> bool {
        self.is_interrupted() || self.is_late.load(Relaxed)
    }

    pub(super) fn set(&self, deadline: Option<Instant>) {
        *self.deadline() = deadline;
    }

    pub(crate) fn reset(&self) {
        self.set(None);
        self.is_late.store(false, Relaxed);
        self.is_interrupted.store(false, Relaxed);
    }

    /// Rings if the deadline has passed, and says by how much.
    pub(crate) fn ring_if_late(&self) -> Option<Duration> {
        // The lock is held throughout, so that this cannot ring just after a reset.
        let deadline = self.deadline();
        let overdue = Instant::now().checked_duration_since((*deadline)?)?;
        self.is_late.store(true, Relaxed);
        Some(overdue)
    }

    fn deadline(&self) -> MutexGuard<'_, Option<Instant>> {
        self.deadline.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// An error if the alarm has rung. The session finds out which cause to report.
    #[inline]
    pub(crate) fn check(&self) -> Result<(), Halt> {
        if self.has_rung() { Err(Halt::Interrupted) } else { Ok(()) }
    }

    /// Does work that has no place to stop, such as a library's parser, on a thread of its own. If
    /// the alarm rings, that thread is left to finish and its result is dropped. So the work must
    /// have no effect but its result.
    pub(crate) fn wait_for<T: Send + 'static>(
        &self,
        work: impl FnOnce() -> T + Send + 'static,
    ) -> Result<T, Halt> {
        let slot = Arc::new(Mutex::new(None));
        let filled = Arc::clone(&slot);
        self.wait(Box::new(move || {
            let result = work();
            *filled.lock().expect("the waiting thread does not hold it") = Some(result);
        }))?;
        let result = slot.lock().ok().and_then(|mut slot| slot.take());
        Ok(result.expect("the work has finished"))
    }

    /// As `wait_for`, but work on only a few `items` is done at once, which saves starting a thread.
    pub(crate) fn wait_if_large<T: Send + 'static>(
        &self,
        items: usize,
        work: impl FnOnce() -> T + Send + 'static,
    ) -> Result<T, Halt> {
        if items < 1000 { Ok(work()) } else { self.wait_for(work) }
    }

    fn wait(&self, work: Box<dyn FnOnce() + Send>) -> Result<(), Halt> {
        self.check()?;
        let (give, take) = mpsc::channel::<Box<dyn FnOnce() + Send>>();
        let (running, ended) = mpsc::channel::<()>();
        let started = thread::Builder::new().stack_size(STACK_BYTES).spawn(move || {
            let _running = running;
            take.into_iter().take(1).for_each(|work| work());
            allocator::count_the_rest();
        });
        // The work is handed over only now, so that it can still be done if there is no thread.
        let Ok(thread) = started else {
            work();
            return self.check();
        };
        give.send(work).expect("the thread is waiting for it");
        while ended.recv_timeout(Self::INTERVAL) == Err(RecvTimeoutError::Timeout) {
            self.check()?;
        }
        thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn work_that_never_ends_is_left_behind_when_the_alarm_rings() {
        let alarm = Arc::new(Alarm::default());
        let (ringer, (_open, never)) = (Arc::clone(&alarm), mpsc::channel::<()>());
        let stuck = move || {
            ringer.interrupt();
            never.recv()
        };
        assert_eq!(alarm.wait_for(stuck), Err(Halt::Interrupted));
        alarm.reset();
        assert_eq!(alarm.wait_for(|| 7), Ok(7));
    }
}
