//! One depth-first pass over the states within a bound, in the documented order.

use foldhash::HashSet;

use super::heuristic::Heuristic;
use super::problem::{Path, Problem, Untried};
use super::sweep::{Root, Tally};
use crate::search::cost::Cost;
use crate::search::monitor::{Limits, Monitor};
use crate::search::stop::Searched;
use crate::search::trace::Event;

/// A state on the current path.
struct Frame<P: Problem, V> {
    state: P::State,
    action: Option<P::Action>,
    g: V,
    h: V,
    /// Where its untried successors begin in `waiting`.
    first_waiting: usize,
}

pub(super) struct Contour<'a, P: Problem, H: Heuristic<P>> {
    problem: &'a P,
    heuristic: &'a H,
    frames: Vec<Frame<P, H::Value>>,
    waiting: Vec<(P::Action, P::State)>,
    on_path: HashSet<P::State>,
    /// The least f that was over the bound.
    pub(super) next_bound: H::Value,
    pub(super) untried: Untried,
}

impl<'a, P: Problem, H: Heuristic<P>> Contour<'a, P, H> {
    pub(super) fn new(problem: &'a P, heuristic: &'a H) -> Self {
        Self {
            problem,
            heuristic,
            frames: Vec::new(),
            waiting: Vec::new(),
            on_path: HashSet::default(),
            next_bound: H::Value::MAX,
            untried: Untried::default(),
        }
    }

    /// The states at a depth, in the order in which a search would meet them.
    pub(super) fn roots(
        &mut self,
        h: H::Value,
        bound: H::Value,
        depth: usize,
    ) -> Searched<Vec<Root<P>>> {
        let mut roots = Vec::new();
        let keep = |root: Root<P>, _: &mut Monitor| {
            let is_deep_enough = root.depth == depth;
            roots.extend(is_deep_enough.then_some(root));
            Ok(is_deep_enough.then_some(Tally {
                expanded: 0,
                generated: 0,
                next_bound: f64::INFINITY,
            }))
        };
        self.search(h, bound, None, keep, &mut Monitor::new(Limits::default(), &()))?;
        Ok(roots)
    }

    /// `pass_over` may give the tally of a subtree without a goal, which is then not entered.
    pub(super) fn search(
        &mut self,
        h: H::Value,
        bound: H::Value,
        max_steps: Option<u64>,
        mut pass_over: impl FnMut(Root<P>, &mut Monitor) -> Searched<Option<Tally>>,
        monitor: &mut Monitor,
    ) -> Searched<Option<Path<P>>> {
        self.next_bound = H::Value::MAX;
        self.untried = Untried::default();
        self.frames.clear();
        self.waiting.clear();
        self.on_path.clear();
        let state = self.problem.start();
        let mut next: Option<Frame<P, H::Value>> =
            Some(Frame { state, action: None, g: H::Value::ZERO, h, first_waiting: 0 });
        monitor.tell(Event::Pass);
        while let Some(frame) = next {
            let depth = self.frames.len();
            if monitor.is_watched() {
                let (g, h) = (frame.g.into(), frame.h.into());
                monitor.tell(Event::Descend { depth, state: &frame.state, g, h });
            }
            if self.problem.is_goal(&frame.state)? {
                self.frames.push(frame);
                return Ok(Some(self.path()));
            }
            if max_steps == Some(depth as u64) {
                self.untried.beyond_steps = max_steps;
            } else if let Some(action) = frame.action
                && let Some(tally) =
                    pass_over(Root { state: frame.state.clone(), action, depth }, monitor)?
                && monitor
                    .limits
                    .nodes
                    .is_none_or(|limit| monitor.counts.expanded + tally.expanded <= limit)
            {
                monitor.counts.expanded += tally.expanded;
                monitor.counts.generated += tally.generated;
                if tally.next_bound < self.next_bound.into() {
                    self.next_bound = H::Value::of(tally.next_bound);
                }
            } else {
                monitor.expand()?;
                if monitor.is_watched() {
                    monitor.tell(Event::Expand(depth));
                }
                self.expand(frame)?;
            }
            next = self.next_within(bound, monitor)?;
        }
        Ok(None)
    }

    #[inline]
    fn expand(&mut self, frame: Frame<P, H::Value>) -> Searched<()> {
        let keep = |action, state| self.waiting.push((action, state));
        self.problem.successors(&frame.state, frame.action, keep)?;
        self.waiting[frame.first_waiting..].reverse();
        if P::CHECK_CYCLES {
            self.on_path.insert(frame.state.clone());
        }
        self.frames.push(frame);
        Ok(())
    }

    /// The next successor within the bound, backing up as far as it takes. A successor counts as
    /// generated when its turn comes, as it does in the recursive algorithm.
    #[inline]
    fn next_within(
        &mut self,
        bound: H::Value,
        monitor: &mut Monitor,
    ) -> Searched<Option<Frame<P, H::Value>>> {
        while let Some(parent) = self.frames.last() {
            while self.waiting.len() > parent.first_waiting
                && let Some((action, state)) = self.waiting.pop()
            {
                monitor.counts.generated += 1;
                if P::CHECK_CYCLES && self.on_path.contains(&state) {
                    continue;
                }
                let h = self.heuristic.update(parent.h, action, &state)?;
                let g = parent.g + H::Value::of(self.problem.cost(action));
                if h.is_dead_end() {
                    self.untried.dead_ends = true;
                } else if g + h <= bound {
                    let first_waiting = self.waiting.len();
                    return Ok(Some(Frame { state, action: Some(action), g, h, first_waiting }));
                } else if g + h < self.next_bound {
                    self.next_bound = g + h;
                }
            }
            if P::CHECK_CYCLES {
                self.on_path.remove(&parent.state);
            }
            self.frames.pop();
        }
        Ok(None)
    }

    fn path(&self) -> Path<P> {
        Path {
            states: self.frames.iter().map(|frame| frame.state.clone()).collect(),
            actions: self.frames.iter().filter_map(|frame| frame.action).collect(),
        }
    }
}
