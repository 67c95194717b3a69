// Nim: take any number of stones from one heap. Whoever takes the last stone wins.
//
//     heurpad scripts/nim.rhai

fn nim(heaps) {
    game(#{
        start: #{ heaps: heaps, turn: 1 },
        turn: |s| s.turn,
        moves: |s| {
            let moves = [];
            for (size, heap) in s.heaps {
                for take in 1..=size { moves.push(#{ heap: heap, take: take }); }
            }
            moves
        },
        play: |s, chosen| {
            s.heaps[chosen.heap] -= chosen.take;
            s.turn = -s.turn;
            s
        },
        outcome: |s| if s.heaps.all(|size| size == 0) { -s.turn },
    })
}

// Bouton's theorem: the player to move wins unless the heaps' exclusive or is 0.
let rows = [];
for heaps in [[1, 2], [1, 2, 3], [2, 3, 4], [1, 4, 5]] {
    let plain = alpha_beta(nim(heaps));
    let found = alpha_beta(nim(heaps), #{ table: true });
    let nim_sum = heaps.reduce(|sum, size| sum ^ size, 0);
    assert_eq(found.value, if nim_sum == 0 { -1 } else { 1 });
    let best = `take ${found.best_move.take} from heap ${found.best_move.heap}`;
    rows.push([heaps, nim_sum, found.value, best, plain.nodes, found.nodes]);
}
print(table(["heaps", "nim sum", "value", "best move", "nodes", "with a table"], rows));
