//! How `solve` searches a problem written in script, where it can do better than uniform cost search.

use std::collections::VecDeque;

use foldhash::HashSet;

use super::permuting::{Items, proved_moves};
use super::problem::RunningProblem;
use crate::script::interface::{Call, Key};
use crate::script::solving::Domain;
use crate::search::derived::{Moves, Perimeter};
use crate::search::path::{self, Mismatch, Path, Problem, TieBreak, Zero};
use crate::search::{Counts, Limit, Monitor, Searched, Stop};

/// Uniform cost search gets this many expansions first, since a small problem repays nothing else.
const FIRST_TRY: u64 = 128;

/// `predecessors` is tested around each end on this many states, and on one more for so many expansions.
const LEAST_TESTED: u64 = 32;
const EXPANSIONS_PER_TEST: u64 = 128;

type Found<'a> = Searched<Path<RunningProblem<'a>>>;

pub(super) enum Shortcut<'a> {
    /// The rules only move values about.
    Permuting(Moves),
    /// The problem, run backwards by its `predecessors`.
    BothEnds(Box<RunningProblem<'a>>),
}

impl<'a> Shortcut<'a> {
    /// `counts_steps` says whether there is a limit on steps.
    pub(super) fn of(problem: &RunningProblem<'a>, counts_steps: bool) -> Option<Self> {
        let [start, goal] =
            [&problem.rules.start, &problem.rules.goal].map(|it| Items::of(it.packed()));
        let moves = start
            .zip(goal)
            .filter(|(start, goal)| start.is_like(goal))
            .and_then(|_| proved_moves(problem, &problem.rules.start));
        match moves {
            Some(moves) if !counts_steps || moves.common_cost().is_some() => {
                Some(Self::Permuting(moves))
            }
            _ if counts_steps => None,
            _ => problem.reversed().map(|backward| Self::BothEnds(Box::new(backward))),
        }
    }

    /// `None` leaves the problem to uniform cost search.
    pub(super) fn search(
        self,
        problem: &RunningProblem<'a>,
        call: &Call,
        monitor: &mut Monitor,
    ) -> Option<Found<'a>> {
        let allowed = monitor.limits.nodes;
        monitor.limits.nodes = Some(allowed.map_or(FIRST_TRY, |nodes| nodes.min(FIRST_TRY)));
        let found = path::astar(problem, &Zero, TieBreak::default(), true, monitor);
        let was_cut = std::mem::replace(&mut monitor.limits.nodes, allowed) != allowed;
        if !(was_cut && matches!(found, Err(Stop::Limit(Limit::Nodes(_))))) {
            return Some(found);
        }
        let found = match self {
            Self::Permuting(moves) => Some(by_moves(problem, moves, call, monitor)),
            Self::BothEnds(backward) => from_both_ends(problem, &backward, call, monitor),
        };
        if found.is_none() {
            (monitor.counts, monitor.proved) = (Counts::default(), 0.0);
        }
        found
    }
}

fn by_moves<'a>(
    problem: &RunningProblem<'a>,
    moves: Moves,
    call: &Call,
    monitor: &mut Monitor,
) -> Found<'a> {
    let rows = [&problem.rules.start, &problem.rules.goal]
        .map(|it| Items::of(it.packed()).expect("moves were found for it"));
    let [Some(start), Some(goal)] = rows.each_ref().map(|row| rows[1].places_of(row)) else {
        return Err(Stop::Exhausted);
    };
    monitor.counts.reached = None;
    let numbers = if moves.common_cost().is_some() {
        let kept = call.session.derived.take_perimeter().filter(|it| it.serves(&moves, &goal));
        let mut perimeter = kept.map_or_else(|| Perimeter::new(moves, goal, monitor), Ok)?;
        let numbers = perimeter.solve(&start, monitor);
        call.session.derived.keep_perimeter(perimeter);
        numbers?
    } else {
        moves.cheapest(&start, &goal, monitor)?
    };
    // The rules themselves make the path, and so give the labels.
    let mut path = Path::at_start(problem);
    for number in numbers {
        let (action, state) = problem.expand(path.last())?.swap_remove(number);
        path.push(action, state);
    }
    assert!(*path.last() == problem.rules.goal, "the moves were proved to be those of the rules");
    Ok(path)
}

/// `None` if `predecessors` cannot be trusted with the answer.
fn from_both_ends<'a>(
    forward: &RunningProblem<'a>,
    backward: &RunningProblem<'a>,
    call: &Call,
    monitor: &mut Monitor,
) -> Option<Found<'a>> {
    let tested = path::bidirectional(forward, backward, monitor).and_then(|found| match found {
        Ok(path) => Ok(missing_step(forward, backward, &path, monitor)?.map_or(Ok(path), Err)),
        mismatch => Ok(mismatch),
    });
    let reason = match tested {
        Ok(Ok(path)) => return Some(Ok(path)),
        Ok(Err(Mismatch { from, to })) => {
            let [from, to] =
                [from, to].map(|state| call.types().mention(&forward.state_value(&state)));
            format!("`predecessors` and `successors` disagree about the step from {from} to {to}")
        }
        // A predecessor that was left out would look the same, so only a search forwards proves this.
        Err(Stop::Exhausted) => return None,
        Err(Stop::Abort(_)) if call.session.check().is_ok() => {
            "one of the rules failed on a state near the goal; try `bidirectional` to see the error"
                .to_owned()
        }
        Err(stop) => return Some(Err(stop)),
    };
    call.note(&format!("solve searches from the start alone, because {reason}"));
    None
}

/// Looks along the path and around its ends for a step that `predecessors` lacks, or has at a higher cost.
/// Such a step could hide a cheaper path.
fn missing_step<'a>(
    forward: &RunningProblem<'a>,
    backward: &RunningProblem<'a>,
    path: &Path<RunningProblem<'a>>,
    monitor: &mut Monitor,
) -> Searched<Option<Mismatch<Key>>> {
    let around = LEAST_TESTED + monitor.counts.expanded / EXPANSIONS_PER_TEST;
    let mut states = path.states.clone();
    for (end, sides) in [(forward, &[forward][..]), (backward, &[forward, backward][..])] {
        let (mut seen, mut queue) =
            (HashSet::from_iter([end.start()]), VecDeque::from([end.start()]));
        for _ in 0..around {
            let Some(state) = queue.pop_front() else { break };
            monitor.pulse()?;
            for side in sides {
                queue.extend(
                    side.expand(&state)?
                        .into_iter()
                        .map(|step| step.1)
                        .filter(|it| seen.insert(it.clone())),
                );
            }
            states.push(state);
        }
    }
    for from in states {
        for (action, to) in forward.expand(&from)? {
            monitor.pulse()?;
            let most = forward.cost(action) * (1.0 + 1e-13);
            if to != from
                && !backward
                    .expand(&to)?
                    .iter()
                    .any(|(back, before)| *before == from && backward.cost(*back) <= most)
            {
                return Ok(Some(Mismatch { from, to }));
            }
        }
    }
    Ok(None)
}
