// A salesman's tour by 2-opt, written outside any function, with a look at the clock.
let lot = 7;
let draw = || { lot = lot * 48271 % 2147483647; lot % 1000 };
let cities = (0..400).map(|i| #{ x: draw.call(), y: draw.call() });
let distance = |a, b| sqrt((cities[a].x - cities[b].x) ** 2 + (cities[a].y - cities[b].y) ** 2);

let tour = (0..cities.len).to_array();
let started = timestamp();
let improved = true;
while improved && started.elapsed < 600 {
    improved = false;
    for i in 0..tour.len - 1 {
        for j in i + 2..tour.len {
            let after = tour[(j + 1) % tour.len];
            let gain = distance.call(tour[i], tour[i + 1]) + distance.call(tour[j], after)
                - distance.call(tour[i], tour[j]) - distance.call(tour[i + 1], after);
            if gain > 1e-9 {
                tour = tour.extract(0, i + 1) + reversed(tour.extract(i + 1..=j)) + tour.extract(j + 1);
                improved = true;
            }
        }
    }
    let length = 0.0;
    for i in 0..tour.len { length += distance.call(tour[i], tour[(i + 1) % tour.len]); }
    print(`length ${fixed(length, 2)}`);
}
