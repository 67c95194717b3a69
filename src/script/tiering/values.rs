//! Our own values as compiled code takes them and gives them back, and the answers to its questions.

use std::cell::LazyCell;
use std::rc::Weak;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use rhai::{Dynamic, FnPtr};

use crate::cow::{copy, inside, peek};
use crate::domains::grid::Grid;
use crate::jit::{
    Accessor, ContainerKind, Contents, Entry, GOAL_TEST, RecordKind, RowOf, SUCCESSORS, Values,
    View,
};
use crate::script::containers::{Dict, Heap, OrderedMap, Priority, Queue, Set, Share, unpacked};
use crate::script::evaluate;
use crate::script::interface::Call;
use crate::script::language::made_of;
use crate::script::rules::ScriptProblem;
use crate::script::runtime::{Session, number, real_of};
use crate::script::solving::{Heuristic, Position, Step};

pub(super) struct HostValues(pub(super) Weak<Session>);

/// Evaluates `$work` with `$it` as the container that a value is, and `$kind` as its kind.
macro_rules! with_container {
    ($value:expr, |$it:ident, $kind:pat_param| $work:expr) => {
        with_container!($value, $it, $kind, $work, Set Dict Share Heap Queue)
    };
    ($value:expr, $it:ident, $kind:pat_param, $work:expr, $($name:ident)*) => {
        None$(.or_else(|| inside::<$name>(peek($value)).map(|$it| {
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

    fn view(&self, value: &Dynamic) -> Option<View> {
        let container = with_container!(value, |it, kind| View::Container {
            kind,
            address: it.address().addr(),
            len: crate::script::containers::Contents::len(&*it.read())
        });
        if container.is_some() || !value.is_variant() && !value.is_timestamp() && !value.is_fnptr()
        {
            return container;
        }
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
        None
    }

    fn entries(&self, container: &Dynamic, most: usize) -> Vec<Entry> {
        fn sample<T>(
            all: impl Iterator<Item = T>,
            len: usize,
            most: usize,
            entry: impl Fn(T) -> Entry,
        ) -> Vec<Entry> {
            all.step_by(len.div_ceil(most).max(1)).map(entry).collect()
        }
        let ranked = |(priority, item): (&Priority, &Dynamic)| [copy(&priority.0), copy(item)];
        match peek(container) {
            it if let Some(heap) = inside::<Heap>(it).map(Heap::read) => match heap.len() {
                len if len > most => sample(heap.unordered(), len, most, ranked),
                _ => heap.iter().map(ranked).collect(),
            },
            it if let Some(queue) = inside::<Queue>(it).map(Queue::read) => {
                sample(queue.iter(), queue.len(), most, |item| [Dynamic::UNIT, copy(item)])
            }
            it if let Some(set) = inside::<Set>(it).map(Set::read) => {
                sample(set.iter(), set.len(), most, |(key, ())| [self.key(key), Dynamic::UNIT])
            }
            it if let Some(dict) = inside::<Dict>(it).map(Dict::read) => {
                sample(dict.iter(), dict.len(), most, |(key, item)| [self.key(key), copy(item)])
            }
            it => Vec::from_iter(inside::<Share>(it).map(|share| [Dynamic::UNIT, share.value()])),
        }
    }

    fn get(&self, container: &Dynamic, key: &[u8]) -> Option<Dynamic> {
        match inside::<Dict>(peek(container)) {
            Some(dict) => dict.read().get(key).map(copy),
            None => inside::<Set>(peek(container))?.read().get(key).map(|()| Dynamic::UNIT),
        }
    }

    fn rows(&self, container: &Dynamic, row_of: &mut RowOf) -> Option<OrderedMap<u32>> {
        match inside::<Dict>(peek(container)) {
            Some(dict) => dict.read().try_map(row_of),
            None => inside::<Set>(peek(container))?.read().try_map(|_, ()| Some(0)),
        }
    }

    fn key(&self, packed: &[u8]) -> Dynamic {
        self.0.upgrade().map(|session| unpacked(packed, &session.catalog.types)).unwrap_or_default()
    }

    fn fill(&self, container: &Dynamic, contents: Contents) {
        fn of<C: Clone + 'static>(container: &Dynamic) -> &C {
            inside(peek(container)).expect("the contents are of its kind")
        }
        match contents {
            Contents::Members(members) => of::<Set>(container).replace(members),
            Contents::MoreMembers(more) => of::<Set>(container).change(|all| all.add_all(&more)),
            Contents::Entries(entries) => of::<Dict>(container).replace(entries),
            Contents::Updates(updates) => of::<Dict>(container).change(|all| {
                updates
                    .iter()
                    .for_each(|(key, new)| drop(new.as_ref().map(|new| all.insert(key, copy(new)))))
            }),
            Contents::Value(value) => {
                drop(of::<Share>(container).change(|own| std::mem::replace(&mut own.0, value)))
            }
            Contents::Items(items) => of::<Queue>(container).replace(items),
            Contents::Ranked(entries) => of::<Heap>(container).replace(
                entries.into_iter().map(|[priority, item]| (Priority(priority), item)).collect(),
            ),
        }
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
        Some(inside::<Arc<Grid>>(grid)?.is_open(x, y))
    }

    fn empty(&self, kind: ContainerKind) -> Dynamic {
        match kind {
            ContainerKind::Heap => Dynamic::from(Heap::default()),
            ContainerKind::Queue => Dynamic::from(Queue::default()),
            ContainerKind::Set => Dynamic::from(Set::default()),
            ContainerKind::Dict => Dynamic::from(Dict::default()),
            ContainerKind::Share => Dynamic::from(Share::of(Dynamic::UNIT)),
        }
    }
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
