//! The rules of `arrays.rhai`, written plainly in Rust: a fixed-size array is copied for each
//! successor, the heuristic is worked out afresh, and each search has a loop of its own.

use std::collections::{HashMap, VecDeque};

use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

/// A puzzle whose goal is 0 to N - 1 in order.
pub(crate) trait Puzzle<const N: usize> {
    fn successors(state: &[i8; N], visit: impl FnMut([i8; N]));

    fn estimate(state: &[i8; N]) -> i32;

    /// The length of a shortest solution, by IDA* that never steps straight back.
    fn ida_star(start: [i8; N]) -> i32 {
        let mut bound = Self::estimate(&start);
        loop {
            let mut next_bound = i32::MAX;
            if Self::search(&start, &start, 0, bound, &mut next_bound) {
                return bound;
            }
            bound = next_bound;
        }
    }

    fn search(state: &[i8; N], parent: &[i8; N], g: i32, bound: i32, next_bound: &mut i32) -> bool {
        let mut is_solved = *state == std::array::from_fn(|i| i as i8);
        Self::successors(state, |next| {
            if !is_solved && next != *parent {
                match g + 1 + Self::estimate(&next) {
                    f if f <= bound => {
                        is_solved = Self::search(&next, state, g + 1, bound, next_bound)
                    }
                    f => *next_bound = f.min(*next_bound),
                }
            }
        });
        is_solved
    }
}

pub(crate) struct Pancakes;

impl Puzzle<24> for Pancakes {
    fn successors(stack: &[i8; 24], mut visit: impl FnMut([i8; 24])) {
        for n in 2..=24 {
            let mut flipped = *stack;
            flipped[..n].reverse();
            visit(flipped);
        }
    }

    fn estimate(stack: &[i8; 24]) -> i32 {
        (0..24)
            .map(|i| i32::from((stack[i] - if i + 1 < 24 { stack[i + 1] } else { 24 }).abs() > 1))
            .sum()
    }
}

pub(crate) struct Tiles;

impl Puzzle<16> for Tiles {
    fn successors(tiles: &[i8; 16], mut visit: impl FnMut([i8; 16])) {
        let blank = tiles.iter().position(|&tile| tile == 0).expect("there is a blank");
        for (is_open, way) in
            [(blank >= 4, -4), (blank % 4 > 0, -1), (blank % 4 < 3, 1), (blank < 12, 4)]
        {
            if is_open {
                let mut moved = *tiles;
                moved.swap(blank, blank.wrapping_add_signed(way));
                visit(moved);
            }
        }
    }

    fn estimate(tiles: &[i8; 16]) -> i32 {
        let mut total = 0;
        for (cell, tile) in (0..).zip(tiles.map(i32::from)) {
            if tile != 0 {
                total += i32::abs(tile / 4 - cell / 4) + i32::abs(tile % 4 - cell % 4);
            }
        }
        total
    }
}

pub(crate) struct TopSpin;

impl Puzzle<12> for TopSpin {
    fn successors(ring: &[i8; 12], mut visit: impl FnMut([i8; 12])) {
        for first in 0..12 {
            let mut spun = *ring;
            for i in 0..4 {
                spun[(first + i) % 12] = ring[(first + 3 - i) % 12];
            }
            visit(spun);
        }
    }

    fn estimate(ring: &[i8; 12]) -> i32 {
        let gaps = (0..12).map(|i| (ring[i] - ring[(i + 1) % 12]).abs());
        (gaps.filter(|&gap| gap != 1 && gap != 11).count() as i32 + 1) / 2
    }
}

/// The fewest moves for ten disks on four pegs, by breadth-first search.
pub(crate) fn hanoi() -> usize {
    let (mut parents, mut frontier) =
        (HashMap::from([([0_u8; 10], None)]), VecDeque::from([[0_u8; 10]]));
    while let Some(pegs) = frontier.pop_front().filter(|pegs| *pegs != [3; 10]) {
        let mut top = [99; 4];
        for disk in (0..10).rev() {
            top[usize::from(pegs[disk])] = disk;
        }
        for from in 0..4 {
            for to in (0..4).filter(|&to| top[from] < top[to]) {
                let mut moved = pegs;
                moved[top[from]] = to as u8;
                parents.entry(moved).or_insert_with(|| {
                    frontier.push_back(moved);
                    Some(pegs)
                });
            }
        }
    }
    std::iter::successors(parents[&[3; 10]], |state| parents[state]).count()
}

fn length(tour: &[u16], table: &[Vec<i64>]) -> i64 {
    (0..tour.len())
        .map(|i| table[usize::from(tour[(i + tour.len() - 1) % tour.len()])][usize::from(tour[i])])
        .sum()
}

/// The length of the last tour of annealing by 2-opt. The two generators are seeded as those of a
/// search with `seed: 1` are, so that it makes the very same moves.
pub(crate) fn salesman<const N: usize, const BY_DELTA: bool>(
    table: &[Vec<i64>],
    steps: u64,
    t0: f64,
) -> i64 {
    let (mut search, mut rules) =
        (Xoshiro256PlusPlus::seed_from_u64(1), Xoshiro256PlusPlus::seed_from_u64(!1));
    let mut tour: [u16; N] = std::array::from_fn(|i| i as u16);
    let mut value = length(&tour, table);
    for step in 0..steps {
        let t = t0 * (1.0 - step as f64 / steps as f64);
        let from = rules.random_range(1..N as i64 - 1);
        let (from, to) = (from as usize, rules.random_range(from + 2..N as i64 + 1) as usize);
        let mut accepts =
            |change: i64| change <= 0 || search.random::<f64>() < (-change as f64 / t).exp();
        if BY_DELTA {
            let [a, b, c, d] =
                [from - 1, from, to - 1, to % N].map(|place| usize::from(tour[place]));
            let change = table[a][c] + table[b][d] - table[a][b] - table[c][d];
            if accepts(change) {
                tour[from..to].reverse();
                value += change;
            }
        } else {
            let mut next = tour;
            next[from..to].reverse();
            let next_value = length(&next, table);
            if accepts(next_value - value) {
                (tour, value) = (next, next_value);
            }
        }
    }
    value
}

type Board = [i8; 45];

fn dropped(mut s: Board, col: i32) -> Board {
    let (at, who) = (|r: i32, c: i32| (r * 7 + c) as usize, s[42]);
    let row = (0..).find(|&row| s[at(row, col)] == 0).expect("the column is open");
    s[at(row, col)] = who;
    for way in [[0, 1], [1, 0], [1, 1], [1, -1]] {
        let mut line = 1;
        for sign in [1, -1] {
            let (mut r, mut c) = (row + sign * way[0], col + sign * way[1]);
            while (0..6).contains(&r) && (0..7).contains(&c) && s[at(r, c)] == who {
                (line, r, c) = (line + 1, r + sign * way[0], c + sign * way[1]);
            }
        }
        if line >= 4 {
            s[43] = who;
        }
    }
    (s[42], s[44]) = (-who, s[44] + 1);
    s
}

/// The value for the player who is to move.
fn alpha_beta(s: &Board, depth: u32, mut alpha: i32, beta: i32, nodes: &mut u64) -> i32 {
    *nodes += 1;
    if s[43] != 0 || s[44] == 42 {
        return 1000 * i32::from(s[43] * s[42]);
    }
    if depth == 0 {
        return (0..6).map(|row| i32::from(s[row * 7 + 3] * s[42])).sum();
    }
    let mut best = -2000;
    for col in (0..7).filter(|&col| s[35 + col as usize] == 0) {
        best = best.max(-alpha_beta(&dropped(*s, col), depth - 1, -beta, -alpha, nodes));
        alpha = alpha.max(best);
        if alpha >= beta {
            break;
        }
    }
    best
}

/// The nodes that alpha-beta visits from the empty board.
pub(crate) fn four_in_a_row(depth: u32) -> u64 {
    let mut nodes = 0;
    alpha_beta(&std::array::from_fn(|cell| (cell == 42).into()), depth, -2000, 2000, &mut nodes);
    nodes
}
