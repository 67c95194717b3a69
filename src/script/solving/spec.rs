//! A search as plain data.

use super::heuristic::{BuiltIn, Heuristic};
use crate::script::interface::Options;
use crate::script::interface::option::{self, Cooling, GivenSchedule, Ties};
use crate::script::runtime::{Fallible, fail};
use crate::search::Limits;
use crate::search::path::{GoalTest, TieBreak};

/// An algorithm, `M`, and all its settings. It holds no script value, so any thread can use it.
/// `interface::option` says what each setting means.
#[derive(Clone, Copy)]
pub(crate) struct SearchSpec<M> {
    pub(crate) method: M,
    pub(crate) limits: Limits,
    /// Whether the call names a heuristic, and whether a user's function is part of it.
    pub(crate) has_heuristic: bool,
    pub(crate) is_heuristic_scripted: bool,
    pub(crate) weight: Option<f64>,
    /// The option `tie_break` as it was given, and the order that a frontier then has.
    pub(crate) ties: Option<Ties>,
    pub(crate) tie_break: TieBreak,
    pub(crate) goal_test: GoalTest,
    pub(crate) tree_search: bool,
    pub(crate) preferred: bool,
    pub(crate) reopen: bool,
    pub(crate) prune: bool,
    pub(crate) width: Option<usize>,
    pub(crate) threads: Option<usize>,
    pub(crate) sideways: u64,
    pub(crate) escape: bool,
    pub(crate) tenure: usize,
    pub(crate) restarts: u64,
    pub(crate) t0: Option<f64>,
    pub(crate) cooling: Cooling,
    pub(crate) population: usize,
    pub(crate) mutation: f64,
    pub(crate) trace: bool,
}

impl<M> SearchSpec<M> {
    pub(super) fn read(
        method: M,
        heuristic: Option<&Heuristic>,
        options: &Options,
    ) -> Fallible<Self> {
        let ties = options.get(&option::tie_break)?;
        Ok(Self {
            method,
            limits: limits(options)?,
            has_heuristic: heuristic.is_some(),
            is_heuristic_scripted: heuristic.is_some_and(Heuristic::is_scripted),
            tenure: options.get(&option::tenure)?,
            weight: options.get(&option::weight)?,
            ties,
            tie_break: if let Some(Ties::ByNode(order)) = ties {
                order
            } else {
                TieBreak::default()
            },
            goal_test: options.get(&option::goal_test)?,
            tree_search: options.get(&option::tree_search)?,
            preferred: preferred(heuristic, options)?,
            reopen: options.get(&option::reopen)?,
            prune: options.get(&option::prune)?,
            width: options.get(&option::width)?.map(|width| width as usize),
            threads: options.get(&option::threads)?.map(|threads| threads as usize),
            sideways: options.get(&option::sideways)?,
            escape: options.get(&option::escape)?,
            restarts: options.get(&option::restarts)?,
            t0: options.get(&option::t0)?,
            cooling: match options.get(&option::schedule)? {
                GivenSchedule::Named(cooling) => cooling,
                GivenSchedule::Function(_) => Cooling::default(),
            },
            population: options.get(&option::population)?,
            mutation: options.get(&option::mutation)?,
            trace: options.get(&option::trace)?,
        })
    }
}

fn preferred(heuristic: Option<&Heuristic>, options: &Options) -> Fallible<bool> {
    if !options.get(&option::preferred)? {
        return Ok(false);
    }
    if !matches!(heuristic.map(Heuristic::unnamed), Some(Heuristic::BuiltIn(BuiltIn::HFf))) {
        return fail(
            "the option `preferred` needs the heuristic `h_ff`, which says what to prefer",
        );
    }
    if options.get(&option::tie_break)?.is_some() || options.get(&option::tree_search)? {
        return fail(
            "with `preferred`, the options `tie_break` and `tree_search` would be ignored",
        );
    }
    Ok(true)
}

pub(crate) fn limits(options: &Options) -> Fallible<Limits> {
    Ok(Limits {
        steps: options.get(&option::max_steps)?,
        nodes: options.get(&option::max_nodes)?,
        seconds: options.get(&option::max_seconds)?,
    })
}
