astar(puzzle("213456780")).steps * 2;
