// Connect Four against itself, by alpha-beta with a count of windows.
fn window_score(window, piece) {
    let mine = count(window, piece);
    let empty = count(window, '.');
    if mine == 4 { 1000 } else if mine == 3 && empty == 1 { 5 } else if mine == 2 && empty == 2 { 2 } else { 0 }
}

fn evaluate(board) {
    let score = 0;
    for r in 0..6 {
        for c in 0..7 {
            for d in [[0, 1], [1, 0], [1, 1], [1, -1]] {
                if r + 3 * d[0] > 5 || c + 3 * d[1] > 6 || c + 3 * d[1] < 0 { continue; }
                let window = (0..4).map(|i| board[r + i * d[0]][c + i * d[1]]);
                score += window_score(window, 'X') - window_score(window, 'O');
            }
        }
    }
    score
}

fn dropped(board, col, piece) {
    for r in 0..6 {
        if board[r][col] == '.' { board[r][col] = piece; break; }
    }
    board
}

fn minimax(board, depth, alpha, beta, maximizing) {
    let moves = (0..7).filter(|c| board[5][c] == '.');
    if depth == 0 || moves.is_empty() { return [(), evaluate(board)]; }
    let best = [moves[0], if maximizing { -INF } else { INF }];
    for col in moves {
        let value = minimax(dropped(board, col, if maximizing { 'X' } else { 'O' }), depth - 1, alpha, beta, !maximizing)[1];
        if maximizing && value > best[1] || !maximizing && value < best[1] { best = [col, value]; }
        if maximizing { alpha = max(alpha, value); } else { beta = min(beta, value); }
        if alpha >= beta { break; }
    }
    best
}

let board = filled(6, filled(7, '.'));
for turn in 0..20 {
    let best = minimax(board, 4, -INF, INF, turn % 2 == 0);
    board = dropped(board, best[0], if turn % 2 == 0 { 'X' } else { 'O' });
    print(`move ${best[0]}, value ${best[1]}`);
}
