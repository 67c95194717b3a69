//! Problems, landscapes and games written in script: beside the same rules in Rust, and beside the
//! evaluator. Every timed run has a new workbench, so that compiling is included.

#[path = "../common/mod.rs"]
mod common;
mod derived;
mod long;
mod plain;

use std::process::Command;

use common::memory::peak_of;
use common::{Target, is_wanted, numbers, report, run, timed};
use heurpad::Workbench;
use plain::{Pancakes, Puzzle, Tiles, TopSpin};

const RUNS: usize = 3;

/// Has the program run the parts that are named, in its own process.
const HERE: &str = "--here";

const PARTS: [(&str, fn()); 10] = [
    ("memory", memory),
    ("arrays", arrays),
    ("delta", by_delta),
    ("structures", structures),
    ("cores", two_cores),
    ("small", small_searches),
    ("derived", derived::tables_and_solving),
    ("table", derived::table_memory),
    ("long", long::tables_and_pruning),
    ("large", long::large_tables),
];

fn prepared(setup: &str) -> Workbench {
    let mut workbench = Workbench::new();
    run(&mut workbench, concat!(include_str!("arrays.rhai"), include_str!("structures.rhai")));
    run(&mut workbench, setup);
    workbench
}

/// The one number that `code` gives after `setup`, and the seconds that `code` takes.
fn script(setup: &str, code: &str) -> (f64, f64) {
    let workbench = &mut prepared(setup);
    timed(|| numbers(workbench, code)[0])
}

/// The two take turns, and each keeps its best time. They must give the same number.
fn race(mut first: impl FnMut() -> (f64, f64), mut second: impl FnMut() -> (f64, f64)) -> [f64; 2] {
    (0..RUNS).fold([f64::INFINITY; 2], |best, _| {
        let (a, b) = (first(), second());
        assert_eq!(a.0, b.0);
        [best[0].min(a.1), best[1].min(b.1)]
    })
}

/// Reports the script's time as a multiple of Rust's, and returns it.
fn against_rust(work: &str, most: f64, setup: &str, code: &str, rust: impl Fn() -> f64) -> f64 {
    let [script, rust] = race(|| script(setup, code), || timed(&rust));
    let figures = format!("script {:.0} ms, Rust {:.0} ms", script * 1e3, rust * 1e3);
    report(&format!("{work}: time against Rust"), &figures, script / rust, Target::AtMost(most));
    script / rust
}

fn puzzle<const N: usize, P: Puzzle<N>>(
    work: &str,
    count: usize,
    start: &str,
    [successors, heuristic]: [&str; 2],
) -> f64 {
    let setup = format!("let starts = in_order({count}).map(|i| {start}); starts");
    let tiles: Vec<i8> = numbers(&mut prepared(""), &setup).iter().map(|&n| n as i8).collect();
    let code = format!("let steps = 0; for start in starts {{
            steps += ida_star(problem(#{{ start: start, goal: in_order({N}), successors: {successors} }}), {heuristic}).steps;
        }} steps");
    against_rust(work, 4.0, &setup, &code, || {
        tiles.as_chunks().0.iter().map(|&start| P::ida_star(start)).sum::<i32>().into()
    })
}

fn salesman<const N: usize, const BY_DELTA: bool>(
    work: &str,
    most: f64,
    steps: u64,
    t0: f64,
) -> f64 {
    let setup = format!("let roads = random_distances({N});");
    let table: Vec<Vec<i64>> = numbers(&mut prepared(&setup), "roads")
        .chunks(N)
        .map(|row| row.iter().map(|&n| n as i64).collect())
        .collect();
    let name = if BY_DELTA { "salesman_by_delta" } else { "salesman" };
    let code = format!(
        "simulated_annealing({name}(roads), #{{ max_steps: {steps}, t0: {t0:?}, seed: 1 }}).value"
    );
    against_rust(work, most, &setup, &code, || {
        plain::salesman::<N, BY_DELTA>(&table, steps, t0) as f64
    })
}

fn arrays() {
    let ratios = [
        puzzle::<24, Pancakes>(
            "300 stacks of 24 pancakes",
            300,
            "shuffled(in_order(24))",
            ["flips", "gaps"],
        ),
        puzzle::<16, Tiles>(
            "20 15-puzzles as arrays",
            20,
            "scrambled(16, slides, 150)",
            ["slides", "distance"],
        ),
        puzzle::<12, TopSpin>("20 TopSpins", 20, "scrambled(12, spins, 12)", ["spins", "breaks"]),
        against_rust("Hanoi with ten disks", 4.0, "", "bfs(hanoi(10)).steps", || {
            plain::hanoi() as f64
        }),
        salesman::<100, false>("the salesman, 100 cities", 4.0, 1_000_000, 100.0),
        against_rust(
            "Connect Four as an array, depth 11",
            4.0,
            "",
            "alpha_beta(four_in_a_row(), middle, #{ depth: 11 }).nodes",
            || plain::four_in_a_row(11) as f64,
        ),
    ];
    let mean = ratios.iter().product::<f64>().powf(1.0 / ratios.len() as f64);
    report("those six: time against Rust", "the geometric mean", mean, Target::AtMost(2.0));
}

fn by_delta() {
    salesman::<1000, true>("the salesman by delta, 1,000 cities", 3.0, 20_000_000, 20.0);
}

/// A small search comes first, so that the pages of heurpad's own code do not count.
fn memory() {
    run(&mut prepared(""), "bfs(hanoi(5))");
    let workbench = &mut prepared("");
    let (states, bytes) = peak_of(|| numbers(workbench, "bfs(hanoi(10)).reached")[0]);
    report(
        "Hanoi: bytes a state",
        &format!("{states} states"),
        bytes / states,
        Target::AtMost(40.0),
    );
}

/// `code` gives a count of nodes, and `OPTION` in it stands for the option `compile`.
fn against_the_evaluator(work: &str, subject: &str, code: &str) {
    let setup = format!("let subject = {subject};");
    let by = |option: &str| script(&setup, &code.replace("OPTION", option));
    let [fast, slow] = race(|| by("compile: ()"), || by("compile: false"));
    let figures = format!("compiled {:.0} ms, evaluator {:.0} ms", fast * 1e3, slow * 1e3);
    report(
        &format!("{work}: speed against the evaluator"),
        &figures,
        slow / fast,
        Target::AtLeast(1.0),
    );
}

fn structures() {
    let breadth_first = "bfs(subject, #{ max_nodes: 60000, OPTION }).generated";
    against_the_evaluator("Sokoban", "sokoban()", breadth_first);
    against_the_evaluator("eating all the food", "all_the_food()", breadth_first);
    against_the_evaluator("a word ladder", "word_ladder()", breadth_first);
    against_the_evaluator(
        "Kalah",
        "kalah()",
        "alpha_beta(subject, lead, #{ depth: 9, OPTION }).nodes",
    );
}

fn two_cores() {
    let setup = "let stacks = in_order(600).map(|i| problem(#{ start: shuffled(in_order(24)), goal: in_order(24), successors: flips }));";
    let on = |threads: usize| {
        script(
            setup,
            &format!(
                r#"compare(stacks, ida_star, gaps, #{{ threads: {threads} }}).column("generated").reduce(|sum, n| sum + n, 0)"#
            ),
        )
    };
    let [one, two] = race(|| on(1), || on(2));
    let figures = format!("one thread {:.0} ms, two {:.0} ms", one * 1e3, two * 1e3);
    report(
        "compare on compiled rules: speed on two cores",
        &figures,
        one / two,
        Target::AtLeast(1.7),
    );
}

fn small_searches() {
    let setup = "let puzzles = random_puzzles(3, 3, 1000).map(|p| puzzle(p.start.neighbors()[0], p.start));
        let wrong = |b, goal| { let n = 0; for tile in 1..b.len { if b.cell_of(tile) != goal.cell_of(tile) { n += 1; } } n };";
    let by = |compile: &str| {
        script(
            setup,
            &format!(
                "let steps = 0; for p in puzzles {{ steps += astar(p, wrong, #{{ compile: {compile} }}).steps; }} steps"
            ),
        )
    };
    let [automatic, interpreted] = race(|| by("()"), || by("false"));
    let figures = format!("{:.0} ms, evaluator {:.0} ms", automatic * 1e3, interpreted * 1e3);
    report(
        "1,000 one-move searches with different goals: time against the evaluator",
        &figures,
        automatic / interpreted,
        Target::AtMost(1.2),
    );
}

/// Each part gets a process of its own, since the memory that it takes depends on what the allocator has done before.
fn main() {
    let is_here = std::env::args().any(|argument| argument == HERE);
    let names = PARTS.map(|part| part.0);
    for (name, part) in PARTS.into_iter().filter(|part| is_wanted(part.0, &names)) {
        if is_here {
            part();
        } else {
            let mut program = Command::new(std::env::current_exe().expect("it is running"));
            // A file can hold no cache, so every run builds its tables.
            let home = tempfile::NamedTempFile::new().expect("there is a temporary folder");
            program.env("HEURPAD_HOME", home.path());
            assert!(program.args([HERE, name]).status().is_ok_and(|status| status.success()));
        }
    }
}
