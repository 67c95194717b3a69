//! `check_heuristic`, `dominates` and `per_tile`.

use crate::support::{eval, fails};

const EIGHT: &str = r#"let p = puzzle("724506831");"#;

/// Linear conflict with the mistake of two moves for each pair.
const PAIRWISE: &str = "fn pairwise(b, goal) {
    let total = manhattan(b, goal);
    for s in 1..b.len { for t in 1..b.len {
        let row = goal.row_of(s);
        let col = goal.col_of(s);
        if b.cell_of(s) < b.cell_of(t) && goal.cell_of(s) > goal.cell_of(t) {
            if b.row_of(s) == row && b.row_of(t) == row && goal.row_of(t) == row { total += 2; }
            if b.col_of(s) == col && b.col_of(t) == col && goal.col_of(t) == col { total += 2; }
        }
    } }
    total
}";

fn on_eight(code: &str) -> String {
    eval(&format!("{EIGHT}{code}"))
}

#[test]
fn the_built_ins_are_proved_on_the_whole_8_puzzle() {
    for h in ["zero", "misplaced", "manhattan", "linear_conflict"] {
        let code = format!(
            "let c = check_heuristic(p, {h}); [c.admissible, c.consistent, c.states, c.overestimates, c.witness, c.inconsistency]"
        );
        assert_eq!(on_eight(&code), "[true, true, 181440, 0, (), ()]", "{h}");
    }
    // The start plays no part, even if it cannot reach the goal.
    assert_eq!(eval(r#"check_heuristic(puzzle("213456780"), zero).states"#), "181440");
}

#[test]
#[cfg_attr(not(feature = "jit"), ignore = "it takes minutes on the evaluator")]
fn the_popular_mistakes_are_refuted() {
    let found = |h: &str| {
        on_eight(&format!(
            "{PAIRWISE} let c = check_heuristic(p, {h}); [c.admissible, c.overestimates, c.witness.distance]"
        ))
    };
    assert!(found("pairwise").starts_with("[false, 7, "));
    assert_eq!(found("|b, g| misplaced(b, g) + manhattan(b, g)"), "[false, 60669, 1]");
    assert_eq!(
        found("|b, g| { let n = 0; for c in 0..9 { if b[c] != g[c] { n += 1; } } n }"),
        "[false, 78, 1]"
    );
    on_eight(&format!(
        "{PAIRWISE} let c = check_heuristic(p, pairwise); let w = c.witness; let i = c.inconsistency;
        assert_eq([w.distance, w.estimate], [astar(puzzle(w.state)).steps, pairwise(w.state, p.goal)]);
        assert(i.to in i.from.neighbors() && i.drop > i.cost);
        assert_eq(i.drop, pairwise(i.from, p.goal) - pairwise(i.to, p.goal));"
    ));
}

#[test]
fn a_large_space_is_never_called_admissible() {
    let code = "let c = check_heuristic(random_puzzles(4, 4, 1)[0], manhattan, #{ max_nodes: 2000, samples: 20 });";
    assert_eq!(
        eval(&format!("{code} [c.admissible, c.consistent, c.states > 4000]")),
        "[(), (), true]"
    );
    let printed = eval(&format!("{code} print(c); to_string(c)"));
    assert!(
        printed.contains("no counterexample found") && !printed.contains("admissible"),
        "{printed}"
    );
}

#[test]
fn samples_find_a_far_mistake_with_its_true_distance_and_repeat() {
    eval(
        "let p = random_puzzles(4, 4, 1)[0];
        let far = |b, g| { let m = manhattan(b, g); if m > 20 { 2 * m } else { m } };
        let options = #{ max_nodes: 1000, samples: 0, seed: 1 };
        assert_eq(check_heuristic(p, far, options).admissible, ());
        options.samples = 40;
        let c = check_heuristic(p, far, options);
        assert_eq([c.admissible, c.consistent], [false, false]);
        assert_eq(c.witness.distance, ida_star(puzzle(c.witness.state)).steps);
        assert_eq(c, check_heuristic(p, far, options));",
    );
}

#[test]
fn a_directed_graph_is_checked_against_its_arrows() {
    let graph = r#"let g = graph([["S", "A", 4], ["S", "B", 1], ["B", "A", 1], ["A", "G", 4], ["G", "X", 1]], #{ directed: true });
        let r = route(g, "S", "G");"#;
    let code = r#"let c = check_heuristic(r, |v| switch v { "B" => 5, "X" => 99, _ => 0 });
        let i = c.inconsistency;
        [c.admissible, c.consistent, c.states, i.from, i.to, i.cost, i.drop, c.mean_ratio == 1.0 / 3]"#;
    assert_eq!(eval(&format!("{graph}{code}")), r#"[true, false, 4, "B", "A", 1, 5, true]"#);
    let dead_end = r#"let w = check_heuristic(r, |v| if v == "B" { INF } else { 0 }).witness; [w.state, w.estimate == INF, w.distance]"#;
    assert_eq!(eval(&format!("{graph}{dead_end}")), r#"["B", true, 5]"#);
}

#[test]
fn rounding_is_no_violation_at_any_scale_but_a_slight_excess_is() {
    for scale in ["1e-9", "1.0", "1e9"] {
        let code = format!(
            "let edges = []; let positions = [];
            for n in 0..300 {{ positions.push([n, n * 0.1 * {scale}, n * 0.7 * {scale}]); if n > 0 {{ edges.push([n - 1, n]); }} }}
            let g = graph(edges, #{{ positions: positions }});
            let exact = check_heuristic(route(g), straight_line);
            let over = check_heuristic(route(g), |v, goal| 1.000001 * straight_line(g.position(v), g.position(goal)));
            [exact.admissible, exact.consistent, over.overestimates]"
        );
        assert_eq!(eval(&code), "[true, true, 299]", "{scale}");
    }
}

#[test]
fn dominance_is_proved_refuted_or_left_open() {
    assert_eq!(
        on_eight("let d = dominates(p, linear_conflict, manhattan); [d.holds, d.witness]"),
        "[true, ()]"
    );
    let code = "let w = dominates(p, misplaced, manhattan).witness; [w.first == misplaced(w.state), w.second - w.first]";
    assert_eq!(on_eight(code), "[true, 1]");
    assert_eq!(
        on_eight("dominates(p, manhattan, misplaced, #{ max_nodes: 100, samples: 3 }).holds == ()"),
        "true"
    );
}

#[test]
fn per_tile_searches_as_the_built_in_does() {
    eval(
        "let calls = 0;
        let h = per_tile(|tile, cell, goal| { calls += 1; abs(cell / goal.cols - goal.row_of(tile)) + abs(cell % goal.cols - goal.col_of(tile)) });
        for size in [[3, 3], [4, 4], [3, 6]] {
            let p = random_puzzles(size[0], size[1], 1, #{ depth: 14 })[0];
            for search in [astar, ida_star, greedy] {
                calls = 0;
                let run = search.call(p, h);
                assert_eq([run.generated, run.compiled], [search.call(p, manhattan).generated, true]);
                assert_eq(calls, p.start.len * (p.start.len - 1));
            }
            assert_eq(h.call(p.start, p.goal), manhattan(p.start, p.goal));
        }",
    );
}

#[test]
fn per_tile_takes_any_costs() {
    for cost in [
        "0.5 * abs(cell - tile + 1)",
        "1000 * (cell % 2)",
        "1",
        "if tile == 1 && cell == 0 { INF } else { 0 }",
    ] {
        on_eight(&format!(
            "fn cost(tile, cell) {{ {cost} }}
            let plain = |b| {{ let sum = 0; for (tile, cell) in b {{ if tile != 0 {{ sum += cost(tile, cell); }} }} sum }};
            for search in [astar, ida_star] {{
                let runs = [per_tile(cost), plain].map(|h| search.call(p, h, #{{ max_nodes: 2000 }}));
                assert_eq([runs[0].status, runs[0].generated], [runs[1].status, runs[1].generated]);
            }}"
        ));
    }
}

#[test]
fn per_tile_names_its_misuses() {
    fails("per_tile(|tile| 0)", "takes (tile, cell, goal) or (tile, cell)");
    fails(&format!("{EIGHT} astar(p, per_tile(|tile, cell| cell - 1))"), "tile 1 in cell 0");
    fails(
        "astar(route(graph([[0, 1]])), per_tile(|tile, cell| 0))",
        "is not a heuristic for graphs",
    );
}

#[test]
fn predecessors_that_are_not_the_successors_prove_nothing() {
    let check = |predecessors: &str| {
        format!(
            "let p = problem(#{{ start: 0, goal: 3, successors: |n| [[1, 3], [2], [3], []][n], predecessors: |n| {predecessors}[n] }});
             check_heuristic(p, |n| 3 - n).admissible"
        )
    };
    assert_eq!(eval(&check("[[], [0], [1], [0, 2]]")), "false");
    fails(
        &check("[[], [0], [1], [2]]"),
        "from 0 to 3, `successors` has a step that costs 1, and `predecessors` no step",
    );
    fails(&check("[[], [0], [1], [0, 1, 2]]"), "from 1 to 3, `successors` has no step");
    fails(&check("[[], [0], [1], [step(0, 0, 5), 2]]"), "`predecessors` a step that costs 5");
}

#[test]
fn a_check_proves_nothing_while_predecessors_may_hide_a_state() {
    let check = |successors: &str| {
        format!(
            "let p = problem(#{{ start: 0, goal: 3, successors: |n| {successors}, predecessors: |n| [[], [0], [1], [2]][n] }});
             check_heuristic(p, |n| max(3 - n, 0), #{{ max_nodes: 50 }}).admissible"
        )
    };
    fails(&check("[[1, 4], [2], [3], [], [3]][n]"), "from 4 to 3, `successors` has a step");
    assert_eq!(eval(&check("[[1, 4], [2], [3], [], []][n]")), "true");
    assert_eq!(eval(&check("[n + 1]")), "");
}
