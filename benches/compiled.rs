//! Heuristics written in script: compiled, interpreted, and beside the same work in Rust.

mod common;

use common::{Target, best_of, numbers, report, run};
use heurpad::Workbench;
use heurpad::baselines::ida_star_with_plain_manhattan;

const HEURISTICS: &str = "
    fn by_cell(b, goal) {
        let total = 0;
        for cell in 0..b.len {
            let tile = b[cell];
            if tile != 0 {
                let home = goal.cell_of(tile);
                total += abs(cell / b.cols - home / b.cols) + abs(cell % b.cols - home % b.cols);
            }
        }
        total
    }
    fn by_tile(b, goal) {
        let total = 0;
        for tile in 1..b.len {
            total += abs(b.row_of(tile) - goal.row_of(tile)) + abs(b.col_of(tile) - goal.col_of(tile));
        }
        total
    }
    let tabled = per_tile(|tile, cell, goal| abs(cell / 4 - goal.row_of(tile)) + abs(cell % 4 - goal.col_of(tile)));
    let hard = puzzle([3, 8, 10, 2, 1, 4, 7, 15, 0, 13, 6, 11, 12, 9, 14, 5]);
";

/// The evaluator is timed on the first of the nodes only: all of them would take long.
const INTERPRETED_NODES: u64 = 5_000;

/// The nodes that IDA* generates, and the seconds that it takes, compiling included.
fn search(workbench: &mut Workbench, heuristic: &str, options: &str) -> (f64, f64) {
    let code = format!("ida_star(hard, {heuristic}, #{{ {options} }}).generated");
    best_of(5, || numbers(workbench, &code)[0])
}

fn nanoseconds((nodes, seconds): (f64, f64)) -> f64 {
    seconds / nodes * 1e9
}

fn against_the_evaluator(workbench: &mut Workbench, heuristic: &str) {
    let limit = format!("max_nodes: {INTERPRETED_NODES}");
    let slow = search(workbench, heuristic, &format!("{limit}, compile: false"));
    let fast = search(workbench, heuristic, &format!("{limit}, compile: true"));
    assert_eq!(slow.0, fast.0);
    let figures =
        format!("compiled {:.1}, evaluator {:.0} ns a node", nanoseconds(fast), nanoseconds(slow));
    report(
        &format!("{heuristic}: speed against the evaluator"),
        &figures,
        slow.1 / fast.1,
        Target::AtLeast(1.0),
    );
}

/// Every 8-puzzle board, by the `pathfinding` crate, with a board in 64 bits and no allocation.
fn sweep() -> usize {
    let successors = |&(cells, blank): &(u64, u8)| {
        let ways = [(blank >= 3, -3), (blank % 3 > 0, -1), (blank % 3 < 2, 1), (blank < 6, 3)];
        ways.into_iter().filter(|way| way.0).map(move |(_, step)| {
            let to = blank.wrapping_add_signed(step);
            let tile = cells >> (4 * to) & 15;
            (cells ^ tile << (4 * to) ^ tile << (4 * blank), to)
        })
    };
    pathfinding::prelude::bfs_reach((0x0_8765_4321, 8), successors).count()
}

fn main() {
    let workbench = &mut Workbench::new();
    let hw1 = include_str!("../scripts/hw1.rhai").split("let files").next().unwrap_or_default();
    run(workbench, &format!("{hw1}{HEURISTICS}"));
    let start: Vec<i64> =
        numbers(workbench, "hard.start.to_array()").iter().map(|&tile| tile as i64).collect();

    for heuristic in ["by_cell", "by_tile"] {
        against_the_evaluator(workbench, heuristic);
        let script = search(workbench, heuristic, "compile: true");
        let rust =
            best_of(5, || ida_star_with_plain_manhattan(&start).expect("it is solvable") as f64);
        assert_eq!(script.0, rust.0);
        let figures =
            format!("script {:.1}, Rust {:.1} ns a node", nanoseconds(script), nanoseconds(rust));
        report(
            &format!("{heuristic}: time against the loop in Rust"),
            &figures,
            script.1 / rust.1,
            Target::AtMost(2.0),
        );
    }
    against_the_evaluator(workbench, "distance_and_conflicts");

    let (tabled, built_in) = (search(workbench, "tabled", ""), search(workbench, "manhattan", ""));
    assert_eq!(tabled.0, built_in.0);
    let figures = format!(
        "per_tile {:.1}, manhattan {:.1} ns a node",
        nanoseconds(tabled),
        nanoseconds(built_in)
    );
    report(
        "per_tile: time against the built-in",
        &figures,
        tabled.1 / built_in.1,
        Target::AtMost(1.1),
    );

    let code = r#"check_heuristic(puzzle("123456780"), by_cell, #{ compile: true }).states"#;
    let (check, peer) = (best_of(5, || numbers(workbench, code)[0]), best_of(5, sweep));
    assert_eq!(check.0, peer.0 as f64);
    let figures =
        format!("check_heuristic {:.1} ms, one sweep {:.1} ms", check.1 * 1e3, peer.1 * 1e3);
    report(
        "checking the 8-puzzle: time in pathfinding's sweeps",
        &figures,
        check.1 / peer.1,
        Target::AtMost(3.0),
    );
}
