// A robot among polygons, with four searches written out in script, and checked against the built-ins.
//
//     heurpad scripts/navigation_from_scratch.rhai [FILE]
//
// FILE is a graph, and defaults to the bundled data/corners.txt. The robot goes from the first vertex
// to the last. Each search keeps `parents`, from every vertex that it has reached to the one before it.

fn breadth_first(problem) {
    let frontier = queue([problem.start]);
    let parents = dict();
    let expanded = 0;
    parents[problem.start] = ();
    while !frontier.is_empty() {
        let state = frontier.pop();
        if is_goal(problem, state) { return solution(problem, state, parents, expanded); }
        expanded += 1;
        for child in successors(problem, state) {
            if child.state !in parents {
                parents[child.state] = state;
                frontier.push(child.state);
            }
        }
    }
    failure(problem, parents, expanded)
}

fn depth_first(problem) {
    let frontier = [problem.start];     // an array is a stack
    let parents = dict();
    let explored = set();
    parents[problem.start] = ();
    while !frontier.is_empty() {
        let state = frontier.pop();
        if state in explored { continue; }
        if is_goal(problem, state) { return solution(problem, state, parents, explored.len); }
        explored.add(state);
        // The first successor goes on the stack last, so that it is tried first.
        for child in reversed(successors(problem, state)) {
            if child.state !in explored {
                parents[child.state] = state;
                frontier.push(child.state);
            }
        }
    }
    failure(problem, parents, explored.len)
}

fn a_star(problem, h) {
    let frontier = heap();
    let parents = dict();
    let reached = dict();               // the least g of each vertex so far
    let expanded = 0;
    let pushed = 0;
    frontier.push([h.call(problem.start), 0, 0], #{ state: problem.start, g: 0 });
    parents[problem.start] = ();
    reached[problem.start] = 0;
    while !frontier.is_empty() {
        let node = frontier.pop();
        if node.g > reached[node.state] { continue; }       // a cheaper path has been found since
        if is_goal(problem, node.state) { return solution(problem, node.state, parents, expanded); }
        expanded += 1;
        for child in successors(problem, node.state) {
            let g = node.g + child.cost;
            if g < reached.get(child.state, INF) {
                reached[child.state] = g;
                parents[child.state] = node.state;
                pushed += 1;
                // The least f = g + h leaves first; among equals the deepest, and then the newest.
                frontier.push([g + h.call(child.state), -g, -pushed], #{ state: child.state, g: g });
            }
        }
    }
    failure(problem, parents, expanded)
}

fn uniform_cost(problem) {
    a_star(problem, |state| 0)
}

fn solution(problem, goal, parents, expanded) {
    let path = [goal];
    while parents[path[-1]] != () { path.push(parents[path[-1]]); }
    result(problem, reversed(path), #{ expanded: expanded, reached: parents.len })
}

fn failure(problem, parents, expanded) {
    result(problem, (), #{ status: "unsolvable", expanded: expanded, reached: parents.len })
}

if ARGS.len > 1 { throw "give one file at most"; }
let corners = load_graph(ARGS.get(0) ?? `${SCRIPT_DIR}/../data/corners.txt`);
let trip = route(corners);

// The built-in A* knows whether the vertices have positions, and whether no edge is shorter than its line.
let has_lines = astar(trip).heuristic != "zero";
let h = |vertex| if has_lines { straight_line(position(corners, vertex), position(corners, trip.goal)) } else { 0 };

let rows = [];
for entry in [
    ["breadth-first", breadth_first(trip), bfs(trip)],
    ["depth-first", depth_first(trip), dfs(trip)],
    ["uniform cost", uniform_cost(trip), ucs(trip)],
    [if has_lines { "A*, straight line" } else { "A*, no heuristic" }, a_star(trip, h), astar(trip, |vertex| h.call(vertex))],
] {
    let mine = entry[1];
    let built_in = entry[2];
    assert_eq([mine.path, mine.expanded, mine.reached], [built_in.path, built_in.expanded, built_in.reached]);
    rows.push([entry[0], mine.steps, mine.cost, mine.expanded, mine.reached, if mine.solved { `${mine.path}` } else { mine.reason }]);
}

print(trip);
print("");
print(table(["search", "jumps", "length", "expanded", "reached", "path"], rows));
print("");
print("Each search found the same path as the built-in one, and counted the same nodes.");
