//! The states and the goal of a planning task, as scripts see them.

use std::cell::RefCell;
use std::sync::{Arc, Weak};

use rhai::{Array, Dynamic};
use serde_json::Value as Json;

use super::{keys, layout};
use crate::domains::planning::model::Object;
use crate::domains::planning::{Fact, State, Task};
use crate::jit::Record;
use crate::script::interface::Call;
use crate::script::runtime::{Fallible, KeyCodec, Property, Types, Value, did_you_mean, fail};

#[derive(Clone)]
pub(super) struct TaskState {
    pub(super) task: Arc<Task>,
    pub(super) state: State,
    /// The state from which a move led here, if that is known. It only decides what is marked in print.
    pub(super) before: Option<State>,
}

impl TaskState {
    pub(super) fn new(task: &Arc<Task>, state: State) -> Self {
        Self { task: Arc::clone(task), state, before: None }
    }

    /// The changing facts of this state and of an earlier one, in order. Each is marked `+` if only this
    /// one has it, and `-` if only the other does.
    fn marked<'a>(&'a self, before: &'a State) -> impl Iterator<Item = (char, String)> {
        let (task, states) = (&self.task, [&self.state, before]);
        let mut facts = states.map(|state| task.changing_facts(state.words())).concat();
        facts.sort_unstable();
        facts.dedup();
        facts.into_iter().map(move |fact| {
            let mark = match states.map(|state| task.holds(fact, state.words())) {
                [true, true] => ' ',
                [true, false] => '+',
                [false, _] => '-',
            };
            (mark, task.fact_name(fact))
        })
    }
}

impl Value for TaskState {
    const NAME: &'static str = "task_state";
    const KEY: Option<KeyCodec<Self>> = Some(keys::STATE);
    const DOC: &'static str = r#"A state of a planning task, which `holds` and `facts` read. It prints without the facts that never change,
and with `+` and `-` for what the last move did. On one line, it is its difference from the start.
```
let lamp = "(define (domain lamp) (:predicates (lit)) (:action light :effect (lit)))";
let run = solve(pddl(lamp, "(define (problem dark) (:goal (lit)))"));
assert_eq(`${run.path}`, "[start, start +(lit)]");
```"#;

    fn properties() -> Vec<Property<Self>> {
        Vec::new()
    }

    fn show(&self, _: &Types) -> String {
        let marked = self.marked(self.before.as_ref().unwrap_or(&self.state));
        let lines: Vec<String> = marked.map(|(mark, fact)| format!("{mark} {fact}")).collect();
        if lines.is_empty() { "  no facts".to_owned() } else { lines.join("\n") }
    }

    fn brief(&self, _: &Types) -> String {
        let mut changes: Vec<_> = self.marked(&self.task.start).filter(|it| it.0 != ' ').collect();
        changes.sort_by_key(|&(mark, _)| mark);
        changes.iter().fold("start".to_owned(), |text, (mark, fact)| format!("{text} {mark}{fact}"))
    }

    fn record(&self) -> Record {
        Record { layout: layout::of_states(&self.task), words: (keys::STATE.write)(self).1 }
    }

    fn equals(&self, other: &Self, _: &Types) -> bool {
        self.task.model.digest == other.task.model.digest && self.state == other.state
    }

    fn to_json(&self, _: &Types) -> Fallible<Json> {
        Ok(self.marked(&self.state).map(|(_, fact)| fact).collect())
    }
}

#[derive(Clone)]
pub(super) struct TaskGoal(pub(super) Arc<Task>);

impl Value for TaskGoal {
    const NAME: &'static str = "task_goal";
    const KEY: Option<KeyCodec<Self>> = Some(keys::GOAL);
    const DOC: &'static str = r#"The goal of a planning task. `holds` and `facts` give the facts that it requires to be true.
```
let lamp = "(define (domain lamp) (:predicates (lit)) (:action light :effect (lit)))";
assert(pddl(lamp, "(define (problem dark) (:goal (lit)))").goal.holds("lit"));
```"#;

    fn properties() -> Vec<Property<Self>> {
        Vec::new()
    }

    fn show(&self, _: &Types) -> String {
        self.0.goal_text()
    }

    fn record(&self) -> Record {
        Record { layout: layout::of_goal(&self.0), words: (keys::GOAL.write)(self).1 }
    }

    fn equals(&self, other: &Self, _: &Types) -> bool {
        self.0.model.digest == other.0.model.digest
    }

    fn to_json(&self, types: &Types) -> Fallible<Json> {
        Ok(self.show(types).into())
    }
}

/// The facts of a state, or those that a goal requires.
pub(super) struct Facts<'a> {
    pub(super) task: &'a Arc<Task>,
    /// `None` for the goal.
    pub(super) words: Option<&'a [u64]>,
}

impl Facts<'_> {
    pub(super) fn of<T>(
        value: &Dynamic,
        call: &Call,
        read: impl FnOnce(Facts) -> Fallible<T>,
    ) -> Fallible<T> {
        if let Some(it) = value.read_lock::<TaskState>() {
            read(Facts { task: &it.task, words: Some(it.state.words()) })
        } else if let Some(goal) = value.read_lock::<TaskGoal>() {
            read(Facts { task: &goal.0, words: None })
        } else {
            let wanted = format!("{} needs a state or a goal, such as `task.start`", call.name);
            call.reject(&wanted, value)
        }
    }

    /// The objects come first in `arguments`, which has `None` after them.
    pub(super) fn holds(
        &self,
        predicate: &Dynamic,
        arguments: &[Option<&Dynamic>],
        call: &Call,
    ) -> Fallible<bool> {
        let Ok(name) = predicate.as_immutable_string_ref() else {
            return call.reject("a predicate is named by a string", predicate);
        };
        let mut key = Vec::with_capacity(8);
        let text = name.strip_prefix('(').and_then(|text| text.strip_suffix(')'));
        if let Some(text) = text.filter(|_| arguments[0].is_none()) {
            let mut words = text.split_whitespace();
            key.push(self.predicate(words.next().unwrap_or_default())?);
            words.try_for_each(|word| self.object(word).map(|object| key.push(object)))?;
        } else {
            key.push(self.predicate(&name)?);
            let add = |object: &Dynamic| match object.as_immutable_string_ref() {
                Ok(name) => self.object(&name).map(|object| key.push(object)),
                Err(_) => call.reject("an object is named by a string", object),
            };
            match arguments {
                [Some(only), None, ..] if let Ok(all) = only.as_array_ref() => {
                    all.iter().try_for_each(add)?
                }
                _ => arguments.iter().map_while(|it| *it).try_for_each(add)?,
            }
        }
        let symbol = &self.task.model.predicates[key[0] as usize];
        let (arity, given) = (symbol.types.len(), key.len() - 1);
        if arity != given {
            let plural = if arity == 1 { "" } else { "s" };
            return fail(format!("`{}` takes {arity} object{plural}, not {given}", symbol.name));
        }
        Ok(self.task.facts().find(&key).is_some_and(|fact| match self.words {
            Some(words) => self.task.holds(fact, words),
            None => self.task.required().binary_search(&fact).is_ok(),
        }))
    }

    pub(super) fn list(&self, predicate: Option<&str>) -> Fallible<Array> {
        let task = self.task;
        let predicate = predicate.map(|name| self.predicate(name)).transpose()?;
        let facts = self.true_facts(predicate).into_iter();
        Ok(match predicate {
            Some(_) => facts.map(|fact| names(task, task.facts().objects(fact)).into()).collect(),
            None => facts.map(|fact| task.fact_name(fact).into()).collect(),
        })
    }

    /// Those of one predicate, or of all, in order.
    pub(super) fn true_facts(&self, predicate: Option<u32>) -> Vec<Fact> {
        let (task, mut facts) = (self.task, Vec::with_capacity(64));
        let predicates = predicate.map_or(0..task.model.predicates.len() as u32, |it| it..it + 1);
        match self.words {
            Some(words) => predicates.for_each(|it| task.true_facts(it, words, &mut facts)),
            None => facts.extend(
                task.required()
                    .iter()
                    .filter(|&&it| predicates.contains(&task.facts().predicate(it))),
            ),
        }
        facts
    }

    fn predicate(&self, name: &str) -> Fallible<u32> {
        self.task.predicate(name).map(Ok).unwrap_or_else(|| {
            let known: Vec<&str> = self.task.model.predicates.iter().map(|it| &*it.name).collect();
            let advice = match did_you_mean(name, &known) {
                none if none.is_empty() && known.len() <= 20 => {
                    format!("\nits predicates are {}", known.join(", "))
                }
                advice => advice,
            };
            fail(format!("this task has no predicate `{name}`{advice}"))
        })
    }

    fn object(&self, name: &str) -> Fallible<Object> {
        self.task.object(name).map(Ok).unwrap_or_else(|| {
            let advice = did_you_mean(name, &self.task.model.objects);
            fail(format!("this task has no object `{name}`{advice}"))
        })
    }
}

/// The names of some objects. Those of the last task are kept as script strings, which are cheap to copy.
pub(super) fn names(task: &Arc<Task>, objects: &[Object]) -> Array {
    thread_local!(static LAST: RefCell<(Weak<Task>, Array)> = RefCell::default());
    LAST.with_borrow_mut(|(last, names)| {
        if last.as_ptr() != Arc::as_ptr(task) {
            *last = Arc::downgrade(task);
            *names = task.model.objects.iter().map(|name| name.as_str().into()).collect();
        }
        objects.iter().map(|&object| names[object as usize].clone()).collect()
    })
}
