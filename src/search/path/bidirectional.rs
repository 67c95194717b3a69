//! Bidirectional search: best-first search from both ends, until the two meet.

use super::heuristic::Heuristic;
use super::problem::{Path, Problem};
use super::store::{Children, Frontier, LeastF, NodeId, ROOT, TieBreak, Tree};
use crate::search::cost::Cost;
use crate::search::monitor::Monitor;
use crate::search::stop::Searched;
use crate::search::trace::Event;

/// A step that the backward problem has, and the forward one lacks or has at another cost.
pub(crate) struct Mismatch<S> {
    pub(crate) from: S,
    pub(crate) to: S,
}

/// What is known of a search's two heuristics. The first estimates the cost to the end that a side
/// seeks, and the second that from the end at which it began.
pub(crate) enum Guide<'a, P: Problem> {
    Blind,
    /// A side expands by f = g + (h - h') / 2. This is uniform cost search on costs that are reduced
    /// alike in both directions, so the same rule stops it (Ikeda and others, "A fast algorithm for
    /// finding better routes by AI search techniques", 1994).
    Consistent([&'a dyn Heuristic<P>; 2]),
    /// A side expands by f = max(g + h, 2g), and reopens states (Holte and others, "Bidirectional
    /// search that is guaranteed to meet in the middle", 2016).
    Admissible([&'a dyn Heuristic<P>; 2]),
}

impl<P: Problem> Guide<'_, P> {
    fn reversed(&self) -> Self {
        match *self {
            Self::Blind => Self::Blind,
            Self::Consistent([h, back]) => Self::Consistent([back, h]),
            Self::Admissible([h, back]) => Self::Admissible([back, h]),
        }
    }

    /// The h and the f of a state that is reached at the cost `g`.
    #[inline]
    fn estimate(&self, state: &P::State, g: f64) -> Searched<(f64, f64)> {
        Ok(match self {
            Self::Blind => (0.0, g),
            Self::Consistent([onward, back]) => {
                let h = onward.estimate(state)?;
                (h, g + (h - back.estimate(state)?) / 2.0)
            }
            Self::Admissible([onward, _]) => {
                let h = onward.estimate(state)?;
                (h, g + h.max(g))
            }
        })
    }
}

/// Finds a cheapest path by uniform cost search from both ends (Pohl, "Bi-directional search", 1971).
///
/// `backward` must be `forward` reversed; a `Mismatch` shows a step on the path where it is not.
/// The monitor must have no limit on steps.
pub(crate) fn bidirectional<P: Problem>(
    forward: &P,
    backward: &P,
    monitor: &mut Monitor,
) -> Searched<Result<Path<P>, Mismatch<P::State>>> {
    bidirectional_astar(forward, backward, Guide::Blind, monitor)
}

/// As `bidirectional`, with any heuristics.
pub(crate) fn bidirectional_astar<P: Problem>(
    forward: &P,
    backward: &P,
    guide: Guide<P>,
    monitor: &mut Monitor,
) -> Searched<Result<Path<P>, Mismatch<P::State>>> {
    monitor.tell(Event::BothEnds { meets_in_the_middle: matches!(guide, Guide::Admissible(_)) });
    let reversed = guide.reversed();
    let mut ahead = Side::new(forward, guide, monitor)?;
    monitor.tell(Event::Turn { is_backward: true });
    let mut behind = Side::new(backward, reversed, monitor)?;
    let is_there = forward.start() == backward.start();
    monitor.counts.reached = Some(if is_there { 1 } else { 2 });
    // The cost of the cheapest path so far, and the state at which its halves join.
    let mut best = is_there.then(|| (0.0, forward.start()));
    let bound = loop {
        let (bound, is_backward) = next_turn(&mut ahead, &mut behind);
        if bound >= best.as_ref().map_or(f64::INFINITY, |best| best.0) {
            break bound;
        }
        monitor.bound = Some(bound);
        monitor.prove(bound);
        if monitor.is_watched() {
            monitor.tell(Event::Turn { is_backward });
        }
        let (side, other) = if is_backward { (&mut behind, &ahead) } else { (&mut ahead, &behind) };
        side.advance(&other.tree, &mut best, monitor)?;
    };
    monitor.tell(Event::Settle(bound));
    let Some((cost, middle)) = best else {
        let emptied = if ahead.next.is_none() { &ahead } else { &behind };
        return Err(emptied.tree.untried.reason(forward, monitor));
    };
    monitor.prove(cost);
    join(forward, ahead.path_to(&middle), backward, behind.path_to(&middle))
}

/// The least that a path can cost if it is cheaper than the best so far, and whether the backward
/// side goes next.
#[inline]
fn next_turn<P: Problem>(ahead: &mut Side<P>, behind: &mut Side<P>) -> (f64, bool) {
    let (Some((f, _)), Some((other_f, _))) = (ahead.next, behind.next) else {
        return (f64::INFINITY, false);
    };
    let has_fewer_nodes = behind.tree.len() < ahead.tree.len();
    match ahead.least_costs().zip(behind.least_costs()) {
        None => (f + other_f, has_fewer_nodes),
        Some(([g, whole], [other_g, other_whole])) => {
            let bound = f.min(other_f).max(g + other_g).max(whole).max(other_whole);
            (bound, if f == other_f { has_fewer_nodes } else { other_f < f })
        }
    }
}

struct Side<'p, P: Problem> {
    problem: &'p P,
    guide: Guide<'p, P>,
    tree: Tree<'p, P>,
    /// Its keys are twice the amount by which f exceeds `least_f`, and so are whole wherever costs
    /// and estimates are.
    frontier: Frontier,
    /// No node has a lower f.
    least_f: f64,
    /// The open nodes by g, and by g + h. Only `Guide::Admissible` needs them.
    by_costs: Option<[LeastF; 2]>,
    /// The open node of least f, already taken from the frontier.
    next: Option<(f64, NodeId)>,
    children: Children<P>,
}

impl<'p, P: Problem> Side<'p, P> {
    fn new(problem: &'p P, guide: Guide<'p, P>, monitor: &mut Monitor) -> Searched<Self> {
        let mut tree = Tree::new(problem, problem.start(), monitor)?;
        let (h, f) = guide.estimate(&problem.start(), 0.0)?;
        monitor.estimate.get_or_insert(h);
        tree.announce(ROOT, h, monitor);
        monitor.tell(Event::Priority(f));
        tree.untried.dead_ends = h == f64::INFINITY;
        let holding_root = |cost: f64| {
            let mut nodes = LeastF::new();
            nodes.push(cost, ROOT);
            nodes
        };
        let (tie_break, least_f, by_costs) = match guide {
            Guide::Blind => (TieBreak::Fifo, 0.0, None),
            Guide::Consistent(_) => (TieBreak::Deepest, f, None),
            Guide::Admissible(_) => (TieBreak::Deepest, 0.0, Some([0.0, h].map(holding_root))),
        };
        let (frontier, next) = (Frontier::new(tie_break), h.is_finite().then_some((f, ROOT)));
        Ok(Self { problem, guide, tree, frontier, least_f, by_costs, next, children: Vec::new() })
    }

    /// The least g of its open nodes, and their least g + h, if it keeps track of those.
    #[inline]
    fn least_costs(&mut self) -> Option<[f64; 2]> {
        let is_open = |id| !self.tree.is_closed(id);
        Some(self.by_costs.as_mut()?.each_mut().map(|nodes| nodes.bound(&is_open)))
    }

    /// Expands the next node, and notes in `best` where a child meets the other side.
    fn advance(
        &mut self,
        other: &Tree<P>,
        best: &mut Option<(f64, P::State)>,
        monitor: &mut Monitor,
    ) -> Searched<()> {
        let Self { problem, guide, tree, frontier, least_f, by_costs, next, children } = self;
        let Some((_, id)) = *next else { return Ok(()) };
        tree.expand(id, children, monitor)?;
        for (action, state) in children.drain(..) {
            let (place, g) = (tree.find(&state), tree.node(id).g + problem.cost(action));
            if place.node.is_some_and(|old| !g.improves_on(tree.node(old).g)) {
                continue;
            }
            let (h, f) = guide.estimate(&state, g.into())?;
            if h == f64::INFINITY {
                tree.untried.dead_ends = true;
                continue;
            }
            if let Some(twin) = other.find(&state).node {
                let cost = g.into() + other.node(twin).g.into();
                if best.as_ref().is_none_or(|best| cost < best.0) {
                    monitor.tell(Event::Meet { state: &state, cost });
                    *best = Some((cost, state.clone()));
                }
                // The other side has counted this state already.
                let twice = u64::from(place.node.is_none());
                monitor.counts.reached = monitor.counts.reached.map(|n| n - twice);
            }
            let child = tree.attach_at(place, id, (action, state), g, monitor);
            if monitor.is_watched() {
                tree.announce(child, h, monitor);
                monitor.tell(Event::Priority(f));
            }
            frontier.push(2.0 * (f - *least_f).max(0.0), g, child);
            if let Some([by_g, by_whole]) = by_costs {
                by_g.push(g.into(), child);
                by_whole.push(g.into() + h, child);
            }
        }
        *next = frontier.pop_open(tree).map(|(key, id)| (*least_f + key / 2.0, id));
        Ok(())
    }

    fn path_to(&self, state: &P::State) -> Path<P> {
        self.tree.path_to(self.tree.find(state).node.expect("both sides have reached it"))
    }
}

/// Extends `path` along `rest`, from its end to its start. The steps are looked up forwards, which
/// gives them their right labels and proves that they exist.
fn join<P: Problem>(
    forward: &P,
    mut path: Path<P>,
    backward: &P,
    rest: Path<P>,
) -> Searched<Result<Path<P>, Mismatch<P::State>>> {
    for (to, action) in rest.states.into_iter().zip(rest.actions).rev() {
        let (cost, mut nearest): (f64, _) = (backward.cost(action).into(), None);
        forward.successors(path.last(), None, |action, state| {
            let ahead: f64 = forward.cost(action).into();
            // Fractions that were worked out in two ways may differ in their last digits.
            let slack = if ahead.fract() == 0.0 && cost.fract() == 0.0 { 0.0 } else { cost * 1e-9 };
            let gap = (ahead - cost).abs();
            if state == to && gap <= slack && nearest.is_none_or(|(least, _)| gap < least) {
                nearest = Some((gap, action));
            }
        })?;
        match nearest {
            Some((_, action)) => path.push(action, to),
            None => return Ok(Err(Mismatch { from: path.last().clone(), to })),
        }
    }
    Ok(Ok(path))
}
