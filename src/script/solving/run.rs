//! The result of a search, as scripts see it.

use std::fmt::Write;
use std::ops::Deref;
use std::rc::Rc;

use rhai::{Array, Dynamic};

use super::domain::{Domain, Trail};
use super::trace::Trace;
use crate::report::rounded;
use crate::script::interface::{Call, Origin};
use crate::script::runtime::{Fallible, Property, Types, Value, count, number, property};
use crate::search::path::Path;
use crate::search::{Counts, Monitor, Status, Stop};

/// About what a state and a label take as script values.
const BYTES_PER_STEP: usize = 256;

pub(crate) struct Outcome {
    pub(crate) algorithm: String,
    pub(crate) heuristic: Option<String>,
    pub(crate) status: Status,
    pub(crate) reason: String,
    pub(crate) path: Array,
    pub(crate) moves: Array,
    /// If there is one, it stands in for `path` and `moves`.
    pub(crate) trail: Option<Box<dyn Trail>>,
    pub(crate) steps: usize,
    /// `None` unless a path problem was solved.
    pub(crate) cost: Option<f64>,
    pub(crate) state: Dynamic,
    /// Local search only: the iterations used, and the last state's score.
    pub(crate) climb: Option<(u64, f64)>,
    pub(crate) counts: Counts,
    pub(crate) seconds: f64,
    pub(crate) compiled: bool,
    pub(crate) origin: Origin,
    pub(crate) trace: Option<Trace>,
}

impl Outcome {
    /// A search that went nowhere from `start`.
    pub(crate) fn new(call: &Call, stop: Option<&Stop>, start: Dynamic, monitor: &Monitor) -> Self {
        Self {
            algorithm: call.name.to_owned(),
            heuristic: None,
            status: stop.map_or(Status::Solved, Stop::status),
            reason: stop.map(Stop::to_string).unwrap_or_default(),
            path: vec![start.clone()],
            moves: Array::new(),
            trail: None,
            steps: 0,
            cost: None,
            state: start,
            climb: None,
            counts: monitor.counts,
            seconds: monitor.elapsed().as_secs_f64(),
            compiled: !call.callbacks.were_interpreted(call.session),
            origin: Origin::subject_of(call),
            trace: None,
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

    /// Those of its moves.
    pub(crate) fn labels(&self) -> Array {
        self.trail.as_ref().map_or_else(|| self.moves.clone(), |trail| trail.moves())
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
        text.extend((!self.reason.is_empty()).then(|| format!(". {}", self.reason)));
        text
    }

    pub(super) fn with_path<D: Domain>(
        self,
        domain: &D,
        path: &Path<D>,
        call: &Call,
    ) -> Fallible<Self> {
        call.session.reserve(path.states.len(), BYTES_PER_STEP)?;
        let trail = domain.trail(path);
        let states = if trail.is_some() { &[] } else { &path.states[..] };
        let steps = path.actions.iter().zip(states.iter().skip(1));
        Ok(Self {
            path: states.iter().map(|state| domain.state_value(state)).collect(),
            moves: steps.map(|(&action, state)| domain.label(action, state)).collect(),
            trail,
            steps: path.actions.len(),
            cost: (self.status == Status::Solved).then(|| path.cost(domain)),
            state: domain.state_value(path.last()),
            ..self
        })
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

impl Value for Run {
    const NAME: &'static str = "result";
    const DOC: &'static str = r#"What a path search or a local search found, and the work that it took.
```
let run = astar(puzzle("1 2 3 / 4 5 6 / x 7 8"));
assert_eq([run.status, run.moves], ["solved", ["right", "right"]]);
```"#;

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
            property("state", "the last state: the solution, or the last attempt", |run| {
                run.state.clone()
            }),
            property("iterations", "local search: the iterations used", |run| {
                or_unit(run.climb, |climb| count(climb.0))
            }),
            property("value", "local search: the last state's score", |run| {
                or_unit(run.climb, |climb| number(climb.1))
            }),
            property("expanded", "states whose successors were made; the goal is not one", |run| {
                count(run.counts.expanded)
            }),
            property(
                "generated",
                "successors made, but for steps back to the parent; in local search, neighbours weighed",
                |run| count(run.counts.generated),
            ),
            property(
                "reached",
                "distinct states seen, the start included; `()` if the method keeps no such set",
                |run| or_unit(run.counts.reached, count),
            ),
            property("reopened", "states expanded again", |run| count(run.counts.reopened)),
            property("algorithm", "the name of the function that searched", |run| {
                run.algorithm.as_str().into()
            }),
            property("heuristic", "the heuristic's name; `()` if there was none", |run| {
                or_unit(run.heuristic.as_deref(), Into::into)
            }),
            property("seconds", "the time taken", |run| run.seconds.into()),
            property("compiled", "whether the search never entered the interpreter", |run| {
                run.compiled.into()
            }),
            property(
                "trace",
                "with the option `trace`, a table of the expansions (`step`, `state`, `g`, `h`, `f`) or iterations (`iteration`, `state`, `value`, `temperature`); else `()`",
                |run| or_unit(run.trace.as_ref(), |trace| Dynamic::from(Rc::new(trace.table()))),
            ),
        ]
    }

    fn show(&self, _: &Types) -> String {
        let mut text = self.algorithm.clone();
        text.extend(self.heuristic.as_ref().map(|name| format!(" with {name}")));
        let _ = write!(text, ": {}", self.ending());
        if self.algorithm == "solve" {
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
        text.extend(self.trail.as_ref().map(|trail| format!("\n{}", trail.draw())));
        text
    }

    /// The counts of `solve` depend on what is cached, so they are left out with the time and the trace.
    fn varies(&self, property: &str) -> bool {
        let is_count = ["expanded", "generated", "reached", "reopened"].contains(&property);
        matches!(property, "seconds" | "trace") || (is_count && self.algorithm == "solve")
    }

    fn brief(&self, types: &Types) -> String {
        format!("result({})", self.show(types).lines().next().unwrap_or_default())
    }
}

/// One move from a state.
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
