//! The delete relaxation of a task, in flat arrays.
//!
//! An *operator* needs some *nodes* and reaches others, and a node that has been reached stays so. A
//! node is a relevant literal, so that deleting a fact reaches its negation. A disjunction is a node
//! too, which each of its options reaches at no cost. An action has one operator, and one more for each
//! conditional effect.

use crate::domains::planning::condition::{Condition, Literal};
use crate::domains::planning::lists::Lists;
use crate::domains::planning::packing::{Place, Scanner};
use crate::domains::planning::task::{ActionId, Task};

pub(super) type Node = u32;
pub(super) type Operator = u32;

/// It is true in every state, and is needed by the operators that need nothing else.
pub(super) const TRUE: Node = 0;
pub(super) const GOAL: Node = 1;

/// The action of an operator that only joins conditions.
pub(super) const NO_ACTION: ActionId = ActionId::MAX;

/// A count of unmet conditions has this many bits. A longer conjunction is split by further nodes.
pub(super) const COUNT_BITS: u32 = 8;
const MAX_NEEDS: usize = (1 << COUNT_BITS) - 1;

/// One effect of an operator that needs a single node, and so needs no count.
#[derive(Clone, Copy)]
pub(super) struct Edge {
    pub(super) to: Node,
    pub(super) cost: u32,
    pub(super) operator: Operator,
}

#[derive(Default)]
pub(crate) struct Relaxation {
    pub(super) nodes: usize,
    true_facts: Scanner,
    negations: Vec<(Place, Node)>,

    // By operator. Those that need several nodes come first.
    pub(super) needs: Lists<Node>,
    /// The same, and the effects, in groups. A loop over these mostly has one turn, which is predicted.
    pub(super) padded_needs: Lists<[Node; 4]>,
    padded_effects: Lists<[Node; 2]>,
    pub(super) costs: Vec<u32>,
    pub(super) actions: Vec<ActionId>,
    /// For those that need several nodes: the cost, shifted by `COUNT_BITS`, and their number.
    pub(super) counters: Vec<u64>,

    // By node.
    pub(super) achievers: Lists<Operator>,
    /// The operators that need it and have counters, and the effects of the others.
    pub(super) counted_by: Lists<Operator>,
    pub(super) edges: Lists<Edge>,

    /// The task's number of actions.
    pub(super) action_count: usize,
    /// An action that has a conditional effect on a relevant literal.
    pub(super) conditional_action: Option<ActionId>,
}

impl Relaxation {
    pub(crate) fn new(task: &Task) -> Self {
        let mut builder = Builder {
            node_of: vec![TRUE; task.relevant.literals.len()],
            nodes: GOAL + 1,
            drafts: Vec::new(),
        };
        let (mut facts, mut negations) = (Vec::new(), Vec::new());
        for (&place, fact) in task.places.iter().zip(0..) {
            for (is_true, list) in [(true, &mut facts), (false, &mut negations)] {
                let index = Literal::new(fact, is_true).index();
                if task.relevant.literals[index] {
                    builder.node_of[index] = builder.node();
                    list.push((place, builder.node_of[index]));
                }
            }
        }
        let mut conditional_action = None;
        for &id in &task.relevant.actions {
            let action = &task.ground.actions[id as usize];
            let (needs, cost) = (builder.needs(&action.precondition), action.cost / task.unit);
            let effects = builder.reached(&action.effect, &needs);
            builder.add(needs.clone(), effects, cost as u32, id);
            for (condition, effect) in &action.conditional {
                let needs = [&needs[..], &builder.needs(condition)].concat();
                let effects = builder.reached(effect, &needs);
                conditional_action = conditional_action.or((!effects.is_empty()).then_some(id));
                builder.add(needs, effects, cost as u32, id);
            }
        }
        let goal = builder.needs(&task.ground.goal);
        builder.add(goal, vec![GOAL], 0, NO_ACTION);
        Self {
            true_facts: Scanner::new(facts),
            negations,
            action_count: task.costs.len(),
            conditional_action,
            ..builder.finish()
        }
    }

    /// It may visit `TRUE` as well.
    #[inline(always)]
    pub(super) fn each_effect(&self, operator: Operator, mut visit: impl FnMut(Node)) {
        for &[first, second] in &self.padded_effects[operator] {
            visit(first);
            visit(second);
        }
    }

    /// Visits the nodes that are true in a state.
    #[inline(always)]
    pub(super) fn sources(&self, words: &[u64], mut visit: impl FnMut(Node)) {
        visit(TRUE);
        self.true_facts.scan(words, &mut visit);
        self.negations.iter().filter(|(place, _)| !place.is_in(words)).for_each(|it| visit(it.1));
    }
}

/// The operators that pass a test. It has no branch on the test, which could not be predicted.
#[inline(always)]
pub(super) fn pick<'r>(
    operators: &[Operator],
    room: &'r mut [Operator],
    mut test: impl FnMut(usize) -> bool,
) -> &'r [Operator] {
    let mut len = 0;
    for &operator in operators {
        room[len] = operator;
        len += usize::from(test(operator as usize));
    }
    &room[..len]
}

/// Nodes in groups of one size. The last group is filled with `TRUE`, which costs 0 and so changes nothing.
fn padded<const N: usize>(nodes: &[Node]) -> Vec<[Node; N]> {
    let group = |some: &[Node]| std::array::from_fn(|at| some.get(at).copied().unwrap_or(TRUE));
    nodes.chunks(N).map(group).collect()
}

struct Draft {
    needs: Vec<Node>,
    effects: Vec<Node>,
    cost: u32,
    action: ActionId,
}

struct Builder {
    /// By `Literal::index`; `TRUE` for one that is not relevant.
    node_of: Vec<Node>,
    nodes: Node,
    drafts: Vec<Draft>,
}

impl Builder {
    fn node(&mut self) -> Node {
        self.nodes += 1;
        self.nodes - 1
    }

    fn needs(&mut self, condition: &Condition) -> Vec<Node> {
        let literals = condition.literals.iter();
        let mut needs: Vec<Node> = literals.map(|it| self.node_of[it.index()]).collect();
        for options in &condition.disjunctions {
            let any = self.node();
            for option in options {
                let needs = self.needs(option);
                self.add(needs, vec![any], 0, NO_ACTION);
            }
            needs.push(any);
        }
        needs
    }

    fn reached(&self, effect: &[Literal], needs: &[Node]) -> Vec<Node> {
        let nodes = effect.iter().map(|literal| self.node_of[literal.index()]);
        nodes.filter(|node| *node != TRUE && !needs.contains(node)).collect()
    }

    fn add(&mut self, mut needs: Vec<Node>, effects: Vec<Node>, cost: u32, action: ActionId) {
        if effects.is_empty() {
            return;
        }
        needs.extend(needs.is_empty().then_some(TRUE));
        while needs.len() > MAX_NEEDS {
            let (part, all) = (needs.split_off(needs.len() - MAX_NEEDS), self.node());
            self.add(part, vec![all], 0, NO_ACTION);
            needs.push(all);
        }
        self.drafts.push(Draft { needs, effects, cost, action });
    }

    fn finish(self) -> Relaxation {
        let mut all = Relaxation { nodes: self.nodes as usize, ..Relaxation::default() };
        let (mut achievers, mut counted_by, mut edges) = (Vec::new(), Vec::new(), Vec::new());
        let (counted, single): (Vec<_>, Vec<_>) =
            self.drafts.iter().partition(|draft| draft.needs.len() > 1);
        for (draft, operator) in counted.into_iter().chain(single).zip(0..) {
            let Draft { ref needs, ref effects, cost, action } = *draft;
            all.needs.push(needs);
            all.padded_needs.push(&padded(needs));
            all.padded_effects.push(&padded(effects));
            achievers.extend(effects.iter().map(|&node| (node, operator)));
            all.costs.push(cost);
            all.actions.push(action);
            if let [only] = needs[..] {
                edges.extend(effects.iter().map(|&to| (only, Edge { to, cost, operator })));
            } else {
                all.counters.push(u64::from(cost) << COUNT_BITS | needs.len() as u64);
                counted_by.extend(needs.iter().map(|&node| (node, operator)));
            }
        }
        Relaxation {
            achievers: Lists::grouped(all.nodes, &achievers),
            counted_by: Lists::grouped(all.nodes, &counted_by),
            edges: Lists::grouped(all.nodes, &edges),
            ..all
        }
    }
}
