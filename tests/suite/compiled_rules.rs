//! Rules that run as machine code, and that nobody can tell but by the clock.

use heurpad::Workbench;

use crate::support::{Folder, eval, fails, in_repository};

/// `same(search)` runs `search(options)` interpreted, compiled at once and as it comes.
const SAME: &str = r#"fn same(search) {
    let runs = [false, "all", ()].map(|mode| { seed(5); let run = search.call(#{ compile: mode }); [run, random()] });
    assert_eq(runs.map(|it| it[0].compiled), [false, true, true]);
    let seen = runs.map(|it| { let run = it[0];
        if type_of(run) == "analysis" { `${[run.value, run.line, run.nodes, it[1]]}` }
        else { `${[run.status, run.path, run.moves, run.cost, run.expanded, run.generated, run.reached, run.state, run.value, run.best_state, it[1]]}` } });
    assert_eq(seen[1], seen[0]);
    assert_eq(seen[2], seen[0]);
    runs[0][0]
}"#;

const PANCAKES: &str = "
    fn flips(s) { let all = []; for n in 2..=s.len { let top = s.extract(0, n); top.reverse(); all.push(top + s.extract(n)); } all }
    fn gaps(s) { let n = 0; for i in 1..s.len { if abs(s[i] - s[i - 1]) > 1 { n += 1; } } n }
    fn stack(start) { let goal = start; goal.sort(); problem(#{ start: start, goal: goal, successors: flips, predecessors: flips }) }";

#[track_caller]
fn same(code: &str) -> String {
    eval(&format!("{SAME}{PANCAKES}{code}"))
}

#[test]
fn every_path_search_is_the_same_in_both_modes() {
    same("let p = stack([2, 4, 0, 3, 1]);
        for search in [bfs, dfs, ucs, iddfs, bidirectional] { assert(same(|o| search.call(p, o)).solved); }
        for search in [astar, greedy, ida_star, beam] { assert(same(|o| search.call(p, gaps, o)).solved); }
        same(|o| steepest_descent(p, max_of([gaps, |s, goal| if s == goal { 0 } else { 1 }]), o));");
}

#[test]
fn a_state_that_outgrows_its_shape_changes_no_count() {
    let grows = [
        ("1", "[s * 3, s + 1, 0 - s]"),
        (
            "[0, 1, 2, 3, 4, 5, 6, 7]",
            "{ let a = s; a[1] = a[1] * 200 % 1000000007; let b = s; b.push(s.len); let c = s; c[0] -= 1; [a, b, c] }",
        ),
        ("[]", "[s + [s.len], s + [0.5], s + [[s.len, true]]]"),
        (
            "#{ n: 0, held: () }",
            "[#{ n: s.n + 1, held: s.held }, #{ n: s.n, held: if s.n > 3 { [s.n, 2] } else { s.n } }]",
        ),
    ];
    for (start, successors) in grows {
        let code = format!(
            "let p = problem(#{{ start: {start}, is_goal: |s| false, successors: |s| {successors} }}); same(|o| bfs(p, o + #{{ max_nodes: 150 }})).expanded"
        );
        assert_eq!(same(&code), "150");
    }
}

#[test]
fn twins_are_one_state_and_keep_their_own_arithmetic() {
    let code = "let p = problem(#{ start: [4], goal: [0.5], successors: |s| [[s[0] / 2], [s[0] / 2.0], [s[0] * 0.75]] }); same(|o| bfs(p, o + #{ max_nodes: 100 })).reached";
    let from_a_float = code.replace("start: [4]", "start: [4.0]");
    assert_ne!(same(code), same(&from_a_float));
}

#[test]
fn random_numbers_come_from_the_interpreters_stream() {
    same("let l = landscape(#{
            start: [5, 3, 8, 1, 9, 2], score: |s| s[0] * 2 - s[5] + s[2], random_state: || shuffled([1, 2, 3, 5, 8, 9]),
            random_neighbor: |s| { s[random_int(0, 6)] += choice([-1, 1, 2]); if random() < 0.1 { shuffled(s) } else { s } },
            crossover: |a, b| { let cut = random_int(1, 6); a.extract(0, cut) + b.extract(cut) },
        });
        same(|o| simulated_annealing(l, o + #{ max_steps: 400, restarts: 1 }));
        same(|o| genetic(l, o + #{ max_steps: 6, population: 20 }));");
}

#[test]
fn a_call_that_falls_back_draws_the_same_numbers_again() {
    // So large an array is left to the evaluator.
    let code = r#"let l = landscape(#{ start: 0, score: |n| n, random_neighbor: |n| { let by = random_int(0, 9); let huge = []; if by == 0 && n < 40 { huge.pad(4300000, 0); } n + by + random_int(0, 2) } });
        let runs = [false, "all"].map(|mode| first_choice(l, #{ max_steps: 9, seed: 3, compile: mode }));
        [runs[0].state == runs[1].state, runs[1].compiled]"#;
    assert_eq!(eval(code), "[true, false]");
}

const NIM: &str = "let nim = game(#{ start: #{ heaps: [3, 4, 2], turn: 1 }, turn: |s| s.turn,
        moves: |s| { let all = []; for (n, heap) in s.heaps { for take in 1..=n { all.push([heap, take]); } } all },
        play: |s, m| { s.heaps[m[0]] -= m[1]; s.turn = -s.turn; s }, outcome: |s| if s.heaps == [0, 0, 0] { -s.turn } });
    let guess = |pos| pos.turn * (pos.state.heaps[0] - pos.moves.len);";

#[test]
fn every_search_of_a_game_is_the_same_in_both_modes() {
    same(&format!(
        "{NIM} same(|o| alpha_beta(nim, guess, o + #{{ depth: 3 }})); same(|o| solve(nim, o));
        same(|o| minimax(nim.play([1, 4]), o)); same(|o| mcts(nim, o + #{{ playouts: 40 }}));"
    ));
}

#[test]
fn errors_and_their_lines_are_the_interpreters() {
    for (successors, message) in [
        ("[n + 1, 100 / (40 - n)]", "ivision by zero"),
        ("if n < 40 { [n + 1] }", "returned nothing"),
        ("[n + 1, if n < 40 { n }]", "an array of states"),
        ("[n + 1, 0.0 / (40 - n)]", "cannot hold"),
        ("[step(n + 1, (), 39 - n)]", "must be a number >= 0"),
    ] {
        let [compiled, interpreted] = ["\"all\"", "false"].map(|mode| {
            let code = format!("let mode = {mode};\nfn next(n) {{\n  {successors}\n}}\ndfs(problem(#{{ start: 1, goal: -1, successors: next }}), #{{ compile: mode }})");
            Workbench::new().run(&code).unwrap_err().to_string()
        });
        assert_eq!(compiled, interpreted);
        assert!(compiled.contains(message), "{compiled}");
    }
}

#[test]
fn the_option_says_which_functions_must_compile() {
    let p = "let p = problem(#{ start: 1, goal: 3, successors: |n| { print(n); [n + 1] } });";
    assert_eq!(eval(&format!("{p} astar(p, |n| 0, #{{ compile: true }}).compiled")), "false");
    fails(
        &format!(r#"{p} bfs(p, #{{ compile: "all" }})"#),
        "`successors` cannot be compiled, because it uses `print`",
    );
    fails(
        &format!("{p} astar(p, |n| {{ print(n); 0 }}, #{{ compile: true }})"),
        "this closure cannot be compiled",
    );
    fails(&format!(r#"{p} bfs(p, #{{ compile: "yes" }})"#), r#"must be true, false or "all""#);
}

#[test]
fn a_rule_sees_what_another_has_written() {
    let code = "let calls = 0;
        let p = problem(#{ start: 0, is_goal: |n| calls == 2000, successors: |n| { calls += 1; [n + 1] } });
        bfs(p, #{ max_nodes: 3000 }).steps";
    assert_eq!(eval(code), "2000");
}

#[test]
fn code_is_not_reused_once_what_it_read_has_changed() {
    let code = r#"const STEP = 1; let end = 12; let all = #{ compile: "all" };
        fn next(n) { [n + global::STEP] }
        let p = problem(#{ start: 0, is_goal: |n| n >= end, successors: next });
        let steps = [bfs(p, all).steps];
        end = 24; steps.push(bfs(p, all).steps);
        const STEP = 3; steps.push(bfs(p, all).steps);
        steps"#;
    assert_eq!(eval(code), "[12, 24, 8]");
}

#[test]
fn limits_hold_inside_a_compiled_rule() {
    let p = "let p = problem(#{ start: 0, goal: 1, successors: |n| { while n >= 0 { n = (n + 1) % 7; } [n] } });";
    assert_eq!(
        eval(&format!(r#"{p} bfs(p, #{{ compile: "all", max_seconds: 0.2 }}).reason"#)),
        "The search used up max_seconds = 0.2."
    );
    let ran = Folder::new().run(&[
        "--max-seconds",
        "1",
        "-e",
        &format!(r#"{p} bfs(p, #{{ compile: "all" }})"#),
    ]);
    assert!(ran.status != Some(0) && ran.err.contains("--max-seconds"), "{}", ran.err);
}

#[test]
fn slow_rules_get_one_note_with_their_line() {
    let mut workbench = Workbench::new();
    workbench
        .run("bfs(problem(#{ start: 0, goal: 6,\nsuccessors: |n| { sleep(0.25); [n + 1] } }))")
        .unwrap();
    let notes = workbench.take_notes();
    assert!(
        notes.len() == 1 && notes[0].contains("line 2: `successors` is not compiled"),
        "{notes:?}"
    );
}

#[test]
fn threads_change_no_row_and_no_count() {
    let code = format!(
        r#"{PANCAKES}{NIM}
        let hard = stack([7, 2, 9, 0, 4, 11, 1, 8, 5, 10, 3, 6]);
        for threads in [1, 2] {{ let run = ida_star(hard, |s| max(gaps(s) - 1, 0), #{{ threads: threads }}); print([run.moves, run.expanded, run.generated, run.compiled]); }}
        print(compare([[2, 0, 1], [3, 1, 4, 0, 2], [1, 3, 0, 5, 2, 4]].map(|s| stack(s)), [bidirectional, astar, first_choice], gaps, #{{ max_nodes: 50 }}));
        let walk = landscape(#{{ start: [0], score: |s| s.len - s[-1], random_neighbor: |s| if random() < 0.02 {{ s + [0.5] }} else {{ s[-1] += random_int(-1, 2); s }} }});
        print(compare(walk, [simulated_annealing, first_choice], #{{ trials: 4, max_steps: 200 }}));
        print(tournament(nim, [configured("near", alpha_beta, guess, #{{ depth: 2 }}), configured("dice", mcts, #{{ playouts: 20 }})], #{{ games: 6, opening: 1 }}));"#
    );
    let [one, two] =
        ["1", "2"].map(|threads| Folder::new().run(&["--threads", threads, "-e", &code]));
    assert_eq!((one.status, one.err.as_str(), two.err.as_str()), (Some(0), "", ""));
    assert_eq!(one.out, two.out);
    let lines: Vec<&str> = two.out.lines().collect();
    assert!(lines[0] == lines[1] && lines[0].ends_with("true]"), "{}", two.out);
}

#[test]
fn batches_count_as_ida_star_does_with_cycles_and_uneven_costs() {
    same("let p = problem(#{ start: [0, 0], is_goal: |s| s == [4, 3], successors: |s| [step([s[0] + 1, s[1]], (), 2), [s[0], s[1] + 1], step([s[0] - 1, s[1] - 1], 'd', 1.5), [s[0] - 1, s[1]]] });
        assert(same(|o| ida_star(p, |s| max(4 - s[0], 0), o)).generated > 2000);");
}

#[test]
fn twelve_styles_of_rules_compile() {
    let styles = include_str!("compiled_subjects.rhai");
    eval(&format!(
        "{SAME}{styles} assert_eq(styles.len, 12); for search in styles {{ same(search); }}"
    ));
}

#[test]
fn the_rules_of_the_bundled_scripts_compile() {
    for (script, searches) in [
        ("missionaries", "same(|o| bfs(river, o))"),
        ("water_jugs", "same(|o| ucs(jugs, o))"),
        ("pancakes", "same(|o| astar(pancakes, gaps, o)); same(|o| bidirectional(pancakes, o))"),
        ("nim", "same(|o| alpha_beta(nim([1, 2, 3]), o))"),
        ("salesman", "same(|o| simulated_annealing(tours, o + #{ max_steps: 50 }))"),
        ("sokoban", "same(|o| astar(sokoban, nearest_goals, o + #{ max_nodes: 100 }))"),
    ] {
        let source =
            std::fs::read_to_string(in_repository(&format!("scripts/{script}.rhai"))).unwrap();
        eval(&format!("{SAME}{source};\n{searches}"));
    }
}

#[test]
fn ida_star_counts_alike_with_dead_ends_limits_and_states_that_stop_being_integers() {
    same("let h = |s, goal| if s[5] == 0 && s[0] == 4 { INF } else { gaps(s) };
        let p = stack([3, 5, 0, 2, 4, 1]);
        assert(same(|o| ida_star(p, h, o)).solved);
        for most in [1, 4, 9] { same(|o| ida_star(p, gaps, o + #{ max_nodes: most })); }
        let odd = problem(#{ start: [0, 0, 0, 0, 0, 0], goal: [2, 1, 0, 0, 0, 2], successors: |s| [0, 1, 5].map(|i| { let t = s; t[i] += if t[i] == 1 { 1.0 } else { 1 }; t }) });
        assert_eq(same(|o| ida_star(odd, |s| 0, o)).steps, 5);
        let walled = problem(#{ start: [0, 0, 0, 0, 0], is_goal: |s| false, successors: |s| [0, 1].map(|i| { let t = s; t[i] += 1; t }) });
        assert_eq(same(|o| ida_star(walled, |s| if s[0] + s[1] > 3 { INF } else { 0 }, o)).status, `stuck`);");
}

#[test]
fn alpha_beta_on_integers_follows_the_interpreter_when_they_grow_or_change_type() {
    for added in ["m + 1", "1000 * (m + 1)", "if s[6] == 2 { 0.5 } else { m }"] {
        let code = format!("let g = game(#{{ start: [0, 0, 0, 0, 0, 1, 0], turn: |s| s[5], moves: |s| [0, 1, 2, 3, 4].filter(|m| s[m] <= 1),
                play: |s, m| {{ s[m] += {added}; s[5] = -s[5]; s[6] += 1; s }}, outcome: |s| if s[6] == 5 {{ s[0] - s[2] }} }});
            same(|o| alpha_beta(g, |p| p.state[1] - p.state[3] + p.turn * p.moves.len, o + #{{ depth: 4 }})).depth");
        assert_eq!(same(&code), "4", "{added}");
    }
}

#[test]
fn alpha_beta_finds_the_interpreters_line_under_every_option() {
    for scored in [false, true] {
        let game = format!("let g = game(#{{ start: #{{ left: 11, turn: 1, taken: [0, 0] }}, turn: |s| s.turn, scored: {scored},
                moves: |s| [`a`, `bb`, `ccc`].filter(|m| m.len <= s.left),
                play: |s, m| {{ s.left -= m.len; s.taken[(1 - s.turn) / 2] += m.len; s.turn = -s.turn; s }},
                outcome: |s| if s.left == 0 {{ s.taken[0] % 3 - s.turn }} }});
            let guess = |p| p.state.taken[0] % 4 - p.moves.len * p.turn;");
        same(&format!("{game} same(|o| alpha_beta(g, o)); same(|o| alpha_beta(g, o + #{{ depth: 5 }}));
            for more in [#{{ depth: 6 }}, #{{ depth: 6, prune_equal: false }}, #{{ max_nodes: 150 }}, #{{ max_nodes: 9000 }}] {{
                assert(same(|o| alpha_beta(g, guess, o + more)).line.len > 2);
            }}"));
    }
}

#[test]
fn an_error_deep_in_a_game_or_a_contour_is_the_interpreters() {
    let game = |moves: &str, play: &str| {
        format!("alpha_beta(game(#{{ start: [0, 1], turn: |s| s[1], moves: |s| {moves}, play: |s, m| {play},
            outcome: |s| () }}), |p| p.state[0] % 5, #{{ depth: 6, compile: mode }})")
    };
    let contour = |next: &str| {
        format!(
            "ida_star(problem(#{{ start: [0, 0], goal: [9, 9], successors: |s| [[s[0] + 1, s[1]], {next}] }}), |s| 0, #{{ compile: mode }})"
        )
    };
    for (search, message) in [
        (game("[1, 2].filter(|m| s[0] != 9)", "[s[0] + m, -s[1]]"), "there is no move"),
        (game("[1, 2]", "[s[0] + m, if s[0] == 7 { 0 } else { -s[1] }]"), "`turn` must return"),
        (game("[1, 2]", "if s[0] != 7 { [s[0] + m, -s[1]] }"), "returned nothing"),
        (contour("[s[0], s[1] + 1.0 + 0.0 / (5 - s[0])]"), "cannot hold"),
        (contour("step([s[0], s[1] + 1], 0.0 / (5 - s[0]))"), "cannot hold"),
    ] {
        let [compiled, interpreted] = ["\"all\"", "false"].map(|mode| {
            Workbench::new().run(&format!("let mode = {mode};\n{search}")).unwrap_err().to_string()
        });
        assert_eq!(compiled, interpreted);
        assert!(compiled.contains(message), "{compiled}");
    }
}

#[test]
fn moves_of_every_size_are_weighed_alike() {
    for (chosen, by) in [
        ("random_int(-2, 3)", "m"),
        ("[random_int(-2, 3), 700]", "m[0]"),
        ("filled(random_int(1, 7), choice([-1, 1]))", "m[-1]"),
    ] {
        same(&format!(
            "let l = landscape(#{{ start: 40, score: |n| -n * n, random_move: |n| {chosen},
                delta: |n, m| n * n - (n + {by}) ** 2, apply: |n, m| n + {by} }});
            assert(same(|o| simulated_annealing(l, o + #{{ max_steps: 600 }})).best_value > -9);"
        ));
    }
}

/// Moves are drawn ahead of the search, so whatever else draws or writes in between must still come in its turn.
#[test]
fn moves_with_a_delta_are_the_same_in_both_modes() {
    for changed in [
        "",
        "is_goal: |s| random() < 0.0001",
        "random_move: |s| [random_int(0, 5), choice([-1, 1]), choice([-16385, -16384, 16383, 16384]), 7],
         apply: |s, m| { s[m[0]] += m[1]; s[5] = m[2] + m[3]; s }, value: |s| sum(s.extract(0, 5).map(|x| x * x)), start: [9, -7, 30, 4, 12, 0]",
        "random_move: |s| random_int(-5, 5), apply: |s, m| { s[m] += (m + 0.5).sign(); s }, delta: |s, m| 2 * s[m] * (m + 0.5).sign() + 1",
        "is_goal: |s| { reach[0] = 1 + (reach[0] + s[0]).abs() % 3; false }",
        "apply: |s, m| { random(); s[m[0]] += m[1]; s }",
        "random_move: |s| [random_int(0, 5), if random() < 0.01 { 0.5 } else { choice([-1, 1]) }]",
        "delta: |s, m| if m[1] > 1 && s[m[0]] > 3 { INF } else { 2 * s[m[0]] * m[1] + m[1] * m[1] }",
    ] {
        let code = format!("let reach = dict();
            let l = landscape(#{{ start: [9, -7, 30, 4, 12], is_goal: |s| false, value: |s| s.reduce(|sum, x| sum + x * x, 0),
                random_move: |s| [random_int(0, 5), choice([-1, 1]) * random_int(1, reach[0] + 1)],
                apply: |s, m| {{ s[m[0]] += m[1]; s }}, delta: |s, m| 2 * s[m[0]] * m[1] + m[1] * m[1] }} + #{{ {changed} }});
            let runs = [false, ()].map(|mode| {{
                seed(5); reach[0] = 2;
                let run = simulated_annealing(l, #{{ max_steps: 6000, t0: 2, compile: mode }});
                [run.state, run.iterations, run.best_value, random()]
            }});
            assert_eq(runs[0], runs[1]);");
        eval(&code);
    }
}

#[test]
fn states_that_hold_sets_compile() {
    let visits = "let p = problem(#{ start: #{ at: 0, left: set([3, 1, 4, 2]) }, is_goal: |s| s.left.is_empty(),
            successors: |s| s.left.to_array().map(|to| step(#{ at: to, left: s.left - set([to]) }, abs(to - s.at))) });
        for search in [bfs, dfs, ucs, iddfs] { assert(same(|o| search.call(p, o)).solved); }
        [astar, ida_star].map(|search| same(|o| search.call(p, |s| s.left.len, o)).cost)";
    assert_eq!(same(visits), "[4, 4]");
    // A rule is given a set of its own, so changing it changes no state.
    let facts = "let p = problem(#{ start: set([`a`]), goal: set([`c`, `b`]), successors: |s| {
            let more = [`a`, `b`, `c`].map(|fact| step(s | set([fact]), fact)); s.remove(`a`); more + [step(s, `drop`)] } });
        [bfs, iddfs].map(|search| same(|o| search.call(p, o)).steps)";
    assert_eq!(same(facts), "[3, 3]");
}
