//! Min-conflicts: give every variable a value, then keep moving one that is in conflict to its best value.
//!
//! A conflict is a relation that does not hold, or two equal variables in an `all_different`.

use rand::RngExt;
use rand::seq::IndexedRandom;

use super::csp::Value;
use super::network::Network;
use super::solutions::EMPTY_DOMAIN;
use crate::search::trace::Event;
use crate::search::{Limit, Rng, Searched, Stop};

/// The share of moves that go to a random value. Without them the search would stay in a local minimum.
const NOISE: f64 = 0.02;

/// Where the search has got to. It is left so at a limit too.
#[derive(Default)]
pub(crate) struct Repaired {
    /// Empty until every variable has a value.
    pub(crate) assignment: Vec<Value>,
    pub(crate) conflicts: usize,
    pub(crate) iterations: u64,
    /// The fewest conflicts that it has had, and the assignment that had them.
    pub(crate) best: (usize, Vec<Value>),
}

struct Search<'s, 'a, 'm> {
    network: &'s mut Network<'a, 'm>,
    /// The index of each variable's value. At first they get one in order, so the others are not yet here.
    indexes: Vec<usize>,
    conflicts: usize,
    /// The conflicts of each variable.
    counts: Vec<usize>,
    /// Every variable that is in conflict, and some that no longer are.
    suspects: Vec<usize>,
    is_suspect: Vec<bool>,
    /// For each value of one variable, the conflicts that it would have.
    costs: Vec<usize>,
}

pub(crate) fn min_conflicts(
    network: &mut Network,
    rng: &mut Rng,
    repaired: &mut Repaired,
) -> Searched<()> {
    if network.has_empty_domain() {
        return Err(Stop::Impossible(EMPTY_DOMAIN));
    }
    let len = network.nodes.len();
    let max_iterations = network.monitor.limits.steps.unwrap_or(100_000 + 100 * len as u64);
    let (counts, is_suspect) = (vec![0; len], vec![false; len]);
    let [indexes, suspects, costs] = Default::default();
    let mut search = Search { network, indexes, conflicts: 0, counts, suspects, is_suspect, costs };
    for x in 0..len {
        let index = search.least_conflicting(x, rng)?;
        search.indexes.push(index);
        search.count_conflicts(x, 1)?;
    }
    repaired.assignment = (0..len).map(|x| search.value(x)).collect();
    repaired.best = (search.conflicts, repaired.assignment.clone());
    // The variables in which the best assignment may differ from this one, unless they are very many.
    let mut moved: Vec<usize> = Vec::new();
    loop {
        let Repaired { assignment, conflicts, iterations, best } = repaired;
        *conflicts = search.conflicts;
        if *conflicts < best.0 {
            best.0 = *conflicts;
            if moved.len() == len {
                best.1.clone_from(assignment);
            }
            moved.drain(..).for_each(|x| best.1[x] = assignment[x]);
        }
        let monitor = &mut *search.network.monitor;
        if monitor.is_watched() {
            let (value, is_first) = (*conflicts as f64, *iterations == 0);
            monitor.tell(Event::Climb { state: &|| Box::new(assignment.clone()), value, is_first });
        }
        let Some(x) = search.random_conflicted(rng) else { return Ok(()) };
        if *iterations == max_iterations {
            return Err(Stop::Limit(Limit::Iterations(max_iterations)));
        }
        search.network.monitor.expand()?;
        search.repair(x, rng)?;
        assignment[x] = search.value(x);
        moved.extend((moved.len() < len).then_some(x));
        *iterations += 1;
    }
}

impl Search<'_, '_, '_> {
    fn value(&self, x: usize) -> Value {
        self.network.values(x)[self.indexes[x]]
    }

    fn random_conflicted(&mut self, rng: &mut Rng) -> Option<usize> {
        while !self.suspects.is_empty() {
            let at = rng.random_range(0..self.suspects.len());
            if self.counts[self.suspects[at]] > 0 {
                return Some(self.suspects[at]);
            }
            self.is_suspect[self.suspects.swap_remove(at)] = false;
        }
        None
    }

    fn repair(&mut self, x: usize, rng: &mut Rng) -> Searched<()> {
        let len = self.network.values(x).len();
        let index = match rng.random_bool(NOISE) {
            true => rng.random_range(0..len),
            false => self.least_conflicting(x, rng)?,
        };
        self.network.monitor.counts.generated += len as u64;
        if index != self.indexes[x] {
            self.count_conflicts(x, -1)?;
            self.indexes[x] = index;
            self.count_conflicts(x, 1)?;
        }
        Ok(())
    }

    /// Ties are broken at random.
    fn least_conflicting(&mut self, x: usize, rng: &mut Rng) -> Searched<usize> {
        let mut costs = std::mem::take(&mut self.costs);
        costs.clear();
        costs.resize(self.network.values(x).len(), 0);
        self.for_conflicts(x, 0..costs.len(), &mut |index, _| costs[index] += 1)?;
        let least = costs.iter().min();
        let ties: Vec<usize> = (0..costs.len()).filter(|&at| Some(&costs[at]) == least).collect();
        self.costs = costs;
        Ok(*ties.choose(rng).expect("no domain is empty"))
    }

    /// Adds the conflicts of a variable's present value to the counts, or with -1 takes them off.
    fn count_conflicts(&mut self, x: usize, sign: isize) -> Searched<()> {
        let (index, mut found, mut involved) = (self.indexes[x], 0, Vec::<usize>::new());
        self.for_conflicts(x, index..index + 1, &mut |_, variables| {
            found += sign;
            involved.extend(variables);
        })?;
        self.conflicts = self.conflicts.strict_add_signed(found);
        for y in involved {
            self.counts[y] = self.counts[y].strict_add_signed(sign);
            if !std::mem::replace(&mut self.is_suspect[y], true) {
                self.suspects.push(y);
            }
        }
        Ok(())
    }

    /// Calls `visit` for each conflict that `x` would have at each of some indexes, with the variables in it.
    fn for_conflicts(
        &mut self,
        x: usize,
        tried: std::ops::Range<usize>,
        visit: &mut dyn FnMut(usize, &[usize]),
    ) -> Searched<()> {
        let Self { network, indexes, .. } = self;
        network.monitor.pulse()?;
        for &group in &network.nodes[x].groups {
            for &y in network.group(group).iter().filter(|&&y| y != x && y < indexes.len()) {
                let same = network.same_value(y, indexes[y], x).filter(|it| tried.contains(it));
                same.inspect(|&index| visit(index, &[x, y]));
            }
        }
        for at in 0..network.nodes[x].links.len() {
            let link = network.nodes[x].links[at];
            let (y, relation) = (link.to as usize, link.relation as usize);
            let Some(&other) = indexes.get(y) else { continue };
            let row = network.row(network.link_to(x, relation), other)?;
            // Equal values in an `all_different` have been counted above.
            let must_differ = !network.relations[relation].apart.is_empty();
            let counted = network.same_value(y, other, x).filter(|_| must_differ);
            for index in tried.clone() {
                let is_allowed = network.rows[row + index / 64].allowed >> (index % 64) & 1 == 1;
                if !is_allowed && Some(index) != counted {
                    visit(index, &[x, y]);
                }
            }
        }
        for at in 0..network.nodes[x].tested.len() {
            let relation = network.nodes[x].tested[at];
            let scope = &network.relations[relation].scope;
            let index_of = |&y: &usize| if y == x { Some(0) } else { indexes.get(y).copied() };
            let Some(mut combination) = scope.iter().map(index_of).collect::<Option<Vec<_>>>()
            else {
                continue;
            };
            let place = scope.partition_point(|&y| y < x);
            for index in tried.clone() {
                combination[place] = index;
                let is_counted = network.repeats_a_value(relation, &combination);
                if !is_counted && !network.allows(relation, &combination)? {
                    visit(index, &network.relations[relation].scope);
                }
            }
        }
        Ok(())
    }
}
