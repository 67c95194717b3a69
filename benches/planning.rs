//! Planning on seeded towers of blocks, against the time that the `pathfinding` crate takes for a node.
//!
//! With `--data FOLDER` it also times competition tasks from `FOLDER/pddl`, and checks their costs.

mod common;

use common::fifteen::yardstick;
use common::{Target, best_of, data_folder, numbers, report, run};
use heurpad::Workbench;

const BLOCKS: &str = r#"
    const DOMAIN = `(define (domain blocks)
        (:predicates (on ?x ?y) (on-table ?x) (clear ?x) (holding ?x) (free))
        (:action lift :parameters (?x) :precondition (and (free) (clear ?x) (on-table ?x))
            :effect (and (holding ?x) (not (free)) (not (clear ?x)) (not (on-table ?x))))
        (:action drop :parameters (?x) :precondition (holding ?x)
            :effect (and (not (holding ?x)) (free) (clear ?x) (on-table ?x)))
        (:action take :parameters (?x ?y) :precondition (and (free) (clear ?x) (on ?x ?y))
            :effect (and (holding ?x) (clear ?y) (not (free)) (not (clear ?x)) (not (on ?x ?y))))
        (:action put :parameters (?x ?y) :precondition (and (holding ?x) (clear ?y))
            :effect (and (not (holding ?x)) (not (clear ?y)) (free) (clear ?x) (on ?x ?y))))`;

    // The blocks in random towers of one height. Only the start says which are clear.
    fn towers(blocks, height, is_start) {
        let order = shuffled(blocks);
        let text = "";
        for (block, i) in order {
            text += if i % height == 0 { `(on-table ${block})` } else { `(on ${block} ${order[i - 1]})` };
            if is_start && ((i + 1) % height == 0 || i + 1 == order.len) { text += `(clear ${block})`; }
        }
        text
    }

    fn blocks_task(n, height) {
        seed(n);
        let blocks = (1..=n).map(|i| `b${i}`);
        pddl(global::DOMAIN, `(define (problem towers) (:objects ${blocks.reduce(|all, b| `${all} ${b}`, "")})
            (:init (free) ${towers(blocks, height, true)}) (:goal (and ${towers(blocks, height, false)})))`)
    }

    // 1 for a block that is held, and 2 for one that must move because of what is under it.
    fn must_move(state, goal) {
        let wanted = #{};
        for fact in goal.facts("on") { wanted[fact[0]] = fact[1]; }
        let total = 0;
        for block in goal.objects() {
            if state.holds("holding", block) { total += 1; continue; }
            let low = block;
            while low in wanted && state.holds("on", low, wanted[low]) { low = wanted[low]; }
            if low in wanted || !state.holds("on-table", low) { total += 2; }
        }
        total
    }
"#;

/// Each is its work, its search of `task`, the blocks and their towers' height, and the most that a
/// reached state may take, in nodes of `pathfinding`'s IDA*.
const SEEDED: [(&str, &str, [u32; 2], f64); 4] = [
    ("uniform cost search", "ucs(task)", [8, 4], 10.0),
    ("A* with lm_cut", "astar(task, lm_cut, #{ max_nodes: 10000 })", [11, 6], 600.0),
    ("greedy with h_ff", "greedy(task, h_ff, #{ max_nodes: 10000 })", [20, 7], 250.0),
    (
        "greedy with a script's heuristic",
        "greedy(task, must_move, #{ max_nodes: 20000 })",
        [69, 8],
        60.0,
    ),
];

/// Each is a task, its heuristic for A*, and its least cost.
const PUBLIC: [(&str, &str, f64); 9] = [
    ("blocks/probBLOCKS-8-0", "zero", 18.0),
    ("gripper/prob06", "zero", 41.0),
    ("logistics00/probLOGISTICS-6-0", "zero", 25.0),
    ("elevators-opt08-strips/p03", "zero", 55.0),
    ("sokoban-opt08-strips/p07", "zero", 15.0),
    ("blocks/probBLOCKS-11-0", "lm_cut", 32.0),
    ("depot/p03", "lm_cut", 27.0),
    ("elevators-opt08-strips/p03", "lm_cut", 55.0),
    ("satellite/p07-pfile7", "lm_cut", 21.0),
];

fn main() {
    let (workbench, yardstick) = (&mut Workbench::new(), yardstick());
    run(workbench, BLOCKS);
    for (work, search, [blocks, height], most) in SEEDED {
        run(workbench, &format!("let task = blocks_task({blocks}, {height});"));
        let (reached, seconds) = best_of(3, || numbers(workbench, &format!("{search}.reached"))[0]);
        let each = seconds / reached;
        let figures = format!("{:.2} us a state; in nodes of pathfinding's IDA*", each * 1e6);
        report(
            &format!("{blocks} blocks, {work}"),
            &figures,
            each / yardstick,
            Target::AtMost(most),
        );
    }
    let Some(folder) = data_folder() else { return };
    for (name, heuristic, cost) in PUBLIC {
        let problem = folder.join("pddl").join(format!("{name}.pddl"));
        let domain = problem.with_file_name("domain.pddl");
        let code = format!("astar(load_pddl({domain:?}, {problem:?}), {heuristic}).cost");
        let (found, seconds) = best_of(1, || numbers(workbench, &code)[0]);
        assert_eq!(found, cost, "{name}");
        println!("{name}, A* with {heuristic}\n    {seconds:.3} s, reading included");
    }
}
