// Eight queens: how often do annealing and first-choice hill climbing succeed?
//
//     heurpad scripts/queens.rhai
//
// The assignment does not say whether first choice takes a move that is only as good as the
// current state. The answer reverses the ranking, so both are shown.

let starts = [];
for trial in 0..100 { starts.push(random_queens(8)); }

let methods = [
    ["annealing, linear from t0 = 4", simulated_annealing, #{ schedule: "linear", t0: 4 }],
    ["first choice, better moves only", first_choice, #{}],
    ["first choice, equal moves too", first_choice, #{ sideways: true }],
];

fn success_rate(starts, algorithm, options) {
    let solved = 0;
    for (start, trial) in starts {
        // With the same seed, a longer climb goes on from where the shorter one stopped.
        let run = algorithm.call(start, options + #{ seed: trial });
        assert_eq(run.solved, attack_score(run.state) == 0);
        if run.solved { solved += 1; }
    }
    `${100 * solved / starts.len}%`
}

let rows = [];
for method in methods {
    let row = [method[0]];
    for steps in [5000, 50000] {
        row.push(success_rate(starts, method[1], method[2] + #{ max_steps: steps }));
    }
    rows.push(row);
}
print(`Solved, of the same ${starts.len} random starts:`);
print("");
print(table(["method", "5,000 steps", "50,000 steps"], rows));
