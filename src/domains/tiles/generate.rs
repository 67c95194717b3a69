//! Random puzzles.

use foldhash::{HashMap, HashSet};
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
/// It fails with `Stop::Exhausted` if no board is that far, and with `Stop::LocalMinimum` if walk
/// after walk ends short of it.
pub(crate) fn boards_at_depth(
    goal: &Board,
    depth: usize,
    count: usize,
    rng: &mut Rng,
    monitor: &mut Monitor,
) -> Searched<Vec<Puzzle>> {
    if depth > depth_bound(goal) {
        Err(Stop::Exhausted)
    } else if goal.shape().len() <= Packed::CAPACITY {
        at_depth::<Packed>(goal, depth, count, rng, monitor)
    } else {
        at_depth::<Wide>(goal, depth, count, rng, monitor)
    }
}

/// The longest of the shortest solutions when the goal's blank is in a corner, by the board's short
/// and long side (Korf, "Linear-time disk-based implicit graph search", 2008).
const RADII: [([usize; 2], usize); 7] = [
    ([2, 5], 55),
    ([2, 6], 80),
    ([2, 7], 108),
    ([2, 8], 140),
    ([3, 4], 53),
    ([3, 5], 84),
    ([4, 4], 80),
];

/// No board is further than this from the goal.
fn depth_bound(goal: &Board) -> usize {
    let shape = goal.shape();
    let (rows, cols, len) = (shape.rows(), shape.cols(), shape.len());
    let corners = [0, cols - 1, len - cols, len - 1];
    let to_corner = corners.map(|corner| shape.distance(goal.blank(), corner)).into_iter().min();
    match RADII.iter().find(|known| known.0 == [rows.min(cols), rows.max(cols)]) {
        Some((_, radius)) => radius + to_corner.unwrap_or(0) as usize,
        // Placing the tiles one by one takes fewer moves than this.
        None => 10 * len * (rows + cols),
    }
}

/// Walks that go deeper than this on a board of so few cells often end short, so there it pays to
/// list the depth of every board.
const LISTED_CELLS: usize = 10;
const LISTED_FROM_DEPTH: usize = 40;

/// How many walks in a row may end short, unless a board at the depth is known to exist.
const MAX_FAILED_WALKS: usize = 10_000;

fn at_depth<C: Cells>(
    goal: &Board,
    depth: usize,
    count: usize,
    rng: &mut Rng,
    monitor: &mut Monitor,
) -> Searched<Vec<Puzzle>> {
    let (layer, layer_depth) = deepest_layer::<C>(goal, depth, monitor)?;
    let heuristic = LinearConflict::new(goal);
    let is_listed = goal.shape().len() <= LISTED_CELLS && depth > LISTED_FROM_DEPTH;
    let depths = is_listed.then(|| all_depths::<C>(goal, depth, monitor)).transpose()?;
    let (mut puzzles, mut failed_walks) = (Vec::new(), 0);
    while puzzles.len() < count {
        monitor.pulse()?;
        let mut board = Some(layer[rng.random_range(0..layer.len())].unpack(goal.shape()));
        for distance in layer_depth..depth {
            let mut neighbors: Vec<Board> =
                board.take().iter().flat_map(Board::neighbors).collect();
            neighbors.shuffle(rng);
            for next in neighbors {
                let problem = SlidingTiles::<C>::new(Puzzle::between(next, *goal));
                let moves = match &depths {
                    Some(depths) => depths[&problem.start()].into(),
                    None => ida_star(&problem, &heuristic, 1, monitor)?.actions.len(),
                };
                if moves > distance {
                    board = Some(next);
                    break;
                }
            }
        }
        failed_walks = if board.is_some() || is_listed { 0 } else { failed_walks + 1 };
        if failed_walks == MAX_FAILED_WALKS {
            return Err(Stop::LocalMinimum);
        }
        puzzles.extend(board.map(|start| Puzzle::between(start, *goal)));
    }
    Ok(puzzles)
}

/// The depth of every board up to `depth`. It fails if there is none at that depth.
fn all_depths<C: Cells>(
    goal: &Board,
    depth: usize,
    monitor: &mut Monitor,
) -> Searched<HashMap<C, u8>> {
    let problem = SlidingTiles::<C>::new(Puzzle::between(*goal, *goal));
    let (mut depths, mut layer) =
        (HashMap::from_iter([(problem.start(), 0)]), vec![problem.start()]);
    for reached in 1..=depth as u8 {
        for state in std::mem::take(&mut layer) {
            monitor.pulse()?;
            problem.successors(&state, None, |_, next| {
                depths.entry(next).or_insert_with(|| {
                    layer.push(next);
                    reached
                });
            })?;
        }
    }
    if layer.is_empty() { Err(Stop::Exhausted) } else { Ok(depths) }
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
