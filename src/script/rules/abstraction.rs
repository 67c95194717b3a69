//! A heuristic that is the true distance in a simpler version of a problem (Culberson and Schaeffer,
//! "Pattern databases", 1998).

use std::collections::VecDeque;
use std::rc::Rc;
use std::sync::Arc;

use rhai::{Dynamic, FnPtr, Map, NativeCallContext};

use super::definition::Rule;
use super::function::Function;
use super::permuting::proved_moves;
use super::problem::RunningProblem;
use super::script_problem::ScriptProblem;
use super::soundness::{self, Effort};
use crate::jit::{Item, Lookup, Unpacker, identity};
use crate::script::interface::{Call, Callback, Key, abort};
use crate::script::runtime::{Fallible, INF, Session, context, fail, number};
use crate::script::solving::{GoalTables, Special};
use crate::search::derived::{ByteSet, Distances, MAX_NUMBERS, StepGraph, TooLarge};
use crate::search::path::Problem;
use crate::search::{Limit, Limits, Monitor, Searched, Stop};

pub(crate) struct Abstraction {
    project: Rule,
    table: Arc<Distances>,
    /// `()` if the problem has a goal test.
    goal: Key,
    /// The problem's definition, without its start.
    rules: Dynamic,
    session: Rc<Session>,
}

/// A digest of some values and of all the code that they reach.
type Digest = fn(&[Dynamic], &Call) -> Fallible<String>;

impl Abstraction {
    pub(crate) fn new(
        problem: &ScriptProblem,
        project: FnPtr,
        digest: Digest,
        call: &Call,
    ) -> Fallible<Self> {
        let callback = Callback::new(
            with_present_captures(project, MAX_CAPTURE_DEPTH),
            "`project`",
            &[&["state"]],
            call,
        )?;
        let project = Rule { name: "project", callback, place: call.context.call_position() };
        let mut rules = problem.outline().fields.clone().cast::<Map>();
        rules.remove("start");
        let (rules, problem) = (Dynamic::from(rules), &problem.during(call));
        let digest =
            digest(&[rules.clone(), project.callback.function().clone().into()], call).ok();
        let kept = digest.as_ref().and_then(|digest| call.session.derived.abstraction(digest));
        let (function, mut found) = (problem.executor.rule(&project), 0);
        let (built, _) = call.monitored(Limits::default(), |monitor| {
            let start = projected(problem, &function, &problem.rules.start)?;
            match kept.filter(|table| table.get(identity(start.packed())).is_some()) {
                Some(table) => Ok(Ok(table)),
                None => Ok(build(problem, &function, start, &mut found, monitor)?.map(Arc::new)),
            }
        })?;
        let table = match built {
            Ok(Ok(table)) => table,
            Ok(Err(TooLarge(states))) => {
                return too_large(
                    &format!("at least {states:.0} states, and needs a byte for each"),
                    call,
                );
            }
            Err(Stop::Limit(Limit::Memory)) => {
                return too_large(&format!("at least {found} states"), call);
            }
            Err(stop) => return fail(format!("abstraction could not finish. {stop}")),
        };
        let abstraction = Self {
            project,
            table,
            goal: problem.rules.goal.clone(),
            rules,
            session: Rc::clone(call.session),
        };
        let (states, tested) =
            (abstraction.table.states, abstraction.test(problem, &function, Effort::Thorough)?);
        call.note(&match tested {
            Some(count) => format!("this abstraction of {states} states is proved sound: it was tested on all {count} states that the start can reach"),
            None => format!("this abstraction of {states} states is not refuted, but not proved sound: it passed its test on a sample of the problem's states"),
        });
        if let Some(digest) = digest {
            call.session.derived.keep_abstraction(digest, &abstraction.table);
        }
        Ok(abstraction)
    }

    /// Fails unless it may serve this problem, which need not be the one that it was made from.
    pub(super) fn check_serves(&self, problem: &RunningProblem) -> Fallible<()> {
        self.check_goal(&problem.rules.goal, problem.executor.script_call())?;
        self.test(problem, &problem.executor.rule(&self.project), Effort::Brief).map(drop)
    }

    fn check_goal(&self, goal: &Key, call: &Call) -> Fallible<()> {
        if *goal == self.goal {
            return Ok(());
        }
        let [own, other] = [&self.goal, goal].map(|goal| match goal.value(call.types()) {
            goal if goal.is_unit() => "a goal test".to_owned(),
            goal => format!("the goal {}", call.types().mention(&goal)),
        });
        fail(format!(
            "this abstraction was made for {own}, not for {other}\nmake another from this problem"
        ))
    }

    /// The number of states, if every one was tested.
    fn test(
        &self,
        problem: &RunningProblem,
        project: &Function,
        effort: Effort,
    ) -> Fallible<Option<usize>> {
        let estimate =
            |state: &Key| Ok(estimate(&self.table, projected(problem, project, state)?.packed()));
        let is_compiled =
            || project.compiled().is_some() && problem.rules.successors.compiled().is_some();
        let (tested, _) = problem.executor.script_call().to_the_end(|monitor| {
            soundness::test(problem, &estimate, &is_compiled, effort, monitor)
        })?;
        Ok(tested)
    }
}

impl Special for Abstraction {
    fn label(&self) -> String {
        format!("abstraction({})", self.project.callback.label())
    }

    fn prepare(&self, _: &Dynamic, _: &Call) -> Fallible<Option<GoalTables>> {
        Ok(None)
    }

    fn function(&self) -> Option<&FnPtr> {
        Some(self.project.callback.function())
    }

    fn takes_goal(&self) -> bool {
        false
    }

    fn source(&self) -> Option<&Dynamic> {
        Some(&self.rules)
    }

    fn lookup(&self) -> Option<Lookup> {
        let table = Arc::clone(&self.table);
        Some(Lookup {
            key: self.project.callback.function().clone(),
            is_whole: table.is_whole(),
            table: Arc::new(move |simpler| estimate(&table, simpler).min(INF as f64)),
            goal: identity(self.goal.packed()).into(),
        })
    }

    fn evaluate(
        &self,
        context: &NativeCallContext,
        state: &Dynamic,
        goal: &Dynamic,
    ) -> Fallible<Dynamic> {
        let (call, mut distance) = (&Call::new("abstraction", context, &self.session), 0.0);
        if !goal.is_unit() {
            self.check_goal(&Key::of(goal, "a state", call)?, call)?;
        }
        self.project.interpret(&[&Key::of(state, "a state", call)?], call, &mut |answer| {
            answer.key("a state").map(|simpler| distance = estimate(&self.table, simpler.packed()))
        })?;
        Ok(number(distance.min(INF as f64)))
    }
}

/// No step leads from a state in the table to one that it does not know, so 0 keeps it consistent.
#[inline]
fn estimate(table: &Distances, simpler: &[u8]) -> f64 {
    table.get(identity(simpler)).unwrap_or(0.0)
}

fn projected(problem: &RunningProblem, project: &Function, state: &Key) -> Searched<Key> {
    problem.executor.ask_key(project, &[state], "a state")
}

const MAX_CAPTURE_DEPTH: usize = 8;

/// A copy that later changes to its captured variables do not reach, as they do not reach the table.
fn with_present_captures(mut function: FnPtr, depth: usize) -> FnPtr {
    let copy = |value: &Dynamic| match value.flatten_clone().try_cast_result::<FnPtr>() {
        Ok(inner) if depth > 0 => with_present_captures(inner, depth - 1).into(),
        Ok(inner) => inner.into(),
        Err(value) => value,
    };
    let copies: Vec<Dynamic> = function.iter_curry().map(copy).collect();
    function.set_curry(copies);
    function
}

fn too_large<T>(size: &str, call: &Call) -> Fallible<T> {
    fail(format!(
        "this abstraction does not fit in the memory limit of {} MB: it has {size}\n\
         let `project` merge more states, or raise the limit with --max-memory",
        call.session.memory_limit() >> 20
    ))
}

fn numbers_in<'n>(packed: &[u8], buffer: &'n mut [i64; MAX_NUMBERS]) -> Option<&'n [i64]> {
    let Item::Numbers(numbers) = Unpacker::new(packed).item() else { return None };
    let used = buffer.get_mut(..numbers.len())?;
    used.iter_mut().zip(numbers.iter()).for_each(|(place, n)| *place = n);
    Some(used)
}

/// Makes the table. `start` is a simpler state already, and `found` counts such states as they are met.
fn build(
    problem: &RunningProblem,
    project: &Function,
    start: Key,
    found: &mut usize,
    monitor: &mut Monitor,
) -> Searched<Result<Distances, TooLarge>> {
    let goal = problem
        .rules
        .is_goal
        .is_none()
        .then(|| projected(problem, project, &problem.rules.goal))
        .transpose()?;
    if let Some(goal) = &goal
        && let Some(numbers) = numbers_in(goal.packed(), &mut [0; MAX_NUMBERS])
        && let Some(moves) = proved_moves(problem, goal)
        && let Some(table) = Distances::of_moves(&moves, numbers, numbers_in, monitor)?
    {
        return Ok(table);
    }
    // Backwards, it finds the states that can reach the goal. Forwards, those that either end can reach.
    let backward = problem.reversed();
    let roots = goal.iter().cloned().chain(backward.is_none().then_some(start));
    let (mut states, mut queue, mut steps) =
        (ByteSet::default(), VecDeque::new(), StepGraph::default());
    for root in roots {
        if states.insert(identity(root.packed()), monitor)?.1 {
            queue.push_back(root);
        }
    }
    let (rules, mut goals) =
        (backward.as_ref().unwrap_or(problem), Vec::from_iter(goal.is_some().then_some(0)));
    while let Some(state) = queue.pop_front() {
        monitor.expand()?;
        if goal.is_none() && problem.is_goal(&state).map_err(on_simpler_state)? {
            goals.push(states.len() - queue.len() - 1);
        }
        let mut all = rules.expand(&state).map_err(on_simpler_state)?;
        monitor.counts.generated += all.len() as u64;
        for (action, next) in all.drain(..) {
            let (number, is_new) = states.insert(identity(next.packed()), monitor)?;
            steps.add(number, rules.cost(action), monitor)?;
            queue.extend(is_new.then_some(next));
        }
        rules.recycle(all);
        steps.end_state(monitor)?;
        *found = states.len();
    }
    let steps = if backward.is_some() { steps } else { steps.reversed(monitor)? };
    let distances = steps.distances(&goals, monitor)?;
    Distances::of_states(states, &distances, backward.is_some(), numbers_in, monitor).map(Ok)
}

fn on_simpler_state(stop: Stop) -> Stop {
    let Stop::Abort(cause) = stop else { return stop };
    let remark = "an abstraction runs the problem's own rules on the states that `project` makes";
    cause.downcast().map_or_else(Stop::Abort, |error| abort(context(error, remark.to_owned())))
}
