use crate::support::{Folder, eval, fails};

#[test]
fn the_textbooks_node_counts() {
    let code = "[minimax, alpha_beta].map(|f| { let r = f.call(tictactoe()); [r.value, r.nodes] })";
    assert_eq!(eval(code), "[[0, 549946], [0, 18297]]");
}

#[test]
fn best_moves() {
    for (position, expected) in [
        ("........x", "[0, 4]"),
        ("xoo.x....", "[1, 8]"),
        ("xo..x....", "[1, 8]"),
        ("x...x.o.o", "[0, 7]"),
        ("xxxoo....", "[1, ()]"),
    ] {
        for algorithm in ["minimax", "alpha_beta"] {
            assert_eq!(
                eval(&format!(
                    "let r = {algorithm}(tictactoe({position:?})); [r.value, r.best_move]"
                )),
                expected
            );
        }
    }
}

#[test]
fn alpha_beta_equals_minimax_on_every_position() {
    let code = "let seen = #{}; let stack = [tictactoe()];
        while !stack.is_empty() {
            let pos = stack.pop();
            if pos.to_string() in seen { continue; }
            seen[pos.to_string()] = true;
            let found = alpha_beta(pos);
            assert_eq(found.value, minimax(pos).value);
            let end = pos;
            for chosen in found.line { end = end.play(chosen); assert_eq(alpha_beta(end).value, found.value); }
            assert(end.over && winner(end) == found.value);
            for chosen in pos.moves { stack.push(pos.play(chosen)); }
        }
        seen.len()";
    assert_eq!(eval(code), "5478");
}

#[test]
fn positions_are_read_in_every_layout() {
    for text in [
        "XO  X    ",
        "xo./.x./...",
        "xo. / .x. / ...",
        "x o .\n. x .\n. . .",
        "xo \n x \n   \n",
        "x,o,b,b,x,b,b,b,b",
    ] {
        assert_eq!(
            eval(&format!("tictactoe({text:?}) == tictactoe(`xo..x....`)")),
            "true",
            "{text:?}"
        );
    }
}

#[test]
fn what_is_not_a_position_says_why() {
    fails("tictactoe(`xo..x...`)", "nine cells, but this has 8");
    fails("tictactoe(`xxxooo...`)", "both have three in a row");
    fails("tictactoe(`xx.......`)", "2 x and 0 o cannot arise");
    fails("tictactoe(`xxxoo.o..`)", "o has moved after x won");
    fails("tictactoe(`xo..q....`)", "'q' is not a cell");
    fails("tictactoe().play(4).play(4)", "cell 4 is taken");
    fails("tictactoe(`xxxoo....`).play(8)", "the game is over");
    assert_eq!(eval("tictactoe(`xx.......`, `O`).turn"), "-1");
}

#[test]
fn a_person_can_play_and_mistype() {
    let ran =
        Folder::new().run_with_input(&["-e", "play_against(tictactoe())"], "0\n0\nnine\n1\n3\n");
    for said in
        ["o plays 4", "cell 0 is taken", "type the number", "o plays 2", "o plays 6", "You lose."]
    {
        assert!(ran.out.contains(said), "{}", ran.out);
    }
}
