// Twelve heuristics, each in a style that students use. The value of this file is the list of them.

const WIDTH = 3;

// 1. A Python habit: `continue`, and arithmetic on indexes.
fn by_index(b, goal) {
    let total = 0;
    for i in 0..b.len() {
        let tile = b[i];
        if tile == 0 { continue; }
        let j = goal.to_array().index_of(tile);
        total += abs(i / b.cols - j / b.cols) + abs(i % b.cols - j % b.cols);
    }
    return total;
}

// 2. A C habit: `while`, counters, and signs mended by hand.
fn like_c(b, goal) {
    let h = 0;
    let r = 0;
    while r < global::WIDTH {
        let c = 0;
        while c < global::WIDTH {
            let t = b.at(r, c);
            if t != 0 {
                let dr = r - goal.row_of(t);
                let dc = c - goal.col_of(t);
                if dr < 0 { dr = -dr; }
                if dc < 0 { dc = 0 - dc; }
                h = h + dr + dc;
            }
            c += 1;
        }
        r += 1;
    }
    h
}

// 3. Straight lines: a sum that starts as 0 and gains floats.
fn euclidean(b, goal) {
    let sum = 0;
    for tile in 1..=8 {
        let dx = b.col_of(tile) - goal.col_of(tile);
        let dy = b.row_of(tile) - goal.row_of(tile);
        sum += sqrt(dx ** 2 + dy ** 2);
    }
    sum
}

// 4. A helper that returns a pair.
fn find(b, tile) {
    for row in 0..b.rows {
        for col in 0..b.cols {
            if b.at(row, col) == tile { return [row, col]; }
        }
    }
}
fn with_pairs(b, goal) {
    let total = 0;
    for tile in 1..9 {
        let here = find(b, tile);
        let there = find(goal, tile);
        total += (here[0] - there[0]).abs() + (here[1] - there[1]).abs();
    }
    total
}

// 5. A table made beforehand, and captured.
let distances = [];
for a in 0..9 {
    let row = [];
    for b in 0..9 { row.push(abs(a / 3 - b / 3) + abs(a % 3 - b % 3)); }
    distances.push(row);
}
let from_table = |b| {
    let total = 0;
    for (tile, cell) in b {
        if tile > 0 { total += distances[cell][tile - 1]; }
    }
    total
};

// 6. A JavaScript habit: one chain of closures.
fn chained(b, goal) {
    let tiles = b.to_array();
    tiles
        .filter(|tile| tile != 0)
        .map(|tile| abs(b.row_of(tile) - goal.row_of(tile)) + abs(b.col_of(tile) - goal.col_of(tile)))
        .reduce(|sum, distance| sum + distance, 0)
}

// 7. Gaschnig's swaps, on a copy of the board.
fn gaschnig(b, goal) {
    let tiles = b.to_array();
    let wanted = goal.to_array();
    let swaps = 0;
    loop {
        if tiles == wanted { break; }
        let blank = tiles.index_of(0);
        let other = -1;
        if wanted[blank] != 0 {
            other = tiles.index_of(wanted[blank]);
        } else {
            for i in range(tiles.len - 1, -1, -1) {
                if tiles[i] != wanted[i] { other = i; }
            }
        }
        tiles[blank] = tiles[other];
        tiles[other] = 0;
        swaps += 1;
    }
    swaps
}

// 8. Linear conflict, on top of the built-in.
fn must_leave(line) {
    let longest = [];
    longest.pad(line.len, 1);
    let best = 0;
    for i in 0..line.len {
        for j in 0..i {
            if line[j] < line[i] { longest[i] = max(longest[i], longest[j] + 1); }
        }
        best = max(best, longest[i]);
    }
    line.len - best
}
fn conflicts(b, goal) {
    let extra = 0;
    for k in 0..b.rows {
        let in_row = [];
        let in_col = [];
        for i in 0..b.cols {
            let t = b.at(k, i);
            if t != 0 && goal.row_of(t) == k { in_row.push(goal.col_of(t)); }
            t = b.at(i, k);
            if t != 0 && goal.col_of(t) == k { in_col += goal.row_of(t); }
        }
        extra += must_leave(in_row) + must_leave(in_col);
    }
    manhattan(b, goal) + 2 * extra
}

// 9. Nilsson's sequence score, with `switch` and `in`.
fn nilsson(b, goal) {
    const RING = [0, 1, 2, 5, 8, 7, 6, 3];
    let score = if b[4] == 0 { 0 } else { 1 };
    for (cell, i) in RING {
        let next = b[RING[(i + 1) % 8]];
        score += switch b[cell] {
            0 => 0,
            8 if next == 1 => 0,
            1..=7 if next == b[cell] + 1 => 0,
            _ => 2,
        };
    }
    if b.blank in [0, 2, 6, 8] { score += 1; }
    b.manhattan(goal) + 3 * score
}

// 10. Recursion in place of a loop.
fn wrong_from(b, goal, cell) {
    if cell >= b.len { return 0; }
    let wrong = b[cell] != 0 && b[cell] != goal[cell];
    (if wrong { 1 } else { 0 }) + wrong_from(b, goal, cell + 1)
}
fn recursive(b, goal) { wrong_from(b, goal, 0) }

// 11. A blend of other heuristics, with its weights in a map.
let weights = #{ far: 0.75, wrong: 0.25 };
let base = |b, goal| manhattan(b, goal);
let blend = |b, goal| {
    if b == goal { return 0; }
    let mixed = weights.far * base.call(b, goal) + weights.wrong * misplaced(b, goal);
    max(mixed.floor().to_int(), 1)
};

// 12. A grid of rows, places as maps, and a running minimum.
fn on_a_grid(b, goal) {
    let grid = [[0, 0, 0], [0, 0, 0], [0, 0, 0]];
    for cell in 0..9 { grid[cell / 3][cell % 3] = b[cell]; }
    let total = 0;
    let nearest = INF;
    for (row, y) in grid {
        for (tile, x) in row {
            let home = #{ x: goal.col_of(tile), y: goal.row_of(tile) };
            let away = abs(home.x - x) + abs(home.y - y);
            if tile == 0 || away == 0 { continue; }
            total += away;
            nearest = min(nearest, abs(x - b.blank % 3) + abs(y - b.blank / 3));
        }
    }
    if nearest == INF { 0 } else { total + nearest - 1 }
}

[by_index, like_c, euclidean, with_pairs, from_table, chained, gaschnig, conflicts, nilsson,
 recursive, blend, on_a_grid]
