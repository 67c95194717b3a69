// Water jugs: measure 4 litres with a jug of 3 and a jug of 5.
//
//     heurpad scripts/water_jugs.rhai
//
// A state is the litres in each jug. A step costs the water that it moves.

let sizes = [3, 5];

let jugs = problem(#{
    start: [0, 0],
    is_goal: |litres| 4 in litres,
    successors: |litres| {
        let steps = [];
        for (size, jug) in sizes {
            let other = 1 - jug;
            let amount = min(litres[jug], sizes[other] - litres[other]);
            let full = litres;
            let empty = litres;
            let poured = litres;
            full[jug] = size;
            empty[jug] = 0;
            poured[jug] -= amount;
            poured[other] += amount;
            steps.push(step(full, `fill the ${size}`, size - litres[jug]));
            steps.push(step(empty, `empty the ${size}`, litres[jug]));
            steps.push(step(poured, `pour the ${size} into the ${sizes[other]}`, amount));
        }
        steps.filter(|s| s.cost > 0)
    },
});

let run = ucs(jugs);
print(run);
print("");
print(table(["move", "litres"], map(run.moves, |label, i| [label, run.path[i + 1]])));
