//! Our own values as compiled code takes them and gives them back, and the answers to its questions.

use std::cell::LazyCell;
use std::rc::Weak;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use rhai::{Dynamic, FnPtr};

use crate::domains::grid::Grid;
use crate::jit::{
    Accessor, ContainerKind, Contents, Entry, GOAL_TEST, RecordKind, SUCCESSORS, Values, View,
};
use crate::script::containers::{Dict, Heap, Queue, Set};
use crate::script::evaluate;
use crate::script::interface::{Call, Key};
use crate::script::language::made_of;
use crate::script::rules::ScriptProblem;
use crate::script::runtime::cow::{hold, pointers};
use crate::script::runtime::{Fallible, Session, number, real_of};
use crate::script::solving::{Heuristic, Position, Step};

pub(super) struct HostValues(pub(super) Weak<Session>);

/// Evaluates `$work` with `$it` as the container that a value is, and `$kind` as its kind.
macro_rules! with_container {
    ($value:expr, |$it:ident, $kind:pat_param| $work:expr) => {
        with_container!($value, $it, $kind, $work, Heap Queue Set Dict)
    };
    ($value:expr, $it:ident, $kind:pat_param, $work:expr, $($name:ident)*) => {
        None$(.or_else(|| $value.read_lock::<$name>().map(|$it| {
            let $kind = ContainerKind::$name;
            $work
        })))*
    };
}

/// Whether a heuristic runs none of the user's code.
fn is_built_in(heuristic: &Heuristic) -> bool {
    match heuristic.unnamed() {
        Heuristic::Special(special) => special.function().is_none(),
        Heuristic::MaxOf(parts) => parts.iter().all(is_built_in),
        other => matches!(other, Heuristic::BuiltIn(_)),
    }
}

impl Values for HostValues {
    fn type_name(&self, value: &Dynamic) -> &'static str {
        self.0.upgrade().map_or("", |session| session.catalog.types.name_of(value))
    }

    fn has_other_holders(&self, value: &Dynamic) -> bool {
        pointers(value).is_some_and(|(_, count)| count > 1)
    }

    fn view(&self, value: &Dynamic) -> Option<View> {
        if value.is_timestamp() {
            return Some(View::Foreign("timestamp", Vec::new()));
        }
        if let Some(function) = value.read_lock::<FnPtr>() {
            return made_of(&function)
                .filter(|made| is_built_in(made))
                .map(|_| View::Foreign("function", Vec::new()));
        }
        if let Some(step) = value.read_lock::<Step>() {
            return Some(View::Step([step.state.clone(), step.label.clone(), number(step.cost)]));
        }
        if let Some(problem) = value.read_lock::<ScriptProblem>() {
            let definition = &problem.outline().fields;
            let rule =
                |name: &str| definition.as_map_ref().ok()?.get(name).map(Dynamic::flatten_clone);
            let rules = [
                (SUCCESSORS, rule("successors")?),
                (GOAL_TEST, rule("is_goal").unwrap_or_default()),
            ];
            return Some(View::Foreign(
                "problem",
                [[("start", problem.outline().start.clone()), ("goal", problem.goal())], rules]
                    .concat(),
            ));
        }
        let session = self.0.upgrade()?;
        let info = session.catalog.types.of(value)?;
        if let Some(codec) = &info.key {
            let (size, words) = (codec.write)(value);
            return Some(View::Record(RecordKind { tag: codec.tag, size }, words));
        }
        if let Some(parts) = info.foreign_parts {
            let layout = LazyCell::new(|| (info.record)(value).layout);
            let part = |&name| match (layout.accessor)(name, None) {
                Some(Accessor::Constant(part)) => Some((name, part)),
                _ => None,
            };
            return Some(View::Foreign(info.name, parts.iter().map(part).collect::<Option<_>>()?));
        }
        with_container!(value, |it, kind| View::Container {
            kind,
            address: it.address().addr(),
            len: it.read().len()
        })
    }

    fn entries(&self, container: &Dynamic, most: usize) -> Vec<Entry> {
        let Some(session) = self.0.upgrade() else { return Vec::new() };
        let types = &session.catalog.types;
        let entries = (container.read_lock::<Heap>().map(|heap| {
            heap.read()
                .iter()
                .take(most)
                .map(|(priority, item)| [priority.clone(), item.clone()])
                .collect()
        }))
        .or_else(|| {
            container.read_lock::<Queue>().map(|queue| {
                queue.read().iter().take(most).map(|item| [Dynamic::UNIT, item.clone()]).collect()
            })
        })
        .or_else(|| {
            container.read_lock::<Set>().map(|set| {
                set.read()
                    .iter()
                    .take(most)
                    .map(|(key, ())| [key.value(types), Dynamic::UNIT])
                    .collect()
            })
        })
        .or_else(|| {
            container.read_lock::<Dict>().map(|dict| {
                dict.read()
                    .iter()
                    .take(most)
                    .map(|(key, item)| [key.value(types), item.clone()])
                    .collect()
            })
        });
        entries.unwrap_or_default()
    }

    fn watch(&self, container: &Dynamic) -> Option<Arc<AtomicBool>> {
        with_container!(container, |it, _| it.watch())
    }

    fn record(&self, kind: RecordKind, words: &[i64]) -> Option<Dynamic> {
        Some((self.0.upgrade()?.catalog.types.codec(kind)?.read)(kind.size, words))
    }

    fn step(&self, [state, label, cost]: [Dynamic; 3]) -> Option<Dynamic> {
        Some(Dynamic::from(Step { state, label, cost: real_of(&cost)? }))
    }

    fn is_open(&self, grid: &Dynamic, [x, y]: [i64; 2]) -> Option<bool> {
        Some(grid.read_lock::<Arc<Grid>>()?.is_open(x, y))
    }

    fn empty(&self, kind: ContainerKind) -> Dynamic {
        match kind {
            ContainerKind::Heap => Dynamic::from(Heap::default()),
            ContainerKind::Queue => Dynamic::from(Queue::default()),
            ContainerKind::Set => Dynamic::from(Set::default()),
            ContainerKind::Dict => Dynamic::from(Dict::default()),
        }
    }
}

/// Gives a container the contents that compiled code left in its copy.
pub(super) fn fill(
    Contents { container, entries, is_resized }: Contents,
    call: &Call,
) -> Fallible<()> {
    let entries = entries.into_iter().map(|entry| entry.map(hold));
    let keyed = |[key, item]: Entry| Ok((Key::of(&key, "a key", call)?, item));
    if let Some(dict) = container.read_lock::<Dict>() {
        let mut entries = entries.map(keyed);
        if is_resized {
            dict.replace(entries.collect::<Fallible<_>>()?);
        } else {
            // A `for` loop may be going through it, so each entry must keep its place.
            entries.try_for_each(|entry| {
                entry.map(|(key, item)| {
                    drop(dict.change(|all| all.insert_packed(key.packed(), item)))
                })
            })?;
        }
    } else if let Some(set) = container.read_lock::<Set>().filter(|_| is_resized) {
        set.replace(
            entries.map(|entry| keyed(entry).map(|(key, _)| (key, ()))).collect::<Fallible<_>>()?,
        );
    } else if let Some(heap) = container.read_lock::<Heap>() {
        heap.replace(entries.map(|[priority, item]| (priority, item)).collect());
    } else if let Some(queue) = container.read_lock::<Queue>() {
        queue.replace(entries.map(|[_, item]| item).collect());
    }
    Ok(())
}

/// Makes the call of a built-in that compiled code has left to us. `None` for any error.
pub(super) fn answer(args: &mut [Dynamic], call: &Call) -> Option<Dynamic> {
    if matches!(call.name, "timestamp" | "elapsed" | "get$elapsed") {
        call.session.output.note_clock();
    }
    // Games ask these at every node, and Rhai is slow to find a function for a call from outside.
    if let [first, rest @ ..] = &*args
        && let Some(position) = first.read_lock::<Position>()
    {
        match (call.name, rest) {
            ("play", [chosen]) => return position.play(chosen, call).ok().map(Dynamic::from),
            ("get$moves", []) => return Some(position.moves().into()),
            ("get$over", []) => return Some(position.outcome().is_some().into()),
            _ => {}
        }
    }
    if let ("call", [function, rest @ ..]) = (call.name, &mut *args) {
        return evaluate::call(call.context, &*function.read_lock::<FnPtr>()?, rest).ok();
    }
    evaluate::call_built_in(call.context, call.name, args.iter_mut().map(Dynamic::take).collect())
        .ok()
}
