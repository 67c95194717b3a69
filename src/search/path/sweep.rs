//! IDA*'s fast lane: proves that a subtree holds no goal, and counts it.
//!
//! Nearly all of IDA*'s time goes into subtrees that lead nowhere. Their counts are the same in any
//! order of expansion, and no path through them is needed. So they are expanded in batches, with no
//! branch that depends on a state: nothing is mispredicted, and reads of large tables overlap.
//! A subtree that does hold a goal is left to the ordered search.

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use multiversion::multiversion;

use super::problem::Problem;
use crate::search::cost::Cost;
use crate::search::monitor::Monitor;
use crate::search::parallel::{Heartbeat, in_parallel};
use crate::search::stop::Searched;

/// A problem whose steps all cost 1, and whose states have at most `FANOUT` successors besides
/// their parent.
pub(crate) trait Regular: Problem<State: Copy + Sync, Action: Sync> + Sync {
    /// An action as a small number, to index tables with.
    type Key: Copy;

    fn key(action: Self::Action) -> Self::Key;

    /// How many successors follow an action.
    fn fanout(&self, last: Self::Key) -> usize;

    /// The successors in slots up to `fanout`, in any order; beyond, a harmless stand-in.
    fn successor(
        &self,
        state: &Self::State,
        last: Self::Key,
        slot: usize,
    ) -> (Self::Key, Self::Action, Self::State);

    fn goal(&self) -> Self::State;
}

const FANOUT: usize = 3;

/// A heuristic with no side effects, which carries what it knows from a state to the next.
pub(crate) trait Incremental<P: Regular>: Sync {
    type Value: Cost + Send + Sync;
    type Memo: Copy;

    /// Whether `advance` is too dear to spend on stand-ins, or starts a slow read that `settle`
    /// should finish some time later. If not, a stand-in must get an estimate beyond any bound.
    const IS_SLOW: bool = false;

    fn begin(&self, state: &P::State) -> Self::Memo;

    /// Turns the memo of a state into that of its successor, `state`.
    fn advance(&self, memo: &mut Self::Memo, key: P::Key, action: P::Action, state: &P::State);

    /// The estimate; `None` if only the ordered search can deal with this state.
    fn settle(&self, memo: &mut Self::Memo) -> Option<Self::Value>;
}

/// The top of a subtree: a state within the bound, `depth` steps from the start.
pub(crate) struct Root<P: Problem> {
    pub(super) state: P::State,
    pub(super) action: P::Action,
    pub(super) depth: usize,
}

/// What the ordered search would have found below a root.
#[derive(Clone, Copy)]
pub(crate) struct Tally {
    pub(super) expanded: u64,
    pub(super) generated: u64,
    /// The least f that was over the bound.
    pub(super) next_bound: f64,
}

pub(crate) trait Sweeper<P: Problem> {
    /// The tallies of the roots in order, up to the first that holds a goal or is otherwise not
    /// to be passed over.
    fn sweep(
        &self,
        roots: &[Root<P>],
        bound: f64,
        threads: usize,
        monitor: &mut Monitor,
    ) -> Searched<Vec<Tally>>;
}

pub(crate) fn sweeper<'a, P: Regular>(
    problem: &'a P,
    heuristic: impl Incremental<P> + 'a,
) -> Box<dyn Sweeper<P> + 'a> {
    Box::new(Sweep { problem, heuristic })
}

struct Sweep<'a, P, H> {
    problem: &'a P,
    heuristic: H,
}

impl<P: Regular, H: Incremental<P>> Sweeper<P> for Sweep<'_, P, H> {
    fn sweep(
        &self,
        roots: &[Root<P>],
        bound: f64,
        threads: usize,
        monitor: &mut Monitor,
    ) -> Searched<Vec<Tally>> {
        let budget = monitor.limits.nodes.map_or(u64::MAX, |limit| limit - monitor.counts.expanded);
        let (first_failure, spent) = (AtomicUsize::new(usize::MAX), AtomicUsize::new(0));
        let mut tallies: Vec<Option<Tally>> = vec![None; roots.len()];
        let tasks = roots.iter().zip(&mut tallies).enumerate();
        let tasks = tasks.take_while(|(index, _)| *index < first_failure.load(Relaxed));
        in_parallel(threads, tasks, monitor, |(index, (root, tally)), heartbeat| {
            let mut heartbeat =
                |nodes: u64| heartbeat(nodes) && index < first_failure.load(Relaxed);
            let budget = budget.saturating_sub(spent.load(Relaxed) as u64);
            *tally = count_subtree(self, root, H::Value::of(bound), budget, &mut heartbeat);
            match tally {
                Some(tally) => spent.fetch_add(tally.expanded as usize, Relaxed),
                None => first_failure.fetch_min(index, Relaxed),
            };
        })?;
        Ok(tallies.into_iter().map_while(|tally| tally).collect())
    }
}

struct Entry<P: Regular, M> {
    state: P::State,
    memo: M,
    key: P::Key,
    depth: u16,
}

impl<P: Regular, M: Copy> Copy for Entry<P, M> {}

impl<P: Regular, M: Copy> Clone for Entry<P, M> {
    fn clone(&self) -> Self {
        *self
    }
}

const BATCH: usize = 32;
/// Room for the successors of a batch; a power of two, so that a mask replaces the bounds check.
const WINDOW: usize = 4 * BATCH;
const NODES_PER_HEARTBEAT: u64 = 4096;

/// What a sweep has found so far.
#[derive(Clone, Copy)]
struct Findings<V> {
    bound: V,
    next_bound: V,
    generated: u64,
    /// A goal, or a state that the heuristic leaves to the ordered search.
    must_enter: bool,
}

fn count_subtree<P: Regular, H: Incremental<P>>(
    sweep: &Sweep<P, H>,
    root: &Root<P>,
    bound: H::Value,
    budget: u64,
    heartbeat: &mut Heartbeat,
) -> Option<Tally> {
    let memo = sweep.heuristic.begin(&root.state);
    let first =
        Entry { state: root.state, memo, key: P::key(root.action), depth: root.depth as u16 };
    let (mut stack, mut len) = (vec![first; WINDOW + BATCH], 1);
    let mut parents = [first; BATCH];
    let mut findings =
        Findings { bound, next_bound: H::Value::MAX, generated: 0, must_enter: false };
    let (mut expanded, mut reported): (u64, u64) = (0, 0);
    while len > 0 {
        let taken = len.min(BATCH);
        len -= taken;
        parents[..taken].copy_from_slice(&stack[len..len + taken]);
        if stack.len() < len + WINDOW {
            stack.resize(len + 2 * WINDOW, first);
        }
        len += expand_batch(
            sweep.problem,
            &sweep.heuristic,
            &parents[..taken],
            stack[len..].first_chunk_mut()?,
            &mut findings,
        );
        expanded += taken as u64;
        let is_due = len == 0 || findings.generated - reported > NODES_PER_HEARTBEAT;
        let is_stopped = is_due
            && !heartbeat(
                findings.generated - std::mem::replace(&mut reported, findings.generated),
            );
        if findings.must_enter || is_stopped || expanded > budget {
            return None;
        }
    }
    let Findings { generated, next_bound, .. } = findings;
    let next_bound = if next_bound < H::Value::MAX { next_bound.into() } else { f64::INFINITY };
    Some(Tally { expanded, generated, next_bound })
}

/// Puts the successors that are within the bound in `window`, and says how many they are. Each is
/// written whether it stays or not; the next then overwrites it.
#[multiversion(targets("x86_64+avx2+bmi1+bmi2+popcnt"))]
fn expand_batch<P: Regular, H: Incremental<P>>(
    problem: &P,
    heuristic: &H,
    parents: &[Entry<P, H::Memo>],
    window: &mut [Entry<P, H::Memo>; WINDOW],
    findings: &mut Findings<H::Value>,
) -> usize {
    let (goal, mut found, mut kept) = (problem.goal(), *findings, 0);
    let mut fs = [H::Value::ZERO; WINDOW];
    let mut weigh = |child: &mut Entry<P, H::Memo>, index: usize, must_enter: &mut bool| {
        let h = heuristic.settle(&mut child.memo);
        *must_enter |= h.is_none();
        fs[index % WINDOW] = H::Value::of(u32::from(child.depth)) + h.unwrap_or(H::Value::ZERO);
        fs[index % WINDOW] <= found.bound
    };
    let mut actions: [Option<P::Action>; WINDOW] = [None; WINDOW];
    for (i, parent) in parents.iter().enumerate() {
        let fanout = problem.fanout(parent.key);
        found.must_enter |= parent.state == goal;
        found.generated += fanout as u64;
        for slot in 0..FANOUT {
            let (key, action, state) = problem.successor(&parent.state, parent.key, slot);
            let mut child = Entry { state, memo: parent.memo, key, depth: parent.depth + 1 };
            let stays = if H::IS_SLOW {
                actions[kept % WINDOW] = Some(action);
                slot < fanout
            } else {
                heuristic.advance(&mut child.memo, key, action, &state);
                weigh(&mut child, slot * BATCH + i % BATCH, &mut found.must_enter)
            };
            window[kept % WINDOW] = child;
            kept += usize::from(stays);
        }
    }
    if H::IS_SLOW {
        let made = std::mem::take(&mut kept);
        for (child, &action) in window[..made].iter_mut().zip(actions.iter().flatten()) {
            heuristic.advance(&mut child.memo, child.key, action, &child.state);
        }
        for i in 0..made {
            let mut child = window[i];
            let stays = weigh(&mut child, i, &mut found.must_enter);
            window[kept % WINDOW] = child;
            kept += usize::from(stays);
        }
    }
    // In a loop of its own this takes a few vector instructions.
    let over =
        fs[..FANOUT * BATCH].iter().map(|&f| if f > found.bound { f } else { H::Value::MAX });
    *findings = Findings { next_bound: over.fold(found.next_bound, Cost::lesser), ..found };
    kept
}
