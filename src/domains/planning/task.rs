//! A ground planning task, and what can be asked of its states.

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use foldhash::{HashMap, HashSet};

use super::condition::Condition;
use super::facts::{Fact, Facts};
use super::ground::{Failure, Ground};
use super::heuristics::Relaxation;
use super::invariants;
use super::model::{MILLION, Millionths, Model, Object};
use super::operators::{Operators, Test};
use super::packing::{Place, Scanner, State, pack};
use super::relevance::Relevant;
use crate::search::Monitor;

/// The number of a ground action.
pub(crate) type ActionId = u32;

pub(crate) struct Task {
    pub(crate) model: Arc<Model>,
    object_numbers: HashMap<String, Object>,
    pub(super) ground: Ground,
    /// By fact.
    pub(crate) places: Vec<Place>,
    /// How many bits of a state are in use.
    pub(super) bits: usize,
    pub(crate) start: State,
    goal: Test,
    /// By action.
    pub(super) costs: Vec<f64>,
    /// Every cost is a whole multiple of this, and less than 2^32 times as much.
    pub(super) unit: Millionths,
    pub(super) relevant: Relevant,
    /// By predicate: its facts that are always true, and a scanner for those that vary.
    extensions: Vec<(Vec<Fact>, Scanner)>,
    /// For the relevant actions, and for all. These and the relaxation are made when first needed.
    operators: [OnceLock<Operators>; 2],
    relaxation: OnceLock<Relaxation>,
}

impl Task {
    pub(crate) fn ground(model: Arc<Model>, monitor: &mut Monitor) -> Result<Self, Failure> {
        let ground = Ground::new(&model, monitor)?;
        let (places, bits) = pack(&ground, &invariants::groups(&model, &ground, monitor)?);
        let mut start = vec![0; bits.div_ceil(64).max(1)];
        let mut extensions = Vec::new();
        for predicate in 0..model.predicates.len() as u32 {
            let (mut always, mut varying) = (Vec::new(), Vec::new());
            for fact in ground.facts.of(predicate) {
                let place = places[fact as usize];
                if ground.is_initial[fact as usize] {
                    place.write(&mut start);
                    always.extend((place.mask == 0).then_some(fact));
                }
                varying.extend((place.mask != 0).then_some((place, fact)));
            }
            extensions.push((always, Scanner::new(varying)));
        }
        let unit = ground.actions.iter().fold(0, |unit, action| gcd(unit, action.cost));
        let unit = if unit == 0 { MILLION } else { unit };
        if let Some(dear) = ground.actions.iter().find(|it| it.cost / unit > u32::MAX.into()) {
            let name = &model.schemas[dear.schema].name;
            return Err(Failure::CostTooLarge(model.text(name, &dear.arguments)));
        }
        Ok(Self {
            object_numbers: model.objects.iter().cloned().zip(0..).collect(),
            model,
            bits,
            start: State::new(&start),
            goal: Test::new(&ground.goal, &places),
            costs: ground.actions.iter().map(|it| it.cost as f64 / MILLION as f64).collect(),
            unit,
            relevant: Relevant::new(&ground),
            extensions,
            operators: Default::default(),
            relaxation: OnceLock::new(),
            places,
            ground,
        })
    }

    pub(super) fn operators(&self, only_relevant: bool) -> &Operators {
        self.operators[usize::from(!only_relevant)].get_or_init(|| match only_relevant {
            true => Operators::new(self, &self.relevant.actions),
            false => Operators::new(self, &self.actions().collect::<Vec<_>>()),
        })
    }

    pub(super) fn relaxation(&self) -> &Relaxation {
        self.relaxation.get_or_init(|| Relaxation::new(self))
    }

    #[inline]
    pub(crate) fn object(&self, name: &str) -> Option<Object> {
        self.object_numbers.get(name).copied()
    }

    #[inline]
    pub(crate) fn predicate(&self, name: &str) -> Option<u32> {
        self.model.predicates.iter().position(|it| it.name == name).map(|at| at as u32)
    }

    pub(crate) fn facts(&self) -> &Facts {
        &self.ground.facts
    }

    pub(crate) fn actions(&self) -> Range<ActionId> {
        0..self.costs.len() as ActionId
    }

    /// The facts that the goal requires, in order.
    pub(crate) fn required(&self) -> &[Fact] {
        &self.ground.required
    }

    /// A function that has no value, so that an action which would cost it is left out.
    pub(crate) fn missing_cost(&self) -> Option<&str> {
        self.ground.missing_cost.as_deref()
    }

    pub(crate) fn has_unit_costs(&self) -> bool {
        self.costs.iter().all(|&cost| cost == 1.0)
    }

    pub(crate) fn has_whole_costs(&self) -> bool {
        self.unit.is_multiple_of(MILLION)
    }

    pub(crate) fn varies(&self, fact: Fact) -> bool {
        self.ground.varies[fact as usize]
    }

    pub(crate) fn fact_name(&self, fact: Fact) -> String {
        let name = &self.model.predicates[self.facts().predicate(fact) as usize].name;
        self.model.text(name, self.facts().objects(fact))
    }

    pub(crate) fn action_name(&self, action: ActionId) -> String {
        let action = &self.ground.actions[action as usize];
        self.model.text(&self.model.schemas[action.schema].name, &action.arguments)
    }

    #[inline(always)]
    pub(crate) fn holds(&self, fact: Fact, words: &[u64]) -> bool {
        self.places[fact as usize].is_in(words)
    }

    pub(super) fn meets(&self, condition: &Condition, words: &[u64]) -> bool {
        condition.holds(&|fact| self.holds(fact, words))
    }

    #[inline(always)]
    pub(super) fn is_goal(&self, words: &[u64]) -> bool {
        self.goal.masks.iter().all(|mask| mask.is_in(words))
            && (self.goal.is_complete || self.meets(&self.ground.goal, words))
    }

    /// Adds the true facts of a predicate to a list, in order.
    pub(crate) fn true_facts(&self, predicate: u32, words: &[u64], list: &mut Vec<Fact>) {
        let ((always, scanner), first) = (&self.extensions[predicate as usize], list.len());
        list.extend(always);
        scanner.scan(words, |fact| list.push(fact));
        list[first..].sort_unstable();
    }

    /// The true facts that some action can change.
    pub(crate) fn changing_facts(&self, words: &[u64]) -> Vec<Fact> {
        let mut facts = Vec::new();
        self.extensions.iter().for_each(|(_, scanner)| scanner.scan(words, |it| facts.push(it)));
        facts
    }

    /// No state has more of these facts.
    pub(crate) fn most_true(&self, facts: Range<Fact>) -> usize {
        let mut fields = HashSet::default();
        let places = facts.map(|fact| self.places[fact as usize]);
        places.filter(|it| it.mask == 0 || fields.insert((it.word, it.mask))).count()
    }
}

fn gcd(a: u64, b: u64) -> u64 {
    if a == 0 { b } else { gcd(b % a, a) }
}
