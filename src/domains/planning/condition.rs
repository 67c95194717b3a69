//! Conditions without variables, and how a formula becomes one.

use super::facts::Fact;
use super::model::{Formula, Model, Object};
use crate::search::{Monitor, Searched};

/// A fact, or its negation.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Literal(u32);

impl Literal {
    pub(super) fn new(fact: Fact, is_true: bool) -> Self {
        Self(fact << 1 | u32::from(is_true))
    }

    pub(super) fn fact(self) -> Fact {
        self.0 >> 1
    }

    pub(super) fn is_true(self) -> bool {
        self.0 & 1 == 1
    }

    pub(super) fn negated(self) -> Self {
        Self(self.0 ^ 1)
    }

    /// A number below twice the number of facts.
    pub(super) fn index(self) -> usize {
        self.0 as usize
    }
}

/// It holds if all its literals do, and one condition of each disjunction.
#[derive(Default)]
pub(super) struct Condition {
    /// Sorted, without repeats.
    pub(super) literals: Vec<Literal>,
    pub(super) disjunctions: Vec<Vec<Condition>>,
}

impl Condition {
    pub(super) fn never() -> Self {
        Self { literals: Vec::new(), disjunctions: vec![Vec::new()] }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.literals.is_empty() && self.disjunctions.is_empty()
    }

    pub(super) fn needs(&self, literal: Literal) -> bool {
        self.literals.binary_search(&literal).is_ok()
    }

    /// The facts that must be true.
    pub(super) fn facts(&self) -> impl Iterator<Item = Fact> {
        self.literals.iter().filter(|literal| literal.is_true()).map(|literal| literal.fact())
    }

    /// Whether each literal fails, and then whether each disjunction does.
    pub(super) fn failures(&self, is_true: &impl Fn(Fact) -> bool) -> impl Iterator<Item = bool> {
        let literals = self.literals.iter().map(|it| is_true(it.fact()) != it.is_true());
        let fails = |options: &Vec<Self>| !options.iter().any(|option| option.holds(is_true));
        literals.chain(self.disjunctions.iter().map(fails))
    }

    pub(super) fn holds(&self, is_true: &impl Fn(Fact) -> bool) -> bool {
        !self.failures(is_true).any(|fails| fails)
    }

    /// Visits its literals at every depth.
    pub(super) fn visit(&self, visit: &mut dyn FnMut(Literal)) {
        self.literals.iter().copied().for_each(&mut *visit);
        self.disjunctions.iter().flatten().for_each(|option| option.visit(visit));
    }
}

/// What is known of a fact beforehand.
pub(super) enum Truth {
    Always(bool),
    Varies(Fact),
}

/// Puts objects in place of the variables of formulas.
pub(super) struct Instantiator<'a, 'm> {
    model: &'a Model,
    pub(super) binding: Vec<Object>,
    pub(super) monitor: &'a mut Monitor<'m>,
    key: Vec<u32>,
}

/// Tells the `Truth` of a fact from its key.
pub(super) type Knowledge<'k> = &'k mut dyn FnMut(&[u32]) -> Truth;

impl<'a, 'm> Instantiator<'a, 'm> {
    pub(super) fn new(model: &'a Model, monitor: &'a mut Monitor<'m>) -> Self {
        Self { model, binding: vec![super::model::UNBOUND; model.slots], monitor, key: Vec::new() }
    }

    /// What remains of a formula under the binding; `None` if it cannot hold.
    pub(super) fn condition(
        &mut self,
        formula: &Formula,
        known: Knowledge,
    ) -> Searched<Option<Condition>> {
        let mut all = Condition::default();
        if !self.require(formula, known, &mut all)? {
            return Ok(None);
        }
        all.literals.sort_unstable();
        all.literals.dedup();
        Ok(Some(all))
    }

    /// Adds a formula to a condition, and says whether it may hold.
    fn require(
        &mut self,
        formula: &Formula,
        known: Knowledge,
        all: &mut Condition,
    ) -> Searched<bool> {
        self.monitor.pulse()?;
        match formula {
            Formula::Atom(atom, wanted) => match known(atom.key(&self.binding, &mut self.key)) {
                Truth::Always(truth) => return Ok(truth == *wanted),
                Truth::Varies(fact) => all.literals.push(Literal::new(fact, *wanted)),
            },
            Formula::Equal([a, b], wanted) => {
                return Ok((a.value(&self.binding) == b.value(&self.binding)) == *wanted);
            }
            Formula::And(_) | Formula::Forall(..) => {
                return self.all_parts(formula, &mut |this, part| this.require(part, known, all));
            }
            Formula::Or(_) | Formula::Exists(..) => {
                let mut options = Vec::new();
                let is_open = self.all_parts(formula, &mut |this, part| {
                    options.extend(this.condition(part, known)?);
                    Ok(!options.last().is_some_and(Condition::is_empty))
                })?;
                match &mut options[..] {
                    _ if !is_open => {}
                    [] => return Ok(false),
                    [only] => {
                        all.literals.append(&mut only.literals);
                        all.disjunctions.append(&mut only.disjunctions);
                    }
                    _ => all.disjunctions.push(options),
                }
            }
        }
        Ok(true)
    }

    /// Whether each part of a connective passes a test, or the body of a quantifier does for each object.
    /// The binding is left with the object that failed.
    pub(super) fn all_parts<'f>(
        &mut self,
        formula: &'f Formula,
        test: &mut dyn FnMut(&mut Self, &'f Formula) -> Searched<bool>,
    ) -> Searched<bool> {
        match formula {
            Formula::And(parts) | Formula::Or(parts) => {
                for part in parts {
                    if !test(self, part)? {
                        return Ok(false);
                    }
                }
            }
            Formula::Forall(variable, body) | Formula::Exists(variable, body) => {
                for &object in &self.model.types[variable.of_type].members {
                    self.binding[variable.slot] = object;
                    if !test(self, body)? {
                        return Ok(false);
                    }
                }
            }
            Formula::Atom(..) | Formula::Equal(..) => {}
        }
        Ok(true)
    }
}
