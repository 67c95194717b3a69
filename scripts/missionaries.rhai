// Missionaries and cannibals: three of each must cross a river in a boat for two, and cannibals may
// never outnumber missionaries on either bank.
//
//     heurpad scripts/missionaries.rhai
//
// A state says who is still on the near bank, and whether the boat is.

fn is_safe(s) {
    let possible = s.m in 0..=3 && s.c in 0..=3;
    possible && (s.m == 0 || s.m == 3 || s.m == s.c)
}

fn crossings(s) {
    let way = if s.boat { -1 } else { 1 };
    let steps = [];
    for load in [[1, 0], [2, 0], [0, 1], [0, 2], [1, 1]] {
        let next = #{ m: s.m + way * load[0], c: s.c + way * load[1], boat: !s.boat };
        if is_safe(next) { steps.push(step(next, load)); }
    }
    steps
}

let river = problem(#{
    start: #{ m: 3, c: 3, boat: true },
    goal: #{ m: 0, c: 0, boat: false },
    successors: crossings,
});

let run = bfs(river);
print(run);
print("");
print(table(
    ["boat goes", "missionaries", "cannibals"],
    run.moves.map(|load, i| [if i % 2 == 0 { "over" } else { "back" }, load[0], load[1]]),
));
