//! IDA*'s subtrees without a goal, counted by compiled rules on any number of threads.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::rc::Rc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU64, AtomicUsize};

use super::contour::{self, Child, CompiledRules};
use crate::script::rules::function::Function;
use crate::script::rules::part::Part;
use crate::script::rules::problem::RunningProblem;
use crate::search::path::{Batches, Root, SubtreeCounts};
use crate::search::{Monitor, Searched, in_parallel};

pub(in crate::script::rules) struct CompiledBatches<'p, 'a> {
    problem: &'p RunningProblem<'a>,
    heuristic: &'p [Part<Rc<Function<'a>>>],
    /// What the last count learnt before it failed. IDA* now enters that subtree and asks for these in turn, so
    /// nothing is searched twice.
    known: RefCell<VecDeque<Child>>,
}

impl<'p, 'a> CompiledBatches<'p, 'a> {
    /// `None` if some function must be interpreted, or draws random numbers.
    pub(in crate::script::rules) fn new(
        problem: &'p RunningProblem<'a>,
        heuristic: &'p [Part<Rc<Function<'a>>>],
    ) -> Option<Self> {
        Some(Self { problem, heuristic, known: RefCell::default() }).filter(Self::may_serve)
    }

    /// Whether each function is compiled and draws no random numbers, or is yet to be compiled.
    fn may_serve(&self) -> bool {
        let rules = &self.problem.rules;
        let mut functions = self
            .heuristic
            .iter()
            .filter_map(Part::function)
            .chain([&rules.successors])
            .chain(&rules.is_goal);
        functions.all(|function| function.repeatable().is_some() || function.awaits_code())
    }

    fn code(&self) -> Option<CompiledRules> {
        let heuristic =
            self.heuristic.iter().map(|part| part.map(|function| function.repeatable()));
        Some(CompiledRules {
            rules: self.problem.rules.map(|function| function.repeatable())?,
            pruning: self.problem.pruning.get().cloned(),
            heuristic: heuristic.collect::<Option<_>>()?,
        })
    }
}

impl<'a> Batches<RunningProblem<'a>> for CompiledBatches<'_, 'a> {
    fn accepts(&self, _: f64, max_steps: Option<u64>) -> bool {
        max_steps.is_none() && self.may_serve()
    }

    fn count(
        &self,
        roots: &[Root<RunningProblem<'a>>],
        bound: f64,
        threads: usize,
        monitor: &mut Monitor,
    ) -> Searched<Vec<SubtreeCounts>> {
        let known = &mut *self.known.borrow_mut();
        match (roots, known.pop_front()) {
            ([root], Some(child)) if root.depth == child.depth => {
                return Ok(Vec::from_iter(child.counts));
            }
            _ => known.clear(),
        }
        let Some(code) = &self.code() else { return Ok(Vec::new()) };
        let budget = monitor.limits.nodes.map_or(u64::MAX, |limit| limit - monitor.counts.expanded);
        let (first_failure, spent) = (AtomicUsize::new(usize::MAX), AtomicU64::new(0));
        let mut counts: Vec<Result<SubtreeCounts, Vec<Child>>> = vec![Err(Vec::new()); roots.len()];
        let histories: Vec<_> =
            roots.iter().map(|it| self.problem.history(Some(it.action))).collect();
        let tasks = roots
            .iter()
            .zip(&mut counts)
            .enumerate()
            .take_while(|(index, _)| *index < first_failure.load(Relaxed));
        in_parallel(threads, tasks, monitor, |(index, (root, counts)), heartbeat| {
            let heartbeat = RefCell::new(heartbeat);
            let heartbeat =
                |nodes: u64| heartbeat.borrow_mut()(nodes) && index < first_failure.load(Relaxed);
            let path: Vec<&[u8]> =
                root.ancestors.iter().chain([&root.state]).map(|state| state.packed()).collect();
            let budget = budget.saturating_sub(spent.load(Relaxed));
            *counts = contour::count(&contour::SubtreeTask {
                code,
                path: &path,
                history: histories[index],
                g: root.g,
                bound,
                budget,
                heartbeat: &heartbeat,
            });
            match counts {
                Ok(counts) => drop(spent.fetch_add(counts.expanded, Relaxed)),
                Err(_) => drop(first_failure.fetch_min(index, Relaxed)),
            }
        })?;
        if let ([Err(children)], 1) = (&counts[..], threads) {
            known.extend(children);
        }
        Ok(counts.into_iter().map_while(Result::ok).collect())
    }
}
