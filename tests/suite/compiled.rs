//! Functions that are compiled, those that are not, and that nobody can tell but by the clock.

use heurpad::Workbench;

use crate::support::{Folder, eval, fails, in_repository};

const PUZZLE: &str = r#"let p = puzzle("724506831");"#;

/// `same(p, h)` asserts that `h` compiles, and that A* does the same with it either way.
const SAME: &str = "fn same(p, h) {
    let fast = astar(p, h, #{ compile: true, max_nodes: 100 });
    let slow = astar(p, h, #{ compile: false, max_nodes: 100 });
    assert_eq([fast.compiled, slow.compiled], [true, false]);
    assert_eq([fast.path, fast.expanded, fast.generated], [slow.path, slow.expanded, slow.generated]);
    assert_eq(first_choice(p, h, #{ max_steps: 0 }).value, first_choice(p, h, #{ max_steps: 0, compile: false }).value);
}";

#[track_caller]
fn same(code: &str) {
    eval(&format!("{SAME} {PUZZLE} {code}"));
}

#[test]
fn twelve_styles_compile() {
    let styles =
        include_str!("compiled_styles.rhai").replace("\n[by_index", "\nlet styles = [by_index");
    same(&format!("{styles}; assert_eq(styles.len, 12); for h in styles {{ same(p, h); }}"));
}

#[test]
fn hw1s_own_heuristic_compiles_on_every_size_of_board() {
    let source = std::fs::read_to_string(in_repository("scripts/hw1.rhai")).unwrap();
    let functions = source.split("let files").next().unwrap();
    same(&format!(
        "{functions} for size in [[2, 2], [3, 3], [4, 4], [3, 6]] {{
            same(random_puzzles(size[0], size[1], 1)[0], distance_and_conflicts);
        }}
        assert(dominates(p, distance_and_conflicts, linear_conflict).holds);
        assert(dominates(p, linear_conflict, distance_and_conflicts).holds);"
    ));
}

#[test]
fn captured_values_are_read_when_each_search_starts() {
    let code = "let weight = 1; let h = |b, goal| weight * manhattan(b, goal);
        let before = first_choice(p, h, #{ max_steps: 0 });
        weight = 2.5;
        let after = first_choice(p, h, #{ max_steps: 0 });
        [before.value, after.value, before.compiled, after.compiled]";
    assert_eq!(eval(&format!("{PUZZLE}{code}")), "[14, 35, true, true]");
}

#[test]
fn captures_of_every_kind_compile() {
    same("same(p, |b| manhattan(b, p.goal))");
    same(
        "let parts = [misplaced, manhattan, |b, g| 3]; same(p, |b, g| { let most = 0; for h in parts { most = max(most, h.call(b, g)); } most })",
    );
    same(
        r#"let mode = "rows"; same(p, |b, g| if mode == "rows" { b.row_of(1) } else { print(b); 0 })"#,
    );
    same("let boards = p.start.neighbors(); same(p, |b| manhattan(b, boards[b.blank % 4]))");
    same(
        "let rows = []; for n in 0..40 { let row = []; row.pad(40, if n % 2 == 0 { n } else { 0.5 }); rows.push(row); } same(p, |b| rows[b[0]][b[1]])",
    );
    same("fn scaled(k, b, g) { k * manhattan(b, g) } same(p, scaled.curry(2))");
}

#[test]
fn floats_compare_as_in_rhai_at_every_edge() {
    same(
        "let edges = [0.0, -0.0, 1e-200, 0.3, 0.1 + 0.2, 1e308, 1.0 / 0.0, -1.0 / 0.0, 0.0 / 0.0, 1];
        same(p, |b| {
            let sum = 0;
            for x in edges { for y in edges {
                for holds in [x == y, x != y, x < y, x <= y, x > y, x >= y, x in [y], max(x, y) == x] {
                    sum = (sum * 2 + if holds { 1 } else { 0 }) % 1000003;
                }
            } }
            sum
        });",
    );
}

#[test]
fn a_users_function_replaces_a_built_in() {
    same(
        "fn abs(n) { 5 } fn manhattan(b, goal) { b[0] } same(p, |b, g| abs(b[1]) + manhattan(b, g))",
    );
}

#[test]
fn imported_functions_compile_with_their_own_helpers() {
    let folder = Folder::new();
    let library = folder.write(
        "library.rhai",
        "export const K = 2; private fn part(b) { b[0] } fn h(b) { part(b) } fn make(k) { |b| k * part(b) }",
    );
    same(&format!(
        "import {library} as library; fn part(b) {{ b[8] }}
        same(p, library::h); same(p, library::make(3)); same(p, |b| library::h(b) * library::K + part(b));"
    ));
}

#[test]
fn functions_of_vertices_compile() {
    same(
        "let g = graph([[0, 1], [1, 2], [0, 5], [5, 2]], #{ positions: [[0, 0, 0], [1, 1, 3], [2, 4, 4], [5, 3, 0.5]] });
        let r = route(g, 0, 2); let guesses = [5, 3, 0, 0, 0, 2.5];
        same(r, |v| guesses[v]);
        same(r, |v, goal| straight_line(g.position(v), g.position(goal)));
        same(r, |v, goal| { let a = g.position(v); let z = g.position(goal); abs(a[0] - z[0]) });",
    );
    same(
        "let r = route(graph([[`Arad`, `Sibiu`], [`Arad`, `Iași`], [`Iași`, `End`], [`Sibiu`, `End`]]), `Arad`, `End`);
        let guesses = dict(); for v in [`Arad`, `Sibiu`, `Iași`, `End`] { guesses[v] = v.len % 3; }
        same(r, |v| guesses[v]);
        same(r, |v, goal| if v == goal { 0 } else if v == `Iași` { 2 } else { 1 });",
    );
}

#[test]
fn a_vertex_that_is_unlike_the_start_has_the_evaluators_value() {
    let code = "let long = `x`; long.pad(70, 'y');
        let r = route(graph([[`A`, long], [`A`, 7], [`A`, `B`], [long, `End`], [7, `End`], [`B`, `End`]]), `A`, `End`);
        [long, 7].map(|best| astar(r, |v| if v == best || v == `End` { 0 } else { 1 }, #{ compile: true }).path[1] == best)";
    assert_eq!(eval(code), "[true, true]");
}

#[test]
fn the_distance_between_two_cells_compiles() {
    same(
        "same(p, |b, goal| manhattan([b.row_of(1), b.col_of(1)], [goal.row_of(1), -goal.col_of(1)]));
        let far = |b| manhattan([b[0] << 58, 1], [0, 0]) % 7;
        let values = [true, false].map(|c| first_choice(p, far, #{ max_steps: 0, compile: c }).value);
        assert_eq(values[0], values[1]);",
    );
}

#[test]
fn ida_star_shares_compiled_code_between_threads() {
    let code = "let p = random_puzzles(4, 4, 1, #{ depth: 40 })[0];
        let roomy = |b, goal| { let a = []; a.pad(400 * (b[0] % 2), 0); manhattan(b, goal) };
        let runs = [ida_star(p, manhattan), ida_star(p, roomy), ida_star(p, roomy, #{ threads: 2 })];
        assert(runs[0].generated > 50000);
        let expected = [runs[0].generated, runs[0].path, true];
        for run in runs { assert_eq([run.generated, run.path, run.compiled], expected); }";
    let mut workbench = Workbench::new();
    workbench.run(code).unwrap();
    assert_eq!(workbench.take_notes(), [""; 0]);
    let late_fault = "ida_star(p, |b, goal| { let m = manhattan(b, goal); m + 0 * (1 / (m - 5)) }, #{ threads: 2 })";
    assert!(workbench.run(late_fault).unwrap_err().to_string().contains("ivision by zero"));
}

#[test]
fn a_schedule_compiles() {
    let code = "let q = random_queens(8); let cooling = |step| 4 * 0.999 ** step;
        let runs = [true, false].map(|c| simulated_annealing(q, #{ schedule: cooling, seed: 1, compile: c }));
        assert_eq([runs[0].state, runs[0].iterations], [runs[1].state, runs[1].iterations]);
        runs.map(|run| run.compiled)";
    assert_eq!(eval(code), "[true, false]");
}

#[test]
fn compiled_is_true_without_callbacks_and_false_if_any_part_is_interpreted() {
    let code = "let slow = |b| { sleep(0); 1 }; [bfs(p), astar(p), astar(p, max_of([manhattan, |b| 1])), astar(p, max_of([manhattan, slow]), #{ max_nodes: 5 })].map(|run| run.compiled)";
    assert_eq!(eval(&format!("{PUZZLE}{code}")), "[true, true, true, false]");
}

#[test]
fn side_effects_are_interpreted_and_happen_once() {
    let code = "let calls = 0; let run = first_choice(p, |b| { calls += 1; 0 }, #{ max_steps: 0 }); [calls, run.compiled]";
    assert_eq!(eval(&format!("{PUZZLE}{code}")), "[1, false]");
    for (body, reason) in [
        ("calls += 1; 0", "it changes the captured variable `calls`"),
        ("seen.push(b); 0", "it changes the captured variable `seen`"),
        ("print(b); 0", "it uses `print`"),
        ("random()", "it uses `random`"),
        ("bfs(puzzle(b)).steps", "it uses `puzzle` on a 3x3 board"),
        ("let a = []; for n in 0..b[0] { a = [a]; } a.len", "keeps changing in a loop"),
    ] {
        fails(
            &format!(
                "{PUZZLE} let calls = 0; let seen = []; astar(p, |b| {{ {body} }}, #{{ compile: true }})"
            ),
            reason,
        );
    }
}

#[test]
fn a_fault_is_the_interpreters_own_error() {
    for (body, message) in [
        ("1 / b[4]", "ivision by zero"),
        ("9223372036854775807 + b[0]", "overflow"),
        ("b[b[0] + 2]", "cell"),
        ("[1, 2][b[0]]", "no index 7"),
        ("b[4] - 1", "must return a number >= 0"),
        ("if b[4] > 0 { 1 }", "returned nothing"),
        ("if b[4] == 0 { throw \"stuck\" } 0", "stuck"),
    ] {
        let [compiled, interpreted] = ["true ", "false"].map(|compile| {
            let code = format!("{PUZZLE} let options = #{{ compile: {compile} }};\n\nfn h(b) {{\n  {body}\n}}\nastar(p, h, options)");
            Workbench::new().run(&code).unwrap_err().to_string()
        });
        assert_eq!(compiled, interpreted);
        assert!(compiled.contains(message), "{compiled}");
    }
}

#[test]
fn what_outgrows_compiled_code_gets_its_value_from_the_interpreter() {
    let run = |code: &str| {
        eval(&format!("{PUZZLE} fn d(n) {{ if n == 0 {{ 0 }} else {{ 1 + d(n - 1) }} }}
        let run = first_choice(p, |b| {{ {code} }}, #{{ max_steps: 0, compile: true }}); [run.value, run.compiled]"))
    };
    assert_eq!(run("d(100)"), "[100, true]");
    assert_eq!(run("d(2000)"), "[2000, false]");
    assert_eq!(run("let a = []; for n in 0..100000 { a.push(n); } a[-1]"), "[99999, true]");
    assert_eq!(run("let a = []; a.pad(5000000, 1); a.len"), "[5000000, false]");
}

const ENDLESS: [&str; 3] = [
    "fn h(b) { loop { } }",
    "fn h(b) { let n = 0; while b[0] >= 0 { n = 1 - n; } n }",
    "fn wide(n) { if n == 0 { 0 } else { wide(n - 1) + wide(n - 1) } } fn h(b) { wide(100) }",
];

#[test]
fn an_endless_function_obeys_the_limit_of_its_search() {
    for (h, compile) in ENDLESS.iter().flat_map(|h| [(h, true), (h, false)]) {
        let code =
            format!("{PUZZLE}{h} astar(p, h, #{{ max_seconds: 0.01, compile: {compile} }}).reason");
        assert!(eval(&code).contains("max_seconds = 0.01"), "{code}");
    }
}

#[test]
fn an_endless_function_obeys_the_limits_of_the_run() {
    let run = |limit: [&str; 2], h: &str| {
        let ran = Folder::new().run(&[
            limit[0],
            limit[1],
            "-e",
            &format!("{PUZZLE}{h} astar(p, h, #{{ compile: true }})"),
        ]);
        assert_eq!(ran.status, Some(1), "{h}");
        ran.err
    };
    for h in ENDLESS {
        assert!(run(["--max-seconds", "0.3"], h).contains("--max-seconds"));
    }
    assert!(run(["--max-seconds", "60"], "fn h(b) { h(b) + 1 }").contains("too deep"));
    assert!(
        run(["--max-memory", "200M"], "fn h(b) { let a = []; loop { a.push(1); } }")
            .contains("memory")
    );
}

#[test]
fn a_slow_interpreted_search_says_why_once() {
    let notes = |options: &str| {
        let mut workbench = Workbench::new();
        let code = format!(
            "{PUZZLE}\nfn h(b) {{\n  sleep(0.3);\n  0\n}}\nfirst_choice(p, h, #{{ {options} }})"
        );
        workbench.run(&code).unwrap();
        workbench.take_notes()
    };
    let [note] = &notes("max_steps: 4")[..] else { panic!("there must be one note") };
    assert!(
        note.contains("3")
            && note.contains(
                "`h` is not compiled, which makes the search slower, because it uses `sleep`"
            ),
        "{note}"
    );
    assert!(notes("max_steps: 3, compile: false").is_empty());
}
