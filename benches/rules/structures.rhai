// Four kinds of work whose states are maps, strings, or arrays of varying length.

const WAYS = [[0, -1, "up"], [-1, 0, "left"], [1, 0, "right"], [0, 1, "down"]];

fn sokoban() {
    let level = ["#########", "#   #   #", "#       #", "#  # #  #", "#       #", "#   #   #", "#########"];
    let pushes = |s| {
        let next = [];
        for way in global::WAYS {
            let to = [s.at[0] + way[0], s.at[1] + way[1]];
            if level[to[1]][to[0]] == '#' { continue; }
            let boxes = s.boxes;
            let pushed = boxes.index_of(to);
            if pushed >= 0 {
                let beyond = [to[0] + way[0], to[1] + way[1]];
                if level[beyond[1]][beyond[0]] == '#' || beyond in boxes { continue; }
                boxes[pushed] = beyond;
                boxes.sort(|a, b| (a[1] - b[1]) * 100 + a[0] - b[0]);
            }
            next.push(step(#{ at: to, boxes: boxes }, way[2]));
        }
        next
    };
    let start = #{ at: [1, 1], boxes: [[2, 2], [6, 2], [2, 4], [6, 4]] };
    problem(#{ start: start, is_goal: |s| s.boxes == [[1, 1], [7, 1], [1, 5], [7, 5]], successors: pushes })
}

fn all_the_food() {
    let food = [];
    for i in 0..12 { food.push([(i * 5 + 2) % 9, (i * 3 + 1) % 7]); }
    let walks = |s| {
        let next = [];
        for way in global::WAYS {
            let to = [s.at[0] + way[0], s.at[1] + way[1]];
            if to[0] in 0..9 && to[1] in 0..7 {
                next.push(step(#{ at: to, food: s.food.filter(|dot| dot != to) }, way[2]));
            }
        }
        next
    };
    problem(#{ start: #{ at: [0, 0], food: food }, is_goal: |s| s.food.is_empty(), successors: walks })
}

// The words are seeded strings of five of these letters, and the goal is none of them.
fn word_ladder() {
    let letters = "abcdefgh";
    let words = #{};
    for i in 0..20000 {
        let word = "";
        for place in 0..5 { word += letters[random_int(0, 8)]; }
        words[word] = true;
    }
    let changes = |word| {
        let next = [];
        for place in 0..word.len {
            for letter in letters {
                let other = word;
                other[place] = letter;
                if other != word && words.contains(other) { next.push(other); }
            }
        }
        next
    };
    problem(#{ start: "aaaaa", goal: "zzzzz", successors: changes })
}

// Pits 0 to 5 and the store 6 are the first player's.
fn sown(s, pit) {
    let store = if s.turn == 1 { 6 } else { 13 };
    let seeds = s.pits[pit];
    s.pits[pit] = 0;
    while seeds > 0 {
        pit = (pit + 1) % 14;
        if pit != 19 - store { s.pits[pit] += 1; seeds -= 1; }
    }
    if pit == store { return s; }
    if pit in store - 6..store && s.pits[pit] == 1 && s.pits[12 - pit] > 0 {
        s.pits[store] += s.pits[12 - pit] + 1;
        s.pits[pit] = 0;
        s.pits[12 - pit] = 0;
    }
    s.turn = -s.turn;
    s
}

fn kalah() {
    game(#{
        start: #{ pits: [4, 4, 4, 4, 4, 4, 0, 4, 4, 4, 4, 4, 4, 0], turn: 1 },
        turn: |s| s.turn,
        moves: |s| {
            let pits = if s.turn == 1 { [0, 1, 2, 3, 4, 5] } else { [7, 8, 9, 10, 11, 12] };
            pits.filter(|pit| s.pits[pit] > 0)
        },
        play: sown,
        outcome: |s| {
            let sides = [s.pits.extract(0, 6), s.pits.extract(7, 6)].map(|side| side.reduce(|sum, n| sum + n, 0));
            if 0 in sides { sides[0] + s.pits[6] - sides[1] - s.pits[13] }
        },
    })
}

fn lead(pos) { pos.state.pits[6] - pos.state.pits[13] }
