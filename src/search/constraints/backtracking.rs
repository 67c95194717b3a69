//! The textbook's backtracking search, with its orders of variables and values and its kinds of inference.
//!
//! The network's domains always hold the *legal* values: those that break no constraint, given the variables
//! that are assigned. The orders need them. A search without inference still tries every value, and takes
//! no notice of an empty domain, so its counts are those of a search that checks each value in its turn.

use super::bits;
use super::csp::Value;
use super::log::{Attempt, AttemptLog, AttemptResult};
use super::network::Network;
use super::propagation::Propagator;
use super::solutions::{EMPTY_DOMAIN, Solutions};
use crate::search::{Searched, Stop};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum Inference {
    #[default]
    None,
    Forward,
    Arc,
}

/// Is given the unassigned variables, and returns one.
type ChooseVariable<'a> = &'a dyn Fn(&[usize], &Network) -> Searched<usize>;
/// Is given a variable and its values, and returns their places in the order in which to try them.
type OrderValues<'a> = &'a dyn Fn(usize, &[Value], &Network) -> Searched<Vec<usize>>;

/// Ties go to the first variable.
#[derive(Clone, Copy)]
pub(crate) enum VariableOrder<'a> {
    First,
    /// The fewest legal values.
    Mrv,
    /// Among those, the most unassigned neighbours.
    MrvDegree,
    Own(ChooseVariable<'a>),
}

#[derive(Clone, Copy)]
pub(crate) enum ValueOrder<'a> {
    First,
    /// The value that rules out the fewest legal values of other variables.
    Lcv,
    Own(OrderValues<'a>),
}

#[derive(Clone, Copy)]
pub(crate) struct Strategy<'a> {
    pub(crate) inference: Inference,
    pub(crate) variable: VariableOrder<'a>,
    pub(crate) value: ValueOrder<'a>,
}

/// One call of the textbook's recursive function. They are kept in a vector, since there may be millions.
struct Level {
    variable: usize,
    /// The domains before it was assigned.
    mark: usize,
    /// Its untried values are those from here on in `Search::untried`.
    first_untried: usize,
}

struct Search<'s, 'a, 'm> {
    network: &'s mut Network<'a, 'm>,
    strategy: Strategy<'s>,
    propagator: Propagator,
    /// The index of each assigned variable's value.
    assignment: Vec<Option<usize>>,
    levels: Vec<Level>,
    /// The indexes that the levels have yet to try, the next one last.
    untried: Vec<usize>,
    /// For counting each neighbour once: the count at which it was last met.
    last_met: (Vec<u64>, u64),
}

pub(crate) fn backtracking(
    network: &mut Network,
    strategy: Strategy,
    solutions: &mut Solutions,
    mut log: Option<&mut AttemptLog>,
) -> Searched<()> {
    let (len, mut propagator) = (network.nodes.len(), Propagator::textbook(network));
    let has_empty_domain = network.has_empty_domain();
    let may_begin = strategy.inference != Inference::Arc || propagator.propagate_all(network)?;
    if let Some(log) = &mut log {
        network.monitor.reserve(network.values_left() * size_of::<Value>())?;
        log.start = (0..len).map(|x| network.remaining(x).collect()).collect();
    }
    if has_empty_domain {
        return Err(Stop::Impossible(EMPTY_DOMAIN));
    }
    if len == 0 {
        solutions.add(network)?;
    } else if may_begin {
        let (levels, untried) = (Vec::new(), Vec::new());
        let (assignment, last_met) = (vec![None; len], (vec![0; len], 0));
        Search { network, strategy, propagator, assignment, levels, untried, last_met }
            .run(solutions, log)?;
    }
    solutions.exhausted()
}

impl Search<'_, '_, '_> {
    fn run(&mut self, solutions: &mut Solutions, mut log: Option<&mut AttemptLog>) -> Searched<()> {
        self.descend()?;
        while let Some(&Level { variable, mark, first_untried }) = self.levels.last() {
            self.network.domains.undo(mark);
            self.assignment[variable] = None;
            if self.untried.len() == first_untried {
                self.levels.pop();
                continue;
            }
            let index = self.untried.pop().expect("this level has one");
            self.network.monitor.pulse()?;
            self.network.monitor.counts.generated += 1;
            let result = self.attempt(variable, index, mark)?;
            if let Some(log) = &mut log {
                log.add(|| self.record(variable, index, mark, result));
            }
            match result {
                AttemptResult::Consistent => self.descend()?,
                AttemptResult::Solution if solutions.add(self.network)? => break,
                _ => {}
            }
        }
        Ok(())
    }

    /// Chooses the next variable, and the order of its values.
    fn descend(&mut self) -> Searched<()> {
        self.network.monitor.expand()?;
        let (variable, first_untried) = (self.choose_variable()?, self.untried.len());
        match self.strategy.inference {
            Inference::None => self.untried.extend(0..self.network.values(variable).len()),
            _ => self.untried.extend(self.network.domains.indexes(variable)),
        }
        self.order_values(variable, first_untried)?;
        self.untried[first_untried..].reverse();
        self.levels.push(Level { variable, mark: self.network.domains.mark(), first_untried });
        Ok(())
    }

    fn attempt(&mut self, variable: usize, index: usize, mark: usize) -> Searched<AttemptResult> {
        if !bits::contains(self.network.domains.set(variable), index) {
            return Ok(AttemptResult::Conflict);
        }
        self.network.domains.keep_only(variable, index);
        self.check_forward(variable, index)?;
        let emptied = |network: &Network| {
            let domains = &network.domains;
            domains.changed_since(mark).filter(|&x| domains.size(x) == 0).min()
        };
        let emptied = match self.strategy.inference {
            Inference::None => None,
            Inference::Forward => emptied(self.network),
            Inference::Arc => {
                if emptied(self.network).is_none() {
                    self.propagator.propagate(self.network)?;
                }
                emptied(self.network)
            }
        };
        Ok(match emptied {
            Some(variable) => AttemptResult::Emptied(variable),
            None if self.levels.len() == self.assignment.len() => AttemptResult::Solution,
            None => AttemptResult::Consistent,
        })
    }

    /// Assigns a variable, and applies each constraint on it that then has one variable unassigned. It goes on
    /// past an empty domain, so that the domains do not depend on the order of the constraints.
    fn check_forward(&mut self, x: usize, index: usize) -> Searched<()> {
        let Self { network, assignment, .. } = self;
        assignment[x] = Some(index);
        for at in 0..network.nodes[x].groups.len() {
            for &y in network.group(network.nodes[x].groups[at]) {
                if assignment[y].is_none() {
                    network.keep_apart(x, index, y);
                }
            }
        }
        for at in 0..network.nodes[x].links.len() {
            let link = network.nodes[x].links[at];
            if assignment[link.to as usize].is_none() {
                network.restrict_by(link, index)?;
            }
        }
        for at in 0..network.nodes[x].tested.len() {
            let relation = network.nodes[x].tested[at];
            let scope = &network.relations[relation].scope;
            let mut open = scope.iter().enumerate().filter(|&(_, &y)| assignment[y].is_none());
            let (Some((place, &y)), None) = (open.next(), open.next()) else { continue };
            let mut indexes: Vec<usize> =
                scope.iter().map(|&y| assignment[y].unwrap_or(0)).collect();
            for word in 0..network.domains.set(y).len() {
                let mut allowed = 0;
                for index in bits::in_word(word, network.domains.set(y)[word]) {
                    indexes[place] = index;
                    allowed |= u64::from(network.allows(relation, &indexes)?) << (index % 64);
                }
                network.domains.restrict(y, word, allowed);
            }
        }
        Ok(())
    }

    fn choose_variable(&mut self) -> Searched<usize> {
        let Self { network, assignment, last_met: (last_met, count), .. } = self;
        let open = || (0..assignment.len()).filter(|&x| assignment[x].is_none());
        let size = |&x: &usize| network.domains.size(x);
        let chosen = match self.strategy.variable {
            VariableOrder::First => Some(self.levels.len()),
            VariableOrder::Mrv => open().min_by_key(size),
            VariableOrder::MrvDegree => {
                let least = open().map(|x| size(&x)).min();
                open().filter(|x| Some(size(x)) == least).min_by_key(|&x| {
                    let mut degree = 0;
                    *count += 1;
                    network.for_neighbors(x, |y| {
                        let is_new = std::mem::replace(&mut last_met[y], *count) != *count;
                        degree += usize::from(is_new && assignment[y].is_none());
                    });
                    std::cmp::Reverse(degree)
                })
            }
            VariableOrder::Own(choose) => Some(choose(&open().collect::<Vec<_>>(), network)?),
        };
        Ok(chosen.expect("a variable is unassigned"))
    }

    /// Sorts the untried values from `first` on, which are those of `variable`. Ties keep their order.
    fn order_values(&mut self, variable: usize, first: usize) -> Searched<()> {
        let places: Vec<usize> = match self.strategy.value {
            ValueOrder::First => return Ok(()),
            ValueOrder::Lcv => {
                let places = first..self.untried.len();
                let ruled_out =
                    |at: usize| Ok((self.ruled_out(variable, self.untried[at])?, at - first));
                let mut counts = places.map(ruled_out).collect::<Searched<Vec<_>>>()?;
                counts.sort_unstable();
                counts.into_iter().map(|(_, place)| place).collect()
            }
            ValueOrder::Own(order) => {
                let values =
                    self.untried[first..].iter().map(|&at| self.network.values(variable)[at]);
                order(variable, &values.collect::<Vec<_>>(), self.network)?
            }
        };
        let indexes = self.untried.split_off(first);
        self.untried.extend(places.into_iter().map(|place| indexes[place]));
        Ok(())
    }

    /// How many legal values the other variables would lose.
    fn ruled_out(&mut self, variable: usize, index: usize) -> Searched<usize> {
        self.network.monitor.pulse()?;
        let mark = self.network.domains.mark();
        self.check_forward(variable, index)?;
        self.assignment[variable] = None;
        Ok(self.network.domains.undo(mark))
    }

    fn record(&self, variable: usize, index: usize, mark: usize, result: AttemptResult) -> Attempt {
        let mut changed: Vec<usize> = self.network.domains.changed_since(mark).collect();
        changed.retain(|&x| x != variable && self.strategy.inference != Inference::None);
        changed.sort_unstable();
        changed.dedup();
        Attempt {
            depth: self.levels.len() - 1,
            variable,
            value: self.network.values(variable)[index],
            result,
            narrowed: changed
                .into_iter()
                .map(|x| (x, self.network.remaining(x).collect()))
                .collect(),
        }
    }
}
