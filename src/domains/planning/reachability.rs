//! The facts and actions that could occur if nothing were ever deleted (Helmert, "Concise
//! finite-domain representations for PDDL planning tasks", 2009, section 6).
//!
//! Each effect of each schema is a rule: if the atoms of its conditions have been reached, so have
//! those that it adds. Facts are taken one at a time, and each is joined with the earlier ones, so
//! every instance of a rule is found once.

use foldhash::HashMap;

use super::condition::{Instantiator, Truth};
use super::facts::{Fact, Facts};
use super::ground::{Failure, MAX_ACTIONS};
use super::model::{Atom, Effect, Formula, Model, Object, Schema, Term, UNBOUND, Variable};
use crate::search::Monitor;

pub(super) struct Rule<'a> {
    pub(super) schema: &'a Schema,
    pub(super) effect: &'a Effect,
    /// The schema's parameters, and then the effect's variables.
    pub(super) variables: Vec<&'a Variable>,
    /// The atoms that must be true.
    atoms: Vec<&'a Atom>,
    equalities: Vec<([Term; 2], bool)>,
    /// The other conditions. Only the facts that no action changes can rule these out.
    others: Vec<&'a Formula>,
}

impl<'a> Rule<'a> {
    fn new(schema: &'a Schema, effect: &'a Effect) -> Self {
        let variables = schema.parameters.iter().chain(&effect.variables).collect();
        let (mut atoms, mut equalities, mut others) = (Vec::new(), Vec::new(), Vec::new());
        for part in [schema.precondition.conjuncts(), effect.condition.conjuncts()].concat() {
            match part {
                Formula::Atom(atom, true) => atoms.push(atom),
                Formula::Equal(terms, wanted) => equalities.push((*terms, *wanted)),
                other => others.push(other),
            }
        }
        Self { schema, effect, variables, atoms, equalities, others }
    }

    pub(super) fn bind(&self, instance: &[Object], binding: &mut [Object]) {
        for (variable, &object) in self.variables.iter().zip(instance) {
            binding[variable.slot] = object;
        }
    }
}

/// The values of a rule's variables.
pub(super) type Instance = Box<[Object]>;

pub(super) struct Reachable<'a> {
    /// Those of the start come first.
    pub(super) facts: Facts,
    pub(super) initial: usize,
    /// By predicate: whether some effect names it.
    pub(super) is_fluent: Vec<bool>,
    /// In the order of the schemas, and of their effects.
    pub(super) rules: Vec<Rule<'a>>,
    pub(super) instances: Vec<Vec<Instance>>,
}

pub(super) fn explore<'a>(
    model: &'a Model,
    monitor: &mut Monitor,
) -> Result<Reachable<'a>, Failure> {
    let rules_of = |schema: &'a Schema| schema.effects.iter().map(|it| Rule::new(schema, it));
    let rules: Vec<Rule> = model.schemas.iter().flat_map(rules_of).collect();
    let mut is_fluent = vec![false; model.predicates.len()];
    let mut triggers = vec![Vec::new(); model.predicates.len()];
    for (number, rule) in rules.iter().enumerate() {
        for atom in rule.effect.add.iter().chain(&rule.effect.delete) {
            is_fluent[atom.symbol as usize] = true;
        }
        for (position, atom) in rule.atoms.iter().enumerate() {
            triggers[atom.symbol as usize].push((number, position));
        }
    }

    let (mut index, mut key) = (Index::default(), Vec::new());
    model.init.iter().for_each(|atom| _ = index.facts.insert(atom.key(&[], &mut key)));
    let initial = index.facts.len();
    while index.take_next().is_some() {}

    let mut instances = vec![Vec::new(); rules.len()];
    let mut join = Join {
        model,
        is_fluent: &is_fluent,
        values: Instantiator::new(model, monitor),
        trail: Vec::new(),
        key,
        trigger: None,
        found: Vec::new(),
        room: MAX_ACTIONS,
    };
    for (rule, instances) in rules.iter().zip(&mut instances) {
        join.run(rule, None, &mut index, instances)?;
    }
    while let Some(fact) = index.take_next() {
        for &(rule, position) in &triggers[index.facts.predicate(fact) as usize] {
            join.run(&rules[rule], Some((position, fact)), &mut index, &mut instances[rule])?;
        }
    }
    Ok(Reachable { facts: index.facts, initial, is_fluent, rules, instances })
}

/// The facts that have been reached. Only the first `taken` of them take part in joins.
#[derive(Default)]
struct Index {
    facts: Facts,
    taken: Fact,
    by_predicate: HashMap<u32, Vec<Fact>>,
    /// By a predicate, a position among its arguments, and the object there.
    by_argument: HashMap<[u32; 3], Vec<Fact>>,
}

impl Index {
    fn take_next(&mut self) -> Option<Fact> {
        let fact = Some(self.taken).filter(|&fact| (fact as usize) < self.facts.len())?;
        let predicate = self.facts.predicate(fact);
        self.by_predicate.entry(predicate).or_default().push(fact);
        for (&object, position) in self.facts.objects(fact).iter().zip(0..) {
            self.by_argument.entry([predicate, position, object]).or_default().push(fact);
        }
        self.taken += 1;
        Some(fact)
    }

    /// A short list that holds all the facts that match an atom.
    fn candidates(&self, atom: &Atom, binding: &[Object]) -> &[Fact] {
        let objects = atom.terms.iter().map(|term| term.value(binding)).zip(0..);
        let lists = objects
            .filter(|&(object, _)| object != UNBOUND)
            .map(|(object, position)| self.by_argument.get(&[atom.symbol, position, object]));
        let shortest = lists.min_by_key(|list| list.map_or(0, Vec::len));
        shortest.unwrap_or_else(|| self.by_predicate.get(&atom.symbol)).map_or(&[], Vec::as_slice)
    }
}

/// A backtracking search for the instances of a rule.
struct Join<'a, 'm> {
    model: &'a Model,
    is_fluent: &'a [bool],
    values: Instantiator<'a, 'm>,
    /// The slots that have been bound, in order.
    trail: Vec<usize>,
    key: Vec<u32>,
    /// The newest fact, and the first of the rule's atoms that is to match it.
    trigger: Option<(usize, Fact)>,
    found: Vec<Instance>,
    /// How many more instances there may be.
    room: usize,
}

impl Join<'_, '_> {
    /// Finds the rule's new instances, and reaches the facts that they add.
    fn run(
        &mut self,
        rule: &Rule,
        trigger: Option<(usize, Fact)>,
        index: &mut Index,
        instances: &mut Vec<Instance>,
    ) -> Result<(), Failure> {
        self.values.monitor.pulse()?;
        self.trigger = trigger;
        self.trail.clear();
        rule.variables.iter().for_each(|variable| self.values.binding[variable.slot] = UNBOUND);
        if trigger.is_none_or(|(at, fact)| self.unify(rule, at, index.facts.objects(fact))) {
            self.extend(rule, index, &mut (0..rule.atoms.len()).collect::<Vec<_>>())?;
        }
        for instance in self.found.drain(..) {
            self.values.monitor.pulse()?;
            rule.bind(&instance, &mut self.values.binding);
            for atom in &rule.effect.add {
                index.facts.insert(atom.key(&self.values.binding, &mut self.key));
            }
            instances.push(instance);
        }
        Ok(())
    }

    /// Binds the variables of an atom so that it has these objects, if it can.
    fn unify(&mut self, rule: &Rule, position: usize, objects: &[Object]) -> bool {
        let binding = &mut self.values.binding;
        rule.atoms[position].terms.iter().zip(objects).all(|(&term, &object)| match term {
            Term::Slot(slot) if binding[slot] == UNBOUND => {
                binding[slot] = object;
                self.trail.push(slot);
                let variable = rule.variables.iter().find(|variable| variable.slot == slot);
                variable.is_some_and(|variable| self.model.types[variable.of_type].has(object))
            }
            _ => term.value(binding) == object,
        })
    }

    fn may_match(&self, position: usize, fact: Fact) -> bool {
        self.trigger.is_none_or(|(first, newest)| fact != newest || position >= first)
    }

    /// Matches the `pending` atoms in every way, beginning with the one that has the fewest candidates.
    fn extend(&mut self, rule: &Rule, index: &Index, pending: &mut [usize]) -> Result<(), Failure> {
        self.values.monitor.pulse()?;
        let binding = &self.values.binding;
        let is_broken = |(terms, wanted): &([Term; 2], bool)| {
            let [a, b] = terms.map(|term| term.value(binding));
            a != UNBOUND && b != UNBOUND && (a == b) != *wanted
        };
        if rule.equalities.iter().any(is_broken) {
            return Ok(());
        }
        // The atoms that still have variables move to the front, with the best of them first.
        let (mut open, mut fewest) = (0, None::<&[Fact]>);
        for at in 0..pending.len() {
            let (position, atom) = (pending[at], rule.atoms[pending[at]]);
            let key = atom.key(binding, &mut self.key);
            if key.contains(&UNBOUND) {
                pending.swap(open, at);
                let candidates = index.candidates(atom, binding);
                if fewest.is_none_or(|fewest| candidates.len() < fewest.len()) {
                    fewest = Some(candidates);
                    pending.swap(0, open);
                }
                open += 1;
            } else if !(index.facts.find(key))
                .is_some_and(|fact| fact < index.taken && self.may_match(position, fact))
            {
                return Ok(());
            }
        }
        let Some(candidates) = fewest else { return self.complete(rule, index) };
        let bound = self.trail.len();
        for &fact in candidates {
            if self.may_match(pending[0], fact)
                && self.unify(rule, pending[0], index.facts.objects(fact))
            {
                self.extend(rule, index, &mut pending[1..open])?;
            }
            self.trail.drain(bound..).for_each(|slot| self.values.binding[slot] = UNBOUND);
        }
        Ok(())
    }

    /// Tries every object for the variables that no atom has bound.
    fn complete(&mut self, rule: &Rule, index: &Index) -> Result<(), Failure> {
        let binding = &self.values.binding;
        if let Some(free) = rule.variables.iter().find(|it| binding[it.slot] == UNBOUND) {
            for &object in &self.model.types[free.of_type].members {
                self.values.binding[free.slot] = object;
                self.extend(rule, index, &mut [])?;
            }
            self.values.binding[free.slot] = UNBOUND;
            return Ok(());
        }
        let known = &mut |key: &[u32]| match self.is_fluent[key[0] as usize] {
            true => Truth::Varies(0),
            false => Truth::Always(index.facts.find(key).is_some()),
        };
        for formula in &rule.others {
            if self.values.condition(formula, known)?.is_none() {
                return Ok(());
            }
        }
        let too_many = || Failure::TooManyActions(rule.schema.name.clone());
        self.room = self.room.checked_sub(1).ok_or_else(too_many)?;
        self.found.push(rule.variables.iter().map(|it| self.values.binding[it.slot]).collect());
        Ok(())
    }
}
