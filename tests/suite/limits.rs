//! Whatever runs away ends in an error, never in an abort.

use std::process::Stdio;

use crate::support::{Folder, Ran, eval, fails};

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
fn memory_that_runs_out_in_a_callback_ends_only_the_search() {
    let code = "let pad = `x`; pad.pad(20000, 'x');
        let p = problem(#{ start: [0, pad], is_goal: |s| false, successors: |s| [[s[0] + 1, pad]] });
        [bfs, dfs, astar].map(|search| search.call(p).status)";
    let ran = Folder::new().run(&["--max-memory", "32M", "-e", code]);
    assert_eq!(ran.out, "[\"limit\", \"limit\", \"limit\"]\n", "{}", ran.err);
}

#[cfg(target_os = "linux")]
#[test]
fn threads_stay_within_a_ulimit() {
    for threads in [2, 64] {
        let command = format!("ulimit -v 300000; exec \"$0\" --threads {threads} -e \"$1\"");
        let code = "compare(random_puzzles(10, 10, 3), bfs).column(`status`)";
        let folder = Folder::new();
        let output =
            folder.process("sh").args(["-c", &command, crate::support::PROGRAM, code]).output();
        let ran = Ran::from(output.unwrap());
        assert_eq!(ran.out, "[\"limit\", \"limit\", \"limit\"]\n", "{}", ran.err);
    }
}

#[test]
fn a_walk_that_fills_the_memory_ends_at_the_limit() {
    let code = "let p = random_puzzles(4, 4, 2); let options = #{ max_steps: 1000000000, t0: 1e9 };
        [simulated_annealing(p[0], options).status] + compare(p, simulated_annealing, options).column(`status`)";
    let ran = Folder::new().run(&["--max-memory", "8M", "--threads", "2", "-e", code]);
    assert_eq!(ran.out, "[\"limit\", \"limit\", \"limit\"]\n", "{}", ran.err);
}

#[test]
fn a_game_of_one_long_line_is_drawn_whole() {
    let code = "let line = game(#{ start: 0, turn: |n| 1 - n % 2 * 2, moves: |n| [1], play: |n, m| n + m, outcome: |n| if n == 800 { 0 } });
        draw(minimax(line, #{ trace: true })).height > 800 * 50";
    assert_eq!(eval(code), "true");
}

#[test]
fn a_run_that_memory_stopped_is_done_again() {
    let folder = Folder::new();
    let code =
        "let t = compare([puzzle(`1x32`), puzzle(`867254301`)], dfs, #{ journal: `j.jsonl` });
        assert_eq(load_table(`j.jsonl`), t); t.column(`status`)";
    let run = |memory: &str| folder.run(&["--max-memory", memory, "-e", code]);
    assert_eq!(run("8M").out, "[\"solved\", \"limit\"]\n");
    let stopped = folder.read("j.jsonl");
    let ran = run("1G");
    assert_eq!(ran.out, "[\"solved\", \"solved\"]\n", "{}", ran.err);
    assert!(ran.err.contains("1 of the 2 runs came from"), "{}", ran.err);
    assert!(run("8M").err.contains("2 of the 2 runs came from"));

    // The first release did not name the limit.
    folder.write("j.jsonl", stopped.replace(",\"limit\":\"memory\"", ""));
    let ran = run("1G");
    assert_eq!(ran.out, "[\"solved\", \"solved\"]\n");
    assert!(ran.err.contains("1 of the 2 runs came from"), "{}", ran.err);
}

/// No one writes to the pipe, so only the limit can end the wait.
#[cfg(unix)]
#[test]
fn the_time_limit_stops_every_loader() {
    let folder = Folder::new();
    assert!(folder.process("mkfifo").arg("pipe").status().unwrap().success());
    for loader in [
        "load_graph",
        "load_grid",
        "load_scene",
        "load_table",
        "load_puzzle",
        "load_json",
        "read_text",
    ] {
        let code = format!("try {{ {loader}(`pipe`); }} catch {{}}");
        assert_error(&folder.run(&["--max-seconds", "0.1", "-e", &code]), "--max-seconds 0.1");
    }
}

#[test]
fn the_time_limit_stops_the_making_of_text_and_pictures() {
    let folder = Folder::new();
    let deep = "let a = [0.5]; for i in 0..14 { a = [a, a]; }";
    for code in [
        format!("{deep} loop {{ to_string(a); }}"),
        format!("{deep} loop {{ to_json(a); }}"),
        "let p = draw(random_queens(2000)); loop { save(p, `q.png`); }".to_owned(),
    ] {
        assert_error(&folder.run(&["--max-seconds", "0.3", "-e", &code]), "--max-seconds 0.3");
    }
}

#[test]
fn the_time_limit_holds_when_no_one_reads_the_output() {
    let folder = Folder::new();
    let mut command = folder.process(crate::support::PROGRAM);
    command.args([
        "--max-seconds",
        "0.2",
        "-e",
        "let s = `x`; s.pad(200000, 'x'); loop { print(s); }",
    ]);
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
    assert_eq!(child.wait().unwrap().code(), Some(1));
}

#[test]
fn a_depth_that_no_board_has_is_an_error() {
    for (rows, cols, depth) in [(2, 5, 56), (5, 2, 56), (3, 4, 54), (4, 4, 81), (5, 5, 100_000)] {
        fails(
            &format!("random_puzzles({rows}, {cols}, 1, #{{ depth: {depth} }})"),
            "moves from the goal",
        );
    }
}

#[test]
fn the_time_of_min_conflicts_includes_its_start() {
    // Placing the queens is nearly all of the work.
    let code = "let t = timestamp(); let r = min_conflicts(100000); r.seconds > t.elapsed / 10";
    assert_eq!(eval(code), "true");
}

#[test]
fn max_seconds_stops_min_conflicts_while_it_places_the_queens() {
    let within = "#{ max_seconds: 1e-9 }";
    let code = format!("let r = min_conflicts(2000, {within}); [r.status, r.iterations, r.value]");
    assert_eq!(eval(&code), "[\"limit\", 0, 1999000]");
    let code = format!("compare([200000, 2000], min_conflicts, {within}).column(`status`)");
    assert_eq!(eval(&code), "[\"limit\", \"limit\"]");
}

#[test]
fn a_limit_stops_the_test_of_whether_a_goal_can_be_reached() {
    let ring = "[[[0, 0], [9, 0], [9, 9], [0, 9]], [[3, 3], [6, 3], [6, 6], [3, 6]]]";
    for trip in [format!("route(scene([{ring}]), [-1, -1], [4, 4])"), "route(grid(`S..#G`))".into()]
    {
        let code =
            format!("[ida_star({trip}).status, ida_star({trip}, #{{ max_seconds: 1e-9 }}).status]");
        assert_eq!(eval(&code), "[\"unsolvable\", \"limit\"]");
    }
}

#[test]
fn a_large_graph_is_reversed_once_though_the_first_search_stops() {
    let edges: String = (0..60_000).map(|v| format!("{v} {}\n", v + 1)).collect();
    let code = "let trip = route(load_graph(@, #{ directed: true }), 3, 7);
                [bidirectional(trip, #{ max_seconds: 1e-9 }).status, bidirectional(trip).cost]";
    assert_eq!(crate::support::eval_on(edges, code).0, "[\"limit\", 4]");
}

#[test]
fn a_plot_holds_numbers_of_any_size() {
    let folder = Folder::new();
    let code = "let sizes = [0.0, 5e-324, -5e-324, 1e-310, 1.7e308, -1.7e308];
        for a in sizes { for b in sizes { for options in [#{}, #{ kind: `bar` }, #{ log_y: true }] {
            let picture = ();
            try { picture = plot(table([`x`, `y`], [[a, a], [a, a], [b, b]]), options); } catch { continue; }
            save(picture, `p.svg`);
            let text = read_text(`p.svg`);
            assert(!text.contains(`NaN`) && !text.contains(`inf`), `${a} ${b} ${options}`);
        } } }";
    let ran = folder.run(&["-e", code]);
    assert_eq!(ran.status, Some(0), "{}", ran.err);
    assert!(folder.path("p.svg").exists());
}

#[test]
fn depth_without_end_is_an_error() {
    let nested_code = format!("{}1{}", "(".repeat(20_000), ")".repeat(20_000));
    for (code, cause) in [
        ("fn f() { try { f() } catch { f() } } f()", "too deep"),
        ("fn h(b) { astar(puzzle(b), h).steps } h(`x13425786`)", "too deep"),
        ("fn f(x) { [x].map(f) } f(1)", "too deep"),
        ("let f; f = |x| [x].map(f); f.call(1)", "too deep"),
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
