//! Large tables and long searches on rules in script, beside plain Rust that is written for each.

use std::collections::VecDeque;

use crate::common::memory::peak_of;
use crate::common::{Target, numbers, report, timed};
use crate::{against_rust, prepared};

const CUBE: &str = include_str!("cube.rhai");
const DISKS: usize = 11;
const HANOI: &str = "let moves = |pegs| {
        let top = [-1, -1, -1, -1];
        for (peg, disk) in pegs { if top[peg] < 0 { top[peg] = disk; } }
        let next = [];
        for from in 0..4 {
            if top[from] < 0 { continue; }
            for to in 0..4 { if top[to] < 0 || top[to] > top[from] { let t = pegs; t[top[from]] = to; next.push(t); } }
        }
        next
    };
    let towers = problem(#{ start: filled(14, 0), goal: filled(14, 3), successors: moves, predecessors: moves });";
const HANOI_TABLE: &str = "abstraction(towers, |pegs| pegs.extract(3)).call(towers.start)";

/// With two bits a disk, a byte an entry and a queue.
fn hanoi_table() -> f64 {
    let goal = (1_u32 << (2 * DISKS)) - 1;
    let (mut table, mut queue) = (vec![u8::MAX; goal as usize + 1], VecDeque::from([goal]));
    table[goal as usize] = 0;
    while let Some(pegs) = queue.pop_front() {
        let mut top = [DISKS; 4];
        (0..DISKS).rev().for_each(|disk| top[pegs as usize >> (2 * disk) & 3] = disk);
        for from in 0..4 {
            for to in (0..4).filter(|&to| top[to] > top[from]) {
                let next = pegs as usize ^ (from ^ to) << (2 * top[from]);
                if table[next] == u8::MAX {
                    table[next] = table[pegs as usize] + 1;
                    queue.push_back(next as u32);
                }
            }
        }
    }
    table[0].into()
}

type Cubies = [u8; 20];

/// The distances of the four cubies from `first` on, which have so many places and ways to lie in one.
struct Table<const PLACES: usize, const WAYS: usize> {
    first: usize,
    distances: Vec<u8>,
}

impl<const PLACES: usize, const WAYS: usize> Table<PLACES, WAYS> {
    fn rank(cubies: &[u8]) -> usize {
        let (mut rank, mut taken) = (0, 0_u32);
        for (earlier, &value) in cubies[..4].iter().enumerate() {
            let (place, way) = (value as usize % 24 / WAYS, value as usize % WAYS);
            let among_free = place - (taken & ((1 << place) - 1)).count_ones() as usize;
            rank = (rank * (PLACES - earlier) + among_free) * WAYS + way;
            taken |= 1 << place;
        }
        rank
    }

    fn new(first: usize, goal: &Cubies, turns: &[[u8; 48]]) -> Self {
        let mut distances =
            vec![u8::MAX; (0..4).map(|earlier| (PLACES - earlier) * WAYS).product()];
        let mut queue = VecDeque::from([([0, 1, 2, 3].map(|i| goal[first + i]), 0)]);
        distances[Self::rank(&goal[first..])] = 0;
        while let Some((cubies, distance)) = queue.pop_front() {
            for next in turns.iter().map(|turn| cubies.map(|value| turn[value as usize])) {
                let entry = &mut distances[Self::rank(&next)];
                if *entry == u8::MAX {
                    *entry = distance + 1;
                    queue.push_back((next, distance + 1));
                }
            }
        }
        Self { first, distances }
    }

    fn of(&self, cubies: &Cubies) -> u8 {
        self.distances[Self::rank(&cubies[self.first..])]
    }
}

/// Korf's method: IDA* that turns no face twice in a row, and opposite faces in one order.
struct Solver<'a> {
    turns: &'a [[u8; 48]],
    goal: Cubies,
    corners: Table<8, 3>,
    edges: [Table<12, 2>; 2],
}

impl Solver<'_> {
    fn reaches(&self, cubies: &Cubies, left: u8, last_face: usize) -> bool {
        if self.corners.of(cubies) > left || self.edges.iter().any(|it| it.of(cubies) > left) {
            return false;
        }
        if left == 0 {
            return *cubies == self.goal;
        }
        let faces = self.turns.chunks(3).enumerate();
        faces.filter(|(face, _)| *face != last_face && face + 3 != last_face).any(
            |(face, turns)| {
                turns
                    .iter()
                    .any(|turn| self.reaches(&cubies.map(|it| turn[it as usize]), left - 1, face))
            },
        )
    }
}

/// A table is built on all the cores that the process may use. Only on Linux is that cut down to one.
fn keep_to_one_core() {
    #[cfg(target_os = "linux")]
    #[allow(unsafe_code)]
    // SAFETY: a set of cores is plain bits, and this one is as large as it is said to be.
    unsafe {
        let mut cores: libc::cpu_set_t = std::mem::zeroed();
        libc::CPU_SET(libc::sched_getcpu() as usize, &mut cores);
        assert_eq!(libc::sched_setaffinity(0, size_of_val(&cores), &cores), 0);
    }
}

/// Hanoi's target stands for 4 times the time of plain C++, which takes about half as long again as this Rust.
pub(crate) fn tables_and_pruning() {
    keep_to_one_core();
    against_rust("Hanoi's table of 4^11 entries", 6.0, HANOI, HANOI_TABLE, hanoi_table);

    let workbench = &mut prepared(CUBE);
    let mut bytes = |code| numbers(workbench, code).iter().map(|&n| n as u8).collect::<Vec<u8>>();
    let tables = bytes("cube_tables()");
    let [start, goal]: [Cubies; 2] = ["cube(11).start", "cube(11).goal"]
        .map(|code| bytes(code).try_into().expect("they are 20"));
    let turns = tables.as_chunks().0;
    let code = "let p = cube(11);
        let tables = [0, 8, 16].map(|first| { let from = first; abstraction(p, |s| s.extract(from, 4)) });
        ida_star(p, max_of(tables), #{ prune: true }).steps";
    against_rust("A cube of 11 turns, with three tables and pruning", 3.0, CUBE, code, || {
        let edges = [8, 16].map(|first| Table::new(first, &goal, turns));
        let solver = Solver { turns, goal, corners: Table::new(0, &goal, turns), edges };
        (0..20).find(|&depth| solver.reaches(&start, depth, usize::MAX)).map_or(f64::NAN, f64::from)
    });

    let korf_12 = "let p = problem(#{ start: [14, 1, 9, 6, 4, 8, 12, 5, 7, 2, 3, 0, 10, 11, 13, 15], goal: in_order(16),
            successors: |s| { let blank = s.index_of(0); slides(s).map(|t| step(t, t[blank], sqrt(1.0 * t[blank]))) } });
        let h = |s| { let sum = 0.0; for (t, cell) in s { sum += sqrt(1.0 * t) * (abs(t / 4 - cell / 4) + abs(t % 4 - cell % 4)); } sum };
        let runs = [budgeted(p, h), astar(p, h)];
        runs.map(|run| run.cost) + runs.map(|run| run.expanded)";
    let [cost, least, budgeted, astar] = numbers(workbench, korf_12)[..] else {
        panic!("there are four")
    };
    assert!([cost, least].iter().all(|it| (it - 118.142001).abs() < 1e-6));
    let work = "Korf's instance 12 at costs of sqrt(tile): budgeted's expansions over A*'s";
    report(work, &format!("{budgeted} and {astar}"), budgeted / astar, Target::AtMost(50.0));
}

pub(crate) fn large_tables() {
    let workbench = &mut prepared(HANOI);
    let (_, bytes) = peak_of(|| numbers(workbench, HANOI_TABLE));
    report(
        "Hanoi's table: MB more at the peak",
        "compiling included",
        bytes / 1e6,
        Target::AtMost(25.0),
    );

    let workbench = &mut prepared(CUBE);
    let code = "abstraction(cube(11), |s| s.extract(8, 6)).call(cube(11).start)";
    let ((_, seconds), bytes) = peak_of(|| timed(|| numbers(workbench, code)));
    let (_, yardstick) = timed(hanoi_table);
    let work = "A table of six of the cube's edges, 42,577,920 entries";
    let title = format!("{work}: time on all cores, in Hanoi's tables by Rust");
    report(&title, &format!("{seconds:.1} s"), seconds / yardstick, Target::AtMost(250.0));
    report(
        &format!("{work}: MB more at the peak"),
        "compiling included",
        bytes / 1e6,
        Target::AtMost(85.0),
    );
}
