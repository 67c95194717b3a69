// Checks the out.txt of the 8-puzzle assignment, whatever program wrote it.
//
//     heurpad scripts/grade.rhai IN OUT...
//
// IN is the input that the programs were given. Each block of each OUT gets a row. With no
// arguments it grades the bundled data/flawed_out.txt.

const MAX_STEPS = 100;

fn words(line) {
    for mark in [",", ";", "|", "[", "]", "+", "->", "=>"] { line.replace(mark, " "); }
    line.split().filter(|word| word != "")
}

fn is_tile(word) {
    word.to_lower() in ["x", "b", "_", ".", "-"] || word.to_chars().all(|c| c in "0123456789")
}

/// What follows the label of a line such as `Number of steps: 4`.
fn value_of(line) {
    let value = line.sub_string(line.index_of(":") + 1);
    value.trim();
    value
}

/// Each block's labelled lines, and its lines of tiles.
fn blocks_in(text) {
    let blocks = [];
    for line in text.split("\n") {
        let plain = line.to_lower();
        plain.replace("\u00a0", " ");
        plain.trim();
        if plain.starts_with("algorithm") {
            blocks.push(#{ algorithm: value_of(line), heuristic: "", steps: (), gave_up: false, lines: [] });
        } else if blocks.is_empty() {
            continue;
        } else if plain.starts_with("heuristic") {
            blocks[-1].heuristic = value_of(line);
        } else if plain.starts_with("number of steps") || plain.starts_with("steps") {
            blocks[-1].steps = words(value_of(plain)).filter(|w| w != "-" && is_tile(w)).get(0);
        } else if "unable to find" in plain {
            blocks[-1].gave_up = true;
        } else if !words(plain).is_empty() && words(plain).all(|word| is_tile(word)) {
            blocks[-1].lines.push(words(plain));
        }
    }
    blocks
}

/// The boards that stand side by side in lines of tiles, band after band.
fn boards_in(lines, rows, cols) {
    let boards = [];
    for top in range(0, lines.len, rows) {
        let band = lines.extract(top, rows);
        let width = band[0].len;
        if band.len < rows || width % cols != 0 || band.some(|line| line.len != width) {
            throw `after ${boards.len} boards, the tiles do not make whole ${rows}x${cols} boards`;
        }
        for left in range(0, width, cols) {
            let text = "";
            for line in band {
                for tile in line.extract(left, cols) { text += `${tile} `; }
                text += "/ ";
            }
            try { boards.push(board(text)); } catch (why) { throw `step ${boards.len}: ${why}`; }
        }
    }
    boards
}

/// Throws what is wrong with a block, or else says what is right about it.
fn check(block, p, shortest) {
    let name = block.algorithm.to_lower();
    let is_astar = ["a*", "a *", "astar", "a star", "a-star", "a_star"].some(|form| form in name);
    let boards = boards_in(block.lines, p.start.rows, p.start.cols);
    if !boards.is_empty() {
        // A walk that failed must still be legal as far as it went.
        let end = if block.gave_up { boards[-1] } else { p.goal };
        let walk = verify(puzzle(p.start, end), boards, #{ max_nodes: 0 });
        if !walk.valid { throw walk.reason; }
        if block.steps == () { throw "The number of steps is missing."; }
        if block.steps != `${boards.len - 1}` { throw `It claims ${block.steps} steps, but shows ${boards.len - 1}.`; }
        if boards.len - 1 > global::MAX_STEPS { throw `It goes beyond ${global::MAX_STEPS} steps.`; }
    }
    if block.gave_up {
        if p.goal in boards { throw "It gives up, though it reached the goal."; }
        if shortest == () { return "There is no solution."; }
        if is_astar && shortest <= global::MAX_STEPS { throw `It gives up, but ${shortest} steps would do.`; }
        return "It gives up, as this algorithm may.";
    }
    if boards.is_empty() { throw "It shows no boards."; }
    if boards.len - 1 == shortest { return "Optimal."; }
    if is_astar { throw `Not optimal: ${shortest} steps would do.`; }
    `Valid; ${shortest} steps would do.`
}

if ARGS.len == 1 { throw "give the input file, and then one or more reports"; }
let files = if ARGS.is_empty() { ["in.txt", "flawed_out.txt"] } else { ARGS };
let folder = if ARGS.is_empty() { `${SCRIPT_DIR}/../data/` } else { "" };
let p = load_puzzle(folder + files[0]);
let shortest = solve(p).steps;

let rows = [];
for file in files.extract(1) {
    let blocks = [];
    let trouble = "No line begins with `Algorithm:`.";
    try { blocks = blocks_in(read_text(folder + file)); } catch (why) { trouble = why.split("\n")[0]; }
    if blocks.is_empty() { rows.push([file, (), (), (), (), "unreadable", trouble]); }
    for (block, i) in blocks {
        let row = [file, i + 1, block.algorithm, block.heuristic, block.steps];
        try { row += ["right", check(block, p, shortest)]; } catch (why) { row += ["WRONG", why]; }
        rows.push(row);
    }
    if blocks.len in 1..6 { rows.push([file, (), (), (), (), "WRONG", `It has ${blocks.len} of the 6 blocks.`]); }
}
print(table(["file", "block", "algorithm", "heuristic", "steps", "verdict", "why"], rows));
