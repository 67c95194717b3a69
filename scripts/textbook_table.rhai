// Nodes generated against the length of the solution on the 8-puzzle, beside the textbook's table:
// Russell and Norvig, Artificial Intelligence: A Modern Approach, 4th edition, figure 3.26.
//
//     heurpad scripts/textbook_table.rhai
//
// Writes the plot to textbook_table.svg.

// The depth, then the book's mean nodes for breadth-first search, A* with h1, and A* with h2.
let book = [
    [6, 128, 24, 19], [8, 368, 48, 31], [10, 1033, 116, 48], [12, 2672, 279, 84],
    [14, 6783, 678, 174], [16, 17270, 1683, 364], [18, 41558, 4102, 751], [20, 91493, 9905, 1318],
    [22, 175921, 22955, 2548], [24, 290082, 53039, 5733], [26, 395355, 110372, 10080],
    [28, 463234, 202565, 22055],
];
let names = ["breadth-first", "A*, misplaced (h1)", "A*, Manhattan (h2)"];

let puzzles = [];
for line in book { puzzles += random_puzzles(3, 3, 100, #{ depth: line[0] }); }
let runs = compare(puzzles, [bfs, astar], [misplaced, manhattan], #{ tie_break: "fifo" });
let means = summarize(runs, ["algorithm", "heuristic", "steps"]);

let points = [];
for (name, method) in names {
    let rows = [];
    for (line, i) in book {
        let ours = means[method * book.len + i];
        // Every expansion but the first has one step that leads back to its parent.
        let with_steps_back = ours.mean_generated + ours.mean_expanded - 1;
        let nodes = [ours.mean_generated, with_steps_back].map(|n| round(n).to_int());
        rows.push([ours.steps, nodes[0], round(100 * ours.branching) / 100, nodes[1], line[method + 1]]);
        points.push([ours.steps, with_steps_back, name]);
        points.push([ours.steps, line[method + 1], `${name} in the book`]);
    }
    print(name + "\n");
    print(table(["depth", "generated", "branching", "with steps back", "the book"], rows));
    print("");
}

let title = "Mean nodes generated on the 8-puzzle, steps back included";
let points = table(["length of the solution", "nodes", "search"], points);
save(plot(points, #{ by: "search", log_y: true, title: title }), "textbook_table.svg");
print(`Each figure is a mean over 100 random puzzles of that depth. Our counts differ from the book's:

- heurpad never generates the step back to a node's parent. The book's figures for A* count it, so
  compare them with the column that puts those steps back in.
- The book's breadth-first search tests for the goal when it generates a node, and ours when the
  node leaves the frontier. That is one more level, so with steps back our figure for a depth lies
  between the book's for that depth and for its next.
- Among nodes of equal f, A* here takes the oldest. Its default, the deepest, generates fewer.
- The book drew other puzzles.

The plot is in textbook_table.svg.`);
