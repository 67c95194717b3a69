//! h^max, h^add and h^FF, which share one exploration of the relaxed task.
//!
//! It is Dijkstra's algorithm, in which an operator waits until the last node that it needs has left
//! the queue (Liu, Koenig and Furcy, "Speeding up the calculation of heuristics for heuristic
//! search-based planning", 2002).

use super::UNREACHED;
use super::queue::Queue;
use super::relaxation::{COUNT_BITS, GOAL, NO_ACTION, Node, Operator, Relaxation, pick};
use crate::domains::planning::task::ActionId;

/// h^add can double with each step. A term of a sum stops growing here, so that a counter holds any sum.
const MAX_COST: u64 = 1 << 41;

/// The supporter of a node that is true in the state, or that the relaxed plan has dealt with.
const NO_OPERATOR: Operator = Operator::MAX;

#[derive(Default)]
pub(super) struct Exploration {
    /// By node: its cost, and the operator that reaches it at that cost.
    costs: Vec<u64>,
    supporters: Vec<Operator>,
    counters: Vec<u64>,
    ready: Vec<Operator>,
    queue: Queue,
    wanted: Vec<Node>,
    /// By action. All are false between calls.
    is_planned: Vec<bool>,
    /// The actions of the last relaxed plan.
    pub(super) plan: Vec<ActionId>,
}

impl Exploration {
    /// A fact costs 0 if it is true, and otherwise the least, over the actions that add it, of the
    /// action's cost plus that of its precondition. A set of facts costs as much as its dearest member,
    /// and h^max is the cost of the goal (Bonet and Geffner, "Planning as heuristic search", 2001).
    pub(super) fn h_max(&mut self, task: &Relaxation, words: &[u64]) -> u64 {
        self.explore::<false>(task, words)
    }

    /// As h^max, but a set of facts costs the sum of its members' costs (Bonet and Geffner, 2001).
    pub(super) fn h_add(&mut self, task: &Relaxation, words: &[u64]) -> u64 {
        self.explore::<true>(task, words)
    }

    /// The cost of a plan for the relaxed task (Hoffmann and Nebel, "The FF planning system: fast plan
    /// generation through heuristic search", 2001). The plan is collected backward from the goal, with
    /// the action that h^add finds cheapest for each fact (Keyder and Geffner, "Heuristics for planning
    /// with action costs revisited", 2008), and each action counts once.
    pub(super) fn h_ff(&mut self, task: &Relaxation, words: &[u64]) -> u64 {
        self.plan.clear();
        if self.h_add(task, words) == UNREACHED {
            return UNREACHED;
        }
        self.is_planned.resize(task.action_count, false);
        self.wanted.push(GOAL);
        let mut total = 0;
        while let Some(node) = self.wanted.pop() {
            let operator = std::mem::replace(&mut self.supporters[node as usize], NO_OPERATOR);
            if operator == NO_OPERATOR {
                continue;
            }
            self.wanted.extend(&task.needs[operator]);
            let action = task.actions[operator as usize];
            if action != NO_ACTION
                && !std::mem::replace(&mut self.is_planned[action as usize], true)
            {
                self.plan.push(action);
                total += u64::from(task.costs[operator as usize]);
            }
        }
        self.plan.iter().for_each(|&action| self.is_planned[action as usize] = false);
        total
    }

    fn explore<const ADDS: bool>(&mut self, task: &Relaxation, words: &[u64]) -> u64 {
        self.costs.clear();
        self.costs.resize(task.nodes, UNREACHED);
        self.supporters.resize(task.nodes, NO_OPERATOR);
        self.counters.clone_from(&task.counters);
        self.ready.resize(task.counters.len() + 1, 0);
        self.queue.clear();
        let Self { costs, supporters, counters, ready, queue, .. } = self;
        let (costs, supporters) = (&mut costs[..], &mut supporters[..task.nodes]);
        let (counters, ready) = (&mut counters[..], &mut ready[..]);
        task.sources(words, |node| {
            (costs[node as usize], supporters[node as usize]) = (0, NO_OPERATOR);
            queue.push(0, node);
        });
        // The goal has one operator, so its first cost is its last.
        while costs[GOAL as usize] == UNREACHED
            && let Some((cost, node)) = queue.pop_current(costs)
        {
            let mut reach = |node: Node, cost: u64, operator: Operator| {
                if cost < costs[node as usize] {
                    (costs[node as usize], supporters[node as usize]) = (cost, operator);
                    queue.push(cost, node);
                }
            };
            for edge in &task.edges[node] {
                reach(edge.to, cost + u64::from(edge.cost), edge.operator);
            }
            // One addition adds the cost and counts the node off.
            let step = (if ADDS { cost.min(MAX_COST) << COUNT_BITS } else { 0 }).wrapping_sub(1);
            let ready = pick(&task.counted_by[node], ready, |operator| {
                counters[operator] = counters[operator].wrapping_add(step);
                counters[operator].trailing_zeros() >= COUNT_BITS
            });
            for &operator in ready {
                let sum = counters[operator as usize] >> COUNT_BITS;
                let total = if ADDS { sum } else { sum + cost };
                task.each_effect(operator, |node| reach(node, total, operator));
            }
        }
        costs[GOAL as usize]
    }
}
