//! A landscape as a script value, and the way from it into a search on any thread.

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;

use rhai::Dynamic;

use super::definition::{Definition, Field, Outline, Rule};
use super::executor::Executor;
use super::landscape::{self, ByMoves, RunningLandscape};
use crate::script::interface::{Call, Key};
use crate::script::runtime::{Fallible, context, fail};
use crate::script::solving::{Attempt, LocalJob, LocalSubject, Reuse, Run, Task, rules_generator};

const LANDSCAPE_FIELDS: &[Field] = &[
    ("start", &[]),
    ("value", &["state"]),
    ("neighbors", &["state"]),
    ("random_neighbor", &["state"]),
    ("is_goal", &["state"]),
    ("random_state", &[]),
    ("crossover", &["first", "second"]),
    ("score", &["state"]),
    ("random_move", &["state"]),
    ("delta", &["state", "move"]),
    ("apply", &["state", "move"]),
    ("show", &["state"]),
];

#[derive(Clone)]
pub(crate) struct ScriptLandscape(Rc<Defined>);

struct Defined {
    outline: Outline,
    rules: landscape::Rules<Rule>,
}

impl ScriptLandscape {
    pub(crate) fn new(given: &Dynamic, call: &Call) -> Fallible<Self> {
        let definition = Definition::new(given, LANDSCAPE_FIELDS, call)?;
        let (start, is_maximised) = (definition.start()?, definition.get("score").is_some());
        if is_maximised && definition.get("value").is_some() {
            return fail(
                "a landscape has a `value` to minimise or a `score` to maximise, not both",
            );
        }
        let value = definition.required_rule(if is_maximised { "score" } else { "value" })?;
        let by_moves = Self::by_moves(&definition)?;
        if by_moves.is_none() {
            definition.require(&["neighbors", "random_neighbor"])?;
        }
        let rules = landscape::Rules {
            start,
            is_maximised,
            value,
            neighbors: definition.rule("neighbors")?,
            random_neighbor: definition.rule("random_neighbor")?,
            by_moves,
            is_goal: definition.rule("is_goal")?,
            random_state: definition.rule("random_state")?,
            crossover: definition.rule("crossover")?,
        };
        Ok(Self(Rc::new(Defined { outline: definition.outline(&rules.start)?, rules })))
    }

    fn by_moves(definition: &Definition) -> Fallible<Option<ByMoves<Rule>>> {
        let fields = ["random_move", "delta", "apply"];
        match fields.map(|name| definition.get(name).is_some()) {
            [false, false, false] => return Ok(None),
            _ if definition.get("random_neighbor").is_some() => {
                return fail(
                    "`random_move`, `delta` and `apply` take the place of `random_neighbor`, so leave one or the other out",
                );
            }
            _ => {}
        }
        let [random_move, delta, apply] = fields.map(|name| {
            definition.required_rule(name).map_err(|error| {
                context(error, "`random_move`, `delta` and `apply` go together".to_owned())
            })
        });
        Ok(Some(ByMoves { random_move: random_move?, delta: delta?, apply: apply? }))
    }

    pub(crate) fn outline(&self) -> &Outline {
        &self.0.outline
    }

    pub(crate) fn is(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }

    fn during<'a>(&self, call: &'a Call<'a>) -> RunningLandscape<'a> {
        RunningLandscape::new(Executor::new(call), &self.0.rules, Executor::rule)
    }

    /// Says at once what a search would find missing, however lucky its first steps.
    fn check_serves(&self, job: &LocalJob) -> Fallible<()> {
        let (rules, name) = (&self.0.rules, job.call.name);
        let breeds = matches!(job.spec.method.attempt, Attempt::Genetic { .. });
        let weighs_all = matches!(
            job.spec.method.attempt,
            Attempt::SteepestDescent { .. } | Attempt::LocalBeam { .. } | Attempt::Tabu { .. }
        );
        let (who, field) = if weighs_all && rules.neighbors.is_none() {
            (name, "`neighbors: |state| [...]`")
        } else if (breeds || job.spec.method.restarts > 0) && rules.random_state.is_none() {
            (if breeds { name } else { "the option `restarts`" }, "`random_state: || ...`")
        } else if breeds && rules.crossover.is_none() {
            (name, "`crossover: |first, second| ...`")
        } else {
            return Ok(());
        };
        fail(format!("{who} needs a landscape with {field}"))
    }
}

impl LocalSubject for ScriptLandscape {
    fn search_locally(&self, job: &LocalJob) -> Fallible<Run> {
        self.check_serves(job)?;
        let at_start = || {
            job.call
                .to_the_end(|_| self.during(job.call).at_start())
                .map(|(landscape, _)| landscape)
        };
        job.improve(at_start, &|state: &Key| state.value(job.call.types()))
    }

    fn local_task(&self, job: &LocalJob, _: &mut Reuse) -> Fallible<Option<Task>> {
        self.check_serves(job)?;
        let landscape = self.during(job.call);
        landscape.executor.compile_by(|steps| landscape.explore(steps));
        let rules =
            landscape.rules.map(|function| function.compiled()).filter(|_| job.heuristic.is_none());
        let Some((rules, climb)) = rules.zip(job.portable()?) else { return Ok(None) };
        Ok(Some(Arc::new(move |seed, supervisor| {
            let rng = RefCell::new(rules_generator(seed));
            let mut landscape = RunningLandscape::new(
                Executor::on_worker(supervisor, &rng),
                &rules,
                Executor::compiled_rule,
            )
            .at_start()?;
            // On the script's thread too, the search begins the stream anew after the start has been valued.
            rng.replace(rules_generator(seed));
            climb.run(&mut landscape, seed, supervisor)
        })))
    }
}
