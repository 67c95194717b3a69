// The 8-puzzle, with hill climbing, A* and three heuristics all written out in script, and checked
// against the built-ins.
//
//     heurpad scripts/hw1_from_scratch.rhai [FILE]
//
// Reads FILE, else in.txt, else the bundled data/in.txt. Writes the same out.txt as hw1.rhai.

const MAX_STEPS = 100;

fn CountingTilesOutOfPlace(b, goal) {
    let misplaced_tiles = 0;
    for cell in 0..b.len {
        if b[cell] != 0 && b[cell] != goal[cell] { misplaced_tiles += 1; }
    }
    misplaced_tiles
}

fn DistanceOfTilesOutOfPlace(b, goal) {
    let distance = 0;
    for tile in 1..b.len {
        distance += abs(b.row_of(tile) - goal.row_of(tile)) + abs(b.col_of(tile) - goal.col_of(tile));
    }
    distance
}

/// The distance, plus two moves for each tile that must leave its own row or column to let others pass.
fn DistanceAndLinearConflicts(b, goal) {
    let lines = filled(b.rows + b.cols, []);
    for tile in b {
        if tile == 0 { continue; }
        if b.row_of(tile) == goal.row_of(tile) { lines[b.row_of(tile)].push(goal.col_of(tile)); }
        if b.col_of(tile) == goal.col_of(tile) { lines[b.rows + b.col_of(tile)].push(goal.row_of(tile)); }
    }
    DistanceOfTilesOutOfPlace(b, goal) + 2 * sum(lines.map(|homes| homes.len - longest_rise(homes)))
}

/// The most numbers that are in rising order, neighbours or not.
fn longest_rise(numbers) {
    let ending_at = filled(numbers.len, 1);
    for i in 0..numbers.len {
        for j in 0..i {
            if numbers[j] < numbers[i] { ending_at[i] = max(ending_at[i], ending_at[j] + 1); }
        }
    }
    max(ending_at + [0])
}

/// Steepest descent. At a local minimum it takes a random move and goes on.
fn hill_climbing(problem, h) {
    let about = #{ algorithm: "Steepest-descent hill-climbing", heuristic: h, expanded: 0 };
    if !problem.solvable { return result(problem, (), about + #{ status: "unsolvable" }); }
    let current = problem.start;
    let path = [current];
    while !is_goal(problem, current) {
        if about.expanded == global::MAX_STEPS {
            let reason = `The search used up max_steps = ${global::MAX_STEPS}.`;
            return result(problem, path, about + #{ status: "limit", reason: reason });
        }
        about.expanded += 1;
        let neighbor = lowest(current.neighbors(), h, problem.goal);
        let is_better = h.call(neighbor, problem.goal) < h.call(current, problem.goal);
        current = if is_better { neighbor } else { choice(current.neighbors()) };
        path.push(current);
    }
    result(problem, path, about)
}

/// The board of least estimate. Each of several equal ones is as likely as the others.
fn lowest(boards, h, goal) {
    let best = boards[0];
    let least = INF;
    let ties = 0;
    for b in boards {
        let estimate = h.call(b, goal);
        if estimate < least {
            best = b;
            least = estimate;
            ties = 1;
        } else if estimate == least {
            ties += 1;
            if random_int(0, ties) == 0 { best = b; }
        }
    }
    best
}

fn a_star(problem, h) {
    let about = #{ algorithm: "A*", heuristic: h, expanded: 0 };
    if !problem.solvable { return result(problem, (), about + #{ status: "unsolvable" }); }
    let frontier = heap();
    let reached = dict();       // the least g of each state so far
    let parents = dict();
    let pushed = 0;
    frontier.push([h.call(problem.start, problem.goal), 0, 0], #{ state: problem.start, g: 0 });
    reached[problem.start] = 0;
    while !frontier.is_empty() {
        let node = frontier.pop();
        if node.g > reached[node.state] { continue; }       // a shorter path has been found since
        if is_goal(problem, node.state) { return result(problem, path_to(node.state, parents), about); }
        if node.g == global::MAX_STEPS { continue; }
        about.expanded += 1;
        for child in node.state.neighbors() {
            let g = node.g + 1;
            if g < reached.get(child, INF) {
                reached[child] = g;
                parents[child] = node.state;
                pushed += 1;
                // The least f = g + h leaves first; among equals the deepest, and then the newest.
                frontier.push([g + h.call(child, problem.goal), -g, -pushed], #{ state: child, g: g });
            }
        }
    }
    let reason = `No solution was found within max_steps = ${global::MAX_STEPS}.`;
    result(problem, (), about + #{ status: "limit", reason: reason })
}

fn path_to(state, parents) {
    let path = [state];
    while path[-1] in parents { path.push(parents[path[-1]]); }
    reversed(path)
}

if ARGS.len > 1 { throw "give one input file at most"; }
// Notepad may save in.txt as in.txt.txt; loading in.txt then says so.
let has_input = file_exists("in.txt") || file_exists("in.txt.txt");
let p = load_puzzle(ARGS.get(0) ?? if has_input { "in.txt" } else { `${SCRIPT_DIR}/../data/in.txt` });

let heuristics = [CountingTilesOutOfPlace, DistanceOfTilesOutOfPlace, DistanceAndLinearConflicts];
let built_in = [misplaced, manhattan, linear_conflict];
let seeds = heuristics.map(|h| random_int());
let climbs = [];
let searches = [];
for (h, i) in heuristics {
    // From the same seed the two climbs make the same choices.
    seed(seeds[i]);
    climbs.push(hill_climbing(p, h));
    assert_eq(climbs[i].path, steepest_descent(p, built_in[i], #{ max_steps: MAX_STEPS, escape: true, seed: seeds[i] }).path);

    searches.push(a_star(p, h));
    let expected = astar(p, built_in[i], #{ max_steps: MAX_STEPS });
    assert_eq([searches[i].path, searches[i].expanded], [expected.path, expected.expanded]);
}

let runs = climbs + searches;
save(report(runs) + "\n", "out.txt");
print("The report is in out.txt. Each search took the same path as the built-in one.");
print("");
print(table(
    ["algorithm", "heuristic", "status", "steps", "expanded"],
    runs.map(|run| [run.algorithm, run.heuristic, run.status, run.moves.len, run.expanded]),
));
