//! Holds ranked tables to hashed ones, and pruned sequences to all sequences, on generated rules.

use std::collections::BTreeSet;

use rand::seq::{IndexedRandom, SliceRandom};
use rand::{RngExt, SeedableRng};

use super::*;
use crate::search::{Limits, Monitor, Rng, Searched, Stop};

type State = Vec<i64>;
type Next<'a> = dyn Fn(&[i64]) -> Vec<(State, f64)> + Sync + 'a;

fn monitor() -> Monitor<'static> {
    Monitor::new(Limits::default(), &())
}

fn bytes(state: &[i64]) -> Vec<u8> {
    state.iter().map(|&n| n as u8).collect()
}

fn read<'n>(state: &[u8], buffer: &'n mut [i64; MAX_NUMBERS]) -> Option<&'n [i64]> {
    buffer.iter_mut().zip(state).for_each(|(n, &byte)| *n = (byte as i8).into());
    Some(&buffer[..state.len()])
}

/// Every state that the roots can reach, with its distance to the nearest goal, by storing them all.
fn hashed(next: &Next, roots: &[&[i64]], is_goal: &dyn Fn(&[i64]) -> bool) -> Vec<(State, f64)> {
    let (monitor, mut states, mut steps) =
        (&mut monitor(), ByteSet::default(), StepGraph::default());
    roots.iter().for_each(|root| _ = states.insert(&bytes(root), monitor));
    let mut all: Vec<State> = Vec::new();
    while all.len() < states.len() {
        let state = read(states.get(all.len()), &mut [0; _]).unwrap().to_vec();
        for (other, cost) in next(&state) {
            steps.add(states.insert(&bytes(&other), monitor).unwrap().0, cost, monitor).unwrap();
        }
        steps.end_state(monitor).unwrap();
        all.push(state);
    }
    let goals: Vec<usize> = (0..all.len()).filter(|&it| is_goal(&all[it])).collect();
    let distances = steps.reversed(monitor).unwrap().distances(&goals, monitor).unwrap();
    all.into_iter().zip(distances).collect()
}

/// The table must have just these distances, and so must a copy that is made from its parts.
fn check_table(table: &Distances, expected: &[(State, f64)]) {
    let (description, words) = table.parts().unwrap();
    let copy = Distances::of_parts(&description, words.collect(), read).unwrap();
    for (state, distance) in expected {
        assert_eq!([table.get(&bytes(state)), copy.get_numbers(state)], [Some(*distance); 2]);
    }
    assert_eq!(copy.states, expected.iter().filter(|it| it.1.is_finite()).count());
}

/// Its cost, and each place's source and table.
type Move = (f64, Vec<(usize, Vec<i64>)>);

/// Moves that take each item from a fixed place, and through a fixed table.
struct Puzzle {
    goal: State,
    moves: Vec<Move>,
    has_tables: bool,
}

fn shuffled(len: usize, rng: &mut Rng) -> Vec<usize> {
    let (mut order, moved) = (Vec::from_iter(0..len), rng.random_range(2..=len));
    order[..moved].shuffle(rng);
    let turn = rng.random_range(0..len);
    (0..len).map(|place| (order[(place + turn) % len] + len - turn) % len).collect()
}

impl Puzzle {
    fn generated(seed: u64) -> Self {
        let rng = &mut Rng::seed_from_u64(seed);
        let goal: State = match seed % 6 {
            0 => (0..6).collect(),
            1 => vec![0, 1, 2, 3, 3, 3, 3],
            2 => vec![0, 0, 1, 1, 2, 2, 3],
            3 => vec![0, 3, 6],
            4 => vec![0, 3, 6, 9],
            _ => vec![0, 3, 6, 6],
        };
        let twisted = |v: usize, to: usize, by: usize| (3 * to + (v + by) % 3) as i64;
        let one = |rng: &mut Rng| {
            let (order, cells) = (shuffled(goal.len(), rng), shuffled(4, rng));
            let twists: Vec<usize> = (0..7).map(|_| rng.random_range(0..5) / 3).collect();
            let item = |place: usize| match seed % 6 {
                0..3 => (order[place], (0..12).collect()),
                // An item is where its cubie is, or else which cubie is there.
                3 => (place, (0..12).map(|v| twisted(v, cells[v / 3], twists[v / 3])).collect()),
                _ => (order[place], (0..12).map(|v| twisted(v, v / 3, twists[place])).collect()),
            };
            let costs: &[f64] =
                [&[1.0][..], &[1.0, 2.0, 3.0], &[0.0, 0.1, 0.7]][seed as usize / 6 % 3];
            (*costs.choose(rng).unwrap(), (0..goal.len()).map(item).collect())
        };
        let moves = (0..rng.random_range(1..5)).map(|_| one(rng)).collect();
        Self { goal, moves, has_tables: seed % 6 >= 3 }
    }

    fn next(&self, state: &[i64]) -> Vec<(State, f64)> {
        let item = |(source, table): &(usize, Vec<i64>)| table[state[*source] as usize];
        self.moves.iter().map(|(cost, items)| (items.iter().map(item).collect(), *cost)).collect()
    }

    fn proved(&self, roots: &[&[i64]]) -> Moves {
        if !self.has_tables {
            let sources = |items: &[(usize, _)]| items.iter().map(|it| it.0 as u8).collect();
            let moves = self.moves.iter().map(|(cost, items)| (sources(items), *cost));
            return Moves::new(self.goal.len(), moves.collect()).unwrap();
        }
        let trace = &mut |sample: &[i64]| {
            let traced = |((state, cost), (_, items)): ((State, f64), &Move)| Traced {
                items: state.into_iter().zip(items.iter().map(|it| Some(it.0))).collect(),
                cost,
            };
            Some(self.next(sample).into_iter().zip(&self.moves).map(traced).collect())
        };
        let mut values = Values::of(roots).unwrap();
        Moves::of_maps(&ItemMap::learn(&mut values, true, trace).unwrap(), &values).unwrap()
    }

    /// A state that may or may not reach the goal.
    fn scrambled(&self, rng: &mut Rng) -> State {
        let mut state = self.goal.clone();
        if rng.random() {
            state.shuffle(rng);
        }
        (0..30).fold(state, |state, _| self.next(&state).choose(rng).unwrap().0.clone())
    }
}

#[test]
fn a_table_of_moves_has_the_distances_of_a_hashed_one() {
    let (mut built, rng) = ([0; 6], &mut Rng::seed_from_u64(0));
    for seed in 0..180 {
        let puzzle = Puzzle::generated(seed);
        let (goal, others) = (&puzzle.goal[..], [0; 3].map(|_| puzzle.scrambled(rng)));
        let roots = [goal, &others[0], &others[1], &others[2]];
        let threads = 1 + seed as usize % 2;
        match Distances::of_moves(&puzzle.proved(&[goal]), goal, read, threads, &mut monitor()) {
            Ok(table) => {
                check_table(&table, &hashed(&|it| puzzle.next(it), &roots, &|it| it == goal))
            }
            Err(Unbuilt::Unsuited) => continue,
            Err(other) => panic!("{other:?}"),
        }
        built[seed as usize % 6] += 1;
    }
    assert!(built[..5].iter().all(|&count| count >= 10), "{built:?}");
}

#[test]
fn solving_by_moves_finds_the_least_cost_or_proves_that_there_is_none() {
    let (mut outcomes, rng) = ([0; 2], &mut Rng::seed_from_u64(0));
    for seed in 0..180 {
        let puzzle = Puzzle::generated(seed);
        let (start, goal) = (&puzzle.scrambled(rng)[..], &puzzle.goal[..]);
        let least = hashed(&|it| puzzle.next(it), &[start], &|it| it == goal)[0].1;
        let moves = puzzle.proved(&[start, goal]);
        let [from, to] =
            [start, goal].map(|it| Moves::bytes_of(it, &moves.numbers_from(goal)).unwrap());
        let found = match moves.common_cost() {
            Some(_) => Perimeter::new(moves, to, &monitor()).unwrap().solve(&from, &mut monitor()),
            None => moves.cheapest(&from, &to, &mut monitor()),
        };
        outcomes[usize::from(found.is_ok())] += 1;
        let Ok(numbers) = found else {
            assert!(matches!(found, Err(Stop::Exhausted)) && least.is_infinite(), "{seed}");
            continue;
        };
        let cost: f64 = numbers.iter().map(|&it| puzzle.moves[it].0).sum();
        let end = numbers.iter().fold(start.to_vec(), |it, &n| puzzle.next(&it).swap_remove(n).0);
        assert!(end == goal && (cost - least).abs() < 1e-9, "{seed}");
    }
    assert!(outcomes.iter().all(|&count| count >= 20), "{outcomes:?}");
}

#[test]
fn pruning_keeps_a_cheapest_way_to_every_state_within_any_number_of_steps() {
    let mut sequences = [0; 2];
    for seed in 0..180 {
        let puzzle = Puzzle::generated(seed);
        let pruning = Pruning::of(&puzzle.proved(&[&puzzle.goal]));
        let mut ends = vec![(puzzle.goal.clone(), 0.0, Some(History::START))];
        let mut least = std::collections::HashMap::new();
        for depth in 0..6 {
            for (state, cost, history) in &ends {
                let [of_all, of_kept] = least.entry(state.clone()).or_insert([f64::INFINITY; 2]);
                *of_all = of_all.min(*cost);
                history.inspect(|_| *of_kept = of_kept.min(*cost));
            }
            assert!(least.values().all(|[all, kept]| kept - all < 1e-9), "{seed} at {depth}");
            sequences[0] += ends.len();
            sequences[1] += ends.iter().filter(|end| end.2.is_some()).count();
            let longer = ends.iter().flat_map(|&(ref state, g, history)| {
                let (steps, pruning) = (puzzle.next(state).into_iter().enumerate(), &pruning);
                steps.map(move |(n, (to, cost))| {
                    (to, g + cost, history.and_then(|it| pruning.after(it, n)))
                })
            });
            ends = longer.collect();
        }
    }
    assert!(sequences[1] < sequences[0] * 2 / 3, "{sequences:?}");
}

#[test]
fn moves_that_cannot_be_undone_are_refused() {
    assert!(Moves::new(3, vec![(vec![0, 0, 1], 1.0)]).is_none());
    let halve =
        &mut |it: &[i64]| Some(vec![Traced { items: vec![(it[0] / 2, Some(0))], cost: 1.0 }]);
    let mut values = Values::of(&[&[5]]).unwrap();
    assert!(Moves::of_maps(&ItemMap::learn(&mut values, true, halve).unwrap(), &values).is_none());
    let count =
        &mut |it: &[i64]| Some(vec![Traced { items: vec![(it[0] + 1, Some(0))], cost: 1.0 }]);
    assert!(ItemMap::learn(&mut Values::of(&[&[5]]).unwrap(), true, count).is_none());
}

#[test]
fn a_projection_is_proved_sound_only_if_it_keeps_every_step() {
    let (mut outcomes, rng) = ([0; 2], &mut Rng::seed_from_u64(0));
    for seed in 0..180 {
        let puzzle = Puzzle::generated(seed);
        let (goal, moves) = (&puzzle.goal[..], puzzle.proved(&[&puzzle.goal]));
        // It merges values, and perhaps spoils one place.
        let (merged, spoilt) = (rng.random_range(1..9), rng.random_range(0..2 * goal.len()));
        let item = |place: usize, v: i64| match (place == spoilt, seed % 6) {
            (true, _) => 0,
            (_, 0..4) => v.min(merged),
            _ => 3 * (v / 3).min(merged / 3) + v % 3,
        };
        let project =
            |state: &[i64]| -> State { (0..).zip(state).map(|(at, &v)| item(at, v)).collect() };
        let trace = &mut |it: &[i64]| {
            Some(vec![Traced {
                items: project(it).into_iter().zip((0..).map(Some)).collect(),
                cost: 0.0,
            }])
        };
        let mut values = moves.values_from(&[goal]).unwrap();
        let map = &ItemMap::learn(&mut values, false, trace).unwrap()[0];
        let is_proved = moves.are_kept_by(map, &puzzle.proved(&[&project(goal)]), &values);
        let is_kept = |state: &State| {
            let mut images = puzzle.next(&project(state));
            images.push((project(state), 0.0));
            let has = |(to, cost): &(State, f64)| {
                images.iter().any(|it| it.0 == project(to) && it.1 <= *cost)
            };
            puzzle.next(state).iter().all(has)
        };
        let states = hashed(&|it| puzzle.next(it), &[goal], &|_| true);
        assert!(!is_proved || states.iter().all(|it| is_kept(&it.0)), "{seed}");
        outcomes[usize::from(is_proved)] += 1;
    }
    assert!(outcomes.iter().all(|&count| count >= 40), "{outcomes:?}");
}

/// Rules whose faster way gives up on one state in `every`.
struct Unproved<'a> {
    next: &'a Next<'a>,
    every: i64,
}

impl Rules for Unproved<'_> {
    fn neighbors(&self, state: &[i64]) -> Searched<Option<Vec<(State, f64)>>> {
        Ok(Some((self.next)(state)))
    }

    fn shared(&self) -> Option<SharedRules<'_>> {
        Some(Box::new(|work: &mut dyn FnMut(&mut Expander)| {
            work(&mut |state, neighbors| {
                let mixed = state.iter().fold(1, |sum, n| (sum * 31 + n) % 10_007);
                (mixed % self.every != 0).then_some(())?;
                (self.next)(state).iter().try_for_each(|(to, cost)| neighbors.add(to, *cost))
            })
        }))
    }
}

/// The arrays that differ by an exchange of neighbours, by 1 in one of some distinct items, or by 1 in any item.
fn changes(state: &[i64], kind: u64) -> Vec<State> {
    let changed = |(place, by): (usize, i64)| {
        let mut to = state.to_vec();
        match kind {
            0 => to.swap(place, (place as i64 + by).rem_euclid(state.len() as i64) as usize),
            _ => to[place] += by,
        }
        let range = [0..9, 0..8, -2..if place == 0 { 45 } else { 2 }][kind as usize].clone();
        let is_repeated = kind == 1 && state.contains(&to[place]);
        (range.contains(&to[place]) && !is_repeated).then_some(to)
    };
    (0..state.len()).flat_map(|place| [(place, -1), (place, 1)]).filter_map(changed).collect()
}

/// Most of the `changes`. Bit 0 of `variant` makes them one-way, and bit 1 gives them unequal costs.
fn generated_steps(state: &[i64], kind: u64, variant: u64, seed: u64) -> Vec<(State, f64)> {
    let step = |to: State| {
        let ends = if variant & 1 == 0 && *to < *state { [&to, state] } else { [state, &to] };
        let mixed = ends.concat().iter().fold(seed, |sum, &n| sum.wrapping_mul(31) ^ n as u64);
        let rng = &mut Rng::seed_from_u64(mixed);
        let costs = [1.0, 2.0, 0.25, if seed.is_multiple_of(5) { 0.0 } else { 3.0 }];
        let cost = if variant & 2 == 0 { 1.0 } else { *costs.choose(rng).unwrap() };
        rng.random_bool(0.85).then_some((to, cost))
    };
    changes(state, kind).into_iter().filter_map(step).collect()
}

#[test]
fn a_table_of_any_rules_has_the_distances_of_a_hashed_one() {
    let mut built = [0; 3];
    for seed in 0..48 {
        let (kind, variant) = (seed % 3, seed / 3 % 4);
        let goal: &[i64] = [&[0, 1, 2, 3, 3, 4][..], &[0, 3, 6], &[20, 0, 0]][kind as usize];
        let forward = |state: &[i64]| generated_steps(state, kind, variant, seed);
        let backward = |state: &[i64]| {
            let near = changes(state, kind);
            let steps = |from: State| forward(&from).into_iter().map(move |it| (from.clone(), it));
            let all = BTreeSet::from_iter(near).into_iter().flat_map(steps);
            all.filter(|it| it.1.0 == state).map(|(from, step)| (from, step.1)).collect()
        };
        let start = hashed(&forward, &[goal], &|_| true).pop().unwrap().0;
        let is_goal = |state: &[i64]| state[..2] == goal[..2];
        let goals =
            [Goal::Behind(goal), Goal::Ahead(goal), Goal::Test(&|state| Ok(is_goal(state)))];
        for (way, ends) in goals.map(|goal| Ends { start: &start, goal }).into_iter().enumerate() {
            let next: &Next = if way == 0 { &backward } else { &forward };
            let (rules, mut extent) =
                (Unproved { next, every: 3 + 100 * seed as i64 }, Extent::of(goal));
            if way == 2 {
                extent = Extent::of(&start);
            }
            let table = match Distances::of_rules(
                &rules,
                ends,
                (&mut extent, 100),
                read,
                2,
                &mut monitor(),
            ) {
                Ok(table) => table,
                Err(Unbuilt::Unsuited) if way > 0 && (variant & 1 == 1 || seed % 5 == 0) => {
                    continue;
                }
                Err(other) => panic!("{other:?} for {seed} and {way}"),
            };
            let reaching = hashed(next, &[if way == 2 { &start } else { goal }], &|_| true);
            let roots: Vec<&[i64]> = reaching.iter().map(|it| &it.0[..]).collect();
            let is_end = |state: &[i64]| if way == 2 { is_goal(state) } else { state == goal };
            check_table(&table, &hashed(&forward, &roots, &is_end));
            built[way] += 1;
        }
    }
    assert!(built.iter().all(|&count| count >= 16), "{built:?}");
}

#[test]
fn threads_fill_the_same_table() {
    let flips = |n: u8| ((0..n).rev().chain(n..9).collect(), f64::from(n % 3));
    let moves = Moves::new(9, (2..=9).map(flips).collect()).unwrap();
    let goal = [0, 1, 2, 3, 4, 5, 6, 6, 6];
    let [one, three] = [1, 3]
        .map(|threads| Distances::of_moves(&moves, &goal, read, threads, &mut monitor()).unwrap());
    let (mut state, rng) = (goal, &mut Rng::seed_from_u64(0));
    for _ in 0..20_000 {
        state.shuffle(rng);
        assert_eq!(one.get_numbers(&state), three.get_numbers(&state));
    }
    assert_eq!([one.states, three.states], [60_480; 2]);
}
