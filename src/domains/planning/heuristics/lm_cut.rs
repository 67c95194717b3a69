//! The landmark-cut heuristic (Helmert and Domshlak, "Landmarks, critical paths and abstractions:
//! what's the difference anyway?", 2009).
//!
//! Compute h^max, and call the dearest precondition of each operator its *supporter*. The *goal zone*
//! holds the nodes from which free operators lead to the goal, each from its supporter. The *cut* holds
//! the operators that enter the zone from a supporter which the state reaches without passing through
//! it. Every plan uses one of them, so the least of their costs is added to the estimate, and taken off
//! each. This is repeated until h^max is 0.

use std::hint::select_unpredictable;

use super::UNREACHED;
use super::queue::Queue;
use super::relaxation::{GOAL, Node, Operator, Relaxation, pick};

/// The supporter of an operator that cannot be reached.
const NO_NODE: Node = Node::MAX;

/// What the search for one cut knows of a node.
#[derive(Clone, Copy, PartialEq)]
enum Zone {
    Unknown,
    Goal,
    /// The state reaches it without passing through the goal zone.
    Before,
    /// It does not, or the question is being asked.
    Beyond,
}

#[derive(Default)]
pub(super) struct LandmarkCut {
    // By node.
    h_max: Vec<u64>,
    zones: Vec<Zone>,

    // By operator.
    costs: Vec<u32>,
    supporters: Vec<Node>,
    unmet: Vec<u8>,

    queue: Queue,
    /// The nodes whose zones are known.
    marked: Vec<Node>,
    cut: Vec<Operator>,
    /// Room for a list of operators that is written without branches.
    picked: Vec<Operator>,
}

impl LandmarkCut {
    pub(super) fn run(&mut self, task: &Relaxation, words: &[u64]) -> u64 {
        self.explore(task, words);
        if self.h_max[GOAL as usize] == UNREACHED {
            return UNREACHED;
        }
        let mut total = 0;
        while self.h_max[GOAL as usize] > 0 {
            self.find_cut(task);
            let least = self.cut.iter().map(|&operator| self.costs[operator as usize]).min();
            let least = least.expect("an operator with a cost leads to a goal that has one");
            total += u64::from(least);
            self.discount(task, least);
        }
        total
    }

    /// Computes h^max of every node, and the supporter of every operator.
    fn explore(&mut self, task: &Relaxation, words: &[u64]) {
        self.h_max.clear();
        self.h_max.resize(task.nodes, UNREACHED);
        self.zones.resize(task.nodes, Zone::Unknown);
        self.costs.clone_from(&task.costs);
        self.supporters.clear();
        self.supporters.resize(task.costs.len(), NO_NODE);
        self.unmet.clear();
        self.unmet.extend(task.counters.iter().map(|&counter| counter as u8));
        self.picked.resize(task.costs.len() + 1, 0);
        self.queue.clear();
        let Self { h_max, costs, supporters, unmet, queue, picked, .. } = self;
        let (h_max, supporters) = (&mut h_max[..], &mut supporters[..]);
        let (unmet, picked) = (&mut unmet[..], &mut picked[..]);
        task.sources(words, |node| lower(h_max, queue, node, 0));
        while let Some((cost, node)) = queue.pop_current(h_max) {
            for edge in &task.edges[node] {
                supporters[edge.operator as usize] = node;
                lower(h_max, queue, edge.to, cost + u64::from(edge.cost));
            }
            let ready = pick(&task.counted_by[node], picked, |operator| {
                unmet[operator] -= 1;
                unmet[operator] == 0
            });
            for &operator in ready {
                supporters[operator as usize] = node;
                let cost = cost + u64::from(costs[operator as usize]);
                task.each_effect(operator, |to| lower(h_max, queue, to, cost));
            }
        }
    }

    fn find_cut(&mut self, task: &Relaxation) {
        self.cut.clear();
        self.mark(GOAL, Zone::Goal);
        let mut next = 0;
        while let Some(&node) = self.marked.get(next) {
            for &operator in &task.achievers[node] {
                match (self.supporters[operator as usize], self.costs[operator as usize]) {
                    (NO_NODE, _) => {}
                    (_, 0) => {
                        let supporter = self.choose_supporter(task, operator);
                        self.mark(supporter, Zone::Goal);
                    }
                    _ => self.cut.push(operator),
                }
            }
            next += 1;
        }
        // An operator is listed for each of its effects in the zone, and is kept once.
        let mut cut = std::mem::take(&mut self.cut);
        cut.retain(|&operator| {
            let supporter = self.supporters[operator as usize];
            self.is_plainly_before(supporter) || self.starts_before_zone(task, operator)
        });
        cut.sort_unstable();
        cut.dedup();
        self.cut = cut;
        self.marked.drain(..).for_each(|node| self.zones[node as usize] = Zone::Unknown);
    }

    /// The preconditions that could be an operator's supporter.
    #[inline(always)]
    fn ties(&self, task: &Relaxation, operator: Operator) -> impl Iterator<Item = Node> {
        let dearest = self.h_max[self.supporters[operator as usize] as usize];
        let needs = task.needs[operator].iter().copied();
        needs.filter(move |&node| self.h_max[node as usize] == dearest)
    }

    /// Breaks a tie so that the zone and the cut stay small, which makes for more cuts: for a node that
    /// is in the zone, then for one that no free operator reaches, then for one with few achievers (Lauer
    /// and Fickert, "Beating LM-cut with LM-cut", 2020).
    fn choose_supporter(&mut self, task: &Relaxation, operator: Operator) -> Node {
        let is_free = |&it: &Operator| {
            self.costs[it as usize] == 0 && self.supporters[it as usize] != NO_NODE
        };
        let rank = |node: Node| match (self.zones[node as usize], &task.achievers[node]) {
            (Zone::Goal, _) => 0,
            (_, all) => usize::from(all.iter().any(is_free)) * task.costs.len() + all.len(),
        };
        let (mut best, mut least) = (NO_NODE, None);
        for node in self.ties(task, operator) {
            if best == NO_NODE {
                best = node;
            } else if let new = rank(node)
                && new < *least.get_or_insert_with(|| rank(best))
            {
                (best, least) = (node, Some(new));
            }
        }
        self.supporters[operator as usize] = best;
        best
    }

    #[inline(always)]
    fn mark(&mut self, node: Node, zone: Zone) {
        if self.zones[node as usize] == Zone::Unknown {
            self.zones[node as usize] = zone;
            self.marked.push(node);
        }
    }

    /// No node of the goal zone is cheaper than the goal, so the way to one that is cheaper avoids it.
    #[inline(always)]
    fn is_plainly_before(&self, node: Node) -> bool {
        self.h_max[node as usize] < self.h_max[GOAL as usize]
            || self.zones[node as usize] == Zone::Before
    }

    /// Whether an operator's supporter is before the zone, once a tie has gone to a node within it.
    fn starts_before_zone(&mut self, task: &Relaxation, operator: Operator) -> bool {
        let supporter = self.supporters[operator as usize];
        if self.zones[supporter as usize] != Zone::Unknown {
            return false;
        }
        let within = self.ties(task, operator).find(|&it| self.zones[it as usize] == Zone::Goal);
        self.supporters[operator as usize] = within.unwrap_or(supporter);
        within.is_none() && self.search_back(task, supporter)
    }

    /// Whether the state reaches a node without passing through the zone. The paper searches forward,
    /// through most of the task. This searches backward, and seldom has far to go.
    fn search_back(&mut self, task: &Relaxation, from: Node) -> bool {
        let first = self.marked.len();
        self.mark(from, Zone::Beyond);
        let mut next = first;
        while let Some(&node) = self.marked.get(next) {
            for &operator in &task.achievers[node] {
                let supporter = self.supporters[operator as usize];
                if supporter == NO_NODE {
                    continue;
                }
                if self.is_plainly_before(supporter) {
                    for other in self.marked.drain(first..) {
                        self.zones[other as usize] = Zone::Unknown;
                    }
                    self.mark(from, Zone::Before);
                    return true;
                }
                self.mark(supporter, Zone::Beyond);
            }
            next += 1;
        }
        false
    }

    /// Takes an amount off the cost of each operator of the cut, and brings h^max up to date.
    fn discount(&mut self, task: &Relaxation, amount: u32) {
        let Self { h_max, costs, supporters, queue, picked, cut, .. } = self;
        let (h_max, costs) = (&mut h_max[..], &mut costs[..]);
        let (supporters, picked) = (&mut supporters[..], &mut picked[..]);
        queue.clear();
        cut.iter().for_each(|&operator| costs[operator as usize] -= amount);
        let mut changed = &cut[..];
        loop {
            for &operator in changed {
                let mut supporter = supporters[operator as usize];
                let mut dearest = h_max[supporter as usize];
                for four in &task.padded_needs[operator] {
                    for &node in four {
                        let cost = h_max[node as usize];
                        supporter = select_unpredictable(cost > dearest, node, supporter);
                        dearest = dearest.max(cost);
                    }
                }
                supporters[operator as usize] = supporter;
                let cost = dearest + u64::from(costs[operator as usize]);
                task.each_effect(operator, |to| lower(h_max, queue, to, cost));
            }
            let Some((cost, node)) = queue.pop_current(h_max) else { return };
            for edge in &task.edges[node] {
                lower(h_max, queue, edge.to, cost + u64::from(costs[edge.operator as usize]));
            }
            changed = pick(&task.counted_by[node], picked, |it| supporters[it] == node);
        }
    }
}

#[inline(always)]
fn lower(h_max: &mut [u64], queue: &mut Queue, node: Node, cost: u64) {
    if cost < h_max[node as usize] {
        h_max[node as usize] = cost;
        queue.push(cost, node);
    }
}
