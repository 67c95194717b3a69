//! The moves between the sets of cells that a pattern's tiles can occupy.

use std::ops::Range;

use super::index::{Pattern, SetRanks, order_of, places_of, sets};
use crate::domains::tiles::board::Shape;
use crate::search::{Monitor, Searched};

/// No table of more tiles fits any memory, and a place among this many takes four bits.
const MAX_TILES: usize = 16;

pub(super) struct Set {
    pub(super) cells: u32,
    /// Whether an odd number of the cells are dark on a chessboard.
    pub(super) colour: usize,
    /// Its regions of free cells, among those of its colour.
    pub(super) regions: Range<usize>,
}

/// A move into a region.
pub(super) struct Arrival {
    /// A region of the other colour.
    pub(super) from: u32,
    pub(super) reordering: u8,
}

pub(super) struct Space {
    pub(super) tiles: usize,
    pub(super) orders: usize,
    /// The length of a row with a bit for each order.
    pub(super) words: usize,
    /// By rank.
    pub(super) sets: Vec<Set>,
    /// For each colour, the arrivals of each region.
    pub(super) regions: [Vec<Vec<Arrival>>; 2],
    /// For a tile that goes from place `i` to place `j`, entry `16 * i + j` maps each order to the
    /// next. It is empty if the order stays.
    pub(super) reorderings: Vec<Vec<u32>>,
    /// For each order, the place of each tile, in four bits.
    pub(super) places: Vec<u64>,
    /// The goal's colour and region.
    pub(super) goal: (usize, usize),
    /// By tile, then by cell.
    distances: Vec<Vec<u8>>,
}

impl Space {
    pub(super) fn new(pattern: &Pattern, monitor: &mut Monitor) -> Searched<Self> {
        let (shape, tiles) = (pattern.shape, pattern.homes.len());
        let grid = Grid::new(shape);
        let ranks = SetRanks::new(shape.len(), tiles);
        // The cells of each region, by colour.
        let mut areas: [Vec<u32>; 2] = Default::default();
        let set = |cells: u32| {
            let colour = (cells & grid.dark).count_ones() as usize % 2;
            let first = areas[colour].len();
            areas[colour].extend(grid.regions(cells));
            Set { cells, colour, regions: first..areas[colour].len() }
        };
        let sets: Vec<Set> = sets(shape.len(), tiles).map(set).collect();
        let region_at = |cells: u32, blank: usize| {
            let set = &sets[ranks.rank(cells)];
            let holds = |&region: &usize| areas[set.colour][region] >> blank & 1 == 1;
            (set.colour, set.regions.clone().find(holds).expect("the blank's cell is free"))
        };

        let mut regions: [Vec<Vec<Arrival>>; 2] = Default::default();
        let mut is_used = [false; MAX_TILES * MAX_TILES];
        for set in &sets {
            monitor.pulse()?;
            for &area in &areas[set.colour][set.regions.clone()] {
                // A tile came to `cell` from `left`, where the blank now is.
                let moves = bits(set.cells).flat_map(|cell| {
                    bits(grid.around(1 << cell) & area).map(move |left| (cell, left))
                });
                let arrival = |(cell, left): (usize, usize)| {
                    let before = set.cells ^ 1 << cell ^ 1 << left;
                    let reordering = MAX_TILES * place(before, left) + place(set.cells, cell);
                    is_used[reordering] = true;
                    Arrival { from: region_at(before, cell).1 as u32, reordering: reordering as u8 }
                };
                regions[set.colour].push(moves.map(arrival).collect());
            }
        }

        let orders = pattern.orders();
        let mut reorderings: Vec<Vec<u32>> = vec![Vec::new(); is_used.len()];
        let changing = (0..is_used.len()).filter(|&i| is_used[i] && i / MAX_TILES != i % MAX_TILES);
        let changing: Vec<usize> = changing.collect();
        let (mut places, mut before, mut after) =
            (Vec::with_capacity(orders), vec![0; tiles], vec![0; tiles]);
        for order in 0..orders {
            monitor.pulse()?;
            places_of(order, &mut before);
            places
                .push(before.iter().rev().fold(0, |packed, &place| packed << 4 | u64::from(place)));
            for &i in &changing {
                let (from, to) = ((i / MAX_TILES) as u8, (i % MAX_TILES) as u8);
                after
                    .iter_mut()
                    .zip(&before)
                    .for_each(|(after, &place)| *after = moved(place, from, to));
                reorderings[i].push(order_of(&after) as u32);
            }
        }

        let goal =
            region_at(pattern.homes.iter().map(|home| 1 << home).sum(), pattern.blank.into());
        let from_home = |&home: &u8| {
            (0..shape.len()).map(|cell| shape.distance(cell, home.into()) as u8).collect()
        };
        let distances = pattern.homes.iter().map(from_home).collect();
        Ok(Self {
            tiles,
            orders,
            words: orders.div_ceil(64),
            sets,
            regions,
            reorderings,
            places,
            goal,
            distances,
        })
    }

    /// How far each tile is from home, by its place among these cells.
    pub(super) fn distances(&self, cells: u32) -> [[u8; MAX_TILES]; MAX_TILES] {
        let mut all = [[0; MAX_TILES]; MAX_TILES];
        for (row, by_cell) in all.iter_mut().zip(&self.distances) {
            row.iter_mut().zip(bits(cells)).for_each(|(distance, cell)| *distance = by_cell[cell]);
        }
        all
    }
}

/// The new place of a tile, when the one at `from` goes to `to`.
fn moved(place: u8, from: u8, to: u8) -> u8 {
    let without = place - u8::from(place > from);
    if place == from { to } else { without + u8::from(without >= to) }
}

fn place(cells: u32, cell: usize) -> usize {
    (cells & ((1 << cell) - 1)).count_ones() as usize
}

fn bits(set: u32) -> impl Iterator<Item = usize> {
    let rest = std::iter::successors(Some(set), |&rest| Some(rest & rest.wrapping_sub(1)));
    rest.take_while(|&rest| rest != 0).map(|rest| rest.trailing_zeros() as usize)
}

/// Sets of cells, as bits.
struct Grid {
    cols: usize,
    all: u32,
    first_column: u32,
    dark: u32,
}

impl Grid {
    fn new(shape: Shape) -> Self {
        let those = |keep: &dyn Fn(usize) -> bool| {
            (0..shape.len()).filter(|&cell| keep(cell)).map(|cell| 1 << cell).sum()
        };
        Self {
            cols: shape.cols(),
            all: those(&|_| true),
            first_column: those(&|cell| shape.col(cell) == 0),
            dark: those(&|cell| (shape.row(cell) + shape.col(cell)) % 2 == 1),
        }
    }

    fn around(&self, cells: u32) -> u32 {
        let sideways = (cells & !self.first_column) >> 1 | (cells << 1) & !self.first_column;
        (sideways | cells << self.cols | cells >> self.cols) & self.all
    }

    /// The connected parts of the cells that are not occupied.
    fn regions(&self, occupied: u32) -> impl Iterator<Item = u32> {
        let mut free = self.all & !occupied;
        std::iter::from_fn(move || {
            let (mut region, mut before) = (free & free.wrapping_neg(), 0);
            while region != before {
                (region, before) = (region | self.around(region) & free, region);
            }
            free &= !region;
            (region != 0).then_some(region)
        })
    }
}
