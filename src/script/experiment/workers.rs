//! Doing the runs of an experiment, on other threads where that is possible.
//!
//! The script's thread is the dispatcher: it makes a `Task` of each run, and enters the results. A
//! worker never reports an error. It hands the run back, and the dispatcher does it again: there
//! the interpreter can take over, or the error can show its line.

use super::completed::CompletedRuns;
use super::methods::Method;
use super::plan::Plan;
use super::queue::Workers;
use super::rows::cells;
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
        completed.enter(run, plan.row(run, plan.run(run, call)?))?;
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
    let (mut runs, mut left) = (runs.into_iter(), Vec::new());
    let (ended, unheard) = Workers::serve(threads, call, |workers| {
        while workers.are_at_work() && (workers.pending() > 0 || runs.len() > 0) {
            call.session.check()?;
            if workers.pending() < QUEUED_PER_THREAD * threads
                && let Some(run) = runs.next()
            {
                let place = plan.place(run);
                match sources[place.method].task(plan, place.instance) {
                    Ok(Some(task)) => {
                        let seed = plan.seed_of(run) as u64;
                        let seconds = sources[place.method].seconds;
                        workers.send(
                            run,
                            seconds,
                            Box::new(move |supervisor| task(seed, supervisor)),
                        );
                    }
                    Ok(None) => left.push(run),
                    // Running it shows the error as it would appear on one thread.
                    Err(_) => completed.enter(run, plan.row(run, plan.run(run, call)?))?,
                }
            } else {
                workers.wait();
                completed.show_progress();
            }
            while let Some((run, report)) = workers.report() {
                match report {
                    // It may have run short of memory only because of the others.
                    Some(measures) if measures.limit == Some(Limit::Memory) => left.push(run),
                    Some(measures) => completed.enter(run, plan.row(run, cells(&measures)))?,
                    None => completed.enter(run, plan.row(run, plan.run(run, call)?))?,
                }
            }
        }
        Fallible::Ok(())
    });
    // After Ctrl-C or an error, what had finished by then is kept.
    for (run, measures) in
        unheard.into_iter().filter(|(_, it): &(usize, Measures)| it.limit != Some(Limit::Memory))
    {
        completed.enter(run, plan.row(run, cells(&measures)))?;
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
    /// The latest instance and its task, which serves all its trials.
    latest: Option<(usize, Option<Task>)>,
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

    fn task(&mut self, plan: &Plan, instance: usize) -> Fallible<Option<Task>> {
        let Some(job) = &self.job else { return Ok(None) };
        if self.latest.as_ref().is_none_or(|latest| latest.0 != instance) {
            let before = self.call.session.rng.borrow().clone();
            let task = job.task(&plan.subjects[instance], &mut self.reuse);
            // A table of `per_tile` that was made by chance must come from each run's own seed.
            if self.call.session.rng.replace(before.clone()) != before {
                self.job = None;
                return Ok(None);
            }
            self.latest = Some((instance, task?));
        }
        Ok(self.latest.clone().and_then(|latest| latest.1))
    }
}
