let p = puzzle("724506831");
astar(p, manhattan(p.start, p.goal));
