//! Holds the reader, the grounding and the heuristics to the plain meaning of generated tasks.

mod generated;

use std::collections::{BTreeMap, HashMap};
use std::path::Path;
use std::sync::Arc;

use generated::{Facts, Generated, Tree, generate};
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

use crate::domains::planning::{Estimate, Model, Planning, State, Task};
use crate::formats::Parsed;
use crate::search::path::{FromFn, Problem, TieBreak, astar, preferred_greedy};
use crate::search::{Limits, Monitor, Rng};

const SEEDS: u64 = 150;
const MAX_STATES: usize = 100;

fn monitor() -> Monitor<'static> {
    Monitor::new(Limits::default(), &())
}

fn parse(domain: &str, problem: &str) -> Parsed<Model> {
    super::parse((domain, Path::new("d")), (problem, Path::new("p")), &mut Vec::new())
}

fn ground(generated: &Generated) -> Planning {
    let model = parse(&generated.domain, &generated.problem).unwrap();
    Planning::new(Arc::new(Task::ground(Arc::new(model), &mut monitor()).unwrap()))
}

fn facts_of(task: &Task, state: &State) -> Facts {
    let mut facts = Vec::new();
    for predicate in 0..task.model.predicates.len() as u32 {
        task.true_facts(predicate, state.words(), &mut facts);
    }
    facts.into_iter().map(|fact| task.fact_name(fact)).collect()
}

/// The states nearest the start, and their true costs to the goal if those are all the states.
fn explore(problem: &Planning) -> (Vec<State>, Option<Vec<f64>>) {
    let (mut states, mut links, mut next) = (vec![problem.start()], Vec::new(), 0);
    while next < states.len() {
        if states.len() > MAX_STATES {
            return (states, None);
        }
        let from = states[next].clone();
        let keep = |action, state| {
            let to = states.iter().position(|known| *known == state).unwrap_or(states.len());
            states.extend((to == states.len()).then_some(state));
            links.push((next, to, problem.cost(action)));
        };
        problem.successors(&from, None, keep).unwrap();
        next += 1;
    }
    let at_goal = |state| if problem.is_goal(state).unwrap() { 0.0 } else { f64::INFINITY };
    let mut costs: Vec<f64> = states.iter().map(at_goal).collect();
    while let Some(&(from, to, cost)) = links.iter().find(|it| costs[it.1] + it.2 < costs[it.0]) {
        costs[from] = costs[to] + cost;
    }
    (states, Some(costs))
}

#[test]
fn grounding_agrees_with_a_plain_evaluation() {
    let (mut moves, mut with_fields) = (0, 0);
    for seed in 0..SEEDS {
        let generated = generate(seed, seed as usize % 3);
        let problem = ground(&generated);
        let task = &problem.task;
        with_fields += usize::from(task.places.iter().any(|place| place.mask.count_ones() > 1));
        assert_eq!(facts_of(task, &problem.start()), generated.start, "{seed}");
        for state in explore(&problem).0.iter().step_by(3) {
            let facts = facts_of(task, state);
            assert_eq!(problem.is_goal(state).unwrap(), generated.goal.holds(&facts), "{seed}");
            let (mut found, mut expected) = (BTreeMap::new(), BTreeMap::new());
            let keep = |action, next| {
                let outcome = (facts_of(task, &next), problem.cost(action));
                assert!(found.insert(task.action_name(action), outcome).is_none(), "{seed}");
            };
            problem.successors(state, None, keep).unwrap();
            for action in &generated.actions {
                let applies = action.precondition.holds(&facts);
                let reason = task.why_not_applicable(&action.name, state, &mut monitor()).unwrap();
                assert_eq!(reason.is_none(), applies, "{seed}: {reason:?}");
                if applies {
                    expected.insert(action.name.clone(), (action.result(&facts), action.cost));
                }
            }
            assert_eq!(found, expected, "{seed}");
            moves += found.len();
        }
    }
    assert!(moves > 5000 && with_fields > 20, "{moves} moves, {with_fields} tasks with fields");
}

/// The fixed point that defines h^max and h^add, for conditions that are lists of literals.
fn by_definition(generated: &Generated, state: &Facts, combine: fn(f64, f64) -> f64) -> f64 {
    let mut costs: HashMap<String, f64> = HashMap::new();
    let cost_of = |condition: &Tree, costs: &HashMap<String, f64>| {
        let unmet = condition.parts().into_iter().filter(|literal| !literal.holds(state));
        let unmet: Facts = unmet.map(|literal| literal.text()).collect();
        unmet.iter().map(|it| costs.get(it).copied().unwrap_or(f64::INFINITY)).fold(0.0, combine)
    };
    loop {
        let before = costs.clone();
        for action in &generated.actions {
            let cost = action.cost + cost_of(&action.precondition, &costs);
            let mut changes = Default::default();
            action.effect.gather(state, &mut changes);
            let [deleted, added] = &changes;
            let negations = deleted.difference(added).map(|fact| format!("(not {fact})"));
            for literal in negations.chain(added.clone()) {
                let known = costs.entry(literal).or_insert(cost);
                *known = known.min(cost);
            }
        }
        if costs == before {
            return cost_of(&generated.goal, &costs);
        }
    }
}

#[test]
fn h_max_and_h_add_meet_their_definitions() {
    let mut differing = 0;
    for seed in 0..SEEDS {
        let generated = generate(seed, 0);
        let problem = ground(&generated);
        for state in explore(&problem).0.iter().step_by(2) {
            let facts = facts_of(&problem.task, state);
            let found = [Estimate::Max, Estimate::Add].map(|h| h.of(&problem.task, state.words()));
            let defined = [f64::max, |a, b| a + b].map(|it| by_definition(&generated, &facts, it));
            assert_eq!(found, defined, "{seed}");
            differing += usize::from(found[0] != found[1]);
        }
    }
    assert!(differing > 20, "{differing}");
}

#[test]
fn the_heuristics_are_ordered_and_the_searches_find_the_true_cost() {
    let (mut solved, mut above_h_max) = (0, 0);
    for seed in 0..4 * SEEDS {
        let problem = ground(&generate(seed, seed as usize % 3));
        let (task, (states, Some(costs))) = (&problem.task, explore(&problem)) else { continue };
        let best = match Estimate::LandmarkCut.obstacle(task) {
            Some(_) => Estimate::Max,
            None => Estimate::LandmarkCut,
        };
        for (state, &cost) in states.iter().zip(&costs) {
            let [max, cut, ff, add] = [Estimate::Max, best, Estimate::RelaxedPlan, Estimate::Add]
                .map(|h| h.of(task, state.words()));
            assert!(max <= cut && cut <= cost, "{seed}: {max}, {cut}, {cost}");
            assert!(
                ff <= add && (cut <= ff || best == Estimate::Max),
                "{seed}: {cut}, {ff}, {add}"
            );
            let unmet = Estimate::GoalCount.of(task, state.words());
            assert_eq!(unmet == 0.0, problem.is_goal(state).unwrap(), "{seed}");
            above_h_max += usize::from(cut > max);
        }
        let (pruned, h) = (problem.pruned(), FromFn(|it: &State| Ok(best.of(task, it.words()))));
        let [wide, narrow] = &mut [monitor(), monitor()];
        let path = astar(&pruned, &h, TieBreak::Deepest, true, wide).ok();
        assert_eq!(path.as_ref().map_or(f64::INFINITY, |it| it.cost(&pruned)), costs[0], "{seed}");
        if let Some(same) = pruned.narrow_astar(&h, TieBreak::Deepest, true, narrow) {
            assert_eq!(same.ok().map(|it| it.actions), path.map(|it| it.actions), "{seed}");
            assert_eq!(narrow.counts, wide.counts, "{seed}");
        }
        assert_eq!(
            preferred_greedy(&pruned, &mut monitor()).is_ok(),
            costs[0].is_finite(),
            "{seed}"
        );
        solved += usize::from(costs[0].is_finite() && costs[0] > 0.0);
    }
    assert!(solved > 50 && above_h_max > 50, "{solved} solved, {above_h_max} above h_max");
}

/// To fuzz for longer, set `PDDL_MUTATIONS` to the number of files to try.
#[test]
fn a_damaged_file_is_read_or_refused_without_a_panic() {
    const WORDS: [&str; 22] = [
        "(",
        ")",
        "()",
        "-",
        "?",
        "?v0",
        "é",
        ";",
        "\r",
        "and",
        "not",
        "forall",
        "when",
        "either",
        "=",
        ":effect",
        ":action",
        "(:init",
        "1e400",
        "-1",
        "object",
        "(at 1 (p))",
    ];
    let rounds = std::env::var("PDDL_MUTATIONS").map_or(1500, |it| it.parse().unwrap());
    let (mut rng, mut read) = (Rng::seed_from_u64(1), 0);
    for round in 0..rounds {
        let Generated { domain, problem, .. } = generate(round / 10, 2);
        let mut texts = [domain, problem].map(|it| it.replace('(', " ( ").replace(')', " ) "));
        let text = &mut texts[usize::from(rng.random_bool(0.3))];
        let mut words: Vec<&str> = text.split(' ').filter(|word| !word.is_empty()).collect();
        for _ in 0..rng.random_range(1..3) {
            let [at, other] = [(); 2].map(|()| rng.random_range(0..words.len()));
            match rng.random_range(0..5) {
                0 => _ = words.remove(at),
                1 => words.swap(at, other),
                2 => words[at] = words[other],
                3 => words[at] = WORDS.choose(&mut rng).unwrap(),
                _ => words.insert(at, WORDS.choose(&mut rng).unwrap()),
            }
        }
        *text = words.join(" ");
        match parse(&texts[0], &texts[1]) {
            Ok(model) => {
                let task = Arc::new(Task::ground(Arc::new(model), &mut monitor()).unwrap());
                let limits = Limits { nodes: Some(20), ..Limits::default() };
                let _ = preferred_greedy(&Planning::new(task), &mut Monitor::new(limits, &()));
                read += 1;
            }
            Err(error) => assert!(error.to_string().starts_with(['d', 'p']), "{error}"),
        }
    }
    assert!(read > rounds / 100 && read < rounds / 2, "{read}");
}
