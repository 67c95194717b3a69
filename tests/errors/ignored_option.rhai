let p = puzzle("724506831");
bfs(p, #{ weight: 2 });
