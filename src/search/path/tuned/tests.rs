//! Holds each tuned search to the path, the counts and the reason of the plain one.

use std::cell::Cell;
use std::fmt::Debug;
use std::sync::Arc;

use rand::{RngExt, SeedableRng};

use crate::domains::grid::{Grid, GridRoute, Metric, Movement, Terrain, ToGoal};
use crate::domains::tiles::{
    Automaton, Board, Cells, LinearConflict, Packed, Partition, PatternDatabase, PatternTable,
    PrunedTiles, Puzzle, Shape, SlidingTiles, TileCosts, Wide, build_table, random_solvable,
};
use crate::search::path::{
    Batches, FromFn, Heuristic, Path, Problem, Root, SubtreeCounts, TieBreak, Weighted, astar,
    ida_star,
};
use crate::search::{Counts, Limits, Monitor, Rng, Searched};

type Outcome<S> = (Result<Vec<S>, String>, Counts, [Option<f64>; 3]);

fn outcome<P: Problem>(
    limits: Limits,
    search: impl FnOnce(&mut Monitor) -> Searched<Path<P>>,
) -> Outcome<P::State> {
    let mut monitor = Monitor::new(limits, &());
    let found = search(&mut monitor).map(|path| path.states).map_err(|stop| stop.to_string());
    (found, monitor.counts, [monitor.bound, Some(monitor.proved), monitor.estimate])
}

fn max_nodes(nodes: u64) -> Limits {
    Limits { nodes: Some(nodes), ..Limits::default() }
}

/// The same estimates, with no tuned search to offer.
fn plain<P: Problem>(heuristic: &dyn Heuristic<P>) -> impl Heuristic<P> {
    FromFn(|state: &P::State| heuristic.estimate(state))
}

fn check_astar<P: Problem<State: Debug>>(
    problem: &P,
    heuristic: &dyn Heuristic<P>,
    limits: Limits,
) -> Outcome<P::State> {
    let tuned = outcome(limits, |m| heuristic.tuned_astar(problem, m).expect("it has a tuned A*"));
    assert_eq!(
        tuned,
        outcome(limits, |m| astar(problem, &plain(heuristic), TieBreak::Deepest, true, m))
    );
    tuned
}

/// Returns the number of nodes generated.
fn check_ida_star<P: Problem<State: Debug>>(
    problem: &P,
    heuristic: &dyn Heuristic<P>,
    limits: Limits,
) -> u64 {
    assert!(heuristic.batches(problem).is_some());
    let expected = outcome(limits, |m| ida_star(problem, &plain(heuristic), 1, m));
    for threads in [1, 3] {
        assert_eq!(outcome(limits, |m| ida_star(problem, heuristic, threads, m)), expected);
    }
    expected.1.generated
}

fn puzzles(rows: usize, cols: usize, count: usize) -> Vec<Puzzle> {
    let goal = Board::ordered(Shape::new(rows as _, cols as _).unwrap());
    let mut rng = Rng::seed_from_u64(7);
    (0..count).map(|_| random_solvable(&goal, &mut rng)).collect()
}

#[test]
fn tuned_astar_matches_the_plain_one_on_tiles() {
    for puzzle in puzzles(3, 3, 10) {
        let problem = SlidingTiles::<Packed>::new(puzzle);
        let manhattan = TileCosts::manhattan(puzzle.goal());
        assert!(check_astar(&problem, &manhattan, Limits::default()).0.is_ok());
        assert!(
            check_astar(&problem, &TileCosts::misplaced(puzzle.goal()), max_nodes(9)).0.is_err()
        );
    }
}

#[test]
fn tuned_astar_reopens_the_same_states_under_an_inconsistent_heuristic() {
    let mut rng = Rng::seed_from_u64(1);
    let costs: Vec<f64> =
        (0..81).map(|i| if i < 9 { 0.0 } else { rng.random_range(0..6).into() }).collect();
    let heuristic = TileCosts::from_table(9, &costs).unwrap();
    let problem = SlidingTiles::<Packed>::new(puzzles(3, 3, 1)[0]);
    assert!(check_astar(&problem, &heuristic, max_nodes(20_000)).1.reopened > 0);
}

#[test]
fn prefetching_changes_nothing_in_a_search_large_enough_to_use_it() {
    let puzzle = puzzles(4, 4, 1)[0];
    let (problem, heuristic) =
        (SlidingTiles::<Packed>::new(puzzle), TileCosts::manhattan(puzzle.goal()));
    assert!(check_astar(&problem, &heuristic, max_nodes(50_000)).1.reached > Some(80_000));
}

#[test]
fn tuned_astar_matches_the_plain_one_on_grids() {
    let (mut rng, mut solved) = (Rng::seed_from_u64(1), 0);
    for turn in 0..60 {
        let kinds = [Terrain::Wall, Terrain::Wall, Terrain::Water];
        let mut terrain: Vec<_> = (0..900)
            .map(|_| *kinds.get(rng.random_range(0..12)).unwrap_or(&Terrain::Land))
            .collect();
        (terrain[0], terrain[899]) = (Terrain::Land, Terrain::Land);
        let movement = if turn % 2 == 0 { Movement::Diagonal } else { Movement::Straight };
        let grid = Arc::new(Grid::new(30, terrain, movement));
        let (from, to) = (grid.cell(0, 0).unwrap(), grid.cell(29, 29).unwrap());
        let metric = [Metric::Octile, Metric::Manhattan, Metric::StraightLine][turn % 3];
        let found =
            check_astar(&GridRoute::new(grid, from, to), &ToGoal(metric, to), Limits::default());
        solved += usize::from(found.0.is_ok());
    }
    assert!((10..60).contains(&solved), "{solved}");
}

#[test]
fn updating_an_estimate_in_plain_astar_changes_nothing() {
    for puzzle in puzzles(3, 3, 5) {
        let (problem, heuristic) =
            (SlidingTiles::<Packed>::new(puzzle), LinearConflict::new(puzzle.goal()));
        for weight in [1.0, 1.3] {
            let weighted = Weighted::new(&heuristic, weight);
            let search = |h: &dyn Heuristic<_>| {
                outcome(Limits::default(), |m| astar(&problem, h, TieBreak::Fifo, true, m))
            };
            assert_eq!(search(&weighted), search(&plain(&weighted)));
        }
    }
}

fn check_batches_on_tiles<C: Cells + Debug>(puzzle: Puzzle, limits: Limits) -> u64 {
    let (problem, goal) = (SlidingTiles::<C>::new(puzzle), puzzle.goal());
    let patterns = Partition::Blocks(2).patterns(goal).unwrap();
    let monitor = &mut Monitor::new(Limits::default(), &());
    let tables = patterns
        .iter()
        .map(|p| Arc::new(build_table(p, 1, 0.0..1.0, monitor).unwrap()) as PatternTable);
    check_ida_star(&problem, &PatternDatabase::new(goal, &patterns, tables.collect()), limits);
    check_ida_star(&problem, &LinearConflict::new(goal), limits);
    check_ida_star(&problem, &TileCosts::manhattan(goal), limits)
}

/// The goals have the blank anywhere, so some have a mirror and some have none. Tile 3 is in no pattern.
#[test]
fn cached_batches_match_plain_ida_star_and_pruning_keeps_the_path() {
    let monitor = &mut Monitor::new(Limits::default(), &());
    let (mut rng, mut whole, mut pruned) = (Rng::seed_from_u64(3), 0, 0);
    for (rows, cols, count) in [(3, 3, 6), (2, 4, 3), (4, 2, 3), (5, 5, 2), (3, 7, 1)] {
        let automaton = Automaton::new(Shape::new(rows, cols).unwrap(), 7, monitor).unwrap();
        let limits = if rows * cols > 9 { max_nodes(4000) } else { Limits::default() };
        for goal in puzzles(rows, cols, count).iter().map(Puzzle::start) {
            let groups = vec![
                vec![1, 2],
                if rows == cols && rows == 3 { vec![4, 5, 6] } else { vec![4, 7] },
            ];
            let patterns = Partition::of_tiles(groups).unwrap().patterns(goal).unwrap();
            let tables = patterns
                .iter()
                .map(|p| Arc::new(build_table(p, 1, 0.0..1.0, monitor).unwrap()) as PatternTable);
            let database = PatternDatabase::new(goal, &patterns, tables.collect());
            let puzzle = random_solvable(goal, &mut rng);
            let (problem, shorter) =
                (SlidingTiles::<Wide>::new(puzzle), PrunedTiles::new(puzzle, automaton.clone()));
            let nodes = (
                check_ida_star(&problem, &database, limits),
                check_ida_star(&shorter, &database, limits),
            );
            if limits.nodes.is_none() {
                (whole, pruned) = (whole + nodes.0, pruned + nodes.1);
                let path =
                    shorter.unpruned::<Wide>(&ida_star(&shorter, &database, 1, monitor).unwrap());
                assert_eq!(path.states, ida_star(&problem, &database, 1, monitor).unwrap().states);
            }
        }
    }
    assert!(pruned < whole && pruned > 10_000, "{pruned} of {whole}");
}

#[test]
fn batches_match_plain_ida_star_on_tiles() {
    let check = |puzzle| check_batches_on_tiles::<Packed>(puzzle, Limits::default());
    assert!(puzzles(3, 3, 8).into_iter().map(check).max() > Some(3000));
    let few_steps = Limits { steps: Some(19), ..max_nodes(20_000) };
    puzzles(3, 3, 3).into_iter().for_each(|p| _ = check_batches_on_tiles::<Wide>(p, few_steps));
}

#[test]
fn threads_find_the_same_path_and_stop_at_the_same_node() {
    let sizes = puzzles(3, 3, 8).into_iter().map(|puzzle| {
        let weak = TileCosts::misplaced(puzzle.goal());
        check_ida_star(&SlidingTiles::<Packed>::new(puzzle), &weak, max_nodes(120_000))
    });
    assert!(sizes.max() > Some(100_000));
    assert!(check_batches_on_tiles::<Packed>(puzzles(4, 4, 1)[0], max_nodes(60_000)) > 100_000);
}

/// Steps of 1, 5 and 25 round a ring of 31, at uneven costs, to a goal off the ring that only one
/// dear step reaches. Unlike sliding tiles, it has short cycles.
struct Ring {
    subtrees_counted: Cell<u64>,
}

const RING_GOAL: u32 = 99;

impl Problem for Ring {
    type State = u32;
    type Action = f64;
    type Cost = f64;

    fn start(&self) -> u32 {
        0
    }

    fn is_goal(&self, &state: &u32) -> Searched<bool> {
        Ok(state == RING_GOAL)
    }

    fn successors(
        &self,
        &state: &u32,
        _: Option<f64>,
        mut visit: impl FnMut(f64, u32),
    ) -> Searched<()> {
        for (cost, step) in [(1.0, 1), (1.5, 5), (1.0, 25)] {
            visit(cost, (state + step) % 31);
        }
        if state == 17 {
            visit(6.0, RING_GOAL);
        }
        Ok(())
    }

    fn cost(&self, cost: f64) -> f64 {
        cost
    }
}

impl Heuristic<Ring> for Ring {
    fn estimate(&self, _: &u32) -> Searched<f64> {
        Ok(0.0)
    }

    fn batches<'a>(&'a self, _: &'a Ring) -> Option<Box<dyn Batches<Ring> + 'a>> {
        Some(Box::new(self))
    }
}

impl Ring {
    /// Counts below the last state of `path`; `None` if there is a goal.
    fn descend(
        &self,
        path: &mut Vec<u32>,
        g: f64,
        bound: f64,
        counts: &mut SubtreeCounts,
    ) -> Option<()> {
        let (state, mut children) = (*path.last().filter(|&&s| s != RING_GOAL)?, Vec::new());
        self.successors(&state, None, |cost, next| children.push((g + cost, next))).ok()?;
        counts.expanded += 1;
        counts.generated += children.len() as u64;
        children.retain(|(_, next)| !path.contains(next));
        for (g, next) in children {
            if g > bound {
                counts.next_bound = counts.next_bound.min(g);
            } else {
                path.push(next);
                self.descend(path, g, bound, counts)?;
                path.pop();
            }
        }
        Some(())
    }
}

impl Batches<Ring> for &Ring {
    fn count(
        &self,
        roots: &[Root<Ring>],
        bound: f64,
        _: usize,
        _: &mut Monitor,
    ) -> Searched<Vec<SubtreeCounts>> {
        let count = |root: &Root<Ring>| {
            let mut path = [&root.ancestors[..], &[root.state]].concat();
            let mut counts = SubtreeCounts {
                expanded: 0,
                dead_ends: false,
                generated: 0,
                next_bound: f64::INFINITY,
            };
            self.subtrees_counted.update(|n| n + 1);
            self.descend(&mut path, root.g, bound, &mut counts).map(|()| counts)
        };
        Ok(roots.iter().map_while(count).collect())
    }
}

#[test]
fn a_problem_with_cycles_and_uneven_costs_can_bring_its_own_batches() {
    let ring = Ring { subtrees_counted: Cell::new(0) };
    assert!(check_ida_star(&ring, &ring, Limits::default()) > 30_000);
    assert!(ring.subtrees_counted.get() > 100);
}
