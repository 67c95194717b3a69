// The 8-puzzle, by hill climbing and by A*, each with three heuristics.
//
//     heurpad scripts/hw1.rhai [FILE]
//
// Reads FILE, else in.txt, else the bundled data/in.txt. Writes the report to out.txt.

/// The distance of the tiles, plus two moves for each tile that must step out of its own row or
/// column to let others pass. It is never less than the distance, and never too high.
fn distance_and_conflicts(b, goal) {
    let total = manhattan(b, goal);
    for row in 0..b.rows {
        let homes = [];
        for col in 0..b.cols {
            let tile = b.at(row, col);
            if tile != 0 && goal.row_of(tile) == row { homes.push(goal.col_of(tile)); }
        }
        total += 2 * must_leave(homes);
    }
    for col in 0..b.cols {
        let homes = [];
        for row in 0..b.rows {
            let tile = b.at(row, col);
            if tile != 0 && goal.col_of(tile) == col { homes.push(goal.row_of(tile)); }
        }
        total += 2 * must_leave(homes);
    }
    total
}

/// Tiles cannot pass each other in a line. The longest rising sequence of `homes` may stay; the
/// rest must leave.
fn must_leave(homes) {
    let ending_at = [];
    let longest = 0;
    for (home, i) in homes {
        let length = 1;
        for j in 0..i {
            if homes[j] < home { length = max(length, ending_at[j] + 1); }
        }
        ending_at.push(length);
        longest = max(longest, length);
    }
    homes.len - longest
}

/// Whether an argument is the team's file, which hw1_report.rhai takes. A puzzle may be JSON too.
fn lists_team(file) {
    if !file.to_lower().ends_with(".json") { return false; }
    if file == "team.json" { return true; }
    let text = read_text(file);
    "members" in text || "name" in text
}

export let team_file = ARGS.find(|arg| lists_team(arg)) ?? "team.json";
let files = ARGS.filter(|arg| arg != team_file);
if files.len > 1 { throw "give one input file at most"; }
// Notepad may save in.txt as in.txt.txt; loading in.txt then says so.
let bundled = files.is_empty() && !file_exists("in.txt") && !file_exists("in.txt.txt");
let file = if bundled { `${SCRIPT_DIR}/../data/in.txt` } else { files.get(0) ?? "in.txt" };
export let p = load_puzzle(file);

export let heuristics = [
    named("CountingTilesOutOfPlace", misplaced),
    named("DistanceOfTilesOutOfPlace", manhattan),
    named("DistanceAndLinearConflicts", distance_and_conflicts),
];
let climbs = heuristics.map(|h| steepest_descent(p, h, #{ max_steps: 100, escape: true }));
let searches = heuristics.map(|h| astar(p, h, #{ max_steps: 100 }));
export let runs = climbs + searches;

// Each heuristic is admissible, so A* must find equally short paths with all of them.
for run in searches { assert_eq(run.steps, searches[0].steps); }

let text = report(runs);
save(text + "\n", "out.txt");

print(`Input: ${if bundled { "the bundled data/in.txt" } else { file }}`);
print("");
print(text);
print("");
print(table(
    ["algorithm", "heuristic", "status", "steps", "expanded", "generated"],
    runs.map(|run| [run.algorithm, run.heuristic, run.status, run.moves.len, run.expanded, run.generated]),
));
