// A robot among polygons: four searches of the graph of their corners.
//
//     heurpad scripts/navigation.rhai [FILE [FROM TO]]
//
// FILE is a graph or a scene, such as data/yard.txt, and defaults to the bundled data/corners.txt.
// The robot goes from the first vertex to the last, or from the scene's start to its goal, unless
// FROM and TO name two vertices, or two points as x,y.

fn load_map(file) {
    try { return load_scene(file); } catch (as_scene) {
        try { return load_graph(file); } catch (as_graph) {
            throw `this is neither a graph nor a scene\nas a graph: ${as_graph}\nas a scene: ${as_scene}`;
        }
    }
}

fn place(map, text) {
    if type_of(map) == "scene" { return text.split(",").map(|number| parse_float(number)); }
    map.vertices.find(|vertex| `${vertex}` == text) ?? text
}

if ARGS.len !in [0, 1, 3] { throw "give a file, and then both ends or neither"; }
let map = load_map(ARGS.get(0) ?? `${SCRIPT_DIR}/../data/corners.txt`);
let trip = if ARGS.len < 2 { route(map) } else { route(map, place(map, ARGS[1]), place(map, ARGS[2])) };

// The straight line is A*'s standard heuristic wherever it is sure not to overestimate.
let informed = astar(trip);
let guide = if informed.heuristic == "zero" { "no heuristic" } else { "straight line" };

let runs = [
    ["breadth-first", bfs(trip)],
    ["depth-first", dfs(trip)],
    ["uniform cost", ucs(trip)],
    [`A*, ${guide}`, informed],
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
