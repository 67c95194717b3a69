//! The states that a search has reached, and the way to each.

use std::hash::BuildHasher;

use foldhash::fast::FixedState;

use super::problem::{Path, Problem, Untried};
use crate::search::cost::Cost;
use crate::search::monitor::Monitor;
use crate::search::stop::{Limit, Searched, Stop};

pub(super) type NodeId = u32;

pub(super) const ROOT: NodeId = 0;

pub(super) struct Node<P: Problem> {
    pub(super) state: P::State,
    pub(super) g: P::Cost,
    parent: NodeId,
}

/// Kept apart from the node, which then has no padding.
struct Mark<A> {
    /// `None` at the root.
    action: Option<A>,
    closed: bool,
    /// Whether the state has been expanded, at this node or an earlier one.
    expanded: bool,
}

/// Where a state is, or would be, in the index.
#[derive(Clone, Copy)]
pub(super) struct Place {
    slot: usize,
    tag: u32,
    pub(super) node: Option<NodeId>,
}

pub(super) type Children<P> = Vec<(<P as Problem>::Action, <P as Problem>::State)>;

/// Nodes in the order of their making, and an index from states to nodes.
///
/// An entry of the index is 0 when empty; otherwise its low bits hold a node's id plus 1, and the
/// bits that no id needs yet hold more of the state's hash:
///
/// ```text
/// | tag: 32 - k bits | id + 1: k bits |      for an index of 2^k entries
/// ```
///
/// Numbered states need no hash: the number is the slot.
pub(super) struct Tree<'p, P: Problem> {
    problem: &'p P,
    nodes: Vec<Node<P>>,
    marks: Vec<Mark<P::Action>>,
    /// Kept only under a limit on steps.
    depths: Option<Vec<u32>>,
    index: Vec<u32>,
    id_mask: u32,
    numbered: bool,
    /// How many nodes fit before something must grow.
    room: usize,
    pub(super) untried: Untried,
}

const FIRST_INDEX_LEN: usize = 1 << 10;
const LAST_INDEX_LEN: usize = 1 << 31;

impl<'p, P: Problem> Tree<'p, P> {
    /// A tree that holds the start.
    pub(super) fn new(problem: &'p P, monitor: &mut Monitor) -> Searched<Self> {
        let numbered = problem.numbered_states();
        let mut tree = Self {
            problem,
            nodes: Vec::new(),
            marks: Vec::new(),
            depths: monitor.limits.steps.map(|_| vec![0]),
            index: vec![0; numbered.unwrap_or(0)],
            id_mask: u32::MAX,
            numbered: numbered.is_some(),
            room: 0,
            untried: Untried::default(),
        };
        tree.grow(monitor)?;
        let state = problem.start();
        let place = tree.find(&state);
        tree.index[place.slot] = place.tag | (ROOT + 1);
        tree.nodes.push(Node { state, g: P::Cost::ZERO, parent: ROOT });
        tree.marks.push(Mark { action: None, closed: false, expanded: false });
        monitor.counts.reached = Some(1);
        Ok(tree)
    }

    pub(super) fn len(&self) -> usize {
        self.nodes.len()
    }

    #[inline]
    pub(super) fn node(&self, id: NodeId) -> &Node<P> {
        &self.nodes[id as usize]
    }

    #[inline]
    pub(super) fn is_closed(&self, id: NodeId) -> bool {
        self.marks[id as usize].closed
    }

    /// The number of steps to a node; 0 unless there is a limit on steps.
    #[inline]
    pub(super) fn depth(&self, id: NodeId) -> u32 {
        self.depths.as_ref().map_or(0, |depths| depths[id as usize])
    }

    /// Closes a node and puts its successors in `children`, with room made for them all. A node at
    /// the limit on steps gets none.
    #[inline]
    pub(super) fn expand(
        &mut self,
        id: NodeId,
        children: &mut Children<P>,
        monitor: &mut Monitor,
    ) -> Searched<()> {
        children.clear();
        self.marks[id as usize].closed = true;
        if monitor.limits.steps == Some(self.depth(id).into()) {
            self.untried.beyond_steps = monitor.limits.steps;
            return Ok(());
        }
        monitor.expand()?;
        let mark = &mut self.marks[id as usize];
        monitor.counts.reopened += u64::from(std::mem::replace(&mut mark.expanded, true));
        let last = mark.action;
        let keep = |action, state| children.push((action, state));
        self.problem.successors(&self.node(id).state, last, keep)?;
        monitor.counts.generated += children.len() as u64;
        while self.nodes.len() + children.len() > self.room {
            self.grow(monitor)?;
        }
        Ok(())
    }

    #[inline]
    pub(super) fn find(&self, state: &P::State) -> Place {
        if self.numbered {
            let slot = self.problem.number(state);
            return Place { slot, tag: 0, node: self.index[slot].checked_sub(1) };
        }
        let (mut slot, tag) = self.home(state);
        loop {
            let entry = self.index[slot];
            if entry == 0 {
                return Place { slot, tag, node: None };
            }
            let id = (entry & self.id_mask) - 1;
            if entry & !self.id_mask == tag && self.node(id).state == *state {
                return Place { slot, tag, node: Some(id) };
            }
            slot = (slot + 1) & self.id_mask as usize;
        }
    }

    /// Records that `action` leads from `parent` to `state`, in place of any earlier way there.
    ///
    /// An earlier node is closed and never changed, so the paths through it keep their cost and
    /// their length.
    #[inline]
    pub(super) fn attach(
        &mut self,
        place: Place,
        parent: NodeId,
        (action, state): (P::Action, P::State),
        monitor: &mut Monitor,
    ) -> NodeId {
        let expanded = place.node.is_some_and(|old| self.marks[old as usize].expanded);
        match place.node {
            Some(old) => self.marks[old as usize].closed = true,
            None => monitor.counts.reached = monitor.counts.reached.map(|n| n + 1),
        }
        let id = self.nodes.len() as NodeId;
        let g = self.node(parent).g + self.problem.cost(action);
        self.nodes.push(Node { state, g, parent });
        self.marks.push(Mark { action: Some(action), closed: false, expanded });
        if let Some(depths) = &mut self.depths {
            depths.push(depths[parent as usize] + 1);
        }
        self.index[place.slot] = place.tag | (id + 1);
        id
    }

    pub(super) fn path_to(&self, mut id: NodeId) -> Path<P> {
        let mut path = Path { states: vec![self.node(id).state.clone()], actions: Vec::new() };
        while let Some(action) = self.marks[id as usize].action {
            id = self.node(id).parent;
            path.push(action, self.node(id).state.clone());
        }
        path.states.reverse();
        path.actions.reverse();
        path
    }

    /// The first slot to try for a state, and its tag.
    #[inline]
    fn home(&self, state: &P::State) -> (usize, u32) {
        let hash = FixedState::default().hash_one(state);
        ((hash >> 32) as usize & self.id_mask as usize, hash as u32 & !self.id_mask)
    }

    #[cold]
    fn grow(&mut self, monitor: &mut Monitor) -> Searched<()> {
        let index_len = (self.room / 3 * 8).max(FIRST_INDEX_LEN);
        let room = index_len / 4 * 3;
        if index_len > LAST_INDEX_LEN {
            return Err(Stop::Limit(Limit::Memory));
        }
        // Each node also takes an entry or two in the index, and one in a frontier.
        let node_bytes = size_of::<Node<P>>() + size_of::<Mark<P::Action>>() + 12;
        monitor.reserve((room - self.room) * node_bytes)?;
        self.room = room;
        self.nodes.reserve_exact(room - self.nodes.len());
        self.marks.reserve_exact(room - self.marks.len());
        if self.numbered { Ok(()) } else { self.reindex(index_len, monitor) }
    }

    /// The nodes hold all that the index does, so the old one is freed before the new one is made.
    fn reindex(&mut self, len: usize, monitor: &mut Monitor) -> Searched<()> {
        self.index = Vec::new();
        self.index = vec![0; len];
        self.id_mask = (len - 1) as u32;
        for id in 0..self.nodes.len() {
            monitor.pulse()?;
            // Of several nodes for one state, the latest stays.
            let place = self.find(&self.nodes[id].state);
            self.index[place.slot] = place.tag | (id as u32 + 1);
        }
        Ok(())
    }
}
