//! A result's `bound` and `estimate`. `optimality` holds them to brute force.

use crate::support::eval;

#[test]
fn a_bound_rises_with_the_work_and_ends_at_the_cost() {
    eval(
        "let p = puzzle(`724506831`);
        for search in [astar, ida_star, rbfs, focal, bidirectional] {
            let bounds = [0, 20, 1000].map(|n| search.call(p, manhattan, #{ max_nodes: n }).bound);
            assert(bounds[0] == 14 && bounds[1] > 14 && bounds[1] < 20 && bounds[2] == 20, `${search}: ${bounds}`);
        }",
    );
}

#[test]
fn blind_searches_prove_what_their_levels_cost() {
    assert_eq!(
        eval(
            "let p = puzzle(`152743860`); [bfs, iddfs, ucs, solve, dfs].map(|f| f.call(p, #{ max_steps: 12 }).bound)"
        ),
        "[8, 8, 8, 8, 0]"
    );
    assert_eq!(
        eval(
            "let p = puzzle(`152743860`); [bfs(p, #{ goal_test: `generated` }).bound, bfs(p, #{ tree_search: true, max_nodes: 5 }).bound]"
        ),
        "[8, 2]"
    );
    let p = "route(graph([[`s`, `g`, 5], [`s`, `a`, 1], [`a`, `g`, 1]]), `s`, `g`)";
    assert_eq!(eval(&format!("let r = bfs({p}); [r.cost, r.bound, r.estimate]")), "[5, 1, ()]");
}

#[test]
fn an_estimate_has_no_weight_in_it() {
    let code = "let p = puzzle(`724506831`);
        let runs = [greedy(p), beam(p), beam(p, |b, goal| manhattan(b, goal)), tabu(p), astar(p, #{ weight: 0, max_nodes: 1 }),
            astar(p, #{ weight: 1.1 }), beam(p, #{ weight: 3 }), ida_star(p, #{ weight: 2 }), anytime(p)];
        runs.all(|r| r.estimate == 14)";
    assert_eq!(eval(code), "true");
    assert_eq!(
        eval("let r = astar(puzzle(`213456780`)); [r.estimate, r.bound == INF]"),
        "[2, true]"
    );
    assert_eq!(
        eval("let r = tabu(random_queens(5)); [r.estimate, r.bound, r.improvements]"),
        "[(), (), ()]"
    );
}

#[test]
fn a_bound_costs_no_call_and_is_in_the_json() {
    let code =
        "let seen = []; let run = beam(route(graph([[0, 1], [1, 2]])), |v| { seen.push(v); 0 });
        [seen, `bound` in run.to_json()]";
    assert_eq!(eval(code), "[[1, 2], true]");
}

#[test]
fn on_a_grid_they_count_with_the_true_root_of_2() {
    let code =
        "let p = route(grid(`S....\n.....\n.....\n....G`)); let cut = astar(p, #{ max_nodes: 1 });
        [cut.bound, cut.estimate, tabu(p).estimate, astar(p).cost].all(|x| x == 1 + 3 * sqrt(2))";
    assert_eq!(eval(code), "true");
}

#[test]
fn anytime_that_finishes_has_proved_its_cost() {
    let code = "let p = route(graph([[0, 1, 1], [1, 2, 1e13], [0, 2, 1e13]]));
        anytime(p, |v| if v == 1 { 1e13 - 1.5 } else { 0 }).bound";
    assert_eq!(eval(code), "10000000000000");
}

#[test]
fn going_back_to_the_best_state_is_not_plotted_as_an_iteration() {
    let folder = crate::support::Folder::new();
    folder.run(&["-e", "let l = landscape(#{ start: 0, value: |x| [3, 1, 4, 5][x], neighbors: |x| [x - 1, x + 1].filter(|y| y in 0..4) });
        save(plot(tabu(l, #{ trace: true })), `t.svg`);"]);
    let picture = folder.read("t.svg");
    assert!(picture.contains(">5<") && !picture.contains("mean"), "{picture}");
}
