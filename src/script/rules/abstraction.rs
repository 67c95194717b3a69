//! A heuristic that is the true distance in a simpler version of a problem (Culberson and Schaeffer,
//! "Pattern databases", 1998).

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;

use rhai::{Dynamic, FnPtr, Map, NativeCallContext};

use super::definition::Rule;
use super::function::Function;
use super::permuting::{integers_in, prove_sound, proved_moves};
use super::problem::RunningProblem;
use super::script_problem::ScriptProblem;
use super::soundness::{self, Effort};
use super::tabling::{Simpler, numbers_in};
use super::watch::Watch;
use crate::jit::{Lookup, identity};
use crate::script::interface::{Call, Callback, Key};
use crate::script::language::Tabled;
use crate::script::runtime::{Fallible, INF, Session, fail, number};
use crate::script::solving::{GoalTables, Special};
use crate::search::derived::{Distances, Unbuilt};
use crate::search::{Limits, Searched};

pub(crate) struct Abstraction {
    problem: ScriptProblem,
    project: Rule,
    /// `()` if the problem has a goal test.
    goal: Key,
    /// The problem's definition, without its start.
    rules: Dynamic,
    digest: Digest,
    /// It is borrowed while a table is made.
    latest: RefCell<Edition>,
    session: Rc<Session>,
}

/// A digest of some values and of all the code that they reach, if one can be had; and the captured variables and the
/// containers among all that.
type Digest = fn(&[Dynamic], &Call) -> (Option<String>, Vec<Dynamic>);

/// The table for the rules as they were at one time.
#[derive(Default)]
struct Edition {
    number: u64,
    table: Option<Arc<Distances>>,
    digest: Option<String>,
    watch: Watch,
}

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
        let abstraction = Self {
            problem: problem.clone(),
            project,
            goal: problem.during(call).rules.goal,
            rules: rules.into(),
            digest,
            latest: RefCell::default(),
            session: Rc::clone(call.session),
        };
        abstraction.table(call).map(|_| abstraction)
    }

    /// The table for the rules as they are now.
    fn table(&self, call: &Call) -> Fallible<Arc<Distances>> {
        let Ok(latest) = &mut self.latest.try_borrow_mut() else {
            return fail(
                "the rules and `project` cannot call the abstraction that is made of them",
            );
        };
        if let Some(table) =
            latest.table.as_ref().filter(|_| !latest.watch.may_have_changed(call.session))
        {
            return Ok(Arc::clone(table));
        }
        let made_of = [self.rules.clone(), self.project.callback.function().clone().into()];
        let (digest, sources) = (self.digest)(&made_of, call);
        let is_same = digest.is_some() && digest == latest.digest;
        latest.number += 1;
        latest.watch.begin(sources, call.session);
        if let Some(table) = latest.table.take().filter(|_| is_same) {
            return Ok(Arc::clone(latest.table.insert(table)));
        }
        // The options of the search that needs the table have no say in how it is made.
        let call = &Call::new("abstraction", call.context, call.session);
        call.session.files.begin_watch();
        let table = tested_table(&self.problem.during(call), &self.project, digest.as_deref());
        latest.watch.settle(call.session.files.end_watch());
        latest.digest = digest;
        Ok(Arc::clone(latest.table.insert(table?)))
    }

    /// Fails unless it may serve this problem, which need not be the one that it was made from.
    pub(super) fn check_serves(&self, problem: &RunningProblem) -> Fallible<()> {
        self.check_goal(&problem.rules.goal, problem.executor.script_call())?;
        let table = self.table(problem.executor.script_call())?;
        test(&table, problem, &problem.executor.rule(&self.project), Effort::Brief).map(drop)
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
}

/// Finds or makes the table, and says in a note how far it can be trusted. `digest` is that of its rules.
fn tested_table(
    problem: &RunningProblem,
    project: &Rule,
    digest: Option<&str>,
) -> Fallible<Arc<Distances>> {
    let (call, project) = (problem.executor.script_call(), &problem.executor.rule(project));
    let (kept, note) = (&call.session.derived, &|text: String| call.note(&text));
    let (mut simpler, _) = call.to_the_end(|_| {
        let goal = problem
            .rules
            .is_goal
            .is_none()
            .then(|| projected(problem, project, &problem.rules.goal));
        let start = projected(problem, project, &problem.rules.start)?;
        Ok(Simpler { problem, start, goal: goal.transpose()?, moves: None })
    })?;
    let goal = simpler.goal.as_ref().filter(|goal| integers_in(goal).is_some());
    simpler.moves = goal.and_then(|goal| proved_moves(problem, &[goal, &simpler.start]).ok());

    let stream = call.session.rng.borrow().clone();
    let known = (digest.and_then(|digest| {
        kept.abstraction(digest, numbers_in, call.session.allowance().room(), note)
    }))
    .filter(|table| table.get(identity(simpler.start.packed())).is_some());
    let is_new = known.is_none();
    let table = known.map_or_else(|| built(&simpler, call).map(Arc::new), Ok)?;

    // The proof says nothing of `predecessors`.
    let rests_on_moves = table.is_of_moves || problem.rules.predecessors.is_none();
    let is_proved = simpler
        .moves
        .as_ref()
        .filter(|_| rests_on_moves)
        .and_then(|moves| prove_sound(problem, project, moves));
    let verdict = match is_proved {
        Some(()) => "proved sound: `project` keeps every move of the rules".to_owned(),
        None => match test(&table, problem, project, Effort::Thorough)? {
            Some(count) => format!("proved sound: it was tested on all {count} states that the start can reach"),
            None => "not refuted, but not proved sound: it passed its test on a sample of the problem's states".to_owned(),
        },
    };
    call.note(&format!("this abstraction of {} states is {verdict}", table.states));
    // The digest does not cover chance.
    if let Some(digest) = digest.filter(|_| stream == *call.session.rng.borrow()) {
        if is_new {
            kept.store_abstraction(digest, &table, note);
        }
        kept.keep_abstraction(digest.to_owned(), &table);
    }
    Ok(table)
}

fn built(simpler: &Simpler, call: &Call) -> Fallible<Distances> {
    let (built, _) = call.monitored(Limits::default(), |monitor| match simpler.table(monitor) {
        Err(Unbuilt::Stopped(stop)) => Err(stop),
        other => Ok(other),
    })?;
    let size = match built.or_else(|stop| fail(format!("abstraction could not finish. {stop}")))? {
        Ok(table) => return Ok(table),
        Err(Unbuilt::TooLarge { entries, bytes }) => {
            let figure =
                |x: f64| if x < 1e15 { format!("{:.0}", x.ceil()) } else { format!("{x:.2e}") };
            format!(
                "at least {} states, and needs {} MB",
                figure(entries),
                figure(bytes / f64::from(1 << 20))
            )
        }
        Err(Unbuilt::TooMany(states)) => {
            format!("more than {states} states, which must each be stored")
        }
        Err(other) => unreachable!("{other:?}"),
    };
    fail(format!(
        "this abstraction does not fit in the memory limit of {} MB: it has {size}\n\
         let `project` merge more states, or raise the limit with --max-memory",
        call.session.memory_limit() >> 20
    ))
}

/// The number of states, if every one was tested.
fn test(
    table: &Distances,
    problem: &RunningProblem,
    project: &Function,
    effort: Effort,
) -> Fallible<Option<usize>> {
    let estimate = |state: &Key| Ok(estimate(table, projected(problem, project, state)?.packed()));
    let is_compiled =
        || project.compiled().is_some() && problem.rules.successors.compiled().is_some();
    let (tested, _) = problem
        .executor
        .script_call()
        .to_the_end(|monitor| soundness::test(problem, &estimate, &is_compiled, effort, monitor))?;
    Ok(tested)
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

    fn tabled(self: Rc<Self>) -> Option<Rc<dyn Tabled>> {
        Some(self)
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
        let table = self.table(call)?;
        self.project.interpret(&[&Key::of(state, "a state", call)?], call, &mut |answer| {
            answer.key("a state").map(|simpler| distance = estimate(&table, simpler.packed()))
        })?;
        Ok(number(distance.min(INF as f64)))
    }
}

impl Tabled for Abstraction {
    fn lookup(&self, context: &NativeCallContext) -> Option<Lookup> {
        // If this fails, the function is left to the evaluator, which meets the same error.
        let table = self.table(&Call::new("abstraction", context, &self.session)).ok()?;
        let ranked = Arc::clone(&table);
        Some(Lookup {
            key: self.project.callback.function().clone(),
            sources: self.latest.borrow().watch.addresses(),
            is_whole: table.is_whole(),
            of_integers: table.is_ranked().then(|| {
                Arc::new(move |simpler: &[i64]| {
                    ranked.get_numbers(simpler).unwrap_or(0.0).min(INF as f64)
                }) as _
            }),
            table: Arc::new(move |simpler| estimate(&table, simpler).min(INF as f64)),
            goal: identity(self.goal.packed()).into(),
        })
    }

    fn edition(&self) -> u64 {
        let Ok(latest) = self.latest.try_borrow() else { return 0 };
        2 * latest.number + u64::from(latest.watch.may_have_changed(&self.session))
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
