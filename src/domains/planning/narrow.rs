//! A* in less memory, for the many tasks whose states fit in 96 bits and whose costs are small
//! whole numbers. It is the ordinary A*, with the same path and counts.

use std::hash::{Hash, Hasher};

use super::operators::Operators;
use super::packing::State;
use super::problem::Planning;
use super::task::Task;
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
        let search = match self.task.bits {
            ..=32 => search::<1>,
            33..=64 => search::<2>,
            65..=96 => search::<3>,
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

fn search<const HALVES: usize>(
    problem: &Planning,
    heuristic: &dyn Heuristic<Planning>,
    tie_break: TieBreak,
    reopen: bool,
    monitor: &mut Monitor,
) -> Searched<Path<Planning>> {
    let narrow = Narrow::<HALVES> { task: &problem.task, operators: problem.operators() };
    let heuristic =
        FromFn(|state: &Halves<HALVES>| heuristic.estimate(&State::Short(state.words())));
    let found = astar(&narrow, &heuristic, tie_break, reopen, monitor)?;
    let mut path = Path::at_start(problem);
    for (&cost, state) in found.actions.iter().zip(&found.states[1..]) {
        let (state, mut first) = (State::Short(state.words()), None);
        problem.successors(path.last(), None, |action, next| {
            let fits = next == state && problem.cost(action) == f64::from(cost);
            first = first.or(fits.then_some(action));
        })?;
        path.push(first.expect("the search took this step"), state);
    }
    Ok(path)
}

/// The first half words of a state.
#[derive(Clone, PartialEq, Eq)]
struct Halves<const N: usize>([u32; N]);

impl<const N: usize> Halves<N> {
    #[inline(always)]
    fn new(words: &[u64]) -> Self {
        Self(std::array::from_fn(|half| (words[half / 2] >> (half % 2 * 32)) as u32))
    }

    #[inline(always)]
    fn words(&self) -> [u64; 2] {
        let half = |at: usize| self.0.get(at).map_or(0, |&half| u64::from(half));
        [half(0) | half(1) << 32, half(2) | half(3) << 32]
    }
}

impl<const N: usize> Hash for Halves<N> {
    #[inline(always)]
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.words()[..N.div_ceil(2)].iter().for_each(|&word| hasher.write_u64(word));
    }
}

struct Narrow<'a, const HALVES: usize> {
    task: &'a Task,
    operators: &'a Operators,
}

impl<const HALVES: usize> Problem for Narrow<'_, HALVES> {
    type State = Halves<HALVES>;
    /// Only its cost. The actions of the path are found again afterwards.
    type Action = u8;
    type Cost = u32;

    fn start(&self) -> Self::State {
        Halves::new(self.task.start.words())
    }

    fn is_goal(&self, state: &Self::State) -> Searched<bool> {
        Ok(self.task.is_goal(&state.words()))
    }

    #[inline(always)]
    fn successors(
        &self,
        state: &Self::State,
        _: Option<u8>,
        mut visit: impl FnMut(u8, Self::State),
    ) -> Searched<()> {
        let words = state.words();
        self.operators.applicable(self.task, &words, |action| {
            let mut next = words;
            self.operators.apply(self.task, action, &words, &mut next);
            visit(self.task.costs[action as usize] as u8, Halves::new(&next));
        });
        Ok(())
    }

    #[inline]
    fn cost(&self, cost: u8) -> u32 {
        cost.into()
    }

    fn skips_parent(&self) -> bool {
        false
    }
}
