//! Seeded problems, held to brute force and to a plain copy of the textbook's pseudocode.

use std::collections::BTreeSet;
use std::hash::BuildHasher;

use rand::seq::{IndexedRandom, SliceRandom};
use rand::{RngExt, SeedableRng};

use super::propagation::Propagator;
use super::*;
use crate::search::{Counts, Limits, Monitor, Rng, Searched, Status};

type Lists = Vec<Vec<Value>>;

/// Each test allows a share of all combinations, chosen by a hash.
struct Generated {
    csp: Csp,
    /// Constraints take these tests in turn.
    shares: Vec<f64>,
    seed: u64,
}

impl Tests for Generated {
    fn allow(&self, constraint: usize, values: &[Value]) -> Searched<bool> {
        let test = self.number(constraint);
        let hash = foldhash::quality::FixedState::with_seed(self.seed).hash_one((test, values));
        Ok((hash % 1000) as f64 / 1000.0 < self.shares[test])
    }

    fn number(&self, constraint: usize) -> usize {
        constraint % self.shares.len()
    }
}

/// One in twenty has a few large domains, which take several words and may be too large for a table.
fn generated(seed: u64) -> Generated {
    let rng = &mut Rng::seed_from_u64(seed);
    let is_large = seed.is_multiple_of(20);
    let len = if is_large { 2 + seed as usize / 20 % 2 } else { rng.random_range(0..=6) };
    let values: u32 = if is_large { 320 } else { 6 };
    let list = |x: usize, rng: &mut Rng| {
        let mut all: Vec<Value> = (0..values).collect();
        all.shuffle(rng);
        let sizes =
            if is_large && x < 2 { 60..=300 } else { usize::from(!seed.is_multiple_of(30))..=5 };
        all.truncate(rng.random_range(sizes));
        // The value after the last is a second form of 0.
        all.iter().map(|&it| if it == 0 && rng.random() { values } else { it }).collect()
    };
    let shared: std::sync::Arc<[Value]> = list(0, rng);
    let domain = |x| {
        if x < 2 || !is_large { rng.random::<bool>().then(|| shared.clone()) } else { None }
            .unwrap_or_else(|| list(x, rng))
    };
    let domains = (0..len).map(domain).collect();
    let all: Vec<usize> = (0..len).collect();
    let mut constraints = Vec::new();
    for _ in 0..rng.random_range(0..=2 * len) {
        let arity = *[1, 2, 2, 2, 2, 3, 3, 4].choose(rng).unwrap();
        constraints.push(match rng.random_range(0..5) {
            0 => Constraint {
                variables: all.sample(rng, arity + 1).copied().collect(),
                has_test: false,
            },
            _ => Constraint {
                variables: (0..arity).map(|_| rng.random_range(0..len)).collect(),
                has_test: true,
            },
        });
    }
    let shares = vec![if is_large { 0.01 } else { 0.7 }, 0.45, 0.85, 0.95];
    let first_equal = (0..values).chain([0]).collect();
    Generated { csp: Csp { domains, first_equal, constraints }, shares, seed }
}

fn combinations(lists: &[Vec<Value>]) -> Lists {
    lists.iter().fold(vec![Vec::new()], |heads, list| {
        let longer = |head: &Vec<Value>| {
            list.iter().map(|&it| [&head[..], &[it]].concat()).collect::<Vec<_>>()
        };
        heads.iter().flat_map(longer).collect()
    })
}

impl Generated {
    fn search<T>(&self, search: impl FnOnce(&mut Network) -> T) -> (T, Counts) {
        let mut monitor = Monitor::new(Limits { steps: Some(3000), ..Limits::default() }, &());
        (search(&mut Network::new(&self.csp, self, &mut monitor).unwrap()), monitor.counts)
    }

    /// Each test with its variables, and each pair of an `all_different`.
    fn parts(&self) -> Vec<(usize, Vec<usize>)> {
        let mut parts = Vec::new();
        for (index, Constraint { variables, has_test }) in self.csp.constraints.iter().enumerate() {
            let before =
                |at: usize| variables[..at].iter().map(move |&x| (index, vec![x, variables[at]]));
            match has_test {
                true => parts.push((index, variables.clone())),
                false => parts.extend((0..variables.len()).flat_map(before)),
            }
        }
        parts
    }

    /// True too if one of its variables has no value.
    fn holds(&self, (index, variables): &(usize, Vec<usize>), partial: &[Option<Value>]) -> bool {
        let values: Option<Vec<Value>> = variables.iter().map(|&x| partial[x]).collect();
        values.is_none_or(|values| match self.csp.constraints[*index].has_test {
            true => self.allow(*index, &values).unwrap(),
            false => {
                self.csp.first_equal[values[0] as usize] != self.csp.first_equal[values[1] as usize]
            }
        })
    }

    fn brute_force(&self) -> Lists {
        let lists: Lists = self.csp.domains.iter().map(|values| values.to_vec()).collect();
        let parts = self.parts();
        let is_solution = |values: &Vec<Value>| {
            let full: Vec<_> = values.iter().copied().map(Some).collect();
            let holds = parts.iter().all(|part| self.holds(part, &full));
            assert_eq!(holds, self.csp.first_broken(values, self).unwrap().is_none());
            holds
        };
        combinations(&lists).into_iter().filter(is_solution).collect()
    }

    /// The values of each unassigned variable that break no constraint on it.
    fn legal(&self, domains: &Lists, partial: &[Option<Value>]) -> Lists {
        let parts = self.parts();
        let of = |x: usize| {
            let is_legal = |&value: &Value| {
                let mut partial = partial.to_vec();
                partial[x] = Some(value);
                parts
                    .iter()
                    .filter(|part| part.1.contains(&x))
                    .all(|part| self.holds(part, &partial))
            };
            partial[x].map_or_else(
                || domains[x].iter().copied().filter(is_legal).collect(),
                |it| vec![it],
            )
        };
        (0..domains.len()).map(of).collect()
    }

    fn start(&self) -> Lists {
        let lists: Lists = self.csp.domains.iter().map(|values| values.to_vec()).collect();
        self.legal(&lists, &vec![None; lists.len()])
    }

    /// By the definition. All that constrains the same two variables counts as one constraint.
    fn arc_consistent(&self, mut domains: Lists) -> Option<Lists> {
        let parts = self.parts();
        let scope =
            |part: &(usize, Vec<usize>)| Vec::from_iter(BTreeSet::from_iter(part.1.clone()));
        loop {
            let before = domains.clone();
            for part in &parts {
                let own = scope(part);
                let is_joined =
                    |it: &&(usize, Vec<usize>)| *it == part || (own.len() == 2 && scope(it) == own);
                let joined: Vec<_> = parts.iter().filter(is_joined).collect();
                let mut allowed =
                    combinations(&own.iter().map(|&x| domains[x].clone()).collect::<Lists>());
                allowed.retain(|values| {
                    let mut partial = vec![None; domains.len()];
                    own.iter().zip(values).for_each(|(&x, &value)| partial[x] = Some(value));
                    joined.iter().all(|part| self.holds(part, &partial))
                });
                for (place, &x) in own.iter().enumerate() {
                    let used: BTreeSet<Value> =
                        allowed.iter().map(|values| values[place]).collect();
                    domains[x].retain(|value| used.contains(value));
                }
            }
            if domains == before {
                return domains.iter().all(|values| !values.is_empty()).then_some(domains);
            }
        }
    }
}

/// The textbook's recursive search, which checks and copies everything.
struct Textbook<'a> {
    problem: &'a Generated,
    strategy: Strategy<'a>,
    expanded: u64,
    /// Each variable and value that it tried, with the domains after that unless it failed.
    tried: Vec<(usize, Value, Option<Lists>)>,
    solutions: Lists,
}

impl Textbook<'_> {
    fn backtrack(&mut self, domains: &Lists, partial: &[Option<Value>]) {
        let (problem, legal) = (self.problem, self.problem.legal(domains, partial));
        let open = || (0..partial.len()).filter(|&x| partial[x].is_none());
        let degree = |x: usize| {
            let parts = problem.parts();
            open()
                .filter(|&y| {
                    y != x && parts.iter().any(|it| it.1.contains(&x) && it.1.contains(&y))
                })
                .count()
        };
        let Some(x) = open().min_by_key(|&x| match self.strategy.variable {
            VariableOrder::First => (0, 0),
            VariableOrder::Mrv => (legal[x].len(), 0),
            VariableOrder::MrvDegree => (legal[x].len(), usize::MAX - degree(x)),
            VariableOrder::Own(_) => (usize::MAX - x, 0),
        }) else {
            return self.solutions.push(partial.iter().flatten().copied().collect());
        };
        self.expanded += 1;
        let with = |value: Value| [&partial[..x], &[Some(value)], &partial[x + 1..]].concat();
        let mut values = domains[x].clone();
        match self.strategy.value {
            ValueOrder::First => {}
            ValueOrder::Lcv => values
                .sort_by_key(|&it| usize::MAX - problem.legal(&legal, &with(it)).concat().len()),
            ValueOrder::Own(_) => values.reverse(),
        }
        for value in values {
            let mut after = domains.clone();
            after[x] = vec![value];
            let after = legal[x].contains(&value).then_some(after).and_then(|after| {
                match self.strategy.inference {
                    Inference::None => Some(after),
                    Inference::Forward => Some(problem.legal(&after, &with(value)))
                        .filter(|it| !it.contains(&Vec::new())),
                    Inference::Arc => problem.arc_consistent(after),
                }
            });
            self.tried.push((x, value, after.clone()));
            after.inspect(|after| self.backtrack(after, &with(value)));
        }
    }
}

fn strategies() -> impl Iterator<Item = Strategy<'static>> {
    let last = VariableOrder::Own(&|open, _| Ok(open[open.len() - 1]));
    let reversed = ValueOrder::Own(&|_, values, _| Ok((0..values.len()).rev().collect()));
    let variables = [VariableOrder::First, VariableOrder::Mrv, VariableOrder::MrvDegree, last];
    let values = [ValueOrder::First, ValueOrder::Lcv, reversed];
    let inferences = [Inference::None, Inference::Forward, Inference::Arc];
    (0..36).map(move |n| Strategy {
        inference: inferences[n % 3],
        variable: variables[n / 3 % 4],
        value: values[n / 12],
    })
}

fn sorted(mut lists: Lists) -> Lists {
    lists.sort();
    lists
}

fn kept(solutions: &Solutions) -> Lists {
    solutions.kept().map(<[Value]>::to_vec).collect()
}

#[test]
fn backtracking_tries_what_the_textbook_tries() {
    let mut attempts = 0;
    for problem in (0..100).filter(|seed| seed % 20 > 0).map(generated) {
        let (all, start, len) =
            (sorted(problem.brute_force()), problem.start(), problem.csp.domains.len());
        for strategy in strategies() {
            let mut book = Textbook {
                problem: &problem,
                strategy,
                expanded: 0,
                tried: Vec::new(),
                solutions: Vec::new(),
            };
            let start = match strategy.inference {
                Inference::Arc => problem.arc_consistent(start.clone()),
                _ => Some(start.clone()).filter(|start| !start.contains(&Vec::new())),
            };
            start.inspect(|start| book.backtrack(start, &vec![None; len]));

            let (mut found, mut log) =
                (Solutions::new(Wanted::All, len), AttemptLog::new(usize::MAX, usize::MAX));
            let (ended, counts) =
                problem.search(|it| backtracking(it, strategy, &mut found, Some(&mut log)));
            let mut tried = Vec::new();
            log.replay(&mut |attempt, domains| {
                let goes_on =
                    matches!(attempt.result, AttemptResult::Consistent | AttemptResult::Solution);
                let domains = goes_on.then(|| domains.iter().map(|it| it.to_vec()).collect());
                tried.push((attempt.variable, attempt.value, domains));
                true
            });
            assert_eq!(tried, book.tried, "seed {}", problem.seed);
            assert_eq!((counts.expanded, counts.generated), (book.expanded, tried.len() as u64));
            assert_eq!(kept(&found), book.solutions);
            assert_eq!(sorted(kept(&found)), all);
            assert_eq!(
                ended.err().map(|stop| stop.status()),
                all.is_empty().then_some(Status::Unsolvable)
            );
            attempts += tried.len();
        }
    }
    assert!(attempts > 10_000, "{attempts}");
}

#[test]
fn every_method_agrees_with_brute_force() {
    let (mut solvable, mut repaired) = (0, 0);
    for problem in (0..400).map(generated) {
        let (all, len, seed) =
            (sorted(problem.brute_force()), problem.csp.domains.len(), problem.seed);
        let strategy = strategies().nth(seed as usize / 20 % 12).unwrap();
        for wanted in [Wanted::AtMost(1), Wanted::AtMost(3), Wanted::All, Wanted::Count] {
            let [mut solved, mut backtracked] = [(); 2].map(|()| Solutions::new(wanted, len));
            assert_eq!(problem.search(|it| solve(it, &mut solved)).0.is_err(), all.is_empty());
            let (ended, _) =
                problem.search(|it| backtracking(it, strategy, &mut backtracked, None));
            assert_eq!(ended.is_err(), all.is_empty());
            for found in [solved, backtracked] {
                let count = if let Wanted::AtMost(most) = wanted {
                    all.len().min(most as usize)
                } else {
                    all.len()
                };
                let distinct = BTreeSet::from_iter(kept(&found));
                assert_eq!(found.count, count as u64, "seed {seed}");
                assert_eq!(
                    distinct.len(),
                    if wanted == Wanted::Count { count.min(1) } else { count }
                );
                assert!(distinct.iter().all(|it| all.binary_search(it).is_ok()), "seed {seed}");
            }
        }

        let (domains, _) = problem.search(|network| {
            assert!(ac3(network).unwrap().is_empty());
            (0..len).map(|x| network.remaining(x).collect()).collect::<Lists>()
        });
        let domains = Some(domains).filter(|it| !it.contains(&Vec::new()));
        assert_eq!(domains, problem.arc_consistent(problem.start()), "seed {seed}");

        let mut repair = Repaired::default();
        let (ended, _) =
            problem.search(|it| min_conflicts(it, &mut Rng::seed_from_u64(seed), &mut repair));
        match ended.err().map(|stop| stop.status()) {
            None => assert!(
                all.contains(&repair.assignment) && repair.best == (0, repair.assignment.clone())
            ),
            Some(Status::Unsolvable) => assert!(all.is_empty()),
            Some(_) => assert!(
                !all.contains(&repair.best.1) && (1..=repair.conflicts).contains(&repair.best.0)
            ),
        }
        solvable += usize::from(!all.is_empty());
        repaired += usize::from(all.contains(&repair.assignment));
    }
    assert!(
        (150..350).contains(&solvable) && repaired * 100 >= solvable * 95,
        "{repaired} of {solvable}"
    );
}

#[test]
fn all_different_keeps_just_the_values_that_some_solution_uses() {
    for seed in 0..400 {
        let rng = &mut Rng::seed_from_u64(seed);
        let values: Vec<Value> = (0..rng.random_range(4..9)).collect();
        let mut list = |_| {
            let len = rng.random_range(1..=4);
            values.sample(rng, len).copied().collect()
        };
        let mut lists: Lists = (0..6).map(&mut list).collect();
        // A first variable with many values makes the sets take two words.
        lists[0].splice(..0, (10..80).filter(|_| seed % 8 == 0));
        let constraints = vec![Constraint { variables: (0..6).collect(), has_test: false }];
        let domains = lists.iter().map(|values| values[..].into()).collect();
        let csp = Csp { domains, first_equal: (0..80).collect(), constraints };
        let problem = Generated { csp, shares: Vec::new(), seed };
        let all = problem.brute_force();
        for (x, list) in lists.iter_mut().enumerate() {
            list.retain(|&value| all.iter().any(|solution| solution[x] == value));
        }
        let (left, _) = problem.search(|network| {
            let is_consistent =
                Propagator::fastest(network).unwrap().propagate_all(network).unwrap();
            is_consistent.then(|| (0..6).map(|x| network.remaining(x).collect()).collect::<Lists>())
        });
        assert_eq!(left, (!all.is_empty()).then_some(lists), "seed {seed}");
    }
}

#[test]
fn restarts_lose_no_solution() {
    let mut restarted = 0;
    for seed in 0..6 {
        let rng = &mut Rng::seed_from_u64(seed);
        let pairs =
            (0..18).flat_map(|y| (0..y).map(move |x| vec![x, y])).filter(|_| rng.random_bool(0.85));
        let constraints: Vec<_> =
            pairs.map(|variables| Constraint { variables, has_test: true }).collect();
        let shares = vec![0.765; constraints.len()];
        let csp =
            Csp { domains: vec![(0..8).collect(); 18], first_equal: (0..8).collect(), constraints };
        let problem = Generated { csp, shares, seed };
        let strategy = Strategy {
            inference: Inference::Forward,
            variable: VariableOrder::Mrv,
            value: ValueOrder::First,
        };
        let [mut first, mut all, mut expected] =
            [Wanted::AtMost(1), Wanted::All, Wanted::All].map(|it| Solutions::new(it, 18));
        let (expected_end, _) =
            problem.search(|it| backtracking(it, strategy, &mut expected, None));
        assert_eq!(problem.search(|it| solve(it, &mut all)).0.is_ok(), expected_end.is_ok());
        assert_eq!(sorted(kept(&all)), sorted(kept(&expected)));
        let (ended, counts) = problem.search(|it| solve(it, &mut first));
        restarted += usize::from(ended.is_ok() && counts.expanded > 150);
    }
    assert!(restarted > 0);
}
