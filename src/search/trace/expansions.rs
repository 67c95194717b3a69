//! The record of a path search: a step for each expansion, and when each node came and went.

use std::hash::Hash;

use foldhash::HashMap;

use super::event::{Event, Observer, known};
use super::states::States;

pub(crate) struct Node {
    pub(crate) state: usize,
    pub(crate) parent: Option<usize>,
    pub(crate) g: f64,
    pub(crate) h: f64,
    /// `None` if it follows from g and h.
    pub(crate) f: Option<f64>,
    /// It is in the frontier after the step `born`, and no longer after the step `gone`.
    pub(crate) born: usize,
    pub(crate) gone: Option<usize>,
}

/// The states that went over the bound in one pass.
pub(crate) struct Overshoot<S> {
    pub(crate) count: usize,
    /// Some of those with the least f, which come first, each with its g and h.
    pub(crate) least: Vec<(S, f64, f64)>,
}

/// The most states in an `Overshoot`.
const MAX_OVER: usize = 100;

/// What only a search from both ends has to tell.
#[derive(Default)]
pub(crate) struct BothEnds {
    /// Whether its f is max(g + h, 2g).
    pub(crate) meets_in_the_middle: bool,
    /// The step, the state and the path's cost, each time that the sides met on a cheaper path.
    pub(crate) meetings: Vec<(usize, usize, f64)>,
    /// The least that an unseen path could cost when it stopped; `None` if a limit stopped it.
    pub(crate) last_bound: Option<f64>,
}

#[derive(Default)]
pub(crate) struct PathLog {
    pub(crate) nodes: Vec<Node>,
    /// The node that each step expands, and the bound. Step 0 is before the first expansion.
    pub(crate) steps: Vec<(Option<usize>, Option<f64>)>,
    /// The steps at which a search without a frontier began again.
    pub(crate) passes: Vec<usize>,
    /// One for each pass that another followed.
    pub(crate) overshoots: Vec<Overshoot<usize>>,
    /// The nodes that left the frontier at the limit on steps, in order. Each left just before its step `gone`.
    pub(crate) discarded: Vec<usize>,
    /// The node at which a solution ended.
    pub(crate) goal: Option<usize>,
    pub(crate) both_ends: Option<BothEnds>,
    /// Whether the search went on beyond the record.
    pub(crate) is_cut: bool,
}

/// The most nodes for each step that the cap allows.
const NODES_PER_STEP: usize = 4;

pub(crate) struct PathRecorder<S> {
    log: PathLog,
    states: States<S>,
    cap: usize,
    /// That of the current pass.
    overshoot: Overshoot<S>,
    is_backward: bool,
    /// Whether a state's new node leaves its older ones in the frontier.
    keeps_alternatives: bool,
    /// The latest node for each of the search's own ids, and for each state, in each direction.
    by_id: HashMap<(bool, usize), usize>,
    by_state: HashMap<(bool, usize), usize>,
}

impl PathLog {
    /// For each of so many states, the state from which it was first reached.
    pub(crate) fn predecessors(&self, states: usize) -> Vec<Option<usize>> {
        let mut before = vec![None; states];
        for node in self.nodes.iter().rev() {
            before[node.state] = node.parent.map(|parent| self.nodes[parent].state);
        }
        before
    }
}

impl<S: Clone + Eq + Hash + 'static> PathRecorder<S> {
    /// Records up to `cap` expansions.
    pub(crate) fn new(cap: usize) -> Self {
        let log = PathLog { steps: vec![(None, None)], ..PathLog::default() };
        let (by_id, by_state) = Default::default();
        Self {
            log,
            states: States::new(),
            cap,
            overshoot: Overshoot { count: 0, least: Vec::new() },
            is_backward: false,
            keeps_alternatives: false,
            by_id,
            by_state,
        }
    }

    fn add(&mut self, id: usize, parent: Option<usize>, state: &S, g: f64, h: f64) {
        let (side, node, born) = (self.is_backward, self.log.nodes.len(), self.log.steps.len() - 1);
        let (state, parent) = (self.states.number(state), parent.map(|id| self.by_id[&(side, id)]));
        self.log.nodes.push(Node { state, parent, g, h, f: None, born, gone: None });
        self.by_id.insert((side, id), node);
        if let Some(replaced) = self.by_state.insert((side, state), node)
            && !self.keeps_alternatives
        {
            self.log.nodes[replaced].gone.get_or_insert(born);
        }
    }

    fn exceed(&mut self, state: &S, g: f64, h: f64) {
        let Overshoot { count, least } = &mut self.overshoot;
        *count += 1;
        let place = least.partition_point(|other| other.1 + other.2 <= g + h);
        if place < MAX_OVER {
            least.insert(place, (state.clone(), g, h));
            least.truncate(MAX_OVER);
        }
    }

    fn begin_pass(&mut self, step: usize) {
        if !self.log.passes.is_empty() {
            let count = std::mem::take(&mut self.overshoot.count);
            let least = self
                .overshoot
                .least
                .drain(..)
                .map(|(state, g, h)| (self.states.number(&state), g, h));
            self.log.overshoots.push(Overshoot { count, least: least.collect() });
        }
        self.log.passes.push(step);
    }

    fn close(&mut self, id: usize, step: usize) -> usize {
        let node = self.by_id[&(self.is_backward, id)];
        self.log.nodes[node].gone = Some(step);
        node
    }

    /// The record, and the states that it numbers.
    pub(crate) fn finish(&mut self, goal: Option<&S>) -> (PathLog, Vec<S>) {
        if let Some(goal) = goal.filter(|_| !self.log.is_cut && self.log.goal.is_none()) {
            let (state, nodes) = (self.states.number(goal), &self.log.nodes);
            self.log.goal = if self.keeps_alternatives {
                let ways = (0..nodes.len()).filter(|&node| nodes[node].state == state);
                ways.min_by(|&a, &b| nodes[a].g.total_cmp(&nodes[b].g))
            } else {
                self.by_state.get(&(false, state)).copied()
            };
        }
        (std::mem::take(&mut self.log), std::mem::take(&mut self.states.all))
    }
}

impl<S: Clone + Eq + Hash + 'static> Observer for PathRecorder<S> {
    fn see(&mut self, event: Event, bound: Option<f64>) -> bool {
        let step = self.log.steps.len();
        match event {
            Event::Reach { id, parent, state, g, h } => self.add(id, parent, known(state), g, h),
            Event::Descend { depth, state, g, h } => {
                self.add(depth, depth.checked_sub(1), known(state), g, h)
            }
            Event::Expand(_)
                if step > self.cap || self.log.nodes.len() > self.cap * NODES_PER_STEP =>
            {
                (self.log.is_cut, self.log.goal) = (true, None)
            }
            Event::Expand(id) => {
                let node = self.close(id, step);
                self.log.steps.push((Some(node), bound));
            }
            Event::Discard(id) => {
                let node = self.close(id, step);
                self.log.discarded.push(node);
            }
            Event::Goal(id) => self.log.goal = self.by_id.get(&(false, id)).copied(),
            Event::Afresh => *self = Self { keeps_alternatives: true, ..Self::new(self.cap) },
            Event::Replace(id) => {
                if let Some(&node) = self.by_id.get(&(false, id)) {
                    self.log.nodes[node].gone.get_or_insert(step - 1);
                }
            }
            Event::Priority(f) => {
                if let Some(node) = self.log.nodes.last_mut() {
                    node.f = Some(f);
                }
            }
            Event::BothEnds { meets_in_the_middle } => {
                self.log.both_ends = Some(BothEnds { meets_in_the_middle, ..BothEnds::default() })
            }
            Event::Meet { state, cost } => {
                let meeting = (step - 1, self.states.number(known(state)), cost);
                self.log.both_ends.get_or_insert_default().meetings.push(meeting);
            }
            Event::Settle(bound) => {
                self.log.both_ends.get_or_insert_default().last_bound = Some(bound)
            }
            Event::Exceed { state, g, h } => self.exceed(known(state), g, h),
            Event::Pass => self.begin_pass(step),
            Event::Turn { is_backward } => self.is_backward = is_backward,
            _ => {}
        }
        !self.log.is_cut
    }
}
