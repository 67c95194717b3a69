//! The heuristics that serve any planning task.
//!
//! All but the count of goals solve the task's `relaxation`, in which no action deletes anything.
//! `exploration` has h^max, h^add and h^FF, and `lm_cut` the landmark-cut heuristic. They count in
//! whole multiples of the task's unit of cost, and take facts from a `queue` in order of cost.

mod exploration;
mod lm_cut;
mod queue;
mod relaxation;

use std::cell::RefCell;

use exploration::Exploration;
use lm_cut::LandmarkCut;
pub(super) use relaxation::Relaxation;

use super::model::MILLION;
use super::task::{ActionId, Task};

/// The cost of what cannot be reached.
const UNREACHED: u64 = u64::MAX;

thread_local! {
    // Working memory, so that one task serves any number of threads.
    static EXPLORATION: RefCell<Exploration> = RefCell::default();
    static LANDMARK_CUT: RefCell<LandmarkCut> = RefCell::default();
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Estimate {
    GoalCount,
    Max,
    Add,
    RelaxedPlan,
    LandmarkCut,
}

impl Estimate {
    /// An action for which this heuristic would be wrong: LM-cut is not defined for conditional effects.
    pub(crate) fn obstacle(self, task: &Task) -> Option<ActionId> {
        (self == Self::LandmarkCut).then(|| task.relaxation().conditional_action).flatten()
    }

    /// It is infinite for a dead end.
    pub(crate) fn of(self, task: &Task, words: &[u64]) -> f64 {
        let explore = |work: fn(&mut Exploration, &Relaxation, &[u64]) -> u64| {
            task.cost_of(EXPLORATION.with_borrow_mut(|it| work(it, task.relaxation(), words)))
        };
        match self {
            Self::GoalCount => goal_count(task, words) as f64,
            Self::Max => explore(Exploration::h_max),
            Self::Add => explore(Exploration::h_add),
            Self::RelaxedPlan => explore(Exploration::h_ff),
            Self::LandmarkCut => {
                task.cost_of(LANDMARK_CUT.with_borrow_mut(|it| it.run(task.relaxation(), words)))
            }
        }
    }
}

/// The number of the goal's conditions that do not hold (Fikes and Nilsson, "STRIPS: a new approach
/// to the application of theorem proving to problem solving", 1971). A disjunction counts as one.
fn goal_count(task: &Task, words: &[u64]) -> usize {
    task.ground.goal.failures(&|fact| task.holds(fact, words)).filter(|&fails| fails).count()
}

/// h^FF. It adds the actions of its relaxed plan to a list.
pub(super) fn relaxed_plan(task: &Task, words: &[u64], plan: &mut Vec<ActionId>) -> f64 {
    EXPLORATION.with_borrow_mut(|exploration| {
        let units = exploration.h_ff(task.relaxation(), words);
        plan.extend(&exploration.plan);
        task.cost_of(units)
    })
}

impl Task {
    /// So many units of cost, as the task's files count.
    pub(super) fn cost_of(&self, units: u64) -> f64 {
        match (units, self.unit % MILLION) {
            (UNREACHED, _) => f64::INFINITY,
            (_, 0) => units as f64 * (self.unit / MILLION) as f64,
            _ => units as f64 * self.unit as f64 / MILLION as f64,
        }
    }
}
