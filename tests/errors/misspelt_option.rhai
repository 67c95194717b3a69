let p = puzzle("724506831");
astar(p, #{ max_step: 10 });
