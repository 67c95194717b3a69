//! `dict`.

use std::rc::Rc;

use rhai::{Array, Dynamic, Engine, NativeCallContext};
use serde_json::{Value as Json, json};

use super::{Container, register_container};
use crate::script::containers::{Contents, Dict, OrderedMap};
use crate::script::interface::{Call, Key, Registry, functions};
use crate::script::runtime::{Fallible, Property, Session, Types, fail};

pub(super) fn register(registry: &mut Registry) {
    register_container::<OrderedMap<Dynamic>>(registry);
    registry.functions(bindings());
    registry.syntax(reading);
    registry.syntax(indexing);
}

fn key_of(key: &Dynamic, call: &Call) -> Fallible<Key> {
    Key::of(key, "a key of a dict", call)
}

fn missing<T>(key: &Dynamic, types: &Types) -> Fallible<T> {
    fail(format!(
        "the dict has no key {}\ntest for a key with `key in d`, or read it with `d.get(key, default)`",
        types.mention(key)
    ))
}

impl Container for OrderedMap<Dynamic> {
    const NAME: &'static str = "dict";
    const DOC: &'static str = r#"A table whose keys are states. `d[key]` reads a value, and is an error if the key is missing; `d[key] = x` writes one; `key in d` tests for one. `for` and `to_array()` give the keys in the order of their adding, which `==` ignores. Its JSON is an object if every key is a string, and else an array of pairs. It is shared, not copied.
```
let d = dict();
d[[0, 1]] = "east";
assert_eq([[0, 1] in d, d.keys, `${d}`], [true, [[0, 1]], `dict([0, 1]: "east")`]);
```"#;

    /// Reading these needs the session, so `reading` installs them.
    fn properties() -> Vec<Property<Dict>> {
        vec![
            Property::installed_apart("keys", "an array of its keys; also written `keys()`"),
            Property::installed_apart("values", "an array of its values; also written `values()`"),
        ]
    }

    fn json(&self, types: &Types) -> Fallible<Json> {
        let pair = |(key, value): (Dynamic, Option<Dynamic>)| {
            Ok((types.to_json(&key)?, types.to_json(&value.unwrap_or_default())?))
        };
        let pairs: Vec<(Json, Json)> = self.entries(types).map(pair).collect::<Fallible<_>>()?;
        let names: Option<Vec<String>> =
            pairs.iter().map(|(key, _)| key.as_str().map(str::to_owned)).collect();
        Ok(match names {
            Some(names) => names.into_iter().zip(pairs.into_iter().map(|pair| pair.1)).collect(),
            None => pairs.into_iter().map(|(key, value)| json!([key, value])).collect(),
        })
    }

    fn to_compare(a: &Dict, b: &Dict, session: &Session) -> Fallible<Option<[Array; 2]>> {
        let others: Option<Array> =
            session.collect(a.read().iter().map(|(key, _)| b.read().get(key).cloned()))?;
        others.map(|others| Ok([values(a, session)?, others])).transpose()
    }

    fn copied(&self, _: &Session) -> Fallible<Self> {
        Ok(self.clone())
    }
}

fn values(dict: &Dict, session: &Session) -> Fallible<Array> {
    session.collect(dict.read().iter().map(|(_, value)| value.clone()))
}

fn reading(engine: &mut Engine, session: &Rc<Session>) {
    type Read = fn(&Dict, &Session) -> Fallible<Array>;
    for (name, read) in [("keys", Dict::items as Read), ("values", values)] {
        let session = Rc::clone(session);
        let read = move |dict: &mut Dict| read(dict, &session);
        engine.register_fn(name, read.clone()).register_get(name, read);
    }
    let session = Rc::clone(session);
    engine.register_fn(
        "contains",
        move |context: NativeCallContext, dict: Dict, key: Dynamic| -> Fallible<bool> {
            let key = key_of(&key, &Call::new("in", &context, &session))?;
            Ok(dict.read().get(key.packed()).is_some())
        },
    );
}

/// The evaluator reads and writes a dict's entries, and comes here only for an error.
fn indexing(engine: &mut Engine, session: &Rc<Session>) {
    let session = Rc::clone(session);
    engine.register_indexer_get(
        move |context: NativeCallContext, dict: &mut Dict, key: Dynamic| {
            let found = dict
                .read()
                .get(key_of(&key, &Call::new("[]", &context, &session))?.packed())
                .cloned();
            found.map_or_else(|| missing(&key, &session.catalog.types), Ok)
        },
    );
}

functions!(
    /// An empty table whose keys are states, such as each state's least cost so far. The keys of a map,
    /// `#{}`, can only be strings.
    /// ```
    /// let cost = dict();
    /// cost[board("123x")] = 0;
    /// cost[board("123x")] += 2;
    /// assert_eq(cost.values, [2]);
    /// ```
    fn dict() -> Dict {
        Dict::default()
    }

    /// The value of a key in a dict. For a missing key it gives `default`, or else `()`.
    /// ```
    /// assert_eq(dict().get("Arad", INF), INF);
    /// ```
    fn get(call: &Call, dict: Dict, key: &Dynamic, default: Option<&Dynamic>) -> Fallible<Dynamic> {
        let key = key_of(key, call)?;
        Ok(dict.read().get(key.packed()).or(default).cloned().unwrap_or_default())
    }

    /// Takes a key out of a dict, and gives its value. A missing key is an error.
    /// ```
    /// let d = dict();
    /// d[1] = "one";
    /// assert_eq([d.remove(1), d.len], ["one", 0]);
    /// ```
    fn remove(call: &Call, dict: Dict, key: &Dynamic) -> Fallible<Dynamic> {
        let wanted = key_of(key, call)?;
        dict.change(|entries| entries.remove(wanted.packed()))
            .map_or_else(|| missing(key, call.types()), Ok)
    }
);
