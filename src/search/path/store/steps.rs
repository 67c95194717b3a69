//! What a tree keeps under a limit on steps.

use super::tree::NodeId;

/// Under a limit on steps the cheapest way to a state is not always the best, since a dearer one
/// may leave more steps for the rest.
pub(super) struct Steps {
    /// By node: the number of steps to it.
    pub(super) depths: Vec<u32>,
    /// By node: the next older node of its state that is still of use. It is `None` in a tree that
    /// keeps one node for each state.
    pub(super) alternatives: Option<Vec<Option<NodeId>>>,
    /// Whether a way to a state has been dropped in favour of one with more steps.
    pub(super) dropped_shorter: bool,
    /// The least f of the nodes that the limit kept from being expanded.
    pub(super) least_cut: f64,
}

impl Steps {
    pub(super) const BYTES_PER_NODE: usize = size_of::<u32>() + size_of::<Option<NodeId>>();

    /// For a tree that has only its root.
    pub(super) fn new() -> Self {
        Self {
            depths: vec![0],
            alternatives: None,
            dropped_shorter: false,
            least_cut: f64::INFINITY,
        }
    }

    #[inline]
    pub(super) fn depth(&self, id: NodeId) -> u32 {
        self.depths[id as usize]
    }

    pub(super) fn add(&mut self, parent: NodeId, older: Option<NodeId>) {
        self.depths.push(self.depth(parent) + 1);
        if let Some(alternatives) = &mut self.alternatives {
            alternatives.push(older);
        }
    }

    /// A node, and the older ones of its state that are still of use.
    pub(super) fn chain(&self, newest: NodeId) -> impl Iterator<Item = NodeId> {
        std::iter::successors(Some(newest), |&id| self.alternatives.as_ref()?[id as usize])
    }

    /// Takes out of a node's chain the older nodes that are `useless`.
    pub(super) fn prune(&mut self, newest: NodeId, mut useless: impl FnMut(NodeId, u32) -> bool) {
        let Some(alternatives) = &mut self.alternatives else { return };
        let mut kept = newest as usize;
        while let Some(next) = alternatives[kept] {
            if useless(next, self.depths[next as usize]) {
                alternatives[kept] = alternatives[next as usize];
            } else {
                kept = next as usize;
            }
        }
    }
}
