let p = puzzle("724506831");
astar(p, straight_line);
