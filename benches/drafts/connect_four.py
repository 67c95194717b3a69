INF = 10**15


def window_score(window, piece):
    mine = window.count(piece)
    empty = window.count(".")
    if mine == 4:
        return 1000
    if mine == 3 and empty == 1:
        return 5
    return 2 if mine == 2 and empty == 2 else 0


def evaluate(board):
    score = 0
    for r in range(6):
        for c in range(7):
            for dr, dc in ((0, 1), (1, 0), (1, 1), (1, -1)):
                if r + 3 * dr > 5 or c + 3 * dc > 6 or c + 3 * dc < 0:
                    continue
                window = [board[r + i * dr][c + i * dc] for i in range(4)]
                score += window_score(window, "X") - window_score(window, "O")
    return score


def dropped(board, col, piece):
    board = [row[:] for row in board]
    for r in range(6):
        if board[r][col] == ".":
            board[r][col] = piece
            break
    return board


def minimax(board, depth, alpha, beta, maximizing):
    moves = [c for c in range(7) if board[5][c] == "."]
    if depth == 0 or not moves:
        return None, evaluate(board)
    best = moves[0], -INF if maximizing else INF
    for col in moves:
        child = dropped(board, col, "X" if maximizing else "O")
        value = minimax(child, depth - 1, alpha, beta, not maximizing)[1]
        if (maximizing and value > best[1]) or (not maximizing and value < best[1]):
            best = col, value
        if maximizing:
            alpha = max(alpha, value)
        else:
            beta = min(beta, value)
        if alpha >= beta:
            break
    return best


board = [["."] * 7 for _ in range(6)]
for turn in range(20):
    col, value = minimax(board, 4, -INF, INF, turn % 2 == 0)
    board = dropped(board, col, "X" if turn % 2 == 0 else "O")
    print(f"move {col}, value {value}")
