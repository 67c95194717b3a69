// Annealing and alpha-beta written out in script, from the small parts, and checked against the
// built-ins.
//
//     heurpad scripts/from_scratch.rhai

fn anneal(current, max_steps, t0) {
    for i in 0..max_steps {
        if attack_score(current) == 0 { break; }
        let t = t0 * (1.0 - i.to_float() / max_steps);
        let next = next_position(current);
        if accept_next(attack_score(current) - attack_score(next), t) { current = next; }
    }
    current
}

// From the same seed the two make the same choices, so they end at the same placement.
let solved = 0;
for trial in 0..20 {
    let start = random_queens(8);
    seed(trial);
    let mine = anneal(start, 5000, 4);
    assert_eq(mine, simulated_annealing(start, #{ max_steps: 5000, t0: 4, seed: trial }).state);
    if attack_score(mine) == 0 { solved += 1; }
}
print(`Annealing solved ${solved} of 20 placements, and ended where simulated_annealing does.`);

// The value of a position, and how many positions were visited to find it.
fn search(pos, alpha, beta) {
    if pos.over { return #{ value: winner(pos), nodes: 1 }; }
    let best = #{ value: -INF * pos.turn, nodes: 1 };
    for chosen in pos.moves {
        let found = search(pos.play(chosen), alpha, beta);
        best.nodes += found.nodes;
        if pos.turn == 1 {
            best.value = max(best.value, found.value);
            alpha = max(alpha, best.value);
        } else {
            best.value = min(best.value, found.value);
            beta = min(beta, best.value);
        }
        if alpha >= beta { break; }
    }
    best
}

let rows = [];
for cells in [".........", "xo..x....", "x...x.o.o"] {
    let mine = search(tictactoe(cells), -INF, INF);
    let built_in = alpha_beta(tictactoe(cells));
    assert_eq([mine.value, mine.nodes], [built_in.value, built_in.nodes]);
    rows.push([cells, mine.value, mine.nodes]);
}
print("Alpha-beta found what alpha_beta does:");
print("");
print(table(["position", "value", "nodes"], rows));
