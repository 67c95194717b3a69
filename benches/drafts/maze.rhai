// A* through a random maze, with a heap, a dict of costs and a dict of parents.
fn a_star(walls, start, goal) {
    let frontier = heap();
    frontier.push(0, start);
    let cost = dict();
    let came_from = dict();
    cost[start] = 0;
    let expanded = 0;
    while !frontier.is_empty() {
        let cell = frontier.pop();
        expanded += 1;
        if cell == goal {
            let path = [];
            while cell != start { path.push(cell); cell = came_from[cell]; }
            print(`path of ${path.len} steps, ${expanded} expanded`);
            return path;
        }
        for d in [[0, 1], [1, 0], [0, -1], [-1, 0]] {
            let r = cell[0] + d[0];
            let c = cell[1] + d[1];
            if r < 0 || c < 0 || r >= walls.len || c >= walls.len || walls[r][c] { continue; }
            let g = cost[cell] + 1;
            if [r, c] !in cost || g < cost[[r, c]] {
                cost[[r, c]] = g;
                came_from[[r, c]] = cell;
                frontier.push(g + abs(r - goal[0]) + abs(c - goal[1]), [r, c]);
            }
        }
    }
    print("no path");
    []
}

let n = 250;
let lot = 1;
for trial in 0..16 {
    let walls = [];
    for r in 0..n {
        let row = [];
        for c in 0..n {
            lot = lot * 48271 % 2147483647;
            row.push(lot % 100 < 25 && r + c > 6 && r + c < 2 * n - 8);
        }
        walls.push(row);
    }
    a_star(walls, [0, 0], [n - 1, n - 1]);
}
