let p = puzzle("724506831");
fn h(b) { let n = 1; }
astar(p, h);
