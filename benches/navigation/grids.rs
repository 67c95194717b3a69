//! Grid A* and jump point search, beside `pathfinding`'s A*.

use std::path::Path;

use heurpad::Workbench;
use rand::rngs::Xoshiro256PlusPlus as Rng;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

use crate::clock::best_of;
use crate::common::{Target, data_folder, numbers, report, run};

/// Written as a careful user would: whole-number costs, cells in 32 bits, and no allocation.
struct Peer {
    width: i16,
    open: Vec<bool>,
}

type Cell = (i16, i16);

const STRAIGHT: u32 = 470_832;
const DIAGONAL: u32 = 665_857;

impl Peer {
    fn is_open(&self, x: i16, y: i16) -> bool {
        (0..self.width).contains(&x)
            && y >= 0
            && self.open.get(y as usize * self.width as usize + x as usize) == Some(&true)
    }

    fn astar(&self, from: Cell, to: Cell) -> f64 {
        const MOVES: [Cell; 8] =
            [(-1, -1), (0, -1), (1, -1), (-1, 0), (1, 0), (-1, 1), (0, 1), (1, 1)];
        let successors = |&(x, y): &Cell| {
            MOVES.into_iter().filter_map(move |(dx, dy)| {
                let is_straight = dx == 0 || dy == 0;
                let fits = self.is_open(x + dx, y + dy)
                    && (is_straight || (self.is_open(x + dx, y) && self.is_open(x, y + dy)));
                fits.then_some(((x + dx, y + dy), if is_straight { STRAIGHT } else { DIAGONAL }))
            })
        };
        let octile = |&(x, y): &Cell| {
            let (dx, dy) = (u32::from(x.abs_diff(to.0)), u32::from(y.abs_diff(to.1)));
            dx.min(dy) * DIAGONAL + dx.abs_diff(dy) * STRAIGHT
        };
        let found = pathfinding::prelude::astar(&from, successors, octile, |&cell| cell == to);
        f64::from(found.expect("the cells are joined").1) / f64::from(STRAIGHT)
    }
}

/// A game level of sorts: round halls joined by wide corridors. Gives the script that loads it.
fn seeded_level(scratch: &Path) -> String {
    const SIDE: usize = 500;
    let rng = &mut Rng::seed_from_u64(0);
    let mut rows = vec![vec![b'#'; SIDE]; SIDE];
    let mut halls = vec![[SIDE / 2; 2]];
    let mut carve = |[x, y]: [usize; 2], radius: usize| {
        for (v, row) in rows.iter_mut().enumerate().skip(y - radius).take(2 * radius + 1) {
            let half = (radius.pow(2) - v.abs_diff(y).pow(2)).isqrt();
            row[x - half..=x + half].fill(b'.');
        }
    };
    while halls.len() < 60 {
        let hall = [(); 2].map(|()| rng.random_range(20..SIDE - 20));
        let apart = |other: &&[usize; 2]| other[0].abs_diff(hall[0]) + other[1].abs_diff(hall[1]);
        let mut at = *halls.iter().min_by_key(apart).expect("there is a first hall");
        for axis in 0..2 {
            while at[axis] != hall[axis] {
                at[axis] = if at[axis] < hall[axis] { at[axis] + 1 } else { at[axis] - 1 };
                carve(at, 4);
            }
        }
        carve(hall, rng.random_range(8..20));
        halls.push(hall);
    }
    let file = scratch.join("level.txt");
    std::fs::write(&file, rows.join(&b'\n')).expect("the folder is writable");
    let trips: Vec<_> = (0..1000).map(|_| [(); 2].map(|()| halls.choose(rng).unwrap())).collect();
    format!("let map = load_grid({file:?}); let trips = {trips:?};")
}

pub(crate) fn compare(scratch: &Path) {
    let (name, setup) = match data_folder().map(|folder| folder.join("movingai/brc202d.map")) {
        Some(map) => {
            let scenarios = map.with_extension("map.scen");
            let trips = format!("load_scenarios({scenarios:?}).map(|s| [s.start, s.goal])");
            ("brc202d", format!("let map = load_grid({map:?}); let trips = {trips};"))
        }
        None => ("a seeded level", seeded_level(scratch)),
    };
    let workbench = &mut Workbench::new();
    run(workbench, &setup);
    let picture = run(workbench, "map.to_string()");
    let peer = Peer {
        width: numbers(workbench, "map.width")[0] as i16,
        open: picture.lines().flat_map(str::bytes).map(|mark| mark == b'.').collect(),
    };
    let ends: Vec<i16> =
        numbers(workbench, "trips.to_string()").iter().map(|&c| c as i16).collect();
    let trips = ends.as_chunks::<4>().0;

    // Taking turns in short batches exposes all three to the same noise.
    const BATCH: usize = 50;
    let (mut theirs, mut ours) = (0.0, [0.0; 2]);
    for (batch, first) in trips.chunks(BATCH).zip((0..).step_by(BATCH)) {
        let search = |&[x, y, u, v]: &[i16; 4]| peer.astar((x, y), (u, v));
        let (expected, seconds) = best_of(2, || batch.iter().map(search).sum::<f64>());
        theirs += seconds;
        for (total, algorithm) in ours.iter_mut().zip(["astar", "jps"]) {
            let code = format!(
                "let sum = 0.0; for t in trips.extract({first}, {BATCH}) {{ sum += {algorithm}(route(map, t[0], t[1])).cost; }} sum"
            );
            let (found, seconds) = best_of(2, || numbers(workbench, &code)[0]);
            assert!((found - expected).abs() < 1e-4, "{algorithm} found {found}, not {expected}");
            *total += seconds;
        }
    }
    for (seconds, (algorithm, least)) in ours.into_iter().zip([("astar", 3.0), ("jps", 40.0)]) {
        let [ours, peers] = [seconds, theirs].map(|total| total * 1e6 / trips.len() as f64);
        let figures =
            format!("heurpad {ours:.0}, pathfinding's A* {peers:.0} microseconds a query");
        let work = format!("{} queries on {name}, {algorithm}", trips.len());
        report(&work, &figures, peers / ours, Target::AtLeast(least));
    }
}
