//! What one part of the product promises for the domains of another.

use crate::support::eval;

const ROUTES: &str = r#"
    let maze = route(grid("S..#.\n.#...\n.#.#.\n...#G"));
    let field = route(scene([[[1, -2], [3, -2], [3, 1], [1, 1]]]), [0, 0], [4, 0]);
    fn crow(p, goal) { hypot(p[0] - goal[0], p[1] - goal[1]) }
    fn twice(p, goal) { 2 * crow(p, goal) }"#;

#[test]
fn scenes_and_grids_run_backwards_and_can_be_checked() {
    let code = "[maze, field].map(|p| [
        bidirectional(p).cost == ucs(p).cost, check_heuristic(p, crow).admissible, check_heuristic(p, crow).consistent,
        check_heuristic(p, twice).admissible, dominates(p, twice, straight_line).holds])";
    assert_eq!(
        eval(&format!("{ROUTES} {code}")),
        "[[true, true, true, false, true], [true, true, true, false, true]]"
    );
}

#[cfg(feature = "jit")]
#[test]
fn heuristics_on_points_compile() {
    let code = "[[astar, maze], [jps, maze], [beam, maze], [astar, field]].map(|pair| {
        let runs = [true, false].map(|compile| call(pair[0], pair[1], crow, #{ compile: compile }));
        [runs[0].compiled, runs[1].compiled, runs[0].path == runs[1].path && runs[0].expanded == runs[1].expanded]
    }).all(|facts| facts == [true, false, true])";
    assert_eq!(eval(&format!("{ROUTES} {code}")), "true");
}

#[cfg(feature = "jit")]
#[test]
fn evaluations_compile_and_agree_with_the_interpreter() {
    let code = "fn guess(pos) {
            let total = 0.25 * pos.turn + pos.at(pos.rows - 1, 1);
            for cell in 0..pos.len { total += pos[cell] * (cell % pos.cols); }
            total
        }
        for pos in [connect_four(`4453`), mnk(4, 5, 3).play(7), tictactoe()] {
            for depth in 1..=3 {
                let found = [true, false].map(|compile| alpha_beta(pos, guess, #{ depth: depth, compile: compile }));
                assert_eq(found[0], found[1]);
            }
        }
        alpha_beta(tictactoe(), guess, #{ depth: 1, compile: true }).value";
    assert_eq!(eval(code), "1.75");
}

#[test]
fn a_scripted_problem_can_be_checked() {
    let code = "let p = problem(#{ start: 0, goal: 6, successors: |n| [n + 1, n + 2].filter(|m| m <= 6) });
        [check_heuristic(p, |n| (6 - n) / 2).admissible, check_heuristic(p, |n| 6 - n).witness.state]";
    assert_eq!(eval(code), "[true, 4]");
}
