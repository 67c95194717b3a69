let goal = 1;
fn h(b) { goal }
astar(puzzle("724506831"), h);
