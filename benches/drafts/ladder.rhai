// Word ladders by breadth-first search, in a dictionary of made-up words.
const LETTERS = "abcdefghijkl";

fn neighbours(word, words) {
    let found = [];
    for i in 0..word.len {
        for c in global::LETTERS {
            let other = word.sub_string(0, i) + c + word.sub_string(i + 1);
            if other != word && other in words { found.push(other); }
        }
    }
    found
}

fn ladder(start, goal, words) {
    let frontier = queue([[start]]);
    let seen = set([start]);
    while !frontier.is_empty() {
        let path = frontier.pop();
        if path[-1] == goal { return path; }
        for word in neighbours(path[-1], words) {
            if word !in seen { seen.add(word); frontier.push(path + [word]); }
        }
    }
    []
}

let lot = 3;
let all = [];
for n in 0..20000 {
    let word = "";
    for i in 0..5 { lot = lot * 48271 % 2147483647; word += LETTERS[lot % 12]; }
    all.push(word);
}
let words = set(all);
for n in 0..6 { print(join(ladder(all[2 * n], all[2 * n + 1], words), " -> ")); }
