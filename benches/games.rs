//! Connect Four's solver, against the time that the `pathfinding` crate takes for a node.
//!
//! With `--data FOLDER` it solves Pascal Pons's test sets, from `FOLDER/connect4`, and checks their
//! scores. Without, it solves seeded positions that are a little harder than his middle-medium set.

mod common;

use common::fifteen::yardstick;
use common::{Target, data_folder, numbers, report, run, timed};
use heurpad::Workbench;

const SETS: [(&str, &str); 4] = [
    ("Test_L3_R1", "end-easy"),
    ("Test_L2_R1", "middle-easy"),
    ("Test_L1_R1", "begin-easy"),
    ("Test_L2_R2", "middle-medium"),
];

/// Games of 15 to 27 random moves that will last at least another 14.
const SEEDED: &str = "let games = [];
    while games.len < 300 {
        let moves = ``;
        let pos = connect_four();
        for i in 0..random_int(15, 28) {
            if !pos.over { let column = choice(pos.moves); moves += column; pos = pos.play(column); }
        }
        if solve(pos).line.len >= 14 { games.push(`${moves} ${solve(pos).score}\n`); }
    }
    games.reduce(|all, line| all + line, ``)";

/// Solves lines of moves and a score, in order. Gives the mean nodes and the mean seconds.
fn solve_all(lines: &str) -> (f64, f64) {
    let (games, scores): (Vec<&str>, Vec<f64>) = lines
        .lines()
        .filter_map(|line| line.trim().split_once(' '))
        .map(|(moves, score)| (moves, score.parse::<f64>().expect("a score is a number")))
        .unzip();
    let code = format!(
        "let nodes = 0;
         let scores = {games:?}.map(|moves| {{ let found = solve(connect_four(moves)); nodes += found.nodes; found.score }});
         scores + [nodes]"
    );
    // The solver keeps a table for each thread, so a new thread begins with none.
    let cold = || {
        let mut workbench = Workbench::new();
        timed(|| numbers(&mut workbench, &code))
    };
    let runs =
        (0..3).map(|_| std::thread::scope(|scope| scope.spawn(cold).join().expect("it ran")));
    let (mut found, seconds) = runs.min_by(|a, b| a.1.total_cmp(&b.1)).expect("there were runs");
    let nodes = found.pop().expect("the count comes last");
    assert_eq!(found, scores);
    (nodes / games.len() as f64, seconds / games.len() as f64)
}

fn main() {
    let sets: Vec<(&str, String)> = match data_folder() {
        None => vec![("seeded positions", run(&mut Workbench::new(), SEEDED))],
        Some(folder) => {
            let read = |file| {
                let path = folder.join("connect4").join(file);
                std::fs::read_to_string(&path).unwrap_or_else(|e| panic!("{}: {e}", path.display()))
            };
            SETS.map(|(file, name)| (name, read(file))).into()
        }
    };
    let yardstick = yardstick();
    for (name, lines) in sets {
        let (nodes, seconds) = solve_all(&lines);
        let work = format!("Connect Four, {name}");
        let figures = format!("{} scores right; mean nodes", lines.lines().count());
        report(&work, &figures, nodes, Target::AtMost(30_000.0));
        let figures = format!("{:.3} ms a position; in nodes of pathfinding's IDA*", seconds * 1e3);
        report(&work, &figures, seconds / yardstick, Target::AtMost(70_000.0));
    }
}
