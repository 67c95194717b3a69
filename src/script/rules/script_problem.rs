//! A problem as a script value, and the way from it into a search on any thread.

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;

use rhai::{Array, Dynamic};

use super::definition::{Definition, Field, Outline, Rule};
use super::executor::Executor;
use super::fastest::Shortcut;
use super::heuristic::Largest;
use super::part::Part;
use super::problem::{self, RunningProblem};
use crate::jit::Runner;
use crate::script::containers::Dict;
use crate::script::interface::{Call, Key};
use crate::script::runtime::{Fallible, fail};
use crate::script::solving::{
    AuditJob, Check, Domain, Dominance, Heuristic, LocalJob, LocalSubject, Measures, PathJob,
    PathSubject, Reported, Reuse, Run, Task, checked_result, distances, follow, is_goal,
    rules_generator, steps_from,
};
use crate::search::derived::Pruning;
use crate::search::path::{Heuristic as _, Problem};
use crate::search::{Searched, Supervisor};

const PROBLEM_FIELDS: &[Field] = &[
    ("start", &[]),
    ("goal", &[]),
    ("is_goal", &["state"]),
    ("successors", &["state"]),
    ("predecessors", &["state"]),
    ("show", &["state"]),
];

#[derive(Clone)]
pub(crate) struct ScriptProblem(Rc<Defined>);

struct Defined {
    outline: Outline,
    goal: Dynamic,
    rules: problem::Rules<Rule>,
}

impl ScriptProblem {
    pub(crate) fn new(given: &Dynamic, call: &Call) -> Fallible<Self> {
        let definition = Definition::new(given, PROBLEM_FIELDS, call)?;
        let start = definition.start()?;
        definition.require(&["goal", "is_goal"])?;
        let (goal, is_goal) = (definition.state("goal")?, definition.rule("is_goal")?);
        if goal.is_some() && is_goal.is_some() {
            return fail("a problem has `goal` or `is_goal`, not both");
        }
        let goal = goal.map_or_else(|| Key::of(&Dynamic::UNIT, "a state", call), Ok)?;
        let rules = problem::Rules {
            start,
            goal,
            is_goal,
            successors: definition.required_rule("successors")?,
            predecessors: definition.rule("predecessors")?,
        };
        let (outline, goal) = (definition.outline(&rules.start)?, rules.goal.value(call.types()));
        Ok(Self(Rc::new(Defined { outline, goal, rules })))
    }

    /// `()` if there is only a goal test.
    pub(crate) fn goal(&self) -> Dynamic {
        self.0.goal.clone()
    }

    pub(crate) fn outline(&self) -> &Outline {
        &self.0.outline
    }

    pub(crate) fn is(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }

    /// The problem as a `Domain`, for the length of one call.
    pub(super) fn during<'a>(&self, call: &'a Call<'a>) -> RunningProblem<'a> {
        RunningProblem::new(Executor::new(call), &self.0.rules, Executor::rule)
    }
}

/// A problem and a heuristic as machine code.
struct PortableProblem {
    rules: problem::Rules<Arc<Runner>>,
    heuristic: Vec<Part<Arc<Runner>>>,
    label: String,
    pruning: Option<Arc<Pruning>>,
}

impl PortableProblem {
    /// `None` if some function needs the evaluator.
    fn new(
        problem: &RunningProblem,
        heuristic: &Heuristic,
        runs_backwards: bool,
    ) -> Fallible<Option<Self>> {
        let (largest, backward) =
            (Largest::new(problem, heuristic)?, problem.reversed().filter(|_| runs_backwards));
        problem.executor.compile_by(|steps| {
            [problem].into_iter().chain(&backward).try_for_each(|problem| {
                let mut state = problem.start();
                for step in 0..steps {
                    let mut next = vec![problem.start()];
                    problem.is_goal(&state).and(largest.estimate(&state))?;
                    problem.successors(&state, None, |_, successor| next.push(successor))?;
                    // It goes back to the start only from a state without successors.
                    state = next
                        .swap_remove(next.len() - 1 - step * step / 3 % (next.len() - 1).max(1));
                }
                Ok(())
            })
        });
        let code = problem
            .rules
            .map(|function| function.compiled())
            .filter(|rules| rules.predecessors.is_some() || !runs_backwards)
            .zip(largest.map(|function| function.compiled()));
        Ok(code.map(|(rules, parts)| Self {
            rules,
            heuristic: parts,
            label: heuristic.label(),
            pruning: problem.pruning.get().cloned(),
        }))
    }

    fn task(
        self,
        search: impl Fn(&Largest, &str, u64, &dyn Supervisor) -> Searched<Measures>
        + Send
        + Sync
        + 'static,
    ) -> Task {
        Arc::new(move |seed, supervisor| {
            let rng = RefCell::new(rules_generator(seed));
            let problem = &RunningProblem::new(
                Executor::on_worker(supervisor, &rng),
                &self.rules,
                Executor::compiled_rule,
            );
            self.pruning.as_ref().inspect(|&it| _ = problem.pruning.set(Arc::clone(it)));
            let parts = self
                .heuristic
                .iter()
                .filter_map(|part| part.map(|code| Some(problem.executor.compiled_rule(code))));
            search(&Largest { problem, parts: parts.collect() }, &self.label, seed, supervisor)
        })
    }
}

impl LocalSubject for ScriptProblem {
    fn search_locally(&self, job: &LocalJob) -> Fallible<Run> {
        job.walk(&self.during(job.call))
    }

    fn local_task(&self, job: &LocalJob, _: &mut Reuse) -> Fallible<Option<Task>> {
        let problem = self.during(job.call);
        let portable = PortableProblem::new(&problem, &job.heuristic_for(&problem), false)?
            .zip(job.portable()?);
        Ok(portable.map(|(problem, climb)| {
            problem.task(move |heuristic, label, seed, supervisor| {
                let begin = || *heuristic.problem.executor.rng.borrow_mut() = rules_generator(seed);
                climb.walk(heuristic.problem, heuristic, label, seed, supervisor, begin)
            })
        }))
    }
}

impl PathSubject for ScriptProblem {
    fn search(&self, job: &PathJob) -> Fallible<Run> {
        job.run(&self.during(job.call))
    }

    fn task(&self, job: &PathJob, _: &mut Reuse) -> Fallible<Option<Task>> {
        let (problem, spec) = (self.during(job.call), job.spec);
        // Its tables and its notes belong to the script's thread.
        if spec.method.is_fastest() && Shortcut::of(&problem, spec.limits.steps.is_some()).is_some()
        {
            return Ok(None);
        }
        // The script's thread gives the error.
        if spec.method.prunes() && problem.prune().is_err() {
            return Ok(None);
        }
        // A `PortableProblem` has no heuristic for the backward side.
        if job.needs_backward_heuristic() {
            return Ok(None);
        }
        let portable = PortableProblem::new(
            &problem,
            &job.heuristic_for(&problem),
            spec.method.is_bidirectional(),
        )?;
        Ok(portable.map(|problem| {
            problem.task(move |heuristic, label, _, supervisor| {
                spec.run_on_worker(heuristic.problem, heuristic, None, label, supervisor)
            })
        }))
    }

    fn steps_from(&self, state: &Dynamic, call: &Call) -> Fallible<Array> {
        steps_from(&self.during(call), state, call)
    }

    fn check(&self, job: &AuditJob, heuristic: &Heuristic) -> Fallible<Check> {
        job.check(&self.during(job.call), heuristic)
    }

    fn compare(&self, job: &AuditJob, heuristics: [&Heuristic; 2]) -> Fallible<Dominance> {
        job.compare(&self.during(job.call), heuristics)
    }

    fn follow(&self, answer: &[Dynamic], call: &Call) -> Fallible<Result<f64, String>> {
        follow(&self.during(call), answer, call)
    }

    fn has_goal(&self, state: &Dynamic, call: &Call) -> Fallible<bool> {
        is_goal(&self.during(call), state, call)
    }

    fn distances(&self, call: &Call) -> Fallible<Dict> {
        distances(&self.during(call), call)
    }

    fn result(&self, path: Option<&[Dynamic]>, reported: Reported, call: &Call) -> Fallible<Run> {
        checked_result(&self.during(call), path, reported, call)
    }
}
