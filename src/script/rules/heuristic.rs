//! A problem written in script as a `Domain`, and its heuristics.

use std::any::Any;
use std::rc::Rc;
use std::sync::Arc;

use rhai::Dynamic;

use super::abstraction::Abstraction;
use super::fastest::Shortcut;
use super::function::Function;
use super::part::Part;
use super::permuting::proved_moves;
use super::problem::{Action, RunningProblem};
use super::tuned::CompiledBatches;
use crate::domains::tiles::{self, Board};
use crate::jit::{Item, Passing, Unpacker};
use crate::script::interface::{Call, Callback, Key, abort};
use crate::script::runtime::{Fallible, Value, fail};
use crate::script::solving::{
    BuiltIn, Domain, Estimator, Heuristic, as_estimate, erased, interpret, unsuited,
};
use crate::search::derived::Pruning;
use crate::search::path::{self, Batches, Path};
use crate::search::{Monitor, Searched};

impl Domain for RunningProblem<'_> {
    const NAME: &'static str = "a problem written in script";
    const IS_REVERSED_BY_USER: bool = true;

    fn state_value(&self, state: &Key) -> Dynamic {
        state.value(self.executor.script_call().types())
    }

    fn state_of(&self, value: &Dynamic, call: &Call) -> Fallible<Key> {
        Key::of(value, "a state", call)
    }

    /// A step without a label is known by where it leads, as on a graph.
    fn label(&self, action: Action, state: &Key) -> Dynamic {
        self.state_value(self.label_of(action).as_ref().unwrap_or(state))
    }

    fn goal_value(&self) -> Dynamic {
        self.state_value(&self.rules.goal)
    }

    fn is_undirected(&self) -> bool {
        self.rules.predecessors.as_ref().is_some_and(|back| back.is(&self.rules.successors))
    }

    fn standard_heuristic(&self) -> BuiltIn {
        BuiltIn::Zero
    }

    fn estimator(&self, heuristic: &Heuristic) -> Option<Fallible<Estimator<'_, Self>>> {
        Some(Largest::new(self, heuristic).map(erased))
    }

    fn prune(&self) -> Result<(), &'static str> {
        if self.pruning.get().is_none() {
            let moves = proved_moves(self, &[&self.rules.start])?;
            self.pruning.get_or_init(|| Arc::new(Pruning::of(&moves)));
        }
        Ok(())
    }

    fn fastest(
        &self,
        _: usize,
        call: Option<&Call>,
        monitor: &mut Monitor,
    ) -> Option<Searched<Path<Self>>> {
        let call = call?;
        Some(Shortcut::of(self, monitor.limits.steps.is_some())?.search(self, call, monitor))
    }
}

/// Any heuristic for such a problem: the largest of the estimates of its parts, or 0 if it has none.
pub(super) struct Largest<'p, 'a> {
    pub(super) problem: &'p RunningProblem<'a>,
    pub(super) parts: Vec<Part<Rc<Function<'a>>>>,
}

impl<'p, 'a> Largest<'p, 'a> {
    pub(super) fn new(problem: &'p RunningProblem<'a>, heuristic: &Heuristic) -> Fallible<Self> {
        let mut largest = Self { problem, parts: Vec::new() };
        largest.add(heuristic).map(|()| largest)
    }

    fn add(&mut self, heuristic: &Heuristic) -> Fallible<()> {
        match heuristic {
            Heuristic::BuiltIn(BuiltIn::Zero) => {}
            Heuristic::BuiltIn(which) => {
                self.parts.push(on_boards(*which, &self.problem.rules.goal)?)
            }
            Heuristic::Script(callback) => self.parts.push(Part::User(
                self.problem.executor.estimate(callback, Passing::OneEach),
                callback.arity(),
            )),
            Heuristic::MaxOf(parts) => parts.iter().try_for_each(|part| self.add(part))?,
            Heuristic::Named(_, inner) => self.add(inner)?,
            Heuristic::Special(special) => {
                let Some(abstraction) = (&**special as &dyn Any).downcast_ref::<Abstraction>()
                else {
                    return unsuited(heuristic, self.problem);
                };
                abstraction.check_serves(self.problem)?;
                // As a function it compiles, with its `project` inside it.
                let (function, call) =
                    (heuristic.clone().into_function(), self.problem.executor.script_call());
                let callback = Callback::new(function, "a heuristic", &[&["state"]], call)?;
                self.parts
                    .push(Part::Table(self.problem.executor.estimate(&callback, Passing::OneEach)));
            }
        }
        Ok(())
    }

    /// The parts, with each user's function converted; `None` if one cannot be.
    pub(super) fn map<G>(&self, convert: impl Fn(&Function) -> Option<G>) -> Option<Vec<Part<G>>> {
        self.parts.iter().map(|part| part.map(|function| convert(function))).collect()
    }
}

impl<'a> path::Heuristic<RunningProblem<'a>> for Largest<'_, 'a> {
    fn estimate(&self, state: &Key) -> Searched<f64> {
        let RunningProblem { executor, rules, .. } = self.problem;
        let ask = |function: &Function, arity: usize| {
            executor.ask_by(
                function,
                &[state, &rules.goal][..arity],
                |output, _| as_estimate(output.number()?),
                |script| {
                    let call = script.interpreted.call;
                    interpret(
                        &script.interpreted.callback,
                        || state.value(call.types()),
                        &rules.goal.value(call.types()),
                        call,
                    )
                },
            )
        };
        self.parts.iter().try_fold(0.0, |most: f64, part| {
            let (function, arity) = match part {
                Part::Native(estimate) => {
                    return Ok(most.max(estimate(state.packed()).or_else(fail).map_err(abort)?));
                }
                Part::User(function, arity) => (function, *arity),
                Part::Table(function) => (function, 1),
            };
            Ok(most.max(ask(function, arity)?))
        })
    }

    fn batches<'s>(
        &'s self,
        problem: &'s RunningProblem<'a>,
    ) -> Option<Box<dyn Batches<RunningProblem<'a>> + 's>> {
        Some(Box::new(CompiledBatches::new(problem, &self.parts)?))
    }

    fn has_ordered_batches(&self) -> bool {
        true
    }
}

/// The heuristics for tiles serve a problem whose goal is a board.
fn on_boards<F>(which: BuiltIn, goal: &Key) -> Fallible<Part<F>> {
    let name = which.name();
    let (measure, goal): (fn(&Board, &Board) -> u32, _) = match (which, board_in(goal.packed())) {
        (BuiltIn::Misplaced, Some(goal)) => (tiles::misplaced, goal),
        (BuiltIn::Manhattan, Some(goal)) => (tiles::manhattan, goal),
        (BuiltIn::LinearConflict, Some(goal)) => (tiles::linear_conflict, goal),
        _ => {
            return fail(format!(
                "`{name}` does not know the states of this problem\n\
                 write a function of your own, such as `|state, goal| {name}(state, goal)`"
            ));
        }
    };
    Ok(Part::Native(Arc::new(move |state| match board_in(state) {
        Some(board) if board.shape() == goal.shape() => Ok(measure(&board, &goal).into()),
        _ => Err(format!(
            "`{name}` needs every state to be a {} board, as the goal is",
            goal.shape()
        )),
    })))
}

fn board_in(packed: &[u8]) -> Option<Board> {
    let (Item::Record(kind, words), Some(codec)) = (Unpacker::new(packed).item(), Board::KEY)
    else {
        return None;
    };
    (kind.tag == codec.tag).then(|| (codec.read)(kind.size, &words.iter().collect::<Vec<_>>()))
}
