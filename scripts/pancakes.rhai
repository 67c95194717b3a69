// Pancake sorting: put a stack in order by flipping its top few, as few times as possible.
//
//     heurpad scripts/pancakes.rhai

fn flips(stack) {
    let steps = [];
    for n in 2..=stack.len {
        let top = stack.extract(0, n);
        top.reverse();
        steps.push(step(top + stack.extract(n), n));
    }
    steps
}

// Neighbours whose sizes are not consecutive must be parted, and a flip parts only one pair. The
// plate counts as the largest pancake.
fn gaps(stack) {
    let total = 0;
    for i in 0..stack.len {
        let below = if i + 1 < stack.len { stack[i + 1] } else { stack.len + 1 };
        if abs(stack[i] - below) > 1 { total += 1; }
    }
    total
}

let pancakes = problem(#{
    start: [3, 7, 5, 1, 6, 2, 4],
    goal: [1, 2, 3, 4, 5, 6, 7],
    successors: flips,
    predecessors: flips,    // a flip undoes itself
});

let runs = [
    bfs(pancakes),
    bidirectional(pancakes),
    astar(pancakes, gaps),
    ida_star(pancakes, gaps),
    beam(pancakes, gaps, #{ width: 2 }),
];
print(table(
    ["algorithm", "heuristic", "flips", "expanded"],
    runs.map(|run| [run.algorithm, run.heuristic, run.steps, run.expanded]),
));
print("");
print(`Flip the top ${runs[2].moves}.`);
