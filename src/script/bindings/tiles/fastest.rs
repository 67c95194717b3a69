//! How `solve` goes about a puzzle.
//!
//! No one knows beforehand how hard a puzzle is. So each heuristic gets about as much time as the
//! next one's tables would take to build, and the whole takes at most a few times what the best
//! choice would have. IDA* finds the same path with any of them.

use std::sync::Arc;

use super::patterns::{fits, load};
use crate::domains::tiles::{
    Cells, LinearConflict, Partition, PatternDatabase, SlidingTiles, TileCosts,
};
use crate::script::interface::Call;
use crate::search::path::{Heuristic, Path, ida_star};
use crate::search::{Limit, Monitor, Searched, Stop};

/// About how many entries are built in the time of one expansion.
const ENTRIES_PER_EXPANSION: f64 = 4.0;
/// And how many are read from the disk.
const STORED_ENTRIES_PER_EXPANSION: f64 = 1000.0;

pub(super) fn solve<C: Cells>(
    problem: &SlidingTiles<C>,
    threads: usize,
    call: &Call,
    monitor: &mut Monitor,
) -> Searched<Path<SlidingTiles<C>>> {
    let (goal, tables) = (problem.puzzle().goal(), &call.session.tables);
    let mut choices: Vec<_> = Partition::by_strength(goal.shape())
        .iter()
        .filter_map(|partition| partition.patterns(goal).ok())
        .collect();
    choices.retain(|patterns| call.session.has_room(tables.bytes_needed(patterns) as usize));
    // There is no use in a weaker heuristic than one that costs nothing to have.
    let ready = choices.iter().rposition(|patterns| tables.missing_entries(patterns) == 0.0);
    let mut database: Option<Arc<PatternDatabase>> = None;
    for next in &choices[ready.unwrap_or(0)..] {
        if !tables.are_loaded(next) {
            let stored = next.iter().map(|pattern| pattern.entries()).sum::<f64>()
                / STORED_ENTRIES_PER_EXPANSION;
            let budget = (stored + tables.missing_entries(next) / ENTRIES_PER_EXPANSION) as u64;
            let found = match &database {
                Some(database) => attempt(problem, database, budget, threads, monitor)?,
                None => attempt(problem, &TileCosts::manhattan(goal), budget, threads, monitor)?,
            };
            if let Some(path) = found {
                return Ok(path);
            }
        }
        if fits(next, call.session) {
            database = Some(Arc::new(load(goal, next, call, monitor)?));
        }
    }
    match database {
        Some(database) => ida_star(problem, &database, threads, monitor),
        None => ida_star(problem, &LinearConflict::new(goal), threads, monitor),
    }
}

/// `None` if the budget of expansions ran out before any of the user's limits.
fn attempt<C: Cells>(
    problem: &SlidingTiles<C>,
    heuristic: &impl Heuristic<SlidingTiles<C>>,
    budget: u64,
    threads: usize,
    monitor: &mut Monitor,
) -> Searched<Option<Path<SlidingTiles<C>>>> {
    let (users, own) = (monitor.limits.nodes, monitor.counts.expanded + budget);
    monitor.limits.nodes = Some(users.map_or(own, |users| users.min(own)));
    let found = ida_star(problem, heuristic, threads, monitor);
    monitor.limits.nodes = users;
    match found {
        Err(Stop::Limit(Limit::Nodes(limit))) if users != Some(limit) => Ok(None),
        found => found.map(Some),
    }
}
