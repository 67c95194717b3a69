//! Algorithms written in script, as they run by themselves and as they run in the evaluator. Every timed
//! run has a new workbench, so that the interpreted start and the compiling are included.

#[path = "../common/mod.rs"]
mod common;

use common::{Target, report, run, timed};
use heurpad::Workbench;

/// What a call gives, and its seconds. It is made by a heuristic, since a search can be told to interpret
/// everything. The assignment keeps the heuristic itself from being compiled.
fn call(code: &str, compile: &str) -> (String, f64) {
    let workbench = &mut Workbench::new();
    run(workbench, include_str!("algorithms.rhai"));
    let search =
        format!("first_choice(route(graph([[0, 1]])), once, #{{ max_steps: 0, {compile} }})");
    timed(|| {
        run(
            workbench,
            &format!("let got = (); let once = |v| {{ got = got ?? {code}; 0 }}; {search}; got"),
        )
    })
}

fn main() {
    for (work, code) in [
        (
            "A* with a heap and a dict",
            r#"with_containers(puzzle("867254301"), manhattan).expanded"#,
        ),
        ("A* with arrays and a map", r#"with_arrays(puzzle("867254301"), manhattan)"#),
        ("minimax on strings", r#"{ let nodes = 0; [nodes.best_for('x', "........."), nodes] }"#),
        ("annealing on arrays", "(0..40).map(|run| anneal(filled(8, 0), 5000))"),
        ("Sudoku by backtracking", "{ let cells = sudoku(); cells.fill_in(); cells }"),
    ] {
        let slow = call(code, "compile: false");
        let fast =
            (0..3).map(|_| call(code, "")).min_by(|a, b| a.1.total_cmp(&b.1)).expect("it ran");
        assert_eq!(slow.0, fast.0);
        let figures = format!("compiled {:.0} ms, evaluator {:.0} ms", fast.1 * 1e3, slow.1 * 1e3);
        report(
            &format!("{work}: speed against the evaluator"),
            &figures,
            slow.1 / fast.1,
            Target::AtLeast(1.0),
        );
    }
}
