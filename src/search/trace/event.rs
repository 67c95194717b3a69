//! The events of a search. States are of the search's own type, which its observer knows.

use std::any::Any;
use std::cmp::Ordering;

pub(crate) enum Event<'a> {
    /// A node joins the frontier, in place of any other for its state.
    Reach {
        id: usize,
        parent: Option<usize>,
        state: &'a dyn Any,
        g: f64,
        h: f64,
    },
    /// A search without a frontier steps to a state, `depth` moves from the start.
    Descend {
        depth: usize,
        state: &'a dyn Any,
        g: f64,
        h: f64,
    },
    /// Such a search passes over a state whose f is above its bound.
    Exceed {
        state: &'a dyn Any,
        g: f64,
        h: f64,
    },
    /// The f of the node that was told of last, where that does not follow from its g and h.
    Priority(f64),
    /// A node is expanded. It is given by its id after `Reach`, or by its depth after `Descend`.
    Expand(usize),
    /// A node leaves the frontier at the limit on steps.
    Discard(usize),
    /// The search forgets all that it has done. From now on a state may have several nodes in the
    /// frontier, and `Replace` says when one gives way.
    Afresh,
    Replace(usize),
    /// The solution ends at this node. Only a search that may have several nodes for a state need say so.
    Goal(usize),
    /// The search begins again from the start, with a new bound.
    Pass,
    /// The search goes from both ends. Its f is max(g + h, 2g) if it `meets_in_the_middle`.
    BothEnds {
        meets_in_the_middle: bool,
    },
    /// Its sides meet, and so make a path that is cheaper than any before.
    Meet {
        state: &'a dyn Any,
        cost: f64,
    },
    /// It stops, since any path that it has not seen costs at least this.
    Settle(f64),
    /// What follows is in the half of the search that runs backwards, or forwards.
    Turn {
        is_backward: bool,
    },

    /// Where a local search is, before its first iteration and after each.
    Climb {
        state: &'a dyn Fn() -> Box<dyn Any>,
        value: f64,
        is_first: bool,
    },
    Temperature(f64),

    /// A game search makes a move, or with `None` begins at the root.
    Enter {
        position: &'a dyn Any,
        by: Option<&'a dyn Any>,
    },
    /// It will not try this move in the position that it has entered last.
    Prune(&'a dyn Any),
    /// It takes the move back. `truth` says on which side of `value` the true value may lie.
    Leave {
        value: f64,
        truth: Ordering,
        /// Alpha and beta as they were handed down.
        window: Option<[f64; 2]>,
    },
}

pub(crate) trait Observer {
    /// `bound` is the f or the depth at which the search is working. Returning false ends the
    /// events.
    fn see(&mut self, event: Event, bound: Option<f64>) -> bool;
}

pub(super) fn known<T: 'static>(value: &dyn Any) -> &T {
    value.downcast_ref().expect("an observer is made for the types of its search")
}
