let p = puzzle("724506831");
astar(p, #{ tie_break: "newest" });
