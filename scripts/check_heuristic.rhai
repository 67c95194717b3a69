// Three popular mistakes in heuristics, and how to catch them. A* runs happily with each, and now
// and then returns a path that is not the shortest.
//
//     heurpad scripts/check_heuristic.rhai

// Mistake 1: the blank is counted. One move then puts two things in place.
fn counting_the_blank(b, goal) {
    let total = 0;
    for cell in 0..b.len {
        if b[cell] != goal[cell] { total += 1; }
    }
    total
}

// Mistake 2: two admissible heuristics are added. Both count the same moves.
fn summed(b, goal) {
    misplaced(b, goal) + manhattan(b, goal)
}

// Mistake 3: linear conflict adds two moves for each pair of tiles in the wrong order. But a tile
// that steps out of its line lets all the others pass.
fn pairwise(b, goal) {
    let total = manhattan(b, goal);
    for first in 1..b.len {
        for second in 1..b.len {
            if in_conflict(b, goal, first, second) { total += 2; }
        }
    }
    total
}

fn in_conflict(b, goal, first, second) {
    let row = b.row_of(first);
    let col = b.col_of(first);
    let share_row = b.row_of(second) == row && goal.row_of(first) == row && goal.row_of(second) == row;
    let share_col = b.col_of(second) == col && goal.col_of(first) == col && goal.col_of(second) == col;
    let swapped = b.cell_of(first) < b.cell_of(second) && goal.cell_of(first) > goal.cell_of(second);
    swapped && (share_row || share_col)
}

// The 8-puzzle has few enough boards to try them all, so each verdict is a proof. Only the goal
// matters here, not the start.
let p = puzzle("7 2 4 / 5 x 6 / 8 3 1");
for h in [counting_the_blank, summed, pairwise] {
    print(check_heuristic(p, h));
    print("");
}

// The cures: leave out the blank, take the larger of two estimates, and count tiles, not pairs.
for h in [misplaced, max_of([misplaced, manhattan]), linear_conflict] {
    let check = check_heuristic(p, h);
    assert(check.admissible && check.consistent);
    print(check);
    print("");
}

// Of two admissible heuristics, one that is never smaller is the better guide.
print(dominates(p, linear_conflict, manhattan));
print(dominates(p, misplaced, manhattan));
