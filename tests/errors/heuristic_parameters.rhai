let p = puzzle("724506831");
astar(p, |a, b, c| 0);
