// Colouring the map of Australia, from Russell and Norvig, Artificial Intelligence: A Modern
// Approach, 4th edition, chapter 6. The pictures and the page are saved in the current folder.
//
//     heurpad scripts/australia.rhai

/// A dict keeps the regions in the order given, which is the order in which they are assigned.
fn australia(regions, fixed) {
    let domains = dict();
    for region in regions { domains[region] = fixed.get(region, ["red", "green", "blue"]); }
    let borders = [
        ["WA", "NT"], ["WA", "SA"], ["NT", "SA"], ["NT", "Q"], ["SA", "Q"],
        ["SA", "NSW"], ["SA", "V"], ["Q", "NSW"], ["NSW", "V"],
    ];
    csp(#{ domains: domains, constraints: borders.map(|pair| constraint(pair, |a, b| a != b)) })
}

let regions = ["WA", "NT", "Q", "NSW", "V", "SA", "T"];
let map = australia(regions, #{});

print("1. Backtracking, with the fewest remaining values first, and forward checking.\n");
let run = backtracking(map, #{ variable: "mrv", inference: "forward", trace: true });
print(explain(run));
print("");
print(`In all there are ${solve(map, #{ solutions: "count" }).count} colourings.`);
save(draw(run), "australia.svg");
save(draw(run, #{ tree: true }), "australia_tree.svg");
save(run, "australia.html");

print("\n2. Forward checking after WA = red, Q = green and V = blue.\n");
let first = #{ WA: "red", Q: "green", V: "blue" };
let doomed = backtracking(map, #{
    inference: "forward",
    variable: |region, domains| if region in first { 0 } else { 1 },
    value: |region, colour, domains| if first.get(region) == colour { 0 } else { 1 },
});
let steps = explain(doomed);
print(table(regions, [steps[0], steps[1], steps[2]]));

print("\n3. Arc consistency sees the failure after WA = red and Q = green.\n");
let domains = ac3(australia(regions, #{ WA: ["red"], Q: ["green"] }));
for region in domains { print(`${region}: ${domains[region]}`); }

print("\n4. The values that each method tries, if the regions come in a poor order.\n");
let methods = [
    configured("plain", backtracking),
    configured("forward checking", backtracking, #{ inference: "forward" }),
    configured("arc consistency", backtracking, #{ inference: "arc" }),
    configured("fewest values first", backtracking, #{ variable: "mrv_degree" }),
];
let runs = compare(australia(["WA", "NSW", "T", "V", "Q", "NT", "SA"], #{}), methods);
print(table(["algorithm", "expanded", "generated"], runs.to_array()));
