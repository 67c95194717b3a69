// The experiment of journal-1-files.jsonl. Its heuristic reads weight.txt, which holds `2`.
let weighted = |b, goal| load_json("weight.txt") * manhattan(b, goal);
compare([puzzle("x13425786"), puzzle("152743860")], astar, weighted, #{ journal: "journal-1-files.jsonl" });
