// Sokoban: push every box onto a goal. The player can push one box at a time, and cannot pull.
//
//     heurpad scripts/sokoban.rhai                 the level below
//     heurpad scripts/sokoban.rhai levels.txt 7    the seventh level of a file, or else its first
//
// `#` is a wall, `@` the player, `$` a box and `.` a goal. On a goal, a box is `*` and the player `+`.
// The floor is a space, `-` or `_`. A cell is `row * width + column`, and a state is the cell of the
// player and those of the boxes.

let level = [
    "########",
    "#  #   #",
    "# $  $ #",
    "#. ## .#",
    "#  $   #",
    "## @#. #",
    "########",
];

/// Any line that is not a row of a level, such as a title, stands between two levels.
fn levels_in(text) {
    let levels = [[]];
    for line in text.split("\n") {
        let is_row = '#' in line && line.to_chars().all(|mark| mark in "#@+$*. -_");
        if is_row { levels[-1].push(line); } else { levels.push([]); }
    }
    levels.filter(|rows| rows.len > 1)
}

if ARGS.len > 2 { throw "give a file of levels and the number of one, or nothing"; }
if !ARGS.is_empty() {
    let levels = levels_in(read_text(ARGS[0]));
    let number = parse_int(ARGS.get(1) ?? "1");
    assert(number in 1..=levels.len, `${ARGS[0]} has no level ${number}, but ${levels.len} in all`);
    level = levels[number - 1];
}
let width = max(level.map(|row| row.len));
let cells = join(level.map(|row| row + join(filled(width - row.len, " "), "")), "");

let cells_with = |marks| (0..cells.len).filter(|cell| cells[cell] in marks);
let players = cells_with.call("@+");
let boxes = cells_with.call("$*");
let goals = cells_with.call(".*+");
let is_wall = |cell| cells[cell] == '#';
assert(players.len == 1, `the level has ${players.len} players`);
assert(boxes.len == goals.len, `the level has ${boxes.len} boxes and ${goals.len} goals`);

let way_out = bfs(problem(#{
    start: players[0],
    is_goal: |cell| cell / width in [0, level.len - 1] || cell % width in [0, width - 1],
    successors: |cell| [cell - width, cell + width, cell - 1, cell + 1].filter(|to| !is_wall.call(to)),
}));
assert(!way_out.solved, "the level's walls are open, or a row has a mark that is not Sokoban's");

// A box in a corner can never move again.
let is_stuck = |box| {
    box !in goals
        && (is_wall.call(box - 1) || is_wall.call(box + 1))
        && (is_wall.call(box - width) || is_wall.call(box + width))
};

let walks_and_pushes = |s| {
    let steps = [];
    for (offset, way) in [-width, width, -1, 1] {
        let label = "udlr"[way];
        let to = s.player + offset;
        if is_wall.call(to) { continue; }
        let pushed = s.boxes.index_of(to);
        if pushed < 0 {
            steps.push(step(#{ player: to, boxes: s.boxes }, label));
            continue;
        }
        let beyond = to + offset;
        if is_wall.call(beyond) || beyond in s.boxes || is_stuck.call(beyond) { continue; }
        let boxes = s.boxes;
        boxes[pushed] = beyond;
        boxes.sort();    // the boxes are alike, so their order must not tell two states apart
        steps.push(step(#{ player: to, boxes: boxes }, label.to_upper()));
    }
    steps
};

// Each box must be pushed at least as far as its nearest goal.
let apart = |a, b| abs(a / width - b / width) + abs(a % width - b % width);
let nearest_goals = |s| sum(s.boxes.map(|box| min(goals.map(|goal| apart.call(box, goal)))));

// The level with a state's player and boxes in it.
let picture = |s| {
    let text = "";
    for cell in 0..cells.len {
        let marks = if cell in goals { "+*." } else if is_wall.call(cell) { "###" } else { "@$ " };
        text += marks[if cell == s.player { 0 } else if cell in s.boxes { 1 } else { 2 }];
        if cell % width == width - 1 { text += "\n"; }
    }
    text
};

let sokoban = problem(#{
    start: #{ player: players[0], boxes: boxes },
    is_goal: |s| s.boxes == goals,
    successors: walks_and_pushes,
    show: picture,
});

let runs = [bfs(sokoban), astar(sokoban, nearest_goals)];
print(table(["algorithm", "moves", "expanded"], runs.map(|run| [run.algorithm, run.steps, run.expanded])));
print("");
print(if runs[1].solved { `Walk ${join(runs[1].moves, "")}. A capital letter is a push.` } else { runs[1].reason });
print("");
print(report(runs[1], #{ per_row: 7 }));
