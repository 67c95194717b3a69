//! The states that a search has reached, and the way to each.

use super::numbered::Numbered;
use super::reached::{Home, Reached, Slot};
use super::steps::Steps;
use crate::hardware::{prefer_huge_pages, prefetch};
use crate::search::cost::Cost;
use crate::search::monitor::Monitor;
use crate::search::path::problem::{Path, Problem, Untried};
use crate::search::stop::{Limit, Searched, Stop};
use crate::search::trace::Event;

pub(crate) type NodeId = u32;

pub(crate) const ROOT: NodeId = 0;

pub(crate) struct Node<P: Problem> {
    pub(crate) state: P::State,
    pub(crate) g: P::Cost,
    /// ```text
    /// | closed | expanded | parent: 30 bits |
    /// ```
    link: u32,
}

/// The node has been expanded, or replaced by another of the same state.
const CLOSED: u32 = 1 << 31;
/// The state has been expanded, at this node or an earlier one.
const EXPANDED: u32 = 1 << 30;

/// Where a state is, or would be, in the index.
#[derive(Clone, Copy)]
pub(crate) struct Place {
    entry: Entry,
    pub(crate) node: Option<NodeId>,
}

#[derive(Clone, Copy)]
enum Entry {
    Hashed(Slot),
    Numbered(usize),
}

pub(crate) type Children<P> = Vec<(<P as Problem>::Action, <P as Problem>::State)>;

/// The nodes in the order of their making, and an index from states to nodes.
///
/// The tuned A* sets `TUNED`, which compiles out the support for observers and for a limit on
/// steps.
pub(crate) struct Tree<'p, P: Problem, const TUNED: bool = false> {
    problem: &'p P,
    nodes: Vec<Node<P>>,
    /// The action that led to each node but the root. Kept apart, so that a node has no padding.
    actions: Vec<P::Action>,
    /// Kept only under a limit on steps.
    steps: Option<Steps>,
    hashed: Reached,
    /// For a problem that numbers its states, in place of `hashed`.
    numbered: Numbered,
    /// How many nodes fit before something must grow.
    room: usize,
    pub(in crate::search::path) untried: Untried,
}

impl<P: Problem, const TUNED: bool> Drop for Tree<'_, P, TUNED> {
    fn drop(&mut self) {
        std::mem::take(&mut self.numbered).retire(self.nodes.len());
    }
}

/// A tree begins with little room, since most searches are tiny and the index must be cleared. If
/// it outgrows that it takes one long step, since each step indexes every node again.
const FIRST_ROOM: usize = 1 << 8;
/// It is a little over a power of two, which the number of states so often is.
const SECOND_ROOM: usize = 17 << 10;

impl<'p, P: Problem, const TUNED: bool> Tree<'p, P, TUNED> {
    /// A tree whose root is `state`.
    pub(crate) fn new(problem: &'p P, state: P::State, monitor: &mut Monitor) -> Searched<Self> {
        let mut tree = Self {
            problem,
            nodes: Vec::new(),
            actions: Vec::new(),
            steps: monitor.limits.steps.map(|_| Steps::new()),
            hashed: Reached::new(0),
            numbered: problem.numbered_states().map(Numbered::new).unwrap_or_default(),
            room: 0,
            untried: Untried::default(),
        };
        tree.grow(monitor)?;
        tree.index(tree.find(&state), ROOT);
        tree.nodes.push(Node { state, g: P::Cost::ZERO, link: ROOT });
        monitor.counts.reached = Some(1);
        Ok(tree)
    }

    pub(crate) fn len(&self) -> usize {
        self.nodes.len()
    }

    #[inline(always)]
    pub(crate) fn node(&self, id: NodeId) -> &Node<P> {
        &self.nodes[id as usize]
    }

    #[inline(always)]
    pub(crate) fn is_closed(&self, id: NodeId) -> bool {
        self.node(id).link & CLOSED != 0
    }

    /// The action that led to a node; `None` at the root.
    #[inline(always)]
    pub(crate) fn action(&self, id: NodeId) -> Option<P::Action> {
        self.actions.get((id as usize).wrapping_sub(1)).copied()
    }

    /// The number of steps to a node; 0 unless there is a limit on steps.
    #[inline(always)]
    pub(crate) fn depth(&self, id: NodeId) -> u32 {
        self.steps.as_ref().map_or(0, |steps| steps.depth(id))
    }

    /// From now on, a state keeps every node that no other beats in both cost and steps. The tree
    /// must have only its root.
    pub(crate) fn keep_alternatives(&mut self) {
        if let Some(steps) = &mut self.steps {
            steps.alternatives = Some(vec![None]);
        }
    }

    /// Whether a new way to the state of `old`, by one step from `parent`, deserves a node. `beats`
    /// says whether it is cheap enough to take the place of a given node.
    #[inline(always)]
    pub(crate) fn admits(
        &mut self,
        parent: NodeId,
        old: NodeId,
        beats: impl Fn(&Self, NodeId) -> bool,
    ) -> bool {
        let Some(steps) = &self.steps else { return beats(self, old) };
        let (depth, old_depth) = (steps.depth(parent) + 1, steps.depth(old));
        if steps.alternatives.is_some() {
            return steps.chain(old).all(|old| depth < steps.depth(old) || beats(self, old));
        }
        let is_better = beats(self, old);
        if let Some(steps) = &mut self.steps {
            steps.dropped_shorter |= if is_better { old_depth < depth } else { depth < old_depth };
        }
        is_better
    }

    /// The least f at which the limit on steps may have hidden a path: one that begins with a way
    /// that was dropped for a longer one. It is infinite if there can be no such path.
    pub(crate) fn least_hidden(&self) -> f64 {
        self.steps
            .as_ref()
            .filter(|steps| steps.dropped_shorter)
            .map_or(f64::INFINITY, |steps| steps.least_cut)
    }

    /// Closes a node, puts its successors in `children`, and makes room to attach them all. A node
    /// at the limit on steps gets no successors.
    #[inline(always)]
    pub(crate) fn expand(
        &mut self,
        id: NodeId,
        children: &mut Children<P>,
        monitor: &mut Monitor,
    ) -> Searched<()> {
        children.clear();
        if self.close(id, monitor)? {
            let keep = |action, state| children.push((action, state));
            self.problem.successors(&self.node(id).state, self.action(id), keep)?;
            self.drop_parent(id, children);
            monitor.counts.generated += children.len() as u64;
        }
        self.make_room(children.len(), monitor)
    }

    /// As `expand`, for a search that would discard detours anyway. They still count as generated.
    #[inline(always)]
    pub(crate) fn expand_without_detours(
        &mut self,
        id: NodeId,
        children: &mut Children<P>,
        monitor: &mut Monitor,
    ) -> Searched<()> {
        children.clear();
        if self.close(id, monitor)? {
            let keep = |action, state| children.push((action, state));
            let (state, last) = (&self.node(id).state, self.action(id));
            let all = self.problem.successors_without_detours(state, last, keep)?;
            monitor.counts.generated += all - self.drop_parent(id, children);
        }
        self.make_room(children.len(), monitor)
    }

    /// Leaves out the steps back to a node's parent, unless the problem has. It returns their number.
    #[inline(always)]
    fn drop_parent(&self, id: NodeId, children: &mut Children<P>) -> u64 {
        if self.problem.skips_parent() || id == ROOT {
            return 0;
        }
        let (parent, before) =
            (self.node(self.node(id).link & !(CLOSED | EXPANDED)), children.len());
        children.retain(|(_, state)| *state != parent.state);
        (before - children.len()) as u64
    }

    /// Closes a node and counts it as expanded. At the limit on steps it is closed but not counted,
    /// and the result is false.
    #[inline(always)]
    pub(crate) fn close(&mut self, id: NodeId, monitor: &mut Monitor) -> Searched<bool> {
        if !TUNED
            && let Some(steps) = &mut self.steps
            && monitor.limits.steps == Some(steps.depth(id).into())
        {
            steps.least_cut = steps.least_cut.min(monitor.bound.unwrap_or(0.0));
            self.nodes[id as usize].link |= CLOSED;
            self.untried.beyond_steps = monitor.limits.steps;
            monitor.tell(Event::Discard(id as usize));
            return Ok(false);
        }
        monitor.expand()?;
        if !TUNED && monitor.is_watched() {
            monitor.tell(Event::Expand(id as usize));
        }
        let link = &mut self.nodes[id as usize].link;
        monitor.counts.reopened += u64::from(*link & EXPANDED != 0);
        *link |= CLOSED | EXPANDED;
        Ok(true)
    }

    /// Makes room for this many more nodes. It must come before `find`, since growing moves places.
    #[inline]
    pub(crate) fn make_room(&mut self, nodes: usize, monitor: &mut Monitor) -> Searched<()> {
        while self.nodes.len() + nodes > self.room {
            self.grow(monitor)?;
        }
        Ok(())
    }

    #[inline(always)]
    pub(crate) fn find(&self, state: &P::State) -> Place {
        if self.problem.numbered_states().is_some() {
            let number = self.problem.number(state);
            return Place { entry: Entry::Numbered(number), node: self.numbered.get(number) };
        }
        let (slot, node) = self.hashed.find(state, |id| self.node(id).state == *state);
        Place { entry: Entry::Hashed(slot), node }
    }

    #[inline(always)]
    fn index(&mut self, place: Place, id: NodeId) {
        match place.entry {
            Entry::Hashed(slot) => self.hashed.set(slot, id),
            Entry::Numbered(number) => self.numbered.set(number, id),
        }
    }

    /// Records that `action` leads from `parent` to `state`, in place of any earlier way there.
    ///
    /// An earlier node is closed and never changed, so the paths through it keep their cost and
    /// their length.
    #[inline(always)]
    pub(crate) fn attach(
        &mut self,
        place: Place,
        parent: NodeId,
        child: (P::Action, P::State),
        monitor: &mut Monitor,
    ) -> NodeId {
        let g = self.node(parent).g + self.problem.cost(child.0);
        self.attach_at(place, parent, child, g, monitor)
    }

    /// As `attach`, for a caller that has the cost already.
    #[inline(always)]
    pub(crate) fn attach_at(
        &mut self,
        place: Place,
        parent: NodeId,
        (action, state): (P::Action, P::State),
        g: P::Cost,
        monitor: &mut Monitor,
    ) -> NodeId {
        self.problem.prefetch(&state);
        let mut link = parent;
        let keeps_old =
            !TUNED && self.steps.as_ref().is_some_and(|steps| steps.alternatives.is_some());
        match (place.node, &mut monitor.counts.reached) {
            (Some(old), _) => {
                self.nodes[old as usize].link |= if keeps_old { 0 } else { CLOSED };
                link |= self.node(old).link & EXPANDED;
            }
            (None, Some(reached)) => *reached += 1,
            (None, None) => {}
        }
        let id = self.nodes.len() as NodeId;
        self.nodes.push(Node { state, g, link });
        self.actions.push(action);
        if !TUNED && let Some(steps) = &mut self.steps {
            steps.add(parent, place.node);
        }
        if keeps_old {
            self.close_alternatives(id, monitor);
        }
        self.index(place, id);
        id
    }

    /// Closes the older nodes of a state that are neither cheaper nor nearer the root than `new`.
    #[cold]
    fn close_alternatives(&mut self, new: NodeId, monitor: &mut Monitor) {
        let (g, depth) = (self.node(new).g, self.depth(new));
        let Some(steps) = &mut self.steps else { return };
        steps.prune(new, |old, old_depth| {
            let node = &mut self.nodes[old as usize];
            let is_useless = depth <= old_depth && !node.g.improves_on(g);
            if is_useless {
                node.link |= CLOSED;
                monitor.tell(Event::Replace(old as usize));
            }
            is_useless
        });
    }

    /// Tells an observer that a node has joined the frontier.
    #[inline(always)]
    pub(crate) fn announce(&self, id: NodeId, h: f64, monitor: &mut Monitor) {
        if !TUNED && monitor.is_watched() {
            self.describe(id, h, monitor);
        }
    }

    #[cold]
    #[inline(never)]
    fn describe(&self, id: NodeId, h: f64, monitor: &mut Monitor) {
        let Node { state, g, link } = self.node(id);
        let parent = (id != ROOT).then_some((link & !(CLOSED | EXPANDED)) as usize);
        monitor.tell(Event::Reach { id: id as usize, parent, state, g: (*g).into(), h });
    }

    /// Whether the hash table has outgrown the processor's cache, so that prefetching pays.
    #[inline(always)]
    pub(crate) fn waits_for_memory(&self) -> bool {
        self.problem.numbered_states().is_none() && self.room > 1 << 16
    }

    /// Starts to load the entries of the index that the expansion of a node will read.
    #[inline(always)]
    pub(crate) fn prefetch_successors(&self, id: NodeId) {
        let load = |next: &P::State| self.prefetch_slot(next);
        self.problem.preview_successors(&self.node(id).state, self.action(id), load);
    }

    #[inline(always)]
    pub(crate) fn prefetch_node(&self, id: NodeId) {
        prefetch(&self.nodes, id as usize);
        prefetch(&self.actions, id as usize);
    }

    #[inline(always)]
    pub(crate) fn prefetch_slot(&self, state: &P::State) {
        self.hashed.prefetch(state);
    }

    pub(crate) fn path_to(&self, mut id: NodeId) -> Path<P> {
        let mut path = Path { states: vec![self.node(id).state.clone()], actions: Vec::new() };
        while let Some(action) = self.action(id) {
            id = self.node(id).link & !(CLOSED | EXPANDED);
            path.push(action, self.node(id).state.clone());
        }
        path.states.reverse();
        path.actions.reverse();
        path
    }

    #[cold]
    fn grow(&mut self, monitor: &mut Monitor) -> Searched<()> {
        let room = if self.room == 0 { FIRST_ROOM } else { (2 * self.room).max(SECOND_ROOM) };
        if room > EXPANDED as usize {
            return Err(Stop::Limit(Limit::Memory));
        }
        let node_bytes = size_of::<Node<P>>() + size_of::<P::Action>() + Reached::BYTES_PER_NODE;
        let step_bytes = self.steps.as_ref().map_or(0, |_| Steps::BYTES_PER_NODE);
        monitor.reserve((room - self.room) * (node_bytes + step_bytes + size_of::<NodeId>()))?;
        self.room = room;
        self.nodes.reserve_exact(room - self.nodes.len());
        self.actions.reserve_exact(room - self.actions.len());
        prefer_huge_pages(&self.nodes);
        prefer_huge_pages(&self.actions);
        if self.problem.numbered_states().is_some() { Ok(()) } else { self.reindex(monitor) }
    }

    /// Builds a larger index from the nodes. The old one is freed first, to lower the peak of
    /// memory.
    fn reindex(&mut self, monitor: &mut Monitor) -> Searched<()> {
        self.hashed = Reached::new(0);
        self.hashed = Reached::new(self.room);
        // The latest node of a state goes in first, and so is the one that is found. Each node's
        // group is prefetched `LEAD` turns before the node is added.
        const LEAD: usize = 32;
        let (mut homes, len) = ([Home::default(); LEAD], self.nodes.len());
        for turn in (0..len + LEAD).rev() {
            if turn % 256 == 0 {
                monitor.pulse()?;
            }
            if turn < len {
                self.hashed.add(homes[turn % LEAD], turn as NodeId);
            }
            if let Some(node) = self.nodes.get(turn.wrapping_sub(LEAD)) {
                homes[turn % LEAD] = self.hashed.prefetch(&node.state);
            }
        }
        Ok(())
    }
}
