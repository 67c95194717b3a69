// Rubik's cube as cubies. Each of 8 corners is at 3 * place + twist, and each of 12 edges at 24 + 2 * place + flip.

// For each of the 18 turns, where it takes each of those 48 values.
fn cube_tables() {
    let corners = [[0, 1, 2, 3], [0, 3, 7, 4], [0, 4, 5, 1], [4, 7, 6, 5], [1, 5, 6, 2], [2, 6, 7, 3]];
    let edges = [[0, 1, 2, 3], [0, 11, 4, 8], [1, 8, 5, 9], [4, 7, 6, 5], [2, 9, 6, 10], [3, 10, 7, 11]];
    let tables = [];
    for face in 0..6 {
        let quarter = (0..48).to_array();
        for i in 0..4 {
            let twist = if face % 3 == 0 { 0 } else if (face == 1) == (i % 2 == 0) { 1 } else { 2 };
            let flip = if face % 3 == 2 { 1 } else { 0 };
            for t in 0..3 { quarter[3 * corners[face][i] + t] = 3 * corners[face][(i + 1) % 4] + (t + twist) % 3; }
            for f in 0..2 { quarter[24 + 2 * edges[face][i] + f] = 24 + 2 * edges[face][(i + 1) % 4] + (f + flip) % 2; }
        }
        let half = quarter.map(|v| quarter[v]);
        tables += [quarter, half, half.map(|v| quarter[v])];
    }
    tables
}

fn cube_turns() {
    let tables = cube_tables();
    |cubies| tables.map(|table| cubies.map(|v| table[v]))
}

// A cube that is so many turns from solved, up to 11.
fn cube(depth) {
    let turns = cube_turns();
    let goal = (0..8).map(|c| 3 * c) + (0..12).map(|e| 24 + 2 * e);
    let start = goal;
    for turn in [3, 7, 2, 12, 10, 15, 5, 0, 8, 13, 16].extract(0, depth) { start = turns.call(start)[turn]; }
    problem(#{ start: start, goal: goal, successors: turns })
}
