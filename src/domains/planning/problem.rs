//! A planning task as a path problem.

use std::sync::Arc;

use super::heuristics;
use super::operators::Operators;
use super::packing::State;
use super::task::{ActionId, Task};
use crate::search::Searched;
use crate::search::path::{Preferring, Problem};

#[derive(Clone)]
pub(crate) struct Planning {
    pub(crate) task: Arc<Task>,
    /// Whether it leaves out the actions that cannot help to reach the goal.
    only_relevant: bool,
}

impl Planning {
    pub(crate) fn new(task: Arc<Task>) -> Self {
        Self { task, only_relevant: false }
    }

    /// The same problem without the actions that no cheapest or shortest plan needs.
    pub(crate) fn pruned(&self) -> Self {
        Self { task: Arc::clone(&self.task), only_relevant: true }
    }

    #[inline]
    pub(super) fn operators(&self) -> &Operators {
        self.task.operators(self.only_relevant)
    }
}

impl Problem for Planning {
    type State = State;
    type Action = ActionId;
    type Cost = f64;

    fn start(&self) -> State {
        self.task.start.clone()
    }

    fn is_goal(&self, state: &State) -> Searched<bool> {
        Ok(self.task.is_goal(state.words()))
    }

    fn successors(
        &self,
        state: &State,
        _: Option<ActionId>,
        mut visit: impl FnMut(ActionId, State),
    ) -> Searched<()> {
        self.each_successor(state, &mut visit);
        Ok(())
    }

    #[inline]
    fn cost(&self, action: ActionId) -> f64 {
        self.task.costs[action as usize]
    }

    fn skips_parent(&self) -> bool {
        false
    }

    /// The exact sum, so that costs of 0.1 and 0.2 make 0.3.
    fn total_cost(&self, actions: &[ActionId]) -> f64 {
        let ground = &self.task.ground.actions;
        let units = actions.iter().map(|&action| ground[action as usize].cost / self.task.unit);
        self.task.cost_of(units.sum())
    }

    fn disproof(&self) -> Option<&'static str> {
        let is_hopeless = self.task.ground.goal.disjunctions.iter().any(Vec::is_empty);
        is_hopeless.then_some("The goal cannot be reached, even if no action deletes anything.")
    }
}

impl Planning {
    /// It takes a trait object, so that the searches share one copy of it.
    fn each_successor(&self, state: &State, visit: &mut dyn FnMut(ActionId, State)) {
        let visit = |action| visit(action, self.result(state, action));
        self.operators().applicable(&self.task, state.words(), visit);
    }
}

impl Preferring for Planning {
    fn actions(&self, state: &State, actions: &mut Vec<ActionId>) {
        self.operators().applicable(&self.task, state.words(), |action| actions.push(action));
    }

    #[inline]
    fn result(&self, state: &State, action: ActionId) -> State {
        let mut next = state.clone();
        self.operators().apply(&self.task, action, state.words(), next.words_mut());
        next
    }

    fn evaluate(&self, state: &State, preferred: &mut Vec<ActionId>) -> f64 {
        heuristics::relaxed_plan(&self.task, state.words(), preferred)
    }
}
