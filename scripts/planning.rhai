// Compares heuristics that are written here with the built-in ones, on a planning task in PDDL.
//
//     heurpad scripts/planning.rhai [DOMAIN PROBLEM]
//
// Without the two paths, a van delivers the parcels of the bundled data/courier_round.pddl.

// For any task: the relaxed plan, with a little more for each goal that is still open.
fn ff_and_goals(state, goal) {
    h_ff(state) + goal.facts().filter(|fact| !state.holds(fact)).len
}

// For the van. Each stray parcel must be unloaded, and loaded first unless it is on board. The van
// must also drive to each other place where that happens.
fn errands(state, goal) {
    let handling = 0;
    let stops = [];
    for fact in goal.facts("at") {
        if !state.holds("at", fact[0], fact[1]) {
            handling += 1;
            stops.push(fact[1]);
        }
    }
    for fact in state.facts("at") {
        if !goal.holds("at", fact[0], fact[1]) {
            handling += 1;
            stops.push(fact[1]);
        }
    }
    handling + goal.objects("place").filter(|place| place in stops && !state.holds("van-at", place)).len
}

if ARGS.len !in [0, 2] { throw "give two paths, the domain's and then the problem's, or none"; }
let files = if ARGS.is_empty() { ["courier", "courier_round"].map(|name| `${SCRIPT_DIR}/../data/${name}.pddl`) } else { ARGS };
let task = load_pddl(files[0], files[1]);
let limits = #{ max_seconds: 10, columns: "estimate" };

print(task);
print("\nAny plan, quickly:");
print(compare(task, greedy, [goal_count, h_add, h_ff, ff_and_goals], limits));

if ARGS.is_empty() {
    print("\nA cheapest plan:");
    print(compare(task, astar, [zero, h_max, lm_cut, errands], limits));
    print("");
    print(check_heuristic(task, errands));
}

let best = solve(task, #{ max_seconds: 10 });
print("");
print(best);
for action in best.moves { print(`    ${action}`); }
