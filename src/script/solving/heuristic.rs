//! A heuristic as a script names it, before it meets a problem.

use std::any::{Any, TypeId};
use std::rc::Rc;
use std::sync::Arc;

use rhai::{Dynamic, FnPtr, NativeCallContext};

use crate::script::interface::{Argument, Call, Callback};
use crate::script::language::{Tabled, made_function, made_of, with_lookup};
use crate::script::runtime::{Fallible, INF, context, did_you_mean, fail, function_label, real_of};

/// The built-in functions that a search recognises, and runs without the evaluator.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum BuiltIn {
    Zero,
    Misplaced,
    Manhattan,
    LinearConflict,
    StraightLine,
    Octile,
    GoalCount,
    HMax,
    HAdd,
    HFf,
    LmCut,
}

impl BuiltIn {
    const ALL: [Self; 11] = [
        Self::Zero,
        Self::Misplaced,
        Self::Manhattan,
        Self::LinearConflict,
        Self::StraightLine,
        Self::Octile,
        Self::GoalCount,
        Self::HMax,
        Self::HAdd,
        Self::HFf,
        Self::LmCut,
    ];

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Zero => "zero",
            Self::Misplaced => "misplaced",
            Self::Manhattan => "manhattan",
            Self::LinearConflict => "linear_conflict",
            Self::StraightLine => "straight_line",
            Self::Octile => "octile",
            Self::GoalCount => "goal_count",
            Self::HMax => "h_max",
            Self::HAdd => "h_add",
            Self::HFf => "h_ff",
            Self::LmCut => "lm_cut",
        }
    }
}

/// A special heuristic's tables for one goal, which its domain recognises by their type.
pub(crate) type GoalTables = Arc<dyn Any + Send + Sync>;

/// A heuristic that a domain's own function made.
pub(crate) trait Special: Any {
    fn label(&self) -> String;

    /// `None` for a goal of another domain.
    fn prepare(&self, goal: &Dynamic, call: &Call) -> Fallible<Option<GoalTables>>;

    /// The user's function that it is made of.
    fn function(&self) -> Option<&FnPtr> {
        None
    }

    /// Whether it can be aimed at any state, and not only at the goal that it was made for.
    fn takes_goal(&self) -> bool {
        true
    }

    /// Whatever else decides its estimates, for a journal's digest.
    fn source(&self) -> Option<&Dynamic> {
        None
    }

    /// How compiled code can call it.
    fn tabled(self: Rc<Self>) -> Option<Rc<dyn Tabled>> {
        None
    }

    /// Serves a direct call; `goal` may be `()`.
    fn evaluate(
        &self,
        context: &NativeCallContext,
        state: &Dynamic,
        goal: &Dynamic,
    ) -> Fallible<Dynamic>;
}

#[derive(Clone)]
pub(crate) enum Heuristic {
    BuiltIn(BuiltIn),
    Special(Rc<dyn Special>),
    Script(Callback),
    MaxOf(Vec<Heuristic>),
    Named(String, Rc<Heuristic>),
}

impl Argument<'_> for Heuristic {
    const KIND: &'static str = "function";

    fn dispatch() -> TypeId {
        TypeId::of::<FnPtr>()
    }

    fn read(value: &Dynamic, call: &Call) -> Fallible<Option<Self>> {
        value.flatten_clone().try_cast().map(|function| Self::of(function, call)).transpose()
    }
}

impl Heuristic {
    fn of(function: FnPtr, call: &Call) -> Fallible<Self> {
        if let Some(made) = made_of::<Self>(&function) {
            return Ok(Self::clone(&made));
        }
        if Callback::is_scripted(&function, call) {
            let forms: [&[&str]; 2] = [&["state", "goal"], &["state"]];
            return Callback::new(function, "a heuristic", &forms, call).map(Self::Script);
        }
        let name = function_label(&function);
        let names = BuiltIn::ALL.map(BuiltIn::name);
        match BuiltIn::ALL.into_iter().find(|known| known.name() == name) {
            Some(known) if !function.is_curried() => Ok(Self::BuiltIn(known)),
            _ => fail(format!(
                "`{name}` is not a heuristic{}\nuse one of {}, or a function of your own",
                did_you_mean(&name, names),
                names.join(", ")
            )),
        }
    }

    pub(crate) fn label(&self) -> String {
        match self {
            Self::BuiltIn(which) => which.name().to_owned(),
            Self::Special(special) => special.label(),
            Self::Script(callback) => callback.label(),
            Self::MaxOf(parts) => {
                format!("max_of({})", parts.iter().map(Self::label).collect::<Vec<_>>().join(", "))
            }
            Self::Named(label, _) => label.clone(),
        }
    }

    /// The heuristic under any labels.
    pub(crate) fn unnamed(&self) -> &Self {
        if let Self::Named(_, inner) = self { inner.unnamed() } else { self }
    }

    /// Those of its parts that can be aimed at another state than the goal; `None` if none can.
    pub(crate) fn for_any_goal(&self) -> Option<Self> {
        match self.unnamed() {
            Self::Script(callback) if callback.arity() < 2 => None,
            Self::Special(special) if !special.takes_goal() => None,
            Self::MaxOf(parts) => {
                let parts: Vec<Self> = parts.iter().filter_map(Self::for_any_goal).collect();
                (!parts.is_empty()).then_some(Self::MaxOf(parts))
            }
            whole => Some(whole.clone()),
        }
    }

    /// Whether one of its parts is a user's function.
    pub(super) fn is_scripted(&self) -> bool {
        match self.unnamed() {
            Self::MaxOf(parts) => parts.iter().any(Self::is_scripted),
            whole => matches!(whole, Self::Script(_)),
        }
    }

    /// A value that a script can pass to a search, or call as `h.call(state, goal)`.
    pub(crate) fn into_function(self) -> FnPtr {
        let lookup = if let Self::Special(special) = self.unnamed() {
            Rc::clone(special).tabled()
        } else {
            None
        };
        let function =
            made_function(&self.label(), Rc::new(self), |context, heuristic, args| match args {
                [state] => heuristic.evaluate(context, state, &Dynamic::UNIT),
                [state, goal] => heuristic.evaluate(context, state, goal),
                _ => fail("a heuristic takes (state, goal) or (state)"),
            });
        match lookup {
            Some(lookup) => with_lookup::<Self>(function, lookup),
            None => function,
        }
    }

    fn evaluate(
        &self,
        context: &NativeCallContext,
        state: &Dynamic,
        goal: &Dynamic,
    ) -> Fallible<Dynamic> {
        match self {
            Self::BuiltIn(which) if goal.is_unit() => {
                context.call_native_fn(which.name(), (state.clone(),))
            }
            Self::BuiltIn(which) => {
                context.call_native_fn(which.name(), (state.clone(), goal.clone()))
            }
            Self::Script(callback) => callback.call(context, [state.clone(), goal.clone()]),
            Self::Special(special) => special.evaluate(context, state, goal),
            Self::Named(_, inner) => inner.evaluate(context, state, goal),
            Self::MaxOf(parts) => parts.iter().try_fold(Dynamic::from(0_i64), |most, part| {
                let value = part.evaluate(context, state, goal)?;
                match real_of(&value).filter(|&h| h >= 0.0) {
                    Some(h) => Ok(if Some(h) > real_of(&most) { value } else { most }),
                    None => fail(format!("`{}` did not return a number >= 0", part.label())),
                }
            }),
        }
    }
}

/// A function's answer as searches hold it, unless it is no estimate.
#[inline]
pub(crate) fn as_estimate(h: f64) -> Option<f64> {
    (h >= 0.0).then(|| if h >= INF as f64 { f64::INFINITY } else { h.abs() })
}

/// Calls a user's heuristic and checks its answer. `state` makes the state's script value.
pub(crate) fn interpret(
    callback: &Callback,
    state: impl Fn() -> Dynamic,
    goal: &Dynamic,
    call: &Call,
) -> Fallible<f64> {
    let checked = |value: Dynamic| match real_of(&value).and_then(as_estimate) {
        Some(h) => Ok(h),
        _ if value.is_unit() => fail(
            "a heuristic must return a number >= 0, but this one returned nothing\n\
             end the function with its value, on every way through it",
        ),
        _ => call.reject("a heuristic must return a number >= 0", &value),
    };
    callback.call(call.context, [state(), goal.clone()]).and_then(checked).map_err(|error| {
        let state = call.types().show(&state());
        let gap = if state.contains('\n') { "\n" } else { " " };
        context(
            error,
            format!("the heuristic `{}` was given the state{gap}{state}", callback.label()),
        )
    })
}
