// A first lesson in writing a heuristic. Change it, and run it again.
//
//     heurpad scripts/custom_heuristic.rhai

// A heuristic takes a state and the goal, and guesses how many moves lie between them. The last
// expression of a function is its value.
//
// A tile in the wrong row needs a move up or down, and one in the wrong column a move sideways.
// No move does both, so this count is never too high: it is admissible.
fn rows_and_columns(b, goal) {
    let total = 0;
    for tile in 1..b.len {      // from 1, because the blank, 0, is not a tile
        if b.row_of(tile) != goal.row_of(tile) { total += 1; }
        if b.col_of(tile) != goal.col_of(tile) { total += 1; }
    }
    total
}

// A larger guess makes A* expand fewer states. But once it can be too high, the path that A* finds
// may not be the shortest.
fn tripled(b, goal) {
    3 * manhattan(b, goal)
}

let p = puzzle("8 1 6 / 2 3 5 / x 4 7");
print(p);
print("");

let shortest = bfs(p).steps;
assert_eq(astar(p, rows_and_columns).steps, shortest);

let rows = [];
for h in [zero, misplaced, rows_and_columns, manhattan, tripled] {
    let run = astar(p, h);
    rows.push([run.heuristic, h.call(p.start, p.goal), run.expanded, run.steps, run.steps == shortest]);
}
print(table(["heuristic", "first guess", "expanded", "steps", "shortest"], rows));
