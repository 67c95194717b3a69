//! Local search as a way to optimise: scores, the best state, and moves with a delta.

use heurpad::Workbench;

use crate::support::{eval, fails};

#[test]
fn a_score_is_maximised_and_has_no_goal() {
    let hill = "let hill = landscape(#{ start: 0, score: |x| 9 - (x - 3) ** 2, neighbors: |x| [x - 1, x + 1] });";
    assert_eq!(
        eval(&format!("{hill} steepest_descent(hill)")),
        "steepest_descent: stuck. No neighbour is better: this is a local maximum.\niterations 3, value 9"
    );
    assert_eq!(
        eval(&format!(
            r#"{hill} steepest_descent(hill, #{{ trace: true }}).trace.column("value")"#
        )),
        "[0, 5, 8, 9]"
    );
    fails("landscape(#{ start: 0, score: |x| x, value: |x| x, neighbors: |x| [x] })", "not both");
}

#[test]
fn the_best_state_is_the_best_of_all_that_the_search_stood_on() {
    let bowl = "let bowl = landscape(#{ start: 0, value: |x| x * x + 1, neighbors: |x| [x - 1, x + 1] });
        let run = simulated_annealing(bowl, #{ schedule: |step| 1000, max_steps: 51 }); assert(run.value > 1); [run.best_state, run.best_value]";
    assert_eq!(eval(bowl), "[0, 1]");
    eval(
        r#"for search in [configured("hot", simulated_annealing, #{ t0: 9 }), configured("on", steepest_descent, #{ escape: true }), min_conflicts] { for seed in 0..8 {
            let run = search.call(random_queens(6), #{ max_steps: 60, trace: true });
            assert_eq(run.best_value, run.trace.column("value").reduce(|least, x| min(least, x), INF));
            assert_eq(attack_score(run.best_state), run.best_value);
        } }"#,
    );
    assert_eq!(
        eval(
            r#"[astar(puzzle("123x")).best_state, to_json(first_choice(random_queens(4))).contains("best")]"#
        ),
        "[(), true]"
    );
}

/// The sum of the squares of five numbers, of which a move changes one.
fn by_moves(delta: &str) -> String {
    format!("let l = landscape(#{{ start: [9, -7, 30, 4, 12], is_goal: |s| false, value: |s| s.reduce(|sum, x| sum + x * x, 0),
        random_move: |s| [random_int(0, 5), choice([-1, 1])], apply: |s, m| {{ s[m[0]] += m[1]; s }}, delta: |s, m| {delta} }});")
}

#[test]
fn moves_with_a_delta_go_where_whole_neighbours_do() {
    let code = by_moves("2 * s[m[0]] * m[1] + 1") + "
        let whole = landscape(#{ start: l.start, is_goal: |s| false, value: |s| s.reduce(|sum, x| sum + x * x, 0),
            random_neighbor: |s| { let i = random_int(0, 5); s[i] += choice([-1, 1]); s } });
        let runs = [l, whole].map(|it| simulated_annealing(it, #{ max_steps: 900, seed: 4 }));
        assert_eq([runs[0].state, runs[0].value, runs[0].best_state], [runs[1].state, runs[1].value, runs[1].best_state]);
        runs[0].best_value";
    assert_eq!(eval(&code), "0");
    fails(
        "landscape(#{ start: 0, value: |x| x, random_move: |x| 1, apply: |x, m| x + m })",
        "needs the field `delta`",
    );
}

#[test]
fn a_wrong_delta_shows_the_state_and_the_move() {
    fails(
        &(by_moves("2 * s[m[0]] * m[1]") + "first_choice(l)"),
        "the state was [9, -7, 30, 4, 12]",
    );
    // This one is wrong only for one move, long after those that are all checked.
    let rarely = by_moves("if m == [2, -1] && s[2] == 2 { -4 } else { 2 * s[m[0]] * m[1] + 1 }");
    fails(
        &(rarely + "first_choice(l, #{ max_steps: 600 })"),
        "`delta` says -4 for the move [2, -1], but the value changes by -3",
    );
}

#[test]
fn stopping_at_zero_with_lower_values_in_reach_gets_a_note() {
    for (value, field, notes) in [
        ("0 - n", "neighbors: |n| [n + 1]", 1),
        ("0 - n", "random_neighbor: |n| n + 1", 1),
        ("n * n", "neighbors: |n| [n + 1]", 0),
        ("n * n", "neighbors: |n| { print(n); [n + 1] }", 0),
    ] {
        let mut workbench = Workbench::new();
        let code =
            format!("first_choice(landscape(#{{ start: 0, value: |n| {value}, {field} }})).solved");
        assert_eq!(workbench.run(&code).unwrap(), "true");
        assert_eq!(
            workbench.take_notes().iter().filter(|note| note.contains("`score`")).count(),
            notes
        );
        assert_eq!(workbench.take_output(), "");
    }
}
