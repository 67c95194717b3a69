//! How `solve` searches a problem written in script, where it can do better than uniform cost search.

use super::function::Phase;
use super::permuting::{Items, integers_in, proved_moves};
use super::problem::RunningProblem;
use crate::script::interface::{Call, Key};
use crate::search::derived::{Moves, Perimeter};
use crate::search::path::{self, Path, TieBreak, Zero};
use crate::search::{Limit, Monitor, Searched, Stop};

/// Uniform cost search gets this many expansions first, since a small problem repays nothing else.
const FIRST_TRY: u64 = 128;

/// Shorter states have too few orders to repay a proof.
const LEAST_ITEMS: usize = 5;

type Found<'a> = Searched<Path<RunningProblem<'a>>>;

/// The moves of rules that are proved to do the same to every state. `predecessors` gives no shortcut, since
/// nothing can prove that it leaves no step out.
pub(super) struct Shortcut(Moves);

impl Shortcut {
    /// `counts_steps` says whether there is a limit on steps.
    pub(super) fn of(problem: &RunningProblem, counts_steps: bool) -> Option<Self> {
        let [start, goal] =
            [&problem.rules.start, &problem.rules.goal].map(|it| Items::of(it.packed()));
        let script = problem.rules.successors.script.as_ref();
        let may_compile = script.is_some_and(|it| !matches!(*it.phase.borrow(), Phase::Forbidden));
        start
            .zip(goal)
            .filter(|(start, goal)| {
                start.is_like(goal) && start.len() >= LEAST_ITEMS && may_compile
            })
            .and_then(|_| proved_moves(problem, &[&problem.rules.start, &problem.rules.goal]).ok())
            .filter(|moves| !counts_steps || moves.common_cost().is_some())
            .map(Self)
    }

    pub(super) fn search<'a>(
        self,
        problem: &RunningProblem<'a>,
        call: &Call,
        monitor: &mut Monitor,
    ) -> Found<'a> {
        let allowed = monitor.limits.nodes;
        monitor.limits.nodes = Some(allowed.map_or(FIRST_TRY, |nodes| nodes.min(FIRST_TRY)));
        let found = path::astar(problem, &Zero, TieBreak::default(), true, monitor);
        let was_cut = std::mem::replace(&mut monitor.limits.nodes, allowed) != allowed;
        match found {
            Err(Stop::Limit(Limit::Nodes(_))) if was_cut => {
                by_moves(problem, self.0, call, monitor)
            }
            found => found,
        }
    }
}

fn by_moves<'a>(
    problem: &RunningProblem<'a>,
    moves: Moves,
    call: &Call,
    monitor: &mut Monitor,
) -> Found<'a> {
    let bytes_of = |state: &Key| match moves.only_rearrange() {
        true => Items::of(problem.rules.goal.packed())?.places_of(&Items::of(state.packed())?),
        false => Moves::bytes_of(&integers_in(state)?, &moves.numbers_from(&[])),
    };
    let [Some(start), Some(goal)] = [&problem.rules.start, &problem.rules.goal].map(bytes_of)
    else {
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
