//! The fastest complete search: strong propagation, an order that learns from failures, and restarts.
//!
//! The order is after Boussemart, Hemery, Lecoutre and Sais, "Boosting systematic search by weighting
//! constraints", ECAI 2004. A variable gains weight whenever one of its constraints fails, and the one with
//! the fewest values for its weight goes first.

use super::domains::Domains;
use super::network::Network;
use super::propagation::Propagator;
use super::solutions::{EMPTY_DOMAIN, Solutions};
use crate::search::{Searched, Stop};

/// The failures before the first restart. Each later run may have half as many again, so one is complete.
const FIRST_RUN: u64 = 100;
/// The best variable is remembered for each block of this many, so that a large problem is not read whole.
const BLOCK: usize = 256;

struct Order {
    weights: Vec<f32>,
    /// For each block, its best score and variable; `None` if something in it has changed since.
    best: Vec<Option<(f32, usize)>>,
}

impl Order {
    fn new(network: &Network) -> Self {
        let degree = |x: usize| {
            let node = &network.nodes[x];
            let in_groups: usize = node.groups.iter().map(|&it| network.group(it).len() - 1).sum();
            (node.links.len() + node.tested.len() + in_groups) as f32
        };
        let len = network.nodes.len();
        let mean = (0..len).map(degree).sum::<f32>() / len as f32;
        let weights = (0..len).map(|x| 0.1 + degree(x) / mean.max(1.0)).collect();
        Self { weights, best: vec![None; len.div_ceil(BLOCK)] }
    }

    fn blame(&mut self, culprits: &[usize]) {
        for &x in culprits {
            self.weights[x] += 1.0;
            self.best[x / BLOCK] = None;
        }
    }

    /// Takes note of the changes since a mark, once they are made and again before they are undone.
    #[inline]
    fn notice(&mut self, domains: &Domains, mark: usize) {
        match &mut self.best[..] {
            [only] => *only = None,
            all => domains.changed_since(mark).for_each(|x| all[x / BLOCK] = None),
        }
    }

    /// `None` if every variable has one value.
    #[inline]
    fn choose(&mut self, domains: &Domains) -> Option<usize> {
        const FIXED: (f32, usize) = (f32::INFINITY, 0);
        let better = |a: (f32, usize), b: (f32, usize)| if b.0 < a.0 { b } else { a };
        let score = |x: usize| match domains.size(x) {
            1 => FIXED,
            size => (size as f32 / self.weights[x], x),
        };
        let of_block = |(block, best): (usize, &mut Option<(f32, usize)>)| {
            let variables = block * BLOCK..domains.len().min((block + 1) * BLOCK);
            *best.get_or_insert_with(|| variables.map(score).fold(FIXED, better))
        };
        let (score, variable) = self.best.iter_mut().enumerate().map(of_block).fold(FIXED, better);
        score.is_finite().then_some(variable)
    }
}

/// A value that was given to a variable, and the mark of the domains before that.
struct Decision {
    variable: usize,
    index: usize,
    mark: usize,
}

pub(crate) fn solve(network: &mut Network, solutions: &mut Solutions) -> Searched<()> {
    if network.has_empty_domain() {
        return Err(Stop::Impossible(EMPTY_DOMAIN));
    }
    let (mut propagator, mut order) = (Propagator::fastest(network)?, Order::new(network));
    let mut is_consistent = propagator.propagate_all(network)?;
    let mut decisions: Vec<Decision> = Vec::new();
    let (mut failures, mut max_failures) = (0, FIRST_RUN);
    loop {
        // Once a solution is known, a restart would find it again.
        if is_consistent && failures >= max_failures && solutions.count == 0 {
            if let Some(first) = decisions.drain(..).next() {
                order.notice(&network.domains, first.mark);
                network.domains.undo(first.mark);
            }
            (failures, max_failures) = (0, max_failures + max_failures / 2);
        }
        let chosen = if is_consistent { order.choose(&network.domains) } else { None };
        let mark = if let Some(variable) = chosen {
            network.monitor.expand()?;
            network.monitor.counts.generated += 1;
            let (index, mark) = (network.domains.first(variable), network.domains.mark());
            decisions.push(Decision { variable, index, mark });
            network.domains.keep_only(variable, index);
            mark
        } else {
            if !is_consistent {
                order.blame(&propagator.culprits);
                failures += 1;
            } else if solutions.add(network)? {
                return Ok(());
            }
            let Some(Decision { variable, index, mark }) = decisions.pop() else {
                return solutions.exhausted();
            };
            order.notice(&network.domains, mark);
            network.domains.undo(mark);
            network.domains.remove(variable, index);
            mark
        };
        is_consistent = propagator.propagate(network)?;
        order.notice(&network.domains, mark);
    }
}
