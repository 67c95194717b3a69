//! `plot`, of one search.

use std::rc::Rc;

use super::drawing::SharedPicture;
use super::traces::{charts, summary, traced};
use crate::report::Picture;
use crate::report::drawings::captioned;
use crate::report::plot::Chart;
use crate::script::interface::{Call, Registry, functions};
use crate::script::runtime::{Fallible, fail};
use crate::script::solving::Run;

pub(super) fn register(registry: &mut Registry) {
    registry.functions(bindings());
}

functions!(
    /// The course of one search: a local search's value and temperature at each iteration, or the
    /// g, h and f of each state that a path search expanded.
    /// ```
    /// save(plot(simulated_annealing(random_queens(8))), "cooling.png");
    /// ```
    fn plot(call: &Call, result: Run) -> Fallible<SharedPicture> {
        if result.reported.is_some() {
            return fail(
                "a search of your own keeps no record to plot\ngather its figures in a `table`, and plot that",
            );
        }
        if result.found.is_some() && result.climb.is_none() {
            return fail(
                "this search has no values to plot\nuse `explain`, or `draw` with `tree: true`",
            );
        }
        let Some(run) = traced(&result, call)? else {
            return fail(
                "this search kept no record to plot, and cannot be repeated as it was\ngive it the option `trace: true`",
            );
        };
        let trace = run.trace.as_ref().expect("it is traced");
        let Some(picture) = charts(trace).iter().map(Chart::picture).reduce(Picture::above) else {
            return fail("this search took no step, so there is nothing to plot");
        };
        let caption: Vec<String> =
            summary(&run, call).into_iter().chain(trace.shortfall()).collect();
        Ok(Rc::new(captioned(picture, &caption.join("\n"))))
    }
);
