//! Breadth-first search: the path of fewest steps.

use super::problem::{Path, Problem};
use super::store::{ROOT, Tree};
use crate::search::monitor::Monitor;
use crate::search::stop::Searched;

/// Finds a path of the fewest steps, whatever they cost (Moore, "The shortest path through a maze",
/// 1959). A state is tested for the goal when its turn comes to be expanded, as in the other
/// searches.
pub(crate) fn breadth_first<P: Problem>(problem: &P, monitor: &mut Monitor) -> Searched<Path<P>> {
    let mut tree: Tree<P> = Tree::new(problem, problem.start(), monitor)?;
    let mut children = Vec::new();
    // The tree keeps its nodes in the order of their making, so it is its own queue.
    let mut id = ROOT;
    tree.announce(id, 0.0, monitor);
    while (id as usize) < tree.len() {
        if problem.is_goal(&tree.node(id).state)? {
            return Ok(tree.path_to(id));
        }
        tree.expand(id, &mut children, monitor)?;
        for child in children.drain(..) {
            let place = tree.find(&child.1);
            if place.node.is_none() {
                let child = tree.attach(place, id, child, monitor);
                tree.announce(child, 0.0, monitor);
            }
        }
        id += 1;
    }
    Err(tree.untried.reason(problem))
}
