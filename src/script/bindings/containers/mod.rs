//! `heap`, `queue`, `set` and `dict`, and what scripts can do with all four.
//!
//! Each has a file for its own functions. The containers themselves are in `script::containers`.

mod dict;
mod heap;
mod queue;
mod set;
mod share;

use std::rc::Rc;

use rhai::{Array, Dynamic, Engine, NativeCallContext};
use serde_json::Value as Json;

use crate::cow::{self, hold};
use crate::jit::Record;
use crate::script::containers::{
    Contents, Dict, Equality, Heap, Queue, Set, Shared, assuming_equal, visit,
};
use crate::script::interface::{Call, Registry, functions};
use crate::script::runtime::{Fallible, Property, Session, Types, Value, count, fail, property};

pub(super) fn register(registry: &mut Registry) {
    heap::register(registry);
    queue::register(registry);
    set::register(registry);
    dict::register(registry);
    share::register(registry);
    registry.functions(bindings());
}

/// What is particular to one kind of container.
pub(crate) trait Container: Contents {
    const NAME: &'static str;
    const DOC: &'static str;

    /// Those besides `len` and `is_empty`.
    fn properties() -> Vec<Property<Shared<Self>>> {
        Vec::new()
    }

    /// An entry as it prints: one value, or two with a colon between them.
    fn printed(item: Dynamic, more: Option<Dynamic>) -> (Dynamic, Option<Dynamic>) {
        (item, more)
    }

    fn json(&self, types: &Types) -> Fallible<Json> {
        self.entries(types).map(|(item, _)| types.to_json(&item)).collect()
    }

    /// For two containers of one length: two arrays that are equal just if the containers are, or
    /// `None` if those plainly differ.
    fn to_compare(
        a: &Shared<Self>,
        b: &Shared<Self>,
        session: &Session,
    ) -> Fallible<Option<[Array; 2]>> {
        Ok(Some([a.flattened(session)?, b.flattened(session)?]))
    }

    /// A container of its own with the same entries.
    fn copied(&self, session: &Session) -> Fallible<Self>;
}

impl<C: Container> Value for Shared<C> {
    const NAME: &'static str = C::NAME;
    const DOC: &'static str = C::DOC;
    const STATE_ADVICE: Option<&'static str> = Some(
        "a heap, queue or dict is shared, and could change later: use an array, a map or a set",
    );

    fn properties() -> Vec<Property<Self>> {
        let common: [Property<Self>; 2] = [
            property("len", "how many items it holds", |it| count(it.read().len())),
            property("is_empty", "whether it holds none; also written `is_empty()`", |it| {
                (it.read().len() == 0).into()
            }),
        ];
        common.into_iter().chain(C::properties()).collect()
    }

    fn show(&self, types: &Types) -> String {
        let mut text = String::new();
        self.write_brief(types, usize::MAX, &mut text);
        text
    }

    fn write_brief(&self, types: &Types, budget: usize, text: &mut String) {
        let contents = self.read();
        text.extend([C::NAME, "("]);
        let written = visit(self.address(), contents.len(), || {
            let mut entries = contents.entries(types).map(|(item, more)| C::printed(item, more));
            write_entries(&mut entries, contents.len(), types, budget, text);
        });
        text.push_str(if written.is_ok() { ")" } else { "...)" });
    }

    /// Its length may change, so compiled code must not take that for a constant.
    fn record(&self) -> Record {
        Record::constant(C::NAME, |_| None)
    }

    fn to_json(&self, types: &Types) -> Fallible<Json> {
        let contents = self.read();
        visit(self.address(), contents.len(), || contents.json(types))
            .unwrap_or_else(|refusal| fail(format!("JSON cannot hold a {} {refusal}", C::NAME)))
    }
}

fn write_entries(
    entries: &mut dyn Iterator<Item = (Dynamic, Option<Dynamic>)>,
    len: usize,
    types: &Types,
    budget: usize,
    text: &mut String,
) {
    for (i, (first, second)) in entries.enumerate() {
        text.push_str(if i == 0 { "" } else { ", " });
        if text.len() >= budget || types.alarm().has_rung() {
            text.push_str(&format!("... {} more", len - i));
            break;
        }
        types.write_brief(&first, budget, text);
        if let Some(second) = second {
            text.push_str(": ");
            types.write_brief(&second, budget, text);
        }
    }
}

fn register_container<C: Container>(registry: &mut Registry) {
    registry.value::<Shared<C>>();
    registry.syntax(|engine, session| {
        engine.register_fn("is_empty", |it: &mut Shared<C>| it.read().len() == 0);
        engine.register_fn("clear", |it: &mut Shared<C>| drop(it.change(std::mem::take)));
        for (operator, if_equal) in [("==", true), ("!=", false)] {
            let session = Rc::clone(session);
            engine.register_fn(
                operator,
                move |context: NativeCallContext, a: Shared<C>, b: Shared<C>| {
                    are_equal(&a, &b, &context, &session).map(|equal| equal == if_equal)
                },
            );
        }
    });
}

fn are_equal<C: Container>(
    a: &Shared<C>,
    b: &Shared<C>,
    context: &NativeCallContext,
    session: &Session,
) -> Fallible<bool> {
    if a.read().len() != b.read().len() {
        return Ok(false);
    }
    session.check_stack()?;
    let compare = || match C::to_compare(a, b, session)? {
        Some([a, b]) => Equality { context, session }.holds(&a.into(), &b.into()),
        None => Ok(false),
    };
    let pair = [a.address(), b.address()];
    (pair[0] != pair[1]).then(|| assuming_equal(pair, compare)).flatten().unwrap_or(Ok(true))
}

/// A value as a container keeps it.
fn stored(value: &Dynamic) -> Dynamic {
    hold(cow::copy(value))
}

/// `x in heap` and `x in queue`, which look at each item in turn.
fn searching<C: Container>(engine: &mut Engine, session: &Rc<Session>) {
    let session = Rc::clone(session);
    engine.register_fn(
        "contains",
        move |context: NativeCallContext, it: Shared<C>, item: Dynamic| {
            Equality { context: &context, session: &session }
                .index_in(&it.items(&session)?, &item)
                .map(|it| it.is_some())
        },
    );
}

fn empty<T>(name: &str, wanted: &str) -> Fallible<T> {
    fail(format!("the {name} is empty, so it has {wanted}\ntest it first, with `is_empty()`"))
}

/// The items of a value, if it is a container.
pub(super) fn items_of(value: &Dynamic, session: &Session) -> Option<Fallible<Array>> {
    (value.read_lock::<Heap>().map(|heap| heap.items(session)))
        .or_else(|| value.read_lock::<Queue>().map(|queue| queue.items(session)))
        .or_else(|| value.read_lock::<Set>().map(|set| set.items(session)))
        .or_else(|| value.read_lock::<Dict>().map(|dict| dict.items(session)))
}

fn copy_of<C: Container>(shared: &Shared<C>, session: &Session) -> Fallible<Dynamic> {
    session.reserve(shared.read().len(), C::BYTES_PER_ENTRY)?;
    Ok(Dynamic::from(Shared::new(shared.read().copied(session)?)))
}

functions!(
    /// A heap, queue, set or dict of its own, with the same items. Containers inside it are still
    /// shared. Of a shared array or map, it gives a plain one. Any other value is copied whenever it is assigned, and is given back as it is.
    /// ```
    /// let a = set([1]);
    /// let same = a;
    /// let other = a.copy();
    /// a.add(2);
    /// assert_eq([same.len, other.len], [2, 1]);
    /// ```
    fn copy(call: &Call, value: &Dynamic) -> Fallible<Dynamic> {
        let session = call.session;
        (value.read_lock::<Heap>().map(|heap| copy_of(&heap, session)))
            .or_else(|| value.read_lock::<Queue>().map(|queue| copy_of(&queue, session)))
            .or_else(|| value.read_lock::<Set>().map(|set| copy_of(&set, session)))
            .or_else(|| value.read_lock::<Dict>().map(|dict| copy_of(&dict, session)))
            .unwrap_or_else(|| Ok(stored(value)))
    }
);
