//! What `verify` makes of an answer, as scripts see it.

use rhai::Dynamic;

use super::run::Run;
use crate::report::rounded;
use crate::script::runtime::{Property, Types, Value, property};

#[derive(Clone)]
pub(crate) struct Verdict {
    valid: bool,
    /// `None` if the search for a cheaper solution met a limit, or if solutions have no cost.
    optimal: Option<bool>,
    reason: String,
}

impl Verdict {
    pub(crate) fn invalid(reason: String) -> Self {
        Self { valid: false, optimal: Some(false), reason }
    }

    /// For a solution of a constraint problem, which has no cost.
    pub(crate) fn of_assignment() -> Self {
        Self { valid: true, optimal: None, reason: String::new() }
    }

    /// For a legal answer of this cost, given a search for the cheapest.
    pub(crate) fn of_solution(cost: f64, best: &Run) -> Self {
        // Sums of the same fractions in another order differ in their last digits.
        let slack =
            |least: f64| if cost.fract() == 0.0 && least.fract() == 0.0 { 0.0 } else { 1e-12 };
        let (optimal, reason) = match best.cost {
            Some(least) if cost <= least * (1.0 + slack(least)) => (Some(true), String::new()),
            Some(least) => {
                let is_close = rounded(cost) == rounded(least);
                let [cost, least] =
                    [cost, least].map(|x| if is_close { x.to_string() } else { rounded(x) });
                (Some(false), format!("The answer costs {cost}, but the cheapest costs {least}."))
            }
            None => (None, format!("Whether it is optimal is not known. {}", best.reason)),
        };
        Self { valid: true, optimal, reason }
    }
}

impl Value for Verdict {
    const NAME: &'static str = "verdict";
    const DOC: &'static str = r#"What `verify` makes of an answer.
```
let verdict = verify(route(graph([["s", "a"], ["a", "g"], ["s", "g"]])), ["s", "a", "g"]);
assert_eq(verdict.reason, "The answer costs 2, but the cheapest costs 1.");
```"#;

    fn properties() -> Vec<Property<Self>> {
        vec![
            property(
                "valid",
                "whether legal steps lead from the start to the goal, or an assignment breaks no constraint",
                |v| v.valid.into(),
            ),
            property(
                "optimal",
                "whether it is valid and no solution is cheaper; `()` if a limit kept that from being known, or if solutions have no cost",
                |v| v.optimal.map_or(Dynamic::UNIT, Dynamic::from),
            ),
            property("reason", "what is wrong; `\"\"` if it is optimal", |v| {
                v.reason.as_str().into()
            }),
        ]
    }

    fn show(&self, _: &Types) -> String {
        match (self.valid, self.optimal) {
            (true, Some(true)) => "valid and optimal".to_owned(),
            (true, Some(false)) => format!("valid, but not optimal. {}", self.reason),
            (true, None) if self.reason.is_empty() => "valid".to_owned(),
            (true, None) => format!("valid. {}", self.reason),
            (false, _) => format!("not valid. {}", self.reason),
        }
    }
}
