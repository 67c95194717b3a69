//! Runs on other threads, each of which has an engine of its own.
//!
//! A worker never reports an error. It hands the run back, and the thread that has the script does
//! it again: there the interpreter can take over, or the error can show its line.

use std::rc::Rc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::mpsc::{Receiver, Sender, channel};
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::Duration;

use rhai::{NativeCallContext, Position};

use super::ledger::Ledger;
use super::parcels::{PackedSearch, Packer, Parcel};
use super::plan::Plan;
use super::rows::{Row, measures};
use crate::script::interface::Call;
use crate::script::runtime::{Assembler, Fallible, Recorder, Settings};
use crate::search::Limit;

/// The results are gathered this often, so that no worker has to wake the gatherer.
const NAP: Duration = Duration::from_millis(1);
/// Enough to last through a nap.
const QUEUED_PER_THREAD: usize = 512;
const STACK_BYTES: usize = 16 << 20;

struct Job {
    run: usize,
    seed: i64,
    subject: Parcel,
    search: Arc<PackedSearch>,
}

enum Report {
    /// With the notes that the search gave.
    Done(Row, Vec<String>),
    /// It ran short of memory, perhaps only because of the others.
    Crowded,
    Failed,
}

/// Does those of the runs that can leave this thread, and gives back the rest.
pub(super) fn share_out(
    plan: &Plan,
    runs: Vec<usize>,
    threads: usize,
    ledger: &mut Ledger,
    call: &Call,
) -> Fallible<Vec<usize>> {
    let settings = &Settings {
        threads: Some(1),
        max_memory: Some(call.session.memory_limit()),
        ..Settings::default()
    };
    let ((jobs, queue), (reporter, reports)) = (channel(), channel());
    let (queue, assemble) = (&Mutex::new(queue), call.session.assemble);
    let left = thread::scope(|scope| {
        let spawn = |_| {
            let reporter = reporter.clone();
            let work = move || work(assemble, settings.clone(), queue, &reporter);
            thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, work).ok()
        };
        let workers: Vec<_> = (0..threads).map_while(spawn).collect();
        let at_work = || !workers.is_empty() && !workers.iter().any(|worker| worker.is_finished());
        let mut foreman = Foreman { plan, ledger, call, jobs, reports: &reports, left: Vec::new() };
        let left = foreman.direct(runs, QUEUED_PER_THREAD * workers.len(), &at_work);
        settings.interrupt.store(true, Relaxed);
        left
    });
    // After Ctrl-C or an error, what had finished by then is kept.
    for (run, report) in reports.try_iter() {
        if let Report::Done(measures, _) = report {
            ledger.enter(run, plan.row(run, measures))?;
        }
    }
    left
}

struct Foreman<'a, 'l> {
    plan: &'a Plan,
    ledger: &'a mut Ledger<'l>,
    call: &'a Call<'a>,
    jobs: Sender<Job>,
    reports: &'a Receiver<(usize, Report)>,
    left: Vec<usize>,
}

impl Foreman<'_, '_> {
    fn direct(
        &mut self,
        runs: Vec<usize>,
        most_queued: usize,
        at_work: &dyn Fn() -> bool,
    ) -> Fallible<Vec<usize>> {
        let (mut runs, mut packer, mut queued) = (runs.into_iter(), Packer::new(self.plan), 0);
        while at_work() && (queued > 0 || runs.len() > 0) {
            self.call.session.check()?;
            if queued < most_queued
                && let Some(run) = runs.next()
            {
                match packer.pack(run, self.call)? {
                    Some((subject, search)) => {
                        let job = Job { run, seed: self.plan.seed_of(run), subject, search };
                        self.jobs.send(job).expect("the queue outlives the workers");
                        queued += 1;
                    }
                    None => self.left.push(run),
                }
            } else {
                thread::sleep(NAP);
                self.ledger.show_progress();
            }
            while let Ok((run, report)) = self.reports.try_recv() {
                queued -= 1;
                self.hear(run, report)?;
            }
        }
        self.left.extend(runs);
        self.left.sort_unstable();
        Ok(std::mem::take(&mut self.left))
    }

    fn hear(&mut self, run: usize, report: Report) -> Fallible<()> {
        let measures = match report {
            Report::Done(measures, notes) => {
                notes.iter().for_each(|note| self.call.note(note));
                measures
            }
            Report::Crowded => {
                self.left.push(run);
                return Ok(());
            }
            Report::Failed => self.plan.run(run, self.call)?,
        };
        self.ledger.enter(run, self.plan.row(run, measures))
    }
}

fn work(
    assemble: Assembler,
    settings: Settings,
    queue: &Mutex<Receiver<Job>>,
    reporter: &Sender<(usize, Report)>,
) {
    let next = || queue.lock().ok()?.recv().ok();
    let Some(first) = next() else { return };
    let (recorder, stop) = (Rc::new(Recorder::default()), Arc::clone(&settings.interrupt));
    let (engine, session) = assemble(settings, recorder.clone());
    let global = engine.new_global_runtime_state();
    let context =
        NativeCallContext::new_with_all_fields(&engine, "compare", None, &global, Position::NONE);
    let call = &Call::new("compare", &context, &session);
    let out_of_memory = Limit::Memory.to_string();
    let jobs = std::iter::once(first).chain(std::iter::from_fn(next));
    for Job { run, seed, subject, search } in jobs.take_while(|_| !stop.load(Relaxed)) {
        let found = search.open(call).and_then(|search| search.run(subject.open(), seed, call));
        let report = match (found, session.take_halt()) {
            (Ok(found), None) if found.reason != out_of_memory => {
                Report::Done(measures(&found), recorder.notes.take())
            }
            (Err(_), None) => Report::Failed,
            _ => Report::Crowded,
        };
        let _ = reporter.send((run, report));
    }
}
