// Generated problems, and the checks that hold `solve` and `abstraction` to uniform cost search on them.

fn in_order(n) { let a = []; for i in 0..n { a.push(i); } a }
fn moved(s, sources) { sources.map(|i| s[i]) }

fn flips(s) {
    let next = [];
    for n in 2..=s.len { let top = s.extract(0, n); top.reverse(); next.push(step(top + s.extract(n), n)); }
    next
}

fn pancakes(start) { problem(#{ start: start, goal: in_order(start.len), successors: flips }) }

// s[disk] is its peg, and disk 0 is the smallest.
fn transfers(s) {
    let top = [99, 99, 99];
    for disk in range(s.len - 1, -1, -1) { top[s[disk]] = disk; }
    let next = [];
    for a in 0..3 { for b in 0..3 { if top[a] < top[b] { let t = s; t[top[a]] = b; next.push(t); } } }
    next
}

// Three random one-way moves on six items. The bits of `variant` give unequal costs, a move that looks
// at a value, `predecessors`, and items that are alike.
fn generated(variant) {
    let costs = if (variant & 1) == 0 { [1, 1, 1] } else { [choice([0, 1, 3]), 2, choice([0.5, 4])] };
    let moves = costs.map(|cost| shuffled(in_order(6)));
    let undo = moves.map(|sources| in_order(6).map(|place| sources.index_of(place)));
    let goal = if (variant & 8) == 0 { in_order(6) } else { [0, 1, 2, 3, 4, 4] };
    let is_free = (variant & 2) == 0;
    let rules = #{ start: shuffled(goal), goal: goal };
    rules.successors = |s| {
        let next = [];
        for i in 0..3 { if is_free || i > 0 || s[0] != 0 { next.push(step(moved(s, moves[i]), i, costs[i])); } }
        next
    };
    if (variant & 4) != 0 {
        rules.predecessors = |s| {
            let before = [];
            for i in 0..3 { let t = moved(s, undo[i]); if is_free || i > 0 || t[0] != 0 { before.push(step(t, i, costs[i])); } }
            before
        };
    }
    rules
}

fn check_solve(rules) {
    let p = problem(rules);
    let run = solve(p);
    let plain = ucs(p);
    assert_eq([run.status, run.cost], [plain.status, plain.cost]);
    if run.status == "solved" { assert_eq([run.path[0], run.path[-1]], [p.start, p.goal]); }
    plain.expanded > 128
}

// The rules look only at the value 0, which the abstraction keeps.
fn check_abstraction(rules) {
    let merge = |s| s.map(|v| min(v, 2));
    let p = problem(rules);
    let h = abstraction(p, merge);
    let simpler = ucs(problem(rules + #{ start: merge.call(p.start), goal: merge.call(p.goal) }));
    assert_eq(h.call(p.start), simpler.cost ?? INF);
    let other = problem(rules + #{ start: shuffled(p.goal) });
    assert_eq(astar(other, h).cost, ucs(other).cost);
}

// Random one-way moves of three twisted pieces. In form 0 an item says where its piece is, and in the others which
// piece is at its place: by a table, by arithmetic, or by a branch.
fn twisting(form, costs) {
    let places = costs.map(|cost| shuffled(in_order(if form == 0 { 4 } else { 5 })));
    let twists = costs.map(|cost| in_order(5).map(|i| choice([0, 0, 1, 2])));
    let turned = in_order(3).map(|by| in_order(15).map(|v| v - v % 3 + (v + by) % 3));
    let goal = if form == 0 { [0, 3, 6, 9, 9] } else { [0, 3, 6, 6, 6] };
    let successors = |s| in_order(costs.len).map(|m| step(in_order(5).map(|i| {
        let by = twists[m][i];
        if form == 0 { return 3 * places[m][s[i] / 3] + (s[i] + twists[m][s[i] / 3]) % 3; }
        let v = s[places[m][i]];
        if form == 1 { turned[by][v] } else if form == 2 { v - v % 3 + (v + by) % 3 } else if v % 3 + by > 2 { v + by - 3 } else { v + by }
    }), m, costs[m]));
    let start = goal;
    for i in 0..6 { start = choice(successors.call(start)).state; }
    #{ start: start, goal: goal, successors: successors }
}

// Gives the nodes that IDA* generates without pruning and with it.
fn check_pruning(rules, h) {
    let p = problem(rules);
    let plain = ida_star(p, h);
    let pruned = ida_star(p, h, #{ prune: true, compile: "all" });
    assert_eq([plain.cost, pruned.cost, budgeted(p, h, #{ prune: true }).cost], filled(3, ucs(p).cost));
    assert(verify(p, pruned.moves).valid);
    for other in [#{ compile: false }, #{ threads: 2 }, #{ max_steps: 100 }] {
        let run = ida_star(p, h, other + #{ prune: true });
        assert_eq([run.moves, run.expanded, run.generated], [pruned.moves, pruned.expanded, pruned.generated]);
    }
    [plain.generated, pruned.generated]
}
