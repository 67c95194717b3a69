//! One move from a state, as scripts see it.

use rhai::Dynamic;

use crate::script::runtime::{Property, Types, Value, number, property};

#[derive(Clone)]
pub(crate) struct Step {
    pub(crate) state: Dynamic,
    pub(crate) label: Dynamic,
    pub(crate) cost: f64,
}

impl Value for Step {
    const NAME: &'static str = "step";
    const DOC: &'static str = r#"One move from a state.
```
let first = successors(graph([["a", "b", 3]]), "a")[0];
assert_eq([first.state, first.cost], ["b", 3]);
```"#;

    fn properties() -> Vec<Property<Self>> {
        vec![
            property("state", "where it leads", |step| step.state.clone()),
            property("label", "the move's name", |step| step.label.clone()),
            property("cost", "what it costs", |step| number(step.cost)),
        ]
    }

    fn show(&self, types: &Types) -> String {
        let [state, label] = [&self.state, &self.label].map(|part| types.brief(part, usize::MAX));
        format!("step({state}, {label}, {})", number(self.cost))
    }
}
