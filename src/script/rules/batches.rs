//! IDA*'s subtrees without a goal, counted by compiled rules on any number of threads.
//!
//! The states stay packed on a stack of bytes, so nothing is allocated. Whatever is out of the
//! ordinary (a goal, a dead end, a fault, a state of a new shape) ends the count, and IDA* then
//! enters the subtree itself.

use std::cell::RefCell;
use std::hash::BuildHasher;
use std::ops::Range;
use std::rc::Rc;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU64, AtomicUsize};

use foldhash::fast::FixedState;

use super::function::Function;
use super::problem::{Rules, RunningProblem};
use crate::jit::{Argument, Context, Memory, Output, Packer, Runner, identity};
use crate::script::solving::as_estimate;
use crate::search::path::{Batches, Root, SubtreeCounts};
use crate::search::{Monitor, Searched, in_parallel};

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

pub(super) struct CompiledBatches<'p, 'a> {
    pub(super) problem: &'p RunningProblem<'a>,
    pub(super) heuristic: &'p [Part<Rc<Function<'a>>>],
}

/// The rules and the heuristic as they are compiled now.
struct Code {
    rules: Rules<Arc<Runner>>,
    heuristic: Vec<Part<Arc<Runner>>>,
}

impl CompiledBatches<'_, '_> {
    fn code(&self) -> Option<Code> {
        let heuristic =
            self.heuristic.iter().map(|part| part.map(|function| function.repeatable()));
        Some(Code {
            rules: self.problem.rules.map(|function| function.repeatable())?,
            heuristic: heuristic.collect::<Option<_>>()?,
        })
    }
}

impl<'a> Batches<RunningProblem<'a>> for CompiledBatches<'_, 'a> {
    fn accepts(&self, _: f64, max_steps: Option<u64>) -> bool {
        max_steps.is_none() && self.code().is_some()
    }

    fn count(
        &self,
        roots: &[Root<RunningProblem<'a>>],
        bound: f64,
        threads: usize,
        monitor: &mut Monitor,
    ) -> Searched<Vec<SubtreeCounts>> {
        let Some(code) = &self.code() else { return Ok(Vec::new()) };
        let budget = monitor.limits.nodes.map_or(u64::MAX, |limit| limit - monitor.counts.expanded);
        let (first_failure, spent) = (AtomicUsize::new(usize::MAX), AtomicU64::new(0));
        let mut counts: Vec<Option<SubtreeCounts>> = vec![None; roots.len()];
        let tasks = roots
            .iter()
            .zip(&mut counts)
            .enumerate()
            .take_while(|(index, _)| *index < first_failure.load(Relaxed));
        in_parallel(threads, tasks, monitor, |(index, (root, counts)), heartbeat| {
            let heartbeat = RefCell::new(heartbeat);
            let heartbeat =
                |nodes: u64| heartbeat.borrow_mut()(nodes) && index < first_failure.load(Relaxed);
            let path = root.ancestors.iter().chain([&root.state]).map(|state| state.packed());
            *counts = Subtree::new(code, bound, path).count(
                root.g,
                budget.saturating_sub(spent.load(Relaxed)),
                &heartbeat,
            );
            match counts {
                Some(counts) => drop(spent.fetch_add(counts.expanded, Relaxed)),
                None => drop(first_failure.fetch_min(index, Relaxed)),
            }
        })?;
        Ok(counts.into_iter().map_while(|counts| counts).collect())
    }
}

const EXPANSIONS_PER_HEARTBEAT: u64 = 16;

/// A state in `Subtree::bytes`.
#[derive(Clone)]
struct Stored {
    bytes: Range<usize>,
    hash: u64,
}

/// A state within the bound that is still to be expanded.
struct Waiting {
    state: Stored,
    g: f64,
    /// How many states are on the path before it.
    depth: usize,
}

struct Subtree<'c> {
    code: &'c Code,
    bound: f64,
    bytes: Vec<u8>,
    path: Vec<Stored>,
    /// By the low bits of their hashes, how many states are on the path.
    on_path: [u32; 256],
    waiting: Vec<Waiting>,
    counts: SubtreeCounts,
}

/// What one compiled function is called with.
#[derive(Default)]
struct Frame {
    state: Argument,
    goal: Argument,
    memory: Memory,
}

impl Frame {
    #[inline(always)]
    fn call<'f>(
        &'f mut self,
        code: &'f Runner,
        state: &[u8],
        context: Context,
    ) -> Option<Output<'f>> {
        self.state.load(state, &code.parameters()[0]).then_some(())?;
        code.run(&[&self.state, &self.goal], &mut self.memory, context).ok()
    }
}

fn hash_of(packed: &[u8]) -> u64 {
    FixedState::default().hash_one(identity(packed))
}

impl<'c> Subtree<'c> {
    /// `path` leads from the start to the subtree's root.
    fn new<'s>(code: &'c Code, bound: f64, path: impl Iterator<Item = &'s [u8]>) -> Self {
        let counts = SubtreeCounts { expanded: 0, generated: 0, next_bound: f64::INFINITY };
        let mut subtree = Self {
            code,
            bound,
            bytes: Vec::with_capacity(4096),
            path: Vec::with_capacity(64),
            on_path: [0; 256],
            waiting: Vec::with_capacity(64),
            counts,
        };
        for packed in path {
            let state = subtree.store(packed, hash_of(packed));
            subtree.descend(state);
        }
        subtree
    }

    /// `None` if IDA* must enter the subtree, or if it takes more than `budget` expansions.
    fn count(
        mut self,
        g: f64,
        budget: u64,
        heartbeat: &dyn Fn(u64) -> bool,
    ) -> Option<SubtreeCounts> {
        let Code { rules, heuristic } = self.code;
        let context = Context { keep_going: &|| heartbeat(0), rng: None };
        let (mut expanding, mut testing, mut packer) =
            (Frame::default(), Frame::default(), Packer::default());
        let mut estimating: Vec<Frame> = heuristic.iter().map(|_| Frame::default()).collect();
        for (part, frame) in heuristic.iter().zip(&mut estimating) {
            if let Some(shape) = part.function().and_then(|code| code.parameters().get(1)) {
                frame.goal.load(rules.goal.packed(), shape).then_some(())?;
            }
        }
        let (mut g, mut reported) = (g, 0);
        loop {
            self.counts.expanded += 1;
            if self.counts.expanded > budget
                || (self.counts.expanded.is_multiple_of(EXPANSIONS_PER_HEARTBEAT)
                    && !heartbeat(
                        self.counts.generated
                            - std::mem::replace(&mut reported, self.counts.generated),
                    ))
            {
                return None;
            }
            let (here, parent) =
                (self.path.last()?.bytes.clone(), self.path[self.path.len() - 2].bytes.clone());
            expanding.call(&rules.successors, &self.bytes[here], context)?.each(|item| {
                let (state, cost) = match item.step() {
                    // A label that cannot be a key is an error.
                    Some([state, label, cost]) => {
                        (state, label.packed(&mut packer).and(cost.number())?)
                    }
                    None => (item, 1.0),
                };
                let packed = state.packed(&mut packer).filter(|_| !state.is_unit())?;
                if identity(packed) == identity(&self.bytes[parent.clone()]) {
                    return Some(());
                }
                let mut h: f64 = 0.0;
                for (part, frame) in heuristic.iter().zip(&mut estimating) {
                    h = h.max(match part {
                        Part::Native(estimate) => estimate(packed).ok()?,
                        Part::User(code, _) => {
                            as_estimate(frame.call(code, packed, context)?.number()?)?
                        }
                    });
                }
                (h < f64::INFINITY).then(|| self.offer(packed, g + cost, h))
            })?;
            let Some(next) = self.waiting.pop() else { return Some(self.counts) };
            let packed = &self.bytes[next.state.bytes.clone()];
            let is_goal = match &rules.is_goal {
                Some(test) => testing.call(test, packed, context)?.truth()?,
                None => identity(packed) == identity(rules.goal.packed()),
            };
            if is_goal {
                return None;
            }
            // All that was stored after it has been expanded, and is off the path.
            self.bytes.truncate(next.state.bytes.end);
            self.path
                .drain(next.depth..)
                .for_each(|left| self.on_path[usize::from(left.hash as u8)] -= 1);
            self.descend(next.state);
            g = next.g;
        }
    }

    /// Counts a successor, and keeps it if it is within the bound and not on the path.
    #[inline(always)]
    fn offer(&mut self, packed: &[u8], g: f64, h: f64) {
        self.counts.generated += 1;
        if g + h >= self.counts.next_bound {
            return;
        }
        let hash = hash_of(packed);
        let is_it = |state: &Stored| {
            state.hash == hash && identity(&self.bytes[state.bytes.clone()]) == identity(packed)
        };
        if self.on_path[usize::from(hash as u8)] > 0 && self.path.iter().any(is_it) {
            return;
        }
        if g + h > self.bound {
            self.counts.next_bound = g + h;
        } else {
            let state = self.store(packed, hash);
            self.waiting.push(Waiting { state, g, depth: self.path.len() });
        }
    }

    #[inline]
    fn store(&mut self, packed: &[u8], hash: u64) -> Stored {
        self.bytes.extend_from_slice(packed);
        Stored { bytes: self.bytes.len() - packed.len()..self.bytes.len(), hash }
    }

    #[inline]
    fn descend(&mut self, state: Stored) {
        self.on_path[usize::from(state.hash as u8)] += 1;
        self.path.push(state);
    }
}
