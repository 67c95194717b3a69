// The journal beside this script holds five of its runs, and each table holds all twelve.

fn wrong_rows(b, goal) {
    let n = 0;
    for tile in 1..b.len { if b.row_of(tile) != goal.row_of(tile) { n += 1; } }
    n
}

let weight = 2;
let subjects = [puzzle("724506831"), puzzle("213456780")];
let heuristics = [manhattan, wrong_rows, named("=doubled", |b, goal| weight * misplaced(b, goal))];
let methods = [astar, configured("climb", first_choice, #{ sideways: true, max_steps: 50 })];
let runs = compare(subjects, methods, heuristics, #{ journal: "journal-1.jsonl" });

for file in ["table-1.json", "table-1.csv"] { assert_eq(to_json(load_table(file)), to_json(runs)); }
