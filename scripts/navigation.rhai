// A robot among polygons: four searches of the graph of their corners.
//
//     heurpad scripts/navigation.rhai [FILE]
//
// The robot goes from the first vertex to the last. FILE defaults to the bundled data/corners.txt.

let trip = route(load_graph(ARGS.get(0) ?? `${SCRIPT_DIR}/../data/corners.txt`));

let runs = [
    ["breadth-first", bfs(trip)],
    ["depth-first", dfs(trip)],
    ["uniform cost", ucs(trip)],
    ["A*, straight line", astar(trip, straight_line)],
];

let fewest_jumps = runs[0][1];
let shortest = runs[2][1];
let rows = [];
for entry in runs {
    let run = entry[1];
    if run.solved { assert(run.steps >= fewest_jumps.steps && run.cost >= shortest.cost - 1e-9); }
    let path = if run.solved { run.path.to_string() } else { run.reason };
    rows.push([entry[0], run.steps, run.cost, run.expanded, run.reached, path]);
}

print(trip);
print("");
print(table(["search", "jumps", "length", "expanded", "reached", "path"], rows));
print("");
print("Nodes visited: a vertex is reached when it is first seen, and expanded when its edges are followed.");
