//! `bidirectional`, and how far it may rely on a heuristic.

use super::domain::Domain;
use super::heuristic::{BuiltIn, Heuristic};
use super::path::{PathJob, refuse};
use crate::script::interface::Call;
use crate::script::runtime::Fallible;
use crate::search::path::{self, Guide, Mismatch, Path, Zero};
use crate::search::{Monitor, Searched};

/// What estimates the cost from the start to a state.
#[derive(Clone, Copy)]
pub(crate) struct Backward<H> {
    pub(super) heuristic: H,
    /// Whether both it and the forward heuristic are known to be consistent.
    is_consistent: bool,
}

impl<H> Backward<H> {
    /// The same heuristic in another form.
    pub(super) fn with<T>(&self, heuristic: T) -> Backward<T> {
        Backward { heuristic, is_consistent: self.is_consistent }
    }
}

impl PathJob<'_> {
    pub(crate) fn needs_backward_heuristic(&self) -> bool {
        self.heuristic.is_some() && self.spec.method.is_bidirectional()
    }

    /// The reversed problem and its heuristic, if the search needs that.
    pub(super) fn backward_half<D: Domain>(
        &self,
        domain: &D,
    ) -> Fallible<Option<(D, Backward<Heuristic>)>> {
        let Some(given) = self.heuristic.as_ref().filter(|_| self.needs_backward_heuristic())
        else {
            return Ok(None);
        };
        self.call.to_the_end(|monitor| domain.prepare_to_reverse(monitor))?;
        let Some(reversed) = domain.reversed() else { return Ok(None) };
        let heuristic = aimed_at_start(given, domain).unwrap_or_else(|reason| {
            note_unaimed(&format!("`{}`", given.label()), reason, self.call);
            Heuristic::BuiltIn(BuiltIn::Zero)
        });
        Ok(Some((reversed, Backward { heuristic, is_consistent: is_consistent(given, domain) })))
    }
}

fn is_consistent(heuristic: &Heuristic, domain: &impl Domain) -> bool {
    match heuristic.unnamed() {
        Heuristic::BuiltIn(which) => *which == BuiltIn::Zero || domain.is_consistent(*which),
        Heuristic::MaxOf(parts) => parts.iter().all(|part| is_consistent(part, domain)),
        _ => false,
    }
}

/// Those parts of an admissible heuristic that do not overestimate the cost from the start when
/// they are given the start as their goal; or why none is such.
fn aimed_at_start(heuristic: &Heuristic, domain: &impl Domain) -> Result<Heuristic, &'static str> {
    match heuristic.unnamed() {
        Heuristic::MaxOf(parts) => {
            let aimed = parts.iter().map(|part| aimed_at_start(part, domain));
            let (kept, reasons): (Vec<_>, Vec<_>) = aimed.partition(Result::is_ok);
            match reasons.into_iter().next() {
                Some(reason) if kept.is_empty() => reason,
                _ => Ok(Heuristic::MaxOf(kept.into_iter().flatten().collect())),
            }
        }
        whole if is_consistent(whole, domain) => Ok(whole.clone()),
        Heuristic::BuiltIn(_) => Err("in this problem it might overestimate the cost from there"),
        whole => match whole.for_any_goal() {
            None => Err("a function of (state, goal) can be"),
            Some(_) if !domain.is_undirected() => Err(
                "the way back to the start may cost more than the way from it, unless a map is undirected or `predecessors` is the same function as `successors`",
            ),
            Some(aimed) => Ok(aimed),
        },
    }
}

fn note_unaimed(name: &str, reason: &str, call: &Call) {
    call.note(&format!(
        "{name} cannot be aimed at the start, so bidirectional gains little from it; {reason}"
    ));
}

/// A function of `(state, goal)` may ignore its goal, as a table of distances to one city does. Then
/// it says the same of the two ends in both directions, and nothing true about the way from the start.
fn guide<'a, D: Domain>(
    [start, goal]: [D::State; 2],
    onward: &'a dyn path::Heuristic<D>,
    Backward { heuristic: back, is_consistent }: Backward<&'a dyn path::Heuristic<D>>,
    call: Option<&Call>,
) -> Searched<Guide<'a, D>> {
    if is_consistent {
        return Ok(Guide::Consistent([onward, back]));
    }
    let is_zero_at_start = back.estimate(&start)? == 0.0;
    if let Some(call) = call.filter(|_| !is_zero_at_start) {
        note_unaimed("this heuristic", "it is not 0 where the state is its `goal`", call);
    }
    let is_aimed =
        is_zero_at_start && (back.estimate(&goal)? > 0.0 || onward.estimate(&start)? > 0.0);
    Ok(Guide::Admissible([onward, if is_aimed { back } else { &Zero }]))
}

pub(super) fn search<D: Domain>(
    domain: &D,
    onward: &dyn path::Heuristic<D>,
    back: Option<Backward<&dyn path::Heuristic<D>>>,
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
    let guide = match back {
        Some(back) => guide([domain.start(), backward.start()], onward, back, call)?,
        None => Guide::Blind,
    };
    path::bidirectional_astar(domain, &backward, guide, monitor)?.or_else(
        |Mismatch { from, to }| {
            refuse(call, |call| {
                let [from, to] =
                    [from, to].map(|state| call.types().mention(&domain.state_value(&state)));
                format!(
                    "`predecessors` and `successors` do not agree\n\
                 {from} is a predecessor of {to}, but has no step to it at that cost"
                )
            })
        },
    )
}
