//! What must hold of every problem, heuristic, landscape and game. A domain joins with one row.

use std::f64::consts::SQRT_2;

use crate::restated::{EIGHT, NOUGHTS};
use crate::support::eval;

/// Each row makes `p`, which can be run backwards, and `hs`, heuristics
/// that are admissible and consistent. Then comes the least cost.
const PROBLEMS: &[(&str, f64)] = &[
    (r#"let p = puzzle("152743860"); let hs = [misplaced, manhattan, linear_conflict];"#, 8.0),
    (r#"let p = puzzle("1 2 3 4 5 / 6 7 8 9 10 / 11 12 x 13 15 / 16 17 18 14 19"); let hs = [manhattan];"#, 3.0),
    (
        "let g = graph([[0, 1], [1, 2], [2, 4], [0, 3], [3, 4, 9], [4, 0]],
                       #{ directed: true, positions: [[0, 0, 0], [1, 0, 3], [2, 4, 3], [3, 4, 0], [4, 4, 4]] });
         let p = route(g, 0, 4); let hs = [straight_line];",
        8.0,
    ),
    (r#"let p = route(graph([["s", "g", 5], ["s", "a", 1], ["a", "a", 0], ["a", "g", 1.5]]), "s", "g"); let hs = [];"#, 2.5),
    (
        r#"let p = route(grid("S.#.\n..#G\n...."));
           let hs = [octile, straight_line, |cell, goal| abs(cell[0] - goal[0])];"#,
        4.0 + SQRT_2,
    ),
    (
        r#"let p = route(grid("S.#.\n..#G\n....", #{ diagonals: false }));
           let hs = [manhattan, octile, straight_line];"#,
        6.0,
    ),
    // The way over the obstacle is 5 + 2 + 5 long, and the way under it 2 more than twice √45.
    (
        "let p = route(scene([[[3, -6], [5, -6], [5, 4], [3, 4]]]), [0, 0], [8, 0]);
         let hs = [straight_line, |point, goal| abs(point[0] - goal[0])];",
        12.0,
    ),
    (r#"let p = eight("152743860"); let hs = [distances];"#, 8.0),
    (
        r#"let p = problem(#{ start: board("152743860"), goal: board("123456780"), successors: |b| b.neighbors(), predecessors: |b| b.neighbors() });
           let hs = [manhattan, max_of([misplaced, linear_conflict])];"#,
        8.0,
    ),
    (
        r#"let p = problem(#{
               start: 1, goal: 11,
               successors: |n| [step(n * 2, "double", 1.5), step(n + 1, "add")].filter(|s| s.state < 20),
               predecessors: |n| [step(n / 2, "double", 1.5), step(n - 1, "add")].filter(|s| s.state > 0 && (s.label == "add" || n % 2 == 0)),
           });
           let hs = [|n, goal| if n > goal { INF } else { sign(goal - n) }];"#,
        6.0,
    ),
];

const PATH_CHECKS: &str = "
    fn check_path(p, run) {
        let cost = 0;
        for (label, i) in run.moves {
            let taken = successors(p, run.path[i]).filter(|s| s.label == label && s.state == run.path[i + 1]);
            assert(taken.len > 0, `${run.algorithm} made a move that is not there`);
            cost += taken.reduce(|least, s| min(least, s.cost), INF);
        }
        assert_eq([run.path[0], run.path[-1], run.path.len], [bfs(p).path[0], run.state, run.moves.len + 1]);
        if run.solved {
            assert_eq(run.state, bfs(p).state);
            assert(abs(run.cost - cost) < 1e-9, `${run.algorithm} gave ${run.cost} for a path that costs ${cost}`);
        }
    }";

/// Runs some checks on each problem. They end with the least cost that they found.
fn check_each_problem(checks: &str) {
    for (row, cheapest) in PROBLEMS {
        let cost = eval(&format!("{EIGHT}{PATH_CHECKS}{row}{checks}"));
        // A cost prints with six decimals.
        assert!((cost.parse::<f64>().unwrap() - cheapest).abs() < 1e-6, "{cost} for {row}");
    }
}

#[test]
fn every_problem_serves_every_algorithm() {
    let checks = r#"
        let cheapest = ucs(p).cost;
        let fewest = bfs(p).steps;
        let walks = [steepest_descent, first_choice, simulated_annealing, local_beam, genetic, tabu];
        for algorithm in [bfs, ucs, iddfs, bidirectional, greedy, astar, ida_star, budgeted, rbfs, focal, anytime, configured("wide", beam, #{ width: 1000 })] {
            let run = algorithm.call(p);
            assert(run.solved && run.cost >= cheapest && run.steps >= fewest && run.bound <= cheapest);
            check_path(p, run);
        }
        for algorithm in [bfs, dfs, ucs, iddfs, bidirectional, greedy, astar, ida_star, budgeted, rbfs, focal, anytime, beam] + walks {
            let run = algorithm.call(p, #{ max_nodes: 0 });
            assert_eq([run.status, run.expanded], ["limit", 0]);
        }
        for algorithm in [bfs, dfs, ucs, iddfs, astar, ida_star, budgeted, rbfs, focal, anytime, beam] {
            assert_eq(algorithm.call(p, #{ max_steps: fewest - 1 }).status, "limit");
        }
        for algorithm in walks { check_path(p, algorithm.call(p, #{ max_steps: 10, restarts: 1 })); }
        check_path(p, dfs(p, #{ max_steps: 10 }));
        assert_eq([iddfs(p).steps, bidirectional(p).cost, solve(p).cost], [fewest, cheapest, cheapest]);
        1.0 * cheapest"#;
    check_each_problem(checks);
}

#[test]
fn every_heuristic_keeps_searches_optimal_and_saves_work() {
    let checks = "
        let blind = ucs(p);
        for h in hs + [zero] {
            let run = astar(p, h);
            check_path(p, run);
            assert(run.expanded <= blind.expanded && run.reopened == 0);
            for algorithm in [astar, ida_star, budgeted, rbfs, bidirectional, focal, anytime] {
                let other = algorithm.call(p, h);
                check_path(p, other);
                assert_eq([other.cost, other.bound, other.estimate], [blind.cost, blind.cost, run.estimate]);
            }
            assert(focal(p, h, #{ weight: 2 }).cost <= 2 * blind.cost);
            assert(astar(p, h, #{ weight: 2 }).cost <= 2 * blind.cost);
        }
        1.0 * blind.cost";
    check_each_problem(checks);
}

/// Each row makes `subject`, and `score`, which is 0 just at its goals. A path problem that has no
/// standard heuristic puts `score` in `given`, for the searches to descend.
const LANDSCAPES: &[&str] = &[
    "let subject = queens([0, 0, 0, 0, 0, 0]); let score = |q| attack_score(q);",
    r#"let subject = puzzle("123405786"); let score = |b| manhattan(b);"#,
    r#"let subject = route(grid("S...\n.#..\n...G", #{ diagonals: false }));
       let score = |cell| 3 - cell[0] + 2 - cell[1];"#,
    "let subject = route(scene([[[3, -6], [5, -6], [5, 4], [3, 4]]]), [0, 0], [8, 0]);
     let score = |point| hypot(8 - point[0], point[1]);",
    "let subject = problem(#{ start: 0, goal: 3, successors: |n| [n - 1, n + 1] });
     let score = |n| abs(3 - n); given = [score];",
    r#"let score = |bits| bits.filter(|bit| !bit).len;
       let subject = landscape(#{
           start: [false, false, false, false, false, false],
           value: score,
           neighbors: |bits| map(bits, |bit, i| { let next = bits; next[i] = !bit; next }),
           random_state: || [0, 0, 0, 0, 0, 0].map(|x| random() < 0.3),
           crossover: |a, b| a.extract(0, 3) + b.extract(3),
       });"#,
];

#[test]
fn every_landscape_serves_every_local_search() {
    let checks = r#"
        let searches = [
            configured("steepest", steepest_descent, #{ sideways: 20 }),
            configured("first", first_choice, #{ sideways: true }),
            simulated_annealing, local_beam, genetic, tabu,
        ];
        let solved = 0;
        for search in searches {
            let search = search.curry(subject);
            for heuristic in given { search = search.curry(heuristic); }
            for steps in [0, 1, 200] {
                let options = #{ max_steps: steps, seed: 5 };
                let run = search.call(options);
                assert_eq(run, search.call(options));
                assert(abs(run.value - score.call(run.state)) < 1e-9, `${run.value} at ${run.state}`);
                assert(run.iterations <= steps && (run.value == 0 || !run.solved));
            }
            let run = search.call(#{ max_steps: 500, restarts: 100 });
            if run.solved && score.call(run.state) == 0 { solved += 1; }
        }
        solved"#;
    for row in LANDSCAPES {
        assert_eq!(eval(&format!("let given = []; {row}{checks}")), "6", "{row}");
    }
}

/// Each row is a position from which the whole tree is small, and its value.
const GAMES: &[(&str, &str)] = &[
    (r#"tictactoe("x...o....")"#, "0"),
    ("mnk(2, 4, 3)", "0"),
    ("mnk(3, 4, 3).play(5).play(0).play(11).play(6)", "1"),
    (r#"connect_four("1212 1221 2134 3434 4343 5656 5665 65")"#, "0"),
    (r#"noughts("xo..x....")"#, "1"),
    ("game_tree([[3, 12, 8], [2, 4, 6], [14, 5, 2]])", "3"),
    (
        "game(#{ start: [8, 1], turn: |s| s[1], moves: |s| [1, 2, 3].filter(|n| n <= s[0]),
                 play: |s, n| [s[0] - n, -s[1]], outcome: |s| if s[0] == 0 { -s[1] } })",
        "-1",
    ),
    // Coins are taken from either end of a row; a 1 earns another turn, and the margin counts.
    (
        r#"game(#{
            start: #{ coins: [3, 1, 7, 2.5, 1, 9, 4], turn: -1, lead: 0 },
            turn: |s| s.turn,
            moves: |s| ["left", "right"],
            play: |s, end| {
                let coin = if end == "left" { s.coins.shift() } else { s.coins.pop() };
                #{ coins: s.coins, turn: if coin == 1 { s.turn } else { -s.turn }, lead: s.lead + coin * s.turn }
            },
            outcome: |s| if s.coins.is_empty() { s.lead },
        })"#,
        "4.5",
    ),
];

#[test]
fn every_game_serves_every_search() {
    let checks = r#"
        let searches = [solve];
        for limit in [#{}, #{ depth: 42 }, #{ max_nodes: 1e9 }] {
            for table in [false, true] {
                for ordering in [false, true] {
                    searches.push(configured("ab", alpha_beta, limit + #{ table: table, ordering: ordering }));
                }
            }
        }
        for playout in 0..3 {
            let pos = start;
            loop {
                let truth = minimax(pos);
                assert_eq(pos.over, pos.moves.is_empty());
                for search in searches {
                    let found = search.call(pos);
                    assert_eq([found.value, found.exact], [truth.value, true]);
                    if truth.value != 0 { assert_eq(found.line.len, truth.line.len); }
                    let end = pos;
                    for chosen in found.line {
                        end = end.play(chosen);
                        assert_eq(alpha_beta(end).value, truth.value);
                    }
                    assert(end.over && winner(end) == sign(truth.value));
                }
                if pos.over { break; }
                assert(mcts(pos, #{ playouts: 20 }).best_move in pos.moves);
                let chosen = choice(pos.moves);
                assert(pos.play(chosen) == pos.play(chosen) && pos.play(chosen) != pos);
                pos = pos.play(chosen);
            }
        }
        assert_eq(tournament(start, [solve, |pos| pos.moves[0]], #{ games: 2 }).len, 2);
        minimax(start).value"#;
    for (row, value) in GAMES {
        assert_eq!(eval(&format!("{NOUGHTS} let start = {row}; {checks}")), *value, "{row}");
    }
}
