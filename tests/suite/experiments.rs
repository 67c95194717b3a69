//! `compare` and `summarize`.

use heurpad::Workbench;

use crate::support::{Folder, eval, fails};

/// Every kind of method, some of which can leave the script's thread and some not.
pub(crate) const MIXED: &str = r#"
    fn rows(b, goal) { let n = 0; for t in 1..b.len { n += abs(b.row_of(t) - goal.row_of(t)); } n }
    fn twice(p, h) { first_choice(p, h); first_choice(p, h) }
    let subjects = random_puzzles(3, 3, 4, #{ depth: 8 }) + random_puzzles(3, 3, 2, #{ depth: 6, goal: "123804765" });
    let heuristics = [
        manhattan, rows, |b| { b.to_string(); random_int(0, 3) }, max_of([misplaced, rows]),
        per_tile(|tile, cell, goal| if goal[cell] == tile { 0 } else { 1 }),
        per_tile(|tile, cell| random_int(0, 2)), pattern_database([[1, 2, 3], [4, 5, 6]]),
    ];
    let algorithms = [bfs, solve, astar, twice, configured("cooled", simulated_annealing, #{ schedule: |step| 9.0 / (step + 1) })];
    let options = #{ trials: 2, max_steps: 60 };
"#;

#[test]
fn rows_are_the_same_on_any_number_of_threads() {
    let code = format!(
        "{MIXED} let t = compare(subjects, algorithms, heuristics, options); [t.len, to_json(t), random()]"
    );
    let [one, two, five] =
        ["1", "2", "5"].map(|n| Folder::new().run(&["--threads", n, "-e", &code]));
    assert!(one.out.starts_with("[276, "), "{}", one.err);
    assert_eq!(one.out, two.out);
    assert_eq!(one.out, five.out);
    assert_ne!(one.out, Folder::new().run(&["--seed", "1", "-e", &code]).out);
}

#[test]
fn a_row_is_what_the_search_gives_by_itself() {
    let code = r#"
        let subjects = [puzzle("724506831"), puzzle("213456780"), route(grid("S..\n.#G")), route(graph([[0, 1, 1.5], [1, 2, 1]])),
            route(scene([[[1, 0], [3, 0], [2, 2]]]), [0, 1], [4, 1]), problem(#{ start: 1, goal: 9, successors: |n| [n + 1, 2 * n % 50] })];
        let t = compare(subjects, [ucs, astar, greedy], #{ max_nodes: 500, threads: 2 });
        for row in t {
            let run = Fn(row.algorithm).call(subjects[row.instance], #{ max_nodes: 500 });
            assert_eq([row.heuristic, row.status, row.steps, row.cost, row.expanded, row.generated],
                      [run.heuristic, run.status, run.steps, run.cost, run.expanded, run.generated]);
        }
        t.column("status").extract(0, 4) + [t.len]"#;
    assert_eq!(eval(code), r#"["limit", "solved", "solved", "unsolvable", 18]"#);
}

#[test]
fn it_prints_in_order_without_times_or_empty_columns() {
    assert_eq!(
        eval(
            r#"compare(puzzle("1 2 3 / 4 5 6 / x 7 8"), [bfs, astar], [|b| 0, |b| 1], #{ trials: 2 })"#
        ),
        "\
instance  trial  algorithm  heuristic  status  steps  cost  expanded  generated
-------- ------ ---------- ---------- ------- ------ ----- --------- ----------
       0      0  bfs                   solved      2     2         6         13
       0      0  astar      closure 1  solved      2     2         5         10
       0      0  astar      closure 2  solved      2     2         5         10
       0      1  bfs                   solved      2     2         6         13
       0      1  astar      closure 1  solved      2     2         5         10
       0      1  astar      closure 2  solved      2     2         5         10"
    );
}

#[test]
fn methods_are_paired_and_trials_differ() {
    let code = r#"
        let q = random_queens(8);
        let alone = compare(q, simulated_annealing, #{ trials: 5, seed: 3 }).column("iterations");
        let t = compare(q, [first_choice, configured("again", simulated_annealing)], #{ trials: 5, seed: 3 });
        assert_eq(t.column("iterations").filter(|n, i| i % 2 == 1), alone);
        assert_eq(compare(q, configured("own", simulated_annealing, #{ seed: 3 }), #{ trials: 5 }).column("iterations"), alone);
        some(alone, |n| n != alone[0])"#;
    assert_eq!(eval(code), "true");
}

#[test]
fn an_algorithms_own_settings_win() {
    let code = r#"
        let t = compare(puzzle("724506831"), [configured("own", astar, manhattan, #{ max_nodes: 7 }), astar], misplaced, #{ max_nodes: 9 });
        [t.column("heuristic"), t.column("expanded")]"#;
    assert_eq!(eval(code), r#"[["manhattan", "misplaced"], [7, 9]]"#);
}

#[test]
fn a_fault_on_another_thread_is_the_interpreters_own_error() {
    let code = "compare(random_puzzles(3, 3, 9), astar, |b| 10 / (b.blank - 4) + 10)";
    let [one, two] = ["1", "2"].map(|n| Folder::new().run(&["--threads", n, "-e", code]));
    for ran in [one, two] {
        assert_eq!(ran.status, Some(1));
        assert!(
            ran.err.contains("ivision by zero")
                && ran.err.contains("compare was running `astar` on instance"),
            "{}",
            ran.err
        );
    }
}

#[test]
fn a_note_from_another_thread_is_given_once() {
    let mut workbench = Workbench::new();
    workbench.run(r#"compare(route(grid("S..\n..G")), astar, manhattan, #{ trials: 8 })"#).unwrap();
    assert_eq!(workbench.take_notes().len(), 1);
}

#[test]
fn what_would_be_ignored_or_misread_is_refused() {
    let p = r#"puzzle("123x")"#;
    for (arguments, message) in [
        ("[bfs], #{ weight: 2 }", "would ignore the option `weight`"),
        ("[bfs], [manhattan]", "would ignore the heuristics"),
        ("[manhattan], [astar]", "`astar` is not a heuristic"),
        ("[manhattan]", "`manhattan` is not a search"),
        ("[alpha_beta]", "tournament"),
        ("[\"astar\"]", "named without quotes"),
        ("[]", "array of algorithms is empty"),
        ("bfs, #{ trials: 0 }", "at least 1"),
        ("bfs, #{ trails: 2 }", "did you mean `trials`?"),
        ("|p| 5", "must return the result of a search"),
        ("bfs, #{ trials: 1e17 }", "more memory"),
    ] {
        fails(&format!("compare({p}, {arguments})"), message);
    }
    fails("compare([], bfs)", "array of subjects is empty");
    fails("compare([board(\"123x\")], bfs)", "needs a problem");
}

#[test]
fn a_summary_keeps_failed_runs_apart() {
    let code = r#"
        let t = table(["algorithm", "status", "steps", "generated", "value"], [
            ["b", "solved", 3, 14, 0], ["b", "solved", 3, 39, 0], ["b", "solved", 1, 7, 0], ["b", "limit", (), 1000, 5],
            ["a", "stuck", (), 2, 1], ["a", "stuck", (), 2, 4]]);
        let s = summarize(t);
        assert(abs(s[0].branching - 4) < 1e-9 && abs(s[0].rate_low - 0.3006) < 1e-4 && abs(s[0].rate_high - 0.9544) < 1e-4);
        assert("solved runs only" in s.to_string());
        ["algorithm", "runs", "solved", "rate", "mean_generated", "median_generated", "mean_value_unsolved"].map(|name| s.column(name))"#;
    assert_eq!(
        eval(code),
        r#"[["b", "a"], [4, 2], [3, 0], [0.75, 0.0], [20.0, ()], [14.0, ()], [5.0, 2.5]]"#
    );
    let by_steps = r#"summarize(table(["steps", "status"], [[10, "solved"], [9, "solved"], [10, "solved"]]), "steps").column("runs")"#;
    assert_eq!(eval(by_steps), "[1, 2]");
    fails("summarize(table([`status`], [[`Success`]]))", "row 0 has the status \"Success\"");
    fails("summarize(table([`status`, `steps`], [[`solved`, `NA`]]))", "its `steps` is \"NA\"");
    assert!(
        eval("summarize(table([`w`, `status`], [[1.0001, `solved`], [1.0002, `limit`]]), `w`)")
            .contains("1.0002")
    );
    let alike = "summarize(compare(puzzle(`123x`), astar, [named(`x`, zero), named(`x`, zero), named(`x 1`, zero)])).len";
    assert_eq!(eval(alike), "3");
    fails(r#"summarize(table(["n"], []))"#, "column `status`");
    fails(r#"summarize(compare(puzzle("123x"), bfs), ["algoritm"])"#, "did you mean `algorithm`?");
}
