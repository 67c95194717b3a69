//! Arc consistency: removing each value that some constraint allows with no values of its other variables.
//!
//! This is AC-3 with a queue of variables in place of arcs, which leaves the same domains.

use std::collections::VecDeque;

use foldhash::{HashMap, HashMapExt};

use super::all_different::Matching;
use super::bits;
use super::network::{Link, Network};
use super::supports::Supports;
use crate::search::Searched;

/// A relation on three or more variables waits until they have at most this many combinations of values.
pub(crate) const MAX_REVISED: usize = 1_000_000;
/// The same for `solve`, to which a long look for a support is worth less than a few more nodes.
const MAX_REVISED_IN_SOLVE: usize = 4096;
/// How many pairs of values are tested to guess how much a relation rules out.
const SAMPLES: u64 = 32;

/// Makes the domains arc consistent, or stops when one is empty. Gives the scopes of the relations that
/// were too large to revise.
pub(crate) fn ac3(network: &mut Network) -> Searched<Vec<Vec<usize>>> {
    let mut propagator = Propagator::textbook(network);
    if !propagator.propagate_all(network)? {
        return Ok(Vec::new());
    }
    let waiting = (0..network.relations.len()).filter(|&it| propagator.must_wait(it, network));
    Ok(waiting.map(|relation| network.relations[relation].scope.clone()).collect())
}

/// Numbers, first in and first out, each at most once.
struct Agenda {
    queue: VecDeque<usize>,
    is_queued: Vec<bool>,
}

impl Agenda {
    fn new(len: usize) -> Self {
        Self { queue: VecDeque::new(), is_queued: vec![false; len] }
    }

    #[inline]
    fn push(&mut self, item: usize) {
        if !std::mem::replace(&mut self.is_queued[item], true) {
            self.queue.push_back(item);
        }
    }

    #[inline]
    fn pop(&mut self) -> Option<usize> {
        self.queue.pop_front().inspect(|&item| self.is_queued[item] = false)
    }
}

pub(super) struct Propagator {
    is_textbook: bool,
    /// How many of each variable's first links are revised at any change. The others wait until it has one value.
    eager_links: Vec<usize>,
    /// For each relation, the most combinations of values with which it is revised.
    max_revised: Vec<usize>,
    /// By constraint. Without one, an `all_different` is taken as a "not equal" on each pair.
    matchings: Vec<Option<Box<Matching>>>,
    relations: Agenda,
    /// The relations that allow all that is left, each with the mark since when. They count as queued, so that
    /// they stay off the agenda.
    entailed: Vec<(usize, usize)>,
    groups: Agenda,
    supports: Supports,
    unsupported: Vec<u64>,
    /// The variables of the constraint that failed last.
    pub(super) culprits: Vec<usize>,
}

impl Propagator {
    pub(super) fn textbook(network: &Network) -> Self {
        let max_revised = |arity: usize| if arity == 2 { usize::MAX } else { MAX_REVISED };
        Self {
            is_textbook: true,
            max_revised: network.relations.iter().map(|it| max_revised(it.scope.len())).collect(),
            eager_links: network.nodes.iter().map(|node| node.links.len()).collect(),
            matchings: Vec::new(),
            relations: Agenda::new(network.relations.len()),
            entailed: Vec::new(),
            groups: Agenda::new(network.csp.constraints.len()),
            supports: Supports::default(),
            unsupported: Vec::new(),
            culprits: Vec::new(),
        }
    }

    /// Stronger on `all_different`, and weaker where revising seldom removes anything.
    pub(super) fn fastest(network: &mut Network) -> Searched<Self> {
        let mut propagator = Self { is_textbook: false, ..Self::textbook(network) };
        let mut of_tables: HashMap<usize, bool> = HashMap::new();
        for (relation, most) in propagator.max_revised.iter_mut().enumerate() {
            let table = network.relations[relation].table;
            *most = if network.relations[relation].scope.len() > 2 {
                MAX_REVISED_IN_SOLVE
            } else {
                let known = table.and_then(|table| of_tables.get(&table).copied());
                let is_tight = known.map_or_else(|| rules_out_much(relation, network), Ok)?;
                of_tables.extend(table.map(|table| (table, is_tight)));
                if is_tight { MAX_REVISED } else { 0 }
            };
        }
        for (node, eager) in network.nodes.iter_mut().zip(&mut propagator.eager_links) {
            let is_eager = |link: &Link| propagator.max_revised[link.relation as usize] > 0;
            let (first, last): (Vec<Link>, Vec<Link>) =
                node.links.iter().partition(|it| is_eager(it));
            (*eager, node.links) = (first.len(), [first, last].concat());
        }
        for constraint in &network.csp.constraints {
            network.monitor.pulse()?;
            let group = (!constraint.has_test).then_some(&constraint.variables);
            propagator.matchings.push(group.and_then(|group| Matching::new(group, network)));
        }
        Ok(propagator)
    }

    /// As `propagate`, before a search.
    pub(super) fn propagate_all(&mut self, network: &mut Network) -> Searched<bool> {
        (0..network.nodes.len()).for_each(|x| network.domains.enqueue(x));
        Ok(!network.has_empty_domain() && self.propagate(network)?)
    }

    /// Follows up the changes to the domains, the cheapest constraints first. False if there is no solution.
    pub(super) fn propagate(&mut self, network: &mut Network) -> Searched<bool> {
        let undone = network.domains.take_earliest_undo();
        while let Some((_, relation)) = self.entailed.pop_if(|&mut (mark, _)| mark > undone) {
            self.relations.is_queued[relation] = false;
        }
        loop {
            network.monitor.pulse()?;
            let is_consistent = if let Some(x) = network.domains.dequeue() {
                self.follow_up(x, network)?
            } else if let Some(group) = self.groups.pop() {
                let matching = self.matchings[group].as_mut();
                matching.and_then(|it| it.filter(network).err()).is_none_or(|x| self.fail(&[x]))
            } else if let Some(relation) = self.relations.pop() {
                self.must_wait(relation, network) || self.revise_tested(relation, network)?
            } else {
                return Ok(true);
            };
            if !is_consistent {
                while self.groups.pop().or_else(|| self.relations.pop()).is_some() {}
                return Ok(false);
            }
        }
    }

    /// Always false.
    fn fail(&mut self, culprits: &[usize]) -> bool {
        culprits.clone_into(&mut self.culprits);
        false
    }

    /// Revises the links of a variable that has changed, and puts its other constraints on the agendas.
    #[inline]
    fn follow_up(&mut self, x: usize, network: &mut Network) -> Searched<bool> {
        if network.domains.size(x) == 1 {
            let index = network.domains.first(x);
            for at in 0..network.nodes[x].links.len() {
                let link = network.nodes[x].links[at];
                if !network.restrict_by(link, index)? {
                    return Ok(self.fail(&[x, link.to as usize]));
                }
            }
            for at in 0..network.nodes[x].groups.len() {
                let group = network.group(network.nodes[x].groups[at]);
                let emptied = group.iter().find(|&&y| y != x && !network.keep_apart(x, index, y));
                if let Some(&y) = emptied {
                    return Ok(self.fail(&[x, y]));
                }
            }
        } else {
            for at in 0..self.eager_links[x] {
                let link = network.nodes[x].links[at];
                if !self.revise(x, link, network)? {
                    return Ok(self.fail(&[x, link.to as usize]));
                }
            }
        }
        let node = &network.nodes[x];
        node.tested.iter().for_each(|&relation| self.relations.push(relation));
        if !self.is_textbook {
            node.groups.iter().for_each(|&group| self.groups.push(group));
        }
        Ok(true)
    }

    /// Removes the values at a link's far end that go with no value of `x`. Says whether any are left.
    fn revise(&mut self, x: usize, link: Link, network: &mut Network) -> Searched<bool> {
        let to = link.to as usize;
        network.domains.set(to).clone_into(&mut self.unsupported);
        for word in 0..network.domains.set(x).len() {
            for index in bits::in_word(word, network.domains.set(x)[word]) {
                let (row, mut left) = (network.row(link, index)?, 0);
                for (unsupported, word) in self.unsupported.iter_mut().zip(&network.rows[row..]) {
                    *unsupported &= !word.allowed;
                    left |= *unsupported;
                }
                if left == 0 {
                    return Ok(true);
                }
            }
        }
        for (word, unsupported) in self.unsupported.iter().enumerate() {
            network.domains.restrict(to, word, !unsupported);
        }
        Ok(network.domains.size(to) > 0)
    }

    fn revise_tested(&mut self, relation: usize, network: &mut Network) -> Searched<bool> {
        let has_values = self.supports.revise(relation, !self.is_textbook, network)?;
        let scope = &network.relations[relation].scope;
        if has_values && scope.iter().filter(|&&x| network.domains.size(x) > 1).count() <= 1 {
            self.relations.is_queued[relation] = true;
            self.entailed.push((network.domains.mark(), relation));
        }
        Ok(has_values || self.fail(scope))
    }

    /// Whether a relation has too many combinations to revise. With one variable open, it never has.
    fn must_wait(&self, relation: usize, network: &Network) -> bool {
        let sizes = network.relations[relation].scope.iter().map(|&x| network.domains.size(x));
        let mut open = sizes.filter(|&size| size > 1);
        open.clone().fold(1, usize::saturating_mul) > self.max_revised[relation]
            && open.nth(1).is_some()
    }
}

/// Whether a relation on two variables seems to forbid over a third of their pairs. One that forbids fewer,
/// such as "not equal", seldom removes a value while both variables have several.
fn rules_out_much(relation: usize, network: &mut Network) -> Searched<bool> {
    /// Steps of a prime that is longer than any list visit different pairs, and spread evenly.
    const STRIDE: u64 = (1 << 48) - 59;
    let size = |at: usize| network.values(network.relations[relation].scope[at]).len() as u64;
    let (pairs, columns) = (size(0) * size(1), size(1));
    let (samples, mut forbidden) = (SAMPLES.min(pairs), 0);
    for pair in (0..samples).map(|sample| sample * STRIDE % pairs) {
        let indexes = [pair / columns, pair % columns].map(|index| index as usize);
        forbidden += u64::from(!network.allows(relation, &indexes)?);
    }
    Ok(forbidden * 3 > samples)
}
