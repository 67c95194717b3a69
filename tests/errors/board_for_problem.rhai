astar(board("724506831"));
