//! Counts one of IDA*'s subtrees, if it holds no goal.

use std::sync::Arc;

use super::identity::Identity;
use super::{MAX_DEPTH, can_be_key, with_arena};
use crate::jit::{Output, Packer, Prepared, Runner};
use crate::script::rules::part::{Native, Part};
use crate::script::rules::problem::Rules;
use crate::script::solving::as_estimate;
use crate::search::derived::{History, Pruning};
use crate::search::path::SubtreeCounts;

const EXPANSIONS_PER_HEARTBEAT: u64 = 64;

/// The rules and the heuristic as they are compiled now.
pub(super) struct CompiledRules {
    pub(super) rules: Rules<Arc<Runner>>,
    pub(super) heuristic: Vec<Part<Arc<Runner>>>,
    pub(super) pruning: Option<Arc<Pruning>>,
}

pub(super) struct SubtreeTask<'t> {
    pub(super) code: &'t CompiledRules,
    /// The packed states from the start to the subtree's root.
    pub(super) path: &'t [&'t [u8]],
    pub(super) history: History,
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
pub(super) fn count(task: &SubtreeTask) -> Result<SubtreeCounts, Vec<Child>> {
    let keep_going = &|| (task.heartbeat)(0);
    with_arena(|free| {
        let mut free = &mut *free;
        let mut contour = Contour::new(task, keep_going, &mut free).ok_or_else(Vec::new)?;
        match contour.follow(task.path, None, free) {
            Some(()) => Ok(contour.counts),
            None => Err(contour.children),
        }
    })
}

/// A state on the current path.
struct Node<'a> {
    identity: Identity<'a>,
    hash: u64,
    depth: usize,
    history: History,
    parent: Option<&'a Node<'a>>,
}

enum Goal<'t> {
    State(Identity<'t>, u64),
    Test(Box<Prepared<'t, 1>>),
}

/// One part of the heuristic.
#[repr(u8)]
enum Estimator<'t> {
    OfState(Prepared<'t, 1>),
    OfStateAndGoal(Prepared<'t, 2>, Output<'t>),
    Table(Prepared<'t, 1>),
    Native(&'t Native),
}

struct Contour<'t> {
    task: &'t SubtreeTask<'t>,
    successors: Prepared<'t, 1>,
    pruning: Option<&'t Pruning>,
    goal: Goal<'t>,
    heuristic: Vec<Estimator<'t>>,
    packer: Packer,
    /// By the high bits of their hashes, how many states are on the path.
    on_path: [u16; 1024],
    counts: SubtreeCounts,
    /// The generated nodes that the heartbeat has been told of.
    reported: u64,
    /// For each node on the path, the children whose subtrees are done, and then the one on the path.
    children: Vec<Child>,
}

impl<'t> Contour<'t> {
    fn new(
        task: &'t SubtreeTask,
        keep_going: &'t dyn Fn() -> bool,
        free: &mut &'t mut [i64],
    ) -> Option<Self> {
        let CompiledRules { rules, heuristic: parts, pruning } = task.code;
        let mut heuristic = Vec::with_capacity(parts.len());
        for part in parts {
            heuristic.push(match part {
                Part::Native(estimate) => Estimator::Native(estimate),
                Part::Table(code) => Estimator::Table(Prepared::new(code, keep_going)),
                Part::User(code, 1) => Estimator::OfState(Prepared::new(code, keep_going)),
                Part::User(code, _) => {
                    let function = Prepared::new(code, keep_going);
                    let goal = function.unpacked(1, rules.goal.packed(), free)?;
                    Estimator::OfStateAndGoal(function, goal)
                }
            });
        }
        let goal = match &rules.is_goal {
            Some(test) => Goal::Test(Box::new(Prepared::new(test, keep_going))),
            None => Identity::of_packed(rules.goal.packed(), free)
                .map(|it| Goal::State(it, it.hash()))?,
        };
        Some(Self {
            task,
            successors: Prepared::new(&rules.successors, keep_going),
            pruning: pruning.as_deref(),
            goal,
            heuristic,
            packer: Packer::default(),
            on_path: [0; _],
            counts: SubtreeCounts {
                expanded: 0,
                generated: 0,
                next_bound: f64::INFINITY,
                dead_ends: false,
            },
            reported: 0,
            children: Vec::with_capacity(64),
        })
    }

    /// Goes down a path, and searches below its last state.
    fn follow(&mut self, path: &[&[u8]], parent: Option<&Node>, free: &mut [i64]) -> Option<()> {
        let mut free = &mut *free;
        let (packed, rest) = path.split_first()?;
        let identity = Identity::of_packed(packed, &mut free)?;
        let node = Node {
            identity,
            hash: identity.hash(),
            depth: self.task.path.len() - path.len(),
            history: self.task.history,
            parent,
        };
        *self.alike_on_path(node.hash) += 1;
        if !rest.is_empty() {
            return self.follow(rest, Some(&node), free);
        }
        let state = self.successors.unpacked(0, packed, &mut free)?;
        match self.pruning {
            Some(_) => self.expand::<true>(state, &node, self.task.g, free),
            None => self.expand::<false>(state, &node, self.task.g, free),
        }
    }

    /// Searches below a node that is not a goal. `None` if it cannot finish.
    fn expand<const PRUNES: bool>(
        &mut self,
        state: Output,
        node: &Node,
        g: f64,
        free: &mut [i64],
    ) -> Option<()> {
        let mut free = &mut *free;
        self.counts.expanded += 1;
        if self.counts.expanded > self.task.budget || node.depth > MAX_DEPTH {
            return None;
        }
        if self.counts.expanded.is_multiple_of(EXPANSIONS_PER_HEARTBEAT) {
            let before = std::mem::replace(&mut self.reported, self.counts.generated);
            (self.task.heartbeat)(self.reported - before).then_some(())?;
        }
        let (parent, mut numbers) = (node.parent?.identity, 0..);
        self.successors.call([state], &mut free)?.each(
            #[inline(always)]
            |item| {
                let history = match self.pruning.filter(|_| PRUNES) {
                    None => History::START,
                    Some(pruning)
                        if let Some(it) = pruning.after(node.history, numbers.next()?) =>
                    {
                        it
                    }
                    Some(_) => return Some(()),
                };
                let mut free = &mut *free;
                let (state, g) = match item.step() {
                    // A label that cannot be a key is an error.
                    Some([state, label, cost]) => {
                        (state, g + cost.number().filter(|_| can_be_key(label, &mut self.packer))?)
                    }
                    None => (item, g + 1.0),
                };
                let identity = Identity::of(state, &mut self.packer, &mut free)?;
                if identity == parent {
                    return Some(());
                }
                self.counts.generated += 1;
                let f = g + self.estimate(state, g, free)?;
                if f >= self.counts.next_bound {
                    return Some(());
                }
                let child = Node {
                    identity,
                    hash: identity.hash(),
                    depth: node.depth + 1,
                    history,
                    parent: Some(node),
                };
                if self.closes_a_cycle(&child) {
                    Some(())
                } else if f > self.task.bound {
                    self.counts.next_bound = f;
                    Some(())
                } else {
                    self.visit::<PRUNES>(state, &child, g, free)
                }
            },
        )
    }

    /// Searches the subtree of a node within the bound. `None` if it has a goal.
    #[inline(always)]
    fn visit<const PRUNES: bool>(
        &mut self,
        state: Output,
        node: &Node,
        g: f64,
        free: &mut [i64],
    ) -> Option<()> {
        let is_goal = match &mut self.goal {
            Goal::State(goal, hash) => *hash == node.hash && *goal == node.identity,
            Goal::Test(test) => test.call([state], &mut &mut *free)?.truth()?,
        };
        if is_goal {
            return None;
        }
        let (index, SubtreeCounts { expanded, generated, .. }) = (self.children.len(), self.counts);
        self.children.push(Child { depth: node.depth, counts: None });
        *self.alike_on_path(node.hash) += 1;
        state.out_of_line(|state| self.expand::<PRUNES>(state, node, g, free))?;
        *self.alike_on_path(node.hash) -= 1;
        self.children.truncate(index + 1);
        self.children[index].counts = Some(SubtreeCounts {
            expanded: self.counts.expanded - expanded,
            generated: self.counts.generated - generated,
            ..self.counts
        });
        Some(())
    }

    /// It may fall short of the estimate, once that is sure to bring f to the next bound or beyond.
    #[inline(always)]
    fn estimate(&mut self, state: Output, g: f64, free: &mut [i64]) -> Option<f64> {
        let mut most = 0.0;
        for part in &mut self.heuristic {
            let h = as_estimate(match part {
                Estimator::Table(_) if g + most >= self.counts.next_bound => continue,
                Estimator::OfState(function) | Estimator::Table(function) => {
                    function.call([state], &mut &mut *free)?.number()?
                }
                Estimator::OfStateAndGoal(function, goal) => {
                    function.call([state, *goal], &mut &mut *free)?.number()?
                }
                Estimator::Native(estimate) => {
                    let packer = &mut self.packer;
                    state.out_of_line(|state| estimate(state.packed(packer)?).ok())?
                }
            })?;
            most = if h > most { h } else { most };
        }
        if most == f64::INFINITY {
            self.counts.dead_ends = true;
        }
        Some(most)
    }

    #[inline(always)]
    fn alike_on_path(&mut self, hash: u64) -> &mut u16 {
        &mut self.on_path[(hash >> 54) as usize]
    }

    #[inline(always)]
    fn closes_a_cycle(&mut self, node: &Node) -> bool {
        *self.alike_on_path(node.hash) > 0
            && std::iter::successors(node.parent, |it| it.parent)
                .any(|it| it.hash == node.hash && it.identity == node.identity)
    }
}
