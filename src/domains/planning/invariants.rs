//! Groups of facts of which at most one is ever true, such as all the places of one truck.
//!
//! Candidates are guessed and refined as by Helmert ("Concise finite-domain representations for PDDL
//! planning tasks", 2009, section 5), but each group is proved on the ground actions: at most one of
//! its facts is true at the start, and an action that adds one deletes the one that it needs.

use std::collections::VecDeque;

use foldhash::{HashMap, HashSet};

use super::condition::Literal;
use super::facts::Fact;
use super::ground::{Action, Ground};
use super::lists::Lists;
use super::model::{Model, Object};
use crate::search::{Monitor, Searched};

/// A predicate, and the positions of the arguments that say which group a fact of it is in.
type Part = (u32, Vec<usize>);

/// Sorted parts of different predicates.
type Candidate = Vec<Part>;

const NO_GROUP: usize = usize::MAX;

/// The search ends once it has looked at each fact and action about this often. A group that is not
/// found only makes states larger.
const EFFORT: usize = 100;

pub(super) fn groups(
    model: &Model,
    ground: &Ground,
    monitor: &mut Monitor,
) -> Searched<Vec<Vec<Fact>>> {
    let predicate = |fact: Fact| ground.facts.predicate(fact);
    let mut is_eligible = vec![true; model.predicates.len()];
    let mut adders = Vec::new();
    for (action, number) in ground.actions.iter().zip(0..) {
        adders.extend(action.makes(true).map(|fact| (predicate(fact), (number, fact))));
        for literal in action.conditional.iter().flat_map(|(_, effect)| effect) {
            is_eligible[predicate(literal.fact()) as usize] &= !literal.is_true();
        }
    }
    let mut prover = Prover {
        ground,
        adders: Lists::grouped(model.predicates.len(), &adders),
        is_eligible,
        group_of: vec![NO_GROUP; ground.facts.len()],
        work: 0,
    };
    let mut queue = VecDeque::new();
    for (symbol, predicate) in model.predicates.iter().zip(0..) {
        if prover.is_eligible[predicate as usize] && prover.varying(predicate).next().is_some() {
            let arity = symbol.types.len();
            let without = |counted: usize| (0..arity).filter(|&at| at != counted).collect();
            let keys = (0..=arity).map(without).chain([Vec::new()]);
            queue.extend(keys.map(|positions| vec![(predicate, positions)]));
        }
    }
    let (mut seen, mut proved) = (HashSet::<Candidate>::default(), Vec::new());
    while let Some(candidate) = queue.pop_front()
        && prover.work < EFFORT * (ground.facts.len() + adders.len())
    {
        prover.work += candidate.len();
        if seen.insert(candidate.clone()) {
            match prover.prove(&candidate, monitor)? {
                Verdict::Proved(groups) => proved.extend(groups),
                Verdict::Needs(parts) => queue.extend(parts.into_iter().map(|part| {
                    let mut larger = candidate.clone();
                    larger.insert(larger.partition_point(|other| *other < part), part);
                    larger
                })),
            }
        }
    }
    Ok(proved)
}

enum Verdict {
    /// Those of the candidate's groups that hold.
    Proved(Vec<Vec<Fact>>),
    /// An action adds a fact and deletes none of its group, but would with any of these parts.
    Needs(Vec<Part>),
}

struct Group {
    key: Vec<Object>,
    facts: Vec<Fact>,
    may_hold: bool,
}

struct Prover<'a> {
    ground: &'a Ground,
    /// By predicate: the actions that add a fact of it, each with that fact.
    adders: Lists<(u32, Fact)>,
    /// By predicate: whether no conditional effect adds it.
    is_eligible: Vec<bool>,
    /// By fact, for the candidate at hand.
    group_of: Vec<usize>,
    work: usize,
}

impl<'a> Prover<'a> {
    fn varying(&self, predicate: u32) -> impl Iterator<Item = Fact> + use<'a> {
        let ground = self.ground;
        ground.facts.of(predicate).filter(|&fact| ground.varies[fact as usize])
    }

    fn prove(&mut self, candidate: &Candidate, monitor: &mut Monitor) -> Searched<Verdict> {
        let mut groups = self.form_groups(candidate, monitor)?;
        let mut needed = Vec::new();
        for &(action, fact) in candidate.iter().flat_map(|part| &self.adders[part.0]) {
            monitor.pulse()?;
            self.work += 1;
            let action = &self.ground.actions[action as usize];
            let group = &mut groups[self.group_of[fact as usize]];
            if group.may_hold && !self.is_balanced(action, fact) {
                group.may_hold = false;
                needed = self.refinements(candidate, action, &group.key);
                if !needed.is_empty() {
                    break;
                }
            }
        }
        for &fact in groups.iter().flat_map(|group| &group.facts) {
            self.group_of[fact as usize] = NO_GROUP;
        }
        let proved = groups.into_iter().filter(|group| group.may_hold).map(|group| group.facts);
        Ok(if needed.is_empty() {
            Verdict::Proved(proved.collect())
        } else {
            Verdict::Needs(needed)
        })
    }

    fn form_groups(&mut self, parts: &Candidate, monitor: &mut Monitor) -> Searched<Vec<Group>> {
        let (mut groups, mut numbers) = (Vec::new(), HashMap::<Vec<Object>, usize>::default());
        for (predicate, positions) in parts {
            for fact in self.varying(*predicate) {
                monitor.pulse()?;
                self.work += 1;
                let objects = self.ground.facts.objects(fact);
                let key = positions.iter().map(|&at| objects[at]).collect();
                let number = *numbers.entry(key).or_insert_with_key(|key| {
                    groups.push(Group { key: key.clone(), facts: Vec::new(), may_hold: true });
                    groups.len() - 1
                });
                self.group_of[fact as usize] = number;
                groups[number].facts.push(fact);
            }
        }
        for group in &mut groups {
            let initial = group.facts.iter().filter(|&&fact| self.ground.is_initial[fact as usize]);
            group.may_hold = initial.count() <= 1;
        }
        Ok(groups)
    }

    /// Whether an action that adds a fact leaves no other of its group true, if at most one was.
    fn is_balanced(&self, action: &Action, added: Fact) -> bool {
        let is_member =
            |&fact: &Fact| self.group_of[fact as usize] == self.group_of[added as usize];
        let mut needed = action.precondition.facts().filter(is_member);
        match (needed.next(), needed.next()) {
            // It never applies.
            (_, Some(_)) => true,
            (Some(old), None) => {
                (old == added || action.effect.contains(&Literal::new(old, false)))
                    && action.makes(true).filter(is_member).count() == 1
            }
            (None, None) => false,
        }
    }

    /// The parts that would put a fact that the action needs and deletes into the group of `key`.
    fn refinements(&self, candidate: &Candidate, action: &Action, key: &[Object]) -> Vec<Part> {
        let facts = &self.ground.facts;
        let part = |fact: Fact| {
            let (predicate, objects) = (facts.predicate(fact), facts.objects(fact));
            let position = |object| objects.iter().position(|other| other == object);
            let is_new = candidate.iter().all(|part| part.0 != predicate);
            let positions = key.iter().map(position).collect::<Option<_>>()?;
            (is_new && self.is_eligible[predicate as usize]).then_some((predicate, positions))
        };
        let is_needed = |&fact: &Fact| action.precondition.needs(Literal::new(fact, true));
        action.makes(false).filter(is_needed).filter_map(part).collect()
    }
}
