//! A landscape written in script.

use std::rc::Rc;

use rand::RngExt;
use rhai::Dynamic;

use super::definition::{Definition, Field, Rule};
use crate::script::interface::{Call, Key};
use crate::script::runtime::{Fallible, INF, fail, real_of};
use crate::script::solving::{
    Identity, LocalJob, LocalMethod, LocalSubject, Reuse, Run, Searchable, Subject, Task,
};
use crate::search::local::Landscape;
use crate::search::{Rng, Searched};

const FIELDS: &[Field] = &[
    ("start", &[]),
    ("value", &["state"]),
    ("neighbors", &["state"]),
    ("random_neighbor", &["state"]),
    ("is_goal", &["state"]),
    ("random_state", &[]),
    ("crossover", &["first", "second"]),
];

/// It has `neighbors` or `random_neighbor`, or both.
struct Rules {
    /// The map that the user gave.
    given: Dynamic,
    start: Key,
    start_value: Dynamic,
    value: Rule,
    neighbors: Option<Rule>,
    random_neighbor: Option<Rule>,
    is_goal: Option<Rule>,
    random_state: Option<Rule>,
    crossover: Option<Rule>,
}

#[derive(Clone)]
pub(crate) struct ScriptLandscape(Rc<Rules>);

impl ScriptLandscape {
    pub(crate) fn new(given: &Dynamic, call: &Call) -> Fallible<Self> {
        let definition = Definition::new(given, FIELDS, call)?;
        let (start, value) = (definition.start()?, definition.required_rule("value")?);
        definition.require(&["neighbors", "random_neighbor"])?;
        Ok(Self(Rc::new(Rules {
            given: given.flatten_clone(),
            start_value: start.value(call.types()),
            start,
            value,
            neighbors: definition.rule("neighbors")?,
            random_neighbor: definition.rule("random_neighbor")?,
            is_goal: definition.rule("is_goal")?,
            random_state: definition.rule("random_state")?,
            crossover: definition.rule("crossover")?,
        })))
    }

    pub(crate) fn start(&self) -> Dynamic {
        self.0.start_value.clone()
    }

    pub(crate) fn is(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }

    /// Says at once what a search would find missing, however lucky its first steps.
    fn check_serves(&self, job: &LocalJob) -> Fallible<()> {
        let (rules, name) = (&self.0, job.call.name);
        let breeds = matches!(job.spec.method, LocalMethod::Genetic);
        let weighs_all =
            matches!(job.spec.method, LocalMethod::SteepestDescent | LocalMethod::LocalBeam);
        let (who, field) = if weighs_all && rules.neighbors.is_none() {
            (name, "`neighbors: |state| [...]`")
        } else if (breeds || job.spec.restarts > 0) && rules.random_state.is_none() {
            (if breeds { name } else { "the option `restarts`" }, "`random_state: || ...`")
        } else if breeds && rules.crossover.is_none() {
            (name, "`crossover: |first, second| ...`")
        } else {
            return Ok(());
        };
        fail(format!("{who} needs a landscape with {field}"))
    }
}

impl Subject for ScriptLandscape {
    fn searchable(&self) -> Searchable {
        Searchable::Landscape(Box::new(self.clone()))
    }

    fn identity(&self) -> Identity {
        Identity::Definition(self.0.given.clone())
    }
}

impl LocalSubject for ScriptLandscape {
    fn search_locally(&self, job: &LocalJob) -> Fallible<Run> {
        self.check_serves(job)?;
        let (rules, call) = (&*self.0, job.call);
        let at_start = || {
            let mut running = Running { rules, call, state: rules.start.clone(), value: 0.0 };
            call.to_the_end(|_| running.jump(&rules.start))?;
            Ok(running)
        };
        job.improve(at_start, &|state| state.value(call.types()))
    }

    fn local_task(&self, _: &LocalJob, _: &mut Reuse) -> Fallible<Option<Task>> {
        Ok(None)
    }
}

struct Running<'a> {
    rules: &'a Rules,
    call: &'a Call<'a>,
    state: Key,
    value: f64,
}

impl Running<'_> {
    fn neighbors(&self) -> Searched<Vec<Key>> {
        let Some(rule) = &self.rules.neighbors else { return Ok(Vec::new()) };
        let key = |item: &Dynamic| Key::of(item, "a state", self.call);
        rule.ask([&self.state], self.call, |answer| answer.items("states", key))
    }

    /// The state that a rule gives, or `otherwise` if there is no such rule.
    fn state_by<const N: usize>(
        &self,
        rule: &Option<Rule>,
        args: [&Key; N],
        otherwise: &Key,
    ) -> Searched<Key> {
        let ask = |rule: &Rule| rule.ask(args, self.call, |answer| answer.state());
        rule.as_ref().map_or_else(|| Ok(otherwise.clone()), ask)
    }
}

impl Landscape for Running<'_> {
    /// The neighbour.
    type Move = Key;
    type State = Key;

    fn value(&self) -> f64 {
        self.value
    }

    fn is_goal(&self) -> Searched<bool> {
        let ask = |rule: &Rule| rule.ask([&self.state], self.call, |answer| answer.truth());
        self.rules.is_goal.as_ref().map_or(Ok(self.value == 0.0), ask)
    }

    fn moves(&self, visit: impl FnMut(Key) -> Searched<()>) -> Searched<()> {
        self.neighbors()?.into_iter().try_for_each(visit)
    }

    fn random_move(&self, rng: &mut Rng) -> Searched<Option<Key>> {
        if let Some(rule) = &self.rules.random_neighbor {
            return rule.ask([&self.state], self.call, |answer| answer.state()).map(Some);
        }
        let mut all = self.neighbors()?;
        Ok((!all.is_empty()).then(|| all.swap_remove(rng.random_range(0..all.len()))))
    }

    fn value_after(&self, state: &Key) -> Searched<f64> {
        self.rules.value.ask([state], self.call, |answer| match real_of(&answer.value) {
            Some(value) if value >= INF as f64 => Ok(f64::INFINITY),
            Some(value) if value.is_finite() => Ok(value),
            _ => answer.reject("a number"),
        })
    }

    fn apply(&mut self, state: Key, value: f64) {
        (self.state, self.value) = (state, value);
    }

    fn state(&self) -> Key {
        self.state.clone()
    }

    fn jump(&mut self, state: &Key) -> Searched<()> {
        self.apply(state.clone(), self.value_after(state)?);
        Ok(())
    }

    fn random_state(&self, _: &mut Rng) -> Searched<Key> {
        self.state_by(&self.rules.random_state, [], &self.rules.start)
    }

    fn crossover(&self, first: &Key, second: &Key, _: &mut Rng) -> Searched<Key> {
        self.state_by(&self.rules.crossover, [first, second], first)
    }
}
