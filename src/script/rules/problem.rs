//! A path problem written in script.

use std::cell::RefCell;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::num::NonZeroU32;
use std::rc::Rc;
use std::sync::Arc;

use foldhash::HashMap;
use rhai::{Array, Dynamic};

use super::definition::{Definition, Field, Rule};
use crate::domains::tiles::{self, Board};
use crate::script::interface::{Call, Key};
use crate::script::runtime::{Fallible, fail};
use crate::script::solving::{
    AuditJob, BuiltIn, Check, Domain, Dominance, Heuristic, Identity, LocalJob, LocalSubject,
    PathJob, PathSubject, Reuse, Run, Searchable, SharedHeuristic, Step, Subject, Task, follow,
    steps_from,
};
use crate::search::path::{FromFn, Problem};
use crate::search::{Searched, Stop};

const FIELDS: &[Field] = &[
    ("start", &[]),
    ("goal", &[]),
    ("is_goal", &["state"]),
    ("successors", &["state"]),
    ("predecessors", &["state"]),
];

enum Goal<State, Test> {
    State(State),
    Test(Test),
}

struct Rules {
    /// The map that the user gave.
    given: Dynamic,
    start: Key,
    goal: Goal<Key, Rule>,
    /// The start and the goal as script values.
    ends: [Dynamic; 2],
    successors: Rule,
    predecessors: Option<Rule>,
}

#[derive(Clone)]
pub(crate) struct ScriptProblem(Rc<Rules>);

impl ScriptProblem {
    pub(crate) fn new(given: &Dynamic, call: &Call) -> Fallible<Self> {
        let definition = Definition::new(given, FIELDS, call)?;
        let start = definition.start()?;
        definition.require(&["goal", "is_goal"])?;
        let goal = match (definition.state("goal")?, definition.rule("is_goal")?) {
            (Some(state), None) => Goal::State(state),
            (None, Some(test)) => Goal::Test(test),
            _ => return fail("a problem has `goal` or `is_goal`, not both"),
        };
        let successors = definition.required_rule("successors")?;
        let predecessors = definition.rule("predecessors")?;
        let goal_value =
            if let Goal::State(goal) = &goal { goal.value(call.types()) } else { Dynamic::UNIT };
        Ok(Self(Rc::new(Rules {
            given: given.flatten_clone(),
            ends: [start.value(call.types()), goal_value],
            start,
            goal,
            successors,
            predecessors,
        })))
    }

    pub(crate) fn start(&self) -> Dynamic {
        self.0.ends[0].clone()
    }

    /// `()` if there is only a goal test.
    pub(crate) fn goal(&self) -> Dynamic {
        self.0.ends[1].clone()
    }

    pub(crate) fn is(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }

    /// The problem as a `Domain`, for the length of one call.
    pub(crate) fn during<'a>(&'a self, call: &'a Call<'a>) -> Running<'a> {
        let Rules { start, goal, successors, .. } = &*self.0;
        let goal = match goal {
            Goal::State(state) => Goal::State(state),
            Goal::Test(test) => Goal::Test(test),
        };
        Running { problem: self, start, goal, successors, call, labels: RefCell::default() }
    }
}

impl Subject for ScriptProblem {
    fn searchable(&self) -> Searchable {
        Searchable::Problem(Box::new(self.clone()))
    }

    fn identity(&self) -> Identity {
        Identity::Definition(self.0.given.clone())
    }
}

impl LocalSubject for ScriptProblem {
    fn search_locally(&self, job: &LocalJob) -> Fallible<Run> {
        job.walk(&self.during(job.call))
    }

    fn local_task(&self, _: &LocalJob, _: &mut Reuse) -> Fallible<Option<Task>> {
        Ok(None)
    }
}

impl PathSubject for ScriptProblem {
    fn search(&self, job: &PathJob) -> Fallible<Run> {
        job.run(&self.during(job.call))
    }

    fn task(&self, _: &PathJob, _: &mut Reuse) -> Fallible<Option<Task>> {
        Ok(None)
    }

    fn steps_from(&self, state: &Dynamic, call: &Call) -> Fallible<Array> {
        steps_from(&self.during(call), state, call)
    }

    fn check(&self, job: &AuditJob, heuristic: &Heuristic) -> Fallible<Check> {
        job.check(&self.during(job.call), heuristic)
    }

    fn compare(&self, job: &AuditJob, heuristics: [&Heuristic; 2]) -> Fallible<Dominance> {
        job.compare(&self.during(job.call), heuristics)
    }

    fn follow(&self, answer: &[Dynamic], call: &Call) -> Fallible<Result<f64, String>> {
        follow(&self.during(call), answer, call)
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Action {
    /// The fingerprint of the state that it left.
    from: u64,
    cost: f64,
    label: NonZeroU32,
}

/// An action must be small, so it cannot hold a state. Fingerprints are compared only between a
/// state's parent and its children, so a false match has a chance of 2^-64 for each step.
fn fingerprint(state: &Key) -> u64 {
    BuildHasherDefault::<DefaultHasher>::default().hash_one(state)
}

/// Each different label once, numbered from 1. `None` stands for a step without one.
#[derive(Default)]
struct Labels {
    all: Vec<Option<Key>>,
    numbers: HashMap<Option<Key>, NonZeroU32>,
}

impl Labels {
    fn number(&mut self, label: Option<Key>) -> NonZeroU32 {
        *self.numbers.entry(label).or_insert_with_key(|label| {
            self.all.push(label.clone());
            NonZeroU32::MIN.saturating_add(self.all.len() as u32 - 1)
        })
    }
}

/// The problem in one direction.
pub(crate) struct Running<'a> {
    problem: &'a ScriptProblem,
    start: &'a Key,
    goal: Goal<&'a Key, &'a Rule>,
    successors: &'a Rule,
    call: &'a Call<'a>,
    labels: RefCell<Labels>,
}

impl Problem for Running<'_> {
    type State = Key;
    type Action = Action;
    type Cost = f64;

    fn start(&self) -> Key {
        self.start.clone()
    }

    fn is_goal(&self, state: &Key) -> Searched<bool> {
        match self.goal {
            Goal::State(goal) => Ok(state == goal),
            Goal::Test(test) => test.ask([state], self.call, |answer| answer.truth()),
        }
    }

    fn successors(
        &self,
        state: &Key,
        last: Option<Action>,
        mut visit: impl FnMut(Action, Key),
    ) -> Searched<()> {
        let call = self.call;
        let read = |item: &Dynamic| match item.read_lock::<Step>() {
            Some(step) => {
                let label = (!step.label.is_unit()).then(|| Key::of(&step.label, "a label", call));
                Ok((Key::of(&step.state, "a state", call)?, label.transpose()?, step.cost))
            }
            None => Ok((Key::of(item, "a state", call)?, None, 1.0)),
        };
        let from = fingerprint(state);
        for (next, label, cost) in
            self.successors.ask([state], call, |it| it.items("states or steps", read))?
        {
            if last.is_none_or(|last| last.from != fingerprint(&next)) {
                let label = self.labels.borrow_mut().number(label);
                visit(Action { from, cost, label }, next);
            }
        }
        Ok(())
    }

    fn cost(&self, action: Action) -> f64 {
        action.cost
    }

    fn reversed(&self) -> Option<Self> {
        let Goal::State(start) = self.goal else { return None };
        let successors = self.problem.0.predecessors.as_ref()?;
        let goal = Goal::State(self.start);
        Some(Self { start, goal, successors, labels: RefCell::default(), ..*self })
    }
}

impl Domain for Running<'_> {
    const NAME: &'static str = "a problem written in script";
    const IS_REVERSED_BY_USER: bool = true;

    fn state_value(&self, state: &Key) -> Dynamic {
        state.value(self.call.types())
    }

    fn state_of(&self, value: &Dynamic, call: &Call) -> Fallible<Key> {
        Key::of(value, "a state", call)
    }

    /// A step without a label is known by where it leads, as on a graph.
    fn label(&self, action: Action, state: &Key) -> Dynamic {
        self.labels.borrow().all[action.label.get() as usize - 1]
            .as_ref()
            .unwrap_or(state)
            .value(self.call.types())
    }

    fn goal_value(&self) -> Dynamic {
        self.problem.goal()
    }

    fn standard_heuristic(&self) -> BuiltIn {
        BuiltIn::Zero
    }

    /// The heuristics for tiles serve a problem whose goal is a board.
    fn built_in(&self, which: BuiltIn, call: &Call) -> Fallible<Option<SharedHeuristic<Self>>> {
        let name = which.name();
        let (measure, goal): (Measure, _) = match (which, self.goal_value().try_cast::<Board>()) {
            (BuiltIn::Misplaced, Some(goal)) => (tiles::misplaced, goal),
            (BuiltIn::Manhattan, Some(goal)) => (tiles::manhattan, goal),
            (BuiltIn::LinearConflict, Some(goal)) => (tiles::linear_conflict, goal),
            _ => {
                return fail(format!(
                    "`{name}` does not know the states of this problem\n\
                     write a function of your own, such as `|state, goal| {name}(state, goal)`"
                ));
            }
        };
        let board_type = call.types().index_of(&self.goal_value());
        Ok(Some(Arc::new(FromFn(move |state: &Key| {
            match board_type.and_then(|index| state.record::<Board>(index)) {
                Some(board) if board.shape() == goal.shape() => Ok(measure(&board, &goal).into()),
                _ => fail(format!(
                    "`{name}` needs every state to be a {} board, as the goal is",
                    goal.shape()
                ))
                .map_err(|error| Stop::Abort(error)),
            }
        }))))
    }
}

type Measure = fn(&Board, &Board) -> u32;
