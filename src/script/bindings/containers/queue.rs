//! `queue`.

use std::collections::VecDeque;

use rhai::Dynamic;

use super::{Container, empty, register_container, searching, stored};
use crate::script::bindings::items::Items;
use crate::script::containers::Queue;
use crate::script::interface::{Call, Registry, functions};
use crate::script::runtime::{Fallible, Session};

pub(super) fn register(registry: &mut Registry) {
    register_container::<VecDeque<Dynamic>>(registry);
    registry.functions(bindings());
    registry.syntax(searching::<VecDeque<Dynamic>>);
}

impl Container for VecDeque<Dynamic> {
    const NAME: &'static str = "queue";
    const DOC: &'static str = r#"First in, first out. `for` and `to_array()` give its items from the oldest on, and `item in q` looks at each in turn. It is shared, not copied.
```
let q = queue([1, 2]);
assert_eq([2 in q, q.to_array(), `${q}`], [true, [1, 2], "queue(1, 2)"]);
```"#;

    fn copied(&self, session: &Session) -> Fallible<Self> {
        session.collect(self.iter().cloned())
    }
}

functions!(
    /// A queue, for the frontier of breadth-first search. It is empty, or has the given items.
    /// ```
    /// let frontier = queue(["Arad"]);
    /// frontier.push("Sibiu");
    /// assert_eq(frontier.pop(), "Arad");
    /// ```
    fn queue(call: &Call, items: Option<Items>) -> Fallible<Queue> {
        let items = items.as_deref().unwrap_or_default();
        Ok(Queue::new(call.session.collect(items.iter().map(stored))?))
    }

    /// Adds an item at the back of a queue.
    /// ```
    /// let q = queue([1]);
    /// q.push(2);
    /// assert_eq(q.to_array(), [1, 2]);
    /// ```
    fn push(call: &Call, queue: Queue, item: &Dynamic) -> Fallible<()> {
        queue.grow(call.session, |items| items.push_back(stored(item)))
    }

    /// Takes out the oldest item. An empty queue is an error.
    /// ```
    /// assert_eq(queue([1, 2]).pop(), 1);
    /// ```
    fn pop(queue: Queue) -> Fallible<Dynamic> {
        queue.change(VecDeque::pop_front).map_or_else(|| empty("queue", "nothing to pop"), Ok)
    }

    /// The item that `pop` would give, which stays in the queue.
    /// ```
    /// assert_eq(queue([1, 2]).peek(), 1);
    /// ```
    fn peek(queue: Queue) -> Fallible<Dynamic> {
        queue.read().front().cloned().map_or_else(|| empty("queue", "no next item"), Ok)
    }
);
