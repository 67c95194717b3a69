// A travelling salesman: a short tour of 30 random cities, by annealing with 2-opt moves.
//
//     heurpad scripts/salesman.rhai

let cities = [];
for i in 0..30 { cities.push([random_int(0, 100), random_int(0, 100)]); }

let length = |tour| {
    let total = 0.0;
    for i in 0..tour.len { total += straight_line(cities[tour[i - 1]], cities[tour[i]]); }
    total
};

// Reversing a stretch of the tour swaps two of its roads for two others.
fn two_opt(tour) {
    let from = random_int(1, tour.len - 1);
    let to = random_int(from + 2, tour.len + 1);
    let stretch = tour.extract(from..to);
    stretch.reverse();
    tour.extract(0..from) + stretch + tour.extract(to)
}

let tours = landscape(#{ start: cities.map(|city, i| i), value: length, random_neighbor: two_opt });

// No tour has length 0, so each search runs until its steps are used up.
let runs = [
    first_choice(tours, #{ max_steps: 10000 }),
    simulated_annealing(tours, #{ max_steps: 10000, t0: 15 }),
];
let rows = [["as listed", round(length.call(tours.start))]];
print(table(["tour", "length"], rows + runs.map(|run| [run.algorithm, round(1.0 * run.value)])));
print("");
print(runs[1].state);
