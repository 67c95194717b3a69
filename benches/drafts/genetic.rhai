// Twelve queens by a genetic algorithm.
let lot = 11;
let below = |n| { lot = lot * 48271 % 2147483647; lot % n };

fn attacks(queens) {
    let total = 0;
    for i in 0..queens.len {
        for j in i + 1..queens.len {
            if queens[i] == queens[j] || abs(queens[i] - queens[j]) == j - i { total += 1; }
        }
    }
    total
}

let n = 12;
let population = (0..200).map(|i| (0..n).map(|j| below.call(n)));
for generation in 0..500 {
    let ranked = sorted(population, attacks);
    if generation % 100 == 0 { print(`generation ${generation}: ${attacks(ranked[0])} attacks, ${ranked[0]}`); }
    population = ranked.extract(0, 10);
    while population.len < 200 {
        let mother = ranked[below.call(60)];
        let father = ranked[below.call(60)];
        let cut = below.call(n);
        let child = mother.extract(0, cut) + father.extract(cut);
        if below.call(10) < 8 { let at = below.call(n); child[at] = below.call(n); }
        population.push(child);
    }
}
