//! Iterative deepening, on f (IDA*) or on depth: searches that keep only the current path.

use foldhash::HashSet;

use super::heuristic::{Heuristic, Zero};
use super::problem::{Path, Problem, Untried};
use crate::search::cost::Cost;
use crate::search::monitor::Monitor;
use crate::search::stop::{Searched, Stop};

pub(crate) fn ida_star<P: Problem, H: Heuristic<P>>(
    problem: &P,
    heuristic: &H,
    monitor: &mut Monitor,
) -> Searched<Path<P>> {
    refuse_hopeless(problem)?;
    let h = heuristic.estimate(&problem.start())?;
    let mut contour = Contour::new(problem, heuristic);
    contour.untried.dead_ends = h.is_dead_end();
    let mut bound = h;
    while bound < H::Value::MAX {
        monitor.bound = Some(bound.into());
        if let Some(path) = contour.search(h, bound, monitor.limits.steps, monitor)? {
            return Ok(path);
        }
        bound = contour.next_bound;
    }
    Err(contour.untried.verdict(problem))
}

pub(crate) fn iterative_deepening<P: Problem>(
    problem: &P,
    monitor: &mut Monitor,
) -> Searched<Path<P>> {
    refuse_hopeless(problem)?;
    let mut contour = Contour::new(problem, &Zero);
    let mut depth: u64 = 0;
    loop {
        monitor.bound = Some(depth as f64);
        if let Some(path) = contour.search(P::Cost::ZERO, P::Cost::MAX, Some(depth), monitor)? {
            return Ok(path);
        }
        if contour.untried.beyond_steps.is_none() || monitor.limits.steps == Some(depth) {
            return Err(contour.untried.verdict(problem));
        }
        depth += 1;
    }
}

/// Without a reached set, finding that out would mean trying every path.
fn refuse_hopeless(problem: &impl Problem) -> Searched<()> {
    if problem.is_solvable() == Some(false) { Err(Stop::Exhausted) } else { Ok(()) }
}

/// A state on the current path.
struct Frame<P: Problem, V> {
    state: P::State,
    action: Option<P::Action>,
    g: V,
    h: V,
    /// Where its untried successors begin in `waiting`.
    first_waiting: usize,
}

/// One depth-first pass over the states within a bound.
struct Contour<'a, P: Problem, H: Heuristic<P>> {
    problem: &'a P,
    heuristic: &'a H,
    frames: Vec<Frame<P, H::Value>>,
    waiting: Vec<(P::Action, P::State)>,
    on_path: HashSet<P::State>,
    /// The least f that was over the bound.
    next_bound: H::Value,
    untried: Untried,
}

impl<'a, P: Problem, H: Heuristic<P>> Contour<'a, P, H> {
    fn new(problem: &'a P, heuristic: &'a H) -> Self {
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

    fn search(
        &mut self,
        h: H::Value,
        bound: H::Value,
        max_steps: Option<u64>,
        monitor: &mut Monitor,
    ) -> Searched<Option<Path<P>>> {
        self.next_bound = H::Value::MAX;
        self.untried = Untried::default();
        let state = self.problem.start();
        let mut next = Some(Frame { state, action: None, g: H::Value::ZERO, h, first_waiting: 0 });
        while let Some(frame) = next {
            if self.problem.is_goal(&frame.state)? {
                self.frames.push(frame);
                return Ok(Some(self.path()));
            }
            if max_steps == Some(self.frames.len() as u64) {
                self.untried.beyond_steps = max_steps;
            } else {
                monitor.expand()?;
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
