//! A player: an algorithm, or any function from a position to a move.

use rhai::{Dynamic, FnPtr};

use crate::script::experiment::Configured;
use crate::script::interface::{Argument, Call, Callback};
use crate::script::runtime::{Description, Fallible, context};
use crate::script::solving::{Analysis, GameAlgorithm, Position};

pub(super) struct Contestant {
    pub(super) name: String,
    callback: Callback,
}

impl Contestant {
    pub(super) fn new(function: FnPtr, role: &str, call: &Call) -> Fallible<Self> {
        let callback = Callback::new(function, role, &[&["position"]], call)?;
        Ok(Self { name: callback.label(), callback })
    }

    /// If it is a built-in search with nothing but settings: that function, and the settings.
    pub(super) fn built_in<'a>(&self, call: &'a Call) -> Option<(&'a Description, Configured)> {
        let configured = Configured::of(self.callback.function().clone());
        let is_plain = !configured.algorithm.is_curried()
            && !Callback::is_scripted(&configured.algorithm, call);
        let plays = |it: &&Description| {
            it.name == configured.algorithm.fn_name()
                && it.method.is_some_and(|method| method.is::<GameAlgorithm>())
        };
        let function = call.session.catalog.functions.iter().find(plays).filter(|_| is_plain)?;
        let takes_evaluation =
            function.parameters.iter().any(|parameter| parameter.kind == FnPtr::KIND);
        (takes_evaluation || configured.heuristic.is_none()).then_some((function, configured))
    }

    /// Its move, and the position after it.
    pub(super) fn play(&self, position: &Position, call: &Call) -> Fallible<(Dynamic, Position)> {
        let value = || Dynamic::from(position.clone());
        let played = self.callback.call(call.context, [value()]).and_then(|answer| {
            let advised = answer.read_lock::<Analysis>().map(|analysis| analysis.best_move());
            let chosen = advised.unwrap_or(answer);
            position.play(&chosen, call).map(|next| (chosen, next))
        });
        played.map_err(|error| {
            let position = call.types().mention(&value());
            context(error, format!("the player `{}` was to move in {position}", self.name))
        })
    }
}

/// The move of chance, whose turn it must be, and the position after it.
pub(super) fn roll(position: &Position, call: &Call) -> Fallible<(Dynamic, Position)> {
    let chosen = position.roll(&mut call.session.rng.borrow_mut());
    position.play(&chosen, call).map(|next| (chosen, next))
}
