//! Writes out the reachable actions of a model, in terms of the facts that can change.

use super::condition::{Condition, Instantiator, Literal, Truth};
use super::facts::{Fact, Facts};
use super::model::{Atom, Formula, Millionths, Model, Object};
use super::reachability::{Instance, Reachable, Rule, explore};
use crate::search::{Monitor, Searched, Stop};

/// The most ground actions that a task may have. Each instance of a `forall` or `when` in an effect
/// counts as one too.
pub(crate) const MAX_ACTIONS: usize = 2_000_000;

/// Why a model was not grounded.
#[derive(Debug)]
pub(crate) enum Failure {
    /// With the name of the schema that passed the limit.
    TooManyActions(String),
    /// With the name of an action whose cost is more than 2^32 times the unit of all costs.
    CostTooLarge(String),
    Stopped(Stop),
}

impl From<Stop> for Failure {
    fn from(stop: Stop) -> Self {
        Self::Stopped(stop)
    }
}

pub(super) struct Action {
    pub(super) schema: usize,
    pub(super) arguments: Instance,
    pub(super) cost: Millionths,
    pub(super) precondition: Condition,
    /// What it always makes true or false. Sorted, and no fact is both added and deleted.
    pub(super) effect: Vec<Literal>,
    pub(super) conditional: Vec<(Condition, Vec<Literal>)>,
}

impl Action {
    /// The facts that it always adds, or always deletes.
    pub(super) fn makes(&self, is_true: bool) -> impl Iterator<Item = Fact> {
        self.effect.iter().filter(move |it| it.is_true() == is_true).map(|it| it.fact())
    }

    /// All that it may make true or false, and that need not have been so before.
    pub(super) fn changes(&self) -> impl Iterator<Item = Literal> {
        let conditional = self.conditional.iter().flat_map(|(_, effect)| effect);
        self.effect.iter().chain(conditional).copied().filter(|&it| !self.precondition.needs(it))
    }
}

pub(super) struct Ground {
    /// Sorted. They are the facts that may ever be true, and those that the goal requires.
    pub(super) facts: Facts,
    pub(super) is_initial: Vec<bool>,
    pub(super) varies: Vec<bool>,
    /// In the order of the schemas, and then of their objects.
    pub(super) actions: Vec<Action>,
    pub(super) goal: Condition,
    /// The facts that are true in every goal state by the goal's own words, in order.
    pub(super) required: Vec<Fact>,
    /// The first function that has no value where an action needs one, which rules that action out.
    pub(super) missing_cost: Option<String>,
}

impl Ground {
    pub(super) fn new(model: &Model, monitor: &mut Monitor) -> Result<Self, Failure> {
        let Reachable { mut facts, initial, is_fluent, rules, mut instances } =
            explore(model, monitor)?;
        let (reached, values) = (facts.len(), &mut Instantiator::new(model, monitor));
        let required = required_facts(&model.goal, &mut facts, &is_fluent, values)?;
        let old_numbers = facts.sort();
        let is_among = |first: usize| old_numbers.iter().map(move |&old| (old as usize) < first);
        let mut ground = Self {
            is_initial: is_among(initial).collect(),
            varies: is_among(reached).zip(is_among(initial)).map(|(a, b)| a && !b).collect(),
            required: (old_numbers.iter().zip(0..))
                .filter_map(|(old, fact)| required.binary_search(old).is_ok().then_some(fact))
                .collect(),
            facts,
            actions: Vec::new(),
            goal: Condition::never(),
            missing_cost: None,
        };
        for (rule, instances) in rules.iter().zip(&mut instances) {
            instances.sort_unstable();
            ground.mark_deleted(rule, instances, values)?;
        }
        let mut rules = rules.iter().zip(instances);
        for (number, schema) in model.schemas.iter().enumerate() {
            let first = ground.actions.len();
            for (effect, (rule, instances)) in rules.by_ref().take(schema.effects.len()).enumerate()
            {
                for instance in instances {
                    rule.bind(&instance, &mut values.binding);
                    match effect {
                        0 => ground.add_action(model, number, instance, values)?,
                        _ => ground.add_effect(first, rule, &instance, values)?,
                    }
                }
            }
        }
        ground.actions.iter_mut().for_each(let_adds_win);
        if let Some(goal) = ground.condition(&model.goal, values)? {
            ground.goal = goal;
        }
        Ok(ground)
    }

    /// A fact of the start varies if some effect deletes it.
    fn mark_deleted(
        &mut self,
        rule: &Rule,
        instances: &[Instance],
        values: &mut Instantiator,
    ) -> Searched<()> {
        let mut key = Vec::new();
        for instance in instances {
            values.monitor.pulse()?;
            rule.bind(instance, &mut values.binding);
            for atom in &rule.effect.delete {
                if let Some(fact) = self.facts.find(atom.key(&values.binding, &mut key)) {
                    self.varies[fact as usize] |= self.is_initial[fact as usize];
                }
            }
        }
        Ok(())
    }

    fn truth(&self, key: &[u32]) -> Truth {
        match self.facts.find(key) {
            Some(fact) if self.varies[fact as usize] => Truth::Varies(fact),
            fact => Truth::Always(fact.is_some_and(|fact| self.is_initial[fact as usize])),
        }
    }

    fn condition(&self, of: &Formula, values: &mut Instantiator) -> Searched<Option<Condition>> {
        values.condition(of, &mut |key| self.truth(key))
    }

    fn literals(&self, add: &[Atom], delete: &[Atom], binding: &[Object]) -> Vec<Literal> {
        let (mut key, mut literals) = (Vec::new(), Vec::with_capacity(add.len() + delete.len()));
        for (atoms, is_true) in [(add, true), (delete, false)] {
            for atom in atoms {
                if let Truth::Varies(fact) = self.truth(atom.key(binding, &mut key)) {
                    literals.push(Literal::new(fact, is_true));
                }
            }
        }
        literals
    }

    fn add_action(
        &mut self,
        model: &Model,
        number: usize,
        arguments: Instance,
        values: &mut Instantiator,
    ) -> Searched<()> {
        let schema = &model.schemas[number];
        let Some(precondition) = self.condition(&schema.precondition, values)? else {
            return Ok(());
        };
        match model.cost(schema, &values.binding) {
            Ok(cost) => {
                let always = &schema.effects[0];
                self.actions.push(Action {
                    schema: number,
                    arguments,
                    cost,
                    precondition,
                    effect: self.literals(&always.add, &always.delete, &values.binding),
                    conditional: Vec::new(),
                });
            }
            Err(function) => {
                let name = &model.functions[function.symbol as usize].name;
                let text =
                    || model.text(name, &function.key(&values.binding, &mut Vec::new())[1..]);
                self.missing_cost.get_or_insert_with(text);
            }
        }
        Ok(())
    }

    /// Adds an instance of a `forall` or a `when` to its action, which is one of those from `first` on.
    fn add_effect(
        &mut self,
        first: usize,
        rule: &Rule,
        instance: &[Object],
        values: &mut Instantiator,
    ) -> Searched<()> {
        let arguments = &instance[..rule.schema.parameters.len()];
        let found = self.actions[first..].binary_search_by(|it| it.arguments[..].cmp(arguments));
        let (Ok(at), Some(mut condition)) =
            (found, self.condition(&rule.effect.condition, values)?)
        else {
            return Ok(());
        };
        let effect = self.literals(&rule.effect.add, &rule.effect.delete, &values.binding);
        let action = &mut self.actions[first + at];
        condition.literals.retain(|&literal| !action.precondition.needs(literal));
        if condition.is_empty() {
            action.effect.extend(effect);
        } else if !effect.is_empty() {
            action.conditional.push((condition, effect));
        }
        Ok(())
    }
}

/// Deletes come before adds, so a fact that an action both deletes and adds is true afterwards.
fn let_adds_win(action: &mut Action) {
    let tidy = |effect: &mut Vec<Literal>| {
        effect.sort_unstable();
        effect.dedup_by(|later, kept| {
            let is_same_fact = later.fact() == kept.fact();
            *kept = if is_same_fact { *later } else { *kept };
            is_same_fact
        });
    };
    tidy(&mut action.effect);
    for (_, effect) in &mut action.conditional {
        tidy(effect);
        effect.retain(|it| action.effect.binary_search(&Literal::new(it.fact(), true)).is_err());
    }
    action.conditional.retain(|(_, effect)| !effect.is_empty());
}

/// The goal's facts, in order. Those that cannot be reached are given numbers too.
fn required_facts(
    goal: &Formula,
    facts: &mut Facts,
    is_fluent: &[bool],
    values: &mut Instantiator,
) -> Searched<Vec<Fact>> {
    let mut required = Vec::new();
    let mut named = Vec::new();
    for part in goal.conjuncts() {
        let known = &mut |key: &[u32]| match is_fluent[key[0] as usize] {
            true => Truth::Varies(facts.insert(key)),
            false => Truth::Always(facts.find(key).is_some()),
        };
        match part {
            Formula::Atom(atom, true) => named.push(atom),
            _ => required.extend(values.condition(part, known)?.iter().flat_map(Condition::facts)),
        }
    }
    required.extend(named.iter().map(|atom| facts.insert(atom.key(&[], &mut Vec::new()))));
    required.sort_unstable();
    Ok(required)
}
