// Twelve problems, landscapes and games, each in a style that students use. `styles` holds a function
// for each, which searches it with the given options.

let styles = [];

// 1. The 8-puzzle as a string, with a map of directions.
fn swap_chars(text, i, j) {
    let c = text[i];
    text[i] = text[j];
    text[j] = c;
    text
}
let offsets = #{ up: -3, down: 3, left: -1, right: 1 };
let eight = problem(#{
    start: "4127_3856",
    goal: "12345678_",
    successors: |s| {
        let blank = s.index_of("_");
        let out = [];
        for way in offsets.keys() {
            let to = blank + offsets[way];
            if to < 0 || to > 8 || way == "left" && blank % 3 == 0 || way == "right" && blank % 3 == 2 { continue; }
            out.push(step(swap_chars(s, blank, to), way));
        }
        out
    },
});
styles.push(|options| astar(eight, |s, goal| (0..9).filter(|i| s[i] != '_' && s[i] != goal[i]).len, options));

// 2. A word ladder, with a map as the set of words.
let words = #{};
for word in "cold cord card ward warm word worm wold bold bolt boat coat cart wart corm".split(" ") { words[word] = true; }
let ladder = problem(#{
    start: "cold",
    goal: "warm",
    successors: |word| {
        let next = [];
        for i in 0..word.len {
            for letter in "abcdilmortw" {
                let other = word.sub_string(0, i) + letter + word.sub_string(i + 1);
                if other != word && other in words { next += other; }
            }
        }
        next
    },
});
styles.push(|options| bfs(ladder, options));

// 3. Eating all the food in a maze.
let maze = ["#######", "#. #  #", "#   #.#", "# #   #", "#.  # #", "#######"];
let hungry = problem(#{
    start: #{ at: [2, 2], food: [[1, 1], [2, 5], [4, 1]] },
    is_goal: |s| s.food.is_empty(),
    successors: |s| {
        let out = [];
        for d in [["N", -1, 0], ["S", 1, 0], ["W", 0, -1], ["E", 0, 1]] {
            let at = [s.at[0] + d[1], s.at[1] + d[2]];
            if maze[at[0]][at[1]] != '#' { out.push(step(#{ at: at, food: s.food.filter(|f| f != at) }, d[0])); }
        }
        out
    },
});
fn farthest_food(s) {
    let most = 0;
    for f in s.food { most = max(most, abs(f[0] - s.at[0]) + abs(f[1] - s.at[1])); }
    most
}
styles.push(|options| astar(hungry, farthest_food, options));

// 4. Roads as a map of maps, and towns as names.
let roads = #{
    Ash: #{ Birch: 7, Cedar: 9, Fir: 14 }, Birch: #{ Ash: 7, Cedar: 10, Dale: 15 },
    Cedar: #{ Ash: 9, Birch: 10, Dale: 11, Fir: 2.5 }, Dale: #{ Birch: 15, Cedar: 11, Elm: 6 },
    Elm: #{ Dale: 6, Fir: 9 }, Fir: #{ Ash: 14, Cedar: 2.5, Elm: 9 },
};
let guesses = #{ Ash: 18, Birch: 17, Cedar: 11, Dale: 6, Elm: 0, Fir: 9 };
let trip = problem(#{
    start: "Ash",
    goal: "Elm",
    successors: |town| {
        let near = roads[town];
        let out = [];
        for name in near.keys() { out.push(step(name, `${town} to ${name}`, near[name])); }
        out
    },
});
styles.push(|options| astar(trip, |town| guesses[town], options));

// 5. The farmer, the wolf, the goat and the cabbage, each with the name of its bank.
fn other(bank) { if bank == "left" { "right" } else { "left" } }
fn is_safe() { this.goat == this.farmer || this.goat != this.wolf && this.goat != this.cabbage }
let farmer = problem(#{
    start: #{ farmer: "left", wolf: "left", goat: "left", cabbage: "left" },
    is_goal: |s| s.values().all(|bank| bank == "right"),
    successors: |s| {
        let out = [];
        for item in s.keys() {
            if s[item] != s.farmer { continue; }
            let next = s;
            next.farmer = other(s.farmer);
            next[item] = next.farmer;
            if next.is_safe() { out.push(step(next, "take the " + item)); }
        }
        out
    },
});
styles.push(|options| bfs(farmer, options));

// 6. The blocks world: stacks of names, and a hand that may be empty.
let blocks = problem(#{
    start: #{ stacks: [["C", "A"], ["B"], []], hand: () },
    is_goal: |s| ["A", "B", "C"] in s.stacks,
    successors: |s| {
        let out = [];
        for (stack, i) in s.stacks {
            let next = s;
            if s.hand != () {
                next.stacks[i].push(s.hand);
                next.hand = ();
                out.push(step(next, `put ${s.hand} on ${stack.get(-1) ?? "the table"}`));
            } else if stack.len() > 0 {
                next.hand = next.stacks[i].pop();
                out.push(step(next, `lift ${next.hand}`));
            }
        }
        out
    },
});
styles.push(|options| bfs(blocks, options));

// 7. The bridge and the torch: people move between sorted lists.
fn crossed(s, group) {
    let from = if s[2] { 0 } else { 1 };
    s[from].retain(|person| person !in group);
    s[1 - from] += group;
    s[1 - from].sort(|a, b| a - b);
    s[2] = !s[2];
    step(s, group, max(group))
}
let bridge = problem(#{
    start: [[1, 2, 5, 10], [], true],
    is_goal: |s| s[0] == [],
    successors: |s| {
        let here = if s[2] { s[0] } else { s[1] };
        let out = [];
        for (a, i) in here {
            out.push(crossed(s, [a]));
            for b in here.extract(i + 1) { out.push(crossed(s, [a, b])); }
        }
        out
    },
});
styles.push(|options| ucs(bridge, options));

// 8. Queens as a landscape, made anew for each neighbour.
let placements = landscape(#{
    start: queens([0, 0, 1, 3, 3, 5]),
    value: |q| attack_score(q),
    neighbors: |q| {
        let all = [];
        for column in 0..q.len {
            for row in 0..q.len {
                let rows = q.to_array();
                if rows[column] == row { continue; }
                rows[column] = row;
                all.push(queens(rows));
            }
        }
        all
    },
});
styles.push(|options| steepest_descent(placements, options));

// 9. A knapsack, as bools beside a table of records.
let items = [#{ weight: 5, worth: 10.5 }, #{ weight: 4, worth: 40 }, #{ weight: 6, worth: 30 }, #{ weight: 3, worth: 50 }, #{ weight: 2, worth: 9 }];
let knapsack = landscape(#{
    start: filled(items.len, false),
    value: |chosen| {
        let taken = items.filter(|item, i| chosen[i]);
        if sum(taken.map(|item| item.weight)) > 10 { 200 } else { 150 - taken.reduce(|total, item| total + item.worth, 0) }
    },
    random_neighbor: |chosen| {
        let i = random_int(0, chosen.len);
        chosen[i] = !chosen[i];
        if random() < 0.2 { shuffled(chosen) } else { chosen }
    },
});
styles.push(|options| simulated_annealing(knapsack, options + #{ max_steps: 60, t0: 20, seed: 1 }));

// 10. Tic-tac-toe on rows of strings.
const LINES = [[0, 1, 2], [3, 4, 5], [6, 7, 8], [0, 3, 6], [1, 4, 7], [2, 5, 8], [0, 4, 8], [2, 4, 6]];
fn won_by(grid) {
    for line in global::LINES {
        let marks = line.map(|cell| grid[cell / 3][cell % 3]);
        if marks[0] != " " && marks[0] == marks[1] && marks[1] == marks[2] { return marks[0]; }
    }
}
let noughts = game(#{
    start: #{ grid: [["X", "O", " "], [" ", "X", " "], [" ", " ", "O"]], player: "X" },
    turn: |s| if s.player == "X" { 1 } else { -1 },
    moves: |s| {
        let free = [];
        for r in 0..3 { for c in 0..3 { if s.grid[r][c] == " " { free.push([r, c]); } } }
        free
    },
    play: |s, at| {
        s.grid[at[0]][at[1]] = s.player;
        s.player = switch s.player { "X" => "O", _ => "X" };
        s
    },
    outcome: |s| switch won_by(s.grid) {
        "X" => 1,
        "O" => -1,
        _ => if !s.grid.some(|row| " " in row) { 0 },
    },
});
styles.push(|options| alpha_beta(noughts, options));

// 11. Kalah, in which a player may move twice running. Pits 3 and 7 are the stores.
fn sow(s, pit) {
    let store = if s.turn == 1 { 3 } else { 7 };
    let seeds = s.pits[pit];
    s.pits[pit] = 0;
    while seeds > 0 {
        pit = (pit + 1) % 8;
        if pit == 10 - store { continue; }
        s.pits[pit] += 1;
        seeds -= 1;
    }
    if pit != store { s.turn *= -1; }
    s
}
let kalah = game(#{
    start: #{ pits: [2, 2, 2, 0, 2, 2, 2, 0], turn: 1 },
    turn: |s| s.turn,
    moves: |s| { let pits = s.pits; (if s.turn == 1 { 0..3 } else { 4..7 }).filter(|pit| pits[pit] > 0) },
    play: sow,
    outcome: |s| {
        let sides = [s.pits.extract(0..4), s.pits.extract(4..8)];
        if sides.some(|side| sum(side) == side[-1]) { sign(sum(sides[0]) - sum(sides[1])) }
    },
});
styles.push(|options| alpha_beta(kalah, |pos| pos.state.pits[3] - pos.state.pits[7] + pos.turn * pos.moves.len / 10.0, options + #{ depth: 4 }));

// 12. Kayles: rows of pins that split, and moves that are maps.
let kayles = game(#{
    start: #{ rows: [4, 1], first: true },
    turn: |s| if s.first { 1 } else { -1 },
    moves: |s| {
        let moves = [];
        for (pins, row) in s.rows {
            for take in 1..=min(2, pins) {
                for left in 0..=(pins - take) / 2 { moves.push(#{ row: row, take: take, left: left }); }
            }
        }
        moves
    },
    play: |s, shot| {
        let pins = s.rows.remove(shot.row);
        for part in [shot.left, pins - shot.take - shot.left] { if part > 0 { s.rows.insert(0, part); } }
        #{ rows: sorted(s.rows), first: !s.first }
    },
    outcome: |s| if s.rows.is_empty() { if s.first { -1 } else { 1 } },
});
styles.push(|options| alpha_beta(kayles, options));
