//! The states and the goal of a planning task, as compiled code reads them.

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;

use foldhash::HashMap;

use super::keys;
use super::state::{Facts, TaskGoal, TaskState, names};
use super::task::estimate_named;
use crate::domains::planning::{Fact, Place, Task};
use crate::jit::{Accessor, BitTest, Layout, Listing, RecordKind, Relation, Relations};
use crate::script::runtime::{INF, Value};

/// With more facts than this, their texts are not made into a table.
const MAX_TEXTS: usize = 1 << 16;

pub(super) fn of_states(task: &Arc<Task>) -> Rc<Layout> {
    layout(task, false)
}

pub(super) fn of_goal(task: &Arc<Task>) -> Rc<Layout> {
    layout(task, true)
}

fn layout(task: &Arc<Task>, is_goal: bool) -> Rc<Layout> {
    let (size, task) = (keys::number(task), Arc::clone(task));
    let (type_name, tag, words) = match is_goal {
        true => (TaskGoal::NAME, keys::GOAL.tag, 1),
        false => (TaskState::NAME, keys::STATE.tag, task.start.words().len()),
    };
    let (name, relations) =
        (format!("{type_name} of task {}", size + 1), relations(&task, is_goal));
    let accessor = move |name: &str, _: Option<&[i64]>| match name {
        "==" => Some(Accessor::SameWords),
        "holds" => Some(Accessor::Holds(Rc::clone(&relations))),
        "facts" => Some(Accessor::Facts(Rc::clone(&relations))),
        "objects" => Some(objects(&task)),
        _ => {
            let is_possible = !is_goal && task.has_whole_costs();
            let estimate =
                estimate_named(name).filter(|it| is_possible && it.obstacle(&task).is_none())?;
            let task = Arc::clone(&task);
            let code = move |words: &[i64], _: &[i64], _: &mut [i64]| match estimate
                .of(&task, bytemuck::cast_slice(words))
            {
                f64::INFINITY => INF,
                h => h as i64,
            };
            Some(Accessor::Estimate(RecordKind { tag: keys::GOAL.tag, size }, Arc::new(code)))
        }
    };
    let kind = Some(RecordKind { tag, size });
    Rc::new(Layout { name, type_name, words, kind, accessor: Box::new(accessor) })
}

pub(super) fn objects(task: &Arc<Task>) -> Accessor {
    let task = Arc::clone(task);
    Accessor::Named(Rc::new(move |name| {
        let found = task.model.types.iter().find(|it| it.name == name.unwrap_or("object"))?;
        Some(names(&task, &found.members).into())
    }))
}

/// Each relation is made when it is first asked for.
fn relations(task: &Arc<Task>, is_goal: bool) -> Rc<Relations> {
    let (task, made) = (Arc::clone(task), RefCell::new(HashMap::default()));
    let objects: Rc<[String]> = task.model.objects.iter().cloned().collect();
    Rc::new(move |name| {
        let predicate = match name {
            Some(name) => Some(task.predicate(name)?),
            None if task.facts().len() > MAX_TEXTS => return None,
            None => None,
        };
        let make = || Rc::new(relation(&task, predicate, &objects, is_goal));
        Some(Rc::clone(made.borrow_mut().entry(predicate).or_insert_with(make)))
    })
}

/// Without a predicate, it has all the facts, and the one "object" of each is its text.
fn relation(
    task: &Arc<Task>,
    predicate: Option<u32>,
    objects: &Rc<[String]>,
    is_goal: bool,
) -> Relation {
    let all = predicate.map_or(0..task.facts().len() as Fact, |it| task.facts().of(it));
    let (names, arity) = match predicate {
        Some(it) => (Rc::clone(objects), task.model.predicates[it as usize].types.len()),
        None => (all.clone().map(|fact| task.fact_name(fact)).collect(), 1),
    };
    let row = |fact: Fact| match predicate {
        Some(_) => task.facts().objects(fact).iter().map(|&object| object.into()).collect(),
        None => vec![fact.into()],
    };
    let at_start =
        Facts { task, words: (!is_goal).then(|| task.start.words()) }.true_facts(predicate);
    if is_goal || !all.clone().any(|fact| task.varies(fact)) {
        let rows: Vec<Vec<i64>> = at_start.into_iter().map(row).collect();
        let tests = Arc::new(rows.iter().map(|row| (row.clone(), BitTest::ALWAYS)).collect());
        return Relation { names, arity, tests, listing: Listing::Constant(rows) };
    }
    let test = |fact: Fact| {
        let Place { word, mask, bits } = task.places[fact as usize];
        (row(fact), BitTest { word, mask, bits })
    };
    let (tests, most) = (Arc::new(all.clone().map(test).collect()), task.most_true(all));
    let task = Arc::clone(task);
    let list = move |words: &[i64], _: &[i64], room: &mut [i64]| {
        let facts = Facts { task: &task, words: Some(bytemuck::cast_slice(words)) };
        let facts = facts.true_facts(predicate);
        for (row, fact) in room.chunks_mut(arity.max(1)).zip(&facts) {
            let objects =
                predicate.map_or(std::slice::from_ref(fact), |_| task.facts().objects(*fact));
            row.iter_mut().zip(objects).for_each(|(word, &object)| *word = object.into());
        }
        facts.len() as i64
    };
    Relation { names, arity, tests, listing: Listing::Varying(most, Arc::new(list)) }
}
