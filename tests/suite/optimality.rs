//! Every search's promise, and the bound that it claims to have proved, held to brute force on small random problems.

use heurpad::Workbench;
use rand::rngs::Xoshiro256PlusPlus as Rng;
use rand::{RngExt, SeedableRng};

use crate::support::{eval, fails};

/// A problem whose states are numbered from the start, 0, to the goal, `len - 1`.
struct Case {
    len: usize,
    arcs: Vec<(usize, usize, f64)>,
    /// Defines the problem `p`.
    code: String,
    /// The number of the state `s`, in Rhai.
    number: &'static str,
    /// The relative error that rounding may cause.
    slack: f64,
    is_grid: bool,
}

impl Case {
    /// By state: the least cost to the goal in at most so many steps.
    fn distances(&self, steps: usize) -> Vec<f64> {
        self.distances_to(self.len - 1, steps)
    }

    fn distances_to(&self, goal: usize, steps: usize) -> Vec<f64> {
        let mut least = vec![f64::INFINITY; self.len];
        least[goal] = 0.0;
        for _ in 0..steps {
            let before = least.clone();
            for &(from, to, cost) in &self.arcs {
                least[from] = least[from].min(cost + before[to]);
            }
        }
        least
    }

    /// By goal, then by state: the least cost.
    fn all_distances(&self) -> Vec<Vec<f64>> {
        (0..self.len).map(|goal| self.distances_to(goal, self.len)).collect()
    }

    /// By state: the distance from a landmark, if every arc may be taken either way. The difference
    /// of two is consistent toward any goal, and backwards too.
    fn distances_from(&self, landmark: usize) -> Vec<f64> {
        let mut least = vec![9e14_f64; self.len];
        least[landmark] = 0.0;
        for &(a, b, cost) in self.arcs.iter().cycle().take(self.len * self.arcs.len()) {
            (least[a], least[b]) = (least[a].min(least[b] + cost), least[b].min(least[a] + cost));
        }
        least
    }
}

/// Long jumps cost more than the short steps that they pass, so a limit on steps matters.
fn random_arcs(len: usize, kind: u64, rng: &mut Rng) -> Vec<(usize, usize, f64)> {
    let arc = |_| {
        let from = rng.random_range(0..len);
        let to = (from + len - 2 + rng.random_range(0..6)).clamp(len, 2 * len - 1) - len;
        let size = (from.abs_diff(to).pow(2) * rng.random_range(1..4)) as f64;
        let cost = match kind {
            0 => size,
            1 => size * f64::from(rng.random_bool(0.6)),
            2 => size * 1e13 + f64::from(rng.random_range(0..3)),
            3 => 1e12 + f64::from(rng.random_range(0..5)),
            _ => size * 0.1 + rng.random::<f64>() * f64::from(rng.random_bool(0.5)),
        };
        (from, to, cost)
    };
    (0..3 * len).map(arc).collect()
}

fn listed(arcs: &[(usize, usize, f64)]) -> String {
    format!(
        "[{}]",
        arcs.iter().map(|(a, b, cost)| format!("[{a}, {b}, {cost:?}], ")).collect::<String>()
    )
}

fn graph(seed: u64, rng: &mut Rng) -> Case {
    let (len, directed) = (rng.random_range(4..9), rng.random_bool(0.6));
    let mut arcs = random_arcs(len, seed % 5, rng);
    arcs.extend((0..len).map(|v| (v, v, 1.0)));
    let code = format!("let p = route(graph({}, #{{ directed: {directed} }}));", listed(&arcs));
    if !directed {
        arcs.extend(arcs.clone().into_iter().map(|(from, to, cost)| (to, from, cost)));
    }
    let slack = if seed % 5 == 4 { 1e-12 } else { 0.0 };
    Case { len, arcs, code, number: "s", slack, is_grid: false }
}

fn scripted(seed: u64, rng: &mut Rng) -> Case {
    let len = rng.random_range(4..8);
    let arcs = random_arcs(len, seed % 5, rng);
    let steps = |way: fn(&(usize, usize, f64)) -> (usize, usize)| {
        let from = |state| {
            let out = arcs.iter().filter(|arc| way(arc).0 == state);
            format!(
                "[{}], ",
                out.map(|arc| format!("step({}, (), {:?}), ", way(arc).1, arc.2))
                    .collect::<String>()
            )
        };
        (0..len).map(from).collect::<String>()
    };
    let code = format!(
        "let ahead = [{}]; let back = [{}];
         let p = problem(#{{ start: 0, goal: {}, successors: |s| ahead[s], predecessors: |s| back[s] }});",
        steps(|arc| (arc.0, arc.1)),
        steps(|arc| (arc.1, arc.0)),
        len - 1
    );
    let slack = if seed % 5 == 4 { 1e-12 } else { 0.0 };
    Case { len, arcs, code, number: "s", slack, is_grid: false }
}

fn grid_of(rows: &[String], diagonals: bool) -> Case {
    let (width, height) = (rows[0].len(), rows.len());
    let is_open = |x: usize, y: usize| rows[y].as_bytes()[x] != b'#';
    let has_costs = rows.iter().any(|row| row.contains(['f', 'r']));
    let mut arcs = Vec::new();
    for (from, to) in (0..width * height).flat_map(|a| (0..width * height).map(move |b| (a, b))) {
        let ([x, y], [u, v]) = ([from % width, from / width], [to % width, to / width]);
        let (dx, dy) = (x.abs_diff(u), y.abs_diff(v));
        let is_clear = is_open(x, y) && is_open(u, v) && is_open(x, v) && is_open(u, y);
        if is_clear && dx.max(dy) == 1 && (diagonals || dx + dy == 1) {
            let cost = match rows[v].as_bytes()[u] {
                b'f' => 4.0,
                b'r' => 0.3,
                _ => 1.0,
            };
            arcs.push((from, to, cost * ((dx + dy) as f64).sqrt()));
        }
    }
    let code = format!(
        "let width = {width}; let p = route(grid({:?}, #{{ diagonals: {diagonals}, {} }}), [0, 0], [{}, {}]);",
        rows.join("\n"),
        if has_costs { "costs: #{ f: 4, r: 0.3 }" } else { "" },
        width - 1,
        height - 1
    );
    Case {
        len: width * height,
        arcs,
        code,
        number: "s[1] * width + s[0]",
        slack: 1e-12,
        is_grid: !has_costs,
    }
}

fn grid(_: u64, rng: &mut Rng) -> Case {
    let mut cell = |n: usize| if !n.is_multiple_of(19) && rng.random_bool(0.2) { '#' } else { '.' };
    let rows: Vec<String> = (0..4).map(|y| (0..5).map(|x| cell(5 * y + x)).collect()).collect();
    grid_of(&rows, rng.random_bool(0.8))
}

fn terrain(_: u64, rng: &mut Rng) -> Case {
    let mut cell = |n: usize| {
        ['f', 'f', 'r', '.', '#'][rng.random_range(0..5 - usize::from(n.is_multiple_of(11)))]
    };
    let rows: Vec<String> = (0..3).map(|y| (0..4).map(|x| cell(4 * y + x)).collect()).collect();
    grid_of(&rows, rng.random_bool(0.7))
}

#[derive(Clone, Copy)]
enum Promise {
    /// At most this many times the least cost.
    Cost(f64),
    FewestSteps,
    AnyPath,
}

/// Each call but for the end of its options, and what it promises. `rough` is admissible, and
/// `smooth` is consistent too, as is `apart` toward any goal. `uneven` is admissible toward any goal, and
/// `fixed` is `rough` with a goal that it ignores.
fn searches(case: &Case, is_limited: bool) -> Vec<(String, Promise)> {
    let mut all = vec![
        ("solve(p, #{".to_owned(), Promise::Cost(1.0)),
        ("bfs(p, #{".to_owned(), Promise::FewestSteps),
        ("iddfs(p, #{".to_owned(), Promise::FewestSteps),
        ("dfs(p, #{".to_owned(), Promise::AnyPath),
        ("astar(p, #{ trace: true,".to_owned(), Promise::Cost(1.0)),
    ];
    let mut informed = |call: String, promise| all.push((call + " compile: false,", promise));
    for weight in [0.5_f64, 1.0, 2.0] {
        informed(
            format!("ida_star(p, rough, #{{ weight: {weight:?}, threads: 2,"),
            Promise::Cost(weight.max(1.0)),
        );
    }
    for h in ["rough", "smooth"] {
        informed(format!("rbfs(p, {h}, #{{"), Promise::Cost(1.0));
        for weight in [1.0, 1.5, 4.0] {
            informed(format!("focal(p, {h}, #{{ weight: {weight:?},"), Promise::Cost(weight));
            informed(format!("anytime(p, {h}, #{{ weight: {weight:?},"), Promise::Cost(1.0));
        }
    }
    for h in ["apart", "smooth", "rough", "uneven", "fixed", "max_of([rough, uneven, apart])"]
        .iter()
        .filter(|_| !is_limited)
    {
        informed(format!("bidirectional(p, {h}, #{{"), Promise::Cost(1.0));
    }
    for tie_break in ["deepest", "lifo", "fifo"] {
        let tie = format!("tie_break: `{tie_break}`,");
        informed(format!("greedy(p, rough, #{{ {tie}"), Promise::AnyPath);
        for name in
            ["astar", "jps"].into_iter().take(if case.is_grid && !is_limited { 2 } else { 1 })
        {
            for weight in [0.5_f64, 1.0, 2.0] {
                let (rest, promise) =
                    (format!("{tie} weight: {weight:?},"), Promise::Cost(weight.max(1.0)));
                informed(format!("{name}(p, rough, #{{ {rest}"), promise);
                informed(format!("{name}(p, smooth, #{{ {rest} reopen: false,"), promise);
            }
            informed(format!("{name}(p, rough, #{{ {tie} reopen: false,"), Promise::AnyPath);
        }
    }
    all.extend(
        ["deepest", "lifo", "fifo"]
            .map(|tie| (format!("ucs(p, #{{ tie_break: `{tie}`,"), Promise::Cost(1.0))),
    );
    let built_in = ["octile,", "straight_line,"].into_iter().filter(|_| case.is_grid);
    for h in built_in.chain([""]).filter(|_| !is_limited) {
        all.push((format!("bidirectional(p, {h} #{{"), Promise::Cost(1.0)));
    }
    all
}

/// Gives how many limits on steps made the answer dearer.
fn hold_to_brute_force(case: &Case, rng: &mut Rng) -> usize {
    let mut workbench = Workbench::new();
    let exact = case.distances(case.len);
    let table = |share: &mut dyn FnMut() -> f64| {
        let estimate = |distance: &f64| distance.min(9e14) * share();
        format!("{:?}", exact.iter().map(estimate).collect::<Vec<_>>())
    };
    let rough = table(&mut || [0.0, 0.25, 1.0][rng.random_range(0..3)]);
    let (code, number, smooth) = (&case.code, case.number, table(&mut || 0.5));
    let shrunk = |row: &Vec<f64>| {
        row.iter().map(|d| d.min(9e14) * [0.0, 0.5, 1.0, 1.0][rng.random_range(0..4)]).collect()
    };
    let uneven: Vec<Vec<f64>> = case.all_distances().iter().map(shrunk).collect();
    let marks = case.distances_from(rng.random_range(0..case.len));
    let code = format!(
        "{code} let a = {rough}; let b = {smooth}; let rough = |s| a[{number}]; let smooth = |s| b[{number}];
         let c = {marks:?}; let apart = |s, goal| {{ let here = c[{number}]; let s = goal; abs(here - c[{number}]) }};
         let d = {uneven:?}; let uneven = |s, goal| {{ let here = {number}; let s = goal; d[{number}][here] }};
         let fixed = |s, goal| a[{number}];"
    );
    workbench.run(&code).unwrap();
    // A search on a grid counts a diagonal step as a little more than it is.
    let is_bound = |bound: f64| bound <= exact[0] * (1.0 + 10.0 * case.slack);
    for (call, _) in searches(case, false) {
        let call = format!("{call} max_nodes: {} }})", rng.random_range(0..6));
        let bound = workbench.run(&format!("{call}.bound")).unwrap().parse().unwrap();
        assert!(is_bound(bound), "{code}\n{call} proved {bound}");
    }
    let fewest = (0..case.len).find(|&steps| case.distances(steps)[0].is_finite());
    let near = fewest.unwrap_or(2);
    let mut dearer = 0;
    for limit in [None, Some(near - 1), Some(near), Some(near + 1), Some(near + 2)] {
        let least = case.distances(limit.unwrap_or(case.len))[0];
        dearer += usize::from(least.is_finite() && least > exact[0] * (1.0 + case.slack));
        for (call, promise) in searches(case, limit.is_some()) {
            let call = format!(
                "{call} {} }})",
                limit.map_or(String::new(), |n| format!("max_steps: {n}"))
            );
            let report = "if r.solved { `${r.cost} ${r.steps} ${verify(p, r.path, #{ max_nodes: 0 }).valid} ${r.bound}` } else { r.status }";
            let found = workbench.run(&format!("{{ let r = {call}; {report} }}")).unwrap();
            let is_right = match found.split(' ').collect::<Vec<_>>()[..] {
                [cost, steps, "true", bound] => {
                    let bound: f64 = bound.parse().unwrap();
                    let (cost, steps): (f64, usize) =
                        (cost.parse().unwrap(), steps.parse().unwrap());
                    let is_kept = match promise {
                        Promise::Cost(factor) => cost <= least * factor * (1.0 + case.slack),
                        Promise::FewestSteps => Some(steps) == fewest,
                        Promise::AnyPath => true,
                    };
                    // A search that keeps its promise by its f has proved that it does.
                    let is_proved = match promise {
                        Promise::Cost(factor)
                            if limit.is_none() && (factor == 1.0 || !call.contains("reopen")) =>
                        {
                            cost <= bound * factor * (1.0 + case.slack)
                        }
                        _ => true,
                    };
                    is_kept
                        && is_proved
                        && is_bound(bound)
                        && cost >= least * (1.0 - case.slack)
                        && limit.is_none_or(|n| steps <= n)
                }
                ["limit"] => limit.is_some() && least.is_infinite(),
                ["unsolvable"] => fewest.is_none(),
                _ => false,
            };
            assert!(is_right, "{code}\n{call} gave {found}, and the least cost is {least}");
        }
    }
    dearer
}

/// An unoptimised build tries a fifth of the seeds.
fn try_seeds(make: fn(u64, &mut Rng) -> Case, seeds: u64) -> usize {
    let seeds = if cfg!(debug_assertions) { seeds / 5 } else { seeds };
    let try_seed = |seed| {
        let rng = &mut Rng::seed_from_u64(seed);
        hold_to_brute_force(&make(seed, rng), rng)
    };
    (0..seeds).map(try_seed).sum()
}

#[test]
fn on_graphs() {
    assert!(try_seeds(graph, 100) > 0);
}

#[test]
fn on_problems_in_script() {
    assert!(try_seeds(scripted, 50) > 0);
}

/// `solve` begins with a short uniform cost search, so these problems are too large for that to settle.
#[test]
fn with_predecessors_that_leave_steps_out() {
    let mut hidden = 0;
    for seed in 0..if cfg!(debug_assertions) { 6 } else { 30 } {
        let rng = &mut Rng::seed_from_u64(seed);
        let len = 600;
        // A road, and some jumps along it that `predecessors` lacks.
        let jumps: Vec<(usize, usize, f64)> = (0..3)
            .map(|_| (rng.random_range(100..len - 100), rng.random_range(100..len - 100), 2.0))
            .collect();
        let road = (1..len).flat_map(|v| [(v - 1, v, 1.0), (v, v - 1, 1.0)]);
        let code = format!(
            "let jumps = {}; let road = |s| [s - 1, s + 1].filter(|to| to in 0..{len}).map(|to| step(to));
             let p = problem(#{{ start: 0, goal: {len} - 1, predecessors: road,
                 successors: |s| road.call(s) + jumps.filter(|jump| jump[0] == s).map(|jump| step(jump[1], (), jump[2])) }});
             let best = solve(p);
             [best.cost, verify(p, best).optimal, verify(p, (0..{len}).to_array()).optimal]",
            listed(&jumps)
        );
        let case = Case {
            len,
            arcs: road.chain(jumps).collect(),
            code,
            number: "s",
            slack: 0.0,
            is_grid: false,
        };
        let least = case.distances(len)[0];
        let is_road_cheapest = least == (len - 1) as f64;
        assert_eq!(
            eval(&case.code),
            format!("[{least}, true, {is_road_cheapest}]"),
            "{}",
            case.code
        );
        hidden += usize::from(!is_road_cheapest);
    }
    assert!(hidden > 0);
}

#[test]
fn on_grids() {
    try_seeds(grid, 15);
}

#[test]
fn on_terrain() {
    try_seeds(terrain, 30);
}

#[test]
fn a_dearer_way_with_fewer_steps_is_not_shut_out() {
    let edges = "[`s`, `a`, 1], [`a`, `b`, 1], [`s`, `b`, 5], [`b`, `g`, 2]";
    for more in ["", ", [`s`, `g`, 40]"] {
        let p = format!("route(graph([{edges}{more}], #{{ directed: true }}), `s`, `g`)");
        let costs = format!("[ucs, astar, solve].map(|f| f.call({p}, #{{ max_steps: 2 }}).cost)");
        assert_eq!(eval(&costs), "[7, 7, 7]");
    }
    let p = format!("route(graph([{edges}], #{{ directed: true }}), `s`, `g`)");
    let lured =
        format!("greedy({p}, |v| if v == `b` {{ 1 }} else {{ 0 }}, #{{ max_steps: 2 }}).cost");
    assert_eq!(eval(&lured), "7");
}

#[test]
fn a_limit_that_hides_nothing_changes_no_count() {
    let p = "route(graph([[0, 1, 1], [1, 2, 1], [0, 2, 5], [2, 3, 9]]))";
    let counts = |options: &str| {
        eval(&format!("let r = ucs({p}, {options}); [r.cost, r.expanded, r.generated]"))
    };
    assert_eq!(counts("#{ max_steps: 3 }"), counts("#{}"));
}

#[test]
fn whole_costs_are_exact_or_refused() {
    let twins = "|s| [step(1 - s, `dear`, 1000000000004), step(1 - s, `cheap`, 1000000000000)]";
    let p = format!(
        "problem(#{{ start: 0, goal: 2, successors: |s| [step(s + 1, `dear`, 1000000000004), step(s + 1, `cheap`, 1000000000000)], predecessors: {} }})",
        twins.replace("1 - s", "s - 1")
    );
    assert_eq!(eval(&format!("bidirectional({p}).cost")), "2000000000000");
    let line = |len: usize| {
        format!(
            "let edges = []; for v in 0..{len} {{ edges.push([v, v + 1, 900000000000001]); }} let p = route(graph(edges));"
        )
    };
    assert_eq!(eval(&format!("{} ucs(p).cost", line(9))), "8100000000000009");
    for call in [
        "bidirectional(p)",
        "bfs(p)",
        "compare([p, p], astar)",
        "verify(p, edges.map(|e| e[1]), #{ max_nodes: 0 })",
    ] {
        fails(&format!("{} {call}", line(30)), "exact only below 2^53");
    }
    // Round costs go on adding up exactly.
    let round = line(30).replace("900000000000001", "900000000000000");
    for cost in ["ucs(p).cost", "compare([p, p], astar)[1].cost"] {
        let code = format!("{round} {cost}");
        crate::support::gives(
            "",
            &code,
            "27000000000000000",
            "a slightly cheaper path may have been missed",
        );
    }
    assert_eq!(eval(&format!("{round} verify(p, edges.map(|e| e[1])).valid")), "true");
    for cost in ["INF", "1e15", "1e300"] {
        fails(&format!("step(1, `a`, {cost})"), "less than INF");
    }
}
