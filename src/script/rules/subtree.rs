//! Counts one of IDA*'s subtrees by compiled rules alone.
//!
//! The states lie one after another on a stack, so nothing is allocated. Whatever is out of the ordinary (a goal, a
//! fault, a state of a new shape) ends the count, and IDA* then enters the subtree itself.

use std::ops::Range;
use std::sync::Arc;

use multiversion::multiversion;

use super::encoding::{Encoding, Frame, Integers, Packed};
use super::problem::Rules;
use crate::jit::{Context, Packer, Runner};
use crate::script::solving::as_estimate;
use crate::search::path::SubtreeCounts;

const EXPANSIONS_PER_HEARTBEAT: u64 = 64;

/// The estimate of a packed state, or the message of an error.
type Native = Arc<dyn Fn(&[u8]) -> Result<f64, String> + Send + Sync>;

/// One of the heuristics of which the largest estimate counts.
pub(super) enum Part<F> {
    Native(Native),
    /// With the number of its parameters: the state, and perhaps the goal.
    User(F, usize),
}

impl<F> Part<F> {
    pub(super) fn function(&self) -> Option<&F> {
        if let Self::User(function, _) = self { Some(function) } else { None }
    }

    pub(super) fn map<G>(&self, convert: impl FnOnce(&F) -> Option<G>) -> Option<Part<G>> {
        Some(match self {
            Self::Native(native) => Part::Native(Arc::clone(native)),
            Self::User(function, arity) => Part::User(convert(function)?, *arity),
        })
    }
}

/// The rules and the heuristic as they are compiled now.
pub(super) struct Code {
    pub(super) rules: Rules<Arc<Runner>>,
    pub(super) heuristic: Vec<Part<Arc<Runner>>>,
}

pub(super) struct Task<'t> {
    pub(super) code: &'t Code,
    /// The packed states from the start to the subtree's root.
    pub(super) path: &'t [&'t [u8]],
    pub(super) g: f64,
    pub(super) bound: f64,
    /// The most expansions that it may take.
    pub(super) budget: u64,
    /// Is told of the nodes generated since its last call, and says whether to go on.
    pub(super) heartbeat: &'t dyn Fn(u64) -> bool,
}

/// A node within the bound, beside or on the path at which a count failed.
#[derive(Clone, Copy)]
pub(super) struct Child {
    pub(super) depth: usize,
    /// `None` for the node that is on that path.
    pub(super) counts: Option<SubtreeCounts>,
}

/// The counts of the subtree. If IDA* must enter it, the error holds the nodes that it will then meet first, in order.
pub(super) fn count(task: &Task) -> Result<SubtreeCounts, Vec<Child>> {
    count_integers(task).or_else(|| count_in::<Packed>(task)).unwrap_or(Err(Vec::new()))
}

#[multiversion(targets("x86_64+avx2+bmi1+bmi2+lzcnt"))]
fn count_integers(task: &Task) -> Option<Result<SubtreeCounts, Vec<Child>>> {
    let Code { rules, heuristic } = task.code;
    let mut functions = heuristic
        .iter()
        .map(Part::function)
        .chain([&rules.successors].into_iter().chain(&rules.is_goal).map(Some));
    if functions.all(|code| code.is_some_and(|code| code.takes_integers())) {
        count_in::<Integers>(task)
    } else {
        None
    }
}

/// `None` if the encoding cannot hold some state.
#[inline(always)]
fn count_in<E: Encoding>(task: &Task) -> Option<Result<SubtreeCounts, Vec<Child>>> {
    let counts =
        SubtreeCounts { expanded: 0, generated: 0, next_bound: f64::INFINITY, dead_ends: false };
    let mut subtree = Subtree::<E> {
        words: Vec::new(),
        nodes: Vec::new(),
        path: Vec::new(),
        on_path: [0; 256],
        counts,
        met_misfit: false,
    };
    for packed in task.path {
        subtree.store(&E::of_packed(packed)?, task.g);
        subtree.descend(subtree.nodes.len() - 1);
    }
    let goal = if task.code.rules.is_goal.is_some() {
        Vec::new()
    } else {
        E::of_packed(task.code.rules.goal.packed())?
    };
    match subtree.search(task, &goal) {
        Some(()) => Some(Ok(subtree.counts)),
        None if subtree.met_misfit => None,
        None => Some(Err(subtree.children_below(task.path.len() - 1))),
    }
}

/// A state within the bound.
struct Node {
    /// Its place in `Subtree::words`.
    words: Range<usize>,
    hash: u64,
    g: f64,
    /// The nodes expanded and generated: by the whole count when it joins the path, and by its own subtree once it has left.
    work: [u64; 2],
}

/// A node on the path. Its children are the nodes from `first_child` to the next level's first.
struct Level {
    node: usize,
    first_child: usize,
    next_child: usize,
}

struct Subtree<E: Encoding> {
    words: Vec<E::Word>,
    nodes: Vec<Node>,
    path: Vec<Level>,
    /// By the low bits of their hashes, how many states are on the path.
    on_path: [u32; 256],
    counts: SubtreeCounts,
    met_misfit: bool,
}

impl<E: Encoding> Subtree<E> {
    /// Searches below the last state of the path. `None` if it cannot finish.
    #[inline(always)]
    fn search(&mut self, task: &Task, goal: &[E::Word]) -> Option<()> {
        let Code { rules, heuristic } = task.code;
        let context = Context { keep_going: &|| (task.heartbeat)(0), rng: None };
        let (mut expanding, mut testing, mut packer) =
            (Frame::default(), Frame::default(), Packer::default());
        let mut estimating: Vec<Frame> = heuristic
            .iter()
            .map(|part| Frame::with_goal(part.function(), &rules.goal))
            .collect::<Option<_>>()?;
        let (mut here, mut reported) = (Vec::new(), 0);
        loop {
            self.counts.expanded += 1;
            let SubtreeCounts { expanded, generated, .. } = self.counts;
            if expanded > task.budget
                || (expanded.is_multiple_of(EXPANSIONS_PER_HEARTBEAT)
                    && !(task.heartbeat)(generated - std::mem::replace(&mut reported, generated)))
            {
                return None;
            }
            let [.., Level { node: parent, .. }, Level { node, .. }] = self.path[..] else {
                return None;
            };
            let (parent, g) = (self.nodes[parent].words.clone(), self.nodes[node].g);
            self.state(node).clone_into(&mut here);
            E::call(&mut expanding, &rules.successors, &here, context)?.each(
                #[inline(always)]
                |item| {
                    let (state, cost) = match item.step() {
                        // A label that cannot be a key is an error.
                        Some([state, label, cost]) => {
                            (state, label.packed(&mut packer).and(cost.number())?)
                        }
                        None => (item, 1.0),
                    };
                    let Some(state) = E::of_output(state, &mut packer) else {
                        self.met_misfit = true;
                        return None;
                    };
                    if E::are_equal(state, &self.words[parent.clone()]) {
                        return Some(());
                    }
                    let mut h: f64 = 0.0;
                    for (part, frame) in heuristic.iter().zip(&mut estimating) {
                        let estimate = match part {
                            Part::Native(estimate) => estimate(E::as_packed(state)?).ok()?,
                            Part::User(code, _) => {
                                as_estimate(E::call(frame, code, state, context)?.number()?)?
                            }
                        };
                        h = if estimate > h { estimate } else { h };
                    }
                    self.counts.generated += 1;
                    let f = g + cost + h;
                    if f < self.counts.next_bound {
                        self.offer(state, g + cost, f, task.bound);
                    }
                    if h == f64::INFINITY {
                        self.counts.dead_ends = true;
                    }
                    Some(())
                },
            )?;
            let Some(next) = self.next_node(task.path.len()) else { return Some(()) };
            self.descend(next);
            let is_goal = match &rules.is_goal {
                Some(test) => E::call(&mut testing, test, self.state(next), context)?.truth()?,
                None => E::are_equal(self.state(next), goal),
            };
            if is_goal {
                return None;
            }
        }
    }

    #[inline(always)]
    fn state(&self, node: usize) -> &[E::Word] {
        &self.words[self.nodes[node].words.clone()]
    }

    /// Unless a successor is on the path, it is kept, or its f may be the next bound.
    #[inline(always)]
    fn offer(&mut self, state: &[E::Word], g: f64, f: f64, bound: f64) {
        let hash = E::hash(state);
        let is_it = |level: &Level| {
            self.nodes[level.node].hash == hash && E::are_equal(self.state(level.node), state)
        };
        if self.on_path[usize::from(hash as u8)] > 0 && self.path.iter().rev().any(is_it) {
            return;
        }
        if f > bound { self.counts.next_bound = f } else { self.store_hashed(state, hash, g) }
    }

    fn store(&mut self, state: &[E::Word], g: f64) {
        self.store_hashed(state, E::hash(state), g);
    }

    #[inline(always)]
    fn store_hashed(&mut self, state: &[E::Word], hash: u64, g: f64) {
        let first = self.words.len();
        self.words.extend_from_slice(state);
        self.nodes.push(Node { words: first..self.words.len(), hash, g, work: [0; 2] });
    }

    #[inline(always)]
    fn descend(&mut self, node: usize) {
        self.on_path[usize::from(self.nodes[node].hash as u8)] += 1;
        self.nodes[node].work = [self.counts.expanded, self.counts.generated];
        self.path.push(Level { node, first_child: self.nodes.len(), next_child: self.nodes.len() });
    }

    /// The next node in depth-first order; `None` when the path would get shorter than `least` states.
    #[inline(always)]
    fn next_node(&mut self, least: usize) -> Option<usize> {
        while self.path.len() >= least {
            let level = self.path.last_mut()?;
            if level.next_child < self.nodes.len() {
                level.next_child += 1;
                return Some(level.next_child - 1);
            }
            let Level { node, first_child, .. } = self.path.pop()?;
            self.nodes.truncate(first_child);
            self.words.truncate(self.nodes[first_child - 1].words.end);
            let Node { hash, work, .. } = &mut self.nodes[node];
            self.on_path[usize::from(*hash as u8)] -= 1;
            *work = [self.counts.expanded - work[0], self.counts.generated - work[1]];
        }
        None
    }

    /// For each level from the root's down, the children whose subtrees are done, and then the one on the path.
    fn children_below(&self, root_depth: usize) -> Vec<Child> {
        let levels = self.path.iter().enumerate().skip(root_depth);
        levels
            .flat_map(|(depth, level)| {
                (level.first_child..level.next_child).map(move |index| {
                    let [expanded, generated] = self.nodes[index].work;
                    Child {
                        depth: depth + 1,
                        counts: (index + 1 < level.next_child).then_some(SubtreeCounts {
                            expanded,
                            generated,
                            ..self.counts
                        }),
                    }
                })
            })
            .collect()
    }
}
