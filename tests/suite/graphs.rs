use heurpad::Workbench;
use petgraph::graph::{DiGraph, NodeIndex};
use petgraph::visit::EdgeRef;
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use crate::support::{eval, fails, in_repository};

const INCONSISTENT: &str = r#"
    let p = route(graph([["S", "A", 4], ["S", "B", 1], ["B", "A", 1], ["A", "G", 4]], #{ directed: true }), "S", "G");
    fn h(v) { if v == "B" { 5 } else { 0 } }"#;

#[test]
fn an_inconsistent_heuristic_needs_reopening() {
    let run = |options| {
        eval(&format!(
            "{INCONSISTENT} let r = astar(p, h, #{{ {options} }}); [r.cost, r.reopened, r.reached]"
        ))
    };
    assert_eq!(run(""), "[6, 1, 4]");
    assert_eq!(run("reopen: false"), "[8, 0, 4]");
    // Reopening A must not lengthen the path that was already found through it.
    assert_eq!(run("max_steps: 2"), "[8, 0, 4]");
}

#[test]
fn a_state_is_not_closed_when_generated() {
    assert_eq!(
        eval("ucs(route(graph([[`S`, `G`, 5], [`S`, `A`, 1], [`A`, `G`, 1]]), `S`, `G`)).cost"),
        "2"
    );
}

#[test]
fn what_is_counted() {
    let code = "let r = ucs(route(graph([[0, 1, 1], [0, 2, 9], [1, 2, 9], [1, 3, 1]]))); [r.expanded, r.generated, r.reached]";
    assert_eq!(eval(code), "[2, 4, 4]");
    let code = format!(
        "let p = route(load_graph({:?})); let a = astar(p); let u = ucs(p);
         [a.heuristic, a.path == u.path, a.expanded < u.expanded]",
        in_repository("data/corners.txt")
    );
    assert_eq!(eval(&code), r#"["straight_line", true, true]"#);
}

#[test]
fn the_standard_heuristic_never_overestimates() {
    fails("astar(route(graph([[0, 1]])), straight_line)", "needs positions");
    assert_eq!(eval("astar(route(graph([[0, 1]]))).heuristic"), "zero");
    let mut workbench = Workbench::new();
    let code = "let p = route(graph([[0, 2, 5], [0, 1, 1], [1, 2, 1]], #{ positions: [[0, 0, 0], [1, 50, 0], [2, 1, 0]] }));
        [astar(p).cost, astar(p, straight_line).cost]";
    assert_eq!(workbench.run(code).unwrap(), "[2, 5]");
    assert!(workbench.take_notes()[0].contains("may overestimate"));
}

#[test]
fn bad_costs_name_their_edge() {
    fails("graph([[0, 1, -2]])", "the edge from 0 to 1 costs -2");
    fails("graph([[`a`, `b`, 0.0 / 0.0]])", "the edge from a to b costs NaN");
    fails("graph([[0]])", "an edge is [from, to]");
    fails(
        "graph([[0, 1], [1, 2]], #{ positions: [[0, 0, 0], [1, 1, 1]] })",
        "vertex 2 has no position",
    );
}

/// The graphs have loops, parallel edges, cycles of no cost, and goals out of reach.
#[test]
fn costs_equal_petgraphs_on_random_graphs() {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(0);
    let mut workbench = Workbench::new();
    let mut unsolvable = 0;
    for round in 0..400 {
        let (n, directed, unit) =
            (rng.random_range(2..10), round % 2 == 0, [1.0, 0.25, 700.0][round % 3]);
        let mut edges = vec![(0, 0, 1.0), (n - 1, n - 1, 0.0)];
        edges.extend((0..2 * n).map(|_| {
            (
                rng.random_range(0..n),
                rng.random_range(0..n),
                f64::from(rng.random_range(0..5)) * unit,
            )
        }));
        let mut oracle = DiGraph::<(), f64>::from_edges(&edges);
        if !directed {
            oracle.extend_with_edges(edges.iter().map(|&(a, b, cost)| (b, a, cost)));
        }
        let least = |cost: fn(f64) -> f64| {
            let found =
                petgraph::algo::dijkstra(&oracle, 0.into(), None, |edge| cost(*edge.weight()));
            found.get(&NodeIndex::from(n - 1)).map_or("()".to_owned(), f64::to_string)
        };
        // Any share of the true distance is admissible, and seldom consistent.
        let reversed = petgraph::visit::Reversed(&oracle);
        let distances =
            petgraph::algo::dijkstra(reversed, (n - 1).into(), None, |edge| *edge.weight());
        let h: Vec<f64> = (0..n)
            .map(|v: u32| distances.get(&NodeIndex::from(v)).unwrap_or(&9.0) * rng.random::<f64>())
            .collect();
        let list: Vec<String> =
            edges.iter().map(|(a, b, cost)| format!("[{a}, {b}, {cost:?}]")).collect();
        let (cost, jumps) = (least(|cost| cost), least(|_| 1.0));
        unsolvable += u32::from(cost == "()");
        let code = format!(
            "let p = route(graph([{}], #{{ directed: {directed} }})); let estimates = {h:?}; let h = |v| estimates[v];
             let cheapest = [ucs(p), astar(p, h), ida_star(p, h), ida_star(p)];
             for run in cheapest {{ assert_eq(run.cost, {cost}); }}
             for run in [bfs(p), iddfs(p)] {{ assert_eq(run.steps, {jumps}); }}
             for run in cheapest + [bfs(p), iddfs(p), dfs(p), greedy(p, h)] {{
                 assert_eq(run.status, if {cost} == () {{ `unsolvable` }} else {{ `solved` }});
                 let total = 0;
                 for (to, i) in run.moves {{ total += successors(p, run.path[i]).find(|s| s.state == to).cost; }}
                 assert_eq(total, run.cost ?? 0);
             }}",
            list.join(", ")
        );
        workbench.run(&code).unwrap();
    }
    assert!((20..200).contains(&unsolvable));
}
