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
    /// Each of the `FANOUT` slots gives a different successor, in any order, or a harmless stand-in
    /// marked `false`.
    fn successor(
        &self,
        state: &Self::State,
        last: Self::Action,
        slot: usize,
    ) -> (bool, Self::Action, Self::State);

    fn goal(&self) -> Self::State;
}

const FANOUT: usize = 3;

/// A heuristic with no side effects, which carries what it knows from a state to the next.
pub(crate) trait Incremental<P: Problem>: Sync {
    type Value: Cost + Send + Sync;
    type Memo: Copy;

    /// Whether `advance` is too dear to spend on stand-ins, or starts a slow read that `settle`
    /// should finish some time later.
    const IS_SLOW: bool = false;

    fn begin(&self, state: &P::State) -> Self::Memo;

    /// Turns the memo of a state into that of its successor, `state`.
    fn advance(&self, memo: &mut Self::Memo, action: P::Action, state: &P::State);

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

struct Entry<P: Problem, M> {
    state: P::State,
    memo: M,
    action: P::Action,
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
const BATCHES_PER_HEARTBEAT: u32 = 64;

#[multiversion(targets("x86_64+avx2+bmi1+bmi2+popcnt"))]
fn count_subtree<P: Regular, H: Incremental<P>>(
    sweep: &Sweep<'_, P, H>,
    root: &Root<P>,
    bound: H::Value,
    budget: u64,
    heartbeat: &mut Heartbeat<'_>,
) -> Option<Tally> {
    let (problem, heuristic, goal) = (sweep.problem, &sweep.heuristic, sweep.problem.goal());
    let memo = heuristic.begin(&root.state);
    let first = Entry::<P, H::Memo> {
        state: root.state,
        memo,
        action: root.action,
        depth: root.depth as u16,
    };
    let (mut stack, mut len) = (vec![first; WINDOW + BATCH], 1);
    let mut parents = [first; BATCH];
    let (mut expanded, mut generated, mut reported): (u64, u64, u64) = (0, 0, 0);
    let (mut next_bound, mut is_blocked, mut batches) = (H::Value::MAX, false, 0_u32);

    while len > 0 {
        let taken = len.min(BATCH);
        len -= taken;
        parents[..taken].copy_from_slice(&stack[len..len + taken]);
        if stack.len() < len + WINDOW {
            stack.resize(len + 2 * WINDOW, first);
        }
        let window: &mut [Entry<P, H::Memo>; WINDOW] = stack[len..].first_chunk_mut()?;
        let mut is_within = |entry: &mut Entry<P, H::Memo>, is_real: bool| {
            let h = heuristic.settle(&mut entry.memo);
            is_blocked |= h.is_none();
            let f = H::Value::of(u32::from(entry.depth)) + h.unwrap_or(H::Value::ZERO);
            let over = std::hint::select_unpredictable(is_real & (f > bound), f, H::Value::MAX);
            next_bound = if over < next_bound { over } else { next_bound };
            is_real & (f <= bound)
        };
        let (mut kept, mut has_goal) = (0, false);
        for parent in &parents[..taken] {
            has_goal |= parent.state == goal;
            for slot in 0..FANOUT {
                let (is_real, action, state) =
                    problem.successor(&parent.state, parent.action, slot);
                let child = &mut window[kept % WINDOW];
                *child = Entry { state, memo: parent.memo, action, depth: parent.depth + 1 };
                generated += u64::from(is_real);
                if H::IS_SLOW {
                    kept += usize::from(is_real);
                } else {
                    heuristic.advance(&mut child.memo, action, &state);
                    kept += usize::from(is_within(child, is_real));
                }
            }
        }
        if H::IS_SLOW {
            let made = std::mem::take(&mut kept);
            for child in &mut window[..made] {
                heuristic.advance(&mut child.memo, child.action, &child.state);
            }
            for i in 0..made {
                let stays = is_within(&mut window[i], true);
                window[kept % WINDOW] = window[i];
                kept += usize::from(stays);
            }
        }
        len += kept;
        expanded += taken as u64;
        batches += 1;
        let is_due = batches.is_multiple_of(BATCHES_PER_HEARTBEAT) || len == 0;
        let is_stopped =
            is_due && !heartbeat(generated - std::mem::replace(&mut reported, generated));
        if has_goal || is_blocked || is_stopped || expanded > budget {
            return None;
        }
    }
    let next_bound = if next_bound < H::Value::MAX { next_bound.into() } else { f64::INFINITY };
    Some(Tally { expanded, generated, next_bound })
}
