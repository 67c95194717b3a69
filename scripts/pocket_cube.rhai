// The 2x2x2 cube, solved in the fewest turns with no heuristic. The rules only move stickers about.
// `solve` proves that, and derives the rest.
//
//     heurpad scripts/pocket_cube.rhai "R U2 F' R2 U"

// A state has four stickers for each face, row by row: up, right, front, down, left, back. A quarter turn
// moves the stickers along three cycles. Three faces are enough, since one corner may stay where it is.
let cycles = #{
    U: [[0, 1, 3, 2], [8, 16, 20, 4], [9, 17, 21, 5]],
    R: [[4, 5, 7, 6], [9, 1, 22, 13], [11, 3, 20, 15]],
    F: [[8, 9, 11, 10], [2, 4, 13, 19], [3, 6, 12, 17]],
};

// For each turn, the place from which each sticker comes.
let turns = [];
for face in cycles.keys() {
    for quarters in 1..=3 {
        let sources = [];
        for place in 0..24 { sources.push(place); }
        for cycle in cycles[face] {
            for i in 0..4 { sources[cycle[(i + quarters) % 4]] = cycle[i]; }
        }
        turns.push(#{ name: face + ["", "2", "'"][quarters - 1], sources: sources });
    }
}

fn turned(cube, turn) { turn.sources.map(|place| cube[place]) }

let solved = "WWWWRRRRGGGGYYYYOOOOBBBB".to_chars();
let scramble = if ARGS.is_empty() { "F U' R2 F' U R' F2 U2 R F' U R2 U' F R' U2 F2 R" } else { ARGS[0] };
let start = solved;
for name in scramble.split() {
    let turn = turns.find(|turn| turn.name == name);
    if turn == () { throw `${name} is not one of the turns ${turns.map(|turn| turn.name)}`; }
    start = turned(start, turn);
}

let run = solve(problem(#{
    start: start,
    goal: solved,
    successors: |cube| turns.map(|turn| step(turned(cube, turn), turn.name)),
}));
print(`Scramble: ${scramble}`);
print(`Solution:${run.moves.reduce(|text, name| `${text} ${name}`, "")}`);
print(`No solution has fewer than these ${run.steps} turns.`);
