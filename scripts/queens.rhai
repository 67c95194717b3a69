// Eight queens: how often do annealing and first-choice hill climbing succeed?
//
//     heurpad scripts/queens.rhai
//
// The assignment does not say whether first choice takes a move that is only as good as the
// current state. The answer reverses the ranking, so both are shown.

let starts = [];
for trial in 0..100 { starts.push(random_queens(8)); }

let methods = [
    configured("annealing, linear from t0 = 4", simulated_annealing, #{ schedule: "linear", t0: 4 }),
    configured("first choice, better moves only", first_choice),
    configured("first choice, equal moves too", first_choice, #{ sideways: true }),
];

// With the same seed, a longer climb goes on from where the shorter one stopped.
let short = summarize(compare(starts, methods, #{ max_steps: 5000, seed: 1 }));
let long = summarize(compare(starts, methods, #{ max_steps: 50000, seed: 1 }));

fn percent(share) { `${round(100 * share).to_int()}%` }

let rows = [];
for i in 0..methods.len { rows.push([short[i].algorithm, percent(short[i].rate), percent(long[i].rate)]); }

print(`Solved, of the same ${starts.len} random starts:`);
print("");
print(table(["method", "5,000 steps", "50,000 steps"], rows));
