// Searches as students write them.

fn with_containers(p, h) {
    let frontier = heap();
    let costs = dict();
    let expanded = 0;
    frontier.push(0, [p.start]);
    costs[p.start] = 0;
    while !frontier.is_empty() {
        let path = frontier.pop();
        if is_goal(p, path[-1]) { return result(p, path, #{ expanded: expanded }); }
        expanded += 1;
        for next in successors(p, path[-1]) {
            let cost = costs[path[-1]] + next.cost;
            if cost < costs.get(next.state, INF) {
                costs[next.state] = cost;
                frontier.push(cost + h.call(next.state, p.goal), path + [next.state]);
            }
        }
    }
}

fn sift_in(entry) {
    let place = this.len;
    this.push(entry);
    while place > 0 && entry[0] < this[(place - 1) / 2][0] {
        this[place] = this[(place - 1) / 2];
        place = (place - 1) / 2;
    }
    this[place] = entry;
}

fn sift_out() {
    let least = this[0];
    let last = this.pop();
    let place = 0;
    while 2 * place + 1 < this.len {
        let child = 2 * place + 1;
        if child + 1 < this.len && this[child + 1][0] < this[child][0] { child += 1; }
        if last[0] <= this[child][0] { break; }
        this[place] = this[child];
        place = child;
    }
    if !this.is_empty() { this[place] = last; }
    least
}

fn with_arrays(p, h) {
    let frontier = [[0, 0, p.start]];
    let costs = #{};
    let expanded = 0;
    costs[p.start.to_string()] = 0;
    while !frontier.is_empty() {
        let entry = frontier.sift_out();
        if entry[2] == p.goal { return [entry[1], expanded]; }
        expanded += 1;
        for next in entry[2].neighbors() {
            let key = next.to_string();
            let cost = entry[1] + 1;
            if cost < (costs.get(key) ?? INF) {
                costs[key] = cost;
                frontier.sift_in([cost + h.call(next, p.goal), cost, next]);
            }
        }
    }
}

fn has_line(cells, mark) {
    for line in [[0, 1], [3, 1], [6, 1], [0, 3], [1, 3], [2, 3], [0, 4], [2, 2]] {
        if cells[line[0]] == mark && cells[line[0] + line[1]] == mark && cells[line[0] + 2 * line[1]] == mark { return true; }
    }
    false
}

// `this` counts the nodes.
fn best_for(mark, cells) {
    this += 1;
    let other = if mark == 'x' { 'o' } else { 'x' };
    if has_line(cells, other) { return -1; }
    if '.' !in cells { return 0; }
    let best = -1;
    for cell in 0..9 {
        if cells[cell] == '.' {
            let next = cells;
            next[cell] = mark;
            best = max(best, -this.best_for(other, next));
        }
    }
    best
}

fn attacks(rows) {
    let pairs = 0;
    for a in 0..8 {
        for b in 0..a {
            if rows[a] == rows[b] || abs(rows[a] - rows[b]) == a - b { pairs += 1; }
        }
    }
    pairs
}

fn anneal(rows, steps) {
    let value = attacks(rows);
    for step in 0..steps {
        if value == 0 { return step; }
        let next = rows;
        next[random_int(0, 8)] = random_int(0, 8);
        let gain = value - attacks(next);
        if gain > 0 || random() < exp(gain / (2.0 * (steps - step) / steps)) {
            rows = next;
            value -= gain;
        }
    }
    steps
}

fn sudoku() {
    "812........36......7..9.2...5...7.......457.....1...3...1....68..85...1..9....4..".to_chars().map(|c| max(0, c.to_int() - 48))
}

fn free_digits(cells, cell) {
    let corner = cell / 27 * 27 + cell % 9 / 3 * 3;
    let taken = [];
    for k in 0..9 { taken += [cells[cell / 9 * 9 + k], cells[9 * k + cell % 9], cells[corner + k / 3 * 9 + k % 3]]; }
    (1..10).filter(|digit| digit !in taken)
}

fn fill_in() {
    let best = ();
    for cell in 0..81 {
        if this[cell] == 0 {
            let digits = free_digits(this, cell);
            if best == () || digits.len < best.digits.len { best = #{ cell: cell, digits: digits }; }
        }
    }
    if best == () { return true; }
    for digit in best.digits {
        this[best.cell] = digit;
        if this.fill_in() { return true; }
    }
    this[best.cell] = 0;
    false
}
