// Six kinds of work whose states are arrays of numbers. plain.rs has the same rules in Rust.

fn in_order(n) { let a = []; for i in 0..n { a.push(i); } a }
fn repeated(n, value) { let a = []; a.pad(n, value); a }

// The end of a random walk from the goal.
fn scrambled(n, successors, steps) {
    let state = in_order(n);
    for i in 0..steps { state = choice(successors.call(state)); }
    state
}

fn flips(stack) {
    let next = [];
    for n in 2..=stack.len {
        let top = stack.extract(0, n);
        top.reverse();
        next.push(top + stack.extract(n));
    }
    next
}

fn gaps(stack) {
    let total = 0;
    for i in 0..stack.len {
        let below = if i + 1 < stack.len { stack[i + 1] } else { stack.len };
        if abs(stack[i] - below) > 1 { total += 1; }
    }
    total
}

fn slides(tiles) {
    let blank = tiles.index_of(0);
    let targets = [
        if blank >= 4 { blank - 4 } else { -1 },
        if blank % 4 > 0 { blank - 1 } else { -1 },
        if blank % 4 < 3 { blank + 1 } else { -1 },
        if blank < 12 { blank + 4 } else { -1 },
    ];
    let next = [];
    for cell in targets {
        if cell >= 0 {
            let moved = tiles;
            moved[blank] = moved[cell];
            moved[cell] = 0;
            next.push(moved);
        }
    }
    next
}

fn distance(tiles) {
    let total = 0;
    for cell in 0..16 {
        let tile = tiles[cell];
        if tile != 0 { total += abs(tile / 4 - cell / 4) + abs(tile % 4 - cell % 4); }
    }
    total
}

fn spins(ring) {
    let n = ring.len;
    let next = [];
    for first in 0..n {
        let spun = ring;
        for i in 0..4 { spun[(first + i) % n] = ring[(first + 3 - i) % n]; }
        next.push(spun);
    }
    next
}

fn breaks(ring) {
    let n = ring.len;
    let total = 0;
    for i in 0..n {
        let gap = abs(ring[i] - ring[(i + 1) % n]);
        if gap != 1 && gap != n - 1 { total += 1; }
    }
    (total + 1) / 2
}

// The state holds the peg of each disk, the smallest first.
fn transfers(pegs) {
    let top = [99, 99, 99, 99];
    for disk in range(pegs.len - 1, -1, -1) { top[pegs[disk]] = disk; }
    let next = [];
    for from in 0..4 {
        for to in 0..4 {
            if top[from] < top[to] {
                let moved = pegs;
                moved[top[from]] = to;
                next.push(moved);
            }
        }
    }
    next
}

fn hanoi(disks) { problem(#{ start: repeated(disks, 0), goal: repeated(disks, 3), successors: transfers }) }

fn random_distances(n) {
    let cities = in_order(n).map(|i| [random_int(0, 1000), random_int(0, 1000)]);
    let rows = [];
    for a in cities { rows.push(cities.map(|b| to_int(straight_line(a, b) + 0.5))); }
    rows
}

fn length_by(table) {
    |tour| {
        let total = 0;
        for i in 0..tour.len { total += table[tour[i - 1]][tour[i]]; }
        total
    }
}

fn stretch(tour) {
    let from = random_int(1, tour.len - 1);
    [from, random_int(from + 2, tour.len + 1)]
}

fn turned(tour, ends) {
    let part = tour.extract(ends[0]..ends[1]);
    part.reverse();
    tour.extract(0..ends[0]) + part + tour.extract(ends[1])
}

fn salesman(table) {
    landscape(#{ start: in_order(table.len), value: length_by(table), random_neighbor: |tour| turned(tour, stretch(tour)) })
}

fn salesman_by_delta(table) {
    let change = |tour, ends| {
        let a = tour[ends[0] - 1];
        let b = tour[ends[0]];
        let c = tour[ends[1] - 1];
        let d = tour[ends[1] % tour.len];
        table[a][c] + table[b][d] - table[a][b] - table[c][d]
    };
    landscape(#{ start: in_order(table.len), value: length_by(table), random_move: stretch, delta: change, apply: turned })
}

// The state is 42 cells from the bottom row up, and then the turn, the winner and the stones played.
fn dropped(s, col) {
    let row = 0;
    while s[row * 7 + col] != 0 { row += 1; }
    let who = s[42];
    s[row * 7 + col] = who;
    for way in [[0, 1], [1, 0], [1, 1], [1, -1]] {
        let line = 1;
        for sign in [1, -1] {
            let r = row + sign * way[0];
            let c = col + sign * way[1];
            while r >= 0 && r < 6 && c >= 0 && c < 7 && s[r * 7 + c] == who {
                line += 1;
                r += sign * way[0];
                c += sign * way[1];
            }
        }
        if line >= 4 { s[43] = who; }
    }
    s[42] = -who;
    s[44] += 1;
    s
}

fn four_in_a_row() {
    let start = repeated(45, 0);
    start[42] = 1;
    game(#{
        start: start,
        turn: |s| s[42],
        moves: |s| [0, 1, 2, 3, 4, 5, 6].filter(|col| s[35 + col] == 0),
        play: dropped,
        outcome: |s| if s[43] != 0 { s[43] } else if s[44] == 42 { 0 },
    })
}

fn middle(pos) {
    let total = 0;
    for row in 0..6 { total += pos[row * 7 + 3]; }
    total
}
