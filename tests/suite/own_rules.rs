//! Problems, landscapes and games written in script: their states, their errors and their limits.

use crate::support::{Folder, eval, fails};

/// Whether a search takes two values for one state.
fn are_one_state(a: &str, b: &str) -> bool {
    eval(&format!("bfs(problem(#{{ start: {a}, goal: {b}, successors: |s| [] }})).solved"))
        == "true"
}

#[test]
fn equal_states_are_the_same_state() {
    for (a, b) in [
        ("1", "1.0"),
        ("0", "-0.0"),
        ("'a'", "`a`"),
        ("[1e12, [2]]", "[1000000000000, [2.0]]"),
        ("#{ a: 1, b: 2 }", "#{ b: 2.0, a: 1 }"),
        ("board(`1 2 / 3 x`)", "board([1, 2, 3, 0])"),
    ] {
        assert!(are_one_state(a, b), "{a} and {b}");
    }
    for (a, b) in [
        ("1", "true"),
        ("1", "`1`"),
        ("1", "1.5"),
        ("[[1], 2]", "[[1, 2]]"),
        ("[`a`, `b`]", "[`ab`]"),
        ("[]", "#{}"),
        ("[0, 1]", "queens([0, 1])"),
        ("9007199254740993", "9007199254740992"),
        ("board(`1 2 3 / 4 5 x`)", "board(`1 2 / 3 4 / 5 x`)"),
    ] {
        assert!(!are_one_state(a, b), "{a} and {b}");
    }
}

#[test]
fn a_state_comes_back_as_it_was_given() {
    let state = r#"[1, 1.0, -122, 123, -9223372036854775807 - 1, 0.1, 1e300, 'é', "é", "", (), true,
        #{ "a b": [2.0, 'x'], z: #{} }, board("1 2 / 3 x"), queens([1, 0]), 300.0]"#;
    let through = format!("problem(#{{ start: {state}, goal: 0, successors: |s| [] }}).start");
    assert_eq!(eval(&through), eval(state));
    let halving = "bfs(problem(#{ start: 1.0, goal: 0.25, successors: |x| [x / 2] })).steps";
    assert_eq!(eval(halving), "2");
}

#[test]
fn a_wrong_definition_names_the_field() {
    fails("problem(#{ start: 1, goal: 2, succesors: |n| [] })", "did you mean `successors`?");
    fails("problem(#{ start: 1, goal: 2 })", "needs the field `successors`");
    fails("problem(#{ goal: 2, successors: |n| [] })", "needs the field `start`");
    fails("problem(#{ start: 1, successors: |n| [] })", "needs the field `goal` or `is_goal`");
    fails("problem(#{ start: 1, goal: 2, is_goal: |n| true, successors: |n| [] })", "not both");
    fails("problem(#{ start: 1, goal: |n| true, successors: |n| [] })", "a state cannot hold");
    fails("problem(#{ start: 1, goal: 2, successors: [2] })", "`successors` must be a function");
    fails(
        "problem(#{ start: 1, goal: 2, successors: |a, b| [] })",
        "takes (state), but this closure takes (a, b)",
    );
    fails("problem([1])", "takes a map");
    fails("landscape(#{ start: 1, value: |x| x })", "`neighbors` or `random_neighbor`");
    fails(
        "game(#{ start: 1, turn: |s| 1, moves: |s| [1], play: |s| s, outcome: |s| () })",
        "takes (state, move)",
    );
}

#[test]
fn a_wrong_answer_shows_the_state_and_the_rules_line() {
    for (successors, cause) in [
        ("|n| if n < 3 { [n + 1] }", "returned nothing"),
        ("|n| if n < 3 { [n + 1] } else { 4 }", "an array of states or steps, not 4"),
        ("|n| [if n < 3 { n + 1 }]", "an array of states or steps, not the array [()]"),
        ("|n| [step(n + 1, `on`, 2 - n)]", "cost must be a number >= 0, not -1"),
        ("|n| [if n < 3 { n + 1 } else { [|x| x] }]", "a state cannot hold the function"),
        ("|n| [if n < 3 { n + 1 } else { 0.0 / 0.0 }]", "a state cannot hold the float NaN"),
        ("|n| [if n < 3 { n + 1 } else { 1 / 0 }]", "by zero"),
    ] {
        let folder = Folder::new();
        let script = format!(
            "let p = problem(#{{ start: 0, goal: 9,\n successors: {successors},\n}});\nbfs(p);"
        );
        folder.write("p.rhai", script);
        let said = folder.run(&["p.rhai"]).err;
        for part in [cause, "`successors` was given the state 3", "p.rhai:2:"] {
            assert!(said.contains(part), "{said}");
        }
    }
    fails(
        "bfs(problem(#{ start: 1, is_goal: |n| 1, successors: |n| [] }))",
        "must return true or false",
    );
    fails(
        "first_choice(landscape(#{ start: 1, value: |x| `low`, neighbors: |x| [] }))",
        "`value` must return a number",
    );
}

/// A game of one move, with one field replaced.
fn game_with(field: &str) -> String {
    format!(
        "game(#{{ start: 0, turn: |s| 1, moves: |s| [1], play: |s, m| s + m, outcome: |s| if s > 0 {{ 1 }} }} + #{{ {field} }})"
    )
}

#[test]
fn a_game_that_breaks_the_rules_says_which() {
    fails(&game_with("turn: |s| 0"), "1 for the first player or -1");
    fails(&game_with("moves: |s| []"), "there is no move");
    fails(&game_with("outcome: |s| false"), "a number, or () while the game goes on");
    fails(
        &format!("minimax({})", game_with("play: |s, m| { s += m; }")),
        "`play` was given 0 and 1",
    );
    fails(&format!("{}.play(2)", game_with("")), "2 is not a legal move: the moves are [1]");
    fails(&format!("{}[0]", game_with("")), "its state is `pos.state`");
}

#[test]
fn an_endless_game_is_an_error_unless_the_search_has_a_depth() {
    let endless = game_with("outcome: |s| ()");
    for search in
        ["minimax(g)", "alpha_beta(g)", "solve(g)", "mcts(g)", "tournament(g, [|p| 1, |p| 1])"]
    {
        fails(&format!("let g = {endless}; {search}"), "10000 moves without an end");
    }
    assert_eq!(
        eval(&format!("alpha_beta({endless}, |pos| pos.state, #{{ depth: 7 }}).value")),
        "7"
    );
    let long = game_with("outcome: |s| if s == 9000 { 1 }");
    assert_eq!(eval(&format!("alpha_beta({long}).line.len")), "9000");
}

#[test]
fn an_infinite_space_ends_at_a_limit() {
    let p = "problem(#{ start: [0, 0], is_goal: |s| false, successors: |s| [[s[0] + 1, s[1]], [s[0], s[1] + 1]] })";
    for option in ["max_nodes: 500", "max_steps: 5", "max_seconds: 0.01"] {
        let code = format!(
            "[bfs, dfs, ucs, iddfs, greedy, astar, ida_star, beam].all(|f| f.call({p}, #{{ {option} }}).status == `limit`)"
        );
        assert_eq!(eval(&code), "true", "{option}");
    }
    for algorithm in ["bfs", "dfs", "astar"] {
        let ran =
            Folder::new().run(&["--max-memory", "12M", "-e", &format!("{algorithm}({p}).reason")]);
        assert!(ran.out.contains("neared the memory limit"), "{algorithm}: {}", ran.err);
    }
}

#[test]
fn a_state_takes_under_two_hundred_bytes() {
    let code = "let p = problem(#{ start: [1, 2, 3, 4, 5, 6, 7, 8, 0], is_goal: |s| false,
            successors: |s| { let a = s; a[8] = 2 * s[8] + 1; s[8] = a[8] + 1; [a, s] } });
        bfs(p, #{ max_nodes: 125000 }).reached";
    assert_eq!(Folder::new().run(&["--max-memory", "50M", "-e", code]).out, "250001\n");
}

#[test]
fn a_landscape_says_what_a_search_needs_of_it() {
    let land = "landscape(#{ start: 0, value: |x| x, random_neighbor: |x| x })";
    fails(&format!("steepest_descent({land})"), "needs a landscape with `neighbors");
    fails(
        &format!("first_choice({land}, #{{ restarts: 1 }})"),
        "`restarts` needs a landscape with `random_state",
    );
    fails(&format!("genetic({land})"), "genetic needs a landscape with `random_state");
    fails(&format!("astar({land})"), "no path to find");
}
