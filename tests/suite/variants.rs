//! What is particular to `bidirectional` with a heuristic, `focal`, `anytime`, `rbfs` and `tabu`.

use crate::support::{Folder, eval, fails};

/// What the code prints, and its notes.
#[track_caller]
fn noted(code: &str) -> (String, String) {
    let ran = Folder::new().run(&["--threads", "2", "-e", code]);
    assert_eq!(ran.status, Some(0), "{}", ran.err);
    (ran.out.trim_end().to_owned(), ran.err)
}

#[test]
fn promises_hold_where_rules_look_at_values() {
    let checks = "
        let solved = 0;
        for variant in [4, 5, 6, 7, 12, 13, 14, 15] {
            let rules = generated(variant);
            for i in 0..9 { rules.start = choice(rules.predecessors.call(if i == 0 { rules.goal } else { rules.start })).state; }
            let p = problem(rules);
            let least = ucs(p).cost;
            let h = abstraction(p, |s| s.map(|v| min(v, 3)));
            for search in [bidirectional, anytime] { assert_eq(search.call(p, h).cost, least); }
            let near = focal(p, h, #{ weight: 1.5 });
            assert(near.bound <= least && near.cost <= 1.5 * near.bound);
            // Free moves make a tree of paths that is too large to finish.
            let lean = rbfs(p, h, #{ max_nodes: 2000 });
            assert(lean.bound <= least && (lean.cost ?? least) == least);
            if lean.solved { solved += 1; }
        }
        assert(solved >= 4);";
    eval(&format!("{}{checks}", include_str!("derived.rhai")));
}

#[test]
fn backwards_a_heuristic_is_given_the_start() {
    let code = "let goals = set(); let run = bidirectional(route(graph([[3, 4], [4, 5]])), |v, goal| { goals.add(goal); abs(v - goal) });
        [sorted(goals.to_array()), run.heuristic, run.cost]";
    assert_eq!(noted(code), (r#"[[3, 5], "closure", 2]"#.to_owned(), String::new()));
    let (out, notes) = noted("bidirectional(puzzle(`724506831`), |b| manhattan(b)).cost");
    assert!(out == "20" && notes.contains("cannot be aimed at the start"), "{out}{notes}");
}

#[test]
fn bidirectional_needs_no_consistency() {
    let code = "let p = route(graph([[0, 1, 3], [1, 2, 4], [0, 2, 8]]), 0, 2);
        let h = |v, goal| if goal == 2 { [7, 4, 0][v] } else { [0, 0, 7][v] };
        let run = bidirectional(p, h);
        [run.cost, run.bound] + compare([p, p], bidirectional, h).column(`cost`)";
    assert_eq!(noted(code), ("[7, 7, 7, 7]".to_owned(), String::new()));
}

#[test]
fn a_heuristic_of_ones_own_helps_both_sides_where_steps_can_be_undone() {
    let code = "let own = |b, goal| manhattan(b, goal);
        let slides = |b| b.neighbors();
        let p = puzzle(`724506831`);
        for p in [p, problem(#{ start: p.start, goal: p.goal, successors: slides, predecessors: slides })] {
            let run = bidirectional(p, own);
            assert(run.cost == 20 && run.expanded < bidirectional(p, |b, goal| 0).expanded / 2);
        }";
    assert_eq!(noted(code).1, "");
}

#[test]
fn a_heuristic_is_not_aimed_at_the_start_where_it_could_overestimate_the_way_from_there() {
    for (directed, h, reason) in [
        (true, "|v, goal| if v == goal || goal == 3 { 0 } else { INF }", "the way back"),
        (false, "|v, goal| [6, 4, 2, 0][v]", "it is not 0"),
    ] {
        let (out, notes) = noted(&format!(
            "let roads = graph([[0, 1, 2], [1, 2, 2], [2, 3, 2], [0, 3, 7]], #{{ directed: {directed} }});
            bidirectional(route(roads, 0, 3), {h}).cost"
        ));
        assert!(out == "6" && notes.contains(reason), "{out}{notes}");
    }
}

#[test]
fn compare_keeps_bidirectional_blind_beside_other_algorithms() {
    let names = |algorithms: &str| {
        noted(&format!(
            "compare(puzzle(`152743860`), {algorithms}, [manhattan, misplaced]).column(`heuristic`)"
        ))
    };
    let (out, notes) = names("[bidirectional, astar]");
    assert!(
        out == r#"[(), "manhattan", "misplaced"]"# && notes.contains("use `configured"),
        "{out}{notes}"
    );
    assert_eq!(
        names("[bidirectional, bfs]"),
        (r#"["manhattan", "misplaced", ()]"#.to_owned(), String::new())
    );
}

#[test]
fn rbfs_takes_the_textbooks_way_to_bucharest() {
    let code = "let g = graph([[`A`, `S`, 140], [`A`, `T`, 118], [`A`, `Z`, 75], [`S`, `F`, 99], [`S`, `O`, 151], [`S`, `R`, 80],
            [`R`, `C`, 146], [`R`, `P`, 97], [`F`, `B`, 211], [`P`, `B`, 101], [`P`, `C`, 138]]);
        let h = #{ A: 366, B: 0, C: 160, F: 176, O: 380, P: 100, R: 193, S: 253, T: 329, Z: 374 };
        let steps = explain(rbfs(route(g, `A`, `B`), |v| h[v]));
        [join(steps.column(`state`), ``), steps.column(`f`)]";
    assert_eq!(eval(code), r#"["ASRFRPB", [366, 393, 413, 415, 417, 417, 418]]"#);
}

#[test]
fn rbfs_follows_a_long_path() {
    let code = "rbfs(problem(#{ start: 0, goal: 100000, successors: |n| [n + 1] })).steps";
    assert_eq!(eval(code), "100000");
}

#[test]
fn anytime_is_solved_from_its_first_path_on() {
    eval(
        "let p = puzzle(`867254301`);
        let all = anytime(p, #{ weight: 5 }).improvements;
        assert(all.len > 2 && all[all.len - 1].cost == 31);
        for i in 1..all.len { assert(all[i].cost < all[i - 1].cost && all[i].bound >= all[i - 1].bound && all[i].bound <= 31); }
        let cut = |n| anytime(p, #{ weight: 5, max_nodes: n });
        assert_eq(cut.call(all[0].expanded - 1).status, `limit`);
        let first = cut.call(all[0].expanded);
        assert_eq([first.status, first.reason, first.cost, first.improvements.len], [`solved`, ``, all[0].cost, 1]);
        assert(first.bound < 31 && `A cheaper path may exist` in first.to_string());
        assert(verify(p, first.moves, #{ max_nodes: 0 }).valid);",
    );
}

#[test]
fn memory_that_runs_out_leaves_anytime_its_path() {
    let code = "let pad = `x`; pad.pad(20000, 'x');
        let p = problem(#{ start: [0, pad], is_goal: |s| s[0] < 0, successors: |s| [step([-1, pad], 0, 1e9), [s[0] + 1, pad]] });
        [anytime(p).cost, focal(p).status, rbfs(p).status]";
    let ran = Folder::new().run(&["--max-memory", "32M", "-e", code]);
    assert_eq!(ran.out, "[1000000000, \"limit\", \"limit\"]\n", "{}", ran.err);
}

#[test]
fn explain_lists_the_next_state_first() {
    eval(
        "let p = puzzle(`724506831`);
        for run in [focal(p, #{ weight: 1.3 }), focal(p, #{ weight: 2, max_steps: 30 }), anytime(p, #{ weight: 1.2 })] {
            let steps = explain(run);
            assert(steps.len > run.expanded && steps[0].h == 14 && steps[steps.len - 1].g == run.cost);
            for i in 1..steps.len - 1 {
                if run.algorithm == `focal` || steps[i].step <= run.improvements[0].expanded {
                    assert_eq(steps[i - 1].frontier[0], [steps[i].state, steps[i].f]);
                }
            }
        }
        let steps = explain(bidirectional(p, manhattan));
        for side in [`forward`, `backward`] {
            let own = (0..steps.len).map(|i| steps[i]).filter(|row| row.side == side);
            assert_eq([own[0].h, own[0].f], [14, 7]);
            for i in 1..own.len { assert_eq(own[i - 1].frontier[0], [own[i].state, own[i].f]); }
        }",
    );
}

#[test]
fn tabu_keeps_off_its_last_states_and_leaves_a_local_minimum() {
    eval(
        "for tenure in [1, 4, 20] {
            let states = tabu(puzzle(`867254301`), #{ tenure: tenure, max_steps: 150, trace: true }).trace.column(`state`).extract(0, 150);
            for i in 0..states.len { assert(states[i] !in states.extract(i + 1, tenure)); }
        }",
    );
    let line = "let heights = [3, 1, 2, 4, 5, 0];
        let line = landscape(#{ start: 0, value: |n| heights[n], neighbors: |n| [n - 1, n + 1].filter(|m| m in 0..6) });";
    let ends = "[0, 1].map(|tenure| { let r = tabu(line, #{ tenure: tenure, max_steps: 20 }); [r.status, r.state] })";
    assert_eq!(eval(&format!("{line}{ends}")), r#"[["limit", 1], ["solved", 5]]"#);
    let trapped = "tabu(landscape(#{ start: 1, value: |n| n, neighbors: |n| [3 - n] })).reason";
    assert_eq!(eval(trapped), "Every way on is tabu; a shorter tenure may help.");
}

#[test]
fn options_that_would_be_ignored_are_refused() {
    for (call, message) in [
        ("focal(p, #{ weight: 0.5 })", "focal needs a `weight` of at least 1"),
        ("compare([p, p], anytime, (), #{ weight: 0 })", "anytime needs a `weight` of at least 1"),
        ("rbfs(p, #{ reopen: false })", "would ignore the option `reopen`"),
        ("bidirectional(p, manhattan, #{ weight: 2 })", "would ignore the option `weight`"),
        ("steepest_descent(p, #{ tenure: 2 })", "would ignore the option `tenure`"),
        (
            "tabu(landscape(#{ start: 1, value: |n| n, random_neighbor: |n| n }))",
            "tabu needs a landscape with `neighbors",
        ),
    ] {
        fails(&format!("let p = puzzle(`152743860`); {call}"), message);
    }
}
