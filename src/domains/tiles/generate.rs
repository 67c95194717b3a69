//! Random puzzles.

use foldhash::HashSet;
use rand::RngExt;
use rand::seq::SliceRandom;

use super::board::Board;
use super::cells::{Cells, Packed, Wide};
use super::heuristics::LinearConflict;
use super::problem::SlidingTiles;
use super::puzzle::Puzzle;
use crate::search::path::{Problem, ida_star};
use crate::search::{Monitor, Rng, Searched, Stop};

/// A puzzle whose start is uniform over the boards that can reach `goal`.
pub(crate) fn random_solvable(goal: &Board, rng: &mut Rng) -> Puzzle {
    let mut tiles = goal.tiles().to_vec();
    loop {
        tiles.shuffle(rng);
        let puzzle = Puzzle::between(Board::from_fn(goal.shape(), |cell| tiles[cell]), *goal);
        if puzzle.is_solvable() {
            return puzzle;
        }
    }
}

/// The most boards at one depth that are listed in full.
const LAYER_LIMIT: usize = 200_000;

/// Puzzles whose shortest solutions have exactly `depth` moves.
///
/// They are uniform over the boards at that depth where those are few enough to list. Beyond that
/// each is the end of a random walk, every move of which is proved to lead away from the goal.
/// It fails with `Stop::Exhausted` if no board is that far.
pub(crate) fn boards_at_depth(
    goal: &Board,
    depth: usize,
    count: usize,
    rng: &mut Rng,
    monitor: &mut Monitor,
) -> Searched<Vec<Puzzle>> {
    if goal.shape().len() <= Packed::CAPACITY {
        at_depth::<Packed>(goal, depth, count, rng, monitor)
    } else {
        at_depth::<Wide>(goal, depth, count, rng, monitor)
    }
}

fn at_depth<C: Cells>(
    goal: &Board,
    depth: usize,
    count: usize,
    rng: &mut Rng,
    monitor: &mut Monitor,
) -> Searched<Vec<Puzzle>> {
    let (layer, layer_depth) = deepest_layer::<C>(goal, depth, monitor)?;
    let heuristic = LinearConflict::new(goal);
    let mut puzzles = Vec::new();
    while puzzles.len() < count {
        monitor.pulse()?;
        let mut board = Some(layer[rng.random_range(0..layer.len())].unpack(goal.shape()));
        for distance in layer_depth..depth {
            let mut neighbors: Vec<Board> =
                board.take().iter().flat_map(Board::neighbors).collect();
            neighbors.shuffle(rng);
            for next in neighbors {
                let problem = SlidingTiles::<C>::new(Puzzle::between(next, *goal));
                if ida_star(&problem, &heuristic, 1, monitor)?.actions.len() > distance {
                    board = Some(next);
                    break;
                }
            }
        }
        puzzles.extend(board.map(|start| Puzzle::between(start, *goal)));
    }
    Ok(puzzles)
}

/// All the boards at `depth`, or at the greatest depth before it that can be listed.
fn deepest_layer<C: Cells>(
    goal: &Board,
    depth: usize,
    monitor: &mut Monitor,
) -> Searched<(Vec<C>, usize)> {
    let problem = SlidingTiles::<C>::new(Puzzle::between(*goal, *goal));
    let (mut before, mut layer) = (Vec::new(), vec![problem.start()]);
    for reached in 0..depth {
        if layer.len() > LAYER_LIMIT / 2 {
            return Ok((layer, reached));
        }
        // Every move changes the depth by one, so a neighbour is in the layer before or the next.
        let mut seen: HashSet<C> = before.into_iter().collect();
        let mut next = Vec::new();
        for state in &layer {
            monitor.pulse()?;
            problem.successors(state, None, |_, s| next.extend(seen.insert(s).then_some(s)))?;
        }
        if next.is_empty() {
            return Err(Stop::Exhausted);
        }
        (before, layer) = (layer, next);
    }
    Ok((layer, depth))
}
