//! Moves that are proved to do the same in every state: `prune`, and `solve` and `abstraction` on them.

use crate::derived::{check, noted, with_problems};
use crate::support::fails;

#[test]
fn pruned_searches_find_the_least_cost_with_the_same_counts_however_they_run() {
    check(
        "let saved = 0;
        for round in 0..8 {
            let rules = twisting(round % 4, if round < 4 { [1, 1, 1] } else { [1, 2, choice([0.5, 3])] });
            let counts = check_pruning(rules, zero);
            if counts[1] < counts[0] { saved += 1; }
        }
        assert(saved >= 2);
        for variant in [0, 1, 8, 9] {
            let rules = generated(variant);
            rules.start = rules.goal;
            for i in 0..5 { rules.start = choice(rules.successors.call(rules.start)).state; }
            check_pruning(rules, abstraction(problem(rules), |s| s.map(|v| min(v, 2))));
        }",
    );
}

const SWITCHES: &str = "let switches = |s| in_order(6).map(|i| { let t = s; t[i] = 1 - t[i]; t });
    let p = problem(#{ start: filled(6, 0), goal: filled(6, 1), successors: switches });";

#[test]
fn moves_that_commute_are_tried_in_one_order() {
    // The passes to bounds 0 to 5 expand the subsets of up to that many switches, and the last goes straight down.
    let expanded = 1 + 7 + 22 + 42 + 57 + 63 + 6;
    let code = "[ida_star(p, #{ prune: true }).expanded] + compare([p, p], ida_star, #{ prune: true, threads: 2 }).column(`expanded`)";
    assert_eq!(check(&format!("{SWITCHES} {code}")), format!("{:?}", [expanded; 3]));
}

#[test]
fn strings_and_short_arrays_are_pruned_too() {
    check(
        r#"let turns = |s| [s.sub_string(1) + s[0], `${s[1]}${s[0]}${s.sub_string(2)}`, s[4] + s.sub_string(0, 4)];
        check_pruning(#{ start: "edbca", goal: "abcde", successors: turns }, zero);
        check_pruning(#{ start: [2, 0, 3, 1], goal: in_order(4), successors: flips }, zero);
        check_pruning(#{ start: [2, 0, 3, 1], is_goal: |s| s[3] == 0 && s[1] == 1, successors: flips }, zero);"#,
    );
}

#[test]
fn rules_that_only_look_like_fixed_moves_are_not_pruned() {
    for successors in [
        "|s| if s == [1, 3, 0, 4, 2] { [in_order(5)] } else { flips(s) }",
        "|s| flips(s).filter(|it| it.state[0] != 3)",
        "|s| flips(s).map(|it| step(it.state, it.label, 1 + s[0]))",
        "|s| flips(s) + [moved(s, s)]",
        "|s| flips(s) + [s.map(|v| (v + s[0]) % 5)]",
        "|s| flips(s) + [s.map(|v| v / 2)]",
        "|s| flips(s) + [s.map(|v| v + 1)]",
        "|s| flips(s) + [s.map(|v| if s[4] == 0 { 4 - v } else { v })]",
        "|s| { let other = s.map(|v| 4 - v); flips(s) + [if s[0] == 4 { other } else { s }] }",
        "|s| { let t = s; t[s[0]] = s[0]; t[0] = s[s[0]]; flips(s) + [t] }",
        "|s| { let t = s; if s[0] == 3 { t.swap(1, 2); } flips(s) + [t] }",
        "|s| shuffled(flips(s))",
    ] {
        let p = format!(
            "problem(#{{ start: [2, 4, 0, 1, 3], goal: in_order(5), successors: {successors} }})"
        );
        fails(
            &with_problems(&format!("ida_star({p}, #{{ prune: true }})")),
            "cannot prune here: `successors` must",
        );
    }
    fails(
        "ida_star(puzzle(`x13425786`), #{ prune: true })",
        "needs a problem made by `problem(...)`",
    );
    fails("compare([puzzle(`x13425786`)], ida_star, #{ prune: true })", "cannot prune here");
    let counting = "problem(#{ start: 1, goal: 3, successors: |n| [n + 1] })";
    fails(
        &format!("budgeted({counting}, #{{ prune: true }})"),
        "a state must be a string, or one array",
    );
}

#[test]
fn solve_and_abstraction_follow_items_through_tables() {
    let (_, notes) = noted(
        "for round in 0..12 {
            let rules = twisting(round % 4, if round < 8 { [1, 1] } else { [1, 2.5] });
            if round % 3 == 0 { rules.start[0] = rules.start[0] / 3 * 3 + (rules.start[0] + 1) % 3; }
            check_solve(rules);
        }
        let rules = twisting(0, [1, 2, 1]);
        let h = abstraction(problem(rules), |s| s.map(|v| if v < 0 { 0 } else { v }));
        assert_eq(h.call(rules.start), ucs(problem(rules)).cost);",
    );
    assert!(notes.contains("proved sound: `project` keeps every move"), "{notes}");
}

#[test]
fn a_cube_in_cubies_has_exact_sizes_and_hopeless_states() {
    let cube = include_str!("../../benches/rules/cube.rhai");
    let (out, notes) = noted(&format!(
        "{cube} let p = cube(5);
        let tables = [abstraction(p, |s| s.extract(0, 2)), abstraction(p, |s| s.extract(8, 3))];
        let counts = check_pruning(#{{ start: cube(4).start, goal: p.goal, successors: cube_turns() }}, max_of(tables));
        assert(counts[1] < counts[0]);
        let twisted = p.goal;
        twisted[0] += 1;
        print([solve(p).steps, solve(problem(#{{ start: twisted, goal: p.goal, successors: cube_turns() }})).status]);"
    ));
    assert_eq!(out, "[5, \"unsolvable\"]\n");
    assert!(
        notes.contains(" 504 states is proved") && notes.contains("10560 states is proved"),
        "{notes}"
    );
    let ran = crate::support::Folder::new().run(&[
        "--max-memory",
        "40M",
        "-e",
        &format!("{cube} abstraction(cube(0), |s| s.extract(0, 8))"),
    ]);
    assert!(ran.err.contains("at least 88179840 states, and needs 53 MB"), "{}", ran.err);
}

#[test]
fn a_projection_that_loses_a_move_is_not_proved() {
    let code = "abstraction(pancakes([2, 0, 3, 5, 1, 4]), |s| s.extract(1))";
    fails(&with_problems(code), "unsound");
}
