//! The exact solver: null-window negamax over the moves that do not lose at once. The method and
//! the scores follow Pascal Pons's tutorial, "Solving Connect 4: how to build a perfect AI".
//!
//! A score is for the player to move: 0 for a draw, else 22 less the stones that the winner has
//! played at the end, negative if the mover loses.

use std::cmp::Reverse;

use super::bits::{self, CELLS, COLS};
use super::follow_up;
use super::position::Position;
use super::table::{BoundsTable, Key};
use crate::search::{Monitor, Searched};

const CENTRE_FIRST: [usize; COLS] = [3, 2, 4, 1, 5, 0, 6];

/// The score of the player to move, if they win with that move.
fn win_now(stones: i32) -> i32 {
    (CELLS + 1 - stones) / 2
}

/// A position, and what its parent has already worked out about it.
#[derive(Clone, Copy, Default)]
struct Node {
    position: Position,
    key: Key,
    /// The empty cells that would complete a line for the player who has just moved.
    threats: u64,
    /// How good that move looks.
    promise: i32,
}

/// The bounds in its table hold in any game, so one solver can be reused for many positions.
pub(crate) struct Solver {
    table: BoundsTable,
}

impl Solver {
    /// `bytes`, the size of its table, must be a power of two and at least 32.
    pub(crate) fn new(bytes: usize) -> Self {
        Self { table: BoundsTable::new(bytes) }
    }

    /// The score, and the columns (from 1) of best play to the end. Neither depends on what the
    /// table holds. Every position below the root counts as generated each time that it is
    /// searched, but for those searched only for the line beyond its first move.
    pub(crate) fn solve(
        &mut self,
        mut position: Position,
        monitor: &mut Monitor,
    ) -> Searched<(i32, Vec<usize>)> {
        if position.is_over() {
            let lost = bits::has_four(position.other());
            return Ok((if lost { -win_now(position.stones() - 1) } else { 0 }, Vec::new()));
        }
        let (score, mut cell) = self.choose(position, None, monitor)?;
        let (counts, mut line, mut known) = (monitor.counts, Vec::new(), score);
        loop {
            line.push(bits::column_of(cell) + 1);
            position = position.with(cell);
            if position.is_over() {
                monitor.counts = counts;
                return Ok((score, line));
            }
            (known, cell) = self.choose(position, Some(-known), monitor)?;
        }
    }

    /// The score of a game that goes on, unless it is `known`, and the cell of a move that has it.
    fn choose(
        &mut self,
        position: Position,
        known: Option<i32>,
        monitor: &mut Monitor,
    ) -> Searched<(i32, u64)> {
        let (filled, stones) = (position.filled, position.stones());
        let playable = bits::playable(filled);
        let wins = playable & bits::threats(position.own, filled);
        if wins != 0 {
            return Ok((win_now(stones), bits::lowest(wins)));
        }
        let threats = bits::threats(position.other(), filled);
        let safe = safe_moves(filled, threats);
        if safe == 0 {
            let blocks = playable & threats;
            let cell = bits::lowest(if blocks == 0 { playable } else { blocks });
            return Ok((-win_now(stones + 1), cell));
        }

        let mut children = [Node::default(); COLS];
        let children = self.expand(position, stones, safe, &mut children);
        let widest = (-win_now(stones + 3), win_now(stones + 2));
        let (mut lower, mut upper) = known.map_or(widest, |score| (score - 1, score));
        let mut best = 0;
        while lower < upper {
            let target = next_target(lower, upper);
            monitor.bound = Some(target.into());
            match self.best_of(children, stones, target, monitor)? {
                (score, Some(index)) => (lower, best) = (score, index),
                (score, None) => upper = score,
            }
        }
        Ok((lower, children[best].position.filled ^ filled))
    }

    /// A lower bound on the score that is at least `target`, or an upper bound that is less. The
    /// mover must have no win on this move.
    fn test(
        &mut self,
        node: &Node,
        stones: i32,
        target: i32,
        monitor: &mut Monitor,
    ) -> Searched<i32> {
        monitor.counts.generated += 1;
        let position = node.position;
        let safe = safe_moves(position.filled, node.threats);
        if safe == 0 {
            return Ok(-win_now(stones + 1));
        }
        if stones >= CELLS - 2 {
            return Ok(0);
        }
        let known = self.table.bounds(node.key);
        let lower = known.0.max(-win_now(stones + 3));
        let mut upper = known.1.min(win_now(stones + 2));
        if lower >= target {
            return Ok(lower);
        }
        if upper >= target && target >= 0 && node.threats & safe == 0 {
            let ceiling = follow_up::ceiling(position, node.threats, stones % 2 == 0);
            upper = upper.min(ceiling.unwrap_or(upper));
        }
        if upper < target {
            return Ok(upper);
        }

        monitor.pulse()?;
        let before = monitor.counts.generated;
        let mut children = [Node::default(); COLS];
        let children = self.expand(position, stones, safe, &mut children);
        // A child that is already settled spares the search of those before it.
        let mut assured = children[1..].iter().map(|child| -self.table.bounds(child.key).1);
        let score = match assured.find(|&score| score >= target) {
            Some(score) => score,
            None => self.best_of(children, stones, target, monitor)?.0,
        };
        let bounds = if score >= target { (score, upper) } else { (lower, score) };
        self.table.put(node.key, bounds, monitor.counts.generated - before);
        Ok(score)
    }

    /// As `test`, for the parent of `children`; and the first of them to reach the target.
    #[inline]
    fn best_of(
        &mut self,
        children: &[Node],
        stones: i32,
        target: i32,
        monitor: &mut Monitor,
    ) -> Searched<(i32, Option<usize>)> {
        let mut best = i32::MIN;
        for (index, child) in children.iter().enumerate() {
            best = best.max(-self.test(child, stones + 1, 1 - target, monitor)?);
            if best >= target {
                return Ok((best, Some(index)));
            }
        }
        Ok((best, None))
    }

    /// The positions after `moves`, the most promising first.
    #[inline]
    fn expand<'a>(
        &self,
        position: Position,
        stones: i32,
        moves: u64,
        children: &'a mut [Node; COLS],
    ) -> &'a mut [Node] {
        // A stone under a threat of one's own lets the opponent fill it.
        let spoilers = bits::threats(position.own, position.filled) >> 1;
        let mut len = 0;
        for cell in CENTRE_FIRST.map(|col| moves & bits::column(col)) {
            if cell != 0 {
                let position = position.with(cell);
                let key = Key::of(position, stones + 1);
                self.table.prefetch(key);
                let threats = bits::threats(position.other(), position.filled);
                let promise = match safe_moves(position.filled, threats) {
                    0 => i32::MAX,
                    _ => threats.count_ones() as i32 - 2 * i32::from(cell & spoilers != 0),
                };
                children[len] = Node { position, key, threats, promise };
                len += 1;
            }
        }
        children[..len].sort_by_key(|child| Reverse(child.promise));
        &mut children[..len]
    }
}

/// The moves after which the opponent, who has these `threats`, cannot win at once.
#[inline]
fn safe_moves(filled: u64, threats: u64) -> u64 {
    let playable = bits::playable(filled);
    let moves = match playable & threats {
        0 => playable,
        forced if forced.is_power_of_two() => forced,
        _ => 0,
    };
    moves & !(threats >> 1)
}

/// The next score to test for, above `lower` and at most `upper`. Tests far from 0 only ask about
/// quick wins, so they are cheap and go first.
fn next_target(lower: i32, upper: i32) -> i32 {
    let middle = lower + (upper - lower) / 2;
    (1 + if middle <= 0 { middle.min(lower / 2) } else { middle.max(upper / 2) }).min(upper)
}
