// Checks the out.txt of the 8-puzzle assignment, whatever program wrote it.
//
//     heurpad scripts/grade.rhai IN OUT...
//
// IN is the input that the programs were given. Each block of each OUT gets a row. With no
// arguments it grades the bundled data/flawed_out.txt.

const MAX_STEPS = 100;

/// Its letters, digits and stars, so that spacing and punctuation do not matter.
fn squeezed(text) {
    let kept = "";
    for c in text.to_lower() {
        if c in "*∗★" { kept += "*"; } else if c in "abcdefghijklmnopqrstuvwxyz0123456789" { kept += c; }
    }
    kept
}

/// What follows the label of a line such as `Algorithm: A*`.
fn value_of(line) {
    let value = line.sub_string(line.index_of(":") + 1);
    value.trim();
    value
}

fn first_number(line) {
    let digits = "";
    for c in line {
        if c in "0123456789" { digits += c; } else if digits != "" { break; }
    }
    if digits.len in 1..10 { parse_int(digits) }
}

/// The tiles of a line that has nothing else, or none. On a small board they need no spaces.
fn tiles_in(line, is_small) {
    for mark in ["->", "=>", ",", ";", "|", "[", "]", "(", ")", "'", "\"", "+"] { line.replace(mark, " "); }
    let tiles = [];
    for word in line.to_lower().split() {
        if !word.to_chars().all(|c| c in "0123456789xb_.-") { return []; }
        if is_small { tiles += word.to_chars().map(|c| c.to_string()); } else if word != "" { tiles.push(word); }
    }
    let is_rule = tiles.len > 1 && tiles.all(|tile| tile.to_chars().all(|c| c in "_.-"));
    if is_rule { [] } else { tiles }
}

/// Each block's labelled lines, and its lines of tiles.
fn blocks_in(text, is_small) {
    let blocks = [];
    for line in text.split("\n") {
        let plain = squeezed(line);
        plain.replace("*", "");
        let label = ["algorithm", "heuristic"].find(|label| plain.starts_with(label));
        let tiles = tiles_in(line, is_small);
        if label != () {
            // The two labels may come in either order.
            if blocks.is_empty() || blocks[-1][label] != () || !blocks[-1].lines.is_empty() || blocks[-1].gave_up {
                blocks.push(#{ algorithm: (), heuristic: (), steps: (), gave_up: false, lines: [] });
            }
            blocks[-1][label] = value_of(line);
        } else if blocks.is_empty() {
            continue;
        } else if plain.starts_with("numberofsteps") || (plain.starts_with("steps") && blocks[-1].steps == ()) {
            blocks[-1].steps = first_number(line);
        } else if "unabletofind" in plain {
            blocks[-1].gave_up = true;
        } else if !tiles.is_empty() {
            blocks[-1].lines.push(tiles);
        }
    }
    blocks.filter(|block| block.algorithm != ())
}

/// Which of the assignment's two algorithms a block names, if any.
fn kind_of(block) {
    let name = squeezed(block.algorithm);
    if ["hill", "climb", "steepest"].some(|word| word in name) { return "hill climbing"; }
    if "a*" in name || "astar" in name { "A*" }
}

/// The boards that stand side by side in lines of tiles, band after band, each as text.
fn boards_in(lines, rows, cols) {
    let boards = [];
    for top in range(0, lines.len, rows) {
        let band = lines.extract(top, rows);
        let width = band[0].len;
        if band.len < rows || width % cols != 0 || band.some(|line| line.len != width) {
            throw `After ${boards.len} boards, the tiles do not make whole ${rows}x${cols} boards.`;
        }
        for left in range(0, width, cols) {
            let text = "";
            for line in band {
                for tile in line.extract(left, cols) { text += `${tile} `; }
                text += "/ ";
            }
            boards.push(text);
        }
    }
    boards
}

/// Throws what is wrong with a block, or else says what is right about it.
fn check(block, texts, p, shortest) {
    let boards = [];
    for text in texts {
        try { boards.push(board(text)); } catch (why) { throw `Step ${boards.len}: ${why}`; }
    }
    let is_astar = kind_of(block) == "A*";
    if boards.is_empty() {
        if !block.gave_up || (shortest != () && !is_astar) { throw "It shows no boards."; }
        if (block.steps ?? 0) != 0 { throw `It claims ${block.steps} steps, but shows none.`; }
    } else {
        // A walk that failed must still be legal as far as it went.
        let end = if block.gave_up { boards[-1] } else { p.goal };
        let walk = verify(puzzle(p.start, end), boards, #{ max_nodes: 0 });
        if !walk.valid { throw walk.reason; }
        if block.steps == () { throw "The number of steps is missing."; }
        if block.steps != boards.len - 1 { throw `It claims ${block.steps} steps, but shows ${boards.len - 1}.`; }
        if boards.len - 1 > global::MAX_STEPS { throw `It goes beyond ${global::MAX_STEPS} steps.`; }
    }
    if block.gave_up {
        if p.goal in boards { throw "It gives up, though it reached the goal."; }
        if shortest == () { return "There is no solution."; }
        if is_astar && shortest <= global::MAX_STEPS { throw `It gives up, but ${shortest} steps would do.`; }
        return "It gives up, as this algorithm may.";
    }
    if boards.len - 1 == shortest { return "Optimal."; }
    if is_astar { throw `Not optimal: ${shortest} steps would do.`; }
    `Valid; ${shortest} steps would do.`
}

/// The verdict on a block, and why.
fn judge(block, p, shortest) {
    if kind_of(block) == () { return ["unreadable", "The algorithm is neither hill climbing nor A*."]; }
    let texts = [];
    try { texts = boards_in(block.lines, p.start.rows, p.start.cols); } catch (why) { return ["unreadable", why]; }
    try { return ["right", check(block, texts, p, shortest)]; } catch (why) { return ["WRONG", why]; }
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
    try { blocks = blocks_in(read_text(folder + file), p.start.len <= 10); } catch (why) { trouble = why.split("\n")[0]; }
    if blocks.is_empty() { rows.push([file, (), (), (), (), "unreadable", trouble]); }
    let heuristics = #{ "hill climbing": #{}, "A*": #{} };
    for (block, i) in blocks {
        rows.push([file, i + 1, block.algorithm, block.heuristic, block.steps] + judge(block, p, shortest));
        if kind_of(block) != () { heuristics[kind_of(block)][block.heuristic ?? ""] = true; }
    }
    for kind in heuristics.keys() {
        let count = heuristics[kind].len();
        if count < 3 && !blocks.is_empty() { rows.push([file, (), kind, (), (), "WRONG", `It has ${count} of the 3 heuristics.`]); }
    }
}
print(table(["file", "block", "algorithm", "heuristic", "steps", "verdict", "why"], rows));
