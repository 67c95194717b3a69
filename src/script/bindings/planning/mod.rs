//! Planning tasks in PDDL.
//!
//! `task` has the task as a value and as a `Domain`, and `state` its states and its goal. `layout`
//! describes those two to the compiler, and `keys` lets them into sets and dicts.

#![allow(clippy::too_many_arguments, reason = "`holds` has a parameter for each object")]

mod keys;
mod layout;
mod state;
mod task;

use std::path::PathBuf;
use std::sync::Arc;

use rhai::{Array, Dynamic};
use state::{Facts, TaskGoal, TaskState};

use crate::domains::planning::{Estimate, Failure, MAX_ACTIONS, Planning, Task};
use crate::formats::pddl;
use crate::script::interface::{Call, Options, Registry, Text, functions, option};
use crate::script::runtime::{Fallible, OrFail, did_you_mean, fail, number};
use crate::script::solving::{Run, register_subject};

/// About the memory that reading takes.
const BYTES_PER_CHARACTER: usize = 32;

pub(super) fn register(registry: &mut Registry) {
    register_subject::<Planning>(registry);
    registry.value::<TaskState>();
    registry.value::<TaskGoal>();
    registry.functions(bindings());
}

/// A result, or an array of moves, as the text of a `.plan` file.
pub(super) fn plan_file(value: &Dynamic, call: &Call) -> Fallible<String> {
    let run = value.read_lock::<Run>();
    let task = run.as_ref().and_then(|run| run.origin.subject().try_cast::<Planning>());
    let (moves, cost) = match (run, task) {
        (Some(run), Some(Planning { task, .. })) => match run.cost {
            Some(cost) => (run.labels(), Some((cost, task.has_unit_costs()))),
            None => return fail(format!("this result has no plan to save: {}", run.ending())),
        },
        _ if let Ok(moves) = value.as_array_ref()
            && moves.iter().all(Dynamic::is_string) =>
        {
            (moves.clone(), None)
        }
        _ => {
            return call
                .reject("a .plan file holds the result or the moves of a planning task", value);
        }
    };
    Ok(pddl::write_plan(moves.iter().map(Dynamic::to_string), cost))
}

/// The task of a domain and a problem. `names` are those of their files, for messages.
fn task_of(texts: [String; 2], names: [&str; 2], call: &Call) -> Fallible<Planning> {
    call.session.reserve(texts[0].len() + texts[1].len(), BYTES_PER_CHARACTER)?;
    let (paths, problem) = (names.map(PathBuf::from), names[1]);
    let (model, warnings) = call.wait_for(move || {
        let mut warnings = Vec::new();
        (pddl::parse((&texts[0], &paths[0]), (&texts[1], &paths[1]), &mut warnings), warnings)
    })?;
    let model = model.or_fail()?;
    warnings.iter().for_each(|warning| call.note(warning));
    let (task, _) = call.to_the_end(|monitor| match Task::ground(Arc::new(model), monitor) {
        Ok(task) => Ok(Ok(task)),
        Err(Failure::Stopped(stop)) => Err(stop),
        Err(Failure::TooManyActions(name)) => Ok(Err(format!(
            "{problem}: this task has more than {MAX_ACTIONS} ground actions, which is the limit\n\
             `{name}` was being grounded; give it fewer parameters, or narrower types"
        ))),
        Err(Failure::CostTooLarge(action)) => Ok(Err(format!(
            "{problem}: {action} costs more than 2^32 times the greatest common divisor of the costs\n\
             give the costs fewer digits"
        ))),
    })?;
    let task = task.or_else(fail)?;
    if let Some(function) = task.missing_cost() {
        call.note(&format!(
            "{problem}: {function} has no value in `:init`, so the actions that cost it never apply"
        ));
    }
    Ok(Planning::new(Arc::new(task)))
}

fn estimate(
    which: Estimate,
    state: &TaskState,
    goal: Option<TaskGoal>,
    call: &Call,
) -> Fallible<Dynamic> {
    if goal.is_some_and(|goal| goal.0.model.digest != state.task.model.digest) {
        return fail(format!("{} takes only the goal of the state's own task", call.name));
    }
    task::check_suits(which, &state.task)?;
    Ok(number(which.of(&state.task, state.state.words())))
}

functions!(
    /// A planning task from its two files: STRIPS or ADL, with action costs. Every name is in lower
    /// case, and a move is text such as `"(stack a b)"`.
    /// ```
    /// save("(define (domain lamp) (:predicates (lit)) (:action light :effect (lit)))", "lamp.pddl");
    /// save("(define (problem dark) (:domain lamp) (:goal (lit)))", "dark.pddl");
    /// assert_eq(solve(load_pddl("lamp.pddl", "dark.pddl")).moves, ["(light)"]);
    /// ```
    #[options(encoding)]
    fn load_pddl(call: &Call, domain: Text, problem: Text, options: Options) -> Fallible<Planning> {
        let encoding = options.get(&option::encoding)?;
        let read = |path: &Text| call.load_as(path, encoding, |text| Ok(text.to_owned()));
        task_of([read(&domain)?, read(&problem)?], [&domain, &problem], call)
    }

    /// As `load_pddl`, from the two texts themselves.
    /// ```
    /// let lamp = "(define (domain lamp) (:predicates (lit)) (:action light :effect (lit)))";
    /// assert_eq(pddl(lamp, "(define (problem dark) (:goal (lit)))").actions, ["(light)"]);
    /// ```
    fn pddl(call: &Call, domain: Text, problem: Text) -> Fallible<Planning> {
        task_of([domain.into(), problem.into()], ["the domain", "the problem"], call)
    }

    /// The moves in a plan's file, as `verify` takes them. `save(run, "best.plan")` writes such a file.
    /// ```
    /// save("(PICK-UP A)\n(stack a b)\n; cost = 2 (unit cost)\n", "best.plan");
    /// assert_eq(load_plan("best.plan"), ["(pick-up a)", "(stack a b)"]);
    /// ```
    fn load_plan(call: &Call, path: Text) -> Fallible<Array> {
        Ok(call.load(&path, pddl::parse_plan)?.into_iter().map(Dynamic::from).collect())
    }

    /// Whether a fact is true in a task's state, or is required by its goal. The objects may also be
    /// one array, and the whole fact may be its text.
    /// ```
    /// let task = pddl("(define (domain d) (:predicates (at ?x)) (:action go :parameters (?x) :effect (at ?x)))",
    ///                 "(define (problem p) (:objects home work) (:init (at home)) (:goal (at work)))");
    /// assert(task.start.holds("at", "home") && task.goal.holds("(at work)"));
    /// assert(!task.start.holds("at", ["work"]));
    /// ```
    fn holds(
        call: &Call,
        state: &Dynamic,
        predicate: &Dynamic,
        a: Option<&Dynamic>,
        b: Option<&Dynamic>,
        c: Option<&Dynamic>,
        d: Option<&Dynamic>,
        e: Option<&Dynamic>,
        f: Option<&Dynamic>,
    ) -> Fallible<bool> {
        Facts::of(state, call, |facts| facts.holds(predicate, &[a, b, c, d, e, f], call))
    }

    /// The facts that are true in a task's state, or that its goal requires. Those of a predicate are
    /// arrays of objects; without a predicate they are all given, as text.
    /// ```
    /// let task = pddl("(define (domain d) (:predicates (at ?x)) (:action go :parameters (?x) :effect (at ?x)))",
    ///                 "(define (problem p) (:objects home work) (:init (at home)) (:goal (at work)))");
    /// assert_eq(task.start.facts("at"), [["home"]]);
    /// assert_eq(task.goal.facts(), ["(at work)"]);
    /// ```
    fn facts(call: &Call, state: &Dynamic, predicate: Option<Text>) -> Fallible<Array> {
        Facts::of(state, call, |facts| facts.list(predicate.as_deref()))
    }

    /// The names of a task's objects, or of those of one type, in the order of their declaration. A
    /// state and a goal give those of their task.
    /// ```
    /// let task = pddl("(define (domain d) (:predicates (at ?x)) (:action go :parameters (?x) :effect (at ?x)))",
    ///                 "(define (problem p) (:objects home work) (:init (at home)) (:goal (at work)))");
    /// assert_eq(task.objects(), ["home", "work"]);
    /// ```
    fn objects(call: &Call, task: &Dynamic, of_type: Option<Text>) -> Fallible<Array> {
        let names = |task: &Arc<Task>| {
            let (types, name) = (&task.model.types, of_type.as_deref().map_or("object", |it| it));
            let Some(found) = types.iter().find(|it| it.name == name) else {
                let advice = did_you_mean(name, types.iter().map(|it| &it.name));
                return fail(format!("this task has no type `{name}`{advice}"));
            };
            Ok(state::names(task, &found.members))
        };
        match task.read_lock::<Planning>() {
            Some(problem) => names(&problem.task),
            None => Facts::of(task, call, |facts| names(facts.task)),
        }
    }

    /// The number of the conditions in a planning task's goal that do not hold. It may overestimate.
    /// ```
    /// let task = pddl("(define (domain d) (:predicates (at ?x)) (:action go :parameters (?x) :effect (at ?x)))",
    ///                 "(define (problem p) (:objects home work) (:init (at home)) (:goal (at work)))");
    /// assert_eq(goal_count(task.start), 1);
    /// ```
    fn goal_count(call: &Call, state: TaskState, goal: Option<TaskGoal>) -> Fallible<Dynamic> {
        estimate(Estimate::GoalCount, &state, goal, call)
    }

    /// The cost of a planning task's dearest goal fact, if no action deleted anything and each needed
    /// only its dearest precondition. It is admissible and consistent.
    /// ```
    /// let task = pddl("(define (domain d) (:predicates (at ?x)) (:action go :parameters (?x) :effect (at ?x)))",
    ///                 "(define (problem p) (:objects home work) (:init (at home)) (:goal (at work)))");
    /// assert(check_heuristic(task, h_max).admissible);
    /// ```
    fn h_max(call: &Call, state: TaskState, goal: Option<TaskGoal>) -> Fallible<Dynamic> {
        estimate(Estimate::Max, &state, goal, call)
    }

    /// As `h_max`, with sums in place of maxima. It is better informed, and may overestimate.
    /// ```
    /// let task = pddl("(define (domain d) (:predicates (at ?x)) (:action go :parameters (?x) :effect (at ?x)))",
    ///                 "(define (problem p) (:objects home work) (:init (at home)) (:goal (at work)))");
    /// assert(h_add(task.start) >= h_max(task.start));
    /// ```
    fn h_add(call: &Call, state: TaskState, goal: Option<TaskGoal>) -> Fallible<Dynamic> {
        estimate(Estimate::Add, &state, goal, call)
    }

    /// The cost of a plan that would work if no action deleted anything. It may overestimate, and is the
    /// usual choice for `greedy`, above all with the option `preferred`.
    /// ```
    /// let task = pddl("(define (domain d) (:predicates (at ?x)) (:action go :parameters (?x) :effect (at ?x)))",
    ///                 "(define (problem p) (:objects home work) (:init (at home)) (:goal (at work)))");
    /// assert(greedy(task, h_ff, #{ preferred: true }).solved);
    /// ```
    fn h_ff(call: &Call, state: TaskState, goal: Option<TaskGoal>) -> Fallible<Dynamic> {
        estimate(Estimate::RelaxedPlan, &state, goal, call)
    }

    /// The landmark-cut heuristic: admissible, and at least `h_max`. It is the standard heuristic for a
    /// planning task. With conditional effects it is an error, and the standard one is `h_max`.
    /// ```
    /// let task = pddl("(define (domain d) (:predicates (at ?x)) (:action go :parameters (?x) :effect (at ?x)))",
    ///                 "(define (problem p) (:objects home work) (:init (at home)) (:goal (at work)))");
    /// assert_eq(astar(task, lm_cut).cost, ucs(task).cost);
    /// ```
    fn lm_cut(call: &Call, state: TaskState, goal: Option<TaskGoal>) -> Fallible<Dynamic> {
        estimate(Estimate::LandmarkCut, &state, goal, call)
    }
);
