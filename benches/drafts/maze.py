import heapq


def a_star(walls, start, goal):
    frontier = [(0, 0, start)]
    pushed = 0
    cost = {start: 0}
    came_from = {}
    expanded = 0
    while frontier:
        cell = heapq.heappop(frontier)[2]
        expanded += 1
        if cell == goal:
            path = []
            while cell != start:
                path.append(cell)
                cell = came_from[cell]
            print(f"path of {len(path)} steps, {expanded} expanded")
            return path
        for dr, dc in ((0, 1), (1, 0), (0, -1), (-1, 0)):
            r, c = cell[0] + dr, cell[1] + dc
            if r < 0 or c < 0 or r >= len(walls) or c >= len(walls) or walls[r][c]:
                continue
            g = cost[cell] + 1
            if (r, c) not in cost or g < cost[r, c]:
                cost[r, c] = g
                came_from[r, c] = cell
                pushed += 1
                f = g + abs(r - goal[0]) + abs(c - goal[1])
                heapq.heappush(frontier, (f, pushed, (r, c)))
    print("no path")
    return []


n = 250
lot = 1
for _ in range(16):
    walls = []
    for r in range(n):
        row = []
        for c in range(n):
            lot = lot * 48271 % 2147483647
            row.append(lot % 100 < 25 and 6 < r + c < 2 * n - 8)
        walls.append(row)
    a_star(walls, (0, 0), (n - 1, n - 1))
