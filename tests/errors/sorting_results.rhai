let p = puzzle("724506831");
let runs = [bfs(p), astar(p)];
runs.sort();
