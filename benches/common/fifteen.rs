//! Sliding tiles for the `pathfinding` crate, written as a careful user of it would: a board in 64
//! bits, Manhattan distance kept up to date from a table, and no allocation.

use std::cell::Cell;
use std::hash::{Hash, Hasher};

use super::best_of;

#[derive(Clone, Copy, Eq)]
struct State {
    cells: u64,
    blank: u8,
    /// Where the blank was, so that no step goes back.
    back: u8,
    distance: u8,
}

impl PartialEq for State {
    fn eq(&self, other: &Self) -> bool {
        self.cells == other.cells
    }
}

impl Hash for State {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        hasher.write_u64(self.cells);
    }
}

#[derive(PartialEq)]
pub(crate) struct Work {
    pub(crate) steps: u32,
    pub(crate) expanded: u64,
    pub(crate) generated: u64,
}

/// A square puzzle of up to 16 cells.
pub(crate) struct Peer {
    start: State,
    /// By tile, then by cell.
    distances: [[u8; 16]; 16],
    /// The cells beside each, padded with `NONE`.
    beside: [[u8; 4]; 16],
    expanded: Cell<u64>,
    generated: Cell<u64>,
}

const NONE: u8 = u8::MAX;

impl Peer {
    pub(crate) fn new(start: &[u8], goal: &[u8]) -> Self {
        let side = start.len().isqrt();
        let mut distances = [[0; 16]; 16];
        let mut beside = [[NONE; 4]; 16];
        for (home, &tile) in goal.iter().enumerate() {
            let apart = |cell: usize| {
                (cell / side).abs_diff(home / side) + (cell % side).abs_diff(home % side)
            };
            distances[usize::from(tile)] =
                std::array::from_fn(|cell| if tile == 0 { 0 } else { apart(cell) as u8 });
            let neighbors = (0..goal.len()).filter(|&cell| apart(cell) == 1);
            beside[home].iter_mut().zip(neighbors).for_each(|(slot, cell)| *slot = cell as u8);
        }
        let start = State {
            cells: start.iter().rev().fold(0, |bits, &tile| bits << 4 | u64::from(tile)),
            blank: start.iter().position(|&tile| tile == 0).expect("there is a blank") as u8,
            back: NONE,
            distance: start
                .iter()
                .enumerate()
                .map(|(cell, &tile)| distances[usize::from(tile)][cell])
                .sum(),
        };
        Self { start, distances, beside, expanded: Cell::new(0), generated: Cell::new(0) }
    }

    fn successors(&self, state: State) -> impl Iterator<Item = (State, u32)> {
        self.expanded.set(self.expanded.get() + 1);
        let blank = usize::from(state.blank & 15);
        self.beside[blank].into_iter().filter(move |&to| to != NONE && to != state.back).map(
            move |to| {
                self.generated.set(self.generated.get() + 1);
                let tile = state.cells >> (to * 4) & 15;
                let costs = &self.distances[tile as usize];
                let cells = state.cells ^ tile << (to * 4) ^ tile << (blank * 4);
                let distance = state.distance + costs[blank] - costs[usize::from(to & 15)];
                (State { cells, blank: to, back: state.blank, distance }, 1)
            },
        )
    }

    fn work(&self, found: Option<(Vec<State>, u32)>) -> Work {
        let steps = found.expect("the puzzle is solvable").1;
        Work { steps, expanded: self.expanded.take(), generated: self.generated.take() }
    }

    pub(crate) fn astar(&self) -> Work {
        let successors = |state: &State| self.successors(*state);
        self.work(pathfinding::prelude::astar(
            &self.start,
            successors,
            |s| s.distance.into(),
            |s| s.distance == 0,
        ))
    }

    pub(crate) fn ida_star(&self) -> Work {
        let successors = |state: &State| self.successors(*state);
        self.work(pathfinding::prelude::idastar(
            &self.start,
            successors,
            |s| s.distance.into(),
            |s| s.distance == 0,
        ))
    }
}

/// The seconds that `pathfinding`'s IDA* takes for one node on the 15-puzzle. Targets are stated
/// in these, so that they mean the same on any machine.
pub(crate) fn yardstick() -> f64 {
    let goal: Vec<u8> = (0..16).collect();
    let peer = Peer::new(&[13, 5, 4, 10, 9, 12, 8, 14, 2, 3, 7, 1, 0, 15, 11, 6], &goal);
    let (work, seconds) = best_of(3, || peer.ida_star());
    seconds / work.generated as f64
}
