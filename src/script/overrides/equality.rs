//! `==` and what rests on it, for Rust code that calls them by name. Rhai's own take two close floats for equal.

use std::any::TypeId;
use std::rc::Rc;

use rhai::{Array, Dynamic, Engine, Map, NativeCallContext};

use super::reading;
use crate::cow::array_in;
use crate::script::containers::Equality;
use crate::script::interface::Registry;
use crate::script::runtime::{Fallible, Session};

pub(super) fn register(registry: &mut Registry) {
    registry.syntax(comparing);
    registry.syntax(dropping_repeats);
}

fn comparing(engine: &mut Engine, session: &Rc<Session>) {
    let [array, map, any] = [TypeId::of::<Array>(), TypeId::of::<Map>(), TypeId::of::<Dynamic>()];
    for kind in [array, map] {
        reading(engine, session, "==", &[kind; 2], |context, session, args| {
            Equality { context, session }.holds(args[0], args[1]).map(Dynamic::from)
        });
        reading(engine, session, "!=", &[kind; 2], |context, session, args| {
            Equality { context, session }.holds(args[0], args[1]).map(|holds| (!holds).into())
        });
    }
    reading(engine, session, "contains", &[array, any], |context, session, args| {
        Ok(index_from(0, args, context, session)?.is_some().into())
    });
    // Rhai would take a string for the name of a function.
    for wanted in [any, TypeId::of::<rhai::ImmutableString>()] {
        for types in [&[array, wanted][..], &[array, wanted, TypeId::of::<i64>()]] {
            reading(engine, session, "index_of", types, |context, session, args| {
                let start = args.get(2).and_then(|start| start.as_int().ok()).unwrap_or(0);
                Ok(index_from(start, args, context, session)?.map_or(-1, |it| it as i64).into())
            });
        }
    }
}

/// The index of `args[1]` in the array `args[0]`. A negative `start` counts from the end.
fn index_from(
    start: i64,
    args: &[&mut Dynamic],
    context: &NativeCallContext,
    session: &Session,
) -> Fallible<Option<usize>> {
    let items = array_in(args[0]).expect("Rhai has matched its type");
    let len = items.len() as i64;
    let start = if start < 0 { start + len } else { start }.clamp(0, len) as usize;
    Ok(Equality { context, session }.index_in(&items[start..], args[1])?.map(|it| start + it))
}

fn dropping_repeats(engine: &mut Engine, session: &Rc<Session>) {
    let session = Rc::clone(session);
    let dedup = move |context: NativeCallContext, items: &mut Array| {
        super::sorting::dedup(items, &|a, b| {
            Equality { context: &context, session: &session }.holds(a, b)
        })
    };
    super::changing("dedup").register_into_engine(engine, dedup);
}
