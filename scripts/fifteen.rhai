// The 15-puzzle: what a better heuristic is worth.
//
//     heurpad scripts/fifteen.rhai
//
// Each heuristic is admissible, so IDA* finds equally short paths with all. They differ in the work
// that it takes. The first run builds the larger tables, and keeps them for later runs.

let puzzles = random_puzzles(4, 4, 5);
let heuristics = [manhattan, linear_conflict, pattern_database("5-5-5"), pattern_database("6-6-3")];
let shortest = puzzles.map(|p| solve(p).steps);

let runs = compare(puzzles, ida_star, heuristics);
for run in runs { assert_eq(run.steps, shortest[run.instance]); }

print(`${puzzles.len} random puzzles, with shortest solutions of ${shortest} moves`);
print("");
print(summarize(runs, "heuristic"));
