let p = puzzle("724506831");
astar(p, |b| -1);
