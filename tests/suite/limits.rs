//! Whatever runs away ends in an error, never in an abort.

use crate::support::{Folder, Ran};

const GREEDY: [&str; 9] = [
    "let a = []; loop { a.push([1, 2, 3, 4, 5, 6, 7, 8, 9]); }",
    "let a = [1]; loop { a += a; }",
    "let s = `x`; loop { s += s; }",
    "let m = #{}; for i in 0..INF { m[`${i}`] = blob(2000); }",
    "let a = []; a.pad(INF, 0)",
    "let s = `x`; s.pad(INF, 'x')",
    "blob(INF)",
    "let s = `x`; s.pad(100000, 'x'); s.replace(`x`, s)",
    "random_puzzles(3, 3, INF)",
];

#[track_caller]
fn assert_error(ran: &Ran, cause: &str) {
    assert_eq!(ran.status, Some(1), "{}", ran.err);
    assert!(ran.err.lines().next().unwrap().contains(cause), "{}", ran.err);
}

#[test]
fn filling_the_memory_is_an_error() {
    for code in GREEDY {
        assert_error(
            &Folder::new().run(&["--max-memory", "32M", "-e", code]),
            "the limit of 32 MB",
        );
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_ulimit_is_respected() {
    let run = |code: &str| -> Ran {
        let folder = Folder::new();
        let mut shell = folder.process("sh");
        shell.args([
            "-c",
            "ulimit -v 300000; exec \"$0\" -e \"$1\"",
            crate::support::PROGRAM,
            code,
        ]);
        shell.output().unwrap().into()
    };
    for code in GREEDY {
        assert_error(&run(code), "more memory than the limit");
    }
    assert_error(&run("fn f() { f() + 1 } f()"), "too deep");
    assert_eq!(run("fn d(n) { if n == 0 { 0 } else { 1 + d(n - 1) } } d(1000)").out, "1000\n");
    assert_eq!(run("bfs(random_puzzles(5, 5, 1)[0]).status").out, "limit\n");
}

#[test]
fn a_search_near_the_limit_names_a_method_that_needs_less() {
    for algorithm in ["bfs", "dfs", "astar"] {
        let code = format!("let r = {algorithm}(random_puzzles(5, 5, 1)[0]); [r.status, r.reason]");
        let ran = Folder::new().run(&["--max-memory", "32M", "-e", &code]);
        assert!(
            ran.out.starts_with("[\"limit\"") && ran.out.contains("ida_star"),
            "{}{}",
            ran.out,
            ran.err
        );
    }
}

#[test]
fn depth_without_end_is_an_error() {
    let nested_code = format!("{}1{}", "(".repeat(20_000), ")".repeat(20_000));
    for (code, cause) in [
        ("fn f() { try { f() } catch { f() } } f()", "too deep"),
        ("fn h(b) { astar(puzzle(b), h).steps } h(`x13425786`)", "too deep"),
        ("fn f(x) { [x].map(f) } f(1)", "too deep"),
        ("let f; f = |x| [x].map(f); f.call(1)", "while a method of that variable is running"),
        ("let a = []; loop { a = [a]; }", "nested more than"),
        ("let a = []; loop { a = [take(a)]; }", "nested more than"),
        ("let a = #{}; loop { a = #{ next: a }; }", "nested more than"),
        ("let f = || 1; loop { let g = f; f = || g; }", "nested more than"),
        (&nested_code, "nested more than"),
        (
            "save(`[`.to_string() + { let s = `[`; s.pad(9999, '['); s }, `a.json`); load_json(`a.json`)",
            "nested more than",
        ),
    ] {
        assert_error(&Folder::new().run(&["-e", code]), cause);
    }
}

#[test]
fn the_time_limit_stops_scripts_searches_and_sleep() {
    for code in [
        "loop {}",
        "loop { try { [2, 1].sort(|a, b| { loop {} }); } catch {} }",
        "sleep(1000)",
        "ida_star(random_puzzles(6, 6, 1)[0])",
        "steepest_descent(random_queens(200000))",
    ] {
        assert_error(
            &Folder::new().run(&["--max-seconds", "0.1", "-e", code]),
            "--max-seconds 0.1",
        );
    }
}

#[test]
fn a_header_is_not_believed() {
    let folder = Folder::new();
    folder.write("g.txt", "1000000000 9000000000000000000\n0 0 0\n1 1 1\n0 1\n");
    assert_error(
        &folder.run(&["-e", "load_graph(`g.txt`)"]),
        "announces 1000000000 vertices, but there are 2",
    );
}
