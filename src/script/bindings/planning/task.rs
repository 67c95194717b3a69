//! A planning task as scripts see it and search it.

use std::sync::Arc;

use rhai::Dynamic;
use serde_json::{Value as Json, json};

use super::layout;
use super::state::{TaskGoal, TaskState};
use crate::domains::planning::{ActionId, Estimate, Planning, State, Task};
use crate::jit::{Input, Record};
use crate::script::interface::Call;
use crate::script::runtime::{Fallible, Property, Types, Value, fail, property};
use crate::script::solving::{
    BuiltIn, Domain, Identity, Searchable, SharedHeuristic, Show, Subject,
};
use crate::search::path::{FromFn, Heuristic, Path, TieBreak, preferred_greedy};
use crate::search::{Monitor, Searched};

impl Value for Planning {
    const NAME: &'static str = "task";
    const FOREIGN_PARTS: Option<&'static [&'static str]> = Some(&["start", "goal"]);
    const DOC: &'static str = r#"A planning task: a problem whose states are sets of facts, and whose moves are actions.
```
let lamp = "(define (domain lamp) (:predicates (lit)) (:action light :effect (lit)))";
let task = pddl(lamp, "(define (problem dark) (:goal (lit)))");
assert_eq([task.domain, task.name, task.actions], ["lamp", "dark", ["(light)"]]);
```"#;

    fn properties() -> Vec<Property<Self>> {
        vec![
            property("name", "the problem's name", |it| it.task.model.name.as_str().into()),
            property("domain", "the domain's name", |it| it.task.model.domain_name.as_str().into()),
            property("start", "the initial state", |it| it.state_value(&it.task.start)),
            property("goal", "what the goal requires", Self::goal_value),
            property("actions", "the names of the ground actions that may ever apply", |it| {
                it.task.actions().map(|action| it.task.action_name(action)).collect()
            }),
        ]
    }

    fn show(&self, _: &Types) -> String {
        let Task { model, .. } = &*self.task;
        let facts = (0..self.task.facts().len()).filter(|&fact| self.task.varies(fact as u32));
        let counts = [
            (model.objects.len(), "object"),
            (facts.count(), "changing fact"),
            (self.task.actions().len(), "action"),
        ];
        let [objects, facts, actions] =
            counts.map(|(n, thing)| format!("{n} {thing}{}", if n == 1 { "" } else { "s" }));
        format!(
            "task {} of {}, with {objects}, {facts} and {actions}",
            model.name, model.domain_name
        )
    }

    fn record(&self) -> Record {
        let problem = self.clone();
        Record::constant(<Self as Value>::NAME, move |name| match name {
            "objects" => Some(layout::objects(&problem.task)),
            _ => problem.constant_property(name),
        })
    }

    fn to_json(&self, _: &Types) -> Fallible<Json> {
        let model = &self.task.model;
        let digest = format!("{:032x}", model.digest);
        Ok(json!({ "domain": model.domain_name, "name": model.name, "digest": digest }))
    }

    fn to_file(&self, extension: &str, _: &Types) -> Fallible<Option<String>> {
        match extension {
            "pddl" => fail("a task cannot be saved as PDDL; keep the files that it came from"),
            _ => Ok(None),
        }
    }
}

impl Subject for Planning {
    fn searchable(&self) -> Searchable {
        Searchable::Problem(Box::new(self.clone()))
    }

    fn identity(&self) -> Identity {
        Identity::Json
    }

    fn own_show(&self) -> Option<Show> {
        Some(Show::AsPrinted)
    }
}

pub(super) fn estimate_named(name: &str) -> Option<Estimate> {
    Some(match name {
        "goal_count" => Estimate::GoalCount,
        "h_max" => Estimate::Max,
        "h_add" => Estimate::Add,
        "h_ff" => Estimate::RelaxedPlan,
        "lm_cut" => Estimate::LandmarkCut,
        _ => return None,
    })
}

pub(super) fn check_suits(estimate: Estimate, task: &Task) -> Fallible<()> {
    estimate.obstacle(task).map_or(Ok(()), |action| {
        fail(format!(
            "`lm_cut` cannot be used on a task with conditional effects, such as those of {}\n\
             `h_max` never overestimates either",
            task.action_name(action)
        ))
    })
}

impl Domain for Planning {
    const NAME: &'static str = "planning tasks";
    const HOW_TO_REVERSE: &'static str =
        "a planning task's goal is a condition, with no one state to begin from; try `astar`";

    fn state_value(&self, state: &State) -> Dynamic {
        Dynamic::from(TaskState::new(&self.task, state.clone()))
    }

    fn state_value_after(&self, before: &State, state: &State) -> Dynamic {
        let before = Some(before.clone());
        Dynamic::from(TaskState { before, ..TaskState::new(&self.task, state.clone()) })
    }

    fn state_of(&self, value: &Dynamic, call: &Call) -> Fallible<State> {
        match value.read_lock::<TaskState>() {
            Some(it) if it.task.model.digest == self.task.model.digest => Ok(it.state.clone()),
            Some(it) => fail(format!("this is a state of another task, {}", it.task.model.name)),
            None => {
                call.reject("a state of a task comes from `task.start` or from a search", value)
            }
        }
    }

    fn label(&self, action: ActionId, _: &State) -> Dynamic {
        self.task.action_name(action).into()
    }

    fn goal_value(&self) -> Dynamic {
        Dynamic::from(TaskGoal(Arc::clone(&self.task)))
    }

    fn standard_heuristic(&self) -> BuiltIn {
        match Estimate::LandmarkCut.obstacle(&self.task) {
            Some(_) => BuiltIn::HMax,
            None => BuiltIn::LmCut,
        }
    }

    fn built_in(&self, which: BuiltIn, _: &Call) -> Fallible<Option<SharedHeuristic<Self>>> {
        let Some(estimate) = estimate_named(which.name()) else { return Ok(None) };
        check_suits(estimate, &self.task)?;
        let task = Arc::clone(&self.task);
        Ok(Some(Arc::new(FromFn(move |state: &State| Ok(estimate.of(&task, state.words()))))))
    }

    fn input(&self) -> Option<Input> {
        Some(Input::Record(layout::of_states(&self.task)))
    }

    #[inline]
    fn with_words<R>(&self, state: &State, _: &Input, read: impl FnOnce(&[i64]) -> R) -> Option<R> {
        Some(read(bytemuck::cast_slice(state.words())))
    }

    fn without_useless_moves(&self) -> Option<Self> {
        Some(self.pruned())
    }

    fn own_astar(
        &self,
        heuristic: &dyn Heuristic<Self>,
        tie_break: TieBreak,
        reopen: bool,
        monitor: &mut Monitor,
    ) -> Option<Searched<Path<Self>>> {
        self.narrow_astar(heuristic, tie_break, reopen, monitor)
    }

    fn preferred_greedy(&self, monitor: &mut Monitor) -> Option<Searched<Path<Self>>> {
        Some(preferred_greedy(self, monitor))
    }

    fn unmet_condition(
        &self,
        state: &State,
        label: Option<&Dynamic>,
        monitor: &mut Monitor,
    ) -> Searched<Option<String>> {
        match label {
            Some(label) => self.task.why_not_applicable(&label.to_string(), state, monitor),
            None => self.task.unmet_goal(state, monitor),
        }
    }
}
