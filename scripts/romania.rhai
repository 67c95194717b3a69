// From Arad to Bucharest: the map and the table of straight-line distances are those of Russell and
// Norvig, Artificial Intelligence: A Modern Approach, 4th edition, chapter 3.
//
//     heurpad scripts/romania.rhai [CITY]

let roads = graph([
    ["Arad", "Zerind", 75], ["Arad", "Sibiu", 140], ["Arad", "Timisoara", 118],
    ["Zerind", "Oradea", 71], ["Oradea", "Sibiu", 151],
    ["Timisoara", "Lugoj", 111], ["Lugoj", "Mehadia", 70], ["Mehadia", "Drobeta", 75],
    ["Drobeta", "Craiova", 120], ["Craiova", "Rimnicu Vilcea", 146], ["Craiova", "Pitesti", 138],
    ["Sibiu", "Fagaras", 99], ["Sibiu", "Rimnicu Vilcea", 80], ["Rimnicu Vilcea", "Pitesti", 97],
    ["Fagaras", "Bucharest", 211], ["Pitesti", "Bucharest", 101],
    ["Bucharest", "Giurgiu", 90], ["Bucharest", "Urziceni", 85],
    ["Urziceni", "Hirsova", 98], ["Hirsova", "Eforie", 86],
    ["Urziceni", "Vaslui", 142], ["Vaslui", "Iasi", 92], ["Iasi", "Neamt", 87],
]);

let to_bucharest = #{
    Arad: 366, Bucharest: 0, Craiova: 160, Drobeta: 242, Eforie: 161,
    Fagaras: 176, Giurgiu: 77, Hirsova: 151, Iasi: 226, Lugoj: 244,
    Mehadia: 241, Neamt: 234, Oradea: 380, Pitesti: 100, "Rimnicu Vilcea": 193,
    Sibiu: 253, Timisoara: 329, Urziceni: 80, Vaslui: 199, Zerind: 374,
};
let h = |city| to_bucharest[city];

let trip = route(roads, ARGS.get(0) ?? "Arad", "Bucharest");

let rows = [];
for run in [bfs(trip), ucs(trip), greedy(trip, h), astar(trip, h)] {
    let cities = run.path.reduce(|text, city| `${text} > ${city}`, "").sub_string(3);
    rows.push([run.algorithm, run.cost, run.expanded, cities]);
}

print(trip);
print("");
print(table(["search", "cost", "expanded", "path"], rows));
