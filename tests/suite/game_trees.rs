//! Games that are written out as trees, and what alpha-beta prunes in them.

use rand::rngs::Xoshiro256PlusPlus as Rng;
use rand::{RngExt, SeedableRng};
use serde_json::{Value as Json, json};

use crate::support::{Folder, eval, fails};

const BOOK: &str = "game_tree([[3, 12, 8], [2, 4, 6], [14, 5, 2]])";

#[test]
fn the_textbooks_tree_comes_out_as_in_the_book() {
    let facts = |search: &str| {
        eval(&format!("let a = {search}({BOOK}); [a.value, a.line, a.nodes, a.pruned]"))
    };
    assert_eq!(facts("alpha_beta"), "[3, [0, 0], 11, [[1, 1], [1, 2]]]");
    assert_eq!(facts("minimax"), "[3, [0, 0], 13, []]");
    assert_eq!(
        eval(&format!("[min_value({BOOK}), {BOOK}.play(1).state, mcts({BOOK}).pruned]")),
        "[6, [2, 4, 6], ()]"
    );
}

/// Few different leaves, so that ties are common.
fn random_tree(depth: u32, rng: &mut Rng) -> Json {
    if depth == 0 || (depth < 3 && rng.random_bool(0.15)) {
        return json!(rng.random_range(-2..3));
    }
    (0..rng.random_range(1..4)).map(|_| random_tree(depth - 1, rng)).collect()
}

/// Alpha-beta as the textbook has it. It returns the value and the number of nodes.
fn reference(
    tree: &Json,
    line: Vec<usize>,
    [mut alpha, mut beta]: [i64; 2],
    on_equal: bool,
    pruned: &mut Vec<Vec<usize>>,
) -> (i64, u64) {
    let Some(children) = tree.as_array() else { return (tree.as_i64().unwrap(), 1) };
    let is_max = line.len().is_multiple_of(2);
    let (mut best, mut nodes, mut is_cut) = (if is_max { i64::MIN } else { i64::MAX }, 1, false);
    for (index, child) in children.iter().enumerate() {
        let line = [&line[..], &[index]].concat();
        if is_cut {
            pruned.push(line);
            continue;
        }
        let (value, below) = reference(child, line, [alpha, beta], on_equal, pruned);
        nodes += below;
        if is_max {
            best = best.max(value);
            is_cut = best > beta || (on_equal && best == beta);
            alpha = alpha.max(best);
        } else {
            best = best.min(value);
            is_cut = best < alpha || (on_equal && best == alpha);
            beta = beta.min(best);
        }
    }
    (best, nodes)
}

#[test]
fn what_is_pruned_is_what_the_textbooks_algorithm_prunes() {
    let (mut rng, mut script) = (Rng::seed_from_u64(16), String::new());
    for _ in 0..60 {
        let tree = random_tree(4, &mut rng);
        for on_equal in [true, false] {
            let mut pruned = Vec::new();
            let (value, nodes) =
                reference(&tree, Vec::new(), [i64::MIN, i64::MAX], on_equal, &mut pruned);
            script +=
                &format!("check(game_tree({tree}), {on_equal}, [{value}, {nodes}, {pruned:?}]);\n");
        }
    }
    eval(&format!(
        "fn check(tree, on_equal, expected) {{
        let found = alpha_beta(tree, #{{ prune_equal: on_equal }});
        assert_eq([found.value, found.nodes, found.pruned], expected);
        assert_eq(found.line, minimax(tree, #{{ depth: 4 }}).line);
    }} {script}"
    ));
}

#[test]
fn pruning_only_beyond_the_bound_changes_the_work_alone() {
    eval(
        r#"for text in ["x...o....", "xo.......", "x.o.x...."] {
        for options in [#{}, #{ table: true }, #{ table: true, max_nodes: 1e9 }] {
            let usual = alpha_beta(tictactoe(text), options);
            let strict = alpha_beta(tictactoe(text), options + #{ prune_equal: false });
            assert_eq([strict.value, strict.best_move], [usual.value, usual.best_move]);
            assert(strict.nodes > usual.nodes);
        }
    }"#,
    );
}

#[test]
fn minimax_to_a_depth_agrees_with_alpha_beta() {
    eval(
        r#"let guess = |pos| 5 * pos[4] + pos[0] - 2 * pos[7];
    for text in [".........", "xo.......", "x.o.x....", "xo..x.o.."] {
        for depth in 1..=3 {
            let all = [minimax, alpha_beta].map(|search| search.call(tictactoe(text), guess, #{ depth: depth }));
            assert_eq([all[0].value, all[0].best_move, all[0].depth], [all[1].value, all[1].best_move, depth]);
        }
    }
    assert_eq(minimax(tictactoe(), #{ depth: 2 }).nodes, 82);"#,
    );
}

#[test]
fn a_wrong_tree_names_the_place() {
    fails(
        "game_tree([[1, 2], [3, `a`]])",
        "the node at [1, 1] must be a finite number or an array",
    );
    fails("game_tree([1, []])", "the node at [1] is an empty array");
    fails(&format!("{BOOK}.play(3)"), "from 0 to 2");
    let glance = format!(
        "alpha_beta({BOOK}, |pos| {{ print(1); 0 }}, #{{ depth: 1, compile: false }}).pruned"
    );
    fails(&glance, "give it the option `trace: true`");
}

#[test]
fn the_picture_has_the_bounds_and_the_pruned_leaves() {
    let folder = Folder::new();
    eval(&format!("save(draw(alpha_beta({BOOK})), {:?})", folder.path("tree.svg")));
    let picture = folder.read("tree.svg");
    for words in [">α = 3<", ">β = 2<", ">β = +∞<", ">≤ 2<", ">4<", ">6<"] {
        assert!(picture.contains(words), "{words}");
    }
}
