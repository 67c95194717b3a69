//! What `check_heuristic` and `dominates` found, as scripts see it.

use rhai::Dynamic;

use crate::report::{rounded, side_by_side};
use crate::script::runtime::{Property, Types, Value, count, map_of, number, property};

#[derive(Clone)]
pub(crate) struct Check {
    pub(crate) heuristic: String,
    pub(crate) states: usize,
    pub(crate) is_complete: bool,
    /// The option `max_seconds`, if it cut the check short.
    pub(crate) time_limit: Option<f64>,
    pub(crate) is_exact: bool,
    pub(crate) overestimates: usize,
    pub(crate) mean_ratio: Option<f64>,
    pub(crate) witness: Option<Overestimate>,
    pub(crate) inconsistency: Option<Inconsistency>,
}

#[derive(Clone)]
pub(crate) struct Overestimate {
    pub(crate) state: Dynamic,
    /// The state as it prints.
    pub(crate) text: String,
    pub(crate) estimate: f64,
    pub(crate) distance: f64,
}

/// The two ends of a move.
#[derive(Clone)]
pub(crate) struct Inconsistency {
    pub(crate) states: [Dynamic; 2],
    pub(crate) texts: [String; 2],
    pub(crate) estimates: [f64; 2],
    pub(crate) cost: f64,
}

#[derive(Clone)]
pub(crate) struct Dominance {
    pub(crate) heuristics: [String; 2],
    pub(crate) states: usize,
    pub(crate) is_complete: bool,
    pub(crate) witness: Option<Shortfall>,
}

#[derive(Clone)]
pub(crate) struct Shortfall {
    pub(crate) state: Dynamic,
    pub(crate) text: String,
    pub(crate) estimates: [f64; 2],
}

/// Proved, refuted or open.
fn answer(is_refuted: bool, is_complete: bool) -> Dynamic {
    if is_refuted || is_complete { (!is_refuted).into() } else { Dynamic::UNIT }
}

fn amount(x: f64) -> String {
    if x.is_infinite() { "INF".to_owned() } else { rounded(x).to_string() }
}

/// Two different numbers, with all their digits if rounding would hide the difference.
fn contrast([a, b]: [f64; 2]) -> [String; 2] {
    if amount(a) == amount(b) { [a, b].map(|x| x.to_string()) } else { [a, b].map(amount) }
}

fn states(n: usize) -> String {
    format!("{n} state{}", if n == 1 { "" } else { "s" })
}

fn coverage(n: usize, is_complete: bool) -> String {
    match (is_complete, n) {
        (true, 1) => "on the only state".to_owned(),
        (true, _) => format!("on all {n} states"),
        (false, _) => format!("on {}, which are not all", states(n)),
    }
}

/// States side by side and indented, with an arrow from each to the next.
fn picture(texts: &[String]) -> String {
    format!("    {}", side_by_side(texts, "  ->  ").replace('\n', "\n    "))
}

impl Check {
    fn headline(&self) -> String {
        let verdict = match (self.witness.is_some(), self.inconsistency.is_some(), self.is_complete)
        {
            (false, false, true) => "admissible and consistent",
            (false, true, true) => "admissible, but not consistent",
            (true, true, _) => "not admissible, and not consistent",
            (true, false, _) => "not admissible",
            (false, true, false) => "not consistent; no overestimate found",
            (false, false, false) => "no counterexample found",
        };
        format!(
            "{}: {verdict} (checked {})",
            self.heuristic,
            coverage(self.states, self.is_complete)
        )
    }
}

impl Value for Check {
    const NAME: &'static str = "check";
    const DOC: &'static str = r#"What `check_heuristic` found. An answer is `true` if it is proved, `false` if it is refuted, and
`()` if the samples held no counterexample.
```
let check = check_heuristic(puzzle("123x"), |b, goal| 2 * manhattan(b, goal));
assert_eq([check.admissible, check.witness.estimate, check.witness.distance], [false, 2, 1]);
```"#;

    fn properties() -> Vec<Property<Self>> {
        vec![
            property("admissible", "whether no estimate is above the true distance", |c| {
                answer(c.witness.is_some(), c.is_complete)
            }),
            property(
                "consistent",
                "whether no move lowers the estimate by more than its cost",
                |c| answer(c.inconsistency.is_some(), c.is_complete),
            ),
            property("states", "how many states were checked", |c| count(c.states)),
            property("timed_out", "whether `max_seconds` cut the check short", |c| {
                c.time_limit.is_some().into()
            }),
            property("overestimates", "on how many the estimate is too high", |c| {
                count(c.overestimates)
            }),
            property(
                "mean_ratio",
                "the mean of estimate / distance; `()` if no distance above 0 is known",
                |c| c.mean_ratio.map_or(Dynamic::UNIT, Dynamic::from),
            ),
            property(
                "witness",
                "`()`, or the overestimate nearest the goal: `#{ state, estimate, distance }`",
                |c| {
                    c.witness.as_ref().map_or(Dynamic::UNIT, |w| {
                        map_of([
                            ("state", w.state.clone()),
                            ("estimate", number(w.estimate)),
                            ("distance", number(w.distance)),
                        ])
                    })
                },
            ),
            property(
                "inconsistency",
                "`()`, or such a move nearest the goal: `#{ from, to, cost, drop }`",
                |c| {
                    c.inconsistency.clone().map_or(
                        Dynamic::UNIT,
                        |Inconsistency { states: [from, to], estimates, cost, .. }| {
                            map_of([
                                ("from", from),
                                ("to", to),
                                ("cost", number(cost)),
                                ("drop", number(estimates[0] - estimates[1])),
                            ])
                        },
                    )
                },
            ),
        ]
    }

    fn show(&self, _: &Types) -> String {
        let mut lines = vec![self.headline()];
        lines.extend(
            self.time_limit
                .map(|seconds| format!("The check was cut short by max_seconds = {seconds}.")),
        );
        if let Some(witness) = &self.witness {
            let [estimate, distance] = contrast([witness.estimate, witness.distance]);
            lines.push(format!(
                "It overestimates on {}. On the nearest to the goal it says {estimate}, but the distance is {}{distance}:",
                states(self.overestimates),
                if self.is_exact { "" } else { "at most " },
            ));
            lines.push(picture(std::slice::from_ref(&witness.text)));
        }
        if let Some(Inconsistency { texts, estimates, cost, .. }) = &self.inconsistency {
            let ([before, after], [drop, cost]) =
                (contrast(*estimates), contrast([estimates[0] - estimates[1], *cost]));
            lines.push(format!("This move costs {cost}, but the estimate falls by {drop}, from {before} to {after}:"));
            lines.push(picture(texts));
        }
        lines
            .extend(self.mean_ratio.map(|ratio| {
                format!("On average it gives {:.1}% of the distance.", 100.0 * ratio)
            }));
        lines.join("\n")
    }

    fn brief(&self, _: &Types) -> String {
        format!("check({})", self.headline())
    }
}

impl Dominance {
    fn headline(&self) -> String {
        let [first, second] = &self.heuristics;
        let verdict = match (self.witness.is_some(), self.is_complete) {
            (true, _) => format!("{first} does not dominate {second}"),
            (false, true) => format!("{first} dominates {second}"),
            (false, false) => format!("{first} against {second}: no counterexample found"),
        };
        format!("{verdict} (checked {})", coverage(self.states, self.is_complete))
    }
}

impl Value for Dominance {
    const NAME: &'static str = "dominance";
    const DOC: &'static str = r#"What `dominates` found.
```
let found = dominates(puzzle("123/45x"), misplaced, manhattan);
assert(!found.holds && found.witness.first < found.witness.second);
```"#;

    fn properties() -> Vec<Property<Self>> {
        vec![
            property(
                "holds",
                "`true` if it is proved, `false` if it is refuted, and else `()`",
                |d| answer(d.witness.is_some(), d.is_complete),
            ),
            property(
                "witness",
                "`()`, or the counterexample nearest the goal, with both estimates: `#{ state, first, second }`",
                |d| {
                    d.witness.clone().map_or(
                        Dynamic::UNIT,
                        |Shortfall { state, estimates: [first, second], .. }| {
                            map_of([
                                ("state", state),
                                ("first", number(first)),
                                ("second", number(second)),
                            ])
                        },
                    )
                },
            ),
        ]
    }

    fn show(&self, _: &Types) -> String {
        let Some(witness) = &self.witness else { return self.headline() };
        let [first, second] = contrast(witness.estimates);
        let picture = picture(std::slice::from_ref(&witness.text));
        format!(
            "{}\nHere the first says {first}, and the second {second}:\n{picture}",
            self.headline()
        )
    }

    fn brief(&self, _: &Types) -> String {
        format!("dominance({})", self.headline())
    }
}
