//! A path problem written in script, as the searches see it.

use std::cell::{Cell, OnceCell, RefCell};
use std::rc::Rc;
use std::sync::Arc;

use foldhash::HashMap;
use rhai::Dynamic;

use super::executor::{Executor, key_of};
use super::function::Function;
use crate::jit::{Output, Packer};
use crate::script::interface::Key;
use crate::script::runtime::Fallible;
use crate::script::solving::Step;
use crate::search::Searched;
use crate::search::derived::{History, Pruning};
use crate::search::path::Problem;

/// The rules are of the type `F`: as they were defined, as they run, or as machine code.
pub(super) struct Rules<F> {
    pub(super) start: Key,
    /// `()` if there is a goal test.
    pub(super) goal: Key,
    pub(super) is_goal: Option<F>,
    pub(super) successors: F,
    pub(super) predecessors: Option<F>,
}

impl<F> Rules<F> {
    /// `None` if `convert` gives that for a rule that every search needs.
    pub(super) fn map<G>(&self, convert: impl Fn(&F) -> Option<G>) -> Option<Rules<G>> {
        let is_goal = match &self.is_goal {
            Some(test) => Some(convert(test)?),
            None => None,
        };
        Some(Rules {
            start: self.start.clone(),
            goal: self.goal.clone(),
            is_goal,
            successors: convert(&self.successors)?,
            predecessors: self.predecessors.as_ref().and_then(convert),
        })
    }
}

/// The number of a label and a cost in the search's `Actions`. It is small, since a search keeps one for
/// each node.
#[derive(Clone, Copy)]
pub(super) struct Action(u32);

impl Action {
    /// A step with no label that costs 1.
    const PLAIN: Self = Self(0);
}

/// Each different pair of a label and a cost once, numbered from 1.
#[derive(Default)]
struct Actions {
    all: Vec<(Option<Key>, f64)>,
    numbers: HashMap<(Option<Key>, u64), Action>,
    /// Under pruning an action is repeated for each history that it leads to. These are the repeats, both ways round.
    repeats: HashMap<(u32, History), Action>,
    histories: HashMap<u32, History>,
}

impl Actions {
    /// Most problems have a few labels that each fit a word, and looking through those is quicker than hashing.
    const FEW: usize = 8;

    #[inline]
    fn number(&mut self, label: Option<Key>, cost: f64) -> Action {
        let word = label.as_ref().map(Key::word);
        let is_it = |known: &(Option<Key>, f64)| {
            known.0.as_ref().map(Key::word) == word && known.1.to_bits() == cost.to_bits()
        };
        match self.all.iter().take(Self::FEW).position(is_it) {
            Some(index) => Action(index as u32 + 1),
            None => self.find_or_add(label, cost),
        }
    }

    fn with_history(&mut self, Action(number): Action, history: History) -> Action {
        *self.repeats.entry((number, history)).or_insert_with(|| {
            let same =
                number.checked_sub(1).map_or((None, 1.0), |it| self.all[it as usize].clone());
            self.all.push(same);
            self.histories.insert(self.all.len() as u32, history);
            Action(self.all.len() as u32)
        })
    }

    fn find_or_add(&mut self, label: Option<Key>, cost: f64) -> Action {
        *self.numbers.entry((label, cost.to_bits())).or_insert_with_key(|(label, _)| {
            self.all.push((label.clone(), cost));
            Action(self.all.len() as u32)
        })
    }
}

/// The problem in one direction, for the length of one search.
pub(super) struct RunningProblem<'a> {
    pub(super) executor: Rc<Executor<'a>>,
    pub(super) rules: Rules<Rc<Function<'a>>>,
    /// Once it is set, `successors` leaves out what it does.
    pub(super) pruning: OnceCell<Arc<Pruning>>,
    actions: RefCell<Actions>,
    /// The memory for the successors of a state, between expansions.
    spare: Cell<Vec<(Action, Key)>>,
}

impl<'a> RunningProblem<'a> {
    pub(super) fn new<F>(
        executor: Rc<Executor<'a>>,
        rules: &Rules<F>,
        function: impl Fn(&Executor<'a>, &F) -> Rc<Function<'a>>,
    ) -> Self {
        let rules =
            rules.map(|rule| Some(function(&executor, rule))).expect("every rule is converted");
        Self {
            executor,
            rules,
            pruning: OnceCell::new(),
            actions: RefCell::default(),
            spare: Cell::default(),
        }
    }

    /// The label of a step; `None` if it has none.
    pub(super) fn label_of(&self, Action(number): Action) -> Option<Key> {
        self.actions.borrow().all.get((number as usize).checked_sub(1)?)?.0.clone()
    }

    /// Under pruning: the history of a path that ends with this step, or of the empty one.
    pub(super) fn history(&self, last: Option<Action>) -> History {
        let known = last.and_then(|last| self.actions.borrow().histories.get(&last.0).copied());
        known.unwrap_or(History::START)
    }

    /// Keeps those of all the steps from a state that may follow `last`.
    fn prune_steps(&self, pruning: &Pruning, last: Option<Action>, steps: &mut Vec<(Action, Key)>) {
        let (history, mut numbers) = (self.history(last), 0..);
        steps.retain_mut(|(action, _)| {
            let after = numbers.next().and_then(|number| pruning.after(history, number));
            after
                .map(|after| *action = self.actions.borrow_mut().with_history(*action, after))
                .is_some()
        });
    }

    #[inline(always)]
    fn read_compiled(&self, item: Output, packer: &mut Packer) -> Option<(Action, Key)> {
        let Some([state, label, cost]) = item.step() else {
            return Some((Action::PLAIN, key_of(item, packer)?));
        };
        let label = if label.is_unit() { None } else { Some(key_of(label, packer)?) };
        Some((self.actions.borrow_mut().number(label, cost.number()?), key_of(state, packer)?))
    }

    fn read_interpreted(&self, item: &Dynamic) -> Fallible<(Action, Key)> {
        let call = self.executor.script_call();
        let Some(step) = item.read_lock::<Step>() else {
            return Ok((Action::PLAIN, Key::of(item, "a state", call)?));
        };
        let state = Key::of(&step.state, "a state", call)?;
        let label =
            (!step.label.is_unit()).then(|| Key::of(&step.label, "a label", call)).transpose()?;
        Ok((self.actions.borrow_mut().number(label, step.cost), state))
    }

    /// Takes back the emptied result of `expand`, to use its memory again.
    #[inline]
    pub(super) fn recycle(&self, emptied: Vec<(Action, Key)>) {
        self.spare.set(emptied);
    }

    /// Not generic, so that it is compiled once for all the searches.
    pub(super) fn expand(&self, state: &Key) -> Searched<Vec<(Action, Key)>> {
        let compiled = |output: Output, packer: &mut Packer| {
            let mut all = self.spare.take();
            output
                .each(|item| self.read_compiled(item, packer).map(|step| all.push(step)))
                .map(|()| all)
        };
        self.executor.ask(&self.rules.successors, &[state], compiled, |answer| {
            answer.items("states or steps", |item| self.read_interpreted(item))
        })
    }
}

impl Problem for RunningProblem<'_> {
    type State = Key;
    type Action = Action;
    type Cost = f64;

    fn start(&self) -> Key {
        self.rules.start.clone()
    }

    #[inline]
    fn is_goal(&self, state: &Key) -> Searched<bool> {
        match &self.rules.is_goal {
            Some(test) => self.executor.ask_truth(test, state),
            None => Ok(*state == self.rules.goal),
        }
    }

    #[inline]
    fn successors(
        &self,
        state: &Key,
        last: Option<Action>,
        mut visit: impl FnMut(Action, Key),
    ) -> Searched<()> {
        let mut all = self.expand(state)?;
        if let Some(pruning) = self.pruning.get() {
            self.prune_steps(pruning, last, &mut all);
        }
        all.drain(..).for_each(|(action, next)| visit(action, next));
        self.recycle(all);
        Ok(())
    }

    #[inline]
    fn skips_parent(&self) -> bool {
        false
    }

    #[inline]
    fn cost(&self, Action(number): Action) -> f64 {
        number.checked_sub(1).map_or(1.0, |index| self.actions.borrow().all[index as usize].1)
    }

    fn reversed(&self) -> Option<Self> {
        let Rules { start, goal, is_goal: None, predecessors: Some(predecessors), .. } =
            &self.rules
        else {
            return None;
        };
        let rules = Rules {
            start: goal.clone(),
            goal: start.clone(),
            is_goal: None,
            successors: predecessors,
            predecessors: None,
        };
        Some(Self::new(Rc::clone(&self.executor), &rules, |_, function| Rc::clone(function)))
    }
}
