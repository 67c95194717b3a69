// Marks students' heuristics for the 8-puzzle.
//
//     heurpad scripts/autograde.rhai FILE...
//
// Each FILE defines `fn heuristic(b, goal)`. It earns a mark if it is admissible, and then one more
// for each threshold that A* stays within. With no arguments, three bundled files are marked.

const STARTS = ["7 2 4 / 5 x 6 / 8 3 1", "8 1 6 / 2 3 5 / x 4 7", "8 6 7 / 2 5 4 / 3 x 1"];

// For the states expanded from all the starts. On them `misplaced` expands 125,988, `manhattan`
// 7,145 and `linear_conflict` 4,074.
const THRESHOLDS = [150_000, 10_000, 5_000];

// For all that is done with one file.
const MAX_SECONDS = 20;

/// The marks, the states expanded and a remark. It throws why there are no marks.
fn mark(h) {
    let puzzles = global::STARTS.map(|start| puzzle(start));
    let check = check_heuristic(puzzles[0], h);
    if check.witness != () {
        let w = check.witness;
        throw `It is not admissible: it says ${w.estimate} where the distance is ${w.distance}, on ${join(w.state.to_array(), "")}.`;
    }

    let expanded = 0;
    for p in puzzles {
        let run = astar(p, h);
        if !run.solved { return [1, (), run.reason]; }
        expanded += run.expanded;
    }
    let missed = global::THRESHOLDS.filter(|most| expanded > most);
    let remark = if missed.is_empty() { "" } else { `The next mark needs at most ${max(missed)}.` };
    [1 + global::THRESHOLDS.len - missed.len, expanded, remark]
}

/// An error as one line. Rhai's own errors are maps.
fn first_line(error) {
    if type_of(error) != "map" { return `${error}`.split("\n")[0]; }
    if error.get("variable") == "student::heuristic" { return "It has no `fn heuristic(b, goal)`."; }
    `${error.get("message") ?? error}`.split("\n")[0]
}

// Each file is marked by a process of its own, which prints the three cells of its row.
if ARGS.get(0) == "--alone" {
    let cells = [];
    try {
        import absolute_path(ARGS[1]) as student;
        cells = mark(student::heuristic);
    } catch (error) {
        cells = [0, (), first_line(error)];
    }
    for cell in cells { print(`${cell}`); }
    return;
}

fn marked(path) {
    let ran = rerun(["--alone", path], #{ max_seconds: global::MAX_SECONDS });
    if ran.error != () { return [0, (), ran.error]; }
    let lines = ran.output.split("\n");
    if lines.len > 4 { return [0, (), "It prints, which a heuristic must not."]; }
    [parse_int(lines[0]), if lines[1] != "" { parse_int(lines[1]) }, lines[2].sub_string(0, 160)]
}

let bundled = ["heuristic_columns.rhai", "heuristic_distance.rhai", "heuristic_too_high.rhai"];
let rows = [];
for file in if ARGS.is_empty() { bundled } else { ARGS } {
    rows.push([file] + marked(if ARGS.is_empty() { `${SCRIPT_DIR}/../data/${file}` } else { file }));
}
print(table(["file", `marks of ${1 + THRESHOLDS.len}`, "expanded", "remark"], rows));
