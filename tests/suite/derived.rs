//! What is derived from a problem's own rules: `solve` and `abstraction`.

use crate::support::{Folder, eval, fails};

pub(crate) fn with_problems(code: &str) -> String {
    format!("{}{code}", include_str!("derived.rhai"))
}

#[track_caller]
pub(crate) fn check(code: &str) -> String {
    eval(&with_problems(code))
}

/// What the code prints, and its notes.
#[track_caller]
pub(crate) fn noted(code: &str) -> (String, String) {
    let ran = Folder::new().run(&["-e", &with_problems(code)]);
    assert_eq!(ran.status, Some(0), "{}", ran.err);
    (ran.out, ran.err)
}

#[test]
fn solve_is_optimal_on_generated_problems() {
    // Enough of them must be too large for the first try by uniform cost search.
    check("assert(in_order(32).filter(|i| check_solve(generated(i % 16))).len >= 12);");
}

#[test]
fn abstractions_hold_true_distances_on_generated_problems() {
    check("for variant in 0..16 { check_abstraction(generated(variant)); }");
}

const LATTICE: &str =
    "let around = |s| [[s[0] + 1, s[1]], [s[0] - 1, s[1]], [s[0], s[1] + 1], [s[0], s[1] - 1]];
    let rules = #{ start: [0, 0], goal: [20, 10], successors: around, predecessors: around };";

#[test]
fn solve_and_verify_do_not_rest_on_predecessors() {
    let jump = "rules.goal = [40, 0];
        rules.successors = |s| around.call(s) + if s == [0, 25] { [[40, 10]] } else { [] };
        let p = problem(rules);
        [solve(p).cost, verify(p, (0..=40).map(|x| [x, 0])).reason]";
    assert_eq!(
        check(&format!("{LATTICE} {jump}")),
        r#"[36, "The answer costs 40, but the cheapest costs 36."]"#
    );
    for wrong in ["around.call(s) + [[s[0] - 5, s[1]]]", "s[7]", "[]"] {
        let code =
            format!("{LATTICE} rules.predecessors = |s| {wrong}; solve(problem(rules)).cost");
        assert_eq!(check(&code), "30");
    }
}

#[test]
fn rules_that_only_seem_to_permute_are_searched_as_they_are() {
    check(
        "let start = [2, 4, 0, 5, 1, 3];
        let rare = [1, 3, 5, 0, 4, 2];
        for successors in [
            |s| if s == rare { [step(in_order(6), 0)] } else { flips(s) },
            |s| flips(s).map(|it| step(it.state, it.label, 1 + s[0])),
            |s| { let t = s; t.sort(); flips(s) + [step(t, 0, 4.5)] },
            |s| flips(s) + [step(moved(s, s), 0)],
            |s| flips(s) + [step([0] + s.extract(1), 0, 4)],
        ] { check_solve(#{ start: start, goal: in_order(6), successors: successors }); }",
    );
}

#[cfg(feature = "jit")]
#[test]
fn rules_that_permute_need_no_predecessors_whatever_their_items() {
    check(
        r#"let start = [3, 6, 1, 7, 4, 0, 5, 2];
        let first = solve(pancakes(start));
        assert_eq(first.cost, bidirectional(problem(#{ start: start, goal: in_order(8), successors: flips, predecessors: flips })).cost);
        assert(first.expanded < 3000);
        solve(pancakes([1, 3, 7, 5, 2, 6, 4, 0]));
        assert_eq(solve(pancakes(start)).moves, first.moves);
        assert_eq(solve(pancakes(start), #{ max_steps: first.steps - 1 }).status, "limit");
        for items in ["abcdefgh".to_chars(), ["a", "bb", "c", "dd", "e", "ff", "g", "hhh"]] {
            let run = solve(problem(#{ start: moved(items, start), goal: items, successors: flips }));
            assert(run.moves == first.moves && run.expanded < 3000);
        }
        let turns = |s| [s.sub_string(1) + s[0], `${s[1]}${s[0]}${s.sub_string(2)}`];
        check_solve(#{ start: "fdbeca", goal: "abcdef", successors: turns });"#,
    );
}

#[cfg(feature = "jit")]
#[test]
fn an_order_that_the_moves_cannot_make_is_unsolvable_at_once() {
    check(
        "let threes = |s| in_order(12).map(|i| { let t = s; t[i] = s[i + 1]; t[i + 1] = s[i + 2]; t[i + 2] = s[i]; t });
        for start in [[1, 0] + in_order(14).extract(2), [1] + in_order(14).extract(1)] {
            let p = problem(#{ start: start, goal: in_order(14), successors: threes });
            assert_eq(solve(p, #{ max_nodes: 100000 }).status, `unsolvable`);
        }",
    );
}

#[test]
fn an_abstraction_serves_in_max_of_in_other_functions_and_on_threads() {
    let compile = if cfg!(feature = "jit") { "`all`" } else { "()" };
    check(&format!(
        "let all = [pancakes([2, 4, 0, 5, 1, 3]), pancakes([5, 3, 1, 4, 0, 2])];
        let low = abstraction(all[0], |s| s.map(|v| min(v, 3)));
        let high = abstraction(all[0], |s| s.map(|v| max(v, 2)));
        let both = max_of([low, high]);
        let own = |s, goal| max(low.call(s), high.call(s, goal));
        let expected = all.map(|p| ida_star(p, both, #{{ compile: false }}));
        assert_eq(expected.map(|run| run.cost), all.map(|p| ucs(p).cost));
        for h in [both, own] {{
            let rows = compare(all, ida_star, h, #{{ threads: 2, compile: {compile} }});
            assert_eq(rows.column(`generated`), expected.map(|run| run.generated));
            assert(ida_star(all[1], h, #{{ compile: {compile} }}).generated == expected[1].generated);
        }}
        assert(check_heuristic(all[0], both).consistent);"
    ));
}

#[test]
fn an_abstraction_may_drop_items_and_use_a_goal_test() {
    let (out, notes) = noted(
        "let start = [0, 0, 0, 0, 0];
        for end in [#{ goal: [2, 2, 2, 2, 2] }, #{ is_goal: |s| s.all(|peg| peg == 2) }] {
            let p = problem(end + #{ start: start, successors: transfers });
            let dropped = 2;
            let h = abstraction(p, |s| s.extract(dropped));
            dropped = 1;
            print([h.call(start), astar(p, h).cost, h.call([0, 0, 0, 7, 0])]);
        }
        let h = abstraction(pancakes(in_order(9)), |s| s.map(|v| min(v, 1)));
        let h = abstraction(pancakes(in_order(9)), |s| s.map(|v| min(v, abs(s[0] + s[1]).sign() + 1)));",
    );
    assert_eq!(out, "[7, 31, 0]\n[7, 31, 0]\n");
    assert!(
        notes.contains("27 states is proved sound: it was tested on all 243 states"),
        "{notes}"
    );
    assert!(notes.contains("72 states is not refuted"), "{notes}");
    let verdict =
        if cfg!(feature = "jit") { "proved sound: `project` keeps" } else { "not refuted" };
    assert!(notes.contains(&format!(" 9 states is {verdict}")), "{notes}");
}

#[test]
fn an_abstraction_that_would_mislead_is_an_error() {
    let refused = |code: &str, expected: &str| fails(&with_problems(code), expected);
    refused(
        "abstraction(problem(#{ start: 0, goal: 8, successors: |n| if n < 8 { [step(n + 1, `up`)] } else { [] } }), |n| n / 2 * 2)",
        "unsound: the step \"up\" from 1 to 2 costs 1, but the estimate falls from 8 to 6",
    );
    refused(
        "abstraction(problem(#{ start: 3, is_goal: |n| n == 0, successors: |n| [max(n - 1, 0)] }), |n| n + 1)",
        "0 is a goal, but its estimate is 1",
    );
    let h = "let p = pancakes([1, 0, 2, 4, 3]); let h = abstraction(p, |s| s);";
    refused(
        &format!("{h} astar(problem(#{{ start: p.goal, goal: p.start, successors: flips }}), h)"),
        "made for the goal [0, 1, 2, 3, 4]",
    );
    refused(
        &format!(
            "{h} astar(problem(#{{ start: p.goal, goal: p.start, successors: flips }}), |s, goal| h.call(s, goal))"
        ),
        "made for the goal",
    );
    refused(
        &format!(
            "{h} astar(problem(#{{ start: p.start, goal: p.goal, successors: |s| [in_order(5)] }}), h)"
        ),
        "unsound",
    );
    refused("abstraction(puzzle(`123456780`), |s| s)", "pattern_database");
    #[cfg(feature = "jit")]
    refused("abstraction(pancakes(in_order(16)), |s| s)", "at least 20922789888000 states");
}

#[test]
fn a_table_holds_more_distances_than_fit_in_four_bits() {
    let code = "let swaps = |s| (0..6).map(|i| { let t = s; t.swap(i, i + 1); t });
        let h = abstraction(problem(#{ start: [1, 0, 2, 3, 4, 5, 6], goal: [0, 1, 2, 3, 4, 5, 6], successors: swaps }), |s| s);
        [[1, 0, 2, 3, 4, 5, 6], [5, 4, 3, 2, 1, 0, 6], [6, 5, 4, 3, 2, 1, 0]].map(|s| h.call(s))";
    assert_eq!(eval(code), "[1, 15, 21]");
}
