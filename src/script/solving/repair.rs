//! Min-conflicts on queens, from its settings to its result.

use std::sync::Arc;

use rand::SeedableRng;
use rhai::Dynamic;

use super::heuristic::Heuristic;
use super::job::Job;
use super::results::{Climb, Measures, Outcome, Run};
use super::seeds::given_or_drawn;
use super::spec::Method;
use super::task::{Task, unless_aborted};
use crate::domains::queens::{Placement, Queens, Repair};
use crate::script::interface::{Call, Options};
use crate::script::runtime::{Fallible, OrFail};
use crate::search::local::Landscape;
use crate::search::{Monitor, Rng, Searched};

/// The method of `min_conflicts`.
#[derive(Clone, Copy)]
pub(crate) struct MinConflicts;

impl Method for MinConflicts {
    type Algorithm = Self;

    fn read(algorithm: Self, _: Option<&Heuristic>, _: &Options) -> Fallible<Self> {
        Ok(algorithm)
    }
}

/// How many queens there are, and where they stand unless the search is to make its own start.
struct Start {
    len: usize,
    given: Option<Queens>,
}

impl Start {
    fn of(subject: &Dynamic, call: &Call) -> Fallible<Self> {
        let given = subject.clone().try_cast::<Queens>();
        let len = match (&given, subject.as_int()) {
            (Some(queens), _) => queens.rows().len(),
            (None, Ok(n)) => Queens::check_size(n).or_fail()?,
            _ => {
                return call.reject(
                    "min_conflicts takes a constraint problem, queens, or a number of them",
                    subject,
                );
            }
        };
        call.session.reserve(len, Placement::BYTES_PER_QUEEN)?;
        Ok(Self { len, given })
    }

    fn place(&self, rng: &mut Rng, monitor: &mut Monitor) -> Searched<Repair> {
        self.given.clone().map_or_else(
            || Repair::from_scratch(self.len, rng, monitor),
            |queens| Ok(Repair::of(queens)),
        )
    }

    fn search(
        &self,
        repair: &mut Repair,
        counts_vary: bool,
        rng: &mut Rng,
        monitor: &mut Monitor,
    ) -> Searched<Measures> {
        let by = if self.given.is_some() { Repair::by_moves } else { Repair::by_swaps };
        let ended = unless_aborted(by(repair, rng, monitor))?;
        let climb = Some((repair.iterations, repair.placement.value()));
        let best_value = Some(repair.fewest_attacks() as f64);
        Ok(Measures {
            climb,
            best_value,
            counts_vary,
            ..Measures::new(ended.as_ref().err(), monitor)
        })
    }
}

/// `subject` is queens, or a number of them. `solve` gives `counts_vary`, so as to print no counts.
pub(crate) fn repair_queens<M>(
    subject: &Dynamic,
    job: &Job<M>,
    counts_vary: bool,
) -> Fallible<Run> {
    let (call, start) = (job.call, Start::of(subject, job.call)?);
    let seed = given_or_drawn(job.seed, call);
    let rng = &mut Rng::seed_from_u64(seed);
    let mut record = None;
    let ((repair, first, measures), _) = call.to_the_end_within(job.spec.limits, |monitor| {
        let mut repair = start.place(rng, monitor)?;
        let first = Dynamic::from(repair.start.clone());
        record = job.spec.trace.then(|| Climb::watch(&first, call, monitor));
        let measures = start.search(&mut repair, counts_vary, rng, monitor)?;
        Ok((repair, first, measures))
    })?;
    let (last, value) = (repair.placement.queens(), repair.placement.value());
    let trace = record.map(|r| r.finish(value, last.clone(), |q| Dynamic::from(q.clone()), call));
    let outcome = Outcome {
        state: Dynamic::from(last),
        best_state: Some(Dynamic::from(repair.best().0)),
        ..Outcome::new(call, measures, first)
    };
    Ok(outcome.with_trace(trace, Some(seed), call).into())
}

/// The same search for any thread.
pub(super) fn task(subject: &Dynamic, job: &Job<MinConflicts>) -> Fallible<Task> {
    let (start, limits) = (Start::of(subject, job.call)?, job.spec.limits);
    Ok(Arc::new(move |seed, supervisor| {
        let rng = &mut Rng::seed_from_u64(seed);
        let monitor = &mut Monitor::new(limits, supervisor);
        monitor.reserve(start.len * Placement::BYTES_PER_QUEEN)?;
        let repair = &mut start.place(rng, monitor)?;
        start.search(repair, false, rng, monitor)
    }))
}
