//! A* in less memory, for the many tasks whose states fit in one word or two and whose costs are small
//! whole numbers. It is the ordinary A*, with the same path and counts.

use super::operators::Operators;
use super::packing::State;
use super::problem::Planning;
use super::task::{ActionId, Task};
use crate::search::path::{FromFn, Heuristic, Path, Problem, TieBreak, astar};
use crate::search::{Counts, Limit, Monitor, Searched, Stop};

const MAX_COST: u32 = 100;

/// No path can cost more than 32 bits hold within this many expansions.
const MAX_EXPANSIONS: u64 = (u32::MAX / MAX_COST) as u64;

impl Planning {
    /// `None` if the task or the search is too large for it, or if an observer expects whole states.
    pub(crate) fn narrow_astar(
        &self,
        heuristic: &dyn Heuristic<Self>,
        tie_break: TieBreak,
        reopen: bool,
        monitor: &mut Monitor,
    ) -> Option<Searched<Path<Self>>> {
        let is_small = |cost: &f64| cost.fract() == 0.0 && *cost <= MAX_COST.into();
        if monitor.is_watched() || !self.task.costs.iter().all(is_small) {
            return None;
        }
        let search = match self.task.words {
            1 => search::<1>,
            2 => search::<2>,
            _ => return None,
        };
        let nodes = monitor.limits.nodes;
        let is_capped = !self.task.has_unit_costs() && nodes.is_none_or(|it| it > MAX_EXPANSIONS);
        monitor.limits.nodes = if is_capped { Some(MAX_EXPANSIONS) } else { nodes };
        let found = search(self, heuristic, tie_break, reopen, monitor);
        monitor.limits.nodes = nodes;
        if is_capped && matches!(found, Err(Stop::Limit(Limit::Nodes(_)))) {
            monitor.counts = Counts::default();
            return None;
        }
        Some(found)
    }
}

fn search<const WORDS: usize>(
    problem: &Planning,
    heuristic: &dyn Heuristic<Planning>,
    tie_break: TieBreak,
    reopen: bool,
    monitor: &mut Monitor,
) -> Searched<Path<Planning>> {
    let narrow = Narrow::<WORDS> { task: &problem.task, operators: problem.operators() };
    let heuristic = FromFn(|words: &[u64; WORDS]| heuristic.estimate(&State::new(words)));
    let Path { states, actions } = astar(&narrow, &heuristic, tie_break, reopen, monitor)?;
    Ok(Path { states: states.iter().map(|words| State::new(words)).collect(), actions })
}

struct Narrow<'a, const WORDS: usize> {
    task: &'a Task,
    operators: &'a Operators,
}

impl<const WORDS: usize> Problem for Narrow<'_, WORDS> {
    type State = [u64; WORDS];
    type Action = ActionId;
    type Cost = u32;

    fn start(&self) -> Self::State {
        std::array::from_fn(|word| self.task.start.words()[word])
    }

    fn is_goal(&self, state: &Self::State) -> Searched<bool> {
        Ok(self.task.is_goal(state))
    }

    #[inline(always)]
    fn successors(
        &self,
        state: &Self::State,
        _: Option<ActionId>,
        mut visit: impl FnMut(ActionId, Self::State),
    ) -> Searched<()> {
        self.operators.applicable(self.task, state, |action| {
            let mut next = *state;
            self.operators.apply(self.task, action, state, &mut next);
            visit(action, next);
        });
        Ok(())
    }

    #[inline]
    fn cost(&self, action: ActionId) -> u32 {
        self.task.costs[action as usize] as u32
    }

    fn skips_parent(&self) -> bool {
        false
    }
}
