//! A problem as one search holds it: each variable's constraints, the tests' answers so far, and the domains.
//!
//! A constraint on one variable is applied as the network is made, and is then forgotten. All the
//! constraints on the same two variables become one `Relation`, as in the textbook's constraint graph.

use std::cell::OnceCell;
use std::sync::Arc;

use foldhash::{HashMap, HashMapExt};

use super::bits;
use super::csp::{Csp, Tests, Value};
use super::domains::Domains;
use crate::search::{Monitor, Searched};

/// A relation's answers are kept only if its variables have at most this many combinations of values.
const MAX_TABULATED: usize = 1 << 16;
/// The most entries in all the tables together. Any further relations are tested each time.
const MAX_ENTRIES: usize = 1 << 25;

/// The values of one or more variables.
pub(super) struct List {
    pub(super) values: Arc<[Value]>,
    /// The first equal of each value, with the value's index; sorted.
    sorted: OnceCell<Vec<(Value, u32)>>,
}

/// Tests that must all hold, on two or more variables.
pub(super) struct Relation {
    /// In rising order, and with no variable twice.
    pub(super) scope: Vec<usize>,
    constraints: Vec<usize>,
    /// The pairs of places in the scope that some `all_different` keeps apart.
    pub(super) apart: Vec<[usize; 2]>,
    /// Where its entries begin: in `row_starts` if it has two variables, and else in `answers`.
    pub(super) table: Option<usize>,
}

/// One direction of a tabulated relation on two variables.
#[derive(Clone, Copy)]
pub(super) struct Link {
    pub(super) to: u32,
    pub(super) relation: u32,
    /// Where its entries begin in `row_starts`: one for each value of the variable that it leaves.
    table: u32,
}

/// 64 values of a row. Each is tested when it is first needed.
#[derive(Clone, Copy, Default)]
pub(super) struct RowWord {
    pub(super) allowed: u64,
    tested: u64,
}

/// The constraints on one variable.
#[derive(Clone, Default)]
pub(super) struct Node {
    pub(super) links: Vec<Link>,
    /// Its relations that have no links.
    pub(super) tested: Vec<usize>,
    /// The numbers of its `all_different` constraints, in rising order.
    pub(super) groups: Vec<usize>,
    /// Its place in `lists`.
    pub(super) list: usize,
}

pub(crate) struct Network<'a, 'm> {
    pub(super) csp: &'a Csp,
    tests: &'a dyn Tests,
    pub(crate) monitor: &'a mut Monitor<'m>,
    pub(super) domains: Domains,
    pub(super) nodes: Vec<Node>,
    pub(super) lists: Vec<List>,
    pub(super) relations: Vec<Relation>,
    /// Where each row begins in `rows`; 0 until the row is needed.
    row_starts: Vec<u32>,
    /// A row is the set of one variable's values that go with one value of another.
    pub(super) rows: Vec<RowWord>,
    answers: Vec<Option<bool>>,
    /// The value of each variable in the combination that is being tested.
    trial: Vec<Value>,
    arguments: Vec<Value>,
}

impl<'a, 'm> Network<'a, 'm> {
    pub(crate) fn new(
        csp: &'a Csp,
        tests: &'a dyn Tests,
        monitor: &'a mut Monitor<'m>,
    ) -> Searched<Self> {
        let len = csp.domains.len();
        monitor.reserve(csp.domains.iter().map(|values| values.len() / 8 + 128).sum())?;
        let mut network = Self {
            csp,
            tests,
            monitor,
            domains: Domains::default(),
            nodes: vec![Node::default(); len],
            lists: Vec::new(),
            relations: Vec::new(),
            row_starts: Vec::new(),
            rows: vec![RowWord::default()],
            answers: Vec::new(),
            trial: vec![0; len],
            arguments: Vec::new(),
        };
        let unary = network.add_constraints()?;
        network.add_domains(&unary)?;
        network.add_tables()?;
        Ok(network)
    }

    /// Makes the groups and the relations. Gives each variable's constraints on itself alone.
    fn add_constraints(&mut self) -> Searched<Vec<Vec<usize>>> {
        let mut unary = vec![Vec::new(); self.nodes.len()];
        let mut pairs: HashMap<[usize; 2], usize> = HashMap::new();
        for (index, constraint) in self.csp.constraints.iter().enumerate() {
            self.monitor.pulse()?;
            if !constraint.has_test {
                constraint.variables.iter().for_each(|&x| self.nodes[x].groups.push(index));
                continue;
            }
            let mut scope = constraint.variables.clone();
            scope.sort_unstable();
            scope.dedup();
            let next = self.relations.len();
            let relation = match scope[..] {
                [x] => {
                    unary[x].push(index);
                    continue;
                }
                [x, y] => *pairs.entry([x, y]).or_insert(next),
                _ => next,
            };
            if relation == next {
                let (constraints, apart) = (Vec::new(), Vec::new());
                self.relations.push(Relation { scope, constraints, apart, table: None });
            }
            self.relations[relation].constraints.push(index);
        }
        Ok(unary)
    }

    fn add_domains(&mut self, unary: &[Vec<usize>]) -> Searched<()> {
        // A list that many variables share is known by its address, so that it is read only once.
        let mut by_address: HashMap<*const [Value], usize> = HashMap::new();
        let mut by_values: HashMap<Arc<[Value]>, usize> = HashMap::new();
        for (x, given) in self.csp.domains.iter().enumerate() {
            let mut list_of = |values: Arc<[Value]>, lists: &mut Vec<List>| {
                *by_values.entry(Arc::clone(&values)).or_insert_with(|| {
                    lists.push(List { values, sorted: OnceCell::new() });
                    lists.len() - 1
                })
            };
            self.nodes[x].list = if unary[x].is_empty() {
                let entry = by_address.entry(Arc::as_ptr(given));
                *entry.or_insert_with(|| list_of(Arc::clone(given), &mut self.lists))
            } else {
                let mut kept = Vec::new();
                for &value in given.iter() {
                    self.trial[x] = value;
                    kept.extend(self.hold(&unary[x])?.then_some(value));
                }
                list_of(kept.into(), &mut self.lists)
            };
            self.domains.push(self.values(x).len());
        }
        Ok(())
    }

    /// Relations that are alike in their tests and their variables' lists share one table.
    fn add_tables(&mut self) -> Searched<()> {
        let mut tables: HashMap<Vec<usize>, usize> = HashMap::new();
        for index in 0..self.relations.len() {
            self.monitor.pulse()?;
            let scope = self.relations[index].scope.clone();
            self.relations[index].apart = self.pairs_apart(&scope)?;
            let sizes = || scope.iter().map(|&x| self.domains.size(x));
            let combinations = sizes().fold(1, usize::saturating_mul);
            let rows = sizes().sum();
            let has_room = self.row_starts.len() + self.answers.len() < MAX_ENTRIES;
            let table = (combinations <= MAX_TABULATED && has_room).then(|| {
                *tables.entry(self.signature(index)).or_insert_with(|| match scope.len() {
                    2 => grow(&mut self.row_starts, rows, 0),
                    _ => grow(&mut self.answers, combinations, None),
                })
            });
            self.relations[index].table = table;
            if let (Some(_), &[x, y]) = (table, &scope[..]) {
                for (from, to) in [(x, y), (y, x)] {
                    let link = self.link_to(to, index);
                    self.nodes[from].links.push(link);
                }
            } else {
                scope.iter().for_each(|&x| self.nodes[x].tested.push(index));
            }
        }
        Ok(())
    }

    /// The link of a tabulated relation that leads to one of its two variables.
    pub(super) fn link_to(&self, to: usize, relation: usize) -> Link {
        let Relation { scope, table, .. } = &self.relations[relation];
        let skipped = if to == scope[0] { self.values(to).len() } else { 0 };
        let table = table.expect("it is tabulated") + skipped;
        Link { to: to as u32, relation: relation as u32, table: table as u32 }
    }

    fn pairs_apart(&mut self, scope: &[usize]) -> Searched<Vec<[usize; 2]>> {
        let mut pairs = Vec::new();
        for (later, &y) in scope.iter().enumerate() {
            self.monitor.pulse()?;
            let has_y = |group: &usize| self.nodes[y].groups.binary_search(group).is_ok();
            let earlier = (0..later).filter(|&at| self.nodes[scope[at]].groups.iter().any(has_y));
            pairs.extend(earlier.map(|earlier| [earlier, later]));
        }
        Ok(pairs)
    }

    /// All that a relation's answers depend on.
    fn signature(&self, relation: usize) -> Vec<usize> {
        let Relation { scope, constraints, apart, .. } = &self.relations[relation];
        let mut signature = vec![scope.len(), apart.len()];
        signature.extend(scope.iter().map(|&x| self.nodes[x].list));
        signature.extend(apart.as_flattened());
        for &constraint in constraints {
            let variables = &self.csp.constraints[constraint].variables;
            signature.extend([self.tests.number(constraint), variables.len()]);
            signature.extend(variables.iter().flat_map(|x| scope.binary_search(x)));
        }
        signature
    }

    /// A variable's values before the search, by index.
    #[inline]
    pub(super) fn values(&self, variable: usize) -> &[Value] {
        &self.lists[self.nodes[variable].list].values
    }

    /// The values that a variable has left.
    pub(crate) fn remaining(&self, variable: usize) -> impl Iterator<Item = Value> {
        self.domains.indexes(variable).map(move |index| self.values(variable)[index])
    }

    /// How many values all the variables have left.
    pub(crate) fn values_left(&self) -> usize {
        (0..self.domains.len()).map(|x| self.domains.size(x)).sum()
    }

    /// The variables of an `all_different`.
    #[inline]
    pub(super) fn group(&self, constraint: usize) -> &'a [usize] {
        &self.csp.constraints[constraint].variables
    }

    /// The index at which `y` has the value that `x` has at `index`.
    #[inline]
    pub(super) fn same_value(&self, x: usize, index: usize, y: usize) -> Option<usize> {
        if self.nodes[x].list == self.nodes[y].list {
            return Some(index);
        }
        let first_equal = |value: Value| self.csp.first_equal[value as usize];
        let List { values, sorted } = &self.lists[self.nodes[y].list];
        let sorted = sorted.get_or_init(|| {
            let mut sorted: Vec<_> = values.iter().map(|&it| first_equal(it)).zip(0..).collect();
            sorted.sort_unstable();
            sorted
        });
        let at = sorted.binary_search_by_key(&first_equal(self.values(x)[index]), |entry| entry.0);
        Some(sorted[at.ok()?].1 as usize)
    }

    /// Calls `visit` with each variable that shares a constraint with `x`, perhaps more than once.
    pub(super) fn for_neighbors(&self, x: usize, mut visit: impl FnMut(usize)) {
        let Node { links, tested, groups, .. } = &self.nodes[x];
        links.iter().for_each(|link| visit(link.to as usize));
        let scopes = tested.iter().map(|&relation| &self.relations[relation].scope[..]);
        let all = scopes.chain(groups.iter().map(|&group| self.group(group))).flatten();
        all.filter(|&&y| y != x).for_each(|&y| visit(y));
    }

    /// Whether the constraints hold of the values in `trial`.
    fn hold(&mut self, constraints: &[usize]) -> Searched<bool> {
        for &constraint in constraints {
            self.monitor.pulse()?;
            let variables = &self.csp.constraints[constraint].variables;
            self.arguments.clear();
            self.arguments.extend(variables.iter().map(|&x| self.trial[x]));
            if !self.tests.allow(constraint, &self.arguments)? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Whether a combination gives one value to the two variables of a relation, though they must differ.
    #[inline]
    pub(super) fn repeats_a_value(&self, relation: usize, indexes: &[usize]) -> bool {
        let Relation { scope, apart, .. } = &self.relations[relation];
        matches!(scope[..], [x, y] if !apart.is_empty() && self.same_value(x, indexes[0], y) == Some(indexes[1]))
    }

    /// Whether a relation allows a combination. One on two variables includes that they must differ, if so.
    pub(super) fn allows(&mut self, relation: usize, indexes: &[usize]) -> Searched<bool> {
        let Relation { scope, table, .. } = &self.relations[relation];
        if self.repeats_a_value(relation, indexes) {
            return Ok(false);
        }
        let mut entry = 0;
        for (&x, &index) in scope.iter().zip(indexes) {
            let values = &self.lists[self.nodes[x].list].values;
            self.trial[x] = values[index];
            entry = usize::wrapping_mul(entry, values.len()).wrapping_add(index);
        }
        let entry = table.filter(|_| scope.len() > 2).map(|start| start + entry);
        if let Some(answer) = entry.and_then(|entry| self.answers[entry]) {
            return Ok(answer);
        }
        let constraints = std::mem::take(&mut self.relations[relation].constraints);
        let answer = self.hold(&constraints);
        self.relations[relation].constraints = constraints;
        if let (Some(entry), Ok(answer)) = (entry, &answer) {
            self.answers[entry] = Some(*answer);
        }
        answer
    }

    /// Where in `rows` the values begin that a link allows at its far end, given the index at its near end.
    /// The row is right about the values that the far end has left.
    #[inline(always)]
    pub(super) fn row(&mut self, link: Link, index: usize) -> Searched<usize> {
        let start = self.row_starts[link.table as usize + index] as usize;
        let mut words = self.domains.set(link.to as usize).iter().zip(&self.rows[start..]);
        if start > 0 && words.all(|(left, word)| left & !word.tested == 0) {
            return Ok(start);
        }
        self.tabulate(link, index)
    }

    #[cold]
    fn tabulate(&mut self, link: Link, index: usize) -> Searched<usize> {
        let (relation, to, entry) =
            (link.relation as usize, link.to as usize, link.table as usize + index);
        let words = self.domains.set(to).len();
        if self.row_starts[entry] == 0 {
            self.row_starts[entry] = grow(&mut self.rows, words, RowWord::default()) as u32;
        }
        let (start, mut pair) = (self.row_starts[entry] as usize, [index; 2]);
        let far = usize::from(self.relations[relation].scope[1] == to);
        for word in 0..words {
            let new = self.domains.set(to)[word] & !self.rows[start + word].tested;
            for other in bits::in_word(word, new) {
                pair[far] = other;
                let is_allowed = self.allows(relation, &pair)?;
                self.rows[start + word].allowed |= u64::from(is_allowed) << (other % 64);
            }
            self.rows[start + word].tested |= new;
        }
        Ok(start)
    }

    /// Removes the values at a link's far end that do not go with `index`. Says whether any are left.
    #[inline(always)]
    pub(super) fn restrict_by(&mut self, link: Link, index: usize) -> Searched<bool> {
        let (row, to) = (self.row(link, index)?, link.to as usize);
        let mut has_values = self.domains.restrict(to, 0, self.rows[row].allowed);
        for word in 1..self.domains.set(to).len() {
            has_values = self.domains.restrict(to, word, self.rows[row + word].allowed);
        }
        Ok(has_values)
    }

    /// Removes from `y` the value that `x` has at `index`. Says whether any are left.
    #[inline(always)]
    pub(super) fn keep_apart(&mut self, x: usize, index: usize, y: usize) -> bool {
        self.same_value(x, index, y).is_none_or(|index| self.domains.remove(y, index))
    }

    pub(super) fn has_empty_domain(&self) -> bool {
        (0..self.domains.len()).any(|x| self.domains.size(x) == 0)
    }
}

/// Adds entries, and gives the place of the first.
fn grow<T: Clone>(entries: &mut Vec<T>, more: usize, blank: T) -> usize {
    entries.resize(entries.len() + more, blank);
    entries.len() - more
}
