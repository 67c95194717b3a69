//! The items of a container, one at a time, as `for` takes them.

use rhai::Dynamic;

use super::{Contents, Dict, Heap, OrderedMap, Queue, Set, Shared, unpacked};
use crate::cow::{copy, inside, peek};
use crate::script::runtime::{Fallible, Session, fail};

pub(crate) type Cursor<'v> = Box<dyn Iterator<Item = Fallible<Dynamic>> + 'v>;

/// `None` unless the value is a heap, a queue, a set or a dict.
pub(crate) fn cursor<'v>(value: &'v Dynamic, session: &'v Session) -> Option<Fallible<Cursor<'v>>> {
    let value = peek(value);
    let of_queue = |queue: &'v Queue| {
        guarded(queue, "queue", (0..).map_while(move |index| queue.read().get(index).map(copy)))
    };
    (inside::<Set>(value).map(|set| guarded(set, "set", keys(set, session))))
        .or_else(|| inside::<Dict>(value).map(|dict| guarded(dict, "dict", keys(dict, session))))
        .or_else(|| inside::<Queue>(value).map(of_queue))
        .map(Ok)
        .or_else(|| {
            let heap = inside::<Heap>(value)?;
            Some(heap.items(session).map(|items| guarded(heap, "heap", items.into_iter())))
        })
}

fn keys<'v, V>(
    map: &'v Shared<OrderedMap<V>>,
    session: &'v Session,
) -> impl Iterator<Item = Dynamic>
where
    OrderedMap<V>: Contents,
{
    let mut index = 0;
    std::iter::from_fn(move || {
        Some(unpacked(map.read().next(&mut index)?.0, &session.catalog.types))
    })
}

/// Gives an error in place of the next item, once the container has been resized.
fn guarded<'v, C: Contents>(
    container: &'v Shared<C>,
    name: &'static str,
    mut items: impl Iterator<Item = Dynamic> + 'v,
) -> Cursor<'v> {
    let resizes = container.resizes();
    Box::new(std::iter::from_fn(move || {
        if container.resizes() == resizes {
            return items.next().map(Ok);
        }
        Some(fail(format!(
            "the {name} gained or lost an item while `for` was going through it\n\
             go through a copy, as in `for x in items.to_array()`, or use `while !items.is_empty()`"
        )))
    }))
}
