//! A player: an algorithm, or any function from a position to a move.

use rhai::{Dynamic, FnPtr};

use crate::script::interface::{Call, Callback};
use crate::script::runtime::{Fallible, context};
use crate::script::solving::{Analysis, Position};

pub(super) struct Contestant {
    pub(super) name: String,
    callback: Callback,
}

impl Contestant {
    pub(super) fn new(function: FnPtr, role: &str, call: &Call) -> Fallible<Self> {
        let callback = Callback::new(function, role, &[&["position"]], call)?;
        Ok(Self { name: callback.label(), callback })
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
