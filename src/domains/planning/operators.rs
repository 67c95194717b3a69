//! Actions as masks on the words of a state, and an index that finds those that apply.

use super::condition::{Condition, Literal};
use super::facts::Fact;
use super::ground::Action;
use super::lists::Lists;
use super::packing::{Place, Scanner};
use super::task::{ActionId, Task};

/// A condition, as far as masks can test it.
pub(super) struct Test {
    /// At most one for each word.
    pub(super) masks: Vec<Place>,
    /// Whether the masks are the whole of the condition.
    pub(super) is_complete: bool,
}

impl Test {
    pub(super) fn new(condition: &Condition, places: &[Place]) -> Self {
        let mut test = Self { masks: Vec::new(), is_complete: condition.disjunctions.is_empty() };
        for literal in &condition.literals {
            let place = places[literal.fact() as usize];
            if !literal.is_true() && !place.is_bit() {
                test.is_complete = false;
                continue;
            }
            let wanted = if literal.is_true() { place } else { place.cleared() };
            if test.masks.iter().any(|other| other.overlaps(&wanted)) {
                // It asks for two facts of one field, or for a fact and its negation.
                return Self { masks: vec![Place::NEVER], is_complete: true };
            }
            merge(&mut test.masks, wanted);
        }
        test
    }
}

/// Adds a place to a list that has one for each word. It overrides what the list had for its bits.
fn merge(masks: &mut Vec<Place>, new: Place) {
    match masks.iter_mut().find(|old| old.word == new.word) {
        Some(old) => {
            old.bits = old.bits & !new.mask | new.bits;
            old.mask |= new.mask;
        }
        None => masks.push(new),
    }
}

/// What an action writes; `None` if that depends on the state.
fn writes(action: &Action, places: &[Place]) -> Option<Vec<Place>> {
    let mut masks = Vec::new();
    for fact in action.makes(false) {
        let place = places[fact as usize];
        let is_certain = place.is_bit() || action.precondition.needs(Literal::new(fact, true));
        merge(&mut masks, is_certain.then_some(place.cleared())?);
    }
    action.makes(true).for_each(|fact| merge(&mut masks, places[fact as usize]));
    action.conditional.is_empty().then_some(masks)
}

/// An action in the index.
#[derive(Clone, Copy)]
struct Entry {
    /// The first mask of its precondition.
    test: Place,
    action: ActionId,
    /// Whether that is the whole precondition.
    is_complete: bool,
}

/// Some of a task's actions. Each is listed under one fact that it needs, and is tried only in the
/// states that have this fact.
pub(super) struct Operators {
    /// Gives the numbers of lists. List 0 holds the actions that need no fact.
    scanner: Scanner,
    entries: Lists<Entry>,
    /// By action: the other masks of its precondition, and whether those complete it.
    tests: Lists<Place>,
    is_complete: Vec<bool>,
    /// By action. It is empty for one whose effect depends on the state.
    writes: Lists<Place>,
}

impl Operators {
    /// `chosen` is in order.
    pub(super) fn new(task: &Task, chosen: &[ActionId]) -> Self {
        let places = &task.places;
        let (mut tests, mut all_writes) = (Lists::default(), Lists::default());
        let (mut is_complete, mut entries, mut watched) = (Vec::new(), Vec::new(), Vec::new());
        let mut list_of = vec![0; places.len()];
        // A fact is seldom true if its field is wide, or if it is false at the start.
        let rarity = |&fact: &Fact| {
            (places[fact as usize].mask.count_ones(), !task.ground.is_initial[fact as usize])
        };
        let (mut chosen, skipped) = (chosen.iter().peekable(), Condition::never());
        for (action, id) in task.ground.actions.iter().zip(0..) {
            let is_chosen = chosen.next_if_eq(&&id).is_some();
            let test = Test::new(if is_chosen { &action.precondition } else { &skipped }, places);
            let (&first, rest) = test.masks.split_first().unwrap_or((&Place::ALWAYS, &[]));
            tests.push(rest);
            is_complete.push(test.is_complete);
            all_writes
                .push(&is_chosen.then(|| writes(action, places)).flatten().unwrap_or_default());
            if is_chosen {
                let list = action.precondition.facts().max_by_key(rarity).map_or(0, |fact| {
                    if list_of[fact as usize] == 0 {
                        list_of[fact as usize] = watched.len() as u32 + 1;
                        watched.push((places[fact as usize], list_of[fact as usize]));
                    }
                    list_of[fact as usize]
                });
                let is_complete = test.is_complete && rest.is_empty();
                entries.push((list, Entry { test: first, action: id, is_complete }));
            }
        }
        let entries = Lists::grouped(watched.len() + 1, &entries);
        Self { scanner: Scanner::new(watched), entries, tests, is_complete, writes: all_writes }
    }

    /// Visits the actions that apply in a state.
    #[inline(always)]
    pub(super) fn applicable(&self, task: &Task, words: &[u64], mut visit: impl FnMut(ActionId)) {
        let mut try_list = |list: u32| {
            for &Entry { test, action, is_complete } in &self.entries[list] {
                if test.is_in(words) && (is_complete || self.passes_rest(task, action, words)) {
                    visit(action);
                }
            }
        };
        try_list(0);
        self.scanner.scan(words, try_list);
    }

    #[inline]
    fn passes_rest(&self, task: &Task, action: ActionId, words: &[u64]) -> bool {
        self.tests[action].iter().all(|test| test.is_in(words))
            && (self.is_complete[action as usize]
                || task.meets(&task.ground.actions[action as usize].precondition, words))
    }

    /// Changes `next`, which is a copy of `words`, into the state after an action.
    #[inline(always)]
    pub(super) fn apply(&self, task: &Task, action: ActionId, words: &[u64], next: &mut [u64]) {
        match &self.writes[action] {
            [] => apply_by_facts(task, &task.ground.actions[action as usize], words, next),
            writes => writes.iter().for_each(|place| place.write(next)),
        }
    }
}

fn apply_by_facts(task: &Task, action: &Action, words: &[u64], next: &mut [u64]) {
    for is_adding in [false, true] {
        let mut apply = |effect: &[Literal]| {
            for literal in effect.iter().filter(|literal| literal.is_true() == is_adding) {
                let place = task.places[literal.fact() as usize];
                if is_adding {
                    place.write(next);
                } else if place.is_in(words) {
                    place.cleared().write(next);
                }
            }
        };
        apply(&action.effect);
        for (condition, effect) in &action.conditional {
            if task.meets(condition, words) {
                apply(effect);
            }
        }
    }
}
