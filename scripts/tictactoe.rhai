// Tic-tac-toe: the value of a position, by minimax and by alpha-beta.
//
//     heurpad scripts/tictactoe.rhai [POSITION [x|o]]
//
// POSITION is nine cells in row order, such as xo..x.... and the last argument says who moves.

let pos = switch ARGS.len {
    0 => tictactoe(),
    1 => tictactoe(ARGS[0]),
    2 => tictactoe(ARGS[0], ARGS[1]),
    _ => throw "give a position and a mover at most; quote a position that has spaces",
};

fn side(player) {
    switch player { 1 => "x", -1 => "o", _ => "none" }
}

let searches = [minimax(pos), alpha_beta(pos)];
assert_eq(searches[0].value, searches[1].value);

print(pos);
print("");
print(`Winner: ${side(winner(pos))}`);
print(if pos.over { "The game is over." } else { `To move: ${side(pos.turn)}` });
print("");
print(table(
    ["algorithm", "value", "best move", "nodes"],
    searches.map(|found| [found.algorithm, found.value, found.best_move, found.nodes]),
));
print("");
print("Value 1 is a win for x, -1 a win for o, and 0 a draw. Cells are 0 to 8, in row order.");
