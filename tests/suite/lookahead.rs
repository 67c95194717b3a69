//! Alpha-beta's options, the larger games, and matches.

use crate::support::{Folder, eval, fails};

#[test]
fn every_combination_of_options_is_right_on_every_position() {
    let code = "let searches = [];
        for limit in [#{}, #{ depth: 9 }, #{ max_seconds: 1e6 }, #{ depth: 9, max_nodes: 1e9 }] {
            for table in [false, true] {
                for ordering in [false, true] {
                    searches.push(limit + #{ table: table, ordering: ordering });
                }
            }
        }
        let misleading = |pos| 1000 * (pos[1] - pos[4]);
        let seen = #{}; let stack = [tictactoe()];
        while !stack.is_empty() {
            let pos = stack.pop();
            if pos.to_string() in seen { continue; }
            seen[pos.to_string()] = true;
            let truth = minimax(pos);
            let values = #{};
            for chosen in pos.moves { stack.push(pos.play(chosen)); values[`${chosen}`] = minimax(stack[-1]).value; }
            for options in searches {
                let found = if options.len() > 2 { alpha_beta(pos, misleading, options) } else { alpha_beta(pos, options) };
                assert_eq([found.value, found.exact, found.line.len], [truth.value, true, truth.line.len]);
                if !pos.over { assert_eq(values[`${found.best_move}`], truth.value); }
            }
        }
        seen.len()";
    assert_eq!(eval(code), "5478");
}

#[test]
fn a_depth_limited_value_is_that_of_depth_limited_minimax() {
    let code = "fn guess(pos) { 3 * pos[38] + 2 * pos[31] + pos[37] - pos[35] + pos[39] + 0.5 * pos[24] }
        fn plain(pos, depth) {
            if pos.over { return 1000 * winner(pos); }
            if depth == 0 { return guess(pos); }
            let best = -INF;
            for chosen in pos.moves { best = max(best, pos.turn * plain(pos.play(chosen), depth - 1)); }
            pos.turn * best
        }
        let proved = 0;
        for moves in [``, `443`, `4455`, `121212`, `44335`, `716253`] {
            for depth in 1..=4 {
                let pos = connect_four(moves);
                let truth = plain(pos, depth);
                for extra in [#{}, #{ table: true }, #{ ordering: true }, #{ table: true, ordering: true, max_nodes: 1e9 }] {
                    let found = alpha_beta(pos, guess, extra + #{ depth: depth });
                    assert_eq(if found.exact { 1000 * found.value } else { found.value }, truth);
                    assert_eq(plain(pos.play(found.best_move), depth - 1), truth);
                }
                if abs(truth) == 1000 { proved += 1; }
            }
        }
        proved";
    assert_eq!(eval(code), "13");
}

#[test]
fn each_option_saves_nodes() {
    let code =
        "let n = [#{}, #{ table: true }, #{ ordering: true }, #{ table: true, ordering: true }]
            .map(|options| alpha_beta(tictactoe(), options).nodes);
        n[0] == 18297 && n[1] < n[0] && n[2] < n[0] && n[3] < min(n[1], n[2])";
    assert_eq!(eval(code), "true");
}

#[test]
fn a_real_win_outranks_any_evaluation() {
    let facts = "; [found.value, found.best_move, found.exact]";
    let win = "let found = alpha_beta(tictactoe(`xx.oo....`), |pos| 1e300, #{ depth: 1 })";
    assert_eq!(eval(&format!("{win}{facts}")), "[1, 2, true]");
    let loss = "let found = alpha_beta(tictactoe(`x..oo...x`), |pos| -INF, #{ depth: 2 })";
    assert_eq!(eval(&format!("{loss}{facts}")), "[-1000000000000000, 5, false]");
}

#[test]
fn deepening_always_has_a_move_and_says_how_far_it_saw() {
    for limit in ["max_seconds: 0", "max_nodes: 0"] {
        let code = format!(
            "let found = alpha_beta(connect_four(), #{{ {limit} }}); [found.exact, found.best_move]"
        );
        assert_eq!(eval(&code), "[false, 1]");
    }
    assert_eq!(eval("alpha_beta(connect_four(`4455`), #{ max_nodes: 1e6 }).depth"), "3");
    assert_eq!(eval("alpha_beta(connect_four(), #{ max_nodes: 1e6, depth: 4 }).depth"), "4");
}

#[test]
fn published_values_of_mnk_games() {
    let code = "[[3, 3, 3], [3, 4, 3], [4, 3, 3], [4, 4, 3], [4, 4, 4], [1, 5, 2], [1, 1, 1]].map(|s| solve(mnk(s[0], s[1], s[2])).value)";
    assert_eq!(eval(code), "[0, 1, 1, 1, 0, 1, 1]");
}

#[test]
fn lines_do_not_wrap_and_may_cross_words() {
    let after = |cells: &str| {
        let code = format!(
            "let pos = mnk(19, 19, 3); for (cell, i) in {cells} {{ pos = pos.play(cell); if i < 2 {{ pos = pos.play(200 + 5 * i); }} }}"
        );
        eval(&format!("{code} [winner(pos), pos.moves.len]"))
    };
    for line in ["[63, 65, 64]", "[322, 341, 360]", "[44, 64, 84]", "[342, 324, 306]"] {
        assert_eq!(after(line), "[1, 0]", "{line}");
    }
    for broken in ["[17, 18, 19]", "[18, 38, 58]", "[1, 19, 37]"] {
        assert_eq!(after(broken), "[0, 356]", "{broken}");
    }
}

#[test]
fn connect_four_scores() {
    for (moves, expected) in [
        ("121212", "[1, 18, 1]"),
        ("1212121", "[1, -18, ()]"),
        ("44553", "[1, -18, 2]"),
        ("7121212", "[-1, 18, 1]"),
    ] {
        let code = format!(
            "let found = solve(connect_four({moves:?})); [found.value, found.score, found.best_move]"
        );
        assert_eq!(eval(&code), expected, "{moves}");
    }
    let mirrored =
        "solve(connect_four(`4453352662`)).score == solve(connect_four(`4435536226`)).score";
    assert_eq!(eval(mirrored), "true");
    assert_eq!(eval("solve(connect_four(`4455`))"), "solve: value 1, score 18, best move 3");
}

#[test]
fn mcts_finds_wins_and_blocks_for_either_side() {
    for (position, best) in
        [("xx.oo....", "2"), ("xx.oo.x..", "5"), ("xx..o....", "2"), ("........x", "4")]
    {
        assert_eq!(
            eval(&format!("mcts(tictactoe({position:?}), #{{ playouts: 5000 }}).best_move")),
            best
        );
    }
    assert_eq!(
        eval("mcts(connect_four(), #{ seed: 3 }) == mcts(connect_four(), #{ seed: 3 })"),
        "true"
    );
    assert_eq!(eval("mcts(connect_four(), #{ max_seconds: 0 }).exact"), "false");
}

#[test]
fn a_tournament_swaps_sides_and_repeats_from_its_seed() {
    // Whoever moves first wins on this board, whichever mark is theirs.
    for start in ["mnk(3, 4, 3)", "tictactoe(`xx.oo....`, `o`)"] {
        let code =
            format!("to_json(tournament({start}, [solve, solve], #{{ games: 3, opening: 0 }}))");
        let rows = r#"[["solve1",3,2,0,1,2],["solve2",3,1,0,2,1]]"#;
        assert!(eval(&code).replace([' ', '\n'], "").contains(rows), "{}", eval(&code));
    }
    let code = "let players = [mcts, |pos| choice(pos.moves), alpha_beta];
        let t = [1, 1, 2].map(|seed| tournament(tictactoe(), players, #{ games: 30, seed: seed, opening: 3 }));
        [t[0] == t[1], t[0] == t[2]]";
    assert_eq!(eval(code), "[true, false]");
}

#[test]
fn work_that_means_nothing_gets_a_note() {
    let note = |code: &str| Folder::new().run(&["-e", code]).err;
    assert!(note("tournament(tictactoe(), [solve, alpha_beta])").contains("the same two games"));
    assert!(note("alpha_beta(tictactoe(), |pos| 0)").contains("never calls the evaluation"));
    assert_eq!(note("tournament(tictactoe(), [solve, |pos| choice(pos.moves)])"), "");
}

#[test]
fn a_person_can_play_any_game() {
    let play = |code: &str, input: &str| Folder::new().run_with_input(&["-e", code], input).out;
    let said = play("play_against(connect_four(), |pos| 7)", "0\n1\n1\n1\n1\n");
    assert!(said.contains("there is no column 0") && said.ends_with("You win.\n"), "{said}");
    let nim = "play_against(game(#{ start: [4, 1], turn: |s| s[1], moves: |s| [1, 2, 3].filter(|n| n <= s[0]),
        play: |s, n| [s[0] - n, -s[1]], outcome: |s| if s[0] == 0 { -s[1] } }))";
    let said = play(nim, "4\n1\n");
    for part in
        ["moves: 1, 2, 3", "type one of the moves", "the second player plays 3", "You lose."]
    {
        assert!(said.contains(part), "{said}");
    }
}

#[test]
fn wrong_input_says_why() {
    fails("connect_four(`448`)", "move 3, '8', is not a column");
    fails("connect_four(`4444444`)", "move 7, '4', is in a full column");
    fails("connect_four(`12121212`)", "move 8, '2', comes after the end");
    fails("connect_four(`444444`).play(4)", "column 4 is full");
    fails("connect_four().at(6, 0)", "there is no row 6");
    fails("mnk(20, 3, 3)", "1 to 19 rows and columns");
    fails("mnk(3, 3, 4)", "1 to 3 marks, not 4");
    fails("min_value(connect_four())", "the other player's turn");
    fails("solve(connect_four(), #{ max_seconds: 0 })", "used up max_seconds");
    fails("alpha_beta(tictactoe(), #{ depth: 0 })", "at least 1");
    fails(
        "alpha_beta(tictactoe(), |pos| `good`, #{ depth: 1 })",
        "an evaluation must return a number",
    );
    fails("alpha_beta(tictactoe(), |a, b| 0, #{ depth: 1 })", "an evaluation takes (position)");
    fails("tournament(tictactoe(), [solve])", "at least two players");
    fails("tournament(tictactoe(), [solve, |pos| 0])", "cell 0 is taken");
    fails("configured(`deep`, alpha_beta, #{ dept: 3 })", "did you mean `depth`?");
    fails("configured(`deep`, alpha_beta, 3)", "a function, a map of options, or both");
}
