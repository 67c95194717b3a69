//! `share`. The evaluator looks through a shared value for indexes, fields, methods and operators.

use rhai::Dynamic;
use serde_json::Value as Json;

use crate::cow::{copy, hold};
use crate::jit::Record;
use crate::script::containers::{Share, share_in, visit};
use crate::script::interface::{Call, Registry, functions};
use crate::script::runtime::{Fallible, Property, Types, Value, fail};

pub(super) fn register(registry: &mut Registry) {
    registry.value::<Share>();
    registry.functions(bindings());
}

impl Value for Share {
    const NAME: &'static str = "shared";
    const DOC: &'static str = r#"An array or a map that `share` has made. It is used as any other is, but all who hold it see each other's changes.
```
let a = share([1]);
let b = a;
b.push(2);
assert_eq([a == [1, 2], `${a}`], [true, "[1, 2]"]);
```"#;
    const STATE_ADVICE: Option<&'static str> =
        Some("it is shared, and could change later: `copy()` gives a plain one");

    fn properties() -> Vec<Property<Self>> {
        Vec::new()
    }

    fn show(&self, types: &Types) -> String {
        let mut text = String::new();
        self.write_brief(types, usize::MAX, &mut text);
        text
    }

    /// One that holds itself prints as in Python.
    fn write_brief(&self, types: &Types, budget: usize, text: &mut String) {
        let value = self.value();
        if visit(self.address(), 1, || types.write_brief(&value, budget, text)).is_err() {
            text.push_str(if value.is_map() { "#{...}" } else { "[...]" });
        }
    }

    fn record(&self) -> Record {
        Record::constant(Self::NAME, |_| None)
    }

    fn to_json(&self, types: &Types) -> Fallible<Json> {
        visit(self.address(), 1, || types.to_json(&self.value()))
            .unwrap_or_else(|refusal| fail(format!("JSON cannot hold a shared value {refusal}")))
    }
}

functions!(
    /// An array or a map that is shared, as in Python, and not copied when it is assigned or passed. Indexes, fields,
    /// methods, `for`, `==` and printing go through to it, and `copy()` gives a plain one. It cannot be part of a state.
    /// ```
    /// fn place(cols, row) { cols[row] = 7; }
    /// let cols = share([0, 0]);
    /// place(cols, 1);
    /// assert_eq(cols, [0, 7]);
    /// ```
    fn share(call: &Call, value: &Dynamic) -> Fallible<Share> {
        match share_in(value) {
            Some(share) => Ok(share.clone()),
            None if value.is_array() || value.is_map() => Ok(Share::of(hold(copy(value)))),
            None => fail(format!(
                "share takes an array or a map, not {}\n\
                 a heap, queue, set or dict is shared already; to share a number, put it in a map",
                call.describe(value)
            )),
        }
    }
);
