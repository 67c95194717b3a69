//! One kernel for uniform cost, greedy search, A* and weighted A*.

use multiversion::multiversion;

use super::frontier::{Frontier, TieBreak};
use super::heuristic::Heuristic;
use super::problem::{MAX_CHEAP_SUCCESSORS, Path, Problem};
use super::scout::Scout;
use super::tree::{NodeId, ROOT, Tree};
use crate::search::cost::Cost;
use crate::search::monitor::Monitor;
use crate::search::stop::Searched;

/// Expands by g + h. With a heuristic of zero this is uniform cost search.
pub(crate) fn astar<P: Problem>(
    problem: &P,
    heuristic: &impl Heuristic<P>,
    tie_break: TieBreak,
    reopen: bool,
    monitor: &mut Monitor,
) -> Searched<Path<P>> {
    best_first(problem, heuristic, Policy { counts_g: true, tie_break, reopen }, monitor)
}

/// Expands by h alone.
pub(crate) fn greedy<P: Problem>(
    problem: &P,
    heuristic: &impl Heuristic<P>,
    tie_break: TieBreak,
    monitor: &mut Monitor,
) -> Searched<Path<P>> {
    best_first(problem, heuristic, Policy { counts_g: false, tie_break, reopen: false }, monitor)
}

#[derive(Clone, Copy, PartialEq)]
struct Policy {
    counts_g: bool,
    tie_break: TieBreak,
    reopen: bool,
}

const USUAL: Policy = Policy { counts_g: true, tie_break: TieBreak::Deepest, reopen: true };

/// Where a step costs next to nothing, the options' tests would be much of the work. So for those
/// problems the kernel is compiled a second time, with the usual options as constants.
fn best_first<P: Problem, H: Heuristic<P>>(
    problem: &P,
    heuristic: &H,
    policy: Policy,
    monitor: &mut Monitor,
) -> Searched<Path<P>> {
    let is_plain = policy == USUAL && !monitor.is_watched() && monitor.limits.steps.is_none();
    if const { P::IS_CHEAP && H::IS_CHEAP } && is_plain {
        return plain_search(problem, heuristic, monitor);
    }
    search::<P, H, false>(problem, heuristic, policy, monitor)
}

#[multiversion(targets("x86_64+bmi1+bmi2+popcnt"))]
fn plain_search<P: Problem, H: Heuristic<P>>(
    problem: &P,
    heuristic: &H,
    monitor: &mut Monitor,
) -> Searched<Path<P>> {
    search::<P, H, true>(problem, heuristic, USUAL, monitor)
}

#[inline(always)]
fn search<P: Problem, H: Heuristic<P>, const PLAIN: bool>(
    problem: &P,
    heuristic: &H,
    policy: Policy,
    monitor: &mut Monitor,
) -> Searched<Path<P>> {
    let tree = &mut Tree::<P, PLAIN>::new(problem, monitor)?;
    let frontier = &mut Frontier::new(policy.tie_break);
    match heuristic.estimate(&problem.start())? {
        h if h.is_dead_end() => tree.untried.dead_ends = true,
        h => {
            frontier.push(h, P::Cost::ZERO, ROOT);
            tree.announce(ROOT, h.into(), monitor);
        }
    }
    Kernel { problem, heuristic, policy, tree, frontier }.run(monitor)
}

/// A node on its way into the frontier or out of it.
#[derive(Clone, Copy)]
struct Open<F, G> {
    f: F,
    g: G,
    id: NodeId,
}

/// It borrows the tree and the frontier, so that its own fields can live in registers.
struct Kernel<'a, 'p, P: Problem, H, const PLAIN: bool> {
    problem: &'p P,
    heuristic: &'p H,
    policy: Policy,
    tree: &'a mut Tree<'p, P, PLAIN>,
    frontier: &'a mut Frontier,
}

impl<P: Problem, H: Heuristic<P>, const PLAIN: bool> Kernel<'_, '_, P, H, PLAIN> {
    #[inline(always)]
    fn counted(&self, g: P::Cost) -> H::Value {
        if PLAIN || self.policy.counts_g { H::Value::of(g) } else { H::Value::ZERO }
    }

    #[inline(always)]
    fn run(mut self, monitor: &mut Monitor) -> Searched<Path<P>> {
        let (mut children, mut scout, mut next) = (Vec::new(), Scout::new(), None);
        loop {
            let (f, id) = match next.take() {
                Some(Open { f, id, .. }) => (f, id),
                None => match self.frontier.pop::<H::Value>(|id| !self.tree.is_closed(id)) {
                    Some(popped) => {
                        self.look_ahead(popped.0, &mut scout)?;
                        popped
                    }
                    None => return Err(self.tree.untried.verdict(self.problem)),
                },
            };
            if self.tree.is_closed(id) {
                continue;
            }
            let parent = Open { f, g: self.tree.node(id).g, id };
            if self.problem.is_goal(&self.tree.node(id).state)? {
                return Ok(self.tree.path_to(id));
            }
            monitor.bound = Some(f.into());
            if PLAIN {
                next = self.dive(parent, monitor)?;
                continue;
            }
            self.tree.expand::<true>(id, &mut children, monitor)?;
            for (action, state) in children.drain(..) {
                if let Some(child) = self.reach(parent, action, state, monitor)? {
                    self.frontier.push(child.f, child.g, child.id);
                }
            }
        }
    }

    /// Expands a node, and keeps back from the frontier the child that would leave it at once. The
    /// parent was the deepest of the least f, so that is the best child of no greater f. With costs
    /// that are not whole, the test costs more than it saves.
    #[inline(always)]
    fn dive(
        &mut self,
        parent: Open<H::Value, P::Cost>,
        monitor: &mut Monitor,
    ) -> Searched<Option<Open<H::Value, P::Cost>>> {
        self.tree.close(parent.id, monitor)?;
        let (state, last) = (self.tree.node(parent.id).state.clone(), self.tree.action(parent.id));
        self.tree.make_room(MAX_CHEAP_SUCCESSORS, monitor)?;
        let (mut next, mut failure) = (None::<Open<H::Value, P::Cost>>, None);
        let generated = self.problem.successors_without_detours(
            &state,
            last,
            #[inline(always)]
            |action, state| {
                let child = self.reach(parent, action, state, monitor).unwrap_or_else(|stop| {
                    failure = Some(stop);
                    None
                });
                let waiting = match (child, next) {
                    (Some(child), _) if !H::Value::IS_WHOLE || child.f > parent.f => Some(child),
                    (Some(child), Some(next)) if (next.f, child.g) < (child.f, next.g) => {
                        Some(child)
                    }
                    (Some(child), _) => next.replace(child),
                    (None, _) => None,
                };
                if let Some(Open { f, g, id }) = waiting {
                    self.frontier.push(f, g, id);
                }
            },
        )?;
        monitor.counts.generated += generated;
        failure.map_or(Ok(next), Err)
    }

    /// Adds a successor to the tree, unless it is known already. Says where it belongs in the
    /// frontier, unless it is a dead end.
    #[inline(always)]
    fn reach(
        &mut self,
        parent: Open<H::Value, P::Cost>,
        action: P::Action,
        state: P::State,
        monitor: &mut Monitor,
    ) -> Searched<Option<Open<H::Value, P::Cost>>> {
        let (place, g) = (self.tree.find(&state), parent.g + self.problem.cost(action));
        if let Some(old) = place.node
            && (!g.improves_on(self.tree.node(old).g)
                || (!PLAIN && !self.policy.reopen && self.tree.is_closed(old)))
        {
            return Ok(None);
        }
        // The parent's estimate is not stored, and only whole numbers give it back exactly.
        let h = match H::Value::IS_WHOLE {
            true => self.heuristic.update(parent.f - self.counted(parent.g), action, &state)?,
            false => self.heuristic.estimate(&state)?,
        };
        let id = self.tree.attach_at(place, parent.id, (action, state), g, monitor);
        if h.is_dead_end() {
            self.tree.untried.dead_ends = true;
            return Ok(None);
        }
        self.tree.announce(id, h.into(), monitor);
        Ok(Some(Open { f: h + self.counted(g), g, id }))
    }

    #[inline(always)]
    fn look_ahead(&self, f: H::Value, scout: &mut Scout<P, H::Value>) -> Searched<()> {
        if P::IS_CHEAP
            && self.problem.numbered_states().is_none()
            && self.tree.is_large()
            && let Some([near, far]) = self.frontier.upcoming()
        {
            self.tree.warm_node(far);
            let h = f - self.counted(self.tree.node(near).g);
            scout.go(self.problem, self.heuristic, self.tree, (near, h))?;
        }
        Ok(())
    }
}
