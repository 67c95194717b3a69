//! The result of a search, as scripts see it.

use std::fmt::Write;
use std::ops::Deref;
use std::rc::Rc;

use rhai::{Array, Dynamic};
use serde_json::Value as Json;

use super::measures::Measures;
use super::reported::Reported;
use super::trace::Trace;
use crate::jit::Accessor;
use crate::report::{Cell, Table, rounded};
use crate::script::interface::{Call, Origin};
use crate::script::runtime::{Fallible, Property, Types, Value, count, number, property};
use crate::script::solving::constraints::Found;
use crate::script::solving::show::Show;
use crate::script::solving::subject::show_of;
use crate::search::path::Improvement;
use crate::search::{Counts, Status};

pub(crate) struct Outcome {
    pub(crate) algorithm: String,
    pub(crate) measures: Measures,
    pub(crate) path: Array,
    pub(crate) moves: Array,
    /// If there is one, it stands in for `path` and `moves`.
    pub(crate) trail: Option<Box<dyn Trail>>,
    pub(crate) state: Dynamic,
    /// Local search only: the best state that it stood on.
    pub(crate) best_state: Option<Dynamic>,
    /// `anytime` only: one for each solution.
    pub(crate) improvements: Option<Vec<Improvement>>,
    pub(crate) compiled: bool,
    pub(crate) origin: Origin,
    pub(crate) trace: Option<Trace>,
    /// A trace that the script did not ask for, kept for `explain` and the search tree.
    pub(crate) record: Option<Trace>,
    /// For a search of one's own. Its figures stand in for the counts in `measures`.
    pub(crate) reported: Option<Reported>,
    /// For a constraint problem.
    pub(crate) found: Option<Found>,
}

impl Outcome {
    /// A search that went nowhere from `start`.
    pub(crate) fn new(call: &Call, measures: Measures, start: Dynamic) -> Self {
        Self {
            algorithm: call.name.to_owned(),
            measures,
            path: vec![start.clone()],
            moves: Array::new(),
            trail: None,
            state: start,
            best_state: None,
            improvements: None,
            compiled: !call.callbacks.were_interpreted(call.session),
            origin: Origin::subject_of(call),
            trace: None,
            record: None,
            reported: None,
            found: None,
        }
    }

    /// `seed` is that of a search that uses chance.
    pub(crate) fn with_trace(self, trace: Option<Trace>, seed: Option<u64>, call: &Call) -> Self {
        if let Some(shortfall) = trace.as_ref().and_then(Trace::shortfall) {
            call.note(&shortfall);
        }
        Self { trace, origin: Origin::of(call, seed), ..self }
    }

    pub(crate) fn states(&self) -> Array {
        self.trail.as_ref().map_or_else(|| self.path.clone(), |trail| trail.states())
    }

    /// The `show` of what was searched, if that has one.
    pub(crate) fn own_show(&self, types: &Types) -> Option<Show> {
        show_of(&self.origin.subject(), types)
    }

    /// Whether the search was given the option `trace`.
    pub(crate) fn is_traced(&self) -> bool {
        self.trace.is_some() || self.found.as_ref().is_some_and(|found| found.is_traced)
    }

    /// The labels of its moves.
    pub(crate) fn labels(&self) -> Array {
        self.trail.as_ref().map_or_else(|| self.moves.clone(), |trail| trail.moves())
    }

    /// A figure as a search of one's own reported it, or else as it was measured.
    fn figure(&self, name: &str, measured: Dynamic) -> Dynamic {
        self.reported.as_ref().map_or(measured, |reported| reported.figure(name))
    }

    /// The status, with the length of the solution or the reason that there is none.
    pub(crate) fn ending(&self) -> String {
        let mut text = self.status.name().to_owned();
        if let Some(cost) = self.cost {
            let steps = self.steps;
            let _ = write!(text, " in {steps} step{}", if steps == 1 { "" } else { "s" });
            text.extend(
                (cost != steps as f64).then(|| format!(", at a cost of {}", rounded(cost))),
            );
        }
        text.extend(self.found.as_ref().and_then(Found::tally));
        text.extend((!self.reason.is_empty()).then(|| format!(". {}", self.reason)));
        text
    }
}

impl Deref for Outcome {
    type Target = Measures;

    fn deref(&self) -> &Measures {
        &self.measures
    }
}

#[derive(Clone)]
pub(crate) struct Run(Rc<Outcome>);

impl From<Outcome> for Run {
    fn from(outcome: Outcome) -> Self {
        Self(Rc::new(outcome))
    }
}

impl Deref for Run {
    type Target = Outcome;

    fn deref(&self) -> &Outcome {
        &self.0
    }
}

fn or_unit<T>(value: Option<T>, convert: impl FnOnce(T) -> Dynamic) -> Dynamic {
    value.map_or(Dynamic::UNIT, convert)
}

fn improvements_table(improvements: &[Improvement]) -> Dynamic {
    let row = |it: &Improvement| {
        vec![
            Cell::of_number(it.cost),
            Cell::of_number(it.bound),
            Cell::Whole(it.expanded as i64),
            Cell::Real(it.seconds),
        ]
    };
    let headers = ["cost", "bound", "expanded", "seconds"].map(String::from);
    let mut table = Table::new(headers.into(), improvements.iter().map(row).collect());
    table.view.unprinted.push("seconds".to_owned());
    Dynamic::from(Rc::new(table))
}

impl Value for Run {
    const NAME: &'static str = "result";
    const FOREIGN_PARTS: Option<&'static [&'static str]> = Some(&[]);
    const DOC: &'static str = r#"What the search of a path, a landscape or a constraint problem found, and the work that it took.
```
let run = astar(puzzle("1 2 3 / 4 5 6 / x 7 8"));
assert_eq([run.status, run.moves], ["solved", ["right", "right"]]);
```"#;

    fn address(&self) -> Option<*const ()> {
        Some(Rc::as_ptr(&self.0).cast())
    }

    fn properties() -> Vec<Property<Self>> {
        vec![
            property(
                "status",
                "`\"solved\"`; `\"unsolvable\"` (proved); `\"stuck\"` (an incomplete method has no move left); `\"limit\"`",
                |run| run.status.name().into(),
            ),
            property("solved", "whether the status is `\"solved\"`", |run| {
                (run.status == Status::Solved).into()
            }),
            property("reason", "one sentence on why not; `\"\"` when solved", |run| {
                run.reason.as_str().into()
            }),
            property(
                "path",
                "the states from the start on; only the start if a path search failed, or for local search that has no path",
                |run| run.states().into(),
            ),
            property("moves", "the labels of the moves between them", |run| run.labels().into()),
            property(
                "steps",
                "the number of moves; `()` unless a path problem was solved",
                |run| or_unit(run.cost, |_| count(run.steps)),
            ),
            property("cost", "their total cost; `()` likewise", |run| or_unit(run.cost, number)),
            property(
                "bound",
                "path search: the greatest lower bound on the cost that it proved, given an admissible heuristic; `INF` if there is no path",
                |run| run.figure("bound", or_unit(run.bound, number)),
            ),
            property(
                "estimate",
                "the heuristic's estimate of the start, without any weight; `()` if there was none",
                |run| run.figure("estimate", or_unit(run.estimate, number)),
            ),
            property(
                "improvements",
                "`anytime`: a table with a row for each solution, of its `cost`, and of the `bound`, `expanded` and `seconds` when it was found",
                |run| {
                    run.figure(
                        "improvements",
                        or_unit(run.improvements.as_deref(), improvements_table),
                    )
                },
            ),
            property("state", "the last state: the solution, or the last attempt", |run| {
                run.state.clone()
            }),
            property(
                "solutions",
                "constraint problems: an array of the solutions that were kept",
                |run| {
                    run.figure("solutions", or_unit(run.found.as_ref(), |it| it.solutions().into()))
                },
            ),
            property("count", "constraint problems: how many solutions were found", |run| {
                run.figure("count", or_unit(run.found.as_ref(), |it| count(it.solutions.count)))
            }),
            property("iterations", "local search: the iterations used", |run| {
                run.figure("iterations", or_unit(run.climb, |climb| count(climb.0)))
            }),
            property("value", "local search: the last state's value or score", |run| {
                run.figure("value", or_unit(run.climb, |climb| number(climb.1)))
            }),
            property("best_state", "local search: the best state that it ever stood on", |run| {
                run.figure("best_state", run.best_state.clone().unwrap_or_default())
            }),
            property("best_value", "local search: that state's value or score", |run| {
                run.figure("best_value", or_unit(run.best_value, number))
            }),
            property("expanded", "states whose successors were made; the goal is not one", |run| {
                run.figure("expanded", count(run.counts.expanded))
            }),
            property(
                "generated",
                "successors made, but for steps back to the parent; in local search, neighbours weighed",
                |run| run.figure("generated", count(run.counts.generated)),
            ),
            property(
                "reached",
                "distinct states seen, the start included; `()` if the method keeps no such set",
                |run| run.figure("reached", or_unit(run.counts.reached, count)),
            ),
            property("reopened", "states expanded again", |run| {
                run.figure("reopened", count(run.counts.reopened))
            }),
            property("algorithm", "the name of the function that searched", |run| {
                run.algorithm.as_str().into()
            }),
            property("heuristic", "the heuristic's name; `()` if there was none", |run| {
                or_unit(run.heuristic.as_deref(), Into::into)
            }),
            property("seconds", "the time taken", |run| run.figure("seconds", run.seconds.into())),
            property(
                "compiled",
                "false if one of your functions could not be compiled; a short start on the evaluator does not count",
                |run| run.compiled.into(),
            ),
            property(
                "trace",
                "with the option `trace`, a table of the expansions (`step`, `state`, `g`, `h`, `f`) or iterations (`iteration`, `state`, `value`, `temperature`), or that of `explain` for `backtracking`; else `()`",
                |run| or_unit(run.trace.as_ref(), |trace| Dynamic::from(Rc::new(trace.table()))),
            ),
        ]
    }

    fn show(&self, types: &Types) -> String {
        let mut text = self.algorithm.clone();
        text.extend(self.heuristic.as_ref().map(|name| format!(" with {name}")));
        let _ = write!(text, ": {}", self.ending());
        if let Some(reported) = &self.reported {
            let lines = [Some(reported.line(types)), self.trail.as_ref().map(|trail| trail.draw())];
            text.extend(
                lines
                    .iter()
                    .flatten()
                    .filter(|line| !line.is_empty())
                    .map(|line| format!("\n{line}")),
            );
            return text;
        }
        if self.counts_vary {
            return text;
        }
        let Counts { expanded, generated, reached, reopened } = self.counts;
        let _ = match self.climb {
            Some((iterations, value)) => {
                write!(text, "\niterations {iterations}, value {}", number(value))
            }
            None => write!(text, "\nexpanded {expanded}, generated {generated}"),
        };
        text.extend(reached.map(|reached| format!(", reached {reached}")));
        text.extend((reopened > 0).then(|| format!(", reopened {reopened}")));
        // `anytime` is solved even at a limit, so its status does not say whether the path is a cheapest one.
        if let (Some(_), Some(cost), Some(bound)) = (&self.improvements, self.cost, self.bound)
            && bound < cost
        {
            let _ = write!(
                text,
                "\nA cheaper path may exist, but none costs less than {}.",
                rounded(bound)
            );
        }
        text.extend(self.trail.as_ref().map(|trail| format!("\n{}", trail.draw())));
        text
    }

    /// The counts of `solve` depend on what is cached, so they are left out with the time and the trace.
    fn varies(&self, property: &str) -> bool {
        let is_count = ["expanded", "generated", "reached", "reopened"].contains(&property);
        matches!(property, "seconds" | "trace") || (is_count && self.counts_vary)
    }

    /// A trace's table may need the problem's `show`, which only the evaluator can call.
    fn constant_property(&self, name: &str) -> Option<Accessor> {
        let property =
            Self::properties().into_iter().find(|it| it.name == name && name != "trace")?;
        Some(Accessor::Constant((property.get)(self)))
    }

    fn to_json(&self, types: &Types) -> Fallible<Json> {
        let applies = |name: &str| self.found.is_some() || !matches!(name, "solutions" | "count");
        let kept =
            Self::properties().into_iter().filter(|p| !self.varies(p.name) && applies(p.name));
        let extras = self.reported.iter().flat_map(|reported| &reported.extras);
        let all = kept
            .map(|p| (p.name, (p.get)(self)))
            .chain(extras.map(|(name, value)| (name.as_str(), value.clone())));
        all.map(|(name, value)| Ok((name, types.to_json(&value)?))).collect()
    }

    fn brief(&self, types: &Types) -> String {
        format!("result({})", self.show(types).lines().next().unwrap_or_default())
    }
}

/// A path that stays in its domain's terms until a script looks at it.
pub(crate) trait Trail {
    fn states(&self) -> Array;

    fn moves(&self) -> Array;

    /// A picture in text, to print under the result.
    fn draw(&self) -> String;
}
