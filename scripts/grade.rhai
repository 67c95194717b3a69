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

fn has_any(text, words) {
    words.some(|word| word in text)
}

/// A line such as `Algorithm: A*` as its squeezed label and its value. Without a colon, both are the whole line.
fn label_and_value(line) {
    let at = if ":" in line { line.index_of(":") } else { line.index_of(" = ") };
    let value = line.sub_string(if at >= 0 && line[at] == ' ' { at + 2 } else { at + 1 });
    value.trim();
    let label = squeezed(if at < 0 { line } else { line.sub_string(0, at) });
    label.replace("*", "");
    [label, value]
}

fn first_number(line) {
    let digits = "";
    for c in line {
        if c in "0123456789" { digits += c; } else if digits != "" { break; }
    }
    if digits.len in 1..10 { parse_int(digits) }
}

/// Which of the assignment's two algorithms a name stands for, if any.
fn kind_of(name) {
    let plain = squeezed(name ?? "");
    if has_any(plain, ["hill", "climb", "steepest"]) { return "hill climbing"; }
    if "a*" in plain || "astar" in plain && !("astart" in plain) { "A*" }
}

/// The tiles of a line that has nothing else, or none. On a small board they need no spaces.
fn tiles_in(line, start) {
    for mark in ["->", "=>", "→", ",", ";", "|", "│", "/", "[", "]", "(", ")", "{", "}", "'", "\"", "+"] { line.replace(mark, " "); }
    let tiles = [];
    for word in line.to_lower().split() {
        if !word.to_chars().all(|c| c in "0123456789xb_.-*") { return []; }
        if start.len <= 10 { tiles += word.to_chars().map(|c| c.to_string()); } else if word != "" { tiles.push(word); }
    }
    let is_rule = tiles.all(|tile| tile.to_chars().all(|c| c in "_.-*"));
    if is_rule || tiles.len < start.cols { [] } else { tiles.map(|tile| if tile == "*" { "x" } else { tile }) }
}

/// What a line says, as pairs of a field of a block and its value.
fn facts_in(line, start) {
    let tiles = tiles_in(line, start);
    if !tiles.is_empty() { return [["tiles", tiles]]; }
    let parts = label_and_value(line);
    let label = parts[0];
    let value = parts[1];
    let has_label = value.len < line.len && (":" in line || " = " in line);
    if "unabletofind" in squeezed(line) { return [["gave_up", true]]; }
    // A second label on the same line.
    for word in ["heuristic", "algorithm", "number of steps"] {
        let at = value.to_lower().index_of(word);
        if has_label && at > 0 && ":" in value.sub_string(at) {
            let cut = line.index_of(value) + at;
            let first = line.sub_string(0, cut);
            while first[-1] in " \t,;|(" { first.pop(); }
            return facts_in(first, start) + facts_in(line.sub_string(cut), start);
        }
    }
    let is_measure = has_any(label, ["value", "cost", "estimate", "score", "time", "max", "limit", "nodes"]);
    if has_label && is_measure { return []; }
    if has_label && tiles_in(value, start).len == start.len { return [["tiles", tiles_in(value, start)]]; }
    if label.starts_with("numberofsteps") { return [["steps", first_number(line)]]; }
    let numbers = value.split().filter(|word| first_number(word) != ());
    if has_any(label, ["steps", "moves"]) && !is_measure && numbers.len == 1 {
        return [["count", first_number(value)]];
    }
    if "algorithm" in label && has_label && label.len < 25 { return [["algorithm", value]]; }
    if "heuristic" in label && kind_of(line) == () || label.starts_with("heuristic") {
        if has_label || label.starts_with("heuristic") { return [["heuristic", value]]; }
    }
    if has_any(squeezed(line), ["nosolution", "nopath", "notfound", "notfind", "notsolv", "unsolv", "fail", "stuck", "localm", "givingup", "gaveup"]) {
        return [["may_give_up", true]];
    }
    if kind_of(line) != () { [["heading", if has_any(label, ["method", "search"]) && has_label { value } else { line }]] } else { [] }
}

/// Whether a fact belongs to the next block, because this one has said that already.
fn begins_block(block, field, value) {
    let has_ended = !block.lines.is_empty() || block.gave_up || block.may_give_up;
    switch field {
        "algorithm" | "heuristic" => has_ended || block[field] != (),
        "heading" => has_ended,
        "steps" => has_ended && block.steps != () && value != (),
        _ => false,
    }
}

/// The reports of the single searches. A name that stands above several of them is given to each.
fn blocks_in(text, start) {
    let blocks = [];
    let first_label = ();
    for line in text.split("\n") {
        for fact in facts_in(line, start) {
            let field = fact[0];
            let value = fact[1];
            // Among the boards, `Heuristic: 7` is an estimate and no name.
            let is_number = field == "heuristic" && value != "" && value.to_chars().all(|c| c in "0123456789.");
            if is_number && !blocks.is_empty() && (blocks[-1].heuristic ?? "").len > 2 { continue; }
            if blocks.is_empty() || begins_block(blocks[-1], field, value) {
                blocks.push(#{ algorithm: (), heading: (), heuristic: (), steps: (), count: (), gave_up: false, may_give_up: false, lines: [] });
            }
            if field == "tiles" { blocks[-1].lines.push(value); } else if value != () { blocks[-1][field] = value; }
            if field in ["algorithm", "heuristic"] { first_label = first_label ?? field; }
        }
    }
    let kept = [];
    let above = #{ algorithm: (), heuristic: () };
    for found in blocks {
        let block = found;
        // Text around the blocks may name an algorithm, or repeat the start and the goal.
        let tiles = block.lines.reduce(|sum, line| sum + line.len, 0);
        let is_labelled = (block.algorithm ?? block.heuristic ?? block.steps) != () || block.gave_up;
        if !is_labelled && tiles < (if block.heading == () { 3 * start.len } else { 1 }) { continue; }
        if (block.heuristic ?? block.algorithm) == () { block.heuristic = block.heading; }
        block.algorithm = block.algorithm ?? block.heading ?? above.algorithm;
        if first_label == "heuristic" { block.heuristic = block.heuristic ?? above.heuristic; }
        block.steps = block.steps ?? block.count;
        above = #{ algorithm: block.algorithm, heuristic: block.heuristic };
        kept.push(block);
    }
    kept
}

/// The boards that stand side by side in lines of tiles, band after band, each as text.
fn texts_in(lines, rows, cols) {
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

/// A board, or else the reason why the text is none.
fn board_or_reason(text) {
    try { return board(text); } catch (why) { return why; }
}

fn are_distinct(tiles) {
    let seen = #{};
    for tile in tiles { seen[tile] = true; }
    seen.len() == tiles.len
}

/// A block's boards, with a reason in the place of each one that is mistyped. It throws if their layout is not known.
fn boards_in(lines, start) {
    // A whole board on each line is read as if its rows stood below each other.
    let is_flat = lines.all(|line| line.len == start.len && are_distinct(line));
    let rows = if is_flat { [] } else { lines };
    if is_flat {
        for line in lines {
            for left in range(0, line.len, start.cols) { rows.push(line.extract(left, start.cols)); }
        }
    }
    let boards = texts_in(rows, start.rows, start.cols).map(|text| board_or_reason(text));
    let mistyped = boards.filter(|b| type_of(b) == "string");
    if mistyped.len * 2 >= boards.len && !boards.is_empty() { throw `The tiles do not make boards: ${mistyped[0].split("\n")[0]}`; }
    boards
}

fn is_move(p, from, to) {
    successors(p, from).some(|step| step.state == to)
}

/// The boards as a path from the start, and a remark for each thing that had to be changed for that.
fn as_path(shown, p, steps) {
    let boards = shown;
    let remarks = [];
    let is_too_long = steps == () || boards.len > steps + 1;
    if boards.len > 2 && boards[0] == p.start && boards[1] == p.goal && is_too_long && (boards[2] == p.start || is_move(p, p.start, boards[2])) {
        boards = boards.extract(2);
        remarks.push("The start and the goal stand above the path.");
    }
    if boards.len > 1 && boards[0] == p.goal && boards[0] != p.start {
        boards.reverse();
        remarks.push("The boards run from the goal to the start.");
    }
    let all = boards;
    let once = filter(all, |b, i| i == 0 || b != all[i - 1]);
    if once.len < boards.len && (steps == () || steps < once.len + 1) && is_too_long {
        boards = once;
        remarks.push("A board is shown twice.");
    }
    if !boards.is_empty() && is_move(p, p.start, boards[0]) {
        boards.insert(0, p.start);
        remarks.push("The boards begin after the first move.");
    }
    [boards, remarks]
}

/// Throws what is wrong with a block, or else says what is right about it.
fn check(block, boards, p, shortest) {
    let kind = kind_of(block.algorithm);
    let gave_up = block.gave_up || (block.may_give_up && !(p.goal in boards));
    if boards.is_empty() {
        if shortest != () && kind != "A*" { throw "It shows no boards."; }
        if (block.steps ?? 0) != 0 { throw `It claims ${block.steps} steps, but shows none.`; }
    } else {
        // A walk that failed must still be legal as far as it went.
        let end = if gave_up { boards[-1] } else { p.goal };
        let walk = verify(puzzle(p.start, end), boards, #{ max_nodes: 0 });
        if !walk.valid { throw walk.reason; }
        if block.steps != () && block.steps != boards.len - 1 { throw `It claims ${block.steps} steps, but shows ${boards.len - 1}.`; }
        if boards.len - 1 > global::MAX_STEPS { throw `It goes beyond ${global::MAX_STEPS} steps.`; }
    }
    if gave_up {
        if p.goal in boards { throw "It gives up, though it reached the goal."; }
        if shortest == () { return "There is no solution."; }
        if kind == "A*" && shortest <= global::MAX_STEPS { throw `It gives up, but ${shortest} steps would do.`; }
        return if kind == () { "It gives up." } else { "It gives up, as this algorithm may." };
    }
    if boards.len - 1 == shortest { return "Optimal."; }
    if kind == "A*" { throw `Not optimal: ${shortest} steps would do.`; }
    `Valid; ${shortest} steps would do.`
}

/// The verdict on a block, and why.
fn judge(block, p, shortest) {
    let shown = [];
    try { shown = boards_in(block.lines, p.start); } catch (why) { return ["unreadable", why]; }
    if shown.is_empty() && shortest == 0 && block.steps == 0 { shown = [p.start]; }
    if shown.is_empty() && !block.gave_up && !(block.may_give_up && shortest == ()) {
        return ["unreadable", "No boards were recognised."];
    }
    let mistyped = shown.index_of(|b| type_of(b) == "string");
    if mistyped >= 0 { return ["WRONG", `Step ${mistyped}: ${shown[mistyped]}`]; }
    let path = as_path(shown, p, block.steps);
    let remarks = path[1];
    if block.steps == () && !shown.is_empty() { remarks.push("The number of steps was not found."); }
    if kind_of(block.algorithm) == () { remarks.push("The algorithm's name is neither hill climbing nor A*."); }
    let ending = remarks.reduce(|text, remark| `${text} ${remark}`, "");
    try { return ["right", check(block, path[0], p, shortest) + ending]; } catch (why) { return ["WRONG", why + ending]; }
}

/// How many different heuristics the blocks of one kind of algorithm name.
fn heuristics_of(blocks, kind) {
    let names = #{};
    for block in blocks {
        if kind_of(block.algorithm) == kind { names[block.heuristic ?? ""] = true; }
    }
    names.len()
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
    try { blocks = blocks_in(read_text(folder + file), p.start); } catch (why) { trouble = `${why}`.split("\n")[0]; }
    if blocks.is_empty() { rows.push([file, (), (), (), (), "unreadable", trouble]); continue; }
    let is_all_read = true;
    for (block, i) in blocks {
        let verdict = judge(block, p, shortest);
        is_all_read = is_all_read && verdict[0] != "unreadable";
        rows.push([file, i + 1, block.algorithm, block.heuristic, block.steps] + verdict);
    }
    // A block under another name may be the one that seems to be missing, and so may one that could not be read.
    let others = blocks.filter(|block| kind_of(block.algorithm) == ()).len;
    for kind in ["A*", "hill climbing"] {
        let count = heuristics_of(blocks, kind);
        let missing = max(3 - count, 0);
        if missing > others {
            rows.push([file, (), kind, (), (), if is_all_read { "WRONG" } else { "unreadable" }, `It has ${count} of the 3 heuristics.`]);
        }
        others = max(others - missing, 0);
    }
}
print(table(["file", "block", "algorithm", "heuristic", "steps", "verdict", "why"], rows));
