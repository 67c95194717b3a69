//! Budgeted tree search (Helmert, Lattimore, Lelis, Orseau and Sturtevant, "Iterative budgeted exponential
//! search", 2019): IDA* with bounds that are chosen to make each pass several times as large as the last.
//!
//! Where f has many values, each of IDA*'s passes adds only a few nodes. Here the bound rises in doubling steps.
//! A pass that grows too much is given up, and the bound is then sought by bisection. A bound may thus lie above
//! the least cost, so a pass goes on after a goal, in search of a cheaper one.

use super::contour::Contour;
use super::heuristic::Heuristic;
use super::ida_star::{next_goal, refuse_hopeless};
use super::problem::{Path, Problem};
use super::tuned::Scheduler;
use crate::search::monitor::Monitor;
use crate::search::stop::{Limit, Searched, Stop};

/// A pass should expand between these multiples of the nodes of the last that was large enough.
const LEAST_GROWTH: u64 = 2;
const MOST_GROWTH: u64 = 8;

/// The path is a cheapest one if the heuristic never overestimates.
pub(crate) fn budgeted<P: Problem>(
    problem: &P,
    heuristic: &dyn Heuristic<P>,
    monitor: &mut Monitor,
) -> Searched<Path<P>> {
    refuse_hopeless(problem, monitor)?;
    let estimate = heuristic.estimate(&problem.start())?;
    monitor.estimate = Some(estimate);
    monitor.prove(estimate);
    let mut bounds = Bounds::new(estimate);
    let mut search = Search {
        contour: Contour::new(problem, heuristic, estimate),
        scheduler: Scheduler::new(problem, heuristic, 1),
        best: None,
        cost: f64::INFINITY,
    };
    while bounds.least < search.cost {
        let before = monitor.counts.expanded;
        if search.pass_within(&bounds, monitor)? {
            bounds.finished(monitor.counts.expanded - before, search.contour.next_bound);
        } else {
            bounds.given_up();
        }
    }
    search.best.ok_or_else(|| search.contour.untried.reason(problem, monitor))
}

/// Chooses the bound and the budget of each pass.
struct Bounds {
    /// The bound of the next pass.
    next: f64,
    /// The bound that IDA* would take next: no path that is yet to be found costs less.
    least: f64,
    /// The least bound that has been too large for the present budget.
    too_large: f64,
    /// The bound and the size of the last pass that was large enough.
    base: f64,
    size: u64,
}

impl Bounds {
    fn new(estimate: f64) -> Self {
        Self { next: estimate, least: estimate, too_large: f64::INFINITY, base: estimate, size: 0 }
    }

    /// A pass that IDA* would make too cannot be avoided, and so has no budget.
    fn budget(&self) -> Option<u64> {
        (self.next > self.least).then(|| MOST_GROWTH * self.size.max(1))
    }

    fn finished(&mut self, expanded: u64, least_beyond: f64) {
        let (bound, rise) = (self.next, self.next - self.base);
        let wanted = if expanded >= LEAST_GROWTH * self.size {
            // The same rise is likely to bring the same growth again. After a pass of IDA*'s own, try another.
            let is_ample = expanded >= LEAST_GROWTH * LEAST_GROWTH * self.size;
            let share = if bound == self.least {
                0.0
            } else if is_ample {
                0.5
            } else {
                1.0
            };
            (self.base, self.size, self.too_large) = (bound, expanded, f64::INFINITY);
            bound + share * rise
        } else if self.too_large < f64::INFINITY {
            least_beyond.midpoint(self.too_large)
        } else {
            // Values of f that differ only by rounding must not make the first step tiny.
            least_beyond + rise.max(bound / 1024.0)
        };
        self.least = least_beyond;
        self.next = wanted.max(self.least);
    }

    /// The least bound comes next, since that alone may bring all the growth.
    fn given_up(&mut self) {
        (self.too_large, self.next) = (self.next, self.least);
    }
}

struct Search<'a, P: Problem> {
    contour: Contour<'a, P>,
    scheduler: Scheduler<'a, P>,
    /// The cheapest path so far, and its cost.
    best: Option<Path<P>>,
    cost: f64,
}

impl<P: Problem> Search<'_, P> {
    /// Makes the next pass, and says whether its budget was enough.
    fn pass_within(&mut self, bounds: &Bounds, monitor: &mut Monitor) -> Searched<bool> {
        let allowed = monitor.limits.nodes;
        let budget = bounds.budget().map(|nodes| monitor.counts.expanded + nodes);
        let budget = budget.filter(|&budget| allowed.is_none_or(|allowed| budget < allowed));
        monitor.limits.nodes = budget.or(allowed);
        let ended = self.pass(bounds, monitor);
        monitor.limits.nodes = allowed;
        match ended {
            Err(Stop::Limit(Limit::Nodes(_))) if budget.is_some() => Ok(false),
            ended => ended.map(|()| true),
        }
    }

    /// Depth-first branch and bound. It ends early at a path that is known to be a cheapest one.
    fn pass(&mut self, bounds: &Bounds, monitor: &mut Monitor) -> Searched<()> {
        let Self { contour, scheduler, best, cost } = self;
        let (mut bound, max_steps) = (bounds.next.min(cost.next_down()), monitor.limits.steps);
        monitor.bound = Some(bound);
        scheduler.plan(contour, bound, monitor)?;
        if bound != bounds.least {
            scheduler.allow_any_bound();
        }
        let mut next = Some(contour.restart(monitor));
        while let Some(path) = next_goal(next, contour, bound, max_steps, scheduler, monitor)? {
            *cost = path.actions.iter().fold(0.0, |g, &it| g + contour.problem.cost(it).into());
            *best = Some(path);
            if *cost <= bounds.least {
                return Ok(());
            }
            bound = cost.next_down();
            next = contour.next_within(bound, monitor)?;
        }
        monitor.prove(contour.least_beyond().min(*cost));
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use rand::seq::IndexedRandom;
    use rand::{RngExt, SeedableRng};

    use super::*;
    use crate::search::path::{FromFn, ida_star};
    use crate::search::{Limits, Rng};

    /// One-way arcs from each vertex. The start is 0, and the goals are the last two.
    struct Arcs(Vec<Vec<(usize, f64)>>);

    impl Problem for Arcs {
        type State = usize;
        type Action = f64;
        type Cost = f64;

        fn start(&self) -> usize {
            0
        }

        fn is_goal(&self, &vertex: &usize) -> Searched<bool> {
            Ok(vertex + 2 >= self.0.len())
        }

        fn successors(
            &self,
            &from: &usize,
            _: Option<f64>,
            mut visit: impl FnMut(f64, usize),
        ) -> Searched<()> {
            self.0[from].iter().for_each(|&(to, cost)| visit(cost, to));
            Ok(())
        }

        fn skips_parent(&self) -> bool {
            false
        }

        fn cost(&self, cost: f64) -> f64 {
            cost
        }
    }

    impl Arcs {
        fn generated(len: usize, cost: fn(&mut Rng) -> f64, rng: &mut Rng) -> Self {
            let arc = |from: usize, rng: &mut Rng| {
                (rng.random_range(from.saturating_sub(3)..len.min(from + 5)), cost(rng))
            };
            Self((0..len).map(|from| (0..3).map(|_| arc(from, rng)).collect()).collect())
        }

        /// The least cost from each vertex within so many steps, by Bellman and Ford's algorithm.
        fn distances(&self, steps: usize) -> Vec<f64> {
            let at_goals = (0..self.0.len())
                .map(|it| if it + 2 >= self.0.len() { 0.0 } else { f64::INFINITY });
            (0..steps).fold(at_goals.collect(), |known: Vec<f64>, _| {
                let least = |(arcs, &own): (&Vec<(usize, f64)>, &f64)| {
                    arcs.iter().fold(own, |least, &(to, cost)| least.min(cost + known[to]))
                };
                self.0.iter().zip(&known).map(least).collect()
            })
        }
    }

    #[test]
    fn it_finds_the_least_cost_within_any_limit_on_steps() {
        let costs: [fn(&mut Rng) -> f64; 4] = [
            |_| 1.0,
            |rng| rng.random(),
            |rng| *[0.0, 0.1, 0.2, 0.7].choose(rng).unwrap(),
            |rng| 10_f64.powf(rng.random_range(-9.0..9.0)),
        ];
        let (rng, mut solved) = (&mut Rng::seed_from_u64(1), 0);
        for turn in 0..800 {
            let graph = Arcs::generated(18, costs[turn % 4], rng);
            let estimates: Vec<f64> =
                graph.distances(18).iter().map(|it| it * rng.random_range(0.01..0.9)).collect();
            let steps = (turn % 3 == 0).then(|| rng.random_range(3..9));
            let monitor = &mut Monitor::new(Limits { steps, ..Limits::default() }, &());
            let found = budgeted(&graph, &FromFn(|&it: &usize| Ok(estimates[it])), monitor);
            let cost = found.map_or(f64::INFINITY, |path| path.cost(&graph));
            let least = graph.distances(steps.unwrap_or(18) as usize)[0];
            assert!(
                cost == least || (cost / least - 1.0).abs() < 1e-12,
                "{cost} for {least} in {turn}"
            );
            assert!(monitor.proved <= graph.distances(18)[0] * (1.0 + 1e-12));
            solved += usize::from(cost.is_finite());
        }
        assert!((300..790).contains(&solved), "{solved}");
    }

    #[test]
    fn it_saves_passes_where_costs_are_real_and_stops_at_the_limit_on_nodes() {
        let graph =
            Arcs::generated(30, |rng| 1.0 + rng.random::<f64>(), &mut Rng::seed_from_u64(3));
        let zero = &crate::search::path::Zero;
        let [own, plain] = &mut [(); 2].map(|()| Monitor::new(Limits::default(), &()));
        let cost = budgeted(&graph, zero, own).unwrap().cost(&graph);
        assert_eq!(cost, ida_star(&graph, zero, 1, plain).unwrap().cost(&graph));
        assert!(
            own.counts.expanded * 20 < plain.counts.expanded,
            "{:?} {:?}",
            own.counts,
            plain.counts
        );
        for nodes in (0..own.counts.expanded).step_by(37) {
            let monitor =
                &mut Monitor::new(Limits { nodes: Some(nodes), ..Limits::default() }, &());
            let stop = budgeted(&graph, zero, monitor).err();
            assert!(matches!(stop, Some(Stop::Limit(Limit::Nodes(n))) if n == nodes));
        }
    }
}
