//! `compare` and `summarize`.

use std::path::Path;
use std::rc::Rc;

use rand::RngExt;
use rhai::Dynamic;

use super::crew::share_out;
use super::ledger::Ledger;
use super::methods::methods;
use super::plan::Plan;
use crate::report;
use crate::script::bindings::tables::{SharedTable, column_of};
use crate::script::interface::{Call, Options, Registry, Text, functions, one_or_many};
use crate::script::runtime::{Fallible, Halt, RunsDone, fail};

pub(super) fn register(registry: &mut Registry) {
    registry.functions(bindings());
}

/// The options that go to no search.
const OWN_OPTIONS: [&str; 4] = ["trials", "journal", "seed", "threads"];

const BYTES_PER_ROW: usize = 600;

/// Does the runs that the ledger lacks: all of them, or this shard's share.
fn carry_out(plan: &Plan, threads: usize, ledger: &mut Ledger, call: &Call) -> Fallible<()> {
    let shard = call.session.settings.shard;
    let mut runs = ledger.missing(|run| shard.is_none_or(|shard| plan.is_in(run, shard)));
    let threads = threads.min(runs.len());
    if threads > 1 {
        runs = share_out(plan, runs, threads, ledger, call)?;
    }
    for run in runs {
        call.session.check()?;
        ledger.enter(run, plan.row(run, plan.run(run, call)?))?;
    }
    Ok(())
}

functions!(
    /// Runs each algorithm with each heuristic on each subject, `trials` times, and gives a table with
    /// a row for each run. An algorithm is built in, `configured`, or your own function of `(subject)` or
    /// `(subject, heuristic)` that returns a result. One that takes no heuristic, or has its own, runs once.
    /// A run's seed follows from its instance and trial, so the rows are the same on any number of threads.
    /// Options other than `trials`, `journal`, `seed` and `threads` go to the algorithms that take them.
    /// ```
    /// let t = compare(random_puzzles(3, 3, 10), [bfs, astar], [misplaced, manhattan]);
    /// assert_eq([t.len, t[2].algorithm, t[2].heuristic], [30, "astar", "manhattan"]);
    /// ```
    #[options(
        trials,
        journal,
        seed,
        threads,
        max_steps,
        max_nodes,
        max_seconds,
        weight,
        tie_break,
        reopen,
        width,
        sideways,
        escape,
        restarts,
        t0,
        schedule,
        population,
        mutation,
        compile
    )]
    fn compare(
        call: &Call,
        subjects: &Dynamic,
        algorithms: &Dynamic,
        heuristics: Option<&Dynamic>,
        options: Options,
    ) -> Fallible<SharedTable> {
        let session = call.session;
        let (seed, journal) = (options.get::<i64>("seed")?, options.get::<Text>("journal")?);
        if session.settings.shard.is_some() && journal.is_none() {
            return fail(
                "with --shard, compare needs a journal to leave its share in\n\
                 add the option `journal: \"runs.jsonl\"`",
            );
        }
        let mut plan = Plan {
            subjects: one_or_many(subjects),
            trials: options.count("trials", 1)?.unwrap_or(1) as usize,
            methods: methods(algorithms, heuristics, &options.except(&OWN_OPTIONS), call)?,
            seed: seed.unwrap_or_else(|| session.rng.borrow_mut().random::<u32>().into()),
        };
        if plan.subjects.is_empty() {
            return fail("the array of subjects is empty");
        }
        session.reserve(plan.len(), BYTES_PER_ROW)?;
        let threads =
            options.count("threads", 1)?.unwrap_or(u64::MAX).min(session.threads() as u64);

        let mut ledger = Ledger::new(&plan, call);
        if let Some(path) = &journal {
            ledger.resume(Path::new(path.as_str()), &mut plan, seed.is_none())?;
        }
        carry_out(&plan, threads as usize, &mut ledger, call)?;
        let RunsDone { earlier, all, .. } = ledger.progress();
        let rows = ledger.close()?;
        if let Some(shard) = session.settings.shard {
            session.note(format!("shard {shard} is done: {all} of the {} runs", plan.len()));
            return Err(session.halt(Halt::ShareDone).into());
        }
        if let Some(path) = journal.filter(|_| earlier > 0) {
            session.note(format!("{earlier} of the {all} runs came from the journal {path}"));
        }
        Ok(Rc::new(report::table_of_runs(rows)))
    }

    /// A row for each group of runs; by default, for each algorithm and heuristic. It has `runs`, `solved`,
    /// and their `rate`, with its 95% Wilson interval from `rate_low` to `rate_high`. Over the solved runs
    /// alone come `mean_steps`, `median_steps`, the same for `cost`, `iterations`, `expanded`, `generated`
    /// and `seconds`, and the mean effective `branching` factor. Over the others come
    /// `mean_value_unsolved` and `median_value_unsolved`.
    /// ```
    /// let t = compare(random_puzzles(3, 3, 20, #{ depth: 12 }), astar, [misplaced, manhattan]);
    /// let s = summarize(t);
    /// assert(s[1].mean_steps == 12 && s[1].branching < s[0].branching);
    /// ```
    fn summarize(call: &Call, table: SharedTable, by: Option<&Dynamic>) -> Fallible<SharedTable> {
        let Some(status) = table.column("status") else {
            return fail(
                "summarize needs a table of runs, with a column `status`, as `compare` makes",
            );
        };
        let by: Vec<usize> = match by {
            None => {
                ["algorithm", "heuristic"].iter().filter_map(|name| table.column(name)).collect()
            }
            Some(by) => {
                let names = one_or_many(by);
                names.iter().map(|name| column_of(&table, name, call)).collect::<Fallible<_>>()?
            }
        };
        Ok(Rc::new(report::summarize(&table, &by, status).or_else(fail)?))
    }
);
