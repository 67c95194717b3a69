bfs(puzzle("123x"), max_steps=100);
