//! `set`.

use std::rc::Rc;

use rhai::{Array, Dynamic, Engine, NativeCallContext};

use super::{Container, Cursor, register_container};
use crate::script::bindings::items::Items;
use crate::script::containers::{Contents, OrderedMap, Set, Shared};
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
            move |context: NativeCallContext, set: &mut Set, item: Dynamic| -> Fallible<bool> {
                let member = member(&item, &Call::new("in", &context, &session))?;
                Ok(set.read().get(&member).is_some())
            },
        );
    });
}

fn operators(engine: &mut Engine, session: &Rc<Session>) {
    // Whether each keeps a member that is in the first set alone, in both, or in the second alone.
    for (name, [first, both, second]) in
        [("|", [true, true, true]), ("&", [false, true, false]), ("-", [true, false, false])]
    {
        let session = Rc::clone(session);
        engine.register_fn(name, move |a: Set, b: Set| {
            let (a, b) = (a.read(), b.read());
            let of_first =
                a.iter().filter(|(member, ())| if b.get(member).is_some() { both } else { first });
            let of_second = b.iter().take(if second { b.len() } else { 0 });
            session
                .collect(of_first.chain(of_second).map(|(member, ())| (member.clone(), ())))
                .map(Set::new)
        });
    }
}

fn member(item: &Dynamic, call: &Call) -> Fallible<Key> {
    Key::of(item, "a member of a set", call)
}

/// The members of a set or the keys of a dict, one at a time.
pub(super) fn key_cursor<V: 'static>(map: Shared<OrderedMap<V>>, session: Rc<Session>) -> Cursor
where
    OrderedMap<V>: Contents,
{
    let mut place = 0;
    Box::new(std::iter::from_fn(move || {
        map.read().next_key(&mut place).map(|key| key.value(&session.catalog.types))
    }))
}

impl Container for OrderedMap<()> {
    const NAME: &'static str = "set";
    const DOC: &'static str = r#"States, each at most once. `state in s` takes constant time. `for` and `to_array()` give the members in the order of their adding, which `==` ignores. `a | b`, `a & b` and `a - b` make the union, the intersection and the difference. It is shared, not copied.
```
let s = set([3, 1, 3.0]);
assert_eq([1 in s, s == set([1, 3]), `${s}`], [true, true, "set(3, 1)"]);
```"#;

    fn cursor(set: Set, session: Rc<Session>) -> Fallible<Cursor> {
        Ok(key_cursor(set, session))
    }

    fn to_compare(a: &Set, b: &Set, _: &Session) -> Fallible<Option<[Array; 2]>> {
        Ok(a.read()
            .iter()
            .all(|(member, ())| b.read().get(member).is_some())
            .then(Default::default))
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
        set.grow(call.session, |members| members.insert(member, ())).map(drop)
    }

    /// Takes a state out of a set, if it is there.
    /// ```
    /// let s = set([1, 2]);
    /// s.remove(1);
    /// assert_eq(s.to_array(), [2]);
    /// ```
    fn remove(call: &Call, set: Set, state: &Dynamic) -> Fallible<()> {
        let member = member(state, call)?;
        set.change(|members| members.remove(&member));
        Ok(())
    }
);
