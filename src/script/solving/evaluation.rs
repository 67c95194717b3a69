//! A user's evaluation function, as the search of a game calls it.

use std::cell::RefCell;
use std::rc::Rc;

use rhai::Dynamic;

use crate::jit::{Accessor, Column, Input, Layout};
use crate::script::interface::{Call, Callback, Numeric};
use crate::script::runtime::{Fallible, context, count, real_of};
use crate::search::game::{Evaluation, Game};
use crate::search::{Searched, Stop};

/// A game whose positions a user's function can be given.
pub(crate) trait Readable: Game {
    /// The position as scripts hold it.
    fn position_value(&self, position: &Self::Position) -> Searched<Dynamic>;

    /// For a game that runs the user's evaluation function itself.
    fn evaluation(&self, _callback: &Callback) -> Option<Box<Evaluation<'_, Self::Position>>> {
        None
    }

    /// The rows and the columns, if the game has a board.
    fn board_size(&self, _position: &Self::Position) -> Option<[usize; 2]> {
        None
    }

    /// Adds the words that compiled code reads, if the game has a board.
    fn write_marks(&self, _position: &Self::Position, _words: &mut Vec<i64>) {}
}

/// Compiled if the game has a board and the function allows it, and else interpreted.
pub(super) fn evaluation<'a, G: Readable>(
    game: &'a G,
    root: &G::Position,
    callback: &Callback,
    call: &'a Call,
) -> Searched<Box<Evaluation<'a, G::Position>>> {
    if let Some(own) = game.evaluation(callback) {
        return Ok(own);
    }
    let inputs = game.board_size(root).map(|size| [Input::Record(layout(size))]);
    let function = Numeric::new(callback, inputs.as_ref().map(|inputs| &inputs[..]), call)
        .map_err(|error| Stop::Abort(error))?;
    let words: RefCell<Vec<i64>> = RefCell::default();
    Ok(Box::new(move |position| {
        let compiled = function.code().and_then(|_| {
            let mut words = words.borrow_mut();
            words.clear();
            game.write_marks(position, &mut words);
            function.run(&words).filter(|value| value.is_finite())
        });
        compiled.map_or_else(
            || {
                let position = game.position_value(position)?;
                function.interpret(&|callback| interpret_evaluation(callback, &position, call))
            },
            Ok,
        )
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
        type_name: "position",
        words: len + 1,
        kind: None,
        accessor: Box::new(accessor),
    })
}

/// Calls a user's evaluation function, and checks its answer.
pub(crate) fn interpret_evaluation(
    callback: &Callback,
    position: &Dynamic,
    call: &Call,
) -> Fallible<f64> {
    let checked = |value: Dynamic| match real_of(&value).filter(|x| x.is_finite()) {
        Some(x) => Ok(x),
        None => call.reject("an evaluation must return a number", &value),
    };
    callback.call(call.context, [position.clone()]).and_then(checked).map_err(|error| {
        let (name, position) = (callback.label(), call.types().mention(position));
        context(error, format!("the evaluation `{name}` was given the position {position}"))
    })
}
