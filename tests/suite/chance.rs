//! Games of chance, and games that are scored.

use crate::support::{Folder, eval, fails};

/// Games whose turns, probabilities and outcomes follow from a hash of the moves so far.
const RANDOM_GAMES: &str = "
    fn mix(n) { (n * 7919 + 13) % 10007 }
    fn random_game(seed) {
        game(#{
            start: [seed, 0],
            turn: |s| s[0] % 3 - 1,
            moves: |s| [1, 2],
            chances: |s| { let p = (s[0] % 5) / 8.0; [[1, p], [2, 0.25], [3, 0.75 - p]] },
            play: |s, chosen| [mix(s[0] + chosen), s[1] + 1],
            outcome: |s| if s[1] == 4 || (s[1] > 1 && s[0] % 7 == 0) { s[0] % 21 - 10 },
            scored: true,
        })
    }
    fn guess(pos) { pos.state[0] % 9 - 4 + pos.turn + pos.moves.len }";

/// With `compile: \"all\"` where there is a compiler.
fn compiled() -> &'static str {
    if cfg!(feature = "jit") { "#{ compile: `all` }" } else { "#{}" }
}

#[test]
fn expectimax_is_the_plain_recursion() {
    eval(&format!(
        "{RANDOM_GAMES}
        fn plain(pos, depth) {{
            if pos.over {{ return pos.state[0] % 21 - 10; }}
            if depth == 0 {{ return guess(pos); }}
            let values = [];
            for chosen in pos.moves {{ values.push(plain(pos.play(chosen), depth - 1)); }}
            if pos.turn != 0 {{ return if pos.turn == 1 {{ max(values) }} else {{ min(values) }}; }}
            let mean = 0.0;
            for (chance, i) in pos.chances {{ mean += chance[1] * values[i]; }}
            mean
        }}
        for seed in 0..18 {{
            let pos = random_game(seed);
            for depth in [1, 3, 4] {{
                let options = if seed < 3 {{ {} }} else {{ #{{}} }};
                let found = expectimax(pos, guess, options + #{{ depth: depth }});
                assert_eq(found.value, plain(pos, depth));
                if pos.turn == 0 {{ assert_eq(found.line, []); }}
                else {{ assert_eq(plain(pos.play(found.best_move), depth - 1), found.value); }}
            }}
            assert(expectimax(pos).exact && !expectimax(pos, #{{ depth: 1 }}).exact);
        }}",
        compiled()
    ));
}

/// Keep 1, or toss for 10 with the probability `p` and else lose 2.
fn bet(chances: &str) -> String {
    format!("game(#{{ start: `choose`, turn: |s| if s == `toss` {{ 0 }} else {{ 1 }}, moves: |s| [`keep`, `toss`],
        chances: |s| {chances}, play: |s, chosen| chosen,
        outcome: |s| if s == `keep` {{ 1 }} else if s == `win` {{ 10 }} else if s == `lose` {{ -2 }} }})")
}

#[test]
fn searches_and_matches_follow_the_probabilities() {
    let [poor, good] =
        ["[[`win`, 0.1], [`lose`, 0.9]]", "[[`win`, 0.4], [`lose`, 0.6], [`never`, 0]]"].map(bet);
    eval(&format!("let poor = {poor}; let good = {good};
        assert_eq([expectimax(poor).line, expectimax(good).line], [[`keep`], [`toss`]]);
        assert_eq([mcts(poor).line, mcts(good).line], [[`keep`], [`toss`]]);
        assert(abs(mcts(poor.play(`toss`)).value + 0.8) < 0.4);
        let won = 0;
        for seed in 0..100 {{ won += tournament(poor.play(`toss`), [mcts, expectimax], #{{ games: 1, seed: seed, threads: 1 }})[0].wins; }}
        assert(won in 2..22);"));
    assert_eq!(
        eval(&format!("expectimax({good}.play(`toss`))")),
        "expectimax: value 2.8, chance is to move, nodes 3"
    );
}

#[test]
fn a_tournament_of_chance_is_the_same_on_any_thread() {
    eval(&format!("{RANDOM_GAMES}
        let players = [configured(`e`, expectimax, guess, {0} + #{{ depth: 2 }}), configured(`m`, mcts, {0} + #{{ playouts: 5 }})];
        for seed in [1, 2] {{
            let tables = [1, 2].map(|n| tournament(random_game(seed), players, #{{ games: 12, seed: 3, threads: n }}));
            assert_eq(tables[0], tables[1]);
        }}", compiled()));
}

#[test]
fn wrong_chances_show_the_state() {
    for options in ["#{}", compiled()] {
        let search = |chances: &str| format!("expectimax({}, {options})", bet(chances));
        fails(&search("[[`win`, 0.5], [`lose`, 0.25]]"), "must sum to 1, not 0.75");
        fails(&search("[[`win`, 1.5], [`lose`, -0.5]]"), "`chances` was given the state \"toss\"");
    }
    fails(&format!("mcts({})", bet("[[`win`, 1 / 2], [`lose`, 1 / 2]]")), "write 1.0 / 6");
    fails(&format!("mcts({})", bet("[`win`, `lose`]")), "must be `[move, probability]`");
}

#[test]
fn a_search_that_cannot_handle_chance_names_those_that_can() {
    for search in ["minimax(g)", "alpha_beta(g)", "solve(g)", "tournament(g, [mcts, alpha_beta])"] {
        fails(&format!("let g = {}; {search}", bet("[[`win`, 1]]")), "use `expectimax` or `mcts`");
    }
}

#[test]
fn a_person_can_play_against_chance() {
    let ran = Folder::new()
        .run_with_input(&["-e", &format!("play_against({})", bet("[[`win`, 1]]"))], "toss\n");
    assert!(
        ran.out.contains("chance plays win") && ran.out.contains("You win."),
        "{}{}",
        ran.out,
        ran.err
    );
}

#[test]
fn an_outcome_of_a_scored_game_does_not_outrank_an_evaluation() {
    let best = |scored: bool| {
        eval(&format!(
            "let g = game(#{{ start: 0, turn: |s| 1, moves: |s| [1, 2], play: |s, m| 10 * s + m,
            outcome: |s| if s == 1 || s > 9 {{ 3 }}, scored: {scored} }});
        [minimax, alpha_beta].map(|search| search.call(g, |pos| 50, #{{ depth: 1 }}).value)"
        ))
    };
    assert_eq!([best(false), best(true)], ["[3, 3]", "[50, 50]"]);
}
