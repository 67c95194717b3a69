// Connect Four: which of two evaluation functions plays better?
//
//     heurpad scripts/connect_four.rhai
//
// An evaluation is from the first player's side. A cell holds 1 for that player's stone, -1 for the
// other's, and 0 if it is empty.

// Stones near the middle column take part in more lines.
fn centre(pos) {
    let total = 0;
    for cell in 0..pos.len { total += pos[cell] * (3 - abs(cell % pos.cols - 3)); }
    total
}

// The same idea, counted exactly: how many lines of four pass through each cell.
let lines = [
    3, 4,  5,  7,  5, 4, 3,
    4, 6,  8, 10,  8, 6, 4,
    5, 8, 11, 13, 11, 8, 5,
    5, 8, 11, 13, 11, 8, 5,
    4, 6,  8, 10,  8, 6, 4,
    3, 4,  5,  7,  5, 4, 3,
];
let line_count = |pos| {
    let total = 0;
    for cell in 0..pos.len { total += pos[cell] * lines[cell]; }
    total
};

let options = #{ depth: 4, table: true, ordering: true };
let players = [
    configured("centre", alpha_beta, centre, options),
    configured("lines", alpha_beta, line_count, options),
    configured("no evaluation", alpha_beta, options),
];
print(tournament(connect_four(), players, #{ games: 10, opening: 2 }));

// An evaluation guesses; the solver knows.
let pos = connect_four("4453 3526 62");
print("");
print(pos);
print("");
print(alpha_beta(pos, line_count, options));
print(solve(pos));
