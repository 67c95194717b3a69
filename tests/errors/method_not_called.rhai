let p = puzzle("724506831");
print(p.start.neighbors);
