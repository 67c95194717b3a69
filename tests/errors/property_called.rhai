let p = puzzle("724506831");
print(astar(p).steps());
