//! One constraint, as a script value.

use std::rc::Rc;

use rhai::{Array, Dynamic, FnPtr, Position};

use crate::script::interface::{Call, Callback};
use crate::script::rules::definition::Rule;
use crate::script::runtime::{Fallible, Property, Types, Value, fail, property};
use crate::script::solving::label;

pub(super) struct Parts {
    pub(super) variables: Array,
    /// `None` for `all_different`.
    pub(super) test: Option<Rule>,
    /// Where it was made.
    pub(super) place: Position,
}

#[derive(Clone)]
pub(crate) struct ScriptConstraint(pub(super) Rc<Parts>);

impl ScriptConstraint {
    pub(crate) fn all_different(variables: Array, call: &Call) -> Self {
        Self(Rc::new(Parts { variables, test: None, place: call.context.call_position() }))
    }

    pub(crate) fn new(variables: Array, test: FnPtr, call: &Call) -> Fallible<Self> {
        if variables.is_empty() {
            return fail("a constraint needs at least one variable");
        }
        let (name, place) = ("constraint", call.context.call_position());
        // Messages are made only for a test that does not fit, since there may be a million that do.
        let callback = Callback::new(test.clone(), "", &[&vec![""; variables.len()]], call)
            .or_else(|_| {
                let names: Vec<String> =
                    variables.iter().map(|it| label(it, call.types())).collect();
                let role = format!(
                    "the test of a constraint on {}",
                    call.types().mention(&variables.clone().into())
                );
                Callback::new(
                    test,
                    &role,
                    &[&Vec::from_iter(names.iter().map(String::as_str))],
                    call,
                )
            })?;
        Ok(Self(Rc::new(Parts { variables, test: Some(Rule { name, callback, place }), place })))
    }

    /// What a journal knows it by.
    pub(super) fn definition(&self) -> Dynamic {
        let test: Option<Dynamic> =
            self.0.test.as_ref().map(|rule| rule.callback.function().clone().into());
        vec![self.0.variables.clone().into(), test.unwrap_or_default()].into()
    }
}

impl Value for ScriptConstraint {
    const NAME: &'static str = "constraint";
    const DOC: &'static str = r#"A condition on some variables of a `csp`.
```
assert_eq(constraint(["x", "y"], |x, y| x < y).variables, ["x", "y"]);
```"#;
    const SEARCH_ADVICE: Option<&'static str> =
        Some("put it in `csp(#{ domains: ..., constraints: [...] })`");

    fn properties() -> Vec<Property<Self>> {
        vec![property("variables", "an array of them", |it| it.0.variables.clone().into())]
    }

    fn show(&self, types: &Types) -> String {
        let variables = types.mention(&self.0.variables.clone().into());
        match &self.0.test {
            Some(rule) => format!("constraint({variables}, {})", rule.callback.label()),
            None => format!("all_different({variables})"),
        }
    }

    fn equals(&self, other: &Self, _: &Types) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }
}
