//! Doing the runs of an experiment, on other threads where that is possible.
//!
//! The script's thread is the dispatcher: it makes a `Task` of each run, and enters the results. A
//! worker never reports an error. It hands the run back, and the dispatcher does it again: there
//! the evaluator can take over, or the error can show its line.

use std::cell::Cell;
use std::collections::{HashMap, VecDeque};

use super::completed::CompletedRuns;
use super::methods::Method;
use super::plan::Plan;
use super::queue::Workers;

use crate::script::interface::{Argument, Call, Options, option};
use crate::script::runtime::Fallible;
use crate::script::solving::{AnyJob, Heuristic, Measures, Reuse, Task};
use crate::search::Limit;

/// Enough to keep a worker busy between two of the dispatcher's looks at the results.
const QUEUED_PER_THREAD: usize = 512;

/// Does the runs that are not yet completed: all of them, or this shard's share.
pub(crate) fn carry_out(
    plan: &Plan,
    threads: usize,
    completed: &mut CompletedRuns,
    call: &Call,
) -> Fallible<()> {
    let shard = call.session.settings.shard;
    let mut runs = completed.missing(|run| shard.is_none_or(|shard| plan.is_in(run, shard)));
    let threads = threads.min(runs.len());
    if threads > 1 {
        runs = share_out(plan, runs, threads, completed, call)?;
    }
    for run in runs {
        call.session.check()?;
        completed.enter(run, plan, &plan.run(run, call)?)?;
    }
    Ok(())
}

/// Does those of the runs that can leave this thread, and gives back the rest.
fn share_out(
    plan: &Plan,
    runs: Vec<usize>,
    threads: usize,
    completed: &mut CompletedRuns,
    call: &Call,
) -> Fallible<Vec<usize>> {
    let own_call = |method: &'_ Method| {
        Call::new(
            method.built_in.as_ref().map_or("compare", |it| it.name),
            call.context,
            call.session,
        )
    };
    let calls: Vec<Call> = plan.methods.iter().map(own_call).collect();
    let sources =
        plan.methods.iter().zip(&calls).map(|(method, call)| TaskSource::new(method, call));
    let mut sources = sources.collect::<Fallible<Vec<_>>>()?;
    let (mut runs, mut left) = (VecDeque::from(runs), Vec::new());
    // A run on this thread may compile code for new shapes of state, which makes the tasks so far stale.
    let version = Cell::new(0);
    let run_here = |run: usize| {
        let before = call.session.compiler.programs_made();
        let measures = plan.run(run, call);
        version.set(version.get() + u64::from(call.session.compiler.programs_made() > before));
        measures
    };
    // The version of the task of each run that is on a worker.
    let mut sent: HashMap<usize, u64> = HashMap::new();
    let (ended, unheard) = Workers::serve(threads, call, |workers| {
        while workers.are_at_work() && (workers.pending() > 0 || !runs.is_empty()) {
            call.session.check()?;
            if workers.pending() < QUEUED_PER_THREAD * threads
                && let Some(run) = runs.pop_front()
            {
                let place = plan.place(run);
                match sources[place.method].task(plan, place.instance, version.get()) {
                    Ok(Some(task)) => {
                        let seed = plan.seed_of(run) as u64;
                        let seconds = sources[place.method].seconds;
                        sent.insert(run, version.get());
                        workers.send(
                            run,
                            seconds,
                            Box::new(move |supervisor| task(seed, supervisor)),
                        );
                    }
                    Ok(None) if !calls[place.method].callbacks.is_warming_up.take() => {
                        left.push(run)
                    }
                    // Running it here warms its functions up, or shows its error as one thread would.
                    _ => completed.enter(run, plan, &run_here(run)?)?,
                }
            } else {
                workers.wait();
                completed.show_progress();
            }
            while let Some((run, report)) = workers.report() {
                let is_stale = sent.remove(&run) < Some(version.get());
                if report.is_none() && is_stale {
                    runs.push_front(run);
                    continue;
                }
                match report.map_or_else(|| run_here(run), Ok)? {
                    // It may have run short of memory only because of the others.
                    measures if measures.limit == Some(Limit::Memory) => left.push(run),
                    measures => completed.enter(run, plan, &measures)?,
                }
            }
        }
        Fallible::Ok(())
    });
    // After Ctrl-C or an error, what had finished by then is kept.
    for (run, measures) in
        unheard.into_iter().filter(|(_, it): &(usize, Measures)| it.limit != Some(Limit::Memory))
    {
        completed.enter(run, plan, &measures)?;
    }
    ended?;
    left.extend(runs);
    left.sort_unstable();
    Ok(left)
}

/// Makes the tasks of one method.
struct TaskSource<'a> {
    call: &'a Call<'a>,
    /// `None` once it is known that the method must stay on the script's thread.
    job: Option<AnyJob<'a>>,
    /// The option `max_seconds`.
    seconds: Option<f64>,
    reuse: Reuse,
    /// The latest task, with its instance and version. It serves all the trials of that instance.
    latest: Option<((usize, u64), Option<Task>)>,
}

impl<'a> TaskSource<'a> {
    fn new(method: &'a Method, call: &'a Call<'a>) -> Fallible<Self> {
        let mut source = Self { call, job: None, seconds: None, reuse: None, latest: None };
        if let Some(function) = &method.built_in {
            let options = Options::checked(method.search.options.clone(), function, call)?;
            let heuristic =
                method.search.heuristic.clone().map(|it| Heuristic::read(&it.into(), call));
            source.seconds = options.get(&option::max_seconds)?;
            // A wrong setting is left for the first run to report.
            source.job = heuristic
                .transpose()
                .and_then(|heuristic| AnyJob::new(heuristic.flatten(), &options))
                .ok()
                .flatten();
        }
        Ok(source)
    }

    fn task(&mut self, plan: &Plan, instance: usize, version: u64) -> Fallible<Option<Task>> {
        let Some(job) = &self.job else { return Ok(None) };

        if self.latest.as_ref().is_none_or(|latest| latest.0 != (instance, version)) {
            let before = self.call.session.rng.borrow().clone();
            let task = job.task(&plan.subjects[instance], &mut self.reuse);
            // A table of `per_tile` that was made by chance must come from each run's own seed.
            if self.call.session.rng.replace(before.clone()) != before {
                self.job = None;
                return Ok(None);
            }
            if self.call.callbacks.is_warming_up.get() {
                return Ok(None);
            }
            self.latest = Some(((instance, version), task?));
        }
        Ok(self.latest.clone().and_then(|latest| latest.1))
    }
}
