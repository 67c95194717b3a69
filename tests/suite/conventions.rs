//! The conventions on which courses differ, and `explain`.

use rand::rngs::Xoshiro256PlusPlus as Rng;
use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};

use crate::support::{Folder, eval, fails, in_repository};

const STATES: &str =
    "fn states(run) { let all = []; for row in explain(run) { all.push(row.state); } all }";

/// Runs some code after the map, the heuristic `h` and the `trip` of the bundled script.
fn in_romania(code: &str) -> String {
    let script = std::fs::read_to_string(in_repository("scripts/romania.rhai")).unwrap();
    let map = script.split("let trip").next().unwrap();
    eval(&format!("{STATES} {map} let trip = route(roads, `Arad`, `Bucharest`); {code}"))
}

#[test]
fn the_searches_of_romania_come_out_as_in_the_book() {
    in_romania(
        r#"
        let run = astar(trip, h, #{ tree_search: true });
        assert_eq(run.trace, ());
        assert_eq(states(run), ["Arad", "Sibiu", "Rimnicu Vilcea", "Fagaras", "Pitesti", "Bucharest"]);
        assert_eq(explain(run)[4].frontier.map(|entry| entry[1]), [418, 447, 449, 450, 526, 553, 591, 607, 615, 646, 671]);
        assert_eq(states(greedy(trip, h, #{ tree_search: true, trace: true })), ["Arad", "Sibiu", "Fagaras", "Bucharest"]);
        let steps = explain(ucs(route(roads, "Sibiu", "Bucharest")));
        assert_eq([steps[steps.len - 1].state, steps[steps.len - 1].g], ["Bucharest", 278]);
        assert(["Bucharest", 310] in steps[2].frontier);
        let early = bfs(trip, #{ goal_test: "generated", tie_break: "alphabetical" });
        assert_eq(states(early), ["Arad", "Sibiu", "Timisoara", "Zerind", "Fagaras", "Bucharest"]);
        assert_eq(states(iddfs(trip, #{ tie_break: "alphabetical" })).extract(0, 5), ["Arad", "Arad", "Sibiu", "Timisoara", "Zerind"]);
        assert_eq(dfs(trip, #{ tree_search: true, tie_break: "alphabetical" }).reason, "The tree search kept going round a cycle.");
        assert_eq(explain(bidirectional(trip))[0].side, "forward");
    "#,
    );
}

/// The textbook's search on a list of paths, from state 0 to the last, with ties broken by the least state.
/// It gives each state taken, with the frontier after it.
fn reference(
    edges: &[Vec<(usize, u32)>],
    h: &[u32],
    search: &str,
    is_tree: bool,
) -> Vec<(usize, Vec<usize>)> {
    let (mut frontier, mut rows) = (vec![(0, 0, 0)], Vec::new());
    let (mut best, mut is_closed) = (vec![u32::MAX; h.len()], vec![false; h.len()]);
    best[0] = 0;
    while !frontier.is_empty() {
        let (state, g, depth) = frontier.remove(0);
        let is_goal = state == h.len() - 1;
        is_closed[state] = true;
        let mut next =
            if is_goal || (is_tree && depth == 3) { Vec::new() } else { edges[state].clone() };
        next.sort_unstable();
        if search == "dfs" {
            next.reverse();
        }
        for (to, cost) in next {
            let is_wanted = match search {
                "bfs" => best[to] == u32::MAX,
                "dfs" => !is_closed[to],
                "greedy" => g + cost < best[to] && !is_closed[to],
                _ => g + cost < best[to],
            };
            if is_tree || is_wanted {
                best[to] = g + cost;
                frontier.retain(|node| is_tree || node.0 != to);
                frontier.insert(
                    if search == "dfs" { 0 } else { frontier.len() },
                    (to, g + cost, depth + 1),
                );
            }
        }
        match search {
            "ucs" => frontier.sort_by_key(|&(state, g, _)| (g, state)),
            "greedy" => frontier.sort_by_key(|&(state, ..)| (h[state], state)),
            "astar" => frontier.sort_by_key(|&(state, g, _)| (g + h[state], state)),
            _ => {}
        }
        rows.push((state, frontier.iter().map(|node| node.0).collect()));
        if is_goal {
            break;
        }
    }
    rows
}

#[test]
fn each_step_and_frontier_is_that_of_the_plain_algorithm() {
    let (mut rng, mut script) = (Rng::seed_from_u64(16), String::new());
    for _ in 0..12 {
        let mut some_edges = |from: usize| {
            let mut heads: Vec<usize> = (0..7).filter(|&to| to != from).collect();
            heads.shuffle(&mut rng);
            heads[..2].iter().map(|&to| (to, rng.random_range(1..4))).collect()
        };
        let edges: Vec<Vec<(usize, u32)>> = (0..7).map(&mut some_edges).collect();
        let h: Vec<u32> = (0..7).map(|_| rng.random_range(0..4)).collect();
        let listed = format!("{edges:?}").replace('(', "[").replace(')', "]");
        script += &format!(
            "let p = problem(#{{ start: 0, goal: 6, successors: |s| {listed}[s].map(|e| step(e[0], (), e[1])) }});\n"
        );
        for search in ["bfs", "dfs", "ucs", "greedy", "astar"] {
            let heuristic = if matches!(search, "greedy" | "astar") {
                format!("|s| {h:?}[s],")
            } else {
                String::new()
            };
            for (is_tree, options) in [(false, ""), (true, "tree_search: true, max_steps: 3")] {
                let rows = format!("{:?}", reference(&edges, &h, search, is_tree))
                    .replace('(', "[")
                    .replace(')', "]");
                script += &format!(
                    "check({search}(p, {heuristic} #{{ tie_break: `alphabetical`, trace: true, {options} }}), {rows});\n"
                );
            }
        }
    }
    eval(&format!(
        "fn check(run, expected) {{
        let rows = [];
        for row in explain(run) {{ rows.push([row.state, row.frontier.map(|entry| entry[0])]); }}
        assert_eq(rows, expected);
    }} {script}"
    ));
}

#[test]
fn the_first_of_a_frontier_is_the_next_state_under_any_tie_break() {
    eval(
        r#"for order in ["deepest", "lifo", "fifo", "alphabetical"] {
        for is_tree in [false, true] {
            let run = astar(puzzle("413x26758"), misplaced, #{ tie_break: order, tree_search: is_tree, weight: 0.5 });
            let steps = explain(run);
            assert_eq(steps.len, run.expanded + 1);
            for i in 1..steps.len { assert_eq(steps[i - 1].frontier[0], [steps[i].state, steps[i].f]); }
        }
    }"#,
    );
}

#[test]
fn names_go_by_letter_and_numbers_by_size() {
    let order = |states: &str| {
        eval(&format!(
            "{STATES} states(bfs(problem(#{{ start: 0, goal: 99, successors: |s| if type_of(s) == type_of(0) && s == 0 {{ {states} }} else {{ [] }} }}), #{{ tie_break: `alphabetical`, trace: true }}))"
        ))
    };
    assert_eq!(order("[10, -1.5, 9, -2]"), "[0, -2, -1.5, 9, 10]");
    assert_eq!(order("[`b`, `C`, `a`]"), r#"[0, "a", "b", "C"]"#);
}

#[test]
fn an_option_that_would_be_ignored_is_refused_or_not_passed_on() {
    fails("bfs(puzzle(`1x32`), #{ tie_break: `fifo` })", "takes only \"alphabetical\"");
    fails(
        "astar(puzzle(`1x32`), #{ tree_search: true, reopen: false })",
        "would ignore the option `reopen`",
    );
    fails("explain(solve(puzzle(`1x32`)))", "with the option `trace: true`");
    eval(
        "for order in [`fifo`, `alphabetical`] { assert_eq(compare([puzzle(`1x32`)], [bfs, astar], (), #{ tie_break: order })[0].steps, 1); }",
    );
}

#[test]
fn a_long_explanation_says_where_it_was_cut() {
    let fan = "problem(#{ start: 0, goal: -1, successors: |s| if s == 0 { (1..700).to_array() } else { [] } })";
    let last = eval(&format!(
        "let steps = explain(bfs({fan}, #{{ trace: true }})); `${{steps[steps.len - 1]}} ${{steps}}`"
    ));
    assert!(
        last.contains("\"frontier\": ()")
            && last.contains("The frontier is listed only as far as step")
    );
}

#[test]
fn the_search_tree_has_the_costs_and_a_title() {
    let folder = Folder::new();
    in_romania(&format!(
        "save(draw(astar(trip, h, #{{ trace: true }}), #{{ tree: true, title: `A <tree>` }}), {:?})",
        folder.path("tree.svg")
    ));
    let picture = folder.read("tree.svg");
    assert!(
        [">g=140 h=253 f=393<", ">6<", ">replaced<", ">A &lt;tree"]
            .iter()
            .all(|words| picture.contains(words))
    );
}
