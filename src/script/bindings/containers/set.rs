//! `set`.

use std::rc::Rc;

use rhai::{Array, Dynamic, Engine, NativeCallContext};

use super::{Container, register_container};
use crate::script::bindings::items::Items;
use crate::script::containers::{OrderedMap, Set};
use crate::script::interface::{Call, Key, Registry, functions};
use crate::script::runtime::{Fallible, Session};

pub(super) fn register(registry: &mut Registry) {
    register_container::<OrderedMap<()>>(registry);
    registry.functions(bindings());
    registry.syntax(operators);
    registry.syntax(|engine, session| {
        let session = Rc::clone(session);
        engine.register_fn(
            "contains",
            move |context: NativeCallContext, set: Set, item: Dynamic| -> Fallible<bool> {
                let member = member(&item, &Call::new("in", &context, &session))?;
                Ok(set.read().get(member.packed()).is_some())
            },
        );
    });
}

/// The evaluator has the operators that make a set.
fn operators(engine: &mut Engine, _: &Rc<Session>) {
    engine.register_fn("<=", |a: Set, b: Set| a.read().is_subset(&b.read()));
    engine.register_fn(">=", |a: Set, b: Set| b.read().is_subset(&a.read()));
    engine.register_fn("<", |a: Set, b: Set| {
        a.read().len() < b.read().len() && a.read().is_subset(&b.read())
    });
    engine.register_fn(">", |a: Set, b: Set| {
        b.read().len() < a.read().len() && b.read().is_subset(&a.read())
    });
}

fn member(item: &Dynamic, call: &Call) -> Fallible<Key> {
    Key::of(item, "a member of a set", call)
}

impl Container for OrderedMap<()> {
    const NAME: &'static str = "set";
    const DOC: &'static str = r#"States, each at most once. `state in s` takes constant time. `for` and `to_array()` give the members in the order of their adding, which `==` ignores. `a | b`, `a & b` and `a - b` make the union, the intersection and the difference, and `a <= b` tests for a subset. It is shared, not copied. In a state or a key it counts by its members at that moment, in any order.
```
let s = set([3, 1, 3.0]);
assert_eq([1 in s, s == set([1, 3]), `${s}`], [true, true, "set(3, 1)"]);
```"#;

    fn to_compare(a: &Set, b: &Set, _: &Session) -> Fallible<Option<[Array; 2]>> {
        Ok(a.read().is_subset(&b.read()).then(Default::default))
    }

    fn copied(&self, _: &Session) -> Fallible<Self> {
        Ok(self.clone())
    }
}

functions!(
    /// A set of states, such as those that a search has reached. It is empty, or has the given items.
    /// ```
    /// let reached = set([[0, 0]]);
    /// assert([0, 0] in reached && [0, 1] !in reached);
    /// ```
    fn set(call: &Call, items: Option<Items>) -> Fallible<Set> {
        let items = items.as_deref().unwrap_or_default();
        call.session
            .collect::<_, Fallible<_>>(items.iter().map(|item| Ok((member(item, call)?, ()))))?
            .map(Set::new)
    }

    /// Adds a state to a set, unless it is there already.
    /// ```
    /// let s = set();
    /// s.add(board("123x"));
    /// s.add(board("1 2 / 3 x"));
    /// assert_eq(s.len, 1);
    /// ```
    fn add(call: &Call, set: Set, state: &Dynamic) -> Fallible<()> {
        let member = member(state, call)?;
        set.grow(call.session, |members| members.insert(member.packed(), ())).map(drop)
    }

    /// Takes a state out of a set, if it is there.
    /// ```
    /// let s = set([1, 2]);
    /// s.remove(1);
    /// assert_eq(s.to_array(), [2]);
    /// ```
    fn remove(call: &Call, set: Set, state: &Dynamic) -> Fallible<()> {
        let member = member(state, call)?;
        set.change(|members| members.remove(member.packed()));
        Ok(())
    }
);
