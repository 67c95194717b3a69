// Simulated annealing and alpha-beta search, written out in script and checked against the built-ins.
//
//     heurpad scripts/from_scratch.rhai
//
// hw1_from_scratch.rhai and navigation_from_scratch.rhai do the same for the searches of paths.

/// `current` is an array with the row of each column's queen. `schedule` gives the temperature at a time.
fn annealing(current, schedule, max_steps) {
    for t in 0..max_steps {
        if attack_score(current) == 0 { break; }
        let next = next_position(current);
        let delta_e = attack_score(current) - attack_score(next);
        if accept_next(delta_e, schedule.call(t)) { current = next; }
    }
    current
}

// From the same seed the two make the same choices, so they end at the same placement.
let solved = 0;
for trial in 0..20 {
    let start = random_queens(8);
    seed(trial);
    let mine = annealing(start.to_array(), |t| 4 * (1 - t / 5000.0), 5000);
    assert_eq(queens(mine), simulated_annealing(start, #{ max_steps: 5000, t0: 4, seed: trial }).state);
    if attack_score(mine) == 0 { solved += 1; }
}
print(`Annealing solved ${solved} of 20 placements, and ended where simulated_annealing does.`);

/// The value of a position for x, and how many positions were visited to find it.
fn alpha_beta_search(position) {
    let counts = dict();        // a dict is shared, so every call adds to the same count
    counts["nodes"] = 0;
    let value = if position.turn == 1 { max_value(position, -INF, INF, counts) } else { min_value(position, -INF, INF, counts) };
    #{ value: value, nodes: counts["nodes"] }
}

fn max_value(position, alpha, beta, counts) {
    counts["nodes"] += 1;
    if position.over { return winner(position); }
    let v = -INF;
    for action in position.moves {
        v = max(v, min_value(position.play(action), alpha, beta, counts));
        if v >= beta { return v; }
        alpha = max(alpha, v);
    }
    v
}

fn min_value(position, alpha, beta, counts) {
    counts["nodes"] += 1;
    if position.over { return winner(position); }
    let v = INF;
    for action in position.moves {
        v = min(v, max_value(position.play(action), alpha, beta, counts));
        if v <= alpha { return v; }
        beta = min(beta, v);
    }
    v
}

let rows = [];
for cells in [".........", "xo..x....", "x...x.o.o"] {
    let mine = alpha_beta_search(tictactoe(cells));
    let built_in = alpha_beta(tictactoe(cells));
    assert_eq([mine.value, mine.nodes], [built_in.value, built_in.nodes]);
    rows.push([cells, mine.value, mine.nodes]);
}
print("Alpha-beta found what alpha_beta does:");
print("");
print(table(["position", "value", "nodes"], rows));
