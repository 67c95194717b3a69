// Two questions that exams often ask, and their answers. The pictures are saved in the current folder.
//
//     heurpad scripts/exam.rhai

print("1. List the order in which A* expands the states, and the frontier at each step.");
print("   Break ties alphabetically.\n");

let roads = graph([
    ["S", "B", 2], ["S", "A", 1], ["A", "C", 4], ["A", "D", 2],
    ["B", "C", 1], ["C", "G", 3], ["D", "G", 6],
], #{ directed: true });
let estimates = #{ S: 5, A: 4, B: 3, C: 3, D: 3, G: 0 };

let run = astar(route(roads, "S", "G"), |state| estimates[state], #{ tie_break: "alphabetical" });
print(explain(run));
save(draw(run, #{ tree: true }), "search_tree.svg");

print("\n2. Which leaves does alpha-beta prune in this tree?\n");

// The tree of Russell and Norvig, Artificial Intelligence: A Modern Approach, 4th edition, chapter 5.
let tree = game_tree([[3, 12, 8], [2, 4, 6], [14, 5, 2]]);
let found = alpha_beta(tree);
print(tree);
print(found);
for moves in found.pruned {
    let pos = tree;
    for chosen in moves { pos = pos.play(chosen); }
    print(`pruned: ${pos.state}, after the moves ${moves}`);
}
save(draw(found), "game_tree.svg");
