//! Bidirectional and beam search, restarts, local beam and genetic search.

use crate::support::{eval, fails};

#[test]
fn bidirectional_is_optimal_on_random_graphs() {
    let code = "let solved = 0;
        for trial in 0..600 {
            let edges = [[0, 0, 1], [11, 11, 1]];
            for i in 0..random_int(5, 40) { edges.push([random_int(0, 12), random_int(0, 12), random_int(0, 20) / 2.0]); }
            let p = route(graph(edges, #{ directed: trial % 2 == 0 }), 0, if trial % 50 == 0 { 0 } else { 11 });
            let both = bidirectional(p);
            assert_eq([both.status, both.cost], [ucs(p).status, ucs(p).cost]);
            if both.solved { solved += 1; }
        }
        solved in 300..590";
    assert_eq!(eval(code), "true");
}

#[test]
fn bidirectional_meets_in_the_middle() {
    let code = "let p = puzzle(`867254301`); let run = bidirectional(p); [run.steps, run.expanded * 5 < bfs(p).expanded]";
    assert_eq!(eval(code), "[31, true]");
    assert_eq!(eval("bidirectional(puzzle(`213456780`)).status"), "unsolvable");
}

#[test]
fn bidirectional_needs_a_problem_that_runs_backwards_truly() {
    let with = |fields: &str| {
        format!("bidirectional(problem(#{{ start: 0, successors: |n| [n + 1], {fields} }}))")
    };
    fails(&with("goal: 6"), "`predecessors`");
    fails(&with("is_goal: |n| n == 6, predecessors: |n| [n - 1]"), "a `goal`");
    fails(&with("goal: 6, predecessors: |n| [n - 2]"), "do not agree");
    assert_eq!(
        eval(&format!("{}.moves", with("goal: 4, predecessors: |n| [n - 1]"))),
        "[1, 2, 3, 4]"
    );
}

#[test]
fn a_narrow_beam_is_stuck_and_never_claims_a_proof() {
    let p = "route(graph([[`s`, `a`, 1], [`s`, `b`, 2], [`b`, `g`, 1], [`z`, `s`, 1]], #{ directed: true }), `s`,";
    assert_eq!(
        eval(&format!("[1, 2].map(|w| beam({p} `g`), #{{ width: w }}).status)")),
        r#"["stuck", "solved"]"#
    );
    assert_eq!(eval(&format!("beam({p} `z`), #{{ width: 2 }}).status")), "unsolvable");
    let code = "let run = beam(random_puzzles(5, 5, 1)[0], #{ width: 500 }); run.solved && run.reached <= 500 * run.steps + 1";
    assert_eq!(eval(code), "true");
}

#[test]
fn restarts_and_populations_solve_queens() {
    for search in [
        "steepest_descent(q, #{ restarts: 100 })",
        "first_choice(q, #{ restarts: 200, max_steps: 300 })",
        "local_beam(q)",
        "genetic(q)",
    ] {
        let code = format!(
            "let solved = 0; for i in 0..50 {{ let q = random_queens(8); if attack_score({search}.state) == 0 {{ solved += 1; }} }} solved"
        );
        assert!(eval(&code).parse::<u32>().unwrap() >= 48, "{search}");
    }
    assert_eq!(
        eval("[local_beam, genetic].map(|f| f.call(random_queens(3)).status)"),
        r#"["unsolvable", "unsolvable"]"#
    );
}

#[test]
fn a_failed_search_of_several_states_ends_at_the_best() {
    let land = "let starts = [30, 20, 40];
        let land = landscape(#{ start: 50, value: |x| x, neighbors: |x| [x + 1], random_state: || starts.shift(), crossover: |a, b| a });";
    for search in [
        "steepest_descent(land, #{ restarts: 3 })",
        "local_beam(land, #{ width: 4, max_steps: 5 })",
        "genetic(land, #{ population: 4, max_steps: 5 })",
    ] {
        assert_eq!(
            eval(&format!("{land} let run = {search}; [run.solved, run.state, run.value]")),
            "[false, 20, 20]"
        );
    }
    assert_eq!(
        eval(&format!("{land} first_choice(land, #{{ restarts: 3, max_steps: 10 }}).iterations")),
        "40"
    );
}

#[test]
fn the_options_are_checked() {
    fails("beam(puzzle(`123456780`), #{ width: 0 })", "at least 1");
    fails("genetic(random_queens(8), #{ population: 1 })", "at least 2");
    fails("genetic(random_queens(8), #{ mutation: 2 })", "from 0 to 1");
    assert_eq!(eval("genetic(random_queens(8), #{ population: 1e15 }).status"), "limit");
}
