// A travelling salesman: a short tour by annealing with 2-opt moves.
//
//     heurpad scripts/salesman.rhai                 30 random cities
//     heurpad scripts/salesman.rhai berlin52.tsp    a TSPLIB file, or a plain matrix of distances

fn random_distances(n) {
    let cities = [];
    for i in 0..n { cities.push([random_int(0, 100), random_int(0, 100)]); }
    let rows = [];
    for a in cities { rows.push(cities.map(|b| straight_line(a, b))); }
    rows
}

if ARGS.len > 1 { throw "give one file of distances, or none"; }
let roads = if ARGS.is_empty() { random_distances(30) } else { load_distances(ARGS[0]) };
let n = roads.len;
if n < 3 { throw `a tour needs at least 3 cities, but there are ${n}`; }

let length = |tour| {
    let total = 0.0;
    for i in 0..tour.len { total += roads[tour[i - 1]][tour[i]]; }
    total
};

// A move reverses a stretch of the tour, which swaps two of its roads for two others.
fn stretch(tour) {
    let from = random_int(1, tour.len - 1);
    [from, random_int(from + 2, tour.len + 1)]
}

fn two_opt(tour, ends) {
    let part = tour.extract(ends[0]..ends[1]);
    part.reverse();
    tour.extract(0..ends[0]) + part + tour.extract(ends[1])
}

let change = |tour, ends| {
    let a = tour[ends[0] - 1];
    let b = tour[ends[0]];
    let c = tour[ends[1] - 1];
    let d = tour[ends[1] % tour.len];
    roads[a][c] + roads[b][d] - roads[a][b] - roads[c][d]
};

// The four roads give the change only if each is as long one way as the other.
// For 30 cities, working out the whole length again is quick enough.
let is_symmetric = true;
for a in 0..n { for b in 0..a { if roads[a][b] != roads[b][a] { is_symmetric = false; } } }

let rules = #{ start: roads.map(|row, city| city), value: length };
rules += if is_symmetric && !ARGS.is_empty() {
    #{ random_move: stretch, delta: change, apply: two_opt }
} else {
    #{ random_neighbor: |tour| two_opt(tour, stretch(tour)) }
};
let tours = landscape(rules);

// No tour has length 0, so each search runs until its steps are used up. For a file, annealing
// begins at a temperature near the length of a road in a good tour.
let steps = if ARGS.is_empty() { 10000 } else { min(300 * n * n, 30_000_000) };
let descent = first_choice(tours, #{ max_steps: steps });
let t0 = if ARGS.is_empty() { 15 } else { max(0.5 * descent.value / n, 1e-9) };
let runs = [descent, simulated_annealing(tours, #{ max_steps: steps, t0: t0 })];

let rows = [["as listed", length.call(tours.start)]];
print(table(["tour", "length"], rows + runs.map(|run| [run.algorithm, length.call(run.state)])));
print("");
print(runs[1].state);
