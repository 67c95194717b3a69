//! The 8-puzzle and tic-tac-toe, restated in script, against the built-ins.

use crate::support::eval;

/// Defines `eight(start)`, whose states are flat arrays, and `distances`.
pub(crate) const EIGHT: &str = r#"
    fn slides(tiles) {
        let blank = tiles.index_of(0);
        let steps = [];
        for way in [["up", -3, blank > 2], ["left", -1, blank % 3 > 0], ["right", 1, blank % 3 < 2], ["down", 3, blank < 6]] {
            if way[2] {
                let next = tiles;
                next[blank] = tiles[blank + way[1]];
                next[blank + way[1]] = 0;
                steps.push(step(next, way[0]));
            }
        }
        steps
    }
    fn unslides(tiles) {
        let opposite = #{ up: "down", left: "right", right: "left", down: "up" };
        slides(tiles).map(|s| step(s.state, opposite[s.label]))
    }
    fn distances(tiles, goal) { manhattan(board(tiles), board(goal)) }
    fn eight(start) {
        let goal = [1, 2, 3, 4, 5, 6, 7, 8, 0];
        problem(#{ start: board(start).to_array(), goal: goal, successors: slides, predecessors: unslides })
    }"#;

/// Defines `noughts(cells, turn)`, whose states are nine marks and then the turn.
pub(crate) const NOUGHTS: &str = r"
    fn result(s) {
        for l in [[0, 1, 2], [3, 4, 5], [6, 7, 8], [0, 3, 6], [1, 4, 7], [2, 5, 8], [0, 4, 8], [2, 4, 6]] {
            if s[l[0]] != 0 && s[l[0]] == s[l[1]] && s[l[0]] == s[l[2]] { return s[l[0]]; }
        }
        if 0 !in s { 0 }
    }
    fn noughts(text) {
        let pos = tictactoe(text);
        game(#{
            start: [0, 1, 2, 3, 4, 5, 6, 7, 8].map(|cell| pos[cell]) + [pos.turn],
            turn: |s| s[9],
            moves: |s| [0, 1, 2, 3, 4, 5, 6, 7, 8].filter(|cell| s[cell] == 0),
            play: |s, cell| { s[cell] = s[9]; s[9] = -s[9]; s },
            outcome: result,
        })
    }";

#[test]
fn the_eight_puzzle_gives_the_same_answers_and_counts() {
    let check = r#"
        fn facts(run) { [run.status, run.moves, run.cost, run.expanded, run.generated, run.reached, run.reopened, run.iterations, run.value] }
        let compared = 0;
        for start in ["013425786", "152743860", "236148750"] {
            for blind in [bfs, ucs, iddfs, bidirectional, configured("dfs", dfs, #{ max_steps: 12 })] {
                assert_eq(facts(blind.call(eight(start))), facts(blind.call(puzzle(start))));
                compared += 1;
            }
            let local = [steepest_descent, first_choice, simulated_annealing, local_beam, genetic];
            let seeded = local.map(|f| configured("seeded", f, #{ seed: 1, max_steps: 20 }));
            for informed in [greedy, astar, ida_star, beam, configured("fifo", astar, #{ tie_break: "fifo" })] + seeded {
                assert_eq(facts(informed.call(eight(start), distances)), facts(informed.call(puzzle(start), manhattan)));
                compared += 1;
            }
        }
        let run = astar(eight("724506831"), distances);
        [compared, run.steps, run.expanded]"#;
    assert_eq!(eval(&format!("{EIGHT}{check}")), "[45, 20, 99]");
}

#[test]
fn tictactoe_gives_the_same_answers_and_counts() {
    let check = r#"
        fn facts(found) { [found.value, found.line, found.nodes] }
        let searches = [
            minimax, alpha_beta, solve,
            configured("table", alpha_beta, #{ table: true }),
            configured("ordering", alpha_beta, #{ ordering: true }),
            configured("glance", alpha_beta, |pos| pos[4] - pos[0], #{ depth: 3 }),
            configured("mcts", mcts, #{ playouts: 100, seed: 2 }),
        ];
        for text in ["xo..x....", "x...x.o.o", "x.o....x.", "xxxoo...."] {
            for search in searches {
                assert_eq(facts(search.call(noughts(text))), facts(search.call(tictactoe(text))));
            }
        }
        alpha_beta(noughts(".........")).nodes"#;
    assert_eq!(eval(&format!("{NOUGHTS}{check}")), "18297");
}
