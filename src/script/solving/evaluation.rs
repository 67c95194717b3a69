//! A user's evaluation function, as the search of a game calls it.

use std::cell::RefCell;
use std::rc::Rc;

use rhai::Dynamic;

use super::position::{Playable, Position};
use crate::jit::{Accessor, Column, Input, Layout};
use crate::script::interface::{Call, Callback, Numeric};
use crate::script::runtime::{Fallible, context, count, real_of};
use crate::search::game::{Evaluation, Player};
use crate::search::{Searched, Stop};

/// Compiled if the game has a board and the function allows it, and else interpreted.
pub(super) fn evaluation<'a, G: Playable>(
    game: &'a G,
    root: &G::Position,
    callback: &Callback,
    call: &'a Call,
) -> Searched<Box<Evaluation<'a, G::Position>>> {
    let inputs = game.position_value(root)?.size().map(|size| [Input::Record(layout(size))]);
    let function = Numeric::new(callback, inputs.as_ref().map(|inputs| &inputs[..]), call)
        .map_err(|error| Stop::Abort(error))?;
    let words: RefCell<Vec<i64>> = RefCell::default();
    Ok(Box::new(move |position| {
        let position = game.position_value(position)?;
        let compiled = function.code().and_then(|_| {
            let mut words = words.borrow_mut();
            let players =
                (0..position.len()).map(|cell| position.mark(cell)).chain([Some(position.turn())]);
            words.clear();
            words.extend(players.map(|player| i64::from(player.map_or(0, Player::sign))));
            function.run(&words).filter(|value| value.is_finite())
        });
        compiled
            .map_or_else(|| function.interpret(|callback| interpret(callback, &position, call)), Ok)
    }))
}

/// A word for each cell's mark, and then one for the turn.
fn layout([rows, cols]: [usize; 2]) -> Rc<Layout> {
    let len = rows * cols;
    let players = |first: usize, len: usize| Column::Words { first, len, values: -1..=1 };
    let accessor = move |name: &str, _: Option<&[i64]>| {
        Some(match name {
            "len" => Accessor::Constant(count(len)),
            "rows" => Accessor::Constant(count(rows)),
            "cols" => Accessor::Constant(count(cols)),
            "turn" => Accessor::Entry(players(len, 1), 0),
            "[]" => Accessor::Lookup(players(0, len)),
            "at" => Accessor::Grid(players(0, len), cols),
            _ => return None,
        })
    };
    Rc::new(Layout {
        name: format!("{rows}x{cols} position"),
        words: len + 1,
        accessor: Box::new(accessor),
    })
}

fn interpret(callback: &Callback, position: &Position, call: &Call) -> Fallible<f64> {
    let checked = |value: Dynamic| match real_of(&value).filter(|x| x.is_finite()) {
        Some(x) => Ok(x),
        None => call.reject("an evaluation must return a number", &value),
    };
    let value = || Dynamic::from(position.clone());
    callback.call(call.context, [value()]).and_then(checked).map_err(|error| {
        let (name, position) = (callback.label(), call.types().mention(&value()));
        context(error, format!("the evaluation `{name}` was given the position {position}"))
    })
}
