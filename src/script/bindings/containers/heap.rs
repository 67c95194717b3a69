//! `heap`.

use rhai::Dynamic;

use super::{Container, empty, register_container, searching, stored};
use crate::script::containers::{Heap, Priority, PriorityQueue, is_ordered};
use crate::script::interface::{Call, Registry, functions};
use crate::script::runtime::{Fallible, Property, Session, fail, property, real_of};

pub(super) fn register(registry: &mut Registry) {
    register_container::<PriorityQueue>(registry);
    registry.functions(bindings());
    registry.syntax(searching::<PriorityQueue>);
    // A `Property` cannot fail, and `() < x` would be false without a word.
    registry.syntax(|engine, _| {
        engine.register_get("least", |heap: &mut Heap| {
            least(heap).map_or_else(|| empty("heap", "no least priority"), Ok)
        });
    });
}

fn least(heap: &Heap) -> Option<Dynamic> {
    heap.read().peek().map(|(priority, _)| priority.0.clone())
}

impl Container for PriorityQueue {
    const NAME: &'static str = "heap";
    const DOC: &'static str = r#"A priority queue. `for` and `to_array()` give its items in the order in which they would leave, and `item in h` looks at each in turn. It is shared, not copied.
```
let h = heap();
h.push(2, "b");
h.push(1, "a");
assert_eq([h.least, h.to_array(), `${h}`], [1, ["a", "b"], `heap(1: "a", 2: "b")`]);
```"#;

    fn properties() -> Vec<Property<Heap>> {
        vec![property("least", "the least priority; an error if the heap is empty", |heap| {
            least(heap).unwrap_or_default()
        })]
    }

    fn printed(item: Dynamic, priority: Option<Dynamic>) -> (Dynamic, Option<Dynamic>) {
        (priority.unwrap_or_default(), Some(item))
    }

    fn copied(&self, session: &Session) -> Fallible<Self> {
        session.collect(self.iter().map(|(priority, item)| (priority.clone(), item.clone())))
    }
}

fn check_priority(heap: &Heap, priority: &Dynamic, call: &Call) -> Fallible<()> {
    if !priority.is_array() && real_of(priority).is_none_or(f64::is_nan) {
        return fail(format!(
            "a priority must be a number or an array, not {}\nthe order is `push(priority, item)`",
            call.describe(priority)
        ));
    }
    if let Err(part) = is_ordered(priority) {
        return fail(format!(
            "a priority cannot hold {}, which has no order\n\
             make it of numbers and strings; among equal priorities, the oldest item leaves first",
            call.describe(&part)
        ));
    }
    match heap.read().peek() {
        Some((Priority(other), _)) if other.is_array() != priority.is_array() => fail(format!(
            "the priority {} cannot be compared with {}, which is in the heap\n\
             the priorities of one heap are all numbers, or all arrays",
            call.types().mention(priority),
            call.types().mention(other)
        )),
        _ => Ok(()),
    }
}

functions!(
    /// An empty priority queue, for the frontier of uniform cost search or A*.
    /// ```
    /// let frontier = heap();
    /// frontier.push(418, "Bucharest");
    /// frontier.push(393, "Sibiu");
    /// assert_eq(frontier.pop(), "Sibiu");
    /// ```
    fn heap() -> Heap {
        Heap::default()
    }

    /// Adds an item to a heap. A priority is a number, or an array such as `[f, h]`, whose later items
    /// break ties. Where two arrays differ in kind, a number goes before a string.
    /// ```
    /// let h = heap();
    /// h.push([7, 3], "far");
    /// h.push([7, 1], "near");
    /// assert_eq(h.pop(), "near");
    /// ```
    fn push(call: &Call, heap: Heap, priority: &Dynamic, item: &Dynamic) -> Fallible<()> {
        let (priority, item) = (stored(priority), stored(item));
        check_priority(&heap, &priority, call)?;
        heap.grow(call.session, |entries| entries.push(Priority(priority), item))
    }

    /// Takes out the item of least priority, and the oldest among equals. An empty heap is an error.
    /// ```
    /// let h = heap();
    /// h.push(1, "first");
    /// h.push(1, "second");
    /// assert_eq([h.pop(), h.len], ["first", 1]);
    /// ```
    fn pop(heap: Heap) -> Fallible<Dynamic> {
        heap.change(PriorityQueue::pop).map_or_else(|| empty("heap", "nothing to pop"), Ok)
    }

    /// The item that `pop` would give, which stays in the heap.
    /// ```
    /// let h = heap();
    /// h.push(1, "a");
    /// assert_eq([h.peek(), h.len], ["a", 1]);
    /// ```
    fn peek(heap: Heap) -> Fallible<Dynamic> {
        heap.read()
            .peek()
            .map_or_else(|| empty("heap", "no next item"), |(_, item)| Ok(item.clone()))
    }
);
