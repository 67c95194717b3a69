//! `bidirectional`, and what is said or done when the rules or the heuristic do not bear it.

use super::domain::Domain;
use super::heuristic::{BuiltIn, Heuristic};
use super::path::{PathJob, PathMethod, refuse};
use super::task::needs_script;
use crate::script::interface::Call;
use crate::script::runtime::Fallible;
use crate::search::path::{self, Flaw, Mismatch, Path, TieBreak};
use crate::search::trace::Event;
use crate::search::{Counts, Monitor, Searched};

impl PathJob<'_> {
    /// The reversed problem and its heuristic, if the search needs that.
    pub(super) fn backward_half<D: Domain>(&self, domain: &D) -> Fallible<Option<(D, Heuristic)>> {
        let Some(heuristic) = self.backward_heuristic() else { return Ok(None) };
        self.call.to_the_end(|monitor| domain.prepare_to_reverse(monitor))?;
        Ok(domain.reversed().map(|reversed| (reversed, heuristic)))
    }

    /// What estimates the cost from the start, if the search needs that.
    pub(crate) fn backward_heuristic(&self) -> Option<Heuristic> {
        let heuristic =
            self.heuristic.as_ref().filter(|_| self.spec.method == PathMethod::Bidirectional)?;
        Some(heuristic.for_any_goal().unwrap_or_else(|| {
            self.call.note(&format!(
                "`{}` cannot be aimed at the start, so bidirectional gains little from it; a function of (state, goal) can",
                heuristic.label()
            ));
            Heuristic::BuiltIn(BuiltIn::Zero)
        }))
    }
}

/// If the heuristics turn out not to be consistent, A* takes over, since it asks less of the one
/// that it uses. The counts and the trace are then those of A*.
pub(super) fn search<D: Domain>(
    domain: &D,
    heuristics: Option<[&dyn path::Heuristic<D>; 2]>,
    call: Option<&Call>,
    monitor: &mut Monitor,
) -> Searched<Path<D>> {
    domain.prepare_to_reverse(monitor)?;
    let Some(backward) = domain.reversed() else {
        return refuse(call, |call| {
            format!(
                "{} needs a problem that can be run backwards\n{}",
                call.name,
                D::HOW_TO_REVERSE
            )
        });
    };
    let observer = monitor.observer.clone();
    let flaw = match path::bidirectional_astar(domain, &backward, heuristics, monitor)? {
        Ok(path) => return Ok(path),
        Err(flaw) => flaw,
    };
    let call = call.ok_or_else(needs_script)?;
    let ends = |Mismatch { from, to }| {
        [from, to].map(|state| call.types().mention(&domain.state_value(&state)))
    };
    let reason = match flaw {
        Flaw::Steps(step) => {
            let [from, to] = ends(step);
            return refuse(Some(call), |_| {
                format!(
                    "`predecessors` and `successors` do not agree\n\
                     {from} is a predecessor of {to}, but has no step to it at that cost"
                )
            });
        }
        Flaw::Estimates(step) => {
            let [from, to] = ends(step);
            format!("is not consistent on the step from {from} to {to}")
        }
        Flaw::DeadEnds => "leaves no way between the two".to_owned(),
    };
    call.session.note_once(
        "bidirectional ran as astar, because the heuristic, aimed at the goal or at the start, ",
        &format!("{reason}; later searches may do so too, with no note"),
    );
    (monitor.counts, monitor.proved, monitor.observer) = (Counts::default(), 0.0, observer);
    monitor.tell(Event::Forget);
    let [heuristic, _] = heuristics.expect("only a heuristic has such flaws");
    path::astar(domain, heuristic, TieBreak::default(), true, monitor)
}
