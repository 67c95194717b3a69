let p = puzzle("724506831");
a_star(p, manhattan);
