//! `solve` on constraint problems, against the time that the `pathfinding` crate takes for a node.
//!
//! Gecode 6.2 is written in C++ and is not built here. Its times were taken once, in the same unit.
//!
//! With `--data FOLDER` the Sudokus are `FOLDER/constraints/top95.txt`, and the graph is `le450_5c.col` there.
//! Without, they are seeded ones of the same sizes.

mod common;

use common::fifteen::yardstick;
use common::{Target, best_of, data_folder, numbers, report, run};
use heurpad::Workbench;

const GECODE_QUEENS: f64 = 3_470_000.0;
const GECODE_SUDOKUS: f64 = 495_000.0;

const QUEENS: &str = "let pairs = [];
    for i in 0..12 { for j in i + 1..12 {
        let apart = j - i;
        pairs.push(constraint([i, j], |a, b| a != b && abs(a - b) != apart));
    } }
    solve(csp(#{ domains: filled(12, 0..12), constraints: pairs }), #{ solutions: `all` }).solutions.len";

const SEND_MORE: &str = "let letters = [`S`, `E`, `N`, `D`, `M`, `O`, `R`, `Y`];
    let domains = dict();
    for letter in letters { domains[letter] = if letter in [`S`, `M`] { 1..10 } else { 0..10 }; }
    let adds_up = constraint(letters, |s, e, n, d, m, o, r, y|
        1000 * (s + m) + 100 * (e + o) + 10 * (n + r) + d + e == 10000 * m + 1000 * o + 100 * n + 10 * e + y);
    solve(csp(#{ domains: domains, constraints: [all_different(letters), adds_up] })).state.values";

/// Puzzles from which no digit can be taken without allowing a second solution.
const SEEDED_SUDOKUS: &str = "let puzzles = (0..95).map(|n| {
        let cells = solve(sudoku(shuffled((1..=9).to_array()) + filled(72, 0))).state;
        for cell in shuffled((0..81).to_array()) {
            let fewer = cells;
            fewer[cell] = 0;
            if solve(sudoku(fewer), #{ solutions: 2 }).count == 1 { cells = fewer; }
        }
        cells
    });";

/// Vertices with the same remainder are never joined, so five colours are enough.
const SEEDED_EDGES: &str = "let edges = [];
    while edges.len < 9803 {
        let edge = [random_int(0, 450), random_int(0, 450)];
        if edge[0] % 5 != edge[1] % 5 { edges.push(edge); }
    }";

const COLOURING: &str = "let borders = edges.map(|edge| constraint(edge, |a, b| a != b));
    let colours = solve(csp(#{ domains: filled(450, 0..5), constraints: borders })).state;
    edges.all(|edge| colours[edge[0]] != colours[edge[1]])";

/// The seconds of a new workbench that runs some code, which must give `answer`.
fn seconds_of(code: &str, answer: &str) -> f64 {
    let (found, seconds) = best_of(5, || run(&mut Workbench::new(), code));
    assert_eq!(found, answer);
    seconds
}

fn sudokus() -> f64 {
    let script = include_str!("../scripts/sudoku.rhai");
    let functions = script.split("const EXAMPLE").next().expect("there is a first part");
    let puzzles = data_folder().map_or(SEEDED_SUDOKUS.to_owned(), |folder| {
        format!("let puzzles = read_puzzles({:?});", folder.join("constraints/top95.txt"))
    });
    let timing = "(0..5).map(|round| puzzles.map(|cells| {
        let found = solve(sudoku(cells));
        assert(verify(sudoku(cells), found).valid);
        found.seconds
    }).sum()).min()";
    numbers(&mut Workbench::new(), &format!("{functions}{puzzles}{timing}"))[0]
}

fn edges() -> String {
    let Some(folder) = data_folder() else { return SEEDED_EDGES.to_owned() };
    let path = folder.join("constraints/le450_5c.col");
    format!(
        "let edges = read_text({path:?}).split(\"\\n\").filter(|line| line.starts_with(`e `))
            .map(|line| line.split(` `).extract(1).map(|vertex| parse_int(vertex) - 1));"
    )
}

fn main() {
    let yardstick = yardstick();
    let against_gecode = |work: &str, seconds: f64, gecode: f64, most: f64| {
        let figures = format!("{:.1} ms; as a share of Gecode's time", seconds * 1e3);
        report(work, &figures, seconds / yardstick / gecode, Target::AtMost(most));
    };
    against_gecode("all solutions of 12 queens", seconds_of(QUEENS, "14200"), GECODE_QUEENS, 0.5);
    against_gecode("95 Sudokus", sudokus(), GECODE_SUDOKUS, 1.0);
    let colouring = seconds_of(&(edges() + COLOURING), "true");
    report("450 vertices in 5 colours", "seconds", colouring, Target::AtMost(2.0));
    let send_more = seconds_of(SEND_MORE, "[9, 5, 6, 7, 1, 0, 8, 2]");
    report("SEND + MORE, as one constraint", "seconds", send_more, Target::AtMost(2.0));
}
